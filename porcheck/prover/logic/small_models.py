"""Models of a failed goal whose sizes are as small as z3 can make them."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from porcheck.model.logic import at_most, conjunction, equal, negation
from porcheck.model.terms import Op, Term, Var, as_term, substitute
from porcheck.prover.logic.decide import Question
from porcheck.prover.logic.linear import total
from porcheck.solvers.smt import Model, solve

_TRIES = 6


def small_models(question: Question, sizes: tuple[Var, ...]) -> Iterator[Model]:
    """Once the sizes are numbers, short ranges are written out, which removes most false models."""
    question = question.assuming(question.relevant_assumptions())
    model = question.ask().model
    if model is None:
        return
    formulas = list(model.script.assertions)
    for _ in range(_TRIES):
        values = _least(formulas, sizes, question)
        if values is None:
            return
        fixed = conjunction(*(equal(size, value) for size, value in values.items()))
        concrete = replace(
            question,
            formulas=(fixed, *(substitute(formula, values) for formula in question.formulas)),
            facts=tuple(
                replace(f, formula=substitute(f.formula, _outside(values, f.variables)))
                for f in question.facts
            ),
        )
        if found := concrete.ask().model:
            yield found
        formulas.append(negation(fixed))


def _outside(values: dict[Var, Term], bound: tuple[Var, ...]) -> dict[Var, Term]:
    return {var: value for var, value in values.items() if var not in bound}


def _least(formulas: list[Term], sizes: tuple[Var, ...], question: Question) -> dict[Var, Term] | None:
    measure = total(Op("abs", (size,)) for size in sizes)
    best: list[Fraction] | None = None
    low, limit = 0, None
    while best is None or low < sum(map(abs, best)):
        bounded = formulas if limit is None else [*formulas, at_most(measure, limit)]
        if model := solve(bounded, question.budget).model:
            best = [value for value in model.values(sizes) if isinstance(value, Fraction)]
        elif limit is None:
            return None
        else:
            low = limit + 1
        # Small values are the usual answer, so the search doubles upwards before it halves.
        limit = min(2 * low + 1, (low + int(sum(map(abs, best or ())))) // 2)
    return dict(zip(sizes, map(as_term, best), strict=True))
