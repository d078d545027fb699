"""A budget beyond which the protocol and the objective no longer change, as with `1..min(M, 3)`."""

from collections.abc import Iterator
from fractions import Fraction

from porcheck.games.oracles import Horizon
from porcheck.games.problem import Problem, game_terms
from porcheck.kernel.formulas import at_most, conjunction, equal, negation
from porcheck.kernel.terms import BUDGET, Item, Role, StepValue, Term, Var, as_term, substitute, subterms
from porcheck.runtime.budget import Budget
from porcheck.runtime.smt import solve

_LAST_TRIED = 256


def saturation(problem: Problem, budget: Budget) -> Horizon | None:
    """Evaluation suggests the budget, and z3 proves that every term of M keeps its value from there on."""
    parts = list(dict.fromkeys(part for term in game_terms(problem.paradigm) for part in _of_budget(term)))

    def values(size: int) -> list[object]:
        return list(map(problem.protocol(size).value, parts))

    size, final = _LAST_TRIED, values(_LAST_TRIED + 1)
    while size >= 0 and values(size) == final:
        size -= 1
    constants = [as_term(value) for value in final if isinstance(value, Fraction | bool)]
    if size == _LAST_TRIED or len(constants) != len(parts):
        return None
    known: dict[Var, Term] = {
        parameter: as_term(value)
        for parameter, value in zip(problem.paradigm.parameters, problem.arguments, strict=True)
        if isinstance(value, Fraction | bool)
    }
    unchanged = substitute(conjunction(*map(equal, parts, constants)), known)
    if solve([at_most(size + 1, BUDGET), negation(unchanged)], budget).impossible:
        return Horizon(size + 1, "the game stays the same")
    return None


def _of_budget(term: Term) -> Iterator[Term]:
    """The largest subterms that use M, and otherwise only parameters."""
    if BUDGET not in term.free_variables:
        return
    closed = all(var.role in (Role.BUDGET, Role.PARAMETER) for var in term.free_variables)
    if closed and not any(isinstance(part, StepValue | Item) for part in subterms(term)):
        yield term
    else:
        yield from (part for child in term.children for part in _of_budget(child))
