"""`porcheck minimax`."""

from pathlib import Path
from typing import Annotated

import typer

from porcheck.cli.shared import AsJson, Source, exit_for, print_json
from porcheck.runtime.budget import DEFAULT_SECONDS


def command(
    source: Source,
    name: Annotated[str, typer.Argument(metavar="NAME", help="A `minimax` declaration.")],
    as_json: AsJson = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Plot success against budget: .svg, .png or .pdf.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="The time limit for the value, and again for each extra.")
    ] = DEFAULT_SECONDS,
) -> None:
    """Show a minimax value with an optimal learner and a least favourable prior."""
    from rich.console import Console
    from rich.text import Text

    from porcheck.api.games import minimax
    from porcheck.render.games import check_plot_path

    if plot:
        check_plot_path(plot)
    # Only a terminal shows the status line, and it is gone by the time the result is printed.
    with Console(stderr=True).status("reading") as status:
        solution = minimax(source, name, timeout=timeout, progress=lambda doing: status.update(Text(doing)))
        shown = solution.to_json() if as_json else str(solution)
        plottable = plot is not None and bool(solution.curve)
    if isinstance(shown, str):
        typer.echo(shown)
    else:
        print_json(shown)
    if plottable:
        solution.plot(plot)
    if plot:
        typer.echo(
            f"wrote {plot}" if plottable else f"no budget was solved, so {plot} was not written", err=True
        )
    raise exit_for([solution.verdict.status])
