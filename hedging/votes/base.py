"""The interface that every engine offers."""

from abc import ABC, abstractmethod
from typing import ClassVar

from hedging.arrays import Ints, State
from hedging.hierarchy import Hierarchy
from hedging.menus import Batch


class Vote(ABC):
    """The weights of all proxies. Predicting changes nothing that a later prediction depends on."""

    name: ClassVar[str]
    slack_spent: float = 0.0

    def __init__(self, hierarchy: Hierarchy, memory: int, slack: float) -> None:
        self.hierarchy = hierarchy
        self.memory = memory
        self.slack = slack

    @staticmethod
    @abstractmethod
    def suits(hierarchy: Hierarchy) -> bool:
        """Whether the engine can compute this vote, given enough memory."""

    @staticmethod
    @abstractmethod
    def bytes_needed(hierarchy: Hierarchy) -> int:
        """What must be set aside before the first round."""

    @abstractmethod
    def play(self, batch: Batch, advice: Ints, shown: Ints) -> Ints:
        """For each menu, choose, and then learn from the demonstration unless that is NONE.

        The choice is the advice if the guard allows it, and otherwise the winner of the vote.
        A round that raises `BadMenu` has changed nothing, though earlier rounds have.
        """

    @property
    def may_refuse(self) -> bool:
        """Whether `play` can refuse a menu that its reward class has passed."""
        return self.hierarchy.update.hard

    @abstractmethod
    def state(self) -> State:
        """The arrays that `restore` needs to continue bit for bit. They are not copies."""

    @abstractmethod
    def restore(self, state: State) -> None:
        """Take over the arrays, having checked that kernels can index by them safely."""
