"""Solvers that keep their promise in a scenario's embedded environment, against every adversary.

A policy that breaks the promise is mixed with one that keeps it, as often as the promise allows. The worst
mean of a mixture is at most the mixture of the worst means, so the result keeps it too.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice

from porcheck.finite.compiler import Compilation, FaultError
from porcheck.finite.paths import SOLVER, Path, paths
from porcheck.finite.players import Players, Policy, Solver
from porcheck.finite.protocol import Coordinate, Protocol, Run, RunIndex, threshold_of
from porcheck.finite.wording import decided, tables_text
from porcheck.finite.world import value_text
from porcheck.finite.worst import worst_mean
from porcheck.kernel.terms import TRUE, Item, Role, Var, subterms
from porcheck.language.evaluation import Result, UndecidedError, UndefinedError, arithmetic
from porcheck.language.paradigms import where_of
from porcheck.verdicts import Witness

_POLICIES = 12  # that are tried as the one that keeps the promise, and as the other
_SIGHTS = 3
_UNITS_FOR_POLICIES = 8_000  # after which no further one is begun


def mean_payoff(run: Run, coordinate: Coordinate) -> Result:
    if (value := run.coordinate(*coordinate)) is None:
        raise UndecidedError("an objective takes the mean of an empty range")
    return value


def _has_where_on_unknowns(protocol: Protocol) -> bool:
    """If any `let` reads an unknown, a `where` may do so through it."""
    lines = (line for step in protocol.paradigm.steps.values() for line in step.body)
    wheres = [where for where in map(where_of, lines) if where != TRUE]
    parts = subterms(*wheres, *protocol.let_terms) if wheres else ()
    return any(isinstance(part, Var | Item) and part.role == Role.UNKNOWN for part in parts)


class Promise:
    def __init__(self, compilation: Compilation) -> None:
        self._compilation, self._scenario = compilation, compilation.scenario
        # Nothing is known of the attributes of a solver that looks at what it is shown.
        self._sights = 1 if compilation.solver.paradigm.learners else _SIGHTS
        self._sight = self._scenario.shuffle % self._sights
        self.judged = 0

    def against_some_solver(self, judge: Callable[[Solver, Path], Witness | None]) -> Witness | None:
        """The judge also gets the path for the choices of B that nothing answers."""
        effort = self._compilation.effort
        end = effort.spent + _UNITS_FOR_POLICIES

        def attempt(free: Path) -> Witness | None:
            with suppress(FaultError, UndecidedError, UndefinedError):
                if solver := self._kept(Policy(free, self._sight)):
                    found = judge(solver, free)
                    self.judged += 1
                    return found
            return None

        for _, found in islice(paths(attempt, effort), _POLICIES):
            if found or effort.spent > end:
                return found
        return None

    def text(self) -> str:
        thresholds = tables_text(self._scenario.thresholds)
        at = f" at {thresholds}" if thresholds else ""
        if self._compilation.solver.paradigm.is_expected:
            return f"a solver that meets its objective in expectation{at}"
        return f"a solver that fails with probability at most {value_text(self._compilation.delta)}{at}"

    def _kept(self, policy: Policy) -> Solver | None:
        if len(self._environments) > 1 and _has_where_on_unknowns(self._compilation.solver):
            raise UndecidedError("one solver serves all runs, and cannot tell what a `where` allows in each")
        slacks = self._slacks(policy)
        if all(slack >= 0 for slack in slacks):
            return Solver(policy)
        if not self._safest:
            return None
        usual, spare = self._safest
        odds = min(room / (room - slack) for room, slack in zip(spare, slacks, strict=True) if slack < 0)
        return Solver(usual, policy, odds) if odds else None

    @cached_property
    def _safest(self) -> tuple[Policy, list[Fraction]] | None:
        for sight in dict.fromkeys((self._sight, min(1, self._sights - 1))):
            policy, slacks = self._climbed(sight)
            if min(slacks) >= 0:
                return policy, slacks
        return None

    def _climbed(self, sight: int) -> tuple[Policy, list[Fraction]]:
        """Goes through a table once, and changes each entry if that leaves more to spare."""
        best = Path({})
        slacks, others = self._slacks(Policy(best, sight)), best.siblings()
        for _ in range(_POLICIES):
            if (other := next(others, None)) is None:
                break
            if sorted(found := self._slacks(Policy(other, sight))) > sorted(slacks):
                best, slacks, others = other, found, other.siblings()
        return Policy(Path(best.taken), sight), slacks

    def _slacks(self, policy: Policy) -> list[Fraction]:
        """By how much the policy keeps each part of the promise, in each environment."""
        slacks = []
        for index in self._environments:
            for payoff, bound in self._parts():
                play = partial(self._play, policy, index, payoff)
                worst = worst_mean(play, self._compilation.solver, SOLVER)
                slacks.append(arithmetic("-", bound, worst.mean))
                if not (worst.is_exhaustive and isinstance(slacks[-1], Fraction)):
                    raise UndecidedError("the solver's worst case is not known exactly")
        return slacks

    @cached_property
    def _environments(self) -> list[RunIndex]:
        """One run of each."""
        runs = self._compilation.solver.runs
        tables = [self._compilation.embedded_in(index) for index in runs]
        return [index for place, index in enumerate(runs) if tables.index(tables[place]) == place]

    def _parts(self) -> Iterator[tuple[Callable[[Run], Result], Result]]:
        solver, thresholds = self._compilation.solver, self._scenario.thresholds
        if not solver.paradigm.is_expected:
            yield lambda run: Fraction(not run.succeeds(thresholds)), self._compilation.delta
            return
        for coordinate in solver.coordinates:
            yield partial(mean_payoff, coordinate=coordinate), threshold_of(*coordinate, thresholds)

    def _play(
        self, policy: Policy, index: RunIndex, payoff: Callable[[Run], Result], chance: Path
    ) -> tuple[Run, Result]:
        players = Players(self._scenario, chance, policy.table, Solver(policy), adaptive=True)
        run = players.own_run(self._compilation.solver, self._compilation.embedded_in(index), index)
        return run, payoff(run)


def solver_values(solver: Solver, reduced: str) -> tuple[tuple[str, str], ...]:
    """Its tables, as the rows of a witness."""
    usual = decided(solver.usual.table.taken, reduced)
    if solver.lapse is None:
        return usual
    rare = ((f"{name} (in a lapse)", value) for name, value in decided(solver.lapse.table.taken, reduced))
    return (*usual, ("probability of a lapse", value_text(solver.odds)), *rare)
