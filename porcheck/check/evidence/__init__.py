"""Counterexamples: searched for in small worlds, and each confirmed by the finite interpreter."""

from collections.abc import Iterable

from porcheck.check.evidence.search import find_counterexample
from porcheck.check.evidence.witness import describe
from porcheck.finite.questions import WELL_FORMED, Question, questions
from porcheck.language.paradigms import Paradigm
from porcheck.language.reductions import Reduction
from porcheck.language.theory import Catalog
from porcheck.language.values import Lead
from porcheck.runtime.budget import Budget
from porcheck.verdicts import Witness


def refute_reduction(
    reduction: Reduction,
    obligation: str,
    catalog: Catalog,
    leads: Iterable[Lead],
    budget: Budget,
    quick: bool = False,
) -> Witness | None:
    """None says nothing of the obligation. Small values come first; if `quick`, nothing else is tried."""
    found = find_counterexample(questions(reduction, obligation, catalog), leads, budget, quick)
    return describe(found) if found else None


def refute_paradigm(
    paradigm: Paradigm, catalog: Catalog, leads: Iterable[Lead], budget: Budget
) -> Witness | None:
    found = find_counterexample([Question(paradigm, catalog, WELL_FORMED)], leads, budget)
    return describe(found) if found else None
