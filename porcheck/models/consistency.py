"""Looks for a contradiction among assumptions, with z3's own search for instances."""

from collections.abc import Sequence

from porcheck.kernel.operators import Type, widest
from porcheck.kernel.terms import Term, Var
from porcheck.language.declarations import Assumption
from porcheck.language.theory import Catalog
from porcheck.meaning.goals import as_universal
from porcheck.prover.logic.background import best_is_attained, built_in_facts
from porcheck.prover.logic.decide import Question
from porcheck.prover.logic.matching import GroundTerms
from porcheck.runtime.budget import Budget
from porcheck.runtime.smt import DEFAULT_STEPS, solve


def contradiction(
    assumptions: Sequence[Assumption], given: tuple[Term, ...], catalog: Catalog, budget: Budget
) -> tuple[str, ...]:
    """The names of a minimal set of the assumptions that cannot hold with `given`; none if none is found."""

    def clash(chosen: Sequence[Assumption]) -> bool:
        question = Question(given, best_is_attained(chosen), catalog, budget).assuming(chosen)
        return question.ask().impossible or _quantified_clash(chosen, given, catalog, budget)

    guilty = list(assumptions)
    if not guilty or not clash(guilty):
        return ()
    for assumption in assumptions:
        others = [other for other in guilty if other is not assumption]
        if others and clash(others):
            guilty = others
    return tuple(assumption.name for assumption in guilty)


def _quantified_clash(
    assumptions: Sequence[Assumption], given: tuple[Term, ...], catalog: Catalog, budget: Budget
) -> bool:
    variables: dict[Var, None] = {}
    ground = GroundTerms()
    formulas = list(given)
    for fact in (*(as_universal(a, catalog) for a in assumptions), *best_is_attained(assumptions)):
        own = tuple(Var(f"#for all {n}", widest(p.type, Type.INT)) for n, p in enumerate(fact.variables))
        variables.update(dict.fromkeys(own))
        formulas.append(fact.at(own))
    for formula in formulas:
        ground.add(formula)
    formulas += built_in_facts(ground.terms, catalog)
    return (
        bool(variables) and solve(formulas, budget, DEFAULT_STEPS // 5, for_all=tuple(variables)).impossible
    )
