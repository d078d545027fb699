"""A certificate as a file: its name, its text, and the verdict that replaying it gives.

To the kernel's record it adds the `statement` as text, the search's `notes` and a `checksum`. They serve a
reader and give clear refusals. No proof rests on them: `accept` rebuilds every goal from the source.
"""

import hashlib
import json
import re
import time
from collections.abc import Iterator
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from porcheck.check.accept import accept
from porcheck.check.settings import Settings
from porcheck.kernel.certificate import FORMAT, MAX_BYTES, replayed, written
from porcheck.kernel.smt import oracle
from porcheck.kernel.theorem import RejectedError, require
from porcheck.language.complexity import Bound, Separation
from porcheck.language.errors import InputError
from porcheck.language.limits import make_room_for_depth
from porcheck.language.paradigms import Use
from porcheck.language.printer import declaration_text
from porcheck.language.reductions import Reduction
from porcheck.language.theory import Catalog, Checkable, Declaration, kind_of
from porcheck.runtime.budget import Budget, OutOfTimeError
from porcheck.runtime.defaults import library_defaults
from porcheck.verdicts import Status, Verdict

_LONGEST_NAME = 50  # characters of a declaration's name that go into a file's name
_LONGEST_QUOTE = 300  # characters of a refusal, which may quote the file
_DEEPEST_INDENT = 40  # of a step within steps; more blanks could reach the start of the next row
MALFORMED = (
    ValueError,
    TypeError,
    LookupError,
    ArithmeticError,
    AttributeError,
    RecursionError,
    AssertionError,
)


def file_stem(declaration: Checkable) -> str:
    name = re.sub(r"\W", "-", declaration.name[:_LONGEST_NAME])
    return f"{kind_of(declaration)}.{name}"


def file_name(declaration: Checkable, catalog: Catalog) -> str:
    return f"{file_stem(declaration)}.{fingerprint(declaration, catalog)[:12]}.json"


def fingerprint(declaration: Checkable, catalog: Catalog) -> str:
    """Of the declaration and all that its verdict depends on. Places, comments and layout play no part."""
    parts = (*_with_uses(declaration, catalog), *_shared(catalog))
    if isinstance(declaration, Separation):
        cited = (s for s in catalog.statements.values() if isinstance(s, Bound | Reduction))
        parts += (*cited, *catalog.paradigms.values())
    return _digest("\n".join(map(declaration_text, parts)))


def shared_fingerprint(purpose: str, catalog: Catalog) -> str:
    """Of a purpose, and all that a goal may depend on besides its own terms."""
    return _digest("\n".join([purpose, *map(declaration_text, _shared(catalog))]))


def _shared(catalog: Catalog) -> Iterator[Declaration]:
    for table in (
        catalog.functions,
        catalog.attributes,
        catalog.schedules,
        catalog.tasks,
        catalog.assumptions,
    ):
        yield from table.values()


def _with_uses(declaration: Declaration, catalog: Catalog) -> Iterator[Declaration]:
    yield declaration
    for field in fields(declaration):
        if isinstance(use := getattr(declaration, field.name), Use):
            used = catalog.worlds[use.name] if field.name == "world" else catalog.paradigms[use.name]
            yield from _with_uses(used, catalog)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


def _compact(value: object, sort_keys: bool = False) -> str:
    return json.dumps(value, separators=(",", ":"), sort_keys=sort_keys)


def with_checksum(whole: dict[str, Any]) -> dict[str, Any]:
    """It is of the values, so it survives a change of layout, line ends or encoding."""
    rest = {key: value for key, value in whole.items() if key != "checksum"}
    return {**rest, "checksum": _digest(_compact(rest, sort_keys=True))}


def with_certificate(verdict: Verdict, declaration: Checkable) -> Verdict:
    """The same verdict, with the data that were accepted as text; `unknown` if that passes a limit."""
    if not verdict.accepted or verdict.status not in (Status.PROVED, Status.ASSUMED):
        return replace(verdict, accepted=None)
    notes = {
        "steps": verdict.steps,
        "warnings": verdict.warnings,
        "obligations": {finding.name: finding.steps for finding in verdict.obligations},
    }
    heading = {"format": FORMAT, "statement": declaration_text(declaration), "notes": notes}
    try:
        text = _compact(with_checksum(heading | json.loads(written(verdict.accepted.data)))) + "\n"
        require(len(text) <= MAX_BYTES, f"it is larger than {MAX_BYTES:,} bytes")
    except RejectedError as error:
        reason = f"a proof was found, but `verify` would refuse its certificate: {error}"
        return Verdict(
            verdict.kind,
            verdict.name,
            Status.UNKNOWN,
            reason=reason,
            seconds=verdict.seconds,
            span=verdict.span,
        )
    return replace(verdict, accepted=None, certificate=text)


@library_defaults()
def replay(declaration: Checkable, catalog: Catalog, path: Path, settings: Settings) -> Verdict:
    """What the file shows of the declaration, or else `unknown`."""
    make_room_for_depth()
    budget = Budget(settings.timeout)
    try:
        with oracle(settings.solver, settings.timeout):
            verdict = _verdict(declaration, catalog, contents_of(path), budget)
    except RejectedError as error:
        refusal = f"the certificate {path.name} is refused: {_line(str(error))[:_LONGEST_QUOTE]}"
        verdict = Verdict(kind_of(declaration), declaration.name, Status.UNKNOWN, reason=refusal)
    except OutOfTimeError as error:
        verdict = Verdict(kind_of(declaration), declaration.name, Status.UNKNOWN, reason=str(error))
    return replace(verdict, seconds=time.monotonic() - budget.started, span=declaration.span)


def contents_of(path: Path) -> bytes:
    try:
        require(path.is_file(), "it is not a file")  # A pipe would keep us waiting.
        require(path.stat().st_size <= MAX_BYTES, f"it is larger than {MAX_BYTES:,} bytes")
        return path.read_bytes()
    except OSError as error:
        raise RejectedError(f"it cannot be read: {error.strerror}") from None


def _verdict(declaration: Checkable, catalog: Catalog, contents: bytes, budget: Budget) -> Verdict:
    try:
        whole = json.loads(contents)
        require(whole["format"] == FORMAT, f"its format is not {FORMAT}, the one that this version reads")
        require(whole["checksum"] == with_checksum(whole)["checksum"], "it is damaged: its checksum is wrong")
        require(whole["statement"] == declaration_text(declaration), "it was made for another statement")
        verdict = accept(declaration, catalog, replayed(contents), budget)
        return replace(
            _with_notes(verdict, whole["notes"]), accepted=None, certificate=_compact(whole) + "\n"
        )
    except InputError:
        raise
    except MALFORMED:
        raise RejectedError("it is damaged or cut short") from None


def _with_notes(verdict: Verdict, notes: dict[str, Any]) -> Verdict:
    """Whatever the replay has worked out for itself stands."""
    told = notes["obligations"]
    return replace(
        verdict,
        steps=verdict.steps or _lines(notes["steps"]),
        warnings=verdict.warnings or _lines(notes["warnings"]),
        obligations=tuple(replace(f, steps=_lines(told.get(f.name, ()))) for f in verdict.obligations),
    )


def _lines(texts: list[str] | tuple[str, ...]) -> tuple[str, ...]:
    require(isinstance(texts, list | tuple), "its notes are damaged")
    return tuple(map(_line, texts))


def _line(text: str) -> str:
    """With no line break, run of blanks or control character, a file's text cannot pose as a verdict."""
    plain = " " * min(len(text) - len(text.lstrip(" ")), _DEEPEST_INDENT) + " ".join(text.split())
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in plain)
