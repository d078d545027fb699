"""Tries lengths, dimensions and numbers of outcomes, the smallest first, and confirms what it finds."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from heapq import heappop, heappush
from itertools import count, islice, product
from random import Random
from typing import Any

from porcheck.kernel.formulas import conjuncts, equal, negation
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import (
    FALSE,
    INF,
    ONE,
    TRUE,
    ZERO,
    Call,
    Item,
    Number,
    Op,
    Over,
    Role,
    Term,
    Truth,
    Var,
    as_term,
    map_children,
    substitute,
    subterms,
)
from porcheck.kernel.theorem import RejectedError
from porcheck.language.declarations import Assumption, Claim
from porcheck.language.paradigms import Unknown
from porcheck.language.randomness import almost_surely
from porcheck.meaning.goals import Goal, as_universal
from porcheck.meaning.model import is_element
from porcheck.meaning.spaces import Space
from porcheck.models.points.checking import checker_of
from porcheck.models.points.confirm import diverges, truth
from porcheck.models.points.requirements import touched
from porcheck.models.spaces.examples import Example, at_first_outcome
from porcheck.models.spaces.floats import Guesser
from porcheck.models.spaces.forwards import Plan, exact_values, plan
from porcheck.models.spaces.unrolling import PLACE, Layout, Tail, UnpinnedError, Unrolling
from porcheck.prover.algebra.expr import UnsupportedError
from porcheck.prover.prove import Prover

Pins = dict[Var, Term]
# For each effort: the batches for one problem, and the work for all. A unit is about four microseconds.
_EFFORTS = ((3, 50_000), (8, 100_000), (24, 160_000))
_SETUP = 25  # the work of unrolling a term and solving for its unknowns, against that of one batch
_PROOF = 15_000  # and that of a proof that an example is one
_LATE = 10
_SIZES = (1, 0, 2, 3, 4, 5, 6, 8, 12, 20, 40)
_OTHER_PINS = (Fraction(-1), Fraction(1, 2), Fraction(1, 4), Fraction(1, 10))
_MAX_PINS, _MAX_PINNINGS, _MAX_REJECTED = 40, 600, 12
_CLUSTERS = [(n, n + Fraction(1, 64)) for n in (0, 1, -2)]  # where a bound between two points is tight
_INSTANCES, _SAMPLES = 24, (0, 1, -1, 2, 3, -5, 20, Fraction(1, 2), Fraction(-1, 10))


@dataclass
class _Problem:
    unrolling: Unrolling
    order: Plan
    guesser: Guesser


class Search:
    """For examples in which a goal fails. Each is a model of the `assumptions`, or of those touched.

    The `fixed` parameters have those values.
    """

    def __init__(
        self,
        claim: Claim,
        goal: Goal,
        prover: Prover,
        assumptions: Sequence[Assumption] | None = None,
        fixed: Pins | None = None,
    ) -> None:
        self._claim, self._prover = claim, prover
        self._hypotheses = tuple(map(at_first_outcome, goal.hypotheses))
        self._aim = negation(at_first_outcome(_pointwise(goal.conclusion)))
        terms = (*self._hypotheses, self._aim)
        self._assumptions = touched(terms, (), prover.catalog) if assumptions is None else assumptions
        used = (x for term in terms for x in term.free_variables)
        self._variables = [x for x in dict.fromkeys((*claim.parameters, *used)) if x.type != Type.OUTCOME]
        self._parts = list(subterms(*terms, *(a.condition for a in self._assumptions)))
        self._has_functions = any(isinstance(part, Call) and part.args for part in self._parts)
        self._formulas = {f.name: tail for f in claim.families for tail in _stated_tails(f, self._hypotheses)}
        self._problems: dict[int, _Problem | None] = {}
        self._work, self._rejected = 0, 0
        pins, layouts = list(islice(self._pinnings(fixed or {}), _MAX_PINS)), list(self._layouts())
        ranked = sorted(product(pins, layouts), key=lambda pair: pair[0][0] + pair[1][0])
        self._shapes = [(pinned, layout) for (_, pinned), (_, layout) in ranked]

    @property
    def is_thorough(self) -> bool:
        """Whether the goal could be unrolled, and has no function, of which only a few are tried."""
        return any(self._problems.values()) and not self._has_functions

    def examples(self, effort: int) -> Iterator[Example]:
        batches, allowed = _EFFORTS[effort]
        self._work = 0
        for number, shape in enumerate(self._shapes):
            if self._work > allowed or self._rejected > _MAX_REJECTED * (effort + 1):
                return
            self._prover.budget.check()
            if number not in self._problems:
                self._problems[number] = self._problem(*shape)
            if problem := self._problems[number]:
                self._work += problem.guesser.size * batches
                for guess in islice(problem.guesser.guesses(batches), 2):
                    yield from self._confirmed(problem, guess)

    def _confirmed(self, problem: _Problem, guess: dict[Var, float]) -> Iterator[Example]:
        values = exact_values(problem.order, guess)
        example = Example(problem.unrolling, values, self._variables, self._prover.catalog)
        if self._holds(example):
            yield example
        else:
            self._rejected += 1

    def _holds(self, example: Example) -> bool:
        """By exact evaluation or, where that cannot tell, by a proof."""
        left, everywhere = [], self._prover.engine.everywhere
        with suppress(RejectedError, UnsupportedError, OverflowError):
            for condition in (self._aim, *self._hypotheses):
                if (holds := truth(example.closed(condition), everywhere)) is False:
                    return False
                left += [condition] * (holds is None)
            if not (left or self._assumptions):
                return True
            self._work += _PROOF
            return not checker_of(self._prover).breach(example, self._assumptions, left)
        return False

    def _problem(self, pins: Pins, layout: Layout) -> _Problem | None:
        with suppress(UnpinnedError, UnsupportedError, RejectedError, OverflowError):
            unrolling = Unrolling(
                self._claim.families, {**self._rotated(layout), **pins}, layout, self._formulas
            )
            try:
                *conditions, aim = self._ground(unrolling)
            finally:
                self._work += unrolling.steps * _SETUP
            if aim != FALSE:
                unknowns = list(dict.fromkeys(x for term in (*conditions, aim) for x in term.free_variables))
                order = plan(conditions, unknowns)
                return _Problem(unrolling, order, Guesser(order, conditions, aim))
        return None

    def _rotated(self, layout: Layout) -> Pins:
        """A rotation puts the first vector on the first axis, the second in the first plane, and so on."""
        space = Space(layout.dimension, [ONE])
        vectors = [x for x in self._variables if x.type == Type.VECTOR and not self._has_functions]
        later = (part for n, x in enumerate(vectors) for part in space.coordinates(x)[n + 1 :])
        return {part: ZERO for part in later if isinstance(part, Var)}

    def _ground(self, unrolling: Unrolling) -> list[Term]:
        """The conditions and then the aim, or just `false`."""
        found = unrolling.laws_hold
        for term in conjuncts(*self._hypotheses):
            term = _without_independence(term) if unrolling.layout.apart else term
            found.append(unrolling.ground(unrolling.space.written_out(term)))
            if found[-1] == FALSE:
                return [FALSE]
        return [*found, *self._instances(unrolling), unrolling.ground(unrolling.space.written_out(self._aim))]

    def _instances(self, unrolling: Unrolling) -> Iterator[Term]:
        """Each assumption at a few numbers. The check of an example covers the rest."""
        rng, space = Random(0), unrolling.space
        for assumption in self._assumptions:
            with suppress(UnsupportedError):
                formula = space.written_out(as_universal(assumption, self._prover.catalog).formula)
                names = [x for p in assumption.parameters for x in space.coordinates(p) if isinstance(x, Var)]
                if not any(map(is_element, names)):
                    for number in range(_INSTANCES if names else 1):
                        samples = rng.choice(_CLUSTERS) if number % 2 else _SAMPLES
                        point = {x: rng.choice(_of_type(x, samples) or [ONE]) for x in names}
                        yield unrolling.ground(formula, point)

    def _pinnings(self, fixed: Pins) -> Iterator[tuple[float, Pins]]:
        """Values for all that ranges and indices depend on, each with its cost."""
        numbers = (int(p.value) for p in subterms(*self._hypotheses) if isinstance(p, Number))
        stated = sorted({n + step for n in numbers if n > _SIZES[4] for step in (0, 1)} - {*_SIZES})
        costs = {n: max(0.5, min(n - 1, 4 + n / 8)) - (n == 1) / 2 for n in (*_SIZES, *stated[:6])}
        choices = dict.fromkeys(_OTHER_PINS, 2.0) | {Fraction(n): c for n, c in costs.items()}
        serial = count()
        waiting: list[tuple[float, int, Pins]] = [(0, next(serial), fixed)]
        for _ in range(_MAX_PINNINGS):
            if not waiting or self._work > _EFFORTS[0][1]:
                return
            self._prover.budget.check()
            cost, _, pins = heappop(waiting)
            try:
                unrolling = Unrolling(self._claim.families, pins, Layout(listed=1), self._formulas)
                if self._ground(unrolling)[-1] != FALSE:
                    self._work += unrolling.steps * _SETUP
                    yield cost, pins
            except UnpinnedError as error:
                for value in _of_type(error.unknown, list(choices)):
                    extra = choices[value.value] if isinstance(value, Number) else 0
                    heappush(waiting, (cost + extra, next(serial), {**pins, error.unknown: value}))
            except (UnsupportedError, RejectedError, OverflowError):
                pass

    def _layouts(self) -> Iterator[tuple[float, Layout]]:
        """Each with its cost. A feature that the goal does not have is left plain."""
        binders = [part for part in self._parts if isinstance(part, Over)]
        kinds = {part.type for part in self._parts} | {binder.var.type for binder in binders}
        features: list[list[tuple[float, dict[str, Any]]]] = []
        if Type.VECTOR in kinds:
            features.append([(cost, {"dimension": n}) for n, cost in ((1, 0), (2, 1), (3, 3), (5, 6))])
        if any(family.type == Type.RANDOM for family in self._claim.families):
            joint = [(cost, {"values": n}) for n, cost in ((1, 0.0), (2, 0.2), (3, 1.5), (4, 3.5))]
            even = [(cost, {"values": n, "uniform": True}) for n, cost in ((2, 0.1), (4, 2))]
            apart = [(cost, {**way, "apart": True}) for cost, way in (*joint[:3], even[0])]
            is_granted = any(binder.op == "independent" for binder in binders)
            features.append([*apart, (2, even[1][1]), (3, joint[1][1])] if is_granted else [*joint, *even])
        if any(high == INF for family in self._claim.families for _, high in family.shape):
            lengths, plain = (0, 1, 2, 3, 5), (Tail.ZERO, Tail.CONSTANT)
            tails = [(n / 2, {"listed": n, "tail": tail}) for n in lengths for tail in plain]
            features.append([*tails, *((1.2, {"tail": tail}) for tail in Tail if tail not in plain)])
        if self._has_functions:
            features.append([(n / 2, {"degree": n}) for n in range(3)])
        for chosen in product(*features):
            settings = {name: value for _, way in chosen for name, value in way.items()}
            yield sum(cost for cost, _ in chosen), Layout(**settings)


def divergence(claim: Claim, total: Term, hypotheses: tuple[Term, ...], prover: Prover) -> Example | None:
    """It looks among the examples in which a late term of an endless sum is not 0."""
    if isinstance(total, Over) and total.op == "sum" and total.low != -INF:
        search = Search(claim, Goal(hypotheses, equal(total.at(total.low + _LATE), 0)), prover)
        for example in islice(search.examples(0), _MAX_REJECTED):
            with suppress(RejectedError):
                if diverges(example.closed(total), prover.engine.everywhere):
                    return example
    return None


def _of_type(var: Var, numbers: Sequence[Fraction | int]) -> list[Term]:
    if var.type == Type.BOOL:
        return [Truth(False), Truth(True)]
    return [value for value in map(as_term, numbers) if value.type.within(var.type)]


def _stated_tails(family: Unknown, hypotheses: Sequence[Term]) -> Iterator[Term]:
    """From `all(a[t] == formula for t in low..inf)`, where the formula is plain arithmetic."""
    for over in conjuncts(*hypotheses):
        if isinstance(over, Over) and over.op == "all" and family.shape == ((over.low, INF),):
            member = Item(family.name, Type.REAL, (over.var,), Role.PARAMETER)
            for part in conjuncts(over.body):
                if isinstance(part, Op) and part.op == "==" and part.args[0] == member and over.high == INF:
                    formula = substitute(part.args[1], {over.var: PLACE})
                    if all(isinstance(p, Op | Number | Var) and p.type.is_number for p in subterms(formula)):
                        yield formula


def _pointwise(conclusion: Term) -> Term:
    """The condition that is to hold almost surely, if it has that form. No outcome of an example is null."""
    match conclusion:
        case Op("==", (Over("expect", body=Op("ite", (Op("not", (inner,)), _, _))), _)):
            return inner if almost_surely(inner) == conclusion else conclusion
    return conclusion


def _without_independence(term: Term) -> Term:
    if isinstance(term, Over) and term.op == "independent":
        return TRUE
    return map_children(term, _without_independence)
