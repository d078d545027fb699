"""`porcheck compare`."""

from typing import Annotated

import typer

from porcheck.cli.inquiry import Given, inquiry_into
from porcheck.cli.shared import AsJson, Jobs, NoCache, Source, Timeout, exit_for, print_json
from porcheck.runtime.budget import DEFAULT_SECONDS
from porcheck.verdicts import Status


def command(
    source: Source,
    reduced: Annotated[str, typer.Argument(metavar="B", help='The paradigm to solve, such as "Trans(K)".')],
    solver: Annotated[
        str, typer.Argument(metavar="A", help='The paradigm with a solver, such as "Cont(3)".')
    ],
    given: Given = None,
    as_json: AsJson = False,
    timeout: Timeout = DEFAULT_SECONDS,
    jobs: Jobs = None,
    no_cache: NoCache = False,
) -> None:
    """Say whether B reduces to A, so that A is at least as hard.

    The answer is a chain of proved reductions, else a reduction found by search, else "open" (exit code 3).
    """
    answer = inquiry_into([source], timeout, no_cache, jobs).compare(reduced, solver, given or ())
    if as_json:
        print_json(answer.to_json())
    else:
        typer.echo(str(answer))
    raise exit_for([Status.PROVED if answer else Status.UNKNOWN])
