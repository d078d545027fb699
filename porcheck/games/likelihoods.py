"""All that a transcript tells the learner is its likelihood: a weight for each hidden state."""

from collections.abc import Sequence
from functools import cached_property
from math import gcd

import networkx as nx
import numpy as np

from porcheck.games.arrays import Numbers
from porcheck.games.moves import Row
from porcheck.games.symmetry import Permutation

Likelihood = tuple[tuple[int, ...], tuple[int, ...]]  # ascending states, and their positive weights
Word = tuple[int, ...]  # symmetries by number, in the order in which they are applied
_ENTRY_BITS = 800
_SMALL_GROUP = 48  # a group up to this order is tried whole


def observed(likelihood: Likelihood, rows: Sequence[Row]) -> dict[int, tuple[Likelihood, int]]:
    """After each observation of one action: the likelihood in lowest terms, and the factor taken out."""
    sums: dict[int, dict[int, int]] = {}
    for state, weight in zip(*likelihood, strict=True):
        for observation, target, chance in rows[state]:
            own = sums.get(observation)
            if own is None:
                sums[observation] = {target: weight * chance}
            else:
                own[target] = own.get(target, 0) + weight * chance
    result = {}
    for observation, own in sums.items():
        states, factor = tuple(sorted(own)), gcd(*own.values())
        result[observation] = (states, tuple([own[state] // factor for state in states])), factor
    return result


def permuted(likelihood: Likelihood, images: Numbers) -> Likelihood:
    states = images[list(likelihood[0])]
    order = np.argsort(states)
    return tuple(states[order].tolist()), tuple([likelihood[1][n] for n in order.tolist()])


class Nodes:
    """The likelihoods over one layer, numbered so that those which a descent relates share a number.

    The descent applies symmetries while they move weight towards the first states. It may stop at different
    members of one orbit, which costs size but never exactness.
    """

    def __init__(self, size: int, generators: Sequence[Permutation]) -> None:
        self.likelihoods: list[Likelihood] = []
        self.entries = 0
        self._numbers: dict[Likelihood, int] = {}
        self._size, self._generators = size, generators
        self._words, self._images = _elements([generator.images for generator in generators], size)
        ranks = np.array(self._images).T / max(size, 1)
        self._heights = ranks + ranks**2 / 8  # the square breaks ties

    @cached_property
    def orbits(self) -> tuple[tuple[int, ...], ...]:
        """Of the states."""
        orbits = nx.utils.UnionFind(range(self._size))
        for generator in self._generators:
            for state in np.flatnonzero(generator.images != self._images[0]).tolist():
                if orbits[state] != orbits[image := int(generator.images[state])]:
                    orbits.union(state, image)
        return tuple(sorted(tuple(sorted(orbit)) for orbit in orbits.to_sets()))

    def number(self, likelihood: Likelihood) -> int:
        found = self._numbers.get(likelihood)
        if found is None:
            lowest = self.descend(likelihood)[0]
            found = self._numbers.setdefault(lowest, len(self.likelihoods))
            if found == len(self.likelihoods):
                self.likelihoods.append(lowest)
            self._numbers[likelihood] = found
            self.entries += 2 + len(likelihood[0]) * (256 + likelihood[1][0].bit_length()) // _ENTRY_BITS
        return found

    def descend(self, likelihood: Likelihood) -> tuple[Likelihood, Word]:
        if len(self._words) == 1:
            return likelihood, ()
        mass = sum(likelihood[1])
        weights = np.array([weight / mass for weight in likelihood[1]])
        images, word = self._images[0], self._words[0]
        states = np.array(likelihood[0])
        while True:
            heights = weights @ self._heights[states]
            best = int(heights.argmin())
            if heights[best] >= heights[0] - 1e-12:
                return permuted(likelihood, images) if word else likelihood, word
            step = self._images[best]
            states, images, word = step[states], step[images], word + self._words[best]


def _elements(generators: list[Numbers], size: int) -> tuple[list[Word], list[Numbers]]:
    """The identity, then the whole group if it is small, else the generators."""
    words: list[Word] = [()]
    images = [np.arange(size, dtype=np.intp)]
    seen = {images[0].tobytes()}
    for word, own in zip(words, images, strict=True):
        for number, generator in enumerate(generators):
            if (key := generator[own].tobytes()) not in seen:
                seen.add(key)
                words.append((*word, number))
                images.append(generator[own])
        if len(words) > _SMALL_GROUP:
            count = sum(len(word) <= 1 for word in words)
            return words[:count], images[:count]
    return words, images
