"""`compiler.law` in one scenario: the fields that the solver is given, against those of its own protocol.

Only fields are compared. If their laws agree, A's hidden values can always be drawn from their law given the
transcript; whether they can be tied to B's is the question of `threshold.transfer`.

Instances that read no draw in common, on either side, are independent on both. So the whole law agrees if it
does on each connected group of instances, and only groups are compared.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, islice
from typing import Generic, TypeVar

from porcheck.finite.compiler import LAW, Compilation, CompiledRun, FaultError
from porcheck.finite.effort import Effort
from porcheck.finite.paths import SOLVER, Decisions, Key, Path, paths
from porcheck.finite.protocol import Instance, Run
from porcheck.finite.wellformed import is_total, may_fail
from porcheck.finite.wording import equations, listed, told_apart
from porcheck.finite.world import value_text
from porcheck.language.evaluation import Result, UndecidedError, UndefinedError, arithmetic, sign
from porcheck.language.values import Value
from porcheck.verdicts import Witness

MAX_OUTCOMES = 5_000  # of one exact law
MAX_BEHAVIOURS = 64  # sequences of choices, for one group of instances
_UNITS_FOR_BEHAVIOURS = 12_000  # after which no further one is begun
Cell = tuple[Instance, str]  # a field of one of the solver's instances
Transcript = tuple[Value, ...]
_Outcome = TypeVar("_Outcome", bound=Hashable)


@dataclass
class Law(Generic[_Outcome]):
    """`draws` are those that the outcome depends on."""

    masses: dict[_Outcome, Result] = field(default_factory=dict)
    draws: set[Key] = field(default_factory=set)

    def add(self, outcome: _Outcome, probability: Result) -> None:
        self.masses[outcome] = arithmetic("+", self.of(outcome), probability)

    def of(self, outcome: _Outcome) -> Result:
        return self.masses.get(outcome, Fraction(0))

    def marginal(self, part: Callable[[_Outcome], Transcript]) -> "Law[Transcript]":
        law: Law[Transcript] = Law()
        for outcome, probability in self.masses.items():
            law.add(part(outcome), probability)
        return law


def exact_law(observe: Callable[[Path], _Outcome], effort: Effort) -> Law[_Outcome]:
    law: Law[_Outcome] = Law()
    for path, outcome in _all_paths(observe, effort):
        law.add(outcome, path.probability)
        law.draws.update(path.forks)
    return law


def joint_law(observers: Sequence[Callable[[Path], Transcript]], effort: Effort) -> Law[Transcript]:
    """Of the transcripts, end to end. The later ones see an earlier one only through the draws they share."""
    alone = [exact_law(observe, effort) for observe in observers]
    if len(alone) == 1:
        return alone[0]

    @cache
    def onward(place: int, known: frozenset[tuple[Key, Transcript]]) -> Law[Transcript]:
        if place == len(observers):
            return Law({(): Fraction(1)})
        needed = set[Key]().union(*(law.draws for law in alone[place + 1 :]))
        heads: Law[tuple[Transcript, frozenset[tuple[Key, Transcript]]]] = Law()
        for path, seen in _all_paths(observers[place], effort, dict(known)):
            heads.add(
                (seen, frozenset(pair for pair in path.taken.items() if pair[0] in needed)), path.probability
            )
        law: Law[Transcript] = Law()
        for (seen, shared), probability in heads.masses.items():
            tails = onward(place + 1, shared).masses
            effort.spend(2 * len(tails))
            for tail, mass in tails.items():
                law.add(seen + tail, arithmetic("*", probability, mass))
        return law

    return onward(0, frozenset())


def _all_paths(
    observe: Callable[[Path], _Outcome], effort: Effort, start: Decisions | None = None
) -> Iterator[tuple[Path, _Outcome]]:
    for count, found in enumerate(paths(observe, effort, start)):
        if count == MAX_OUTCOMES:
            raise UndecidedError("a law has too many outcomes")
        yield found


def under_some_choices(
    compare: Callable[[Path], Witness | None], effort: Effort, behaviours: int = MAX_BEHAVIOURS
) -> Witness | None:
    """Tries the scenario's own sequence of choices, and then those that differ least from it."""
    end = effort.spent + _UNITS_FOR_BEHAVIOURS
    for _, found in islice(paths(compare, effort), behaviours):
        if found or effort.spent > end:
            return found
    return None


def exceeds(first: Result, second: Result) -> bool:
    """True only if it is certain."""
    try:
        return sign(arithmetic("-", first, second)) > 0
    except UndecidedError:
        return False


def difference(first: Law[Transcript], second: Law[Transcript]) -> Transcript | None:
    """Both have mass 1, so if they differ then `first` is larger somewhere."""
    return next(
        (outcome for outcome, mass in first.masses.items() if exceeds(mass, second.of(outcome))), None
    )


def cells_of(compilation: Compilation, group: Iterable[Instance]) -> list[Cell]:
    return [(instance, name) for instance in group for name in compilation.solver.step(instance).fields]


def given_transcript(run: CompiledRun, cells: Sequence[Cell]) -> Transcript:
    return _exact(run.field(*cell) for cell in cells)


def own_transcript(run: Run, cells: Sequence[Cell]) -> Transcript:
    return _exact(run.value(run.protocol.step(at).fields[name], at) for at, name in cells)


def transcript_text(cells: Sequence[Cell], transcript: Transcript) -> str:
    pairs = zip(cells, transcript, strict=True)
    return equations((f"{instance}.{name}", value_text(value)) for (instance, name), value in pairs)


def _exact(values: Iterable[Result]) -> Transcript:
    transcript = tuple(values)
    if not all(isinstance(value, Value) for value in transcript):
        raise UndecidedError("a field is not known exactly")
    return transcript


def law_violation(compilation: Compilation, focus: Sequence[Instance] = ()) -> Witness | None:
    """`focus` is a group of instances to compare first."""
    compilation.check_class()
    comparison = Comparison(compilation)
    focus = [instance for instance in comparison.showing if instance in focus]
    for group in [*([instance] for instance in focus), *([focus] if len(focus) > 1 else [])]:
        if found := _undefined(compilation, group) or comparison.compare(group):
            return found
    if found := _undefined(compilation, compilation.routes):
        return found
    # Under one sequence of choices few instances share a draw, so it is quick to go through them all.
    single = Comparison(compilation, behaviours=1)
    found = next(filter(None, single.compare_all()), None)
    return found if found or not single.reads_choices else next(filter(None, comparison.compare_all()), None)


def _undefined(compilation: Compilation, instances: Iterable[Instance]) -> Witness | None:
    for route in map(compilation.routes.__getitem__, instances):
        doubtful: list[Callable[[CompiledRun], object]] = [
            partial(CompiledRun.private_outcomes, route=route, statement=line)
            for line in route.handler.privates
            if may_fail(line)
        ]
        for name, term in route.handler.fields.items():
            if not is_total(term):
                doubtful.append(partial(CompiledRun.field, instance=route.instance, name=name))
        for computation in doubtful:
            if found := compilation.find_fault(LAW, computation):
                return found
    return None


class Comparison:
    """Compares groups of instances, and learns on the way which draws each instance depends on."""

    def __init__(self, compilation: Compilation, behaviours: int = MAX_BEHAVIOURS) -> None:
        self._compilation, self._behaviours = compilation, behaviours
        self.reads_choices = False
        self.showing = [
            instance for instance in compilation.routes if compilation.solver.step(instance).fields
        ]
        self.draws: dict[Instance, set[Key]] = defaultdict(set)

    def compare_all(self) -> Iterator[Witness | None]:
        for instance in self.showing:
            yield self.compare([instance])
        readers = defaultdict(list)
        for instance in self.showing:
            for key in sorted(self.draws[instance]):
                readers[key].append(instance)
        pairs = (pair for sharing in readers.values() for pair in combinations(sharing, 2))
        compared: set[tuple[Instance, ...]] = set()
        for pair in pairs:
            if pair not in compared:
                compared.add(pair)
                yield self.compare(pair)
        for instance in self.showing:
            group = self.connected(self.draws[instance])
            for size in range(3, len(group) + 1):
                if group[0] == instance:
                    yield self.compare(group[:size])

    def connected(self, draws: set[Key]) -> list[Instance]:
        """The instances that depend on these draws, directly or through each other."""
        reached, group = set(draws), set[Instance]()
        while more := [i for i in self.showing if i not in group and not reached.isdisjoint(self.draws[i])]:
            self._compilation.effort.spend(len(self.showing))
            group.update(more)
            reached.update(*(self.draws[instance] for instance in more))
        return [instance for instance in self.showing if instance in group]

    def compare(self, group: Sequence[Instance]) -> Witness | None:
        """The joint law of the group's fields, under each sequence of the choices that they read."""
        compare = partial(self._compare_under, group)
        return under_some_choices(compare, self._compilation.effort, self._behaviours)

    def _compare_under(self, group: Sequence[Instance], free: Path) -> Witness | None:
        compilation, scenario = self._compilation, self._compilation.scenario

        def own(cells: list[Cell], chance: Path) -> Transcript:
            return own_transcript(
                scenario.own_run(compilation.solver, compilation.embedded, chance, free), cells
            )

        def given(cells: list[Cell], chance: Path) -> Transcript:
            return given_transcript(CompiledRun(compilation, chance, free), cells)

        def law_of(observe: Callable[[list[Cell], Path], Transcript]) -> Law[Transcript]:
            observers = [partial(observe, cells_of(compilation, [instance])) for instance in group]
            return joint_law(observers, compilation.effort)

        with suppress(FaultError, UndecidedError, UndefinedError):
            laws = law_of(given), law_of(own)
            if len(group) == 1:
                self.draws[group[0]].update(*(law.draws for law in laws))
            if difference(*laws) is not None:
                return self._witness(group, cells_of(compilation, group), *laws, free)
        self.reads_choices |= bool(free.forks)
        return None

    def _witness(
        self,
        group: Sequence[Instance],
        cells: list[Cell],
        given: Law[Transcript],
        own: Law[Transcript],
        free: Path,
    ) -> Witness:
        compilation = self._compilation
        for place in reversed(range(len(cells))):
            without = partial(_without, place)
            fewer = given.marginal(without), own.marginal(without)
            if difference(*fewer) is not None:
                given, own, cells = *fewer, cells[:place] + cells[place + 1 :]
        event = difference(given, own) or ()
        seen, due = told_apart(given.of(event), own.of(event))
        message = (
            f"{self._sharing(group)}the solver sees {transcript_text(cells, event)} with probability"
            f" {seen}, instead of {due}"
        )
        handler = compilation.routes[cells[-1][0]].handler
        span = handler.fields[cells[-1][1]].span if len(group) == 1 else None
        return compilation.witness(message, span or handler.span, free.taken)

    def _sharing(self, group: Sequence[Instance]) -> str:
        """Why two instances have the wrong joint law, if they share a draw on one side only."""
        shared = sorted(self.draws[group[0]] & self.draws[group[-1]]) if len(group) == 2 else []
        if len({key.side == SOLVER for key in shared}) != 1:
            return ""
        compilation, key, both = self._compilation, shared[0], listed(map(str, group))
        if key.side == SOLVER:
            name = compilation.solver.paradigm.name
            return f"{both} both depend on a draw of {key.instance} in {name}, but are served independently: "
        handlers = [compilation.routes[instance].handler for instance in group]
        copies = all([b.step for b in h.bindings] == [key.instance.step] and not h.privates for h in handlers)
        verb = "are both" if copies else "may both depend on"
        return f"{both} {verb} {compilation.named(key.side, key.instance)}, so they are not independent: "


def _without(place: int, transcript: Transcript) -> Transcript:
    return transcript[:place] + transcript[place + 1 :]
