"""The goal holds if, wherever it fails, one of the facts fails too."""

from collections.abc import Iterator

from porcheck.prover.polynomials import is_algebraic
from porcheck.prover.problem import Problem, Step


def steps(problem: Problem) -> Iterator[Step]:
    domain = problem.domain
    for fact in domain.linked(problem.expr):
        if fact.is_order and not is_algebraic(fact.expr):
            others = domain.with_facts(*(f for f in domain.facts if f != fact), problem.fact.opposite)
            cost = 0.0 if is_algebraic(problem.expr) else 1.5
            yield Step(
                "otherwise {} would fail", (fact,), (Problem(others, -fact.expr, not fact.strict),), cost
            )
