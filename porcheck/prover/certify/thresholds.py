"""A number from which on a comparison holds: an asymptotic expansion, with a range for each small part."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from flint import arb, fmpq

from porcheck.kernel.balls import Values
from porcheck.kernel.combine import Ranges, combine
from porcheck.kernel.formulas import at_most
from porcheck.kernel.ranges import enclosing
from porcheck.kernel.structure import assume
from porcheck.kernel.terms import TRUE, Number, Op, Term, Truth, Var, as_term
from porcheck.kernel.theorem import RejectedError, Theorem
from porcheck.prover.algebra.series import PrecisionError
from porcheck.prover.certify.context import FAILURES, Context, UncertifiedError
from porcheck.prover.certify.expansions import Expansions
from porcheck.prover.derived import axiom, follows, halves, lemma, using

_ORDERS = (2, 4, 6)
_GRAIN = 64


def from_some_point(context: Context, var: Var, goal: Term, starts: list[int]) -> tuple[int, Theorem]:
    """The first start that will do, and the theorem start <= var |- goal. The context knows nothing."""
    for order in _ORDERS:
        with suppress(PrecisionError):
            expansions = _Explicit(context, var, order)
            theorem = expansions.by_lead(goal)
            for start in starts:
                with suppress(*FAILURES):
                    return start, _Tail(expansions, start).settled(theorem)
            break
    raise UncertifiedError("no leading term outweighs the others")


class _Explicit(Expansions):
    """It keeps the theorem that bounds the size of each remainder."""

    def __init__(self, context: Context, var: Var, order: int) -> None:
        super().__init__(context, var, order)
        self.sizes: dict[Term, Theorem] = {}

    def squeezed(self, op: str, body: Term, theorem: Theorem) -> Theorem:
        self.sizes[body] = theorem
        return super().squeezed(op, body, theorem)

    def by_lead(self, comparison: Term) -> Theorem:
        if self.is_plain(comparison):
            raise UncertifiedError("a small part is not small enough")
        return self.in_the_end(comparison)


class _Tail:
    def __init__(self, expansions: _Explicit, start: int) -> None:
        self._expansions, self._var, self._start = expansions, expansions.var, start
        self._beyond = assume(at_most(start, self._var))
        self._context = expansions.context.knowing(self._beyond)
        self._facts: dict[Term, tuple[Theorem, ...]] = {}
        self._proved: dict[Term, Theorem | None] = {self._beyond.conclusion: self._beyond}

    def settled(self, theorem: Theorem) -> Theorem:
        return using(theorem, *map(self._prove, theorem.hypotheses))

    def _prove(self, condition: Term) -> Theorem:
        if condition not in self._proved:
            self._proved[condition] = None
            self._proved[condition] = self.settled(self._reduced(condition))
        if (found := self._proved[condition]) is None:
            raise UncertifiedError("the argument is a circle")
        return found

    def _reduced(self, condition: Term) -> Theorem:
        if self._var not in condition.free_variables:
            return self._context.prove(condition)
        match condition:
            case Op("<=", (Op("abs", (inner,)), bound)):
                return lemma("-y <= x", "x <= y", "abs(x) <= y", x=inner, y=bound)
        with suppress(RejectedError):
            gap = Op("-", condition.children)
            found = combine(condition, gap, (self._beyond, *self._facts_for(gap)), ())
            if condition not in found.hypotheses:
                return found
        return self._expansions.by_lead(condition)

    def _facts_for(self, term: Term) -> tuple[Theorem, ...]:
        """Bounds on the remainders and the scales in it."""
        if term not in self._facts:
            self._facts[term] = tuple(dict.fromkeys(self._bounds(term)))
        return self._facts[term]

    def _bounds(self, term: Term) -> Iterator[Theorem]:
        match term:
            case _ if size := self._expansions.sizes.get(term):
                bound = size.conclusion.children[1]
                law = lemma("abs(x) <= y", "z == -y", "z <= x <= y", x=term, y=bound, z=_negated(bound))
                yield from halves(using(law, size))
            case Op("ite", (Truth(True), inner, other)):
                same = using(axiom("ite_then", P=TRUE, x=inner, y=other), follows(TRUE))
                facts = (self._beyond, *self._facts_for(inner))
                values = Ranges(fact.conclusion for fact in facts).of(inner)
                for op, end in ((">=", values.low), ("<=", values.high)):
                    if not isinstance(end, float):
                        yield combine(Op(op, (term, as_term(end))), inner - end, facts, (same,))
            case _:
                yield from self._largest_exponent(term)
                for child in term.children:
                    yield from self._facts_for(child)

    def _largest_exponent(self, term: Term) -> Iterator[Theorem]:
        """A scale that falls is largest at the start."""
        if isinstance(term, Op) and term.op == "exp" and self._var in term.free_variables:
            with suppress(*FAILURES):
                first = enclosing(arb(Values({self._var: fmpq(self._start)}).of(term.args[0]))).high
                bound = at_most(term.args[0], Fraction(math.floor(first * _GRAIN) + 1, _GRAIN))
                if self._context.domain.holds(self._context.fact(bound)):
                    yield self._context.prove(bound)


def _negated(bound: Term) -> Term:
    return Number(-bound.value) if isinstance(bound, Number) else -bound
