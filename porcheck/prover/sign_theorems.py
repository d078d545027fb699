"""Theorems for the facts of a domain: those that it knows plainly, and those that a search proved."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from porcheck.kernel.balls import evaluate
from porcheck.kernel.formulas import equal
from porcheck.kernel.structure import assume
from porcheck.kernel.terms import ONE as ONE_TERM
from porcheck.kernel.terms import ZERO as ZERO_TERM
from porcheck.kernel.terms import Op, as_term
from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra.expr import Kind, Rational
from porcheck.prover.algebra.factor import factors, is_zero
from porcheck.prover.algebra.signs import CaseSplitError, Fact, above
from porcheck.prover.certify.bounds import Bounds
from porcheck.prover.certify.context import FAILURES, Context, UncertifiedError
from porcheck.prover.certify.forms import bounded, formula, product_of, raised, term_of
from porcheck.prover.certify.steps import by_factors
from porcheck.prover.derived import by_cases, by_contradiction, follows
from porcheck.prover.lemmas import constant_sums
from porcheck.prover.problem import PLAIN, Problem, Step
from porcheck.prover.search import Search
from porcheck.prover.tactics.estimates import by_lemma

_TRIES = 3
_WORK = 120


def derived(context: Context, bounds: Bounds, fact: Fact) -> Theorem:
    if fact.expr.rational is not None or (fact.relation in ("==", ">=") and is_zero(fact.expr)):
        with suppress(*FAILURES):
            return context.conclude(fact, as_term(fact.expr.rational or 0))
    failure: Exception | None = None
    for way in _ways(context, bounds, fact):
        try:
            found = way()
            if found.conclusion not in found.hypotheses:
                return found
        except FAILURES as error:
            failure = failure if getattr(failure, "tactic", "") else error
    raise failure or UncertifiedError("a sign is not known")


def _ways(context: Context, bounds: Bounds, fact: Fact) -> Iterator[Callable[[], Theorem]]:
    domain, expr, goal = context.domain, fact.expr, formula(fact)
    for known in domain.facts:
        if formula(known).children == goal.children:
            yield lambda: follows(
                goal, *(context.show(f) for f in domain.facts if formula(f).children == goal.children)
            )
            break
    if domain.is_plainly_empty:
        yield lambda: follows(goal, bounds.emptiness() if expr.rational is not None else context.absurd())
    if fact.relation == "==":
        yield lambda: follows(goal, context.show(above(expr)), context.show(above(-expr)))
    elif fact.relation == "!=":
        if side := domain.sign(expr):
            yield lambda: follows(goal, context.show(above(expr * side, True)))
        if [k for _, k in factors(expr)[1]] != [1] and domain.nonzero(expr):
            yield lambda: _nonzero_product(context, fact)
        yield lambda: by_contradiction(goal, formula(fact.opposite), context.assuming(fact.opposite).absurd())
    else:
        yield from _ways_for_order(context, bounds, Problem(domain, expr, fact.strict))


def _ways_for_order(context: Context, bounds: Bounds, problem: Problem) -> Iterator[Callable[[], Theorem]]:
    domain, findings, fact = problem.domain, problem.findings, problem.fact
    if support := domain.support(fact.expr, fact.strict):
        yield lambda: _supported(context, bounds, fact, *support)
    if not fact.expr.symbols and not any(a.has_range for a in fact.expr.all_atoms):
        yield lambda: evaluate(formula(fact))
    if fact.strict and domain.excludes(fact.expr):
        yield lambda: follows(
            formula(fact), context.show(above(fact.expr)), context.show(Fact(fact.expr, "!="))
        )
    if domain.knows_by_factors(fact.expr, fact.strict):
        yield lambda: by_factors(context, fact)
    if findings.proved.get(problem, PLAIN) is PLAIN:
        if parts := domain.signed_groups(fact.expr, fact.strict):
            yield lambda: context.as_sum(fact, *([part] for part in parts))
        if not fact.strict and Problem(domain, fact.expr, True) in findings.proved:
            yield lambda: follows(formula(fact), context.show(above(fact.expr, True)))
    if not findings.proved.get(problem, PLAIN).needs:
        for estimate in _without_constant_sums(problem):
            yield partial(_by_step, context, problem, estimate)
    # A step that has no theorem is ruled out, and the search may then find one that has.
    for number in range(_TRIES):
        if number or findings.proved.get(problem, PLAIN) is PLAIN:
            _search_again(problem)
        step = findings.proved.get(problem, PLAIN)
        if step is PLAIN or (problem, step.tactic, step.needs) in findings.uncertified:
            return
        yield partial(_by_step, context, problem, step)
        findings.uncertified.add((problem, step.tactic, step.needs))


def _without_constant_sums(problem: Problem) -> Iterator[Step]:
    """Steps with proved needs, in place of the balls that the box has for such sums."""
    if any(a.kind == Kind.SUM and not a.symbols for a in problem.expr.all_atoms):
        for step in (step for lemma in constant_sums.LEMMAS for step in by_lemma(problem, lemma)):
            plausible = all(need.domain.is_plausible(need.fact) for need in step.needs)
            if plausible and all(Search(need).run(_WORK) for need in step.needs):
                yield replace(step, tactic="constant sums")


def _search_again(problem: Problem) -> None:
    domain, proved = problem.domain, problem.findings.proved
    before = proved.get(problem)
    problem.forget()
    try:
        if domain.is_plausible(problem.fact):
            Search(problem).run(_WORK)
    finally:
        if before:
            proved.setdefault(problem, before)


def _by_step(context: Context, problem: Problem, step: Step) -> Theorem:
    try:
        if step.certify is None:
            raise UncertifiedError("the tactic gives no theorem")
        for need in step.needs:
            context.at(need.domain).show(need.fact)
        return follows(formula(problem.fact), step.certify(context, problem))
    except FAILURES as error:
        if getattr(error, "tactic", ""):
            raise
        if isinstance(error, CaseSplitError) and (found := _by_emptiness(context, problem)):
            return found
        raise UncertifiedError(f"{step.words}: {error}", step.tactic) from error


def _by_emptiness(context: Context, problem: Problem) -> Theorem | None:
    """The search may keep a sum whole where its range can be empty, but then it has no one normal form."""
    domain = problem.domain
    for total in (a for a in problem.expr.all_atoms if a.kind == Kind.SUM and a.args[2:]):
        filled = above(total.args[2] - total.args[1])
        if not (domain.holds(filled) or domain.holds(filled.opposite)):
            cases = {fact: problem.where(fact) for fact in (filled, filled.opposite)}
            with suppress(*FAILURES):
                if all(Search(case).run(_WORK) for case in cases.values()):
                    theorems = {formula(f): context.assuming(f).adopt(case) for f, case in cases.items()}
                    return by_cases(formula(problem.fact), theorems)
    return None


def _supported(context: Context, bounds: Bounds, fact: Fact, known: Fact, ratio: Rational) -> Theorem:
    """It is a multiple of a known fact, plus something whose range lies above 0."""
    rest = fact.expr - known.expr * ratio
    facts = bounds.facts_for(rest, fact.strict and not (ratio and known.strict))
    if not ratio:
        return context.conclude(fact, term_of(rest), facts)
    return context.conclude(fact, ratio * bounded(known.expr) + term_of(rest), [context.show(known), *facts])


def _nonzero_product(context: Context, fact: Fact) -> Theorem:
    """Were it 0, so would be its product with the inverses of its factors, which is 1."""
    number, parts = factors(fact.expr)
    zero = assume(formula(fact.opposite))
    inverse = product_of([raised(term_of(base), -k) for base, k in parts]) / number
    absurd = context.combine(equal(ONE_TERM, 0), bounded(fact.expr) * inverse, [zero])
    return by_contradiction(
        formula(fact), zero.conclusion, absurd, context.prove(Op(">", (ONE_TERM, ZERO_TERM)))
    )
