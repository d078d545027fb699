"""`porcheck verify`."""

from pathlib import Path
from typing import Annotated

import typer

from porcheck.cli.shared import AsJson, Brief, Jobs, Only, Sources, Steps, Timeout
from porcheck.runtime.budget import DEFAULT_SECONDS


def command(
    sources: Sources,
    certificates: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder that `check --certificates` wrote.")
    ],
    solver: Annotated[str, typer.Option(metavar="NAME", help="The kernel's solver: z3 or cvc5.")] = "z3",
    as_json: AsJson = False,
    only: Only = None,
    timeout: Timeout = DEFAULT_SECONDS,
    jobs: Jobs = None,
    brief: Brief = False,
    steps: Steps = False,
) -> None:
    """Recheck stored certificates against their source, with no search.

    A declaration is unknown if its certificate is missing or does not fit.
    """
    from porcheck.check.settings import Settings
    from porcheck.check.verification import verify_selections
    from porcheck.cli.checking import report_and_exit, selected

    selections, settings = selected(sources, only), Settings(timeout, solver=solver)
    report_and_exit(
        selections,
        lambda show: verify_selections(selections, certificates, settings, jobs, show),
        as_json=as_json,
        brief=brief,
        steps=steps,
    )
