"""Numbering of equal things, for work on arrays."""

from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.intp]
Flags = NDArray[np.bool_]


def numbered(keys: Iterable[Hashable]) -> tuple[Numbers, list[int]]:
    """A number for each key, equal keys sharing one, and the place where each number first appears."""
    numbers: dict[Hashable, int] = {}
    codes = np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)
    return codes, np.unique(codes, return_index=True)[1].tolist()


def packed_rows(flags: Flags) -> list[bytes]:
    return [row.tobytes() for row in np.packbits(flags, axis=1)]
