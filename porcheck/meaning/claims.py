"""The goals of a claim: each of its terms is defined, and then its conclusion holds."""

from collections.abc import Iterator

from porcheck.kernel.formulas import at_most
from porcheck.kernel.terms import Number, Op, Term
from porcheck.kernel.theorem import require
from porcheck.language.declarations import Claim
from porcheck.language.theory import Catalog
from porcheck.meaning.definedness import Condition, conditions, convergence, schedule_conditions
from porcheck.meaning.goals import BEST_IS_ATTAINED, Audit, Goal


class ClaimGoals:
    """`definedness` is in the order of evaluation, and each goal has the earlier ones as its lemmas."""

    def __init__(self, claim: Claim, catalog: Catalog) -> None:
        def extra(term: Term) -> Iterator[tuple[Term, str]]:
            yield from schedule_conditions(term, catalog)
            yield from convergence(term)

        self._claim = claim
        self.definedness: dict[Condition, Goal] = {}
        self._lemmas = {BEST_IS_ATTAINED.closed: None}
        given: tuple[Term, ...] = ()
        for line in (*claim.lines, claim.conclusion):
            for condition in conditions(line if isinstance(line, Term) else line.value, extra):
                if condition.closed not in self._lemmas:
                    self.definedness[condition] = self._goal((*given, *condition.guards), condition.needed)
                    self._lemmas[condition.closed] = None
            given += (line,) if isinstance(line, Term) else ()

    def _goal(self, hypotheses: tuple[Term, ...], conclusion: Term) -> Goal:
        return Goal(hypotheses, conclusion, (), tuple(self._lemmas))

    def conclusion(self, constant: Number | None = None) -> Goal:
        """`f <~ g` holds if f <= constant*g, for a constant above 0."""
        match self._claim.conclusion:
            case Op("<~", (small, large)):
                require(isinstance(constant, Number) and constant.value > 0, "the constant is not positive")
                assert constant
                return self._goal(self._claim.given, at_most(small, constant * large))
        require(constant is None, "only `<~` has a constant")
        return self._goal(self._claim.given, self._claim.conclusion)


def audit_claim(claim: Claim, catalog: Catalog, constant: Number | None, audit: Audit) -> str | None:
    """Returns the constant, as the verdict's value."""
    goals = ClaimGoals(claim, catalog)
    for goal in goals.definedness.values():
        require(audit.settles(goal, "defined"), "a term is not shown to be defined")
    require(audit.settles(goals.conclusion(constant), "conclusion"), "the conclusion is not shown")
    return str(constant.value) if constant else None
