"""An atom is replaced by a bound on it, wherever the goal is shown to move one way with that atom."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from porcheck.prover.algebra import functions
from porcheck.prover.algebra.expr import HALF, Atom, Expr, Kind, Rational, UnsupportedError, monomial
from porcheck.prover.algebra.factor import cancelled
from porcheck.prover.algebra.integrals import integrated
from porcheck.prover.algebra.rewrite import opened
from porcheck.prover.algebra.signs import CaseSplitError
from porcheck.prover.algebra.sums import summed
from porcheck.prover.domain import Domain
from porcheck.prover.lemmas import LEMMAS, Lemma
from porcheck.prover.problem import Problem, Step


def steps(problem: Problem) -> Iterator[Step]:
    kinds = _kinds(problem.expr)
    for lemma in (lemma for lemma in LEMMAS if lemma.kind in kinds):
        yield from by_lemma(problem, lemma)


def by_lemma(problem: Problem, lemma: Lemma) -> Iterator[Step]:
    with suppress(UnsupportedError, CaseSplitError):
        weakening = _Weakening(lemma, problem.domain)
        lower = cancelled(weakening.bound(problem.expr, -1))
        if lower != problem.expr:
            yield Step("use {}", (lemma.words,), (problem.about(lower), *weakening.needs), lemma.cost)


def _kinds(expr: Expr) -> set[Kind]:
    return {kind for a in expr.all_atoms for kind in (a.kind, *(_kinds(a.arg) if a.has_range else ()))}


@dataclass
class _Weakening:
    """Each bound is defined on the domain, and lies below (`side` -1) or above (1) if `needs` are proved."""

    lemma: Lemma
    domain: Domain
    needs: list[Problem] = field(default_factory=list)

    def bound(self, expr: Expr, side: int) -> Expr:
        for a in (a for a in expr.atoms if self.lemma.kind in (a.kind, *_kinds(a.expr))):
            for m, c in expr.collect(a.__eq__).items():
                if m and (sign := self.domain.sign(c, strict=False)):
                    with suppress(UnsupportedError, CaseSplitError):
                        expr += (self._power(a, m[0][1], side * sign) - monomial(m)) * c
        return expr

    def _power(self, a: Atom, k: Rational, side: int) -> Expr:
        if a.kind == Kind.EXP and self.lemma.kind != Kind.EXP:
            return functions.exp(self.bound(a.arg * k, side))
        if a.kind == self.lemma.kind == Kind.GROUP and k == HALF and (root := self._estimate(a, side)):
            return root
        if k == 1:
            return self._atom(a, side)
        value = self._atom(a, side if k > 0 else -side)
        if not (self.domain.shows(a.expr) and self.domain.shows(value, k < 0)):
            raise UnsupportedError("a power may not be monotone")
        return functions.power(value, k, self.domain)

    def _estimate(self, a: Atom, side: int) -> Expr | None:
        estimate = self.lemma.estimate(a, side, self.domain)
        self.needs += estimate.needs if estimate else ()
        return estimate.value if estimate else None

    def _atom(self, a: Atom, side: int) -> Expr:
        if a.kind == Kind.GROUP:
            return self.bound(a.arg, side)
        if a.kind == self.lemma.kind and (value := self._estimate(a, side)) is not None:
            return value
        if a.kind == Kind.LOG and self.domain.shows(inner := self.bound(a.arg, side), True):
            return functions.log(inner, self.domain)
        if a.has_range:
            span, body = opened(a, self.domain)
            bound = _Weakening(self.lemma, self.domain.assume(*span.facts), self.needs).bound(body, side)
            if bound != body:
                return (summed if a.kind == Kind.SUM else integrated)(bound, span, self.domain)
        raise UnsupportedError("the lemma does not apply")
