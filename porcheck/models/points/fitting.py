"""Searches for a model: z3 fits coefficients at a few numbers, and learns each number at which they fail."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice, product

from porcheck.kernel.formulas import conjunction, disjunction, equal, ite, negation
from porcheck.kernel.operators import Type
from porcheck.kernel.smtlib import symbol_of
from porcheck.kernel.terms import Call, Term, Var, as_term, map_children
from porcheck.language.declarations import Assumption
from porcheck.meaning.goals import Goal, Universal
from porcheck.models.points.requirements import is_element, requirements
from porcheck.models.points.shapes import PLAIN, Shapes, choices
from porcheck.models.points.tables import Interpretation, from_model
from porcheck.prover.algebra.expr import UnsupportedError
from porcheck.prover.logic.atoms import pinned
from porcheck.prover.logic.decide import Question
from porcheck.prover.prove import Prover, ground_terms

_SAMPLES = tuple(as_term(Fraction(n)) for n in ("0", "1", "3", "-1", "12", "1/2", "2", "-12", "60"))
_MAX_SAMPLES = 27
_ROUNDS = 4
_MAX_ROWS = 8
_LEAST_LABELS = 3


@dataclass(frozen=True)
class Fitting:
    prover: Prover
    goal: Goal
    variables: Sequence[Var]
    assumptions: Sequence[Assumption]

    def models(self, values: Mapping[Term, Term]) -> Iterator[Interpretation]:
        """With these values. Each meets the assumptions, but only z3 says that it breaks the goal."""
        wanted = pinned((*self.goal.hypotheses, negation(self.goal.conclusion)), values)
        options = list(choices(self.assumptions, self.prover.catalog))
        shaped = options[0].keys() & self.prover.catalog.functions
        rows = [part for part in ground_terms(*wanted) if isinstance(part, Call) and part.name in shaped]
        plans: list[tuple[Shapes, list[Call]]] = [(shapes, []) for shapes in options]
        if 0 < len(rows) <= _MAX_ROWS:  # The goal's own applications may be exceptions to the formula.
            plans[PLAIN:PLAIN] = [(shapes, rows) for shapes in options[:PLAIN]]
            plans += [(shapes, rows) for shapes in options[PLAIN : 2 * PLAIN]]
        for shapes, exceptions in plans:
            with suppress(UnsupportedError, OverflowError):
                yield from self._fitted(wanted, shapes, exceptions)

    def _fitted(self, wanted: tuple[Term, ...], shapes: Shapes, rows: list[Call]) -> Iterator[Interpretation]:
        catalog, terms = self.prover.catalog, (*self.goal.hypotheses, self.goal.conclusion)
        named = [part for part in ground_terms(*wanted) if symbol_of(part) and is_element(part)]

        def members(kind: Type) -> list[Term]:
            size = 1 + max(sum(part.type == kind for part in named), 1)
            return [Var(f"#member {n}", kind) for n in range(max(size, _LEAST_LABELS * (kind == Type.LABEL)))]

        required = list(requirements(self.assumptions, terms, members, catalog))
        keys = [key for row in rows for key in row.args if key.type.is_number]
        near = [*keys, *(key + step for step in (1, -1) for key in keys)]
        instances = [fact.at(point) for fact in required for point in _samples(fact, near)]
        for _ in range(_ROUNDS):
            formulas = [_shaped(formula, shapes, rows) for formula in (*wanted, *instances)]
            elements = (part for part in ground_terms(*formulas) if symbol_of(part) and is_element(part))
            formulas += [disjunction(*(equal(e, member) for member in members(e.type))) for e in elements]
            question = Question(tuple(formulas), (), replace(catalog, assumptions={}), self.prover.budget)
            if not (model := question.ask().model):
                return
            candidate = from_model(model, self.variables)
            point = Interpretation(candidate, self.variables, terms, self.prover, shapes)
            if not (breach := point.breach(self.assumptions)):
                yield point
                return
            fact = required[breach.place]
            if not breach.numbers or fact.at(breach.numbers) in instances:
                return
            instances.append(fact.at(breach.numbers))


def _samples(fact: Universal, near: list[Term]) -> Iterator[tuple[Term, ...]]:
    width = max(2, round(_MAX_SAMPLES ** (1 / max(len(fact.variables), 1))))
    kinds = [Type.INT if var.type.is_integer else Type.REAL for var in fact.variables]
    plain = ([n for n in _SAMPLES if n.type.within(var.type)][:width] for var in fact.variables)
    yield from islice(product(*plain), 2 * _MAX_SAMPLES)
    yield from islice(
        product(*([n for n in near if n.type.within(kind)] for kind in kinds)), 2 * _MAX_SAMPLES
    )


def _shaped(term: Term, shapes: Shapes, rows: list[Call]) -> Term:
    if term in rows:
        return term
    term = map_children(term, lambda child: _shaped(child, shapes, rows))
    if not isinstance(term, Call) or term.name not in shapes:
        return term
    value = shapes[term.name].at(term.args)
    for row in (row for row in rows if row.name == term.name):
        value = ite(conjunction(*map(equal, term.args, row.args)), row, value)
    return value
