"""The one full prover, for claims and obligations alike."""

from porcheck.model.logic import negation
from porcheck.model.theory import Catalog
from porcheck.prover.goal import Goal, NoProof, Proof
from porcheck.solvers.budget import Budget
from porcheck.solvers.smt import Strategy, solve


def prove(goal: Goal, catalog: Catalog, budget: Budget) -> Proof | NoProof:
    for strategy in (Strategy.CORE, Strategy.PORTFOLIO):
        outcome = solve((*goal.hypotheses, negation(goal.conclusion)), budget, strategy=strategy)
        if outcome.impossible:
            return Proof(("z3 finds that the opposite is impossible",), smt=(outcome.script.exported(),))
        if outcome.model:
            break
    return NoProof("z3 found no proof", outcome.model)
