"""Objects to text and JSON, and how they show in `print` and in a notebook."""

from typing import Any, Protocol, runtime_checkable

from porcheck.kernel.located import html_of, text_of
from porcheck.kernel.terms import Term
from porcheck.language import printer
from porcheck.language.paradigms import Assignment, Loop, Objective, Range, Statement, Step, Unknown, Use
from porcheck.language.reductions import Answer, Binding, Handler
from porcheck.language.term_printer import term_text
from porcheck.language.theory import Declaration, Theory
from porcheck.render.json_form import JSON_FORMAT, report_json, verdict_json
from porcheck.render.notebook import report_html, verdict_html
from porcheck.render.terminal import report_text, verdict_text
from porcheck.verdicts import Report, Verdict, Witness

_PRINTERS: list[tuple[Any, Any]] = [
    (Theory, printer.theory_text),
    (Declaration, printer.declaration_text),
    (Step | Loop, printer.step_text),
    (Statement | Answer, printer.statement_text),
    (Handler, printer.handler_text),
    (Binding, printer.binding_text),
    (Objective, printer.objective_text),
    (Unknown, printer.unknown_text),
    (Assignment, printer.assignment_text),
    (Range, printer.range_text),
    (Use, printer.use_text),
    (Term, term_text),
    (Report, report_text),
    (Verdict, verdict_text),
    (Witness, lambda witness: witness.message),
]


def register_displays() -> None:
    for kind, print_it in _PRINTERS:
        text_of.register(kind, print_it)
    html_of.register(Report, report_html)
    html_of.register(Verdict, verdict_html)


def to_text(value: object) -> str:
    """The `.por` text of a theory, a declaration or a part of one, or a report as `porcheck check` prints it.

    `parse(to_text(theory)) == theory`, where the theory's imports can be found. `str` gives the same text.
    """
    if not any(isinstance(value, kind) for kind, _ in _PRINTERS):
        raise TypeError(
            f"to_text takes a theory, a declaration, a term or a result, not {type(value).__name__}"
        )
    return text_of(value)


@runtime_checkable
class _HasJson(Protocol):
    def to_json(self) -> dict[str, Any]: ...


def to_json(result: Report | Verdict | _HasJson) -> dict[str, Any]:
    """What the command that gives this result prints with `--json`; for a verdict, one of the `results`."""
    if isinstance(result, _HasJson):
        return result.to_json()
    if isinstance(result, Verdict):
        return verdict_json(result)
    if not isinstance(result, Report):
        raise TypeError(f"to_json takes a report or a verdict, not {type(result).__name__}")
    return {"format": JSON_FORMAT, **report_json(result)}
