"""The one full prover, for claims and obligations alike: z3 with the theory's facts, and the calculus."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from porcheck.kernel.formulas import conjunction, conjuncts, implies, inside
from porcheck.kernel.smtlib import is_transcendental, symbol_of
from porcheck.kernel.terms import Over, Term, Var, subterms
from porcheck.language.declarations import Assumption
from porcheck.language.theory import Catalog
from porcheck.meaning.goals import Goal, Universal, as_universal
from porcheck.prover.logic.background import bearing_on, best_is_attained, built_in_facts, where_defined
from porcheck.prover.logic.decide import decide, unchecked
from porcheck.prover.logic.expansion import Expansion
from porcheck.prover.proof import NoProof, Proof
from porcheck.runtime.budget import Budget

if TYPE_CHECKING:
    from porcheck.prover.engine import Engine

QUICK_WORK = 150
_MAX_PLAIN_POWER = 12
_MAX_BACKGROUND = 40


def prove(goal: Goal, catalog: Catalog, budget: Budget) -> Proof | NoProof:
    prover = Prover(catalog, budget)
    result = prover.prove(goal, QUICK_WORK)
    return replace(result, smt=result.smt or prover.engine.scripts()) if isinstance(result, Proof) else result


class Prover:
    """Remembers its work, so that a goal may be asked again with more.

    With `attained`, proofs may use that some hypothesis has the best risk.
    """

    def __init__(self, catalog: Catalog, budget: Budget, attained: bool = False) -> None:
        self.catalog, self.budget, self._attained = catalog, budget, attained
        self._decided: dict[Goal, Proof | NoProof] = {}

    @cached_property
    def engine(self) -> "Engine":
        from porcheck.prover.engine import Engine

        return Engine(self.budget)

    @cached_property
    def unassuming(self) -> "Prover":
        return Prover(replace(self.catalog, assumptions={}), self.budget)

    def decide(self, goal: Goal) -> Proof | NoProof:
        if goal not in self._decided:
            found = decide(goal, self.catalog, self.budget, self._facts(self.relevant_assumptions(goal)))
            shown = ("by logic and arithmetic (z3)",)
            self._decided[goal] = (
                replace(found, steps=found.steps or shown) if isinstance(found, Proof) else found
            )
        return self._decided[goal]

    def prove(self, goal: Goal, work: int) -> Proof | NoProof:
        goal = goal.total
        terms = (*goal.hypotheses, goal.conclusion)
        if (is_abstract(*terms) or not is_analytic(*terms)) and (found := self.decide(goal)):
            return found
        result = self._by_calculus(goal, work)
        if isinstance(result, Proof):
            return result
        found = self.decide(goal)
        return found if isinstance(found, Proof) else NoProof(result.reason, found.model)

    def _by_calculus(self, goal: Goal, work: int) -> Proof | NoProof:
        used = self.relevant_assumptions(goal)
        result = self.engine.prove(self.with_background(goal, used), work)
        if isinstance(result, NoProof):
            return result
        for assumption in list(used):
            others = [other for other in used if other is not assumption]
            without = self.engine.prove(self.with_background(goal, others), min(work, QUICK_WORK))
            if isinstance(without, Proof):
                used, result = others, without
        if self.with_background(goal, used) != goal:
            result = replace(result, certify=unchecked(goal, used, self.catalog))
        return replace(result, assumptions=tuple(a.name for a in used))

    def _facts(self, assumptions: Sequence[Assumption]) -> tuple[Universal, ...]:
        return best_is_attained(assumptions) if self._attained else ()

    def relevant_assumptions(self, goal: Goal) -> list[Assumption]:
        return bearing_on((*goal.hypotheses, goal.conclusion), self.catalog)

    def with_background(self, goal: Goal, assumptions: Sequence[Assumption]) -> Goal:
        """With instances of the assumptions, of each `all`, and of the facts on built-in functions."""
        terms = (*goal.hypotheses, goal.conclusion)
        if not assumptions and not is_abstract(*terms):
            return goal
        facts = (*self._facts(assumptions), *(as_universal(a, self.catalog) for a in assumptions))
        expansion = Expansion(terms, facts, self.catalog)
        if assumptions:
            expansion.formulas()
        extra = [*expansion.instances, *_members(goal)][:_MAX_BACKGROUND]
        extra += built_in_facts(ground_terms(*terms, *extra), self.catalog)
        return Goal((*goal.hypotheses, *map(where_defined, extra)), goal.conclusion, (), goal.lemmas)


def is_abstract(*terms: Term) -> bool:
    """Whether they use anything but arithmetic on numbers."""
    return any(
        (not part.type.is_number if isinstance(part, Var) else symbol_of(part) is not None)
        or (isinstance(part, Over) and part.op == "all")
        for part in subterms(*terms)
    )


def is_analytic(*terms: Term) -> bool:
    """Whether they use anything that z3 cannot interpret."""
    return any(is_transcendental(p, _MAX_PLAIN_POWER) or isinstance(p, Over) for p in subterms(*terms))


def ground_terms(*terms: Term) -> list[Term]:
    free = {var for term in terms for var in term.free_variables}
    return [part for part in subterms(*terms) if free.issuperset(part.free_variables)]


def _members(goal: Goal) -> Iterator[Term]:
    applications = (part for part in ground_terms(*goal.hypotheses, goal.conclusion) if symbol_of(part))
    indices = dict.fromkeys(arg for part in applications for arg in part.children if arg.type.is_integer)
    for over in conjuncts(*goal.hypotheses):
        if isinstance(over, Over):
            yield from (implies(conjunction(*inside(over, index)), over.at(index)) for index in indices)
