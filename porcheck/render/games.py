"""A solved game as text and as a plot."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from porcheck.games.describe import Decision
from porcheck.games.wording import exactly
from porcheck.language.errors import InputError
from porcheck.runtime.files import write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PLOT_FORMATS = (".svg", ".png", ".pdf")
_SHOWN_LINES = 24
_LONGEST_FRACTION = 24  # characters
_SYMMETRY_NOTE = "it first relabels by a symmetry drawn at random, and treats symmetric transcripts alike"


def chance_text(chance: Fraction) -> str:
    text = exactly(chance)
    return text if len(text) <= _LONGEST_FRACTION else f"about {float(chance):.6g}"


def prior_lines(prior: Mapping[str, Fraction], environments: int) -> Iterator[str]:
    if len(prior) == environments > 1 and len(set(prior.values())) == 1:
        yield f"  uniform on all {environments:,} environments"
        return
    width = max(len(chance_text(weight)) for weight in prior.values())
    yield from _shortened([f"  {chance_text(weight):>{width}}  {name}" for name, weight in prior.items()])


def learner_lines(decisions: Sequence[Decision], symmetric: bool) -> Iterator[str]:
    if symmetric:
        yield f"  ({_SYMMETRY_NOTE})"
    lines = []
    for decision in decisions:
        mixed = len(decision.probabilities) > 1
        values = (f"{v} with {chance_text(p)}" if mixed else v for v, p in decision.probabilities.items())
        when = f"after {', '.join(decision.after)}" if decision.after else "having seen nothing"
        lines.append(f"  {when}: {decision.choice} = {', or '.join(values)}")
    yield from _shortened(lines)


def _shortened(lines: list[str]) -> list[str]:
    more = len(lines) - _SHOWN_LINES
    return [*lines[:_SHOWN_LINES], f"  ... and {more:,} more, which JSON lists"] if more > 1 else lines


def success_figure(
    title: str, curve: Mapping[int, Fraction], target: Fraction | None, marked: int | None
) -> "Figure":
    """Dots, as the budget is a whole number; the line only leads the eye."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    chances = [float(chance) for chance in curve.values()]
    axes.plot(list(curve), chances, marker="o", markersize=4, linewidth=0.8, label="best worst-case chance")
    if target is not None:
        axes.axhline(float(target), color="grey", linestyle="--", label=f"1 - delta = {chance_text(target)}")
    if marked is not None and marked in curve:
        label = f"M = {marked}" if target is None else f"least budget: {marked}"
        axes.plot([marked], [float(curve[marked])], "o", markersize=10, fillstyle="none", label=label)
    axes.set(xlabel="budget M", ylabel="chance of success", ylim=(-0.03, 1.03))
    axes.set_title(title, parse_math=False)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.legend(loc="best", frameon=False)
    return figure


def check_plot_path(path: Path) -> None:
    if path.suffix.lower() not in PLOT_FORMATS:
        raise InputError(f"cannot plot to {path}: the name must end in {', '.join(PLOT_FORMATS)}")
    if not path.parent.is_dir():
        raise InputError(f"cannot write to {path}: there is no folder {path.parent}")


def save_figure(figure: "Figure", path: Path) -> None:
    contents = BytesIO()
    figure.savefig(contents, format=path.suffix[1:].lower(), dpi=150)
    write_whole(path, contents.getvalue())
