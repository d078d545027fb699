"""For k <= n, binomial(n, k) = n!/(k!(n - k)!), and for k > n it is 0."""

from collections.abc import Iterator
from functools import partial

from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra import functions
from porcheck.prover.algebra.expr import ZERO, Atom, Expr, Kind
from porcheck.prover.algebra.rewrite import replaced
from porcheck.prover.algebra.signs import above
from porcheck.prover.certify.context import Context
from porcheck.prover.certify.forms import term_of
from porcheck.prover.certify.steps import by_cases, by_replacing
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
        yield Step(
            "write each binomial coefficient with factorials",
            (),
            (problem.about(expr),),
            cost=0.3,
            certify=partial(_theorem, binomials, expr),
        )


def _theorem(binomials: list[Atom], written: Expr, context: Context, problem: Problem) -> Theorem:
    equations = {}
    for a in binomials:
        n, k = a.args
        name = "binomial" if context.domain.shows(n - k) else "binomial_beyond"
        equations[a] = context.axiom(name, n=term_of(n), k=term_of(k))
    return by_replacing(equations, context, problem.fact, context.show(above(written, problem.strict)))
