"""`porcheck diagram`."""

from typing import Annotated

import typer

from porcheck.cli.inquiry import Given, inquiry_into
from porcheck.cli.shared import Jobs, NoCache, Sources, Timeout
from porcheck.runtime.budget import DEFAULT_SECONDS


def command(
    sources: Sources,
    outputs: Annotated[
        list[str],
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help="A file ending in .svg, .png, .pdf, .dot, .tex, .mmd, .html or .json; may be repeated.",
        ),
    ],
    given: Given = None,
    around: Annotated[
        list[str] | None,
        typer.Option(metavar="PARADIGM", help="Draw only the reductions from or to it; may be repeated."),
    ] = None,
    timeout: Timeout = DEFAULT_SECONDS,
    jobs: Jobs = None,
    no_cache: NoCache = False,
) -> None:
    """Draw the proved reductions as a Hasse diagram, harder above."""
    from porcheck.render.diagrams.formats import format_of
    from porcheck.render.preorder.parts import left_out_text
    from porcheck.render.terminal import printable

    for output in outputs:
        format_of(output)  # A wrong name is better found before the work.
    drawing = inquiry_into(sources, timeout, no_cache, jobs).diagram(given or (), around or ())
    for output in outputs:
        drawing.save(output)
        typer.echo(printable(f"Wrote {output}"))
    if drawing.left_out:
        typer.echo(left_out_text(drawing.left_out), err=True)
