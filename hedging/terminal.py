"""Reports as tables. The console must have markup off, since users' text passes through."""

import math
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from hedging.audits.result import Result
from hedging.logs.report import LogReport
from hedging.streams import printable


def _table(first: str, *numeric: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column(first, overflow="fold", max_width=50)
    for heading in numeric:
        table.add_column(heading, justify="right", overflow="fold")
    return table


def _figure(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"


def show_audit(console: Console, result: Result) -> None:
    table = _table(result.title, "here", "paper")
    for figure in result.figures:
        table.add_row(figure.label, _figure(figure.value), _figure(figure.paper))
    for method in result.methods:
        paper = "" if method.paper_mean is None else f"{method.paper_mean:.2f}"
        table.add_row(f"mean gap: {method.label}", f"{method.totals.mean():.2f}", paper)
    table.add_row("violations", str(result.violations), "0")
    console.print(table)


def show_segments_audit(console: Console, result: dict[str, Any]) -> None:
    console.print("Soft segmentation, in our reading of the abstract of Hu and Ahn (arXiv 2605.00193).")
    headline = next(iter(result["settings"].values()))
    table = _table("mean regret", *headline["seconds"])
    for name, scores in result["settings"].items():
        table.add_row(name, *(f"{regret:.3f}" for regret in scores["mean_regret"].values()))
    table.add_row("ms for the first row", *(f"{1000 * time:.1f}" for time in headline["seconds"].values()))
    console.print(table)
    for claim in result["claims"]:
        verdict = {True: "holds", False: "does not hold", None: "untested"}[claim["holds"]]
        console.print(f"{verdict}: {claim['claim']} ({claim['finding']})")
    if cereal := result["cereal"]:
        fits = cereal["log_likelihood"]
        console.print(
            f"On {cereal['menus']:,} real choices of cereal, with K = {cereal['segments']}, the held-out "
            f"log-likelihood is {fits['soft']:.3f} a menu, against {fits['pooled']:.3f} pooled."
        )


def _share(value: float | None) -> str:
    return "" if value is None else f"{value:.1%}"


def _bound(value: float | None) -> str:
    return "" if value is None else f"{math.ceil(value * 100) / 100:,.2f}"


def show_warnings(console: Console, warnings: list[str]) -> None:
    for warning in warnings:
        console.print(f"warning: {printable(warning)}")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


def size_text(menus: int, rows: int) -> str:
    """
    >>> size_text(1, 1200)
    '1 menu, 1,200 rows'
    """
    return f"{_counted(menus, 'menu')}, {_counted(rows, 'row')}"


def show_log(console: Console, report: LogReport) -> None:
    summary = report.as_dict()
    console.print(size_text(summary["menus"], summary["rows"]))
    show_warnings(console, report.warnings)
    learners = _table("learner", "held out", "agreement", "observed bound", "overruled")
    for learner in sorted(report.learners, key=lambda learner: -(learner.held_out_agreement or 0)):
        shares = map(_share, (learner.held_out_agreement, learner.agreement))
        overruled = "" if learner.overruled is None else f"{learner.overruled:,}"
        learners.add_row(learner.name, *shares, _bound(learner.observed_bound), overruled)
    learners.add_row("a random item", _share(report.holdout["chance"]))
    console.print(learners)
    held_out = _counted(summary["holdout"]["menus"], "menu")
    console.print(f"Held out: agreement on {held_out} that a second run never learned from.")
    console.print(
        "Agreement is while learning, in the log's order, which can flatter a learner on a sorted log."
    )
    console.print("\nGuarantees, for every linear reward of norm at most 1 on the scaled features:")
    for learner in report.learners:
        ahead = "" if learner.promise is None else f" (promised in advance: {_bound(learner.promise)})"
        console.print(f"  {learner.name}: {learner.guarantee or 'none applies'}{ahead}")
    for name, reason in report.skipped.items():
        console.print(f"  {name}: not run, as {reason}")
    console.print("The observed bound limits the total gap beyond the demonstrator's, for the same rewards.")
    gaps = _table("if the logit's reward is the true one", "total gap", "guaranteed")
    for learner in report.learners:
        idle = learner.bound is not None and learner.bound >= report.gaps["worst"]
        gaps.add_row(learner.name, f"{learner.gap:,.2f}", _bound(learner.bound) + " (says nothing)" * idle)
    trivial = {"demonstrator": "the demonstrator", "random": "a random item", "worst": "the worst item"}
    for key, label in trivial.items():
        gaps.add_row(label, f"{report.gaps[key]:,.2f}")
    console.print(gaps)
    features = _table("feature", "divided by", "logit coefficient", "per original unit")
    for name, divisor in report.divisors.items():
        coefficient = report.coefficients[name]
        features.add_row(
            printable(name), f"{divisor:.5g}", f"{coefficient:.4g}", f"{coefficient / divisor:.4g}"
        )
    console.print(features)
    console.print("Scaling: every feature gets the same spread within menus, and the widest menu diameter 1.")


def show_model(console: Console, report: dict[str, Any]) -> None:
    choices, segments = report["kind"] == "choice", report["segments"]
    cases = "menus" if choices else "decisions"
    size = f", {report['rows']:,} rows" if choices else f", with a {report['kind']} output"
    console.print(f"{report['menus']:,} {cases}{size}")
    show_warnings(console, report["warnings"])
    if (held := report["holdout"])["menus"]:
        real = report["kind"] == "real"
        scores = _table(
            f"on {held['menus']:,} held-out {cases}", "RMSE" if real else "accuracy", "log-likelihood"
        )
        rows = {f"{len(segments)} segments": held} if len(segments) > 1 else {}
        for name, found in (rows | {"pooled": held["pooled"], "chance": held["chance"]}).items():
            hits = f"{found['rmse']:.4g}" if real else _share(found["accuracy"])
            scores.add_row(name, hits, f"{found['log_likelihood']:.4f}")
        console.print(scores)
    if len(segments) == 1:
        console.print("There is one segment, so the weights do not depend on the context.")
        segments = []
    headings = [f"segment {at}\n({segment['share']:.0%})" for at, segment in enumerate(segments, 1)]
    weights = _table("feature", "coefficient", "standard error", *headings)
    for name, found in report["coefficients"].items():
        error = "none" if found["error"] is None else f"{found['error']:.3g}"
        own = (f"{segment['weights'][name]:.4g}" for segment in segments)
        weights.add_row(printable(name), f"{found['value']:.4g}", error, *own)
    console.print(weights)
    if segments:
        gate = _table("gate", *headings)
        gate.add_row("(intercept)", *(f"{segment['gate']['intercept']:.4g}" for segment in segments))
        for name in segments[0]["gate"]["context"]:
            gate.add_row(
                printable(name), *(f"{segment['gate']['context'][name]:.4g}" for segment in segments)
            )
        console.print(gate)
    for name, level in report["baseline_levels"].items():
        console.print(printable(f"The levels of {name} are measured from {level}."))
