"""Scaling a log's features, and asking whether any linear reward explains its choices."""

import numpy as np

from hedging.arrays import Floats
from hedging.menus import Batch
from hedging.models.estimate import MARGIN, leads_of, separating_direction
from hedging.models.likelihood import Sample


def centred(sample: Sample) -> Floats:
    """Centring each menu changes no gap."""
    means = np.add.reduceat(sample.features, sample.starts[:-1]) / sample.sizes[:, None]
    return np.asarray(sample.features - means[sample.owners])


def divisors_of(sample: Sample) -> Floats:
    """Each feature's root mean square within menus, times the one number that gives the widest menu
    diameter 1. The choices play no part."""
    from hedging.account import diameters

    tops = sample.features.max(axis=0)
    varies = tops > 0
    tops[~varies] = 1.0  # Dividing by these first keeps squares from underflowing.
    squares = sum(np.square(centred(part) / tops).sum(axis=0) for _, part in sample.parts())
    spreads = np.where(varies, tops * np.sqrt(squares / len(sample.features)), 1.0)
    return spreads * (float(diameters(Batch(sample.features, sample.starts), 1 / spreads[None]).max()) or 1.0)


def explainable(sample: Sample, scales: Floats, guess: Floats) -> bool:
    """Whether a linear reward makes every demonstration optimal, without being indifferent on most menus."""
    leads = leads_of(sample)
    leads /= scales
    direction = separating_direction(leads, guess * scales)
    if direction is None:
        return False
    decisive = np.count_nonzero(np.bincount(sample.owners, leads @ direction > MARGIN))
    return bool(2 * decisive >= np.count_nonzero(np.bincount(sample.owners, leads.any(axis=1))))
