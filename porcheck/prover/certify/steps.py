"""Theorems for the kinds of step that many tactics take. Those with a `problem` are a Step's `certify`."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from porcheck.kernel.operators import Type
from porcheck.kernel.structure import rewrite, substitute
from porcheck.kernel.terms import ZERO as ZERO_TERM
from porcheck.kernel.terms import Op, Term, Var
from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra.expr import Atom, Expr, Rational
from porcheck.prover.algebra.factor import factors
from porcheck.prover.algebra.signs import Fact, above
from porcheck.prover.certify.context import Context, UncertifiedError
from porcheck.prover.certify.forms import bounded, formula, formula_with, product_of, raised, variable
from porcheck.prover.derived import lemma, symmetric, unused
from porcheck.prover.problem import Problem


def as_sum(products: Sequence[Sequence[Expr]], context: Context, problem: Problem) -> Theorem:
    return context.as_sum(problem.fact, *products)


def as_instance(need: Problem, values: Mapping[Atom, Term], context: Context, problem: Problem) -> Theorem:
    """The need is the problem in new variables, which have these values."""
    general = context.at(need.domain).show(need.fact)
    special = substitute(general, tuple((variable(name), value) for name, value in values.items()))
    return context.derive(problem.fact, context.settled(special))


def by_equation(x: Atom, equation: Theorem, context: Context, goal: Fact, theorem: Theorem) -> Theorem:
    """`theorem` is the goal with a value for x, from the facts with that value. `equation` is x == value."""
    value = equation.conclusion.children[1]
    own = [fact for fact in context.domain.facts if x in fact.expr.symbols]
    own += [above(x.expr)] * x.is_natural
    mark = unused(Var("mark", Type.REAL), value, *map(formula, (goal, *own)))
    moved = (rewrite(formula_with(fact, {x: mark}), mark, equation, context.show(fact)) for fact in own)
    inner = context.knowing(*moved)
    there = inner.derive(formula_with(goal, {x: value}), inner.settled(theorem))
    return rewrite(formula_with(goal, {x: mark}), mark, symmetric(equation), there)


def by_replacing(
    equations: Mapping[Atom, Theorem], context: Context, goal: Fact, theorem: Theorem
) -> Theorem:
    """`theorem` is the goal with each of these atoms replaced by what it equals."""
    values = {a: equation.conclusion.children[1] for a, equation in equations.items()}
    theorem = context.derive(formula_with(goal, values), theorem)
    mark = unused(Var("mark", Type.REAL), theorem.conclusion, formula(goal))
    for a, equation in equations.items():
        theorem = rewrite(formula_with(goal, {**values, a: mark}), mark, symmetric(equation), theorem)
        del values[a]
    return theorem


def by_factors(context: Context, fact: Fact) -> Theorem:
    """Each factor whose sign matters has one that is known."""
    number, parts = factors(fact.expr)
    form, facts = signed_product(context, parts, fact.strict)
    return context.conclude(fact, number * form, facts)


def signed_product(
    context: Context, parts: Iterable[tuple[Expr, Rational]], strict: bool
) -> tuple[Term, list[Theorem]]:
    """A form of the product of these powers, and facts with which its range shows its sign."""
    forms, facts = [], []
    for base, k in parts:
        is_odd, needed = k.denominator == 1 and k % 2, strict and k > 0
        side = next((s for s in (1, -1) if context.has_sign(base * s, needed)), 0) if is_odd or needed else 0
        if side:
            facts.append(context.show(above(base * side, needed)))
        elif is_odd:
            raise UncertifiedError("the sign of a factor is not known")
        elif needed:
            nonzero = context.derive(Op("!=", (bounded(base), ZERO_TERM)), context.show(Fact(base, "!=")))
            facts.append(context.settled(lemma("x != 0", "0 < x**2", x=bounded(base)), nonzero))
            forms.append(raised(bounded(base) ** 2, Fraction(k) / 2))
            continue
        forms.append(raised(bounded(base), k))
    return product_of(forms), facts


def by_cases(context: Context, problem: Problem, needs: Iterable[Problem] | None = None) -> Theorem:
    """For a step whose needs are the problem itself, on domains that cover its own."""
    first, *others = problem.findings.proved[problem].needs if needs is None else needs
    theorem = context.at(first.domain).show(first.fact)
    for fact in first.domain.facts if others else ():
        is_new = formula(fact) in theorem.hypotheses and fact not in context.domain.facts
        if is_new and not (fact.is_order and context.domain.knows(fact.expr, fact.strict)):
            return context.by_cases(
                fact,
                lambda inner: by_cases(inner, problem, (first, *others)),
                lambda inner: by_cases(inner, problem, others),
            )
    return context.adopt(first)
