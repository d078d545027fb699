"""Verdicts from stored certificates alone. Nothing here searches, or loads code that does."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from porcheck.check.accept import modules_to_accept
from porcheck.check.certificates import file_name, file_stem, replay
from porcheck.check.pool import Attempt, Task, run_all
from porcheck.check.selection import Selection
from porcheck.check.settings import Settings
from porcheck.language.errors import InputError
from porcheck.language.theory import Catalog, Checkable, kind_of
from porcheck.verdicts import Report, Status, Verdict


def verify_selections(
    selections: Sequence[Selection],
    folder: Path,
    settings: Settings,
    jobs: int | None = None,
    on_verdict: Callable[[Verdict], object] | None = None,
) -> Report:
    if settings.solver == "cvc5" and not find_spec("cvc5"):
        raise InputError("cvc5 is not installed", hint="pip install 'porcheck[cvc5]'")
    try:
        stored = set(os.listdir(folder))
    except OSError as error:
        raise InputError(f"cannot read the certificates in {folder}: {error.strerror}") from None

    def task(declaration: Checkable, catalog: Catalog) -> Task:
        paths = [folder / name for name in _candidates(declaration, catalog, stored)]
        work = partial(_first_that_fits, declaration, catalog, paths, settings)
        return Task(declaration, (Attempt(work, (settings.solver, *modules_to_accept(declaration))),))

    tasks = [task(d, selection.catalog) for selection in selections for d in selection.declarations]
    return Report(run_all(tasks, settings.timeout, jobs, on_verdict))


def _candidates(declaration: Checkable, catalog: Catalog, stored: set[str]) -> list[str]:
    """After an edit elsewhere in the theory the file's name differs, but its proof may well still fit."""
    if (name := file_name(declaration, catalog)) in stored:
        return [name]
    stem = f"{file_stem(declaration)}."
    return sorted(name for name in stored if name.startswith(stem) and name.endswith(".json"))


def _first_that_fits(
    declaration: Checkable, catalog: Catalog, paths: list[Path], settings: Settings
) -> Verdict:
    reason = "its certificate is missing"
    verdict = Verdict(
        kind_of(declaration), declaration.name, Status.UNKNOWN, reason=reason, span=declaration.span
    )
    for path in paths:
        verdict = replay(declaration, catalog, path, settings)
        if verdict.status != Status.UNKNOWN:
            break
    return verdict
