"""Learners that follow an adviser whenever that cannot break their guarantee."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Protocol, runtime_checkable

import numpy as np

from hedging.arrays import Floats, Ints, State, intact, nest, stored, unnest
from hedging.errors import HedgingError, whole
from hedging.menus import NONE, Batch
from hedging.online import OnlineLearner


@runtime_checkable
class Adviser(Protocol):
    """Any of the package's learners is one."""

    def predict(self, menu: Floats, offsets: Floats, /) -> int: ...

    def update(self, demonstrated: int, /) -> None: ...


Rule = Callable[[Floats, Floats], int]


class Guarded(OnlineLearner):
    def __init__(self, dimension: int, radius: float | None, adviser: Adviser | Rule | None) -> None:
        super().__init__(dimension, radius)
        if isinstance(adviser, type) or not (
            adviser is None or isinstance(adviser, Adviser) or callable(adviser)
        ):
            raise HedgingError(
                f"adviser must be a function, or an object with predict and update, not {adviser!r}"
            )
        if isinstance(adviser, OnlineLearner) and adviser.dimension != self.dimension:
            raise HedgingError(
                f"the adviser has dimension {adviser.dimension}, and the rewards {self.dimension}"
            )
        self.adviser = adviser
        self.overruled = 0
        self._advice = NONE  # On the menu that waits for `update`.
        self._asked: Floats | None = None  # The menu that the adviser last saw.

    def update(self, demonstrated: int) -> None:
        """The adviser is told last. If it raises, the round still stands."""
        waiting = self._waiting
        super().update(demonstrated)
        assert waiting is not None
        self._tell(waiting[0], int(demonstrated))

    @abstractmethod
    def _play(self, batch: Batch, advice: Ints, shown: Ints) -> Ints:
        """For each menu, choose, and then learn from the demonstration unless that is NONE."""

    @property
    def _may_refuse(self) -> bool:
        if isinstance(self.adviser, OnlineLearner):
            return self.adviser._may_refuse
        return self.adviser is not None

    def _check(self, batch: Batch) -> None:
        if isinstance(self.adviser, OnlineLearner):
            self.adviser._check(batch)

    def _advise(self, batch: Batch) -> Ints:
        if self.adviser is None:
            return np.full(batch.rounds, NONE)
        if isinstance(self.adviser, OnlineLearner):
            return self.adviser._preview(batch)
        return np.array([self._ask(items) for items in batch.menus()])

    def _ask(self, items: Floats) -> int:
        """The adviser gets copies, so it cannot change the menu that the guard will see."""
        assert self.adviser is not None
        ask = self.adviser.predict if isinstance(self.adviser, Adviser) else self.adviser
        self._asked = items.copy()
        return whole(
            "the adviser's choice", ask(items[:, :-1].copy(), items[:, -1].copy()), 0, len(items) - 1
        )

    def _tell(self, items: Floats, shown: int) -> None:
        if isinstance(self.adviser, OnlineLearner):
            self.adviser._predict_and_wait(items)
            self.adviser.update(shown)
        elif isinstance(self.adviser, Adviser):
            if self._asked is None or not np.array_equal(self._asked, items):
                self._ask(items)  # It has been probed with another menu since, or was loaded afresh.
            self._asked = None
            self.adviser.update(shown)

    def _preview(self, batch: Batch) -> Ints:
        return self._play(batch, self._advise(batch), np.full(batch.rounds, NONE))

    def _predict(self, items: Floats) -> int:
        batch = Batch.single(items)
        advice = self._advise(batch)
        choice = self._play(batch, advice, np.array([NONE]))[0]
        self._advice = int(advice[0])
        return int(choice)

    def _update(self, items: Floats, choice: int, shown: int) -> None:
        self._play(Batch.single(items), np.array([self._advice]), np.array([shown]))
        self.overruled += self._advice not in (NONE, choice)

    def _run(self, batch: Batch, shown: Ints) -> Ints:
        """An adviser never hears whether it was followed, so it can play the whole batch first."""
        advice = np.full(batch.rounds, NONE)
        if isinstance(self.adviser, OnlineLearner):
            advice = self.adviser._run(batch, shown)
            self.adviser._count(batch, advice, shown)
        elif self.adviser is not None:
            for t, items in enumerate(batch.menus()):
                advice[t] = self._ask(items)
                self._tell(items, int(shown[t]))
        choices = self._play(batch, advice, shown)
        self.overruled += int(np.count_nonzero((advice != NONE) & (advice != choices)))
        return choices

    def _state(self) -> State:
        state = super()._state() | {"guard": np.array([self.overruled, self._advice])}
        if isinstance(self.adviser, OnlineLearner):
            state |= nest("adviser", self.adviser._state())
        return state

    def _restore(self, state: State) -> None:
        super()._restore(state)
        self.overruled, self._advice = stored(state, "guard", np.int64, 2).tolist()
        intact(self._waiting is None or NONE <= self._advice < len(self._waiting[0]), "guard")
        if isinstance(self.adviser, OnlineLearner) and (advisers := unnest("adviser", state)):
            self.adviser._restore(advisers)
