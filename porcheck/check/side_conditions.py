"""Proves the side conditions of chains, carried bounds and separations.

A list of conditions is met where each one is defined and true. The prover speaks only of points where terms
are defined, so a condition counts as proved only once its definedness is proved too.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from porcheck.kernel.formulas import conjunction, conjuncts, less
from porcheck.kernel.terms import FALSE, Term, substitute
from porcheck.language.paradigms import Paradigm, Use
from porcheck.language.theory import Catalog
from porcheck.meaning.definedness import defined, is_defined, schedule_conditions
from porcheck.meaning.goals import Goal
from porcheck.prover.proof import Proof
from porcheck.prover.prove import Prover, Reach
from porcheck.runtime.budget import Budget, OutOfTimeError
from porcheck.runtime.defaults import library_defaults


def at_use(paradigm: Paradigm, use: Use, terms: Iterable[Term]) -> tuple[Term, ...]:
    """Terms of the paradigm, such as its givens or its regime, at the arguments of the use."""
    values = dict(zip(paradigm.parameters, use.args, strict=True))
    return tuple(substitute(term, values) for term in terms)


def confidence_range(delta: Term) -> Term:
    return conjunction(less(0, delta), less(delta, 1))


@dataclass(frozen=True)
class Reasoner:
    """Each question gets `timeout` seconds, and is asked once."""

    catalog: Catalog
    timeout: float
    _answers: dict[Goal, Proof | None] = field(default_factory=dict, repr=False)

    def definedness(self, *terms: Term) -> tuple[Term, ...]:
        schedules = partial(schedule_conditions, catalog=self.catalog)
        return tuple(conjuncts(*(defined(term, schedules) for term in terms)))

    def exists(self, use: Use) -> tuple[Term, ...]:
        """The conditions under which there is a paradigm at these arguments."""
        paradigm = self.catalog.paradigms[use.name]
        return (*self.definedness(*use.args), *at_use(paradigm, use, paradigm.given))

    def proof(self, hypotheses: Iterable[Term], *claims: Term) -> Proof | None:
        """That the claims are defined and true wherever the hypotheses are."""
        known, total = tuple(hypotheses), Proof()
        schedules = partial(schedule_conditions, catalog=self.catalog)
        for claim in conjuncts(*claims):
            if claim in known:
                continue
            for needed in conjuncts(is_defined(schedules, claim), claim):
                if not (step := self._answer(Goal(known, needed))):
                    return None
                total += step
        return total

    def impossible(self, hypotheses: Iterable[Term]) -> bool:
        return bool(self.proof(hypotheses, FALSE))

    def _answer(self, goal: Goal) -> Proof | None:
        if goal not in self._answers:
            try:
                with library_defaults():
                    answer = Prover(self.catalog, Budget(self.timeout), Reach.ALL).prove(goal)
            except OutOfTimeError:
                answer = None
            self._answers[goal] = answer if isinstance(answer, Proof) else None
        return self._answers[goal]
