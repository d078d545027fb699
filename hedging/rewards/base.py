"""What the vote and the audit need to know about a class of rewards."""

from abc import ABC, abstractmethod

import numpy as np

from hedging.arrays import Floats
from hedging.errors import BadMenu, number, whole
from hedging.menus import Batch

LEEWAY = 1 + 1e-12  # A declared limit may be exceeded by this factor, for rounding.
MEMBER_LEEWAY = 1e-9
MOST_DIMENSIONS = 10_000


class RewardClass(ABC):
    """Rewards indexed by vectors of parameters, with gaps of at most `gap_range` on every allowed menu.

    A `radius` below is a distance between gap functions, as a share of `gap_range`.
    """

    dimension: int  # Features of an item.
    parameters: int  # The length of a member.
    gap_range: float

    @abstractmethod
    def rewards(self, parameters: Floats, menu: Floats) -> Floats:
        """The (n, k) rewards that n members give to k items, before offsets."""

    @abstractmethod
    def cover_size(self, radius: float) -> int:
        """The length of `cover(radius)`, found without building it."""

    @abstractmethod
    def cover(self, radius: float) -> Floats:
        """Members, one in each row, such that every member has one of them within `radius`."""

    @abstractmethod
    def nearest(self, member: Floats, radius: float) -> Floats:
        """A row of `cover(radius)` that is within `radius` of `member`."""

    @abstractmethod
    def sample(self, rng: np.random.Generator) -> Floats:
        """A random member."""

    @abstractmethod
    def contains(self, member: Floats) -> bool:
        """Whether these parameters, of the right length, name a member."""

    def check(self, batch: Batch) -> None:
        """Refuse a menu on which the cover or the gap range could fail. By default offsets are refused."""
        refuse_offsets(batch, type(self).__name__)

    def _set(self, **fields: object) -> None:
        for name, value in fields.items():
            object.__setattr__(self, name, value)

    def _check_sizes(self, *names: str) -> None:
        """Also make them plain floats: arithmetic in a narrower type could leave holes in a cover."""
        self._set(**{name: number(name, getattr(self, name), 1e-50, 1e50) for name in names})

    def _check_counts(self, *names: str) -> None:
        """Also make them plain integers, whose powers cannot overflow."""
        self._set(**{name: whole(name, getattr(self, name), 1, MOST_DIMENSIONS) for name in names})

    def representative(self, member: Floats) -> Floats:
        """The member that the cover approximates in place of `member`.

        Its gaps are those of `member` times a constant of at least 1, so its bounds carry over.
        """
        return member

    def gaps(self, parameters: Floats, items: Floats) -> Floats:
        """The (n, k) gaps, for items that have their offsets in a last column."""
        rewards = self.rewards(parameters, items[:, :-1]) + items[:, -1]
        return np.asarray(rewards.max(axis=1, keepdims=True) - rewards)


def check_gaps(position: int, gaps: Floats, gap_range: float) -> None:
    if not gaps.max() <= gap_range * LEEWAY:
        raise BadMenu(
            position, f"a member has a gap of {gaps.max():.13g}, beyond the declared gap_range {gap_range:g}"
        )


def refuse_offsets(batch: Batch, owner: str) -> None:
    """Offsets that are equal throughout a menu change no gap, and pass."""
    offsets = batch.items[:, -1]
    differ = offsets != batch.spread(offsets[batch.starts[:-1]])
    batch.refuse(differ, f"{owner} takes no offsets, since its guarantee does not cover them")
