"""Boxes of proxies on the faces of a cube, and what all the proxies in a box agree on.

A proxy of `SphereNet` with `side` m is the direction of an integer vector: one coordinate is m or -m, and the
others run from 1 - m to m - 1 in steps of 2. A box is a product of such runs. It remembers the rounds on
which its proxies may have differed, and looks at them again only when it is split.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hedging.arrays import Floats, Ints
from hedging.compiled import inlined, kernel

ACCEPTS, UNSURE, REJECTS = 0, 1, 2
# Columns of `Boxes.facts`. DOUBLED counts the sure doublings; the other two count open rounds.
SCALE, DOUBLED, MAY_DOUBLE, MAY_DIE, FIRST, COUNT = range(6)
START, END, CHOICE, SHOWN = range(4)  # Columns of `History.rounds`.

Verdicts = NDArray[np.int8]


class Boxes(NamedTuple):
    centres: Floats
    halves: Floats  # Half of the distance between the outermost proxies.
    facts: Ints  # A box's open rounds are `COUNT` entries of a shared list, from `FIRST`.

    def take(self, rows: Ints) -> "Boxes":
        return Boxes(
            self.centres.take(rows, axis=0), self.halves.take(rows, axis=0), self.facts.take(rows, axis=0)
        )

    def first(self, count: int) -> "Boxes":
        return Boxes(self.centres[:count], self.halves[:count], self.facts[:count])

    def join(self, other: "Boxes") -> "Boxes":
        facts = np.concatenate([self.facts, other.facts])
        return Boxes(
            np.concatenate([self.centres, other.centres]), np.concatenate([self.halves, other.halves]), facts
        )

    def blank(self, count: int) -> "Boxes":
        shape = (count, self.centres.shape[1])
        return Boxes(np.empty(shape), np.empty(shape), np.empty((count, self.facts.shape[1]), dtype=np.int64))


class History(NamedTuple):
    items: Floats  # Features, times the radius.
    rounds: Ints


@inlined
def _margins(centre: Floats, half: Floats, tolerance: float) -> tuple[float, float]:
    """The tolerance, times the least and the greatest length of a vector in the box."""
    shortest = longest = 0.0
    for axis in range(len(centre)):
        shortest += max(0.0, abs(centre[axis]) - half[axis]) ** 2
        longest += (abs(centre[axis]) + half[axis]) ** 2
    return tolerance * math.sqrt(shortest), tolerance * math.sqrt(longest)


@inlined
def _lead(centre: Floats, half: Floats, menu: Floats, rival: int, item: int) -> tuple[float, float]:
    """By how much `rival` beats `item` at the centre, and by how much that can vary over the box."""
    lead = spread = 0.0
    for axis in range(len(centre)):
        difference = menu[rival, axis] - menu[item, axis]
        lead += difference * centre[axis]
        spread += abs(difference) * half[axis]
    return lead, spread


@inlined
def _verdict(centre: Floats, half: Floats, menu: Floats, item: int, low: float, high: float) -> int:
    verdict = ACCEPTS
    for rival in range(len(menu)):
        lead, spread = _lead(centre, half, menu, rival, item)
        if lead - spread > high:
            return REJECTS
        if lead + spread > low:
            verdict = UNSURE
    return verdict


@kernel
def judge(boxes: Boxes, tolerances: Floats, menu: Floats, verdicts: Verdicts) -> None:
    """Fill in each box's verdict on each item. A box of one proxy is never unsure."""
    for box in range(len(verdicts)):
        centre, half = boxes.centres[box], boxes.halves[box]
        low, high = _margins(centre, half, tolerances[boxes.facts[box, SCALE]])
        best, top = 0, -math.inf
        for item in range(len(menu)):
            reward = _lead(centre, half, menu, item, 0)[0]
            best, top = (item, reward) if reward > top else (best, top)
        for item in range(len(menu)):
            lead, spread = _lead(centre, half, menu, best, item)  # This rival alone settles most items.
            verdicts[box, item] = (
                REJECTS if lead - spread > high else _verdict(centre, half, menu, item, low, high)
            )


@inlined
def _place(boxes: Boxes, box: int, into: Boxes, at: int) -> None:
    for axis in range(boxes.centres.shape[1]):
        into.centres[at, axis], into.halves[at, axis] = boxes.centres[box, axis], boxes.halves[box, axis]
    for column in range(boxes.facts.shape[1]):
        into.facts[at, column] = boxes.facts[box, column]


@inlined
def _note(facts: Ints, open_rounds: Ints, t: int, on_choice: int, on_shown: int) -> None:
    """Account for round `t` in a box that does not reject its demonstration outright."""
    if on_choice == UNSURE or on_shown == UNSURE:
        open_rounds[facts[FIRST] + facts[COUNT]] = t
        facts[COUNT] += 1
        facts[MAY_DOUBLE] += on_choice != ACCEPTS
        facts[MAY_DIE] += on_shown == UNSURE
    else:
        facts[DOUBLED] += on_choice == REJECTS


@kernel
def bisect(
    boxes: Boxes, tolerances: Floats, history: History, open_rounds: Ints, used: int, into: Boxes
) -> tuple[int, int]:
    """Halve each box across its longest edge, and keep the halves that may hold a living proxy.

    Their open rounds are appended to the first `used` entries. Return the numbers of halves and of entries.
    """
    count = 0
    for box in range(len(boxes.facts)):
        axis = 0
        for other in range(boxes.halves.shape[1]):
            axis = other if boxes.halves[box, other] > boxes.halves[box, axis] else axis
        points = boxes.halves[box, axis] + 1
        for side in (-1, 1):
            kept = (points + (side > 0)) // 2
            _place(boxes, box, into, count)
            centre, half, facts = into.centres[count], into.halves[count], into.facts[count]
            centre[axis] += side * (points - kept)
            half[axis] = kept - 1
            facts[MAY_DOUBLE], facts[MAY_DIE], facts[FIRST], facts[COUNT] = 0, 0, used, 0
            low, high = _margins(centre, half, tolerances[facts[SCALE]])
            first = boxes.facts[box, FIRST]
            for t in open_rounds[first : first + boxes.facts[box, COUNT]]:
                menu = history.items[history.rounds[t, START] : history.rounds[t, END]]
                choice, shown = history.rounds[t, CHOICE], history.rounds[t, SHOWN]
                on_shown = _verdict(centre, half, menu, shown, low, high)
                if on_shown == REJECTS:
                    break
                on_choice = ACCEPTS if choice == shown else _verdict(centre, half, menu, choice, low, high)
                _note(facts, open_rounds, t, on_choice, on_shown)
            else:
                count, used = count + 1, used + facts[COUNT]
    return count, used


@kernel
def absorb(
    boxes: Boxes, verdicts: Verdicts, t: int, choice: int, shown: int, old: Ints, new: Ints, into: Boxes
) -> tuple[int, int]:
    """Copy the boxes that may survive round `t`, and their open rounds. Return how many of each."""
    count = used = 0
    for box in range(len(verdicts)):
        if verdicts[box, shown] != REJECTS:
            _place(boxes, box, into, count)
            facts = into.facts[count]
            for entry in range(facts[COUNT]):
                new[used + entry] = old[facts[FIRST] + entry]
            facts[FIRST] = used
            _note(facts, new, t, ACCEPTS if choice == shown else verdicts[box, choice], verdicts[box, shown])
            count, used = count + 1, used + facts[COUNT]
    return count, used


@kernel
def weigh(boxes: Boxes, priors: Floats, weights: Floats) -> None:
    """Fill in each box's least, likely and greatest weight. No true weight exceeds 2."""
    for box in range(len(weights)):
        facts = boxes.facts[box]
        sure = priors[facts[SCALE]] * _power_of_two(facts[DOUBLED])
        for axis in range(boxes.halves.shape[1]):
            sure *= boxes.halves[box, axis] + 1
        weights[box, 0] = 0.0 if facts[MAY_DIE] else sure
        weights[box, 2] = min(2.0, sure * _power_of_two(facts[MAY_DOUBLE]))
        weights[box, 1] = min(2.0, sure * _power_of_two(facts[MAY_DOUBLE] // 2)) / (1 + facts[MAY_DIE]) ** 2


@inlined
def _power_of_two(exponent: int) -> float:
    return float(1 << exponent) if exponent < 63 else 2.0 ** min(exponent, 400)


@kernel
def tally(verdicts: Verdicts, weights: Floats, against: Floats) -> None:
    """Add up the likely weight that rejects each item."""
    for box in range(len(verdicts)):
        for item in range(len(against)):
            against[item] += weights[box, 1] * verdicts[box, item] / REJECTS


@inlined
def _most_lead(on_rival: int, on_item: int, least: float, greatest: float) -> float:
    """The most that one box can add to the rival's vote beyond what it adds to the item's."""
    if on_item == ACCEPTS:
        return -least if on_rival == REJECTS else 0.0
    return 0.0 if on_rival == REJECTS else greatest


@kernel
def bound_leads(verdicts: Verdicts, weights: Floats, item: int, leads: Floats) -> None:
    """Add up, for each rival, the most by which its vote can exceed the item's."""
    for box in range(len(verdicts)):
        on_item, least, greatest = verdicts[box, item], weights[box, 0], weights[box, 2]
        for rival in range(len(leads)):
            leads[rival] += _most_lead(verdicts[box, rival], on_item, least, greatest)


@kernel
def find_doubts(verdicts: Verdicts, weights: Floats, item: int, rival: int, doubts: Floats) -> None:
    """Fill in how far each box leaves the rival's lead in doubt."""
    for box in range(len(verdicts)):
        ours, theirs, least, greatest = (
            verdicts[box, item],
            verdicts[box, rival],
            weights[box, 0],
            weights[box, 2],
        )
        doubts[box] = _most_lead(theirs, ours, least, greatest) + _most_lead(ours, theirs, least, greatest)
