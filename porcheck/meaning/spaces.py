"""A term with vectors and random variables, written out in one concrete space as a term of numbers.

Coordinate k of a name is the name `name#k`, and so is a random variable's value at outcome k. A function
takes the coordinates of its vector arguments.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, reduce
from operator import add

from porcheck.kernel.formulas import conjunction, equal, ite, negation
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import INF, TRUE, ZERO, Call, Item, Number, Op, Over, Term, Var, map_children
from porcheck.kernel.theorem import require

RICH = (Type.VECTOR, Type.OUTCOME, Type.RANDOM)


def outcome(number: int) -> Term:
    return Call(str(number), Type.OUTCOME)


class Space:
    """`weights` are the outcomes' probabilities. The caller sees that they are positive and sum to 1."""

    def __init__(self, dimension: int, weights: Sequence[Term]) -> None:
        self._axes, self._weights = range(dimension), {outcome(k): w for k, w in enumerate(weights)}
        self.written_out, self._coordinate = cache(self._scalar), cache(self._vector)

    def coordinates(self, term: Term) -> list[Term]:
        """Anything but a vector is its own only coordinate."""
        if term.type == Type.VECTOR:
            return [self._coordinate(term, axis) for axis in self._axes]
        return [self.written_out(term)]

    def _scalar(self, term: Term) -> Term:
        require(term.type not in RICH, "a vector or an outcome stands where a number should")
        match term:
            case Op("dot", (u, v)):
                return reduce(add, (self._coordinate(u, k) * self._coordinate(v, k) for k in self._axes))
            case Op("^", (Op("norm", (u,)), Number(value))) if value == 2:
                return self.written_out(Op("dot", (u, u)))
            case Op("norm", (u,)) if len(self._axes) == 1:
                return Op("abs", (self._coordinate(u, 0),))
            case Op("norm", (u,)):
                return Op("sqrt", (self.written_out(Op("dot", (u, u))),))
            case Op("==" | "!=" as op, (u, v)) if u.type == Type.VECTOR:
                same = conjunction(*map(equal, self.coordinates(u), self.coordinates(v)))
                return same if op == "==" else negation(same)
            case Item(name, _, (*indices, Call(number, Type.OUTCOME))):
                return replace(term, name=f"{name}#{number}", args=tuple(map(self.written_out, indices)))
            case Call(args=args):
                return replace(term, args=self._arguments(args))
            case Over("expect"):
                return reduce(add, (w * self.written_out(term.at(at)) for at, w in self._weights.items()))
            case Over("has_mean"):
                return TRUE
            case Over("all", Var(sort=Type.OUTCOME)):
                return conjunction(*(self.written_out(term.at(at)) for at in self._weights))
            case Over("independent", body=Over("random") as member):
                return TRUE if len(self._weights) == 1 else self._independent(term, member)
            case Over():
                require(term.var.type not in RICH, "a range runs over vectors or outcomes")
        return map_children(term, self.written_out)

    def _vector(self, term: Term, axis: int) -> Term:
        def part(child: Term) -> Term:
            return self._coordinate(child, axis) if child.type == Type.VECTOR else self.written_out(child)

        match term:
            case Op("origin"):
                return ZERO
            case Op(op, args):
                return Op(op.removeprefix("vector "), tuple(map(part, args)))
            case Over(op, var):
                return Over(op.removeprefix("vector "), var, *map(part, term.children))
        require(isinstance(term, Var | Item | Call), "a vector has no coordinates")
        assert isinstance(term, Var | Item | Call)
        named = replace(term, name=f"{term.name}#{axis}", sort=Type.REAL)
        return named.with_children(self._arguments(term.children))

    def _arguments(self, args: Sequence[Term]) -> tuple[Term, ...]:
        return tuple(part for arg in args for part in self.coordinates(arg))

    def _independent(self, family: Over, member: Over) -> Term:
        """The joint law is the product law wherever it has mass. Both have mass 1, so they are equal."""
        require(family.low != -INF and family.high != INF, "endlessly many variables are independent")
        values = [(w, self.written_out(member.at(at))) for at, w in self._weights.items()]

        def over(op: str, body: Term) -> Term:
            return Over(op, family.var, self.written_out(family.low), self.written_out(family.high), body)

        def splits(value: Term) -> Term:
            joint = reduce(add, (ite(over("all", equal(other, value)), w, 0) for w, other in values))
            single = reduce(add, (ite(equal(other, value), w, 0) for w, other in values))
            return equal(joint, over("product", single))

        return conjunction(*(splits(value) for _, value in values))
