"""The vote on a circle, without visiting its proxies.

At one scale, the proxies that reject an item form a few arcs (`envelope`), so a vote is a sum over ranges
and an update is a product over ranges (`tree`). A round costs about as much for each scale, whatever the
size of its net.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hedging.arrays import Floats, Ints, State, intact, stored, within
from hedging.compiled import inlined, kernel
from hedging.errors import unexplained
from hedging.hierarchy import Hierarchy
from hedging.menus import NONE, Batch
from hedging.rewards.linear import NetClass
from hedging.rewards.nets import CircleNet
from hedging.scales import TIE, Update
from hedging.votes.base import Vote
from hedging.votes.envelope import Envelope, profile, rejecting, trace
from hedging.votes.guard import allows
from hedging.votes.tree import (
    ASLEEP,
    DEEPEST,
    EVEN,
    FAN,
    FREE,
    SPILLED,
    Forest,
    any_alive,
    heavy_point,
    multiply,
    plant,
    rebuild,
    record,
    share_below,
)

FINISHED, UNEXPLAINED, CRAMPED = range(3)  # Why the kernel returned.
NEGLIGIBLE = 1e-17  # A scale or a part with less than this share of the weight is not looked into.
MOST_PROXIES = 1 << 52  # Indices pass through floating point.


class Totals(NamedTuple):
    """Scale `j` weighs `mantissas[j] * 2**exponents[j]`, which cannot underflow."""

    mantissas: Floats
    exponents: Ints


class Ballot(NamedTuple):
    """Room for one round's work."""

    menu: Floats  # Features times the radius, and offsets.
    tolerances: Floats
    portions: Floats  # Each scale's share of the total weight.
    order: Ints  # Scales, heaviest first.
    against: Floats  # The share of the total weight known to reject each item.
    edges: Ints  # For up to three items, and by scale: the ranges that reject it.
    counts: Ints
    ends: Ints
    factors: Floats
    visits: Ints


class ArcsVote(Vote):
    name = "arcs"

    def __init__(self, hierarchy: Hierarchy, memory: int, slack: float) -> None:
        super().__init__(hierarchy, memory, slack)
        sizes = np.array(hierarchy.sizes)
        self.totals = Totals(hierarchy.scales.priors, np.zeros_like(sizes))
        self.forest = Forest(
            sizes=sizes,
            shares=np.empty((len(sizes), FAN)),
            children=np.empty((len(sizes), FAN), dtype=np.int32),
            free=np.zeros_like(sizes),
            counters=np.zeros(2, dtype=np.int64),
            stale=np.zeros(len(sizes), dtype=np.bool_),
            firsts=np.cumsum(sizes) - sizes,
            steps=np.zeros((0 if hierarchy.update.hard else hierarchy.proxies, 2), dtype=np.int16),
            spills=np.zeros((0, 3), dtype=np.int64),
        )
        plant(self.forest)

    @staticmethod
    def suits(hierarchy: Hierarchy) -> bool:
        rewards = hierarchy.rewards
        circular = isinstance(rewards, NetClass) and isinstance(rewards.net(1.0), CircleNet)
        return circular and hierarchy.proxies <= MOST_PROXIES

    @staticmethod
    def bytes_needed(hierarchy: Hierarchy) -> int:
        return 0 if hierarchy.update.hard else 4 * hierarchy.proxies

    def play(self, batch: Batch, advice: Ints, shown: Ints) -> Ints:
        assert isinstance(self.hierarchy.rewards, NetClass)
        radius, longest = float(self.hierarchy.rewards.radius), int(np.diff(batch.starts).max())
        envelope = Envelope.for_menus_of(longest)
        ballot = self._ballot(longest, len(envelope.slopes))
        choices, done = np.empty(batch.rounds, dtype=np.int64), 0
        while True:
            rounds = (batch.items, batch.starts[done:], advice[done:], shown[done:], choices[done:])
            played, outcome = _play(
                self.forest, self.totals, envelope, ballot, self.hierarchy.update, radius, *rounds
            )
            done += played
            if outcome == FINISHED:
                return choices
            if outcome == UNEXPLAINED:
                raise unexplained(done)
            self._grow()

    def _ballot(self, longest: int, edges: int) -> Ballot:
        scales = len(self.forest.sizes)
        return Ballot(
            menu=np.empty((longest, 3)),
            tolerances=self.hierarchy.tolerances,
            portions=np.empty(scales),
            order=np.empty(scales, dtype=np.int64),
            against=np.empty(longest),
            edges=np.empty((3, scales, edges), dtype=np.int64),
            counts=np.empty((3, scales), dtype=np.int64),
            ends=np.empty(2 * edges + 1, dtype=np.int64),
            factors=np.empty(2 * edges + 1),
            visits=np.empty(((2 * edges + FAN) * DEEPEST, 5), dtype=np.int64),
        )

    def _grow(self) -> None:
        forest = self.forest
        old, free = len(forest.shares), forest.counters[FREE]
        new = old + max(old // 2, 2048)
        self.forest = forest._replace(
            shares=_padded(forest.shares, new),
            children=_padded(forest.children, new),
            free=_padded(np.concatenate([forest.free[:free], np.arange(new - 1, old - 1, -1)]), new),
            spills=_padded(forest.spills, forest.counters[SPILLED] + new // DEEPEST),
        )
        forest.counters[FREE] += new - old

    def state(self) -> State:
        forest = self.forest
        used = {
            "free": forest.free[: forest.counters[FREE]],
            "spills": forest.spills[: forest.counters[SPILLED]],
        }
        whole = {name: getattr(forest, name) for name in ("shares", "children", "stale", "steps")}
        return used | whole | self.totals._asdict()

    def restore(self, state: State) -> None:
        scales = len(self.forest.sizes)
        shares, free = stored(state, "shares", np.float64, None, FAN), stored(state, "free", np.int64, None)
        spills = stored(state, "spills", np.int64, None, 3)
        intact(len(shares) >= scales + len(free) and within(shares, 0, 1.001), "shares")
        self.forest = self.forest._replace(
            shares=shares,
            children=stored(state, "children", np.int32, len(shares), FAN),
            free=_padded(free, len(shares)),
            counters=np.array([len(free), len(spills)]),
            stale=stored(state, "stale", np.bool_, scales),
            steps=stored(state, "steps", np.int16, *self.forest.steps.shape),
            spills=spills,
        )
        _check_trees(self.forest, self.hierarchy.update)
        self.totals = Totals(
            stored(state, "mantissas", np.float64, scales), stored(state, "exponents", np.int64, scales)
        )
        intact(within(self.totals.mantissas, 0, 1.001) and self.totals.mantissas.any(), "mantissas")


def _padded(array: NDArray[Any], length: int) -> NDArray[Any]:
    padded = np.zeros((length, *array.shape[1:]), dtype=array.dtype)
    padded[: len(array)] = array[:length]
    return padded


def _check_trees(forest: Forest, update: Update) -> None:
    """Every node must be free or be reached exactly once, within DEEPEST levels."""
    seen, nodes = [forest.free[: forest.counters[FREE]]], np.arange(len(forest.sizes))
    for _ in range(DEEPEST):
        seen.append(nodes)
        children = forest.children[nodes]
        intact(within(children, EVEN if update.hard else ASLEEP, len(forest.shares)), "children")
        nodes = children[children >= 0].astype(np.int64)
        intact(len(nodes) <= len(forest.shares), "children")
    intact(
        not len(nodes) and np.array_equal(np.sort(np.concatenate(seen)), np.arange(len(forest.shares))),
        "children",
    )
    intact(not (update.hard and forest.stale.any()), "stale")


@kernel
def _play(
    forest: Forest,
    totals: Totals,
    envelope: Envelope,
    ballot: Ballot,
    update: Update,
    radius: float,
    items: Floats,
    starts: Ints,
    advice: Ints,
    shown: Ints,
    choices: Ints,
) -> tuple[int, int]:
    """Return the number of rounds played, and why no more were."""
    for t in range(len(choices)):
        for scale in range(len(forest.sizes)):
            if forest.stale[scale] and not rebuild(forest, scale, update, ballot.visits):
                return t, CRAMPED
        given, menu = items[starts[t] : starts[t + 1]], ballot.menu[: starts[t + 1] - starts[t]]
        for item in range(len(menu)):
            for column in range(3):
                menu[item, column] = (given[item, column] - given[0, column]) * (
                    radius if column < 2 else 1.0
                )
        pieces = trace(envelope, menu)
        choices[t], listed = _choose(forest, totals, envelope, ballot, menu, pieces, update.rate, advice[t])
        if shown[t] == NONE:
            continue
        ours = 0 if choices[t] == listed else 1  # Rows of `ballot.edges`.
        theirs = ours if shown[t] == choices[t] else 0 if shown[t] == listed else 2
        edges = 0
        for item, row, missing in ((choices[t], ours, ours == 1), (shown[t], theirs, theirs == 2)):
            if missing:
                _list_edges(forest, envelope, ballot, menu, pieces, item, row)
            for count in ballot.counts[row]:
                edges += count
        if forest.counters[FREE] < edges * DEEPEST or forest.counters[SPILLED] + edges > len(forest.spills):
            return t, CRAMPED
        if update.cut == 0 and not _explained(forest, ballot, theirs):
            return t, UNEXPLAINED
        _reweight(forest, totals, ballot, update, ours, theirs)
    return len(choices), FINISHED


@inlined
def _rank_scales(totals: Totals, ballot: Ballot) -> tuple[int, float]:
    """Order the scales that count by weight. Return how many they are, and the total weight."""
    top, total, count = -(1 << 62), 0.0, 0
    for scale in range(len(ballot.order)):
        if totals.mantissas[scale] > 0:
            top = max(top, totals.exponents[scale])
    for scale in range(len(ballot.order)):
        below = min(top - totals.exponents[scale], 1000)
        ballot.portions[scale] = math.ldexp(totals.mantissas[scale], -max(below, 0))
        total += ballot.portions[scale]
    for scale in range(len(ballot.order)):
        ballot.portions[scale] /= total
        if ballot.portions[scale] > NEGLIGIBLE:
            at = count
            while at and ballot.portions[ballot.order[at - 1]] < ballot.portions[scale]:
                ballot.order[at] = ballot.order[at - 1]
                at -= 1
            ballot.order[at] = scale
            count += 1
    return count, math.ldexp(total, max(top, -1000))


@inlined
def _consult(forest: Forest, ballot: Ballot, menu: Floats, scale: int) -> int:
    """Return the favourite of one heavy proxy, and count its weight against the items that it rejects."""
    point, share = heavy_point(forest, scale)
    angle = 2 * math.pi * point / forest.sizes[scale]
    x, y, favourite, top = math.cos(angle), math.sin(angle), 0, -math.inf
    for item in range(len(menu)):
        reward = menu[item, 0] * x + menu[item, 1] * y + menu[item, 2]
        favourite, top = (item if reward > top else favourite), max(top, reward)
    for item in range(len(menu)):
        gap = top - (menu[item, 0] * x + menu[item, 1] * y + menu[item, 2])
        ballot.against[item] += ballot.portions[scale] * share * (gap > ballot.tolerances[scale])
    return favourite


@inlined
def _list_edges(
    forest: Forest, envelope: Envelope, ballot: Ballot, menu: Floats, pieces: int, item: int, row: int
) -> None:
    slopes = profile(envelope, menu, pieces, item)
    for scale in range(len(forest.sizes)):
        edges = ballot.edges[row, scale]
        ballot.counts[row, scale] = rejecting(
            envelope, slopes, ballot.tolerances[scale], forest.sizes[scale], edges
        )


@inlined
def _rejected(forest: Forest, ballot: Ballot, scale: int, edges: Ints, count: int) -> float:
    """The share of the total weight that lies in these ranges of one scale."""
    share, negligible = 0.0, NEGLIGIBLE / ballot.portions[scale]
    for at in range(count):  # Ends are added and starts subtracted.
        share = share_below(forest, scale, edges[at], negligible) - share
    return float(ballot.portions[scale] * share)


@inlined
def _choose(
    forest: Forest,
    totals: Totals,
    envelope: Envelope,
    ballot: Ballot,
    menu: Floats,
    pieces: int,
    rate: float,
    advice: int,
) -> tuple[int, int]:
    """Return the choice, and the item whose edges were left in row 0 of `ballot.edges`.

    A likely winner is counted in full. Every other item is counted only until it has lost, which two heavy
    proxies, or else the heaviest scale, usually decide.
    """
    (scales, weight), against = _rank_scales(totals, ballot), ballot.against
    for item in range(len(menu)):
        against[item] = 0.0
    heaviest, finest = ballot.order[0], 0
    for scale in ballot.order[:scales]:
        finest = max(finest, scale)
    for scale in range(heaviest, finest + 1, max(1, finest - heaviest)):
        favourite = _consult(forest, ballot, menu, scale)
    unopposed = advice != NONE and allows(weight, 1.0, rate, 1.0)
    favourite = advice if unopposed else favourite
    _list_edges(forest, envelope, ballot, menu, pieces, favourite, 0)
    if unopposed:
        return advice, advice
    least = 0.0
    for scale in ballot.order[:scales]:
        least += _rejected(forest, ballot, scale, ballot.edges[0, scale], ballot.counts[0, scale])
    against[favourite], edges = least, ballot.edges[1, 0]
    for item in range(len(menu)):
        enough = math.inf if item == advice else least + TIE
        if item != favourite and against[item] <= enough:
            slopes, against[item] = profile(envelope, menu, pieces, item), 0.0
            for scale in ballot.order[:scales]:
                count = rejecting(envelope, slopes, ballot.tolerances[scale], forest.sizes[scale], edges)
                against[item] += _rejected(forest, ballot, scale, edges, count)
                if against[item] > enough:
                    break
            least = min(least, against[item])
    if advice != NONE and allows(weight, against[advice] - least, rate, 1.0):
        return advice, favourite
    choice = 0
    while against[choice] > least + TIE:
        choice += 1
    return choice, favourite


@inlined
def _explained(forest: Forest, ballot: Ballot, row: int) -> bool:
    """Whether any weight lies between the ranges that reject the demonstration."""
    for scale in range(len(forest.sizes)):
        edges, count = ballot.edges[row, scale], ballot.counts[row, scale]
        for at in range(0, count + 1, 2):
            first, last = (edges[at - 1] if at else 0), (edges[at] if at < count else forest.sizes[scale])
            if any_alive(forest, scale, first, last):
                return True
    return False


@inlined
def _reweight(
    forest: Forest, totals: Totals, ballot: Ballot, update: Update, our_row: int, their_row: int
) -> None:
    for scale in range(len(forest.sizes)):
        if totals.mantissas[scale] == 0:
            continue
        ours, theirs, size = ballot.edges[our_row, scale], ballot.edges[their_row, scale], forest.sizes[scale]
        our_count, their_count = ballot.counts[our_row, scale], ballot.counts[their_row, scale]
        if update.cut > 0:
            record(forest, scale, 0, ours, our_count)
            record(forest, scale, 1, theirs, their_count)
        a = b = count = 0  # After an odd number of an item's edges, the points reject it.
        while count == 0 or ballot.ends[count - 1] < size:
            end = min(ours[a] if a < our_count else size, theirs[b] if b < their_count else size)
            ballot.ends[count] = end
            ballot.factors[count] = (update.boost if a % 2 else 1.0) * (update.cut if b % 2 else 1.0)
            count += 1
            while a < our_count and ours[a] == end:
                a += 1
            while b < their_count and theirs[b] == end:
                b += 1
        factor = multiply(forest, scale, update, ballot.ends, ballot.factors, ballot.visits)
        totals.mantissas[scale], exponent = math.frexp(totals.mantissas[scale] * factor)
        totals.exponents[scale] += exponent
