"""Concrete values in the user's terms."""

from collections.abc import Iterable

from porcheck.evaluate.point import Result, UndefinedError
from porcheck.finite.paths import FINAL_HYPOTHESIS, HANDLER, REDUCED, Decisions, Key
from porcheck.model.terms import Term, Type
from porcheck.model.values import Element, Value
from porcheck.syntax.term_printer import term_text

_SHOWN_DIGITS = 6
_SHOWN_DECISIONS = 4


def value_text(value: Result) -> str:
    """Labels count from 0, and the other members of a world from 1."""
    if isinstance(value, Element):
        return f"{value.type} {value.number + (value.type != Type.LABEL)}"
    if isinstance(value, Value):
        return str(value).lower()
    return f"about {value.str(_SHOWN_DIGITS, radius=False)}"


def quoted(term: Term) -> str:
    return f"`{term_text(term)}`"


def undefined_text(error: UndefinedError) -> str:
    return f"{quoted(error.term)} is undefined: {error}"


def listed(phrases: Iterable[str]) -> str:
    """
    >>> listed("abc")
    'a, b and c'
    """
    *others, last = phrases
    return f"{', '.join(others)} and {last}" if others else last


def equations(pairs: Iterable[tuple[str, str]]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in pairs)


def decided(decisions: Decisions, reduced: str = "") -> tuple[tuple[str, str], ...]:
    """Each draw, coin and choice with its value. `reduced` names the paradigm on B's side."""
    return tuple(
        (decision_text(key, name, reduced), value_text(value))
        for key, values in decisions.items()
        for name, value in zip(key.names, values, strict=True)
    )


def decision_text(key: Key, name: str, reduced: str = "") -> str:
    if key == FINAL_HYPOTHESIS:
        return name
    if key.side == HANDLER:
        return f"{name} (for {key.instance})"
    return f"{key.instance}.{name}" + (f" (in {reduced})" if key.side == REDUCED else "")


def when(pairs: tuple[tuple[str, str], ...]) -> str:
    """The opening of a sentence about one run; a long list is left to the table of values."""
    if not pairs:
        return ""
    return f"when {equations(pairs)}, " if len(pairs) <= _SHOWN_DECISIONS else "on the run listed, "
