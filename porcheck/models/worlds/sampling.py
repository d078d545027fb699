"""Scenarios at given sizes, drawn from a seed, and following a hint as far as it goes.

Nothing here needs to be right: the finite interpreter checks every premise again.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import count, islice
from random import Random

from porcheck.finite.admissibility import attributes_of
from porcheck.finite.compiled_run import CompiledRun, explore
from porcheck.finite.compiler import OVERHEAD, TRANSFER, Compilation, FaultError
from porcheck.finite.effort import Effort
from porcheck.finite.paths import FINAL_HYPOTHESIS, Key, Path, paths
from porcheck.finite.players import Players
from porcheck.finite.protocol import Instance, Protocol, Run, Scope, Tables
from porcheck.finite.questions import ADMISSIBILITY, REGIME, STATEMENT, WELL_FORMED, Question
from porcheck.finite.scenario import ExcludedError, Scenario, has_type
from porcheck.finite.world import FiniteWorld, Interpretation
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import BUDGET, MEMORY, ZERO_ONE, Term, Var
from porcheck.language.declarations import Function
from porcheck.language.evaluation import UndecidedError, UndefinedError
from porcheck.language.reductions import CHANCE, CONFIDENCE, LEGAL, Reduction
from porcheck.language.values import Element, Hint, Table, Value
from porcheck.models.worlds.building import MAX_INPUTS, predicting_world, sample_world, with_zero_one_loss
from porcheck.models.worlds.landmarks import Landmarks, Sizes, around, closed_values
from porcheck.models.worlds.tables import PLAIN_SPLITS, SampledFunction, SampledSplit

_TRIES = 12  # to meet one list of conditions
_NEAR_RUNS, _RANDOM_RUNS = 4, 16
_UNITS_FOR_A_TRY = 25
_FLOORS = tuple(map(Fraction, ("-1", "0", "1/8", "1/1000")))
_SHARES = tuple(map(Fraction, ("1/4", "1/3", "1/8", "0", "1/2", "1", "3/4", "1/10")))
_OTHER_NUMBERS = tuple(map(Fraction, ("2", "-1", "3", "3/2", "-1/4", "1/100")))
_CHANCES = tuple(map(Fraction, ("1/4", "1/2", "1/3", "3/4", "1/10", "9/10", "2/5", "1/8", "2/3", "1/100")))
_Slots = Mapping[str, tuple[Sequence[tuple[Fraction, ...]], Sequence[Value]]]  # indices, and values to try


def world_for(landmarks: Landmarks, sizes: Sizes, seed: int) -> FiniteWorld:
    wide = landmarks.numbers_inputs and seed % 4 != 3
    named = [int(constant) for constant in landmarks.constants if constant < MAX_INPUTS and seed % 4 == 1]
    inputs = min(max([1, *sizes, *named]) + 1, MAX_INPUTS) if wide else 2
    if landmarks.needs_predictions:
        return predicting_world(seed % 256, inputs)
    world = sample_world(seed % 256, inputs)
    return with_zero_one_loss(world, seed) if seed % 3 != 2 and ZERO_ONE in landmarks.parts else world


class Sample:
    """One draw. The first seeds are the plainest: even splits, distinct tasks, and reals such as 1/4."""

    def __init__(
        self,
        question: Question,
        landmarks: Landmarks,
        world: FiniteWorld,
        seed: int,
        hint: Hint,
        effort: Effort,
    ) -> None:
        self._question, self._landmarks, self._world = question, landmarks, world
        self._seed, self._hint, self._effort = seed, hint, effort
        self._random = Random(seed)
        self._closeness = 1 + seed // 8 % 3

    def scenario(self, sizes: Sizes) -> Scenario | None:
        """None if no values were found that meet the premises."""
        fixed = dict(zip(self._landmarks.variables, map(Fraction, sizes), strict=True))
        budget = int(fixed.pop(BUDGET, 0))
        scenario = Scenario(fixed, budget, self._meaning(), choices=self._choices(), shuffle=self._seed)
        wished = (value for value in scenario.choices.values() if isinstance(value, Fraction))
        beyond = max([2, *sizes, *map(int, self._landmarks.constants)]) + 1
        numbers = dict.fromkeys((*scenario.numbers, *wished, Fraction(beyond)))
        scenario = replace(scenario, numbers=tuple(numbers))
        try:
            scenario = replace(scenario, parameters=self._parameters(scenario))
            # An undefined argument or range may be the very thing that is sought.
            with suppress(UndefinedError):
                return self._filled(scenario)
        except UndecidedError:
            return None
        return scenario

    def _meaning(self) -> Interpretation:
        catalog, seed, tables = self._question.catalog, self._seed, self._hint.tables
        plain = seed < len(PLAIN_SPLITS) or seed % 3 == 0
        split = seed % len(PLAIN_SPLITS) if plain else seed
        schedules = {
            name: SampledSplit(split + place * (not plain), tables.get(name, {}))
            for place, name in enumerate(catalog.schedules)
        }
        functions = {name: self._function(function) for name, function in catalog.functions.items()}
        return Interpretation(self._world, schedules, functions, catalog.tasks)

    def _function(self, function: Function) -> SampledFunction:
        pool = self._pool(function.type)
        style = self._random.randrange(4)
        if style == 0:
            pool = [self._random.choice(pool)]
        elif style < 3 and function.type == Type.REAL:
            pool = _SHARES
        wished = self._table(self._hint.tables.get(function.name, {}))
        entries = {key: value for key, value in wished.items() if _fits(value, function.type)}
        return SampledFunction(self._random.getrandbits(32), pool, entries)

    def _choices(self) -> dict[Key, Value]:
        choices = {
            Key(side, Instance(step, tuple(int(i) for i in at if isinstance(i, Fraction))), (name,)): value
            for (side, step, name), table in self._hint.run.items()
            for at, value in self._table(table).items()
        }
        if self._hint.hypothesis is not None:
            choices[FINAL_HYPOTHESIS] = self._member(self._hint.hypothesis)
        return choices

    def _parameters(self, scenario: Scenario) -> Scope:
        heading = self._question.heading

        def meets(values: Scope) -> bool:
            with suppress(UndefinedError):
                heading.arguments({**scenario.parameters, **values}, scenario.meaning)
            return True

        others = [parameter for parameter in heading.parameters if parameter not in scenario.parameters]
        # Rates, accuracies and confidences lie between 0 and 1, and many must do so at once.
        inside = _CHANCES * 8 if self._question.pays_in_chance and self._seed % 5 != 4 else ()
        values = {**scenario.parameters, **self._scalars(others, inside, self._hint.parameters, meets)}
        return {parameter: values[parameter] for parameter in heading.parameters}

    def _filled(self, scenario: Scenario) -> Scenario:
        question = self._question
        arguments = question.heading.arguments(scenario.parameters, scenario.meaning)
        protocols = [
            Protocol(paradigm, values, scenario.budget, scenario.meaning, self._effort)
            for (paradigm, _), values in zip(question.heading.uses, arguments, strict=True)
        ]
        solver = protocols[question.solver_side]
        if question.kind != REGIME:
            scenario = replace(scenario, environment=self._environment(protocols[question.side]))
        if question.kind in (REGIME, TRANSFER, WELL_FORMED, LEGAL, CHANCE, CONFIDENCE, STATEMENT):
            tight = self._tight(scenario, arguments) if question.kind == TRANSFER else None
            scenario = tight or replace(scenario, thresholds=self._thresholds(solver))
        if question.kind in (ADMISSIBILITY, WELL_FORMED):
            scenario = self._with_attributes(scenario, solver, protocols[question.side])
        return scenario

    def _environment(self, protocol: Protocol) -> Tables:
        paradigm = protocol.paradigm
        near = self._near(protocol, paradigm.require)
        slots = {
            u.name: (protocol.unknown_indices(u.name), self._pool(u.type, near)) for u in paradigm.environment
        }
        wishes = self._wishes(self._hint.environment, {u.name: u.type for u in paradigm.environment})
        try:
            return self._fill(slots, wishes, lambda tables: protocol.holds(paradigm.require, tables))
        except ExcludedError:
            if self._question.kind not in (WELL_FORMED, OVERHEAD):
                raise
            return self._fill(slots, wishes, lambda _: True)

    def _thresholds(self, protocol: Protocol) -> Tables:
        paradigm = protocol.paradigm
        pool = [*self._near(protocol, paradigm.regime), *_SHARES]
        slots = {name: (protocol.threshold_indices(name), pool) for name in paradigm.thresholds}
        wishes = self._wishes(self._hint.thresholds, dict.fromkeys(slots, Type.REAL))
        regime = () if self._question.kind == WELL_FORMED else paradigm.regime
        return self._fill(slots, wishes, lambda tables: protocol.holds(regime, tables))

    def _tight(self, scenario: Scenario, arguments: list[tuple[Value, ...]]) -> Scenario | None:
        """With the choices of one run of the solver, and thresholds of the regime that it only just meets.

        If B's objective fails on one of the runs tried, that is the one.
        """
        reduction = self._question.declaration
        if self._seed % 3 == 2 or self._hint.thresholds or not isinstance(reduction, Reduction):
            return None
        effort, fallback = self._effort, None
        compiled = partial(Compilation, reduction, self._question.heading, arguments, effort=effort)
        if self._question.pays_in_chance:
            with suppress(FaultError):
                return self._tight_on_a_run(scenario, compiled)
            return None
        compilation = compiled(scenario)

        def attained(chooser: Scenario, free: Path) -> Scenario | None:
            thresholds = _least_thresholds(
                [Players(chooser, Path({}), free).own_run(compilation.solver, compilation.embedded)]
            )
            choices = {**chooser.choices, **{key: values[0] for key, values in free.taken.items()}}
            return replace(chooser, thresholds=thresholds, choices=choices) if thresholds else None

        def runs() -> Iterator[Scenario | None]:
            near = list(islice(paths(partial(attained, scenario), effort), _NEAR_RUNS))
            yield from (tight for _, tight in near)
            for _ in range(_RANDOM_RUNS if len(near[0][0].forks) > 1 else 0):
                yield attained(
                    replace(scenario, choices={}, shuffle=2 + self._random.getrandbits(16)), Path({})
                )

        with suppress(FaultError, UndecidedError, UndefinedError):
            for tight in runs():
                if tight:
                    fallback, other = fallback or tight, compiled(tight)
                    if not CompiledRun(other, Path({}), Path({})).reduced.succeeds(other.mapped_thresholds):
                        return tight
                if effort.spent > effort.limit / 2:
                    break
        return fallback

    def _tight_on_a_run(
        self, scenario: Scenario, compiled: Callable[[Scenario], Compilation]
    ) -> Scenario | None:
        """The same for a compiled run. Of the solver's runs, either all or the first just succeed."""
        compilation = compiled(scenario)
        if any(paradigm.is_expected for paradigm, _ in self._question.heading.uses):
            return None
        indices = compilation.solver.runs[: 1 if self._seed % 2 else None]

        def attained(run: CompiledRun) -> Scenario | None:
            with suppress(UndefinedError):
                if thresholds := indices and _least_thresholds([run.solver_run(index) for index in indices]):
                    tight = replace(scenario, thresholds=thresholds)
                    return None if run.reduced.succeeds(compiled(tight).mapped_thresholds) else tight
            return None

        failing = [
            tight for _, tight in explore(compilation, attained, _RANDOM_RUNS) if isinstance(tight, Scenario)
        ]
        return self._random.choice(failing) if failing else None

    def _with_attributes(self, scenario: Scenario, solver: Protocol, reduced: Protocol) -> Scenario:
        def is_met(protocol: Protocol, values: Scope) -> bool:
            return all(protocol.value(c, {**protocol.values, **values}) for c in protocol.paradigm.learners)

        attributes = attributes_of(*solver.paradigm.learners, *reduced.paradigm.learners)
        near = [value for side in (solver, reduced) for value in self._near(side, side.paradigm.learners)]
        anything = self._question.kind == WELL_FORMED
        own = self._scalars(attributes, near, self._hint.attributes, lambda v: anything or is_met(solver, v))
        loose, compiled = [attribute for attribute in attributes if attribute != MEMORY], own
        with suppress(ExcludedError):
            compiled = self._scalars(loose, near, {}, lambda values: not is_met(reduced, {**own, **values}))
        return replace(scenario, attributes=own, compiled_attributes=compiled)

    def _scalars(
        self,
        names: Sequence[Var],
        near: Sequence[Fraction],
        wishes: Mapping[str, Value],
        meets: Callable[[Scope], bool],
    ) -> Scope:
        def scope(tables: Tables) -> Scope:
            return {var: tables[var.name][()] for var in names}

        slots = {var.name: ([()], self._pool(var.type, near)) for var in names}
        wished = self._wishes(
            {name: {(): v} for name, v in wishes.items()}, {var.name: var.type for var in names}
        )
        return scope(self._fill(slots, wished, lambda tables: meets(scope(tables))))

    def _fill(self, slots: _Slots, wishes: Tables, meets: Callable[[Tables], bool]) -> Tables:
        for attempt in range(_TRIES if slots else 1):
            self._effort.spend(_UNITS_FOR_A_TRY)
            in_turn = count(attempt if self._seed == 0 else self._random.randrange(6))
            style = 0 if self._seed == 0 and attempt < 2 else self._random.randrange(5)
            tables: dict[str, Table] = {}
            for name, (indices, pool) in slots.items():
                if style == 0:
                    values = [pool[next(in_turn) % len(pool)] for _ in indices]
                elif style == 1:
                    values = self._random.choices(pool, k=len(indices))
                else:
                    values = [self._random.choice(pool)] * len(indices)
                    if values and style > 2:
                        place = self._random.choice((-1, self._random.randrange(len(values))))
                        values[place] = self._random.choice(pool)
                wished = wishes.get(name, {}) if attempt < _TRIES // 2 else {}
                tables[name] = {at: wished.get(at, value) for at, value in zip(indices, values, strict=True)}
            with suppress(ExcludedError):
                try:
                    if meets(tables):
                        return tables
                except UndefinedError:
                    return tables
        raise ExcludedError("no values were found that meet the conditions")

    def _near(self, protocol: Protocol, conditions: Sequence[Term]) -> list[Fraction]:
        """Where the conditions may change their truth."""
        values = closed_values(conditions, protocol.values, protocol.value)
        return around(values, self._closeness) if conditions else []

    def _pool(self, kind: Type, near: Sequence[Fraction] = ()) -> Sequence[Value]:
        if not kind.is_number:
            return self._world.members(kind)
        numbers = [*near, *_SHARES, *_OTHER_NUMBERS]
        if self._seed % 2:
            constants = self._landmarks.constants
            numbers += [*around(constants, self._closeness), *(10 * constant for constant in constants[-1:])]
        if kind.is_integer:
            numbers += [Fraction(int(number) + step) for number in near for step in (-1, 1)]
        return [number for number in numbers if has_type(number, kind)]

    def _wishes(self, tables: Tables, kinds: Mapping[str, Type]) -> Tables:
        return {
            name: {at: value for at, value in self._table(tables[name]).items() if _fits(value, kind)}
            for name, kind in kinds.items()
            if name in tables
        }

    def _table(self, table: Table) -> dict[tuple[Value, ...], Value]:
        return {tuple(map(self._member, key)): self._member(value) for key, value in table.items()}

    def _member(self, value: Value) -> Value:
        """A hint's value in this world."""
        if not isinstance(value, Element):
            return value
        points = self._hint.tables.get("dirac", {}).items()
        if task := next((key[0] for key, prior in points if prior == value), None):
            member = self._member(task)
            return self._world.dirac(member.number) if isinstance(member, Element) else value
        members = self._world.members(value.type)
        return members[value.number % len(members)]


def _least_thresholds(runs: Sequence[Run]) -> Tables | None:
    protocol = runs[0].protocol
    attained = [
        (objective, index, value)
        for run in runs
        for objective, index, value in run.coordinates()
        if isinstance(value, Fraction)
    ]
    for floor in _FLOORS:
        tables: dict[str, dict[tuple[Value, ...], Fraction]] = {
            name: dict.fromkeys(protocol.threshold_indices(name), floor)
            for name in protocol.paradigm.thresholds
        }
        for objective, index, value in attained:
            table, at = tables[objective.threshold], index if objective.indexed else ()
            table[at] = max(table[at], value)
        if protocol.holds(protocol.paradigm.regime, tables):
            return tables
    return None


def _fits(value: Value, kind: Type) -> bool:
    if isinstance(value, Fraction):
        return kind.is_number and has_type(value, kind)
    return kind == (value.type if isinstance(value, Element) else Type.BOOL)
