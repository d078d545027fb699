"""The integral of an analytic expression between two finite ends, as a rigorous ball."""

from fractions import Fraction
from typing import Any

from flint import acb

from porcheck.kernel.ranges import Ball, ball
from porcheck.prover.algebra.expr import Atom, Expr, Kind
from porcheck.prover.algebra.numeric import NAN, Point

NEGLIGIBLE = Fraction(1, 2**90)
_EVALUATIONS = 3_000


def quadrature(body: Expr, t: Atom, low: Ball, high: Ball) -> Ball:
    def integrand(z: Any, analytic: bool) -> Any:
        return _complex_value(body, {t: z})

    tolerance = ball(NEGLIGIBLE)
    value = acb.integral(
        integrand, low, high, abs_tol=tolerance, rel_tol=tolerance, eval_limit=_EVALUATIONS
    ).real
    return value if value.rad() < 2**-20 * (1 + abs(value.mid())) else NAN


def _complex_value(expr: Expr, known: dict[Atom, Any]) -> Any:
    """Finite only where the expression is analytic, as the quadrature needs."""
    result = acb(0)
    for m, c in expr.ordered:
        part = acb(ball(c))
        for a, k in m:
            if not a.symbols:
                part *= Point({})(Expr({((a, k),): Fraction(1)}))
            elif a.kind == Kind.EXP:
                part *= (_complex_value(a.arg, known) * ball(k)).exp()
            else:
                if a not in known:
                    inner = _complex_value(a.arg, known)
                    known[a] = inner.log(analytic=True) if a.kind == Kind.LOG else inner
                part *= (
                    known[a] ** int(k) if k.denominator == 1 else known[a].pow(acb(ball(k)), analytic=True)
                )
        result += part
    return result
