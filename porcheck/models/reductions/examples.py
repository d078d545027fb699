"""Shows that formulas can hold. A model from z3 does not: it sees ranges, exp and log only through lemmas."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from porcheck.kernel.formulas import disjunction, less
from porcheck.kernel.smtlib import symbol_of
from porcheck.kernel.terms import Item, Number, Over, StepValue, Term, Var, map_children, subterms
from porcheck.language.linear import folded, size_of
from porcheck.models.reductions.repair import repaired
from porcheck.models.reductions.saturation import saturated
from porcheck.prover.logic.atoms import atoms, pinned, varies_along_a_range
from porcheck.prover.logic.background import as_requirement, best_is_attained, shaping_the_world
from porcheck.prover.logic.decide import Question
from porcheck.runtime.smt import Model

_LONGEST_WRITTEN_OUT = 512
_LONGEST_WORKED_OUT = 4096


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
    assumptions = shaping_the_world(
        (*question.formulas, *(f.formula for f in question.facts)), question.catalog
    )
    required = (as_requirement(assumption, question.catalog) for assumption in assumptions)
    question = replace(question, facts=(*question.facts, *best_is_attained(assumptions), *required))
    for exact in filter(None, map(saturated, _without_ranges(question))):
        if (model := exact.ask().model) and (moved := repaired(exact, model)) is not None:
            return Example(model, moved)
    return None


def written_out(term: Term) -> Term:
    return folded(term, longest=_LONGEST_WRITTEN_OUT)


def _without_ranges(question: Question) -> Iterator[Question]:
    """Special cases of the question, whose models can be checked."""
    formulas = tuple(map(folded, question.formulas))
    ranges = [part for part in subterms(*formulas) if isinstance(part, Over)]
    in_ends = atoms(*(end for over in ranges for end in (over.low, over.high)))
    ends = [atom for atom in atoms(*formulas) if atom in in_ends]
    if ends and (model := question.ask().model):
        formulas = pinned(formulas, model.exact_values(ends))
    if _is_checkable(formulas):
        yield replace(question, formulas=formulas)
        return
    # A fact is brought in by its trigger, which must therefore stay as it is.
    kept = {symbol_of(fact.trigger) for fact in question.facts if fact.trigger}
    facts = tuple(replace(fact, formula=_alike(fact.formula, kept)) for fact in question.facts)
    for case in (
        replace(question, formulas=tuple(_alike(formula, kept) for formula in formulas), facts=facts),
        replace(question, formulas=tuple(map(written_out, formulas))),
    ):
        if _is_checkable(case.formulas):
            yield case


def _is_checkable(formulas: tuple[Term, ...]) -> bool:
    """Each range holds only arithmetic, and is short enough to work out."""
    lengths = (size_of(part.low, part.high) for part in subterms(*formulas) if isinstance(part, Over))
    return not any(map(varies_along_a_range, formulas)) and not any(
        isinstance(length, Number) and length.value > _LONGEST_WORKED_OUT for length in lengths
    )


def _alike(term: Term, kept: set[Hashable]) -> Term:
    """All the members of an indexed name are equal, so a range over them alone has a closed form."""
    if isinstance(term, Item):
        return Var(term.name, term.type, term.role)
    if isinstance(term, StepValue) and symbol_of(term) not in kept:
        return replace(term, args=())
    term = map_children(term, lambda child: _alike(child, kept))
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
