"""The value of a problem at one budget, or enough of it to compare with a target."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from porcheck.finite.protocol import Tables
from porcheck.games.estimate import Estimate
from porcheck.games.game import Certificate, best_response, bounds
from porcheck.games.instructions import (
    Level,
    Translation,
    charged_step_instructions,
    program,
    step_instructions,
)
from porcheck.games.merging import Merged, Merger
from porcheck.games.moves import Plan, Planner
from porcheck.games.problem import Problem
from porcheck.games.regions import Place
from porcheck.games.simplex import improvements
from porcheck.games.symmetry import SymmetryFinder
from porcheck.solvers.budget import Budget, OutOfTimeError

Progress = Callable[[str], None]
_SEARCH_SHARE = 0.9  # of the time; the rest is for checking the bounds reached


@dataclass(frozen=True, eq=False)
class Solved:
    """The best worst-case chance of success lies between the bounds, which the certificate was checked for."""

    merged: Merged
    certificate: Certificate
    lower: Fraction
    upper: Fraction

    def settles(self, target: Fraction | None) -> bool:
        return self.lower == self.upper or (target is not None and not self.lower < target <= self.upper)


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
        of_step: Translation = step_instructions,
    ) -> None:
        self._of_step = of_step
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
        shown = (field for move in set(plan.moves) for seen in move.observations for field in seen)
        found: dict[Place, list[Fraction]] = {}
        for level in {*plan.ending.levels, *(field for field in shown if isinstance(field, Level))}:
            found.setdefault(level.place, []).append(level.value)
        return {place: sorted(values) for place, values in found.items()}

    def solve(self, size: int, thresholds: Tables, target: Fraction | None = None) -> Solved:
        """Without a target the bounds meet. With one, they may just lie on one side of it."""
        self.progress(f"{self.problem.paradigm.name}, budget {size}")
        return self.solve_plan(self.plan(size, thresholds), target)

    def solve_plan(self, plan: Plan, target: Fraction | None = None) -> Solved:
        merged = self._merger.merge(plan, self._finder.of(plan))
        game, budget = merged.game, self.budget

        def checked(certificate: Certificate) -> Solved:
            self._priors[merged.orbits] = certificate.prior
            return Solved(merged, certificate, *bounds(game, certificate, budget))

        # The prior that was worst at the last budget, or else the uniform one, often settles the matter.
        uniform = tuple(Fraction(len(orbit), len(plan.start.states)) for orbit in merged.orbits)
        prior = uniform if target is None else self._priors.get(merged.orbits, uniform)
        solved = checked(Certificate(prior, ((Fraction(1), best_response(game, prior, budget)[1]),)))
        if solved.settles(target):
            return solved
        search = replace(budget, seconds=budget.seconds * _SEARCH_SHARE)
        estimate = Estimate(game, prior, budget)
        while (
            search.remaining > 0
            and not (target is not None and estimate.settles(target))
            and estimate.refine()
        ):
            pass
        if search.remaining <= 0 or (target is not None and estimate.settles(target)):
            solved = checked(estimate.certificate())
        if solved.settles(target):
            return solved
        slacks, policies = estimate.basis()
        certificate = estimate.certificate()
        with suppress(OutOfTimeError):
            start = [estimate.policy(number) for number in policies or [0]]
            for certificate, lower, upper in improvements(game, slacks, start, search):
                if Solved(merged, certificate, lower, upper).settles(target):
                    break
        solved = checked(certificate)
        if not solved.settles(target):
            raise UnsettledError(f"the time limit of {budget.seconds:g} s ran out", solved)
        return solved
