"""Builders of conditions. They drop what `true` and `false` decide, and simplify nothing else."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce

from porcheck.kernel.operators import Type
from porcheck.kernel.terms import (
    FALSE,
    INF,
    TRUE,
    ZERO,
    Op,
    Operand,
    Over,
    Term,
    Truth,
    Var,
    as_term,
    substitute,
)


def _joined(op: str, unit: Truth, terms: Iterable[Term]) -> Term:
    parts: dict[Term, None] = {}
    for term in terms:
        for part in term.args if isinstance(term, Op) and term.op == op else (term,):
            if isinstance(part, Truth) and part != unit:
                return part
            if part != unit:
                parts[part] = None
    return Op(op, tuple(parts)) if len(parts) > 1 else next(iter(parts), unit)


def conjunction(*terms: Term) -> Term:
    return _joined("and", TRUE, terms)


def disjunction(*terms: Term) -> Term:
    return _joined("or", FALSE, terms)


def conjuncts(*terms: Term) -> Iterator[Term]:
    for term in terms:
        if isinstance(term, Op) and term.op == "and":
            yield from conjuncts(*term.args)
        elif term != TRUE:
            yield term


def added(terms: Iterable[Term]) -> Term:
    return reduce(Term.__add__, [term for term in terms if term != ZERO] or [ZERO])


def negation(term: Term) -> Term:
    if isinstance(term, Truth):
        return Truth(not term.value)
    return term.args[0] if isinstance(term, Op) and term.op == "not" else Op("not", (term,))


def implies(condition: Term, conclusion: Term) -> Term:
    if condition == FALSE or conclusion == TRUE:
        return TRUE
    return conclusion if condition == TRUE else Op("implies", (condition, conclusion))


def ite(condition: Term, then: Operand, otherwise: Operand) -> Term:
    if isinstance(condition, Truth):
        return as_term(then if condition.value else otherwise)
    return Op("ite", (condition, as_term(then), as_term(otherwise)))


def equal(left: Operand, right: Operand) -> Term:
    return Op("==", (as_term(left), as_term(right)))


def less(left: Operand, right: Operand) -> Term:
    return Op("<", (as_term(left), as_term(right)))


def at_most(left: Operand, right: Operand) -> Term:
    return Op("<=", (as_term(left), as_term(right)))


def between(low: Operand, term: Operand, high: Operand) -> Term:
    return conjunction(at_most(low, term), at_most(term, high))


def inside(over: Over, member: Term) -> tuple[Term, ...]:
    """That `member` is in the range. An integral may be improper at an end, so its range is open."""
    if over.op in ("average", "derivative", "vanishes", "bounded"):  # Their ends do not limit the variable.
        return ()
    order = less if over.op in ("integral", "integrable") else at_most
    low = () if over.low == -INF else (order(over.low, member),)
    return low if over.high == INF else (*low, order(member, over.high))


def has_type(value: Term, kind: Type) -> tuple[Term, ...]:
    """What it takes for a value to be of a type, beyond what its own type says."""
    if value.type.within(kind):
        return ()
    if not (value.type.is_number and kind.is_number):
        return (FALSE,)
    whole = () if value.type.is_integer else (equal(Op("floor", (value,)), value),)
    return (*whole, at_most(0, value)) if kind == Type.NAT else whole


def for_all(variables: Sequence[Var], body: Term) -> Term:
    for var in reversed(variables):
        body = Over("all", var, -INF, INF, body)
    return body


def strictly_between(low: Term, term: Term, high: Term) -> tuple[Term, ...]:
    return (*([] if low == -INF else [less(low, term)]), *([] if high == INF else [less(term, high)]))


def throughout(var: Var, low: Term, high: Term, body: Term) -> Term:
    """The body holds at each value of the variable strictly between the ends."""
    name = var
    while name in (*low.free_variables, *high.free_variables) or (
        name != var and name in body.free_variables
    ):
        name = replace(name, name=name.name + "'")
    inner = substitute(body, {var: name})
    return for_all([name], implies(conjunction(*strictly_between(low, name, high)), inner))
