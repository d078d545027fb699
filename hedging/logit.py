"""A multinomial logit model, refitted as demonstrations arrive."""

from typing import Any

import numpy as np

from hedging.arrays import Floats, Ints, State, intact, stored, within
from hedging.errors import number
from hedging.menus import Batch
from hedging.pointwise import PointLearner

GROWTH = (
    20  # A refit is due when the data has grown by this part of itself, so a round's mean cost is constant.
)
MOST_STEPS = 100


class Logit(PointLearner):
    """Minimises the negative log-likelihood of the demonstrations plus `penalty / 2 * |coefficients|**2`.

    Offsets count as one more feature. It keeps every menu. Alone it has no guarantee; as the adviser of a
    `Learner` it has that learner's. `radius` is used only by `observed_bound`.
    """

    def __init__(self, dimension: int, penalty: float = 0.1, radius: float = 1.0) -> None:
        super().__init__(dimension, radius)
        self.penalty = number("penalty", penalty, 1e-50, 1e50)
        self._rivals = [np.empty((0, self.dimension + 1))]  # Every item, less its menu's demonstration.
        self._sizes: list[int] = []
        self._due = 1

    @property
    def coefficients(self) -> Floats:
        """One for each feature, fitted to every round so far."""
        return self._fitted()[:-1]

    def _fitted(self) -> Floats:
        if not self._sizes:
            return self._point.copy()
        self._rivals = [np.concatenate(self._rivals)]
        return _fit(Batch(self._rivals[0], np.cumsum([0, *self._sizes])), self._point.copy(), self.penalty)

    def _remember(self, batch: Batch, shown: Ints) -> None:
        self._rivals.append(batch.items - batch.spread(batch.picked(shown)))
        self._sizes += np.diff(batch.starts).tolist()
        if len(self._sizes) == self._due:
            self._point = self._fitted()
            self._due += max(1, self._due // GROWTH)

    def _update(self, items: Floats, choice: int, shown: int) -> None:
        self._remember(Batch.single(items), np.array([shown]))

    def _run(self, batch: Batch, shown: Ints) -> Ints:
        choices, first = np.empty(batch.rounds, dtype=np.int64), 0
        while first < batch.rounds:
            last = min(batch.rounds, first + self._due - len(self._sizes))
            choices[first:last] = self._preview(batch.part(first, last))
            self._remember(batch.part(first, last), shown[first:last])
            first = last
        return choices

    def _settings(self) -> dict[str, Any]:
        return {"dimension": self.dimension, "penalty": self.penalty, "radius": self.radius}

    def _state(self) -> State:
        data = {"rivals": np.concatenate(self._rivals), "sizes": np.array(self._sizes, dtype=np.int64)}
        return super()._state() | data | {"due": np.array(self._due)}

    def _restore(self, state: State) -> None:
        super()._restore(state)
        sizes, self._due = stored(state, "sizes", np.int64, None), int(stored(state, "due", np.int64))
        intact(within(sizes, 1, np.inf) and self._due > len(sizes), "sizes")
        self._rivals = [stored(state, "rivals", np.float64, int(sizes.sum()), self.dimension + 1)]
        self._sizes = sizes.tolist()


def _loss(rivals: Batch, point: Floats, penalty: float) -> tuple[float, Floats]:
    """The objective, and each item's probability."""
    scores, firsts = rivals.items @ point, rivals.starts[:-1]
    tops = np.maximum.reduceat(scores, firsts)
    odds = np.exp(scores - rivals.spread(tops))
    totals = np.add.reduceat(odds, firsts)
    return float((tops + np.log(totals)).sum() + penalty / 2 * point @ point), odds / rivals.spread(totals)


def _fit(rivals: Batch, point: Floats, penalty: float) -> Floats:
    """Newton's method with backtracking, from `point`."""
    loss, chances = _loss(rivals, point, penalty)
    for _ in range(MOST_STEPS):
        means = np.add.reduceat(rivals.items * chances[:, None], rivals.starts[:-1])
        centred = (rivals.items - rivals.spread(means)) * np.sqrt(chances)[:, None]
        gradient = means.sum(axis=0) + penalty * point
        hessian = centred.T @ centred + penalty * np.eye(len(point))
        units = np.sqrt(hessian.diagonal())  # So that features of very different sizes are all fitted.
        step = np.linalg.lstsq(hessian / np.outer(units, units), gradient / units)[0] / units
        if gradient @ step <= 1e-10 * loss:
            return np.asarray(point - step)
        for length in 0.5 ** np.arange(40):
            trial, trial_chances = _loss(rivals, point - length * step, penalty)
            if trial <= loss - length * (gradient @ step) / 4:
                point, loss, chances = point - length * step, trial, trial_chances
                break
        else:
            break
    return point
