"""For k <= n, binomial(n, k) = n!/(k!(n - k)!), and for k > n it is 0."""

from collections.abc import Iterator

from porcheck.prover.algebra import functions
from porcheck.prover.algebra.expr import ZERO, Kind
from porcheck.prover.algebra.rewrite import replaced
from porcheck.prover.algebra.signs import above
from porcheck.prover.certify.steps import by_cases
from porcheck.prover.problem import Problem, Step


def steps(problem: Problem) -> Iterator[Step]:
    domain, expr = problem.domain, problem.expr
    binomials = [a for a in expr.all_atoms if a.kind == Kind.BINOMIAL]
    for a in binomials:
        n, k = a.args
        if domain.shows(n - k):
            expr = replaced(expr, a, functions.binomial_by_factorials(n, k, domain), domain)
        elif domain.shows(k - n, True):
            expr = replaced(expr, a, ZERO, domain)
        else:
            yield Step(
                "by cases on whether {}",
                (above(n - k),),
                problem.cases(above(n - k)),
                cost=0.3,
                certify=by_cases,
            )
            return
    if binomials:
        yield Step("write each binomial coefficient with factorials", (), (problem.about(expr),), cost=0.3)
