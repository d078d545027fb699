"""Concrete values for all that a declaration quantifies over, and runs that unfold as they are read."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from zlib import crc32

from porcheck.finite.paths import FINAL_HYPOTHESIS, SOLVER, Key, Path
from porcheck.finite.protocol import Instance, Protocol, Run, Scope, Tables
from porcheck.finite.world import Interpretation, Outcomes
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import Term, Var
from porcheck.language.evaluation import Result, UndecidedError, UndefinedError, evaluate
from porcheck.language.paradigms import Choose, Paradigm, Random, introduced
from porcheck.language.reductions import Reduction
from porcheck.language.resolve_paradigms import without_cast
from porcheck.language.theory import Catalog
from porcheck.language.values import Value

_CERTAIN = Fraction(1)


class ExcludedError(UndecidedError):
    """The scenario does not meet a premise, so nothing is claimed of it."""


def has_type(number: Fraction, kind: Type) -> bool:
    return kind == Type.REAL or (number.denominator == 1 and (kind == Type.INT or number >= 0))


@dataclass(frozen=True)
class Scenario:
    """`environment` is B's; `thresholds` and `attributes` are A's; a paradigm alone has all three.

    `compiled_attributes` are the compiled learner's wherever nothing carries the solver's over. The checks
    enumerate the learner's choices themselves, as far as their effort allows: `choices` and `shuffle` only
    say which values come first, and `numbers` which are tried for a choice that has no range.
    """

    parameters: Scope
    budget: int
    meaning: Interpretation
    environment: Tables = field(default_factory=dict)
    thresholds: Tables = field(default_factory=dict)
    attributes: Scope = field(default_factory=dict)
    compiled_attributes: Scope = field(default_factory=dict)
    choices: Mapping[Key, Value] = field(default_factory=dict)
    shuffle: int = 0
    numbers: tuple[Fraction, ...] = (Fraction(0), Fraction(1), Fraction(2), Fraction(-1), Fraction(1, 2))

    def choose(self, path: Path, side: str, protocol: Protocol, instance: Instance, choice: Choose) -> Value:
        key = Key(side, instance, (choice.var.name,))

        def options() -> Outcomes:
            ranged = protocol.options(instance, choice)
            return self._ordered(key, ranged or [n for n in self.numbers if has_type(n, choice.var.type)])

        return path.pick(key, options)[0]

    def final_hypothesis(self, path: Path) -> Value:
        family = self.meaning.world.members(Type.HYPOTHESIS)
        return path.pick(FINAL_HYPOTHESIS, lambda: self._ordered(FINAL_HYPOTHESIS, family))[0]

    def own_run(self, protocol: Protocol, environment: Tables, chance: Path, free: Path) -> Run:
        """A run of the solver's own protocol, with its draws on `chance` and its choices on `free`."""
        return lazy_run(
            protocol,
            environment,
            SOLVER,
            chance,
            lambda instance, choice: self.choose(free, SOLVER, protocol, instance, choice),
            lambda: self.final_hypothesis(free),
        )

    def _ordered(self, key: Key, options: Sequence[Value]) -> Outcomes:
        if self.choices.get(key) in options:
            first = options.index(self.choices[key])
        elif self.shuffle < 2:
            first = -self.shuffle
        else:
            first = crc32(f"{key}".encode(), self.shuffle) // 8 % len(options)
        return tuple(((value,), _CERTAIN) for value in (*options[first:], *options[:first]))


def drawn(
    chance: Path, side: str, instance: Instance, statement: Random, name: str, law: Callable[[], Outcomes]
) -> Value:
    names = tuple(var.name for var in introduced(statement))
    return chance.pick(Key(side, instance, names), law)[names.index(name)]


def introducer(body: Sequence[object], name: str) -> Random | Choose:
    """The draw, coin or choice of that name."""
    statements = (line for line in body if isinstance(line, Random | Choose))
    return next(line for line in statements if any(var.name == name for var in introduced(line)))


def lazy_run(
    protocol: Protocol,
    environment: Tables,
    side: str,
    chance: Path,
    choose: Callable[[Instance, Choose], Value],
    output: Callable[[], Value],
) -> Run:
    def read(instance: Instance, name: str) -> Result:
        statement = introducer(protocol.step(instance).body, name)
        if isinstance(statement, Choose):
            return choose(instance, statement)
        return drawn(chance, side, instance, statement, name, lambda: run.outcomes(instance, statement))

    run = Run(protocol, environment, read, output)
    return run


@dataclass(frozen=True)
class Heading:
    """What a declaration is about: its parameters and givens, and its paradigms (B, then A) at arguments."""

    parameters: tuple[Var, ...]
    given: tuple[Term, ...]
    uses: tuple[tuple[Paradigm, tuple[Term, ...]], ...]

    @staticmethod
    def of(declaration: Paradigm | Reduction, catalog: Catalog) -> "Heading":
        if isinstance(declaration, Paradigm):
            return Heading(declaration.parameters, (), ((declaration, declaration.parameters),))
        uses = tuple((catalog.paradigms[u.name], u.args) for u in (declaration.reduced, declaration.solver))
        return Heading(declaration.parameters, declaration.given, uses)

    def arguments(self, parameters: Scope, meaning: Interpretation) -> list[tuple[Value, ...]]:
        """Raises ExcludedError if any one given is false, else UndefinedError if anything is undefined."""
        conditions = [(condition, parameters) for condition in self.given]
        for paradigm, written in self.uses:
            # A given may exclude the very parameters at which an argument is undefined or is no nat.
            bare = {}
            for parameter, argument in zip(paradigm.parameters, written, strict=True):
                with suppress(UndefinedError):
                    bare[parameter] = evaluate(without_cast(argument), parameters, meaning)
            conditions += [(condition, bare) for condition in paradigm.given]
        for condition, scope in conditions:
            with suppress(UndefinedError, UndecidedError, ValueError):
                if not evaluate(condition, scope, meaning):
                    break
        else:
            return self._defined_arguments(parameters, meaning)
        raise ExcludedError("a given is false")

    def _defined_arguments(self, parameters: Scope, meaning: Interpretation) -> list[tuple[Value, ...]]:
        for condition in self.given:
            evaluate(condition, parameters, meaning)
        found = []
        for paradigm, written in self.uses:
            arguments = tuple(evaluate(argument, parameters, meaning) for argument in written)
            scope = dict(zip(paradigm.parameters, arguments, strict=True))
            for term in (*paradigm.given, *(paradigm.parent.args if paradigm.parent else ())):
                evaluate(term, scope, meaning)
            found.append(arguments)
        return found
