"""Bounds on floors, logs, roots, factorials and binomial coefficients."""

from porcheck.prover.algebra.expr import HALF, ONE, PI, ZERO, Atom, Expr, Kind, as_expr, total
from porcheck.prover.algebra.factor import inverse
from porcheck.prover.algebra.functions import exp, log, log_factorial, power
from porcheck.prover.algebra.rewrite import opened
from porcheck.prover.domain import Domain
from porcheck.prover.lemmas.lemma import Estimate, Lemma
from porcheck.prover.polynomials import is_algebraic

_MAX_ROOTS = 3


def _floor(a: Atom, side: int, domain: Domain) -> Estimate:
    return Estimate(a.arg if side > 0 else a.arg - 1)


def _log_tangent(a: Atom, side: int, domain: Domain) -> Estimate | None:
    """For log(v + w) with v > 0, the tangent at v."""
    first, *others = a.arg.summands()
    for base in (*others[::-1], first) if others else ():
        if domain.knows(base, True):
            return Estimate(log(base, domain) + (a.arg - base) * inverse(base if side > 0 else a.arg))
    return None


def _log_root(a: Atom, side: int, domain: Domain) -> Estimate | None:
    return Estimate((power(a.arg, HALF * side, domain) - 1) * 2 * side) if a.symbols else None


def _sum_of_roots(a: Atom, side: int, domain: Domain) -> Estimate | None:
    """Only where z3 cannot see the roots for themselves."""
    parts = list(a.arg.summands())
    if (
        side < 0
        or is_algebraic(a.arg)
        or not 1 < len(parts) <= _MAX_ROOTS
        or not all(map(domain.knows, parts))
    ):
        return None
    return Estimate(total(power(part, HALF, domain) for part in parts))


def _robbins(a: Atom, side: int, domain: Domain) -> Estimate | None:
    n = a.arg
    if not domain.shows(n, True):
        return None
    return Estimate(
        (n + HALF) * log(n, domain) - n + log(PI * 2, domain) * HALF + inverse(n * 12 + (side < 0))
    )


def _crude_factorial(a: Atom, side: int, domain: Domain) -> Estimate | None:
    n = a.arg
    return Estimate(n * log(n, domain) - (n - 1) * (side < 0)) if domain.shows(n, True) else None


def _binomial_powers(a: Atom, side: int, domain: Domain) -> Estimate | None:
    n, k = a.args
    if not (domain.shows(k, True) and domain.shows(n - k)):
        return None
    return Estimate(exp(k * (log(n, domain) - log(k, domain) + (side > 0))))


def _binomial_factorial(a: Atom, side: int, domain: Domain) -> Estimate | None:
    n, k = a.args
    base = n if side > 0 else n - k + 1
    return (
        Estimate(exp(k * log(base, domain) - log_factorial(k, domain))) if domain.shows(base, True) else None
    )


def _subsets(n: Expr, domain: Domain) -> Expr:
    return exp(n * log(as_expr(2), domain))


def _binomial_total(a: Atom, side: int, domain: Domain) -> Estimate:
    return Estimate(_subsets(a.args[0], domain) if side > 0 else ZERO)


def _row_and_end(a: Atom, side: int, domain: Domain) -> tuple[Expr, Expr] | None:
    """n and d, for an upper bound on binomial(n, d) or on a sum of binomial(n, i) that ends at i = d."""
    if side < 0 or a.kind == Kind.BINOMIAL:
        return (a.args[0], a.args[1]) if side > 0 else None
    span, body = opened(a, domain)
    lone = body.lone_atom
    if not lone or lone.kind != Kind.BINOMIAL or span.high is None:
        return None
    is_row = lone.args[1] == span.var.expr and span.var not in lone.arg.symbols
    return (lone.arg, span.high) if is_row and domain.holds(span.filled) else None


def _generating(a: Atom, side: int, domain: Domain, entropy: bool) -> Estimate | None:
    """For 0 < x <= 1, x^d times the coefficients up to d is at most (1 + x)^n."""
    if not (found := _row_and_end(a, side, domain)):
        return None
    n, d = found
    bottom = n - d if entropy else n
    alone = a.kind == Kind.BINOMIAL
    if not (domain.shows(d, True) and domain.shows(bottom if alone else bottom - d, alone)):
        return None
    x = d * inverse(bottom)
    return Estimate(exp((n * log(ONE + x, domain) if entropy else d) - d * log(x, domain)))


def _polynomial_growth(a: Atom, side: int, domain: Domain) -> Estimate | None:
    found = _row_and_end(a, side, domain)
    return found and Estimate(exp(found[1] * log(found[0] + 1, domain)))


def _whole_row(a: Atom, side: int, domain: Domain) -> Estimate | None:
    found = _row_and_end(a, side, domain)
    return found and Estimate(_subsets(found[0], domain))


def _sauer(a: Atom, side: int, domain: Domain) -> Estimate | None:
    return _generating(a, side, domain, entropy=False)


def _entropy(a: Atom, side: int, domain: Domain) -> Estimate | None:
    return _generating(a, side, domain, entropy=True)


FLOOR = Lemma(Kind.FLOOR, "u - 1 < floor(u) <= u", _floor, 0.1)
LEMMAS = (
    FLOOR,
    Lemma(Kind.LOG, "w/(v + w) <= log(v + w) - log(v) <= w/v", _log_tangent, 1.0),
    Lemma(Kind.LOG, "2*(1 - 1/sqrt(u)) <= log(u) <= 2*(sqrt(u) - 1)", _log_root, 1.6),
    Lemma(Kind.GROUP, "sqrt(u + v) <= sqrt(u) + sqrt(v)", _sum_of_roots, 0.8),
    Lemma(Kind.LOG_FACTORIAL, "e*(n/e)^n <= n! <= n^n", _crude_factorial),
    Lemma(
        Kind.LOG_FACTORIAL, "Stirling's formula, whose error lies between 1/(12n + 1) and 1/(12n)", _robbins
    ),
    Lemma(Kind.BINOMIAL, "(n/k)^k <= binomial(n, k) <= (e*n/k)^k", _binomial_powers, 0.2),
    Lemma(Kind.BINOMIAL, "(n - k + 1)^k/k! <= binomial(n, k) <= n^k/k!", _binomial_factorial, 0.3),
    Lemma(Kind.BINOMIAL, "0 <= binomial(n, k) <= 2^n", _binomial_total, 0.3),
    Lemma(Kind.BINOMIAL, "binomial(n, k) <= (1 + x)^n/x^k at x = k/(n - k)", _entropy, 0.3),
    Lemma(Kind.BINOMIAL, "binomial(n, k) <= (n + 1)^k", _polynomial_growth),
    Lemma(Kind.SUM, "binomial(n, 0) + ... + binomial(n, d) <= exp(n*x)/x^d at x = d/n", _sauer, 0.2),
    Lemma(Kind.SUM, "binomial(n, 0) + ... + binomial(n, d) <= (1 + x)^n/x^d at x = d/(n - d)", _entropy, 0.3),
    Lemma(Kind.SUM, "binomial(n, 0) + ... + binomial(n, d) <= (n + 1)^d", _polynomial_growth, 0.2),
    Lemma(Kind.SUM, "binomial(n, 0) + ... + binomial(n, d) <= 2^n", _whole_row, 0.2),
)
