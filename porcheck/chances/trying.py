"""Tries guesses at a certificate's data, and remembers how far the best one got."""

from collections.abc import Iterable
from dataclasses import replace

from porcheck.couplings.proving import Result
from porcheck.kernel.formulas import conjuncts
from porcheck.kernel.terms import TRUE, Term, subterms
from porcheck.kernel.theorem import RejectedError
from porcheck.meaning.goals import Goal
from porcheck.meaning.labels import Labelled, is_of_a_run
from porcheck.prover.logic.blind_spots import has_transcendental
from porcheck.prover.logic.reasons import Known, assumed, implied, without
from porcheck.prover.proof import NoProof, Proof, within
from porcheck.prover.prove import Prover, is_abstract

_WORK = 400


class Trials:
    """`gap` is the goal that stopped the attempt which got furthest."""

    def __init__(self, prover: Prover, analyst: Prover) -> None:
        """The `analyst` has the whole calculus, for the goals about constants."""
        self._prover, self._analyst = self.provers = prover, analyst
        self.gap: Labelled | None = None
        self._furthest = -1

    def attempt(self, goals: Iterable[Labelled]) -> Result | None:
        proofs = []
        try:
            for number, labelled in enumerate(goals):
                if labelled.goal.conclusion != TRUE:
                    if isinstance(answer := self.prove(labelled.goal), NoProof):
                        self._note(labelled, number)
                        return None
                    proofs.append(answer)
        except RejectedError:
            return None
        return Result(tuple(proofs))

    def holds(self, *goals: Labelled) -> bool:
        return all(labelled.goal.conclusion == TRUE or self.prove(labelled.goal) for labelled in goals)

    def _note(self, gap: Labelled, number: int) -> None:
        progress = number + 100 * {"tail": 2, "follows": 1}.get(gap.kind, 0)
        if progress > self._furthest:
            self.gap, self._furthest = gap, progress

    def prove(self, goal: Goal) -> Proof | NoProof:
        if is_abstract(goal.conclusion) or any(map(is_of_a_run, subterms(goal.conclusion))):
            return (
                self._prover.prove(goal) if has_transcendental(goal.conclusion) else self._prover.decide(goal)
            )
        goal = goal.total
        known = [implied(part, assumed(whole)) for whole in goal.hypotheses for part in conjuncts(whole)]
        plain = Goal(_bearing_on(goal.conclusion, known), goal.conclusion, (), goal.lemmas)
        answer: Proof | NoProof = NoProof("it fails at some values")
        if not has_transcendental(goal.conclusion):
            answer = self._prover.decide(goal)
        if answer:
            return answer
        from porcheck.prover import screening  # It loads NumPy.

        if screening.looks_true(self._analyst, plain):
            answer = self._analyst.prove(plain, _WORK)
            if isinstance(found := answer, Proof):
                return replace(
                    found, certify=within(self._prover.budget, lambda: without(found.theorem, known))
                )
        return answer


def _bearing_on(conclusion: Term, known: list[Known]) -> tuple[Term, ...]:
    """The conditions on numbers that share a variable with it, directly or not."""
    left = [fact.formula for fact in known if not is_abstract(fact.formula)]
    reached = set(conclusion.free_variables)
    while (
        more := {v for term in left if reached & {*term.free_variables} for v in term.free_variables}
        - reached
    ):
        reached |= more
    return tuple(term for term in left if reached & {*term.free_variables})
