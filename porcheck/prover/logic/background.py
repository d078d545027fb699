"""What the checker knows of the built-in functions and schedules, and which assumptions bear on a goal."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction

from porcheck.kernel.formulas import (
    at_most,
    between,
    conjunction,
    disjunction,
    equal,
    implies,
    less,
    negation,
)
from porcheck.kernel.operators import Type
from porcheck.kernel.smtlib import is_transcendental
from porcheck.kernel.terms import BINARY, Call, Op, Term, subterms
from porcheck.language.declarations import Assumption
from porcheck.language.evaluation import UndecidedError, UndefinedError, ball, evaluate
from porcheck.language.linear import collected
from porcheck.language.theory import Catalog
from porcheck.meaning.definedness import defined, schedule_conditions
from porcheck.meaning.goals import BEST_IS_ATTAINED, Universal, is_point_mass, point_of
from porcheck.prover.logic.closed_sums import PREFIX

_SCALE, _LARGEST_ENCLOSED = 10**8, 10**6


def built_in_facts(terms: Iterable[Term], catalog: Catalog) -> Iterator[Term]:
    """Facts about these terms, which must have no bound variable."""
    known = list(terms)
    # Naming one that the goal leaves free would tie the hands of the search for a counterexample.
    has_overall_risks = any(isinstance(t, Op) and t.op in ("risk", "best") and len(t.args) < 3 for t in known)
    sums: dict[tuple[Term, ...], dict[Term, None]] = {}
    for term in known:
        match term:
            case Op("risk", (_, task)):
                yield _risk_range(term, task)
            case Op("risk", (hypothesis, task, number)) if has_overall_risks:
                yield from _conditional_risk_facts(hypothesis, task, number)
            case Op("risk" | "best"):
                yield between(0, term, 1)
            case Op("dirac", (task,)):
                yield conjunction(is_point_mass(term), equal(point_of(term), task))
            case Call(name, args=(index, parts, whole)) if name.removeprefix(PREFIX) in catalog.schedules:
                schedule = Call(name.removeprefix(PREFIX), Type.NAT)
                ends = sums.setdefault((schedule, parts, whole), {})
                ends[index] = None
                if name == schedule.name:
                    ends[collected(index - 1)] = None
            case _ if is_transcendental(term) and not term.free_variables:
                yield from _enclosed(term)
    for (named, parts, whole), ends in sums.items():
        assert isinstance(named, Call)
        yield _schedule_facts(named.name, parts, whole, list(ends))
    if any(isinstance(term, Op) and term.op in ("flip", "binary") for term in known):
        yield from _label_facts([term for term in known if term.type == Type.LABEL])


def _risk_range(risk: Term, task: Term) -> Term:
    return conjunction(at_most(0, Op("best", (task,))), between(Op("best", (task,)), risk, 1))


def _conditional_risk_facts(hypothesis: Term, task: Term, number: Term) -> Iterator[Term]:
    """An input's mass may be as small as need be, so only a risk of 0 or 1 says anything of it."""
    overall, local = Op("risk", (hypothesis, task)), Op("risk", (hypothesis, task, number))
    has_mass = Call("#has mass", Type.BOOL, (task, number))
    yield conjunction(between(0, local, 1), _risk_range(overall, task))
    yield implies(disjunction(negation(has_mass), equal(overall, 0)), equal(local, 0))
    yield implies(conjunction(has_mass, equal(overall, 1)), equal(local, 1))


def best_is_attained(assumptions: Iterable[Assumption]) -> tuple[Universal, ...]:
    """What is assumed of every hypothesis holds of a best one, though no term may name it."""
    if not any(p.type == Type.HYPOTHESIS for assumption in assumptions for p in assumption.parameters):
        return ()
    return (BEST_IS_ATTAINED,)


def _enclosed(constant: Term) -> Iterator[Term]:
    """Two close fractions around a constant such as exp(1/2), by interval arithmetic."""
    with suppress(UndefinedError, UndecidedError):
        value = ball(evaluate(constant, {}))
        if abs(value) < _LARGEST_ENCLOSED:
            middle = Fraction(round(float(value) * _SCALE), _SCALE)
            low, high = middle - Fraction(1, _SCALE), middle + Fraction(1, _SCALE)
            if ball(low) < value < ball(high):
                yield conjunction(less(low, constant), less(constant, high))
        elif value > _LARGEST_ENCLOSED:
            yield less(_LARGEST_ENCLOSED, constant)


def _schedule_facts(name: str, parts: Term, whole: Term, ends: list[Term]) -> Term:
    """Running totals rise from 0 to the whole. Outside 1..n, where a part is undefined, it counts as 0."""

    def up_to(index: Term) -> Term:
        return Call(PREFIX + name, Type.NAT, (index, parts, whole))

    facts = []
    for index in ends:
        facts.append(at_most(up_to(index), whole))
        facts.append(implies(at_most(index, 0), equal(up_to(index), 0)))
        facts.append(implies(at_most(parts, index), equal(up_to(index), whole)))
        for other in (other for other in ends if other != index):
            facts.append(implies(at_most(other, index), at_most(up_to(other), up_to(index))))
            step = equal(up_to(index), up_to(other) + Call(name, Type.NAT, (index, parts, whole)))
            facts.append(implies(equal(other + 1, index), step))
    return implies(conjunction(less(0, parts), at_most(0, whole)), conjunction(*facts))


def _label_facts(labels: list[Term]) -> Iterator[Term]:
    for label in labels:
        if isinstance(label, Op) and label.op == "flip":
            yield implies(BINARY, negation(equal(label, label.args[0])))
    if labels:
        one, other = labels[0], Op("flip", (labels[0],))
        either = (disjunction(equal(label, one), equal(label, other)) for label in labels[1:])
        yield implies(BINARY, conjunction(negation(equal(one, other)), *either))


def as_requirement(assumption: Assumption, catalog: Catalog) -> Universal:
    """What a model must meet. It is not excused by a total that only might diverge."""
    guard = defined(assumption.condition, lambda term: schedule_conditions(term, catalog))
    return Universal(assumption.parameters, implies(guard, assumption.condition))


def where_defined(fact: Term) -> Term:
    """The calculus takes a hypothesis to be defined, so a fact that the goal does not state needs this."""
    return implies(defined(fact), fact)


def called(*terms: Term) -> frozenset[str]:
    """The declared functions, constants and schedules in them."""
    names = (part.name.removeprefix(PREFIX) for part in subterms(*terms) if isinstance(part, Call))
    return frozenset(name for name in names if not name.startswith("#"))


def bearing_on(terms: Iterable[Term], catalog: Catalog) -> list[Assumption]:
    """The assumptions linked to these terms by a function or a schedule, and those that use none, by name."""

    def functions(*parts: Term) -> set[str]:
        return {*catalog.functions, *catalog.schedules} & called(*parts)

    if not catalog.assumptions:
        return []
    terms = tuple(terms)
    uses = {name: functions(a.condition) for name, a in sorted(catalog.assumptions.items())}
    # An assumption such as best(D) <= c can bear on a goal that does not name the constant c.
    reached = functions(*terms)
    built_in = _speak_of_risk(*terms)
    for name, used in uses.items():
        constants_only = not any(f in catalog.schedules or catalog.functions[f].parameters for f in used)
        if constants_only and built_in and _speak_of_risk(catalog.assumptions[name].condition):
            reached |= used
    while more := {f for used in uses.values() if used & reached for f in used} - reached:
        reached |= more
    return [catalog.assumptions[name] for name, used in uses.items() if used <= reached]


def shaping_the_world(terms: Iterable[Term], catalog: Catalog) -> list[Assumption]:
    """With those that limit the risks through a map of hypotheses or tasks, which the terms need not name."""

    def limits_risks(condition: Term) -> bool:
        calls = (part for part in subterms(condition) if isinstance(part, Call) and part.args)
        return _speak_of_risk(condition) and not any(c.type.is_number or c.type == Type.BOOL for c in calls)

    limits = filter(limits_risks, (assumption.condition for assumption in catalog.assumptions.values()))
    return bearing_on((*terms, *limits), catalog)


def _speak_of_risk(*terms: Term) -> bool:
    return any(isinstance(part, Op) and part.op in ("best", "risk") for part in subterms(*terms))
