"""Totals over one range are compared member by member, with the rest of the goal spread evenly over it."""

from collections.abc import Iterator
from functools import partial

from porcheck.kernel.terms import ONE
from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra.expr import ZERO, Atom, Expr, Kind
from porcheck.prover.algebra.factor import quotient
from porcheck.prover.algebra.rewrite import opened, renormalised
from porcheck.prover.algebra.signs import above
from porcheck.prover.algebra.spans import Span, renamed
from porcheck.prover.certify.context import Context
from porcheck.prover.certify.forms import term_of
from porcheck.prover.certify.totals import Totals, over_of
from porcheck.prover.problem import Problem, Step

_REASON = "compare member by member"


def steps(problem: Problem) -> Iterator[Step]:
    domain, expr = problem.domain, problem.expr
    for first in {(a.kind, a.args[1:]): a for a in expr.atoms if a.has_range}.values():
        groups = expr.collect(lambda a, first=first: a.kind == first.kind and a.args[1:] == first.args[1:])  # type: ignore[misc]
        rest = groups.pop((), ZERO)
        span, _ = opened(first, domain, expr)
        if any(len(m) > 1 or m[0][1] != 1 for m in groups) or not domain.holds(span.filled):
            continue
        inside = domain.assume(*span.facts)
        body = sum((renamed(m[0][0].arg, m[0][0].var, span.var) * c for m, c in groups.items()), ZERO)
        body = renormalised(body, inside)
        weights = {m[0][0]: c for m, c in groups.items()}
        for strict in (True, False) if problem.strict else (False,):
            needs = Problem(inside, body, strict), Problem(domain, rest, problem.strict and not strict)
            yield Step(
                _REASON, (), needs, 0.5, certify=partial(_theorem, span, weights, ZERO, needs[0], rest)
            )
        if rest and span.high is not None:
            share = quotient(rest, span.high - span.low + (first.kind == Kind.SUM))
            need = Problem(inside, body + share, problem.strict)
            yield Step(_REASON, (), (need,), 0.6, certify=partial(_theorem, span, weights, share, need, ZERO))


def _theorem(
    span: Span,
    weights: dict[Atom, Expr],
    share: Expr,
    need: Problem,
    rest: Expr,
    context: Context,
    problem: Problem,
) -> Theorem:
    """The totals with these weights, and that of the share, have the sign that their members have."""
    totals = Totals(context, span)
    parts = [(term_of(c), totals.itself(over_of(a).at(totals.var))) for a, c in weights.items()]
    parts += [(term_of(share), totals.itself(ONE))] if share else []
    sign = totals.signed(totals.linear(parts), 1, need.strict, totals.inside.show(need.fact))
    inner = context.recalling(context.derive(above(problem.expr - rest, need.strict), sign))
    return inner.as_sum(problem.fact, *([problem.expr - rest], [rest])[:: 1 if need.strict else -1])
