"""The rule `enclose`: a comparison holds along a range of one term, by Taylor's theorem on each cell."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise

from flint import arb, arb_series, ctx

from porcheck.kernel.balls import UnenclosedError, Value, Values
from porcheck.kernel.combine import PRECISION, Ranges, has_sign, sides
from porcheck.kernel.formulas import at_most
from porcheck.kernel.ranges import Ball, Range, ball, enclosing
from porcheck.kernel.terms import Number, Term
from porcheck.kernel.theorem import Sequent, Theorem, hypotheses_of, require, rule

_ORDER = 9
_MAX_CELLS = 2_000


@rule
def enclose(goal: Term, x: Term, cuts: tuple[Number, ...], facts: tuple[Theorem, ...]) -> Sequent:
    """first cut <= x, x <= last cut |- the goal, which compares two numbers.

    Between each cut and the next, a Taylor form in x shows it, or the ranges of `combine` do, or those show
    that a fact fails. What the ranges take for granted is a hypothesis, as in `combine`.
    """
    require(2 <= len(cuts) <= _MAX_CELLS and x.type.is_number, "the cells do not fit")
    cells, needed = Cells(goal, x, (fact.conclusion for fact in facts)), []
    with ctx.workprec(PRECISION):
        for low, high in pairwise(cut.value for cut in cuts):
            if not has_sign(cells.taylor_range(low, high), cells.op):
                conditions = cells.by_ranges(low, high)
                require(conditions is not None, "a cell does not show the goal")
                needed += conditions or []
    return Sequent((*hypotheses_of(facts), at_most(cuts[0], x), at_most(x, cuts[-1]), *needed), goal)


def ball_of(values: Range) -> Ball:
    if isinstance(values.low, float) or isinstance(values.high, float):
        return arb("nan")
    return ball(values.low).union(ball(values.high))


class Cells:
    """The left side of the goal less the right, where the facts hold and x lies between two numbers."""

    def __init__(self, goal: Term, x: Term, facts: Iterable[Term]) -> None:
        self.op, left, right = sides(goal.nameless)
        self._gap, self._x, self._facts = left - right, x.nameless, tuple(facts)
        self._constants: dict[Term, Value] = {}

    def by_ranges(self, low: Fraction, high: Fraction) -> list[Term] | None:
        """Conditions under which the goal holds in the cell, if ranges show it."""
        ranges = Ranges((*self._facts, at_most(low, self._x), at_most(self._x, high)))
        if ranges.of(self._x).is_empty or has_sign(ranges.of(self._gap), self.op):
            return list(ranges.needed)
        for fact in self._facts:
            ranges.of(sides(fact.nameless)[1])
        return list(ranges.needed) if ranges.is_contradictory else None

    def taylor_range(self, low: Fraction, high: Fraction) -> Range:
        """The polynomial at the middle of the cell, with Lagrange's remainder."""
        middle, spread = ball((low + high) / 2), ball((high - low) / 2) * arb(0, 1)
        cap, ctx.cap = ctx.cap, _ORDER + 1  # flint drops the terms of a series beyond its cap
        try:
            result = self._coefficients(middle + spread)[_ORDER]
            for coefficient in reversed(self._coefficients(middle)[:_ORDER]):
                result = result * spread + coefficient
        except UnenclosedError:
            return Range()
        finally:
            ctx.cap = cap
        return enclosing(result)

    def _coefficients(self, centre: Ball) -> list[Ball]:
        series = _Series(self, {self._x: arb_series([centre, 1], prec=_ORDER + 1)}).of(self._gap)
        require(not isinstance(series, arb_series) or series.prec > _ORDER, "a thread lowered flint's cap")
        found = series.coeffs() if isinstance(series, arb_series) else [arb(series)]
        return [*found, *[arb(0)] * (_ORDER + 1 - len(found))]

    def constant(self, term: Term) -> Value:
        """A part that is not smooth keeps its value as x moves, so any ball around that value will do."""
        if term not in self._constants:
            ranges = Ranges(self._facts)
            values = ranges.of(term)
            is_known = values.is_bounded and not ranges.needed
            self._constants[term] = ball_of(values) if is_known else Values({}).of(term)
        return self._constants[term]


class _Series(Values):
    def __init__(self, cells: Cells, given: dict[Term, Value]) -> None:
        super().__init__(given)
        self._cells = cells

    def other(self, term: Term) -> Value:
        return self._cells.constant(term)
