"""Assumptions about functions that make new tasks or hypotheses without end, such as mixtures.

If a formula can give each made element its risks, any world can be enlarged to have them all, and keeps its
own risks and best risks. A model that never applies these functions then need not list what they make.
"""

from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass, replace
from functools import lru_cache
from itertools import chain, combinations, islice, product
from typing import Any

from porcheck.kernel.formulas import at_most, between, conjunction, disjunction, equal, ite
from porcheck.kernel.operators import COMPARISONS, Type
from porcheck.kernel.terms import ONE, TRUE, ZERO, Call, Op, Term, Var, map_children, substitute, subterms
from porcheck.language.declarations import Assumption, Function
from porcheck.language.theory import Catalog
from porcheck.meaning.goals import Goal, Universal
from porcheck.prover.logic.background import as_requirement, called
from porcheck.prover.prove import Prover
from porcheck.runtime.budget import Budget

_HYPOTHESIS, _TASK = Var("#hypothesis", Type.HYPOTHESIS), Var("#task", Type.TASK)
_BEST = Op("best", (_TASK,))
_Formula = tuple[tuple[Var, ...], Term]  # for a risk, the first variable is its other argument
_MAX_EXTENSIONS = 16


@lru_cache(maxsize=16)
def without_makers(
    assumptions: tuple[Assumption, ...], applied: frozenset[str], catalog: Catalog, budget: Budget
) -> tuple[Assumption, ...]:
    """Any model of the result extends to one of the assumptions, with the same `applied` functions."""
    named = called(*(assumption.condition for assumption in assumptions)) - applied
    makers = [
        Call(name, function.type, tuple(replace(p, name=f"#{p.name}") for p in function.parameters))
        for name, function in catalog.functions.items()
        if name in named and any(_stated_risks(name, assumptions))
    ]
    if not makers:
        return assumptions
    bare, left = Prover(replace(catalog, assumptions={}), budget), list(assumptions)
    # A function that can be given a formula that suits every world is no obstacle.
    free = named - {made.name for made in makers}
    for group in _linked(left):
        names = called(*(assumption.condition for assumption in group))
        if names and names <= free & catalog.functions.keys() and _extends(group, None, bare):
            left = [assumption for assumption in left if assumption not in group]
    for kind in (Type.TASK, Type.HYPOTHESIS):
        alike = [made for made in makers if made.type == kind]
        for some in [alike] * (len(alike) > 1) + [[made] for made in alike]:
            if some[0].name in called(*(assumption.condition for assumption in left)):
                left = next(_without(some, left, bare), left)
    return tuple(left)


def unfolded(value: Any, catalog: Catalog) -> Any:
    """A term or a declaration, with each risk of a made element replaced by what it is assumed to equal."""
    if isinstance(value, Term):
        for assumption in catalog.assumptions.values():
            condition = assumption.condition
            for name in (
                sorted(called(condition)) if isinstance(condition, Op) and condition.op == "==" else ()
            ):
                for formula in islice(_stated_risks(name, [assumption]), 1):
                    value = _with_risks(value, name, formula)
        return value
    if isinstance(value, tuple):
        return tuple(unfolded(part, catalog) for part in value)
    if not is_dataclass(value) or isinstance(value, type):
        return value
    return replace(value, **{f.name: unfolded(getattr(value, f.name), catalog) for f in fields(value)})


def _without(makers: list[Call], assumptions: list[Assumption], bare: Prover) -> Iterator[list[Assumption]]:
    """By induction: what is kept may be used of older elements, and is owed of each new one."""
    catalog, kind, names = bare.catalog, makers[0].type, {made.name for made in makers}
    own = {name: [a for a in assumptions if name in called(a.condition)] for name in names}
    kept = [a for a in assumptions if not names & called(a.condition)]
    taking = {n for n, f in catalog.functions.items() if any(p.type == kind for p in f.parameters)}
    applying = [a for a in kept if taking & called(a.condition)]
    if not all(_is_definition(a, names, kind) for name in names for a in own[name]):
        return
    if not all(_extends(group, kind, bare) for group in _linked(applying)):
        return
    others = [as_requirement(a, catalog) for a in kept if a not in applying]
    # A map that turns small risks into large ones needs room for its largest, the image of the best.
    for ceiling in (ONE, 1 - _BEST) if kind == Type.HYPOTHESIS else (ONE,):
        room = Assumption("#room", (_HYPOTHESIS, _TASK), at_most(Op("risk", (_HYPOTHESIS, _TASK)), ceiling))
        smaller = kept + [room] * (ceiling != ONE)
        older = Prover(replace(catalog, assumptions={a.name: a for a in smaller}), bare.budget)
        if all(_can_be_added(made, own[made.name], others, ceiling, older) for made in makers):
            yield smaller


def _can_be_added(
    made: Call, own: list[Assumption], others: list[Universal], ceiling: Term, older: Prover
) -> bool:
    owed = [as_requirement(assumption, older.catalog).formula for assumption in own]
    for fact in others:
        places = [var for var in fact.variables if var.type == made.type]
        cases = islice(product(*((place, made) for place in places)), 1, None)
        owed += (substitute(fact.formula, dict(zip(places, case, strict=True))) for case in cases)
    for variables, risk in _stated_risks(made.name, own):
        floor = ZERO if made.type == Type.TASK else _BEST
        low, high = (substitute(end, {_TASK: variables[0]}) for end in (floor, ceiling))
        if not older.decide(Goal((), between(low, risk, high))):
            risk = Op("min", (Op("max", (risk, low)), high))
        goals = [_with_risks(term, made.name, (variables, risk)) for term in owed]
        if made.name not in called(*goals) and all(older.decide(Goal((), g)) for g in goals):
            return True
    return False


def _is_definition(assumption: Assumption, names: set[str], kind: Type) -> bool:
    """It speaks of no element of the type but what it is made from, so later ones cannot break it."""
    calls = [part for part in subterms(assumption.condition) if isinstance(part, Call) and part.name in names]
    return len(calls) == 1 and all(p in calls[0].args for p in assumption.parameters if p.type == kind)


def _linked(assumptions: list[Assumption]) -> list[list[Assumption]]:
    """In groups that share no function."""
    groups: list[list[Assumption]] = []
    for assumption in assumptions:
        names = called(assumption.condition)
        meeting = [group for group in groups if names & called(*(a.condition for a in group))]
        groups = [*(g for g in groups if g not in meeting), [*chain(*meeting), assumption]]
    return groups


def _extends(group: list[Assumption], kind: Type | None, bare: Prover) -> bool:
    """Whether its functions can get values at new elements of a type, or else at all, in any world."""
    catalog, names = bare.catalog, called(*(assumption.condition for assumption in group))
    functions = [catalog.functions[name] for name in sorted(names & catalog.functions.keys())]
    functions = [f for f in functions if not kind or any(p.type == kind for p in f.parameters)]
    for values in islice(product(*(_new_values(function, group) for function in functions)), _MAX_EXTENSIONS):
        formulas = {f.name: (f.parameters, value) for f, value in zip(functions, values, strict=True)}
        if all(bare.decide(_at_new_elements(a, kind, formulas, catalog)) for a in group):
            return True
    return False


def _at_new_elements(
    assumption: Assumption, kind: Type | None, formulas: dict[str, _Formula], catalog: Catalog
) -> Goal:
    def any_new(terms: Iterable[Term]) -> Term:
        each = (Call("#is new", Type.BOOL, (term,)) for term in terms if term.type == kind)
        return disjunction(*each) if kind else TRUE

    def extended(term: Term) -> Term:
        term = map_children(term, extended)
        if not (isinstance(term, Call) and term.name in formulas):
            return term
        variables, value = formulas[term.name]
        return ite(any_new(term.args), substitute(value, dict(zip(variables, term.args, strict=True))), term)

    return Goal((any_new(assumption.parameters),), extended(as_requirement(assumption, catalog).formula))


def _new_values(function: Function, assumptions: list[Assumption]) -> list[Term]:
    """A constant, a test for equal arguments, or for a relation, the least that is assumed."""
    pairs = [equal(a, b) for a, b in combinations(function.parameters, 2) if a.type == b.type]
    if function.type.is_number:
        return [ZERO, ONE, *(ite(same, 0, 1) for same in pairs)]
    if function.type != Type.BOOL:
        return [p for p in function.parameters if p.type == function.type]
    least = []
    for assumption in assumptions:
        match assumption.condition:
            case Op("implies", (premise, Call(function.name, _, args))) if not called(premise):
                names: dict[Var, Term] = {
                    arg: p for arg, p in zip(args, function.parameters, strict=True) if isinstance(arg, Var)
                }
                if {*assumption.parameters} <= {*names}:
                    fits = map(equal, function.parameters, (substitute(arg, names) for arg in args))
                    least.append(conjunction(substitute(premise, names), *fits))
    return [disjunction(*least), TRUE, *pairs]


def _stated_risks(name: str, assumptions: Iterable[Assumption]) -> Iterator[_Formula]:
    """Each term that a risk of the made element is compared to. Outside a guard, it copies an argument."""
    for condition in (assumption.condition for assumption in assumptions):
        guard = condition.args[0] if isinstance(condition, Op) and condition.op == "implies" else TRUE
        for part in subterms(condition):
            sides = (part.args, part.args[::-1]) if isinstance(part, Op) and part.op in COMPARISONS else ()
            for risk, value in sides:
                arguments = _arguments(risk, name)
                variables = tuple(dict.fromkeys(arg for arg in arguments if isinstance(arg, Var)))
                if arguments and variables == arguments and name not in called(value):
                    made = next(arg for arg in risk.children if arg != variables[0])
                    copied = next((var for var in variables[1:] if var.type == made.type), None)
                    copy = copied and risk.with_children(
                        tuple(copied if a == made else a for a in risk.children)
                    )
                    for formula in dict.fromkeys((ite(guard, value, copy or value), value)):
                        if {*formula.free_variables} <= {*variables} and name not in called(formula):
                            yield variables, formula


def _arguments(term: Term, name: str) -> tuple[Term, ...]:
    """Empty unless the term is the overall risk of something that the function makes."""
    if isinstance(term, Op) and term.op == "risk" and len(term.args) == 2:
        for made, other in (term.args, term.args[::-1]):
            if isinstance(made, Call) and made.name == name:
                return (other, *made.args)
    return ()


def _with_risks(term: Term, name: str, formula: _Formula) -> Term:
    if arguments := _arguments(term, name):
        return _with_risks(
            substitute(formula[1], dict(zip(formula[0], arguments, strict=True))), name, formula
        )
    return map_children(term, lambda child: _with_risks(child, name, formula))
