"""`porcheck marks`."""

from pathlib import Path
from typing import Annotated

import typer

from porcheck.cli.shared import AsJson, print_json


def command(
    paper: Annotated[Path, typer.Argument(metavar="PAPER.tex", help="The paper's main file.")],
    as_json: AsJson = False,
) -> None:
    """List a paper's unmarked formulas that can be read, each with a mark to paste above it.

    The types are guesses, and the givens are yours to add. No file is changed.
    """
    from porcheck.latex.suggestions import suggestions
    from porcheck.render.json_form import position_json
    from porcheck.render.terminal import printable

    found = suggestions(paper)
    if as_json:
        marks = [{"mark": s.mark, "read_as": list(s.steps), "position": position_json(s.span)} for s in found]
        return print_json({"marks": marks})
    for suggestion in found:
        lines = (f"{suggestion.span}: {suggestion.mark}", *(f"    {step}" for step in suggestion.steps))
        typer.echo(printable("\n".join(lines)) + "\n")
    return typer.echo(f"{len(found)} to mark")
