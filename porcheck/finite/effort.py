"""A count of work, so that a search stops at the same place on every machine."""

import math
from collections.abc import Callable
from functools import lru_cache

from porcheck.kernel.terms import Over, Term

_UNITS_BETWEEN_TICKS = 2_000


class ExhaustedError(Exception):
    """The work allowed is used up."""


class Effort:
    """A unit is about one operation of a term. `tick` is called now and then, and may raise."""

    def __init__(self, limit: float = math.inf, tick: Callable[[], None] | None = None) -> None:
        self.limit, self.spent = limit, 0
        self._tick, self._next_tick = tick, 0

    def spend(self, units: int) -> None:
        self.spent += units
        if self.spent > self.limit:
            raise ExhaustedError
        if self._tick and self.spent >= self._next_tick:
            self._next_tick = self.spent + _UNITS_BETWEEN_TICKS
            self._tick()


@lru_cache(maxsize=4096)
def operations(term: Term, range_length: int) -> int:
    """What a term costs to evaluate, if each of its sums has that many members."""
    inner = sum(operations(child, range_length) for child in term.children)
    return 1 + inner * (range_length if isinstance(term, Over) else 1)
