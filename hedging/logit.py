"""A multinomial logit model, refitted as demonstrations arrive."""

from typing import Any

import numpy as np

from hedging.arrays import Floats, Ints, State, intact, stored, within
from hedging.errors import number
from hedging.menus import Batch
from hedging.models.likelihood import Sample, fit_linear
from hedging.pointwise import PointLearner

# A refit is due when the data has grown by this part of itself, so a round's mean cost is constant.
GROWTH = 20


class Logit(PointLearner):
    """Minimises the negative log-likelihood of the demonstrations plus `penalty / 2 * |coefficients|**2`.

    Offsets count as one more feature. It keeps every menu. Alone it has no guarantee; as the adviser of a
    `Ledger` or a `Learner` it has that learner's. `radius` is used only by `observed_bound`.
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
        rivals, ones = Batch(self._rivals[0], np.cumsum([0, *self._sizes])), np.ones(self.dimension + 1)
        sample = Sample.of_choices(*rivals, rivals.best(-np.abs(rivals.items).max(axis=1)))
        return fit_linear(sample, ones, self.penalty * ones, self._point)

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
