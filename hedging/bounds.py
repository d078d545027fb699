"""The bounds of "Multiscale Reward Hedging from Correct Demonstrations", as functions.

`log_covering(radius)` is the natural logarithm of the size of a proper cover of the class's gap
functions. Gaps lie in [0, 1] unless a function takes their range. Where the paper gives only an
order of growth, the function has the constants that its proof yields.

>>> round(polynomial_bound(dimension=2, scale=4), 6)
12.0
>>> round(total_bound(polynomial_covering(dimension=2, scale=4)), 6)
12.0
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hedging.errors import HedgingError, number, whole

__all__ = [
    "NearUnit",
    "batch_bound",
    "circle_bound",
    "curve_proxies",
    "dyadic_entropy",
    "entropy_integral",
    "finite_bound",
    "generalised_linear_bound",
    "grid_bound",
    "linear_bound",
    "low_rank_bound",
    "lower_bound",
    "near_unit",
    "near_unit_bound",
    "parameterised_bound",
    "polynomial_bound",
    "polynomial_covering",
    "relu_bound",
    "robust_bound",
    "single_tolerance_bound",
    "tail_bound",
    "total_bound",
]

LogCovering = Callable[[float], float]

LN2 = math.log(2)
FINEST = 1e-60  # Series are summed down to this level.


def polynomial_covering(dimension: float, scale: float) -> LogCovering:
    """The `log_covering` of a class with covers of size `(scale / radius)**dimension`."""
    number("dimension", dimension)
    number("scale", scale, 1, closed=True)
    return lambda radius: dimension * math.log(scale / radius)


def tail_bound(log_covering: LogCovering, scale_index: int) -> float:
    """Theorem 3, equation 7: the most rounds with a gap above `2**-scale_index`."""
    return log_covering(2.0 ** -(whole("scale_index", scale_index, 1, 1000) + 1)) / LN2 + scale_index


def dyadic_entropy(log_covering: LogCovering) -> float:
    """The series of equation 8, in bits. Infinite if it has not settled by radius 1e-60."""
    return _series(lambda level: log_covering(level / 2), 2.0) / LN2


def total_bound(log_covering: LogCovering, slack: float = 0.0) -> float:
    """Theorem 3, equation 8, with the price of an approximate vote (Appendix B.2)."""
    return dyadic_entropy(log_covering) + 2 + math.log2(1 + number("slack", slack, closed=True))


def entropy_integral(log_covering: LogCovering) -> float:
    """The right side of equation 9, by Gaussian quadrature on each dyadic interval."""
    nodes, weights = np.polynomial.legendre.leggauss(16)

    def mean(level: float) -> float:
        return float(weights @ [log_covering(level * (3 + node) / 8) for node in nodes]) / 2

    return _series(mean, 2.0) / LN2


def finite_bound(log_covering: LogCovering) -> float:
    """Equation 19: the hard update on the finite hierarchy, within its horizon."""
    return total_bound(log_covering) + 1


def single_tolerance_bound(log_covering: LogCovering, tolerance: float, rounds: int) -> float:
    """Section 3: what one cover alone can promise."""
    return log_covering(number("tolerance", tolerance)) / LN2 + 2 * whole("rounds", rounds, 0) * tolerance


def polynomial_bound(dimension: float, scale: float) -> float:
    """Corollary 4, for covers of size `(scale / radius)**dimension`."""
    return number("dimension", dimension) * (math.log2(number("scale", scale, 1, closed=True)) + 3) + 2


def lower_bound(dimension: int) -> float:
    """Theorem 5: the expected total gap that no learner avoids on the sign game."""
    return whole("dimension", dimension) / 2


def linear_bound(
    dimension: int, radius: float = 1.0, diameter: float = 1.0, *, finite: bool = False
) -> float:
    """Corollary 6. With `finite` menus the constant is 2 instead of 3."""
    gap_range = number("radius", radius) * number("diameter", diameter)
    return gap_range * (polynomial_bound(dimension, 3) + (0 if finite else 1))


def curve_proxies(horizon: int, lipschitz: float, length: float, *, soft: bool = False) -> float:
    """Proposition 7: the most proxies that a Lipschitz curve needs."""
    count = (whole("horizon", horizon, 2) - 1).bit_length()
    return count + (12 if soft else 8) * number("lipschitz", lipschitz) * number("length", length) * horizon


def circle_bound(radius: float = 1.0, diameter: float = 1.0, gap_range: float = 1.0) -> float:
    """Corollary 8, equation 13."""
    lipschitz = number("radius", radius) * number("diameter", diameter) / number("gap_range", gap_range)
    return gap_range * (polynomial_bound(1, 1 + 2 * math.pi * lipschitz) + 1)


def low_rank_bound(rows: int, columns: int, rank: int, radius: float = 1.0, diameter: float = 1.0) -> float:
    """Corollary 9, with the constants of Appendix D.2."""
    exponent = (whole("rows", rows) + whole("columns", columns) + 1) * whole("rank", rank)
    return number("radius", radius) * number("diameter", diameter) * polynomial_bound(exponent, 9)


def parameterised_bound(parameters: int, radius: float, lipschitz: float, gap_range: float = 1.0) -> float:
    """Appendix D.3, for a ball of parameters in which gaps are `lipschitz`-Lipschitz.

    Such a ball has a cover of radius `u` with at most `(1 + 2 * radius / u)**parameters` members.
    """
    reach = number("radius", radius) * number("lipschitz", lipschitz) / number("gap_range", gap_range)
    return gap_range * polynomial_bound(whole("parameters", parameters), 1 + 2 * reach)


def generalised_linear_bound(
    dimension: int, radius: float, link_lipschitz: float, feature_norm: float, gap_range: float = 1.0
) -> float:
    """Corollary 10, through Appendix D.3."""
    lipschitz = 2 * number("link_lipschitz", link_lipschitz) * number("feature_norm", feature_norm)
    return parameterised_bound(dimension, radius, lipschitz, gap_range)


def relu_bound(
    parameters: int,
    depth: int,
    radius: float,
    spectral_norm: float,
    feature_norm: float,
    gap_range: float = 1.0,
) -> float:
    """Corollary 11, equation 14."""
    return parameterised_bound(
        parameters, radius, relu_lipschitz(depth, spectral_norm, feature_norm), gap_range
    )


def relu_lipschitz(depth: int, spectral_norm: float, feature_norm: float) -> float:
    """Appendix D.4: how fast a network's gaps change with its weights."""
    try:
        stretch = number("spectral_norm", spectral_norm) ** (whole("depth", depth) - 1)
    except OverflowError:
        raise HedgingError(f"spectral_norm {spectral_norm:g} at depth {depth} overflows a float") from None
    return 2 * number("feature_norm", feature_norm) * stretch * math.sqrt(depth)


def rate_ratio(gamma: float) -> float:
    """Theorem 12's A: the rejected predictions that one rejected demonstration pays for."""
    return -math.log1p(-number("gamma", gamma, 0, 1)) / math.log1p(gamma)


def grid_noise(ratio: float, width: float) -> float:
    """Appendix C.1's beta / kappa."""
    return number("ratio", ratio, 1) * (number("width", width, 1) + 1) / (width - 1)


def prior_entropy(ratio: float) -> float:
    """Appendix C.1's P: the entropy of the priors of a geometric grid, in nats."""
    return math.log(ratio / (ratio - 1)) + math.log(ratio) / (ratio - 1)


def grid_bound(
    log_covering: LogCovering, gamma: float, ratio: float, width: float, demonstrator_gap: float = 0.0
) -> float:
    """Equation 24: the soft update on a general grid."""
    noise = (
        grid_noise(ratio, width)
        * rate_ratio(gamma)
        * number("demonstrator_gap", demonstrator_gap, closed=True)
    )
    entropy = _series(lambda level: log_covering(level / (width + 1)), ratio)
    return noise + (entropy + prior_entropy(ratio)) / math.log1p(gamma)


def robust_bound(log_covering: LogCovering, gamma: float, demonstrator_gap: float = 0.0) -> float:
    """Theorem 12, equation 16."""
    return grid_bound(log_covering, gamma, 2, 2, demonstrator_gap)


class NearUnit(NamedTuple):
    gamma: float
    ratio: float
    width: float


def near_unit(eta: float) -> NearUnit:
    """The settings at which a demonstrator's gap is charged at most `1 + eta` times (Appendix C.1)."""
    number("eta", number("eta", eta), 0, 1, closed=True)
    return NearUnit(eta / 16, 1 + eta / 16, 1 + 16 / eta)


def near_unit_bound(dimension: float, scale: float, eta: float, demonstrator_gap: float = 0.0) -> float:
    """Corollary 13, with the constants of Appendix C.1."""
    number("eta", number("eta", eta), 0, 1, closed=True)
    entropy = polynomial_covering(dimension, scale)(eta / 18) + 2 * dimension
    noise = (1 + eta) * number("demonstrator_gap", demonstrator_gap, closed=True)
    return noise + (entropy + math.log(17 / eta) + 1) * 17 / eta


def batch_bound(total: float, samples: int, delta: float | None = None) -> float:
    """Corollary 14: the mixture's gap on a fresh menu, given a sure bound `total` on the online gap.

    Without `delta` the bound is on the expectation. With it, it fails with probability at most `delta`.
    """
    mean = number("total", total, closed=True) / whole("samples", samples)
    if delta is None:
        return mean
    return (mean - math.log(number("delta", delta, 0, 1)) / samples) / (1 - 1 / math.e)


def _series(term: Callable[[float], float], ratio: float) -> float:
    """The sum of `(ratio - 1) * level * term(level)` over the levels `ratio**-j`."""
    count = math.ceil(-math.log(FINEST) / math.log(number("ratio", ratio, 1.0001)))
    terms = [(ratio - 1) * ratio**-j * term(ratio**-j) for j in range(1, count + 1)]
    total = math.fsum(terms)
    return total if terms[-1] <= 1e-18 * total else math.inf
