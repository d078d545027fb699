"""The likelihood of choices, binary outputs and real outputs, given a score for each row."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from hedging.arrays import Flags, Floats, Ints
from hedging.menus import BATCH_ROWS
from hedging.models.threads import one_thread

Kind = Literal["choice", "binary", "real"]
Objective = Callable[[Floats], tuple[float, Floats]]  # The loss, and its gradient.

MOST_ROUNDS, STEPS = 100, 8
SINGULAR = 1e-13
FAR, CLIPPED = 1e6, 1e3  # In units of a feature's usual size.


@dataclass(frozen=True)
class Sample:
    """Independent *cases*: menus with their rows end to end, or logged decisions of one row each."""

    kind: Kind
    features: Floats
    starts: Ints
    targets: Floats  # For each row, its output, or 1 if it was chosen.

    @classmethod
    def of_choices(cls, features: Floats, starts: Ints, shown: Ints) -> "Sample":
        targets = np.zeros(len(features))
        targets[starts[:-1] + shown] = 1.0
        return cls("choice", features, starts, targets)

    @classmethod
    def of_outputs(cls, features: Floats, outputs: Floats) -> "Sample":
        kind: Kind = "binary" if np.isin(outputs, (0, 1)).all() else "real"
        return cls(kind, features, np.arange(len(outputs) + 1), outputs)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def owners(self) -> Ints:
        """The case of each row."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def chosen(self) -> Ints:
        """The chosen row of each menu."""
        return np.flatnonzero(self.targets)

    def part(self, first: int, last: int) -> "Sample":
        """These cases, without a copy."""
        starts = self.starts[first : last + 1]
        rows = slice(starts[0], starts[-1])
        return Sample(self.kind, self.features[rows], starts - starts[0], self.targets[rows])

    def parts(self) -> Iterator[tuple[slice, "Sample"]]:
        """Runs of cases that are small enough to copy, each with its rows."""
        first = 0
        while first < len(self):
            last = min(int(self.starts.searchsorted(self.starts[first] + BATCH_ROWS // 4)), len(self))
            yield slice(self.starts[first], self.starts[last]), self.part(first, last)
            first = last

    def take(self, kept: Flags) -> "Sample":
        rows = kept[self.owners]
        return Sample(
            self.kind, self.features[rows], np.append(0, self.sizes[kept].cumsum()), self.targets[rows]
        )

    def losses(self, scores: Floats) -> tuple[Floats, Floats]:
        """Each case's negative log-likelihood, and each row's expected target. Real noise has variance 1."""
        if self.kind == "real":
            return np.square(scores - self.targets) / 2, scores
        if self.kind == "binary":
            sizes = np.abs(scores)
            softplus = np.log(1 + np.exp(-sizes)) + (sizes + scores) / 2
            return softplus - self.targets * scores, np.exp(scores - softplus)
        scores = scores - np.maximum.reduceat(scores, self.starts[:-1])[self.owners]
        odds = np.exp(scores)
        totals = np.bincount(self.owners, odds)
        return np.log(totals) - scores[self.chosen], odds / totals[self.owners]

    def information(self, slopes: Floats, expected: Floats) -> Floats:
        """Fisher's, where `slopes` has the gradient of each row's score."""
        if self.kind == "binary":
            slopes = slopes * np.sqrt(expected * (1 - expected))[:, None]
        elif self.kind == "choice":
            from scipy.sparse import csr_array

            means = csr_array((expected, np.arange(len(slopes)), self.starts)) @ slopes
            slopes = (slopes - means.take(self.owners, axis=0)) * np.sqrt(expected)[:, None]
        return slopes.T @ slopes


def whitening(curvature: Floats) -> Floats:
    """A matrix `W` such that `W @ W.T` inverts the curvature, in the directions where there is any."""
    units = np.sqrt(curvature.diagonal())  # So that features of very different sizes are all fitted.
    units[units == 0] = 1.0
    values, vectors = np.linalg.eigh(curvature / units / units[:, None])
    kept = values > SINGULAR
    vectors[curvature.diagonal() == 0] = 0.0  # Exactly, and not just to within rounding.
    return np.asarray(vectors[:, kept] / np.sqrt(values[kept]) / units[:, None])


def _descend(objective: Objective, point: Floats, basis: Floats, gain: float) -> Floats:
    """Some steps of L-BFGS, along the columns of `basis`. The first trial step has length 1.

    They end early once one gains less than the share `gain` of the loss.
    """
    from scipy.optimize import minimize

    def along(position: Floats) -> tuple[float, Floats]:
        loss, gradient = objective(point + basis @ position)
        return loss, gradient @ basis

    options = {"maxiter": STEPS, "ftol": gain, "gtol": 0}
    found = minimize(along, np.zeros(basis.shape[1]), jac=True, method="L-BFGS-B", options=options)
    return np.asarray(point + basis @ found.x)


def linear_information(sample: Sample, scales: Floats, expected: Floats) -> Floats:
    """For the weights of the features divided by `scales`."""
    total = np.zeros((len(scales), len(scales)))
    for rows, part in sample.parts():
        total += part.information(part.features / scales, expected[rows])
    return total


@one_thread()
def fit_linear(
    sample: Sample, scales: Floats, ridge: Floats, start: Floats, tolerance: float = 1e-7
) -> Floats:
    """The weights that minimise the loss plus `ridge / 2` times the squares of `weights * scales`.

    The curvature is costly, so it only shapes the coordinates of L-BFGS, and is renewed now and then. The
    search ends within about `sqrt(tolerance)` standard errors, and then takes one step of Newton's.
    """

    def evaluate(point: Floats) -> tuple[float, Floats, Floats]:
        losses, expected = sample.losses(sample.features @ (point / scales))
        gradient = (expected - sample.targets) @ sample.features / scales + ridge * point
        return float(losses.sum() + ridge @ point**2 / 2), gradient, expected

    point = start * scales
    if max(sample.features.max(initial=0), -sample.features.min(initial=0)) > FAR * scales.min(initial=1):
        tame = _without_outliers(sample, scales)
        if tame is not None:  # Near zero, an outlier's curvature would hide the slope of all the rest.
            other = fit_linear(tame, scales, ridge, start, tolerance) * scales
            point = min(point, other, key=lambda candidate: evaluate(candidate)[0])
    best = np.inf
    for _ in range(MOST_ROUNDS):
        loss, gradient, expected = evaluate(point)
        basis = whitening(linear_information(sample, scales, expected) + np.diag(ridge))
        slope = gradient @ basis
        if slope @ slope <= tolerance:
            return np.asarray((point - basis @ slope) / scales)
        if loss >= best:
            break
        # The first trial is Newton's step, unless that promises more than there is to gain.
        length = min(np.linalg.norm(slope), 2 * loss / np.linalg.norm(slope))
        best, point = (
            loss,
            _descend(lambda at: evaluate(at)[:2], point, basis * length, tolerance / max(1, loss)),
        )
    return point / scales


def _without_outliers(sample: Sample, scales: Floats) -> Sample | None:
    if all((np.abs(part.features) <= FAR * scales).all() for _, part in sample.parts()):
        return None
    return replace(sample, features=np.clip(sample.features, -CLIPPED * scales, CLIPPED * scales))
