"""`minimax`: a verdict with the learner, the prior and the curve behind it."""

import os
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from porcheck.api.terms import to_name
from porcheck.api.theories import TheoryLike, as_theory
from porcheck.checker.settings import Settings
from porcheck.checker.worlds import Examination, examine_minimax
from porcheck.evaluate.point import UndecidedError, UndefinedError
from porcheck.games.describe import Decision, decisions_of, prior_of
from porcheck.games.solve import Solved, Solver
from porcheck.games.wording import exactly, thresholds_text
from porcheck.model.declarations import Minimax
from porcheck.model.source import InputError, likely_spelling
from porcheck.model.theory import kind_of
from porcheck.model.verdicts import Verdict
from porcheck.render import games as render
from porcheck.render.json_form import verdict_json
from porcheck.render.terminal import printable, verdict_text
from porcheck.solvers.budget import DEFAULT_SECONDS, Budget, OutOfTimeError
from porcheck.syntax.printer import use_text
from porcheck.syntax.resolve import resolve

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MAX_DECISIONS = 10_000
_OPEN_CURVE = 20  # the last budget of a curve that has no least budget to end at
_STOPPED = (OutOfTimeError, UndecidedError, UndefinedError)


def minimax(
    theory: TheoryLike,
    name: str,
    *,
    timeout: float = DEFAULT_SECONDS,
    progress: Callable[[str], object] | None = None,
) -> "Solution":
    """Solve the `minimax` declaration of that name. `progress` is told of each budget as it is begun."""
    catalog = resolve(as_theory(theory))
    declaration = catalog.statements.get(to_name(name, "name"))
    if declaration is None:
        known = [own.name for own in catalog.statements.values() if isinstance(own, Minimax)]
        raise InputError(f"no minimax is named `{name}`", hint=likely_spelling(name, known))
    if not isinstance(declaration, Minimax):
        message = f"`{name}` is not a minimax: its kind is {kind_of(declaration)}"
        raise InputError(message, declaration.span, "`check` gives its verdict")
    return Solution(declaration, examine_minimax(declaration, catalog, Settings(timeout), progress))


class Solution:
    """What `minimax` found. `prior`, `learner` and `curve` are worked out when first read.

    Each of them has the time limit to itself, and holds only what was reached within it.
    """

    def __init__(self, declaration: Minimax, examination: Examination) -> None:
        self._declaration, self._found = declaration, examination
        self.verdict: Verdict = examination.verdict
        self.budget: int | None = examination.size
        """The budget that `prior` and `learner` are for: the least that succeeds, or the one that was set."""

    @property
    def bounds(self) -> tuple[Fraction, Fraction] | None:
        """The chance that `learner` guarantees, and that none exceeds under `prior`. Equal ones are optimal.

        For an infinite value, the first is 0 and the second holds at every budget.
        """
        if self._solved is None:
            return None
        return Fraction(0) if self.budget is None else self._solved.lower, self._solved.upper

    @cached_property
    def prior(self) -> dict[str, Fraction]:
        solver = self._found.solver
        return prior_of(solver.problem, self._solved) if solver and self._solved else {}

    @property
    def learner(self) -> tuple[Decision, ...]:
        return self._learner[0]

    @cached_property
    def curve(self) -> dict[int, Fraction]:
        """The best worst-case chance of success at each budget from 0."""
        curve: dict[int, Fraction] = {}
        if (solver := self._fresh_solver()) and self._found.thresholds is not None:
            with suppress(*_STOPPED):
                for size in range(self._last_budget + 1):
                    curve[size] = solver.solve(size, self._found.thresholds).lower
        return curve

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """A matplotlib figure of `curve`, saved to `path` (.svg, .png or .pdf) if there is one."""
        if path is not None:
            render.check_plot_path(Path(path))
        if not self.curve:
            raise InputError(
                f"there is nothing to plot: {self.verdict.reason or 'no budget was solved in time'}"
            )
        asked, thresholds = self._declaration, thresholds_text(self._found.thresholds or {})
        title = f"{use_text(asked.paradigm)} in {use_text(asked.world)} at {thresholds}"
        if len(self.curve) <= self._last_budget:
            title += f"\n(budgets from {len(self.curve)} were not solved within the limits)"
        figure = render.success_figure(title, self.curve, self._found.target, self.budget)
        if path is not None:
            render.save_figure(figure, Path(path))
        return figure

    def to_json(self) -> dict[str, Any]:
        """The keys of the verdict and those of the game. Chances are exact, as strings such as "7/8"."""
        return {
            **verdict_json(self.verdict),
            "budget": self.budget,
            "bounds": self.bounds and [exactly(bound) for bound in self.bounds],
            "prior": [{"environment": name, "weight": exactly(w)} for name, w in self.prior.items()],
            "learner": [
                {
                    "after": list(own.after),
                    "choice": own.choice,
                    "probabilities": {value: exactly(p) for value, p in own.probabilities.items()},
                }
                for own in self.learner
            ],
            "learner_is_complete": self._learner[1],
            "learner_is_symmetrised": self._is_symmetric,
            "curve": [{"budget": size, "success": exactly(chance)} for size, chance in self.curve.items()],
        }

    def __bool__(self) -> bool:
        return bool(self.verdict)

    def __str__(self) -> str:
        lines = [verdict_text(self.verdict, self._declaration)]
        if self.bounds and self._found.solver:
            lower, upper = map(render.chance_text, self.bounds)
            at = "at any budget" if self.budget is None else f"with budget {self.budget}"
            lines += ["", f"Under this prior, no learner succeeds with more than {upper} {at}:"]
            lines += render.prior_lines(self.prior, len(self._found.solver.problem.environments))
            if self.budget is not None:
                lines += ["", f"This learner succeeds with at least {lower} in every environment:"]
                lines += render.learner_lines(self.learner, self._is_symmetric)
                lines += [] if self._learner[1] else ["  (the rest was not listed within the limits)"]
        return printable("\n".join(lines))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    @property
    def _last_budget(self) -> int:
        return _OPEN_CURVE if self.budget is None else self.budget

    @property
    def _is_symmetric(self) -> bool:
        return self._solved is not None and bool(self._solved.merged.symmetries.at(-1))

    @cached_property
    def _solved(self) -> Solved | None:
        """The search stops once a budget is known to succeed, so its certificate may not be optimal yet."""
        found, solver = self._found, self._fresh_solver()
        unfinished = found.solved and found.target is not None and not found.solved.settles(None)
        if unfinished and solver and found.size is not None and found.thresholds is not None:
            with suppress(*_STOPPED):
                return solver.solve(found.size, found.thresholds)
        return found.solved

    @cached_property
    def _learner(self) -> tuple[tuple[Decision, ...], bool]:
        """And whether it is complete."""
        decisions: list[Decision] = []
        if self.budget is not None and self._solved and (solver := self._fresh_solver()):
            with suppress(OutOfTimeError):
                rest = decisions_of(solver.problem, self._solved, solver.budget)
                for decision in islice(rest, _MAX_DECISIONS):
                    decisions.append(decision)
                return tuple(decisions), next(rest, None) is None
        return tuple(decisions), False

    def _fresh_solver(self) -> Solver | None:
        used = self._found.solver
        return used and Solver(used.problem, Budget(used.budget.seconds), used.progress, used.audit)
