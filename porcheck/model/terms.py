"""Terms. Building one never simplifies it, so no side condition is lost.

As written, every name is a `Var` or a `Call` without a type. `porcheck.syntax.resolve` gives each name its
type and role, and turns calls of built-in functions into `Op`s.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from fractions import Fraction
from operator import is_
from typing import Any

from porcheck.model.lazy import lazy
from porcheck.model.source import Located


class Type(StrEnum):
    NAT = "nat"
    INT = "int"
    REAL = "real"
    BOOL = "bool"
    INPUT = "input"
    LABEL = "label"
    HYPOTHESIS = "hypothesis"
    TASK = "task"
    PRIOR = "prior"
    UNRESOLVED = "unresolved"

    @property
    def is_number(self) -> bool:
        return self in _NUMBERS

    @property
    def is_integer(self) -> bool:
        return self in (Type.NAT, Type.INT)

    def within(self, other: Type) -> bool:
        return self == other or (self.is_number and other.is_number and widest(self, other) == other)


_NUMBERS = (Type.NAT, Type.INT, Type.REAL)


def widest(*types: Type) -> Type:
    return max(types, key=_NUMBERS.index) if all(t.is_number for t in types) else types[0]


class Role(StrEnum):
    """What a name stands for. Names of different roles never capture each other."""

    FREE = "free"  # as written, or a variable that the checker made
    PARAMETER = "parameter"
    BUDGET = "budget"  # M
    OUTPUT = "output"  # h
    UNKNOWN = "unknown"  # of the environment
    THRESHOLD = "threshold"
    CONFIDENCE = "confidence"  # delta, in a bound
    ATTRIBUTE = "attribute"
    INDEX = "index"  # of a step, a loop, an objective, or the left side of an assignment
    LOCAL = "local"  # a draw, coin or choice of this step, or a private draw or coin of this handler
    BOUND = "bound"  # by sum, product, integral, mean or all


@dataclass(frozen=True, eq=False)
class Term(Located):
    """Equality and hashing are structural; the hash is cached because terms key many tables."""

    @property
    def type(self) -> Type:
        raise NotImplementedError

    @property
    def children(self) -> tuple[Term, ...]:
        return ()

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return self

    @lazy
    def _key(self) -> tuple[object, ...]:
        names: tuple[str, ...] = self.__match_args__
        return tuple([getattr(self, name) for name in names])

    @lazy
    def _hash(self) -> int:
        return hash(self._key)

    @lazy
    def free_variables(self) -> tuple[Var, ...]:
        """In order of first appearance."""
        return tuple(dict.fromkeys(v for child in self.children for v in child.free_variables))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if not isinstance(other, Term) or other.__class__ is not self.__class__:
            return False
        return self._hash == other._hash and self._key == other._key

    def __getstate__(self) -> dict[str, Any]:
        # A cached hash would be wrong in another process.
        return {f.name: getattr(self, f.name) for f in fields(self)}

    def __add__(self, other: Operand) -> Term:
        return Op("+", (self, as_term(other)))

    def __radd__(self, other: Operand) -> Term:
        return Op("+", (as_term(other), self))

    def __sub__(self, other: Operand) -> Term:
        return Op("-", (self, as_term(other)))

    def __rsub__(self, other: Operand) -> Term:
        return Op("-", (as_term(other), self))

    def __mul__(self, other: Operand) -> Term:
        return Op("*", (self, as_term(other)))

    def __rmul__(self, other: Operand) -> Term:
        return Op("*", (as_term(other), self))

    def __truediv__(self, other: Operand) -> Term:
        return Op("/", (self, as_term(other)))

    def __rtruediv__(self, other: Operand) -> Term:
        return Op("/", (as_term(other), self))

    def __pow__(self, other: Operand) -> Term:
        return Op("^", (self, as_term(other)))

    def __neg__(self) -> Term:
        return Op("neg", (self,))


Operand = Term | int | Fraction


def as_term(value: Operand) -> Term:
    if isinstance(value, Term):
        return value
    return Truth(value) if isinstance(value, bool) else Number(Fraction(value))


@dataclass(frozen=True, eq=False)
class Number(Term):
    value: Fraction

    @property
    def type(self) -> Type:
        if self.value.denominator != 1:
            return Type.REAL
        return Type.NAT if self.value >= 0 else Type.INT


@dataclass(frozen=True, eq=False)
class Truth(Term):
    value: bool

    @property
    def type(self) -> Type:
        return Type.BOOL


@dataclass(frozen=True, eq=False)
class _Named(Term):
    name: str
    sort: Type = Type.UNRESOLVED

    @property
    def type(self) -> Type:
        return self.sort


@dataclass(frozen=True, eq=False)
class Var(_Named):
    role: Role = Role.FREE

    @lazy
    def free_variables(self) -> tuple[Var, ...]:
        return (self,)


@dataclass(frozen=True, eq=False)
class _Applied(_Named):
    args: tuple[Term, ...] = ()

    @property
    def children(self) -> tuple[Term, ...]:
        return self.args

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return replace(self, args=children)


@dataclass(frozen=True, eq=False)
class Call(_Applied):
    """An uninterpreted function or constant, or a schedule."""


@dataclass(frozen=True, eq=False)
class Item(_Applied):
    """`S[j]` or `eps[j]`: one member of an indexed unknown or threshold."""

    role: Role = Role.FREE


@dataclass(frozen=True, eq=False)
class StepValue(_Applied):
    """`step[args].name`: a draw, coin or choice of a step. In a reduction, a choice of the solver."""

    step: str = ""


@dataclass(frozen=True, eq=False)
class Field(_Named):
    """`binding.name` in a handler: a field of a bound step or, if not `shown`, a value that it hides."""

    binding: str = ""
    shown: bool = True


COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
WORLD_OPERATORS = ("risk", "best", "dirac", "flip", "binary", "zero_one")
_FIXED_TYPES = {
    **dict.fromkeys((*COMPARISONS, "<~", "not", "and", "or", "implies", "binary", "zero_one"), Type.BOOL),
    **dict.fromkeys(("/", "log", "log2", "exp", "sqrt", "pi", "inf", "risk", "best"), Type.REAL),
    **dict.fromkeys(("floor", "ceil"), Type.INT),
    **dict.fromkeys(("binomial", "factorial", "nat"), Type.NAT),
    "dirac": Type.PRIOR,
    "flip": Type.LABEL,
}


@dataclass(frozen=True, eq=False)
class Op(Term):
    """An operator or a built-in function.

    `+ - * / ^` and the comparisons have two arguments; `and or min max` have two or more; `neg` is unary
    minus; `pi`, `inf`, `binary` and `zero_one` have none. `nat(e)` marks an int used where a nat is needed:
    it equals `e`, and is undefined below 0.
    """

    op: str
    args: tuple[Term, ...] = ()

    @lazy
    def type(self) -> Type:
        if self.op in _FIXED_TYPES:
            return _FIXED_TYPES[self.op]
        types = [arg.type for arg in self.args]
        match self.op:
            case "-" | "neg":
                return widest(*types, Type.INT)
            case "^":
                return types[0] if types[1] == Type.NAT else Type.REAL
            case "abs":
                return Type.NAT if types[0].is_integer else types[0]
            case "ite":
                return widest(*types[1:])
        return widest(*types)

    @property
    def children(self) -> tuple[Term, ...]:
        return self.args

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return Op(self.op, children, span=self.span)


@dataclass(frozen=True, eq=False)
class Over(Term):
    """`op(body for var in low..high)`, where `op` is sum, product, integral, mean or all.

    The range includes both ends, and is empty when `high < low`. An end may be `inf` or `-inf`.
    """

    op: str
    var: Var
    low: Term
    high: Term
    body: Term

    @lazy
    def type(self) -> Type:
        if self.op == "all":
            return Type.BOOL
        finite = self.low.type.is_integer and self.high.type.is_integer
        return self.body.type if finite and self.op in ("sum", "product") else Type.REAL

    @property
    def children(self) -> tuple[Term, ...]:
        return (self.low, self.high, self.body)

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return Over(self.op, self.var, *children, span=self.span)

    @lazy
    def free_variables(self) -> tuple[Var, ...]:
        inside = (v for v in self.body.free_variables if v != self.var)
        return tuple(dict.fromkeys((*self.low.free_variables, *self.high.free_variables, *inside)))

    def at(self, value: Operand) -> Term:
        return substitute(self.body, {self.var: as_term(value)})


TRUE, FALSE = Truth(True), Truth(False)
ZERO, ONE = as_term(0), as_term(1)
INF, BINARY, ZERO_ONE = Op("inf"), Op("binary"), Op("zero_one")
BUDGET = Var("M", Type.NAT, Role.BUDGET)
OUTPUT = Var("h", Type.HYPOTHESIS, Role.OUTPUT)
MEMORY = Var("memory", Type.NAT, Role.ATTRIBUTE)
DELTA = Var("delta", Type.REAL, Role.CONFIDENCE)


def subterms(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm once, parents first, left to right. It looks inside sums too."""
    seen: set[Term] = set()
    stack = list(reversed(terms))
    while stack:
        term = stack.pop()
        if term not in seen:
            seen.add(term)
            yield term
            stack.extend(reversed(term.children))


def map_children(term: Term, change: Callable[[Term], Term]) -> Term:
    old = term.children
    new = [change(child) for child in old]
    return term if all(map(is_, new, old)) else term.with_children(tuple(new))


def substitute(term: Term, values: Mapping[Var, Term]) -> Term:
    """Replace free variables all at once, renaming a bound variable that would capture one."""
    if not any(v in values for v in term.free_variables):
        return term
    if isinstance(term, Var):
        return values[term]
    if not isinstance(term, Over):
        return map_children(term, lambda child: substitute(child, values))
    inside = {v: values.get(v, v) for v in term.body.free_variables if v != term.var}
    taken = {v for value in inside.values() for v in value.free_variables}
    var = term.var
    while var in taken:
        var = replace(var, name=var.name + "'")
    low, high = substitute(term.low, values), substitute(term.high, values)
    body = substitute(term.body, {**inside, term.var: var})
    return Over(term.op, var, low, high, body, span=term.span)
