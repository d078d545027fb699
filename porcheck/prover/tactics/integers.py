"""The first values of an integer are checked one by one. Also, it leaves one of a few remainders."""

import math
from collections.abc import Iterator
from functools import partial

from porcheck.kernel.balls import evaluate
from porcheck.kernel.formulas import at_most, disjunction, equal
from porcheck.kernel.operators import Type
from porcheck.kernel.structure import assume, instance, substitute
from porcheck.kernel.terms import Op, Over, Role, Var, as_term
from porcheck.kernel.theorem import Theorem
from porcheck.prover import derived
from porcheck.prover.algebra.expr import Atom, Kind, fresh_symbol
from porcheck.prover.algebra.numeric import Point
from porcheck.prover.algebra.signs import Fact, above
from porcheck.prover.certify.context import Context
from porcheck.prover.certify.forms import atom_term, formula, formula_with, variable
from porcheck.prover.certify.steps import by_cases, by_equation
from porcheck.prover.derived import implication, lemma, using
from porcheck.prover.problem import Problem, Step
from porcheck.prover.tactics.equations import with_value

_BLOCK = 32
_MAX_VALUES = 3_000
_MAX_CASES = 12
_MAX_MODULUS = 6


def steps(problem: Problem) -> Iterator[Step]:
    for x in (x for x in problem.variables if x.is_integer):
        low, high = problem.domain.box.of_atom(x)[:2]
        if isinstance(low, float):
            continue
        if problem.expr.symbols == {x}:
            cheap = not any(a.has_range for a in problem.expr.all_atoms)
            whole = high - low < (_MAX_VALUES if cheap else _MAX_VALUES // 10)
            yield from _block(problem, x, int(low), int(high) if whole else int(low) + _BLOCK - 1)
        elif high - low < _MAX_CASES:
            cases = (problem.where(Fact(x.expr - n, "==")) for n in range(int(low), int(high) + 1))
            yield Step("try each value of {}", (x,), tuple(cases), cost=0.5, certify=by_cases)


def residue_steps(problem: Problem) -> Iterator[Step]:
    for x in (x for x in problem.variables if x.is_integer):
        modulus = math.lcm(*(_period(a, x) for a in problem.expr.all_atoms if x in a.symbols))
        if 1 < modulus <= _MAX_MODULUS:
            whole = fresh_symbol("i", Type.INT, problem.domain.symbols | problem.expr.symbols)
            needs = tuple(with_value(problem, x, whole.expr * modulus + rest) for rest in range(modulus))
            yield Step(
                "by cases on the remainder of {} by {}",
                (x, modulus),
                needs,
                cost=0.2,
                certify=partial(_by_remainders, x, whole, needs),
            )


def _by_remainders(
    x: Atom, whole: Atom, needs: tuple[Problem, ...], context: Context, problem: Problem
) -> Theorem:
    n, modulus, cases = atom_term(x), len(needs), {}
    quotient = Op("floor", (n / modulus,))
    for rest, need in enumerate(needs):
        equation = assume(equal(n, modulus * variable(whole) + rest))
        theorem = by_equation(
            x, equation, context.knowing(equation), problem.fact, context.at(need.domain).show(need.fact)
        )
        cases[equal(n, modulus * quotient + rest)] = substitute(theorem, ((variable(whole), quotient),))
    some = lemma(" or ".join(f"n == {modulus}*floor(n/{modulus}) + {rest}" for rest in range(modulus)), n=n)
    return derived.by_cases(formula(problem.fact), cases, some)


def _period(a: Atom, x: Atom) -> int:
    if a.kind == Kind.FLOOR:
        return a.arg.terms.get(((x, 1),), 1).denominator
    return 2 if a.kind == Kind.PARITY else 1


def _block(problem: Problem, x: Atom, first: int, last: int) -> Iterator[Step]:
    domain = problem.domain
    domain.session.spend((last - first) // 50)
    needs: dict[int, Problem] = {}
    for n in range(first, last + 1):
        point = Point({x: n})
        if not (point(problem.expr) > 0 or any(f.is_order and point(f.expr) < 0 for f in domain.facts)):
            needs[n] = problem.where(Fact(x.expr - n, "=="))
            if len(needs) > _MAX_CASES:
                return
    rest = problem.where(above(x.expr - last, True))
    yield Step(
        "check {} = {}, ..., {} by interval arithmetic",
        (x, first, last),
        (*needs.values(), rest),
        cost=0.8,
        certify=partial(_by_block, x, (first, last), needs, rest),
    )


def _by_block(
    x: Atom,
    ends: tuple[int, int],
    needs: dict[int, Problem],
    rest: Problem,
    context: Context,
    problem: Problem,
) -> Theorem:
    """At each integer of the block the goal holds, or a fact fails, or the integer is one of the needs'."""
    facts = [fact for fact in context.domain.facts if fact.is_order and fact.expr.symbols == {x}]
    cases = {Fact(x.expr - n, "=="): need for n, need in needs.items()} | {
        above(x.expr - ends[1], True): rest
    }
    j, (first, last) = Var("j", Type.INT, Role.BOUND), map(as_term, ends)
    options = (*list(cases)[:-1], problem.fact, *(fact.opposite for fact in facts))
    block = Over("all", j, first, last, disjunction(*(formula_with(fact, {x: j}) for fact in options)))
    member = using(instance(evaluate(block), atom_term(x)), context.prove(at_most(first, atom_term(x))))
    proofs = {formula(fact): context.assuming(fact).adopt(need) for fact, need in cases.items()}
    member = implication(member, [at_most(atom_term(x), last)])
    return derived.by_cases(formula(problem.fact), proofs, member, *map(context.show, facts))
