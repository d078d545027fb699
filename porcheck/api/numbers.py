"""Python numbers to exact terms."""

from decimal import Decimal
from fractions import Fraction
from numbers import Rational

from porcheck.kernel.terms import Number, Term, Var
from porcheck.language.errors import InputError
from porcheck.language.limits import MAX_LITERAL_DIGITS

# A float that prints this short was typed as a decimal. A longer one is the rounded result of arithmetic.
_TYPED_DIGITS = 12


def number_term(value: object) -> Term:
    """
    >>> number_term(0.1) == Number(Fraction(1, 10))
    True
    """
    if isinstance(value, Rational):
        top, bottom = int(value.numerator), int(value.denominator)
        return _signed(Fraction(top)) if bottom == 1 else _signed(Fraction(top)) / bottom
    decimal = Decimal(str(value))
    if decimal.is_nan():
        raise InputError("nan is not a number")
    if decimal.is_infinite():
        return Var("inf") if decimal > 0 else -Var("inf")
    if abs(decimal.adjusted()) > MAX_LITERAL_DIGITS:
        raise InputError(f"this number has more than {MAX_LITERAL_DIGITS:,} digits")
    digits = "".join(map(str, decimal.as_tuple().digits)).rstrip("0")
    if not isinstance(value, Decimal) and len(digits) > _TYPED_DIGITS:
        hint = "write the exact value: a string such as '1/3', a Fraction, or a sympy Rational"
        raise InputError(
            f"the float {value} looks rounded, and a proof about it would be about another number", hint=hint
        )
    return _signed(Fraction(decimal))


def _signed(value: Fraction) -> Term:
    return Number(value) if value >= 0 else -Number(-value)
