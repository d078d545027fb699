"""Towards an infinite or singular end, the leading term of an expansion outweighs the others.

It is known from where on only once the theorem is made, so this tactic makes its theorem as it searches.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from porcheck.kernel import terms
from porcheck.kernel.operators import Type
from porcheck.kernel.structure import rewrite, substitute
from porcheck.kernel.terms import Term, Var, as_term
from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra.calculus import is_elementary
from porcheck.prover.algebra.expr import Atom
from porcheck.prover.algebra.numeric import Point
from porcheck.prover.algebra.signs import Fact, above
from porcheck.prover.certify.context import FAILURES, Context
from porcheck.prover.certify.forms import atom_term, formula, formula_with
from porcheck.prover.certify.limits import position
from porcheck.prover.certify.thresholds import from_some_point
from porcheck.prover.derived import by_cases, implication
from porcheck.prover.problem import Problem, Step

_NEAREST = 16  # from here on, log(log(x)) is above 1
_FURTHER = (1, 2**4, 2**12, 2**40)
_GROWING = Var("far", Type.REAL)


class _Thresholds(dict[tuple[Term, int], tuple[int, Theorem] | None]):
    """Of one session, since a comparison comes up again in each part of a split."""


def steps(problem: Problem) -> Iterator[Step]:
    session = problem.domain.session
    if (
        session.nesting
        or len(problem.variables) != 1
        or not is_elementary(problem.expr, x := problem.variables[0])
    ):
        return
    low, high = problem.domain.box.of_atom(x)[:2]
    for side, end, other in ((1, high, low), (-1, low, high)):
        if isinstance(end, float):
            nearest = _NEAREST if isinstance(other, float) else math.floor(other * side)
            yield from _toward(problem, x, side, None, max(nearest, _NEAREST))
        elif end != other and not Point({x: end})(problem.expr).is_finite():
            yield from _toward(problem, x, side, Fraction(end), _NEAREST)


def _toward(problem: Problem, x: Atom, side: int, end: Fraction | None, nearest: int) -> Iterator[Step]:
    nowhere = problem.domain.with_facts()
    if (context := nowhere.session.contexts.get(nowhere)) is None:
        return
    nowhere.session.spend()
    goal = formula_with(problem.fact, {x: position(_GROWING, side, None if end is None else as_term(end))})
    found = nowhere.session.store(_Thresholds)
    if (goal, nearest) not in found:
        found[goal, nearest] = None
        with suppress(*FAILURES):
            starts = [nearest * factor for factor in _FURTHER]
            found[goal, nearest] = from_some_point(context, _GROWING, goal, starts)
    if threshold := found[goal, nearest]:
        start, theorem = threshold
        cut = start * side if end is None else end - Fraction(side, start)
        stretch = [
            above((x.expr - cut) * side),
            *([] if end is None else [above((end - x.expr) * side, True)]),
        ]
        needs = [problem.where(fact.opposite) for fact in stretch]
        yield Step(
            "by an expansion for {} from {} to {}",
            (x, f"{float(cut):.6g}", f"{math.inf * side if end is None else float(end):.6g}"),
            tuple(needs),
            cost=0.3,
            certify=partial(_theorem, x, side, end, dict(zip(stretch, needs, strict=True)), theorem),
        )


def _theorem(
    x: Atom,
    side: int,
    end: Fraction | None,
    cases: dict[Fact, Problem],
    far: Theorem,
    context: Context,
    problem: Problem,
) -> Theorem:
    value = side * atom_term(x) if end is None else side / (end - atom_term(x))
    inner = context.at(problem.domain.with_facts(*cases))
    there = position(_GROWING, side, None if end is None else as_term(end))
    same = inner.equal(terms.substitute(there, {_GROWING: value}), atom_term(x))
    special = inner.settled(substitute(far, ((_GROWING, value),)))
    found = rewrite(formula_with(problem.fact, {x: _GROWING}), _GROWING, same, special)
    others = {
        formula(fact.opposite): context.assuming(fact.opposite).adopt(need) for fact, need in cases.items()
    }
    return by_cases(formula(problem.fact), others, implication(found))
