"""A claim's terms at fixed lengths and in a fixed space: formulas in finitely many unknown numbers."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from itertools import product
from operator import mul

from porcheck.kernel.formulas import conjunction, disjunction, implies, ite, less, negation
from porcheck.kernel.operators import WORLD_OPERATORS, Type
from porcheck.kernel.terms import (
    FALSE,
    INF,
    ONE,
    TRUE,
    ZERO,
    Call,
    Item,
    Number,
    Op,
    Over,
    Role,
    Term,
    Truth,
    Var,
    as_term,
)
from porcheck.language.evaluation import UndecidedError, UndefinedError, evaluate
from porcheck.language.paradigms import Unknown
from porcheck.meaning.model import is_element
from porcheck.meaning.spaces import Space
from porcheck.prover.algebra.expr import UnsupportedError

Index = tuple[int, ...]
Member = tuple[str, Index]
UNDEFINED = Op("/", (ZERO, ZERO))
_MAX_MEMBERS, _MAX_STEPS, _MAX_OUTCOMES = 1_100, 60_000, 32
_PAST_THE_LIST, _SUMMED, _FAR = 3, 40, 1_000


class UnpinnedError(Exception):
    """A range or an index depends on this unknown."""

    def __init__(self, unknown: Var) -> None:
        self.unknown = unknown


@dataclass(frozen=True)
class Layout:
    """`values` is the number of outcomes or, if the variables are `apart`, of each variable's values.

    An endless sequence has `listed` members and then a constant tail. A function is a polynomial of `degree`.
    """

    dimension: int = 1
    values: int = 1
    apart: bool = False
    uniform: bool = False
    listed: int = 0
    zero_tail: bool = False
    degree: int = 0


class Unrolling:
    """Raises UnpinnedError or UnsupportedError."""

    def __init__(self, families: Sequence[Unknown], pins: Mapping[Var, Term], layout: Layout) -> None:
        self.families, self.pins, self.layout = {family.name: family for family in families}, pins, layout
        self.steps = 0
        self.functions: dict[str, tuple[Call, Term]] = {}  # each at some variables, and its formula
        self.ranges: dict[str, list[range]] = {}
        self._known: dict[tuple[Term, tuple[Term | None, ...]], Term] = {}
        self._plain = Space(layout.dimension, [ONE])
        for family in families:
            self.ranges[family.name] = [self._listed(*ends) for ends in family.shape]
        random = [(f.name, i) for f in families if f.type == Type.RANDOM for i in self.indices(f.name)]
        # Each source of randomness has a law. An outcome picks a value for each source.
        self._sources = {member: place * layout.apart for place, member in enumerate(random)}
        self.laws = [self._law(source) for source in range(max(1, len(random) * layout.apart))]
        if layout.values ** len(self.laws) > _MAX_OUTCOMES:
            raise UnsupportedError("there are too many outcomes")
        self._outcomes = list(product(range(layout.values), repeat=len(self.laws)))
        self.weights = [reduce(mul, masses) for masses in product(*self.laws)]
        self.space = Space(layout.dimension, self.weights)

    @property
    def laws_hold(self) -> list[Term]:
        return [self.ground(less(0, mass)) for law in self.laws for mass in law]

    def _law(self, source: int) -> list[Term]:
        count = self.layout.values
        if self.layout.uniform or count == 1:
            return [as_term(Fraction(1, count))] * count
        masses: list[Term] = [Var(f"#mass {source} {k}", Type.REAL) for k in range(count - 1)]
        return [*masses, ONE - _joined("+", masses, ZERO)]

    def _listed(self, low: Term, high: Term) -> range:
        first = self._whole(self._plain.written_out(low), {})
        last = (
            first + self.layout.listed - 1 if high == INF else self._whole(self._plain.written_out(high), {})
        )
        if last - first > _MAX_MEMBERS:
            raise UnsupportedError("a sequence is too long")
        return range(first, last + 1)

    def indices(self, name: str) -> list[Index]:
        return list(product(*self.ranges[name]))

    def law_of(self, member: Member) -> list[Term]:
        return self.laws[self._sources[member]]

    def member(self, name: str, index: Index | None, part: int) -> Term:
        """With no index, the tail. `part` is the number of a coordinate or of a random variable's value."""
        kind = self.families[name].type
        if index is None and self.layout.zero_tail:
            return FALSE if kind == Type.BOOL else ZERO
        kind = Type.REAL if kind in (Type.VECTOR, Type.RANDOM) else kind
        return self.ground(Var(f"{name} {index} {part}", kind))

    def member_at(self, name: str, index: Index | None, number: int) -> Term:
        """At the coordinate or the outcome with that number."""
        if self.families[name].type == Type.RANDOM:
            number = 0 if index is None else self._outcomes[number][self._sources[name, index]]
        return self.member(name, index, number)

    def ground(self, term: Term, bound: Mapping[Var, Term] | None = None) -> Term:
        """Of a term that is written out."""
        bound = bound or {}
        if isinstance(term, Number | Truth):
            return term
        key = term, tuple(map(bound.get, term.free_variables))
        if key not in self._known:
            self.steps += 1
            if self.steps > _MAX_STEPS or is_element(term):
                raise UnsupportedError("a term cannot be unrolled")
            self._known[key] = self._ground(term, bound)
        return self._known[key]

    def _ground(self, term: Term, bound: Mapping[Var, Term]) -> Term:
        match term:
            case Var():
                return bound.get(term) or self.pins.get(term, term)
            case Item():
                return self._item(term.name, tuple(self._whole(arg, bound) for arg in term.args))
            case Call():
                head, formula = self._function(term)
                args = (self.ground(arg, bound) for arg in term.args)
                return self.ground(formula, dict(zip(head.free_variables, args, strict=True)))
            case Over():
                return self._over(term, bound)
            case Op("ite", (condition, then, otherwise)):
                if isinstance(test := self.ground(condition, bound), Truth):
                    return self.ground(then if test.value else otherwise, bound)
                return ite(test, self.ground(then, bound), self.ground(otherwise, bound))
            case Op("implies", (condition, _)) if self.ground(condition, bound) == FALSE:
                return TRUE
            case Op(op, args) if op not in (*WORLD_OPERATORS, "inf"):
                return worked_out(op, *(self.ground(arg, bound) for arg in args))
        raise UnsupportedError("a term cannot be unrolled")

    def _whole(self, term: Term, bound: Mapping[Var, Term]) -> int:
        value = self.ground(term, bound)
        if value.free_variables:
            raise UnpinnedError(value.free_variables[0])
        if not isinstance(value, Number):
            raise UnsupportedError("an index is not known")
        return int(value.value)

    def _item(self, written: str, index: Index) -> Term:
        name, _, number = written.partition("#")
        sides = list(zip(index, self.ranges[name], self.families[name].shape, strict=True))
        if any(i < listed.start or (i >= listed.stop and high != INF) for i, listed, (_, high) in sides):
            return FALSE if self.families[name].type == Type.BOOL else UNDEFINED
        is_listed = all(i in listed for i, listed, _ in sides)
        return self.member_at(name, index if is_listed else None, int(number or 0))

    def _function(self, call: Call) -> tuple[Call, Term]:
        if call.name not in self.functions:
            kinds = (Type.REAL if arg.type.is_number else arg.type for arg in call.args)
            variables = tuple(Var(f"x{n + 1}", kind, Role.INDEX) for n, kind in enumerate(kinds))
            numbers = [x for x in variables if x.type.is_number and call.type == Type.REAL]
            powers = [x if n == 1 else x**n for n in range(1, self.layout.degree + 1) for x in numbers]
            terms = [Var(f"#{call.name} {n}", Type.REAL) * x for n, x in enumerate(powers)]
            formula = _joined("+", [Var(f"#{call.name}", call.type), *terms], ZERO)
            self.functions[call.name] = replace(call, args=variables), formula
        return self.functions[call.name]

    def _over(self, term: Over, bound: Mapping[Var, Term]) -> Term:
        """An endless range is cut short, which is good enough for a search."""
        if not term.var.type.is_integer or term.op not in ("all", "sum", "mean", "product", "min", "max"):
            raise UnsupportedError("a range cannot be unrolled")
        low = -_PAST_THE_LIST if term.low == -INF else self._whole(term.low, bound)
        if term.high != INF:
            places: Sequence[int] = range(low, self._whole(term.high, bound) + 1)
        elif term.op == "all":
            places = [*range(low, max(low, 1) + self.layout.listed + _PAST_THE_LIST), low + _FAR]
        else:
            places = range(low, low + _SUMMED)
        if places[_MAX_MEMBERS:]:
            raise UnsupportedError("a range is too long")
        each = [self.ground(term.body, {**bound, term.var: as_term(place)}) for place in places]
        match term.op:
            case "all":
                return conjunction(*each)
            case "product":
                return _joined("*", each, ONE)
            case "min" | "max":
                return _joined(term.op, each, UNDEFINED)
        whole = _joined("+", each, ZERO)
        return worked_out("/", whole, as_term(len(each))) if term.op == "mean" else whole


def _joined(op: str, terms: Sequence[Term], empty: Term) -> Term:
    if len(terms) < 2:
        return terms[0] if terms else empty
    half = len(terms) // 2
    return worked_out(op, _joined(op, terms[:half], empty), _joined(op, terms[half:], empty))


def worked_out(op: str, *args: Term) -> Term:
    """With rational arithmetic done, and zeros and ones dropped."""
    match op, args:
        case "and", _:
            return conjunction(*args)
        case "or", _:
            return disjunction(*args)
        case "not", (condition,):
            return negation(condition)
        case "implies", (condition, conclusion):
            return implies(condition, conclusion)
        case "ite", (condition, then, otherwise):
            return ite(condition, then, otherwise)
        case ("+" | "-", (x, Number(0))) | ("+", (Number(0), x)) | ("*" | "/" | "^", (x, Number(1))):
            return x
        case "*", (Number(1), x):
            return x
        case "*", (Number(0), _) | (_, Number(0)):
            return ZERO
    term = Op(op, args)
    if not term.free_variables:
        with suppress(UndecidedError, UndefinedError):
            if isinstance(value := evaluate(term, {}), Fraction | bool):
                return as_term(value)
    return term
