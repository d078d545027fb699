"""Whether a reduction says nothing, for all its parameters or for some (Proposition A.1).

It says something if at some parameters B's class, A's regime and A's learner class all have a member, and
every threshold in the regime has an image that some run at budget 0 misses. "Every threshold" is tried at test
points: the roots of the regime's comparisons, the thresholds whose image is as large as the objective can be,
and points between and beyond those. So `vacuous` is always proved, while a reduction that is trivial only at
some other threshold goes unreported.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice, permutations, product

from porcheck.model.logic import at_most, conjunction, disjunction, equal, implies, negation
from porcheck.model.paradigms import terms_of
from porcheck.model.terms import (
    COMPARISONS,
    FALSE,
    ONE,
    OUTPUT,
    TRUE,
    ZERO,
    Call,
    Item,
    Number,
    Op,
    Over,
    Role,
    StepValue,
    Term,
    Truth,
    Type,
    Var,
    as_term,
    map_children,
    substitute,
    subterms,
)
from porcheck.obligations.objectives import coordinates
from porcheck.obligations.setting import Setting
from porcheck.obligations.side import Side
from porcheck.obligations.wording import said
from porcheck.prover.goal import Goal, NoProof, Proof
from porcheck.prover.logic.background import bearing_on, defined
from porcheck.prover.logic.consistency import contradiction
from porcheck.prover.logic.decide import Question
from porcheck.prover.logic.linear import collected, folded
from porcheck.prover.logic.matching import Universal
from porcheck.prover.logic.session import Session
from porcheck.prover.logic.small_models import small_models

_MAX_POINTS = 48
_NEAR, _FAR = Fraction(1, 1000), 10**6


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
    answer = _impossible(setting.given, needs, session)
    if isinstance(answer, Proof):
        for need in (_Need("the givens contradict each other", ()), *needs):
            if isinstance(alone := _impossible(setting.given, [need], session), Proof):
                return Vacuity(need.reason, alone.assumptions)
        return Vacuity(
            "for all parameters, one of these holds: " + "; ".join(n.reason for n in needs),
            answer.assumptions,
        )
    if clash := contradiction(relevant, setting.in_class, catalog, session.budget):
        return Vacuity(
            f"the assumptions contradict the givens or the class of {reduction.reduced.name}", clash
        )
    if answer.model is None:
        return Vacuity(doubt="could not tell whether any parameters and environment meet the conditions")
    return Vacuity(warnings=(*_narrowed(setting, session), *_partly_vacuous(setting, needs, session)))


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
    for paradigm in (setting.solver.paradigm, setting.reduced.paradigm):
        yield from (
            *paradigm.require,
            *paradigm.learners,
            *paradigm.regime,
            *(o.term for o in paradigm.objectives),
        )
        yield from (term for step in paradigm.steps.values() for line in step.body for term in terms_of(line))


def _impossible(given: tuple[Term, ...], needs: list[_Need], session: Session) -> Proof | NoProof:
    formulas = tuple(formula for need in needs for formula in need.formulas)
    return session.prove(
        Goal((*given, *formulas), FALSE), tuple(fact for need in needs for fact in need.facts)
    )


def _needs(setting: Setting) -> Iterator[_Need]:
    solver, reduced = setting.solver, setting.reduced
    in_class = conjunction(*reduced.terms(reduced.paradigm.require))
    flat = (_flattened(in_class, as_term(value)) for value in (0, 1, Fraction(1, 2)))
    yield _Need(f"the class of {reduced.paradigm.name} is empty", (in_class,), negation(disjunction(*flat)))
    for what, condition, role in (
        ("regime", conjunction(*setting.regime), Role.THRESHOLD),
        ("learner class", conjunction(*solver.terms(solver.paradigm.learners)), Role.ATTRIBUTE),
    ):
        somewhere = disjunction(*(_at(condition, point, role) for point in _test_points([condition], role)))
        yield _Need(f"the {what} of {solver.paradigm.name} is empty", (condition,), negation(somewhere))
    yield _not_trivial(setting, in_class)


def _not_trivial(setting: Setting, in_class: Term) -> _Need:
    reduced, role = setting.reduced, Role.THRESHOLD
    idle = Side(reduced.label, reduced.paradigm, reduced.args, ZERO, {role: setting.reduction.threshold})
    regime, parts = conjunction(*setting.regime), list(coordinates(idle))
    met = conjunction(*(part.met for part in parts))
    ceilings = [(part, _extreme(folded(part.term), largest=True)) for part in parts]
    tight = [equal(part.threshold, top) for part, ceiling in ceilings for top in (ceiling, ZERO, ONE) if top]
    sure = conjunction(
        *(part.for_all(at_most(top, part.threshold)) if top else FALSE for part, top in ceilings)
    )
    points = _test_points([regime, *tight], role)
    formulas, facts, suspects = [], [], []
    for number, point in enumerate(points):
        in_regime = folded(_at(regime, point, role))
        if in_regime != FALSE:
            # Each threshold may be missed in a world and a run of its own.
            missed = _copied(conjunction(in_class, negation(_at(met, point, role))), f"#{number}")
            formulas.append(implies(in_regime, missed))
            suspects.append(conjunction(in_regime, _at(sure, point, role)))
            if any(isinstance(part, StepValue) for part in subterms(missed)):
                facts += [
                    Universal(
                        f.variables,
                        _copied(f.formula, f"#{number}"),
                        f.trigger and _copied(f.trigger, f"#{number}"),
                    )
                    for f in idle.facts()
                ]
    reason = f"some threshold of {setting.solver.paradigm.name} maps to one that every hypothesis meets at budget 0"
    return _Need(reason, tuple(formulas), disjunction(*suspects), tuple(facts))


def _test_points(conditions: list[Term], role: Role) -> list[dict[str, Term]]:
    """Values for the names of a role. All the members of an indexed threshold get the same one."""
    parts = list(subterms(*(_at(condition, {}, role) for condition in conditions)))
    names = [part for part in parts if isinstance(part, Var) and part.role == role]
    options = []
    for var in names:
        if not var.type.is_number:
            options.append([TRUE, FALSE] if var.type == Type.BOOL else [var])
            continue
        compared = (
            part.args
            for part in parts
            if isinstance(part, Op) and part.op in COMPARISONS and var in part.free_variables
        )
        roots = list(
            dict.fromkeys(
                filter(None, (_root(left - right, var) for left, right in compared if left.type.is_number))
            )
        )
        near = (low + (high - low) * _NEAR for low, high in permutations(roots, 2))
        beyond = (root + step for root in roots or [ZERO] for step in (_FAR, -1))
        values = [
            folded(Op("floor", (v,)) if var.type.is_integer else collected(v))
            for v in (*roots, *near, *beyond)
        ]
        options.append(list(dict.fromkeys(values)))
    points = (dict(zip((var.name for var in names), values, strict=True)) for values in product(*options))
    # The first condition is the one that a point must meet, and most points fail it by their numbers alone.
    return list(
        islice(
            (p for p in islice(points, _MAX_POINTS**2) if folded(_at(conditions[0], p, role)) != FALSE),
            _MAX_POINTS,
        )
    )


def _root(difference: Term, var: Var) -> Term | None:
    """Where a difference vanishes if it is linear in `var`. Any other value is harmless, as a test point."""
    at_zero, at_one = (folded(substitute(difference, {var: value})) for value in (ZERO, ONE))
    root = folded(collected(at_zero) / collected(at_zero - at_one))
    steady = all(v.role == Role.PARAMETER for v in root.free_variables)
    return root if steady and not any(isinstance(part, StepValue | Item) for part in subterms(root)) else None


def _at(condition: Term, point: dict[str, Term], role: Role) -> Term:
    """The condition at a point, where that is defined. Without a value, a member becomes a plain name."""

    def placed(term: Term) -> Term:
        if isinstance(term, Var | Item) and term.role == role:
            return point.get(term.name) or Var(term.name, term.type, role)
        return map_children(term, placed)

    naturals = (
        at_most(0, point[v.name])
        for v in condition.free_variables
        if v.type == Type.NAT and v.role == role and v.name in point
    )
    return conjunction(*map(defined, point.values()), *naturals, placed(condition))


def _extreme(term: Term, largest: bool) -> Term | None:
    """The largest or least value that an objective can take, by its form alone."""
    if all(var.role == Role.PARAMETER for var in term.free_variables) and not any(
        isinstance(p, StepValue | Item) for p in subterms(term)
    ):
        return term
    match term:
        case Op("risk" | "best"):
            return ONE if largest else ZERO
        case Over("mean"):
            return _extreme(term.body, largest)
        case Over("sum"):
            each = _extreme(term.body, largest)
            return each and each * Op("max", (ZERO, term.high - term.low + 1))
        case Op("+" | "*" | "min" | "max" | "ite" | "-" | "/" as op, args):
            args = args[1:] if op == "ite" else args
            found = [_extreme(arg, largest != (op in "-/" and n > 0)) for n, arg in enumerate(args)]
            known = tuple(part for part in found if part)
            return (
                Op(("max" if largest else "min") if op == "ite" else op, known)
                if len(known) == len(args)
                else None
            )
    return None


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


def _flattened(term: Term, value: Term) -> Term:
    """A class's condition, were every quantity of the environment equal to `value`, and every test true."""
    unknown = any(isinstance(part, Var | Item) and part.role == Role.UNKNOWN for part in subterms(term))
    atom = isinstance(term, Var | Item | Call) or (
        isinstance(term, Op) and not all(arg.type.is_number or arg.type == Type.BOOL for arg in term.args)
    )
    if unknown and atom:
        return value if term.type.is_number else TRUE
    return map_children(term, lambda child: _flattened(child, value))


def _partly_vacuous(setting: Setting, needs: list[_Need], session: Session) -> Iterator[str]:
    for need in needs:
        suspect = folded(need.suspect)
        if not isinstance(suspect, Truth) and (
            where := _example(setting, (*setting.given, suspect), session)
        ):
            if isinstance(_impossible((*setting.given, *where), [need], session), Proof):
                yield f"vacuous for some parameters: at {', '.join(map(_assigned, where))}, {need.reason}"


def _narrowed(setting: Setting, session: Session) -> Iterator[str]:
    wider = (*setting.reduction.given, *setting.reduced.given)
    narrower = folded(conjunction(*setting.solver.given))
    if narrower != TRUE and not session.prove(Goal(wider, narrower)):
        yield f"holds only where {said(narrower)}, which {setting.solver.paradigm.name} takes as given"


def _example(setting: Setting, formulas: tuple[Term, ...], session: Session) -> list[Term]:
    """Equations that fix the numeric parameters at a small point where the formulas may hold."""
    parameters = [parameter for parameter in setting.reduction.parameters if parameter.type.is_number]
    question = Question(formulas, (), session.catalog, session.budget)
    sizes = tuple(parameter for parameter in parameters if parameter.type.is_integer)
    model = next(small_models(question, sizes), None) if parameters else None
    values = model.values(parameters) if model else ()
    return [
        equal(p, Number(value))
        for p, value in zip(parameters, values, strict=False)
        if isinstance(value, Fraction)
    ]


def _assigned(equation: Term) -> str:
    return " = ".join(map(said, equation.children))
