"""Guesses that keep sums simple: closed forms for counts of instances, and ceilings for charges."""

from porcheck.kernel.formulas import ite
from porcheck.kernel.terms import Op, StepValue, Term
from porcheck.language.linear import collected, folded
from porcheck.language.paradigms import Choose, Uniform, terms_of
from porcheck.meaning.definedness import defined
from porcheck.meaning.side import Side, instance_of, values_in
from porcheck.meaning.well_formed import charge
from porcheck.prover.logic.closed_sums import with_closed_sums


def closed_form(count: Term) -> Term:
    closed = collected(folded(with_closed_sums(count, ())))
    return ite(defined(closed), closed, count)  # An empty range does not evaluate its members.


def ceilings(side: Side) -> dict[str, Term]:
    """For each step whose charge varies with the run, the largest value that it is likely to take."""
    charges = {step: charge(side, side.instance(step)) for step in side.paradigm.steps}
    return {step: top for step, amount in charges.items() if (top := _ceiling(amount, side)) != amount}


def _ceiling(term: Term, side: Side) -> Term:
    match term:
        case Op("ite", (condition, then, otherwise)):
            branches = _ceiling(then, side), _ceiling(otherwise, side)
            return Op("max", branches) if any(values_in(condition)) else Op("ite", (condition, *branches))
        case Op("+" | "*" | "min" | "max" | "nat" as op, args):
            return Op(op, tuple(_ceiling(arg, side) for arg in args))
        case Op("-", (left, right)):
            return _ceiling(left, side) - right
        case StepValue():
            instance = instance_of(term)
            statement = side.paradigm.steps[instance.step].body[side.made_at(instance.step, term.name)]
            if isinstance(statement, Uniform | Choose) and terms_of(statement):
                return side.term(terms_of(statement)[1], instance)
    return term
