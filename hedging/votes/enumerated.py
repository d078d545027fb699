"""The paper's algorithm, compiled: every proxy judges every item.

Under the hard update the living proxies are kept together at the front, and their weights stay between
their priors and 1. Under the soft update the truth is in two integer counts of rejections for each proxy,
from which the weights are worked out afresh before any could underflow.
"""

import math
from typing import NamedTuple

import numpy as np

from hedging.arrays import Flags, Floats, Ints, State, intact, stored, within
from hedging.compiled import inlined, kernel, summing
from hedging.errors import BadMenu, TooLarge, unexplained
from hedging.hierarchy import Hierarchy
from hedging.menus import NONE, Batch
from hedging.rewards.base import check_gaps
from hedging.rewards.linear import LinearClass
from hedging.scales import TIE, Update
from hedging.votes.base import Vote
from hedging.votes.guard import allows

BLOCK = 512  # Proxies scored at a time, to stay in the first cache.
CALL_CELLS = 1 << 18  # Rewards asked of a nonlinear class at a time.
LOG_FLOOR = -600.0  # Lighter proxies are raised to this, far below what a vote can notice.
DRIFT = 80.0  # How far logarithms of weights may move apart before they are worked out afresh.
ALIVE, AGE = 0, 1  # Places in `Proxies.counters`.


class Proxies(NamedTuple):
    points: Floats  # One column each.
    tolerances: Floats
    weights: Floats  # In units of exp(log_unit[0]).
    log_priors: Floats  # Soft update only.
    rejections: Ints  # Soft update only: a row for predictions, and one for demonstrations.
    log_unit: Floats
    counters: Ints


class Ballot(NamedTuple):
    """Room for one round's work."""

    rejects: Flags  # By item and proxy.
    against: Floats  # The weight that rejects each item.
    table: Floats  # Rewards, by item, of a block of proxies.
    floor: Floats  # The least reward that each proxy of the block accepts.


class EnumeratedVote(Vote):
    name = "enumerated"

    def __init__(self, hierarchy: Hierarchy, memory: int, slack: float) -> None:
        super().__init__(hierarchy, memory, slack)
        count, sizes, hard = hierarchy.proxies, hierarchy.sizes, hierarchy.update.hard
        points = np.empty((hierarchy.rewards.parameters, count))
        for radius, size, end in zip(hierarchy.scales.radii.tolist(), sizes, np.cumsum(sizes), strict=True):
            points[:, end - size : end] = hierarchy.rewards.cover(radius).T
        self.proxies = Proxies(
            points=points,
            tolerances=np.repeat(hierarchy.tolerances, sizes),
            weights=np.repeat(hierarchy.scales.priors / sizes, sizes),
            log_priors=np.repeat(hierarchy.log_priors, 0 if hard else sizes),
            rejections=np.zeros((2, 0 if hard else count), dtype=np.int64),
            log_unit=np.zeros(1),
            counters=np.array([count, 0]),
        )

    @staticmethod
    def suits(hierarchy: Hierarchy) -> bool:
        return True

    @staticmethod
    def bytes_needed(hierarchy: Hierarchy) -> int:
        # A cover is copied twice as it is built.
        return hierarchy.proxies * (24 * hierarchy.rewards.parameters + 56)

    @property
    def may_refuse(self) -> bool:
        return True

    def play(self, batch: Batch, advice: Ints, shown: Ints) -> Ints:
        ballot, update = self._ballot(batch), self.hierarchy.update
        choices = np.empty(batch.rounds, dtype=np.int64)
        if isinstance(self.hierarchy.rewards, LinearClass):
            done = _play_linear(
                self.proxies, ballot, update, batch.items, batch.starts, advice, shown, choices
            )
            if done < batch.rounds:
                raise unexplained(done)
            return choices
        for t, items in enumerate(batch.menus()):
            self._judge_nonlinear(t, items, ballot)
            choices[t] = _settle(self.proxies, ballot, update, len(items), advice[t], shown[t])
            if choices[t] == NONE:
                raise unexplained(t)
        return choices

    def _ballot(self, batch: Batch) -> Ballot:
        sizes, alive = np.diff(batch.starts), int(self.proxies.counters[ALIVE])
        longest = int(sizes.max())
        if longest * alive > self.memory:
            reason = f"{alive:,} proxies can judge {self.memory // alive:,} items in memory={self.memory:,}"
            raise BadMenu(int(sizes.argmax()), f"the menu has {longest:,} items, but {reason}", TooLarge)
        rejects = np.empty((longest, alive), dtype=np.bool_)
        return Ballot(rejects, np.empty(longest), np.empty((longest, BLOCK)), np.empty(BLOCK))

    def _judge_nonlinear(self, position: int, items: Floats, ballot: Ballot) -> None:
        rewards, alive = self.hierarchy.rewards, self.proxies.counters[ALIVE]
        step = max(1, CALL_CELLS // len(items))
        ballot.against[:] = 0
        for first in range(0, alive, step):
            block = slice(first, min(first + step, alive))
            gaps = rewards.gaps(self.proxies.points[:, block].T, items)
            check_gaps(position, gaps, rewards.gap_range)
            rejects = np.greater(
                gaps.T, self.proxies.tolerances[block], out=ballot.rejects[: len(items), block]
            )
            ballot.against[: len(items)] += rejects @ self.proxies.weights[block]

    def state(self) -> State:
        proxies, alive = self.proxies, self.proxies.counters[ALIVE]
        living = proxies._replace(
            points=proxies.points[:, :alive],
            tolerances=proxies.tolerances[:alive],
            weights=proxies.weights[:alive],
        )
        return living._asdict()

    def restore(self, state: State) -> None:
        counters = stored(state, "counters", np.int64, 2)
        alive, hard = int(counters[ALIVE]), self.hierarchy.update.hard
        intact(
            within(counters[:1], 1 if hard else self.hierarchy.proxies, self.hierarchy.proxies + 1),
            "counters",
        )
        counted = 0 if hard else alive
        self.proxies = Proxies(
            points=stored(state, "points", np.float64, len(self.proxies.points), alive),
            tolerances=stored(state, "tolerances", np.float64, alive),
            weights=stored(state, "weights", np.float64, alive),
            log_priors=stored(state, "log_priors", np.float64, counted),
            rejections=stored(state, "rejections", np.int64, 2, counted),
            log_unit=stored(state, "log_unit", np.float64, 1),
            counters=counters,
        )
        intact(within(self.proxies.weights, math.ulp(0), 1e100), "weights")


@kernel
def _play_linear(
    proxies: Proxies,
    ballot: Ballot,
    update: Update,
    items: Floats,
    starts: Ints,
    advice: Ints,
    shown: Ints,
    choices: Ints,
) -> int:
    """Return the number of rounds played before one that no proxy explains."""
    for t in range(len(choices)):
        menu, alive = items[starts[t] : starts[t + 1]], proxies.counters[ALIVE]
        for first in range(0, alive, BLOCK):
            _judge_linear(proxies, ballot, menu, first, min(first + BLOCK, alive))
        choices[t] = _settle(proxies, ballot, update, len(menu), advice[t], shown[t])
        if choices[t] == NONE:
            return t
    return len(choices)


@inlined
def _judge_linear(proxies: Proxies, ballot: Ballot, menu: Floats, first: int, last: int) -> None:
    dimension, count, floor = menu.shape[1] - 1, last - first, ballot.floor
    for i in range(count):
        floor[i] = 0.0  # Rewards are measured from the first item's.
    for item in range(len(menu)):
        row, offset = ballot.table[item], menu[item, dimension] - menu[0, dimension]
        # Two features in each pass, since short passes are mostly overhead.
        for one in range(0, dimension, 2):
            other, finished = min(one + 1, dimension - 1), one + 2 >= dimension
            x, xs = menu[item, one] - menu[0, one], proxies.points[one, first:last]
            y, ys = (menu[item, other] - menu[0, other]) * (other > one), proxies.points[other, first:last]
            for i in range(count):
                row[i] = reward = (row[i] if one else offset) + x * xs[i] + y * ys[i]
                if finished:
                    floor[i] = max(floor[i], reward)
    tolerances = proxies.tolerances[first:last]
    for i in range(count):
        floor[i] -= tolerances[i]
    weights = proxies.weights[first:last]
    for item in range(len(menu)):
        earlier = ballot.against[item] if first else 0.0
        ballot.against[item] = earlier + _mark(
            ballot.table[item], floor, weights, ballot.rejects[item, first:last]
        )


@summing
def _mark(rewards: Floats, floor: Floats, weights: Floats, rejects: Flags) -> float:
    total = 0.0
    for i in range(len(weights)):
        rejects[i] = below = rewards[i] < floor[i]
        total += weights[i] * below
    return total


@kernel
def _settle(proxies: Proxies, ballot: Ballot, update: Update, size: int, advice: int, shown: int) -> int:
    """Choose and learn. Return NONE, with nothing changed, if every proxy would be deleted."""
    weights, against = proxies.weights[: proxies.counters[ALIVE]], ballot.against
    total, least = _total(weights), math.inf
    for item in range(size):
        least = min(least, against[item])
    choice = 0
    while against[choice] > least + TIE * total:
        choice += 1
    if advice != NONE:
        weight, shortfall = total * math.exp(proxies.log_unit[0]), (against[advice] - least) / total
        choice = advice if allows(weight, shortfall, update.rate, 1.0) else choice
    if shown == NONE or (against[choice] == 0 and against[shown] == 0):
        return choice
    if update.cut > 0:
        _reweight(proxies, update, ballot.rejects[choice], ballot.rejects[shown])
    elif not _delete_and_double(proxies, ballot.rejects[choice], ballot.rejects[shown]):
        return NONE
    return choice


@summing
def _total(weights: Floats) -> float:
    total = 0.0
    for i in range(len(weights)):
        total += weights[i]
    return total


@inlined
def _delete_and_double(proxies: Proxies, rejects_choice: Flags, rejects_shown: Flags) -> bool:
    weights, kept = proxies.weights[: proxies.counters[ALIVE]], 0
    for i in range(len(weights)):
        kept += not rejects_shown[i]
    if kept == 0:
        return False
    for i in range(len(weights)):
        weights[i] *= 1 + rejects_choice[i]
    if kept < len(weights):
        for row in range(len(proxies.points)):
            _drop(proxies.points[row], rejects_shown, len(weights))
        _drop(proxies.tolerances, rejects_shown, len(weights))
        _drop(weights, rejects_shown, len(weights))
        proxies.counters[ALIVE] = kept
    return True


@inlined
def _drop(values: Floats, marked: Flags, count: int) -> None:
    kept = 0
    for i in range(count):
        values[kept] = values[i]
        kept += not marked[i]


@inlined
def _reweight(proxies: Proxies, update: Update, rejects_choice: Flags, rejects_shown: Flags) -> None:
    weights = proxies.weights
    boosts, cuts = proxies.rejections[0], proxies.rejections[1]
    for i in range(len(weights)):
        boosts[i] += rejects_choice[i]
        cuts[i] += rejects_shown[i]
        weights[i] *= (update.boost if rejects_choice[i] else 1.0) * (update.cut if rejects_shown[i] else 1.0)
    proxies.counters[AGE] += 1
    up, down = math.log(update.boost), math.log(update.cut)
    if (proxies.counters[AGE] + 1) * (up - down) > DRIFT:
        top = -math.inf
        for i in range(len(weights)):
            weights[i] = proxies.log_priors[i] + boosts[i] * up + cuts[i] * down
            top = max(top, weights[i])
        for i in range(len(weights)):
            weights[i] = math.exp(max(weights[i] - top, LOG_FLOOR))
        proxies.log_unit[0], proxies.counters[AGE] = top, 0
