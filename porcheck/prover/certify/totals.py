"""Reasoning about sums, products and integrals over one range, member by member."""

from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from typing import NamedTuple

from porcheck.kernel.formulas import at_most, equal, inside, less
from porcheck.kernel.operators import CONVERGENCE, Type
from porcheck.kernel.structure import assume, generalize, rewrite
from porcheck.kernel.terms import INF, ONE, ZERO, Op, Operand, Over, Term, Var, map_children
from porcheck.kernel.theorem import RejectedError, Theorem
from porcheck.prover import derived
from porcheck.prover.algebra.convert import Cut
from porcheck.prover.algebra.expr import Atom, Expr
from porcheck.prover.algebra.rewrite import opened
from porcheck.prover.algebra.signs import above
from porcheck.prover.algebra.spans import Span
from porcheck.prover.certify.context import Context, contrary
from porcheck.prover.certify.derivatives import generalized
from porcheck.prover.certify.forms import atom_term, formula, term_of, variable
from porcheck.prover.certify.rising import solved
from porcheck.prover.derived import by_contradiction, follows, halves, lemma, unused

# By the side of a cut and whether it is strict: what the range gives, and what follows for the root x.
_BEYOND_ROOT = {
    (1, True): ("floor(x) + 1 <= j", "x < j"),
    (1, False): ("-floor(-x) <= j", "x <= j"),
    (-1, True): ("j <= -floor(-x) - 1", "j < x"),
    (-1, False): ("j <= floor(x)", "j <= x"),
}


class Value(NamedTuple):
    """That a total equals something and, if it might diverge, that it does not."""

    equation: Theorem
    convergence: tuple[Theorem, ...] = ()

    @staticmethod
    def of(theorem: Theorem) -> "Value":
        """From an equation, or from an axiom that puts convergence before one."""
        *convergence, equation = halves(theorem) if _is_conjunction(theorem.conclusion) else [theorem]
        return Value(equation, tuple(convergence))

    @property
    def total(self) -> Over:
        left = self.equation.conclusion.children[0]
        assert isinstance(left, Over)
        return left

    @property
    def converges(self) -> Theorem:
        (theorem,) = self.convergence
        return theorem

    @property
    def term(self) -> Term:
        return self.equation.conclusion.children[1]

    def put_into(self, theorem: Theorem) -> Theorem:
        """With the value wherever the conclusion has the total, outside other binders."""
        mark = unused(Var("mark", Type.REAL), theorem.conclusion, self.term)

        def marked(term: Term) -> Term:
            if isinstance(term, Over):
                return mark if term.nameless == self.total.nameless else term
            return map_children(term, marked)

        return rewrite(marked(theorem.conclusion), mark, self.equation, theorem)


def _is_conjunction(term: Term) -> bool:
    return isinstance(term, Op) and term.op == "and"


def over_of(a: Atom) -> Over:
    over = atom_term(a)
    assert isinstance(over, Over)
    return over


def convergence_of(context: Context, over: Over) -> tuple[Theorem, ...]:
    """Nothing for a finite sum."""
    if over.op != "integral" and over.high != INF:
        return ()
    return (context.prove(Over(CONVERGENCE[over.op], over.var, over.low, over.high, over.body)),)


def equal_terms(context: Context, left: Term, right: Term) -> Theorem:
    """By normal forms if they agree, else by a search."""
    if left.nameless == right.nameless:
        return follows(equal(left, right))
    try:
        return context.equal(left, right)
    except RejectedError:
        return context.prove(equal(left, right))


def collapsed(context: Context, total: Term, value: Term, equations: Iterable[Theorem]) -> Theorem:
    """total == value, where the left side of each equation is read as its right in those after it."""
    return context.combine(equal(total, value), ZERO, (), equations)


class Totals:
    """Those over a span, whose variable must be new to the context. Bodies are terms in `var`."""

    def __init__(self, context: Context, span: Span, cuts: Sequence[Cut] = (), op: str = "sum") -> None:
        self.context, self.span, self._cuts = context, span, cuts
        self.op = op if span.var.is_integer else "integral"
        self.var, self.low = variable(span.var), term_of(span.low)
        self.high = INF if span.high is None else term_of(span.high)

    def over(self, body: Term, op: str = "") -> Over:
        return Over(op or self.op, self.var, self.low, self.high, body)

    @cached_property
    def inside(self) -> Context:
        """It has the variable in the range, and knows the fact of each cut."""
        context, ends = self.context, map(assume, inside(self.over(ZERO), self.var))
        facts = [
            (fact, context.conclude(fact, -Op("-", end.conclusion.children), [end]))
            for fact, end in zip(self.span.facts, ends, strict=True)
        ]
        return reduce(self._beyond, self._cuts, context.knowing_facts(*facts))

    def _beyond(self, context: Context, cut: Cut) -> Context:
        statement = _BEYOND_ROOT[cut.side, cut.fact.strict]
        beyond = context.settled(lemma(*statement, x=term_of(cut.root), j=self.var))
        failing = context.assuming(cut.fact.opposite)
        found, theorem = solved(failing, cut.fact.opposite, self.span.var, context.domain)
        clash = context.derive(contrary(beyond.conclusion), theorem, found)
        holds = by_contradiction(formula(cut.fact), formula(cut.fact.opposite), clash, beyond)
        return context.knowing_facts((cut.fact, holds))

    def each(self, theorem: Theorem) -> Theorem:
        """For all members, from a theorem made `inside`."""
        theorem = self.inside.settled(theorem)
        if self.op == "integral":
            return generalized(self.var, self.low, self.high, theorem)
        return generalize(self.over(theorem.conclusion, "all"), self.var, theorem)

    def law(self, name: str, *lemmas: Theorem, f: Term, g: Term = ZERO, **values: Operand) -> Theorem:
        """An axiom on this kind of total and of range. The lemmas prove some of its premises."""
        ends = dict(zip("ab" if self.op == "integral" else "mn", (self.low, self.high), strict=True))
        ends = {key: end for key, end in ends.items() if end != INF}
        name = f"{self.op}_{name}" + "_endless" * (self.high == INF)
        found = derived.axiom(name, f=(self.var, f), g=(self.var, g), **ends, **values)
        return self.context.settled(found, *lemmas)

    def itself(self, body: Term) -> Value:
        over = self.over(body)
        return Value(follows(equal(over, over)), convergence_of(self.context, over))

    def linear(self, parts: Sequence[tuple[Term, Value]]) -> Value:
        """The total of a combination of the bodies of some totals, each with its weight."""
        (weight, first), *others = parts
        if not others and weight == ONE:
            return first
        for c, second in others or [(ZERO, first)]:
            f, g = (value.total.at(self.var) for value in (first, second))
            weights = dict(zip("xy" if self.op == "integral" else "ab", (weight, c), strict=True))
            law = Value.of(self.law("linear", *first.convergence, *second.convergence, f=f, g=g, **weights))
            equations = (first.equation, second.equation, law.equation)
            value = weight * first.term + c * second.term
            first = law._replace(equation=collapsed(self.context, law.total, value, equations))
            weight = ONE
        return first

    def alike(self, body: Term, other: Value, value: Term) -> Value:
        """The body equals that of the other total, whose value is this one by the laws of a field."""
        g = other.total.at(self.var)
        same = self.each(equal_terms(self.inside, body, g))
        law = Value.of(self.law("equal", same, *other.convergence, f=body, g=g))
        equation = collapsed(self.context, law.total, value, (other.equation, law.equation))
        return Value(equation, law.convergence)

    def signed(self, total: Value, side: int, strict: bool, sign: Theorem) -> Theorem:
        """0 <= side*value, or 0 <. `sign` is made `inside`, and amounts to the same of the total's body."""
        body, order = total.total.at(self.var), less if strict else at_most
        members = self.each(self.inside.derive(order(0, side * body), sign))
        law = self.law("strict_sign" if strict else "sign", members, *total.convergence, f=body, c=side)
        return total.put_into(law)

    def compared(self, body: Expr, bound: Expr, side: int, gap: Theorem) -> Theorem:
        """side*(bound - body) is at least 0 for the totals, since `gap` says so of the members."""
        parts = [(ONE, self.itself(term_of(bound))), (-ONE, self.itself(term_of(body)))]
        return self.signed(self.linear(parts), side, False, gap)


def signs_of(context: Context, a: Atom) -> list[Theorem]:
    """The sign of a sum or an integral, if the box has one from that of its members."""
    values = context.domain.box.sign_of_total(a)
    side = next((s for s, signed in ((1, values), (-1, values.negated())) if signed.is_above(False)), 0)
    if not side:
        return []
    span, body = opened(a, context.domain)
    totals, strict = Totals(context, span), values.low_open if side > 0 else values.high_open
    whole = totals.itself(over_of(a).at(totals.var))
    sign = totals.signed(whole, side, strict, totals.inside.show(above(body * side, strict)))
    goal = Op((">" if side > 0 else "<") + "=" * (not strict), (whole.total, ZERO))
    return [context.combine(goal, side * sign.conclusion.children[1], [sign])]
