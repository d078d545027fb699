"""The `hedging` command. It exits with 0, with 1 if an audit finds a violation, and with 2 on bad input."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress as Bars

from hedging.audits.movielens import audit_movielens
from hedging.audits.result import Progress, Result
from hedging.audits.stress import audit_stress
from hedging.errors import HedgingError
from hedging.logs.runner import run_log
from hedging.streams import guarded_streams
from hedging.terminal import show_audit, show_log

PLOT_SUFFIXES = (".png", ".svg", ".pdf")

app = typer.Typer(
    help="Learn from demonstrated choices, with a bound on the hidden loss.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
audit = typer.Typer(
    help="Repeat an experiment of the paper, and check its certificates.", no_args_is_help=True
)
app.add_typer(audit, name="audit")

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object instead of tables.")]
Plot = Annotated[Path | None, typer.Option(help="Draw a plot in this .png, .svg or .pdf file.")]


def _console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


@contextmanager
def _bad_input_exits() -> Iterator[None]:
    try:
        yield
    except (HedgingError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}"
        typer.echo(f"error: {message}", err=True)
        raise typer.Exit(2) from None


def _check_outputs(source: Path | None, plot: Path | None, out: Path | None = None) -> None:
    """Refuse before the work is done, not after."""
    if plot and plot.suffix.lower() not in PLOT_SUFFIXES:
        raise HedgingError(f"{plot}: a plot's name must end in {', '.join(PLOT_SUFFIXES)}")
    taken = [source.resolve()] if source else []
    for path in filter(None, (plot, out)):
        if path.resolve() in taken:
            raise HedgingError(f"{path}: writing this would overwrite the input or another output")
        if not path.parent.is_dir() or (path.exists() and not path.is_file()):
            raise HedgingError(f"{path}: an output must be an ordinary file in a folder that exists")
        if not os.access(path.resolve().parent, os.W_OK):
            raise HedgingError(f"{path}: its folder cannot be written to")
        taken.append(path.resolve())


@app.command()
def run(
    log: Annotated[
        Path,
        typer.Argument(help="A CSV or TSV file, compressed or not, with a row for each item of each menu."),
    ],
    menu: Annotated[str, typer.Option(help="The column that says which menu a row belongs to.")],
    chosen: Annotated[
        str, typer.Option(help="The column that marks the chosen row: 1/0, TRUE/FALSE or yes/no.")
    ],
    features: Annotated[
        str, typer.Option(help="The numeric columns that describe an item, separated by commas.")
    ],
    as_json: AsJson = False,
    plot: Plot = None,
    out: Annotated[
        Path | None, typer.Option(help="Write each learner's predictions to this CSV file.")
    ] = None,
    gamma: Annotated[float, typer.Option(help="The rate of the soft update, between 0 and 1.")] = 0.25,
    penalty: Annotated[float, typer.Option(help="The logit's ridge penalty.")] = 0.1,
    adviser: Annotated[
        str, typer.Option(help="Whom the guarded learner follows: logit or variable-metric.")
    ] = "logit",
    decimal: Annotated[
        str | None, typer.Option(help="The decimal mark, '.' or ',', if the file leaves it open.")
    ] = None,
) -> None:
    """Run the learners on your own log of choices."""
    with _bad_input_exits():
        _check_outputs(log, plot, out)
        with _console(stderr=True).status("reading") as status:
            report = run_log(
                log,
                menu=menu.strip(),
                chosen=chosen.strip(),
                features=[name.strip() for name in features.split(",") if name.strip()],
                gamma=gamma,
                penalty=penalty,
                adviser=adviser,
                decimal=decimal,
                progress=status.update,
            )
        try:
            if out:
                report.write_predictions(out)
            if plot:
                from hedging.plots import plot_log

                plot_log(report, plot)
        finally:  # A file that cannot be written does not cost the report.
            if as_json:
                typer.echo(json.dumps(report.as_dict()))
            else:
                show_log(_console(), report)


@audit.command()
def stress(as_json: AsJson = False, plot: Plot = None) -> None:
    """Section 7.1: an adaptive adversary against the multiscale vote and single tolerances."""
    _audit(audit_stress, None, as_json, plot)


@audit.command()
def movielens(
    ratings: Annotated[Path, typer.Argument(help="GroupLens's u.data, with or without a header line.")],
    as_json: AsJson = False,
    plot: Plot = None,
) -> None:
    """Section 7.2: ten users of MovieLens 100K, whose ratings are noisy demonstrations."""
    _audit(lambda progress: audit_movielens(ratings, progress), ratings, as_json, plot)


def _audit(
    experiment: Callable[[Progress], Result], source: Path | None, as_json: bool, plot: Path | None
) -> None:
    with _bad_input_exits():
        _check_outputs(source, plot)
        console = _console(stderr=True)
        with Bars(console=console, transient=True, disable=not console.is_terminal) as bars:
            task = bars.add_task("auditing", total=None)

            def progress(done: int, total: int) -> None:
                bars.update(task, completed=done, total=total)
                if not console.is_terminal and done % max(1, total // 10) == 0:
                    console.print(f"audited {done} of {total} runs")

            result = experiment(progress)
        try:
            if plot:
                from hedging.plots import plot_audit

                plot_audit(result, plot)
        finally:
            if as_json:
                typer.echo(json.dumps(result.as_dict()))
            else:
                show_audit(_console(), result)
    if result.violations:
        raise typer.Exit(1)


def main() -> None:
    with guarded_streams():
        app()
