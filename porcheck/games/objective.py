"""An objective cut into parts, each computed as soon as the run fixes it.

A part that is known early becomes a tally, and the values that it read can be forgotten. So a mean over M
rounds costs one running total, not M guesses and M labels.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from porcheck.finite.protocol import Instance, Protocol, Tables, look_up
from porcheck.games.regions import Place
from porcheck.kernel.formulas import equal, ite
from porcheck.kernel.terms import (
    OUTPUT,
    Item,
    Number,
    Op,
    Over,
    Role,
    StepValue,
    Term,
    Var,
    as_term,
    map_children,
    substitute,
    subterms,
)
from porcheck.language.evaluation import Result, UndecidedError, UndefinedError, evaluate
from porcheck.language.paradigms import Objective
from porcheck.language.values import Value

Slot = Hashable  # (instance, name) for a draw, coin or choice, and a Var for a tally
Store = Mapping[Slot, Result]
_START = -1
_JOINS = {"sum": "+", "mean": "+", "product": "*", "min": "min", "max": "max"}


@dataclass(frozen=True)
class Failure:
    """What a tally holds when it has no value. That is an error only if a guard lets it be read."""

    error: type[Exception]
    arguments: tuple[object, ...]


@dataclass(frozen=True)
class Formula:
    """`term` calls the members of `named` $0, $1, ..., so it is the same term in every round.

    `indexed` has the slots that it may reach through an index that only the run decides.
    """

    term: Term
    named: tuple[Slot, ...]
    indexed: tuple[Slot, ...]

    @property
    def key(self) -> Hashable:
        return self.term, self.indexed

    @property
    def reads(self) -> tuple[Slot, ...]:
        return self.named + self.indexed

    def value(
        self, part: Term, protocol: Protocol, environment: Tables, store: Store, output: Value | None = None
    ) -> Result:
        def meaning(name: Term, arguments: tuple[Result, ...]) -> Result:
            if isinstance(name, StepValue):
                instance = Instance(name.step, tuple(map(int, arguments)))
                if instance not in protocol.position:
                    raise UndefinedError(name, f"there is no {instance}")
                return store[instance, name.name]
            if not isinstance(name, Var | Item):
                return protocol.meaning(name, arguments)
            if name.role != Role.FREE:
                return output if name.role == Role.OUTPUT else look_up(environment, name, arguments)
            held = store[self.named[int(name.name[1:])]]
            if isinstance(held, Failure):
                raise held.error(*held.arguments)
            return held

        return evaluate(part, {}, meaning)


@dataclass(frozen=True)
class Tally:
    slot: Var
    formula: Formula


@dataclass(frozen=True)
class Coordinate:
    objective: Objective
    index: tuple[Fraction, ...]
    formula: Formula

    @property
    def place(self) -> Place:
        """Its threshold."""
        return self.objective.threshold, self.index if self.objective.indexed else ()


class StagedObjective:
    """`after[p]` is what to compute after the step instance at position p; `final` waits for the end."""

    def __init__(self, protocol: Protocol) -> None:
        self._protocol = protocol
        self._end = len(protocol.instances)
        self._tallies = 0
        self.after: dict[int, list[Tally | Coordinate]] = {}
        self.final: list[Coordinate] = []
        known = {var: as_term(v) for var, v in protocol.values.items() if isinstance(v, Fraction | bool)}
        for objective in protocol.paradigm.objectives:
            over = objective.range
            for member in protocol.members(over.low, over.high) if over else (0,):
                values = {**known, over.var: as_term(member)} if over else known
                term, time = self._staged(substitute(objective.term, values))
                coordinate = Coordinate(objective, (Fraction(member),) if over else (), self._formula(term))
                if time in (_START, self._end):
                    self.final.append(coordinate)
                else:
                    self.after.setdefault(time, []).append(coordinate)

    def _staged(self, term: Term) -> tuple[Term, int]:
        """An equal term that reads tallies, and the position after which it is known."""
        if isinstance(term, Over):
            return self._staged_range(term)
        if isinstance(term, StepValue):
            indices = [self._constant(index) for index in term.args]
            if None not in indices:
                term = term.with_children(tuple(as_term(i) for i in indices if i is not None))
            return term, self._time(term)
        if not term.children:
            return term, self._time(term)
        return self._joined(term, [self._staged(child) for child in term.children])

    def _staged_range(self, term: Over) -> tuple[Term, int]:
        if term.op == "all":  # Unlike `and`, it evaluates every member, and a later one may have no value.
            return self._staged(equal(replace(term, op="product", body=ite(term.body, 1, 0)), 1))
        low, high = self._constant(term.low), self._constant(term.high)
        if low is None or high is None or high < low or term.op not in _JOINS:
            return term, self._time(term)
        members = [self._staged(term.at(member)) for member in self._protocol.members(term.low, term.high)]
        total = members[0]
        for member in members[1:]:
            total = self._joined(Op(_JOINS[term.op]), [total, member])
        return (total[0] / len(members), total[1]) if term.op == "mean" else total

    def _joined(self, parent: Term, children: list[tuple[Term, int]]) -> tuple[Term, int]:
        time = max(own for _, own in children)
        parts = (self._tally(part, own) if _START < own < time else part for part, own in children)
        return parent.with_children(tuple(parts)), time

    def _tally(self, term: Term, time: int) -> Term:
        if self._slot(term) is not None:
            return term
        self._tallies += 1
        slot = Var(f"#{self._tallies}", term.type)
        self.after.setdefault(time, []).append(Tally(slot, self._formula(term)))
        return slot

    def _time(self, term: Term) -> int:
        if OUTPUT in term.free_variables:
            return self._end
        named = (i for part in subterms(term) if isinstance(part, StepValue) for i in self._instances(part))
        return max((self._protocol.position[instance] for instance in named), default=_START)

    def _instances(self, value: StepValue) -> list[Instance]:
        """Those that it may stand for."""
        if all(isinstance(index, Number) for index in value.args):
            instance = Instance(value.step, tuple(int(self._protocol.value(i)) for i in value.args))
            return [instance] if instance in self._protocol.position else []
        return [instance for instance in self._protocol.instances if instance.step == value.step]

    def _slot(self, term: Term) -> Slot | None:
        if isinstance(term, StepValue) and all(isinstance(index, Number) for index in term.args):
            return next(((instance, term.name) for instance in self._instances(term)), None)
        return term if isinstance(term, Var) and term.role == Role.FREE else None

    def _constant(self, term: Term) -> Fraction | None:
        try:
            value = self._protocol.value(term)
        except (UndefinedError, UndecidedError):
            return None
        return value if isinstance(value, Fraction) else None

    def _formula(self, term: Term) -> Formula:
        named: dict[Slot, int] = {}

        def renamed(part: Term) -> Term:
            if (slot := self._slot(part)) is None:
                return map_children(part, renamed)
            return Var(f"${named.setdefault(slot, len(named))}", part.type)

        term = renamed(term)
        values = (part for part in subterms(term) if isinstance(part, StepValue))
        reached = dict.fromkeys((i, value.name) for value in values for i in self._instances(value))
        return Formula(term, tuple(named), tuple(reached))
