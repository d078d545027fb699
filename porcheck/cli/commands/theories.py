"""`porcheck theories`."""

from collections import Counter
from typing import Annotated

import typer

from porcheck.cli.shared import AsJson, print_json
from porcheck.language.errors import InputError, likely_spelling


def command(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Print this theory's text.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the bundled theories, or print one of them."""
    from porcheck.language.loader import bundled_theories, load_theory
    from porcheck.language.theory import kind_of

    paths = bundled_theories()
    if name is not None:
        if name not in paths:
            hint = likely_spelling(name, paths) or f"the bundled theories are {', '.join(paths)}"
            raise InputError(f"no bundled theory is named `{name}`", hint=hint)
        paths = {name: paths[name]}
    entries = []
    for stem, path in paths.items():
        text = path.read_text(encoding="utf-8")
        if name and not as_json:
            typer.echo(text, nl=False)
            return
        counts = Counter(map(kind_of, load_theory(path).declarations))
        entries.append((stem, str(path), _summary(text), counts))
    if as_json:
        keys = ("name", "path", "summary", "declarations")
        print_json({"theories": [dict(zip(keys, entry, strict=True)) for entry in entries]})
        return
    width = max(map(len, paths)) + 2
    for stem, _, summary, counts in entries:
        typer.echo(f"{stem:{width}}{summary}")
        typer.echo(" " * width + ", ".join(f"{kind}: {count}" for kind, count in counts.most_common()))


def _summary(text: str) -> str:
    """The first sentence of the opening comment."""
    opening = text.partition("\n\n")[0].splitlines()
    words = " ".join(line.removeprefix("#").strip() for line in opening if line.startswith("#"))
    return words.partition(". ")[0].removesuffix(".")
