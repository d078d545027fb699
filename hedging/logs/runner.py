"""Run the learners that suit a log, and say what is known of each."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING

from hedging.arrays import Ints
from hedging.errors import HedgingError, TooLarge, Unexplained, number
from hedging.hierarchy import Hierarchy
from hedging.learner import Learner
from hedging.logit import Logit
from hedging.logs.geometry import explainable, scale
from hedging.logs.report import LearnerReport, LogReport
from hedging.menus import Menus
from hedging.online import OnlineLearner
from hedging.rewards.linear import LinearBall
from hedging.scales import Grid
from hedging.variable_metric import VariableMetric

if TYPE_CHECKING:
    import pandas as pd

MOST_JUDGEMENTS = 2 * 10**9  # Proxies times rows, for a soft vote that is enumerated: some seconds.
MOST_PROXIES = 2 * 10**6
HARD_DIMENSIONS = 5
ADVISERS = ("logit", "variable-metric")

Plan = Callable[..., OnlineLearner] | str  # How to make a learner, or why it is not run.


def run_log(
    log: "str | PathLike[str] | pd.DataFrame",
    *,
    menu: str,
    chosen: str,
    features: Sequence[str],
    gamma: float = 0.25,
    penalty: float = 0.1,
    adviser: str = "logit",
    decimal: str | None = None,
    progress: Callable[[str], object] = lambda name: None,
) -> LogReport:
    """Run the learners on a file or a data frame that has one row for each item of each menu.

    `menu`, `chosen` and `features` name columns. `progress` is called with each learner's name as it starts.
    """
    from hedging.logs.choices import read_log

    if adviser not in ADVISERS:
        raise HedgingError(f"adviser must be {' or '.join(ADVISERS)}, not {adviser!r}")
    number("gamma", gamma, 0, 1)
    read = read_log(log, menu, chosen, features, decimal)
    menus, divisors = scale(read.menus)
    exact, logit = explainable(menus, read.demonstrated), Logit(len(features), penalty)
    plans = _plans(menus, exact, gamma, logit, adviser)
    reports, skipped = [], {name: plan for name, plan in plans.items() if isinstance(plan, str)}
    for name, plan in plans.items():
        if not isinstance(plan, str):
            progress(name)
            try:
                learner = plan()
                reports.append(_report(name, learner, learner.run(menus, read.demonstrated), exact))
            except (TooLarge, Unexplained) as error:
                skipped[name] = str(error)
    return LogReport(
        learners=tuple(reports),
        skipped=skipped,
        divisors=dict(zip(features, divisors.tolist(), strict=True)),
        coefficients=dict(zip(features, logit.coefficients.tolist(), strict=True)),
        penalty=logit.penalty,
        _log=replace(read, menus=menus),
    )


def _plans(menus: Menus, exact: bool, gamma: float, logit: Logit, adviser: str) -> dict[str, Plan]:
    dimension, rounds = logit.dimension, len(menus)
    rewards = LinearBall(dimension)
    horizon = _affordable_horizon(Hierarchy(rewards, rounds, gamma, Grid()), len(menus.features))
    soft: Plan = f"even its coarsest cover is too large for {dimension} features and this many rows"
    if horizon:
        soft = partial(Learner, rewards, horizon, gamma)
    hard: Plan = partial(Learner, rewards, rounds)
    if not exact:
        hard = "no linear reward with a preference makes every demonstration optimal"
    elif dimension > HARD_DIMENSIONS:
        hard = f"it takes {HARD_DIMENSIONS} features at most"
    # A soft certificate is weak beyond its horizon, so there the hard vote guards if it can.
    guard = soft if horizon == rounds or isinstance(hard, str) else hard
    advising = Logit(dimension, logit.penalty) if adviser == "logit" else VariableMetric(dimension)
    return {
        f"guarded {adviser}": guard if isinstance(guard, str) else partial(guard, adviser=advising),
        "soft vote": soft,
        "hard vote": hard,
        "logit": lambda: logit,
        "variable-metric": partial(VariableMetric, dimension),
    }


def _affordable_horizon(hierarchy: Hierarchy | None, rows: int) -> int | None:
    """A shorter horizon drops the finest scales. The certificate then grows with the rounds beyond it."""
    if hierarchy and hierarchy.rewards.dimension > 2:
        while hierarchy and hierarchy.proxies > min(MOST_PROXIES, MOST_JUDGEMENTS // rows):
            hierarchy = hierarchy.shorter()
    return hierarchy.horizon if hierarchy else None


def _report(name: str, learner: OnlineLearner, predictions: Ints, exact: bool) -> LearnerReport:
    guarantee = certificate = coefficient = overruled = None
    if isinstance(learner, Learner) or (isinstance(learner, VariableMetric) and exact):
        certificate = learner.certificate()
        guarantee = f"total gap <= {_rounded_up(certificate)} if every demonstration is optimal"
    if isinstance(learner, Learner):
        overruled = None if learner.adviser is None else learner.overruled
        if learner.gamma is not None:
            coefficient = learner._hierarchy.demonstrator_coefficient
            bound = f"{_rounded_up(learner.certificate())} + {_rounded_up(coefficient)} * the demonstrator's"
            guarantee = f"total gap <= {bound} total gap"
    elif guarantee:
        guarantee += " (cited)"
    observed = learner.observed_bound()
    return LearnerReport(
        name, learner.agreement, observed, guarantee, certificate, coefficient, overruled, predictions
    )


def _rounded_up(bound: float) -> str:
    return f"{math.ceil(bound * 100) / 100:.2f}"
