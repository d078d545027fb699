"""Reports as tables. The console must have markup off, since users' text passes through."""

import math

from rich import box
from rich.console import Console
from rich.table import Table

from hedging.audits.result import Result
from hedging.logs.report import LogReport


def _table(first: str, *numeric: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column(first, overflow="fold")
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


def show_log(console: Console, report: LogReport) -> None:
    summary = report.as_dict()
    console.print(f"{summary['menus']:,} menus, {summary['rows']:,} rows")
    learners = _table("learner", "agreement", "observed bound", "overruled")
    for learner in report.learners:
        overruled = "" if learner.overruled is None else f"{learner.overruled:,}"
        observed = math.ceil(learner.observed_bound * 100) / 100
        learners.add_row(learner.name, f"{learner.agreement:.1%}", f"{observed:,.2f}", overruled)
    console.print(learners)
    console.print("Guarantees, for every linear reward of norm at most 1 on the scaled features:")
    for learner in report.learners:
        console.print(f"  {learner.name}: {learner.guarantee or 'none applies'}")
    for name, reason in report.skipped.items():
        console.print(f"  {name}: not run, as {reason}")
    console.print("The observed bound limits the total gap beyond the demonstrator's, for the same rewards.")
    features = _table("feature", "divided by", "logit coefficient", "per original unit")
    for name, divisor in report.divisors.items():
        coefficient = report.coefficients[name]
        features.add_row(name, f"{divisor:.5g}", f"{coefficient:.4g}", f"{coefficient / divisor:.4g}")
    console.print(features)
    console.print("Scaling: every feature gets the same spread within menus, and the widest menu diameter 1.")
