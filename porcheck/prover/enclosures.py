"""Rigorous ranges for long or endless sums, and for integrals, that have no symbols.

The bulk is summed or integrated in ball arithmetic. The rest of a convex or concave sum lies between the
integrals of the trapezoid and midpoint rules. Otherwise, and near an infinite or singular end of an integral,
the member is proved to lie between two multiples of a power, whose total is known.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from flint import arb

from porcheck.kernel.ranges import Ball, Range, ball, closed, enclosing
from porcheck.kernel.taylor import ball_of
from porcheck.prover.algebra.boxes import Box
from porcheck.prover.algebra.expr import HALF, ONE, ZERO, Atom, Expr, Kind, UnsupportedError, as_expr
from porcheck.prover.algebra.factor import inverse
from porcheck.prover.algebra.numeric import MAX_SUMMED, NAN, Point
from porcheck.prover.algebra.quadrature import quadrature
from porcheck.prover.algebra.rewrite import opened, substitute
from porcheck.prover.algebra.signs import CaseSplitError, above
from porcheck.prover.algebra.spans import Span
from porcheck.prover.domain import Domain
from porcheck.prover.lemmas.constant_sums import SLACK, power_like
from porcheck.prover.lemmas.totals import Total, by_curvature
from porcheck.prover.problem import Problem
from porcheck.prover.search import Search
from porcheck.prover.session import Session

_FAR_BITS = 64
_TAIL_WORK = 150
_FEW = 200
_MAX_MEMBERS = 200_000
_MAX_SCALE_BITS = 1_800


def enclosure(total: Atom, session: Session) -> Range:
    if total not in session.enclosures:
        session.enclosures[total] = Range()
        nesting, session.nesting = session.nesting, 0
        try:
            everywhere = Domain.everywhere(session)
            span, body = opened(total, everywhere)
            scale = _scale(total)
            enclose = _sum if total.kind == Kind.SUM else _integral
            found = _attempt(enclose, body * (1 / scale), span, everywhere)
            session.enclosures[total] = enclosing(found * ball(scale))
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
    p, factor = _power_like(body, span.var, start, everywhere)
    return factor * ball(p).zeta(arb(start))


def _tail_by_curvature(body: Expr, span: Span, everywhere: Domain) -> Ball:
    bounds = [by_curvature(Total(span, body, everywhere), side) for side in (-1, 1)]
    if not all(Search(need).run(_TAIL_WORK) for bound in bounds for need in bound.needs):
        return NAN
    low, high = (everywhere.box(bound.value) for bound in bounds)
    return ball_of(closed(low.low, high.high))


def _power_like(body: Expr, t: Atom, start: int, everywhere: Domain) -> tuple[Fraction, Ball]:
    """A power p above 1, and a ball that is proved to hold body*t^p for all t from `start` on."""
    tail = everywhere.assume(above(t.expr - start))
    p, ratio, low, high = power_like(body, t, start, tail)
    if all(Search(Problem(tail, gap)).run(_TAIL_WORK) for gap in (high - ratio, ratio - low)):
        return p, ball(low).union(ball(high))
    raise UnsupportedError("a tail could not be bounded")


def _integral(body: Expr, span: Span, everywhere: Domain) -> Ball:
    t = span.var
    if span.high is not None:
        plain = quadrature(body, t, *map(Point({}), span.ends))
        if plain.is_finite():
            return plain
    # Each half is moved to 1..inf, so that its outer end lies at infinity.
    from_one = everywhere.assume(above(t.expr - 1))

    def at(position: Expr) -> Expr:
        return substitute(body, {t: position}, from_one)

    half = ONE if span.high is None else (span.high - span.low) * HALF
    gap = half * inverse(t.expr)
    lower = _to_infinity(at(span.low + gap) * gap * inverse(t.expr), t, everywhere)
    upper = at(span.low + t.expr) if span.high is None else at(span.high - gap) * gap * inverse(t.expr)
    return lower + _to_infinity(upper, t, everywhere)


def _to_infinity(body: Expr, t: Atom, everywhere: Domain) -> Ball:
    """From 1."""
    far = 2**_FAR_BITS
    p, factor = Fraction(2), ball_of(Box({t: closed(far, math.inf)})(body * t.expr**2))
    if not factor.is_finite():
        p, factor = _power_like(body, t, far, everywhere)
    result = factor * arb(far) ** ball(1 - p) / ball(p - 1)
    for i in range(0, _FAR_BITS, 2):
        everywhere.session.budget.check()
        result += quadrature(body, t, arb(2**i), arb(2 ** (i + 2)))
    return result
