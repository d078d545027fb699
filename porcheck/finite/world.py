"""Finite worlds in fractions, and the meaning that one gives to the names in a term."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache

from porcheck.kernel.operators import Type
from porcheck.kernel.terms import Call, Op, Term
from porcheck.language.evaluation import Result, UndecidedError, UndefinedError, ball
from porcheck.language.values import Element, Value

SHOWN_DIGITS = 6
_LONGEST = 10**1000  # Python refuses to print much longer integers
Matrix = tuple[tuple[Fraction, ...], ...]  # a row for each input, a column for each label
Outcomes = tuple[tuple[tuple[Value, ...], Result], ...]  # values, each with a positive probability
Split = Callable[[int, int], tuple[int, ...]]  # (n, M) -> n naturals that add up to M
Function = Callable[[tuple[Value, ...]], Value]


def whole(number: Result) -> int:
    """An integer too large to compute, such as `2^n` may be, is known only within a ball."""
    if not isinstance(number, Fraction):
        raise UndecidedError("an integer is not known exactly")
    return int(number)


def value_text(value: Result, digits: int = SHOWN_DIGITS) -> str:
    """Labels count from 0, and the other members of a world from 1."""
    if isinstance(value, Element):
        return f"{value.type} {value.number + (value.type != Type.LABEL)}"
    if isinstance(value, Fraction | int) and max(abs(value.numerator), value.denominator) < _LONGEST:
        return str(value).lower()
    return f"about {ball(value).str(digits, radius=False)}"


@lru_cache(maxsize=256)
def _elements(kind: Type, count: int) -> tuple[Element, ...]:
    return tuple(Element(kind, number) for number in range(count))


@dataclass(frozen=True)
class PointMasses:
    """The prior of each task alone. Their rows are made when read, since a world may have thousands."""

    tasks: int

    def __len__(self) -> int:
        return self.tasks

    def __getitem__(self, task: int) -> tuple[Fraction, ...]:
        return (Fraction(0),) * task + (Fraction(1),) + (Fraction(0),) * (self.tasks - task - 1)

    def __iter__(self) -> Iterator[tuple[Fraction, ...]]:
        return map(self.__getitem__, range(self.tasks))


@dataclass(frozen=True)
class FiniteWorld:
    """Every member is an `Element`, numbered from 0: the user's input number `i` is element `i - 1`.

    `losses[g][x][y]` lies in [0, 1], `tasks[t][x][y]` is a joint probability, and `priors[p][t]` a weight.
    Tasks are distinct distributions, and so are priors. `dirac` of a task may lie beyond the listed priors.
    `predictions[g][x]` is the label that a hypothesis gives, in a world with the zero-one loss.
    """

    inputs: int
    labels: int
    losses: tuple[Matrix, ...]
    tasks: tuple[Matrix, ...]
    priors: tuple[tuple[Fraction, ...], ...] | PointMasses
    predictions: tuple[tuple[int, ...], ...] = ()

    def members(self, kind: Type) -> tuple[Value, ...]:
        """All the values of a type that is not a number."""
        if kind == Type.BOOL:
            return False, True
        sizes = {
            Type.INPUT: self.inputs,
            Type.LABEL: self.labels,
            Type.HYPOTHESIS: len(self.losses),
            Type.TASK: len(self.tasks),
            Type.PRIOR: len(self.priors),
        }
        return _elements(kind, sizes[kind])

    def risk(self, hypothesis: int, task: int, given_input: int | None = None) -> Fraction:
        """`given_input` is an element's number. The risk given an input of no mass is 0."""
        key = hypothesis, task, given_input
        if key not in self._risks:
            cells = self.cells(task, given_input)
            mass = sum(p for _, _, p in cells)
            loss = sum((p * self.losses[hypothesis][x][y] for x, y, p in cells), Fraction(0))
            self._risks[key] = loss / mass if mass else loss
        return self._risks[key]

    def best(self, task: int) -> Fraction:
        if task not in self._risks:
            self._risks[task] = min(self.risk(g, task) for g in range(len(self.losses)))
        return self._risks[task]

    def dirac(self, task: int) -> Element:
        listed = (p for p, weights in enumerate(self.priors) if weights[task] == 1)
        return Element(Type.PRIOR, next(listed, len(self.priors) + task))

    def draws(self, source: Element) -> Outcomes:
        """The examples `(x, y)` of a task, or the tasks `(D,)` of a prior."""
        if source not in self._draws:
            self._draws[source] = self._outcomes(source)
        return self._draws[source]

    def _outcomes(self, source: Element) -> Outcomes:
        if source.type == Type.TASK:
            cells = self.cells(source.number)
            return tuple(((Element(Type.INPUT, x), Element(Type.LABEL, y)), p) for x, y, p in cells)
        if source.number >= len(self.priors):
            return (((Element(Type.TASK, source.number - len(self.priors)),), Fraction(1)),)
        return tuple(((Element(Type.TASK, t),), p) for t, p in enumerate(self.priors[source.number]) if p)

    def cells(self, task: int, given_input: int | None = None) -> list[tuple[int, int, Fraction]]:
        """The examples of positive mass, with that input if one is given."""
        rows = self.tasks[task]
        inputs = range(self.inputs) if given_input is None else range(self.inputs)[given_input:][:1]
        return [(x, y, p) for x in inputs for y, p in enumerate(rows[x]) if p]

    @cached_property
    def has_zero_one_loss(self) -> bool:
        """Whether, at each input, each hypothesis loses 0 on one label and 1 on every other."""
        wanted = [0] + [1] * (self.labels - 1)
        return all(sorted(row) == wanted for table in self.losses for row in table)

    @cached_property
    def _draws(self) -> dict[Element, Outcomes]:
        return {}

    @cached_property
    def _risks(self) -> dict[object, Fraction]:
        return {}


@dataclass(frozen=True)
class Interpretation:
    """A `Meaning` for `evaluate`: a world, with a split for each schedule and a table for each function."""

    world: FiniteWorld
    schedules: Mapping[str, Split] = field(default_factory=dict)
    functions: Mapping[str, Function] = field(default_factory=dict)

    def __call__(self, term: Term, arguments: tuple[Result, ...]) -> Result:
        if isinstance(term, Op):
            return self._built_in(term, arguments)
        if isinstance(term, Call) and term.name in self.schedules:
            part, parts, total = map(whole, arguments)
            if not 1 <= part <= parts:
                raise UndefinedError(term, f"part {part} of a split into {parts}")
            return Fraction(self.schedules[term.name](parts, total)[part - 1])
        if isinstance(term, Call) and term.name in self.functions:
            if not all(isinstance(argument, Value) for argument in arguments):
                raise UndecidedError("an argument of a function is not known exactly")
            return self.functions[term.name](arguments)
        raise UndecidedError(f"`{getattr(term, 'name', term)}` has no value in this world")

    def _built_in(self, term: Op, arguments: tuple[Result, ...]) -> Result:
        world = self.world
        match term.op, arguments:
            case "risk", (hypothesis, task):
                return world.risk(hypothesis.number, task.number)
            case "risk", (hypothesis, task, number):
                if number < 1:
                    raise UndefinedError(term, f"input number {number}, though inputs count from 1")
                return world.risk(hypothesis.number, task.number, whole(number) - 1)
            case "best", (task,):
                return world.best(task.number)
            case "dirac", (task,):
                return world.dirac(task.number)
            case "flip", (label,):
                if world.labels != 2:
                    raise UndefinedError(term, "`flip` where the labels are not binary")
                return Element(Type.LABEL, 1 - label.number)
            case "zero_one", ():
                return world.has_zero_one_loss
        return world.labels == 2
