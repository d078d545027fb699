"""The least overhead at which a compiler can be proved (Proposition 3.1).

Counting the instances that the handlers bind gives a first guess, which is lowered while it still passes.
The count is rough and untrusted: only the checker's own proof makes a suggestion.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from operator import mul

from porcheck.check.algebra import (
    Polynomial,
    from_polynomial,
    isolate,
    polynomial,
    simplified,
    typical_size,
)
from porcheck.check.reductions import proves, unproved
from porcheck.check.side_conditions import at_use
from porcheck.kernel.terms import (
    BUDGET,
    ONE,
    ZERO,
    Call,
    Op,
    StepValue,
    Term,
    Var,
    map_children,
    substitute,
)
from porcheck.language.paradigms import Paradigm, Range, Uniform, Use
from porcheck.language.reductions import Handler, Reduction
from porcheck.language.theory import Catalog
from porcheck.runtime.budget import Budget

Overhead = tuple[Term, Term]
_CAP = Var("cap", BUDGET.type)


def suggest_overhead(reduction: Reduction, catalog: Catalog, budget: Budget) -> Overhead | None:
    """One at which every obligation is proved, with `a` as small as could be shown, and then `b`."""

    def passes(overhead: Overhead) -> bool:
        return not any(unproved(replace(reduction, overhead=overhead), catalog, budget, ["overhead"]))

    enough = next(filter(passes, _guesses(reduction, catalog)), None)
    if enough is None:
        return None
    factor = _lowered(enough[0], lambda a: passes((a, enough[1])))
    least = factor, _lowered(enough[1], lambda b: passes((factor, b)))
    tries = dict.fromkeys((least, enough))
    return next((pair for pair in tries if proves(replace(reduction, overhead=pair), catalog, budget)), None)


def _guesses(reduction: Reduction, catalog: Catalog) -> list[Overhead]:
    caps = [reduction.budget] if reduction.budget else list(_caps_needed(reduction, catalog))
    at_zero, at_one = ([substitute(cap, {BUDGET: budget}) for cap in caps] for budget in (ZERO, ONE))
    factor = _above([high - low for low, high in zip(at_zero, at_one, strict=True)])
    extra = _above(at_zero)
    # Rounding in a protocol can cost a little more than the count shows.
    slack = sum((var for var in reduction.parameters if var.type == "nat"), ONE)
    guesses = {
        (simplified(a), simplified(b)): None
        for a in (ONE, factor, factor + 1, 2 * factor)
        for b in (ZERO, extra, extra + slack, extra + factor + slack)
    }
    usable = (
        pair
        for pair in guesses
        if {*pair[0].free_variables, *pair[1].free_variables} <= {*reduction.parameters}
    )
    return sorted(
        (pair for pair in usable if pair[0] != ZERO), key=lambda pair: tuple(map(typical_size, pair))
    )


def _above(terms: list[Term]) -> Term:
    """An integer that is likely to be at least each of them."""
    largest: Polynomial = {}
    for term in map(simplified, terms):
        for monomial, value in polynomial(simplified(Op("ceil", (term,)))).items():
            largest[monomial] = max(largest.get(monomial, Fraction(0)), Fraction(math.ceil(value)))
    return from_polynomial({monomial: value for monomial, value in largest.items() if value})


def _lowered(term: Term, passes: Callable[[Term], bool]) -> Term:
    """Bisects each coefficient in turn, the highest degree first. The constant may reach -1."""
    terms = {**polynomial(term)}
    terms.setdefault((), Fraction(0))

    def written(changed: Polynomial) -> Term:
        return from_polynomial({monomial: value for monomial, value in (terms | changed).items() if value})

    for monomial in sorted(terms, key=len, reverse=True):
        low = 0 if monomial or not any(m and value for m, value in terms.items()) else -1
        while low < terms[monomial]:
            middle = (low + terms[monomial]) // 2
            if passes(written({monomial: Fraction(middle)})):
                terms[monomial] = Fraction(middle)
            else:
                low = middle + 1
    return written({})


def _caps_needed(reduction: Reduction, catalog: Catalog) -> Iterator[Term]:
    """For each range of B that grows with its budget, the budget at which it holds what is asked of it."""
    reduced, solver = (catalog.paradigms[use.name] for use in (reduction.reduced, reduction.solver))

    def cap_for(supply: Term, demand: Term) -> Iterator[Term]:
        (own,) = at_use(reduced, reduction.reduced, [substitute(supply, {BUDGET: _CAP})])
        yield from filter(None, [isolate(_CAP, simplified(own), demand)])

    taken: dict[str, Term] = {}
    for handler in reduction.handlers:
        largest = _Largest(solver, reduction.solver, handler, catalog)
        for binding in handler.bindings:
            if binding.indices is None:
                taken[binding.step] = taken.get(binding.step, ZERO) + largest.count
            for over, index in zip(reduced.ranges[binding.step], binding.indices or (), strict=False):
                yield from cap_for(over.high, largest.of(index))
    for step, demand in taken.items():
        yield from cap_for(_count(reduced.ranges[step]), demand)


def _count(ranges: tuple[Range, ...]) -> Term:
    return reduce(mul, (over.high - over.low + 1 for over in ranges), ONE)


class _Largest:
    """Roughly the largest value of a term over the instances that a handler serves."""

    def __init__(self, solver: Paradigm, use: Use, handler: Handler, catalog: Catalog) -> None:
        self._solver, self._use, self._schedules = solver, use, catalog.schedules
        ranges = solver.ranges[handler.step]
        own = {over.var: index for over, index in zip(ranges, handler.indices, strict=True)}
        count, *highs = at_use(
            solver, use, (substitute(t, own) for t in (_count(ranges), *(r.high for r in ranges)))
        )
        self._highs = dict(zip(handler.indices, highs, strict=True))
        self._highs |= {line.var: line.high for line in handler.privates if isinstance(line, Uniform)}
        self.count = self.of(count)

    def of(self, term: Term) -> Term:
        match term:
            case Var() if term in self._highs:
                return self.of(self._highs[term])
            case StepValue() if ends := self._solver.steps[term.step].choices[term.name].ends:
                return self.of(*at_use(self._solver, self._use, ends[1:]))
            case Call(args=(_, _, whole)) if term.name in self._schedules:
                return self.of(whole)
            case Op("floor" | "min", (first, *_)):
                return self.of(first)
            case Op("ceil", (inner,)):
                return self.of(inner) + 1
            case Op("max", parts) | Op("ite", (_, *parts)):
                return sum(map(self.of, parts), ZERO)
        return map_children(term, self.of)
