"""A proved problem's steps, as lines for a reader."""

from collections.abc import Iterator
from itertools import zip_longest

from porcheck.prover.algebra.expr import ONE
from porcheck.prover.algebra.printing import text
from porcheck.prover.problem import PLAIN, Problem

_MAX_LINES = 24
_MAX_NEW_FACTS = 2
_OBVIOUS_SIZE = 5


def explanation(problem: Problem) -> list[str]:
    """Each step stands under the one that needs it. A long proof loses its deepest, and says so."""
    whole = list(_lines(problem, "", 0, set(), frozenset(problem.domain.facts)))
    lines = whole
    while len(lines) > _MAX_LINES and (deepest := max(depth for depth, _ in lines)) > 1:
        lines = [(depth, line) for depth, line in lines if depth < deepest]
    shown = ["  " * depth + line for depth, line in lines] or [f"{_statement(problem)}: {_plainly(problem)}"]
    return shown + [f"(and {len(whole) - len(lines)} smaller steps)"] * (len(lines) < len(whole))


def _statement(problem: Problem) -> str:
    return "no point meets the conditions" if problem.expr == -ONE else text(problem.fact)


def _plainly(problem: Problem) -> str:
    return "by the ranges of its parts" if problem.expr.symbols else "by interval arithmetic"


def _lines(
    problem: Problem, role: str, depth: int, seen: set[Problem], known: frozenset[object]
) -> Iterator[tuple[int, str]]:
    step = problem.findings.proved[problem]
    if problem in seen:
        return
    seen.add(problem)
    if step.reason or (step is PLAIN and depth and problem.expr.size > _OBVIOUS_SIZE):
        new = [text(fact) for fact in problem.domain.facts if fact not in known]
        where = role or (f"for {', '.join(new)}" if 0 < len(new) <= _MAX_NEW_FACTS else "")
        yield depth, f"{where}{', ' * bool(where)}{_statement(problem)}: {step.words or _plainly(problem)}"
        role, depth, known = "", depth + 1, frozenset(problem.domain.facts)
    for need, own in zip_longest(step.needs, step.roles):
        yield from _lines(need, own or role, depth, seen, known)
