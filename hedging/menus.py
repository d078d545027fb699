"""Menus as callers give them, checked and laid end to end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hedging.arrays import Floats, Ints
from hedging.errors import BadMenu, HedgingError

NONE = -1  # In place of advice, or of a demonstration.
LARGEST = 1e100  # Sums of squares stay finite.
BATCH_ROWS = 1 << 14  # A long run is copied this much at a time.

Several = ArrayLike | Sequence[ArrayLike]


class Batch(NamedTuple):
    """Consecutive menus. Each row of `items` holds an item's features and then its offset."""

    items: Floats
    starts: Ints

    @classmethod
    def single(cls, items: Floats) -> "Batch":
        return cls(items, np.array([0, len(items)]))

    @property
    def rounds(self) -> int:
        return len(self.starts) - 1

    def menu(self, position: int) -> Floats:
        return self.items[self.starts[position] : self.starts[position + 1]]

    def menus(self) -> Iterator[Floats]:
        return map(self.menu, range(self.rounds))

    def part(self, first: int, last: int) -> "Batch":
        starts = self.starts[first : last + 1]
        return Batch(self.items[starts[0] : starts[-1]], starts - starts[0])

    def picked(self, indices: Ints) -> Floats:
        """One item of each menu."""
        return self.items.take(self.starts[:-1] + indices, axis=0)

    def spread(self, values: Floats | Ints) -> Floats:
        """Repeat each menu's value for each of its items."""
        return np.repeat(np.asarray(values, dtype=np.float64), np.diff(self.starts), axis=0)

    def best(self, scores: Floats) -> Ints:
        """The first item of each menu that has its highest score."""
        firsts = self.starts[:-1]
        winners = np.flatnonzero(scores == self.spread(np.maximum.reduceat(scores, firsts)))
        return np.asarray(winners[np.searchsorted(winners, firsts)] - firsts)

    def refuse(self, broken: ArrayLike, reason: str) -> None:
        """Raise for the menu of the first item that is marked in `broken`."""
        rows = np.flatnonzero(broken)
        if rows.size:
            raise BadMenu(int(np.searchsorted(self.starts, rows[0], side="right")) - 1, reason)


@dataclass(frozen=True)
class Menus:
    """Any number of menus. Where it can, this holds a view of the caller's arrays."""

    features: Floats
    offsets: Floats | None
    starts: Ints

    @classmethod
    def read(cls, menus: "Several | Menus", offsets: Several | None, dimension: int) -> "Menus":
        """Accept a (rounds, k, d) array, or a sequence of (k, d) arrays in which k may vary."""
        if isinstance(menus, Menus):
            return menus
        features, sizes = _join(menus, "the menu", (dimension,))
        starts = np.concatenate([[0], np.cumsum(sizes)])
        if offsets is None:
            return cls(features, None, starts)
        shifts, counts = _join(offsets, "the offsets", ())
        if len(counts) != len(sizes):
            raise HedgingError(f"there are {len(sizes)} menus, but offsets for {len(counts)}")
        for position in np.flatnonzero(counts != sizes)[:1]:
            raise BadMenu(position, f"the menu has {sizes[position]} items, but {counts[position]} offsets")
        return cls(features, shifts, starts)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def part(self, first: int, last: int) -> "Menus":
        rows = slice(self.starts[first], self.starts[last])
        offsets = None if self.offsets is None else self.offsets[rows]
        return Menus(self.features[rows], offsets, self.starts[first : last + 1] - rows.start)

    def batch(self) -> Batch:
        """A copy, in the layout that the kernels take."""
        items = np.empty((len(self.features), self.features.shape[1] + 1))
        for column in range(self.features.shape[1]):  # Much faster than one copy with a short inner loop.
            items[:, column] = self.features[:, column]
        items[:, -1] = 0.0 if self.offsets is None else self.offsets
        return Batch(items, self.starts)

    def batches(self) -> Iterator[tuple[slice, Batch]]:
        first = 0
        while first < len(self):
            last = min(int(self.starts.searchsorted(self.starts[first] + BATCH_ROWS)), len(self))
            yield slice(first, last), self.part(first, last).batch()
            first = last

    def indices(self, name: str, values: ArrayLike) -> Ints:
        """Check that `values` holds one index into each menu."""
        try:
            indices = np.asarray(values)
        except ValueError:
            raise HedgingError(f"{name} must be a flat sequence, with one index for each menu") from None
        if indices.shape != (len(self),):
            raise HedgingError(
                f"{name} must hold one index for each of {len(self)} menus, not {indices.shape}"
            )
        if indices.size and indices.dtype.kind not in "iu":
            raise HedgingError(f"{name} must hold integers, not {indices.dtype}")
        sizes = np.diff(self.starts)
        for at in np.flatnonzero((indices < 0) | (indices >= sizes))[:1]:
            raise BadMenu(at, f"{name} must be an integer from 0 to {sizes[at] - 1}, not {indices[at]}")
        return indices.astype(np.int64)


def numbers(values: object, name: str) -> Floats:
    if np.ma.is_masked(values):  # Converting it would silently bring the masked entries back.
        raise HedgingError(f"{name} must have no masked entries; give ragged menus as a list of arrays")
    try:
        array = np.asarray(values)
        if array.dtype.kind in "biufO":
            return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        pass
    raise HedgingError(f"{name} must be a rectangular array of real numbers")


def _join(parts: Several, name: str, row: tuple[int, ...]) -> tuple[Floats, Ints]:
    """Lay arrays end to end, and return their lengths too."""
    if isinstance(parts, np.ndarray) and parts.dtype != object and parts.ndim > 1 and len(parts):
        _part(0, parts[0], name, row)
        joined, sizes = numbers(parts, name).reshape(-1, *row), np.full(len(parts), parts.shape[1])
    else:
        if not isinstance(parts, Sequence | np.ndarray) or getattr(parts, "ndim", 1) == 0:
            raise HedgingError(f"expected a sequence with {name} of each round, not {type(parts).__name__}")
        arrays = [_part(position, part, name, row) for position, part in enumerate(parts)]
        joined = np.concatenate([np.empty((0, *row)), *arrays])
        sizes = np.array([len(array) for array in arrays], dtype=np.int64)
    if joined.size and not (joined.min() >= -LARGEST and joined.max() <= LARGEST):
        place = tuple(np.argwhere(~(np.abs(joined) <= LARGEST))[0])
        position = int(np.searchsorted(np.cumsum(sizes), place[0], side="right"))
        item, value = place[0] - sizes[:position].sum(), str(joined[place]).replace("nan", "NaN")
        reason = f"item {item} of {name} holds {value}; numbers must be finite and within ±{LARGEST:g}"
        raise BadMenu(position, reason)
    return joined, sizes


def _part(position: int, part: object, name: str, row: tuple[int, ...]) -> Floats:
    try:
        array = numbers(part, name)
    except HedgingError as error:
        raise BadMenu(position, str(error)) from None
    if array.ndim and not len(array):
        raise BadMenu(position, f"{name} must not be empty")
    if array.ndim == 0 or array.shape[1:] != row:
        wanted = f"(items, {row[0]}), for dimension {row[0]}" if row else "(items,)"
        raise BadMenu(position, f"{name} must have shape {wanted}, not {array.shape}")
    return array
