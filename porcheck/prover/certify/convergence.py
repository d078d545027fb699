"""Theorems that a series or an integral converges, by the size of its body near each end."""

from contextlib import suppress

from porcheck.kernel.derivatives import differentiate, slope
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import INF, Op, Over, Term, Var, as_term
from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra.expr import ONE, ZERO
from porcheck.prover.certify.context import FAILURES, Context
from porcheck.prover.certify.derivatives import fresh_variable, throughout
from porcheck.prover.certify.forms import term_of
from porcheck.prover.certify.limits import expanding, is_bounded, position, tends_to
from porcheck.prover.derived import axiom, unused


def is_summable(context: Context, over: Over) -> Theorem:
    """Of a binder over the integers from some first one on."""
    n = unused(Var("n", Type.INT), *context.hypotheses, over)
    f = (over.var, over.body)
    with suppress(*FAILURES):
        return _by_size(context, n, over.at(n), over.low)
    pairs = _by_size(context, n, over.at(2 * n) + over.at(2 * n + 1), as_term(0))
    law = axiom("summable_in_pairs", f=f, m=over.low, k=0)
    return context.settled(law, pairs, tends_to(context, n, over.at(n)))


def _by_size(context: Context, n: Var, member: Term, first: Term) -> Theorem:
    p, size = _log_power(context, n, member * n)
    return context.settled(axiom("summable_by_size", f=(n, member), m=first, p=p), size)


def _log_power(context: Context, var: Var, term: Term) -> tuple[Term, Theorem]:
    """A power p, which should be above 1, with the theorem that term*log(var)^p is bounded."""

    def attempt(p: Term) -> tuple[Term, Theorem]:
        return p, is_bounded(context, var, term * Op("log", (var,)) ** p)

    try:
        return attempt(as_term(2))
    except FAILURES:
        rate = -expanding(context, var, lambda expansions: expansions.lead(term)).scale.parts.get(2, ZERO)
        if not context.domain.shows(rate - ONE, True):
            raise
        return attempt(term_of(rate))


def is_integrable_by_size(context: Context, over: Over) -> Theorem:
    """Of a binder over the reals from a finite end, whose body is smooth inside the range."""
    x = fresh_variable(context, Var("x"), over)
    p, lower = _log_power(context, x, over.at(position(x, -1, over.low)) / x)
    endless = over.high == INF
    q, upper = _log_power(context, x, over.at(x) * x if endless else over.at(position(x, 1, over.high)) / x)
    t = fresh_variable(context, over.var, over)
    smooth = throughout(context, t, over.low, over.high, lambda _, s: differentiate(s, over.at(s)))
    f = over.at(t)
    law = on_range("integrable_by_size", over, f=(t, f), g=(t, slope(t, f)), p=p, q=q)
    return context.settled(law, smooth, lower, upper)


def on_range(name: str, over: Over, **values: Term | tuple[Var, Term]) -> Theorem:
    """The axiom about integrals of that name, for the range of `over`."""
    if over.high == INF:
        return axiom(f"{name}_endless", a=over.low, **values)
    return axiom(name, a=over.low, b=over.high, **values)
