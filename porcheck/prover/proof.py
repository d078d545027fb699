"""What the prover answers."""

from collections.abc import Callable
from dataclasses import dataclass, field

from porcheck.kernel.located import lazy
from porcheck.kernel.theorem import Theorem
from porcheck.runtime.smt import Model


@dataclass(frozen=True)
class Proof:
    """`steps` are for a reader; `smt` has the SMT-LIB scripts that z3 found impossible."""

    steps: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()
    smt: tuple[str, ...] = field(default=(), repr=False)
    certify: Callable[[], Theorem] | None = field(default=None, repr=False, compare=False)

    @lazy
    def theorem(self) -> Theorem:
        """Of the goal that was asked. It is made when first wanted, since most proofs only steer a search."""
        assert self.certify
        return self.certify()

    def __add__(self, other: "Proof") -> "Proof":
        assumptions = tuple(sorted({*self.assumptions, *other.assumptions}))
        return Proof(self.steps + other.steps, assumptions, self.smt + other.smt)


@dataclass(frozen=True)
class NoProof:
    """It is falsy. A `model` suggests where the goal fails; it is no counterexample until it is checked."""

    reason: str
    model: Model | None = None

    def __bool__(self) -> bool:
        return False
