"""z3 finds no real numbers that meet the facts and break the goal, even with each atom set free."""

from collections.abc import Iterator
from functools import partial

from porcheck.kernel.smt import Strategy
from porcheck.kernel.smtlib import Script
from porcheck.kernel.theorem import Theorem
from porcheck.prover.certify.constraints import refuted
from porcheck.prover.certify.context import Context
from porcheck.prover.polynomials import Constraints, is_algebraic
from porcheck.prover.problem import Problem, Step
from porcheck.runtime.smt import solve

_EXACT_STEPS = 250_000
_RELAXED_STEPS = 30_000
_MAX_VARIABLES = 14


def algebraic_steps(problem: Problem) -> Iterator[Step]:
    if is_algebraic(problem.expr) and _is_impossible(problem, relaxed=False):
        yield Step("by real algebra (z3)", certify=partial(_theorem, False, False))


def relaxed_steps(problem: Problem) -> Iterator[Step]:
    exprs = (problem.expr, *(fact.expr for fact in problem.domain.linked(problem.expr)))
    if not all(map(is_algebraic, exprs)) and _is_impossible(problem, relaxed=True):
        yield Step(
            "by real algebra (z3), with the tangents and the order of log and exp",
            certify=partial(_theorem, True, False),
        )
    elif any(a.is_integer for e in exprs for a in e.all_atoms) and _is_impossible(
        problem, True, integers=True
    ):
        yield Step("by integer arithmetic (z3)", certify=partial(_theorem, True, True))


def _is_impossible(problem: Problem, relaxed: bool, integers: bool = False) -> bool:
    session = problem.domain.session
    constraints = _constraints(problem, relaxed, integers)
    if len(constraints.variables) > _MAX_VARIABLES and not integers:
        return False
    script = Script(constraints.formulas)
    limit = _RELAXED_STEPS if relaxed or session.nesting else _EXACT_STEPS
    if (script.text, limit) not in session.answers:
        session.spend(2)
        outcome = solve(script, session.budget, limit, Strategy.CORE if integers else Strategy.REALS)
        session.answers[script.text, limit] = outcome.impossible
        if not (outcome.impossible or outcome.model):
            session.spend(limit // 10_000)
    return session.answers[script.text, limit]


def _constraints(problem: Problem, relaxed: bool, integers: bool) -> Constraints:
    facts = [f for f in problem.domain.linked(problem.expr) if relaxed or is_algebraic(f.expr)]
    return Constraints(problem.domain, [*facts, problem.fact.opposite], integers)


def _theorem(relaxed: bool, integers: bool, context: Context, problem: Problem) -> Theorem:
    strategy = Strategy.CORE if integers else Strategy.REALS
    return refuted(context, _constraints(problem, relaxed, integers), problem.fact, strategy)
