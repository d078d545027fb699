"""Cited bounds, carried along chains (Theorem 3.4).

For a chain `B <= A` at (a, b) with threshold map G, and t in A's regime: N*_B(G(t)) <= a N*_A(t) + b. So a
lower bound on B moves up at every t. An upper bound on A moves down, but only to thresholds s with G(t) <= s
(Proposition 3.8), and that, with t lying in A's regime, becomes a condition.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from porcheck.check.algebra import MEMBER, Map, fresh, isolate, simplified, through, variables_of
from porcheck.check.chains import Chain, use_at
from porcheck.check.conditions import Conditions, instantiated, spelled_out, unproved, witness
from porcheck.check.side_conditions import at_use, confidence_range
from porcheck.kernel.formulas import at_most, conjunction, ite
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import DELTA, TRUE, Item, Over, Role, Term, Var, substitute, subterms
from porcheck.language.declarations import Bound
from porcheck.language.paradigms import Assignment, Use
from porcheck.preorder.graph import Preorder
from porcheck.preorder.questions import Question
from porcheck.verdicts import Status

Side = Literal["lower", "upper"]


@dataclass(frozen=True)
class CarriedBound:
    """`value` bounds N* of `paradigm` over its whole class, at thresholds in `regime` where `given` holds.

    It holds for every value of the `free` variables that meets `given`. A lower bound holds already on the
    part of the class that the chain embeds. `confidence` is delta, under another name if that one is taken.
    """

    side: Side
    paradigm: Use
    value: Term
    given: Conditions
    regime: Conditions
    assumes: frozenset[str]
    bound: Bound
    chain: Chain
    free: tuple[Var, ...]
    confidence: Var


def carried_bounds(preorder: Preorder, paradigm: Use, given: Conditions = ()) -> Iterator[CarriedBound]:
    sides: tuple[Side, ...] = ("lower", "upper")
    for side in sides:
        for name, bound in preorder.catalog.statements.items():
            verdict = preorder.verdict(name)
            cited = verdict is not None and verdict.status == Status.ASSUMED
            if cited and isinstance(bound, Bound) and (value := getattr(bound, side)):
                yield from _Carrier(preorder, paradigm, given, bound, side).carry(value)


class _Carrier:
    """Takes one side of one bound to one paradigm."""

    def __init__(
        self, preorder: Preorder, paradigm: Use, given: Conditions, bound: Bound, side: Side
    ) -> None:
        self._preorder, self._reasoner = preorder, preorder.reasoner
        self._use, self._bound, self._side = paradigm, bound, side
        self._paradigm = preorder.catalog.paradigms[paradigm.name]
        self._known = spelled_out(self._reasoner, (*self._reasoner.exists(paradigm), *given))
        asked = {var.name for var in variables_of(*paradigm.args)}
        self._confidence = fresh(DELTA, {*asked, *self._paradigm.thresholds})
        self._taken = {*preorder.reserved, *asked, self._confidence.name}

    def carry(self, value: Term) -> list[CarriedBound]:
        bound = self._bound
        free = tuple(fresh(parameter, self._taken) for parameter in bound.parameters)
        cited = use_at(bound.paradigm, dict(zip(bound.parameters, free, strict=True)))
        ends = (cited, self._use) if self._side == "lower" else (self._use, cited)
        chains = self._preorder.chains(Question(*ends, self._known, free), by_threshold=True)
        kept: list[CarriedBound] = []
        for carried in filter(None, (self._along(chain, value) for chain in chains)):
            if not any(self._includes(earlier, carried) for earlier in kept):
                kept = [*(earlier for earlier in kept if not self._includes(carried, earlier)), carried]
        return kept

    def _includes(self, wider: CarriedBound, other: CarriedBound) -> bool:
        if wider.value != other.value or not wider.assumes <= other.assumes:
            return False
        proof = self._reasoner.proof((*other.given, *other.regime), *wider.given)
        return proof is not None and other.assumes.issuperset(proof.assumptions)

    def _along(self, chain: Chain, cited_value: Term) -> CarriedBound | None:
        bound, (factor, extra) = self._bound, chain.overhead
        values = {**dict(zip(bound.parameters, chain.tracked, strict=True)), DELTA: self._confidence}
        own = (*self._reasoner.definedness(*bound.paradigm.args), *bound.given, cited_value)
        *needed, value = (substitute(term, values) for term in own)
        stand_ins: tuple[Var, ...] = ()
        on_image: Conditions = ()
        if self._side == "lower" or not chain.links:
            thresholds = chain.threshold
        else:
            thresholds, stand_ins = self._preimage(chain)
            solver = self._preorder.catalog.paradigms[chain.solver.name]
            needed[:0] = at_use(solver, chain.solver, solver.regime)
            on_image = tuple(self._tight_enough(image, thresholds) for image in chain.threshold)
        *needed, value = (through(term, thresholds, Role.THRESHOLD) for term in (*needed, value))
        given = spelled_out(
            self._reasoner, (*chain.extra, *needed, *on_image, *self._reasoner.definedness(value))
        )
        value = (value - extra) / factor if self._side == "lower" else factor * value + extra
        return self._settled(chain, simplified(value), given, (*chain.free, *stand_ins))

    def _preimage(self, chain: Chain) -> tuple[Map, tuple[Var, ...]]:
        """A guess at the solver's thresholds from the reduced paradigm's, with new variables for the rest."""
        taken = self._taken | {var.name for var in chain.free}
        guesses, stand_ins = [], []
        for name, over in self._preorder.catalog.paradigms[chain.solver.name].thresholds.items():
            readers = [g for g in chain.threshold if any(t.name == name for t in _thresholds_in(g.value))]
            stand_in = fresh(Var(name, Type.REAL, Role.PARAMETER), taken)
            stand_ins.append(stand_in)
            if len(readers) == 1 and (guess := _inverted(readers[0])):
                reached = self._reached(guess, readers[0], chain.solver)
                guesses.append(replace(guess, value=ite(reached, guess.value, stand_in)))
            else:
                guesses.append(Assignment(name, stand_in, (MEMBER,) if over else ()))
        return tuple(guesses), tuple(stand_ins)

    def _reached(self, guess: Assignment, image: Assignment, solver: Use) -> Term:
        """Which members of the solver's threshold have a partner in the reduced paradigm, index for index."""
        if not image.indices:
            return TRUE
        (low, high), (index,) = self._ends(self._use, image.name), guess.indices
        first, last = self._ends(solver, guess.name)
        sides = (at_most(low, index), at_most(low, first)), (at_most(index, high), at_most(last, high))
        return conjunction(*(side for side, always in sides if simplified(always) != TRUE))

    def _ends(self, use: Use, threshold: str) -> tuple[Term, ...]:
        paradigm = self._preorder.catalog.paradigms[use.name]
        over = paradigm.thresholds[threshold]
        assert over
        return at_use(paradigm, use, (over.low, over.high))

    def _tight_enough(self, image: Assignment, preimage: Map) -> Term:
        claim = at_most(through(image.value, preimage, Role.THRESHOLD), _target(image))
        if not image.indices:
            return claim
        (index,) = variables_of(*image.indices)
        member = replace(index, role=Role.BOUND)
        low, high = self._ends(self._use, image.name)
        return Over("all", member, low, high, substitute(claim, {index: member}))

    def _settled(
        self, chain: Chain, value: Term, given: Conditions, free: tuple[Var, ...]
    ) -> CarriedBound | None:
        reasoner, paradigm = self._reasoner, self._paradigm
        regime = spelled_out(
            reasoner, (*at_use(paradigm, self._use, paradigm.regime), confidence_range(self._confidence))
        )
        known = (*self._known, *regime)
        for var in (var for var in free if var not in value.free_variables):
            if fit := witness(reasoner, var, (*known, *given), variables_of(*self._use.args)):
                given = instantiated(reasoner, (*fit[1], *given), {var: fit[0]})
                chain = chain.at(reasoner, {var: fit[0]}, fit[1])
        if reasoner.impossible((*known, *given)):
            return None
        extra, assumed = unproved(reasoner, known, given)
        shown, also_assumed = unproved(reasoner, (), self._known)
        return CarriedBound(
            self._side,
            self._use,
            value,
            (*shown, *extra),
            tuple(term for term in regime if not self._is_granted(term)),
            chain.assumes | assumed | also_assumed | {self._bound.name},
            self._bound,
            chain,
            tuple(var for var in free if var in variables_of(value, *extra)),
            self._confidence,
        )

    def _is_granted(self, term: Term) -> bool:
        """Such as that a divisor in the regime is not 0."""
        proof = None if _thresholds_in(term) else self._reasoner.proof(self._known, term)
        return proof is not None and not proof.assumptions


def _thresholds_in(term: Term) -> list[Var | Item]:
    return [part for part in subterms(term) if isinstance(part, Var | Item) and part.role == Role.THRESHOLD]


def _target(image: Assignment) -> Term:
    if image.indices:
        return Item(image.name, Type.REAL, image.indices, Role.THRESHOLD)
    return Var(image.name, Type.REAL, Role.THRESHOLD)


def _inverted(image: Assignment) -> Assignment | None:
    """`s = f(t)` as `t = g(s)`. Where one member of an indexed t is read, all its members get that value."""
    read, *others = _thresholds_in(image.value)
    place = Var("image", Type.REAL)
    solution = None if others else isolate(read, image.value, place)
    if solution is None or (image.indices and read.children != image.indices):
        return None
    indices = image.indices or (MEMBER,) * len(read.children)
    return Assignment(read.name, substitute(solution, {place: _target(image)}), indices)
