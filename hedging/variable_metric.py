"""The revocable variable-metric learner, for linear rewards in any dimension and optimal demonstrations.

It is attributed to Gupta, Guruganesh, Lin, Mirrokni, Paes Leme and Woodruff (arXiv 2610.08735, Theorem 2.1).
Its bound is cited, and tested here against adaptive adversaries; this project does not prove it.

After a wrong prediction the estimate moves towards the demonstration, in a metric H = I + sum of c v v^T.
Each mistake adds a *stretch* to H, which slows later motion in its direction v. A stretch is revoked once the
estimate has travelled too far along v from where the stretch was made.
"""

import math
from typing import Any

import numpy as np

from hedging.arrays import Floats, State, intact, stored, within
from hedging.errors import number
from hedging.menus import Batch
from hedging.pointwise import PointLearner
from hedging.rewards.base import refuse_offsets
from hedging.rewards.nets import direction

SLOWEST = 1e-24  # A move this slow is lost in rounding, so there is nothing to gain by slowing it further.


class VariableMetric(PointLearner):
    """For weights of norm at most `radius`, and menus without offsets of diameter at most `diameter`."""

    def __init__(self, dimension: int, radius: float = 1.0, diameter: float = 1.0) -> None:
        super().__init__(dimension, radius)
        self.diameter = number("diameter", diameter, 1e-50, 1e50)
        self._duration = self.radius / (3 * math.sqrt(self.dimension))
        self._directions = np.empty((0, self.dimension))
        self._speeds = np.empty(0)  # v^T H^-1 v, as each stretch was made.
        self._travel = np.empty(0)  # Along v, since then.
        self._root = np.eye(self.dimension)  # H^-1 = root @ root.T, which rounding cannot make indefinite.
        self._revoked = 0  # Since `_root` was last worked out afresh.

    def certificate(self) -> float:
        """The cited bound on the total gap, for any number of rounds of optimal demonstrations."""
        return 51 / 8 * self.radius * math.sqrt(self.dimension) * self.diameter

    def _check(self, batch: Batch) -> None:
        from hedging.rewards.extent import check_extents

        refuse_offsets(batch, "VariableMetric")
        check_extents(batch, self.radius, self.diameter, math.inf)

    def _update(self, items: Floats, choice: int, shown: int) -> None:
        difference = items[shown, :-1] - items[choice, :-1]
        if not difference.any():
            return
        heading, remaining = direction(difference), self._duration
        while remaining > 0:
            velocity = self._root @ (heading @ self._root)
            rates, limits = self._directions @ velocity, 4 * self._duration * self._speeds
            with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
                times = np.where(rates == 0, np.inf, (np.sign(rates) * limits - self._travel) / rates)
            time = max(0.0, times.min(initial=remaining))
            self._point[:-1] += time * velocity
            self._travel += time * rates
            remaining -= time
            for stretch in np.flatnonzero(times <= time)[::-1]:
                self._revoke(stretch)
        speed = float(np.square(heading @ self._root).sum())
        if speed > SLOWEST:
            self._directions = np.vstack([self._directions, heading])
            self._speeds, self._travel = np.append(self._speeds, speed), np.append(self._travel, 0.0)
            self._rescale(heading, 1 + 1 / 8)

    def _rescale(self, heading: Floats, factor: float) -> None:
        """Sherman-Morrison on the root: add the multiple of v v^T to H that divides v's speed by `factor`."""
        image = direction(heading @ self._root)
        self._root += (factor**-0.5 - 1) * np.outer(self._root @ image, image)

    def _revoke(self, stretch: int) -> None:
        heading = self._directions[stretch]
        factor = 1 - np.square(heading @ self._root).sum() / (8 * self._speeds[stretch])
        self._directions = np.delete(self._directions, stretch, axis=0)
        self._speeds, self._travel = np.delete(self._speeds, stretch), np.delete(self._travel, stretch)
        self._revoked += 1
        if factor > 0.5 and self._revoked < self.dimension:
            self._rescale(heading, factor)
            return
        # Revoking magnifies earlier rounding errors.
        rows = np.vstack([self._directions / np.sqrt(8 * self._speeds)[:, None], np.eye(self.dimension)])
        self._root, self._revoked = np.linalg.inv(np.linalg.qr(rows, mode="r")), 0

    def _settings(self) -> dict[str, Any]:
        return {"dimension": self.dimension, "radius": self.radius, "diameter": self.diameter}

    def _state(self) -> State:
        stretches = {"directions": self._directions, "speeds": self._speeds, "travel": self._travel}
        return super()._state() | stretches | {"root": self._root, "revoked": np.array(self._revoked)}

    def _restore(self, state: State) -> None:
        super()._restore(state)
        self._speeds = stored(state, "speeds", np.float64, None)
        intact(within(self._speeds, SLOWEST, 2), "speeds")
        self._directions = stored(state, "directions", np.float64, len(self._speeds), self.dimension)
        self._travel = stored(state, "travel", np.float64, len(self._speeds))
        self._root = stored(state, "root", np.float64, self.dimension, self.dimension)
        self._revoked = int(stored(state, "revoked", np.int64))
