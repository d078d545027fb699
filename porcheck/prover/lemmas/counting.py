"""Bounds on floors, logs, roots, factorials and binomial coefficients."""

from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra.expr import HALF, ONE, PI, ZERO, Atom, Expr, Kind, monomial, total
from porcheck.prover.algebra.factor import inverse
from porcheck.prover.algebra.functions import exp, log, log_factorial, power
from porcheck.prover.algebra.rewrite import opened
from porcheck.prover.algebra.signs import above
from porcheck.prover.certify.context import Context
from porcheck.prover.certify.forms import term_of
from porcheck.prover.derived import halves, lemma
from porcheck.prover.domain import Domain
from porcheck.prover.lemmas.lemma import Estimate, Lemma
from porcheck.prover.polynomials import is_algebraic

_MAX_ROOTS = 3


def _by(value: Expr, name: str, side: int = 0, **values: Expr) -> Estimate:
    """An instance of an axiom. With a `side`, that has a lower and an upper bound."""

    def certify(context: Context) -> Theorem:
        theorem = context.axiom(name, **{key: term_of(expr) for key, expr in values.items()})
        return halves(theorem)[side > 0] if side else theorem

    return Estimate(value, certify=certify)


def _floor(a: Atom, side: int, domain: Domain) -> Estimate:
    return _by(a.arg if side > 0 else a.arg - 1, "floor", -side, x=a.arg)


def _log_tangent(a: Atom, side: int, domain: Domain) -> Estimate | None:
    """For log(v + w) with v > 0, the tangent at v."""
    first, *others = a.arg.summands()
    for base in (*others[::-1], first) if others else ():
        if domain.knows(base, True):
            value = log(base, domain) + (a.arg - base) * inverse(base if side > 0 else a.arg)
            return _by(value, "exp_tangent", x=(a.expr - log(base, domain)) * side)
    return None


def _log_root(a: Atom, side: int, domain: Domain) -> Estimate | None:
    if not a.symbols:
        return None
    return _by((power(a.arg, HALF * side, domain) - 1) * 2 * side, "exp_tangent", x=a.expr * HALF * side)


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
    value = total(power(part, HALF, domain) for part in parts)
    root, roots = term_of(monomial({a: HALF})), term_of(value)
    return Estimate(
        value, certify=lambda c: c.settled(lemma("0 <= y", "x**2 <= y**2", "x <= y", x=root, y=roots))
    )


def _robbins(a: Atom, side: int, domain: Domain) -> Estimate | None:
    n = a.arg
    if not domain.shows(n, True):
        return None
    value = (n + HALF) * log(n, domain) - n + log(PI * 2, domain) * HALF + inverse(n * 12 + (side < 0))
    return _by(value, "stirling", side, n=n)


def _crude_factorial(a: Atom, side: int, domain: Domain) -> Estimate | None:
    n = a.arg
    if not domain.shows(n, True):
        return None
    return _by(n * log(n, domain) - (n - 1) * (side < 0), "factorial_between_powers", side, n=n)


def _binomial_powers(a: Atom, side: int, domain: Domain) -> Estimate | None:
    n, k = a.args
    if not (domain.shows(k, True) and domain.shows(n - k)):
        return None
    return _by(
        exp(k * (log(n, domain) - log(k, domain) + (side > 0))), "binomial_between_powers", side, n=n, k=k
    )


def _binomial_factorial(a: Atom, side: int, domain: Domain) -> Estimate | None:
    n, k = a.args
    base, name = (n, "binomial_below_power") if side > 0 else (n - k + 1, "binomial_above_power")
    if not domain.shows(base, True):
        return None
    return _by(exp(k * log(base, domain) - log_factorial(k, domain)), name, n=n, k=k)


def _row(a: Atom, side: int, domain: Domain) -> dict[str, Expr] | None:
    """For an upper bound on binomial(n, k), or on the sum of binomial(n, j) for j in m..k."""
    if side < 0 or a.kind == Kind.BINOMIAL:
        return {"n": a.args[0], "k": a.args[1]} if side > 0 else None
    span, body = opened(a, domain)
    lone = body.lone_atom
    if not lone or lone.kind != Kind.BINOMIAL or span.high is None:
        return None
    is_row = lone.args[1] == span.var.expr and span.var not in lone.arg.symbols
    return {"n": lone.arg, "m": span.low, "k": span.high} if is_row and domain.holds(span.filled) else None


def _generating(row: dict[str, Expr], x: Expr, domain: Domain) -> Estimate:
    """For 0 < x <= 1, x^k times the coefficients up to k is at most (1 + x)^n."""
    value = exp(row["n"] * log(ONE + x, domain) - row["k"] * log(x, domain))
    return _by(value, "row_terms" if "m" in row else "binomial_term", 0, x=x, **row)


def _subsets(a: Atom, side: int, domain: Domain) -> Estimate | None:
    if side < 0 and a.kind == Kind.BINOMIAL:
        return Estimate(ZERO, certify=lambda context: context.show(above(a.expr)))
    row = _row(a, side, domain)
    return _generating(row, ONE, domain) if row else None


def _entropy(a: Atom, side: int, domain: Domain) -> Estimate | None:
    if not (row := _row(a, side, domain)):
        return None
    k, rest, alone = row["k"], row["n"] - row["k"], a.kind == Kind.BINOMIAL
    if not (domain.shows(k, True) and domain.shows(rest if alone else rest - k, alone)):
        return None
    return _generating(row, k * inverse(rest), domain)


def _sauer(a: Atom, side: int, domain: Domain) -> Estimate | None:
    row = _row(a, side, domain)
    if not (row and domain.shows(row["k"], True) and domain.shows(row["n"] - row["k"])):
        return None
    k, x = row["k"], row["k"] * inverse(row["n"])
    return _by(exp(k - k * log(x, domain)), "sauer", 0, **row)


def _polynomial_growth(a: Atom, side: int, domain: Domain) -> Estimate | None:
    if not (row := _row(a, side, domain)):
        return None
    return _by(
        exp(row["k"] * log(row["n"] + 1, domain)), "row_growth" if "m" in row else "binomial_growth", 0, **row
    )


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
    Lemma(Kind.BINOMIAL, "0 <= binomial(n, k) <= 2^n", _subsets, 0.3),
    Lemma(Kind.BINOMIAL, "binomial(n, k) <= (1 + x)^n/x^k at x = k/(n - k)", _entropy, 0.3),
    Lemma(Kind.BINOMIAL, "binomial(n, k) <= (n + 1)^k", _polynomial_growth),
    Lemma(Kind.SUM, "binomial(n, 0) + ... + binomial(n, d) <= exp(n*x)/x^d at x = d/n", _sauer, 0.2),
    Lemma(Kind.SUM, "binomial(n, 0) + ... + binomial(n, d) <= (1 + x)^n/x^d at x = d/(n - d)", _entropy, 0.3),
    Lemma(Kind.SUM, "binomial(n, 0) + ... + binomial(n, d) <= (n + 1)^d", _polynomial_growth, 0.2),
    Lemma(Kind.SUM, "binomial(n, 0) + ... + binomial(n, d) <= 2^n", _subsets, 0.2),
)
