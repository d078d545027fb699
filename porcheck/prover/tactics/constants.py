"""A number is positive if a ball around it is."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from flint import ctx

from porcheck.kernel.balls import evaluate
from porcheck.kernel.combine import PRECISION
from porcheck.kernel.terms import Op
from porcheck.kernel.theorem import RejectedError, Theorem
from porcheck.prover.algebra.numeric import PRECISIONS, Point
from porcheck.prover.certify.context import Context
from porcheck.prover.certify.forms import formula
from porcheck.prover.problem import Problem, Step


def steps(problem: Problem) -> Iterator[Step]:
    if problem.expr.symbols:
        return
    for bits in PRECISIONS:
        problem.domain.session.spend()
        with ctx.workprec(bits):
            value = Point({})(problem.expr)
        if value > 0:
            yield Step("by interval arithmetic", certify=partial(_theorem, bits))
        if not (value.is_finite() and value.contains(0)):
            return


def _theorem(bits: int, context: Context, problem: Problem) -> Theorem:
    goal = formula(problem.fact)
    with suppress(RejectedError):
        return evaluate(goal, bits + PRECISION - PRECISIONS[0])
    ranges = [bound for a in problem.expr.all_atoms if a.has_range for bound in context.ranges_of(a)]
    return context.combine(goal, Op("-", goal.children), ranges)
