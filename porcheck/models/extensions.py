"""Assumptions about functions that make new tasks or hypotheses without end, such as mixtures.

If a formula can give each made element its risks, any world can be enlarged to have them all, and keeps its
own risks and best risks. A model that never applies these functions then need not list what they make.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from porcheck.kernel.formulas import at_most
from porcheck.kernel.operators import COMPARISONS, Type
from porcheck.kernel.terms import ONE, ZERO, Call, Op, Term, Var, map_children, substitute, subterms
from porcheck.language.declarations import Assumption
from porcheck.language.theory import Catalog
from porcheck.meaning.goals import Goal
from porcheck.prover.logic.background import as_requirement, called
from porcheck.prover.prove import Prover
from porcheck.runtime.budget import Budget

_HYPOTHESIS, _TASK = Var("#hypothesis", Type.HYPOTHESIS), Var("#task", Type.TASK)
_BEST = Op("best", (_TASK,))
_Formula = tuple[
    tuple[Var, ...], Term
]  # the other argument of the risk and the function's own, then the risk


@lru_cache(maxsize=16)
def without_makers(catalog: Catalog, applied: frozenset[str], budget: Budget) -> Catalog:
    """Any model of the result extends to one of the catalog, with the same `applied` functions."""
    for function in catalog.functions.values():
        if function.type in (Type.TASK, Type.HYPOTHESIS) and function.name not in applied:
            made = Call(
                function.name,
                function.type,
                tuple(replace(p, name=f"#{p.name}") for p in function.parameters),
            )
            catalog = next(_without(made, catalog, budget), catalog)
    return catalog


def _without(made: Call, catalog: Catalog, budget: Budget) -> Iterator[Catalog]:
    """By induction: what is kept may be used of older elements, and is owed of the new one."""
    own = [a for a in catalog.assumptions.values() if made.name in called(a.condition)]
    kept = [a for a in catalog.assumptions.values() if a not in own]
    owed = [as_requirement(a, catalog).formula for a in own]
    for assumption in kept:
        if not any(isinstance(part, Call) and part.args for part in subterms(assumption.condition)):
            required = as_requirement(assumption, catalog).formula
            places = [p for p in assumption.parameters if p.type == made.type]
            owed += [substitute(required, {place: made}) for place in places]
    floor = ZERO if made.type == Type.TASK else _BEST
    for variables, risk in _stated_risks(made.name, own):
        # A map that turns small risks into large ones needs room for its largest, the image of the best.
        for ceiling in (ONE, 1 - _BEST) if made.type == Type.HYPOTHESIS else (ONE,):
            limited = Op("min", (Op("max", (risk, floor)), ceiling))
            formula = variables, substitute(limited, {_TASK: variables[0]})
            room = Assumption(
                "#room", (_HYPOTHESIS, _TASK), at_most(Op("risk", (_HYPOTHESIS, _TASK)), ceiling)
            )
            smaller = replace(catalog, assumptions={a.name: a for a in kept + [room] * (ceiling != ONE)})
            goals = [_with_risks(term, made.name, formula) for term in owed]
            if made.name not in called(*goals) and all(
                Prover(smaller, budget).decide(Goal((), g)) for g in goals
            ):
                yield smaller


def _stated_risks(name: str, assumptions: list[Assumption]) -> Iterator[_Formula]:
    """Each term that a risk of the made element is compared to."""
    for part in subterms(*(assumption.condition for assumption in assumptions)):
        if isinstance(part, Op) and part.op in COMPARISONS:
            for risk, value in (part.args, part.args[::-1]):
                arguments = _arguments(risk, name)
                variables = tuple(dict.fromkeys(arg for arg in arguments if isinstance(arg, Var)))
                is_general = arguments and variables == arguments and {*value.free_variables} <= {*variables}
                if is_general and name not in called(value):
                    yield variables, value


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
