"""What the prover is asked, and what it answers."""

from dataclasses import dataclass, field

from porcheck.model.terms import Term
from porcheck.solvers.smt import Model


@dataclass(frozen=True)
class Goal:
    """For all values of the free variables and functions, the hypotheses imply the conclusion.

    A proof speaks only of the points at which every term that is evaluated is defined, each hypothesis
    guarding the later ones. That there are no other points is the caller's to prove.
    """

    hypotheses: tuple[Term, ...]
    conclusion: Term


@dataclass(frozen=True)
class Proof:
    """`steps` are for a reader; `smt` has the SMT-LIB scripts that z3 found impossible."""

    steps: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()
    smt: tuple[str, ...] = field(default=(), repr=False)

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
