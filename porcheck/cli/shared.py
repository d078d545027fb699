"""The options and exit codes that the commands have in common."""

import json
from collections.abc import Iterable, Mapping
from typing import Annotated

import typer

from porcheck.model.verdicts import Status, worst

BAD_INPUT = 2
JSON_FORMAT = 1
_EXIT_CODES = {Status.PROVED: 0, Status.ASSUMED: 0, Status.REFUTED: 1, Status.VACUOUS: 1, Status.UNKNOWN: 3}

Source = Annotated[
    str, typer.Argument(metavar="FILE_OR_THEORY", help="A .por file, or the name of a bundled theory.")
]
Sources = Annotated[
    list[str], typer.Argument(metavar="FILE_OR_THEORY...", help="Files, or names of bundled theories.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="The time limit for each declaration.")]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", metavar="N", min=1, help="Worker processes.  [default: one for each core]"),
]


def exit_for(statuses: Iterable[Status]) -> typer.Exit:
    return typer.Exit(_EXIT_CODES[worst(statuses)])


def print_json(keys: Mapping[str, object]) -> None:
    typer.echo(json.dumps({"format": JSON_FORMAT, **keys}, indent=2))
