"""The options and exit codes that the commands have in common."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated

import typer

from porcheck.render.json_form import JSON_FORMAT
from porcheck.verdicts import Status, worst

BAD_INPUT = 2
INTERRUPTED, CLOSED_PIPE = 130, 141  # as a shell reports SIGINT and SIGPIPE
_EXIT_CODES = {Status.PROVED: 0, Status.ASSUMED: 0, Status.REFUTED: 1, Status.VACUOUS: 1, Status.UNKNOWN: 3}
_COLOURS = {
    Status.PROVED: "green",
    Status.ASSUMED: "blue",
    Status.UNKNOWN: "yellow",
    Status.VACUOUS: "magenta",
    Status.REFUTED: "red",
}

Source = Annotated[
    str,
    typer.Argument(metavar="FILE_OR_THEORY", help="A .por or .tex file, or the name of a bundled theory."),
]
Sources = Annotated[
    list[str],
    typer.Argument(metavar="FILE_OR_THEORY", help=".por or .tex files, or names of bundled theories."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="The time limit for each declaration.")]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", metavar="N", min=1, help="Worker processes.  [default: one for each core]"),
]
Only = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="Check just this declaration; may be repeated.")
]
Brief = Annotated[bool, typer.Option("--brief", help="Give one line to whatever is proved.")]
Steps = Annotated[bool, typer.Option("--steps", help="Show how each obligation was proved.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache of proofs.")]
SmtFolder = Annotated[
    Path | None, typer.Option("--smt", metavar="DIR", help="Write the goals of each proof here, as SMT-LIB.")
]


def paint(status: Status) -> str:
    """`typer.echo` drops the colour unless it writes to a terminal."""
    return str(status) if os.environ.get("NO_COLOR") else typer.style(status, fg=_COLOURS[status], bold=True)


def exit_for(statuses: Iterable[Status]) -> typer.Exit:
    return typer.Exit(_EXIT_CODES[worst(statuses)])


def print_json(keys: Mapping[str, object]) -> None:
    typer.echo(json.dumps({"format": JSON_FORMAT, **keys}, indent=2))
