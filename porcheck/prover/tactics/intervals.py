"""Branch and bound in one variable: a Taylor polynomial with remainder, or a range, settles each cell.

At an end where the first derivatives vanish exactly, the polynomial is divided by that power of the distance.
At an infinite or singular end, the leading terms of an expansion decide, or a stretch is left to other rules.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from porcheck.kernel.operators import Type
from porcheck.kernel.ranges import closed
from porcheck.prover.algebra.boxes import Box
from porcheck.prover.algebra.calculus import derivative, is_elementary
from porcheck.prover.algebra.expr import Atom, Expr, Kind, UnsupportedError, as_expr, fresh_symbol, monomial
from porcheck.prover.algebra.factor import is_zero
from porcheck.prover.algebra.far import NEAREST_START, far_range
from porcheck.prover.algebra.rewrite import substitute
from porcheck.prover.algebra.signs import Fact, above
from porcheck.prover.algebra.taylor import MAX_ZERO_ORDER, taylor_range, taylor_range_from_zero
from porcheck.prover.certify.steps import by_cases
from porcheck.prover.problem import Problem, Step
from porcheck.prover.sampling import Sample

_MAX_CELLS = 400
_FINEST = Fraction(1, 2**72)
_FAR = 16
_EDGE = 16
_SHRINKINGS = 12
_FURTHER = (1, 2**4, 2**12, 2**40)
_MAX_DIVISORS = 4


def steps(problem: Problem) -> Iterator[Step]:
    if len(problem.variables) != 1 or not is_elementary(problem.expr, x := problem.variables[0]):
        return
    low, high = problem.domain.box.of_atom(x)[:2]
    first = Fraction(-max(_FAR, high * high if high < 0 else 0) if isinstance(low, float) else low)
    last = Fraction(max(_FAR, low * low if low > 0 else 0) if isinstance(high, float) else high)
    if not first < last or max(abs(first), abs(last)) > 2**300:
        return
    edge = min(last - first, Fraction(4)) / 4
    ends = [
        _infinite_end(problem, x, end, other, inwards)
        if isinstance(limit, float)
        else _finite_end(problem, x, end, edge * inwards)
        for end, other, inwards, limit in ((first, last, 1, low), (last, first, -1, high))
    ]
    core = [end.cut for end in ends]
    needs, shown = [need for end in ends for need in end.needs], [f"{end.reached:.6g}" for end in ends]
    stuck = _first_open_cell(problem, x, *core)
    if stuck is None:
        yield Step("by Taylor bounds and intervals for {} from {} to {}", (x, *shown), tuple(needs), cost=0.6)
        return
    point = stuck.limit_denominator(100)
    if abs(point - stuck) < Fraction(1, 100) and low < point < high and _zero_order(problem, x, point):
        sides = (problem.where(above((x.expr - point) * side, True)) for side in (1, -1))
        yield Step(
            "split {} at {}",
            (x, point),
            (*sides, problem.where(Fact(x.expr - point, "=="))),
            cost=0,
            certify=by_cases,
        )


class _End(NamedTuple):
    """Cells stop at `cut`. Beyond it the goal is shown as far as `reached`; `needs` cover the rest."""

    cut: Fraction
    reached: float
    needs: tuple[Problem, ...] = ()


def _left_open(problem: Problem, x: Atom, cut: Fraction, inwards: int) -> _End:
    return _End(cut, float(cut), (problem.where(above((cut - x.expr) * inwards, True)),))


def _infinite_end(problem: Problem, x: Atom, cut: Fraction, other: Fraction, inwards: int) -> _End:
    start = _far_start(problem, x, lambda t: t * -inwards, other * -inwards + 1)
    if start is None:
        return _left_open(problem, x, cut, inwards)
    return _End(Fraction(start * -inwards), math.inf * -inwards)


def _finite_end(problem: Problem, x: Atom, end: Fraction, edge: Fraction) -> _End:
    if (width := _settled_width(problem, x, end, edge)) is not None:
        return _End(end + width, float(end))
    inwards = 1 if edge > 0 else -1
    start = _far_start(problem, x, lambda t: t**-1 * inwards + end, inwards / edge)
    if start is None:
        return _left_open(problem, x, end + edge / 4, inwards)
    itself = () if problem.domain.knows((x.expr - end) * inwards, True) else (Fact(x.expr - end, "=="),)
    return _End(end + Fraction(inwards, start), float(end), tuple(map(problem.where, itself)))


def _far_start(problem: Problem, x: Atom, position: Callable[[Expr], Expr], nearest: Fraction) -> int | None:
    """A number, at least `nearest`, such that the goal holds at the position of every t from there on."""
    t = fresh_symbol("t", Type.REAL, ())
    far = problem.domain.with_facts(above(t.expr - max(nearest, Fraction(NEAREST_START))))
    with suppress(UnsupportedError):
        expr = substitute(problem.expr, {x: position(t.expr)}, far)
        exponentials = expr.collect(lambda a: a.kind == Kind.EXP and bool(a.symbols))
        versions = [expr * monomial(m) ** -1 for m in islice(exponentials, _MAX_DIVISORS)]
        for start in (max(math.ceil(nearest), NEAREST_START) * factor for factor in _FURTHER):
            problem.domain.session.spend()
            if any(far_range(version, t, start, far.box).is_above(problem.strict) for version in versions):
                return start
    return None


def _zero_order(problem: Problem, x: Atom, point: Fraction) -> int:
    """How many of the expression and its derivatives are exactly 0 at the point, if it is smooth there."""
    expr, order = problem.expr, 0
    nowhere = problem.domain.with_facts()
    with suppress(UnsupportedError):
        while order < MAX_ZERO_ORDER and is_zero(substitute(expr, {x: as_expr(point)}, nowhere, check=True)):
            expr, order = derivative(expr, x), order + 1
    return order


def _settled_width(problem: Problem, x: Atom, end: Fraction, width: Fraction) -> Fraction | None:
    """How far from an end the goal is shown, or 0 if the end needs no care."""
    if _is_settled(problem, x, *sorted((end, end + width * _FINEST))):
        return Fraction(0)
    order = _zero_order(problem, x, end)
    if order and (not problem.strict or problem.domain.nonzero(x.expr - end)):
        for _ in range(_SHRINKINGS):
            if taylor_range_from_zero(problem.expr, x, end, width, order, problem.domain.box).is_above(True):
                return width
            width /= 4
    return None


def _is_settled(problem: Problem, x: Atom, low: Fraction, high: Fraction) -> bool:
    outer = problem.domain.box
    values = taylor_range(problem.expr, x, low, high, outer)
    if values.is_above(problem.strict):
        return True
    cell = closed(low, high).meet(outer.of_atom(x))
    if (cell.rounded() if x.is_integer else cell).is_empty:
        return True
    constants = {a: outer.of_atom(a) for a in problem.expr.all_atoms if not a.symbols}
    box = Box({**constants, x: cell})
    if (high - low > 1 or not values.is_bounded) and box(problem.expr).is_above(problem.strict):
        return True
    own = (f for f in problem.domain.facts if f.is_order and f.expr.symbols == {x} and f.expr.atoms != [x])
    return any(box(-fact.expr).is_above(not fact.strict) for fact in own)


def _first_open_cell(problem: Problem, x: Atom, low: Fraction, high: Fraction) -> Fraction | None:
    """None if every cell is settled. A point that breaks the goal joins the samples of the domain."""
    domain = problem.domain
    cells = [(low, high)]
    for number in range(_MAX_CELLS):
        if not cells:
            return None
        if number % 10 == 0:
            domain.session.spend()
        left, right = cells.pop()
        if _is_settled(problem, x, left, right):
            continue
        middle = _middle(left, right)
        sample = Sample({x: Fraction(round(middle)) if x.is_integer else middle}, 0)
        value = sample(problem.expr)
        if not value > 0 and all(map(sample.meets, domain.facts)):
            domain.samples.append(sample)
            return middle
        if right - left < _FINEST * min(Fraction(1), high - low):
            return middle
        cells += [(middle, right), (left, middle)]
    return cells[-1][0] if cells else None


def _middle(left: Fraction, right: Fraction) -> Fraction:
    if right <= 0:
        return -_middle(-right, -left)
    if left < 0:
        return Fraction(0)
    if left > 0 and right > _EDGE * left:
        bits = [end.numerator.bit_length() - end.denominator.bit_length() for end in (left, right)]
        return Fraction(2) ** (sum(bits) // 2)
    return Fraction(1) if left < 1 < right else (left + right) / 2
