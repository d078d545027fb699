"""Permutations of the comparison class that may be symmetries of a game. Nothing here is trusted.

They come from relabellings of the world, which move inputs and, at each input, labels, and from swaps of
neighbours in an array of unknowns.
"""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from porcheck.finite.protocol import Tables
from porcheck.finite.world import FiniteWorld
from porcheck.games.arrays import Numbers, numbered
from porcheck.games.problem import Problem
from porcheck.kernel.operators import Type
from porcheck.language.evaluation import Result
from porcheck.language.values import Element
from porcheck.runtime.budget import Budget

Members = dict[Type, list[int]]
_MAX_CELLS = 200  # inputs times labels
_MAX_TRIALS = 20_000  # of an image for a cell, in all searches together


class Candidate(NamedTuple):
    """The image of each environment, and of each member of the world by type, with -1 for none."""

    environments: tuple[int, ...]
    members: Members


def candidates(problem: Problem, budget: Budget) -> list[Candidate]:
    environments = problem.environments
    places = [(name, at) for name, table in environments[0].items() for at in table]
    fillings = [tuple(environment[name][at] for name, at in places) for environment in environments]
    number = {filling: n for n, filling in enumerate(fillings)}
    found: dict[tuple[int, ...], Members] = {}
    for members in _relabellings(problem, budget):
        budget.check()
        moved = (tuple([relabelled(value, members) for value in own]) for own in fillings)
        found.setdefault(tuple(number.get(filling, -1) for filling in moved), members)
    for left, right in _neighbours(environments[0]):
        budget.check()
        swapped = ((*own[:left], own[right], own[left], *own[right + 1 :]) for own in fillings)
        found.setdefault(tuple(number.get(filling, -1) for filling in swapped), {})
    whole = tuple(range(len(fillings)))
    return [Candidate(*own) for own in found.items() if own[0] != whole and set(own[0]) == set(whole)]


def relabelled(value: Result, members: Members) -> Result:
    """What `members` does not list stays as it is."""
    if isinstance(value, Element) and value.number < len(members.get(value.type, ())):
        return Element(value.type, members[value.type][value.number])
    return value


def _neighbours(environment: Tables) -> Iterator[tuple[int, int]]:
    names = [name for name, table in environment.items() for _ in table]
    return ((n, n + 1) for n, (left, right) in enumerate(pairwise(names)) if left == right)


def _relabellings(problem: Problem, budget: Budget) -> Iterator[Members]:
    world, table = problem.world, problem.meaning.table
    if world.inputs * world.labels > _MAX_CELLS:
        return
    losses, tasks = _coded(table.losses), _coded(table.tasks)
    has_priors = any(unknown.type == Type.PRIOR for unknown in problem.paradigm.environment)
    priors = [frozenset((t, w) for t, w in enumerate(own) if w) for own in world.priors if has_priors]
    prior_number = {prior: n for n, prior in enumerate(priors)}
    search = _Search(np.vstack([losses, tasks + losses.max() + 1]), world.labels, budget)
    for cells in chain(search.generators(), _label_swaps(world)):
        back = np.argsort(cells)
        moved = _matched(tasks, back)
        yield {
            Type.INPUT: [cell // world.labels for cell in cells[:: world.labels]],
            Type.LABEL: [cell % world.labels for cell in cells[: world.labels]],
            Type.HYPOTHESIS: _matched(losses, back),
            Type.TASK: moved,
            Type.PRIOR: [prior_number.get(frozenset((moved[t], w) for t, w in own), -1) for own in priors],
        }


def _label_swaps(world: FiniteWorld) -> Iterator[list[int]]:
    """The same swap at every input, which alone can be applied to a label held without its input."""
    for low, high in pairwise(range(world.labels)):
        labels = [*range(low), high, low, *range(high + 1, world.labels)]
        yield [x * world.labels + y for x in range(world.inputs) for y in labels]


def _coded(table: NDArray[Any]) -> Numbers:
    return numbered(table.ravel().tolist())[0].reshape(table.shape)


def _matched(rows: Numbers, columns: Numbers) -> list[int]:
    """The row that each becomes when its entries are taken from these columns, or -1."""
    number = {row.tobytes(): n for n, row in enumerate(rows)}
    return [number.get(row.tobytes(), -1) for row in rows.take(columns, axis=1)]


class _Search:
    """Finds permutations of the cells (input, label) that keep the set of rows, by backtracking.

    It goes up a chain of stabilisers, from the last cell to the first, and prefers to leave a cell in
    place. So where they exist it yields swaps of neighbours, by which a descent can sort.
    """

    def __init__(self, rows: Numbers, labels: int, budget: Budget) -> None:
        self._columns = np.ascontiguousarray(rows.T).astype(np.uint64)
        self._labels, self._budget = labels, budget
        self._trials = 0
        self._prefixes = [np.zeros(len(rows), dtype=np.uint64)]
        for cell in range(len(self._columns)):
            self._prefixes.append(self._extended(self._prefixes[-1], cell))
        self._prints = [_fingerprint(prefix) for prefix in self._prefixes]

    def generators(self) -> Iterator[list[int]]:
        count = len(self._columns)
        orbits = nx.utils.UnionFind(range(count))
        for cell in reversed(range(count)):
            fixed = list(range(cell))
            for image in self._images(fixed):
                if orbits[image] != orbits[cell] and (
                    found := self._completed(fixed, image, self._prefixes[cell])
                ):
                    for pair in enumerate(found):
                        orbits.union(*pair)
                    yield found

    def _images(self, mapped: list[int]) -> list[int]:
        """Where the next cell may go: the cells of one input stay together."""
        cell, labels = len(mapped), self._labels
        free = sorted(set(range(len(self._columns))) - set(mapped))
        if cell % labels:
            free = [image for image in free if image // labels == mapped[-1] // labels]
        return sorted(
            free, key=lambda n: (n != cell, n // labels != cell // labels, n % labels != cell % labels)
        )

    def _completed(self, mapped: list[int], image: int, prefix: np.ndarray) -> list[int] | None:
        self._budget.check()
        self._trials += 1
        mapped, prefix = [*mapped, image], self._extended(prefix, image)
        if self._trials > _MAX_TRIALS or _fingerprint(prefix) != self._prints[len(mapped)]:
            return None
        if len(mapped) == len(self._columns):
            return mapped
        return next(filter(None, (self._completed(mapped, n, prefix) for n in self._images(mapped))), None)

    def _extended(self, prefix: np.ndarray, cell: int) -> np.ndarray:
        """A hash of each row's entries so far."""
        mixed = (prefix + self._columns[cell] + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        hashed: np.ndarray = mixed ^ (mixed >> np.uint64(29))
        return hashed


def _fingerprint(hashes: np.ndarray) -> int:
    return int((hashes * hashes).sum())
