"""Rigorous ranges for endless sums and for integrals that have no symbols.

The bulk is summed or integrated in ball arithmetic. Near an infinite or singular end, the member is proved to
lie between two multiples of a power, whose total is known.
"""

import math
from contextlib import suppress
from fractions import Fraction
from typing import Any

from flint import acb, arb

from porcheck.prover.algebra.expr import ONE, Atom, Expr, Kind, UnsupportedError, as_expr
from porcheck.prover.algebra.factor import inverse
from porcheck.prover.algebra.functions import power
from porcheck.prover.algebra.limits import Approach
from porcheck.prover.algebra.numeric import MAX_SUMMED, NAN, Ball, Point, ball
from porcheck.prover.algebra.ranges import Box, Range, closed, enclosing
from porcheck.prover.algebra.rewrite import opened, substitute
from porcheck.prover.algebra.signs import CaseSplitError, above
from porcheck.prover.algebra.spans import Span
from porcheck.prover.algebra.taylor import ball_of
from porcheck.prover.domain import Domain
from porcheck.prover.problem import Problem
from porcheck.prover.search import Search
from porcheck.prover.session import Session

_FAR = 2**40
_SLACK = Fraction(1, 2**10)
_NEGLIGIBLE = Fraction(1, 2**90)
_TAIL_WORK = 150
_FAST_DECAY = 3
_MAX_MEMBERS = 200_000


def enclosure(total: Atom, session: Session) -> Range:
    if total not in session.enclosures:
        session.enclosures[total] = Range()
        nesting, session.nesting = session.nesting, 0
        try:
            with suppress(UnsupportedError, CaseSplitError):
                everywhere = Domain.everywhere(session)
                span, body = opened(total, everywhere)
                found = (_sum if total.kind == Kind.SUM else _integral)(body, span, everywhere)
                session.enclosures[total] = enclosing(found)
        finally:
            session.nesting = nesting
    return session.enclosures[total]


def _sum(body: Expr, span: Span, everywhere: Domain) -> Ball:
    first = span.low.rational
    if first is None:
        return NAN
    if span.high is not None:
        return _long_sum(body, span, everywhere.session)
    cut = max(int(first) + MAX_SUMMED, 1) if first > -MAX_SUMMED else 0
    if any(a.kind == Kind.PARITY for a in body.all_atoms):
        # Members tend to 0, so they may be added in pairs.
        j = span.var.expr
        pairs = (
            substitute(body, {span.var: j * 2 + (first + i)}, everywhere.assume(above(j))) for i in (0, 1)
        )
        paired = next(pairs) + next(pairs)
        plain = not any(a.kind == Kind.PARITY for a in paired.all_atoms)
        return _sum(paired, Span(span.var, as_expr(0), None), everywhere) if plain else NAN
    if not cut:
        return NAN
    p, factor = _power_like(body, span.var, cut, everywhere)
    head = Point({})(Span(span.var, span.low, as_expr(cut - 1)).closed(body))
    return head + factor * ball(p).zeta(arb(cut))


def _long_sum(body: Expr, span: Span, session: Session) -> Ball:
    first, last = (end.rational for end in span.ends)
    if first is None or last is None or last - first > _MAX_MEMBERS:
        return NAN
    result = arb(0)
    for start in range(int(first), int(last) + 1, MAX_SUMMED):
        session.spend()
        block = Span(span.var, as_expr(start), as_expr(min(start + MAX_SUMMED - 1, int(last))))
        result += Point({})(block.closed(body))
    return result


def _power_like(body: Expr, t: Atom, start: int, everywhere: Domain) -> tuple[Fraction, Ball]:
    """A power p above 1, and a ball that is proved to hold body*t^p for all t from `start` on."""
    tail = everywhere.assume(above(t.expr - start))
    scale = Approach(t).read(tail, lambda expand: expand(body).size)
    p = Fraction(_FAST_DECAY)
    if scale and all(isinstance(key, int) for key in scale.parts) and (rate := scale.parts.get(1)):
        p = -Fraction(rate.rational or enclosing(Point({})(rate)).high)
        if len(scale.parts) > 1 or not rate.rational:
            p = (1 + 3 * p.limit_denominator(64)) / 4
    ratio = body * power(t.expr, p, tail)
    seen = [enclosing(Point({t: start * 2**i})(ratio)) for i in range(0, 40, 2)]
    seen = [values for values in seen if values.is_bounded and values.high - values.low < _SLACK]
    if p <= 1 or not seen:
        raise UnsupportedError("a tail is too heavy")
    low, high = min(Fraction(v.low) for v in seen), max(Fraction(v.high) for v in seen)
    pad = max(abs(low), abs(high)) * _SLACK + _NEGLIGIBLE
    grain = Fraction(2) ** (pad.numerator.bit_length() - pad.denominator.bit_length() - 2)
    low, high = (low - pad) // grain * grain, -((-high - pad) // grain) * grain
    if all(Search(Problem(tail, gap)).run(_TAIL_WORK) for gap in (high - ratio, ratio - low)):
        return p, ball(low).union(ball(high))
    raise UnsupportedError("a tail could not be bounded")


def _integral(body: Expr, span: Span, everywhere: Domain) -> Ball:
    t = span.var
    low = Point({})(span.low)
    high = None if span.high is None else Point({})(span.high)
    if high is not None and (plain := _quadrature(body, t, low, high, 2_000)).is_finite():
        return plain
    # Each half is moved to 1..inf, so that its outer end lies at infinity.
    half = as_expr(1) if span.high is None else (span.high - span.low) * Fraction(1, 2)
    from_one = everywhere.assume(above(t.expr - 1))
    shrinking = half * inverse(t.expr)
    upper = (
        (span.low + t.expr, as_expr(1))
        if span.high is None
        else (span.high - shrinking, shrinking * inverse(t.expr))
    )
    result = arb(0)
    for position, weight in ((span.low + shrinking, shrinking * inverse(t.expr)), upper):
        member = substitute(body, {t: position}, from_one)
        moved = member * weight
        bounds = Box({t: closed(_FAR, math.inf)})(member)
        if bounds.is_bounded and weight != ONE:
            p, factor = Fraction(2), ball_of(bounds) * Point({})(half)
        else:
            p, factor = _power_like(moved, t, _FAR, everywhere)
        result += factor * arb(_FAR) ** ball(1 - p) / ball(p - 1)
        for i in range(0, _FAR.bit_length() - 1, 2):
            everywhere.session.budget.check()
            result += _quadrature(moved, t, arb(2**i), arb(2 ** (i + 2)), 4_000)
    return result


def _quadrature(body: Expr, t: Atom, low: Ball, high: Ball, evaluations: int) -> Ball:
    def integrand(z: Any, analytic: bool) -> Any:
        return _complex_value(body, {t: z})

    tolerance = arb(_NEGLIGIBLE.numerator) / _NEGLIGIBLE.denominator
    value = acb.integral(
        integrand, low, high, abs_tol=tolerance, rel_tol=tolerance, eval_limit=evaluations
    ).real
    return value if value.rad() < 2**-20 * (1 + abs(value.mid())) else NAN


def _complex_value(expr: Expr, known: dict[Atom, Any]) -> Any:
    """Finite only where the expression is analytic, as the quadrature needs."""
    result = acb(0)
    for m, c in expr.ordered:
        part = acb(ball(c))
        for a, k in m:
            if not a.symbols:
                part *= Point({})(Expr({((a, k),): Fraction(1)}))
            elif a.kind == Kind.EXP:
                part *= (_complex_value(a.arg, known) * ball(k)).exp()
            else:
                if a not in known:
                    inner = _complex_value(a.arg, known)
                    known[a] = inner.log(analytic=True) if a.kind == Kind.LOG else inner
                part *= (
                    known[a] ** int(k) if k.denominator == 1 else known[a].pow(acb(ball(k)), analytic=True)
                )
        result += part
    return result
