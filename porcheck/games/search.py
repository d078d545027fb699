"""The least budget that succeeds. Success need not grow with the budget, so none is skipped unchecked."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from porcheck.finite.protocol import Tables
from porcheck.games.means import horizons
from porcheck.games.oracles import Horizon, limit_solver
from porcheck.games.saturation import saturation
from porcheck.games.solve import Solved, Solver
from porcheck.language.evaluation import UndecidedError, UndefinedError
from porcheck.runtime.budget import Budget, OutOfTimeError

# The thresholds to try, in the game of a solver at a budget.
Candidates = Callable[[Solver, int], Sequence[Tables]]
_NO_ARGUMENT = (OutOfTimeError, UndecidedError, UndefinedError)
_FEW_ENVIRONMENTS = 300
_LIMIT_SHARE = 0.25  # of the time, for an argument about every budget


@dataclass(frozen=True)
class Success:
    size: int
    thresholds: Tables
    solved: Solved


class Search:
    """Every budget below `cleared` is certified to miss the target at all the candidates.

    `hopeless` holds the limit games, once they show that every budget does. With a `horizon`, only so many
    need be tried. Neither is sought if the solver must audit each budget, as it cannot audit them all.
    """

    def __init__(self, solver: Solver, thresholds: Tables | Candidates, target: Fraction) -> None:
        self.solver, self.target, self._thresholds = solver, target, thresholds
        self.cleared = 0
        self.known_success: Success | None = None
        self.hopeless: list[Solved] | None = None
        self.horizon: Horizon | None = None
        self._argued = solver.audit or (solver.record.is_replayed and not solver.record.endless)
        self._stride, self._edges = 1, 0

    @property
    def is_endless(self) -> bool:
        return self.hopeless is not None or (self.horizon is not None and self.cleared > self.horizon.size)

    def first_success(self, last: int | None = None) -> Success | None:
        """None if no budget up to `last`, or none at all, succeeds."""
        try:
            while not self.is_endless and (last is None or self.cleared <= last):
                if self.known_success and self.known_success.size == self.cleared:
                    return self.known_success
                self._try(self._next(last))
                few = len(self.solver.problem.environments) <= _FEW_ENVIRONMENTS
                late = 2 * self.solver.budget.remaining < self.solver.budget.seconds
                if not self.known_success and ((few and self.cleared > 1) or late):
                    self._argue()
        except UndecidedError:
            self._argue()
            if not self.is_endless:
                raise
        self.solver.record.endless |= self.is_endless
        return None

    def _next(self, last: int | None) -> int:
        """A budget whose failure would imply that of all those between `cleared` and it."""
        if self.known_success:
            return (self.cleared + self.known_success.size - 1) // 2
        far = self.cleared + min(self._stride, self.cleared // 2 + 1) - 1
        far = far if last is None else min(far, last)
        if far > self.cleared and not self._only_grows(range(self.cleared, far + 1)):
            self._stride = 0
            return self.cleared
        return max(far, self.cleared)

    def _only_grows(self, sizes: range) -> bool:
        solver, candidates = self.solver, self._candidates(self.solver, sizes[0])
        return all(self._candidates(solver, size) == candidates for size in sizes[1:]) and all(
            solver.planner.only_adds_information(*pair)
            for thresholds in candidates
            for pair in pairwise(solver.plan(size, thresholds) for size in sizes)
        )

    def _try(self, size: int) -> None:
        self.solver.budget.check()
        edges = 0
        for thresholds in self._candidates(self.solver, size):
            solved = self.solver.solve(size, thresholds, self.target)
            if solved.lower >= self.target:
                self.known_success = Success(size, thresholds, solved)
                return
            edges += sum(map(len, solved.merged.game.stages[-1].actions))
        self.cleared = size + 1
        # Longer strides pay while the games grow slowly; where they grow fast, an overshoot costs too much.
        if 2 * edges <= 3 * self._edges:
            self._stride = min(2 * self._stride, size)
        elif edges > 2 * self._edges and self._stride > 1:
            self._stride //= 2
        self._edges = edges

    def _argue(self) -> None:
        if self._argued:
            return
        self._argued = True
        whole, problem = self.solver.budget, self.solver.problem
        budget = Budget(min(whole.remaining, whole.seconds * _LIMIT_SHARE))
        self.solver.progress(f"{problem.paradigm.name}, all budgets at once")
        for by_law in (False, True):
            with suppress(*_NO_ARGUMENT):
                limit = limit_solver(problem, budget, by_law)
                limit.record = self.solver.record
                games = [limit.solve(0, own) for own in self._candidates(limit, 0)]
                if all(solved.upper < self.target for solved in games):
                    self.hopeless = games
                    return
        found: list[Horizon | None] = []
        with suppress(*_NO_ARGUMENT):
            found.append(saturation(problem, budget))
        with suppress(*_NO_ARGUMENT):
            if not callable(self._thresholds):
                found.extend(horizons(problem, self._thresholds, self.target, budget))
        self.horizon = min(filter(None, found), default=None)

    def _candidates(self, solver: Solver, size: int) -> Sequence[Tables]:
        return self._thresholds(solver, size) if callable(self._thresholds) else [self._thresholds]


def better_when_capped(solver: Solver, size: int, thresholds: Tables, value: Fraction) -> Success | None:
    """The smaller budget that does best, if it beats `value`, which is that of the budget `size`."""
    best = None
    above = solver.plan(size, thresholds)
    for smaller in reversed(range(size if value < 1 else 0)):
        plan = solver.plan(smaller, thresholds)
        if (
            not solver.planner.only_adds_information(plan, above)
            and solver.solve_plan(plan, value).upper > value
        ):
            solved = solver.solve_plan(plan)
            if solved.lower > value:
                best, value = Success(smaller, thresholds, solved), solved.lower
        above = plan
    return best
