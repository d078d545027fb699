"""The sign of a product or a quotient follows from the signs of its factors."""

from collections.abc import Iterator, Sequence
from functools import partial

from porcheck.kernel.structure import assume
from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra.expr import Expr, product
from porcheck.prover.algebra.factor import factors, quotient
from porcheck.prover.algebra.signs import Fact, above
from porcheck.prover.certify.context import Context
from porcheck.prover.certify.forms import bounded, formula, term_of
from porcheck.prover.certify.steps import signed_product
from porcheck.prover.derived import by_cases
from porcheck.prover.problem import Problem, Step


def steps(problem: Problem) -> Iterator[Step]:
    domain = problem.domain
    number, parts = factors(problem.expr)
    if not number or [k for _, k in parts] == [1]:
        return
    side, needs, mixed = (1 if number > 0 else -1), [], []
    for base, k in parts:
        strict = problem.strict and k > 0
        is_odd = k.denominator == 1 and k % 2 == 1
        if not (is_odd or strict) or (not is_odd and domain.nonzero(base)):
            continue
        if sign := domain.likely_sign(base):
            needs.append(Problem(domain, base * sign, strict))
            side *= sign if is_odd else 1
        elif is_odd:
            mixed.append(base)
        else:
            return
    simpler = all(k > 0 for _, k in parts) or problem.expr.size > 1.5 * sum(base.size for base, _ in parts)
    if not mixed:
        if side > 0:
            yield Step(
                "",
                needs=tuple(needs),
                cost=0.3 - 0.2 * simpler,
                supersedes=simpler,
                certify=partial(_theorem, ()),
            )
        return
    first, *others = sorted(mixed, key=_size)
    rest = product(others) * side
    if len(parts) > 2 or any(k != 1 for _, k in parts):
        yield Step(
            "", needs=(*needs, problem.about(first * rest)), cost=0.6, certify=partial(_theorem, mixed)
        )
    if others:
        # Where the first factor is 0, so is the product, which a strict goal must rule out.
        halves = [Problem(domain.assume(above(first * s, True)), rest * s, problem.strict) for s in (1, -1)]
        if not problem.strict or domain.nonzero(first):
            yield Step(
                "by cases on the sign of the factor {}",
                (first,),
                (*needs, *halves),
                cost=0.5,
                certify=partial(_by_sign, first, others),
            )


def _size(expr: Expr) -> int:
    return expr.size


def _theorem(together: Sequence[Expr], context: Context, problem: Problem) -> Theorem:
    """Of the factors that are `together`, only the sign of the product is known."""
    number, parts = factors(problem.expr)
    powers = [(base, k - (base in together)) for base, k in parts] + [(product(together), 1)] * bool(together)
    form, facts = signed_product(context, [(base, k) for base, k in powers if k], problem.strict)
    return context.conclude(problem.fact, number * form, facts)


def _by_sign(first: Expr, others: Sequence[Expr], context: Context, problem: Problem) -> Theorem:
    halves = (above(first * side, True) for side in (1, -1))
    cases = {formula(half): _theorem(others, context.assuming(half), problem) for half in halves}
    zero = Fact(first, "==")
    if problem.strict or dict(factors(problem.expr)[1])[first] < 0:
        return by_cases(formula(problem.fact), cases, context.settled(assume(formula(zero.opposite))))
    form = bounded(first) * term_of(quotient(problem.expr, first))
    cases[formula(zero)] = context.conclude(problem.fact, form, [assume(formula(zero))])
    return by_cases(formula(problem.fact), cases)
