"""The errors that bad input raises, and the checks on plain numbers."""

import math
from contextlib import suppress
from numbers import Integral, Real


class HedgingError(ValueError):
    """Input that cannot be used. The message names the cause and the place."""


class OutOfOrder(HedgingError, RuntimeError):
    """`update` was called with no prediction waiting for it."""


class TooLarge(HedgingError):
    """The vote would not fit in the memory that it was given."""


class Unexplained(HedgingError):
    """The hard update would delete every proxy."""


class BadMenu(HedgingError):
    """One menu of several cannot be used. Whoever knows its place in the run adds that."""

    def __init__(self, position: int, reason: str, kind: type[HedgingError] = HedgingError) -> None:
        super().__init__(reason)
        self.position = position
        self.kind = kind


def unexplained(position: int) -> BadMenu:
    return BadMenu(
        position,
        "no proxy explains this demonstration together with the earlier ones; "
        "if the demonstrator makes mistakes, use the soft update (such as gamma=0.25)",
        Unexplained,
    )


def number(
    name: str, value: object, low: float = 0, high: float = math.inf, *, closed: bool = False
) -> float:
    """Return `value` if it is finite and between the limits, which count only if `closed`."""
    if isinstance(value, Real) and not isinstance(value, bool):
        with suppress(OverflowError):
            result = float(value)
            if math.isfinite(result) and (low <= result <= high if closed else low < result < high):
                return result
    wanted = f"at least {low:g}" if closed else f"above {low:g}"
    if high < math.inf:
        wanted += f" and {'at most' if closed else 'below'} {high:g}"
    raise HedgingError(f"{name} must be a finite number {wanted}, not {value!r}")


def whole(name: str, value: object, low: int = 1, high: float = math.inf) -> int:
    """Return `value` if it is an integer from `low` to `high`."""
    if isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    wanted = f"from {low} to {high}" if high < math.inf else f"of at least {low}"
    raise HedgingError(f"{name} must be an integer {wanted}, not {value!r}")
