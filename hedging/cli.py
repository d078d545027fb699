"""The `hedging` command. It exits with 0, with 1 if an audit finds a violation, and with 2 on bad input."""

import csv
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import Progress as Bars

from hedging.audits.movielens import audit_movielens
from hedging.audits.result import Progress, Result
from hedging.audits.segments import audit_segments
from hedging.audits.stress import audit_stress
from hedging.errors import HedgingError
from hedging.files import plot_format
from hedging.ledger import FACTOR
from hedging.logs import fitting
from hedging.logs.model import load_model
from hedging.logs.runner import ADVISERS, run_log
from hedging.streams import guarded_streams
from hedging.terminal import show_audit, show_log, show_model, show_segments_audit, show_warnings, size_text

app = typer.Typer(
    help="Learn from demonstrated choices, with a bound on the hidden loss.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
audit = typer.Typer(help="Repeat the experiments of a paper, and check its claims.", no_args_is_help=True)
app.add_typer(audit, name="audit")

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object instead of tables.")]
Plot = Annotated[Path | None, typer.Option(help="Draw a plot in this .png, .svg or .pdf file.")]
LogFile = Annotated[
    Path, typer.Argument(help="A CSV or TSV file, compressed or not, with a row for each item of each menu.")
]
MENU = typer.Option(help="The columns that say which menu a row belongs to, separated by commas.")
CHOSEN = typer.Option(help="The column that marks the chosen row: 1/0, TRUE/FALSE or yes/no.")
Features = Annotated[
    str, typer.Option(help="The columns that describe an item, separated by commas. Text is a category.")
]
Item = Annotated[str | None, typer.Option(help="The column that names the item. Each gets a constant.")]
Available = Annotated[str | None, typer.Option(help="The column that says whether the item was on offer.")]
Person = Annotated[
    str | None, typer.Option(help="The column that says who chose. Whole persons are held out.")
]
Categories = Annotated[str, typer.Option(help="Columns that are categories although they hold numbers.")]
Holdout = Annotated[float, typer.Option(help="The share of the log that is held out for scoring, up to 0.9.")]
Decimal = Annotated[
    str | None, typer.Option(help="The decimal mark, '.' or ',', if the file leaves it open.")
]


def _console(*, stderr: bool = False) -> Console:
    width = None if stderr else 1000  # A table that is too wide overflows, since a folded number misleads.
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True, width=width)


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


def _names(listed: str) -> list[str]:
    """A name that holds a comma is quoted, as in a CSV file."""
    cells = next(csv.reader([" ".join(listed.splitlines())], skipinitialspace=True))
    return [name.strip() for name in cells if name.strip()]


def _stripped(**columns: str | None) -> dict[str, Any]:
    return {role: name and name.strip() for role, name in columns.items()}


@contextmanager
def _reported(as_json: bool, report: dict[str, Any], show: Callable[[Console], None]) -> Iterator[None]:
    """Print the report once the files are written. One that cannot be does not cost the report."""
    try:
        yield
    finally:
        if as_json:
            typer.echo(json.dumps(report))
        else:
            show(_console())


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    console = _console(stderr=True)
    with Bars(console=console, transient=True, disable=not console.is_terminal) as bars:
        task = bars.add_task("auditing", total=None)

        def progress(done: int, total: int) -> None:
            bars.update(task, completed=done, total=total)
            if not console.is_terminal and done % max(1, total // 10) == 0:
                console.print(f"audited {done} of {total} runs")

        yield progress


def _check_outputs(sources: list[Path], plot: Path | None, out: Path | None = None) -> None:
    """Refuse before the work is done, not after."""
    if plot:
        plot_format(plot)
    taken = [source.resolve() for source in sources]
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
    log: LogFile,
    menu: Annotated[str, MENU],
    chosen: Annotated[str, CHOSEN],
    features: Features = "",
    item: Item = None,
    available: Available = None,
    person: Person = None,
    categories: Categories = "",
    holdout: Holdout = 0.2,
    as_json: AsJson = False,
    plot: Plot = None,
    out: Annotated[
        Path | None, typer.Option(help="Write each learner's predictions to this CSV file.")
    ] = None,
    optimal: Annotated[
        bool,
        typer.Option("--optimal", help="Every demonstration is optimal: add the guarantees that need it."),
    ] = False,
    factor: Annotated[
        float, typer.Option(help="How many times the ledger charges the demonstrator's gap.")
    ] = FACTOR,
    gamma: Annotated[float, typer.Option(help="The rate of the soft update, between 0 and 1.")] = 0.25,
    penalty: Annotated[float, typer.Option(help="The logit's ridge penalty. 0 is maximum likelihood.")] = 0.0,
    adviser: Annotated[
        str, typer.Option(help="Whom the guarded learner follows: logit, variable-metric or a model's file.")
    ] = "logit",
    decimal: Decimal = None,
) -> None:
    """Run the learners on your own log of choices, with a guarantee."""
    with _bad_input_exits():
        _check_outputs([log] if adviser in ADVISERS else [log, Path(adviser)], plot, out)
        with _console(stderr=True).status("reading") as status:
            report = run_log(
                log,
                menu=_names(menu),
                features=_names(features),
                categories=_names(categories),
                **_stripped(chosen=chosen, item=item, available=available, person=person),
                holdout=holdout,
                optimal=optimal,
                factor=factor,
                gamma=gamma,
                penalty=penalty,
                adviser=adviser,
                decimal=decimal,
                progress=status.update,
            )
        with _reported(as_json, report.as_dict(), lambda console: show_log(console, report)):
            if out:
                report.write_predictions(out)
            if plot:
                from hedging.logs.plots import plot_log

                plot_log(report, plot)


@app.command()
def fit(
    log: LogFile,
    out: Annotated[Path, typer.Option("--out", "-o", help="Save the model in this file.")],
    menu: Annotated[str, MENU] = "",
    chosen: Annotated[str | None, CHOSEN] = None,
    output: Annotated[
        str | None,
        typer.Option(help="For logged decisions, one a row: the column of the real or binary output."),
    ] = None,
    features: Features = "",
    context: Annotated[str, typer.Option(help="The columns on which the weights may depend.")] = "",
    segments: Annotated[
        int | None, typer.Option(help="How many experts are blended. By default held-out data decide.")
    ] = None,
    item: Item = None,
    available: Available = None,
    person: Person = None,
    categories: Categories = "",
    holdout: Holdout = 0.2,
    as_json: AsJson = False,
    plot: Plot = None,
    decimal: Decimal = None,
) -> None:
    """Fit a model to a log of choices or of decisions, score it on held-out data, and save it."""
    with _bad_input_exits():
        _check_outputs([log], plot, out)
        with _console(stderr=True).status("reading") as status:
            model = fitting.fit(
                log,
                menu=_names(menu),
                features=_names(features),
                context=_names(context),
                categories=_names(categories),
                **_stripped(chosen=chosen, output=output, item=item, available=available, person=person),
                segments=segments,
                holdout=holdout,
                decimal=decimal,
                progress=status.update,
            )
        with _reported(as_json, model.as_dict(), lambda console: show_model(console, model.as_dict())):
            model.save(out)
            if plot:
                model.plot(plot)


@app.command()
def predict(
    model: Annotated[Path, typer.Argument(help="A file that `hedging fit` wrote.")],
    menus: LogFile,
    out: Annotated[Path, typer.Option("--out", "-o", help="Write the predictions to this CSV file.")],
    menu: Annotated[str, typer.Option(help="The columns of the menus' ids, if they are not the log's.")] = "",
    decimal: Decimal = None,
) -> None:
    """Give each row of new menus its probability, and recommend one row of each menu."""
    with _bad_input_exits():
        _check_outputs([model, menus], None, out)
        table = load_model(model).write_predictions(menus, out, menu=_names(menu) or None, decimal=decimal)
    _console().print(size_text(table.attrs["menus"], len(table)))
    show_warnings(_console(), table.attrs["warnings"])


@audit.command()
def stress(as_json: AsJson = False, plot: Plot = None) -> None:
    """Section 7.1: an adaptive adversary against the multiscale vote and single tolerances."""
    _audit(audit_stress, [], as_json, plot)


@audit.command()
def movielens(
    ratings: Annotated[Path, typer.Argument(help="GroupLens's u.data, with or without a header line.")],
    as_json: AsJson = False,
    plot: Plot = None,
) -> None:
    """Section 7.2: ten users of MovieLens 100K, whose ratings are noisy demonstrations."""
    _audit(lambda progress: audit_movielens(ratings, progress), [ratings], as_json, plot)


@audit.command()
def segments(as_json: AsJson = False, plot: Plot = None) -> None:
    """The claims of Hu and Ahn's abstract: soft segmentation against pooled, hard and EM baselines."""
    with _bad_input_exits():
        _check_outputs([], plot)
        with _progress_bar() as progress:
            result = audit_segments(progress)
        with _reported(as_json, result, lambda console: show_segments_audit(console, result)):
            if plot:
                from hedging.audits.plots import plot_segments_audit

                plot_segments_audit(result, plot)


def _audit(
    experiment: Callable[[Progress], Result], sources: list[Path], as_json: bool, plot: Path | None
) -> None:
    with _bad_input_exits():
        _check_outputs(sources, plot)
        with _progress_bar() as progress:
            result = experiment(progress)
        with _reported(as_json, result.as_dict(), lambda console: show_audit(console, result)):
            if plot:
                from hedging.audits.plots import plot_audit

                plot_audit(result, plot)
    if result.violations:
        raise typer.Exit(1)


def main() -> None:
    with guarded_streams():
        app()
