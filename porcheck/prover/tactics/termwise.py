"""Totals over one range are compared member by member, with the rest of the goal spread evenly over it."""

from collections.abc import Iterator

from porcheck.prover.algebra.expr import ZERO, Kind
from porcheck.prover.algebra.factor import quotient
from porcheck.prover.algebra.rewrite import opened, renormalised
from porcheck.prover.algebra.spans import renamed
from porcheck.prover.problem import Problem, Step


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
        reason = "compare member by member"
        yield Step(reason, (), (Problem(inside, body, problem.strict), Problem(domain, rest)), cost=0.5)
        if problem.strict:
            yield Step(reason, (), (Problem(inside, body), problem.about(rest)), cost=0.5)
        if rest and span.high is not None:
            share = quotient(rest, span.high - span.low + (first.kind == Kind.SUM))
            yield Step(reason, (), (Problem(inside, body + share, problem.strict),), cost=0.6)
