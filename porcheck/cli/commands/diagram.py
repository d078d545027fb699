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
    width: Annotated[
        float | None, typer.Option(metavar="POINTS", help="The most that the picture may take.")
    ] = None,
    no_legend: Annotated[bool, typer.Option("--no-legend", help="Leave out the legend.")] = False,
    fragment: Annotated[bool, typer.Option("--fragment", help="Write a .tex file to \\input.")] = False,
    timeout: Timeout = DEFAULT_SECONDS,
    jobs: Jobs = None,
    no_cache: NoCache = False,
) -> None:
    """Draw the proved reductions as a Hasse diagram, harder above."""
    from porcheck.render.diagrams.formats import Fit, format_of
    from porcheck.render.preorder.parts import left_out_text
    from porcheck.render.terminal import printable

    for output in outputs:
        Fit(width, not no_legend, fragment).check(
            format_of(output)
        )  # A slip is better found before the work.
    drawing = inquiry_into(sources, timeout, no_cache, jobs).diagram(given or (), around or ())
    for output in outputs:
        drawing.save(output, width=width, legend=not no_legend, fragment=fragment)
        typer.echo(printable(f"Wrote {output}"))
    if drawing.left_out:
        typer.echo(left_out_text(drawing.left_out), err=True)
