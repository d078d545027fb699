"""The words for a claim's confirmed counterexample."""

from collections.abc import Sequence

from porcheck.kernel.formulas import conjuncts
from porcheck.kernel.operators import COMPARISONS, Type
from porcheck.kernel.terms import Number, Op, Term, Var
from porcheck.language.randomness import is_random
from porcheck.language.term_printer import term_text
from porcheck.meaning.definedness import Condition
from porcheck.models.points.confirm import truth, value_texts
from porcheck.models.points.paths import Path, time_symbol
from porcheck.models.spaces.examples import Example, Point
from porcheck.prover.algebra.printing import text
from porcheck.prover.domain import Domain
from porcheck.verdicts import Witness

_MAX_FRACTION = 1_000  # from here on, a decimal reads better


def _values(point: Point) -> tuple[tuple[str, str], ...]:
    if isinstance(point, Example):
        return tuple(point.texts())
    return tuple((name, _value_text(value, kind)) for name, value, kind in point.entries())


def _value_text(value: Term, kind: Type) -> str:
    if not (kind.is_number or kind == Type.BOOL):
        return f"{kind} {term_text(value)}"
    if isinstance(value, Number) and 1 < value.value.denominator < 10 and abs(value.value) < _MAX_FRACTION:
        return str(value.value)
    return term_text(value)


def _where(values: Sequence[tuple[str, str]]) -> str:
    return "at " + ", ".join(f"{name} = {value}" for name, value in values) + ", " if values else ""


def _when(point: Point, term: Term) -> str:
    return point.first_outcome if isinstance(point, Example) and is_random(term) else ""


def undefined_at(condition: Condition, point: Point) -> Witness:
    values = _values(point)
    place = _where(values) + _when(point, condition.needed)
    message = f"{place}{term_text(condition.term)} is undefined: {condition.fault}"
    return Witness(message, values, span=condition.term.span)


def at_point(conclusion: Term, point: Point, everywhere: Domain) -> Witness:
    """Names the first comparison that fails, with the values of its sides."""
    failed = conclusion
    while isinstance(failed, Op) and failed.op in ("and", "implies"):
        parts = failed.args[1:] if failed.op == "implies" else conjuncts(failed)
        inner = next((part for part in parts if truth(point.closed(part), everywhere) is False), None)
        if inner is None:
            break
        failed = inner
    values = _values(point)
    message = f"{_where(values)}{_when(point, failed)}{term_text(failed)} is false"
    if isinstance(failed, Op) and failed.op in (*COMPARISONS, "<~") and failed.args[0].type.is_number:
        left, right = value_texts(tuple(map(point.closed, failed.args)), everywhere)
        message += (
            " for every constant" * (failed.op == "<~")
            + f": the left side is {left} and the right side is {right}"
        )
        values += (("left side", left), ("right side", right))
    return Witness(message, values, span=failed.span or conclusion.span)


def on_path(conclusion: Term, path: Path, parameters: Sequence[Var]) -> Witness:
    values = tuple((var.name, text(value)) for var, value in path.items())
    along = ", ".join(f"{name} = {value}" for name, value in values)
    time = text(time_symbol(parameters))
    message = f"along {along}, as {time} grows, the left side comes to exceed every multiple of the right"
    return Witness(message, values, span=conclusion.span)
