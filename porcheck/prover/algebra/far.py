"""The sign of an expression in one variable from some point on, by an expansion with explicit remainders.

A value is a sum of scales x^a log(x)^b log(log(x))^c, each times some function of x that stays in a range.
Unlike the expansions of `series`, which hold only eventually, this one holds from `start` on.
"""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce

from porcheck.kernel.ranges import POSITIVE, Range, ball, closed, enclosing
from porcheck.prover.algebra.boxes import Box
from porcheck.prover.algebra.expr import (
    ZERO,
    Atom,
    Expr,
    Kind,
    Rational,
    UnsupportedError,
    atom,
    exponent_of,
    monomial,
)
from porcheck.prover.algebra.numeric import Point

NEAREST_START = 16  # from here on, log(log(x)) is above 1
_MAX_TERMS = 6
_ORDER = 4
_GRAIN = 16

Scale = tuple[Rational, ...]
Value = dict[Scale, Range]
_UNIT: Scale = (0, 0, 0)
_POWER, _LOG, _LOG_LOG = (1, 0, 0), (0, 1, 0), (0, 0, 1)
_ZERO, _ONE = closed(0, 0), closed(1, 1)


def far_range(expr: Expr, x: Atom, start: int, constants: Box) -> Range:
    """The range, for x at least `start`, of the expression over something positive."""
    far = _Far(x, start, constants)
    try:
        value = far.of(_without_growth_in_logs(expr, Point({x: start})))
    except UnsupportedError:
        return Range()
    return far.over(value, max(value, default=_UNIT))


def _without_growth_in_logs(expr: Expr, point: Point) -> Expr:
    """log(exp(u) + v) becomes u + log(1 + v*exp(-u)), for the exponential that is largest at the point."""
    for a in (a for a in expr.atoms if a.kind == Kind.LOG and a.symbols):
        exponentials = a.arg.collect(lambda b: b.kind == Kind.EXP and bool(b.symbols))
        largest = max(exponentials, key=lambda m: float(point(exponent_of(m))))
        groups = expr.collect(a.__eq__)
        if largest and groups.keys() <= {(), ((a, 1),)}:
            rest = atom(Kind.LOG, a.arg * monomial(largest) ** -1).expr
            expr += groups.get(((a, 1),), ZERO) * (exponent_of(largest) + rest - a.expr)
    return expr


def _raised(scale: Scale, k: Rational) -> Scale:
    return tuple(a * k for a in scale)


def _joined(first: Scale, second: Scale) -> Scale:
    return tuple(a + b for a, b in zip(first, second, strict=True))


class _Far:
    def __init__(self, x: Atom, start: int, constants: Box) -> None:
        self._constants = constants
        self._bases = (ball(start), ball(start).log(), ball(start).log().log())
        self._atoms: dict[Atom, Value] = {x: {_POWER: _ONE}}

    def _values_of(self, scale: Scale) -> Range:
        """A scale is monotone if its first exponent outweighs the later ones in its log's derivative."""
        if scale == _UNIT:
            return _ONE
        if scale > _UNIT:
            return self._values_of(_raised(scale, -1)).inverse().meet(POSITIVE)
        a, b, c = map(ball, scale)
        later = b + c.max(0) / self._bases[2]
        if scale[:2] != (0, 0) and not (a + later.max(0) / self._bases[1] if scale[0] else later) <= 0:
            return POSITIVE
        top = enclosing(math.prod(base**k for base, k in zip(self._bases, (a, b, c), strict=True))).high
        return closed(0, top).meet(POSITIVE)

    def over(self, value: Value, scale: Scale) -> Range:
        inverse = _raised(scale, -1)
        parts = (c.times(self._values_of(_joined(s, inverse))) for s, c in value.items())
        return reduce(Range.plus, parts, _ZERO)

    def _sum(self, terms: Iterable[tuple[Scale, Range]]) -> Value:
        sums: Value = {}
        for scale, c in terms:
            sums[scale] = sums.get(scale, _ZERO).plus(c)
        scales = sorted((scale for scale, c in sums.items() if c != _ZERO), reverse=True)
        value = {scale: sums[scale] for scale in scales[:_MAX_TERMS]}
        if rest := scales[_MAX_TERMS:]:
            value[rest[0]] = self.over({scale: sums[scale] for scale in rest}, rest[0])
        return value

    def _times(self, first: Value, second: Value) -> Value:
        return self._sum((_joined(s, t), c.times(d)) for s, c in first.items() for t, d in second.items())

    def of(self, expr: Expr) -> Value:
        terms: list[tuple[Scale, Range]] = []
        for m, c in expr.collect(lambda a: bool(a.symbols)).items():
            exponent = exponent_of(m)
            factors = [self._power(self._atom(a), k) for a, k in m if a.kind != Kind.EXP]
            factors += [self._exp(self.of(exponent))] if exponent else []
            terms += reduce(self._times, factors, {_UNIT: self._constants(c)}).items()
        return self._sum(terms)

    def _atom(self, a: Atom) -> Value:
        if a not in self._atoms:
            if a.kind not in (Kind.LOG, Kind.GROUP):
                raise UnsupportedError("a term is not elementary")
            self._atoms[a] = self._log(self.of(a.arg)) if a.kind == Kind.LOG else self.of(a.arg)
        return self._atoms[a]

    def _lead(self, value: Value, positive: bool) -> tuple[Scale, Range, Value]:
        """s, c and v such that the value is c*s*(1 + v)."""
        scale = max(value, default=_UNIT)
        c = value.get(scale, _ZERO)
        if not c.is_bounded or not (c.low > 0 or (c.high < 0 and not positive)):
            raise UnsupportedError("no term leads")
        rest = {s: d for s, d in value.items() if s != scale}
        return scale, c, self._times(rest, {_raised(scale, -1): c.inverse()})

    def _taylor(
        self, small: Value, coefficient: Callable[[int], Fraction], last: Callable[[Range], Range]
    ) -> Value:
        """`last` gives the last coefficient's factor in Lagrange's remainder, between 0 and `small`."""
        values = self.over(small, _UNIT)
        if not values.is_bounded:
            raise UnsupportedError("a remainder is unbounded")
        remainder = last(closed(min(values.low, 0), max(values.high, 0)))
        result: Value = {_UNIT: remainder.scaled(coefficient(_ORDER)) if coefficient(_ORDER) else _ZERO}
        for c in map(coefficient, reversed(range(_ORDER))):
            result = self._sum((*self._times(result, small).items(), (_UNIT, closed(c, c))))
        return result

    def _power(self, value: Value, k: Rational) -> Value:
        if k.denominator == 1 and 0 < k <= _ORDER:
            return reduce(self._times, [value] * int(k))
        scale, c, small = self._lead(value, positive=k.denominator > 1)
        binomials = self._taylor(
            small,
            lambda i: math.prod((Fraction(k - j, j + 1) for j in range(i)), start=Fraction(1)),
            lambda between: _around_one(between).power(k - _ORDER),
        )
        return self._times({_raised(scale, k): c.power(k)}, binomials)

    def _log(self, value: Value) -> Value:
        (a, b, triple), c, small = self._lead(value, positive=True)
        if triple:
            raise UnsupportedError("logs nest too deeply")
        series = self._taylor(
            small,
            lambda i: Fraction((-1) ** (i + 1), i) if i else Fraction(0),
            lambda between: _around_one(between).power(-_ORDER),
        )
        return self._sum(((_LOG, closed(a, a)), (_LOG_LOG, closed(b, b)), (_UNIT, c.log()), *series.items()))

    def _exp(self, value: Value) -> Value:
        small = {s: c for s, c in value.items() if s < _UNIT}
        large = {s: c for s, c in value.items() if s > _UNIT}
        exact = [
            large.pop(s).low if s in large and large[s].low == large[s].high else 0 for s in (_LOG, _LOG_LOG)
        ]
        rate = self.over(large, _LOG).high
        if isinstance(rate, float):
            raise UnsupportedError("an exponential grows")
        # What is left of the large terms gives at most a power.
        scale = (Fraction(exact[0]) + Fraction(math.ceil(rate * _GRAIN), _GRAIN), Fraction(exact[1]), 0)
        c = value.get(_UNIT, _ZERO).exp().times(closed(0, 1).meet(POSITIVE) if large else _ONE)
        return self._times(
            {scale: c}, self._taylor(small, lambda i: Fraction(1, math.factorial(i)), Range.exp)
        )


def _around_one(offsets: Range) -> Range:
    if offsets.low <= -1:
        raise UnsupportedError("a remainder is too large")
    return offsets.plus(_ONE)
