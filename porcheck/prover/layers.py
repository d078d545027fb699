"""A claim's goal goes to the search for the richest thing in it, which hands simpler goals back."""

from functools import partial

from porcheck.kernel.operators import Type
from porcheck.kernel.terms import Call, Item, Term, subterms
from porcheck.meaning.goals import Goal
from porcheck.prover.probability import search as probability
from porcheck.prover.proof import NoProof, Proof
from porcheck.prover.prove import QUICK_WORK, Prover
from porcheck.prover.sequences import search as sequences
from porcheck.prover.vectors import search as vectors


def has_type(kind: Type, *terms: Term) -> bool:
    return any(kind in (part.type, getattr(part, "var", part).type) for part in subterms(*terms))


def is_scalar(*terms: Term) -> bool:
    return not (has_type(Type.VECTOR, *terms) or has_type(Type.OUTCOME, *terms))


def prove_in_layers(prover: Prover, goal: Goal, work: int) -> Proof | NoProof:
    if has_type(Type.OUTCOME, *goal.hypotheses, goal.conclusion):
        return probability.prove(prover, goal, work, partial(_prove_certain, prover))
    return _prove_certain(prover, goal, work)


def _prove_certain(prover: Prover, goal: Goal, work: int) -> Proof | NoProof:
    """For a goal that needs no argument about chance."""
    ground, terms = partial(_prove_ground, prover), (*goal.hypotheses, goal.conclusion)
    has_items = any(isinstance(part, Item) for part in subterms(*terms))
    if has_items and sequences.is_about_sequences(*terms):
        found = sequences.prove(prover, goal, work, ground)
        return found if found or work <= QUICK_WORK else ground(goal, work) or found
    found = ground(goal, work)
    applies = any(isinstance(part, Call) and part.args for part in subterms(*terms))
    if not found and (sequences.is_about_sequences(*terms) or (applies and work > QUICK_WORK)):
        return sequences.prove(prover, goal, work, ground) or found
    return found


def _prove_ground(prover: Prover, goal: Goal, work: int) -> Proof | NoProof:
    """For a goal that needs no argument about a whole sequence."""
    if has_type(Type.VECTOR, *goal.hypotheses, goal.conclusion):
        return vectors.prove(prover, goal, work, prover.prove)
    return prover.prove(goal, work)
