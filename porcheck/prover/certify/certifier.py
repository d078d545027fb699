"""The context that knows every way to make a theorem."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from porcheck.kernel.formulas import negation
from porcheck.kernel.terms import Op, Over, Term
from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra.convert import indicator
from porcheck.prover.algebra.expr import Atom, UnsupportedError, symbol
from porcheck.prover.algebra.signs import Fact
from porcheck.prover.certify import counting, integrals, normal, signs
from porcheck.prover.certify.bounds import Bounds
from porcheck.prover.certify.context import FAILURES, Context, UncertifiedError
from porcheck.prover.certify.forms import term_of
from porcheck.prover.derived import follows, lemma

_LAWS = {**normal.LAWS, "factorial": counting.factorial, "binomial": counting.binomial}


class Certifier(Context):
    @cached_property
    def _bounds(self) -> Bounds:
        return Bounds(self)

    @cached_property
    def _equations(self) -> dict[Term, Theorem | None]:
        return {}

    def _derived(self, fact: Fact) -> Theorem:
        return signs.derived(self, self._bounds, fact)

    def _normalised(self, term: Term) -> tuple[Theorem, ...]:
        return tuple(filter(None, map(self._equation, normal.applications(self, term))))

    def _equation(self, term: Term) -> Theorem | None:
        """None for a term that is its own normal form."""
        if term not in self._equations:
            value = term_of(self.converter.number(term))
            self._equations[term] = None if value.nameless == term.nameless else self._by_law(term, value)
        return self._equations[term]

    def _by_law(self, term: Term, value: Term) -> Theorem:
        name = getattr(term, "op", "")
        try:
            if isinstance(term, Op):
                return _LAWS.get(name, normal.congruent)(self, term, value)
            if isinstance(term, Over) and term.op == "integral":
                return integrals.normal_form(self, term, value)
            raise UncertifiedError("no law applies")
        except FAILURES as error:
            if getattr(error, "tactic", ""):
                raise
            raise UncertifiedError(str(error), f"normal form of {name}") from error

    def _decided(self, condition: Term) -> Theorem:
        if isinstance(condition, Over) and condition.op == "integrable":
            with suppress(UnsupportedError):
                return integrals.evaluated(self, condition).converges
        fact = indicator(symbol(condition))
        holds = self.domain.decide(fact)
        link = lemma("P == (ite(P, 1, 0) > 0)", P=condition)
        return follows(
            condition if holds else negation(condition), link, self.show(fact if holds else fact.opposite)
        )

    def ranges_of(self, a: Atom) -> Sequence[Theorem]:
        return counting.ranges_of(self, a)
