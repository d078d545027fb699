"""An order of the unknowns in which most conditions are solved rather than hoped for.

A condition that is linear in its last unknown gives that one its value, or a bound.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from porcheck.kernel.formulas import at_most, conjuncts
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import ONE, ZERO, Number, Op, Term, Truth, Var, as_term
from porcheck.models.spaces.unrolling import worked_out

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "!=": "=="}
_LOST_EQUATION = 10  # an inequality that is left to chance counts 1
_CLOSE, _DENOMINATORS = 1e-11, (10**3, 10**6, 10**9, 10**18)


class Linear(NamedTuple):
    """`slope*x + rest` is `==`, `<=` or `<` 0."""

    op: str
    slope: Term
    rest: Term


Plan = dict[Var, list[Linear]]


def plan(conditions: Sequence[Term], unknowns: Sequence[Var]) -> Plan:
    """From the end: each time the unknown that leaves least to chance."""
    natural = (at_most(0, x) for x in unknowns if x.type == Type.NAT)
    split = cache(lambda term, x: _split(term, x, split))
    rows: dict[Var, dict[tuple[str, Term], Linear | None]] = {x: {} for x in unknowns}
    for op, term in (
        row for condition in conjuncts(*conditions, *natural) for row in _comparisons(condition)
    ):
        for x in term.free_variables:
            parts = split(term, x) if x.type.is_number else None
            rows[x][op, term] = Linear(op, *parts) if parts and parts[0] != ZERO else None

    def loss(x: Var) -> tuple[int, bool, bool]:
        solved = _equation(list(filter(None, rows[x].values())))
        lost = (op for (op, _), row in rows[x].items() if row is None or (solved and row is not solved))
        is_plain = bool(solved and isinstance(solved.slope, Number))
        return sum(_LOST_EQUATION if op == "==" else 1 for op in lost), not is_plain, x.type.is_integer

    losses, backwards = {x: loss(x) for x in reversed(unknowns)}, []
    while losses:
        last = min(losses, key=losses.__getitem__)
        del losses[last]
        own = list(filter(None, rows[last].values()))
        backwards.append((last, [solved] if (solved := _equation(own)) else own))
        changed = {x for _, term in rows[last] for x in term.free_variables if x in losses}
        for key in list(rows[last]):
            for x in key[1].free_variables:
                del rows[x][key]
        losses.update({x: loss(x) for x in changed})
    return dict(reversed(backwards))


def _equation(rows: Sequence[Linear]) -> Linear | None:
    return next((row for row in rows if row.op == "=="), None)


def _comparisons(condition: Term) -> Iterator[tuple[str, Term]]:
    """Some that follow from it, each with 0 on its right."""
    match condition:
        case Op("not", (Op(op, args),)) if op in _OPPOSITE:
            yield from _comparisons(Op(_OPPOSITE[op], args))
        case Op(">" | ">=" as op, (large, small)):
            yield from _comparisons(Op(op.replace(">", "<"), (small, large)))
        case Op("<" | "<=" as op, (Op("abs", (inner,)), large)):
            yield from ((op, worked_out("-", side, large)) for side in (inner, -inner))
        case Op("<" | "<=" | "==" as op, (left, right)) if left.type.is_number:
            yield op, worked_out("-", left, right)


Parts = tuple[Term, Term] | None


def _split(term: Term, x: Var, split: Callable[[Term, Var], Parts]) -> Parts:
    """The slope and the rest, if the term is linear in x by its form."""
    if x not in term.free_variables:
        return ZERO, term
    match term:
        case Var():
            return ONE, ZERO
        case Op("+" | "-" | "neg" as op, args):
            parts = [part for arg in args if (part := split(arg, x))]
            if len(parts) == len(args):
                slopes, rests = zip(*parts, strict=True)
                return worked_out(op, *slopes), worked_out(op, *rests)
        case Op("*", (factor, inner)) if x not in factor.free_variables:
            return _split(Op("*", (inner, factor)), x, split)
        case Op("*" | "/" as op, (inner, factor)) if x not in factor.free_variables:
            if found := split(inner, x):
                return worked_out(op, found[0], factor), worked_out(op, found[1], factor)
    return None


def exact_values(order: Plan, guesses: Mapping[Var, float]) -> dict[Var, Term]:
    """Fractions near the guesses, but equations are solved, and a rational bound that is reached is met."""
    values: dict[Var, Term] = {}
    closed = cache(lambda term: values[term] if term in values else _rebuilt(term, closed))
    for x, rows in order.items():
        guess = guesses[x]
        values[x] = Truth(guess > 0) if x.type == Type.BOOL else as_term(_fraction(guess))
        for row in rows:
            if row.op != "<" and (slope := closed(row.slope)) != ZERO:
                root = worked_out("/", worked_out("neg", closed(row.rest)), slope)
                is_reached = isinstance(root, Number) and _is_close(root.value, guess)
                if (row.op == "==" or is_reached) and root.type.within(x.type):
                    values[x] = root
    return values


def _rebuilt(term: Term, closed: Callable[[Term], Term]) -> Term:
    return worked_out(term.op, *map(closed, term.args)) if isinstance(term, Op) else term


def _is_close(value: Fraction, guess: float) -> bool:
    return abs(value - Fraction(guess)) <= _CLOSE * abs(guess)


def _fraction(guess: float) -> Fraction:
    near = (Fraction(guess).limit_denominator(most) for most in _DENOMINATORS)
    return next((value for value in near if _is_close(value, guess)), Fraction(guess))
