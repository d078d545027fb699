"""Pattern search from a sample towards a point that breaks a comparison."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations

from porcheck.kernel.ranges import Ball
from porcheck.prover.algebra.expr import Atom
from porcheck.prover.algebra.isolate import likely_roots
from porcheck.prover.domain import Domain
from porcheck.prover.sampling import Sample, nearby

_FINEST = Fraction(1, 2**80)
_LARGEST = Fraction(2**200)
_GRAIN_BITS = 110
_NUDGE = Fraction(1, 2**60)

Move = tuple[tuple[Atom, ...], bool]  # the symbols that move together, and whether by a factor


def descend(
    start: Sample, domain: Domain, margin: Callable[[Sample], Ball], symbols: list[Atom], tries: int
) -> Sample:
    """Each move keeps a step of its own, which doubles when it helps and shrinks when it does not."""
    groups = [
        *((x,) for x in symbols),
        *list(combinations(symbols, 2))[:6],
        *([tuple(symbols)] * (len(symbols) > 2)),
    ]
    steps: dict[Move, Fraction] = {
        (group, scaled): Fraction(1, 4) for group in groups for scaled in (True, False)
    }
    best, lowest = start, margin(start)
    while steps and tries > 0 and not lowest < 0:
        domain.session.budget.check()
        for move, step in list(steps.items()):
            for signed in (step, -step):
                tries -= 1
                better = (
                    p for p in _feasible(_moved(best, move, signed), move, domain) if margin(p) < lowest
                )
                if found := next(better, None):
                    best, lowest, steps[move] = found, margin(found), signed * 2
                    break
            else:
                steps[move] = step / 4
                if abs(step) < _FINEST:
                    del steps[move]
    return best


def _moved(point: Sample, move: Move, step: Fraction) -> Sample:
    values = dict(point.assigned)
    for x in move[0]:
        old = Fraction(values[x])
        new = old + step if not move[1] else old * (1 + step) if step > 0 else old / (1 - step)
        new = _rounded(max(-_LARGEST, min(_LARGEST, new)))
        values[x] = Fraction((math.ceil if new > old else math.floor)(new)) if x.is_integer else new
    return Sample(values, point.seed)


def _rounded(value: Fraction) -> Fraction:
    if value.denominator.bit_length() < _GRAIN_BITS:
        return value
    unit = Fraction(2) ** max(
        value.numerator.bit_length() - value.denominator.bit_length() - _GRAIN_BITS, -600
    )
    return value // unit * unit


def _feasible(point: Sample, move: Move, domain: Domain) -> Iterator[Sample]:
    """The point, or it with one symbol brought back to the boundary that it crossed."""

    def fits(candidate: Sample) -> bool:
        naturals = (value for x, value in candidate.assigned.items() if x.is_natural)
        return all(value >= 0 for value in naturals) and all(map(candidate.meets, domain.facts))

    broken = next((fact for fact in domain.facts if not point.meets(fact)), None)
    if broken is None:
        yield from filter(fits, [point])
        return
    for x in sorted(broken.expr.symbols, key=lambda s: (s in move[0], s)):
        for root in likely_roots(broken.expr, x):
            value = point.exactly(root)
            if value is None and (value := nearby(point(root))) is None:
                continue
            gap = (abs(value) or 1) * _NUDGE
            near = (
                (math.floor(value), math.ceil(value)) if x.is_integer else (value, value + gap, value - gap)
            )
            yield from [found for v in near if fits(found := point.moved(x, Fraction(v)))][:1]
