"""A lower bound that exceeds an upper one: then a citation, or an assumption, is wrong.

Both bounds speak of all their points, so one point is enough. The numbers only choose where to look: at that
point the prover must show the excess for every meaning of the theory's constants. The upper bound may be
taken at a tighter threshold and a smaller delta, since N* can only be larger there (Proposition 3.8).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import product

from porcheck.check.algebra import as_scalars, boundaries, constant, fresh, variables_of
from porcheck.check.chains import term_at
from porcheck.check.conditions import Conditions, Values, instantiated, spelled_out
from porcheck.check.growth import outgrows
from porcheck.check.side_conditions import Reasoner
from porcheck.kernel.formulas import at_most, less
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import FALSE, ONE, Over, Role, Term, Var, as_term, subterms
from porcheck.language.evaluation import Result, UndecidedError, UndefinedError, evaluate
from porcheck.preorder.transport import CarriedBound

_INTEGERS = (1, 0, 2, 3, 10, 1000)
_REALS = tuple(map(Fraction, ("1/16", "1/4", "0", "1", "1/1000", "1/1000000", "1000")))
_NEAR = Fraction(1, 1000)
_SWEEPS = 3
_TYPICAL_CONSTANT = Fraction(2)
_Point = dict[Var, Fraction | bool]


@dataclass(frozen=True)
class Contradiction:
    """At `point`, given `given`. If there is a `growing` variable, it is at all large values of that one."""

    lower: CarriedBound
    upper: CarriedBound
    point: tuple[tuple[str, Term], ...]
    growing: Var | None
    values: tuple[Term, Term]
    given: Conditions
    assumes: frozenset[str]


def contradictions(reasoner: Reasoner, bounds: Sequence[CarriedBound]) -> Iterator[Contradiction]:
    sides = ([bound for bound in bounds if bound.side == side] for side in ("lower", "upper"))
    for lower, upper in product(*sides):
        pairs = (_Pair(reasoner, *how) for how in product(lower.ways, upper.ways, (False, True)))
        if found := next(filter(None, (pair.clash() for pair in pairs)), None):
            yield found


class _Pair:
    """Two bounds over plain variables. All the members of an indexed threshold take one value."""

    def __init__(self, reasoner: Reasoner, lower: CarriedBound, upper: CarriedBound, tighter: bool) -> None:
        self._reasoner, self._lower, self._upper = reasoner, lower, upper
        self._low, *low_given = _over_scalars(lower)
        high = _over_scalars(upper)
        moving = [var for var in variables_of(*high) if var.role in (Role.THRESHOLD, Role.CONFIDENCE)]
        shared = (var for var in variables_of(*high) if var not in upper.free)
        self._taken = {var.name for var in (*variables_of(self._low, *low_given), *shared)}
        own = {var: fresh(var, self._taken) for var in upper.free}
        own |= {v: fresh(replace(v, name=f"upper_{v.name}"), self._taken) for v in moving if tighter}
        self._high, *high_given = (term_at(term, own) for term in high)
        order = (at_most(own[var], var) for var in moving if tighter)
        given = spelled_out(reasoner, (*low_given, *high_given, *order))
        self._world = tuple(term for term in given if not term.free_variables)
        self._given = tuple(term for term in given if term.free_variables)
        self._variables = variables_of(*self._given, self._low, self._high)

    def clash(self) -> Contradiction | None:
        if not all(var.type.is_number or var.type == Type.BOOL for var in self._variables):
            return None
        point = self._most_likely_point()
        values: dict[Var, Term] = {var: as_term(value) for var, value in point.items()}
        growing = fresh(Var("n", Type.NAT, Role.PARAMETER), self._taken)
        paths = (
            {**values, var: path}
            for var in self._variables
            for path in (growing, ONE / growing)
            if path.type.within(var.type)
        )
        found = self._at(values, None)
        return found or next(
            filter(None, (self._at(path, growing) for path in paths if self._widens(path))), None
        )

    def _at(self, values: Values, growing: Var | None) -> Contradiction | None:
        reasoner = self._reasoner
        low, high = term_at(self._low, values), term_at(self._high, values)
        given = instantiated(reasoner, self._given, values)
        if FALSE in given or reasoner.impossible(self._world):
            return None
        if growing:
            proof = outgrows(reasoner, low, high, growing, self._world, given)
        else:
            proof = reasoner.proof(self._world, *given, less(high, low))
        if proof is None:
            return None
        point = tuple((var.name, term_at(var, values)) for var in values)
        assumes = self._lower.assumes | self._upper.assumes | set(proof.assumptions)
        return Contradiction(self._lower, self._upper, point, growing, (low, high), self._world, assumes)

    def _widens(self, path: Values) -> bool:
        (growing,) = variables_of(*path.values())
        # A sum is added up term by term, and in fractions.
        has_range = any(isinstance(part, Over) for part in subterms(self._low, self._high, *self._given))
        near, far = (
            self._score({var: evaluate(term, {growing: Fraction(size)}) for var, term in path.items()})
            for size in ((10**2, 10**3) if has_range else (10**6, 10**12))
        )
        return far[0] == 0 and far[1] > near[1]

    def _most_likely_point(self) -> _Point:
        options = {var: list(self._values_for(var)) for var in self._variables}
        point = {var: values[0] for var, values in options.items()}
        for var in self._variables * _SWEEPS:
            point = max(({**point, var: value} for value in options[var]), key=self._score)
        return point

    def _values_for(self, var: Var) -> Iterator[Fraction | bool]:
        if var.type == Type.BOOL:
            yield from (True, False)
            return
        ends = [value for end in boundaries(var, self._given) if (value := constant(end)) is not None]
        step = 1 if var.type.is_integer else _NEAR
        beside = (end + side * step for end in ends for side in (0, -1, 1))
        values = (*(map(Fraction, _INTEGERS) if var.type.is_integer else _REALS), *beside)
        yield from (value for value in dict.fromkeys(values) if as_term(value).type.within(var.type))

    def _score(self, point: _Point) -> tuple[int, float]:
        """Fewer broken conditions first, then the larger excess."""
        broken = sum(_estimate(term, point) is False for term in self._given)
        low, high = _estimate(self._low, point), _estimate(self._high, point)
        if low is None or high is None:
            return -broken - 1, 0.0
        # Rounded, so that of two points as good the simpler one, which comes first, is kept.
        return -broken, float(f"{(low - high) / (abs(high) + 1):.6g}")


def _estimate(term: Term, point: _Point) -> float | bool | None:
    return _estimate_at(term, tuple((var, point[var]) for var in term.free_variables if var in point))


@lru_cache(maxsize=10_000)  # A sweep moves one variable at a time, and a bound is in many pairs.
def _estimate_at(term: Term, values: tuple[tuple[Var, Fraction | bool], ...]) -> float | bool | None:
    def typical(part: Term, _: tuple[Result, ...]) -> Result:
        return True if part.type == Type.BOOL else _TYPICAL_CONSTANT

    try:
        value = evaluate(term, dict(values), typical)
        return value if isinstance(value, bool) else float(value)
    except (UndefinedError, UndecidedError, OverflowError):
        return None


def _over_scalars(bound: CarriedBound) -> list[Term]:
    """The value, then the conditions."""
    return [as_scalars(term) for term in (bound.value, *bound.given, *bound.regime)]
