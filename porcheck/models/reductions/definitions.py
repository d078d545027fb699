"""Formulas for declared functions that meet the assumptions about them, for when a few values will not do."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product

from porcheck.kernel.formulas import conjuncts, equal
from porcheck.kernel.operators import COMPARISONS, Type
from porcheck.kernel.smtlib import symbol_of
from porcheck.kernel.terms import FALSE, ONE, TRUE, ZERO, Call, Op, Term, Var, as_term, substitute, subterms
from porcheck.language.declarations import Assumption, Function
from porcheck.meaning.goals import Goal
from porcheck.models.consistency import contradiction
from porcheck.prover.logic.background import as_requirement, bearing_on
from porcheck.prover.logic.closed_sums import replaced
from porcheck.prover.prove import Prover, Reach

_MAX_CANDIDATES = 30
_SMALL = as_term(Fraction(1, 100))


def recursive_functions(assumptions: Iterable[Assumption], session: Prover) -> set[str]:
    """Those that an assumption ties to a value elsewhere, as in f(n + 1) > f(n). Instances never catch up."""
    found: set[str] = set()
    for assumption in assumptions:
        calls = [c for c in subterms(assumption.condition) if isinstance(c, Call) and c.free_variables]
        shifted = (
            arg.type.is_number and arg.free_variables
            for call in calls
            for arg in call.args
            if isinstance(arg, Op) or (isinstance(arg, Call) and arg.name == call.name)
        )
        if assumption.parameters and calls[1:]:
            found.update(
                call.name for call in (calls if any(shifted) else _stepping(assumption, calls, session))
            )
    return found & {*session.catalog.functions}


def _stepping(assumption: Assumption, calls: list[Call], session: Prover) -> list[Call]:
    """With integer values, `a < b implies f(a) < f(b)` and `f(prune(g)) < f(g)` are recursions too.

    What every constant meets is not one.
    """
    along_a_chain = {c.name for c in calls for arg in c.args if arg.type.is_number or isinstance(arg, Call)}
    varying = [
        call
        for call in calls
        if call.type.is_integer
        and call.name in along_a_chain
        and any(other.name == call.name and other != call for other in calls)
    ]
    constants: dict[Term, Term] = {call: Var(f"#constant {call.name}", call.type) for call in varying}
    flat = replaced(as_requirement(assumption, session.catalog).formula, constants)
    return varying if varying and not session.decide(Goal((), flat)) else []


def with_definitions(names: Iterable[str], session: Prover) -> Iterator[Prover]:
    """Sessions that define these functions so that each assumption about them alone is a theorem."""
    catalog = session.catalog
    functions = [catalog.functions[name] for name in sorted(names)]
    calls = [Call(function.name, function.type, function.parameters) for function in functions]
    about = [a for a in catalog.assumptions.values() if _symbols(a.condition) & _symbols(*calls)]
    owed = [a for a in about if _symbols(a.condition) <= _symbols(*calls)]

    def assuming(definitions: tuple[Assumption, ...], without: list[Assumption]) -> Prover:
        kept = (a for a in catalog.assumptions.values() if a not in without)
        return Prover(
            replace(catalog, assumptions={a.name: a for a in (*kept, *definitions)}),
            session.budget,
            Reach.ALL,
        )

    for definitions in islice(product(*(_candidates(f, about) for f in functions)), _MAX_CANDIDATES):
        bare, whole = assuming(definitions, about), assuming(definitions, owed)
        if all(bare.prove(Goal((), as_requirement(a, catalog).formula)) for a in owed) and not contradiction(
            bearing_on(calls, whole.catalog), (), whole.catalog, session.budget
        ):
            yield whole


def _symbols(*terms: Term) -> set[object]:
    """The functions that are applied in them, built in or declared."""
    return {symbol_of(part) for part in subterms(*terms) if part.children} - {None}


def _candidates(function: Function, assumptions: list[Assumption]) -> list[Assumption]:
    """The bounds that the assumptions put on it, and a few plain functions of its first number."""
    bodies = [bound for a in assumptions for bound in stated_bounds(function, a.condition)]
    rising = []
    for x in islice((p for p in function.parameters if p.type.is_number), 1):
        rising = [x + bound for bound in bodies if bound.type.is_number]
        bodies += [x, 2 * x, x / 2, x + _SMALL, x + 1, 1 / (1 + Op("abs", (x,))), as_term(2) ** x]
    bodies += [TRUE, FALSE] if function.type == Type.BOOL else [ZERO, _SMALL, ONE, *rising]
    bodies += function.parameters
    call = Call(function.name, function.type, function.parameters)
    return [
        Assumption(f"#{function.name}", function.parameters, equal(call, body))
        for body in dict.fromkeys(bodies)
        if body.type.within(function.type)
    ]


def stated_bounds(function: Function, condition: Term) -> Iterator[Term]:
    """What the condition compares the function to, in its own parameters and declared constants."""
    for part in conjuncts(condition):
        match part:
            case Op("implies", (_, conclusion)):
                yield from stated_bounds(function, conclusion)
            case Op(op, (left, right)) if op in COMPARISONS:
                for call, bound in ((left, right), (right, left)):
                    if isinstance(call, Call) and call.name == function.name:
                        pairs = zip(call.args, function.parameters, strict=True)
                        names: dict[Var, Term] = {arg: own for arg, own in pairs if isinstance(arg, Var)}
                        # A bound that applies a function might define this one in a circle.
                        if {*bound.free_variables} <= {*names} and not _symbols(bound):
                            yield substitute(bound, names)
