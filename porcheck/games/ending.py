"""Which final hypotheses succeed in which hidden states.

Arrays only sort the pairs into groups on which a coordinate of the objective must be equal. Its value on
each group comes from the exact evaluator.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from porcheck.finite.protocol import Protocol, Tables, is_met
from porcheck.games.arrays import Flags, Numbers, numbered, packed_rows
from porcheck.games.instructions import Level, Program, coordinate_value
from porcheck.games.objective import Coordinate, Formula, Slot, Store
from porcheck.games.problem import Problem, exact
from porcheck.games.sizes import MAX_KEPT, MAX_TABLE, check_size
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import OUTPUT, Number, Op, Term
from porcheck.language.evaluation import Result, UndecidedError, UndefinedError
from porcheck.runtime.budget import Budget

State = tuple[int, tuple[Result, ...]]  # an environment's number, and the values of the live slots


@dataclass(frozen=True, eq=False)
class Ending:
    """`succeeds[n, state]` is for `hypotheses[n]`; one hypothesis stands for all that succeed alike.

    `levels` is filled in place of the table when there are no thresholds.
    """

    hypotheses: list[int]
    succeeds: Flags
    levels: frozenset[Level]


@dataclass
class _Views:
    """What a coordinate's value depends on.

    In each state, that is some `facts` and the risks of the hypothesis on some `tasks`. Of the hypothesis, it
    is also the losses at some `inputs` or, failing that, the `whole` of it.
    """

    facts: list[list[Hashable]]
    tasks: list[list[int]]
    inputs: set[int]
    whole: bool = False


class Judge:
    def __init__(self, problem: Problem, budget: Budget) -> None:
        self._problem, self._table, self._budget = problem, problem.meaning.table, budget
        self._hypotheses = problem.world.members(Type.HYPOTHESIS)
        self._kept = 0

    def ending(
        self, program: Program, states: Sequence[State], slots: tuple[Slot, ...], thresholds: Tables | None
    ) -> Ending:
        check_size(len(states) * len(self._hypotheses), MAX_TABLE, "pairs of a hidden state and a hypothesis")
        runs = [(self._problem.environments[e], dict(zip(slots, held, strict=True))) for e, held in states]
        table = np.ones((len(self._hypotheses), len(states)), dtype=np.bool_)
        levels: set[Level] = set()
        columns: dict[Hashable, list[Result]] = {}

        def column(formula: Formula, term: Term) -> list[Result]:
            """The value in each state of a term without `h`, or None where it has no exact one."""
            if (key := (term, formula.named)) not in columns:
                if isinstance(term, Number):
                    return [term.value] * len(runs)
                columns[key] = [self._exact(formula, term, program.protocol, *run) for run in runs]
            return columns[key]

        for coordinate in program.final if states else ():
            views = self._views(coordinate.formula.term, partial(column, coordinate.formula), len(runs))
            values, groups, of_state, of_hypothesis = self._grouped(coordinate, views, program.protocol, runs)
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
        self._kept += len(distinct) * len(states)
        check_size(self._kept, MAX_KEPT, "bytes of tables of success")
        return Ending(distinct, table[distinct], frozenset(levels))

    def _grouped(
        self, coordinate: Coordinate, views: _Views, protocol: Protocol, runs: Sequence[tuple[Tables, Store]]
    ) -> tuple[list[Result], NDArray[np.int32], Numbers, Numbers]:
        """The value at a state and a hypothesis is `values[groups[of_state[s], of_hypothesis[g]]]`."""
        seen = [(tuple(facts), tuple(tasks)) for facts, tasks in zip(views.facts, views.tasks, strict=True)]
        of_state, states = numbered(seen)
        on_inputs = (row.tobytes() for row in self._table.loss_rows[:, sorted(views.inputs)])
        kinds, hypotheses = numbered(range(len(self._hypotheses)) if views.whole else on_inputs)
        of_hypothesis = kinds
        if any(views.tasks):
            of_hypothesis, hypotheses = numbered(range(len(self._hypotheses)))
        groups = np.empty((len(states), len(hypotheses)), dtype=np.int32)
        values: list[Result] = []
        group_of: dict[Hashable, int] = {}
        for row, state in enumerate(states):
            self._budget.check()
            facts, tasks = seen[state]
            columns = [kinds[hypotheses], *map(self._table.scaled_risks, tasks)]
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

    def _views(self, term: Term, column: Callable[[Term], list[Result]], count: int) -> _Views:
        views = _Views([[] for _ in range(count)], [[] for _ in range(count)], set())
        for part in dict.fromkeys(_parts(term)):
            self._budget.check()
            is_risk = _is_risk(part)
            terms = part.children[1:] if is_risk else () if _needs_output(part) else (part,)
            for state, *known in zip(range(count), *map(column, terms), strict=True):
                if not known or any(value is None for value in known):
                    views.whole = True
                    fact: Hashable = "state", state
                elif is_risk and len(known) == 1:
                    views.tasks[state].append(known[0].number)
                    fact = "risk"
                elif is_risk and 0 <= (x := int(known[1]) - 1) < self._problem.world.inputs:
                    views.inputs.add(x)
                    fact = "row", x, self._table.task_rows[known[0].number][x]
                else:
                    fact = tuple(known)
                views.facts[state].append(fact)
        return views

    def _exact(
        self, formula: Formula, term: Term, protocol: Protocol, environment: Tables, store: Store
    ) -> Result:
        self._budget.check()
        try:
            return exact(formula.value(term, protocol, environment, store), "a part of the objective")
        except (UndefinedError, UndecidedError):
            return None


def _parts(term: Term) -> Iterator[Term]:
    """Subterms whose values fix the term's: risks of `h`, terms without `h`, and any other use of it."""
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
