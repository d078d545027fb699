"""The order in which scenarios are tried, the checking of what they show, and its shrinking.

Each stage has a fixed allowance of work, so the outcome does not depend on the machine.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import chain, count, cycle, islice
from math import isqrt

from porcheck.checker.evidence.assumptions import Group, meeting_assumptions
from porcheck.checker.evidence.fitting import Fitting
from porcheck.checker.evidence.landmarks import Landmarks, Sizes
from porcheck.checker.evidence.merging import merged
from porcheck.checker.evidence.sampling import Sample, world_for
from porcheck.checker.evidence.tables import Recording
from porcheck.checker.evidence.worlds import separated_world, world_of_lead
from porcheck.evaluate.point import UndecidedError, UndefinedError
from porcheck.finite.compiler import TRANSFER, RunWitness
from porcheck.finite.effort import Effort, ExhaustedError
from porcheck.finite.paths import SOLVER
from porcheck.finite.protocol import Instance
from porcheck.finite.questions import EMBEDDING, REGIME, Question
from porcheck.finite.scenario import Scenario
from porcheck.finite.world import FiniteWorld, Interpretation
from porcheck.model.terms import BUDGET, Type
from porcheck.model.values import Lead
from porcheck.model.verdicts import Witness
from porcheck.solvers.budget import Budget

_ABOUT_NUMBERS = (EMBEDDING, REGIME, TRANSFER)
_MAX_LEADS = 8
_MAX_FITTED_TASKS = 64
_UNITS_FOR_AN_ATTEMPT = 100


@dataclass(frozen=True)
class Allowance:
    stage: int
    each: int


_FIRST = Allowance(25_000, 8_000)
_MODEST = Allowance(35_000, 15_000)
_LEAD = Allowance(150_000, 120_000)
_WIDER = Allowance(50_000, 10_000)
_FITTED = Allowance(100_000, 80_000)
_LARGE = Allowance(100_000, 50_000)
_GROWING = Allowance(60_000, 25_000)
_VAST = Allowance(15_000, 1_000)
_ONE_STEP_DOWN = Allowance(8_000, 120_000)
_SHRINKING = 300_000
_CONFIRMING = 400_000


@dataclass(frozen=True)
class Counterexample:
    """The scenario's meaning is a `Recording` of the final replay."""

    question: Question
    scenario: Scenario
    witness: Witness
    focus: tuple[Instance, ...] = ()


@dataclass(frozen=True)
class _Attempt:
    """A way to make a scenario, at these sizes or at smaller ones."""

    question: Question
    landmarks: Landmarks
    sizes: Sizes
    seed: int
    lead: Lead = Lead()  # noqa: RUF009 (it is frozen)
    world: FiniteWorld | None = None
    fitted: bool = False

    def scenario(self, budget: Budget, effort: Effort) -> Scenario | None:
        lead, world = self.lead, self.world or world_for(self.landmarks, self.sizes, self.seed)
        if self.fitted:
            fitting = Fitting(
                self.question, self.landmarks, self._open_world(world), self.seed % 2 == 0, effort
            )
            try:
                solved = fitting.solve(self.sizes, budget)
            except (UndecidedError, UndefinedError):
                solved = None
            if solved is None:
                return None
            lead, world = solved
        return Sample(self.question, self.landmarks, world, self.seed, lead, effort).scenario(self.sizes)

    def variants(self) -> Iterator["_Attempt"]:
        """Itself, then others at the same sizes."""
        yield self
        if not self.fitted:
            yield from (_Attempt(self.question, self.landmarks, self.sizes, seed) for seed in (1, 3, 0, 2))
        if self.question.kind in _ABOUT_NUMBERS:
            yield _Attempt(
                self.question, self.landmarks, self.sizes, self.seed + 1 if self.fitted else 0, fitted=True
            )

    def _open_world(self, sampled: FiniteWorld) -> FiniteWorld:
        """Where risks decide the matter, a world in which they can be anything."""
        if self.question.kind not in _ABOUT_NUMBERS:
            return sampled
        pairs = zip(self.landmarks.variables, self.sizes, strict=True)
        size = sum(abs(size) for var, size in pairs if var != BUDGET)
        if self.landmarks.numbers_inputs:
            return separated_world(2, 3, sampled.inputs, 2 + self.seed // 2 % 2)
        has_arrays = any(u.shape for paradigm, _ in self.question.heading.uses for u in paradigm.environment)
        is_wide = has_arrays and self.question.kind != REGIME and self.seed % 2 == 0
        tasks = min(size + 2, _MAX_FITTED_TASKS if is_wide else 3)
        return separated_world(tasks, 3, 1, 2 + self.seed // 2 % 2)


def find_counterexample(
    questions: Sequence[Question], leads: Iterable[Lead], budget: Budget, quick: bool = False
) -> Counterexample | None:
    """Raises OutOfTimeError."""
    search = _Search(budget)
    subjects = [(question, Landmarks(question)) for question in questions]
    for allowance, attempts_for in _stages(leads, quick) if subjects else ():
        for place, subject in enumerate(subjects):
            # The later questions are about the paradigms alone, which have verdicts of their own.
            share = replace(allowance, stage=allowance.stage // 3) if place else allowance
            if found := search.first(attempts_for(*subject), share):
                return search.shrunk(*found)
    return None


_Stage = Callable[[Question, Landmarks], Iterable[_Attempt]]


def _stages(leads: Iterable[Lead], quick: bool) -> Iterator[tuple[Allowance, _Stage]]:
    yield _FIRST, _smallest
    yield _MODEST, _modest
    if quick:
        return
    for lead in islice(leads, _MAX_LEADS):
        yield _LEAD, partial(_following, lead)
    yield _WIDER, _varied
    yield _FITTED, _fitted
    yield _LARGE, _large
    yield _GROWING, partial(_reaching, (12, 24, 64, 256, 1024))
    yield _VAST, partial(_reaching, (2**24, 2**64))


def _smallest(question: Question, landmarks: Landmarks) -> Iterator[_Attempt]:
    every = landmarks.small(12)
    seeds = range(max(3, 12 // len(every)))
    return (_Attempt(question, landmarks, sizes, seed) for sizes in every for seed in seeds)


def _modest(question: Question, landmarks: Landmarks) -> Iterator[_Attempt]:
    every = landmarks.modest(24)
    return (_Attempt(question, landmarks, sizes, seed) for seed in (1, 3, 0) for sizes in every)


def _following(lead: Lead, question: Question, landmarks: Landmarks) -> Iterator[_Attempt]:
    wished = [
        lead.budget if var == BUDGET else lead.parameters.get(var.name, 1) for var in landmarks.variables
    ]
    whole = [int(size) if isinstance(size, Fraction | int) else 1 for size in wished]
    sizes = tuple(
        size if var.type == Type.INT else abs(size)
        for var, size in zip(landmarks.variables, whole, strict=True)
    )
    attempt = _Attempt(question, landmarks, sizes, 0, lead)
    fewer = merged(lead)
    for variant in (fewer, lead) if fewer != lead else (lead,):
        if world := world_of_lead(variant):
            yield replace(attempt, lead=variant, world=world)
    sampled = [replace(attempt, seed=seed) for seed in (1, 3, 0, 2, *range(4, 8))]
    fitted = [replace(attempt, seed=seed, fitted=True) for seed in range(2)]
    first = 1 if question.kind in _ABOUT_NUMBERS else 3
    yield from (*sampled[:first], *fitted, *sampled[first:])


def _varied(question: Question, landmarks: Landmarks) -> Iterator[_Attempt]:
    every = landmarks.small(28 if len(landmarks.variables) > 1 else 6)
    return (_Attempt(question, landmarks, sizes, seed) for sizes, seed in zip(cycle(every), count(3)))


def _fitted(question: Question, landmarks: Landmarks) -> Iterator[_Attempt]:
    level = [(size,) * len(landmarks.variables) for size in (1, 2, 3)]
    every = dict.fromkeys([*level, *landmarks.large()[:2], *landmarks.small(4)])
    for seeds in ((0, 1), (2, 3)):
        yield from (
            _Attempt(question, landmarks, sizes, seed, fitted=True) for sizes in every for seed in seeds
        )


def _large(question: Question, landmarks: Landmarks) -> Iterator[_Attempt]:
    every = landmarks.large()
    # Point masses first: they cost least, and hide nothing that depends on indices alone.
    plain = ((sizes, seed) for seed in (1, 3, 0) for sizes in every)
    return (_Attempt(question, landmarks, *pair) for pair in chain(plain, zip(cycle(every), count(4))))


def _reaching(values: Sequence[int], question: Question, landmarks: Landmarks) -> Iterator[_Attempt]:
    every = landmarks.reaching(values)
    return (_Attempt(question, landmarks, sizes, seed) for seed in (1, 3, 9, 17) for sizes in every)


def _size_to_try(failed: int, size: int, is_first: bool) -> int:
    """Small sizes are cheap, and a size that came from a lead is often the least already."""
    if failed < 2:
        return failed + 1
    if is_first:
        return size - 1
    return isqrt(failed * size) if size > 8 * failed else (failed + size) // 2


class _Search:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._spent = 0
        self._compatible: set[tuple[Group, FiniteWorld]] = set()

    def first(
        self, attempts: Iterable[_Attempt], allowance: Allowance
    ) -> tuple[_Attempt, Counterexample] | None:
        end = self._spent + allowance.stage
        for attempt in attempts:
            if self._spent >= end:
                break
            if found := self._run(attempt, allowance.each):
                return attempt, found
        return None

    def shrunk(self, attempt: _Attempt, found: Counterexample) -> Counterexample:
        """Lower each size in turn by bisection, until none goes lower."""
        end, before = self._spent + _SHRINKING, None
        while attempt.sizes != before:
            before = attempt.sizes
            for place in range(len(before)):
                failed = -1
                while (size := abs(attempt.sizes[place])) > failed + 1 and self._spent < end:
                    trial = _size_to_try(failed, size, size == abs(before[place]))
                    signed = trial if attempt.sizes[place] > 0 else -trial
                    smaller = replace(
                        attempt, sizes=(*attempt.sizes[:place], signed, *attempt.sizes[place + 1 :])
                    )
                    if better := self.first(smaller.variants(), _ONE_STEP_DOWN):
                        attempt, found = better
                    else:
                        failed = trial
        return found

    def _run(self, attempt: _Attempt, limit: int) -> Counterexample | None:
        effort = Effort(limit, self._budget.check)
        focus = tuple(Instance(step, at) for side, step, at in attempt.lead.instances if side == SOLVER)
        try:
            scenario = attempt.scenario(self._budget, effort)
            found = scenario and _replayed(attempt.question, scenario, scenario.meaning, focus, effort)
        except ExhaustedError:
            found = None
        self._spent += min(effort.spent, limit) + _UNITS_FOR_AN_ATTEMPT
        return self._confirmed(self._direct(found)) if found else None

    def _direct(self, found: Counterexample) -> Counterexample:
        """With the failing choices first, the replay reads only what that run needs."""
        if not (isinstance(found.witness, RunWitness) and found.witness.decisions):
            return found
        taken = {key: values[0] for key, values in found.witness.decisions.items()}
        scenario = replace(found.scenario, choices={**found.scenario.choices, **taken})
        return self._again(replace(found, scenario=scenario), scenario.meaning) or found

    def _again(self, found: Counterexample, meaning: Interpretation) -> Counterexample | None:
        return _replayed(
            found.question, found.scenario, meaning, found.focus, Effort(tick=self._budget.check)
        )

    def _confirmed(self, found: Counterexample) -> Counterexample | None:
        """The same violation, under a meaning that meets the assumptions."""
        catalog, recording = found.question.catalog, found.scenario.meaning
        assert isinstance(recording, Recording)
        if not catalog.assumptions:
            return found
        effort = Effort(_CONFIRMING, self._budget.check)
        try:
            meaning = meeting_assumptions(recording, catalog, self._budget, effort, self._compatible)
        except ExhaustedError:
            meaning = None
        self._spent += effort.spent
        return self._again(found, meaning) if meaning else None


def _replayed(
    question: Question,
    scenario: Scenario,
    meaning: Interpretation,
    focus: tuple[Instance, ...],
    effort: Effort,
) -> Counterexample | None:
    scenario = replace(scenario, meaning=Recording(meaning.world, meaning.schedules, meaning.functions))
    witness = question.violation(scenario, effort, focus)
    return Counterexample(question, scenario, witness, focus) if witness else None
