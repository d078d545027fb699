"""A reward class, its scales and an update rule: all that defines the vote and its certificate."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hedging import bounds
from hedging.arrays import Floats
from hedging.errors import HedgingError, number, whole
from hedging.rewards.base import RewardClass
from hedging.scales import EDGE, LONGEST_HORIZON, Grid, Scales, SingleTolerance, Update


@dataclass(frozen=True)
class Hierarchy:
    rewards: RewardClass
    horizon: int
    gamma: float | None
    grid: Grid | SingleTolerance

    def __post_init__(self) -> None:
        if not isinstance(self.rewards, RewardClass):
            raise HedgingError(
                f"rewards must be a reward class, such as hedging.Circle(), not {self.rewards!r}"
            )
        if not isinstance(self.grid, Grid | SingleTolerance):
            raise HedgingError(f"grid must be a Grid or a SingleTolerance, not {self.grid!r}")
        object.__setattr__(self, "horizon", whole("horizon", self.horizon, 1, LONGEST_HORIZON))
        if self.gamma is not None:
            object.__setattr__(self, "gamma", number("gamma", self.gamma, 1e-9, 1))
            if self.scales.noise == math.inf:
                raise HedgingError("the soft update needs a Grid with a width above 1")

    @cached_property
    def scales(self) -> Scales:
        return self.grid.scales(self.horizon)

    @cached_property
    def update(self) -> Update:
        return Update.of(self.gamma)

    @cached_property
    def sizes(self) -> list[int]:
        return [self.rewards.cover_size(radius) for radius in self.scales.radii.tolist()]

    @cached_property
    def log_sizes(self) -> Floats:
        return np.array([math.log(size) for size in self.sizes])

    @property
    def proxies(self) -> int:
        return sum(self.sizes)

    @property
    def tolerances(self) -> Floats:
        """In units of reward, and with the margin for rounding."""
        return (self.scales.tolerances + EDGE) * self.rewards.gap_range

    @property
    def log_priors(self) -> Floats:
        """Of one proxy at each scale."""
        return np.asarray(np.log(self.scales.priors) - self.log_sizes)

    @property
    def demonstrator_coefficient(self) -> float:
        return math.inf if self.gamma is None else self.scales.noise * bounds.rate_ratio(self.gamma)

    def shorter(self) -> "Hierarchy | None":
        """The same with half the horizon, unless it has one scale already."""
        if len(self.sizes) == 1:
            return None
        return replace(self, horizon=1 << (self.horizon - 1).bit_length() - 1)

    def certificate(self, rounds: int, slack: float, demonstrator_gap: float) -> float:
        """Equations 19 and 24 with the real sizes of the covers, in units of reward.

        Gaps below the finest level cost at most that level in each round: 1 in all within the horizon
        of a `Grid`, and more beyond it.
        """
        if number("demonstrator_gap", demonstrator_gap, closed=True) and self.gamma is None:
            raise HedgingError("the hard update promises nothing if the demonstrator has a gap; give a gamma")
        scales = self.scales
        nats = scales.layers @ self.log_sizes + scales.prior_entropy + math.log1p(slack)
        remainder = max(1.0, max(rounds, self.horizon) * scales.levels[-1])
        noise = self.demonstrator_coefficient * demonstrator_gap if demonstrator_gap else 0.0
        return float(self.rewards.gap_range * (nats / math.log1p(self.update.rate) + remainder) + noise)
