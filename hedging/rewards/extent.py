"""How wide each menu is."""

import math

import numpy as np

from hedging.arrays import Floats, Ints
from hedging.compiled import kernel
from hedging.errors import BadMenu
from hedging.menus import Batch
from hedging.rewards.base import LEEWAY


def extents(batch: Batch, radius: float, narrow: float = 0.0) -> tuple[Floats, Floats]:
    """Each menu's diameter, and its largest gap under any linear reward of norm `radius`.

    A menu with no offsets that lies within `narrow / 2` of the origin is said to have diameter `narrow`.
    """
    diameters, gaps = np.empty(batch.rounds), np.empty(batch.rounds)
    _measure(batch.items, batch.starts, float(radius), float(narrow), diameters, gaps)
    return diameters, gaps


def check_extents(batch: Batch, radius: float, diameter: float, gap_range: float) -> None:
    diameters, gaps = extents(batch, radius, min(diameter, gap_range / radius))
    for at in np.flatnonzero(diameters > diameter * LEEWAY)[:1]:
        raise BadMenu(
            at, f"the menu has diameter {diameters[at]:.13g}, beyond the declared diameter {diameter:g}"
        )
    for at in np.flatnonzero(gaps > gap_range * LEEWAY)[:1]:
        raise BadMenu(
            at, f"the menu allows a gap of {gaps[at]:.13g}, beyond the declared gap_range {gap_range:g}"
        )


@kernel
def _measure(
    items: Floats, starts: Ints, radius: float, narrow: float, diameters: Floats, gaps: Floats
) -> None:
    dimension = items.shape[1] - 1
    for t in range(len(starts) - 1):
        menu = items[starts[t] : starts[t + 1]]
        central = True
        for a in range(len(menu)):
            square = 0.0
            for feature in range(dimension):
                square += menu[a, feature] ** 2
            central &= (4 * square <= narrow**2) & (menu[a, dimension] == 0)
        if central:  # This spares the comparison of every pair.
            diameters[t], gaps[t] = narrow, radius * narrow
            continue
        widest, gap = 0.0, 0.0
        for a in range(len(menu)):
            for b in range(a):
                square = 0.0
                for feature in range(dimension):
                    square += (menu[a, feature] - menu[b, feature]) ** 2
                widest = max(widest, square)
                shift = abs(menu[a, dimension] - menu[b, dimension])
                if shift > 0:
                    gap = max(gap, shift + radius * math.sqrt(square))
        diameters[t] = math.sqrt(widest)
        gaps[t] = max(gap, radius * diameters[t])
