"""`porcheck explain`."""

from typing import Annotated

import typer

from porcheck.cli.inquiry import inquiry_into
from porcheck.cli.shared import NoCache, Source, Timeout, exit_for
from porcheck.runtime.budget import DEFAULT_SECONDS


def command(
    source: Source,
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="A reduction, or anything else with a verdict.")
    ],
    latex: Annotated[bool, typer.Option("--latex", help="Print a LaTeX document.")] = False,
    timeout: Timeout = DEFAULT_SECONDS,
    no_cache: NoCache = False,
) -> None:
    """Write out a statement and its proof, for a reader without the tool."""
    text, status = inquiry_into([source], timeout, no_cache).explain(name, latex)
    typer.echo(text, nl=False)
    raise exit_for([status])
