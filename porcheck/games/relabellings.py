"""Permutations of the comparison class that may be symmetries of a game. Nothing here is trusted.

They come from relabellings of the world, which move inputs and, at each input, labels, and from swaps of
neighbours in an array of unknowns.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import pairwise

import networkx as nx
import numpy as np

from porcheck.finite.protocol import Tables
from porcheck.finite.world import FiniteWorld, Matrix
from porcheck.games.ending import Numbers, numbered
from porcheck.games.problem import Problem
from porcheck.model.terms import Type
from porcheck.model.values import Element, Value
from porcheck.solvers.budget import Budget

_MAX_CELLS = 200  # inputs times labels
_MAX_TRIALS = 20_000  # of an image for a cell, in all searches together


def candidates(problem: Problem, budget: Budget) -> list[Numbers]:
    """Each lists the image of every environment."""
    environments = problem.environments
    places = [(name, at) for name, table in environments[0].items() for at in table]
    fillings = [tuple(environment[name][at] for name, at in places) for environment in environments]
    columns = [list(column) for column in zip(*fillings, strict=True)]
    number = {_plain(filling): n for n, filling in enumerate(fillings)}
    images = []
    for rename in _renamings(problem.world, {v.type for v in fillings[0] if isinstance(v, Element)}, budget):
        budget.check()
        images.append([number.get(tuple(map(rename, filling))) for filling in fillings])
    for left, right in _neighbours(environments[0]):
        swapped = [*columns[:left], columns[right], columns[left], *columns[right + 1 :]]
        images.append([number.get(_plain(filling)) for filling in zip(*swapped, strict=True)])
    whole = list(range(len(fillings)))
    found = dict.fromkeys(tuple(image) for image in images if image != whole and set(image) == set(whole))
    return [np.array(image, dtype=np.intp) for image in found]


def _plain(filling: Sequence[Value]) -> tuple[Hashable, ...]:
    return tuple(value.number if isinstance(value, Element) else value for value in filling)


def _neighbours(environment: Tables) -> Iterator[tuple[int, int]]:
    names = [name for name, table in environment.items() for _ in table]
    return ((n, n + 1) for n, (left, right) in enumerate(pairwise(names)) if left == right)


def _renamings(world: FiniteWorld, kinds: set[Type], budget: Budget) -> Iterator[Callable[[Value], Hashable]]:
    if world.inputs * world.labels > _MAX_CELLS:
        return
    losses, tasks = _coded(world.losses), _coded(world.tasks)
    for cells in _Search(np.vstack([losses, tasks + losses.max() + 1]), world.labels, budget).generators():
        back = np.argsort(cells)
        images = {
            Type.INPUT: [cell // world.labels for cell in cells[:: world.labels]],
            Type.LABEL: [cell % world.labels for cell in cells[: world.labels]],
            Type.HYPOTHESIS: _matched(losses, back) if Type.HYPOTHESIS in kinds else [],
            Type.TASK: _matched(tasks, back),
        }
        if Type.PRIOR in kinds:
            images[Type.PRIOR] = _matched(_coded([(p,) for p in world.priors]), np.argsort(images[Type.TASK]))
        yield partial(_renamed, images)


def _renamed(images: dict[Type, list[int]], value: Value) -> Hashable:
    if not isinstance(value, Element):
        return value
    return images[value.type][value.number] if value.number < len(images[value.type]) else None


def _coded(matrices: Sequence[Matrix]) -> Numbers:
    cells = (cell.as_integer_ratio() for matrix in matrices for row in matrix for cell in row)
    return numbered(cells)[0].reshape(len(matrices), -1)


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
