"""Interval arithmetic with exact, open and infinite ends.

A range holds every value that an expression takes where it is defined, and says nothing of where that is.
flint's working precision bears on how narrow a range is, and never on whether it is right.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq, fmpz

Ball = Any
Rational = Fraction | int
End = Fraction | int | float  # a float is infinite
_MAX_BITS = 2_000
_GUARD_BITS = 64
_HUGE = 2**_MAX_BITS


class Range(NamedTuple):
    low: End = -math.inf
    high: End = math.inf
    low_open: bool = True
    high_open: bool = True

    @property
    def is_empty(self) -> bool:
        return self.low > self.high or (self.low == self.high and (self.low_open or self.high_open))

    @property
    def is_bounded(self) -> bool:
        return not (isinstance(self.low, float) or isinstance(self.high, float))

    def has(self, value: Rational) -> bool:
        low, high = self.low, self.high
        return (isinstance(low, float) or (low < value if self.low_open else low <= value)) and (
            isinstance(high, float) or (value < high if self.high_open else value <= high)
        )

    def is_above(self, strict: bool) -> bool:
        return self.low > 0 or (self.low == 0 and (self.low_open or not strict))

    def negated(self) -> Range:
        return Range(-self.high, -self.low, self.high_open, self.low_open)

    def plus(self, other: Range) -> Range:
        low, high = _sum(self.low, other.low), _sum(self.high, other.high)
        return Range(low, high, self.low_open or other.low_open, self.high_open or other.high_open)

    def scaled(self, factor: Rational) -> Range:
        if factor.numerator < 0:
            return self.negated().scaled(-factor)
        low, high = (end if isinstance(end, float) else end * factor for end in (self.low, self.high))
        return Range(low, high, self.low_open, self.high_open)

    def times(self, other: Range) -> Range:
        corners = [_corner(*a, *b) for a in self._ends() for b in other._ends()]
        low, low_open = min(corners)
        high, high_closed = max((value, not is_open) for value, is_open in corners)
        return Range(low, high, low_open, not high_closed)

    def _ends(self) -> tuple[tuple[End, bool], ...]:
        return (self.low, self.low_open), (self.high, self.high_open)

    def meet(self, other: Range) -> Range:
        low, low_open = max((self.low, self.low_open), (other.low, other.low_open))
        high, high_closed = min((self.high, not self.high_open), (other.high, not other.high_open))
        return Range(low, high, low_open, not high_closed)

    def rounded(self) -> Range:
        """To the integers in it."""
        low, high = self.low, self.high
        if not isinstance(low, float):
            low = math.floor(low) + 1 if self.low_open else math.ceil(low)
        if not isinstance(high, float):
            high = math.ceil(high) - 1 if self.high_open else math.floor(high)
        return closed(low, high)

    def power(self, k: Rational) -> Range:
        if k == 1:
            return self
        if k < 0:
            return self.power(-k).inverse()
        if k.denominator > 1 or self.low >= 0:
            return self.meet(NONNEGATIVE)._rising(lambda end: _end_power(end, k), 0)
        left = self.negated().meet(NONNEGATIVE).power(k)
        if self.high <= 0:
            return left.negated() if k % 2 else left
        right = self.meet(NONNEGATIVE).power(k)
        if k % 2:
            return Range(-left.high, right.high, left.high_open, right.high_open)
        return closed(0, max(left.high, right.high))

    def inverse(self) -> Range:
        if self.is_empty or self.low < 0 < self.high or self.low == self.high == 0:
            return Range()
        if self.high <= 0:
            return self.negated().inverse().negated()
        low = 0 if isinstance(self.high, float) else 1 / Fraction(self.high)
        high = 1 / Fraction(self.low) if self.low else math.inf
        return Range(low, high, self.high_open, self.low_open or not self.low)

    def exp(self) -> Range:
        return self._rising(_end_exp, 0).meet(POSITIVE)

    def log(self) -> Range:
        return self.meet(POSITIVE)._rising(lambda end: enclosing(ball(end).log()), -math.inf)

    def _rising(self, function: Callable[[Rational], Range], bottom: End) -> Range:
        """The image under a strictly rising function that is unbounded above."""
        if self.is_empty:
            return Range()
        low = bottom if isinstance(self.low, float) else max(bottom, function(self.low).low)
        high = math.inf if isinstance(self.high, float) else function(self.high).high
        return Range(low, high, self.low_open or low == -math.inf, self.high_open or high == math.inf)


def closed(low: End, high: End) -> Range:
    return Range(low, high, isinstance(low, float), isinstance(high, float))


POSITIVE, NONNEGATIVE, JUST_ZERO = Range(0), closed(0, math.inf), closed(0, 0)


def _sum(a: End, b: End) -> End:
    return a if isinstance(a, float) else b if isinstance(b, float) else a + b


def _corner(a: End, a_open: bool, b: End, b_open: bool) -> tuple[End, bool]:
    if a == 0 or b == 0:
        return 0, not ((a == 0 and not a_open) or (b == 0 and not b_open))
    if isinstance(a, float) or isinstance(b, float):
        return (math.inf if (a > 0) == (b > 0) else -math.inf), True
    return a * b, a_open or b_open


def _end_exp(end: Rational) -> Range:
    return closed(_HUGE, math.inf) if end > _MAX_BITS else enclosing(ball(end).exp())


def _end_power(end: Rational, k: Rational) -> Range:
    if not end:
        return closed(0, 0)
    if k.denominator <= _MAX_BITS and max(end.numerator, end.denominator).bit_length() * k <= _MAX_BITS:
        root = Fraction(*(int(fmpz(n).root(k.denominator)) for n in (end.numerator, end.denominator)))
        if root**k.denominator == end:
            return closed(root**k.numerator, root**k.numerator)
    return enclosing(ball(end) ** ball(k))


def ball(value: Rational) -> Ball:
    return arb(value.numerator if value.denominator == 1 else fmpq(value.numerator, value.denominator))


def enclosing(value: Ball) -> Range:
    if not value.is_finite():
        return Range()
    return closed(_rounded_down(value.lower()), -_rounded_down(-value.upper()))


def _rounded_down(exact: Ball) -> End:
    mantissa, exponent = map(int, exact.man_exp())
    magnitude = exponent + mantissa.bit_length()
    if magnitude > _MAX_BITS:
        return _HUGE // 2 if mantissa > 0 else -math.inf
    if magnitude < -_MAX_BITS:
        return 0 if mantissa > 0 else Fraction(-1, _HUGE)
    # Short ends keep the arithmetic quick.
    spare = max(mantissa.bit_length() - max(ctx.prec - _GUARD_BITS, _GUARD_BITS), 0)
    mantissa, exponent = mantissa >> spare, exponent + spare
    return mantissa << exponent if exponent >= 0 else Fraction(mantissa, 1 << -exponent)
