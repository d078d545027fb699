"""The prover as the obligations use it: many small goals of one declaration, under one budget."""

from dataclasses import replace
from enum import IntEnum

from porcheck.kernel.formulas import ite
from porcheck.kernel.terms import Over, Term, map_children, subterms
from porcheck.language.theory import Catalog
from porcheck.meaning.definedness import defined
from porcheck.meaning.goals import Goal, Universal
from porcheck.prover.logic.background import where_defined
from porcheck.prover.logic.blind_spots import has_transcendental, is_genuine, needs_calculus
from porcheck.prover.logic.closed_sums import with_closed_sums
from porcheck.prover.logic.decide import decide, unchecked
from porcheck.prover.logic.expansion import Expansion
from porcheck.prover.proof import NoProof, Proof
from porcheck.runtime.budget import Budget


class Reach(IntEnum):
    """Which of the goals that z3 leaves open go on to calculus."""

    NONE = 0
    FUNCTIONS = 1  # those with exp, log and their kin
    ALL = 2


class Session:
    def __init__(self, catalog: Catalog, budget: Budget, reach: Reach = Reach.ALL) -> None:
        self.catalog, self.budget, self.reach = catalog, budget, reach
        self.wanted: set[Reach] = set()  # each further reach at which some goal would have gone on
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
        if answer.model and (not needs_calculus(terms) or is_genuine(answer.model)):
            return answer
        needed = Reach.FUNCTIONS if has_transcendental(*terms) else Reach.ALL
        if needed > self.reach:
            self.wanted.add(needed)
            return answer
        if key not in self._calculated:
            self._calculated[key] = self._by_calculus(goal, facts) or answer
        return self._calculated[key]

    def _by_calculus(self, goal: Goal, facts: tuple[Universal, ...]) -> Proof | NoProof:
        from porcheck.prover.prove import prove

        expansion = Expansion((*goal.hypotheses, goal.conclusion), (*goal.facts, *facts), self.catalog)
        expansion.formulas()
        terms = (*goal.hypotheses, *map(where_defined, expansion.instances), goal.conclusion)
        *hypotheses, conclusion = map(_closed_where_defined, terms)
        found = prove(Goal(tuple(hypotheses), conclusion), self.catalog, self.budget)
        if isinstance(found, NoProof):
            return found
        used = [self.catalog.assumptions[name] for name in found.assumptions]
        return replace(found, certify=unchecked(goal, used, self.catalog))


def _closed_where_defined(term: Term) -> Term:
    """A closed form may be undefined where its range is empty, and the calculus would skip those points."""
    if isinstance(term, Over) and term.op != "all":
        closed = with_closed_sums(term, ())
        if not any(isinstance(part, Over) for part in subterms(closed)):
            return ite(defined(closed), closed, term)
    return map_children(term, _closed_where_defined)
