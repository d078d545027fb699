"""Common denominators and factors, with each root of an atom taken as a variable of a polynomial."""

import math
from fractions import Fraction
from functools import lru_cache

from flint import fmpq, fmpq_mpoly_ctx

from porcheck.prover.algebra.expr import (
    Atom,
    Expr,
    Kind,
    Rational,
    UnsupportedError,
    monomial,
    product,
    total,
)

_MAX_DEGREE = 48
_MAX_FACTORED_TERMS = 400
_MAX_NESTED_DENOMINATORS = 12

Factors = tuple[tuple[Expr, Rational], ...]


@lru_cache(maxsize=20_000)
def over_denominator(expr: Expr) -> tuple[Expr, tuple[tuple[Atom, Rational], ...]]:
    """A numerator without negative powers, and the powers of the atoms that divide it, none of them 0."""
    below: dict[Atom, Rational] = {}
    for _ in range(_MAX_NESTED_DENOMINATORS):
        lowest: dict[Atom, Rational] = {}
        for m in expr.terms:
            for a, k in m:
                if k < lowest.get(a, 0):
                    lowest[a] = k
        if not lowest:
            return expr, tuple(sorted(below.items()))
        for a, k in lowest.items():
            below[a] = below.get(a, 0) - k
        # Exponents are added before any group is multiplied out, so that a group cancels its inverse.
        expr = total(
            monomial({**dict(m), **{a: dict(m).get(a, 0) - k for a, k in lowest.items()}}, c)
            for m, c in expr.terms.items()
        )
    raise UnsupportedError("fractions nest too deeply")


def is_zero(expr: Expr) -> bool:
    return not over_denominator(expr)[0]


@lru_cache(maxsize=20_000)
def factors(expr: Expr) -> tuple[Fraction, Factors]:
    """A number and powers whose product is `expr` wherever that is defined. Each base is defined there."""
    numerator, below = (expr, ()) if len(expr.terms) == 1 else over_denominator(expr)
    if not numerator:
        return Fraction(0), ()
    rows = [dict(m) for m in numerator.terms]
    common = {a: k for a in numerator.atoms if (k := min(row.get(a, 0) for row in rows))}
    rest = total(monomial({a: k - common.get(a, 0) for a, k in m}, c) for m, c in numerator.terms.items())
    number, found = _irreducible(rest)
    powers: dict[Expr, Rational] = {}
    for base, k in (*found, *((a.expr, k) for a, k in common.items()), *((a.expr, -k) for a, k in below)):
        powers[base] = powers.get(base, 0) + k
    return number, tuple((base, k) for base, k in powers.items() if k)


def _irreducible(expr: Expr) -> tuple[Fraction, Factors]:
    if (value := expr.rational) is not None:
        return value, ()
    rows = [dict(m) for m in expr.terms]
    atoms = expr.atoms
    steps = [Fraction(1, math.lcm(*(row.get(a, 0).denominator for row in rows))) for a in atoms]
    degrees = [tuple(int(row.get(a, 0) / s) for a, s in zip(atoms, steps, strict=True)) for row in rows]
    too_large = max(map(max, degrees)) > _MAX_DEGREE or len(rows) > _MAX_FACTORED_TERMS
    if too_large or min(map(min, degrees)) < 0 or max(map(sum, degrees)) == 1:
        return _oriented(Fraction(1), [(expr, 1)])
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex")
    numbers = (fmpq(c.numerator, c.denominator) for c in expr.terms.values())
    content, parts = ring.from_dict(dict(zip(degrees, numbers, strict=True))).factor()

    def read(polynomial: "fmpq_mpoly_ctx") -> Expr:
        return total(
            monomial({a: int(d) * s for a, d, s in zip(atoms, row, steps, strict=True)}, _fraction(c))
            for row, c in polynomial.to_dict().items()
        )

    return _oriented(_fraction(content), [(read(part), int(k)) for part, k in parts])


def _oriented(number: Fraction, parts: list[tuple[Expr, int]]) -> tuple[Fraction, Factors]:
    found = []
    for base, k in parts:
        if not base:
            return Fraction(0), ()
        scale = base.content if base.ordered[-1][1] > 0 else -base.content
        number *= scale**k
        found.append((base * (1 / scale), k))
    return number, tuple(found)


def _fraction(number: "fmpq") -> Fraction:
    return Fraction(int(number.p), int(number.q))


def inverse(expr: Expr) -> Expr:
    number, parts = factors(expr)
    if not number:
        raise UnsupportedError("a division by 0")
    return product(base**-k for base, k in parts) * (1 / number)


def reduced(expr: Expr) -> Expr:
    """With common factors cancelled, if that is shorter."""
    if not any(k < 0 and a.kind == Kind.GROUP for m in expr.terms for a, k in m):
        return expr
    number, parts = factors(expr)
    cancelled = product(base**k for base, k in parts) * number
    return cancelled if cancelled.size < expr.size else expr


def proper(expr: Expr) -> Expr:
    """With x/(x + c) written 1 - c/(x + c), so that more equal sums have equal summands."""
    for m, c in expr.ordered:
        powers = dict(m)
        for group in (a for a, k in m if a.kind == Kind.GROUP and k <= -1):
            for x in (x for x in group.arg.atoms[-1:] if x.kind == Kind.SYMBOL and powers.get(x, 0) >= 1):
                slope = group.arg.terms.get(((x, 1),))
                if slope and x not in (rest := group.arg - x.expr * slope).symbols:
                    lower = {**powers, x: powers[x] - 1}
                    divided = monomial({**lower, group: powers[group] + 1}) - monomial(lower) * rest
                    return proper(expr - Expr({m: c}) + divided * (c / slope))
    return expr


def quotient(top: Expr, bottom: Expr) -> Expr:
    return reduced(top * inverse(bottom))


def cancelled(expr: Expr) -> Expr:
    """With the coefficient of each product of transcendental atoms reduced."""
    groups = expr.collect(lambda a: a.kind not in (Kind.SYMBOL, Kind.GROUP))
    return total(monomial(m) * reduced(c) for m, c in groups.items())
