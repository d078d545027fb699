"""Corollary 3.7 for every embedding and threshold map at once.

An embedding stays within the solver's whole class, and a threshold map within the reduced paradigm's regime.
So no reduction has overhead (a, b) if the solver succeeds with budget N at some threshold, while the reduced
paradigm fails with every budget up to a N + b at every threshold.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from operator import ge

from porcheck.finite.protocol import Tables
from porcheck.games.problem import Problem, tables_of
from porcheck.games.regions import Point
from porcheck.games.search import Search, Success
from porcheck.games.solve import Solver
from porcheck.language.evaluation import UndecidedError, UndefinedError


class _Loosest:
    """The loosest thresholds of a regime, as far as a game can tell thresholds apart.

    With `inside`, each is checked to lie in the regime, and some may be missed. Without it, they may lie
    outside, and a game that fails at all of them fails throughout the regime.
    """

    def __init__(self, problem: Problem, inside: bool) -> None:
        self._places, self._regime, self._inside = problem.threshold_places(), problem.regime(), inside
        self._found: dict[object, list[Tables]] = {}

    def __call__(self, solver: Solver, size: int) -> list[Tables]:
        reached = solver.levels(size)
        levels = tuple(tuple(reached.get(place, ())) for place in self._places)
        if levels not in self._found:
            points = (self._best(*pair) for pair in self._regime.loosest(levels, solver.budget))
            self._found[levels] = [tables_of(self._places, point) for point in points if point is not None]
        return self._found[levels]

    def _best(self, corner: Point, lead: Point) -> Point | None:
        inside = (point for point in (corner, lead) if all(map(ge, point, corner)) and self._holds(point))
        return next(inside, None if self._inside else corner)

    def _holds(self, point: Point) -> bool:
        try:
            return self._regime.contains(point)
        except (UndefinedError, UndecidedError):
            return False


@dataclass(frozen=True)
class Contest:
    """The searches for the least budgets of the two sides, run in step."""

    reduced: Search
    solver: Search
    overhead: tuple[int, int]

    @classmethod
    def between(
        cls, reduced: Solver, solver: Solver, target: Fraction, overhead: tuple[int, int]
    ) -> "Contest":
        return cls(
            Search(reduced, _Loosest(reduced.problem, inside=False), target),
            Search(solver, _Loosest(solver.problem, inside=True), target),
            overhead,
        )

    def allowance(self, size: int) -> int:
        return self.overhead[0] * size + self.overhead[1]

    def obstruction(self) -> Success | None:
        """The solver's success that the reduced paradigm cannot match within the allowance, if any."""
        for size in count():
            if self.solver.is_endless or self.reduced.first_success(self.allowance(size)):
                break
            if success := self.solver.first_success(size):
                return success
        return None
