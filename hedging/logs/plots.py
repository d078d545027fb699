"""The figures of a log's report and of a fitted model."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from hedging.arrays import Floats
from hedging.logs.report import LogReport
from hedging.menus import Batch
from hedging.models.segments import Segments
from hedging.plots import MARKERS, STYLES, Path, plain_text, short_label, write_figure

MOST_POINTS, MOST_FEATURES, MOST_CONTEXTS = 2000, 25, 3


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
    write_figure(figure, path)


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
    with plain_text():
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
        left.set_yticks(rows, [short_label(names[at]) for at in shown])
        left.set(
            title="Weights", xlabel="weight times the feature's usual spread", ylim=(len(shown) - 0.3, -0.5)
        )
        for axes, context in zip(panels, contexts, strict=True):
            points = np.tile(means, (100, 1))
            points[:, context] = np.linspace(spans[0, context], spans[1, context], len(points))
            for shares, style in zip(segments.shares(points).T, cycle(STYLES)):
                axes.plot(points[:, context], shares, linestyle=style)
            name = short_label(list(parts[0]["gate"]["context"])[context])
            axes.set(title="Share of each segment", xlabel=name, ylim=(-0.02, 1.02))
        figure.legend(loc="outside lower center", ncols=min(5, len(weights)), frameon=False)
        write_figure(figure, path)
