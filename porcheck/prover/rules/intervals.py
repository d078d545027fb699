"""Branch and bound in one variable: each cell is settled by its range, or by a Taylor polynomial with remainder.

An end that is infinite, singular or a zero keeps a short stretch for the other rules.
"""

from collections.abc import Iterator
from fractions import Fraction

from porcheck.prover.algebra.calculus import is_elementary
from porcheck.prover.algebra.expr import Atom
from porcheck.prover.algebra.ranges import Box, closed
from porcheck.prover.algebra.signs import Fact, above
from porcheck.prover.algebra.taylor import taylor_range
from porcheck.prover.problem import Problem, Step
from porcheck.prover.sampling import Sample

_MAX_CELLS = 500
_FINEST = Fraction(1, 2**72)
_FAR = 16
_EDGE = 16


def steps(problem: Problem) -> Iterator[Step]:
    if len(problem.variables) != 1 or not is_elementary(problem.expr, x := problem.variables[0]):
        return
    low, high = problem.domain.box.of_atom(x)[:2]
    first = Fraction(-max(_FAR, high * high if high < 0 else 0) if isinstance(low, float) else low)
    last = Fraction(max(_FAR, low * low if low > 0 else 0) if isinstance(high, float) else high)
    if not first < last or max(abs(first), abs(last)) > 2**300:
        return
    edge = min(last - first, Fraction(4)) / _EDGE
    needs = []
    if isinstance(low, float) or not _is_settled(problem, x, first, first + edge * _FINEST):
        first += 0 if isinstance(low, float) else edge
        needs.append(problem.where(above(first - x.expr, True)))
    if isinstance(high, float) or not _is_settled(problem, x, last - edge * _FINEST, last):
        last -= 0 if isinstance(high, float) else edge
        needs.append(problem.where(above(x.expr - last, True)))
    stuck = _first_open_cell(problem, x, first, last)
    if stuck is None:
        shown = (x, f"[{float(first):.6g}, {float(last):.6g}]")
        yield Step("by interval arithmetic for {} in {}", shown, tuple(needs), cost=0.8)
    elif (
        (point := stuck.limit_denominator(1000))
        and abs(point - stuck) < Fraction(1, 10**4)
        and low < point < high
    ):
        sides = (problem.where(above((x.expr - point) * side, True)) for side in (1, -1))
        yield Step(
            "split {} at {}", (x, point), (*sides, problem.where(Fact(x.expr - point, "=="))), cost=0.4
        )


def _is_settled(problem: Problem, x: Atom, low: Fraction, high: Fraction) -> bool:
    outer = problem.domain.box
    cell = closed(low, high).meet(outer.of_atom(x))
    if (cell.rounded() if x.is_integer else cell).is_empty:
        return True
    constants = {a: outer.of_atom(a) for a in problem.expr.all_atoms if not a.symbols}
    box = Box({**constants, x: cell})
    if box(problem.expr).is_above(problem.strict):
        return True
    if taylor_range(problem.expr, x, low, high, outer).is_above(problem.strict):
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
        if number % 25 == 0:
            domain.session.spend()
        left, right = cells.pop()
        if _is_settled(problem, x, left, right):
            continue
        middle = _middle(left, right)
        sample = Sample({x: Fraction(round(middle)) if x.is_integer else middle}, 0)
        if sample(problem.expr) < 0 and all(map(sample.meets, domain.facts)):
            domain.samples.append(sample)
            return middle
        if right - left < _FINEST * min(1, high - low):
            return middle
        cells += [(middle, right), (left, middle)]
    return cells[-1][0] if cells else None


def _middle(left: Fraction, right: Fraction) -> Fraction:
    if right <= 0:
        return -_middle(-right, -left)
    if left > 0 and right > 16 * left:
        bits = [end.numerator.bit_length() - end.denominator.bit_length() for end in (left, right)]
        return Fraction(2) ** (sum(bits) // 2)
    return (left + right) / 2
