"""Closed terms, evaluated rigorously: by fractions and balls or, failing those, by the normal form."""

from contextlib import suppress
from fractions import Fraction

from flint import ctx

from porcheck.kernel.taylor import ball_of
from porcheck.kernel.terms import Over, Term, subterms
from porcheck.language.evaluation import UndecidedError, UndefinedError, ball, evaluate
from porcheck.prover.algebra.convert import Converter
from porcheck.prover.algebra.expr import UnsupportedError
from porcheck.prover.algebra.limits import DivergentError
from porcheck.prover.algebra.numeric import PRECISIONS
from porcheck.prover.algebra.signs import CaseSplitError
from porcheck.prover.domain import Domain

_MAX_MEMBERS = 3_000
_DIGITS = 12
_MAX_EXACT_DIGITS = 10**24


def truth(condition: Term, everywhere: Domain) -> bool | None:
    """None if it cannot be told. Any other answer is right unless the condition is undefined."""
    try:
        for bits in PRECISIONS[:2] if _is_short(condition) else ():
            everywhere.session.budget.check()
            with suppress(UndecidedError), ctx.workprec(bits):
                return bool(evaluate(condition, {}))
        return Converter(everywhere, opaque=False).truth(condition)
    except (UndefinedError, UnsupportedError, CaseSplitError):
        return None


def diverges(total: Term, everywhere: Domain) -> bool:
    try:
        Converter(everywhere, opaque=False).number(total)
    except (UnsupportedError, CaseSplitError) as error:
        return isinstance(error, DivergentError)
    return False


def value_texts(terms: tuple[Term, ...], everywhere: Domain) -> list[str]:
    """With enough digits to tell them apart."""
    values = [_value(term, everywhere) for term in terms]
    if not all(isinstance(value, Fraction) for value in values):
        values = [ball(v) if isinstance(v, Fraction) and v.denominator > 1 else v for v in values]
    for digits in (_DIGITS, 2 * _DIGITS, 4 * _DIGITS):
        texts = [number_text(value, digits) for value in values]
        if len(set(texts)) == len(texts):
            return texts
    return [number_text(value, _DIGITS) for value in values]


def number_text(value: object, digits: int = _DIGITS) -> str:
    if isinstance(value, Fraction) and abs(value.numerator) * value.denominator < _MAX_EXACT_DIGITS:
        return str(value)
    number = ball(value)
    return (
        str(number.str(digits, radius=number.rel_accuracy_bits() < 10)) if number.is_finite() else "a number"
    )


def _value(term: Term, everywhere: Domain) -> object:
    with suppress(UndecidedError, UndefinedError):
        if _is_short(term):
            return evaluate(term, {})
    with suppress(UnsupportedError, CaseSplitError):
        expr = Converter(everywhere, opaque=False).number(term)
        return ball_of(everywhere.box(expr)) if expr.rational is None else expr.rational
    return ball(0) / 0


def _is_short(term: Term) -> bool:
    return not any(isinstance(part, Over) for part in subterms(term)) or _members(term) <= _MAX_MEMBERS


def _members(term: Term) -> float:
    """About how many members of ranges an evaluation visits."""
    if not isinstance(term, Over):
        return sum(map(_members, term.children))
    try:
        if term.op != "integral" and _members(term.low) + _members(term.high) <= _MAX_MEMBERS:
            low, high = (evaluate(end, {}) for end in (term.low, term.high))
            if high - low <= _MAX_MEMBERS:
                return (
                    0
                    if high < low
                    else int(high - low + 1) * (1 + max(_members(term.at(e)) for e in (low, high)))
                )
    except UndefinedError:
        return 0
    except (UndecidedError, TypeError):
        pass
    return float("inf")
