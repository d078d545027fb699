"""Whether a reduction says nothing, for all its parameters or for some (Proposition A.1).

Both answers are shown: `needs` proves that it says nothing, and `substance` that it says something.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice

from porcheck.model.logic import conjunction, conjuncts, negation
from porcheck.model.paradigms import terms_of
from porcheck.model.terms import (
    BUDGET,
    FALSE,
    Number,
    Term,
    Truth,
    Var,
    as_term,
)
from porcheck.obligations.needs import Need, impossible, needs_of
from porcheck.obligations.objectives import coordinates
from porcheck.obligations.probes import Point
from porcheck.obligations.scopes import compiler_terms
from porcheck.obligations.setting import Setting
from porcheck.obligations.substance import substance
from porcheck.obligations.wording import said
from porcheck.prover.goal import Goal, NoProof, Proof
from porcheck.prover.logic.atoms import at_values
from porcheck.prover.logic.background import bearing_on
from porcheck.prover.logic.consistency import contradiction
from porcheck.prover.logic.decide import Question
from porcheck.prover.logic.examples import written_out
from porcheck.prover.logic.linear import folded
from porcheck.prover.logic.session import Session
from porcheck.prover.logic.small_models import small_models

_PROBE_SIZE = 2
_ROUNDS = 3
_LEAST_TRIED = 2
_LARGE_SIZES = (16, 10**6)


@dataclass(frozen=True)
class Vacuity:
    """`reason` is empty unless the reduction is vacuous; `doubt` says why that could not be told."""

    reason: str = ""
    assumptions: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    doubt: str = ""


def vacuity(setting: Setting, session: Session) -> Vacuity:
    needs = list(needs_of(setting, ()))
    terms = [*_written_terms(setting), *(formula for need in needs for formula in need.formulas)]
    relevant = bearing_on(terms, setting.catalog)
    if clash := contradiction(relevant, (), setting.catalog, session.budget):
        return Vacuity("the assumptions contradict each other", clash)
    # With numbers for the sizes, sums and ranges are written out, and z3 finds a point far more easily.
    sizes: dict[Term, Term] = dict.fromkeys(_sizes(setting), as_term(_PROBE_SIZE))
    first = substance(setting, sizes, (negation(needs[-1].suspect),), session)
    found = Vacuity() if first.shown else _searched(setting, [first.probe] if first.probe else [], session)
    if found.reason:
        return found
    if clash := contradiction(relevant, setting.in_class, setting.catalog, session.budget):
        name = setting.reduction.reduced.name
        return Vacuity(f"the assumptions contradict the givens or the class of {name}", clash)
    if found.doubt:
        return found
    warnings = [*_narrowed(setting, session), *_partly_vacuous(setting, needs, session)]
    return Vacuity(warnings=(*warnings, *_hopeless(setting, session, sizes)))


def _searched(setting: Setting, probes: list[Point], session: Session) -> Vacuity:
    """A threshold that spoils some parameters may spoil them all, and if not, it points to better ones."""
    for number in range(_ROUNDS):
        needs = list(needs_of(setting, probes))
        if number:
            needs = [replace(need, formulas=tuple(map(written_out, need.formulas))) for need in needs]
        if isinstance(answer := impossible(setting.given, needs, session), Proof):
            return _explained(setting, needs, answer, session)
        known = len(probes)
        for sizes in _promising_sizes(setting, answer, session, widely=not number):
            found = substance(setting, sizes, needs[-1].formulas, session)
            if found.shown:
                return Vacuity()
            if found.probe and found.probe not in probes:
                probes = [*probes, found.probe]
        if number and len(probes) == known:
            break
    if probes:
        where = ", ".join(f"{name} = {said(value)}" for name, value in probes[0].items())
        return Vacuity(doubt=f"a threshold such as {where} may map to one that every hypothesis meets")
    return Vacuity(doubt="found no parameters at which its conditions can be met and no image is trivial")


def _promising_sizes(
    setting: Setting, possible: NoProof, session: Session, widely: bool
) -> list[dict[Term, Term]]:
    """Those at which z3 met the needs and, `widely`, the least that the givens allow and some large ones."""
    names = _sizes(setting)
    if not names:
        return [{}]
    found = [possible.model.exact_values(names)] if possible.model else []
    if widely:
        question = Question(setting.given, (), session.catalog, session.budget)
        found += [model.exact_values(names) for model in islice(small_models(question, names), _LEAST_TRIED)]
        found += [dict.fromkeys(names, as_term(size)) for size in (_PROBE_SIZE, *_LARGE_SIZES)]
    return [sizes for number, sizes in enumerate(found) if sizes not in found[:number]]


def _explained(setting: Setting, needs: list[Need], together: Proof, session: Session) -> Vacuity:
    for need in (Need("the givens contradict each other", ()), *needs):
        if isinstance(alone := impossible(setting.given, [need], session), Proof):
            return Vacuity(need.reason, alone.assumptions)
    reasons = "; ".join(need.reason for need in needs)
    return Vacuity(f"for all parameters, one of these holds: {reasons}", together.assumptions)


def _sizes(setting: Setting) -> tuple[Var, ...]:
    return tuple(parameter for parameter in setting.reduction.parameters if parameter.type.is_integer)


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


def _partly_vacuous(setting: Setting, needs: list[Need], session: Session) -> Iterator[str]:
    for need in needs:
        suspect = folded(need.suspect)
        where = {} if isinstance(suspect, Truth) else _example(setting, (*setting.given, suspect), session)
        if (
            where
            and impossible(setting.given, [need], session, where)
            and not impossible(setting.given, [], session, where)
        ):
            values = ", ".join(f"{parameter.name} = {said(value)}" for parameter, value in where.items())
            yield f"vacuous for some parameters: at {values}, {need.reason}"


def _hopeless(setting: Setting, session: Session, sizes: Mapping[Term, Term]) -> Iterator[str]:
    """Everything reduces to a paradigm that cannot be solved. That is true, but is usually a slip."""
    success = (*setting.in_class, *setting.regime, *(part.met for part in coordinates(setting.solver)))
    small = tuple(at_values(term, {**sizes, BUDGET: as_term(_PROBE_SIZE)}) for term in success)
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
    model = next(small_models(question, _sizes(setting)), None) if parameters else None
    pairs = zip(parameters, model.values(parameters), strict=True) if model else ()
    return {parameter: Number(value) for parameter, value in pairs if isinstance(value, Fraction)}
