"""Arithmetic as it is written, when a vector takes part, to the kernel's operators on vectors."""

from porcheck.kernel.operators import Type
from porcheck.kernel.terms import ZERO, Op, Term
from porcheck.language.errors import InputError

_HINTS = {"*": "write dot(u, v)", "^": "write norm(u)^2"}


def has_vector(terms: tuple[Term, ...]) -> bool:
    return any(term.type == Type.VECTOR for term in terms)


def as_vector(term: Term) -> Term:
    """The literal 0 is the zero vector. Any other term stays as it is."""
    return Op("origin", span=term.span) if term == ZERO else term


def alike(terms: tuple[Term, ...]) -> tuple[Term, ...]:
    return tuple(map(as_vector, terms)) if has_vector(terms) else terms


def operation(written: Op, args: tuple[Term, ...]) -> Term:
    op = written.op
    args = alike(args) if op in ("+", "-") else args[::-1] if op == "*" and args[1].type.is_number else args
    match op, ["number" if arg.type.is_number else arg.type for arg in args]:
        case (
            ("+" | "-", ["vector", "vector"])
            | ("neg", _)
            | ("*", ["number", "vector"])
            | ("/", ["vector", "number"])
        ):
            return Op(f"vector {op}", args, span=written.span)
    types = " and ".join(arg.type for arg in args)
    hint = _HINTS.get(op, "norm(u) and dot(u, v) are numbers")
    raise InputError(f"`{op}` does not apply to the types {types}", written.span, hint)
