"""A rising function applied to both sides of a comparison, or taken off them."""

from contextlib import suppress

from porcheck.kernel.formulas import at_most
from porcheck.kernel.terms import Op, Term
from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra.expr import Atom, Expr
from porcheck.prover.algebra.factor import quotient
from porcheck.prover.algebra.isolate import Function, sides, undoings
from porcheck.prover.algebra.signs import Fact, Signs
from porcheck.prover.certify.context import FAILURES, Context
from porcheck.prover.certify.forms import term_of
from porcheck.prover.derived import follows


def _image(function: Function, term: Term) -> Term:
    return Op(function, (term,)) if isinstance(function, str) else term**function


def _order(context: Context, function: Function, left: Term, right: Term) -> Theorem:
    if isinstance(function, str):
        return context.axiom(f"{function}_rises", x=left, y=right)
    return context.axiom("power_rises", x=left, y=right, p=function)


def rises(context: Context, function: Function, small: Term, large: Term, order: Theorem) -> Theorem:
    """That the image of `small` is at most that of `large`, given a theorem of their order."""
    images = at_most(_image(function, small), _image(function, large))
    return follows(
        images, context.derive(at_most(small, large), order), _order(context, function, large, small)
    )


def carried(
    context: Context, goal: Fact, known: Fact, function: Function, ends: tuple[Expr, Expr], back: bool = False
) -> Theorem:
    """`known` compares the two ends, and the goal their images; with `back`, the other way round.

    Each may be that comparison times something whose sign is known.
    """
    left, right = map(term_of, ends)
    plain, images = (left, right), (_image(function, left), _image(function, right))
    start, finish = (images, plain) if back else (plain, images)
    gap = context.converter.number(start[0] - start[1])
    flipped = known.is_order and context.domain.sign(quotient(gap, known.expr), strict=False) < 0
    relation = known.relation.replace(">", "<") if flipped else known.relation
    compared = context.derive(Op(relation, start), context.show(known), known)
    orders = (_order(context, function, left, right), _order(context, function, right, left))
    return context.derive(goal, follows(Op(relation, finish), compared, *orders))


def in_logs(context: Context, fact: Fact, logs: Fact) -> Theorem:
    return carried(context, logs, fact, "log", sides(fact.expr, context.domain))


def solved(context: Context, fact: Fact, x: Atom, signs: Signs | None = None) -> tuple[Fact, Theorem]:
    """What `isolate` finds, by the `signs` of this context or another: side*(x - root), against 0."""
    for step in undoings(fact.expr, x, signs or context.domain):
        simpler = Fact(step.simpler * step.side, fact.relation)
        if step.function is None:
            theorem = _without_factors(context, simpler, fact)
        else:
            theorem = carried(context, simpler, fact, step.function, step.ends)
        context, fact = context.knowing_facts((simpler, theorem)), simpler
    return fact, context.show(fact)


def _without_factors(context: Context, goal: Fact, known: Fact) -> Theorem:
    with suppress(*FAILURES):
        return context.derive(goal, context.show(known), known)
    return context.show(goal)
