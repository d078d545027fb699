"""Ranges for integrals that have no symbols, and their theorems.

The kernel integrates in ball arithmetic. An improper integral is first cut in two halves, each stretched so
that its outer end lies at infinity. Far out, a half lies between two multiples of an exponential.
"""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, reduce
from typing import NamedTuple

from flint import arb

from porcheck.kernel.balls import UnenclosedError, Values, evaluate
from porcheck.kernel.combine import combine
from porcheck.kernel.formulas import at_most, between, equal, less
from porcheck.kernel.operators import Type
from porcheck.kernel.ranges import Range, ball, closed, enclosing
from porcheck.kernel.structure import assume, rewrite, substitute
from porcheck.kernel.terms import INF, Op, Over, Term, Var, as_term
from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra.convert import Converter
from porcheck.prover.algebra.expr import Atom, UnsupportedError, symbol
from porcheck.prover.algebra.signs import above
from porcheck.prover.certify.context import Context
from porcheck.prover.certify.convergence import on_range
from porcheck.prover.certify.derivatives import generalized
from porcheck.prover.certify.forms import atom_term, sum_of
from porcheck.prover.certify.integrals import evaluated
from porcheck.prover.derived import axiom, follows, halves, using
from porcheck.prover.domain import Domain
from porcheck.prover.lemmas.constant_sums import PowerLike, power_like
from porcheck.prover.problem import Problem
from porcheck.prover.search import Search

TAIL_WORK = 150
_FAR, _CUT = 2**64, 45  # exp(_CUT) is beyond _FAR
_PAD = Fraction(1, 2**88)
_S, _U = Var("s", Type.REAL), Var("u", Type.REAL)


class _Half(NamedTuple):
    """`bulk` holds the integral up to the cut. `tail` is about its body at s = log(u), over u."""

    over: Over
    bulk: Range
    tail: PowerLike

    def bound(self, side: int, s: Term) -> Term:
        return (self.tail.high if side > 0 else self.tail.low) * Op("exp", ((1 - self.tail.p) * s,))

    @property
    def values(self) -> Range:
        rate = self.tail.p - 1
        size = closed(-rate * _CUT, -rate * _CUT).exp().scaled(1 / rate)
        return self.bulk.plus(closed(self.tail.low, self.tail.high).times(size))


def is_proved(guess: PowerLike, tail: Domain) -> bool:
    return all(Search(Problem(tail, guess.gap(side))).run(TAIL_WORK) for side in (1, -1))


def _far(everywhere: Domain) -> Domain:
    return everywhere.assume(above(symbol(_U).expr - _FAR))


def _padded(values: Range) -> Range:
    if not values.is_bounded:
        raise UnsupportedError("an integral is too large")
    pad = Fraction(1 + max(-values.low, values.high)) * _PAD
    return closed(values.low - pad, values.high + pad)


def _ball_range(over: Over) -> Range:
    return _padded(enclosing(Values({}).of(over)))


def _by_balls(over: Over, values: Range) -> list[Theorem]:
    return halves(evaluate(between(Fraction(values.low), over, Fraction(values.high))))


class Quadrature:
    """The integral is about as large as `scale`, to which its errors are relative."""

    def __init__(self, integral: Atom, scale: Fraction, everywhere: Domain) -> None:
        whole = atom_term(integral)
        assert isinstance(whole, Over)
        self._whole, self._scale, self._everywhere = whole, scale, everywhere
        self._over = whole if scale == 1 else replace(whole, body=(1 / scale) * whole.body + 0 * whole.body)

    @cached_property
    def _proper(self) -> Range | None:
        over = self._over
        with suppress(UnenclosedError):
            for end in (over.low, over.high):  # a quick test, which an infinite or singular end fails
                Values({over.var: Values({}).of(end) + arb(0, ball(_PAD))}).of(over.body)
            return _ball_range(over)
        return None

    @cached_property
    def _stretched(self) -> Theorem:
        return on_range("integral_stretched", self._over, f=(self._over.var, self._over.body))

    @cached_property
    def _halves(self) -> list[_Half]:
        return [self._half(over) for over in self._stretched.conclusion.children[-1].children[1].children]

    def _half(self, over: Term) -> _Half:
        assert isinstance(over, Over)
        u, far = symbol(_U), _far(self._everywhere)
        body = Converter(far, opaque=False).number(over.at(Op("log", (_U,))) / _U)
        values = far.box(body * u.expr**2)
        if values.is_bounded:
            tail = PowerLike(Fraction(2), body * u.expr**2, Fraction(values.low), Fraction(values.high))
        elif not is_proved(tail := power_like(body, u, _FAR, far), far):
            raise UnsupportedError("a tail could not be bounded")
        return _Half(over, _ball_range(replace(over, high=as_term(_CUT))), tail)

    @cached_property
    def values(self) -> Range:
        try:
            found = self._proper or _padded(reduce(Range.plus, (half.values for half in self._halves)))
        except UnenclosedError as error:
            raise UnsupportedError(str(error)) from error
        return found.scaled(self._scale)

    def theorems(self, context: Context) -> list[Theorem]:
        """That the integral lies in `values`. The context must know nothing."""
        converges, equations = evaluated(context, self._whole).converges, []
        if self._scale != 1:
            f = (self._whole.var, self._whole.body)
            law = on_range("integral_linear", self._whole, f=f, g=f, x=as_term(1 / self._scale), y=as_term(0))
            converges, scaled = halves(using(law, converges))
            equations = [combine(equal(self._whole, self._scale * self._over), as_term(0), (), (scaled,))]
        forms: dict[int, Term]
        if self._proper:
            forms, facts = dict.fromkeys((-1, 1), self._over), _by_balls(self._over, self._proper)
        else:
            *converging, split = halves(context.settled(self._stretched, converges))
            parts = [_bounded(context, *pair) for pair in zip(self._halves, converging, strict=True)]
            forms = {side: sum_of([part.forms[side] for part in parts]) for side in (-1, 1)}
            facts = [fact for part in parts for fact in part.facts]
            equations = [*(equation for part in parts for equation in part.equations), split, *equations]
        ends = {-1: Fraction(self.values.low), 1: Fraction(self.values.high)}
        goals = {
            side: Op("<=" if side > 0 else ">=", (self._whole, as_term(end))) for side, end in ends.items()
        }
        return [context.combine(goals[s], self._scale * forms[s] - ends[s], facts, equations) for s in goals]


class _Bounds(NamedTuple):
    """By the equations, each form is the integral. The facts bound one below (-1), and one above."""

    forms: dict[int, Term]
    facts: list[Theorem]
    equations: list[Theorem]


def _bounded(context: Context, half: _Half, converges: Theorem) -> _Bounds:
    over, cut = half.over, as_term(_CUT)
    f, bulk, tail = (over.var, over.body), replace(over, high=cut), replace(over, low=cut)
    near = context.settled(on_range("integrable_part", over, f=f, c=over.low, d=cut), converges)
    far = context.settled(axiom("integrable_tail", f=f, a=over.low, c=cut), converges)
    split = halves(context.settled(on_range("integral_split", over, f=f, c=cut), near, far))[1]
    found = _Bounds({}, _by_balls(bulk, half.bulk), [split])
    for side in (-1, 1):
        bound = evaluated(context, Over("integral", _S, cut, INF, half.bound(side, _S)))
        g = (_S, half.bound(side, _S))
        law = on_range("integral_compare", tail, f=f if side > 0 else g, g=g if side > 0 else f)
        order = using(law, far, bound.converges, _pointwise(context, half, side))
        gap = Op("-", order.conclusion.children)
        found.forms[side] = bulk + side * gap + bound.equation.conclusion.children[1]
        found.facts.append(order)
        found.equations.append(bound.equation)
    return found


def _pointwise(context: Context, half: _Half, side: int) -> Theorem:
    """Beyond the cut, the body is below (`side` 1) or above its bound."""

    def comparison(s: Term) -> Term:
        return at_most(*(half.over.at(s), half.bound(side, s))[::side])

    far, fact = context.at(_far(context.domain)), above(half.tail.gap(side))
    in_u = far.derive(comparison(Op("log", (_U,))), far.show(fact), fact)
    grown, mark = Op("exp", (_S,)), Var("mark", Type.REAL)
    in_s = substitute(in_u, ((_U, grown),))
    beyond = [combine(h, Op("-", h.children), (assume(less(_CUT, _S)),), ()) for h in in_s.hypotheses]
    inverse = using(axiom("log", x=grown, y=_S), follows(equal(grown, grown)))
    return generalized(_S, as_term(_CUT), INF, rewrite(comparison(mark), mark, inverse, using(in_s, *beyond)))
