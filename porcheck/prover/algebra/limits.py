"""Limits, eventual signs and convergence, read off asymptotic expansions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from porcheck.prover.algebra import functions
from porcheck.prover.algebra.expr import ONE, ZERO, Atom, Expr, Kind, UnsupportedError, monomial, total
from porcheck.prover.algebra.factor import is_zero
from porcheck.prover.algebra.rewrite import opened, substitute
from porcheck.prover.algebra.series import (
    GROWING,
    UNIT,
    VANISHING,
    Expander,
    PrecisionError,
    Scale,
    Series,
    constant,
)
from porcheck.prover.algebra.signs import CaseSplitError, Fact, Signs
from porcheck.prover.algebra.spans import Span

_LENGTHS = (2, 4, 8)
_MAX_LOG_DEPTH = 6
_Result = TypeVar("_Result")


class DivergentError(UnsupportedError):
    """A sum or an integral is shown to have no value."""


@dataclass(frozen=True)
class Approach:
    """`x` moves up (`side` 1) or down (-1) towards `end`, or without bound."""

    x: Atom
    side: int = 1
    end: Expr | None = None

    def read(self, signs: Signs, reading: Callable[[Expander], _Result]) -> _Result:
        value = Series(((GROWING, ONE * self.side),))
        if self.end is not None:
            value = Series((*constant(self.end).terms, (GROWING**-1, ONE * -self.side)))
        for length in _LENGTHS:
            try:
                return reading(Expander({self.x: value}, signs, length, _of_total))
            except PrecisionError:
                continue
        raise UnsupportedError("too many terms of an expansion cancel")

    def lead(self, expr: Expr, signs: Signs) -> tuple[Scale, Expr]:
        return self.read(signs, lambda expand: expand.lead(expand(expr))[:2])

    def limit(self, expr: Expr, signs: Signs) -> Expr | int:
        """An int is the sign of an infinite limit."""
        try:
            return self.read(signs, lambda expand: _limit(expand, expr))
        except (CaseSplitError, UnsupportedError):
            # Rates that cannot be compared need not be, if each summand has a limit of its own.
            parts = [monomial(m) * c for m, c in expr.by_dependence(self.x).items()]
            if len(parts) < 2:
                raise
            limits = [self.limit(part, signs) for part in parts]
            infinite = {value for value in limits if isinstance(value, int)}
            if len(infinite) > 1:
                raise
            return infinite.pop() if infinite else total(v for v in limits if isinstance(v, Expr))


def _limit(expand: Expander, expr: Expr) -> Expr | int:
    series = expand(expr)
    for scale, c in series.terms:
        order = expand.compare(scale)
        if order <= 0:
            return ZERO if order else c
        if side := expand.sign(c):
            return side
    if series.error and expand.compare(series.error) >= 0:
        raise PrecisionError("the limit is lost in the error")
    return ZERO


class Eventually(Signs):
    """The signs that hold for all large `x`, beside those that `signs` shows."""

    def __init__(self, x: Atom, signs: Signs) -> None:
        self._x, self._signs, self.symbols = x, signs, signs.symbols | {x}

    def shows(self, expr: Expr, strict: bool = False) -> bool:
        if is_zero(expr) or expr.symbols != {self._x}:
            return self._signs.shows(expr, strict)
        try:
            return self._signs.shows(Approach(self._x).lead(expr, self._signs)[1], True)
        except (CaseSplitError, UnsupportedError):
            return self._signs.shows(expr, strict)

    def total(self, a: Atom) -> Expr:
        return self._signs.total(a)

    def assume(self, *facts: Fact) -> Signs:
        return Eventually(self._x, self._signs.assume(*facts))


def converges(body: Expr, approach: Approach, signs: Signs) -> bool:
    """Whether the sum or the integral of `body` converges at this end. It raises if that is not known."""
    if is_zero(body):
        return True
    x = approach.x
    alternating = body * functions.parity(x.expr) if x.is_integer else body
    if body.atoms != alternating.atoms and all(a.kind in _MONOTONE for a in alternating.all_atoms):
        # Leibniz's test: what is built from these kinds is monotone in the end.
        return approach.read(signs, lambda e: e.compare(e.lead(e(alternating))[0]) < 0)

    def reading(expand: Expander) -> bool:
        series = expand(body)
        step = UNIT if approach.end is None else GROWING**-2
        if series.size is None or _is_summable(series.size * step, expand):
            return True
        return _is_summable(expand.lead(series)[0] * step, expand)

    return approach.read(signs, reading)


_MONOTONE = (Kind.SYMBOL, Kind.PI, Kind.LOG, Kind.EXP, Kind.GROUP, Kind.LOG_FACTORIAL)


def _is_summable(scale: Scale, expand: Expander) -> bool:
    """Compares with 1/T, then 1/(T log T), and so on."""
    for depth in range(1, _MAX_LOG_DEPTH):
        scale *= Scale({depth: ONE})
        key, side = expand.dominant(scale)
        if key is None:
            return False
        if key == depth or expand.compare_keys(key, depth) > 0:
            return side < 0
    raise UnsupportedError("convergence is too slow to tell")


def require_convergence(body: Expr, span: Span, signs: Signs) -> None:
    ends = [Approach(span.var, 1, span.high)] if span.high is None or not span.var.is_integer else []
    ends += [] if span.var.is_integer else [Approach(span.var, -1, span.low)]
    if not all(converges(body, end, signs) for end in ends):
        raise DivergentError("a divergent " + ("sum" if span.var.is_integer else "integral"))


def _of_total(a: Atom, expand: Expander) -> Series:
    """The first term of a total in which one end moves."""
    span, body = opened(a, expand.signs, *(s.expr for s in expand.moving))
    moving = [end for end in span.ends if not expand.moving.isdisjoint(end.symbols)]
    if len(moving) != 1 or not expand.moving.isdisjoint(body.symbols):
        raise UnsupportedError("a total varies in more than one end")
    is_tail = moving[0] is span.low
    if span.high is not None and a.kind == Kind.INTEGRAL and _limit(expand, span.high - span.low) == ZERO:
        return Series(error=VANISHING)
    if _limit(expand, moving[0]) != 1 or is_tail != (span.high is None):
        raise UnsupportedError("the end of a total does not grow")
    far = Approach(span.var)
    if converges(body, far, expand.signs) and not is_tail:
        endless = Span(span.var, span.low, None)
        body = substitute(body, {span.var: span.var.expr}, expand.signs.assume(*endless.facts), check=True)
        return Series(((UNIT, endless.closed(body)),), VANISHING)
    scale, c = far.lead(body, expand.signs)
    power, log_power = (scale.parts.get(depth, ZERO).rational for depth in (1, 2))
    if power is None or log_power is None or set(scale.parts) - {1, 2}:
        if is_tail:
            return Series(error=VANISHING)
        raise UnsupportedError("a total grows at an unusual rate")
    n = expand(moving[0])
    if power == log_power == -1:
        main = expand.log(expand.log(n))
    elif power == -1:
        main, c = expand.power(expand.log(n), log_power + 1), c * (1 / (log_power + 1))
    else:
        main, c = expand.power(n, power + 1), c * (1 / (power + 1))
        main = expand.times(main, expand.power(expand.log(n), log_power))
    return expand.times(main, Series(((UNIT, -c if is_tail else c),), VANISHING))
