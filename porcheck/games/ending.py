"""Which final hypotheses succeed in which hidden states.

Arrays only sort the pairs into groups on which a coordinate of the objective must be equal. Its value on
each group comes from the exact evaluator.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from porcheck.evaluate.point import Result, UndecidedError, UndefinedError
from porcheck.finite.protocol import Protocol, Tables, is_met
from porcheck.finite.world import Matrix
from porcheck.games.instructions import Level, Program, coordinate_value
from porcheck.games.limits import MAX_TABLE, check_size
from porcheck.games.objective import Coordinate, Slot, Store
from porcheck.games.problem import Problem, exact
from porcheck.model.terms import OUTPUT, Op, Term, Type
from porcheck.model.values import Element
from porcheck.solvers.budget import Budget

State = tuple[int, tuple[Result, ...]]  # an environment's number, and the values of the live slots
Numbers = NDArray[np.intp]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Ending:
    """`succeeds[n, state]` is for `hypotheses[n]`; one hypothesis stands for all that succeed alike.

    `levels` is filled in place of the table when there are no thresholds.
    """

    hypotheses: list[int]
    succeeds: Flags
    levels: frozenset[Level]


def numbered(keys: Iterable[Hashable]) -> tuple[Numbers, list[int]]:
    """A number for each key, equal keys sharing one, and the place where each number first appears."""
    numbers: dict[Hashable, int] = {}
    codes = np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)
    return codes, np.unique(codes, return_index=True)[1].tolist()


def packed_rows(flags: Flags) -> list[bytes]:
    return [row.tobytes() for row in np.packbits(flags, axis=1)]


class Judge:
    def __init__(self, problem: Problem, budget: Budget) -> None:
        self._problem, self._budget = problem, budget
        self._hypotheses = problem.world.members(Type.HYPOTHESIS)

    def ending(
        self, program: Program, states: Sequence[State], slots: tuple[Slot, ...], thresholds: Tables | None
    ) -> Ending:
        check_size(len(states) * len(self._hypotheses), MAX_TABLE, "pairs of a hidden state and a hypothesis")
        runs = [(self._problem.environments[e], dict(zip(slots, held, strict=True))) for e, held in states]
        table = np.ones((len(self._hypotheses), len(states)), dtype=np.bool_)
        levels: set[Level] = set()
        for coordinate in program.final if states else ():
            values, groups, of_state, of_hypothesis = self._grouped(coordinate, program.protocol, runs)
            if thresholds is None:
                levels.update(
                    Level(coordinate.place, exact(v, "an objective")) for v in values if v is not None
                )
            else:
                met = np.array(
                    [is_met(coordinate.objective, coordinate.index, v, thresholds) for v in values]
                )
                table &= np.ascontiguousarray(met[groups][of_state].T)[of_hypothesis]
        distinct = numbered(packed_rows(table))[1]
        return Ending(distinct, table[distinct], frozenset(levels))

    def _grouped(
        self, coordinate: Coordinate, protocol: Protocol, runs: Sequence[tuple[Tables, Store]]
    ) -> tuple[list[Result], NDArray[np.int32], Numbers, Numbers]:
        """The value at a state and a hypothesis is `values[groups[of_state[s], of_hypothesis[g]]]`."""
        parts = list(dict.fromkeys(_parts(coordinate.formula.term)))
        seen = [self._view(coordinate, parts, protocol, *run) for run in runs]
        of_state, states = numbered((facts, tasks) for facts, tasks, _ in seen)
        inputs = sorted({x for _, _, own in seen for x in own})
        on_inputs = (row.tobytes() for row in self._loss_rows[:, [x for x in inputs if x >= 0]])
        kinds, hypotheses = numbered(range(len(self._hypotheses)) if -1 in inputs else on_inputs)
        of_hypothesis = kinds
        if any(tasks for _, tasks, _ in seen):
            of_hypothesis, hypotheses = numbered(range(len(self._hypotheses)))
        groups = np.empty((len(states), len(hypotheses)), dtype=np.int32)
        values: list[Result] = []
        group_of: dict[Hashable, int] = {}
        for row, state in enumerate(states):
            self._budget.check()
            facts, tasks, _ = seen[state]
            columns = [kinds[hypotheses], *map(self._scaled_risks, tasks)]
            codes = columns[0]
            for column in columns[1:]:
                codes = codes * len(hypotheses) + np.unique(column, return_inverse=True)[1]
                codes = np.unique(codes, return_inverse=True)[1]
            own = []
            for first in np.unique(codes, return_index=True)[1].tolist():
                key = facts, *(int(column[first]) for column in columns)
                if key not in group_of:
                    group_of[key] = len(values)
                    output = self._hypotheses[hypotheses[first]]
                    values.append(coordinate_value(coordinate, protocol, *runs[state], output))
                own.append(group_of[key])
            groups[row] = np.array(own)[codes]
        return values, groups, of_state, of_hypothesis

    def _view(
        self, coordinate: Coordinate, parts: list[Term], protocol: Protocol, environment: Tables, store: Store
    ) -> tuple[tuple[Hashable, ...], tuple[int, ...], list[int]]:
        """All that the value needs of a state, but for the risks on some tasks; those tasks; and the inputs
        at which it looks at the hypothesis, where -1 means that only the hypothesis itself will do."""
        self._budget.check()
        facts: list[Hashable] = []
        tasks, inputs = [], []
        for part in parts:
            try:
                terms = part.children[1:] if _is_risk(part) else () if _needs_output(part) else (part,)
                known = [exact(coordinate.formula.value(t, protocol, environment, store), "") for t in terms]
            except (UndefinedError, UndecidedError):
                known = []
            match known:
                case [Element(number=task)] if _is_risk(part):
                    tasks.append(task)
                    facts.append("risk")
                case [Element(number=task), x] if 1 <= x <= self._problem.world.inputs:
                    inputs.append(int(x) - 1)
                    facts.append((inputs[-1], int(self._task_rows[task, inputs[-1]])))
                case [_, *_]:
                    facts.append(tuple(known))
                case _:
                    inputs.append(-1)
                    facts.append(object())
        return tuple(facts), tuple(tasks), inputs

    def _scaled_risks(self, task: int) -> NDArray[Any]:
        """The risk of each hypothesis, times a constant of the world."""
        losses, tasks = self._scaled
        risks: NDArray[Any] = losses @ tasks[task]
        return risks

    @cached_property
    def _scaled(self) -> tuple[NDArray[Any], NDArray[Any]]:
        world = self._problem.world
        (losses, top), (tasks, mass) = _in_integers(world.losses), _in_integers(world.tasks)
        kind = np.int64 if top * mass < 2**62 else object
        return np.array(losses, dtype=kind), np.array(tasks, dtype=kind)

    @cached_property
    def _loss_rows(self) -> Numbers:
        return _row_numbers(self._scaled[0], self._problem.world.labels)

    @cached_property
    def _task_rows(self) -> Numbers:
        return _row_numbers(self._scaled[1], self._problem.world.labels)


def _parts(term: Term) -> Iterator[Term]:
    """Subterms whose values fix that of the term: risks of `h`, terms without `h`, and any other use of it."""
    if isinstance(term, Op) and _needs_output(term) and not _is_risk(term):
        yield from (part for child in term.args for part in _parts(child))
    else:
        yield term


def _needs_output(term: Term) -> bool:
    return OUTPUT in term.free_variables


def _is_risk(term: Term) -> bool:
    if not (isinstance(term, Op) and term.op == "risk"):
        return False
    return term.args[0] == OUTPUT and not any(map(_needs_output, term.args[1:]))


def _in_integers(matrices: Sequence[Matrix]) -> tuple[list[list[int]], int]:
    cells: list[list[Fraction]] = [[cell for row in matrix for cell in row] for matrix in matrices]
    scale = lcm(*{cell.denominator for own in cells for cell in own})
    return [[cell.numerator * scale // cell.denominator for cell in own] for own in cells], scale


def _row_numbers(flat: NDArray[Any], labels: int) -> Numbers:
    """For each matrix and input, a number that equal rows share."""
    return numbered(map(tuple, flat.reshape(-1, labels).tolist()))[0].reshape(len(flat), -1)
