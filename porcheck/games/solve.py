"""The value of a problem at one budget, or enough of it to compare with a target."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction

from porcheck.finite.protocol import Tables
from porcheck.games.game import Certificate, best_response, guarantee
from porcheck.games.instructions import (
    Level,
    Translation,
    charged_step_instructions,
    program,
    remembering_translation,
)
from porcheck.games.merging import Merged, Merger
from porcheck.games.moves import Plan, Planner
from porcheck.games.problem import Problem
from porcheck.games.regions import Place
from porcheck.games.simplex import improvements
from porcheck.games.symmetry import SymmetryFinder
from porcheck.runtime.budget import Budget, OutOfTimeError

Progress = Callable[[str], object]
_SEARCH_SHARE = 0.9  # of the time; the rest is for checking the bounds reached


@dataclass(frozen=True, eq=False)
class Solved:
    """The best worst-case chance of success lies between the bounds, as the certificate shows."""

    merged: Merged
    certificate: Certificate
    lower: Fraction
    upper: Fraction

    def settles(self, target: Fraction | None) -> bool:
        return self.lower == self.upper or (target is not None and not self.lower < target <= self.upper)


@dataclass
class Record:
    """What spares a second run its searches. It is checked like anything else that a search proposes.

    `certificates` has those that took a linear program, by a hash of their games. `endless` says whether an
    argument about every budget served.
    """

    certificates: dict[str, Certificate] = field(default_factory=dict)
    endless: bool = False
    is_replayed: bool = False


class UnsettledError(OutOfTimeError):
    """Time ran out between two checked bounds."""

    def __init__(self, message: str, reached: Solved) -> None:
        super().__init__(message)
        self.reached = reached


class Solver:
    """Solves one problem at any budgets and thresholds, sharing the work between them.

    With `audit`, each budget is first checked for overspending and for undefined terms on every run.
    """

    def __init__(
        self,
        problem: Problem,
        budget: Budget,
        progress: Progress | None = None,
        audit: bool = False,
        of_step: Translation | None = None,
        record: Record | None = None,
    ) -> None:
        self.record = record or Record()
        self._of_step = of_step or remembering_translation(problem.paradigm)
        self.problem, self.budget, self.audit = problem, budget, audit
        self.progress = progress or (lambda _: None)
        self.planner = Planner(problem, budget)
        self._finder = SymmetryFinder(problem, budget)
        self._merger = Merger(budget)
        self._priors: dict[object, tuple[Fraction, ...]] = {}

    def plan(self, size: int, thresholds: Tables) -> Plan:
        """`size` is the protocol's budget M."""
        protocol = self.problem.protocol(size)
        if self.audit:
            self.planner.plan(program(protocol, None, charged_step_instructions), None)
        return self.planner.plan(program(protocol, thresholds, self._of_step), thresholds)

    def levels(self, size: int) -> dict[Place, list[Fraction]]:
        """The values that are compared with each threshold on some run, in ascending order."""
        plan = self.planner.plan(program(self.problem.protocol(size), None, self._of_step), None)
        shown = (part for move in set(plan.moves) for seen in move.observations for part in seen)
        found: dict[Place, list[Fraction]] = {}
        for level in {*plan.ending.levels, *(part for part in shown if isinstance(part, Level))}:
            found.setdefault(level.place, []).append(level.value)
        return {place: sorted(values) for place, values in found.items()}

    def solve(self, size: int, thresholds: Tables, target: Fraction | None = None) -> Solved:
        """Without a target the bounds meet. With one, they may just lie on one side of it."""
        self.progress(f"{self.problem.paradigm.name}, budget {size}")
        return self.solve_plan(self.plan(size, thresholds), target)

    def solve_plan(self, plan: Plan, target: Fraction | None = None) -> Solved:
        merged = self._merger.merge(plan, self._finder.of(plan))
        # The prior that was worst at the last budget, or else the uniform one, often settles the matter.
        uniform = tuple(Fraction(len(orbit), len(plan.start.states)) for orbit in merged.orbits)
        prior = uniform if target is None else self._priors.get(merged.orbits, uniform)
        upper, policy = best_response(merged.game, prior, self.budget)
        learner = ((Fraction(1), policy),)
        solved = Solved(
            merged, Certificate(prior, learner), guarantee(merged.game, learner, self.budget), upper
        )
        if not solved.settles(target):
            with suppress(OutOfTimeError):
                solved = self._recorded(merged, prior, target)
        if not solved.settles(target):
            raise UnsettledError(f"the time limit of {self.budget.seconds:g} s ran out", solved)
        self._priors[merged.orbits] = solved.certificate.prior
        return solved

    def _recorded(self, merged: Merged, prior: tuple[Fraction, ...], target: Fraction | None) -> Solved:
        game, known = merged.game, self.record.certificates
        stages = tuple(tuple(map(tuple, stage.actions)) for stage in game.stages)
        key = f"{hash((stages, *game.scales, target or 0)):x}"  # A hash of numbers is the same in each run.
        if key in known and (solved := self._checked(merged, known[key])).settles(target):
            return solved
        solved = self._improved(merged, prior, target)
        known[key] = solved.certificate
        return solved

    def _improved(self, merged: Merged, prior: tuple[Fraction, ...], target: Fraction | None) -> Solved:
        """First in floating point, then in fractions if that does not settle it."""
        from porcheck.games.estimate import Estimate  # HiGHS is slow to load, and a replay needs none

        search = replace(self.budget, seconds=self.budget.seconds * _SEARCH_SHARE)
        estimate = Estimate(merged.game, prior, self.budget)
        while search.remaining > 0 and not estimate.settles(target) and estimate.refine():
            pass
        certificate = estimate.certificate()
        if estimate.settles(target) and (solved := self._checked(merged, certificate)).settles(target):
            return solved
        tight, policies = estimate.basis()
        with suppress(OutOfTimeError):
            start = [estimate.policy(number) for number in policies or [0]]
            for certificate, lower, upper in improvements(merged.game, tight, start, search):
                if Solved(merged, certificate, lower, upper).settles(target):
                    break
        return self._checked(merged, certificate)

    def _checked(self, merged: Merged, certificate: Certificate) -> Solved:
        lower = guarantee(merged.game, certificate.learner, self.budget)
        return Solved(
            merged, certificate, lower, best_response(merged.game, certificate.prior, self.budget)[0]
        )
