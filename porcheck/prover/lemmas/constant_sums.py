"""Ever sharper bounds on a sum without symbols: a head is written out, and the tail is bounded.

The search reads such a sum off a ball, which has no theorem. These bounds stand in for the ball afterwards.
"""

from fractions import Fraction
from functools import partial
from typing import NamedTuple

from porcheck.kernel.formulas import at_most
from porcheck.kernel.ranges import closed, enclosing
from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra.expr import ZERO, Atom, Expr, Kind, UnsupportedError
from porcheck.prover.algebra.functions import parity, power
from porcheck.prover.algebra.limits import Approach
from porcheck.prover.algebra.numeric import MAX_SUMMED, Point
from porcheck.prover.algebra.rewrite import substitute
from porcheck.prover.algebra.sums import members
from porcheck.prover.certify.context import Context
from porcheck.prover.certify.forms import term_of
from porcheck.prover.certify.sums import written_out
from porcheck.prover.certify.totals import Totals
from porcheck.prover.domain import Domain
from porcheck.prover.lemmas.lemma import Estimate, Lemma
from porcheck.prover.lemmas.totals import (
    Bound,
    Total,
    after_head,
    by_curvature,
    by_members,
    geometric,
    on_totals,
)
from porcheck.prover.problem import Problem

SLACK = Fraction(1, 2**10)
_NEGLIGIBLE = Fraction(1, 2**90)
_FAST_DECAY = 3
_HEADS = (4, 32, 256)


class PowerLike(NamedTuple):
    """A guess that `ratio`, which is a body times its variable to the power p, lies between two numbers."""

    p: Fraction
    ratio: Expr
    low: Fraction
    high: Fraction

    def gap(self, side: int) -> Expr:
        """To the upper number (`side` 1) or the lower."""
        return self.high - self.ratio if side > 0 else self.ratio - self.low


def power_like(body: Expr, t: Atom, start: int, tail: Domain) -> PowerLike:
    """With p above 1. `tail` has t from `start` on."""
    scale = Approach(t).read(tail, lambda expand: expand(body).size)
    p, is_exact = Fraction(_FAST_DECAY), False
    if scale and all(isinstance(key, int) for key in scale.parts) and (rate := scale.parts.get(1)):
        p = -Fraction(rate.rational or enclosing(Point({})(rate)).high)
        is_exact = len(scale.parts) == 1 and bool(rate.rational)
        p = p if is_exact else (1 + 7 * p.limit_denominator(64)) / 8
    ratio = body * power(t.expr, p, tail)
    seen = [enclosing(Point({t: start * 2**i})(ratio)) for i in range(0, 40, 2)]
    seen = [values for values in seen if values.is_bounded and values.high - values.low < SLACK]
    if p <= 1 or not seen:
        raise UnsupportedError("a tail is too heavy")
    seen += [] if is_exact else [closed(0, 0)]  # the limit
    low, high = min(Fraction(v.low) for v in seen), max(Fraction(v.high) for v in seen)
    pad = max(abs(low), abs(high)) * SLACK + _NEGLIGIBLE
    grain = Fraction(2) ** (pad.numerator.bit_length() - pad.denominator.bit_length() - 2)
    return PowerLike(p, ratio, (low - pad) // grain * grain, -((-high - pad) // grain) * grain)


def _by_power(tail: Total, side: int) -> Estimate | None:
    j, start = tail.span.var, int(tail.span.low.constant_term)
    if start < 1:
        return None
    guess = power_like(tail.body, j, start, tail.inside)
    factor = guess.high if side > 0 else guess.low
    need = Problem(tail.inside, (factor - guess.ratio) * side)
    return by_members(tail, side, power(j.expr, -guess.p, tail.inside) * factor, need, by_curvature)


def _by_sign(tail: Total, side: int) -> Estimate | None:
    return by_members(tail, side, ZERO, Problem(tail.inside, tail.body * -side))


def _alternating(tail: Total, side: int) -> Estimate | None:
    """Members that shrink, with signs that alternate, add up to something on the side of the first."""
    span, j = tail.span, tail.span.var
    size = tail.body * parity(j.expr - span.low) * -side
    if span.high is not None or any(a.kind == Kind.PARITY for a in size.all_atoms):
        return None
    if not tail.inside.is_plausible((positive := Problem(tail.inside, size)).fact):
        return None
    falls = Problem(tail.inside, size - substitute(size, {j: j.expr + 1}, tail.inside))

    def certify(context: Context) -> Theorem:
        totals, g = Totals(context, span), term_of(size)
        orders = at_most(0, g), at_most(totals.over(g).at(totals.var + 1), g)
        lemmas = (
            totals.each(totals.inside.derive(order, totals.inside.show(need.fact)))
            for order, need in zip(orders, (positive, falls), strict=True)
        )
        return totals.law("alternating", *lemmas, f=g)

    return Estimate(ZERO, (positive, falls), certify)


def _with_head(count: int, bound: Bound, total: Total, side: int) -> Estimate | None:
    span = total.span
    if total.body.symbols != {span.var} or any(end.rational is None for end in span.ends):
        return None
    if span.high is not None and (span.high - span.low).constant_term < count:
        return None
    found = after_head(count, bound, total, side)
    return None if found is None or any(a.has_range for a in found.value.all_atoms) else found


def _whole(total: Total, side: int) -> Estimate | None:
    span = total.span
    length = None if span.high is None else (span.high - span.low + 1).rational
    if length is None or length > MAX_SUMMED or total.body.symbols != {span.var}:
        return None
    value = members(total.body, span.var, span.low, int(length), total.domain)
    return Estimate(value, certify=lambda context: written_out(context, total.term(), span.low, int(length)))


# A ratio with roots or logs would make the comparison of the members hard.
_TAILS: tuple[Bound, ...] = (_by_sign, partial(geometric, plain=True), by_curvature, _by_power)
LEMMAS = (
    *(
        Lemma(Kind.SUM, f"the first {head[0]} members", on_totals(partial(_with_head, *head)))
        for count in _HEADS
        for head in (*((count, tail) for tail in _TAILS), (count, _alternating), (count + 1, _alternating))
    ),
    Lemma(Kind.SUM, "each member", on_totals(_whole)),
)
