"""Pictures of audits, of runs on a log and of models. Importing this module loads matplotlib."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from os import PathLike
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from hedging.arrays import Floats
from hedging.audits.result import Result
from hedging.files import plot_format, replacing
from hedging.logs.report import LogReport
from hedging.menus import Batch
from hedging.models.segments import Segments
from hedging.streams import printable

Path = str | PathLike[str]

STYLES = ["-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1))]  # Lines differ in more than colour.
MOST_POINTS, MOST_FEATURES, MOST_CONTEXTS = 2000, 25, 3
MARKERS = "osD^vP*X"


def plot_audit(result: Result, path: Path) -> None:
    """A panel of the paper's Figure 1."""
    figure = Figure(figsize=(7, 4.8), layout="constrained")
    axes = figure.subplots()
    drawn = [method for method in result.methods if method.gaps.any()]
    for method, style in zip(drawn, STYLES, strict=False):
        totals = method.gaps.cumsum(axis=1)
        rounds = np.arange(1, totals.shape[1] + 1)
        (line,) = axes.plot(rounds, totals.mean(axis=0), linestyle=style, label=method.label)
        low, high = np.percentile(totals, [10, 90], axis=0)
        axes.fill_between(rounds, low, high, color=line.get_color(), alpha=0.15, linewidth=0)
    if result.shared_certificate is not None:
        axes.axhline(result.shared_certificate, color="black", linewidth=0.8, label="multiscale certificate")
        axes.set_yscale("log")
    axes.set(xlabel="round", ylabel="total hidden gap", xlim=(0, None))
    axes.set_title(
        f"{result.title}: mean and 10th to 90th percentile over {len(result.methods[0].gaps)} {result.runs}",
        size=11,
    )
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    _write(figure, path)


def plot_log(report: LogReport, path: Path) -> None:
    figure = Figure(figsize=(10, 4.4), layout="constrained")
    left, right = figure.subplots(1, 2)
    log, divisors = report._log, np.array(list(report.divisors.values()))
    batch = Batch(log.sample.features, log.sample.starts)
    at = np.unique(np.linspace(0, batch.rounds - 1, MOST_POINTS).astype(np.int64))
    marker = "o" if len(at) < 20 else None
    for learner, style in zip(report.learners, cycle(STYLES)):
        agreed = log.credit(learner._rows - batch.starts[:-1]).cumsum()[at]
        drift = (batch.items[log.sample.chosen] - batch.items[learner._rows]).cumsum(axis=0)[at] / divisors
        left.plot(at + 1, agreed / (at + 1), linestyle=style, marker=marker, label=learner.name)
        right.plot(at + 1, np.linalg.norm(drift, axis=1), linestyle=style, marker=marker)
    left.set(
        title="Agreement with the demonstrations", xlabel="menus", ylabel="share so far", ylim=(-0.02, 1.02)
    )
    right.set(
        title="Observed bound", xlabel="menus", ylabel="most gap beyond the demonstrator's", ylim=(0, None)
    )
    figure.legend(loc="outside lower center", ncols=len(report.learners), frameon=False)
    _write(figure, path)


def plot_segments_audit(result: dict[str, Any], path: Path) -> None:
    figure = Figure(figsize=(11, 4.6), layout="constrained")
    left, right = figure.subplots(1, 2)
    settings, rate = result["settings"], result["rate"]
    for at, method in enumerate(next(iter(settings.values()))["mean_regret"]):
        look: dict[str, Any] = {"color": f"C{at}", "marker": MARKERS[at], "fillstyle": "none"}
        regrets = [scores["mean_regret"][method] for scores in settings.values()]
        left.plot(regrets, list(settings), linestyle="", label=method, **look)
        if method in rate["weight_error"]:
            right.plot(rate["rows"], rate["weight_error"][method], linestyle=STYLES[at], **look)
    left.set(title="Mean regret", xscale="log")
    left.invert_yaxis()
    right.set(title="Squared error of the weights", xlabel="rows", xscale="log", yscale="log")
    right.set_xticks(rate["rows"], [f"{rows:,}" for rows in rate["rows"]])
    right.set_xticks([], minor=True)
    figure.legend(loc="outside lower center", ncols=5, frameon=False)
    _write(figure, path)


def plot_model(
    report: dict[str, Any], spreads: Floats, segments: Segments, means: Floats, spans: Floats, path: Path
) -> None:
    """The largest weights, and each segment's share along the contexts that move the gate most."""
    names, parts = list(report["coefficients"]), report["segments"] if len(segments.experts) > 1 else []
    pooled = np.array([[each["value"], each["error"] or 0] for each in report["coefficients"].values()]).T
    weights = np.array([pooled[0], *(list(part["weights"].values()) for part in parts)]) * spreads
    shown = np.sort(np.argsort(-np.abs(weights).max(axis=0), kind="stable")[:MOST_FEATURES])
    pulls = np.ptp(segments.gate[1:], axis=1) * (spans[1] - spans[0])
    contexts = np.argsort(-pulls, kind="stable")[: min(MOST_CONTEXTS, np.count_nonzero(pulls))]
    with _plain_text():
        size = 6 + 3 * len(contexts), max(4, 1.5 + 0.3 * len(shown))
        figure = Figure(figsize=size, layout="constrained")
        ratios = [1.5] + [1] * len(contexts)
        left, *panels = figure.subplots(1, len(ratios), squeeze=False, width_ratios=ratios)[0]
        rows, errors = np.arange(len(shown)), 2 * (pooled[1] * spreads)[shown]
        left.errorbar(weights[0, shown], rows, xerr=errors, fmt="k|", label="pooled, ± 2 standard errors")
        for at, (part, marker) in enumerate(zip(parts, cycle(MARKERS))):
            label = f"segment {at + 1} ({part['share']:.0%})"
            left.plot(
                weights[at + 1, shown], rows + 0.4 * (at + 1) / len(parts), f"C{at % 10}{marker}", label=label
            )
        left.axvline(0, color="grey", linewidth=0.8)
        left.set_yticks(rows, [_label(names[at]) for at in shown])
        left.set(
            title="Weights", xlabel="weight times the feature's usual spread", ylim=(len(shown) - 0.3, -0.5)
        )
        for axes, context in zip(panels, contexts, strict=True):
            points = np.tile(means, (100, 1))
            points[:, context] = np.linspace(spans[0, context], spans[1, context], len(points))
            for shares, style in zip(segments.shares(points).T, cycle(STYLES)):
                axes.plot(points[:, context], shares, linestyle=style)
            name = _label(list(parts[0]["gate"]["context"])[context])
            axes.set(title="Share of each segment", xlabel=name, ylim=(-0.02, 1.02))
        figure.legend(loc="outside lower center", ncols=min(5, len(weights)), frameon=False)
        _write(figure, path)


@contextmanager
def _plain_text() -> Iterator[None]:
    """Users' names are drawn as they are, dollar signs and all."""
    plain: dict[Any, bool] = {
        "text.parse_math": False,
        "text.usetex": False,
        "axes.formatter.use_mathtext": False,
    }
    with matplotlib.rc_context(plain), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _label(name: str) -> str:
    return printable(name if len(name) <= 40 else f"{name[:19]}…{name[-20:]}")


def _write(figure: Figure, path: Path) -> None:
    with replacing(path) as file:
        figure.savefig(file, format=plot_format(path), dpi=130)
