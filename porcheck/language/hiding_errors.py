"""Refuses a name that is a bundled one in its own file, but that another file's declaration would capture."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields

from porcheck.kernel.located import Located
from porcheck.kernel.terms import Call, Var
from porcheck.language.errors import InputError
from porcheck.language.loader import is_bundled
from porcheck.language.paradigms import Use
from porcheck.language.theory import Declaration, Theory, key_of

_Key = tuple[str, str]


def check_hiding(parts: Iterable[Theory], hiding: Mapping[_Key, Declaration]) -> None:
    for _, error in captures(parts, hiding):
        raise error


def captures(
    parts: Iterable[Theory], hiding: Mapping[_Key, Declaration]
) -> Iterator[tuple[Declaration, InputError]]:
    for part in parts if hiding else ():
        if not (own := [d for d in part if not is_bundled(d.span)]):
            continue
        seen = [d for theory in part.closure() for d in theory if key_of(d) in hiding]
        unseen = hiding.keys() - {key_of(d) for d in seen if not is_bundled(d.span)}
        captured = {key_of(d): d for d in seen if key_of(d) in unseen}
        for declaration in own if captured else ():
            for key, use in _mentions(declaration, ""):
                is_variable = isinstance(use, Var) and bool(getattr(captured.get(key), "parameters", ()))
                if key in captured and not is_variable:
                    place = f" at {span}" if (span := hiding[key].span) else ""
                    message = f"`{key[1]}` is the bundled one here, but the declaration{place} would hide it"
                    yield declaration, InputError(message, use.span, "rename that declaration")
                    break


def _mentions(part: object, field: str) -> Iterator[tuple[_Key, Located]]:
    if isinstance(part, Use):
        yield ("world" if field == "world" else "paradigm", part.name), part
    elif isinstance(part, Var | Call):
        yield ("value", part.name), part
    if isinstance(part, Located):
        for inner in fields(part):
            yield from _mentions(getattr(part, inner.name), inner.name)
    elif isinstance(part, tuple):
        for member in part:
            yield from _mentions(member, field)
