"""What `compare`, `bounds`, `diagram` and `explain` share."""

from typing import TYPE_CHECKING, Annotated

import typer

from porcheck.check.settings import Settings
from porcheck.cli.progress import progress_bar

if TYPE_CHECKING:
    from porcheck.api.preorder import Inquiry

Given = Annotated[
    list[str] | None,
    typer.Option(metavar="CONDITION", help="Take this for granted, as in binary; may be repeated."),
]


def inquiry_into(sources: list[str], timeout: float, no_cache: bool, jobs: int | None = None) -> "Inquiry":
    from porcheck.api.preorder import Inquiry

    return Inquiry.into(sources, Settings(timeout, cache=not no_cache), jobs, progress_bar)
