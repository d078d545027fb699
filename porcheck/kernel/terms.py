"""Terms. Building one never simplifies it, so no side condition is lost.

As written, every name is a `Var` or a `Call` without a type. `porcheck.language.resolve` gives each name its
type and role, and turns calls of built-in functions into `Op`s.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache, partial
from operator import is_
from typing import Any

from porcheck.kernel.located import Located, lazy
from porcheck.kernel.operators import BINDERS, OPERATORS, Type


class Role(StrEnum):
    """What a name stands for. Names of different roles never capture each other."""

    FREE = "free"  # as written, or a variable that the checker made
    PARAMETER = "parameter"
    BUDGET = "budget"  # M
    OUTPUT = "output"  # h
    UNKNOWN = "unknown"  # of the environment
    THRESHOLD = "threshold"
    CONFIDENCE = "confidence"  # delta
    ATTRIBUTE = "attribute"
    INDEX = "index"  # of a step, a loop, an objective, or the left side of an assignment
    LOCAL = "local"  # a draw, coin or choice of this step, or a private draw or coin of this handler
    BOUND = "bound"  # by a binder
    NAMELESS = "nameless"  # the same, in `Term.nameless`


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
        return tuple(map(self.__dict__.__getitem__, self.__match_args__))

    @lazy
    def _hash(self) -> int:
        return hash(self._key)

    @lazy
    def free_variables(self) -> tuple[Var, ...]:
        """In order of first appearance."""
        return tuple({v: None for child in self.children for v in child.free_variables})

    @lazy
    def binder_depth(self) -> int:
        return isinstance(self, Over) + max([child.binder_depth for child in self.children], default=0)

    @property
    def nameless(self) -> Term:
        """The same for any two terms that differ only in the names of their bound variables."""
        return self._nameless if self.binder_depth else self

    @lazy
    def _nameless(self) -> Term:
        term = map_children(self, lambda child: child.nameless)
        if not isinstance(term, Over):
            return term
        var = Var(str(term.binder_depth), term.var.type, Role.NAMELESS)
        while var != term.var and var in term.body.free_variables:
            var = replace(var, name=var.name + "'")
        return Over(term.op, var, term.low, term.high, term.at(var))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: Any) -> bool:
        if self is other:
            return True
        if is_equal := type(other) is type(self) and self._hash == other._hash and self._key == other._key:
            vars(other)["_key"] = self._key  # or parts that occur many times are compared each time
        return is_equal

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
    if isinstance(value, bool):
        return Truth(value)
    exact = value if isinstance(value, int | Fraction) else Fraction(value)
    return _number(exact.numerator, exact.denominator)


@lru_cache(maxsize=1_000)
def _number(top: int, bottom: int) -> Term:
    """One term for each, since a fraction is slow to make, hash and compare."""
    return Number(Fraction(top, bottom))


@dataclass(frozen=True, eq=False)
class Number(Term):
    value: Fraction

    @property
    def type(self) -> Type:
        if self.value.denominator != 1:
            return Type.REAL
        return Type.NAT if self.value.numerator >= 0 else Type.INT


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
class Field(_Applied):
    """A value that a compiler names; see `porcheck.language.reductions`. No certificate has one."""

    binding: str = ""
    shown: bool = True
    handler: int | None = None
    step: str = ""


@dataclass(frozen=True, eq=False)
class Op(Term):
    """A row of `OPERATORS`. `neg` is unary minus, and `nat(e)` marks an int used where a nat is needed."""

    op: str
    args: tuple[Term, ...] = ()

    @lazy
    def type(self) -> Type:
        gives = OPERATORS[self.op].gives
        return gives if isinstance(gives, Type) else gives([arg.type for arg in self.args])

    @property
    def children(self) -> tuple[Term, ...]:
        return self.args

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return Op(self.op, children, span=self.span)


@dataclass(frozen=True, eq=False)
class Over(Term):
    """`op(body for var in low..high)`, where `op` is a row of `BINDERS`.

    The range includes both ends, and is empty when `high < low`. An end may be `inf` or `-inf`.
    """

    op: str
    var: Var
    low: Term
    high: Term
    body: Term

    @lazy
    def type(self) -> Type:
        finite = self.low.type.is_integer and self.high.type.is_integer
        return self.body.type if finite and self.op in ("sum", "product") else BINDERS[self.op].gives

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


def unused(var: Var, *terms: Term) -> Var:
    """The variable, primed until no term has a free one of its name."""
    taken = {v.name for term in terms for v in term.free_variables}
    while var.name in taken:
        var = replace(var, name=var.name + "'")
    return var


def substitute(term: Term, values: Mapping[Var, Term]) -> Term:
    """Replace free variables all at once, renaming a bound variable that would capture one."""
    return _substituted(values, {}, term)


def _substituted(values: Mapping[Var, Term], done: dict[int, Term], term: Term) -> Term:
    """`done` has the result for each part by its `id`, so that a shared part is walked once."""
    if values.keys().isdisjoint(term.free_variables):
        return term
    if isinstance(term, Var):
        return values[term]
    if id(term) not in done:
        if isinstance(term, Over):
            done[id(term)] = _substituted_in_binder(term, values)
        else:
            done[id(term)] = map_children(term, partial(_substituted, values, done))
    return done[id(term)]


def _substituted_in_binder(term: Over, values: Mapping[Var, Term]) -> Term:
    inside = {v: values.get(v, v) for v in term.body.free_variables if v != term.var}
    taken = {v for value in inside.values() for v in value.free_variables}
    var = term.var
    while var in taken:
        var = replace(var, name=var.name + "'")
    low, high = substitute(term.low, values), substitute(term.high, values)
    body = substitute(term.body, {**inside, term.var: var})
    return Over(term.op, var, low, high, body, span=term.span)
