"""Which points of a circle's net reject an item.

On the circle each item's reward is a sinusoid in the angle. Their upper envelope has at most two pieces
for each item, and on each piece an item's gap is one sinusoid, which exceeds a tolerance on one arc.

Angles are handled as *turns*: numbers from 0 to 4 that rise with the angle and need no trigonometry.
Every step is exact for gaps changed by a few rounding errors, which the margin on tolerances absorbs.
"""

import math
from typing import NamedTuple

import numpy as np

from hedging.arrays import Floats, Ints
from hedging.compiled import inlined, kernel

FULL = 4.0
SLIVER = 1e-14  # Narrower pieces arise only from rounding, where several items meet, and are dropped.
TURN, GAP, X, Y, SHIFT = range(5)  # Columns of `Envelope.slopes`.


class Envelope(NamedTuple):
    """Piece `i` runs from `turns[0, i]` to `turns[0, i + 1]`. Row 1 is room for building row 0."""

    turns: Floats
    leaders: Ints  # The best item on each piece.
    corners: Floats  # The unit vector at each turn.
    slopes: Floats  # Where each starts, the gap there, and the gap's sinusoid.

    @classmethod
    def for_menus_of(cls, size: int) -> "Envelope":
        room = 4 * size + 8
        leaders = np.empty((2, room), dtype=np.int64)
        return cls(np.empty((2, room)), leaders, np.empty((room, 2)), np.empty((3 * room, 5)))


@inlined
def _turn(x: float, y: float) -> float:
    slant = x / (abs(x) + abs(y))
    return 1 - slant if y >= 0 else 3 + slant


@inlined
def _along(turn: float) -> tuple[float, float]:
    x = 1 - turn if turn <= 2 else turn - 3
    return x, (1 - abs(x) if turn <= 2 else abs(x) - 1)


@inlined
def _index(turn: float, size: int) -> int:
    """The first point of the net at or after `turn`."""
    quarter = int(turn)
    angle = quarter + 0.5 + math.atan(2 * (turn - quarter) - 1) * (2 / math.pi)
    return min(math.ceil(angle * size / 4), size)


@inlined
def _beats(menu: Floats, one: int, other: int) -> tuple[float, float, float, float]:
    """Where `one` beats `other`: two ranges of turns, in order, which may be empty."""
    x, y = menu[one, 0] - menu[other, 0], menu[one, 1] - menu[other, 1]
    needed = menu[other, 2] - menu[one, 2]
    spare = x * x + y * y - needed * needed
    if spare <= 0:
        return 0.0, (FULL if needed < 0 else 0.0), FULL, FULL
    across = math.sqrt(spare)
    enter = _turn(needed * x + across * y, needed * y - across * x)
    leave = _turn(needed * x - across * y, needed * y + across * x)
    if enter <= leave:
        return enter, leave, FULL, FULL
    return 0.0, leave, enter, FULL


@kernel
def trace(envelope: Envelope, menu: Floats) -> int:
    """Find the upper envelope by adding one item at a time, and return its number of pieces."""
    turns, leaders = envelope.turns, envelope.leaders
    old = (len(menu) - 1) % 2  # The rows take turns, and the last item must land in row 0.
    turns[old, 0], turns[old, 1], leaders[old, 0], pieces = 0.0, FULL, 0, 1
    for item in range(1, len(menu)):
        new, count = 1 - old, 0
        for piece in range(pieces):
            leader, start, end = leaders[old, piece], turns[old, piece], turns[old, piece + 1]
            if count + 6 > turns.shape[1]:
                raise ArithmeticError("the envelope has more pieces than its items allow")
            a, b, c, d = _beats(menu, item, leader)
            if ((b <= start) | (a >= end)) & (c >= end):  # The usual case: the piece stands.
                turns[new, count], leaders[new, count] = start, leader
                count += 1
                continue
            for stop, owner in ((a, leader), (b, item), (c, leader), (d, item), (end, leader)):
                reach = min(stop, end)
                if reach > start + SLIVER:
                    if count == 0 or leaders[new, count - 1] != owner:
                        turns[new, count], leaders[new, count] = start, owner
                        count += 1
                    start = reach
        turns[new, 0], turns[new, count] = 0.0, FULL
        old, pieces = new, count
    for corner in range(pieces + 1):
        x, y = _along(turns[0, corner])
        scale = 1 / math.sqrt(x * x + y * y)
        envelope.corners[corner, 0], envelope.corners[corner, 1] = x * scale, y * scale
    return pieces


@inlined
def profile(envelope: Envelope, menu: Floats, pieces: int, item: int) -> int:
    """Cut the circle into slopes on which the item's gap only rises or only falls. Return how many."""
    slopes, count = envelope.slopes, 0
    for piece in range(pieces):
        leader, start, end = (
            envelope.leaders[0, piece],
            envelope.turns[0, piece],
            envelope.turns[0, piece + 1],
        )
        x, y, shift = (
            menu[leader, 0] - menu[item, 0],
            menu[leader, 1] - menu[item, 1],
            menu[leader, 2] - menu[item, 2],
        )
        corner = x * envelope.corners[piece, 0] + y * envelope.corners[piece, 1]
        peak, length = _turn(x, y), math.sqrt(x * x + y * y)  # NaN if the features are equal: no peak.
        first, height = (peak, length) if peak < 2 else (peak - 2, -length)
        for turn, gap, needed in (
            (start, corner, True),
            (first, height, (start < first) & (first < end)),
            (first + 2, -height, (start < first + 2) & (first + 2 < end)),
        ):
            # Written whether needed or not: a branch that cannot be predicted costs more.
            slopes[count, TURN], slopes[count, GAP] = turn, gap + shift
            slopes[count, X], slopes[count, Y], slopes[count, SHIFT] = x, y, shift
            count += needed
    slopes[count, TURN], slopes[count, GAP] = FULL, slopes[0, GAP]
    return count


@inlined
def rejecting(envelope: Envelope, count: int, tolerance: float, size: int, edges: Ints) -> int:
    """Write, in order, the starts and ends of the ranges of a net that reject the item last profiled.

    `count` is its number of slopes. Return how many numbers were written: at most two more than that.
    """
    slopes, wraps = envelope.slopes, int(envelope.slopes[0, GAP] > tolerance)
    edges[0], found = 0, wraps
    for slope in range(count):
        edges[found] = slope
        found += (slopes[slope, GAP] > tolerance) != (slopes[slope + 1, GAP] > tolerance)
    for at in range(wraps, found):
        slope = edges[at]
        start, end, x, y = slopes[slope, TURN], slopes[slope + 1, TURN], slopes[slope, X], slopes[slope, Y]
        needed = tolerance - slopes[slope, SHIFT]
        across = math.sqrt(max(0.0, x * x + y * y - needed * needed)) * (1 - 2 * (at % 2))
        turn = _turn(needed * x + across * y, needed * y - across * x)
        # Rounding may put the crossing just off its slope, perhaps on the far side of angle 0.
        turn += FULL * np.rint(((start + end) / 2 - turn) / FULL)
        edges[at] = _index(min(turn, end) if turn > start else start, size)
    edges[found] = size
    for at in range(1, found):
        edges[at] = max(edges[at], edges[at - 1])
    return found + wraps
