"""True statements about sums whose terms are weighted, geometric or rounded, and about products.

A statement may bring in a new sum over the same range, which then gets statements of its own.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from porcheck.kernel.formulas import at_most, between, conjunction, disjunction, equal, implies, less
from porcheck.kernel.operators import Type
from porcheck.kernel.smtlib import symbol_of
from porcheck.kernel.terms import ONE, ZERO, Op, Over, Role, Term, Var, map_children, subterms
from porcheck.language.linear import slope_and_rest
from porcheck.prover.logic.sum_lemmas import Fresh, about_affine


def about_shape(over: Over, fresh: Fresh) -> Iterator[Term]:
    if over.op != "sum":
        return
    unrounded = _unrounded(over.body)
    if unrounded != over.body:
        yield from about_affine(over - replace(over, body=unrounded), fresh)
        return
    factors = list(_factors(over.body))
    varying = [factor for factor in factors if over.var in factor.free_variables]
    filled = at_most(over.low, over.high)
    if varying and (steady := [factor for factor in factors if factor not in varying]):
        yield implies(filled, equal(over, _product(steady) * replace(over, body=_product(varying))))
    elif geometric := _ratio(over.body, over.var):
        ratio, positive = geometric
        telescoped = equal((ratio - 1) * over, ratio * over.at(over.high) - over.at(over.low))
        yield implies(conjunction(filled, positive), telescoped)
    elif len(varying) > 1:
        for place, value in enumerate(varying):
            if any(part.children and symbol_of(part) for part in subterms(value)):
                weight = _product(varying[:place] + varying[place + 1 :])
                yield implies(filled, _weighted(over, weight, value, fresh))


def about_product(over: Over, fresh: Fresh) -> Iterator[Term]:
    """Factors in [0, 1] have a product between 0 and each of them."""
    stray, index = fresh(Type.INT), Var("#index", Type.INT, Role.BOUND)
    outside = conjunction(
        between(over.low, stray, over.high), disjunction(less(over.at(stray), 0), less(1, over.at(stray)))
    )
    small = Over("all", index, over.low, over.high, at_most(over, over.at(index)))
    yield implies(less(over.high, over.low), equal(over, 1))
    yield disjunction(outside, conjunction(between(0, over, 1), small))


def _weighted(over: Over, weight: Term, value: Term, fresh: Fresh) -> Term:
    """Unless a weight is negative, the sum lies between the total weight times two of the values."""
    weights, values = replace(over, body=weight), replace(over, body=value)
    negative, least, greatest = (fresh(Type.INT) for _ in range(3))
    bounded = between(values.at(least) * weights, over, values.at(greatest) * weights)
    inside = (between(over.low, index, over.high) for index in (negative, least, greatest))
    return conjunction(*inside, disjunction(less(weights.at(negative), 0), bounded))


def _unrounded(term: Term) -> Term:
    """Only a guess at a term to compare with, so it need not bound the original."""
    match term:
        case Op("floor" | "ceil", (inner,)):
            return _unrounded(inner)
        case Op("max", (zero, inner)) if zero == ZERO and _unrounded(inner) != inner:
            return _unrounded(inner)
        case Op("+" | "-" | "*" | "neg"):
            return map_children(term, _unrounded)
    return term


def _factors(term: Term) -> Iterator[Term]:
    match term:
        case Op("*", (left, right)):
            yield from _factors(left)
            yield from _factors(right)
        case Op("/", (top, bottom)):
            yield from _factors(top)
            yield ONE / bottom
        case _ if term != ONE:
            yield term


def _product(factors: list[Term]) -> Term:
    return reduce(Term.__mul__, factors)


def _ratio(term: Term, var: Var) -> tuple[Term, Term] | None:
    """The ratio of each term to the one before, if it is steady, and the condition for that."""
    if var not in term.free_variables:
        return ONE, conjunction()
    match term:
        case Op("^", (base, exponent)) if var not in base.free_variables:
            line = slope_and_rest(exponent, var)
            return (base ** line[0], less(0, base)) if line else None
        case Op("*" | "/" as op, (left, right)):
            first, second = _ratio(left, var), _ratio(right, var)
            if first and second:
                return Op(op, (first[0], second[0])), conjunction(first[1], second[1])
    return None
