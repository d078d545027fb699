"""Whether a reduction says nothing, for all its parameters or for some (Proposition A.1).

It says something if at some parameters B's class, A's regime and A's learner class all have a member, and
every threshold in the regime has an image that some run at budget 0 misses. "Every threshold" is tried at
probes: the roots of the regime's comparisons, the thresholds whose image is as large as the objective can be,
and points between and beyond those. So `vacuous` is always proved, while a reduction that is trivial only at
some other threshold goes unreported.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from porcheck.model.logic import at_most, conjunction, conjuncts, disjunction, equal, implies, negation
from porcheck.model.paradigms import terms_of
from porcheck.model.terms import (
    BUDGET,
    FALSE,
    ONE,
    OUTPUT,
    ZERO,
    Item,
    Number,
    Role,
    StepValue,
    Term,
    Truth,
    Var,
    as_term,
    map_children,
    substitute,
    subterms,
)
from porcheck.obligations.objectives import coordinates
from porcheck.obligations.probes import at_point, extreme, flattened, hold_somewhere, probe_points
from porcheck.obligations.scopes import compiler_terms
from porcheck.obligations.setting import Setting
from porcheck.obligations.side import Side
from porcheck.obligations.wording import said
from porcheck.prover.goal import Goal, NoProof, Proof
from porcheck.prover.logic.background import bearing_on
from porcheck.prover.logic.consistency import contradiction
from porcheck.prover.logic.decide import Question
from porcheck.prover.logic.linear import folded
from porcheck.prover.logic.matching import Universal
from porcheck.prover.logic.session import Session
from porcheck.prover.logic.small_models import small_models

_PROBE_SIZE = 2


@dataclass(frozen=True)
class Vacuity:
    """`reason` is empty unless the reduction is vacuous; `doubt` says why that could not be told."""

    reason: str = ""
    assumptions: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    doubt: str = ""


@dataclass(frozen=True)
class _Need:
    """`formulas` can hold wherever the reduction is not vacuous for this `reason`.

    `suspect` is a condition on the parameters at which it may be.
    """

    reason: str
    formulas: tuple[Term, ...]
    suspect: Term = FALSE
    facts: tuple[Universal, ...] = ()


def vacuity(setting: Setting, session: Session) -> Vacuity:
    reduction, catalog = setting.reduction, setting.catalog
    needs = list(_needs(setting))
    relevant = bearing_on([*_written_terms(setting), *(f for need in needs for f in need.formulas)], catalog)
    if clash := contradiction(relevant, (), catalog, session.budget):
        return Vacuity("the assumptions contradict each other", clash)
    # With numbers for the sizes, sums and ranges are written out, and z3 finds a point far more easily.
    sizes: dict[Var, Term] = {p: as_term(_PROBE_SIZE) for p in reduction.parameters if p.type.is_integer}
    answer = _impossible(setting.given, needs, session, sizes)
    if sizes and (isinstance(answer, Proof) or answer.model is None):
        answer = _impossible(setting.given, needs, session)
    if isinstance(answer, Proof):
        for need in (_Need("the givens contradict each other", ()), *needs):
            if isinstance(alone := _impossible(setting.given, [need], session), Proof):
                return Vacuity(need.reason, alone.assumptions)
        reasons = "; ".join(need.reason for need in needs)
        return Vacuity(f"for all parameters, one of these holds: {reasons}", answer.assumptions)
    if clash := contradiction(relevant, setting.in_class, catalog, session.budget):
        return Vacuity(
            f"the assumptions contradict the givens or the class of {reduction.reduced.name}", clash
        )
    if answer.model is None and (small := _example(setting, setting.given, session)):
        answer = _impossible(setting.given, needs, session, small)
    conditions = (*setting.given, *(formula for need in needs[:-1] for formula in need.formulas))
    if (
        isinstance(answer, Proof)
        or answer.model is None
        or not hold_somewhere(conditions, answer.model.values)
    ):
        return Vacuity(doubt="found no parameters and environment that meet all its conditions")
    warnings = [*_narrowed(setting, session), *_partly_vacuous(setting, needs, session)]
    return Vacuity(warnings=(*warnings, *_hopeless(setting, session, sizes)))


def _written_terms(setting: Setting) -> Iterator[Term]:
    """Enough of the reduction to tell which declared functions it is about."""
    reduction = setting.reduction
    yield from (
        *setting.given,
        *reduction.solver.args,
        *reduction.reduced.args,
        *reduction.overhead,
        setting.cap,
    )
    yield from (assignment.value for assignment in (*reduction.embed, *reduction.threshold))
    yield from compiler_terms(reduction)
    for paradigm in (setting.solver.paradigm, setting.reduced.paradigm):
        yield from (
            *paradigm.require,
            *paradigm.learners,
            *paradigm.regime,
            *(o.term for o in paradigm.objectives),
        )
        yield from (term for step in paradigm.steps.values() for line in step.body for term in terms_of(line))


def _impossible(
    given: tuple[Term, ...], needs: list[_Need], session: Session, at: Mapping[Var, Term] | None = None
) -> Proof | NoProof:
    values = at or {}
    formulas = (
        substitute(formula, values) for formula in (*given, *(f for need in needs for f in need.formulas))
    )
    fixed = (equal(parameter, value) for parameter, value in values.items())
    facts = tuple(fact for need in needs for fact in need.facts)
    return session.prove(Goal((*fixed, *formulas), FALSE), facts)


def _needs(setting: Setting) -> Iterator[_Need]:
    solver, reduced = setting.solver, setting.reduced
    in_class = conjunction(*reduced.terms(reduced.paradigm.require))
    flat = (flattened(in_class, as_term(value)) for value in (0, 1, Fraction(1, 2)))
    yield _Need(f"the class of {reduced.paradigm.name} is empty", (in_class,), negation(disjunction(*flat)))
    for what, condition, role in (
        ("regime", conjunction(*setting.regime), Role.THRESHOLD),
        ("learner class", conjunction(*solver.terms(solver.paradigm.learners)), Role.ATTRIBUTE),
    ):
        somewhere = disjunction(
            *(at_point(condition, point, role) for point in probe_points([condition], role))
        )
        yield _Need(f"the {what} of {solver.paradigm.name} is empty", (condition,), negation(somewhere))
    yield _not_trivial(setting, in_class)


def _not_trivial(setting: Setting, in_class: Term) -> _Need:
    reduced, role = setting.reduced, Role.THRESHOLD
    idle = Side(reduced.label, reduced.paradigm, reduced.args, ZERO, {role: setting.reduction.threshold})
    regime, parts = conjunction(*setting.regime), list(coordinates(idle))
    met = conjunction(*(part.met for part in parts))
    ceilings = [(part, extreme(folded(part.term), largest=True)) for part in parts]
    tight = [equal(part.threshold, top) for part, ceiling in ceilings for top in (ceiling, ZERO, ONE) if top]
    sure = conjunction(
        *(part.for_all(at_most(top, part.threshold)) if top else FALSE for part, top in ceilings)
    )
    points = probe_points([regime, *tight], role)
    formulas, facts, suspects = [], [], []
    for number, point in enumerate(points):
        in_regime = folded(at_point(regime, point, role))
        if in_regime != FALSE:
            # Each threshold may be missed in a world and a run of its own.
            missed = _copied(conjunction(in_class, negation(at_point(met, point, role))), f"#{number}")
            formulas.append(implies(in_regime, missed))
            suspects.append(conjunction(in_regime, at_point(sure, point, role)))
            if any(isinstance(part, StepValue) for part in subterms(missed)):
                facts += [
                    Universal(
                        f.variables,
                        _copied(f.formula, f"#{number}"),
                        f.trigger and _copied(f.trigger, f"#{number}"),
                    )
                    for f in idle.facts()
                ]
    name = setting.solver.paradigm.name
    reason = f"some threshold of {name} maps to one that every hypothesis meets at budget 0"
    return _Need(reason, tuple(formulas), disjunction(*suspects), tuple(facts))


def _copied(term: Term, tag: str) -> Term:
    term = map_children(term, lambda child: _copied(child, tag))
    varies = (
        term == OUTPUT
        or isinstance(term, StepValue)
        or (isinstance(term, Var | Item) and term.role == Role.UNKNOWN)
    )
    return (
        replace(term, name=term.name + tag) if varies and isinstance(term, Var | Item | StepValue) else term
    )


def _partly_vacuous(setting: Setting, needs: list[_Need], session: Session) -> Iterator[str]:
    for need in needs:
        suspect = folded(need.suspect)
        where = {} if isinstance(suspect, Truth) else _example(setting, (*setting.given, suspect), session)
        if (
            where
            and _impossible(setting.given, [need], session, where)
            and not _impossible(setting.given, [], session, where)
        ):
            values = ", ".join(f"{parameter.name} = {said(value)}" for parameter, value in where.items())
            yield f"vacuous for some parameters: at {values}, {need.reason}"


def _hopeless(setting: Setting, session: Session, sizes: Mapping[Var, Term]) -> Iterator[str]:
    """Everything reduces to a paradigm that cannot be solved. That is true, but is usually a slip."""
    success = (*setting.in_class, *setting.regime, *(part.met for part in coordinates(setting.solver)))
    small = tuple(substitute(term, {**sizes, BUDGET: as_term(_PROBE_SIZE)}) for term in success)
    if all(session.prove(Goal(formulas, FALSE), calculus=False) for formulas in (small, success)):
        name = setting.solver.paradigm.name
        yield f"no run meets the objective of {name} in its regime, so there is no solver to use"


def _narrowed(setting: Setting, session: Session) -> Iterator[str]:
    wider = (*setting.reduction.given, *setting.reduced.given)
    conditions = list(conjuncts(*map(folded, setting.solver.given)))
    if not session.prove(Goal(wider, conjunction(*conditions))):
        extra = (c for n, c in enumerate(conditions) if not session.prove(Goal((*wider, *conditions[:n]), c)))
        narrower = conjunction(*extra)
        yield f"proved only where {said(narrower)}, which {setting.solver.paradigm.name} takes as given"


def _example(setting: Setting, formulas: tuple[Term, ...], session: Session) -> dict[Var, Term]:
    """Small values of the numeric parameters at which the formulas may hold."""
    parameters = [parameter for parameter in setting.reduction.parameters if parameter.type.is_number]
    question = Question(formulas, (), session.catalog, session.budget)
    sizes = tuple(parameter for parameter in parameters if parameter.type.is_integer)
    model = next(small_models(question, sizes), None) if parameters else None
    pairs = zip(parameters, model.values(parameters), strict=True) if model else ()
    return {parameter: Number(value) for parameter, value in pairs if isinstance(value, Fraction)}
