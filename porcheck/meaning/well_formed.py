"""A paradigm is well formed: its terms are defined, its indices in range, and no run costs more than M.

Definedness goes by induction on time. Each statement is checked knowing only what holds of the values
before it, so a value cannot vouch for its own law.
"""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from porcheck.kernel.formulas import added, at_most, between, conjunction, implies
from porcheck.kernel.terms import BUDGET, TRUE, ZERO, Role, StepValue, Term, substitute
from porcheck.language.paradigms import Charge, terms_of, where_of
from porcheck.language.theory import Catalog
from porcheck.meaning import definedness
from porcheck.meaning.definedness import Extra, call_conditions, defined, has_a_law, has_value, is_defined
from porcheck.meaning.goals import Universal
from porcheck.meaning.labels import Context, Labelled, scoped
from porcheck.meaning.objectives import coordinates
from porcheck.meaning.side import Instance, Side, Time, before, instance_of


def givens_defined(given: tuple[Term, ...], args: tuple[Term, ...], catalog: Catalog) -> Iterator[Labelled]:
    """Any one `given` that is defined and false excludes the parameters, whatever the others are."""
    extra = partial(call_conditions, catalog=catalog)
    not_excluded = tuple(implies(has_value(condition, catalog), condition) for condition in given)
    for number, condition in enumerate(given):
        others = Context((*not_excluded[:number], *not_excluded[number + 1 :]))
        yield others.goal("given", is_defined(extra, condition), condition)
    yield from (Context(not_excluded).goal("argument", is_defined(extra, arg), arg) for arg in args)


def terms_defined(side: Side, given: Context, catalog: Catalog) -> Iterator[Labelled]:
    """The side has its own unknowns, thresholds and budget."""
    paradigm, extra = side.paradigm, _conditions(side, catalog)
    for role, names in ((Role.UNKNOWN, paradigm.unknowns), (Role.THRESHOLD, paradigm.thresholds)):
        for name, place in names.items():
            ends = (end for pair in side.shape(role, name) for end in pair)
            yield given.goal("range", is_defined(extra, *ends), place or paradigm, name)
    for clause in ("require", "learners", "regime"):
        context = given
        for written in getattr(paradigm, clause):
            yield context.goal("clause", is_defined(extra, side.term(written)), written, clause)
            context = context.meeting(side.term(written))
    known = given.meeting(*side.terms(paradigm.require))
    for name, step in paradigm.steps.items():
        instance, context = side.instance(name), known
        for index, (low, high) in zip(instance.indices, side.ends(instance), strict=True):
            yield context.goal("range", is_defined(extra, low, high), step, name)
            context = context.meeting(between(low, index, high))
        for position, statement in enumerate(step.body):
            now, terms = side.time(instance, position), side.terms(terms_of(statement), instance)
            fine = is_defined(_conditions(side, catalog, now), *terms)
            if (fine := conjunction(fine, has_a_law(statement, terms))) != TRUE:
                so_far = context.where(facts=_run(side, now), at=(instance,))
                yield so_far.goal("statement", fine, statement, name)
            if (where := side.term(where_of(statement), instance)) != TRUE:
                then = side.time(instance, position + 1)
                so_far = context.where(facts=(*side.facts(then), *side.wheres(until=now)), at=(instance,))
                fine = is_defined(_conditions(side, catalog, then), where)
                yield so_far.goal("statement", fine, statement, name)
    for objective, coordinate in zip(paradigm.objectives, coordinates(side), strict=True):
        context = known
        if (over := coordinate.range) and over.var.type.is_number:
            yield context.goal("objective range", is_defined(extra, over.low, over.high), objective)
            context = context.meeting(between(over.low, over.var, over.high))
        fine = TRUE
        for condition in reversed(definedness.needed(coordinate.term, extra)):
            # At the mean of an empty range the objective is not met, and nothing more is evaluated.
            join = implies if condition.fault == definedness.EMPTY_MEAN else conjunction
            fine = join(condition.formula, fine)
        yield context.where(facts=_run(side)).goal("objective", fine, objective)


def _run(side: Side, until: Time | None = None) -> tuple[Universal, ...]:
    return (*side.facts(until), *side.wheres(until=until))


def _conditions(side: Side, catalog: Catalog, now: Time | None = None) -> Extra:
    def extra(term: Term) -> Iterator[tuple[Term, str]]:
        yield from call_conditions(term, catalog)
        yield from side.in_range(term)
        if isinstance(term, StepValue):
            instance = instance_of(term)
            made = side.time(instance, side.made_at(instance.step, term.name))
            earlier = before(made, now) if now else TRUE
            if not (now and made[:-1] == now[:-1] and earlier == TRUE):  # The running instance exists.
                yield conjunction(side.exists(instance), earlier), "no such value yet"

    return extra


def charge(side: Side, instance: Instance) -> Term:
    body = side.paradigm.steps[instance.step].body
    return added(side.term(line.amount, instance) for line in body if isinstance(line, Charge))


def cost(side: Side, given: Context, ceilings: Mapping[str, Any]) -> Iterator[Labelled]:
    """`ceilings` may give, for a step, a term in its indices that its charge never exceeds."""
    known = given.meeting(*side.terms(side.paradigm.require)).where(facts=_run(side))

    def ceiling(instance: Instance) -> Term:
        if instance.step not in ceilings:
            return charge(side, instance)
        variables = side.instance(instance.step).variables
        indices = dict(zip(variables, instance.indices, strict=True))
        return substitute(scoped(ceilings[instance.step], variables), indices)

    charged = [at for at in map(side.instance, side.paradigm.steps) if charge(side, at) != ZERO]
    for instance in charged:
        if instance.step in ceilings:
            within = at_most(charge(side, instance), ceiling(instance))
            yield known.meeting(side.exists(instance)).goal("cost", within, side.paradigm)
    exact = added(side.sum_over(instance.step, partial(charge, side)) for instance in charged)
    bound = added(side.sum_over(instance.step, ceiling) for instance in charged)
    yield known.knowing(defined(exact)).goal("cost", at_most(bound, BUDGET), side.paradigm)
