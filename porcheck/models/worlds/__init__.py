"""Counterexamples: searched for in small worlds, and each confirmed by the finite interpreter."""

from collections.abc import Iterable

from porcheck.finite.questions import WELL_FORMED, Question, questions
from porcheck.language.paradigms import Paradigm
from porcheck.language.reductions import Reduction
from porcheck.language.theory import Catalog
from porcheck.language.values import Hint
from porcheck.models.worlds.search import find_counterexample
from porcheck.models.worlds.witness import describe
from porcheck.runtime.budget import Budget
from porcheck.verdicts import Witness


def refute_reduction(
    reduction: Reduction,
    obligation: str,
    catalog: Catalog,
    hints: Iterable[Hint],
    budget: Budget,
    quick: bool = False,
) -> Witness | None:
    """None says nothing of the obligation. Small values come first; if `quick`, nothing else is tried."""
    found = find_counterexample(questions(reduction, obligation, catalog), hints, budget, quick)
    return describe(found) if found else None


def refute_paradigm(
    paradigm: Paradigm, catalog: Catalog, hints: Iterable[Hint], budget: Budget
) -> Witness | None:
    found = find_counterexample([Question(paradigm, catalog, WELL_FORMED)], hints, budget)
    return describe(found) if found else None
