"""Shows that formulas can hold. A model from z3 does not: it sees ranges, exp and log only through lemmas."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from porcheck.model.logic import disjunction, less
from porcheck.model.terms import Item, Number, Over, Term, Var, map_children, subterms
from porcheck.prover.logic.atoms import atoms, pinned, varies_along_a_range
from porcheck.prover.logic.decide import Question
from porcheck.prover.logic.linear import folded, size_of
from porcheck.prover.logic.repair import repaired
from porcheck.solvers.smt import Model

_LONGEST_WRITTEN_OUT = 512


@dataclass(frozen=True)
class Example:
    """The model's values, but for the atoms that were `moved` to suit exp, log and their kin."""

    model: Model
    moved: dict[Term, Term]

    def values(self, wanted: list[Term]) -> dict[Term, Term]:
        """An atom with an irrational value, which z3 can only round, is left out."""
        found = self.model.exact_values(wanted) | self.moved
        return {atom: found[atom] for atom in wanted if atom in found}


def example(question: Question) -> Example | None:
    """The assumptions are met at the instances that bear on the formulas."""
    question = question.assuming(question.relevant_assumptions())
    for formulas in _without_ranges(question):
        exact = replace(question, formulas=formulas)
        if (model := exact.ask().model) and (moved := repaired(exact, model)) is not None:
            return Example(model, moved)
    return None


def written_out(term: Term) -> Term:
    return folded(term, longest=_LONGEST_WRITTEN_OUT)


def _without_ranges(question: Question) -> Iterator[tuple[Term, ...]]:
    """Special cases of the formulas, in which a range holds nothing but arithmetic."""
    formulas = tuple(map(folded, question.formulas))
    ranges = [part for part in subterms(*formulas) if isinstance(part, Over)]
    in_ends = atoms(*(end for over in ranges for end in (over.low, over.high)))
    ends = [atom for atom in atoms(*formulas) if atom in in_ends]
    if ends and (model := question.ask().model):
        formulas = pinned(formulas, model.exact_values(ends))
    rewritings = (_alike, written_out) if any(map(varies_along_a_range, formulas)) else (folded,)
    cases = (tuple(map(rewritten, formulas)) for rewritten in rewritings)
    yield from (case for case in cases if not any(map(varies_along_a_range, case)))


def _alike(term: Term) -> Term:
    """All the members of an indexed name are equal, so a range over them alone has a closed form."""
    if isinstance(term, Item):
        return Var(term.name, term.type, term.role)
    term = map_children(term, _alike)
    if not isinstance(term, Over) or term.var in term.body.free_variables or term.op == "integral":
        return term
    size = size_of(term.low, term.high)
    forms = {
        "all": disjunction(less(term.high, term.low), term.body),
        "sum": size * term.body,
        "product": term.body**size,
        "mean": term.body if isinstance(size, Number) and size.value else term,
    }
    return forms[term.op]
