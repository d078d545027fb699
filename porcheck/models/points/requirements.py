"""What z3 is asked of a point: the assumptions that it touches, and the laws of risks and labels."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import prod

from porcheck.kernel.formulas import (
    at_most,
    between,
    conjunction,
    disjunction,
    equal,
    implies,
    less,
    negation,
)
from porcheck.kernel.operators import WORLD_OPERATORS, Type
from porcheck.kernel.terms import BINARY, FALSE, TRUE, ZERO_ONE, Op, Term, Var, substitute, subterms
from porcheck.language.declarations import Assumption
from porcheck.language.theory import Catalog
from porcheck.meaning.goals import Universal
from porcheck.meaning.model import is_element
from porcheck.meaning.vacuity import bearing_on
from porcheck.prover.algebra.expr import UnsupportedError
from porcheck.prover.logic.background import as_requirement

Members = Callable[[Type], Sequence[Term]]  # all the elements of a type with equality only
_MAX_INSTANCES = 500


def touched(terms: Sequence[Term], used: Sequence[Assumption], catalog: Catalog) -> list[Assumption]:
    """Those that bear on a claim's point. If it speaks of the world, so does each that limits the world."""
    linked = (assumption.condition for assumption in bearing_on(terms, (), catalog))
    limits = filter(_limits_the_world, catalog.assumptions.values())
    return bearing_on(terms, (*used, *(limits if _speak_of_the_world(*terms, *linked) else ())), catalog)


def _speak_of_the_world(*terms: Term) -> bool:
    return any(
        is_element(part) or (isinstance(part, Op) and part.op in WORLD_OPERATORS) for part in subterms(*terms)
    )


def _limits_the_world(assumption: Assumption) -> bool:
    operators = (part for part in subterms(assumption.condition) if isinstance(part, Op))
    return any(p.op in WORLD_OPERATORS or (p.op in ("==", "!=") and is_element(p.args[0])) for p in operators)


def requirements(
    assumptions: Sequence[Assumption], terms: Sequence[Term], members: Members, catalog: Catalog
) -> Iterator[Universal]:
    """At every element. Only numbers are left to range over, and each formula is defined at all of them."""
    parts = subterms(*terms, *(assumption.condition for assumption in assumptions))
    operators = {(part.op, len(part.args)) for part in parts if isinstance(part, Op)}
    ranged_over = {parameter.type for assumption in assumptions for parameter in assumption.parameters}
    for fact in (*_laws(operators, ranged_over, members), *(as_requirement(a, catalog) for a in assumptions)):
        finite = [var for var in fact.variables if not var.type.is_number]
        options = [members(var.type) if is_element(var) else (TRUE, FALSE) for var in finite]
        if prod(map(len, options)) > _MAX_INSTANCES:
            raise UnsupportedError("an assumption has too many instances")
        cases = (substitute(fact.formula, dict(zip(finite, c, strict=True))) for c in product(*options))
        yield Universal(tuple(var for var in fact.variables if var.type.is_number), conjunction(*cases))


def _laws(operators: set[tuple[str, int]], ranged_over: set[Type], members: Members) -> Iterator[Universal]:
    """Where no assumption ranges over a type, the world may have further elements of it."""
    g, number = Var("#g", Type.HYPOTHESIS), Var("#number", Type.NAT)
    task, other_task = Var("#task", Type.TASK), Var("#other", Type.TASK)
    label, other_label = Var("#label", Type.LABEL), Var("#other", Type.LABEL)
    risk, best, local = Op("risk", (g, task)), Op("best", (task,)), Op("risk", (g, task, number))
    if operators & {("risk", 2), ("risk", 3), ("best", 1)}:
        yield Universal((g, task), conjunction(at_most(0, best), between(best, risk, 1)))
        if Type.HYPOTHESIS in ranged_over:
            ways = (equal(best, Op("risk", (member, task))) for member in members(Type.HYPOTHESIS))
            yield Universal((task,), disjunction(*ways))
    if ("risk", 3) in operators:
        no_mass = conjunction(
            *(equal(substitute(local, {g: member}), 0) for member in members(Type.HYPOTHESIS))
        )
        link = conjunction(
            between(0, local, 1),
            implies(equal(risk, 0), equal(local, 0)),
            implies(equal(risk, 1), disjunction(equal(local, 1), no_mass)),
        )
        yield Universal((g, task, number), implies(at_most(1, number), link))
        if ("zero_one", 0) in operators:
            others = (substitute(local, {g: member}) for member in members(Type.HYPOTHESIS))
            two_guesses = (disjunction(equal(local, other), equal(local + other, 1)) for other in others)
            yield Universal((g, task, number), implies(ZERO_ONE, conjunction(*two_guesses)))
            noisy = conjunction(ZERO_ONE, less(0, local), less(local, 1))
            yield Universal((g, task, number), implies(noisy, conjunction(less(0, best), less(risk, 1))))
    if ("dirac", 1) in operators:
        same = equal(Op("dirac", (task,)), Op("dirac", (other_task,)))
        yield Universal((task, other_task), implies(same, equal(task, other_task)))
    if operators & {("binary", 0), ("flip", 1)}:
        flipped, differ = Op("flip", (label,)), negation(equal(label, other_label))
        two = conjunction(negation(equal(flipped, label)), implies(differ, equal(flipped, other_label)))
        yield Universal((label, other_label), implies(BINARY, two))
        if Type.LABEL in ranged_over:
            third = (
                negation(disjunction(equal(m, label), equal(m, other_label))) for m in members(Type.LABEL)
            )
            yield Universal((label, other_label), implies(differ, disjunction(BINARY, *third)))
