"""A claim's goal goes to the search for the richest thing in it, which hands simpler goals back."""

from porcheck.kernel.operators import Type
from porcheck.kernel.terms import Term, subterms
from porcheck.meaning.goals import Goal
from porcheck.prover.proof import NoProof, Proof
from porcheck.prover.prove import Prover


def has_type(kind: Type, *terms: Term) -> bool:
    return any(kind in (part.type, getattr(part, "var", part).type) for part in subterms(*terms))


def is_scalar(*terms: Term) -> bool:
    return not (has_type(Type.VECTOR, *terms) or has_type(Type.OUTCOME, *terms))


def prove_in_layers(prover: Prover, goal: Goal, work: int) -> Proof | NoProof:
    return prover.prove(goal, work)
