"""The paper's algorithm in NumPy, sharing no logic with the engines. Audits replay transcripts in it."""

import math

import numpy as np

from hedging.arrays import Floats
from hedging.hierarchy import Hierarchy

BLOCK = 4096  # Proxies judged at a time, to stay in cache.


class PlainVote:
    """Every proxy of the first `scales` scales, with the logarithm of its weight."""

    def __init__(self, hierarchy: Hierarchy, scales: int | None = None) -> None:
        sizes, radii = hierarchy.sizes[:scales], hierarchy.scales.radii[:scales]
        self.rewards, self.update = hierarchy.rewards, hierarchy.update
        self.points = np.asfortranarray(np.vstack([self.rewards.cover(radius) for radius in radii.tolist()]))
        self.tolerances = np.repeat(hierarchy.tolerances[:scales], sizes)
        self.log_weights = np.repeat(hierarchy.log_priors[:scales], sizes)
        self._weigh()

    def _weigh(self) -> None:
        top = float(self.log_weights.max(initial=-math.inf))
        self._shares = np.exp(np.maximum(self.log_weights - top, -600.0))
        total = float(self._shares.sum())
        self._shares /= total
        self.log_total = top + math.log(total) if total else -math.inf

    def play(self, items: Floats, choice: int, shown: int) -> float:
        """Apply one round. Return the share of all weight by which the choice's vote trailed the best."""
        votes, accepts = np.zeros(len(items)), np.empty((len(items), len(self.points)), dtype=np.bool_)
        for first in range(0, len(self.points), BLOCK):
            block = slice(first, first + BLOCK)
            gaps = self.rewards.gaps(self.points[block], items).T
            gaps[:] = np.less_equal(gaps, self.tolerances[block], out=accepts[:, block])
            votes += gaps @ self._shares[block]
        ours, theirs = accepts[choice], accepts[shown]
        if not (ours.all() and theirs.all()):
            self.log_weights += ~ours * math.log(self.update.boost)
            if self.update.hard:
                self.points = np.asfortranarray(self.points[theirs])
                self.tolerances, self.log_weights = self.tolerances[theirs], self.log_weights[theirs]
            else:
                self.log_weights += ~theirs * math.log(self.update.cut)
            self._weigh()
        return float(votes.max() - votes[choice])
