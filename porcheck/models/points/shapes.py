"""Formulas with unknown coefficients, for the functions that no table and one other value can stand for.

Each has a value of the function's type at all arguments, whatever its coefficients are.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, count

from porcheck.kernel.formulas import added, at_most, conjuncts, ite
from porcheck.kernel.operators import COMPARISONS, Type
from porcheck.kernel.smtlib import symbol_of
from porcheck.kernel.terms import ONE, ZERO, Call, Op, Term, Var, as_term, substitute, subterms
from porcheck.language.declarations import Assumption, Function
from porcheck.language.theory import Catalog
from porcheck.meaning.definedness import defined, may_diverge
from porcheck.prover.logic.background import called

_MAX_BOUNDS = 3


@dataclass(frozen=True)
class Shape:
    parameters: tuple[Var, ...]
    body: Term

    def at(self, arguments: Sequence[Term]) -> Term:
        return substitute(self.body, dict(zip(self.parameters, arguments, strict=True)))


Shapes = dict[str, Shape]
_Basis = Callable[[list[Var]], list[Term]]


def _size(x: Term) -> Term:
    return x if x.type == Type.NAT else Op("abs", (x,))


_BASES: tuple[_Basis, ...] = (
    lambda xs: [],
    lambda xs: [*xs],
    lambda xs: [*xs, *(x * y for x, y in combinations_with_replacement(xs, 2))],
    lambda xs: [*xs, *map(_size, (*xs, *(x - y for x, y in combinations(xs, 2))))],
    lambda xs: [Op("min", (Op("max", (x, ZERO)), ONE)) for x in xs] + [x / (1 + _size(x)) for x in xs],
    lambda xs: [as_term(2) ** x for x in xs],
    lambda xs: [as_term(Fraction(1, 2)) ** x for x in xs],
    lambda xs: [Op("factorial", (x,)) if x.type == Type.NAT else Op("exp", (x,)) for x in xs],
)
PLAIN = 2  # how many of the first choices are constant or linear


def choices(assumptions: Sequence[Assumption], catalog: Catalog) -> Iterator[Shapes]:
    """For the schedules and the functions of numbers in the assumptions, the simplest first."""
    names = sorted(called(*(assumption.condition for assumption in assumptions)))
    functions = [catalog.functions[name] for name in names if name in catalog.functions]
    functions = [f for f in functions if any(p.type.is_number for p in f.parameters)]
    schedules = {name: _even_split() for name in names if name in catalog.schedules}
    bounds = {f.name: _total_bounds(f, assumptions) for f in functions}
    plans: list[tuple[_Basis | None, int | None]] = [(basis, None) for basis in _BASES]
    places = range(min(_MAX_BOUNDS, max(map(len, bounds.values()), default=0)))
    plans[PLAIN:PLAIN] = [(basis, place) for basis in (None, _BASES[0]) for place in places]
    for basis, place in plans if functions else plans[:1]:
        shapes = dict(schedules)
        for function in functions:
            own = bounds[function.name]
            if place is None or not own:
                shapes[function.name] = _shape(function, _BASES[1] if place is not None else basis, ZERO)
            else:
                shapes[function.name] = _shape(function, basis, own[place % len(own)])
        yield shapes


def _total_bounds(function: Function, assumptions: Sequence[Assumption]) -> list[Term]:
    stated = dict.fromkeys(b for a in assumptions for b in _stated_bounds(function, a.condition))
    usable = (
        b for b in stated if b.free_variables and b.type.is_number and not any(map(may_diverge, subterms(b)))
    )
    return [ite(defined(bound), bound, 0) for bound in usable]


def _stated_bounds(function: Function, condition: Term) -> Iterator[Term]:
    """What the condition compares the function to, in its own parameters and declared constants."""
    for part in conjuncts(condition):
        match part:
            case Op("implies", (_, conclusion)):
                yield from _stated_bounds(function, conclusion)
            case Op(op, (left, right)) if op in COMPARISONS:
                for call, bound in ((left, right), (right, left)):
                    if isinstance(call, Call) and call.name == function.name:
                        pairs = zip(call.args, function.parameters, strict=True)
                        names: dict[Var, Term] = {arg: own for arg, own in pairs if isinstance(arg, Var)}
                        # A bound that applies a function might define this one in a circle.
                        if {*bound.free_variables} <= {*names} and not any(map(_is_applied, subterms(bound))):
                            yield substitute(bound, names)


def _is_applied(term: Term) -> bool:
    return bool(term.children and symbol_of(term))


def _shape(function: Function, basis: _Basis | None, start: Term) -> Shape:
    numbers = [p for p in function.parameters if p.type.is_number]
    others = tuple(p for p in function.parameters if not p.type.is_number)
    if not (function.type.is_number or function.type == Type.BOOL):
        return Shape(function.parameters, Call(f"#{function.name}", function.type, others))
    parts = basis(numbers) if basis else []
    # Whole coefficients spare a rounding, but n*(n + 1)/2 needs halves.
    whole = function.type.is_integer and basis is not _BASES[2]
    coefficients = (Call(f"#{function.name} {n}", Type.INT if whole else Type.REAL, others) for n in count())
    body = added(
        (start, next(coefficients) if basis else ZERO, *(next(coefficients) * part for part in parts))
    )
    if function.type == Type.BOOL:
        return Shape(function.parameters, at_most(0, body))
    if function.type.is_integer and not body.type.is_integer:
        body = Op("floor", (body,))
    return Shape(function.parameters, body if body.type.within(function.type) else Op("max", (ZERO, body)))


def _even_split() -> Shape:
    index, parts, whole = (Var(name, Type.NAT) for name in ("j", "n", "total"))
    share = Op("floor", (whole / Op("max", (parts, ONE)),))
    return Shape((index, parts, whole), share + ite(at_most(index, whole - parts * share), 1, 0))
