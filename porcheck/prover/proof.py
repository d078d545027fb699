"""What the prover answers."""

from collections.abc import Callable
from dataclasses import dataclass, field

from porcheck.kernel.located import lazy
from porcheck.kernel.smt import oracle
from porcheck.kernel.theorem import RejectedError, Theorem
from porcheck.runtime.budget import Budget
from porcheck.runtime.smt import Model

_SHARE_OF_A_QUERY = 1 / 4


@dataclass(frozen=True)
class Proof:
    """`steps` are for a reader."""

    steps: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()
    certify: Callable[[], Theorem] | None = field(default=None, repr=False, compare=False)

    @lazy
    def theorem(self) -> Theorem:
        """Of the goal that was asked. It is made when first wanted, since most proofs only steer a search.

        Raises RejectedError if the kernel refuses the proof, which is then none.
        """
        assert self.certify
        return self.certify()

    def __add__(self, other: "Proof") -> "Proof":
        assumptions = tuple(sorted({*self.assumptions, *other.assumptions}))
        return Proof(self.steps + other.steps, assumptions)


def within(budget: Budget, certify: Callable[[], Theorem]) -> Callable[[], Theorem]:
    """No query of the kernel's outlasts the budget, and a refusal for lack of time says so."""

    def timed() -> Theorem:
        budget.check()
        try:
            with oracle(seconds=min(budget.remaining, budget.seconds * _SHARE_OF_A_QUERY)):
                return certify()
        except RejectedError:
            budget.check()
            raise

    return timed


@dataclass(frozen=True)
class NoProof:
    """It is falsy. A `model` suggests where the goal fails; it is no counterexample until it is checked."""

    reason: str
    model: Model | None = None

    def __bool__(self) -> bool:
        return False
