"""Tidying and solving terms, fast enough to run at each step of a search.

`simplified` keeps a term's value wherever the term is defined; it may drop a part that is not, so callers
collect the side conditions first. `isolate` is only a guess, which callers turn into a condition.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import count
from operator import mul

from porcheck.kernel.formulas import conjuncts
from porcheck.kernel.operators import COMPARISONS, Type
from porcheck.kernel.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Item,
    Number,
    Op,
    Over,
    Role,
    Term,
    Var,
    as_term,
    map_children,
    substitute,
    subterms,
)
from porcheck.language.linear import folded
from porcheck.language.paradigms import Assignment

# A product of atoms, which are the subterms that are not sums or products, in a fixed order.
Monomial = tuple[Term, ...]
Polynomial = dict[Monomial, Fraction]
Map = tuple[Assignment, ...]  # an embedding, or a threshold map

MEMBER = Var("j", Type.INT, Role.INDEX)  # the index of a map that treats all members alike

_MAX_MONOMIALS = 64  # a larger product stays an atom
_MAX_POWER = 4
_TYPICAL = 4  # the value of an atom when costs are ranked


def polynomial(term: Term) -> Polynomial:
    match term:
        case Number():
            return {(): term.value} if term.value else {}
        case Op("nat", (inner,)):
            return polynomial(inner)
        case Op("+" | "-" as op, (left, right)):
            return _sum(polynomial(left), polynomial(right), 1 if op == "+" else -1)
        case Op("neg", (inner,)):
            return _sum({}, polynomial(inner), -1)
        case Op("*", (left, right)):
            return _product(term, [polynomial(left), polynomial(right)])
        case Op("/", (top, bottom)) if divisor := constant(bottom):
            return _sum({}, polynomial(top), 1 / divisor)
        case Op("^", (base, Number(power))) if power in range(1, _MAX_POWER + 1):
            return _product(term, [polynomial(base)] * int(power))
    return {(term,): Fraction(1)}


def _sum(left: Polynomial, right: Polynomial, factor: Fraction | int) -> Polynomial:
    total = {m: left.get(m, 0) + factor * right.get(m, Fraction(0)) for m in left | right}
    return {monomial: value for monomial, value in total.items() if value}


def _product(whole: Term, factors: list[Polynomial]) -> Polynomial:
    if reduce(mul, map(len, factors)) > _MAX_MONOMIALS:
        return {(whole,): Fraction(1)}
    total = factors[0]
    for factor in factors[1:]:
        grown: Polynomial = defaultdict(Fraction)
        for left, a in total.items():
            for right, b in factor.items():
                grown[tuple(sorted(left + right, key=repr)) if left and right else left + right] += a * b
        total = _sum({}, grown, 1)
    return total


def constant(term: Term) -> Fraction | None:
    terms = polynomial(term)
    return None if any(terms) else terms.get((), Fraction(0))


def rational(value: Fraction) -> Term:
    """As a quotient, which prints as 1/8 where a number would print as 0.125."""
    top = as_term(value.numerator)
    return top if value.denominator == 1 else top / value.denominator


def from_polynomial(terms: Polynomial) -> Term:
    total: Term | None = None
    for monomial, value in sorted(terms.items(), key=lambda item: (item[1] < 0, -len(item[0]))):
        top = as_term(abs(value.numerator))
        part: Term = reduce(mul, monomial if monomial and top == ONE else (top, *monomial))
        part = part if value.denominator == 1 else part / value.denominator
        if total is None:
            total = part if value > 0 else -part
        else:
            total = total + part if value > 0 else total - part
    return total or ZERO


def plainly_at_most(left: Term, right: Term) -> bool:
    """True only if the difference is a sum of products of naturals."""
    difference = polynomial(right - left)
    return all(value > 0 and all(a.type == Type.NAT for a in atoms) for atoms, value in difference.items())


@lru_cache(maxsize=4096)
def typical_size(term: Term) -> Fraction:
    """For ranking costs. It proves nothing."""
    return sum((value * _TYPICAL ** len(atoms) for atoms, value in polynomial(term).items()), Fraction(0))


@lru_cache(maxsize=65536)
def simplified(term: Term) -> Term:
    """
    >>> n = Var("n", Type.NAT)
    >>> simplified(1 * (n - 1) + 1) == n, simplified(Op(">=", (n + 1, ONE))) == TRUE
    (True, True)
    """
    return _with_quotients(_tidied(term))


def _with_quotients(term: Term) -> Term:
    return rational(term.value) if isinstance(term, Number) else map_children(term, _with_quotients)


def _tidied(term: Term) -> Term:
    term = folded(map_children(term, _tidied), room=0)
    match term:
        case Op("floor" | "ceil", (inner,)) if inner.type.is_integer:
            return inner
        case Op("/", (top, Number(divisor))) if divisor == 1:
            return top
        case Over() if term.var.name in (names := {var.name for var in term.free_variables}):
            # The two are told apart by their roles, but would be printed alike.
            var = fresh(term.var, names)
            return Over(term.op, var, term.low, term.high, term.at(var))
        case Op("not", (Op("==", sides),)):
            return Op("!=", sides)
        case Op("exp", (Op("log", (inner,)),)) | Op("log", (Op("exp", (inner,)),)):
            return inner
        case Op("/", (top, Op("/", (numerator, denominator)))) if numerator == top:
            return denominator
        case Op(op, (left, _)) if op in COMPARISONS and left.type.is_number:
            return _compared(term)
        case Op() if term.type.is_number:
            expanded = folded(from_polynomial(polynomial(term)), room=0)
            return expanded if size(expanded) < size(term) else term
    return term


def size(term: Term) -> int:
    return 1 + sum(map(size, term.children))


def _compared(term: Op) -> Term:
    left, right = term.args
    if (difference := constant(left - right)) is not None:
        return folded(Op(term.op, (as_term(difference), ZERO)))
    low, high = (right, left) if term.op in (">", ">=") else (left, right)
    if term.op in ("<=", ">=") and plainly_at_most(low, high):
        return TRUE
    if term.op in ("<", ">") and plainly_at_most(low + 1, high):
        return TRUE
    if term.op == "==" and (plainly_at_most(left + 1, right) or plainly_at_most(right + 1, left)):
        return FALSE
    return term


def fresh(var: Var, taken: set[str]) -> Var:
    """The variable under a name that is not taken, and that can be typed. The name is then taken."""
    stem = var.name.rstrip("'")
    name = next(n for n in (stem if i == 1 else f"{stem}_{i}" for i in count(1)) if n not in taken)
    taken.add(name)
    return replace(var, name=name)


def variables_of(*terms: Term) -> tuple[Var, ...]:
    return tuple(dict.fromkeys(var for term in terms for var in term.free_variables))


def through(term: Term, assignments: Map, role: Role) -> Term:
    """The term with each unknown, or each threshold, replaced by what the map gives it."""
    inner = map_children(term, lambda child: through(child, assignments, role))
    if isinstance(inner, Var | Item) and inner.role == role:
        for assignment in assignments:
            if assignment.name == inner.name:
                return substitute(
                    assignment.value,
                    dict(zip(variables_of(*assignment.indices), inner.children, strict=True)),
                )
    return inner


def mentions(term: Term, parts: Collection[Term]) -> bool:
    return any(part in parts for part in subterms(term))


def isolate(unknown: Term, left: Term, right: Term) -> Term | None:
    """A value of `unknown` that may make the two sides equal."""
    if mentions(right, (unknown,)) and not mentions(left, (unknown,)):
        left, right = right, left
    if mentions(right, (unknown,)) or not mentions(left, (unknown,)):
        return None
    if left == unknown:
        return simplified(right)
    if not isinstance(left, Op):
        return None
    places = [place for place, arg in enumerate(left.args) if mentions(arg, (unknown,))]
    if len(places) > 1:
        gathered = from_polynomial(polynomial(left))
        return isolate(unknown, gathered, right) if size(gathered) < size(left) else None
    inverse = _inverse(left, places[0], right)
    return inverse and isolate(unknown, left.args[places[0]], inverse)


def boundaries(var: Term, given: Iterable[Term]) -> Iterator[Term]:
    """The values of the variable at which one of the comparisons is tight."""
    for term in conjuncts(*given):
        if isinstance(term, Op) and term.op in COMPARISONS and (value := isolate(var, *term.args)):
            yield value


def _inverse(term: Op, place: int, value: Term) -> Term | None:
    other = term.args[place - 1]
    match term.op:
        case "+":
            return value - other
        case "-":
            return other - value if place else value + other
        case "*":
            return value / other
        case "/":
            return other / value if place else value * other
        case "neg":
            return -value
        case "nat" | "floor" | "ceil":
            return value
        case "exp" | "log":
            return Op("log" if term.op == "exp" else "exp", (value,))
        case "sqrt":
            return value**2
        case "^" if term.args[1] == as_term(2):
            return Op("sqrt", (value,))
    return None


def as_scalars(term: Term) -> Term:
    """With all the members of each indexed threshold equal."""
    if isinstance(term, Item) and term.role == Role.THRESHOLD:
        return Var(term.name, term.type, term.role)
    return map_children(term, as_scalars)
