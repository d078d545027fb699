"""An order of the unknowns in which most conditions are solved rather than hoped for.

A condition that is linear in its last unknown gives that one its value, or a bound. So does a quadratic
equation.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple

from porcheck.kernel.formulas import at_most, conjuncts
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import FALSE, ONE, ZERO, Number, Op, Term, Truth, Var, as_term
from porcheck.models.spaces.unrolling import worked_out

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "!=": "=="}
_LOST_EQUATION, _ROOT = 10, 3  # an inequality that is left to chance counts 1
_CLOSE, _DENOMINATORS = 1e-11, (10**3, 10**6, 10**9, 10**18)


class Row(NamedTuple):
    """`rest + slope*x + curve*x^2` is `==`, `<=` or `<` 0."""

    op: str
    rest: Term
    slope: Term
    curve: Term


Parts = tuple[Term, Term, Term] | None


Plan = dict[Var, list[Row]]


def plan(conditions: Sequence[Term], unknowns: Sequence[Var]) -> Plan:
    """From the end: each time the unknown that leaves least to chance."""
    natural = (at_most(0, x) for x in unknowns if x.type == Type.NAT)
    split = cache(lambda term, x: _split(term, x, split))
    rows: dict[Var, dict[tuple[str, Term], Row | None]] = {x: {} for x in unknowns}
    for op, term in (
        row for condition in conjuncts(*conditions, *natural) for row in _comparisons(condition)
    ):
        for x in term.free_variables:
            parts = split(term, x) if x.type.is_number else None
            is_solvable = parts and parts[1:] != (ZERO, ZERO) and (op == "==" or parts[2] == ZERO)
            rows[x][op, term] = Row(op, *parts) if parts and is_solvable else None

    def loss(x: Var) -> tuple[int, bool, bool]:
        solved = _equation(list(filter(None, rows[x].values())))
        lost = (op for (op, _), row in rows[x].items() if row is None or (solved and row is not solved))
        cost = sum(_LOST_EQUATION if op == "==" else 1 for op in lost)
        if solved and solved.curve != ZERO:
            return cost + _ROOT, True, x.type.is_integer
        return cost, not (solved and isinstance(solved.slope, Number)), x.type.is_integer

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


def _equation(rows: Sequence[Row]) -> Row | None:
    return min((row for row in rows if row.op == "=="), key=lambda row: row.curve != ZERO, default=None)


def _comparisons(condition: Term) -> Iterator[tuple[str, Term]]:
    """Some that follow from it, each with 0 on its right."""
    match condition:
        case Op("not", (Op(op, args),)) if op in _OPPOSITE:
            yield from _comparisons(Op(_OPPOSITE[op], args))
        case Op(">" | ">=" as op, (large, small)):
            yield from _comparisons(Op(op.replace(">", "<"), (small, large)))
        case Op("<" | "<=" as op, (Op("abs", (inner,)), large)):
            yield from ((op, worked_out("-", side, large)) for side in (inner, -inner))
        case Op("==", (Op("sqrt", (square,)), root)) | Op("==", (root, Op("sqrt", (square,)))):
            yield "==", worked_out("-", square, worked_out("*", root, root))
        case Op("==", (Op("abs", (inner,)), Number() as size)):
            yield "==", worked_out("-", inner * inner, worked_out("*", size, size))
        case Op("<" | "<=" | "==" as op, (left, right)) if left.type.is_number:
            yield op, worked_out("-", left, right)


def _split(term: Term, x: Var, split: Callable[[Term, Var], Parts]) -> Parts:
    """Its coefficients from the lowest, if it is at most quadratic in x by its form."""
    if x not in term.free_variables:
        return term, ZERO, ZERO
    match term:
        case Var():
            return ZERO, ONE, ZERO
        case Op("+" | "-" | "neg" as op, args):
            parts = [part for arg in args if (part := split(arg, x))]
            if len(parts) == len(args):
                rest, slope, curve = (worked_out(op, *column) for column in zip(*parts, strict=True))
                return rest, slope, curve
        case Op("^", (base, Number(2))):
            return split(base * base, x)
        case Op("/", (top, bottom)) if x not in bottom.free_variables and (found := split(top, x)):
            rest, slope, curve = (ZERO if part == ZERO else worked_out("/", part, bottom) for part in found)
            return rest, slope, curve
        case Op("*", (left, right)) if (first := split(left, x)) and (second := split(right, x)):
            sums: list[Term] = [ZERO] * 5
            for (i, one), (j, other) in product(enumerate(first), enumerate(second)):
                if ZERO not in (one, other):
                    sums[i + j] = worked_out("+", sums[i + j], worked_out("*", one, other))
            return (sums[0], sums[1], sums[2]) if sums[3] == sums[4] == ZERO else None
    return None


def exact_values(order: Plan, guesses: Mapping[Var, float]) -> dict[Var, Term]:
    """Fractions near the guesses, but equations are solved, and a rational bound that is reached is met."""
    values: dict[Var, Term] = {}
    closed = cache(lambda term: values[term] if term in values else _rebuilt(term, closed))
    for x, rows in order.items():
        guess = guesses[x]
        values[x] = Truth(guess > 0) if x.type == Type.BOOL else as_term(_fraction(guess))
        for row in (row for row in rows if row.op != "<"):
            if (root := _root(closed(row.rest), closed(row.slope), closed(row.curve), guess)) is not None:
                is_reached = isinstance(root, Number) and _is_close(root.value, guess)
                if (row.op == "==" or is_reached) and root.type.within(x.type):
                    values[x] = root
    return values


def _root(rest: Term, slope: Term, curve: Term, guess: float) -> Term | None:
    """The one on the side of the guess."""
    if curve == ZERO:
        return None if slope == ZERO else worked_out("/", worked_out("neg", rest), slope)
    middle = worked_out("/", worked_out("neg", slope), worked_out("+", curve, curve))
    square = worked_out("-", worked_out("*", middle, middle), worked_out("/", rest, curve))
    is_above = worked_out("<", middle, as_term(Fraction(guess))) != FALSE
    return worked_out("+" if is_above else "-", middle, worked_out("sqrt", square))


def _rebuilt(term: Term, closed: Callable[[Term], Term]) -> Term:
    return worked_out(term.op, *map(closed, term.args)) if isinstance(term, Op) else term


def _is_close(value: Fraction, guess: float) -> bool:
    return abs(value - Fraction(guess)) <= _CLOSE * abs(guess)


def _fraction(guess: float) -> Fraction:
    near = (Fraction(guess).limit_denominator(most) for most in _DENOMINATORS)
    return next((value for value in near if _is_close(value, guess)), Fraction(guess))
