"""The scales at which proxies are kept, and the rule by which their weights change."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hedging import bounds
from hedging.arrays import Floats
from hedging.errors import HedgingError, number

EDGE = 1e-12  # Widens each tolerance, so that rounding cannot reject a gap that equals it.
TIE = 1e-12  # Votes this close, as a share of the total weight, are tied. The lowest index wins.
LONGEST_HORIZON = 2**32  # The finest tolerance must stay well above EDGE.
MOST_SCALES = 10_000


class Update(NamedTuple):
    """A proxy's weight is multiplied by `boost` if it rejects the prediction, and by `cut` if it
    rejects the demonstration. Equation 6 is equation 15 at rate 1."""

    rate: float
    boost: float
    cut: float

    @classmethod
    def of(cls, gamma: float | None) -> "Update":
        rate = 1.0 if gamma is None else gamma
        return cls(rate, 1 + rate, 1 - rate)

    @property
    def hard(self) -> bool:
        return self.cut == 0


@dataclass(frozen=True)
class Scales:
    """One entry for each scale, from coarse to fine, in units of the gap range."""

    levels: Floats  # A prediction with a gap above this is rejected by the scale's witness.
    radii: Floats  # Of the covers.
    tolerances: Floats  # A proxy accepts an action whose gap it puts at no more than this.
    layers: Floats  # What each round with a gap above the level is charged.
    prior_entropy: float  # At least the sum of layer * ln(1 / prior).
    noise: float  # A demonstration with gap z is rejected by witnesses whose layers total at most noise * z.

    @property
    def priors(self) -> Floats:
        return self.layers / float(self.layers.sum())


@dataclass(frozen=True)
class Grid:
    """Levels `ratio**-j`, with tolerances `width` times the radius of the cover (Appendix C.1).

    The hard update defaults to `Grid(2, 1)` and the soft update to `Grid(2, 2)`.
    """

    ratio: float = 2.0
    width: float = 2.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "ratio", number("ratio", self.ratio, 1, 1024))
        object.__setattr__(self, "width", number("width", self.width, 1, 1e9, closed=True))

    def scales(self, horizon: int) -> Scales:
        """The scales down to the first whose level is at most 1 / horizon (Appendix B.1)."""
        ratio = self.ratio
        estimate = math.log(horizon) / math.log(ratio)
        if estimate > MOST_SCALES:
            raise HedgingError(f"ratio {ratio:g} needs {estimate:,.0f} scales; the limit is {MOST_SCALES:,}")
        count = max(1, math.floor(estimate))
        count += ratio**count < horizon
        levels = ratio ** -np.arange(1.0, count + 1)
        radii = levels / (self.width + 1)
        noise = bounds.grid_noise(ratio, self.width) if self.width > 1 else math.inf
        return Scales(
            levels, radii, self.width * radii, (ratio - 1) * levels, bounds.prior_entropy(ratio), noise
        )


@dataclass(frozen=True)
class SingleTolerance:
    """One cover, of radius `tolerance`: the baseline of Section 3, for the hard update."""

    tolerance: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "tolerance", number("tolerance", self.tolerance, 1e-10, 0.5))

    def scales(self, horizon: int) -> Scales:
        radii = np.array([self.tolerance])
        return Scales(2 * radii, radii, radii, np.ones(1), 0.0, math.inf)
