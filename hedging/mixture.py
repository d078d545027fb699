"""Online to batch (Corollary 14): the uniform mixture of the policies that the learner held in each round."""

import copy

import numpy as np
from numpy.typing import ArrayLike

from hedging import bounds
from hedging.arrays import Floats
from hedging.errors import HedgingError
from hedging.learner import Learner
from hedging.menus import Menus, Several
from hedging.online import located
from hedging.rewards.base import RewardClass


class Mixture:
    """A randomised policy, learned from independent menus with optimal demonstrations.

    It keeps the sample, and recovers the policy of a round by replaying the rounds before it.
    """

    def __init__(
        self, rewards: RewardClass, menus: Several, demonstrated: ArrayLike, offsets: Several | None = None
    ) -> None:
        if not isinstance(rewards, RewardClass):
            raise HedgingError(f"rewards must be a reward class, such as hedging.Circle(), not {rewards!r}")
        with located(0):
            self._menus = copy.deepcopy(Menus.read(menus, offsets, rewards.dimension))
            self._shown = self._menus.indices("demonstrated", demonstrated)
        if not len(self._menus):
            raise HedgingError("a mixture needs at least one demonstration")
        self._rewards = rewards
        learner = self._after(len(self._menus))
        # The corollary needs a bound fixed in advance, so an approximate vote pays for all its slack.
        slack = learner._vote.slack if learner.engine == "cells" else 0.0
        self._total = learner._hierarchy.certificate(len(self._menus), slack, 0.0)

    def _after(self, rounds: int) -> Learner:
        learner = Learner(self._rewards, horizon=len(self._menus))
        learner.run(self._menus.part(0, rounds), self._shown[:rounds])
        return learner

    def predict(
        self,
        menu: ArrayLike,
        offsets: ArrayLike | None = None,
        *,
        rng: np.random.Generator | int | None = None,
    ) -> int:
        """Draw a round, and follow its policy. `rng` is a generator or a seed."""
        return self._after(int(np.random.default_rng(rng).integers(len(self._menus)))).predict(menu, offsets)

    def probabilities(self, menus: Several, offsets: Several | None = None) -> list[Floats]:
        """For each of these menus, the chance that each item is chosen."""
        learner = self._after(0)
        fresh = learner._read(menus, offsets)
        counts = np.zeros(fresh.starts[-1])
        for t in range(len(self._menus)):
            counts[fresh.starts[:-1] + learner.preview(fresh)] += 1
            learner.run(self._menus.part(t, t + 1), self._shown[t : t + 1])
        return np.split(counts / len(self._menus), fresh.starts[1:])[:-1]

    def certificate(self, delta: float | None = None) -> float:
        """A bound on the gap on a fresh menu: in expectation, or failing with probability at most `delta`."""
        unit = self._rewards.gap_range
        return unit * bounds.batch_bound(self._total / unit, len(self._menus), delta)
