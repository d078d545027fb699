"""`porcheck explain`."""

from typing import Annotated

import typer

from porcheck.cli.inquiry import inquiry_into
from porcheck.cli.shared import AsJson, NoCache, Source, Timeout, exit_for, print_json
from porcheck.language.errors import InputError
from porcheck.runtime.budget import DEFAULT_SECONDS


def command(
    source: Source,
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="A reduction, or anything else with a verdict.")
    ],
    latex: Annotated[bool, typer.Option("--latex", help="Print a LaTeX document.")] = False,
    fragment: Annotated[bool, typer.Option("--fragment", help="Print LaTeX to \\input.")] = False,
    as_json: AsJson = False,
    timeout: Timeout = DEFAULT_SECONDS,
    no_cache: NoCache = False,
) -> None:
    """Write out a statement and its proof, for a reader without the tool."""
    if as_json and (latex or fragment):
        raise InputError("choose either JSON or LaTeX")
    inquiry = inquiry_into([source], timeout, no_cache)
    if as_json:
        from porcheck.render.explain.documents import document_json
        from porcheck.render.json_form import verdict_json

        document, verdict = inquiry.explanation(name)
        print_json({**document_json(document), "result": verdict_json(verdict)})
        raise exit_for([verdict.status])
    text, status = inquiry.explain(name, latex, fragment)
    typer.echo(text, nl=False)
    raise exit_for([status])
