"""Multiscale reward hedging: one weighted vote among tolerant proxies at every scale."""

from collections.abc import Callable
from typing import Any, Protocol, runtime_checkable

import numpy as np

from hedging import bounds
from hedging.arrays import Floats, Ints, State, intact, nest, stored, unnest
from hedging.errors import HedgingError, number, whole
from hedging.hierarchy import Hierarchy
from hedging.menus import Batch
from hedging.online import OnlineLearner
from hedging.rewards.base import RewardClass
from hedging.rewards.linear import LinearClass
from hedging.scales import Grid, SingleTolerance
from hedging.votes import start_vote
from hedging.votes.base import NONE

DEFAULT_MEMORY = 1 << 30


@runtime_checkable
class Adviser(Protocol):
    """Any of the package's learners is one."""

    def predict(self, menu: Floats, offsets: Floats, /) -> int: ...

    def update(self, demonstrated: int, /) -> None: ...


Rule = Callable[[Floats, Floats], int]


class Learner(OnlineLearner):
    """Learns from demonstrations alone, with a bound on its hidden total gap.

    Without `gamma` it uses the hard update, which needs optimal demonstrations. With `gamma` in (0, 1) it
    uses the soft update, which does not. An `adviser`, or a function of the menu and its offsets, is
    followed whenever that cannot break the certificate.

    >>> import hedging
    >>> learner = hedging.Learner(hedging.Circle(), horizon=512)
    >>> learner.proxies, round(learner.certificate(), 2)
    (6427, 7.66)
    >>> menu = [[0.5, 0.0], [-0.5, 0.0]]
    >>> learner.run([menu, menu], [1, 1]).tolist()[-1]
    1
    """

    def __init__(
        self,
        rewards: RewardClass,
        horizon: int,
        gamma: float | None = None,
        *,
        adviser: Adviser | Rule | None = None,
        grid: Grid | SingleTolerance | None = None,
        engine: str | None = None,
        slack: float = 1.0,
        memory: int = DEFAULT_MEMORY,
    ) -> None:
        if grid is None:
            grid = Grid(2, 1 if gamma is None else 2)
        self._hierarchy = Hierarchy(rewards, horizon, gamma, grid)
        super().__init__(rewards.dimension, rewards.radius if isinstance(rewards, LinearClass) else None)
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
        slack = number("slack", slack, 0, 1, closed=True)
        self._vote = start_vote(self._hierarchy, engine, whole("memory", memory), slack)

    @classmethod
    def near_unit(cls, rewards: RewardClass, horizon: int, eta: float, **options: Any) -> "Learner":
        """Corollary 13: a soft learner that charges the demonstrator's gap `1 + eta` times at most."""
        gamma, ratio, width = bounds.near_unit(eta)
        return cls(rewards, horizon, gamma, grid=Grid(ratio, width), **options)

    @property
    def rewards(self) -> RewardClass:
        return self._hierarchy.rewards

    @property
    def horizon(self) -> int:
        return self._hierarchy.horizon

    @property
    def gamma(self) -> float | None:
        return self._hierarchy.gamma

    @property
    def proxies(self) -> int:
        """The size of the hierarchy, deleted proxies included."""
        return self._hierarchy.proxies

    @property
    def engine(self) -> str:
        return self._vote.name

    @property
    def slack_spent(self) -> float:
        """The most by which the chosen votes have fallen short of the winners, in all (Appendix B.2)."""
        return self._vote.slack_spent

    def certificate(self, demonstrator_gap: float = 0.0) -> float:
        """A bound on the total gap so far, for every reward in the class under which the demonstrations
        have a total gap of at most `demonstrator_gap`. It grows only with slack, and past the horizon."""
        return self._hierarchy.certificate(self.rounds, self.slack_spent, demonstrator_gap)

    def update(self, demonstrated: int) -> None:
        """The adviser is told last. If it raises, the round still stands."""
        waiting = self._waiting
        super().update(demonstrated)
        assert waiting is not None
        self._tell(waiting[0], int(demonstrated))

    @property
    def _may_refuse(self) -> bool:
        if isinstance(self.adviser, OnlineLearner):
            return self._vote.may_refuse or self.adviser._may_refuse
        return self._vote.may_refuse or self.adviser is not None

    def _checkpoint(self) -> Callable[[], State]:
        if self.rounds or self._waiting or self.adviser is not None:
            return super()._checkpoint()
        # Before the first round the state is at its largest, and easy to remake.
        return lambda: Learner(**self._settings())._state()

    def _check(self, batch: Batch) -> None:
        self.rewards.check(batch)
        if isinstance(self.adviser, OnlineLearner):
            self.adviser._check(batch)

    def _advise(self, batch: Batch) -> Ints:
        if self.adviser is None:
            return np.full(batch.rounds, NONE)
        if isinstance(self.adviser, OnlineLearner):
            return self.adviser._preview(batch)
        return np.array([self._ask(items) for items in batch.menus()])

    def _ask(self, items: Floats) -> int:
        """The adviser gets copies, so it cannot change the menu that the vote will see."""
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
        return self._vote.play(batch, self._advise(batch), np.full(batch.rounds, NONE))

    def _predict(self, items: Floats) -> int:
        batch = Batch.single(items)
        advice = self._advise(batch)
        choice = self._vote.play(batch, advice, np.array([NONE]))[0]
        self._advice = int(advice[0])
        return int(choice)

    def _update(self, items: Floats, choice: int, shown: int) -> None:
        self._vote.play(Batch.single(items), np.array([self._advice]), np.array([shown]))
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
        choices = self._vote.play(batch, advice, shown)
        self.overruled += int(np.count_nonzero((advice != NONE) & (advice != choices)))
        return choices

    def _settings(self) -> dict[str, Any]:
        vote = {"engine": self.engine, "slack": self._vote.slack, "memory": self._vote.memory}
        hierarchy = {name: getattr(self._hierarchy, name) for name in ("rewards", "horizon", "gamma", "grid")}
        return hierarchy | vote | {"adviser": self.adviser}

    def _state(self) -> State:
        state = (
            super()._state()
            | nest("vote", self._vote.state())
            | {"guard": np.array([self.overruled, self._advice])}
        )
        return state | (
            nest("adviser", self.adviser._state()) if isinstance(self.adviser, OnlineLearner) else {}
        )

    def _restore(self, state: State) -> None:
        super()._restore(state)
        self._vote.restore(unnest("vote", state))
        self.overruled, self._advice = stored(state, "guard", np.int64, 2).tolist()
        intact(self._waiting is None or NONE <= self._advice < len(self._waiting[0]), "guard")
        if isinstance(self.adviser, OnlineLearner) and (advisers := unnest("adviser", state)):
            self.adviser._restore(advisers)
