"""The figures of the audits."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from hedging.audits.result import Result
from hedging.plots import MARKERS, STYLES, Path, write_figure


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
    write_figure(figure, path)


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
    write_figure(figure, path)
