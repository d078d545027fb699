"""Theories: from a file, from text, from objects, and back to text."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self, TypeAlias

from porcheck.api.facade import Facade, part
from porcheck.api.terms import listed, to_name
from porcheck.language import theory as model
from porcheck.language.errors import InputError
from porcheck.language.loader import load_import, parse_theory
from porcheck.language.resolve import resolve
from porcheck.language.theory import Declaration, Import
from porcheck.latex.paper import load_source

Source: TypeAlias = model.Theory | str | os.PathLike[str]
TheoryLike: TypeAlias = Source | Declaration | Iterable[Declaration]


def load(path: str | os.PathLike[str]) -> model.Theory:
    """Read a `.por` file, the marks of a `.tex` file, or a bundled theory. Bad input raises `InputError`."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"load takes a path or the name of a bundled theory, not {type(path).__name__}")
    return _validated(as_theory(path))


def parse(text: str) -> model.Theory:
    """Read the text of a `.por` file. An import is a file of the current folder, or a bundled theory."""
    if not isinstance(text, str):
        raise TypeError(f"parse takes a string, not {type(text).__name__}; for a file, use load")
    return _validated(parse_theory(text))


class Theory(model.Theory, metaclass=Facade):
    """Declarations, as objects or as text, and the theories that they import.

    An import is a name as after `import`, a `Path` or a `Theory`; a mapping gives each the name to print.
    """

    def __new__(
        cls,
        declarations: str | Declaration | Iterable[str | Declaration] = (),
        imports: Source | Iterable[Source] | Mapping[str, Source] = (),
    ) -> Self:
        if isinstance(imports, Mapping):
            imported = [
                Import(to_name(name, "import"), as_theory(source)) for name, source in imports.items()
            ]
        else:
            sources = [imports] if isinstance(imports, model.Theory) else listed(imports)
            imported = [_import(source, number) for number, source in enumerate(sources, 1)]
        own: list[Declaration] = []
        for member in [declarations] if isinstance(declarations, model.Theory) else listed(declarations):
            if isinstance(member, Declaration):
                own.append(member)
            elif isinstance(member, str) and member.endswith(".por") and member.split() == [member]:
                raise InputError(
                    f"`{member}` is a path, not a declaration", hint="pass one path, or list it in `imports`"
                )
            elif isinstance(member, str | model.Theory):
                whole = parse_theory(member) if isinstance(member, str) else member
                own.extend(whole.declarations)
                imported.extend(whole.imports)
            else:
                raise TypeError(f"a theory holds declarations or their text, not {type(member).__name__}")
        built = part(cls, tuple(own), tuple(imported))
        resolve(built)
        return built


def as_theory(value: TheoryLike) -> model.Theory:
    """A theory, the path or name of one, or declarations that need no import."""
    if isinstance(value, model.Theory):
        return value
    if isinstance(value, str) and ("\n" in value or "{" in value) and not os.path.exists(value):
        raise InputError("this is the text of a theory, not a path", hint="read it with porcheck.parse")
    return load_source(os.fspath(value)) if isinstance(value, str | os.PathLike) else Theory(value)


def _import(source: Source, number: int) -> Import:
    if isinstance(source, str) and source.isidentifier():
        return load_import(source)
    theory = as_theory(source)
    stem = Path(theory.file).stem
    return Import(stem if stem.isidentifier() else f"unnamed{number}", theory)


def _validated(theory: model.Theory) -> model.Theory:
    resolve(theory)
    return theory
