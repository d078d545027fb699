"""That a term tends to 0 as its variable grows, from signs of the constants in it."""

from contextlib import suppress

from flint import ctx

from porcheck.kernel.formulas import less
from porcheck.kernel.smt import oracle
from porcheck.kernel.structure import hole
from porcheck.kernel.terms import Op, Over
from porcheck.kernel.theorem import Theorem
from porcheck.meaning.goals import Goal
from porcheck.prover.algebra.convert import Converter
from porcheck.prover.algebra.expr import Expr, symbol
from porcheck.prover.algebra.limits import Approach, Eventually
from porcheck.prover.algebra.numeric import PRECISION
from porcheck.prover.certifier import Certifier
from porcheck.prover.certify.context import FAILURES
from porcheck.prover.certify.limits import tends_to
from porcheck.prover.domain import Domain
from porcheck.prover.session import new_session
from porcheck.runtime.budget import Budget


def vanishing(goal: Goal, budget: Budget) -> tuple[Theorem, ...]:
    """A theorem of the goal, if one is found. It is a hole if only the expansion shows the limit."""
    over = goal.conclusion
    assert isinstance(over, Over)
    everywhere = Domain.everywhere(new_session(budget))
    with suppress(*FAILURES), ctx.workprec(PRECISION), oracle(seconds=budget.seconds / 4):
        context = Certifier(everywhere).at(everywhere).given(*goal.hypotheses)
        with suppress(*FAILURES):
            return (tends_to(context, over.var, over.body),)
        if _expands_to_zero(over, context.given(less(1000, over.var)).domain):
            return (hole("limit", goal.hypotheses, over),)
    return ()


def _expands_to_zero(over: Over, known: Domain) -> bool:
    moving = symbol(over.var)
    # Naming the variable as a value stops an uninterpreted function of it from passing for a constant.
    converter, approach = (
        Converter(Eventually(moving, known), False, {over.var: moving.expr}),
        Approach(moving),
    )
    match over.body:
        case Op("exp", (Op("neg", (growing,)),)):
            limit = approach.limit(converter.number(growing), known)
            return isinstance(limit, int) and limit > 0
    limit = approach.limit(converter.number(over.body), known)
    return isinstance(limit, Expr) and not limit
