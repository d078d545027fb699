"""Classes whose gaps are Lipschitz in their parameters (Proposition 7 and Appendix D.3)."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from hedging import bounds
from hedging.arrays import Floats
from hedging.errors import HedgingError, whole
from hedging.menus import Batch, numbers
from hedging.rewards.base import LEEWAY, MEMBER_LEEWAY, RewardClass
from hedging.rewards.nets import BallNet, random_in_ball

Reward = Callable[[Floats, Floats], Floats]


class ParameterBall(RewardClass):
    """Parameters in a ball. Moving them by `u` moves every gap by at most `lipschitz * u`."""

    radius: float
    lipschitz: float

    def _check_ball(self) -> None:
        self._check_counts("dimension", "parameters")
        self._check_sizes("radius", "lipschitz", "gap_range")

    def _net(self, radius: float) -> BallNet:
        return BallNet(self.parameters, radius * self.gap_range / (self.lipschitz * self.radius))

    def _members(self, unit_points: Floats) -> Floats:
        """Carry points of the unit ball into the class, no further from any member than they were."""
        return self.radius * unit_points

    def _unit_point(self, member: Floats) -> Floats:
        return member / self.radius

    def cover_size(self, radius: float) -> int:
        return self._net(radius).size

    def cover(self, radius: float) -> Floats:
        return self._members(self._net(radius).points())

    def nearest(self, member: Floats, radius: float) -> Floats:
        return np.asarray(self._members(self._net(radius).nearest(self._unit_point(member))[None])[0])

    def sample(self, rng: np.random.Generator) -> Floats:
        return np.asarray(self._members(random_in_ball(self.parameters, rng)[None])[0])

    def contains(self, member: Floats) -> bool:
        point = self._unit_point(member)
        moved = np.linalg.norm(self._members(point[None])[0] - member) / self.radius
        return bool(np.linalg.norm(point) <= 1 + MEMBER_LEEWAY and moved <= MEMBER_LEEWAY)


@dataclass(frozen=True)
class Parameterised(ParameterBall):
    """Your own class: `reward(parameters, menu)` maps (n, p) parameters and a (k, d) menu to (n, k) rewards.

    The certificate takes `lipschitz` on trust. It bounds the change in *gaps*, so twice a Lipschitz
    constant of the rewards will do.
    """

    reward: Reward
    dimension: int
    parameters: int
    lipschitz: float
    radius: float = 1.0
    gap_range: float = 1.0

    def __post_init__(self) -> None:
        _check_function("reward", self.reward)
        self._check_ball()

    def rewards(self, parameters: Floats, menu: Floats) -> Floats:
        return _table(self.reward(parameters.copy(), menu.copy()), len(parameters), len(menu))


@dataclass(frozen=True)
class LipschitzCurve(ParameterBall):
    """Proposition 7: `reward(positions, menu)` maps n positions in [0, length] to (n, k) rewards.

    The certificate takes `lipschitz`, which bounds the change in gaps along the curve, on trust.
    """

    reward: Reward
    dimension: int
    lipschitz: float
    length: float = 1.0
    gap_range: float = 1.0
    parameters: int = field(default=1, init=False, repr=False)
    radius: float = field(init=False, repr=False)

    def __post_init__(self) -> None:
        _check_function("reward", self.reward)
        self._check_sizes("length")
        self._set(radius=self.length / 2)
        self._check_ball()

    def _members(self, unit_points: Floats) -> Floats:
        return self.radius * (unit_points + 1)

    def _unit_point(self, member: Floats) -> Floats:
        return member / self.radius - 1

    def rewards(self, parameters: Floats, menu: Floats) -> Floats:
        return _table(self.reward(parameters[:, 0].copy(), menu.copy()), len(parameters), len(menu))


class BoundedFeatures(ParameterBall):
    feature_norm: float

    def check(self, batch: Batch) -> None:
        super().check(batch)
        long = np.linalg.norm(batch.items[:, :-1], axis=1) > self.feature_norm * LEEWAY
        batch.refuse(
            long, f"an item's features are longer than the declared feature_norm {self.feature_norm:g}"
        )


@dataclass(frozen=True)
class GeneralisedLinear(BoundedFeatures):
    """Corollary 10: `link(weights @ features)`. The default link is the logistic function.

    Another link acts on arrays, takes values in [0, gap_range], and comes with its `link_lipschitz`.
    """

    dimension: int
    radius: float = 1.0
    feature_norm: float = 1.0
    link: Callable[[Floats], Floats] | None = None
    link_lipschitz: float | None = None
    gap_range: float = 1.0
    parameters: int = field(init=False, repr=False)
    lipschitz: float = field(init=False, repr=False)

    def __post_init__(self) -> None:
        if self.link is None and (self.link_lipschitz is not None or self.gap_range != 1):
            raise HedgingError(
                "link_lipschitz and gap_range describe your own link; the logistic needs neither"
            )
        if self.link is not None:
            _check_function("link", self.link)
            self._check_sizes("link_lipschitz")
        self._check_sizes("feature_norm")
        self._set(parameters=self.dimension, lipschitz=2 * (self.link_lipschitz or 1 / 4) * self.feature_norm)
        self._check_ball()

    def rewards(self, parameters: Floats, menu: Floats) -> Floats:
        scores = parameters @ menu.T
        if self.link is None:
            return np.asarray((1 + np.tanh(scores / 2)) / 2)
        return _table(self.link(scores), len(parameters), len(menu))


@dataclass(frozen=True)
class ReluNetwork(BoundedFeatures):
    """Corollary 11: a network without biases, whose one output is clipped to [0, gap_range].

    `hidden` lists the widths of the hidden layers. A member is the layers' matrices, first to last, each
    of shape (outputs, inputs) and flattened row by row. Each has spectral norm at most `spectral_norm`,
    and together they have Euclidean norm at most `radius`.
    """

    dimension: int
    hidden: tuple[int, ...]
    radius: float = 1.0
    spectral_norm: float = 1.0
    feature_norm: float = 1.0
    gap_range: float = 1.0
    parameters: int = field(init=False, repr=False)
    lipschitz: float = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self._check_counts("dimension")
        self._check_sizes("spectral_norm", "feature_norm")
        self._set(hidden=tuple(whole("a hidden width", width) for width in np.ravel(self.hidden).tolist()))
        lipschitz = bounds.relu_lipschitz(len(self.hidden) + 1, self.spectral_norm, self.feature_norm)
        self._set(parameters=sum(map(math.prod, self._shapes())), lipschitz=lipschitz)
        self._check_ball()

    def _shapes(self) -> list[tuple[int, int]]:
        return [(outputs, inputs) for inputs, outputs in pairwise([self.dimension, *self.hidden, 1])]

    def _layers(self, parameters: Floats) -> list[Floats]:
        shapes = self._shapes()
        pieces = np.split(parameters, np.cumsum([math.prod(shape) for shape in shapes])[:-1], axis=1)
        return [piece.reshape(-1, *shape) for piece, shape in zip(pieces, shapes, strict=True)]

    def _members(self, unit_points: Floats) -> Floats:
        points = super()._members(unit_points)
        if self.spectral_norm >= self.radius:
            return points
        clipped = []
        # Clipping singular values is a projection, and shortens the point.
        for layer in self._layers(points):
            left, values, right = np.linalg.svd(layer, full_matrices=False)
            clipped.append((left * np.minimum(values, self.spectral_norm)[:, None]) @ right)
        return np.hstack([layer.reshape(len(points), -1) for layer in clipped])

    def rewards(self, parameters: Floats, menu: Floats) -> Floats:
        signal = menu.T
        for layer in self._layers(parameters):
            signal = np.maximum(layer @ signal, 0)
        return np.minimum(signal[:, 0], self.gap_range)


def _check_function(name: str, value: object) -> None:
    if not callable(value):
        raise HedgingError(f"{name} must be a function, not {value!r}")


def _table(values: object, members: int, items: int) -> Floats:
    table = numbers(values, "the result of the reward function")
    if table.shape != (members, items):
        raise HedgingError(
            f"the reward function returned shape {table.shape}, not (members, items) = {members, items}"
        )
    if not np.isfinite(table).all():
        raise HedgingError("the reward function returned NaN or an infinite value")
    return table
