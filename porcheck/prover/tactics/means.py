"""A weighted mean of numbers that are at least 0 is at least their geometric mean.

So some positive summands outweigh a negative one whose exponents are a weighted mean of theirs.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, islice

from flint import fmpq, fmpq_mat

from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra.expr import Expr, Monomial, Rational, monomial, total
from porcheck.prover.algebra.signs import above
from porcheck.prover.certify.context import Context
from porcheck.prover.certify.forms import term_of
from porcheck.prover.problem import Problem, Step

_MAX_TERMS = 12
_MAX_SUBSETS = 60
_MAX_DENOMINATOR = 60
_MAX_STEPS = 3


def steps(problem: Problem) -> Iterator[Step]:
    expr = problem.expr
    if 2 < len(expr.terms) <= _MAX_TERMS and len(expr.atoms) > 1:
        plausible = (step for step in _steps(problem) if problem.domain.is_plausible(step.needs[0].fact))
        yield from islice(plausible, _MAX_STEPS)


def _steps(problem: Problem) -> Iterator[Step]:
    terms = problem.expr.terms
    usable = [m for m, _ in problem.expr.ordered if all(problem.domain.knows(a.expr) for a, _ in m)]
    gains = [m for m in usable if terms[m] > 0]
    for loss in (m for m in usable if terms[m] < 0):
        subsets = (chosen for count in range(len(gains), 1, -1) for chosen in combinations(gains, count))
        for chosen in islice(subsets, _MAX_SUBSETS):
            if weights := _weights(chosen, loss):
                for amounts in _amounts([terms[m] for m in chosen], weights, -terms[loss]):
                    used = total(map(monomial, chosen, amounts))
                    need = problem.about(problem.expr - used - monomial(loss, terms[loss]))
                    reason = "{} >= {}, as a mean is at least its geometric mean"
                    members = [
                        (w, monomial(m, c / w)) for m, c, w in zip(chosen, amounts, weights, strict=True)
                    ]
                    certify = partial(_theorem, members, monomial(loss, -terms[loss]))
                    yield Step(
                        reason, (used, monomial(loss, -terms[loss])), (need,), cost=0.3, certify=certify
                    )


def _amounts(held: list[Fraction], weights: list[Fraction], loss: Fraction) -> Iterator[list[Fraction]]:
    """Coefficients c for which the product of (c/weight)^weight is at least the loss."""
    yield [weight * loss for weight in weights]
    root = math.lcm(*(weight.denominator for weight in weights))
    if math.prod((c / w) ** int(w * root) for c, w in zip(held, weights, strict=True)) >= loss**root:
        yield held


def _weights(gains: Sequence[Monomial], loss: Monomial) -> list[Fraction] | None:
    """The positive weights, adding up to 1, with which the exponents of the gains average to the loss's."""
    columns = [dict(m) for m in (*gains, loss)]
    atoms = sorted({a for column in columns for a in column})
    rows: list[list[Rational]] = [
        [1] * len(columns),
        *([column.get(a, 0) for column in columns] for a in atoms),
    ]
    solved, rank = fmpq_mat([[fmpq(k.numerator, k.denominator) for k in row] for row in rows]).rref()
    if rank != len(gains) or any(solved[i, i] != 1 for i in range(rank)):
        return None
    weights = [Fraction(int(solved[i, rank].p), int(solved[i, rank].q)) for i in range(rank)]
    is_simple = math.lcm(*(weight.denominator for weight in weights)) <= _MAX_DENOMINATOR
    return weights if is_simple and min(weights) > 0 else None


def _theorem(members: list[tuple[Fraction, Expr]], loss: Expr, context: Context, problem: Problem) -> Theorem:
    """The members join the geometric mean one at a time."""
    (weight, mean), *others = members
    inner, gains = context, []
    for share, member in others:
        law = context.axiom("weighted_means", x=term_of(member), y=term_of(mean), w=share / (weight + share))
        grown = context.converter.number(law.conclusion.children[0])
        gains.append(mean * weight + member * share - grown * (weight + share))
        inner = inner.recalling(context.derive(above(gains[-1]), law))
        weight, mean = weight + share, grown
    gains.append(mean - loss)
    return inner.as_sum(problem.fact, [problem.expr - total(gains)], *([gain] for gain in gains))
