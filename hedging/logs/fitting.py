"""Fit a model to a log, and score it on cases that it has not seen."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from hedging.arrays import Flags, Floats, Ints
from hedging.errors import HedgingError, number, whole
from hedging.logs.choices import Log, Source, read_log
from hedging.logs.columns import Columns, expanded
from hedging.logs.model import Model
from hedging.models.estimate import Estimate, estimate
from hedging.models.likelihood import Sample
from hedging.models.segments import Segments, fit_segments
from hedging.models.threads import one_thread

MOST_SEGMENTS, MOST_TRIED = 50, 8
FOLDS, STARTS = 3, 4


@one_thread()
def fit(
    log: Source,
    *,
    features: Sequence[str] = (),
    menu: str | Sequence[str] = (),
    chosen: str | None = None,
    output: str | None = None,
    context: Sequence[str] = (),
    segments: int | None = None,
    holdout: float = 0.2,
    item: str | None = None,
    available: str | None = None,
    person: str | None = None,
    categories: Sequence[str] = (),
    decimal: str | None = None,
    progress: Callable[[str], object] = lambda stage: None,
) -> Model:
    """Fit a file or a data frame of choices (`menu` and `chosen`), or of logged decisions (`output`).

    The options are those of `hedging fit`. The model is fitted to the whole log; its held-out scores are
    those of a second fit, which never sees the share `holdout` of it.
    """
    if (chosen is None) == (output is None):
        raise HedgingError("give --menu and --chosen for choices, or else --output for logged decisions")
    columns = Columns(features, menu, context, categories, chosen, output, item, available, person)
    holdout = number("holdout", holdout, 0, 0.9, closed=True)
    if segments is not None and whole("segments", segments, 1, MOST_SEGMENTS) > 1 and not columns.context:
        raise HedgingError("segments need a --context to tell them apart")
    read = read_log(log, columns, decimal)
    cases, origin = _cases(read)
    held = read.held_out(holdout)
    training = cases.take(~held) if held.any() else cases
    count = int(segments or 1)
    if segments is None and read.contexts.size:
        count = choose_count(training, progress)
    progress("fitting")
    fitted = cases.fit(count, STARTS)
    if cases.sample.kind != "choice":  # Move the origin back to the log's own.
        fitted.experts[:, 0] -= fitted.experts @ origin
    scores = _held_out_scores(training, cases.take(held), count, read)
    report = _report(read, cases.pooled, origin, fitted, scores, count)
    return Model(
        cases.sample.kind, columns, read.levels, fitted, _spreads(read.sample), _spans(read.contexts), report
    )


@dataclass(frozen=True)
class Cases:
    sample: Sample
    contexts: Floats
    groups: Ints

    @cached_property
    def pooled(self) -> Estimate:
        return estimate(self.sample)

    def take(self, kept: Flags) -> "Cases":
        return Cases(self.sample.take(kept), self.contexts[kept], self.groups[kept])

    def fit(self, count: int, starts: int) -> Segments:
        pooled, common = self.pooled, 0 if self.sample.kind == "choice" else self.contexts.shape[1]
        fixed = ~pooled.used | pooled.separating
        return fit_segments(
            self.sample,
            self.contexts,
            pooled.weights.copy(),
            count,
            common=common,
            fixed=fixed,
            starts=starts,
        )

    def judge(self, segments: Segments, fresh: "Cases") -> tuple[Floats, Floats]:
        """For segments fitted to these cases: the fresh rows' scores, and log-likelihoods by case."""
        scores = segments.scores(fresh.sample, fresh.contexts)
        losses = fresh.sample.losses(scores)[0]
        if self.sample.kind != "real":
            return scores, -losses
        residuals = segments.scores(self.sample, self.contexts) - self.sample.targets
        variance = max(np.square(residuals).mean(), 1e-24 * np.square(self.sample.targets).mean(), 1e-100)
        return scores, -losses / variance - math.log(2 * math.pi * variance) / 2


def _cases(log: Log) -> tuple[Cases, Floats]:
    """Outputs also get an intercept, and a direct effect of each context. Their origin is at the medians."""
    if log.sample.kind == "choice":
        return Cases(log.sample, log.contexts, log.groups), np.zeros(len(log.names))
    values = np.column_stack([log.sample.features, log.contexts])
    origin = np.append(0.0, np.quantile(values, 0.5, axis=0, method="lower"))
    design = np.column_stack([np.ones(len(values)), values]) - origin
    return Cases(replace(log.sample, features=design), log.contexts, log.groups), origin


def choose_count(cases: Cases, progress: Callable[[str], object]) -> int:
    """The fewest segments whose cross-validated log-likelihood is within a standard error of the best."""
    groups = np.unique(cases.groups, return_inverse=True)[1]
    if groups.max() + 1 < FOLDS:
        return 1
    folds = np.random.default_rng(1).permutation(groups.max() + 1)[groups] % FOLDS
    totals: list[Floats] = []
    splits = [(cases.take(folds != fold), cases.take(folds == fold)) for fold in range(FOLDS)]
    best = 0
    while len(totals) < min(MOST_TRIED, best + 3):
        progress(f"trying {len(totals) + 1} segments")
        fits = np.empty(len(groups))
        for fold, (training, fresh) in enumerate(splits):
            fits[folds == fold] = training.judge(training.fit(len(totals) + 1, STARTS // 2), fresh)[1]
        totals.append(np.bincount(groups, fits).astype(np.float64))
        best = int(np.argmax([total.sum() for total in totals]))
    losses = totals[best] - np.array(totals)
    return 1 + int(np.argmax(losses.mean(axis=1) <= losses.std(axis=1) / math.sqrt(losses.shape[1])))


def _held_out_scores(training: Cases, fresh: Cases, count: int, log: Log) -> dict[str, Any]:
    sample = fresh.sample
    found = {"menus": len(sample)} | dict.fromkeys(["accuracy", "log_likelihood", "rmse", "pooled", "chance"])
    if not len(sample):
        return found
    # With no weight on any feature, a choice is random and an output is at its mean.
    blank = np.zeros(sample.features.shape[1])
    if sample.kind != "choice":
        mean = training.sample.targets.mean()
        share = (training.sample.targets.sum() + 0.5) / (len(training.sample) + 1)
        blank[0] = mean if sample.kind == "real" else math.log(share / (1 - share))

    def scored(segments: Segments) -> dict[str, Any]:
        scores, fits = training.judge(segments, fresh)
        if sample.kind == "real":
            error = float(np.sqrt(np.square(scores - sample.targets).mean()))
            return {"accuracy": None, "log_likelihood": float(fits.mean()), "rmse": error}
        credit = (1 + np.sign(scores) * (2 * sample.targets - 1)) / 2
        if sample.kind == "choice":  # Items that tie, to within rounding, share the credit.
            tops = scores >= np.maximum.reduceat(scores, sample.starts[:-1])[sample.owners] - 1e-12
            credit = tops[sample.chosen] / np.bincount(sample.owners, tops)
        return {"accuracy": float(credit.mean()), "log_likelihood": float(fits.mean()), "rmse": None}

    baselines = {"pooled": training.fit(1, 1), "chance": Segments.pooled(blank, log.contexts.shape[1])}
    return (
        found | scored(training.fit(count, STARTS)) | {name: scored(each) for name, each in baselines.items()}
    )


def _spreads(sample: Sample) -> Floats:
    """How much each feature usually differs: between the items of a menu, or between logged decisions."""
    if sample.kind == "choice":
        return np.asarray(np.maximum.reduceat(sample.features, sample.starts[:-1]).mean(axis=0))
    return np.asarray(sample.features.std(axis=0))


def _spans(contexts: Floats) -> Floats:
    """Means, and two standard deviations either way. Not the extremes, which are some person's values."""
    means, reach = contexts.mean(axis=0), 2 * contexts.std(axis=0)
    low = np.where(contexts.min(axis=0) >= 0, np.maximum(means - reach, 0), means - reach)
    flags = np.isin(contexts, (0, 1)).all(axis=0)
    return np.array([means, np.where(flags, 0, low), np.where(flags, 1, means + reach)])


def _report(
    log: Log, pooled: Estimate, origin: Floats, fitted: Segments, scores: dict[str, Any], count: int
) -> dict[str, Any]:
    kind, contexts = log.sample.kind, expanded(log.columns.context, log.levels)
    first = int(kind != "choice")
    own = slice(first, first + len(log.names))
    names = log.names if kind == "choice" else ["(intercept)", *log.names, *contexts]
    warnings = log.warnings + pooled.warnings(names, kind)
    if kind == "choice":
        steady = np.ptp(log.contexts, axis=0) == 0
        warnings += [f"the context {contexts[at]!r} never varies" for at in np.flatnonzero(steady)]
    if len(fitted.experts) < count:
        warnings.append("no weight can differ with the context, so there is one segment")

    def baseline(weights: Floats) -> dict[str, Any] | None:
        effects = dict(zip(contexts, weights[own.stop :].tolist(), strict=False))
        return None if kind == "choice" else {"intercept": float(weights[0]), "context": effects}

    shares = fitted.shares(log.contexts).mean(axis=0).tolist() if log.columns.context else []
    weights = pooled.weights.copy()
    weights[0] -= weights @ origin
    return {
        "format": 1,
        "kind": kind,
        "menus": len(log.sample),
        "rows": len(log.rows),
        "coefficients": {
            name: {"value": value, "error": error if math.isfinite(error) else None}
            for name, value, error in zip(
                log.names, weights[own].tolist(), pooled.errors[own].tolist(), strict=True
            )
        },
        "baseline": baseline(weights),
        "baseline_levels": {name: levels[0] for name, levels in log.levels.items()},
        "holdout": scores,
        "segments": [
            {
                "share": share,
                "weights": dict(zip(log.names, expert[own].tolist(), strict=True)),
                "baseline": baseline(expert),
                "gate": {"intercept": gate[0], "context": dict(zip(contexts, gate[1:], strict=True))},
            }
            for share, expert, gate in zip(shares, fitted.experts, fitted.gate.T.tolist(), strict=False)
        ],
        "warnings": warnings,
    }
