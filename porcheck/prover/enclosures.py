"""Rigorous ranges for long or endless sums, and for integrals, that have no symbols.

The bulk of a sum is added in ball arithmetic. The rest of a convex or concave one lies between the integrals
of the trapezoid and midpoint rules, and any other between two multiples of a power, whose total is known.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from flint import arb

from porcheck.kernel.ranges import Ball, Range, ball, closed, enclosing
from porcheck.kernel.taylor import ball_of
from porcheck.prover.algebra.expr import HALF, ZERO, Atom, Expr, Kind, UnsupportedError, as_expr
from porcheck.prover.algebra.numeric import MAX_SUMMED, NAN, Point
from porcheck.prover.algebra.rewrite import opened, substitute
from porcheck.prover.algebra.signs import CaseSplitError, above
from porcheck.prover.algebra.spans import Span
from porcheck.prover.domain import Domain, Session
from porcheck.prover.lemmas.constant_sums import SLACK, power_like
from porcheck.prover.lemmas.totals import Total, by_curvature
from porcheck.prover.quadrature import TAIL_WORK, Quadrature, is_proved
from porcheck.prover.search import Search

_FEW = 200
_MAX_MEMBERS = 200_000
_MAX_SCALE_BITS = 1_800


def enclosure(total: Atom, session: Session) -> Range:
    if total not in session.enclosures:
        session.enclosures[total] = Range()
        nesting, session.nesting = session.nesting, 0
        try:
            everywhere = Domain.everywhere(session)
            scale = _scale(total)
            if total.kind == Kind.SUM:
                span, body = opened(total, everywhere)
                found = _attempt(_sum, body * (1 / scale), span, everywhere)
                session.enclosures[total] = enclosing(found * ball(scale))
            else:
                with suppress(UnsupportedError, CaseSplitError):
                    quadrature = Quadrature(total, scale, everywhere)
                    session.enclosures[total] = quadrature.values
                    session.enclosed[total] = quadrature.theorems
        finally:
            session.nesting = nesting
    return session.enclosures[total]


def _attempt(
    enclose: Callable[[Expr, Span, Domain], Ball], body: Expr, span: Span, everywhere: Domain
) -> Ball:
    try:
        return enclose(body, span, everywhere)
    except (UnsupportedError, CaseSplitError):
        return NAN


def _scale(total: Atom) -> Fraction:
    """About the size of a total that is tiny, since errors are otherwise absolute."""
    guess = abs(Point({}, rough=True)(total.expr))
    if not 0 < guess.mid() < ball(SLACK):
        return Fraction(1)
    return HALF ** min(-int(float(guess.mid().log()) / math.log(2)), _MAX_SCALE_BITS)


def _sum(body: Expr, span: Span, everywhere: Domain) -> Ball:
    if any(end.rational is None for end in span.ends):
        return NAN
    first, *last = (int(end.constant_term) for end in span.ends)
    if last and last[0] - first <= _MAX_MEMBERS:
        return _added(body, span.var, first, last[0], everywhere.session)
    if not last and any(a.kind == Kind.PARITY for a in body.all_atoms):
        return _in_pairs(body, span, everywhere)
    if first <= -MAX_SUMMED:
        return NAN
    found = NAN
    for count, tail in (
        (_FEW, _tail_by_power),
        (MAX_SUMMED, _tail_by_curvature),
        (MAX_SUMMED, _tail_by_power),
    ):
        cut = max(first, 1) + count
        rest = _attempt(tail, body, replace(span, low=as_expr(cut)), everywhere)
        if rest.is_finite() and not rest.rad() > found.rad():
            found = _added(body, span.var, first, cut - 1, everywhere.session) + rest
        if found.rad() < ball(SLACK**3):
            break
    return found


def _in_pairs(body: Expr, span: Span, everywhere: Domain) -> Ball:
    """Members tend to 0, so they may be added in pairs."""
    j = span.var
    even, odd = (
        substitute(body, {j: j.expr * 2 + span.low + i}, everywhere.assume(above(j.expr))) for i in (0, 1)
    )
    plain = not any(a.kind == Kind.PARITY for a in (even + odd).all_atoms)
    return _sum(even + odd, Span(j, ZERO, None), everywhere) if plain else NAN


def _added(body: Expr, j: Atom, first: int, last: int, session: Session) -> Ball:
    result = arb(0)
    for start in range(first, last + 1, MAX_SUMMED):
        session.spend()
        result += Point({})(Span(j, as_expr(start), as_expr(min(start + MAX_SUMMED - 1, last))).closed(body))
    return result


def _tail_by_power(body: Expr, span: Span, everywhere: Domain) -> Ball:
    if span.high is not None:
        return NAN
    start = int(span.low.constant_term)
    tail = everywhere.assume(above(span.var.expr - start))
    bound = power_like(body, span.var, start, tail)
    return (
        ball(bound.low).union(ball(bound.high)) * ball(bound.p).zeta(arb(start))
        if is_proved(bound, tail)
        else NAN
    )


def _tail_by_curvature(body: Expr, span: Span, everywhere: Domain) -> Ball:
    bounds = [by_curvature(Total(span, body, everywhere), side) for side in (-1, 1)]
    if not all(Search(need).run(TAIL_WORK) for bound in bounds for need in bound.needs):
        return NAN
    low, high = (everywhere.box(bound.value) for bound in bounds)
    return ball_of(closed(low.low, high.high))
