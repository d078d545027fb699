"""The numbers that meet some conditions: the thresholds of a regime, or the numeric unknowns of a class.

z3 is trusted only when it finds that no point is left. A point that it offers is a lead.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from math import inf, isfinite, nextafter
from operator import add, mul

from porcheck.finite.protocol import Protocol, indexed
from porcheck.kernel.formulas import at_most, between, conjunction, disjunction, equal, negation
from porcheck.kernel.operators import Type
from porcheck.kernel.smt import Strategy
from porcheck.kernel.terms import Item, Op, Over, Role, Term, Var, as_term, map_children, subterms
from porcheck.language.evaluation import Result, UndecidedError, UndefinedError
from porcheck.language.values import Element
from porcheck.runtime.budget import Budget
from porcheck.runtime.smt import solve

Place = tuple[str, tuple[Fraction, ...]]  # a name and its indices
Point = tuple[Fraction, ...]
_MAX_POINTS = 64


class Region:
    def __init__(self, conditions: Sequence[Term], places: Sequence[Place], protocol: Protocol) -> None:
        self._protocol = protocol
        unknowns = protocol.paradigm.unknowns
        self._variables = {
            place: Var(indexed(*place), unknowns[place[0]].type if place[0] in unknowns else Type.REAL)
            for place in places
        }
        self._irrationals: dict[Var, Result] = {}  # constants, of which z3 is told only an interval
        self._conditions = tuple(map(self._written_out, conditions))

    def contains(self, point: Point) -> bool:
        at_point = dict(zip(self._variables.values(), point, strict=True))
        scope = {**self._protocol.values, **self._irrationals, **at_point}
        return all(self._protocol.value(condition, scope) for condition in self._conditions)

    def all_points(self, budget: Budget) -> list[Point] | None:
        """A list that includes every point, or None if there are too many."""
        points: list[Point] = []
        variables = self._variables.values()
        while len(points) <= _MAX_POINTS:
            point = self._find([negation(conjunction(*map(equal, variables, p))) for p in points], budget)
            if point is None:
                return sorted(points)
            if point in points:
                break
            points.append(point)
        return None

    def loosest(self, levels: Sequence[Sequence[Fraction]], budget: Budget) -> Iterator[tuple[Point, Point]]:
        """Pairs of a corner and a lead to a point of the region at or above it.

        `levels` has the ascending values that each place is compared with, and a corner has one of them for
        each place that has any. A point of the region that reaches some level everywhere reaches no more
        levels than one of the corners does.
        """
        variables = list(self._variables.values())
        compared = [(n, own, variables[n]) for n, own in enumerate(levels) if own]
        unseen = [at_most(own[0], variable) for _, own, variable in compared]
        while (point := self._find(unseen, budget)) is not None:
            reached: list[Term] = []
            higher: list[Term] = []
            corner = {}
            for place, own, variable in compared:
                low, high = 0, len(own) - 1
                while low < high:
                    middle = (low + high + 1) // 2
                    found = self._find([*unseen, *reached, at_most(own[middle], variable)], budget)
                    low, high, point = (low, middle - 1, point) if found is None else (middle, high, found)
                reached.append(at_most(own[low], variable))
                corner[place] = own[low]
                higher.extend(at_most(level, variable) for level in own[low + 1 : low + 2])
            yield tuple(corner.get(place, value) for place, value in enumerate(point)), point
            unseen.append(disjunction(*higher))

    def is_empty(self, budget: Budget) -> bool:
        return self._find([], budget) is None

    def _find(self, more: list[Term], budget: Budget) -> Point | None:
        variables = list(self._variables.values())
        declared = [equal(variable, variable) for variable in variables]
        declared += [_enclosed(variable, ball) for variable, ball in self._irrationals.items()]
        for strategy in (Strategy.CORE, Strategy.PORTFOLIO):
            outcome = solve([*declared, *self._conditions, *more], budget, strategy=strategy)
            if outcome.impossible:
                return None
            if outcome.model:
                return tuple(v for v in outcome.model.values(variables) if isinstance(v, Fraction))
        raise UndecidedError(f"z3 could not search the conditions of `{self._protocol.paradigm.name}`")

    def _written_out(self, term: Term) -> Term:
        """With constants as numbers, ranges unrolled, and a variable for each place."""
        constant = self._constant(term)
        if isinstance(constant, Fraction | bool):
            return as_term(constant)
        if constant is not None and not isinstance(constant, Element):
            name = Var(f"#irrational {len(self._irrationals)}", Type.REAL)
            self._irrationals[name] = constant
            return name
        if isinstance(term, Over) and term.op in ("argmin", "average"):
            raise UndecidedError(
                "games do not cover `argmin`, `argmax` or `expect` of a threshold or a numeric unknown"
            )
        if isinstance(term, Over) and term.op != "integral":
            members = self._protocol.members(term.low, term.high)
            return _unrolled(term.op, [self._written_out(term.at(member)) for member in members])
        if isinstance(term, Var | Item):
            indices = map(self._constant, term.children)
            return self._variables.get(
                (term.name, tuple(i for i in indices if isinstance(i, Fraction))), term
            )
        return map_children(term, self._written_out)

    def _constant(self, term: Term) -> Result | None:
        if any(
            isinstance(t, Var | Item) and t.role in (Role.THRESHOLD, Role.UNKNOWN) for t in subterms(term)
        ):
            return None
        try:
            return self._protocol.value(term)
        except (UndefinedError, UndecidedError):
            return None


def _enclosed(variable: Var, ball: Result) -> Term:
    low, high = nextafter(float(ball.lower()), -inf), nextafter(float(ball.upper()), inf)
    return between(Fraction(low), variable, Fraction(high)) if isfinite(high - low) else conjunction()


def _unrolled(op: str, members: list[Term]) -> Term:
    if op in ("min", "max"):
        if not members:
            raise UndecidedError(f"a condition has the {op} of an empty range")
        return Op(op, (members[0], *members))
    if op == "all":
        return conjunction(*members)
    total: Term = reduce(mul if op == "product" else add, members, as_term(int(op == "product")))
    return total / len(members) if op == "mean" else total
