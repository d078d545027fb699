"""Learners as they play a log. Each plays its menus in order, and then previews others, learning nothing."""

import numpy as np

from hedging.account import Account, diameters
from hedging.arrays import Floats, Ints
from hedging.logit import GROWTH
from hedging.logs.geometry import centred, divisors_of
from hedging.menus import NONE, Batch, Menus
from hedging.models.estimate import log_sizes, usual_sizes
from hedging.models.likelihood import Sample, fit_linear
from hedging.online import OnlineLearner

RIDGE = 0.1  # On features of their usual size so far. It matters only in the first rounds.
SETTLED, LATER_GROWTH = 2000, 4  # After this many menus the estimate moves slowly, so refits are rarer.


def shown_in(sample: Sample) -> Ints:
    return sample.chosen - sample.starts[:-1]


def best_of(sample: Sample, weights: Floats) -> Ints:
    # Not a matrix product, whose rounding would depend on how many menus are scored together.
    return Batch(sample.features, sample.starts).best(np.einsum("ij,j->i", sample.features, weights))


class RefittedLogit:
    """Like `Logit`, but its ridge follows the sizes of the features in the menus so far."""

    def __init__(self, penalty: float) -> None:
        self.penalty = penalty

    def run(self, sample: Sample) -> Ints:
        choices, count = np.empty(len(sample), dtype=np.int64), sample.features.shape[1]
        self.weights, sums, seen = np.zeros(count), np.zeros((2, count)), 0
        while seen < len(sample):
            due = min(len(sample), seen + max(1, seen // (GROWTH if seen < SETTLED else LATER_GROWTH)))
            fresh, past = sample.part(seen, due), sample.part(0, due)
            choices[seen:due] = best_of(fresh, self.weights)
            sums += log_sizes(fresh)
            scales = usual_sizes(sums)
            ridge = (
                self.penalty * (divisors_of(past) / scales) ** 2 if self.penalty else np.full(count, RIDGE)
            )
            self.weights, seen = fit_linear(past, scales, ridge, self.weights, 0.1), due
        return choices

    def preview(self, sample: Sample) -> Ints:
        return best_of(sample, self.weights)


class Scaled:
    """One of the package's learners, on the features divided by `divisors`."""

    def __init__(self, learner: OnlineLearner, divisors: Floats) -> None:
        self.learner, self.divisors = learner, divisors

    def _menus(self, part: Sample) -> Menus:
        return Menus(centred(part) / self.divisors, None, part.starts)

    def run(self, sample: Sample) -> Ints:
        return np.concatenate(
            [self.learner.run(self._menus(part), shown_in(part)) for _, part in sample.parts()]
        )

    def preview(self, sample: Sample) -> Ints:
        return np.concatenate([self.learner.preview(self._menus(part)) for _, part in sample.parts()])


class Guard:
    """The ledger, with each feature measured by its widest range so far, so that no later menu matters.

    A range that grows only shortens the ledger's total, so the promise is kept.
    """

    def __init__(self, dimension: int, factor: float) -> None:
        self.account, self.ranges = Account(dimension, factor), np.zeros(dimension)

    def run(self, sample: Sample, advice: Ints) -> Ints:
        ranges = np.maximum.accumulate(np.maximum.reduceat(sample.features, sample.starts[:-1]))
        self.ranges = ranges[-1].copy()
        return self._play(sample, ranges, advice, shown_in(sample))

    def preview(self, sample: Sample, advice: Ints) -> Ints:
        ranges = np.maximum(self.ranges, np.maximum.reduceat(sample.features, sample.starts[:-1]))
        return self._play(sample, ranges, advice, np.full(len(sample), NONE))

    def _play(self, sample: Sample, ranges: Floats, advice: Ints, shown: Ints) -> Ints:
        batch, units = (
            Batch(sample.features, sample.starts),
            np.divide(1, ranges, out=ranges, where=ranges > 0),
        )
        return self.account.play(batch, units, diameters(batch, units), advice, shown)

    def certificate(self, divisors: Floats) -> float:
        """For rewards of norm at most 1 on the features divided by `divisors`, as is `promise`."""
        return float(np.linalg.norm(self.account.total / divisors))

    def promise(self, divisors: Floats) -> float:
        return float(np.sqrt(self.account.budget) * (self.ranges / divisors).max())


def observed_bound(sample: Sample, divisors: Floats, choices: Ints, factor: float) -> float:
    """The most by which the total gap of these choices exceeds `factor` times the demonstrator's."""
    account = Account(len(divisors), factor)
    batch, widths = Batch(sample.features, sample.starts), np.zeros(len(sample))
    account.play(batch, 1 / divisors[None], widths, choices, shown_in(sample), guard=False)
    return float(np.linalg.norm(account.total / divisors))
