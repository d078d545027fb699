"""From a plan to the merged game.

Transcripts share a node when their likelihoods, in lowest terms, are equal, or become equal under verified
symmetries.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from porcheck.games.arrays import numbered, packed_rows
from porcheck.games.ending import Ending
from porcheck.games.game import Edges, Game, Stage
from porcheck.games.likelihoods import Likelihood, Nodes, observed
from porcheck.games.moves import Layer, Move, Plan
from porcheck.games.sizes import MAX_ENTRIES, check_size
from porcheck.games.symmetry import Symmetries
from porcheck.runtime.budget import Budget

Options = dict[Edges, int]  # each distinct way on from a node, and the first action that takes it
_MAX_COMPARED = 500  # hypotheses, when dropping those that another outdoes


@dataclass(frozen=True, eq=False)
class Frontier:
    """The nodes of one stage, by their numbers in `nodes`."""

    nodes: Nodes
    members: tuple[int, ...]

    @cached_property
    def place(self) -> dict[int, int]:
        return {member: node for node, member in enumerate(self.members)}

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
        nodes = self._nodes_at(plan, symmetries, 0)
        orbits = nodes.orbits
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
        after = self._frontier(
            nodes, tuple(sorted({n for own in options for edges in own for n, _ in edges}))
        )
        place = after.place
        actions = [[tuple([(place[n], w) for n, w in edges]) for edges in own] for own in options]
        self._entries += sum(len(edges) + 1 for own in options for edges in own)
        chosen = [list(own.values()) for own in options]
        self._stages[key] = Stage(actions), chosen, after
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
        return Stage([list(own) for own in options]), [list(own.values()) for own in options]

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
