"""A number is positive if a ball around it is."""

from collections.abc import Iterator

from flint import ctx

from porcheck.prover.algebra.numeric import PRECISIONS, Point
from porcheck.prover.problem import Problem, Step


def steps(problem: Problem) -> Iterator[Step]:
    if problem.expr.symbols:
        return
    for bits in PRECISIONS:
        problem.domain.session.spend()
        with ctx.workprec(bits):
            value = Point({})(problem.expr)
        if value > 0:
            yield Step("by interval arithmetic")
        if not (value.is_finite() and value.contains(0)):
            return
