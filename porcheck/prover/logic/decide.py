"""Decides a goal with z3, from the built-in facts and as few of the theory's assumptions as will do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from porcheck.kernel.formulas import negation
from porcheck.kernel.smt import Strategy
from porcheck.kernel.smtlib import Script
from porcheck.kernel.structure import hole
from porcheck.kernel.terms import FALSE, Term
from porcheck.kernel.theorem import Theorem
from porcheck.language.declarations import Assumption
from porcheck.language.linear import folded
from porcheck.language.theory import Catalog
from porcheck.meaning.goals import Goal, Universal, as_universal
from porcheck.prover.logic.background import bearing_on
from porcheck.prover.logic.expansion import Expansion
from porcheck.prover.proof import NoProof, Proof
from porcheck.runtime.budget import Budget
from porcheck.runtime.smt import DEFAULT_STEPS, Outcome, solve

_STEPS = ("by logic and arithmetic (z3)",)
_ATTEMPTS = ((Strategy.CORE, 1), (Strategy.PORTFOLIO, 2), (Strategy.REALS, 2))


@dataclass(frozen=True)
class Question:
    """Whether some formulas can hold together with some universal facts."""

    formulas: tuple[Term, ...]
    facts: tuple[Universal, ...]
    catalog: Catalog
    budget: Budget

    @staticmethod
    def against(goal: Goal, catalog: Catalog, budget: Budget, facts: Sequence[Universal] = ()) -> "Question":
        return Question((*goal.hypotheses, negation(goal.conclusion)), (*goal.facts, *facts), catalog, budget)

    def relevant_assumptions(self) -> list[Assumption]:
        return bearing_on([*self.formulas, *(fact.formula for fact in self.facts)], self.catalog)

    def assuming(self, assumptions: Sequence[Assumption]) -> "Question":
        return replace(self, facts=self.facts + tuple(as_universal(a, self.catalog) for a in assumptions))

    def also(self, *formulas: Term) -> "Question":
        return replace(self, formulas=(*self.formulas, *formulas))

    def ask(self) -> Outcome:
        narrow = Expansion(self.formulas, self.facts, self.catalog)
        outcome = self._solve(narrow)
        if outcome.impossible or not narrow.has_choices:
            return outcome
        wide = self._solve(Expansion(self.formulas, self.facts, self.catalog, wide=True))
        return wide if wide.impossible or wide.model else outcome

    def _solve(self, expansion: Expansion) -> Outcome:
        script = Script(expansion.formulas())
        for strategy, effort in _ATTEMPTS:
            outcome = solve(script, self.budget, effort * DEFAULT_STEPS, strategy)
            if outcome.impossible or outcome.model:
                break
        return outcome


def decide(goal: Goal, catalog: Catalog, budget: Budget, facts: Sequence[Universal] = ()) -> Proof | NoProof:
    question = Question.against(goal, catalog, budget, facts)
    if folded(question.formulas[-1]) == FALSE:
        return Proof(_STEPS, certify=unchecked(goal, (), catalog))
    outcome = question.ask()
    used = [] if outcome.impossible else question.relevant_assumptions()
    if used:
        outcome = question.assuming(used).ask()
    if not outcome.impossible:
        return NoProof("z3 found a possible exception" if outcome.model else "z3 gave up", outcome.model)
    for assumption in list(used):
        others = [other for other in used if other is not assumption]
        if others and (without := question.assuming(others).ask()).impossible:
            used, outcome = others, without
    return Proof(
        _STEPS,
        assumptions=tuple(a.name for a in used),
        smt=(outcome.script.exported(),),
        certify=unchecked(goal, used, catalog),
    )


def unchecked(goal: Goal, used: Sequence[Assumption], catalog: Catalog) -> Callable[[], Theorem]:
    assumed = tuple(as_universal(assumption, catalog).closed for assumption in used)
    return lambda: hole("logic", (*goal.premises, *assumed), goal.total.conclusion)
