"""A claim's goal goes to the search for the richest thing in it, which hands simpler goals back."""

from porcheck.kernel.operators import Type
from porcheck.kernel.terms import Term, subterms
from porcheck.meaning.goals import Goal
from porcheck.prover.proof import NoProof, Proof
from porcheck.prover.prove import Prover
from porcheck.prover.vectors import search as vectors


def has_type(kind: Type, *terms: Term) -> bool:
    return any(kind in (part.type, getattr(part, "var", part).type) for part in subterms(*terms))


def is_scalar(*terms: Term) -> bool:
    return not (has_type(Type.VECTOR, *terms) or has_type(Type.OUTCOME, *terms))


def prove_in_layers(prover: Prover, goal: Goal, work: int) -> Proof | NoProof:
    return _prove_ground(prover, goal, work)


def _prove_ground(prover: Prover, goal: Goal, work: int) -> Proof | NoProof:
    """For a goal that needs no argument about a whole sequence."""
    if has_type(Type.VECTOR, *goal.hypotheses, goal.conclusion):
        return vectors.prove(prover, goal, work, prover.prove)
    return prover.prove(goal, work)
