"""Logs, exponentials, powers, floors and factorials in normal form.

Each result is defined, and equals the function, wherever the function is defined and `signs` is right.
"""

import math
from collections.abc import Callable
from fractions import Fraction

from flint import fmpz

from porcheck.prover.algebra.expr import (
    HALF,
    ONE,
    PI,
    ZERO,
    Expr,
    Kind,
    Rational,
    UnsupportedError,
    as_expr,
    atom,
    monomial,
    product,
    total,
)
from porcheck.prover.algebra.factor import factors, inverse, proper, reduced
from porcheck.prover.algebra.numeric import exact_floor
from porcheck.prover.algebra.signs import NO_SIGNS, Signs, above

_MAX_EXACT_FACTORIAL = 300
_MAX_SHIFT = 12
_SMALL_PRIME_BITS = 16


def _prime_powers(number: Fraction) -> list[tuple[Expr, int]]:
    """A large cofactor stays whole, which costs only some cancellation."""
    return [
        (as_expr(int(prime)), side * int(k))
        for part, side in ((number.numerator, 1), (number.denominator, -1))
        for prime, k in (fmpz(part).factor_smooth(_SMALL_PRIME_BITS) if part < 2**256 else [(part, 1)])
    ]


def _nonnegative_factors(expr: Expr, signs: Signs, nonzero: bool) -> list[tuple[Expr, Rational]]:
    """Powers of bases that are at least 0, for an `expr` that is at least 0, or above 0 if `nonzero`."""
    number, parts = factors(expr)
    signed: list[tuple[Expr, Rational]] = []
    unsigned: list[tuple[Expr, Rational]] = []
    for base, k in parts:
        side = 1 if k.denominator > 1 else signs.sign(base, strict=False)
        (signed if side else unsigned).append((base * (side or 1), k))
        number *= -1 if side < 0 and k % 2 else 1
    if not unsigned and number > 0:
        return [*_prime_powers(number), *signed]
    if not unsigned and nonzero:
        raise UnsupportedError("a term is undefined")
    # Beside a factor that may be 0, the rest could have any sign.
    if not unsigned or not (nonzero or all(k < 0 or signs.shows(base, True) for base, k in signed)):
        return [(expr, 1)]
    side = 1 if number > 0 else -1
    if len(unsigned) == 1 and unsigned[0][1] % 2:
        rest = unsigned[0][0] * side, unsigned[0][1]
    else:
        rest = product(base**k for base, k in unsigned) * side, 1
    return [*_prime_powers(abs(number)), *signed, rest]


def power(base: Expr, exponent: Rational, signs: Signs) -> Expr:
    if exponent.denominator == 1:
        return base**exponent if exponent >= 0 else inverse(base) ** -exponent
    if not factors(base)[0]:
        return ZERO**exponent
    if (value := base.rational) is not None and value < 0:
        raise UnsupportedError("a term is undefined")
    return product(part ** (k * exponent) for part, k in _nonnegative_factors(base, signs, exponent < 0))


def general_power(base: Expr, exponent: Expr, signs: Signs) -> Expr:
    """It may raise CaseSplitError."""
    if exponent.rational is not None:
        return power(base, exponent.rational, signs)
    if signs.decide(above(base, True)):
        return exp(exponent * log(base, signs))
    if signs.decide(above(base)):
        return ZERO if signs.decide(above(exponent, True)) else ONE
    return parity(exponent) * exp(exponent * log(-base, signs))


def log(argument: Expr, signs: Signs) -> Expr:
    return total(_log_of_factor(base) * k for base, k in _nonnegative_factors(argument, signs, nonzero=True))


def _log_of_factor(base: Expr) -> Expr:
    lone = base.lone_atom
    if lone and lone.kind == Kind.EXP:
        return lone.arg
    return ZERO if base == ONE else atom(Kind.LOG, base).expr


def exp(argument: Expr) -> Expr:
    parts = []
    for m, c in proper(reduced(argument)).ordered:
        if len(m) == 1 and m[0][1] == 1 and m[0][0].kind == Kind.LOG:
            parts.append(m[0][0].arg ** c)
        else:
            parts.append(monomial({atom(Kind.EXP, Expr({m: Fraction(1)})): c}))
    return product(parts)


def floor(argument: Expr) -> Expr:
    argument = reduced(argument)
    whole = total(part for part in argument.summands() if part.atoms and part.is_integer)
    whole += math.floor(argument.constant_term)
    rest = argument - whole
    if rest.rational is not None:
        return whole
    if not rest.symbols and (known := exact_floor(rest)) is not None:
        return whole + known
    return whole + atom(Kind.FLOOR, rest).expr


def parity(integer: Expr) -> Expr:
    if not integer.is_integer:
        raise UnsupportedError("an exponent of a negative number is not plainly an integer")
    odd = (Expr({m: Fraction(1)}) for m, c in integer.ordered if c % 2)
    return product(atom(Kind.PARITY, part).expr if part.atoms else -ONE for part in odd)


def log_factorial(natural: Expr, signs: Signs) -> Expr:
    """Whole shifts are taken out, so that (n + 1)! and n! share an atom."""
    if (value := natural.rational) is not None:
        if value < 0 or value.denominator > 1:
            raise UnsupportedError("a term is undefined")
        if value <= _MAX_EXACT_FACTORIAL:
            return log(as_expr(math.factorial(int(value))), signs)
    shift = natural.constant_term
    core = natural - shift
    if not (core and natural.is_integer and abs(shift) <= _MAX_SHIFT and signs.shows(core)):
        return atom(Kind.LOG_FACTORIAL, natural).expr
    gained = total(log(core + i, signs) for i in range(1, int(shift) + 1))
    lost = total(log(core - i, signs) for i in range(int(-shift)))
    return atom(Kind.LOG_FACTORIAL, core).expr + gained - lost


def binomial(n: Expr, k: Expr, signs: Signs) -> Expr:
    if n.rational is not None and k.rational is not None:
        if min(n.rational, k.rational) < 0 or not (n.is_integer and k.is_integer):
            raise UnsupportedError("a term is undefined")
        if min(k.rational, n.rational - k.rational) <= 10 * _MAX_EXACT_FACTORIAL:
            return as_expr(math.comb(int(n.rational), int(k.rational)))
    # The falling product also vanishes for n below k. For k = n - c, k is a natural, so n is at least c.
    for side in (k, n - k):
        if (count := side.rational) is not None and count.denominator == 1 and count <= _MAX_SHIFT:
            falling = product((n - i) * Fraction(1, i + 1) for i in range(int(count)))
            return falling if count >= 0 else ZERO
    return ZERO if signs.shows(k - n, True) else atom(Kind.BINOMIAL, n, k).expr


def binomial_by_factorials(n: Expr, k: Expr, signs: Signs) -> Expr:
    if not signs.shows(n - k):
        raise UnsupportedError("a binomial coefficient may be 0")
    return exp(log_factorial(n, signs) - log_factorial(k, signs) - log_factorial(n - k, signs))


def _larger(signs: Signs, first: Expr, second: Expr) -> Expr:
    if signs.shows(second - first):
        return second
    return first if signs.decide(above(first - second)) else second


def _largest(signs: Signs, first: Expr, *others: Expr) -> Expr:
    return _largest(signs, _larger(signs, first, others[0]), *others[1:]) if others else first


# The normal form of each operator, from the signs and its arguments.
OPERATORS: dict[str, Callable[..., Expr]] = {
    "+": lambda signs, a, b: a + b,
    "-": lambda signs, a, b: a - b,
    "*": lambda signs, a, b: a * b,
    "neg": lambda signs, a: -a,
    "nat": lambda signs, a: a,
    "pi": lambda signs: PI,
    "^": lambda signs, a, b: general_power(a, b, signs),
    "sqrt": lambda signs, a: power(a, HALF, signs),
    "exp": lambda signs, a: exp(a),
    "log": lambda signs, a: log(a, signs),
    "log2": lambda signs, a: log(a, signs) * inverse(log(as_expr(2), NO_SIGNS)),
    "abs": lambda signs, a: _larger(signs, a, -a),
    "max": _largest,
    "min": lambda signs, *args: -_largest(signs, *(-arg for arg in args)),
    "floor": lambda signs, a: floor(a),
    "ceil": lambda signs, a: -floor(-a),
    "factorial": lambda signs, a: exp(log_factorial(a, signs)),
    "binomial": lambda signs, n, k: binomial(n, k, signs),
}
