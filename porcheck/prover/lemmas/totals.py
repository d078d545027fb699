"""Bounds on sums and integrals, from the signs and the monotonicity of their members."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from porcheck.model.terms import Type
from porcheck.prover.algebra.calculus import derivative, is_elementary, is_smooth
from porcheck.prover.algebra.expr import Atom, Expr, Kind, UnsupportedError, as_expr, fresh_symbol
from porcheck.prover.algebra.factor import inverse, quotient
from porcheck.prover.algebra.integrals import antiderivative, integrated
from porcheck.prover.algebra.rewrite import opened, renormalised, substitute
from porcheck.prover.algebra.signs import above
from porcheck.prover.algebra.spans import Span, renamed
from porcheck.prover.algebra.sums import summed
from porcheck.prover.domain import Domain
from porcheck.prover.lemmas.lemma import Estimate, Lemma
from porcheck.prover.problem import Problem

_RATIOS = tuple(map(Fraction, ("1/2", "3/4", "15/16")))


@dataclass(frozen=True)
class _Total:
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

    def trend(self) -> tuple[int, Problem, Span, Expr]:
        """Whether the member seems to rise or fall, the need that says so, and its real range and form."""
        t = fresh_symbol(
            "t", Type.REAL, self.domain.symbols.union(self.body.symbols, *(e.symbols for e in self.span.ends))
        )
        span, body = replace(self.span, var=t), renamed(self.body, self.span.var, t)
        between = self.domain.assume(*span.facts)
        if (
            is_elementary(body, t)
            and (rising := between.likely_sign(derivative(body, t)))
            and is_smooth(body, t, between)
        ):
            return rising, Problem(between, derivative(body, t) * rising), span, body
        raise UnsupportedError("the members are not monotone")


def _on_totals(
    bound: Callable[[_Total, int], Estimate | None],
) -> Callable[[Atom, int, Domain], Estimate | None]:
    def estimate(a: Atom, side: int, domain: Domain) -> Estimate | None:
        span, body = opened(a, domain)
        return bound(_Total(span, body, domain), side) if domain.holds(span.filled) else None

    return estimate


def _integral_test(total: _Total, side: int) -> Estimate | None:
    """A monotone sum is the integral over its range, plus something between its first and last members."""
    rising, need, span, body = total.trend()
    end = span.high if rising == side else span.low
    if span.high is not None and not total.domain.holds(span.filled):
        # With equal ends the integral is 0, which an antiderivative gives too.
        primitive = antiderivative(body, span.var, total.domain.assume(*(above(f.expr) for f in span.facts)))
        top, bottom = (substitute(primitive, {span.var: e}, total.domain) for e in (span.high, span.low))
        area = top - bottom
    else:
        area = integrated(body, span, total.domain)
    return Estimate(area if end is None else area + total.at(end), (need,))


def _extreme_member(total: _Total, side: int) -> Estimate | None:
    span = total.span
    if span.high is None:
        return None
    rising, need, _, _ = total.trend()
    length = span.high - span.low + span.var.is_integer
    return Estimate(length * total.at(span.high if rising == side else span.low), (need,))


def _one_member(last: bool) -> Callable[[_Total, int], Estimate | None]:
    def bound(total: _Total, side: int) -> Estimate | None:
        end = total.span.high if last else total.span.low
        return None if end is None else Estimate(total.at(end), (Problem(total.inside, total.body * -side),))

    return bound


def _widest(total: _Total, side: int) -> Estimate | None:
    """Members of one sign: the range is widened, as far as the domain lets its ends go."""
    span, box = total.span, total.domain.box
    low, high = box(span.low).low, box(span.high).high if span.high is not None else float("inf")
    if isinstance(low, float):
        return None
    wide = Span(span.var, as_expr(low), None if isinstance(high, float) else as_expr(high))
    return _widened(total, wide, side)


def _endless(total: _Total, side: int) -> Estimate | None:
    return _widened(total, replace(total.span, high=None), side)


def _widened(total: _Total, wide: Span, side: int) -> Estimate | None:
    if wide == total.span or (wide.var.is_integer and not all(end.is_integer for end in wide.ends)):
        return None
    return Estimate(
        total.over(total.body, wide), (Problem(total.domain.assume(*wide.facts), total.body * side),)
    )


def _narrowest(total: _Total, side: int) -> Estimate | None:
    span, box = total.span, total.domain.box
    low, high = box(span.low).high, box(span.high).low if span.high is not None else None
    if isinstance(low, float) or isinstance(high, float):
        return None
    narrow = Span(span.var, as_expr(low), None if high is None else as_expr(high))
    if narrow == span or (span.var.is_integer and not all(end.is_integer for end in narrow.ends)):
        return None
    return Estimate(total.over(total.body, narrow), (Problem(total.inside, total.body * -side),))


def _geometric(from_top: bool) -> Callable[[_Total, int], Estimate | None]:
    """Positive members that shrink by a ratio below 1, away from one end."""

    def bound(total: _Total, side: int) -> Estimate | None:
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


def _ratios(total: _Total, start: Expr, step: int) -> list[Expr]:
    first, found = total.at(start), []
    if total.domain.nonzero(first):
        with suppress(UnsupportedError):
            found = [
                quotient(
                    substitute(total.body, {total.span.var: start + step}, total.domain, check=True), first
                )
            ]
    return [*found, *map(as_expr, _RATIOS)]


def _worst_parameter(total: _Total, side: int) -> Estimate | None:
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
