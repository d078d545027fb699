"""A guarantee under noise for linear rewards, in any dimension. `hedging.account` has the argument."""

import math
from typing import Any

import numpy as np

from hedging.arrays import Ints, State, intact, stored
from hedging.errors import number
from hedging.guarded import Adviser, Guarded, Rule
from hedging.menus import Batch

FACTOR = 1.5


class Ledger(Guarded):
    """Keeps its total gap within `factor` times the demonstrator's, plus a term that grows as the root of
    the rounds. An `adviser` is followed whenever that cannot break the promise.

    >>> import hedging
    >>> ledger = hedging.Ledger(2)
    >>> menu = [[0.5, 0.0], [-0.5, 0.0]]
    >>> ledger.run([menu] * 100, [0] * 100).tolist()[-1], ledger.certificate() <= ledger.promise() == 15
    (0, True)
    """

    def __init__(
        self,
        dimension: int,
        factor: float = FACTOR,
        adviser: Adviser | Rule | None = None,
        *,
        radius: float = 1.0,
    ) -> None:
        from hedging.account import Account

        self.factor = number("factor", factor, 1, 1e6, closed=True)
        self.radius = number("radius", radius, 1e-50, 1e40)
        super().__init__(dimension, self.radius, adviser)
        self._account = Account(self.dimension + 1, self.factor)
        self._offsets = False  # Whether they have ever differed within a menu.

    def certificate(self, demonstrator_gap: float = 0.0) -> float:
        """A bound on the total gap so far, for every linear reward of norm at most `radius` under which the
        demonstrations have a total gap of at most `demonstrator_gap`. It never exceeds `promise`."""
        total = self._account.total
        return float(self.radius * math.hypot(*total[:-1]) + total[-1]) + self._charge(demonstrator_gap)

    def promise(self, demonstrator_gap: float = 0.0) -> float:
        """The most that `certificate` could be on these menus, whatever was advised and demonstrated."""
        # With offsets the reward has one more coordinate, of weight 1.
        return math.sqrt((1 + self._offsets) * self._account.budget) + self._charge(demonstrator_gap)

    def _charge(self, demonstrator_gap: float) -> float:
        return self.factor * number("demonstrator_gap", demonstrator_gap, closed=True)

    def _play(self, batch: Batch, advice: Ints, shown: Ints) -> Ints:
        from hedging.account import diameters

        units = np.append(np.full(self.dimension, self.radius), 1.0)[None]
        offsets = batch.items[:, -1]
        differ = offsets != batch.spread(offsets[batch.starts[:-1]])
        self._offsets |= bool(shown.min() >= 0 and differ.any())
        return self._account.play(batch, units, diameters(batch, units), advice, shown)

    def _settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("dimension", "factor", "adviser", "radius")}

    def _state(self) -> State:
        account = {"total": self._account.total, "budget": np.array(self._account.budget)}
        return super()._state() | account | {"offsets": np.array(self._offsets)}

    def _restore(self, state: State) -> None:
        super()._restore(state)
        self._account.total = stored(state, "total", np.float64, self.dimension + 1)
        self._account.budget = float(stored(state, "budget", np.float64))
        self._offsets = bool(stored(state, "offsets", np.bool_))
        intact(self._account.budget >= 0, "budget")
