"""`porcheck check`."""

from typing import Annotated

import typer

from porcheck.cli.shared import AsJson, Jobs, SmtFolder, Sources, Timeout
from porcheck.runtime.budget import DEFAULT_SECONDS


def command(
    sources: Sources,
    as_json: AsJson = False,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Check just this declaration; may be repeated.")
    ] = None,
    timeout: Timeout = DEFAULT_SECONDS,
    jobs: Jobs = None,
    smt: SmtFolder = None,
    brief: Annotated[bool, typer.Option("--brief", help="Give one line to whatever is proved.")] = False,
    steps: Annotated[bool, typer.Option("--steps", help="Show how each obligation was proved.")] = False,
) -> None:
    """Give a verdict on each declaration of some files.

    What the files import is not reported. `porcheck theories` lists the bundled theories.
    """
    from porcheck.check.theory import select
    from porcheck.cli.checking import check_and_exit
    from porcheck.language.loader import load_theory
    from porcheck.language.resolve import resolve
    from porcheck.render.terminal import Detail

    theories = {theory.file: theory for theory in map(load_theory, sources)}
    selections = select([resolve(theory) for theory in theories.values()], only or ())
    detail = Detail.STEPS if steps else Detail.BRIEF if brief else Detail.NORMAL
    check_and_exit(selections, timeout=timeout, jobs=jobs, smt=smt, as_json=as_json, detail=detail)
