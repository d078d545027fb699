"""Names for array types, and the checks that a saved array passes before a kernel may index by it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hedging.errors import HedgingError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
State = dict[str, NDArray[Any]]


def nest(prefix: str, state: Mapping[str, NDArray[Any]]) -> State:
    return {f"{prefix}.{name}": array for name, array in state.items()}


def unnest(prefix: str, state: State) -> State:
    start = f"{prefix}."
    return {name.removeprefix(start): array for name, array in state.items() if name.startswith(start)}


def stored(state: State, name: str, dtype: type, *shape: int | None) -> NDArray[Any]:
    """Return the saved array `name`, if it has this type and shape. None stands for any length."""
    array = state[name]
    fits = array.ndim == len(shape) and all(n in (None, m) for n, m in zip(shape, array.shape, strict=True))
    intact(fits and array.dtype == dtype and (array.dtype.kind != "f" or np.isfinite(array).all()), name)
    return np.asarray(array, order="C")


def within(array: NDArray[Any], low: float, high: float) -> bool:
    """Whether every entry is at least `low` and less than `high`."""
    return array.size == 0 or bool(low <= array.min() and array.max() < high)


def intact(condition: object, name: str) -> None:
    if not condition:
        raise HedgingError(f"the array {name!r} does not fit the rest")
