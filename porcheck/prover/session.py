"""Starts a session, with the searches that its domains call back."""

from porcheck.prover.domain import Session
from porcheck.prover.enclosures import enclosure
from porcheck.prover.search import prove_side_condition
from porcheck.runtime.budget import Budget


def new_session(budget: Budget) -> Session:
    return Session(budget, prove_side_condition, enclosure)
