"""Learners that keep one estimate of the weights, and recommend the item that it rates highest."""

import math
from typing import Any

import numpy as np

from hedging.arrays import Floats, Ints, State, stored
from hedging.errors import number
from hedging.menus import Batch
from hedging.online import OnlineLearner
from hedging.rewards.nets import direction


class PointLearner(OnlineLearner):
    def __init__(self, dimension: int, radius: float) -> None:
        self.radius = number("radius", radius, 1e-50, 1e50)
        super().__init__(dimension, self.radius)
        self._point = np.zeros(self.dimension + 1)  # The last entry weighs the offsets.

    def _preview(self, batch: Batch) -> Ints:
        # Not a matrix product, whose rounding would depend on how many menus are scored together.
        return batch.best((batch.items * self._point).sum(axis=1))

    def _state(self) -> State:
        return super()._state() | {"point": self._point}

    def _restore(self, state: State) -> None:
        super()._restore(state)
        self._point = stored(state, "point", np.float64, self.dimension + 1)


class PairwiseHinge(PointLearner):
    """The baseline of Section 7.2, which has no guarantee here.

    When its prediction is not the demonstration, it steps `step / sqrt(t)` down the hinge loss of that pair,
    and returns to the sphere. It starts on the first axis.
    """

    def __init__(self, dimension: int, step: float = 0.2, radius: float = 1.0) -> None:
        super().__init__(dimension, radius)
        self.step = number("step", step, 0, 1e50)
        self._point[0], self._point[-1] = self.radius, 1.0
        self._seen = 0  # `rounds` lags behind this during a run.

    def _update(self, items: Floats, choice: int, shown: int) -> None:
        self._seen += 1
        moved = self._point + self.step / math.sqrt(self._seen) * (items[shown] - items[choice])
        self._point[:-1] = self.radius * direction(moved[:-1])

    def _settings(self) -> dict[str, Any]:
        return {"dimension": self.dimension, "step": self.step, "radius": self.radius}

    def _restore(self, state: State) -> None:
        super()._restore(state)
        self._seen = self.rounds
