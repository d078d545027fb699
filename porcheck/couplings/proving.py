"""Asks the prover for some goals, and keeps the proofs with the choices that the goals came from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from porcheck.kernel.terms import TRUE
from porcheck.meaning.labels import Labelled
from porcheck.prover.proof import Proof
from porcheck.prover.prove import Prover

_MAX_GAPS = 3


@dataclass(frozen=True)
class Result:
    """`gaps` are the goals without a proof."""

    proofs: tuple[Proof, ...] = ()
    gaps: tuple[Labelled, ...] = ()
    choices: Mapping[str, Any] = field(default_factory=dict)

    def __add__(self, other: "Result") -> "Result":
        return Result(self.proofs + other.proofs, self.gaps + other.gaps, {**self.choices, **other.choices})

    def choosing(self, **choices: object) -> "Result":
        return self + Result(choices=choices)


def discharge(goals: Iterable[Labelled], prover: Prover, calculus: bool = True) -> Result:
    proofs, gaps = [], []
    for labelled in goals:
        if labelled.goal.conclusion != TRUE:
            answer = prover.prove(labelled.goal) if calculus else prover.decide(labelled.goal)
            if isinstance(answer, Proof):
                proofs.append(answer)
            else:
                gaps.append(labelled)
        if len(gaps) >= _MAX_GAPS:
            break
    return Result(tuple(proofs), tuple(gaps))
