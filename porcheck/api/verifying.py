"""`verify`, apart from `check` so that it loads no search."""

import os
from collections.abc import Iterable
from pathlib import Path

from porcheck.api.terms import listed, to_name
from porcheck.api.theories import TheoryLike, as_theory
from porcheck.check.selection import Selection, select
from porcheck.check.settings import Settings
from porcheck.check.verification import verify_selections
from porcheck.language.resolve import resolve
from porcheck.runtime.budget import DEFAULT_SECONDS
from porcheck.verdicts import Report


def verify(
    theory: TheoryLike,
    certificates: str | os.PathLike[str],
    *,
    solver: str = "z3",
    only: str | Iterable[str] = (),
    timeout: float = DEFAULT_SECONDS,
    jobs: int | None = None,
) -> Report:
    """Recheck the certificates that `check` wrote to a folder, with no search. `solver` may be "cvc5".

    A declaration is unknown if its certificate is missing or does not fit.
    """
    return verify_selections(
        selected(theory, only), Path(certificates), Settings(timeout, solver=solver), jobs
    )


def selected(theory: TheoryLike, only: str | Iterable[str]) -> list[Selection]:
    names = [to_name(name, "only") for name in (only if isinstance(only, set) else listed(only))]
    return select([resolve(as_theory(theory))], names)
