"""What is known at one place of a proof, and the ways to make a theorem from it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Self

from porcheck.kernel.combine import combine, sides
from porcheck.kernel.formulas import equal, negation
from porcheck.kernel.operators import COMPARISONS, Type
from porcheck.kernel.structure import assume
from porcheck.kernel.terms import FALSE, ZERO, Op, Operand, Term, Truth, as_term
from porcheck.kernel.theorem import RejectedError, Theorem
from porcheck.prover import derived
from porcheck.prover.algebra.convert import Converter
from porcheck.prover.algebra.expr import ONE, Atom, Expr, UnsupportedError
from porcheck.prover.algebra.factor import is_zero, quotient
from porcheck.prover.algebra.signs import CaseSplitError, Fact, above
from porcheck.prover.certify.forms import bounded, formula, product_of, scale_of, sum_of
from porcheck.prover.derived import by_contradiction, follows, using
from porcheck.prover.domain import Domain, tidied
from porcheck.prover.problem import Findings, Problem


class UncertifiedError(Exception):
    """No theorem was found for a step. `tactic` names the one that the search used there."""

    def __init__(self, why: str, tactic: str = "") -> None:
        super().__init__(why)
        self.tactic = tactic


FAILURES = (UncertifiedError, RejectedError, UnsupportedError, CaseSplitError, OverflowError)
_CONTRARY = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


def contrary(comparison: Term) -> Term:
    op, left, right = sides(comparison)
    return Op(_CONTRARY[op], (left, right))


def is_comparison(term: Term) -> bool:
    return isinstance(term, Op) and term.op in COMPARISONS and term.args[0].type.is_number


def _ratio(top: Expr, bottom: Expr) -> Expr:
    """A plain multiple is looked for first, since factoring does not cancel across roots of numbers."""
    m, c = bottom.ordered[-1]
    multiple = top.terms.get(m, 0) / c
    return ONE * multiple if top == bottom * multiple else quotient(top, bottom)


class Context(ABC):
    """A domain, whose facts are assumed, and perhaps some theorems besides. Methods raise one of FAILURES.

    A theorem made here has only the context's `hypotheses`, and side conditions that could not be proved
    here, such as that a divisor is not 0. Those are left for an outer context to prove.
    """

    def __init__(self, domain: Domain, outer: Self | None = None, lemmas: Iterable[Theorem] = ()) -> None:
        self.domain, self._outer = domain, outer
        self._known: dict[Term, Theorem] = {**outer._known} if outer else {}
        self.hypotheses: set[Term] = {*outer.hypotheses} if outer else set(map(formula, domain.facts))
        for lemma in lemmas:
            self._known.setdefault(lemma.conclusion, lemma)
            self.hypotheses.update(lemma.hypotheses)
        self._failures: dict[Term, Exception] = {}

    @abstractmethod
    def _derived(self, fact: Fact) -> Theorem:
        """The `formula` of the fact, from the domain alone."""

    @abstractmethod
    def _normalised(self, term: Term) -> tuple[Theorem, ...]:
        """What `equations` gives, from the domain alone."""

    @abstractmethod
    def _decided(self, condition: Term) -> Theorem:
        """A condition that is neither a comparison nor made of others, or its negation."""

    @abstractmethod
    def ranges_of(self, a: Atom) -> Sequence[Theorem]:
        """Bounds on a total, or another atom whose range `combine` does not know, as the box has them."""

    def at(self, domain: Domain) -> Self:
        """The context that knows just that domain. It remembers its theorems for the whole search."""
        contexts = domain.session.contexts
        if domain not in contexts:
            contexts[domain] = type(self)(domain)
        found: Self = contexts[domain]
        return found

    def assuming(self, *facts: Fact) -> Self:
        """The `formula` of each is a new hypothesis."""
        return self.knowing_facts(*((fact, assume(formula(fact))) for fact in facts))

    def given(self, *conditions: Term) -> Self:
        """Each is a new hypothesis."""
        return self.knowing(*map(assume, conditions))

    def knowing(self, *theorems: Theorem) -> Self:
        """Each that is a comparison becomes a fact, in normal form by the signs of those before it."""
        context = self
        for theorem in theorems:
            facts = [context.restated(theorem)] if is_comparison(theorem.conclusion) else []
            context = type(self)(context.domain, context, [theorem]).knowing_facts(*facts)
        return context

    def recalling(self, *theorems: Theorem) -> Self:
        """`show` and `prove` find these as they stand. The domain stays as it is, which saves time."""
        return type(self)(self.domain, self, theorems)

    def knowing_facts(self, *facts: tuple[Fact, Theorem]) -> Self:
        """Each with the theorem of its `formula`."""
        lemmas = [theorem for _, theorem in facts]
        for fact, theorem in facts:
            if formula(rounded := tidied(fact)) != theorem.conclusion and fact.expr.atoms:
                gap = Op("-", formula(rounded).children)
                lemmas.append(combine(formula(rounded), gap, (theorem,), ()))
        return type(self)(self.domain.assume(*(fact for fact, _ in facts)), self, lemmas)

    @cached_property
    def converter(self) -> Converter:
        return self.at(self.domain).converter if self._outer else Converter(self.domain)

    def show(self, fact: Fact) -> Theorem:
        """Its `formula`. Whatever the search proved on this domain, or an outer one, can be shown."""
        if self._outer is None:
            return self._once(formula(fact), lambda: self._derived(fact))
        if (outer := self._outer)._has_proof(fact):
            return self._once(formula(fact), lambda: outer.show(fact))
        return self._once(formula(fact), lambda: self.settled(self.at(self.domain).show(fact)))

    def _has_proof(self, fact: Fact) -> bool:
        proved = self.domain.session.store(Findings).proved
        searched = fact.is_order and Problem(self.domain, fact.expr, fact.strict) in proved
        return searched or formula(fact) in self._known or bool(self._outer and self._outer._has_proof(fact))

    def _once(self, goal: Term, find: Callable[[], Theorem]) -> Theorem:
        if goal in self._known:
            return self._known[goal]
        if goal in self.hypotheses:
            return self._known.setdefault(goal, assume(goal))
        if goal in self._failures:
            raise self._failures[goal]
        self.domain.session.budget.check()
        self._failures[goal] = UncertifiedError("the argument is a circle")
        try:
            found = find()
        except FAILURES as error:
            self._failures[goal] = error
            raise
        if goal in found.hypotheses:
            raise self._failures[goal]
        del self._failures[goal]
        return self._known.setdefault(goal, found)

    def prove(self, condition: Term) -> Theorem:
        """Any condition that the known signs settle."""
        if is_comparison(condition):
            return self._once(condition, lambda: self._compared(condition))
        return self._once(condition, lambda: follows(condition, *self._reasons(condition)))

    def _compared(self, comparison: Term) -> Theorem:
        fact = self.fact(comparison)
        if formula(fact) == comparison:
            return (
                self._derived(fact) if self._outer is None else self.settled(self.at(self.domain).show(fact))
            )
        return self.derive(comparison, self.show(fact), fact)

    def _reasons(self, condition: Term) -> list[Theorem]:
        """Theorems on the parts that are evaluated, which settle the whole by truth tables."""
        match condition:
            case Truth():
                return []
            case _ if condition in self._known or condition in self.hypotheses:
                return [self.prove(condition)]
            case _ if is_comparison(condition):
                return [self.prove(condition if self.converter.truth(condition) else contrary(condition))]
            case Op("and" | "or" | "implies" as op, args):
                for arg in (negation(args[0]), args[1]) if op == "implies" else args:
                    with suppress(CaseSplitError):
                        if self.converter.truth(arg) != (op == "and"):
                            return self._reasons(arg)
            case Op("ite", (test, then, otherwise)):
                return self._reasons(test) + self._reasons(then if self.converter.truth(test) else otherwise)
            case Op("not" | "==" | "!=", args) if args[0].type == Type.BOOL:
                pass
            case _:
                return [self._decided(condition)]
        return [reason for part in condition.children for reason in self._reasons(part)]

    def absurd(self) -> Theorem:
        """`false`, for an empty domain."""
        return follows(
            FALSE, self.show(above(-ONE)), combine(contrary(formula(above(-ONE))), as_term(1), (), ())
        )

    def settled(self, theorem: Theorem, *lemmas: Theorem, kept: Sequence[Term] = ()) -> Theorem:
        """Without each hypothesis that a lemma proves, or that can be proved here."""
        theorem = using(theorem, *lemmas)
        found = []
        for hypothesis in theorem.hypotheses:
            if hypothesis not in self.hypotheses and hypothesis not in kept:
                with suppress(*FAILURES):
                    found.append(self.prove(hypothesis))
        return using(theorem, *found)

    def adopt(self, problem: Problem) -> Theorem:
        """The theorem of a proved problem on another domain, whose facts must hold here."""
        theorem = self.at(problem.domain).show(problem.fact)
        needed = (fact for fact in problem.domain.facts if formula(fact) in theorem.hypotheses)
        return self.settled(theorem, *map(self.show, needed))

    def axiom(self, name: str, /, **values: Operand | derived.Body) -> Theorem:
        return self.settled(derived.axiom(name, **values))

    def combine(
        self, goal: Term, form: Term, facts: Iterable[Theorem] = (), equations: Iterable[Theorem] = ()
    ) -> Theorem:
        """A fact that is merely assumed stays a hypothesis, since the caller means to discharge it."""
        facts = tuple(facts)
        found = combine(goal, form, facts, tuple(dict.fromkeys(equations)))
        return self.settled(found, kept=[fact.conclusion for fact in facts if fact.rule == "assume"])

    def equations(self, *terms: Term) -> tuple[Theorem, ...]:
        """With these, `combine` reads each term as its normal form here."""
        if self._outer:
            return tuple(map(self.settled, self.at(self.domain).equations(*terms)))
        return tuple(dict.fromkeys(equation for term in terms for equation in self._normalised(term)))

    def equal(self, left: Term, right: Term, *equations: Theorem) -> Theorem:
        """Of two terms with equal normal forms, once each equation's left side is read as its right."""
        with suppress(RejectedError):
            return self.combine(equal(left, right), ZERO, (), equations)
        values = [equation.conclusion.children[1] for equation in equations]
        return self.combine(equal(left, right), ZERO, (), (*self.equations(left, right, *values), *equations))

    def fact(self, comparison: Term) -> Fact:
        assert isinstance(comparison, Op)
        return self.converter.fact(comparison)

    def restated(self, theorem: Theorem) -> tuple[Fact, Theorem]:
        """A comparison as a fact in normal form, with the theorem of its `formula`."""
        fact = self.fact(theorem.conclusion)
        return fact, self.derive(fact, theorem)

    def derive(self, goal: Term | Fact, theorem: Theorem, known: Fact | None = None) -> Theorem:
        """One comparison from another, times something whose sign is known.

        `known` is the fact of which the theorem is the `formula`, if it is one.
        """
        wanted = formula(goal) if isinstance(goal, Fact) else goal
        if wanted == theorem.conclusion:
            return theorem
        (gap, equations), (unit, more) = self._gap(goal), self._gap(known or theorem.conclusion)
        if is_zero(gap) or gap.rational is not None:
            with suppress(RejectedError):
                return self.combine(wanted, as_term(gap.rational or 0), (), equations)
        if is_zero(unit) or unit.rational is not None:
            false = self.combine(contrary(theorem.conclusion), as_term(unit.rational or 0), (), more)
            return follows(wanted, false, theorem)
        if sides(theorem.conclusion)[0] == "!=":
            opposite = goal.opposite if isinstance(goal, Fact) else None
            zero = assume(contrary(wanted))
            clash = self.derive(known.opposite if known else contrary(theorem.conclusion), zero, opposite)
            return by_contradiction(wanted, zero.conclusion, clash, theorem)
        form, ratio = Op("-", theorem.conclusion.children), _ratio(gap, unit)
        if ratio.rational is not None:
            return self.combine(wanted, ratio.rational * form, (theorem,), (*equations, *more))
        side = self.domain.sign(ratio, strict=False) or 1
        sign = self.show(above(ratio * side, self.domain.shows(ratio * side, True)))
        return self.combine(wanted, form * side * bounded(ratio * side), (theorem, sign), (*equations, *more))

    def _gap(self, comparison: Term | Fact) -> tuple[Expr, tuple[Theorem, ...]]:
        """The left side less the right, and the equations that make it so."""
        if isinstance(comparison, Fact):
            return comparison.expr * (1 / scale_of(comparison.expr)), ()
        op = sides(comparison)[0]
        return self.fact(comparison).expr * (-1 if op in ("<", "<=") else 1), self.equations(comparison)

    def as_sum(self, fact: Fact, *products: Sequence[Expr]) -> Theorem:
        """The fact's expression is the sum of these products, in which each factor is at least 0."""
        strict = next((p for p in products if fact.strict and all(self.has_sign(f, True) for f in p)), None)
        signs = [self.show(above(factor, p is strict)) for p in products for factor in p if factor.atoms]
        form = sum_of([product_of([bounded(factor) for factor in product]) for product in products])
        return self.conclude(fact, form, signs)

    def conclude(
        self, fact: Fact, form: Term, facts: Iterable[Theorem] = (), equations: Iterable[Theorem] = ()
    ) -> Theorem:
        """The `formula` of the fact, from a form of its expression."""
        return self.combine(formula(fact), (1 / scale_of(fact.expr)) * form, facts, equations)

    def has_sign(self, expr: Expr, strict: bool) -> bool:
        """Whether it is known to be at least 0, or above 0, without a new search."""
        return self._has_proof(above(expr, strict)) or self.domain.knows(expr, strict)

    def by_cases(
        self, fact: Fact, then: Callable[[Self], Theorem], otherwise: Callable[[Self], Theorem]
    ) -> Theorem:
        """Both must give the same conclusion."""
        first, second = then(self.assuming(fact)), otherwise(self.assuming(fact.opposite))
        return derived.by_cases(first.conclusion, {formula(fact): first, formula(fact.opposite): second})
