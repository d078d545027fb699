"""Best-first search for a proof. Rules propose steps; a step is followed only if no sample contradicts it.

A problem is proved when all the needs of one of its steps are, so a circle of steps proves nothing.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from porcheck.prover.algebra.calculus import is_elementary
from porcheck.prover.algebra.expr import ONE, Kind, UnsupportedError
from porcheck.prover.algebra.printing import text
from porcheck.prover.algebra.signs import CaseSplitError
from porcheck.prover.problem import Problem, Step
from porcheck.prover.rules import RULES

_SIDE_WORK = (40, 8, 4)  # by nesting
_MAX_SIZE = 1_500
_MAX_LINES = 24
_OBVIOUS_SIZE = 5
_SUPERSEDED = 2.5
_PLAIN = Step("")


@dataclass
class _Node:
    cost: float
    next_rule: int = 0
    delay: float = 0
    queued: bool = False
    waiting: list[tuple[Problem, Step]] = field(default_factory=list)


def _difficulty(problem: Problem) -> float:
    expr = problem.expr
    hard = sum(
        1 + 2 * a.has_range for a in expr.all_atoms if a.symbols and a.kind not in (Kind.SYMBOL, Kind.GROUP)
    )
    if len(expr.symbols) == 1 and is_elementary(expr, *expr.symbols):
        return 0.8 + hard * 0.15 + expr.size / 60  # intervals settle most of these, whatever their size
    return len(expr.symbols) * 0.8 + hard * 0.4 + expr.size / 30


class Search:
    """`run` may be called again, to go on with more work."""

    def __init__(self, root: Problem) -> None:
        self.root = root
        self._session = root.domain.session
        self._nodes = {root: _Node(0)}
        self._agenda: list[tuple[float, int, Problem]] = []
        self._ticks = count()
        self._queue(root)

    def run(self, work: int) -> bool:
        session = self._session
        limit = session.work + work
        while not self._is_proved(self.root) and self._agenda and session.work < limit:
            problem = heapq.heappop(self._agenda)[2]
            node = self._nodes[problem]
            node.queued = False
            if self._is_needed(problem, set()):
                session.spend()
                node.next_rule += 1
                self._apply(node.next_rule - 1, problem)
                self._queue(problem)
        return self._is_proved(self.root)

    def _is_proved(self, problem: Problem) -> bool:
        proved = self._session.proved
        if problem not in proved and problem.domain.knows(problem.expr, problem.strict):
            proved[problem] = _PLAIN
        return problem in proved

    def _is_needed(self, problem: Problem, seen: set[Problem]) -> bool:
        if problem in self._session.proved:
            self._wake(problem)  # a search for a side condition may have proved it
            return False
        if problem in seen or not problem.domain.is_plausible(problem.fact):
            return False
        seen.add(problem)
        return problem == self.root or any(self._is_needed(p, seen) for p, _ in self._nodes[problem].waiting)

    def _queue(self, problem: Problem) -> None:
        node = self._nodes[problem]
        if not node.queued and node.next_rule < len(RULES) and problem not in self._session.proved:
            node.queued = True
            priority = node.cost + node.delay + RULES[node.next_rule].delay + _difficulty(problem)
            heapq.heappush(self._agenda, (priority, next(self._ticks), problem))

    def _apply(self, rule: int, problem: Problem) -> None:
        try:
            for step in RULES[rule].steps(problem):
                if all(map(self._is_worth_trying, step.needs)):
                    self._session.methods[RULES[rule].method] = None
                    if step.supersedes and not any(self._leads_to(problem, need) for need in step.needs):
                        self._nodes[problem].delay = _SUPERSEDED
                    self._advance(problem, step)
                if problem in self._session.proved:
                    return
        except (UnsupportedError, CaseSplitError, OverflowError):
            return

    def _leads_to(self, problem: Problem, goal: Problem) -> bool:
        """Whether `goal` waits for the problem, so that a step back to it is a circle."""
        stack, seen = [problem], {problem}
        while stack and goal not in seen:
            parents = {parent for parent, _ in self._nodes[stack.pop()].waiting} - seen
            stack += parents
            seen |= parents
        return goal in seen

    def _is_worth_trying(self, need: Problem) -> bool:
        return need.expr.size < _MAX_SIZE and (self._is_proved(need) or need.domain.is_plausible(need.fact))

    def _advance(self, problem: Problem, step: Step) -> None:
        if problem in self._session.proved:
            return
        remaining = [need for need in step.needs if not self._is_proved(need)]
        if not remaining:
            self._session.proved[problem] = step
            self._wake(problem)
            return
        # The hardest need goes first, so that no work is spent on the rest of a step that fails.
        need = max(remaining, key=_difficulty)
        cost = self._nodes[problem].cost + step.cost * len(remaining) / len(step.needs)
        node = self._nodes.setdefault(need, _Node(cost))
        node.cost = min(node.cost, cost)
        node.waiting.append((problem, step))
        self._queue(need)

    def _wake(self, problem: Problem) -> None:
        node = self._nodes[problem]
        waiting, node.waiting = node.waiting, []
        for parent, step in waiting:
            self._advance(parent, step)


def prove_side_condition(problem: Problem) -> bool:
    session = problem.domain.session
    work = _SIDE_WORK[min(session.nesting, len(_SIDE_WORK) - 1)]
    session.nesting += 1
    try:
        return Search(problem).run(work)
    finally:
        session.nesting -= 1


def explanation(problem: Problem) -> list[str]:
    """The steps of a proved problem, each under the one that needs it. A long proof loses its deepest."""
    lines = list(_lines(problem, 0, set(), frozenset(problem.domain.facts)))
    while len(lines) > _MAX_LINES and (deepest := max(depth for depth, _ in lines)) > 1:
        lines = [(depth, line) for depth, line in lines if depth < deepest]
    return ["  " * depth + line for depth, line in lines] or [f"{_statement(problem)}: {_plainly(problem)}"]


def _statement(problem: Problem) -> str:
    return "no point meets the conditions" if problem.expr == -ONE else text(problem.fact)


def _plainly(problem: Problem) -> str:
    return "by the ranges of its parts" if problem.expr.symbols else "by interval arithmetic"


def _lines(
    problem: Problem, depth: int, seen: set[Problem], known: frozenset[object]
) -> Iterator[tuple[int, str]]:
    step = problem.domain.session.proved[problem]
    if problem in seen:
        return
    seen.add(problem)
    if step.reason or (step is _PLAIN and depth and problem.expr.size > _OBVIOUS_SIZE):
        new = [text(fact) for fact in problem.domain.facts if fact not in known]
        where = f"for {', '.join(new)}, " if 0 < len(new) <= 2 else ""
        yield depth, f"{where}{_statement(problem)}: {step.words or _plainly(problem)}"
        depth, known = depth + 1, frozenset(problem.domain.facts)
    for need in step.needs:
        yield from _lines(need, depth, seen, known)
