"""Bounds on sums and integrals, from the signs and the monotonicity of their members."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import pairwise

from porcheck.kernel.formulas import at_most
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import INF, Op, Over, Term
from porcheck.kernel.theorem import Theorem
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
from porcheck.prover.certify.context import Context
from porcheck.prover.certify.derivatives import has_derivative_between, is_continuous
from porcheck.prover.certify.forms import term_of
from porcheck.prover.certify.slopes import chained
from porcheck.prover.certify.sums import peeled
from porcheck.prover.certify.totals import Totals, Value, over_of
from porcheck.prover.derived import axiom, halves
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

    def term(self) -> Over:
        return over_of(self.span.closed(self.body).atoms[0])

    def trend(self, order: int = 1, margins: tuple[Rational, Rational] = (0, 0)) -> "Trend":
        """Of the member or of its slope, on the reals of the range, which `margins` widen."""
        t = fresh_symbol(
            "t", Type.REAL, self.domain.symbols.union(self.body.symbols, *(e.symbols for e in self.span.ends))
        )
        high = None if self.span.high is None else self.span.high + margins[1]
        span, chain = Span(t, self.span.low - margins[0], high), [renamed(self.body, self.span.var, t)]
        between = self.domain.assume(*span.facts)
        if is_elementary(chain[0], t):
            for _ in range(order):
                chain.append(derivative(chain[-1], t))
            if (rising := between.likely_sign(chain[-1])) and is_smooth(chain[0], t, between):
                return Trend(self, rising, Problem(between, chain[-1] * rising), span, tuple(chain))
        raise UnsupportedError("the members are not monotone")


@dataclass(frozen=True)
class Trend:
    """`chain` is the member and its derivatives on a real span. By `need`, the last has the sign `rising`."""

    total: Total
    rising: int
    need: Problem
    span: Span
    chain: tuple[Expr, ...]

    def estimate(self, name: str, extra: Expr = ZERO, half: int | None = None) -> Estimate:
        """The integral over the span, plus `extra`, by an axiom or by one half of it."""
        span, body, domain = self.span, self.chain[0], self.total.domain
        primitive = None
        if span.high is None or domain.holds(span.filled):
            area = integrated(body, span, domain)
        else:
            # With equal ends the integral is 0, which an antiderivative gives too.
            primitive = antiderivative(body, span.var, domain.assume(*(above(f.expr) for f in span.facts)))
            top, bottom = (substitute(primitive, {span.var: e}, domain) for e in (span.high, span.low))
            area = top - bottom
        return Estimate(area + extra, (self.need,), partial(self._theorem, name, half, primitive))

    def _theorem(self, name: str, half: int | None, primitive: Expr | None, context: Context) -> Theorem:
        reals, whole = Totals(context, self.span), self.total.term()
        chain = list(map(term_of, self.chain))
        sign = reals.inside.derive(at_most(0, self.rising * chain[-1]), reals.inside.show(self.need.fact))
        lemmas = [has_derivative_between(context, reals.over(f), g) for f, g in pairwise(chain)]
        ends = {"m": whole.low, "a": reals.low} | (
            {} if whole.high == INF else {"n": whole.high, "b": reals.high}
        )
        bodies = {letter: (reals.var, body) for letter, body in zip("fgu", chain, strict=False)}
        law = axiom(name + "_endless" * (whole.high == INF), c=self.rising, **ends, **bodies)
        lemmas += [
            is_continuous(context, h) for h in law.hypotheses if isinstance(h, Over) and h.op == "continuous"
        ]
        if primitive is not None:
            outer = reals.over(term_of(primitive))
            smooth = has_derivative_between(context, outer, chain[0]), is_continuous(context, outer)
            found = axiom(
                "antiderivative", f=bodies["f"], g=(reals.var, outer.body), a=reals.low, b=reals.high
            )
            area = Value.of(context.settled(found, *smooth))
            law, lemmas = area.put_into(law), [*lemmas, *area.convergence]
        law = context.settled(law, reals.each(sign), *lemmas)
        return law if half is None else halves(law)[half]


def _order(side: int, total: Term, bound: Term) -> Term:
    return at_most(*(total, bound)[::side])


Bound = Callable[[Total, int], Estimate | None]  # from below (-1) or above (1)


def on_totals(bound: Bound) -> Callable[[Atom, int, Domain], Estimate | None]:
    def estimate(a: Atom, side: int, domain: Domain) -> Estimate | None:
        span, body = opened(a, domain)
        return bound(Total(span, body, domain), side) if domain.holds(span.filled) else None

    return estimate


def _integral_test(total: Total, side: int) -> Estimate:
    """A monotone sum is the integral over its range, plus something between its first and last members."""
    trend = total.trend()
    end = total.span.high if trend.rising == side else total.span.low
    return trend.estimate("sum_integral_test", ZERO if end is None else total.at(end), trend.rising == side)


def _shifted_integral(total: Total, side: int) -> Estimate | None:
    """A monotone member is on one side of the integral over the unit step before it."""
    trend = total.trend(margins=(1, 0))
    return trend.estimate("sum_shifted_integral") if trend.rising == -side else None


def by_curvature(total: Total, side: int) -> Estimate:
    """For a convex member, the trapezoid rule overestimates its integral, and the midpoint rule is below."""
    trend = total.trend(2)
    if trend.rising != side:
        return trend.estimate("sum_trapezoid", sum(map(total.at, total.span.ends), ZERO) * HALF)
    wide = total.trend(2, (HALF, HALF))
    if wide.rising != side:
        raise UnsupportedError("the members bend both ways")
    return wide.estimate("sum_midpoint")


def after_head(count: int, bound: Bound, total: Total, side: int) -> Estimate | None:
    """So many members are written out, which makes the bound sharper. The range must have more."""
    span = total.span
    tail = replace(total, span=replace(span, low=span.low + count))
    if (rest := bound(tail, side)) is None or not count:
        return rest
    head = members(total.body, span.var, span.low, count, total.domain)

    def certify(context: Context) -> Theorem:
        order = context.derive(_order(side, tail.term(), term_of(rest.value)), rest.theorem(context))
        cut = peeled(context, total.term(), span, tail.span, tail.term() + term_of(head))
        goal = _order(side, total.term(), term_of(rest.value + head))
        return context.combine(goal, Op("-", order.conclusion.children), [order], [cut])

    return Estimate(rest.value + head, rest.needs, certify)


def _curvature_after_head(total: Total, side: int) -> Estimate | None:
    """The head has the members that every range of the domain has."""
    span = total.span
    length = _MAX_HEAD if span.high is None else total.domain.box(span.high - span.low).low
    is_numeric = not span.low.symbols and total.body.symbols == {span.var}
    count = int(min(Fraction(_MAX_HEAD), Fraction(length))) if length > 0 and is_numeric else 0
    return after_head(count, by_curvature, total, side)


def by_members(
    total: Total, side: int, body: Expr, need: Problem, bound: Bound | None = None
) -> Estimate | None:
    """The total of another body, or a bound on that. The need amounts to the order of the two bodies."""
    span, other = total.span, replace(total, body=body)
    rest = bound(other, side) if bound else Estimate(_total_of(body, span, total.domain))
    if rest is None:
        return None

    def certify(context: Context) -> Theorem:
        totals = Totals(context, span)
        found = totals.compared(total.body, body, side, totals.inside.show(need.fact))
        if bound is None:
            return found
        first = context.derive(_order(side, total.term(), other.term()), found)
        second = context.derive(_order(side, other.term(), term_of(rest.value)), rest.theorem(context))
        return chained(*(first, second)[::side])

    return Estimate(rest.value, (need, *rest.needs), certify)


def _first_member(total: Total, side: int) -> Estimate:
    first, need = total.span.low, Problem(total.inside, total.body * -side)
    certify = partial(_part, total.body, total.span, replace(total.span, high=first), -side, need)
    return Estimate(total.at(first), (need,), certify)


def _widest(total: Total, side: int) -> Estimate | None:
    """Members of one sign: the range is widened, as far as the domain lets its ends go."""
    span, domain = total.span, total.domain
    low, high = domain.box(span.low).low, math.inf if span.high is None else domain.box(span.high).high
    if isinstance(low, float):
        return None
    wide = Span(span.var, as_expr(low), None if isinstance(high, float) else as_expr(high))
    if wide == span or (wide.var.is_integer and not all(end.is_integer for end in wide.ends)):
        return None
    need = Problem(domain.assume(*wide.facts), total.body * side)
    value = _total_of(renormalised(total.body, need.domain, check=True), wide, domain)
    return Estimate(value, (need,), partial(_part, total.body, wide, span, side, need))


def _part(body: Expr, wide: Span, narrow: Span, sign: int, need: Problem, context: Context) -> Theorem:
    """Members of one sign add up to more over the wider range."""
    totals, f, ends = Totals(context, wide), term_of(body), map(term_of, narrow.ends)
    signs = totals.each(totals.inside.derive(at_most(0, sign * f), totals.inside.show(need.fact)))
    named = dict(zip("ik" if wide.var.is_integer else "pq", ends, strict=False))
    return totals.law("later" if narrow.high is None else "part", signs, f=f, c=sign, **named)


def _total_of(body: Expr, span: Span, domain: Domain) -> Expr:
    return (summed if span.var.is_integer else integrated)(body, span, domain)


def geometric(total: Total, side: int, plain: bool = False) -> Estimate | None:
    """Members of one sign, which shrink by a ratio below 1."""
    span, domain, j = total.span, total.domain, total.span.var
    steps = replace(span, high=None if span.high is None else span.high - 1)
    stairs, signed = domain.assume(*steps.facts), Problem(total.inside, total.body * side)
    if not total.inside.is_plausible(signed.fact):
        return None
    following = substitute(total.body, {j: j.expr + 1}, stairs)

    def certify(r: Term, shrinks: Problem, context: Context) -> Theorem:
        whole, pairs, f = Totals(context, span), Totals(context, steps), term_of(total.body)
        sign = whole.inside.derive(at_most(0, side * f), whole.inside.show(signed.fact))
        order = at_most(side * whole.over(f).at(whole.var + 1), r * side * f)
        lemmas = whole.each(sign), pairs.each(pairs.inside.derive(order, pairs.inside.show(shrinks.fact)))
        return whole.law("geometric", *lemmas, f=f, c=side, r=r, k=0 if span.high is None else pairs.high)

    for ratio in _ratios(total, plain):
        shrinks = Problem(stairs, (ratio * total.body - following) * side)
        if stairs.is_plausible(shrinks.fact) and domain.shows(1 - ratio, True) and domain.shows(ratio):
            value = total.at(span.low) * inverse(1 - ratio)
            return Estimate(value, (shrinks, signed), partial(certify, term_of(ratio), shrinks))
    return None


def _ratios(total: Total, plain: bool) -> list[Expr]:
    """That of the first two members, and a few fractions. With `plain`, a fraction above it instead."""
    span, found = total.span, []
    if total.domain.nonzero(first := total.at(span.low)):
        with suppress(UnsupportedError):
            second = substitute(total.body, {span.var: span.low + 1}, total.domain, check=True)
            found = [quotient(second, first)]
    if not plain:
        return [*found, *map(as_expr, _RATIOS)]
    highs = [Fraction(high) for ratio in found if 0 < (high := total.domain.box(ratio).high) < 1]
    return list(map(as_expr, (*_RATIOS, *(((1 + 7 * high) / 8).limit_denominator(1000) for high in highs))))


def _worst_parameter(total: Total, side: int) -> Estimate | None:
    """Each member is compared with the one at a constant end of a parameter."""
    for x in sorted(total.body.symbols - {total.span.var}):
        for end in total.domain.box.of_atom(x)[:2]:
            with suppress(UnsupportedError):
                if not isinstance(end, float):
                    body = substitute(total.body, {x: as_expr(end)}, total.inside, check=True)
                    need = Problem(total.inside, (body - total.body) * side)
                    if total.inside.is_plausible(need.fact):
                        return by_members(total, side, renormalised(body, total.inside, check=True), need)
    return None


LEMMAS = (
    Lemma(Kind.SUM, "the integral of a monotone summand", on_totals(_integral_test)),
    Lemma(Kind.SUM, "the integral of a monotone summand, moved by 1", on_totals(_shifted_integral), 0.8),
    Lemma(
        Kind.SUM, "the trapezoid or midpoint rule for a convex summand", on_totals(_curvature_after_head), 1.0
    ),
    Lemma(Kind.SUM, "a geometric series from the first member", on_totals(geometric)),
    Lemma(Kind.SUM, "the first member, as all have one sign", on_totals(_first_member)),
    *(
        Lemma(kind, words, on_totals(bound))
        for kind in (Kind.SUM, Kind.INTEGRAL)
        for words, bound in (
            ("the widest range, as all members have one sign", _widest),
            ("the worst value of a parameter in each member", _worst_parameter),
        )
    ),
)
