"""A progress bar on standard error, for runs that turn out to be long."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

_QUIET_SECONDS = 1.0


@contextmanager
def progress_bar(
    total: int, label: str = "checking", show: Callable[[Any], None] | None = None
) -> Iterator[Callable[[object], None]]:
    """Yields a function to call with each finished item, for `show` to print. The bar needs a terminal."""
    if not sys.stderr.isatty():
        yield show or (lambda _: None)
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (TextColumn(label, markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    bar = Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False
    )
    task = bar.add_task(label, total=total)
    screen = threading.Lock()

    def start() -> None:
        with screen:
            bar.start()

    def advance(item: object) -> None:
        with screen:
            bar.advance(task)
            if show and bar.live.is_started:
                bar.stop()  # which erases it, so that the item is not printed into it
                show(item)
                bar.start()
            elif show:
                show(item)

    timer = threading.Timer(_QUIET_SECONDS, start)
    timer.start()
    try:
        yield advance
    finally:
        timer.cancel()
        timer.join()
        bar.stop()
