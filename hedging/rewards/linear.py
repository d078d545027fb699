"""Classes in which an item's reward is its offset plus the inner product of its features with a member."""

import math
from dataclasses import dataclass, field

import numpy as np

from hedging.arrays import Floats, within
from hedging.errors import HedgingError, number, whole
from hedging.menus import Batch, numbers
from hedging.rewards.base import LEEWAY, MEMBER_LEEWAY, RewardClass, check_gaps, refuse_offsets
from hedging.rewards.nets import BallNet, CircleNet, SphereNet, all_rows, direction, into_ball, random_in_ball


class LinearClass(RewardClass):
    radius: float  # No member has a larger norm.

    @property
    def parameters(self) -> int:  # type: ignore[override]
        return self.dimension

    def rewards(self, parameters: Floats, menu: Floats) -> Floats:
        return (menu @ parameters.T).T  # Laid out so that a maximum over items is fast.

    def gaps(self, parameters: Floats, items: Floats) -> Floats:
        return super().gaps(parameters, items - items[0])  # Menus far from the origin would lose digits.


class RoundClass(LinearClass):
    """A class within a ball. Moving a member by `u` moves its gaps by at most `u * diameter` (D.1)."""

    diameter: float

    def _unit_radius(self, radius: float) -> float:
        return radius * self.gap_range / (self.radius * self.diameter)

    def contains(self, member: Floats) -> bool:
        return bool(np.linalg.norm(member) <= self.radius * (1 + MEMBER_LEEWAY))

    def check(self, batch: Batch) -> None:
        from hedging.rewards.extent import check_extents

        check_extents(batch, self.radius, self.diameter, self.gap_range)


class NetClass(RoundClass):
    """A class whose cover is one net, scaled."""

    def net(self, radius: float) -> BallNet | SphereNet | CircleNet:
        return BallNet(self.dimension, self._unit_radius(radius))

    def cover_size(self, radius: float) -> int:
        return self.net(radius).size

    def cover(self, radius: float) -> Floats:
        return self.radius * self.net(radius).points()

    def nearest(self, member: Floats, radius: float) -> Floats:
        return self.radius * self.net(radius).nearest(self.representative(member) / self.radius)


@dataclass(frozen=True)
class Circle(NetClass):
    """Corollary 8: two features, weights of known norm `radius`, and known offsets."""

    radius: float = 1.0
    diameter: float = 1.0
    gap_range: float = 1.0
    dimension: int = field(default=2, init=False, repr=False)

    def __post_init__(self) -> None:
        self._check_sizes("radius", "diameter", "gap_range")

    def net(self, radius: float) -> CircleNet:
        return CircleNet(self._unit_radius(radius))

    def sample(self, rng: np.random.Generator) -> Floats:
        return self.radius * direction(rng.normal(size=2))

    def contains(self, member: Floats) -> bool:
        return math.isclose(np.linalg.norm(member), self.radius, rel_tol=MEMBER_LEEWAY)


@dataclass(frozen=True)
class LinearBall(NetClass):
    """Corollary 6: weights of norm at most `radius`. Gaps are at most `radius * diameter + offset_range`.

    Without offsets, lengthening the weights multiplies every gap by one constant. It is then enough to
    cover the directions, which saves a dimension. Otherwise the whole ball is covered.
    """

    dimension: int
    radius: float = 1.0
    diameter: float = 1.0
    offset_range: float = 0.0
    gap_range: float = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self._check_counts("dimension")
        self._check_sizes("radius", "diameter")
        self._set(offset_range=number("offset_range", self.offset_range, 0, 1e50, closed=True))
        self._set(gap_range=self.radius * self.diameter + self.offset_range)

    def net(self, radius: float) -> BallNet | SphereNet | CircleNet:
        if self.offset_range:
            return super().net(radius)
        unit = self._unit_radius(radius)
        return CircleNet(unit) if self.dimension == 2 else SphereNet(self.dimension, unit)

    def representative(self, member: Floats) -> Floats:
        return member if self.offset_range else self.radius * direction(member)

    def sample(self, rng: np.random.Generator) -> Floats:
        return self.radius * random_in_ball(self.dimension, rng)

    def check(self, batch: Batch) -> None:
        offsets = batch.items[:, -1]
        above_least = offsets - batch.spread(np.minimum.reduceat(offsets, batch.starts[:-1]))
        reason = f"the offsets differ by more than the declared offset_range {self.offset_range:g}"
        batch.refuse(above_least > self.offset_range * LEEWAY, reason)
        super().check(batch)


@dataclass(frozen=True)
class LowRank(RoundClass):
    """Corollary 9: matrices of rank at most `rank` and Frobenius norm at most `radius`.

    Members and items are flattened row by row. A member is `U @ V`, where U has orthonormal columns and
    V has the member's norm. Moving each column of U, or V, by `u` moves it by at most `u * sqrt(rank)`.
    """

    rows: int
    columns: int
    rank: int = 1
    radius: float = 1.0
    diameter: float = 1.0
    dimension: int = field(init=False, repr=False)
    gap_range: float = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self._check_counts("rows", "columns")
        self._check_sizes("radius", "diameter")
        self._set(rank=whole("rank", self.rank, 1, min(self.rows, self.columns)))
        self._set(dimension=self.rows * self.columns, gap_range=self.radius * self.diameter)
        self._check_counts("dimension")

    def _nets(self, radius: float) -> tuple[SphereNet, BallNet]:
        each = self._unit_radius(radius) / (2 * math.sqrt(self.rank))
        return SphereNet(self.rows, each), BallNet(self.rank * self.columns, each)

    def _multiply(self, factors: Floats) -> Floats:
        left = factors[:, : self.rank * self.rows].reshape(-1, self.rank, self.rows)
        right = factors[:, self.rank * self.rows :].reshape(-1, self.rank, self.columns)
        return self.radius * into_ball((left.transpose(0, 2, 1) @ right).reshape(len(factors), -1))

    def cover_size(self, radius: float) -> int:
        left, right = self._nets(radius)
        return int(left.size**self.rank * right.size)

    def cover(self, radius: float) -> Floats:
        left, right = self._nets(radius)
        return self._multiply(all_rows(*[left.points()] * self.rank, right.points()))

    def nearest(self, member: Floats, radius: float) -> Floats:
        left, right = self._nets(radius)
        matrix = member.reshape(self.rows, self.columns) / self.radius
        basis = np.linalg.svd(matrix)[0].T[: self.rank]
        factors = [*map(left.nearest, basis), right.nearest((basis @ matrix).ravel())]
        return np.asarray(self._multiply(np.concatenate(factors)[None])[0])

    def sample(self, rng: np.random.Generator) -> Floats:
        matrix = rng.normal(size=(self.rows, self.rank)) @ rng.normal(size=(self.rank, self.columns))
        return direction(matrix.ravel()) * self.radius * min(1.0, 2 * rng.random())

    def contains(self, member: Floats) -> bool:
        rank = np.linalg.matrix_rank(member.reshape(self.rows, self.columns), tol=self.radius * MEMBER_LEEWAY)
        return super().contains(member) and bool(rank <= self.rank)

    def check(self, batch: Batch) -> None:
        refuse_offsets(batch, "LowRank")
        super().check(batch)


@dataclass(frozen=True, eq=False)
class Finite(LinearClass):
    """The rows of `members`. With one-hot features, each row is any table of rewards."""

    members: Floats
    gap_range: float = 1.0
    dimension: int = field(init=False, repr=False)
    radius: float = field(init=False, repr=False)

    def __post_init__(self) -> None:
        members = numbers(self.members, "members").copy()
        if members.ndim != 2 or not members.size or not within(members, -1e50, 1e50):
            raise HedgingError("members must be a table of numbers within ±1e50, with one reward in each row")
        self._check_sizes("gap_range")
        members.flags.writeable = False
        self._set(
            members=members, dimension=members.shape[1], radius=float(np.linalg.norm(members, axis=1).max())
        )

    def cover_size(self, radius: float) -> int:
        return len(self.members)

    def cover(self, radius: float) -> Floats:
        return self.members

    def nearest(self, member: Floats, radius: float) -> Floats:
        return np.asarray(self.members[np.linalg.norm(self.members - member, axis=1).argmin()])

    def sample(self, rng: np.random.Generator) -> Floats:
        return np.asarray(self.members[rng.integers(len(self.members))])

    def contains(self, member: Floats) -> bool:
        return bool(np.linalg.norm(self.nearest(member, 0) - member) <= self.radius * MEMBER_LEEWAY)

    def check(self, batch: Batch) -> None:
        for position, items in enumerate(batch.menus()):
            check_gaps(position, self.gaps(self.members, items), self.gap_range)
