"""Maximum likelihood for one vector of weights, and what keeps a weight from being estimated."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hedging.arrays import Flags, Floats
from hedging.models.likelihood import Sample, fit_linear, linear_information, whitening

WEAK_RIDGE = 0.01  # On features of their usual size. It keeps weights finite where the likelihood does not.
COLLINEAR, NEARLY_COLLINEAR = 1e-11, 1e-5  # The share of a column's squares that the others leave.
MARGIN = 1e-7
ADDED_AT_ONCE = 500


@dataclass(frozen=True)
class Estimate:
    weights: Floats
    errors: Floats  # NaN where there is none.
    scales: Floats  # Each feature's usual size.
    constant: Flags
    collinear: dict[int, list[int]]  # Columns that were left out, with those that determine them.
    nearly_collinear: dict[int, list[int]]
    separating: Flags

    @property
    def used(self) -> Flags:
        return ~self.constant & ~np.isin(np.arange(len(self.weights)), list(self.collinear))

    def warnings(self, names: Sequence[str], kind: str) -> list[str]:
        def listed(columns: Sequence[int]) -> str:
            return ", ".join(repr(names[column]) for column in columns)

        flat = "never varies within a menu, so it has no coefficient; it could be a --context"
        if kind != "choice":
            flat = "never varies, so it has no coefficient"
        found = [f"{listed([column])} {flat}" for column in np.flatnonzero(self.constant).tolist()]
        for column, others in self.collinear.items():
            found.append(
                f"{listed([column])} is collinear with {listed(others)}, so their effects cannot be told "
                f"apart; {listed([column])} is left out"
            )
        for column, others in self.nearly_collinear.items():
            found.append(
                f"{listed([column])} is nearly collinear with {listed(others)}, so their coefficients are "
                "unreliable one by one"
            )
        if self.separating.any():
            found.append(
                f"the {'choices' if kind == 'choice' else 'outputs'} are separated by "
                f"{listed(np.flatnonzero(self.separating).tolist())}: no case speaks against ever larger "
                "coefficients, so a weak penalty sets their size, and they have no standard error"
            )
        return found


def log_sizes(sample: Sample) -> Floats:
    """For each feature, the sum of the logarithms of its sizes other than zero, and their number."""
    sums = np.zeros((2, sample.features.shape[1]))
    for _, part in sample.parts():
        present = part.features != 0
        ones = np.ones(len(present))
        sums += ones @ np.log(np.abs(part.features) + ~present), ones @ present
    return sums


def usual_sizes(sums: Floats) -> Floats:
    """Geometric means, which follow a change of units, and which an outlier hardly moves."""
    return np.asarray(np.exp(sums[0] / np.maximum(sums[1], 1)))


def estimate(sample: Sample) -> Estimate:
    """For choices, each feature must be zero somewhere in each menu. Shifting it changes nothing."""
    if sample.kind == "binary":  # This is a choice between the row and a row of zeros.
        pairs = np.stack([np.zeros_like(sample.features), sample.features], axis=1)
        rows = pairs.reshape(2 * len(sample), -1)
        sample = Sample.of_choices(rows, 2 * sample.starts, sample.targets.astype(np.int64))
    sums = log_sizes(sample)
    scales, count = usual_sizes(sums), sample.features.shape[1]
    found = Estimate(
        np.zeros(count),
        np.full(count, np.nan),
        scales,
        sums[1] == 0,
        *_dependencies(sample, scales),
        np.zeros(count, dtype=np.bool_),
    )
    used = found.used
    if used.any():
        kept = sample if used.all() else replace(sample, features=sample.features[:, used])
        found.weights[used], found.errors[used], found.separating[used] = _maximise(kept, scales[used])
    return found


def _maximise(sample: Sample, scales: Floats) -> tuple[Floats, Floats, Flags]:
    weights, separating, variance = np.zeros(len(scales)), np.zeros(len(scales), dtype=np.bool_), 1.0
    if sample.kind == "real":
        units = np.hypot.reduce(sample.features, axis=0)
        weights = np.linalg.lstsq(sample.features / units, sample.targets)[0] / units
        spare = len(sample) - len(scales)
        variance = (
            np.square(sample.features @ weights - sample.targets).sum() / spare if spare > 0 else np.nan
        )
    else:
        weights = fit_linear(sample, scales, np.full(len(scales), WEAK_RIDGE), weights, 1e-4)
        if not _overlaps(sample, scales, weights):
            separating = _separating(sample, scales, weights)
        weights = fit_linear(sample, scales, np.where(separating, WEAK_RIDGE, 0.0), weights)
    information = linear_information(sample, scales, sample.losses(sample.features @ weights)[1])
    errors = np.linalg.norm(whitening(information + np.diag(WEAK_RIDGE * separating)), axis=1) / scales
    return weights, np.where(separating, np.nan, errors * np.sqrt(variance)), separating


def _dependencies(sample: Sample, scales: Floats) -> tuple[dict[int, list[int]], dict[int, list[int]]]:
    """Columns that earlier ones determine within every menu, exactly and nearly."""
    gram = np.zeros((len(scales), len(scales)))
    for _, part in sample.parts():
        rows = (leads_of(part) if part.kind == "choice" else part.features) / scales
        # Rescaling rows keeps every dependency, and stops one outlier from looking like one.
        rows /= np.sqrt(1 + np.einsum("ij,ij->i", rows, rows))[:, None]
        gram += rows.T @ rows
    units = np.sqrt(gram.diagonal())
    gram /= np.outer(units + (units == 0), units + (units == 0))
    exact: dict[int, list[int]] = {}
    near: dict[int, list[int]] = {}
    kept: list[int] = []
    for column in np.flatnonzero(units).tolist():
        # Earlier columns have been swept out, so this one holds its regression on them, and the remainder.
        if (left := gram[column, column]) < NEARLY_COLLINEAR:
            (exact if left < COLLINEAR else near)[column] = [j for j in kept if abs(gram[j, column]) > 1e-2]
        if left >= COLLINEAR:
            pivot = gram[column] / left
            gram -= np.outer(gram[:, column], pivot)
            gram[column] = pivot
            kept.append(column)
    return exact, near


def leads_of(sample: Sample) -> Floats:
    """By how much the chosen item leads each item of its menu, in each feature."""
    return sample.features.take(sample.chosen[sample.owners], axis=0) - sample.features


def _overlaps(sample: Sample, scales: Floats, weights: Floats) -> bool:
    """A quick proof that nothing separates the choices, from weights near the best.

    The chances after a step of Newton's, to first order, make the gradient exactly zero. If they are all
    positive, no direction can favour every chosen item (Stiemke's lemma).
    """
    chances = sample.losses(sample.features @ weights)[1]
    basis = whitening(linear_information(sample, scales, chances))
    step = basis @ ((sample.targets - chances) @ sample.features / scales @ basis)
    changes = sample.features @ (step / scales)
    changes -= np.bincount(sample.owners, chances * changes)[sample.owners]
    return basis.shape[1] == len(scales) and bool(changes[chances > 0].min() > -0.5)


def _separating(sample: Sample, scales: Floats, weights: Floats) -> Flags:
    """Columns along which the likelihood rises for ever: first each alone, and then in combination."""
    leads = leads_of(sample)
    leads /= scales
    leads = leads[leads.any(axis=1)]
    found = np.zeros(len(scales), dtype=np.bool_)
    while len(leads):
        involved = (leads > 0).any(axis=0) != (leads < 0).any(axis=0)
        settled = leads[:, involved].any(axis=1)
        if not involved.any():
            direction = separating_direction(leads, weights * scales)
            if direction is None:
                break
            involved, settled = np.abs(direction) > MARGIN, leads @ direction > MARGIN
        found |= involved
        leads = leads[~settled]
    return found


def separating_direction(leads: Floats, guess: Floats) -> Floats | None:
    """Weights under which no lead is negative and some are positive, if there are any.

    This is a linear program, solved in floating point by adding violated constraints until none is left.
    It starts from the leads that are smallest under `guess`.
    """
    from scipy.optimize import linprog

    lengths = np.sqrt(np.einsum("ij,ij->i", leads, leads))
    lengths[lengths == 0] = np.inf
    margins = leads @ guess / lengths
    if guess.any() and margins[np.isfinite(lengths)].min(initial=1) > MARGIN * np.abs(guess).max():
        return np.asarray(guess / np.abs(guess).max())
    active, cost = np.zeros(len(leads), dtype=np.bool_), -(1 / lengths) @ leads
    waiting = np.flatnonzero(np.isfinite(lengths))
    while len(waiting):
        active[waiting[np.argsort(margins[waiting])[:ADDED_AT_ONCE]]] = True
        rows = leads[active] / lengths[active, None]
        options = {"primal_feasibility_tolerance": 1e-10}
        direction = linprog(cost, -rows, np.zeros(len(rows)), bounds=(-1, 1), options=options).x
        if direction is None:
            return None
        margins = leads @ direction / lengths
        waiting = np.flatnonzero(~active & (margins < -1e-9))
        if not len(waiting) and (leads @ direction).max() > 10 * MARGIN and margins.min() > -1e-8:
            return np.asarray(direction)
    return None
