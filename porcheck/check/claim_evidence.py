"""The words for a claim's confirmed counterexample."""

from collections.abc import Iterable, Iterator, Sequence

from porcheck.kernel.formulas import conjuncts
from porcheck.kernel.operators import COMPARISONS, Type
from porcheck.kernel.terms import Number, Op, Over, Term, Var
from porcheck.language.declarations import Claim
from porcheck.language.randomness import is_random
from porcheck.language.term_printer import term_text
from porcheck.meaning.definedness import Condition
from porcheck.models.points.confirm import truth, value_texts
from porcheck.models.points.paths import Path, time_symbol
from porcheck.models.spaces.examples import Example, Point
from porcheck.prover.algebra.printing import text
from porcheck.prover.domain import Domain
from porcheck.verdicts import Witness

_MAX_MEMBERS = 200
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


def _parts(condition: Term, point: Point) -> Iterable[Term]:
    """If the condition is false, so is one of these."""
    match condition:
        case Op("and"):
            return conjuncts(condition)
        case Op("implies", (_, conclusion)):
            return [conclusion]
        case Over("all") if isinstance(point, Example):
            match point.closed(condition.low), point.closed(condition.high):
                case Number(low), Number(high):
                    return map(condition.at, range(int(low), int(high) + 1)[:_MAX_MEMBERS])
    return ()


def _sides(comparison: Op, point: Point, everywhere: Domain) -> list[str]:
    if comparison.args[0].type == Type.VECTOR and isinstance(point, Example):
        return list(map(point.vector_text, comparison.args))
    is_numeric = comparison.args[0].type.is_number
    return value_texts(tuple(map(point.closed, comparison.args)), everywhere) if is_numeric else []


def at_point(conclusion: Term, point: Point, everywhere: Domain) -> Witness:
    """Names the first comparison that fails, with the values of its sides."""
    failed = conclusion
    while inner := next(
        (p for p in _parts(failed, point) if truth(point.closed(p), everywhere) is False), None
    ):
        failed = inner
    values = _values(point)
    message = f"{_where(values)}{_when(point, failed)}{term_text(failed)} is false"
    if (
        isinstance(failed, Op)
        and failed.op in (*COMPARISONS, "<~")
        and (sides := _sides(failed, point, everywhere))
    ):
        left, right = sides
        message += (
            " for every constant" * (failed.op == "<~")
            + f": the left side is {left} and the right side is {right}"
        )
        values += (("left side", left), ("right side", right))
    return Witness(message, values, span=failed.span or conclusion.span)


def _forms(claim: Claim) -> Iterator[tuple[str, str]]:
    single = {Type.VECTOR: "(#)", Type.RANDOM: "{#: 1}"}
    yield from ((x.name, single.get(x.type, "#")) for x in claim.parameters)
    for family in claim.families:
        depth = len(family.shape)
        yield family.name, "[" * depth + single.get(family.type, "#") + ", ...]" * depth


def on_path(conclusion: Term, path: Path, parameters: Sequence[Var], flattened: Claim | None) -> Witness:
    """If the claim was `flattened`, each of its sequences, vectors and random variables is one number."""
    forms = dict(_forms(flattened)) if flattened else {}
    values = tuple((x.name, forms.get(x.name, "#").replace("#", text(value))) for x, value in path.items())
    along = ", ".join(f"{name} = {value}" for name, value in values)
    time = text(time_symbol(parameters))
    message = f"along {along}, as {time} grows, the left side comes to exceed every multiple of the right"
    return Witness(message, values, span=conclusion.span)
