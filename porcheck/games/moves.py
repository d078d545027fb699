"""A program as a chain of moves between layers of hidden states.

A hidden state is an environment and the values that the rest of the run still reads. Moves are shared
between step instances, budgets and thresholds wherever their instructions act alike.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm

from porcheck.finite.protocol import Tables
from porcheck.games.ending import Ending, Judge, State
from porcheck.games.instructions import Instruction, Piece, Program
from porcheck.games.objective import Failure, Slot
from porcheck.games.problem import Problem
from porcheck.games.sizes import MAX_BRANCHES, check_size
from porcheck.language.evaluation import Result
from porcheck.language.values import Value
from porcheck.runtime.budget import Budget

Shown = tuple[Hashable, ...]
Row = tuple[tuple[int, int, int], ...]  # (observation, next state, weight)
_CERTAIN = Fraction(1)


@dataclass(frozen=True, eq=False)
class Layer:
    states: tuple[State, ...]

    @cached_property
    def number(self) -> dict[State, int]:
        return {state: number for number, state in enumerate(self.states)}


@dataclass(frozen=True, eq=False)
class Move:
    """The learner acts, then chance. `rows[action][state]` has probabilities times `denominator`.

    They add up to less where a run has missed a threshold. Without a choice there is one action.
    """

    source: Layer
    target: Layer
    observations: tuple[Shown, ...]
    rows: tuple[tuple[Row, ...], ...]
    denominator: int


@dataclass(frozen=True, eq=False)
class Plan:
    """`slots[n]` names the values that the states hold after n moves."""

    start: Layer
    pieces: list[Piece]
    moves: list[Move]
    slots: list[tuple[Slot, ...]]
    ending: Ending

    def layer(self, depth: int) -> Layer:
        return self.moves[depth - 1].target if depth else self.start


def branches(
    instructions: Sequence[Instruction], environment: Tables, store: dict[Slot, Result]
) -> Iterator[tuple[dict[Slot, Result], Shown, Fraction]]:
    """Each way through instructions that offer no choice: the store, what is shown, and its probability."""
    stack: list[tuple[int, dict[Slot, Result], Shown, Fraction]] = [(0, store, (), _CERTAIN)]
    while stack:
        done, store, shown, chance = stack.pop()
        if done == len(instructions):
            yield store, shown, chance
            continue
        instruction = instructions[done]
        for values, fields, probability in reversed(list(instruction.run(environment, store))):
            after = {**store, **dict(zip(instruction.writes, values, strict=True))} if values else store
            joint = (
                chance if probability is None else probability if chance is _CERTAIN else chance * probability
            )
            stack.append((done + 1, after, shown + fields, joint))


class Planner:
    def __init__(self, problem: Problem, budget: Budget) -> None:
        self._problem, self._budget = problem, budget
        self._judge = Judge(problem, budget)
        self._layers: dict[object, Layer] = {}
        self._start = self._layer(tuple((number, ()) for number in range(len(problem.environments))))
        self._moves: dict[Hashable, Move] = {}
        self._endings: dict[Hashable, Ending] = {}
        self._idle: dict[tuple[Move, ...], bool] = {}
        self._branches = 0

    def plan(self, program: Program, thresholds: Tables | None) -> Plan:
        pieces = program.pieces
        last_read = {s: n for n, piece in enumerate(pieces) for i in piece.instructions for s in i.reads}
        last_read.update((slot, len(pieces)) for final in program.final for slot in final.formula.reads)
        layer, moves = self._start, []
        slots: list[tuple[Slot, ...]] = [()]
        for number, (_, instructions) in enumerate(pieces):
            self._budget.check()
            written = (slot for instruction in instructions for slot in instruction.writes)
            register = {slot: n for n, slot in enumerate(dict.fromkeys((*slots[-1], *written)))}
            kept = tuple(slot for slot in register if last_read.get(slot, -1) > number)
            wiring = tuple((i.key, *map(register.get, i.reads + i.writes)) for i in instructions)
            key = layer, len(slots[-1]), wiring, tuple(map(register.get, kept))
            if key not in self._moves:
                self._moves[key] = self._move(layer, slots[-1], instructions, kept)
            moves.append(self._moves[key])
            layer = moves[-1].target
            slots.append(kept)
        tests = tuple((c.formula.key, c.place, *map(slots[-1].index, c.formula.reads)) for c in program.final)
        limits = (
            None if thresholds is None else tuple(thresholds[c.place[0]][c.place[1]] for c in program.final)
        )
        if (end := (layer, tests, limits)) not in self._endings:
            self._endings[end] = self._judge.ending(program, layer.states, slots[-1], thresholds)
        return Plan(self._start, pieces, moves, slots, self._endings[end])

    def only_adds_information(self, smaller: Plan, larger: Plan) -> bool:
        """Whether `larger` is `smaller` with more moves that leave every hidden state as it was.

        A learner can ignore what such moves show, so the larger game is worth at least as much.
        """
        matched = 0
        extra: list[Move] = []
        for move in larger.moves:
            if not extra and smaller.moves[matched : matched + 1] == [move]:
                matched += 1
                continue
            extra.append(move)
            if move.target is extra[0].source:
                if not self._is_idle(tuple(extra)):
                    return False
                extra = []
        return not extra and matched == len(smaller.moves) and smaller.ending is larger.ending

    def _is_idle(self, moves: tuple[Move, ...]) -> bool:
        def stays(start: int) -> bool:
            reached = {start}
            for move in moves:
                rows = [action[state] for action in move.rows for state in reached]
                if any(sum(weight for _, _, weight in row) != move.denominator for row in rows):
                    return False
                reached = {state for row in rows for _, state, _ in row}
            return reached == {start}

        if moves not in self._idle:
            self._idle[moves] = all(map(stays, range(len(moves[0].source.states))))
        return self._idle[moves]

    def _move(
        self, source: Layer, slots: tuple[Slot, ...], instructions: list[Instruction], kept: tuple[Slot, ...]
    ) -> Move:
        first = instructions[0]
        actions: list[dict[Slot, Value]] = [{first.writes[0]: option} for option in first.options] or [{}]
        rest = instructions[1:] if first.options else instructions
        observations: dict[Shown, int] = {}
        targets: dict[State, int] = {}
        laws: list[dict[tuple[int, int], Fraction]] = []
        count, total = 0, len(actions) * len(source.states)
        check_size(total, MAX_BRANCHES, "pairs of a choice and a hidden state in one step")
        for action in actions:
            for environment, values in source.states:
                law: dict[tuple[int, int], Fraction] = {}
                store = {**dict(zip(slots, values, strict=True)), **action}
                for after, shown, chance in branches(rest, self._problem.environments[environment], store):
                    self._budget.check()
                    state = environment, tuple(after[slot] for slot in kept)
                    cell = (
                        observations.setdefault(shown, len(observations)),
                        targets.setdefault(state, len(targets)),
                    )
                    law[cell] = law[cell] + chance if cell in law else chance
                    self._check(count + len(law), len(laws) + 1, total)
                laws.append(law)
                count += len(law)
        self._branches += count
        target = self._layer(tuple(sorted(targets, key=_order)))
        renumbered = [target.number[state] for state in targets]
        denominator = lcm(*{chance.denominator for law in laws for chance in law.values()})
        rows = [
            tuple((o, renumbered[t], p.numerator * denominator // p.denominator) for (o, t), p in law.items())
            for law in laws
        ]
        size = len(source.states)
        by_action = tuple(tuple(rows[n * size : (n + 1) * size]) for n in range(len(actions)))
        return Move(source, target, tuple(observations), by_action, denominator)

    def _check(self, branches: int, begun: int, total: int) -> None:
        """Once a move has many `branches`, its size is estimated from the rows `begun`."""
        estimate = branches * total // begun if branches > MAX_BRANCHES // 10 else branches
        check_size(self._branches + estimate, MAX_BRANCHES, "branches of steps")

    def _layer(self, states: tuple[State, ...]) -> Layer:
        # Python has True == 1, but a layer of bools cannot stand for one of numbers.
        kinds = tuple(type(value) for _, values in states for value in values)
        return self._layers.setdefault((states, kinds), Layer(states))


def _order(state: State) -> tuple[int, list[tuple[bool, Result]]]:
    return state[0], [(True, 0) if isinstance(value, Failure) else (False, value) for value in state[1]]
