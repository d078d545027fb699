"""Models of a failed goal whose sizes are as small as z3 can make them."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import pairwise

from porcheck.kernel.formulas import added, at_most, conjunction, equal, negation
from porcheck.kernel.terms import Op, Over, Term, Var, as_term, substitute, subterms
from porcheck.prover.logic.decide import Question
from porcheck.prover.proof import NoProof
from porcheck.runtime.smt import Model, Outcome, solve

_TRIES = 6
_LENGTHS = (0, 4, 8, 16, 32, 64)


def small_models(question: Question, sizes: tuple[Var, ...], known: NoProof | None = None) -> Iterator[Model]:
    """Once the sizes are numbers, short ranges are written out, which removes most false models.

    `known` is what z3 has already said of the question, with its assumptions.
    """
    question = question.assuming(question.relevant_assumptions())
    if known is None and (outcome := question.ask()).impossible:
        return
    model = outcome.model if known is None else known.model
    smallest = _smallest_first(question, sizes, model) if model else iter(())
    if first := next(smallest, None):
        yield first
        yield from smallest
    elif model := _at_some_length(question, sizes):
        yield from _smallest_first(question, sizes, model)


def _smallest_first(question: Question, sizes: tuple[Var, ...], model: Model) -> Iterator[Model]:
    formulas = list(model.script.assertions)
    for _ in range(_TRIES):
        values = _least(formulas, sizes, question)
        if values is None:
            return
        if found := _at(question, values).ask().model:
            yield found
        formulas.append(negation(_fixed(values)))


def _at_some_length(question: Question, sizes: tuple[Var, ...]) -> Model | None:
    """A question about long sums that defeats z3 is often easy at any one length of theirs."""
    ranges = [part for part in subterms(*question.formulas) if isinstance(part, Over)]
    ends = [size for size in sizes if any(size in (over.high - over.low).free_variables for over in ranges)]

    @cache
    def outcome(length: int) -> Outcome:
        return _at(question, dict.fromkeys(ends, as_term(length))).ask()

    for shorter, length in pairwise(_LENGTHS if ends else ()):
        if outcome(length).model:
            between = range(shorter + 1, length + 1)
            return outcome(between[bisect_left(between, True, key=lambda n: bool(outcome(n).model))]).model
        if not outcome(length).impossible:
            break
    return None


def _fixed(values: dict[Var, Term]) -> Term:
    return conjunction(*(equal(size, value) for size, value in values.items()))


def _at(question: Question, values: dict[Var, Term]) -> Question:
    formulas = (substitute(formula, values) for formula in question.formulas)
    facts = (replace(f, formula=substitute(f.formula, _outside(values, f.variables))) for f in question.facts)
    return replace(question, formulas=(_fixed(values), *formulas), facts=tuple(facts))


def _outside(values: dict[Var, Term], bound: tuple[Var, ...]) -> dict[Var, Term]:
    return {var: value for var, value in values.items() if var not in bound}


def _least(formulas: list[Term], sizes: tuple[Var, ...], question: Question) -> dict[Var, Term] | None:
    measure = added(Op("abs", (size,)) for size in sizes)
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
