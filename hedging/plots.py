"""Pictures of audits and of runs on a log. Importing this module loads matplotlib."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from hedging.audits.result import Result
from hedging.files import replacing
from hedging.logs.report import LogReport

STYLES = ["-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1))]  # Lines differ in more than colour.
MOST_POINTS = 2000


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
    batch, shown = report._log.menus.batch(), report._log.demonstrated
    at = np.unique(np.linspace(0, batch.rounds - 1, MOST_POINTS).astype(np.int64))
    marker = "o" if len(at) < 20 else None
    for learner, style in zip(report.learners, STYLES, strict=False):
        agreed = (learner.predictions == shown).cumsum()[at]
        drift = (batch.picked(shown) - batch.picked(learner.predictions)).cumsum(axis=0)[at]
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


def _write(figure: Figure, path: Path) -> None:
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=130)
