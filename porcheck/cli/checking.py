"""What `check` and `prove` share: run the checker, export its goals, print, and exit."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import typer

from porcheck.checker.settings import Settings
from porcheck.checker.theory import Selection, check_selections
from porcheck.cli.progress import progress_bar
from porcheck.cli.shared import exit_for, paint, print_json
from porcheck.model.source import InputError
from porcheck.model.verdicts import Report
from porcheck.render.json_form import report_json
from porcheck.render.terminal import Detail, report_text

_LONGEST_NAME = 50  # characters of a name or a label that go into a file's name


def check_and_exit(
    selections: Sequence[Selection],
    *,
    timeout: float,
    jobs: int | None,
    smt: Path | None,
    as_json: bool,
    detail: Detail,
) -> NoReturn:
    declarations = [d for selection in selections for d in selection.declarations]
    if smt:
        _export_goals(Report(), smt)  # A folder that cannot be made is better found before the work.
    with progress_bar(len(declarations)) as advance:
        report = check_selections(selections, Settings(timeout, keep_smt=smt is not None), jobs, advance)
    if as_json:
        print_json(report_json(report))
    else:
        typer.echo(report_text(report, declarations, detail, paint))
    if smt:
        typer.echo(f"SMT-LIB goals written to {smt}: {_export_goals(report, smt)}", err=True)
    raise exit_for([report.status])


def _export_goals(report: Report, folder: Path) -> int:
    """One file for each goal, `NAME.NUMBER.LABEL.smt2`. Namesakes share one run of numbers."""
    numbers: Counter[str] = Counter()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for verdict in report:
            name = verdict.name[:_LONGEST_NAME]
            for label, script in verdict.smt:
                numbers[name.lower()] += 1
                words = re.sub(r"[^\w.]+", "-", label)[:_LONGEST_NAME].strip("-.")
                (folder / f"{name}.{numbers[name.lower()]:03}.{words}.smt2").write_text(
                    script, encoding="utf-8"
                )
    except OSError as error:
        raise InputError(f"cannot write to {error.filename or folder}: {error.strerror}") from None
    return numbers.total()
