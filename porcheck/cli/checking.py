"""What `check`, `verify` and `prove` share: run the checker, export its goals, print, and exit."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

import typer

from porcheck.check.selection import Selection, select
from porcheck.cli.progress import progress_bar
from porcheck.cli.shared import INTERRUPTED, exit_for, paint, print_json
from porcheck.language.resolve import resolve
from porcheck.language.theory import kind_of
from porcheck.latex.paper import load_source
from porcheck.render.json_form import report_json
from porcheck.render.terminal import Detail, Listing
from porcheck.runtime.files import make_folder, write_whole
from porcheck.verdicts import Report, Verdict

_LONGEST_NAME = 50  # characters of a name or a label that go into a file's name


def selected(sources: Sequence[str], only: Sequence[str] | None) -> list[Selection]:
    theories = {theory.file: theory for theory in map(load_source, sources)}
    return select([resolve(theory) for theory in theories.values()], only or ())


def report_and_exit(
    selections: Sequence[Selection],
    run: Callable[[Callable[[Verdict], object]], Report],
    *,
    as_json: bool,
    brief: bool = False,
    steps: bool = False,
    smt: Path | None = None,
) -> NoReturn:
    """`run` takes the function to call with each verdict."""
    declarations = [d for selection in selections for d in selection.declarations]
    if smt:
        make_folder(smt)  # A folder that cannot be made is better found before the work.
    asked = {(kind_of(d), d.name, d.span): d for d in declarations}
    listing = Listing(Detail.STEPS if steps else Detail.BRIEF if brief else Detail.NORMAL, paint)
    reached: list[Verdict] = []

    def show(verdict: Verdict) -> None:
        reached.append(verdict)
        if not as_json:
            typer.echo(listing.entry(verdict, asked[verdict.kind, verdict.name, verdict.span]), nl=False)

    interrupted = False
    try:
        with progress_bar(len(declarations), show=show) as advance:
            report = run(advance)
    except KeyboardInterrupt:
        interrupted = True
        left = f"interrupted, with {len(declarations) - len(reached)} of {len(declarations)} not checked"
        report = Report(tuple(reached), (left,))
    if as_json:
        print_json({**report_json(report), "interrupted": interrupted})
    else:
        typer.echo(listing.ending(report))
    if smt:
        typer.echo(f"SMT-LIB goals written to {smt}: {_export_goals(report, smt)}", err=True)
    raise typer.Exit(INTERRUPTED) if interrupted else exit_for([report.status])


def _export_goals(report: Report, folder: Path) -> int:
    """One file for each goal, `NAME.NUMBER.LABEL.smt2`. Namesakes share one run of numbers."""
    numbers: Counter[str] = Counter()
    for verdict in report:
        name = verdict.name[:_LONGEST_NAME]
        for label, script in verdict.smt:
            numbers[name.lower()] += 1
            words = re.sub(r"[^\w.]+", "-", label)[:_LONGEST_NAME].strip("-.")
            write_whole(folder / f"{name}.{numbers[name.lower()]:03}.{words}.smt2", script.encode())
    return numbers.total()
