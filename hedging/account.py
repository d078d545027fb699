"""The ledger's arithmetic. Importing this module loads numba.

Let `a` be the item played, `b` the one demonstrated, `s` any item of the menu, and `c` the factor. Under any
linear reward `w`, the gap of `a` less `c` times that of `b` is at most `w @ (c*b - a - (c - 1)*s)`. So with
`z` the sum of those vectors, the total gap is at most `c` times the demonstrator's plus `w @ z`.

Playing the item that `z` rates highest, with `s = a`, adds at most `(c * diameter)**2` to `|z|**2`. The sum
of those amounts is the budget. These are the claims `ledger_*` in the theory `hedging_bounds`.

Lengths are measured after multiplying each feature by its entry of `units`. That has one row for each round,
or one for all. No entry may grow once its feature has varied, since that could lengthen `z`.
"""

import math

import numpy as np

from hedging.arrays import Floats, Ints
from hedging.compiled import inlined, kernel
from hedging.menus import NONE, Batch
from hedging.scales import TIE


class Account:
    def __init__(self, dimension: int, factor: float) -> None:
        self.factor = factor
        self.total = np.zeros(dimension)  # z
        self.budget = 0.0

    def play(
        self, batch: Batch, units: Floats, widths: Floats, advice: Ints, shown: Ints, *, guard: bool = True
    ) -> Ints:
        """Choose from each menu, whose diameter is in `widths`, and enter the round unless `shown` is NONE.

        Without `guard` the advice is always played, so the total may pass the budget.
        """
        choices, room = np.empty(batch.rounds, dtype=np.int64), np.empty(np.diff(batch.starts).max(initial=0))
        self.budget = _play(
            *batch, units, widths, advice, shown, guard, self.factor, self.total, self.budget, room, choices
        )
        return choices


def diameters(batch: Batch, units: Floats) -> Floats:
    widths = np.empty(batch.rounds)
    _measure(*batch, units, widths)
    return widths


@kernel
def _measure(items: Floats, starts: Ints, units: Floats, widths: Floats) -> None:
    for t in range(len(widths)):
        unit, widest = units[min(t, len(units) - 1)], 0.0
        for a in range(starts[t], starts[t + 1]):
            for b in range(starts[t], a):
                square = 0.0
                for j in range(len(unit)):
                    square += ((items[a, j] - items[b, j]) * unit[j]) ** 2
                widest = max(widest, square)
        widths[t] = math.sqrt(widest)


@kernel
def _play(
    items: Floats,
    starts: Ints,
    units: Floats,
    widths: Floats,
    advice: Ints,
    shown: Ints,
    guard: bool,
    factor: float,
    total: Floats,
    budget: float,
    room: Floats,
    choices: Ints,
) -> float:
    for t in range(len(choices)):
        menu, unit = items[starts[t] : starts[t + 1]], units[min(t, len(units) - 1)]
        allowed, played = budget + (factor * widths[t]) ** 2, advice[t]
        if guard:
            for item in range(len(menu)):
                room[item] = 0.0
                for j in range(len(unit)):
                    room[item] -= total[j] * unit[j] * ((menu[item, j] - menu[0, j]) * unit[j])
            safe = _least(menu, room, TIE * allowed / 1000)
            for item in range(len(menu)):
                if played == NONE or _square(menu, unit, total, factor, played, item, safe) > allowed * (
                    1 + TIE
                ):
                    played = safe
                    break
        choices[t] = played
        if shown[t] != NONE:
            for item in range(len(menu)):
                room[item] = _square(menu, unit, total, factor, played, shown[t], item)
            spare = _least(menu, room, TIE * allowed)
            for j in range(len(unit)):
                total[j] += _entry(menu, j, factor, played, shown[t], spare)
            budget = allowed
    return budget


@inlined
def _entry(menu: Floats, j: int, factor: float, a: int, b: int, s: int) -> float:
    return float(menu[b, j] - menu[a, j] + (factor - 1) * (menu[b, j] - menu[s, j]))


@inlined
def _square(menu: Floats, unit: Floats, total: Floats, factor: float, a: int, b: int, s: int) -> float:
    """What `|z|**2` would become."""
    square = 0.0
    for j in range(len(unit)):
        square += ((total[j] + _entry(menu, j, factor, a, b, s)) * unit[j]) ** 2
    return square


@inlined
def _least(menu: Floats, values: Floats, tie: float) -> int:
    """The item of least value. Ties go by the features, so that the order of the rows plays no part."""
    least, best = math.inf, NONE
    for item in range(len(menu)):
        least = min(least, values[item])
    for item in range(len(menu)):
        if values[item] <= least + tie:
            j = 0
            while best != NONE and j < menu.shape[1] - 1 and menu[item, j] == menu[best, j]:
                j += 1
            if best == NONE or menu[item, j] < menu[best, j]:
                best = item
    return best
