"""Nets of the unit ball and the unit sphere, in the Euclidean norm, whose sizes are known in advance.

Each is a grid on a cube, projected. Projection onto a convex set brings no two points further apart,
so a grid point stays as close to each member as it was, and becomes a member itself.
"""

import math
from dataclasses import dataclass

import numpy as np

from hedging.arrays import Floats


def into_ball(points: Floats, radius: float = 1.0) -> Floats:
    return np.asarray(points / np.maximum(np.linalg.norm(points, axis=-1, keepdims=True) / radius, 1))


def direction(point: Floats) -> Floats:
    """The unit vector along `point`; any unit vector will do for the origin."""
    largest = np.abs(point).max()
    return np.asarray(point / largest / np.linalg.norm(point / largest)) if largest else np.eye(len(point))[0]


def random_in_ball(dimension: int, rng: np.random.Generator) -> Floats:
    """About half of the draws lie on the boundary, where a projected grid is hardest pressed."""
    return direction(rng.normal(size=dimension)) * min(1.0, 2 * rng.random())


def all_rows(*tables: Floats) -> Floats:
    """Every way to join one row of each table."""
    rows = tables[0]
    for table in tables[1:]:
        rows = np.hstack([np.repeat(rows, len(table), axis=0), np.tile(table, (len(rows), 1))])
    return rows


def _ticks(side: int) -> Floats:
    return ((2 * np.arange(side) + 1) / side - 1)[:, None]


def _snap(point: Floats, side: int) -> Floats:
    return np.asarray((2 * np.clip(np.floor((point + 1) * side / 2), 0, side - 1) + 1) / side - 1)


@dataclass(frozen=True)
class BallNet:
    dimension: int
    radius: float

    @property
    def side(self) -> int:
        return math.ceil(math.sqrt(self.dimension) / self.radius)

    @property
    def size(self) -> int:
        return int(self.side**self.dimension)

    def points(self) -> Floats:
        return into_ball(all_rows(*[_ticks(self.side)] * self.dimension))

    def nearest(self, point: Floats) -> Floats:
        return into_ball(_snap(point, self.side))


@dataclass(frozen=True)
class SphereNet:
    """A grid with `side` points along each edge, on every face of the cube."""

    dimension: int
    radius: float

    @property
    def side(self) -> int:
        return max(1, math.ceil(math.sqrt(self.dimension - 1) / self.radius))

    @property
    def size(self) -> int:
        return int(2 * self.dimension * self.side ** (self.dimension - 1))

    def points(self) -> Floats:
        signs, axes = np.array([[-1.0], [1.0]]), range(self.dimension)
        faces = [
            all_rows(*[signs if axis == fixed else _ticks(self.side) for axis in axes]) for fixed in axes
        ]
        return into_ball(np.vstack(faces))

    def nearest(self, point: Floats) -> Floats:
        fixed = np.abs(point).argmax()
        snapped = _snap(point / abs(point[fixed]), self.side)
        snapped[fixed] = np.sign(point[fixed])
        return into_ball(snapped)


@dataclass(frozen=True)
class CircleNet:
    """Equally spaced angles, from 0."""

    radius: float

    @property
    def size(self) -> int:
        return math.ceil(math.pi / self.radius)

    def points(self) -> Floats:
        # Each angle is a multiple of `stride` steps and a remainder, so few sines are needed.
        stride, step = math.isqrt(self.size) + 1, 2j * np.pi / self.size
        turns = np.outer(np.exp(step * stride * np.arange(stride)), np.exp(step * np.arange(stride)))
        return turns.view(np.float64).reshape(-1, 2)[: self.size]

    def nearest(self, point: Floats) -> Floats:
        step = 2 * math.pi / self.size
        angle = step * round(math.atan2(point[1], point[0]) / step)
        return np.array([math.cos(angle), math.sin(angle)])
