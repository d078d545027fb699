"""A rising function may be applied to both sides: log, exp, or a power that removes a root."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra import functions
from porcheck.prover.algebra.expr import Expr, Kind, UnsupportedError, monomial, total
from porcheck.prover.algebra.factor import quotient
from porcheck.prover.algebra.signs import above
from porcheck.prover.certify.context import Context
from porcheck.prover.certify.forms import term_of
from porcheck.prover.certify.rising import carried
from porcheck.prover.derived import lemma
from porcheck.prover.problem import Problem, Step

_MAX_POWER = 8


def steps(problem: Problem) -> Iterator[Step]:
    for rule in (_logs, _exponentials, _powers):
        with suppress(UnsupportedError):
            yield from rule(problem)


def _has_exponential(expr: Expr) -> bool:
    return any(
        a.symbols and (a.kind == Kind.EXP or k.denominator > 2 or abs(Fraction(k)) > _MAX_POWER)
        for m in expr.terms
        for a, k in m
    )


def _logs(problem: Problem) -> Iterator[Step]:
    domain, expr = problem.domain, problem.expr
    if not _has_exponential(expr):
        return
    groups = expr.collect(lambda a: a.kind == Kind.EXP and bool(a.symbols))
    pieces = [monomial(m) * c for m, c in groups.items()] if len(groups) > 1 else []
    for parts in dict.fromkeys((tuple(pieces), tuple(expr.summands()))):
        right = total(-part for part in parts if domain.likely_sign(part) < 0)
        left = expr + right
        if not (left and right) or (len(parts) > 2 and min(len(left.terms), len(right.terms)) > 1):
            continue
        if domain.is_plausible(above(left, True)):
            # Where the right side is not positive there is nothing more to show.
            inner = domain.assume(
                *(above(side, True) for side in (left, right) if not domain.knows(side, True))
            )
            gap = functions.log(left, inner) - functions.log(right, inner)
            needs = (Problem(inner, gap, problem.strict), Problem(domain, left, True))
            # A derivative removes a total from a sum, but not from under a log.
            simpler = not any(a.has_range for a in expr.atoms)
            cost = 0.1 if len(parts) == 2 and simpler else 1.0
            certify = partial(_from_logs, (left, right), needs[0])
            yield Step("take logs", (), needs, cost, len(expr.terms) == 2 and simpler, certify=certify)


def _exponentials(problem: Problem) -> Iterator[Step]:
    """For c*(k1 log u1 + k2 log u2 + ...) + b, with small rational k."""
    domain = problem.domain
    logs = {m: c for m, c in problem.expr.collect(lambda a: a.kind == Kind.LOG).items() if m}
    varying = [c for m, c in logs.items() if m[0][0].symbols]
    if not varying or any(len(m) > 1 or m[0][1] != 1 for m in logs):
        return
    scale = varying[0] * domain.likely_sign(varying[0])
    if not scale or not domain.shows(scale, True):
        return
    scaled = quotient(problem.expr, scale)
    shares = [
        c.rational for m, c in scaled.collect(lambda a: a.kind == Kind.LOG and bool(a.symbols)).items() if m
    ]
    rest = total(part for part in scaled.summands() if not any(a.kind == Kind.LOG for a in part.atoms))
    if None in shares or (rest.symbols and len(varying) < 2):
        return
    scaled *= (
        1
        / total(
            Expr({((a, 1),): c}) for m, c in scaled.ordered for a, _ in m if a.kind == Kind.LOG and a.symbols
        ).content
    )
    if all(abs(c) <= _MAX_POWER for m, c in scaled.ordered if any(a.symbols for a, _ in m)):
        right = total(-part for part in scaled.summands() if part.ordered[0][1] < 0)
        gap = functions.exp(scaled + right) - functions.exp(right)
        certify = partial(_from_exponentials, (scaled + right, right), gap)
        yield Step(
            "take exponentials", (), (problem.about(gap),), 1.2 if rest.symbols else 0.2, certify=certify
        )


def _powers(problem: Problem) -> Iterator[Step]:
    """For u and v at least 0, u >= v follows from u^2 >= v^2."""
    domain, expr = problem.domain, problem.expr
    roots = [a for m in expr.terms for a, k in m if k.denominator == 2 and a.symbols and a.kind != Kind.EXP]
    if not roots or all(a.kind in (Kind.SYMBOL, Kind.GROUP) or not a.symbols for a in expr.all_atoms):
        return
    right = total(-part for part in expr.summands() if domain.likely_sign(part) < 0)
    left = expr + right
    if right and len(left.terms) + len(right.terms) <= 4:
        needs = (Problem(domain, left), problem.about(left * left - right * right))
        yield Step(
            "square both sides",
            (),
            needs,
            0.3 * (len(expr.terms) - 1),
            certify=partial(_from_squares, left, right),
        )


def _from_logs(ends: tuple[Expr, Expr], need: Problem, context: Context, problem: Problem) -> Theorem:
    def in_logs(inner: Context) -> Theorem:
        inner = inner.knowing_facts((need.fact, inner.adopt(need)))
        return carried(inner, problem.fact, need.fact, "log", ends, back=True)

    left, right = ends
    if context.has_sign(right, True):
        return in_logs(context)
    return context.by_cases(
        above(right, True), in_logs, lambda inner: inner.as_sum(problem.fact, [left], [-right])
    )


def _from_exponentials(ends: tuple[Expr, Expr], gap: Expr, context: Context, problem: Problem) -> Theorem:
    return carried(context, problem.fact, above(gap, problem.strict), "exp", ends, back=True)


def _from_squares(left: Expr, right: Expr, context: Context, problem: Problem) -> Theorem:
    order = "<" if problem.strict else "<="
    law = lemma("0 <= x", f"y**2 {order} x**2", f"y {order} x", x=term_of(left), y=term_of(right))
    return context.derive(problem.fact, context.settled(law))
