"""The symmetries of a plan, each verified on its moves and its ending.

A symmetry permutes the hidden states of every layer from some depth on, so that each move keeps its laws up
to the names of actions and observations, and the ending keeps its sets of successful states. Two likelihoods
that it relates then face the same future, and environments that it relates are equally hard.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from porcheck.games.arrays import Numbers, numbered, packed_rows
from porcheck.games.ending import Ending, State
from porcheck.games.moves import Layer, Move, Plan
from porcheck.games.objective import Slot
from porcheck.games.problem import Problem
from porcheck.games.relabellings import Candidate, candidates, relabelled
from porcheck.language.evaluation import Result
from porcheck.runtime.budget import Budget


@dataclass(frozen=True, eq=False)
class Permutation:
    """Of the states of one layer."""

    images: Numbers


Chain = list[Permutation | None]  # a symmetry at each depth, None before it holds
Column = tuple[Numbers, Numbers, Numbers]  # the states, next states and weights of one observation


@dataclass(frozen=True)
class Symmetries:
    """Those in `whole` hold from the start. The others swap two hidden values and fix the environment."""

    whole: list[Chain]
    swaps: list[Chain]

    def at(self, depth: int) -> list[Chain]:
        return [chain for chain in (*self.whole, *self.swaps) if chain[depth]]


class SymmetryFinder:
    def __init__(self, problem: Problem, budget: Budget) -> None:
        self._problem, self._budget = problem, budget
        self._permutations: dict[Hashable, Permutation | None] = {}
        self._verified: dict[Hashable, bool] = {}
        self._columns: dict[Move, list[list[Column]]] = {}
        self._forms: dict[Move | Ending, Hashable] = {}

    @cached_property
    def _candidates(self) -> list[Candidate]:
        return candidates(self._problem, self._budget)

    def of(self, plan: Plan) -> Symmetries:
        whole = (self._whole(plan, number) for number in range(len(self._candidates)))
        swaps = (self._chain(plan, partial(self._swap, plan, pair)) for pair in _alike(plan))
        return Symmetries([chain for chain in whole if chain[0]], [chain for chain in swaps if any(chain)])

    def _whole(self, plan: Plan, candidate: int) -> Chain:
        """Hidden values stay as they are or, failing that, are relabelled with the environment."""
        chain = self._chain(plan, partial(self._relabelling, plan, candidate, False))
        return chain if chain[0] else self._chain(plan, partial(self._relabelling, plan, candidate, True))

    def _chain(self, plan: Plan, proposed: Callable[[int], Permutation | None]) -> Chain:
        """Verified from the ending backwards, as far as it holds."""
        self._budget.check()
        chain: Chain = [None] * len(plan.slots)
        after = None
        for depth in reversed(range(len(chain))):
            here = proposed(depth)
            if here is None or not self._keeps(plan.moves[depth] if after else plan.ending, here, after):
                break
            chain[depth] = after = here
        return chain

    def _relabelling(self, plan: Plan, candidate: int, with_values: bool, depth: int) -> Permutation | None:
        environments, members = self._candidates[candidate]
        with_values = with_values and bool(plan.slots[depth])

        def image(environment: int, values: tuple[Result, ...]) -> State:
            moved = tuple([relabelled(value, members) for value in values]) if with_values else values
            return environments[environment], moved

        return self._permutation(plan.layer(depth), ("relabelling", candidate, with_values), image)

    def _swap(self, plan: Plan, pair: tuple[Slot, Slot], depth: int) -> Permutation | None:
        places = tuple(plan.slots[depth].index(slot) for slot in pair if slot in plan.slots[depth])
        other = dict(zip(places, reversed(places), strict=True))

        def image(environment: int, values: tuple[Result, ...]) -> State:
            return environment, tuple(values[other.get(n, n)] for n in range(len(values)))

        return None if len(places) == 1 else self._permutation(plan.layer(depth), ("swap", places), image)

    def _permutation(
        self, layer: Layer, name: Hashable, image: Callable[[int, tuple[Result, ...]], State]
    ) -> Permutation | None:
        """None if `image`, which `name` stands for, does not permute the layer."""
        if (layer, name) not in self._permutations:
            images = [layer.number.get(image(*state), -1) for state in layer.states]
            valid = sorted(images) == list(range(len(images)))
            self._permutations[layer, name] = Permutation(np.array(images, dtype=np.intp)) if valid else None
        return self._permutations[layer, name]

    def _keeps(self, part: Move | Ending, here: Permutation, after: Permutation | None) -> bool:
        if (part, here, after) not in self._verified:
            self._budget.check()
            if part not in self._forms:
                self._forms[part] = self._form(part, np.sort(here.images), np.sort((after or here).images))
            self._verified[part, here, after] = (
                self._form(part, here.images, (after or here).images) == self._forms[part]
            )
        return self._verified[part, here, after]

    def _form(self, part: Move | Ending, here: Numbers, after: Numbers) -> Hashable:
        """All of a move or an ending with its states renumbered, but for the names of its other parts."""
        if isinstance(part, Ending):
            return frozenset(packed_rows(part.succeeds.take(np.argsort(here), axis=1)))
        if part not in self._columns:
            self._columns[part] = _columns_of(part)

        def form(column: Column) -> bytes:
            cells = here[column[0]] * len(after) + after[column[1]]
            order = np.argsort(cells)
            return cells[order].tobytes() + column[2][order].tobytes()

        return frozenset(frozenset(Counter(map(form, action)).items()) for action in self._columns[part])


def _columns_of(move: Move) -> list[list[Column]]:
    """For each action and observation. Equal weights share a number."""
    weights = numbered(weight for action in move.rows for row in action for _, _, weight in row)[0]
    codes = iter(weights.tolist())
    result = []
    for action in move.rows:
        entries: dict[int, list[tuple[int, int, int]]] = {}
        for state, row in enumerate(action):
            for observation, target, _ in row:
                entries.setdefault(observation, []).append((state, target, next(codes)))
        arrays = [np.array(own, dtype=np.intp) for own in entries.values()]
        result.append([(array[:, 0], array[:, 1], array[:, 2]) for array in arrays])
    return result


def _alike(plan: Plan) -> Sequence[tuple[Slot, Slot]]:
    """Neighbours among the values of one name that are held at once, such as the labels of a pool."""
    pairs: dict[tuple[Slot, Slot], None] = {}
    for slots in plan.slots:
        by_name: dict[Hashable, list[Slot]] = {}
        for slot in slots:
            if isinstance(slot, tuple):
                by_name.setdefault((slot[0].step, slot[1]), []).append(slot)
        pairs.update(dict.fromkeys(pair for own in by_name.values() for pair in pairwise(own)))
    return list(pairs)
