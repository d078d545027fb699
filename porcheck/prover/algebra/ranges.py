"""Interval arithmetic with exact, open and infinite ends.

A range holds every value that an expression takes where it is defined, and says nothing of where that is.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from porcheck.prover.algebra.expr import Atom, Expr, Kind, Monomial, Rational
from porcheck.prover.algebra.numeric import Ball, Point, ball

End = Fraction | int | float  # a float is infinite
_MAX_BITS = 2_000
_KEPT_BITS = 128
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


POSITIVE, NONNEGATIVE, _JUST_ZERO = Range(0), closed(0, math.inf), closed(0, 0)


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
    if k.denominator == 1 and max(end.numerator, end.denominator).bit_length() * k <= _MAX_BITS:
        return closed(end ** int(k), end ** int(k))
    return enclosing(ball(end) ** ball(k))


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
    # Short ends keep the arithmetic quick, and a close call goes to the balls anyway.
    spare = max(mantissa.bit_length() - _KEPT_BITS, 0)
    mantissa, exponent = mantissa >> spare, exponent + spare
    return mantissa << exponent if exponent >= 0 else Fraction(mantissa, 1 << -exponent)


class Box:
    """Ranges that some atoms are known to lie in. `constant` encloses a sum or integral without symbols."""

    def __init__(self, known: Mapping[Atom, Range], constant: Callable[[Atom], Range] | None = None) -> None:
        self.known = dict(known)
        self._constant = constant
        self._cache: dict[Atom, Range] = {}
        self._monomials: dict[Monomial, Range] = {}

    def __call__(self, expr: Expr) -> Range:
        result = _JUST_ZERO
        for m, c in expr.terms.items():
            if m not in self._monomials:
                powers = (self.of_atom(a).power(k) for a, k in m)
                self._monomials[m] = reduce(Range.times, powers) if m else closed(1, 1)
            result = result.plus(self._monomials[m].scaled(c.numerator if c.denominator == 1 else c))
        return result

    def of_atom(self, a: Atom) -> Range:
        if a not in self._cache:
            found = self._computed(a).meet(self.known.get(a, Range()))
            self._cache[a] = Range() if found.is_empty else found
        return self._cache[a]

    def _computed(self, a: Atom) -> Range:
        if not a.symbols and (direct := enclosing(Point({})(a.expr))).is_bounded:
            return direct
        match a.kind:
            case Kind.SYMBOL if a.is_natural:
                return NONNEGATIVE
            case Kind.LOG:
                return self(a.arg).log()
            case Kind.EXP:
                return self(a.arg).exp()
            case Kind.GROUP:
                return self(a.arg)
            case Kind.FLOOR:
                return self(a.arg).plus(Range(-1, 0, True, False)).rounded()
            case Kind.PARITY:
                return closed(-1, 1)
            case Kind.LOG_FACTORIAL:
                return POSITIVE if self(a.arg).low > 1 else NONNEGATIVE
            case Kind.BINOMIAL:
                return closed(int(self(a.args[0] - a.args[1]).low >= 0), math.inf)
            case Kind.SUM | Kind.INTEGRAL:
                enclosed = self._constant(a) if self._constant and not a.symbols else Range()
                return enclosed.meet(self._sign_of_total(a))
        return Range()

    def _sign_of_total(self, a: Atom) -> Range:
        high = self(a.args[2]).high if a.args[2:] else math.inf
        outer = {s: self.of_atom(s) for s in a.symbols - {a.var}}
        if a.var in a.symbols:
            return Range()
        body = Box({**outer, a.var: closed(self(a.args[1]).low, high)})(a.arg)
        nonempty = not a.args[2:] or self(a.args[2] - a.args[1]).is_above(a.kind == Kind.INTEGRAL)
        for side, values in ((1, body), (-1, body.negated())):
            if values.is_above(False):
                signed = POSITIVE if nonempty and values.is_above(True) else NONNEGATIVE
                return signed if side > 0 else signed.negated()
        return Range()

    def narrow(self, expr: Expr, allowed: Range) -> None:
        """Record what follows for the atoms of `expr` from its value lying in `allowed`."""
        for a in expr.atoms:
            groups = expr.collect(a.__eq__)
            rest = groups.pop((), None)
            if len(groups) > 1:
                continue
            ((((_, k),), coefficient),) = groups.items()
            scale = self(coefficient)
            if scale.is_above(True) or scale.negated().is_above(True):
                target = allowed.plus(self(rest).negated()) if rest else allowed
                self._narrow_power(a, k, target.times(scale.inverse()))

    def _narrow_power(self, a: Atom, k: Rational, target: Range) -> None:
        if k != 1:
            root = target.meet(POSITIVE if k < 0 else NONNEGATIVE).power(1 / Fraction(k))
            if k.denominator > 1 or self.of_atom(a).low >= 0:
                target = root
            elif k % 2 == 0:
                target = closed(-root.high, root.high)
            else:
                return
        before = self.known.get(a, Range())
        after = before.meet(target.rounded() if a.is_integer else target)
        if after != before:
            self.known[a] = after
            self._cache.clear()
            self._monomials.clear()
            if a.kind in (Kind.LOG, Kind.EXP):
                self.narrow(a.arg, after.exp() if a.kind == Kind.LOG else after.log())
            elif a.kind == Kind.GROUP:
                self.narrow(a.arg, after)
