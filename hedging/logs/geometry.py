"""Scaling a log's features, and asking whether any linear reward explains its choices."""

import numpy as np

from hedging.arrays import Floats, Ints
from hedging.menus import Batch, Menus

TOLERANCE = 1e-9
ADDED_AT_ONCE = 500


def scale(menus: Menus) -> tuple[Menus, Floats]:
    """Return the scaled menus, and what each feature was divided by.

    Each menu is centred, which changes no gap. Each feature is divided by its root mean square, and then all
    of them by one number, so that the widest menu has diameter 1. The choices play no part.
    """
    from hedging.rewards.extent import extents

    batch = menus.batch()
    items = batch.items - batch.spread(batch.items[batch.starts[:-1]])  # Exactly 0 for a constant feature.
    items -= batch.spread(np.add.reduceat(items, batch.starts[:-1]) / np.diff(batch.starts)[:, None])
    spreads = np.hypot.reduce(items, axis=0, initial=0.0) / np.sqrt(len(items))  # Squares could underflow.
    spreads[spreads == 0] = 1.0
    widest = extents(Batch(items / spreads, batch.starts), 1.0)[0].max()
    divisors = spreads[:-1] * (widest or 1.0)
    return Menus(items[:, :-1] / divisors, None, menus.starts), divisors


def explainable(menus: Menus, demonstrated: Ints) -> bool:
    """Whether a linear reward that prefers some item to another makes every demonstration optimal.

    This is a linear program, solved in floating point by adding violated constraints until none is left.
    """
    import highspy

    batch = menus.batch()
    leads = (batch.spread(batch.picked(demonstrated)) - batch.items)[:, :-1]
    dimension, columns = leads.shape[1], np.arange(leads.shape[1], dtype=np.int32)
    program = highspy.Highs()
    program.setOptionValue("output_flag", False)
    program.setOptionValue("primal_feasibility_tolerance", TOLERANCE / 10)
    program.addVars(dimension, -np.ones(dimension), np.ones(dimension))
    program.changeColsCost(dimension, columns, -leads.sum(axis=0))
    waiting = np.ones(len(leads), dtype=np.bool_)
    while True:
        program.run()
        margins = leads @ np.array(program.getSolution().col_value)
        violated = np.flatnonzero(waiting & (margins < -TOLERANCE))
        if not len(violated):
            return bool(margins.max() > 1000 * TOLERANCE and margins.min() >= -10 * TOLERANCE)
        for row in violated[np.argsort(margins[violated])[:ADDED_AT_ONCE]]:
            program.addRow(0.0, np.inf, dimension, columns, leads[row])
            waiting[row] = False
