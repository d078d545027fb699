"""The protocol that every learner follows: see a menu, predict, and then see the demonstration."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hedging.archive import CODE, describe, write_archive
from hedging.arrays import Floats, Ints, State, intact, stored
from hedging.errors import BadMenu, HedgingError, OutOfOrder, number, whole
from hedging.menus import Batch, Menus, Several
from hedging.rewards.base import MOST_DIMENSIONS


@contextmanager
def located(first: int | None) -> Iterator[None]:
    """Name the menu that is refused, counting from `first`. With None, there is only one."""
    try:
        yield
    except BadMenu as error:
        place = "" if first is None else f"menu {first + error.position}: "
        raise error.kind(f"{place}{error}") from None


class OnlineLearner(ABC):
    """A call that raises `HedgingError` leaves the learner as it was."""

    def __init__(self, dimension: int, radius: float | None) -> None:
        self.dimension = whole("dimension", dimension, 1, MOST_DIMENSIONS)
        self.rounds = 0
        self._radius = radius
        self._agreed = 0
        self._drift = np.zeros(self.dimension + 1)  # Demonstrated minus predicted features, and offsets.
        self._waiting: tuple[Floats, int] | None = None  # The last menu and prediction, until `update`.

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self._settings().items())
        return f"<{type(self).__name__}({settings}) at round {self.rounds:,}>"

    def predict(self, menu: ArrayLike, offsets: ArrayLike | None = None) -> int:
        """Choose from a (k, d) menu. A later call replaces this one, so probing is harmless."""
        with located(None):
            batch = Menus.read([menu], None if offsets is None else [offsets], self.dimension).batch()
            self._check(batch)
            return self._predict_and_wait(batch.items)

    def update(self, demonstrated: int) -> None:
        """Learn that this item was demonstrated on the menu last given to `predict`."""
        if self._waiting is None:
            raise OutOfOrder("call predict before each update")
        items, choice = self._waiting
        shown = whole("demonstrated", demonstrated, 0, len(items) - 1)
        with located(None):
            self._update(items, choice, shown)
        self._count(Batch.single(items), np.array([choice]), np.array([shown]))

    def run(self, menus: Several | Menus, demonstrated: ArrayLike, offsets: Several | None = None) -> Ints:
        """Predict and update on each menu in turn, and return the predictions.

        `menus` is a (rounds, k, d) array, or a sequence of (k, d) arrays in which k may vary.
        """
        checked = self._read(menus, offsets)
        with located(0):
            shown = checked.indices("demonstrated", demonstrated)
        choices = np.empty(len(checked), dtype=np.int64)
        with self._all_or_nothing():
            for rounds, batch in checked.batches():
                with located(rounds.start):
                    choices[rounds] = self._run(batch, shown[rounds])
                self._count(batch, choices[rounds], shown[rounds])
        return choices

    def preview(self, menus: Several | Menus, offsets: Several | None = None) -> Ints:
        """What `predict` would now return for each of these menus. Nothing is learned."""
        checked = self._read(menus, offsets)
        choices = np.empty(len(checked), dtype=np.int64)
        for rounds, batch in checked.batches():
            with located(rounds.start):
                choices[rounds] = self._preview(batch)
        return choices

    @property
    def agreement(self) -> float:
        """The share of rounds on which the prediction was the demonstration; NaN before the first."""
        return self._agreed / self.rounds if self.rounds else float("nan")

    def observed_bound(self, radius: float | None = None) -> float:
        """The most by which the total gap so far can exceed the demonstrator's, whatever was demonstrated.

        It holds for every linear reward of norm at most `radius`, which defaults to the learner's own.
        """
        radius = self._radius if radius is None else number("radius", radius)
        if radius is None:
            raise HedgingError(
                "the observed bound is for linear rewards, and this class is not linear; give a radius"
            )
        return float(self._drift[-1] + radius * np.linalg.norm(self._drift[:-1]))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the learner to `path`, atomically. `hedging.load` reads it."""
        description = describe(self)
        if description == CODE:
            raise HedgingError(f"only the package's own learners can be saved, not a {type(self).__name__}")
        write_archive(path, {"learner": description}, self._state())

    def _predict_and_wait(self, items: Floats) -> int:
        self._waiting = items, self._predict(items)
        return self._waiting[1]

    def _read(self, menus: Several | Menus, offsets: Several | None) -> Menus:
        with located(0):
            checked = Menus.read(menus, offsets, self.dimension)
        for rounds, batch in checked.batches():
            with located(rounds.start):
                self._check(batch)
        return checked

    def _count(self, batch: Batch, choices: Ints, shown: Ints) -> None:
        differ = np.flatnonzero(choices != shown)
        firsts = batch.starts[differ]
        steps = batch.items[firsts + shown[differ]] - batch.items[firsts + choices[differ]]
        # Added in order, so that the sum does not depend on how the rounds were grouped into calls.
        self._drift = np.vstack([self._drift, steps]).cumsum(axis=0)[-1].copy()
        self._agreed += batch.rounds - len(differ)
        self.rounds += batch.rounds
        self._waiting = None

    def _check(self, batch: Batch) -> None:  # noqa: B027
        """Refuse menus that would void the learner's guarantee."""

    @property
    def _may_refuse(self) -> bool:
        """Whether a run whose menus have passed `_check` can still fail part of the way through."""
        return False

    def _checkpoint(self) -> Callable[[], State]:
        """A way to get the present state back later."""
        state = {name: array.copy() for name, array in self._state().items()}
        return lambda: state

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        backup = self._checkpoint() if self._may_refuse else None
        try:
            yield
        except BaseException:
            if backup is not None:
                self._restore(backup())
            raise

    @abstractmethod
    def _preview(self, batch: Batch) -> Ints: ...

    def _predict(self, items: Floats) -> int:
        return int(self._preview(Batch.single(items))[0])

    @abstractmethod
    def _update(self, items: Floats, choice: int, shown: int) -> None: ...

    def _run(self, batch: Batch, shown: Ints) -> Ints:
        choices = np.empty(batch.rounds, dtype=np.int64)
        for t, items in enumerate(batch.menus()):
            choices[t] = self._predict(items)
            self._update(items, int(choices[t]), int(shown[t]))
        return choices

    @abstractmethod
    def _settings(self) -> dict[str, Any]:
        """The arguments that make a fresh learner like this one."""

    def _state(self) -> State:
        items, choice = self._waiting or (np.empty((0, self.dimension + 1)), 0)
        return {
            "counts": np.array([self.rounds, self._agreed, choice]),
            "drift": self._drift,
            "waiting": items,
        }

    def _restore(self, state: State) -> None:
        self.rounds, self._agreed, choice = stored(state, "counts", np.int64, 3).tolist()
        self._drift = stored(state, "drift", np.float64, self.dimension + 1)
        items = stored(state, "waiting", np.float64, None, self.dimension + 1)
        intact(0 <= choice < max(1, len(items)) and 0 <= self._agreed <= self.rounds, "counts")
        self._waiting = (items, choice) if len(items) else None
