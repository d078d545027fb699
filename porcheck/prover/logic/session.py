"""The prover as the obligations use it: many small goals of one declaration, under one budget."""

from collections.abc import Iterable

from porcheck.model.terms import Op, Over, Term, subterms
from porcheck.model.theory import Catalog
from porcheck.prover.goal import Goal, NoProof, Proof
from porcheck.prover.logic.closed_sums import is_finite_sum
from porcheck.prover.logic.decide import decide
from porcheck.prover.logic.expansion import Expansion
from porcheck.prover.logic.matching import Universal
from porcheck.solvers.budget import Budget
from porcheck.solvers.smtlib import is_transcendental


class Session:
    """Unless it is `thorough`, it keeps calculus for goals with functions that z3 cannot interpret."""

    def __init__(self, catalog: Catalog, budget: Budget, thorough: bool = True) -> None:
        self.catalog, self.budget, self.thorough = catalog, budget, thorough
        self.held_back = False  # whether a thorough session would have tried more
        self._decided: dict[tuple[Goal, tuple[Universal, ...]], Proof | NoProof] = {}
        self._calculated: dict[tuple[Goal, tuple[Universal, ...]], Proof | NoProof] = {}

    @property
    def asked(self) -> int:
        return len(self._decided) + len(self._calculated)

    def prove(self, goal: Goal, facts: tuple[Universal, ...] = (), calculus: bool = True) -> Proof | NoProof:
        """Without `calculus`, only logic and counting are tried, which fails fast."""
        key = goal, facts
        if key not in self._decided:
            self._decided[key] = decide(goal, self.catalog, self.budget, facts)
        answer = self._decided[key]
        if isinstance(answer, Proof) or not calculus:
            return answer
        terms = answer.model.script.assertions if answer.model else (*goal.hypotheses, goal.conclusion)
        if answer.model and not needs_calculus(terms):
            return answer
        if not self.thorough and not any(map(is_transcendental, subterms(*terms))):
            self.held_back = True
            return answer
        if key not in self._calculated:
            self._calculated[key] = self._by_calculus(goal, facts) or answer
        return self._calculated[key]

    def _by_calculus(self, goal: Goal, facts: tuple[Universal, ...]) -> Proof | NoProof:
        from porcheck.prover.prove import prove

        expansion = Expansion((*goal.hypotheses, goal.conclusion), facts, self.catalog)
        expansion.formulas()
        hypotheses = (*goal.hypotheses, *expansion.instances)
        return prove(Goal(hypotheses, goal.conclusion), self.catalog, self.budget)


def needs_calculus(terms: Iterable[Term]) -> bool:
    """Whether z3 sees some part of these terms as an unknown function, which calculus knows more about."""
    for term in subterms(*terms):
        if is_transcendental(term):
            return True
        if isinstance(term, Over) and term.op != "all":
            plain = all(isinstance(part, Op) or not part.children for part in subterms(term.body))
            if plain or not is_finite_sum(term):
                return True
    return False
