"""The weights of the nets of a circle, under multiplication of ranges and sums over ranges.

Each scale has a tree. A node splits its range into FAN parts and holds each part's share of its weight,
so that a product over a range touches only the nodes in which the range ends. A part in which all weights
are equal has no node.

Under the soft update nearly all weights soon become negligible, yet any may matter again later. A part whose
share falls below `sleep` gives up its nodes and keeps only an upper bound on that share. The truth is in a
ledger of integer counts of rejections, kept as differences between neighbours so that a range costs two
entries. If a bound rises to `wake`, which is still too little to affect a vote, the scale's tree is rebuilt
from the ledger. The hard update needs neither: a weight is 0 or between its prior and 1.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hedging.arrays import Flags, Floats, Ints
from hedging.compiled import inlined, kernel, summing
from hedging.scales import Update

FAN = 16
DEEPEST = 16  # FAN**DEEPEST exceeds every index.
EVEN, ASLEEP = -1, -2  # In place of a child node.
FREE, SPILLED = 0, 1  # Places in `Forest.counters`.
STEP_LIMIT = 32_000
FLOOR = 1e-280  # Bounds stop falling here, short of underflow.
NODE, LOW, SIZE, PARENT, SLOT = range(5)  # Columns of a list of nodes to visit.


class Forest(NamedTuple):
    """Node `j` is the root of scale `j`."""

    sizes: Ints  # Points in each scale's net.
    shares: Floats  # By node and part.
    children: NDArray[np.int32]
    free: Ints  # A stack of unused nodes.
    counters: Ints
    stale: Flags  # Scales that must be rebuilt before the next vote.
    firsts: Ints  # Where each scale starts in the ledger.
    steps: NDArray[np.int16]  # The ledger: by point, rejections of predictions and of demonstrations.
    spills: Ints  # Rows (point, step, step), sorted, for what does not fit in 16 bits.


@inlined
def _wake(update: Update) -> float:
    """A share this small stays below 1e-18 even after one more round."""
    return 1e-18 * update.cut / update.boost


@inlined
def _sleep(update: Update) -> float:
    return 1e-22 * _wake(update)


@inlined
def _width(size: int) -> int:
    return (size + FAN - 1) // FAN


@inlined
def _visit(visits: Ints, at: int, node: int, low: int, size: int) -> None:
    visits[at, NODE], visits[at, LOW], visits[at, SIZE] = node, low, size


@inlined
def _level(forest: Forest, node: int, size: int) -> None:
    """Give `node` equal weights."""
    width, each = _width(size), 1 / size
    for part in range(FAN):
        forest.shares[node, part] = max(0, min(width, size - part * width)) * each
        forest.children[node, part] = EVEN


@kernel
def plant(forest: Forest) -> None:
    for scale in range(len(forest.sizes)):
        _level(forest, scale, forest.sizes[scale])


@inlined
def _sprout(forest: Forest, node: int, part: int, size: int) -> int:
    forest.counters[FREE] -= 1
    child = int(forest.free[forest.counters[FREE]])
    forest.children[node, part] = child
    _level(forest, child, size)
    return child


@inlined
def _prune(forest: Forest, node: int, part: int, mark: int) -> None:
    """Free all nodes under this part. The top of the stack of free nodes serves as the queue."""
    head = tail = forest.counters[FREE]
    if forest.children[node, part] >= 0:
        forest.free[tail] = forest.children[node, part]
        tail += 1
    while head < tail:
        for child in forest.children[forest.free[head]]:
            if child >= 0:
                forest.free[tail] = child
                tail += 1
        head += 1
    forest.counters[FREE], forest.children[node, part] = tail, mark


@summing
def _sum_before(shares: Floats, node: int, limit: int) -> float:
    total = 0.0
    for part in range(FAN):  # A fixed length, so there is no branch to mispredict.
        total += shares[node, part] * (part < limit)
    return total


@inlined
def share_below(forest: Forest, scale: int, point: int, negligible: float) -> float:
    """The share of a scale's weight on the points before `point`, to within `negligible`."""
    node, size, total, weight = scale, int(forest.sizes[scale]), 0.0, 1.0
    if point == 0 or point == size:
        return point / size
    while True:
        width = _width(size)
        part = point // width
        total += weight * _sum_before(forest.shares, node, part)
        weight *= forest.shares[node, part]
        node, point, size = (
            int(forest.children[node, part]),
            point - part * width,
            min(width, size - part * width),
        )
        if node < 0 or weight < negligible:
            return float(total + weight * point / size)


@inlined
def heavy_point(forest: Forest, scale: int) -> tuple[int, float]:
    """A point reached by always taking the heaviest part, and its share of the scale's weight."""
    node, low, size, weight = scale, 0, int(forest.sizes[scale]), 1.0
    while node >= 0:
        width, part, most = _width(size), 0, 0.0
        for other in range(FAN):
            part, most = (
                (other if forest.shares[node, other] > most else part),
                max(most, forest.shares[node, other]),
            )
        low, size, weight = low + part * width, min(width, size - part * width), weight * most
        node = int(forest.children[node, part])
    return low + size // 2, weight / size


@inlined
def any_alive(forest: Forest, scale: int, first: int, last: int) -> bool:
    """Whether any point from `first` up to `last` has weight, however little."""
    while first < last:
        node, low, size = scale, 0, int(forest.sizes[scale])
        while True:
            width = _width(size)
            part = (first - low) // width
            low, size = low + part * width, min(width, size - part * width)
            if forest.shares[node, part] == 0:
                first = low + size
                break
            node = int(forest.children[node, part])
            if node < 0:
                return True
    return False


@inlined
def multiply(forest: Forest, scale: int, update: Update, ends: Ints, factors: Floats, visits: Ints) -> float:
    """Multiply the weights before `ends[0]` by `factors[0]`, and so on. Return the factor of their total.

    The ends rise to the size of the net. There must be DEEPEST free nodes and rows of `visits` for each.
    """
    shares, children = forest.shares, forest.children
    _visit(visits, 0, scale, 0, forest.sizes[scale])
    done, count = 0, 1
    while done < count:
        node, low, size = visits[done, NODE], visits[done, LOW], visits[done, SIZE]
        width, first, at = _width(size), 0, 0
        while first * width < size:  # Parts before `first` are finished.
            while ends[at] <= low + first * width:
                at += 1
            part = FAN if ends[at] >= low + size else (ends[at] - low) // width
            factor = factors[at]
            if factor != 1:
                for whole in range(np.uint64(first), np.uint64(part)):  # Unsigned: no test for negatives.
                    shares[node, whole] *= factor
            start, end, first = low + part * width, low + min((part + 1) * width, size), part
            if part == FAN or ends[at] == start:
                continue
            first += 1
            if children[node, part] == ASLEEP:
                while ends[at] < end:
                    at += 1
                    factor = max(factor, factors[at])
                shares[node, part] *= factor
            elif shares[node, part] > 0:
                child = (
                    children[node, part]
                    if children[node, part] >= 0
                    else _sprout(forest, node, part, end - start)
                )
                _visit(visits, count, child, start, end - start)
                visits[count, PARENT], visits[count, SLOT] = node, part
                count += 1
        done += 1
    for at in range(count - 1, -1, -1):
        factor = _normalise(forest, scale, visits[at, NODE], update)
        if at:
            shares[visits[at, PARENT], visits[at, SLOT]] *= factor
    return float(factor)


@inlined
def _normalise(forest: Forest, scale: int, node: int, update: Update) -> float:
    """Make the shares add up to 1 again, and return what they added up to."""
    shares, children = forest.shares, forest.children
    total, wake, sleep = _sum_before(shares, node, FAN), _wake(update), _sleep(update)
    inverse, waking, fading = (1 / total if total > 0 else 0.0), 0, 0
    for part in range(FAN):
        value, asleep = shares[node, part] * inverse, children[node, part] == ASLEEP
        waking += asleep & (value > wake)
        fading += (value <= sleep) & (not asleep) & ((value > 0) | (children[node, part] >= 0))
        shares[node, part] = max(value, FLOOR * asleep)
    if waking:
        forest.stale[scale] = True
    if fading:
        for part in range(FAN):
            if shares[node, part] <= sleep:
                _prune(forest, node, part, ASLEEP if shares[node, part] > 0 else EVEN)
    return total


@inlined
def record(forest: Forest, scale: int, column: int, edges: Ints, count: int) -> None:
    """Enter in the ledger that these ranges made a rejection. Each edge may take one row of `spills`."""
    for at in range(count):
        if edges[at] < forest.sizes[scale]:
            point = forest.firsts[scale] + edges[at]
            forest.steps[point, column] += -1 if at % 2 else 1
            if abs(forest.steps[point, column]) >= STEP_LIMIT:
                _spill(forest, point, column)


@inlined
def _first_spill(forest: Forest, point: int) -> int:
    low, high = 0, int(forest.counters[SPILLED])
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if forest.spills[middle, 0] < point else (low, middle)
    return low


@kernel
def _spill(forest: Forest, point: int, column: int) -> None:
    spills, count, at = forest.spills, forest.counters[SPILLED], _first_spill(forest, point)
    if at == count or spills[at, 0] != point:
        for row in range(count, at, -1):
            for entry in range(3):
                spills[row, entry] = spills[row - 1, entry]
        spills[at, 0], spills[at, 1], spills[at, 2] = point, 0, 0
        forest.counters[SPILLED] += 1
    spills[at, 1 + column] += forest.steps[point, column]
    forest.steps[point, column] = 0


@kernel
def rebuild(forest: Forest, scale: int, update: Update, visits: Ints) -> bool:
    """Build a scale's tree from the ledger. If the free nodes run out, return False and leave it stale."""
    for part in range(FAN):
        _prune(forest, scale, part, EVEN)
    _visit(visits, 0, scale, 0, forest.sizes[scale])
    waiting = 1
    while waiting:
        waiting -= 1
        node, low, size = visits[waiting, NODE], visits[waiting, LOW], visits[waiting, SIZE]
        uneven, width = _measure(forest, node, forest.firsts[scale] + low, size, update), _width(size)
        for part in range(FAN):
            if uneven >> part & 1:
                if forest.counters[FREE] == 0:
                    return False
                length = min(width, size - part * width)
                _visit(visits, waiting, _sprout(forest, node, part, length), low + part * width, length)
                waiting += 1
    forest.stale[scale] = False
    return True


@kernel
def _measure(forest: Forest, node: int, first: int, size: int, update: Update) -> int:
    """Set the shares of `node` from the ledger. Return a bit for each part that needs a node of its own.

    One pass finds the largest logarithm of a weight in each part. A second adds up the weights, in those
    parts only that are too heavy to sleep.
    """
    shares, width, uneven = forest.shares[node], _width(size), 0
    up, down, top = math.log(update.boost), math.log(update.cut), -math.inf
    for adding in (False, True):
        boosts, cuts, spill = 0, 0, _first_spill(forest, first)
        for part in range((size + width - 1) // width):
            start, end = first + part * width, first + min((part + 1) * width, size)
            bound = (end - start) * math.exp(shares[part] - top) if adding else 0.0
            heavy, highest, total, previous, weight = bound > _sleep(update), -math.inf, 0.0, math.nan, 0.0
            for point in range(start, end):
                boosts += forest.steps[point, 0]
                cuts += forest.steps[point, 1]
                if spill < forest.counters[SPILLED] and forest.spills[spill, 0] == point:
                    boosts += forest.spills[spill, 1]
                    cuts += forest.spills[spill, 2]
                    spill += 1
                logarithm = boosts * up + cuts * down
                highest = max(highest, logarithm)
                if heavy:
                    if logarithm != previous:
                        uneven |= int(point > start) << part
                        previous, weight = logarithm, math.exp(max(logarithm - top, -600.0))
                    total += weight
            if not adding:
                shares[part], top = highest, max(top, highest)
            elif heavy:
                shares[part] = total
            else:
                shares[part], forest.children[node, part] = max(bound, FLOOR), ASLEEP
    total = _sum_before(forest.shares, node, FAN)
    for part in range(FAN):
        shares[part] /= total
    return uneven
