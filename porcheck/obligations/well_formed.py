"""A paradigm is well formed: its terms are defined, its indices in range, and no run costs more than M.

Definedness goes by induction on time. Each statement is checked knowing only what holds of the values
before it, so a value cannot vouch for its own law.
"""

from collections.abc import Iterable, Iterator
from functools import partial

from porcheck.kernel.formulas import at_most, between, conjunction, implies
from porcheck.kernel.terms import BUDGET, TRUE, ZERO, Op, Role, StepValue, Term, subterms
from porcheck.language.linear import total
from porcheck.language.paradigms import Charge, Choose, Uniform, terms_of
from porcheck.language.theory import Catalog
from porcheck.meaning.definedness import EMPTY_MEAN, Extra, convergence, defined, schedule_conditions
from porcheck.meaning.objectives import coordinates
from porcheck.meaning.side import Instance, Side, Time, before, has_a_law, instance_of
from porcheck.obligations.demands import Demand, Result, discharge, is_defined, needed
from porcheck.prover.prove import Prover


def check(side: Side, given: tuple[Term, ...], session: Prover) -> Result:
    """`given` must already be known to be defined. The side has its own unknowns, thresholds and budget."""
    known = (*given, *side.terms(side.paradigm.require))
    demands = [*_declarations(side, given, session.catalog), *_protocol(side, known, session.catalog)]
    return discharge(demands, session) + _cost(side, known, session)


def givens_defined(
    given: tuple[Term, ...], arguments: tuple[Term, ...], catalog: Catalog
) -> Iterator[Demand]:
    """Any one `given` that is defined and false excludes the parameters, whatever the others are."""
    extra = partial(schedule_conditions, catalog=catalog)
    has_value = partial(defined, extra=lambda term: (*extra(term), *convergence(term)))
    not_excluded = [implies(has_value(condition), condition) for condition in given]
    for number, condition in enumerate(given):
        others = (*not_excluded[:number], *not_excluded[number + 1 :])
        yield Demand("the `given` is defined", others, is_defined(extra, condition), span=condition.span)
    for argument in arguments:
        what = "the argument is defined, and of its parameter's type"
        yield Demand(what, tuple(not_excluded), is_defined(extra, argument), span=argument.span)


def _conditions(side: Side, catalog: Catalog, now: Time | None = None) -> Extra:
    def extra(term: Term) -> Iterable[tuple[Term, str]]:
        yield from schedule_conditions(term, catalog)
        yield from side.in_range(term)
        if isinstance(term, StepValue):
            instance = instance_of(term)
            made = side.time(instance, side.made_at(instance.step, term.name))
            yield conjunction(side.exists(instance), before(made, now) if now else TRUE), "no such value yet"

    return extra


def _declarations(side: Side, given: tuple[Term, ...], catalog: Catalog) -> Iterator[Demand]:
    paradigm, extra = side.paradigm, _conditions(side, catalog)
    for unknown in paradigm.environment:
        ends = (end for pair in side.shape(Role.UNKNOWN, unknown.name) for end in pair)
        yield Demand(
            f"the range of `{unknown.name}` is defined", given, is_defined(extra, *ends), span=unknown.span
        )
    for name in paradigm.thresholds:
        ends = (end for pair in side.shape(Role.THRESHOLD, name) for end in pair)
        yield Demand(f"the range of `{name}` is defined", given, is_defined(extra, *ends), span=paradigm.span)
    for clause in ("require", "learners", "regime"):
        written: tuple[Term, ...] = getattr(paradigm, clause)
        conditions = side.terms(written)
        for number, condition in enumerate(conditions):
            earlier = (*given, *conditions[:number])
            yield Demand(
                f"`{clause}` is defined", earlier, is_defined(extra, condition), span=written[number].span
            )


def _protocol(side: Side, known: tuple[Term, ...], catalog: Catalog) -> Iterator[Demand]:
    for name, step in side.paradigm.steps.items():
        instance, hypotheses = side.instance(name), known
        for index, (low, high) in zip(instance.indices, side.ends(instance), strict=True):
            ends = is_defined(_conditions(side, catalog), low, high)
            yield Demand(f"the range of `{name}` is defined", hypotheses, ends, span=step.span)
            hypotheses += (between(low, index, high),)
        for position, statement in enumerate(step.body):
            now, terms = side.time(instance, position), side.terms(terms_of(statement), instance)
            # The step's own earlier values need no check, and most statements have nothing else to check.
            own = {
                instance.value(var) for var in step.locals.values() if side.made_at(name, var.name) < position
            }
            extra = _conditions(side, catalog, now)
            fine = is_defined(lambda term: () if term in own else extra(term), *terms)  # noqa: B023 (called at once)
            if (conclusion := conjunction(fine, has_a_law(statement, terms))) != TRUE:
                what = f"each term of this statement of `{name}` is defined and in range"
                yield Demand(what, hypotheses, conclusion, side.facts(now), (instance,), span=statement.span)
    yield from _objectives(side, known, catalog)


def _objectives(side: Side, known: tuple[Term, ...], catalog: Catalog) -> Iterator[Demand]:
    extra = _conditions(side, catalog)
    for objective, coordinate in zip(side.paradigm.objectives, coordinates(side), strict=True):
        hypotheses = known
        if over := coordinate.range:
            ends = is_defined(extra, over.low, over.high)
            yield Demand("the objective's range is defined", hypotheses, ends, span=objective.span)
            hypotheses += (between(over.low, over.var, over.high),)
        conclusion: Term = TRUE
        for condition in reversed(needed(coordinate.term, extra)):
            # At the mean of an empty range the objective is not met, and nothing more is evaluated.
            join = implies if condition.fault == EMPTY_MEAN else conjunction
            conclusion = join(condition.formula, conclusion)
        yield Demand("the objective is defined", hypotheses, conclusion, side.facts(), span=objective.span)


def _cost(side: Side, known: tuple[Term, ...], session: Prover) -> Result:
    def charge(instance: Instance) -> Term:
        body = side.paradigm.steps[instance.step].body
        return total(
            side.term(statement.amount, instance) for statement in body if isinstance(statement, Charge)
        )

    def ceiling(instance: Instance) -> Term:
        return _ceiling(charge(instance), side)

    what, facts, span = "no run costs more than M", side.facts(), side.paradigm.span
    charged = [instance for instance in map(side.instance, side.paradigm.steps) if charge(instance) != ZERO]
    exact = total(side.sum_over(instance.step, charge) for instance in charged)
    result = discharge([Demand(what, known, at_most(exact, BUDGET), facts, span=span)], session)
    if result.gaps and any(ceiling(instance) != charge(instance) for instance in charged):
        demands = [
            Demand(what, (*known, side.exists(i)), at_most(charge(i), ceiling(i)), facts) for i in charged
        ]
        bound = total(side.sum_over(instance.step, ceiling) for instance in charged)
        bounded = discharge([*demands, Demand(what, known, at_most(bound, BUDGET), facts)], session)
        return result if bounded.gaps else bounded
    return result


def _ceiling(term: Term, side: Side) -> Term:
    """A guess at the largest value that a charge can take in any run. It is proved before it is used."""
    match term:
        case Op("ite", (condition, then, otherwise)):
            branches = _ceiling(then, side), _ceiling(otherwise, side)
            varies = any(isinstance(part, StepValue) for part in subterms(condition))
            return Op("max", branches) if varies else Op("ite", (condition, *branches))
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
