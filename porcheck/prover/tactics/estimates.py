"""An atom is replaced by a bound on it, wherever the goal is shown to move one way with that atom."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra import functions
from porcheck.prover.algebra.expr import HALF, Atom, Expr, Kind, Rational, UnsupportedError, monomial
from porcheck.prover.algebra.factor import cancelled
from porcheck.prover.algebra.integrals import integrated
from porcheck.prover.algebra.isolate import Function
from porcheck.prover.algebra.rewrite import opened
from porcheck.prover.algebra.signs import CaseSplitError, above
from porcheck.prover.algebra.spans import Span
from porcheck.prover.algebra.sums import summed
from porcheck.prover.certify.context import Context
from porcheck.prover.certify.forms import term_of
from porcheck.prover.certify.rising import rises
from porcheck.prover.certify.totals import Totals
from porcheck.prover.domain import Domain
from porcheck.prover.lemmas import LEMMAS, Estimate, Lemma
from porcheck.prover.problem import Problem, Step


def steps(problem: Problem) -> Iterator[Step]:
    kinds = _kinds(problem.expr)
    for lemma in (lemma for lemma in LEMMAS if lemma.kind in kinds):
        yield from by_lemma(problem, lemma)


def by_lemma(problem: Problem, lemma: Lemma) -> Iterator[Step]:
    with suppress(UnsupportedError, CaseSplitError):
        weakening = _Weakening(lemma, problem.domain)
        bound = weakening.bound(problem.expr, -1)
        lower = cancelled(bound.value)
        if lower != problem.expr:
            needs, certify = (problem.about(lower), *weakening.needs), partial(_theorem, bound, lower)
            yield Step("use {}", (lemma.words,), needs, lemma.cost, certify=certify)


def _theorem(bound: Estimate, lower: Expr, context: Context, problem: Problem) -> Theorem:
    loss = problem.expr - bound.value
    return context.recalling(bound.theorem(context)).as_sum(problem.fact, [lower], [loss])


def _kinds(expr: Expr) -> set[Kind]:
    return {kind for a in expr.all_atoms for kind in (a.kind, *(_kinds(a.arg) if a.has_range else ()))}


@dataclass
class _Weakening:
    """Each bound is defined on the domain, and lies below (`side` -1) or above (1) if `needs` are proved."""

    lemma: Lemma
    domain: Domain
    needs: list[Problem] = field(default_factory=list)

    def bound(self, expr: Expr, side: int) -> Estimate:
        """Its theorem is the `formula` that side*(value - expr) is at least 0."""
        value, changes = expr, []
        for a in (a for a in expr.atoms if self.lemma.kind in (a.kind, *_kinds(a.expr))):
            for m, c in value.collect(a.__eq__).items():
                if m and (sign := self.domain.sign(c, strict=False)):
                    with suppress(UnsupportedError, CaseSplitError):
                        power = self._power(a, m[0][1], side * sign)
                        value += (change := power.value - monomial(m)) * c
                        changes += [(power, change * (side * sign), c * sign)] if change else []

        def certify(context: Context) -> Theorem:
            inner = context.recalling(
                *(context.derive(above(gap), p.theorem(context)) for p, gap, _ in changes)
            )
            return inner.as_sum(above((value - expr) * side), *([gap, c] for _, gap, c in changes))

        return Estimate(value, certify=certify)

    def _power(self, a: Atom, k: Rational, side: int) -> Estimate:
        if a.kind == Kind.EXP and self.lemma.kind != Kind.EXP:
            inner = self.bound(a.arg * k, side)
            return _image("exp", a.arg * k, inner, side, functions.exp(inner.value))
        if a.kind == self.lemma.kind == Kind.GROUP and k == HALF and (root := self._estimate(a, side)):
            return root
        if k == 1:
            return self._atom(a, side)
        inner = self._atom(a, side := side if k > 0 else -side)
        if not (self.domain.shows(a.expr) and self.domain.shows(inner.value, k < 0)):
            raise UnsupportedError("a power may not be monotone")
        return _image(abs(Fraction(k)), a.expr, inner, side, functions.power(inner.value, k, self.domain))

    def _estimate(self, a: Atom, side: int) -> Estimate | None:
        estimate = self.lemma.estimate(a, side, self.domain)
        self.needs += estimate.needs if estimate else ()
        return estimate

    def _atom(self, a: Atom, side: int) -> Estimate:
        if a.kind == Kind.GROUP:
            return self.bound(a.arg, side)
        if a.kind == self.lemma.kind and (estimate := self._estimate(a, side)):
            return estimate
        if a.kind == Kind.LOG and self.domain.shows((inner := self.bound(a.arg, side)).value, True):
            return _image("log", a.arg, inner, side, functions.log(inner.value, self.domain))
        if a.has_range:
            span, body = opened(a, self.domain)
            inner = _Weakening(self.lemma, self.domain.assume(*span.facts), self.needs).bound(body, side)
            if inner.value != body:
                value = (summed if a.kind == Kind.SUM else integrated)(inner.value, span, self.domain)
                return Estimate(value, certify=partial(_of_members, span, body, inner, side))
        raise UnsupportedError("the lemma does not apply")


def _of_members(span: Span, body: Expr, bound: Estimate, side: int, context: Context) -> Theorem:
    totals = Totals(context, span)
    return totals.compared(body, bound.value, side, bound.theorem(totals.inside))


def _image(function: Function, argument: Expr, bound: Estimate, side: int, value: Expr) -> Estimate:
    """The value is a rising function of a bound on its argument, or the inverse of that."""
    small, large = map(term_of, (argument, bound.value)[::side])
    return Estimate(
        value, certify=lambda context: rises(context, function, small, large, bound.theorem(context))
    )
