"""Run the learners that suit a log, and say what is known of each."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hedging.arrays import Flags, Floats, Ints
from hedging.errors import HedgingError, TooLarge, Unexplained, number
from hedging.hierarchy import Hierarchy
from hedging.learner import Learner
from hedging.ledger import FACTOR
from hedging.logs.choices import Log, Source, read_log
from hedging.logs.columns import Columns
from hedging.logs.geometry import divisors_of, explainable
from hedging.logs.model import Model, load_model
from hedging.logs.report import LearnerReport, LogReport
from hedging.menus import Batch
from hedging.models.estimate import estimate
from hedging.models.likelihood import fit_linear
from hedging.models.threads import one_thread
from hedging.online import OnlineLearner
from hedging.rewards.linear import LinearBall
from hedging.scales import Grid
from hedging.variable_metric import VariableMetric

if TYPE_CHECKING:
    from hedging.logs.players import Guard

MOST_JUDGEMENTS = 2 * 10**9  # Proxies times rows, for a soft vote that is enumerated: some seconds.
MOST_PROXIES = 2 * 10**6
HARD_MENUS = {1: math.inf, 2: math.inf, 3: 200_000, 4: 20_000, 5: 5000}  # By features: about a minute.
FEW_FEATURES, MOST_METRIC_CELLS = 20, 500_000
ADVISERS = ("logit", "variable-metric")

Plan = Callable[[], OnlineLearner] | str  # How to make a learner, or why it is not run.


@one_thread()
def run_log(
    log: Source,
    *,
    menu: str | Sequence[str],
    chosen: str,
    features: Sequence[str],
    item: str | None = None,
    available: str | None = None,
    person: str | None = None,
    categories: Sequence[str] = (),
    holdout: float = 0.2,
    optimal: bool = False,
    factor: float = FACTOR,
    gamma: float = 0.25,
    penalty: float = 0.0,
    adviser: str | PathLike[str] | Model = "logit",
    decimal: str | None = None,
    progress: Callable[[str], object] = lambda name: None,
) -> LogReport:
    """Run the learners on a file or a data frame that has one row for each item of each menu.

    The options are those of `hedging run`. `progress` is called with each learner's name as it starts.
    """
    gamma, factor = number("gamma", gamma, 0, 1), number("factor", factor, 1, 1e6, closed=True)
    penalty, holdout = (
        number("penalty", penalty, 0, 1e50, closed=True),
        number("holdout", holdout, 0, 0.9, closed=True),
    )
    if not isinstance(adviser, Model) and adviser not in ADVISERS:
        if not isinstance(adviser, str | PathLike) or not Path(adviser).is_file():
            raise HedgingError(f"adviser must be {', '.join(ADVISERS)} or a fitted model, not {adviser!r}")
        adviser = load_model(adviser)
    columns = Columns(features, menu, (), categories, str(chosen), None, item, available, person)
    read = read_log(log, columns, decimal, online=True)
    sample, fitted, divisors = read.sample, estimate(read.sample), divisors_of(read.sample)
    weights, warnings = fitted.weights, read.warnings + fitted.warnings(read.names, "choice")
    if penalty:
        weights = fit_linear(sample, fitted.scales, penalty * (divisors / fitted.scales) ** 2, weights)
    exact = optimal and explainable(sample, fitted.scales, fitted.weights)
    if optimal and not exact:
        warnings.append(
            "the demonstrations are not optimal under any linear reward that tells most items apart, so no "
            "guarantee that needs them to be is given"
        )
    advice = None
    if isinstance(adviser, Model):
        scores = adviser._scores_by_row(log, columns.menu, decimal)[read.rows]
        adviser, advice = "model", Batch(sample.features, sample.starts).best(scores)
        warnings.append("if the adviser was fitted on these menus, its held-out agreement is too high")

    gaps = _Gaps(read, weights / (np.linalg.norm(weights * divisors) or 1.0))
    plans = {
        "soft vote": _soft_plan(read, gamma, gaps),
        "hard vote": _hard_plan(read, optimal, exact),
        "variable-metric": _metric_plan(read, exact or adviser == "variable-metric"),
    }
    contest = _Contest(read, divisors, plans, penalty, factor, str(adviser), advice, progress)
    held = read.held_out(holdout)
    plays = contest.play(np.zeros_like(held))
    tests = contest.play(held) if held.any() else {}
    return LogReport(
        learners=tuple(contest.report(name, plays, tests, held, gaps, exact) for name in plays),
        skipped={name: plan for name, plan in plans.items() if isinstance(plan, str) and name not in plays},
        divisors=dict(zip(read.names, divisors.tolist(), strict=True)),
        coefficients=dict(zip(read.names, (weights * divisors).tolist(), strict=True)),
        penalty=penalty,
        factor=factor,
        holdout={"menus": int(held.sum()), "chance": _mean(1 / sample.sizes[held])},
        gaps=gaps.trivial,
        warnings=warnings,
        _log=read,
    )


class _Gaps:
    """Total gaps under one reward."""

    def __init__(self, log: Log, reward: Floats) -> None:
        sample = log.sample
        rewards, self.firsts = sample.features @ reward, sample.starts[:-1]
        self.items = np.maximum.reduceat(rewards, self.firsts)[sample.owners] - rewards
        self.trivial = {
            "demonstrator": float(self.items[sample.chosen].sum()),
            "random": float((np.add.reduceat(self.items, self.firsts) / sample.sizes).sum()),
            "worst": float(np.maximum.reduceat(self.items, self.firsts).sum()),
        }

    def of(self, choices: Ints) -> float:
        return float(self.items[self.firsts + choices].sum())


def _soft_plan(log: Log, gamma: float, gaps: _Gaps) -> Plan:
    (rows, dimension), rounds = log.sample.features.shape, len(log.sample)
    hierarchy = Hierarchy(LinearBall(dimension), rounds, gamma, Grid())
    if dimension > 2 and hierarchy.proxies > min(MOST_PROXIES, MOST_JUDGEMENTS // rows):
        return f"its cover is too large for {dimension} features and this many menus"
    if hierarchy.certificate(rounds, 0, gaps.trivial["demonstrator"]) >= gaps.trivial["worst"]:
        return "its guarantee would allow more than the gap of always picking the worst item"
    return partial(Learner, hierarchy.rewards, rounds, gamma)


def _hard_plan(log: Log, optimal: bool, exact: bool) -> Plan:
    dimension, rounds = log.sample.features.shape[1], len(log.sample)
    if not exact:
        return "it needs optimal demonstrations" + (
            "" if optimal else "; if yours are, say so with --optimal"
        )
    if dimension not in HARD_MENUS:
        return f"it takes {max(HARD_MENUS)} features at most"
    if rounds > HARD_MENUS[dimension]:
        return f"with {dimension} features it takes {HARD_MENUS[dimension]:,} menus at most"
    return partial(Learner, LinearBall(dimension), rounds)


def _metric_plan(log: Log, wanted: bool) -> Plan:
    """On a noisy log its cost for each mistake grows, up to a ceiling that is quadratic in the features."""
    dimension = log.sample.features.shape[1]
    if not wanted and dimension > FEW_FEATURES and dimension * len(log.sample) > MOST_METRIC_CELLS:
        return (
            "it is slow on a large log unless the demonstrations are optimal; --optimal or --adviser runs it"
        )
    return partial(VariableMetric, dimension)


class _Play(NamedTuple):
    choices: Ints
    previews: Ints  # On the menus that were held out.
    learner: "OnlineLearner | Guard | None" = None


@dataclass(frozen=True)
class _Contest:
    log: Log
    divisors: Floats
    plans: dict[str, Plan]  # A learner that fails is replaced here by the reason.
    penalty: float
    factor: float
    adviser: str
    advice: Ints | None  # A fitted model's.
    progress: Callable[[str], object]

    def play(self, held: Flags) -> dict[str, _Play]:
        """Fresh learners play the menus that are not held out, and then preview those that are."""
        from hedging.logs.players import Guard, RefittedLogit, Scaled

        played = self.log.sample.take(~held) if held.any() else self.log.sample
        fresh = self.log.sample.take(held) if held.any() else None
        nothing, plays = np.empty(0, dtype=np.int64), {}
        for name in ("soft vote", "hard vote", "logit", "variable-metric"):
            if isinstance(plan := self.plans.get(name), str):
                continue
            self.progress(name)
            try:
                learner = plan() if plan else None
                player = Scaled(learner, self.divisors) if learner else RefittedLogit(self.penalty)
                plays[name] = _Play(player.run(played), player.preview(fresh) if fresh else nothing, learner)
            except (TooLarge, Unexplained) as error:
                self.plans[name] = str(error)
        if self.advice is not None:
            plays[self.adviser] = _Play(self.advice[~held], self.advice[held])
        name, advice, guard = (
            f"guarded {self.adviser}",
            plays[self.adviser],
            Guard(len(self.divisors), self.factor),
        )
        self.progress(name)
        choices = guard.run(played, advice.choices)
        return {
            name: _Play(choices, guard.preview(fresh, advice.previews) if fresh else nothing, guard)
        } | plays

    def report(
        self,
        name: str,
        plays: dict[str, _Play],
        tests: dict[str, _Play],
        held: Flags,
        gaps: _Gaps,
        exact: bool,
    ) -> LearnerReport:
        from hedging.logs.players import Guard, observed_bound

        log, (choices, _, learner), held_out = self.log, plays[name], None
        rows = log.twins[log.sample.starts[:-1] + choices]
        if name in tests:
            previews = np.zeros_like(choices)
            previews[held] = tests[name].previews
            held_out = _mean(log.credit(previews)[held])
        report = LearnerReport(
            name=name,
            held_out_agreement=held_out,
            agreement=float(log.credit(choices).mean()),
            observed_bound=observed_bound(log.sample, self.divisors, choices, 1.0),
            observed_bound_at_factor=observed_bound(log.sample, self.divisors, choices, self.factor),
            gap=gaps.of(choices),
            predictions=log.positions[rows],
            _rows=rows,
        )
        if isinstance(learner, Guard):
            advised = log.twins[log.sample.starts[:-1] + plays[self.adviser].choices]
            report = replace(
                report, promise=learner.promise(self.divisors), overruled=int((rows != advised).sum())
            )
            return _guaranteed(report, learner.certificate(self.divisors), self.factor, gaps)
        if isinstance(learner, Learner):
            coefficient = None if learner.gamma is None else learner._hierarchy.demonstrator_coefficient
            return _guaranteed(report, learner.certificate(), coefficient, gaps)
        if isinstance(learner, VariableMetric) and exact:
            return _guaranteed(report, learner.certificate(), None, gaps, " (cited)")
        return report


def _guaranteed(
    report: LearnerReport, certificate: float, coefficient: float | None, gaps: _Gaps, note: str = ""
) -> LearnerReport:
    words = f"total gap <= {_rounded_up(certificate):.2f} "
    if coefficient is None:
        words += "if every demonstration is optimal"
    else:
        words += f"+ {_rounded_up(coefficient):.10g} * the demonstrator's total gap"
    bound = certificate + (coefficient or 0) * gaps.trivial["demonstrator"]
    return replace(
        report,
        guarantee=words + note,
        certificate=certificate,
        demonstrator_coefficient=coefficient,
        bound=bound,
    )


def _rounded_up(bound: float) -> float:
    return math.ceil(bound * 100 * (1 - 1e-15)) / 100


def _mean(values: Floats) -> float | None:
    return float(values.mean()) if len(values) else None
