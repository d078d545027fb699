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

_ANALYTIC = ("exp", "log", "log2", "^", "pi", "factorial", "binomial")


class Session:
    def __init__(self, catalog: Catalog, budget: Budget) -> None:
        self.catalog, self.budget = catalog, budget
        self._answers: dict[tuple[Goal, tuple[Universal, ...], bool], Proof | NoProof] = {}

    @property
    def asked(self) -> int:
        return len(self._answers)

    def prove(self, goal: Goal, facts: tuple[Universal, ...] = (), calculus: bool = True) -> Proof | NoProof:
        """Without `calculus`, only logic and counting are tried, which fails fast."""
        key = goal, facts, calculus
        if key not in self._answers:
            self._answers[key] = (
                self._with_calculus(goal, facts)
                if calculus
                else decide(goal, self.catalog, self.budget, facts)
            )
        return self._answers[key]

    def _with_calculus(self, goal: Goal, facts: tuple[Universal, ...]) -> Proof | NoProof:
        answer = self.prove(goal, facts, calculus=False)
        if isinstance(answer, Proof):
            return answer
        if answer.model and not is_analytic(answer.model.script.assertions):
            return answer
        from porcheck.prover.prove import prove

        expansion = Expansion((*goal.hypotheses, goal.conclusion), facts, self.catalog)
        expansion.formulas()
        hypotheses = (*goal.hypotheses, *expansion.instances)
        return prove(Goal(hypotheses, goal.conclusion), self.catalog, self.budget) or answer


def is_analytic(terms: Iterable[Term]) -> bool:
    """Whether z3 sees some part of these terms as an unknown function, which calculus knows more about."""
    for term in subterms(*terms):
        if isinstance(term, Op) and term.op in _ANALYTIC:
            if term.op != "^" or term.args[1].free_variables or not term.args[1].type.is_integer:
                return True
        elif isinstance(term, Over) and term.op != "all":
            plain = all(isinstance(part, Op) or not part.children for part in subterms(term.body))
            if plain or not is_finite_sum(term):
                return True
    return False
