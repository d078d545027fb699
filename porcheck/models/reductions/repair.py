"""Checks by intervals what z3 only guessed of exp, log and sums, and moves atoms where it guessed wrong."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, islice, product

from porcheck.kernel.formulas import conjunction, conjuncts
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import Number, Op, Over, Term, Var, as_term, subterms
from porcheck.language.evaluation import UndecidedError, UndefinedError, evaluate
from porcheck.language.linear import folded
from porcheck.language.values import Value
from porcheck.prover.logic.atoms import at_values, atoms, varies_along_a_range
from porcheck.prover.logic.background import built_in_facts
from porcheck.prover.logic.blind_spots import has_transcendental
from porcheck.prover.logic.closed_sums import replaced
from porcheck.prover.logic.decide import Question
from porcheck.prover.logic.expansion import Expansion
from porcheck.prover.logic.matching import GroundTerms
from porcheck.runtime.budget import Budget
from porcheck.runtime.smt import Model

_SAMPLES = tuple(
    map(Fraction, ("1", "1/4", "2", "1/100", "0", "1/2", "10", "-1", "3/4", "1000", "1e-6", "1e6", "1e30"))
)
_MAX_SAMPLES = 5_000


def repaired(question: Question, model: Model) -> dict[Term, Term] | None:
    """Values to put in the place of the model's, so that the formulas truly hold."""
    moved: dict[Term, Term] = {}
    if not any(map(_is_guessed, model.script.assertions)):
        return moved
    conditions = _conditions(question)
    guessed = list(filter(_is_guessed, conditions))
    while guessed:
        group = _linked(guessed[0], conditions)
        if (values := _meeting(group, model, question.budget)) is None:
            return None
        moved |= values
        guessed = [condition for condition in guessed if condition not in group]
    return moved


def _meeting(conditions: list[Term], model: Model, budget: Budget) -> dict[Term, Term] | None:
    condition, defined = _without_definitions(conditions)
    names = atoms(condition, *defined.values())
    variables = [Var(f"#atom {number}", atom.type) for number, atom in enumerate(names)]
    condition = replaced(condition, dict(zip(names, variables, strict=True)))
    for values in islice(_variations(names, model.values(names)), _MAX_SAMPLES):
        budget.check()
        with suppress(UndefinedError, UndecidedError):
            if evaluate(condition, dict(zip(variables, values, strict=True))):
                pairs = zip(names, values, strict=True)
                moved = {atom: as_term(value) for atom, value in pairs if isinstance(value, Fraction | bool)}
                return moved | {atom: at_values(value, moved) for atom, value in defined.items()}
    return None


def _is_guessed(term: Term) -> bool:
    return has_transcendental(term) or any(isinstance(part, Over) for part in subterms(term))


def _conditions(question: Question) -> list[Term]:
    """The formulas, with the instances of assumptions and the built-in facts that bear on them."""
    expansion, ground = Expansion(question.formulas, question.facts, question.catalog), GroundTerms()
    expansion.formulas()
    known = [*question.formulas, *map(folded, expansion.instances)]
    for formula in known:
        ground.add(formula)
    known += built_in_facts(ground.terms, question.catalog)
    return [part for part in conjuncts(*known) if not varies_along_a_range(part)]


def _linked(start: Term, others: list[Term]) -> list[Term]:
    """With each of the others that shares an atom with it, directly or not."""
    linked, reached = {start: None}, set(atoms(start))
    while more := [term for term in others if term not in linked and not reached.isdisjoint(atoms(term))]:
        linked |= dict.fromkeys(more)
        reached.update(atoms(*more))
    return list(linked)


def _without_definitions(conditions: list[Term]) -> tuple[Term, dict[Term, Term]]:
    """No sample meets `p == exp(-a)`, so the right side takes the place of p."""
    condition, defined = conjunction(*conditions), dict[Term, Term]()
    while definition := next(_definitions(condition), None):
        condition = at_values(condition, definition)
        defined = {atom: at_values(value, definition) for atom, value in defined.items()} | definition
    return condition, defined


def _definitions(condition: Term) -> Iterator[dict[Term, Term]]:
    for part in conjuncts(condition):
        if isinstance(part, Op) and part.op == "==":
            for name, value in (part.args, part.args[::-1]):
                if atoms(name) == [name] and value.type.within(name.type) and name not in subterms(value):
                    yield {name: value}


def _variations(names: list[Term], suggested: list[Value]) -> Iterator[list[Value]]:
    """The suggested values, then with one number changed, then two, and so on."""
    options = {
        place: [sample for sample in _SAMPLES if Number(sample).type.within(atom.type)]
        for place, atom in enumerate(names)
        if atom.type != Type.BOOL
    }
    for count in range(len(options) + 1):
        for places in combinations(options, count):
            for samples in product(*(options[place] for place in places)):
                changes: dict[int, Value] = dict(zip(places, samples, strict=True))
                yield [changes.get(place, value) for place, value in enumerate(suggested)]
