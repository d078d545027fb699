"""Builders of conditions. They drop what `true` and `false` decide, and simplify nothing else."""

from collections.abc import Iterable, Iterator

from porcheck.model.terms import FALSE, TRUE, Op, Operand, Term, Truth, as_term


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
