"""A paradigm at concrete arguments and a concrete budget, and the values of its terms on a run.

Whatever is undefined or out of range raises `UndefinedError`; whatever is too large, `UndecidedError`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple, TypeVar

from porcheck.finite.effort import Effort, operations
from porcheck.finite.world import (
    MAX_MEMBERS,
    Interpretation,
    Outcomes,
    OutOfRangeError,
    ends_text,
    integers,
    outcomes,
    value_text,
    whole,
)
from porcheck.kernel.terms import BUDGET, Item, Over, Role, StepValue, Term, Var, subterms
from porcheck.language.evaluation import (
    EmptyMeanError,
    Meaning,
    Result,
    UndecidedError,
    UndefinedError,
    arithmetic,
    evaluate,
    sign,
)
from porcheck.language.paradigms import (
    Choose,
    Let,
    Loop,
    Objective,
    Paradigm,
    Random,
    Range,
    Show,
    Step,
    introduced,
    terms_of,
    where_of,
)
from porcheck.language.values import Table, Value

Tables = Mapping[str, Table]  # unknowns or thresholds by name; a scalar has the one key ()
Scope = Mapping[Var, Value]
RunIndex = tuple[int, ...]  # what the indices of a run's instances start with: nothing, or its number
Coordinate = tuple[Objective, tuple[Value, ...]]  # with its index, if it has one
_Line = TypeVar("_Line")


class Instance(NamedTuple):
    step: str
    indices: tuple[int, ...] = ()

    def __str__(self) -> str:
        return indexed(self.step, self.indices)


def indexed(name: str, indices: Sequence[Result]) -> str:
    return f"{name}[{', '.join(map(value_text, indices))}]" if indices else name


def look_up(tables: Tables, term: Var | Item, indices: tuple[Result, ...]) -> Result:
    if term.name not in tables:
        raise UndecidedError(f"`{term.name}` has no value here")
    if tuple(map(whole, indices)) not in tables[term.name]:
        raise UndefinedError(term, f"there is no {indexed(term.name, indices)}")
    return tables[term.name][indices]


class Protocol:
    """What the learner knows in advance: the step instances, their order, and the ranges."""

    def __init__(
        self,
        paradigm: Paradigm,
        arguments: Sequence[Value],
        budget: int,
        meaning: Interpretation,
        effort: Effort | None = None,
        runs: range | None = None,
    ) -> None:
        self.paradigm, self.budget, self.meaning = paradigm, budget, meaning
        self.runs: list[RunIndex] = [()] if runs is None else [(number,) for number in runs]
        self.effort = effort or Effort()
        self.values: Scope = {
            **dict(zip(paradigm.parameters, arguments, strict=True)),
            BUDGET: Fraction(budget),
        }
        self._scopes: dict[Instance, Scope] = {}
        self._range_length = max(1, budget, *(abs(int(a)) for a in arguments if isinstance(a, Fraction)))

    def value(self, term: Term, scope: Scope | None = None, meaning: Meaning | None = None) -> Result:
        """Without a `meaning`, a term may use only the names in `scope`, or else the parameters and M."""
        self.effort.spend(operations(term, self._range_length))
        return evaluate(term, self.values if scope is None else scope, meaning or self.meaning)

    def value_with(self, term: Term, tables: Tables, scope: Scope | None = None) -> Result:
        """A term that may also use the unknowns or thresholds in `tables`."""

        def meaning(name: Term, arguments: tuple[Result, ...]) -> Result:
            return (
                look_up(tables, name, arguments)
                if isinstance(name, Var | Item)
                else self.meaning(name, arguments)
            )

        return self.value(term, scope, meaning)

    def holds(self, conditions: Sequence[Term], tables: Tables) -> bool:
        return all(self.value_with(condition, tables) for condition in conditions)

    def members(self, low: Term, high: Term, scope: Scope | None = None) -> range:
        return integers(self.value(low, scope), self.value(high, scope))

    @cached_property
    def instances(self) -> tuple[Instance, ...]:
        """In time order, one run after another."""
        walk = self._walk(self.paradigm.protocol or (), self.values, ())
        visited = tuple(islice(walk, MAX_MEMBERS + 1))
        if len(visited) * len(self.runs) > MAX_MEMBERS:
            raise UndecidedError(f"the protocol has more than {MAX_MEMBERS:,} step instances")
        return tuple(Instance(at.step, run + at.indices) for run in self.runs for at in visited if at)

    def run_of(self, instance: Instance) -> RunIndex:
        return instance.indices[: len(self.runs[0])]

    def moment(self, instance: Instance, name: str, shown: bool = False) -> tuple[int, int]:
        """When a value is made, or a field is shown: the position of the instance, and of the statement."""
        for place, line in enumerate(self.step(instance).body):
            named = (line.fields if isinstance(line, Show) else ()) if shown else introduced(line)
            if any(part.name == name for part in named):
                return self.position[instance], place
        raise UndecidedError("a name is outside its scope")

    @cached_property
    def position(self) -> dict[Instance, int]:
        return {instance: place for place, instance in enumerate(self.instances)}

    def step(self, instance: Instance) -> Step:
        return self.paradigm.steps[instance.step]

    def scope(self, instance: Instance) -> Scope:
        """The parameters, M and the instance's indices."""
        if instance not in self._scopes:
            names = (over.var for over in self.paradigm.ranges[instance.step])
            indices = zip(names, map(Fraction, instance.indices[len(self.run_of(instance)) :]), strict=True)
            self._scopes[instance] = {**self.values, **dict(indices)}
        return self._scopes[instance]

    def options(self, instance: Instance, choice: Choose) -> Sequence[Value] | None:
        """The values that the learner may choose, or None if they are all the numbers of a type."""
        if choice.ends is None:
            return None if choice.var.type.is_number else self.meaning.world.members(choice.var.type)
        members = self.members(*choice.ends, self.scope(instance))
        if not members:
            why = f"the choice `{choice.var.name}` has the empty range {ends_text(members)}"
            raise OutOfRangeError(choice.ends[1], why)
        self.effort.spend(len(members))
        return [Fraction(member) for member in members]

    def unknown_indices(self, name: str) -> list[tuple[Fraction, ...]]:
        return self._grid(self.paradigm.unknowns[name].shape)

    def threshold_indices(self, name: str) -> list[tuple[Fraction, ...]]:
        over = self.paradigm.thresholds[name]
        return self._grid([(over.low, over.high)] if over else [])

    @cached_property
    def coordinates(self) -> list[Coordinate]:
        """Of the objective."""
        return [(o, index) for o in self.paradigm.objectives for index in self._indices_over(o.range)]

    @cached_property
    def may_take_an_empty_mean(self) -> bool:
        """False only if the objective takes none on any run."""
        terms = (*(objective.term for objective in self.paradigm.objectives), *self.let_terms)
        means = (part for part in subterms(*terms) if isinstance(part, Over) and part.op == "mean")
        try:
            return not all(self.members(mean.low, mean.high) for mean in means)
        except (UndecidedError, UndefinedError):
            return True

    @property
    def let_terms(self) -> list[Term]:
        return [line.value for s in self.paradigm.steps.values() for line in s.body if isinstance(line, Let)]

    def _indices_over(self, over: Range | None) -> Sequence[tuple[Value, ...]]:
        if over and not over.var.type.is_number:
            return [(member,) for member in self.meaning.world.members(over.var.type)]
        return self._grid([(over.low, over.high)] if over else [])

    def _grid(self, shape: Sequence[tuple[Term, Term]]) -> list[tuple[Fraction, ...]]:
        axes = [map(Fraction, self.members(low, high)) for low, high in shape]
        grid = list(islice(product(*axes), MAX_MEMBERS + 1))
        if len(grid) > MAX_MEMBERS:
            raise UndecidedError("an array is too large")
        self.effort.spend(len(grid))
        return grid

    def _walk(
        self, parts: tuple[Step | Loop, ...], scope: Scope, indices: tuple[int, ...]
    ) -> Iterator[Instance | None]:
        """None stands for an empty range, so that the limit on instances also stops a long idle loop."""
        for part in parts:
            ranges = (part.range,) if isinstance(part, Loop) else part.ranges
            for point in self._points(ranges, scope, indices):
                if point is None:
                    yield None
                elif isinstance(part, Loop):
                    yield from self._walk(part.body, *point)
                else:
                    yield Instance(part.name, point[1])

    def _points(
        self, ranges: tuple[Range, ...], scope: Scope, indices: tuple[int, ...]
    ) -> Iterator[tuple[Scope, tuple[int, ...]] | None]:
        if not ranges:
            yield scope, indices
            return
        members = self.members(ranges[0].low, ranges[0].high, scope)
        self.effort.spend(len(members))
        if not members:
            yield None
        for member in members:
            yield from self._points(
                ranges[1:], {**scope, ranges[0].var: Fraction(member)}, (*indices, member)
            )


class Run:
    """One run of a protocol in an environment.

    `read(instance, name)` gives a draw, coin, choice or pick, and `output()` the final hypothesis. Each is
    called only when a term needs it, so a caller may decide the values as it is asked.
    """

    def __init__(
        self,
        protocol: Protocol,
        environment: Tables,
        read: Callable[[Instance, str], Result],
        output: Callable[[], Value],
        index: RunIndex = (),
    ) -> None:
        self.protocol, self.environment, self.read, self.output = protocol, environment, read, output
        self.index = index

    def value(
        self,
        term: Term,
        instance: Instance | None = None,
        scope: Scope | None = None,
        part_of: Term | None = None,
    ) -> Result:
        """A term of the step `instance`, or a part of one. Without an instance, of an objective."""
        protocol = self.protocol

        def meaning(name: Term, arguments: tuple[Result, ...]) -> Result:
            if isinstance(name, StepValue):
                named = self._earlier(name, arguments, instance)
                if instance and named == instance:
                    return self._own(name, instance, part_of or term, scope or {})
                return self.named(named, name.name)
            if not isinstance(name, Var | Item):
                return protocol.meaning(name, arguments)
            if name.role == Role.LOCAL and instance:
                return self.named(instance, name.name)
            return self.output() if name.role == Role.OUTPUT else look_up(self.environment, name, arguments)

        if instance:
            scope = {**protocol.scope(instance), **scope} if scope else protocol.scope(instance)
        return protocol.value(term, scope, meaning)

    def named(self, instance: Instance, name: str) -> Result:
        """Any value of an instance. A `let` is its term."""
        for line in self.protocol.step(instance).body:
            if isinstance(line, Let) and line.var.name == name:
                return self.value(line.value, instance)
        return self.read(instance, name)

    def field(self, instance: Instance, name: str) -> Result:
        return self.value(self.protocol.step(instance).fields[name], instance)

    def statements(self, kind: type[_Line]) -> Iterator[tuple[Instance, _Line]]:
        """Those of a kind, in time order."""
        protocol = self.protocol
        if any(isinstance(line, kind) for step in protocol.paradigm.steps.values() for line in step.body):
            own = (at for at in protocol.instances if protocol.run_of(at) == self.index)
            yield from ((at, line) for at in own for line in protocol.step(at).body if isinstance(line, kind))

    def outcomes(self, instance: Instance, statement: Random) -> Outcomes:
        return outcomes(statement, lambda term: self.value(term, instance), self.protocol.meaning.world)

    def in_class(self) -> bool:
        return self.protocol.holds(self.protocol.paradigm.require, self.environment)

    def coordinates(self) -> Iterator[tuple[Objective, tuple[Value, ...], Result | None]]:
        """Each coordinate of the objective, its index if any, and its value: None for an empty mean."""
        return ((*coordinate, self.coordinate(*coordinate)) for coordinate in self.protocol.coordinates)

    def coordinate(self, objective: Objective, index: tuple[Value, ...]) -> Result | None:
        scope = {**self.protocol.values, objective.range.var: index[0]} if objective.range else None
        try:
            return self.value(objective.term, scope=scope)
        except EmptyMeanError:
            return None

    def succeeds(self, thresholds: Tables) -> bool:
        return all(is_met(*coordinate, thresholds) for coordinate in self.coordinates())

    def _earlier(self, name: StepValue, indices: tuple[Result, ...], reader: Instance | None) -> Instance:
        named = Instance(name.step, (*self.index, *map(whole, indices)))
        position = self.protocol.position
        if named not in position:
            raise UndefinedError(name, f"there is no {named}")
        if reader and position[named] > position[reader]:
            raise UndefinedError(name, f"{named} does not come before {reader}")
        return named

    def _own(self, name: StepValue, instance: Instance, term: Term, scope: Scope) -> Result:
        """What `term` reads of its own instance: a value made above it, or the move that a `where` tests."""
        step = self.protocol.step(instance)
        if (var := step.locals[name.name]) in scope:
            return scope[var]
        for line in step.body:
            if term in (*terms_of(line), where_of(line)):
                break
            if var in introduced(line):
                return self.named(instance, name.name)
        raise UndefinedError(name, f"{instance} has no `{name.name}` yet")


def threshold_of(objective: Objective, index: tuple[Value, ...], thresholds: Tables) -> Result:
    return thresholds[objective.threshold][index if objective.indexed else ()]


def is_met(objective: Objective, index: tuple[Value, ...], value: Result | None, thresholds: Tables) -> bool:
    return value is not None and sign(arithmetic("-", value, threshold_of(objective, index, thresholds))) <= 0
