"""Multiscale reward hedging: one weighted vote among tolerant proxies at every scale."""

from collections.abc import Callable
from typing import Any

from hedging import bounds
from hedging.arrays import Ints, State, nest, unnest
from hedging.errors import number, whole
from hedging.guarded import Adviser, Guarded, Rule
from hedging.hierarchy import Hierarchy
from hedging.menus import Batch
from hedging.rewards.base import RewardClass
from hedging.rewards.linear import LinearClass
from hedging.scales import Grid, SingleTolerance
from hedging.votes import start_vote

DEFAULT_MEMORY = 1 << 30


class Learner(Guarded):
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
        radius = rewards.radius if isinstance(rewards, LinearClass) else None
        super().__init__(rewards.dimension, radius, adviser)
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

    @property
    def _may_refuse(self) -> bool:
        return self._vote.may_refuse or super()._may_refuse

    def _checkpoint(self) -> Callable[[], State]:
        if self.rounds or self._waiting or self.adviser is not None:
            return super()._checkpoint()
        # Before the first round the state is at its largest, and easy to remake.
        return lambda: Learner(**self._settings())._state()

    def _check(self, batch: Batch) -> None:
        self.rewards.check(batch)
        super()._check(batch)

    def _play(self, batch: Batch, advice: Ints, shown: Ints) -> Ints:
        return self._vote.play(batch, advice, shown)

    def _settings(self) -> dict[str, Any]:
        vote = {"engine": self.engine, "slack": self._vote.slack, "memory": self._vote.memory}
        hierarchy = {name: getattr(self._hierarchy, name) for name in ("rewards", "horizon", "gamma", "grid")}
        return hierarchy | vote | {"adviser": self.adviser}

    def _state(self) -> State:
        return super()._state() | nest("vote", self._vote.state())

    def _restore(self, state: State) -> None:
        super()._restore(state)
        self._vote.restore(unnest("vote", state))
