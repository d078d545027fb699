"""The goal holds if, wherever it fails, one of the facts fails too."""

from collections.abc import Iterator
from functools import partial

from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra.signs import Fact
from porcheck.prover.certify.context import Context
from porcheck.prover.certify.forms import formula
from porcheck.prover.derived import by_contradiction
from porcheck.prover.polynomials import is_algebraic
from porcheck.prover.problem import Problem, Step


def algebraic_steps(problem: Problem) -> Iterator[Step]:
    """An algebraic goal makes a better fact than the analytic one that it trades places with."""
    return _traded(problem, 0) if is_algebraic(problem.expr) else iter(())


def steps(problem: Problem) -> Iterator[Step]:
    return iter(()) if is_algebraic(problem.expr) else _traded(problem, 1.5)


def _traded(problem: Problem, cost: float) -> Iterator[Step]:
    domain = problem.domain
    for fact in domain.linked(problem.expr):
        if fact.is_order and not is_algebraic(fact.expr):
            others = domain.with_facts(*(f for f in domain.facts if f != fact), problem.fact.opposite)
            need = Problem(others, -fact.expr, not fact.strict)
            yield Step(
                "otherwise {} would fail", (fact,), (need,), cost, certify=partial(_theorem, fact, need)
            )


def _theorem(fact: Fact, need: Problem, context: Context, problem: Problem) -> Theorem:
    otherwise = problem.fact.opposite
    broken = context.assuming(otherwise).adopt(need)
    return by_contradiction(formula(problem.fact), formula(otherwise), broken, context.show(fact))
