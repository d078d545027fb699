"""From a plan to the merged game.

All that a transcript tells the learner is its likelihood: a weight for each hidden state. Transcripts share
a node when their likelihoods, in lowest terms, are equal, or become equal under verified symmetries.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import gcd, prod

import networkx as nx
import numpy as np

from porcheck.games.ending import Ending, Numbers, numbered, packed_rows
from porcheck.games.game import Edges, Game, Stage
from porcheck.games.limits import MAX_ENTRIES, check_size
from porcheck.games.moves import Layer, Move, Plan, Row
from porcheck.games.symmetry import Permutation, Symmetries
from porcheck.solvers.budget import Budget

Likelihood = tuple[tuple[int, ...], tuple[int, ...]]  # ascending states, and their positive weights
Word = tuple[int, ...]  # symmetries by number, in the order in which they are applied
Options = dict[Edges, int]  # each distinct way on from a node, and the first action that takes it
_SMALL_GROUP = 48  # a group up to this order is tried whole
_MAX_COMPARED = 500  # hypotheses, when dropping those that another outdoes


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
        self._words, self._images = _elements([generator.images for generator in generators], size)
        ranks = np.array(self._images).T / max(size, 1)
        self._heights = ranks + ranks**2 / 8  # the square breaks ties

    def number(self, likelihood: Likelihood) -> int:
        found = self._numbers.get(likelihood)
        if found is None:
            lowest = self.descend(likelihood)[0]
            found = self._numbers.setdefault(lowest, len(self.likelihoods))
            if found == len(self.likelihoods):
                self.likelihoods.append(lowest)
            self._numbers[likelihood] = found
            self.entries += 2 + len(likelihood[0]) // 3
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


@dataclass(frozen=True, eq=False)
class Frontier:
    """The nodes of one stage, by their numbers in `nodes`."""

    nodes: Nodes
    members: tuple[int, ...]

    def likelihood(self, node: int) -> Likelihood:
        return self.nodes.likelihoods[self.members[node]]


@dataclass(frozen=True, eq=False)
class Merged:
    """A game, with what its numbers stand for. `choices[depth][node][action]` is the plan's action."""

    game: Game
    plan: Plan
    symmetries: Symmetries
    orbits: tuple[tuple[int, ...], ...]
    frontiers: list[Frontier]
    choices: list[list[list[int]]]


class Merger:
    """Keeps what it has worked out, as games at different budgets share most of their nodes."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._forget()

    def _forget(self) -> None:
        self._entries = 0
        self._nodes: dict[Hashable, Nodes] = {}
        self._frontiers: dict[Hashable, Frontier] = {}
        self._options: dict[Hashable, dict[int, Options]] = {}
        self._stages: dict[Hashable, tuple[Stage, list[list[int]], Frontier]] = {}
        self._patterns: dict[Hashable, list[tuple[int, list[int]]]] = {}

    def merge(self, plan: Plan, symmetries: Symmetries) -> Merged:
        if self._size() > MAX_ENTRIES // 2:
            self._forget()
        count = len(plan.start.states)
        orbits = _orbits(count, [chain[0] for chain in symmetries.whole if chain[0]])
        nodes = self._nodes_at(plan, symmetries, 0)
        frontiers = [self._frontier(nodes, (nodes.number((tuple(range(count)), (1,) * count)),))]
        stages, choices = [], []
        for depth, move in enumerate(plan.moves, start=1):
            stage, chosen, after = self._stage(frontiers[-1], move, self._nodes_at(plan, symmetries, depth))
            stages.append(stage)
            choices.append(chosen)
            frontiers.append(after)
        last, chosen = self._last_stage(frontiers[-1], plan.ending, plan.layer(len(plan.moves)), orbits)
        denominator = prod(move.denominator for move in plan.moves)
        game = Game([*stages, last], [len(orbit) * denominator for orbit in orbits])
        return Merged(game, plan, symmetries, orbits, frontiers, [*choices, chosen])

    def _nodes_at(self, plan: Plan, symmetries: Symmetries, depth: int) -> Nodes:
        generators = [own for chain in symmetries.at(depth) if (own := chain[depth])]
        if (key := (plan.layer(depth), *generators)) not in self._nodes:
            self._nodes[key] = Nodes(len(plan.layer(depth).states), generators)
        return self._nodes[key]

    def _frontier(self, nodes: Nodes, members: tuple[int, ...]) -> Frontier:
        return self._frontiers.setdefault((nodes, members), Frontier(nodes, members))

    def _stage(self, frontier: Frontier, move: Move, nodes: Nodes) -> tuple[Stage, list[list[int]], Frontier]:
        if (key := (frontier, move, nodes)) in self._stages:
            return self._stages[key]
        known, start = self._options.setdefault((frontier.nodes, move, nodes), {}), self._size()
        for done, member in enumerate(frontier.members):
            if member not in known:
                self._check(start, done, frontier)
                known[member] = self._ways_on(frontier.nodes.likelihoods[member], move, nodes)
        options = [known[member] for member in frontier.members]
        members = tuple(sorted({child for own in options for edges in own for child, _ in edges}))
        place = {member: n for n, member in enumerate(members)}
        actions = [[tuple([(place[n], w) for n, w in edges]) for edges in own] for own in options]
        self._entries += sum(len(edges) + 1 for own in options for edges in own)
        chosen = [list(own.values()) for own in options]
        self._stages[key] = Stage(actions, len(members)), chosen, self._frontier(nodes, members)
        return self._stages[key]

    def _ways_on(self, likelihood: Likelihood, move: Move, nodes: Nodes) -> Options:
        options: Options = {}
        for action, rows in enumerate(move.rows):
            self._budget.check()
            weights: dict[int, int] = {}
            for child, factor in observed(likelihood, rows).values():
                number = nodes.number(child)
                weights[number] = weights.get(number, 0) + factor
            options.setdefault(tuple(sorted(weights.items())), action)
            self._entries += len(weights) + 1
        return options

    def _last_stage(
        self, frontier: Frontier, ending: Ending, layer: Layer, orbits: tuple[tuple[int, ...], ...]
    ) -> tuple[Stage, list[list[int]]]:
        known, start = self._options.setdefault((frontier.nodes, ending, orbits), {}), self._size()
        orbit_of = {environment: n for n, orbit in enumerate(orbits) for environment in orbit}
        ends = [orbit_of[environment] for environment, _ in layer.states]
        for done, member in enumerate(frontier.members):
            if member not in known:
                self._check(start, done, frontier)
                known[member] = self._payoffs(frontier.nodes.likelihoods[member], ending, ends)
        options = [known[member] for member in frontier.members]
        return Stage([list(own) for own in options], len(orbits)), [list(own.values()) for own in options]

    def _payoffs(self, likelihood: Likelihood, ending: Ending, ends: list[int]) -> Options:
        """States of one orbit and one weight form a group, and a hypothesis pays by its count in each."""
        groups: dict[tuple[int, int], int] = {}
        states = likelihood[0]
        members = tuple(
            [groups.setdefault((ends[s], w), len(groups)) for s, w in zip(*likelihood, strict=True)]
        )
        if (key := (ending, states, members)) not in self._patterns:
            self._patterns[key] = _counts(ending, states, members)
            self._entries += (len(states) + len(groups) * len(self._patterns[key])) // 10
        options: Options = {}
        for action, counts in self._patterns[key]:
            paid: dict[int, int] = {}
            for (end, weight), count in zip(groups, counts, strict=True):
                if count:
                    paid[end] = paid.get(end, 0) + weight * count
            options.setdefault(tuple(paid.items()), action)
            self._entries += len(paid) + 1
        return options

    def _size(self) -> int:
        return self._entries + sum(nodes.entries for nodes in self._nodes.values())

    def _check(self, start: int, done: int, frontier: Frontier) -> None:
        self._budget.check()
        if done % 64 == 1 and (size := self._size()) > MAX_ENTRIES // 4:
            trusted = size > MAX_ENTRIES or 20 * done > len(frontier.members)
            estimate = start + (size - start) * len(frontier.members) // done if trusted else size
            check_size(estimate, MAX_ENTRIES, "entries after merging")


def _counts(ending: Ending, states: tuple[int, ...], members: tuple[int, ...]) -> list[tuple[int, list[int]]]:
    """For hypotheses that no other outdoes, the number of states in each group at which they succeed."""
    order = np.argsort(members, kind="stable")
    table = ending.succeeds.take(np.array(states)[order], axis=1)
    actions = np.array(numbered(packed_rows(table))[1])
    starts = np.unique(np.array(members)[order], return_index=True)[1]
    counts = np.add.reduceat(table[actions], starts, axis=1, dtype=np.int32)
    distinct = numbered(own.tobytes() for own in counts)[1]
    actions, counts = actions[distinct], counts[distinct]
    if len(counts) <= _MAX_COMPARED:
        kept = [n for n, own in enumerate(counts) if (counts >= own).all(axis=1).sum() == 1]
        actions, counts = actions[kept], counts[kept]
    return list(zip(actions.tolist(), counts.tolist(), strict=True))


def _orbits(count: int, generators: list[Permutation]) -> tuple[tuple[int, ...], ...]:
    orbits = nx.utils.UnionFind(range(count))
    for generator in generators:
        for pair in enumerate(generator.images.tolist()):
            orbits.union(*pair)
    return tuple(sorted(tuple(sorted(orbit)) for orbit in orbits.to_sets()))
