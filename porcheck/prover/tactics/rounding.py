"""floor(u) is an integer k with k <= u < k + 1, and an integer above -1 is at least 0."""

from collections.abc import Iterator
from functools import partial

from porcheck.kernel.operators import Type
from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra.expr import Atom, Kind, fresh_symbol
from porcheck.prover.algebra.rewrite import replaced
from porcheck.prover.algebra.signs import Fact, above
from porcheck.prover.certify.context import Context
from porcheck.prover.certify.forms import atom_term, bounded, term_of
from porcheck.prover.certify.steps import as_instance
from porcheck.prover.derived import axiom, halves
from porcheck.prover.lemmas.counting import FLOOR
from porcheck.prover.problem import Problem, Step
from porcheck.prover.tactics.estimates import by_lemma


def steps(problem: Problem) -> Iterator[Step]:
    if named := without_floor(problem):
        need, floor, name = named
        yield Step(
            "write {} for {}", (name, floor), (need,), cost=0.3, certify=partial(_named, need, floor, name)
        )
        yield from by_lemma(problem, FLOOR)
    elif problem.expr.symbols and problem.expr.is_integer and not problem.strict:
        yield Step("", needs=(Problem(problem.domain, problem.expr + 1, True),), cost=0.6, certify=_rounded)


def without_floor(problem: Problem) -> tuple[Problem, Atom, Atom] | None:
    """The problem with one floor named, that floor, and its name."""
    domain = problem.domain
    exprs = (problem.expr, *(fact.expr for fact in domain.facts))
    floor = next((a for expr in exprs for a in expr.all_atoms if a.kind == Kind.FLOOR and a.symbols), None)
    if floor is None:
        return None
    name = fresh_symbol("k", Type.INT, domain.symbols | problem.expr.symbols)
    domain = domain.assume(above(floor.arg - name.expr), above(name.expr + 1 - floor.arg, True))
    plain = domain.with_facts(*(fact for fact in domain.facts if floor not in fact.expr.all_atoms))
    for fact in (fact for fact in domain.facts if floor in fact.expr.all_atoms):
        plain = plain.assume(Fact(replaced(fact.expr, floor, name.expr, plain), fact.relation))
    return Problem(plain, replaced(problem.expr, floor, name.expr, plain), problem.strict), floor, name


def _named(need: Problem, floor: Atom, name: Atom, context: Context, problem: Problem) -> Theorem:
    inner = context.knowing(*halves(axiom("floor", x=term_of(floor.arg))))
    return as_instance(need, {name: atom_term(floor)}, inner, problem)


def _rounded(context: Context, problem: Problem) -> Theorem:
    return context.conclude(
        problem.fact, bounded(problem.expr), [context.show(above(problem.expr + 1, True))]
    )
