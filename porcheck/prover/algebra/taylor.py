"""The range of an expression in one variable over a cell, by Taylor's theorem in ball arithmetic."""

from fractions import Fraction
from typing import Any

from flint import arb, arb_series, ctx

from porcheck.kernel.ranges import Ball, Range, ball, enclosing
from porcheck.prover.algebra.boxes import Box
from porcheck.prover.algebra.expr import Atom, Expr, Kind, Rational
from porcheck.prover.algebra.numeric import NAN, ball_power

_ORDER = 9  # by default, flint caps a series at 10 terms
MAX_ZERO_ORDER = _ORDER


class _SingularError(Exception):
    pass


def taylor_range(expr: Expr, x: Atom, low: Fraction, high: Fraction, constants: Box) -> Range:
    return _expanded(expr, x, (low + high) / 2, ball((high - low) / 2) * arb(0, 1), 0, constants)


def taylor_range_from_zero(
    expr: Expr, x: Atom, zero: Fraction, width: Fraction, order: int, constants: Box
) -> Range:
    """The range of expr/|x - zero|^order on one side of a point where that many Taylor coefficients are 0."""
    values = _expanded(expr, x, zero, arb(0).union(ball(width)), order, constants)
    return values.negated() if width < 0 and order % 2 else values


def _expanded(expr: Expr, x: Atom, centre: Fraction, spread: Ball, skipped: int, constants: Box) -> Range:
    try:
        result = _Jets(x, ball(centre) + spread, constants).coefficients(expr)[_ORDER]
        at_centre = _Jets(x, ball(centre), constants).coefficients(expr)
    except _SingularError:
        return Range()
    for coefficient in reversed(at_centre[skipped:_ORDER]):
        result = result * spread + coefficient
    return enclosing(result)


def ball_of(values: Range) -> Ball:
    if isinstance(values.low, float) or isinstance(values.high, float):
        return NAN
    return ball(values.low).union(ball(values.high))


class _Jets:
    def __init__(self, x: Atom, centre: Ball, constants: Box) -> None:
        self._constants = constants
        self._atoms = {x: arb_series([centre, 1], prec=_ORDER + 1)}

    def coefficients(self, expr: Expr) -> list[Ball]:
        if ctx.cap <= _ORDER:  # The terms that flint drops would be read as 0.
            raise _SingularError
        found = self._jet(expr).coeffs()
        return [*found, *[arb(0)] * (_ORDER + 1 - len(found))]

    def _jet(self, expr: Expr) -> Any:
        result = arb_series([], prec=_ORDER + 1)
        for m, c in expr.ordered:
            part = ball(c)
            for a, k in m:
                part = part * (
                    self._power(a, k) if a.symbols else ball_power(ball_of(self._constants.of_atom(a)), k)
                )
            result = result + part
        return result

    def _power(self, a: Atom, k: Rational) -> Any:
        if a.kind == Kind.EXP:
            return (self._jet(a.arg) * ball(k)).exp()
        if a not in self._atoms:
            inner = self._jet(a.arg)
            self._atoms[a] = _away_from_zero(inner, positive=True).log() if a.kind == Kind.LOG else inner
        base = self._atoms[a]
        if k.denominator > 1:
            return (_away_from_zero(base, positive=True).log() * ball(k)).exp()
        return _whole_power(base if k > 0 else _away_from_zero(base, positive=False).inv(), abs(int(k)))


def _away_from_zero(jet: Any, positive: bool) -> Any:
    if jet[0] > 0 or (not positive and jet[0] < 0):
        return jet
    raise _SingularError


def _whole_power(jet: Any, k: int) -> Any:
    if k == 1:
        return jet
    half = _whole_power(jet, k // 2)
    return half * half * jet if k % 2 else half * half
