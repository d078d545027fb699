"""If u >= 0 is known and m >= 0, the goal follows from goal - m*u >= 0.

The multiple m is chosen to cancel a term, or is a number that the samples allow.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import islice

from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra.expr import Expr, Kind, as_expr
from porcheck.prover.algebra.factor import cancelled, quotient
from porcheck.prover.algebra.signs import Fact, above
from porcheck.prover.certify.context import Context
from porcheck.prover.certify.forms import bounded, term_of
from porcheck.prover.problem import Problem, Step

_MAX_STEPS = 8
_NUMBERS = tuple(map(Fraction, ("1", "1/2", "2", "1/4", "4", "3/4", "1/3", "1/8")))


def steps(problem: Problem) -> Iterator[Step]:
    facts = [f for f in problem.domain.facts if f.relation != "!=" and f.expr.symbols & problem.expr.symbols]
    useful = (f for f in facts if f.expr.size > 3 or any(a.kind != Kind.SYMBOL for a in f.expr.atoms))
    yield from islice((step for fact in useful for step in _with(problem, fact)), _MAX_STEPS)


def _with(problem: Problem, fact: Fact) -> Iterator[Step]:
    domain = problem.domain
    for multiple, cost in dict(_multiples(problem, fact)).items():
        rest = cancelled(problem.expr - multiple * fact.expr)
        if not domain.is_plausible(above(rest)) or not (fact.relation == "==" or domain.shows(multiple)):
            continue
        strict = problem.strict and not (fact.strict and domain.shows(multiple, True))
        certify = partial(_theorem, fact, multiple, above(rest, strict))
        yield Step(
            "subtract a multiple of {}", (fact,), (Problem(domain, rest, strict),), cost, certify=certify
        )


def _multiples(problem: Problem, fact: Fact) -> Iterator[tuple[Expr, float]]:
    domain, goal = problem.domain, problem.expr
    if not all(a.kind == Kind.SYMBOL for a in fact.expr.atoms):
        others = domain.with_facts(*(other for other in domain.facts if other != fact))
        fitting = (n for n in _NUMBERS if others.is_plausible(above(goal - fact.expr * n)))
        yield from ((as_expr(n), 1.2) for n in islice(fitting, 1))
    for a in (a for a in fact.expr.atoms if a.symbols and a in goal.atoms):
        in_goal, in_fact = goal.collect(a.__eq__), fact.expr.collect(a.__eq__)
        powers = [m for m in in_fact if m]
        if len(powers) == 1 and powers[0] in in_goal and domain.sign(in_fact[powers[0]]):
            multiple = quotient(in_goal[powers[0]], in_fact[powers[0]])
            yield multiple, 0.5 if len(in_goal.keys() - {()}) == 1 else 1.2


def _theorem(fact: Fact, multiple: Expr, rest: Fact, context: Context, problem: Problem) -> Theorem:
    if fact.is_order:
        return context.as_sum(problem.fact, [rest.expr], [multiple, fact.expr])
    form = bounded(rest.expr) + term_of(multiple) * bounded(fact.expr)
    return context.conclude(problem.fact, form, map(context.show, (rest, fact)))
