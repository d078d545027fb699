"""The parts of a formula that arithmetic cannot look into: names, and functions that are not of numbers."""

from collections.abc import Iterable, Mapping

from porcheck.kernel.formulas import equal
from porcheck.kernel.operators import COMPARISONS, Type
from porcheck.kernel.smtlib import symbol_of
from porcheck.kernel.terms import Op, Over, Term, Var
from porcheck.language.linear import folded
from porcheck.prover.logic.closed_sums import replaced


def is_atom(term: Term) -> bool:
    if isinstance(term, Op) and term.op in COMPARISONS:
        return not (term.args[0].type.is_number or term.args[0].type == Type.BOOL)
    return symbol_of(term) is not None


def atoms(*terms: Term) -> list[Term]:
    """The largest atoms that use no variable of a range around them. Each is a number or a truth."""
    found: dict[Term, None] = {}
    seen: set[tuple[Term, frozenset[Var]]] = set()

    def visit(term: Term, bound: frozenset[Var]) -> None:
        if (term, bound) in seen:
            return
        seen.add((term, bound))
        if not is_atom(term):
            for child in term.children:
                visit(child, bound | {term.var} if isinstance(term, Over) and child is term.body else bound)
        elif bound.isdisjoint(term.free_variables):
            found[term] = None

    for term in terms:
        visit(term, frozenset())
    return list(found)


def varies_along_a_range(term: Term) -> bool:
    """Whether some range in it has an atom for each member, or an end that is not a number."""
    return not is_atom(term) and (
        any(map(varies_along_a_range, term.children))
        or (isinstance(term, Over) and (bool(atoms(term.low, term.high)) or _indexed(term.body, term.var)))
    )


def _indexed(term: Term, var: Var) -> bool:
    if term == var or var not in term.free_variables:
        return False
    return is_atom(term) or any(_indexed(child, var) for child in term.children)


def at_values(term: Term, values: Mapping[Term, Term]) -> Term:
    return folded(replaced(term, dict(values)))


def pinned(formulas: Iterable[Term], values: Mapping[Term, Term]) -> tuple[Term, ...]:
    """The formulas at these values. The equations stay, for the assumptions that speak of the atoms."""
    equations = (equal(atom, value) for atom, value in values.items())
    return (*equations, *(at_values(formula, values) for formula in formulas))
