"""Bounds on sums and integrals, from the signs and the monotonicity of their members."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from porcheck.kernel.operators import Type
from porcheck.prover.algebra.calculus import derivative, is_elementary, is_smooth
from porcheck.prover.algebra.expr import (
    HALF,
    ZERO,
    Atom,
    Expr,
    Kind,
    Rational,
    UnsupportedError,
    as_expr,
    fresh_symbol,
)
from porcheck.prover.algebra.factor import inverse, quotient
from porcheck.prover.algebra.integrals import antiderivative, integrated
from porcheck.prover.algebra.rewrite import opened, renormalised, substitute
from porcheck.prover.algebra.signs import above
from porcheck.prover.algebra.spans import Span, renamed
from porcheck.prover.algebra.sums import members, summed
from porcheck.prover.domain import Domain
from porcheck.prover.lemmas.lemma import Estimate, Lemma
from porcheck.prover.problem import Problem

_MAX_HEAD = 32
_RATIOS = tuple(map(Fraction, ("1/2", "3/4", "15/16")))


@dataclass(frozen=True)
class Total:
    """A sum or an integral over a range that is not empty."""

    span: Span
    body: Expr
    domain: Domain

    @property
    def inside(self) -> Domain:
        return self.domain.assume(*self.span.facts)

    def at(self, index: Expr) -> Expr:
        return substitute(self.body, {self.span.var: index}, self.domain, check=not self.span.var.is_integer)

    def over(self, body: Expr, span: Span) -> Expr:
        body = renormalised(body, self.domain.assume(*span.facts), check=True)
        return (summed if span.var.is_integer else integrated)(body, span, self.domain)

    def trend(self, order: int = 1, margins: tuple[Rational, Rational] = (0, 0)) -> "Trend":
        """Of the member or of its slope, on the reals of the range, which `margins` widen."""
        t = fresh_symbol(
            "t", Type.REAL, self.domain.symbols.union(self.body.symbols, *(e.symbols for e in self.span.ends))
        )
        high = None if self.span.high is None else self.span.high + margins[1]
        span, body = Span(t, self.span.low - margins[0], high), renamed(self.body, self.span.var, t)
        between = self.domain.assume(*span.facts)
        if is_elementary(body, t):
            slope = derivative(body if order == 1 else derivative(body, t), t)
            if (rising := between.likely_sign(slope)) and is_smooth(body, t, between):
                return Trend(rising, Problem(between, slope * rising), span, body)
        raise UnsupportedError("the members are not monotone")

    def area(self, trend: "Trend") -> Expr:
        span, body = trend.span, trend.body
        if span.high is None or self.domain.holds(span.filled):
            return integrated(body, span, self.domain)
        # With equal ends the integral is 0, which an antiderivative gives too.
        primitive = antiderivative(body, span.var, self.domain.assume(*(above(f.expr) for f in span.facts)))
        top, bottom = (substitute(primitive, {span.var: e}, self.domain) for e in (span.high, span.low))
        return top - bottom


class Trend(NamedTuple):
    """`rising` is 1 or -1 once `need` is proved. The range and the member have a real variable."""

    rising: int
    need: Problem
    span: Span
    body: Expr


def _on_totals(
    bound: Callable[[Total, int], Estimate | None],
) -> Callable[[Atom, int, Domain], Estimate | None]:
    def estimate(a: Atom, side: int, domain: Domain) -> Estimate | None:
        span, body = opened(a, domain)
        return bound(Total(span, body, domain), side) if domain.holds(span.filled) else None

    return estimate


def _integral_test(total: Total, side: int) -> Estimate | None:
    """A monotone sum is the integral over its range, plus something between its first and last members."""
    trend = total.trend()
    end = total.span.high if trend.rising == side else total.span.low
    return Estimate(total.area(trend) + (0 if end is None else total.at(end)), (trend.need,))


def _shifted_integral(total: Total, side: int) -> Estimate | None:
    """A monotone member lies between the integrals over the unit steps before it and after it."""
    rising = total.trend().rising
    trend = total.trend(margins=(0, 1) if rising == side else (1, 0))
    return Estimate(total.area(trend), (trend.need,)) if trend.rising == rising else None


def by_curvature(total: Total, side: int) -> Estimate:
    """For a convex member, the trapezoid rule overestimates its integral, and the midpoint rule is below."""
    trend = total.trend(2)
    if trend.rising != side:
        ends = sum(map(total.at, total.span.ends), ZERO)
        return Estimate(total.area(trend) + ends * HALF, (trend.need,))
    wide = total.trend(2, (HALF, HALF))
    if wide.rising != side:
        raise UnsupportedError("the members bend both ways")
    return Estimate(total.area(wide), (wide.need,))


def _curvature_after_head(total: Total, side: int) -> Estimate | None:
    """The members that every range of the domain has are written out, which makes the bound sharper."""
    span = total.span
    length = _MAX_HEAD if span.high is None else total.domain.box(span.high - span.low).low
    is_numeric = not span.low.symbols and total.body.symbols == {span.var}
    count = int(min(Fraction(_MAX_HEAD), Fraction(length))) if length > 0 and is_numeric else 0
    rest = by_curvature(replace(total, span=replace(span, low=span.low + count)), side)
    return replace(rest, value=rest.value + members(total.body, span.var, span.low, count, total.domain))


def _extreme_member(total: Total, side: int) -> Estimate | None:
    span = total.span
    if span.high is None:
        return None
    rising, need, _, _ = total.trend()
    length = span.high - span.low + span.var.is_integer
    return Estimate(length * total.at(span.high if rising == side else span.low), (need,))


def _one_member(last: bool) -> Callable[[Total, int], Estimate | None]:
    def bound(total: Total, side: int) -> Estimate | None:
        end = total.span.high if last else total.span.low
        return None if end is None else Estimate(total.at(end), (Problem(total.inside, total.body * -side),))

    return bound


def _widest(total: Total, side: int) -> Estimate | None:
    """Members of one sign: the range is widened, as far as the domain lets its ends go."""
    span, box = total.span, total.domain.box
    low, high = box(span.low).low, box(span.high).high if span.high is not None else float("inf")
    if isinstance(low, float):
        return None
    wide = Span(span.var, as_expr(low), None if isinstance(high, float) else as_expr(high))
    return _widened(total, wide, side)


def _endless(total: Total, side: int) -> Estimate | None:
    return _widened(total, replace(total.span, high=None), side)


def _widened(total: Total, wide: Span, side: int) -> Estimate | None:
    if wide == total.span or (wide.var.is_integer and not all(end.is_integer for end in wide.ends)):
        return None
    return Estimate(
        total.over(total.body, wide), (Problem(total.domain.assume(*wide.facts), total.body * side),)
    )


def _narrowest(total: Total, side: int) -> Estimate | None:
    span, box = total.span, total.domain.box
    low, high = box(span.low).high, box(span.high).low if span.high is not None else None
    if isinstance(low, float) or isinstance(high, float):
        return None
    narrow = Span(span.var, as_expr(low), None if high is None else as_expr(high))
    if narrow == span or (span.var.is_integer and not all(end.is_integer for end in narrow.ends)):
        return None
    return Estimate(total.over(total.body, narrow), (Problem(total.inside, total.body * -side),))


def _geometric(from_top: bool) -> Callable[[Total, int], Estimate | None]:
    """Positive members that shrink by a ratio below 1, away from one end."""

    def bound(total: Total, side: int) -> Estimate | None:
        span, domain, j = total.span, total.domain, total.span.var
        start, step = (span.high, -1) if from_top else (span.low, 1)
        if side < 0 or start is None:
            return None
        stairs = (
            total.inside
            if span.high is None
            else total.inside.assume(
                *(above(substitute(f.expr, {j: j.expr + step}, domain)) for f in span.facts)
            )
        )
        following = substitute(total.body, {j: j.expr + step}, stairs)
        for ratio in _ratios(total, start, step):
            shrinks = Problem(stairs, ratio * total.body - following)
            if stairs.is_plausible(shrinks.fact) and domain.shows(1 - ratio, True) and domain.shows(ratio):
                return Estimate(
                    total.at(start) * inverse(1 - ratio), (shrinks, Problem(total.inside, total.body))
                )
        return None

    return bound


def _ratios(total: Total, start: Expr, step: int) -> list[Expr]:
    first, found = total.at(start), []
    if total.domain.nonzero(first):
        with suppress(UnsupportedError):
            found = [
                quotient(
                    substitute(total.body, {total.span.var: start + step}, total.domain, check=True), first
                )
            ]
    return [*found, *map(as_expr, _RATIOS)]


def _worst_parameter(total: Total, side: int) -> Estimate | None:
    """Each member is compared with the one at a constant end of a parameter."""
    for x in sorted(total.body.symbols - {total.span.var}):
        for end in total.domain.box.of_atom(x)[:2]:
            with suppress(UnsupportedError):
                if not isinstance(end, float):
                    body = substitute(total.body, {x: as_expr(end)}, total.inside, check=True)
                    need = Problem(total.inside, (body - total.body) * side)
                    if total.inside.is_plausible(need.fact):
                        return Estimate(total.over(body, total.span), (need,))
    return None


LEMMAS = (
    Lemma(Kind.SUM, "the integral of a monotone summand", _on_totals(_integral_test)),
    Lemma(Kind.SUM, "the integral of a monotone summand, moved by 1", _on_totals(_shifted_integral), 0.8),
    Lemma(
        Kind.SUM,
        "the trapezoid or midpoint rule for a convex summand",
        _on_totals(_curvature_after_head),
        1.0,
    ),
    Lemma(Kind.SUM, "the first member, as all have one sign", _on_totals(_one_member(last=False))),
    Lemma(Kind.SUM, "the last member, as all have one sign", _on_totals(_one_member(last=True))),
    Lemma(Kind.SUM, "a geometric series from the first member", _on_totals(_geometric(from_top=False))),
    Lemma(Kind.SUM, "a geometric series from the last member", _on_totals(_geometric(from_top=True))),
    *(
        Lemma(kind, words, _on_totals(bound))
        for kind in (Kind.SUM, Kind.INTEGRAL)
        for words, bound in (
            ("the extreme member for each", _extreme_member),
            ("the widest range, as all members have one sign", _widest),
            ("the range without an end, as all members have one sign", _endless),
            ("the narrowest range, as all members have one sign", _narrowest),
            ("the worst value of a parameter in each member", _worst_parameter),
        )
    ),
)
