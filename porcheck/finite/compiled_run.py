"""A run of B under the compiled learner, and what it gives the solver."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import TypeVar

from porcheck.finite.compiler import (
    CAUSALITY,
    LAW,
    OVERHEAD,
    TRANSFER,
    Compilation,
    FaultError,
    blamed,
    of_paradigm,
)
from porcheck.finite.moves import candidates, illegal_picks, is_legal, seen_before
from porcheck.finite.paths import HANDLER, MAX_PATHS, REDUCED, SOLVER, Path, paths
from porcheck.finite.players import Players, Solver, has_where, introducer, key_of, member
from porcheck.finite.protocol import Instance, Run, RunIndex, Scope, Tables, indexed, look_up
from porcheck.finite.routes import OUTSIDE, Route
from porcheck.finite.scenario import ExcludedError, has_type
from porcheck.finite.world import Outcomes, ends_text, outcomes, value_text, whole
from porcheck.kernel.terms import (
    OUTPUT,
    TRUE,
    Call,
    Field,
    Item,
    Role,
    StepValue,
    Term,
    Var,
    subterms,
)
from porcheck.language.evaluation import Result, UndecidedError, UndefinedError
from porcheck.language.paradigms import Choose, Pick, Random
from porcheck.language.reductions import CHANCE, LEGAL, Answer, Binding, succeeds
from porcheck.language.values import Value
from porcheck.verdicts import Witness

_SUCCEEDS = succeeds(TRUE).name
_Answer = TypeVar("_Answer")
_Answers = dict[tuple[str, str], dict[tuple[int, ...], dict[object, list[tuple[Route, Answer]]]]]


@lru_cache(maxsize=4096)
def varies(term: Term) -> bool:
    """Whether a handler's term reads anything of the run."""
    return any(
        isinstance(part, Field | StepValue)
        or (isinstance(part, Var | Item) and part.role in (Role.LOCAL, Role.OUTPUT))
        for part in subterms(term)
    )


class _ServedRun(Run):
    """One run of A, as far as the compiled run settles it whatever the coupling."""

    def __init__(self, compilation: Compilation, compiled: "CompiledRun", index: RunIndex) -> None:
        self.protocol, self.index, self._compilation, self._compiled = (
            compilation.solver,
            index,
            compilation,
            compiled,
        )
        self.read, self.output = self._read, partial(compiled.solver_output, index)

    @cached_property
    def environment(self) -> Tables:  # type: ignore[override]
        return self._compilation.embedded_in(self.index)

    def field(self, instance: Instance, name: str) -> Result:
        return self._compiled.field(instance, name)

    def _read(self, instance: Instance, name: str) -> Result:
        step = self.protocol.step(instance)
        if name in step.choices:
            return self._compiled.solver_choice(instance, name)
        if name in step.picks:
            return self._compiled.played(instance, name)
        for shown in (shown for shown, term in step.fields.items() if term == step.locals[name]):
            return self.field(instance, shown)
        raise UndecidedError("a hidden value of the solver's protocol depends on the coupling")


class CompiledRun:
    """A run of B under the compiled learner: draws and coins on `chance`, free moves on `free`.

    With a `solver`, that makes A's choices, and B's picks go on `chance`.
    """

    def __init__(
        self, compilation: Compilation, chance: Path, free: Path, solver: Solver | None = None
    ) -> None:
        self._compilation, self._scenario = compilation, compilation.scenario
        self._players = Players(self._scenario, chance, free, solver, adaptive=solver is not None)
        self._deciding: set[tuple[str, Instance, str]] = set()
        self._served: dict[RunIndex, Run] = {}
        self.reduced = Run(compilation.reduced, self._scenario.environment, self._of_reduced, self.output)

    @property
    def own_route(self) -> Route | None:
        return self._compilation.own_route

    def value(self, obligation: str, route: Route | None, term: Term, bound: Scope | None = None) -> Result:
        """A term of a handler, or of no handler. It is one of that obligation's own terms.

        Only a pick and a `likely` line may read what is hidden.
        """
        place, sees_all = route.instance if route else "", obligation in (LEGAL, CHANCE)
        return blamed(obligation, place, lambda: self._value(route, term, bound, sees_all))

    def field(self, instance: Instance, name: str) -> Result:
        route = self._compilation.routes[instance]
        return self.value(LAW, route, route.handler.fields[name])

    def played(self, instance: Instance, name: str) -> Result:
        route = self._compilation.routes[instance]
        return self.value(LEGAL, route, route.handler.picks[name])

    def output(self) -> Value:
        hypothesis: Value = self.value(TRANSFER, self.own_route, self._compilation.reduction.output or OUTPUT)
        return hypothesis

    def solver_run(self, index: RunIndex) -> Run:
        if index not in self._served:
            self._served[index] = _ServedRun(self._compilation, self, index)
        return self._served[index]

    def check_promise_can_hold(self) -> None:
        """No solver meets an expected objective that takes the mean of an empty range on some run."""
        solver = self._compilation.solver
        if solver.paradigm.is_expected and solver.may_take_an_empty_mean:
            values = (value for index in solver.runs for *_, value in self.solver_run(index).coordinates())
            if of_paradigm(lambda: any(value is None for value in values)):
                raise ExcludedError("the solver's objective has no mean")

    def solver_choice(self, instance: Instance, name: str) -> Value:
        run = self.solver_run(self._compilation.solver.run_of(instance))
        return self._decided(
            (SOLVER, instance, name), lambda: self._players.read(SOLVER, run, instance, name)
        )

    def solver_output(self, index: RunIndex) -> Value:
        run, solver = self.solver_run(index), self._players.solver

        def chosen() -> Value:
            if solver and solver.wary and has_where(run.protocol, Pick):
                with suppress(UndecidedError):
                    if any(illegal_picks(seen_before(run, (len(run.protocol.instances), 0)))):
                        return self._players.hypothesis(run, " (after an illegal pick)")
            return self._players.hypothesis(run)

        return self._decided((SOLVER, Instance("", index), OUTPUT.name), chosen)

    def private_outcomes(self, route: Route, statement: Random) -> Outcomes:
        world = self._scenario.meaning.world
        return blamed(
            LAW, route.instance, lambda: outcomes(statement, lambda t: self._value(route, t), world)
        )

    def target(self, route: Route, binding: Binding) -> Instance:
        compilation = self._compilation
        queue = compilation.queues[binding.step]
        if binding.indices is None:
            if route.turns[binding.alias] < len(queue):
                return queue[route.turns[binding.alias]]
            wanted, held = (
                f"takes `{binding.step}` number {route.turns[binding.alias] + 1}",
                f"has only {len(queue)}" if queue else "has none",
            )
        else:
            target = Instance(
                binding.step, tuple(whole(self.value(OVERHEAD, route, i)) for i in binding.indices)
            )
            if target in compilation.reduced.position:
                return target
            wanted, held = f"is served from {target}", "has no such step"
        reduced = compilation.reduced
        lack = f"at budget {value_text(reduced.budget)} {reduced.paradigm.name} {held}"
        user = (
            f"`{binding.alias}`" if route.instance == OUTSIDE else compilation.named(SOLVER, route.instance)
        )
        raise FaultError(OVERHEAD, f"{user} {wanted}, but {lack}", binding.span)

    def home(self, route: Route | None, name: Field, indices: tuple[Result, ...]) -> tuple[Route, str]:
        """The route that has a value of the compiler, and the alias of its binding if it has one."""
        compilation, reduction = self._compilation, self._compilation.reduction
        if name.handler is not None:
            handler = reduction.all_handlers[name.handler]
            at, indices = indices[: len(handler.indices)], indices[len(handler.indices) :]
            instance = Instance(handler.step, tuple(map(whole, at)))
            route = compilation.routes.get(instance) if handler.step else compilation.own_route
        alias = indexed(name.binding, indices)
        if route is None or (alias and alias not in route.handler.aliases):
            raise UndefinedError(name, "an index out of range")
        return route, alias

    def source(self, route: Route | None, name: Field, indices: tuple[Result, ...]) -> Instance:
        """The instance of B whose value is named."""
        if not name.step:
            route, alias = self.home(route, name, indices)
            return self.target(route, route.handler.aliases[alias])
        instance, reduced = Instance(name.step, tuple(map(whole, indices))), self._compilation.reduced
        if instance not in of_paradigm(lambda: reduced.position):
            raise UndefinedError(name, f"{reduced.paradigm.name} has no {instance}")
        return instance

    def answer(self, route: Route, answer: Answer) -> Value:
        """The value of an answer, which must be one that B's learner may choose."""
        reduced = self._compilation.reduced
        target = self.target(route, route.handler.aliases[answer.binding])
        choice = reduced.step(target).choices[answer.name]
        value = self.value(CAUSALITY, route, answer.value)
        if not isinstance(value, Value):
            raise UndecidedError("an answer is not known exactly")
        if choice.ends:
            ends = choice.ends
            members = of_paradigm(lambda: reduced.members(*ends, reduced.scope(target)))
            if not members:
                raise UndecidedError("a paradigm is not well formed")
            fits, wanted = value in members, f"in {ends_text(members)}"
        else:
            fits, wanted = not isinstance(value, Fraction) or has_type(value, choice.var.type), "a natural"
        if (
            fits
            and choice.where != TRUE
            and not of_paradigm(lambda: is_legal(self.reduced, target, choice, [value]))
        ):
            fits, wanted = False, f"allowed by {self._compilation.quoted(REDUCED, choice.where)}"
        if not fits:
            choice_text = f"{self._compilation.named(REDUCED, target)}.{answer.name}"
            message = f"{choice_text} is answered with {value_text(value)}, which is not {wanted}"
            raise FaultError(CAUSALITY, message, answer.span)
        return value

    def solver_instance(self, name: StepValue, indices: tuple[Result, ...]) -> Instance:
        instance = Instance(name.step, tuple(map(whole, indices)))
        if instance not in of_paradigm(lambda: self._compilation.solver.position):
            raise UndefinedError(name, f"the solver has no {instance}")
        return instance

    def _value(
        self, route: Route | None, term: Term, bound: Scope | None = None, sees_all: bool = False
    ) -> Result:
        compilation, scenario = self._compilation, self._scenario

        def meaning(name: Term, arguments: tuple[Result, ...]) -> Result:
            if isinstance(name, StepValue):
                at = self.solver_instance(name, arguments)
                return of_paradigm(
                    lambda: self.solver_run(compilation.solver.run_of(at)).named(at, name.name)
                )
            if isinstance(name, Call) and name.name == _SUCCEEDS:
                run = self.solver_run((whole(arguments[0]),))
                return of_paradigm(lambda: run.succeeds(scenario.thresholds) or any(illegal_picks(run)))
            if not isinstance(name, Var | Item | Field):
                return scenario.meaning(name, arguments)
            if isinstance(name, Field):
                if not (name.binding or name.step):
                    return self._private(self.home(route, name, arguments)[0], name.name)
                if name.shown or sees_all:
                    read = self.reduced.field if name.shown else self.reduced.named
                    return of_paradigm(partial(read, self.source(route, name, arguments), name.name))
            elif name.role == Role.OUTPUT:
                return of_paradigm(lambda: self.solver_output(tuple(map(whole, arguments))))
            elif route and name.role == Role.LOCAL:
                return self._private(route, name.name)
            elif sees_all:
                tables = scenario.environment if name.role == Role.UNKNOWN else scenario.thresholds
                return look_up(tables, name, arguments)
            raise UndecidedError("the compiler uses a name outside its scope")

        scope = route.scope if route else compilation.values
        return compilation.solver.value(term, {**scope, **bound} if bound else scope, meaning)

    def _private(self, route: Route, name: str) -> Value:
        statement = introducer(route.handler.body, name)
        assert isinstance(statement, Random)
        key = key_of(HANDLER, route.instance, statement)
        values = self._players.chance.pick(key, lambda: self.private_outcomes(route, statement))
        return member(values, statement, name)

    def _of_reduced(self, instance: Instance, name: str) -> Value:
        if choice := self.reduced.protocol.step(instance).choices.get(name):
            return self._decided((REDUCED, instance, name), lambda: self._choice(instance, choice))
        return self._players.read(REDUCED, self.reduced, instance, name)

    def _decided(self, asked: tuple[str, Instance, str], decide: Callable[[], Value]) -> Value:
        if asked in self._deciding:
            raise UndecidedError("a choice depends on itself")
        self._deciding.add(asked)
        try:
            return decide()
        finally:
            self._deciding.discard(asked)

    def answers_to(self, instance: Instance, name: str) -> list[tuple[Route, Answer]]:
        return [
            (route, answer)
            for fixed, table in _answers(self._compilation).get((instance.step, name), {}).items()
            for route, answer in table.get(tuple(instance.indices[place] for place in fixed), ())
            if self.target(route, route.handler.aliases[answer.binding]) == instance
        ]

    def _choice(self, instance: Instance, choice: Choose) -> Value:
        """B's choice: its answer or, if nothing answers it, a free value. Then every value must do."""
        compilation, name = self._compilation, choice.var.name
        answers = self.answers_to(instance, name)
        if len(answers) > 1:
            raise UndecidedError("a choice is answered twice")
        if answers:
            return self.answer(*answers[0])
        if choice.where != TRUE:
            every = candidates(self.reduced, instance, choice, self._scenario.numbers)
            for (value,) in (one for one in every if not is_legal(self.reduced, instance, choice, one)):
                message = (
                    f"nothing answers {compilation.named(REDUCED, instance)}.{name}, which may then be"
                    f" {value_text(value)}, against {compilation.quoted(REDUCED, choice.where)}"
                )
                raise FaultError(CAUSALITY, message, None)
        return self._players.read(REDUCED, self.reduced, instance, name)


def explore(
    compilation: Compilation, computation: Callable[[CompiledRun], _Answer], most: int = MAX_PATHS
) -> Iterator[tuple[Path, _Answer | Exception]]:
    """On the first runs, over draws and choices alike: the result, or why there is none."""

    def attempt(path: Path) -> _Answer | Exception:
        try:
            return computation(CompiledRun(compilation, path, path))
        except (FaultError, UndecidedError) as error:
            return error

    return islice(paths(attempt, compilation.effort), most)


def find_fault(
    compilation: Compilation,
    obligation: str,
    computation: Callable[[CompiledRun], object],
    most: int = MAX_PATHS,
) -> Witness | None:
    for path, result in explore(compilation, computation, most):
        if isinstance(result, FaultError) and result.obligation == obligation:
            return compilation.witness(str(result), result.span, path.taken)
    return None


@lru_cache(maxsize=4)
def _answers(compilation: Compilation) -> _Answers:
    """For each choice of a step of B, by the places and values of the indices that no run changes."""
    found: _Answers = {}
    run = CompiledRun(compilation, Path({}), Path({}))
    for route in compilation.all_routes:
        for answer in route.handler.answers:
            binding = route.handler.aliases[answer.binding]
            if binding.indices is None:
                known = dict(enumerate(run.target(route, binding).indices))
            else:
                steady = ((n, index) for n, index in enumerate(binding.indices) if not varies(index))
                known = {n: whole(run.value(OVERHEAD, route, index)) for n, index in steady}
            table = found.setdefault((binding.step, answer.name), {}).setdefault(tuple(known), {})
            table.setdefault(tuple(known.values()), []).append((route, answer))
    return found
