"""A claim at points, for one whose proof gives cvc5 nothing to confirm. mpmath adds up the endless sums."""

from contextlib import suppress
from fractions import Fraction
from random import Random

import mpmath
from flint import ctx

from porcheck.kernel.operators import COMPARISONS
from porcheck.kernel.terms import FALSE, INF, Op, Over, as_term, map_children, subterms
from porcheck.language.evaluation import UndecidedError, ball, evaluate
from porcheck.meaning.goals import Goal
from porcheck.models.points.refuter import Effort, Refuter
from porcheck.prover.prove import Prover
from porcheck.runtime.budget import Budget
from tests.prover.support import points, state_at

_POINTS, _WITH_ENDLESS_SUMS = 150, 12
_TOLERANCE = Fraction(1, 10**6)


def states(claim, catalog):
    """As `state_at` gives them. The prover suggests one point, for givens that few meet."""
    endless = any(isinstance(part, Over) and part.high == INF for part in subterms(claim.conclusion))
    tried = list(points(claim, Random(0), _WITH_ENDLESS_SUMS if endless else _POINTS))
    refuter = Refuter(Prover(catalog, Budget(300)), claim.parameters)
    if inside := refuter.counterexample(Goal(claim.given, FALSE), Effort.NEAR):
        tried.append({var: evaluate(inside.values[var], {}) for var in claim.parameters})
    return {_roughly(claim, point) if endless else state_at(claim, point) for point in tried}


def _roughly(claim, point):
    def member(over, index):
        with ctx.workprec(mpmath.mp.prec + 20):  # mpmath raises its precision to extrapolate
            value = ball(evaluate(over.body, {**point, over.var: Fraction(int(index))}))
            return mpmath.mpf(value.mid().str(mpmath.mp.dps + 5, radius=False))

    def loosened(term):
        if isinstance(term, Over) and term.high == INF:
            value = mpmath.nsum(lambda j: member(term, j), [int(evaluate(term.low, point)), mpmath.inf])
            return as_term(Fraction(float(value)))
        inner = map_children(term, loosened)
        if inner == term or not (isinstance(inner, Op) and inner.op in COMPARISONS):
            return inner
        left, right = inner.args
        close = Op("<=", (Op("abs", (left - right,)), _TOLERANCE * (1 + Op("abs", (right,)))))
        return Op("or", (close, inner))

    with suppress(UndecidedError):
        if not all(evaluate(condition, point) for condition in claim.given):
            return "outside"
        return "holds" if evaluate(loosened(claim.conclusion), point) else "fails"
    return None
