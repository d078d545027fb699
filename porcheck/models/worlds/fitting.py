"""Scenarios whose numbers z3 picks: at fixed sizes, the real parameters, losses, thresholds and functions.

This reaches the failures that need values in a narrow range. Its answer is a hint with a world, like any
other: the values of steps are only guessed at here, so only the finite interpreter can say that it is one.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, count, product
from math import prod

from porcheck.finite.compiler import TRANSFER
from porcheck.finite.effort import Effort
from porcheck.finite.events import pays_for_each_run
from porcheck.finite.paths import REDUCED, SOLVER
from porcheck.finite.questions import EMBEDDING, REGIME, Question
from porcheck.finite.world import FiniteWorld
from porcheck.kernel.formulas import at_most, conjunction, disjunction, equal, less, negation
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import (
    BUDGET,
    DELTA,
    FALSE,
    OUTPUT,
    ZERO,
    Call,
    Item,
    Over,
    Role,
    StepValue,
    Term,
    Var,
    as_term,
    subterms,
)
from porcheck.language.declarations import Assumption
from porcheck.language.evaluation import EmptyMeanError, UndecidedError, evaluate
from porcheck.language.paradigms import Assignment, Paradigm, Range
from porcheck.language.reductions import CONFIDENCE, Reduction
from porcheck.language.values import Hint, Table, Value
from porcheck.models.worlds.assumptions import (
    groups_of,
    instances,
    numeric_parameters,
    where_defined,
)
from porcheck.models.worlds.grounding import (
    Bindings,
    Grounded,
    Grounder,
    Names,
    ask,
    is_constant,
    select,
    typed,
)
from porcheck.models.worlds.landmarks import Landmarks, Sizes, names_in
from porcheck.runtime.budget import Budget
from porcheck.runtime.smt import Model

_Tables = dict[str, dict[Grounded, Term]]


class WorldFitting:
    """If `plain`, unknown tasks are as distinct as the world allows, and steps' values of a kind agree."""

    def __init__(
        self, question: Question, landmarks: Landmarks, world: FiniteWorld, plain: bool, effort: Effort
    ) -> None:
        self._question, self._landmarks, self._plain, self._effort = question, landmarks, plain, effort
        self._grounder = Grounder(world, self._call, effort, fitting=True)
        self._turn = count()
        self._calls: _Tables = defaultdict(dict)
        self._run: dict[tuple[str, str, str], dict[Grounded, Term]] = defaultdict(dict)
        self._kinds: dict[object, Type] = {}
        self._tied: dict[object, Term] = {}
        self._environment: _Tables = {}
        self._thresholds: _Tables = {}
        self._parameters: dict[Var, Term] = {}

    def solve(self, sizes: Sizes, budget: Budget) -> tuple[Hint, FiniteWorld] | None:
        fixed: dict[Var, Term] = dict(zip(self._landmarks.variables, map(as_term, sizes), strict=True))
        self._parameters = {
            p: fixed.get(p) or self._unknown(p.type) for p in self._question.heading.parameters
        }
        wanted = conjunction(*self._conditions({**self._parameters, BUDGET: fixed.get(BUDGET, ZERO)}))
        if wanted == FALSE:
            return None
        wanted = conjunction(wanted, *self._assumptions(), *self._grounder.facts)
        # With losses of 0 or 1, a product with a risk is linear in each case.
        extreme = [disjunction(equal(loss, 0), equal(loss, 1)) for loss in self._grounder.losses.values()]
        assertions = [wanted, *(equal(term, term) for term in self._reported())]
        model = ask(assertions, budget, self._effort, extreme).model
        return self._read(model) if model else None

    def _conditions(self, own: Bindings) -> Iterator[Term]:
        question, ground = self._question, self._grounder.ground
        yield from (ground(condition, own) for condition in question.heading.given)
        sides = []
        for paradigm, arguments in question.heading.uses:
            values = dict(
                zip(paradigm.parameters, (ground(argument, own) for argument in arguments), strict=True)
            )
            sides.append((paradigm, {**values, BUDGET: own[BUDGET]}))
            yield from (ground(condition, values) for condition in paradigm.given)
        paradigm, bindings = sides[question.side]
        if question.kind != REGIME:
            for unknown in paradigm.environment:
                self._kinds[unknown.name] = unknown.type
                grid = self._grid(unknown.shape, bindings)
                self._environment[unknown.name] = {at: self._unknown(unknown.type) for at in grid}
            yield self._holds(paradigm.require, bindings, self._environment)
        if isinstance(question.declaration, Reduction) and question.kind in (EMBEDDING, REGIME, TRANSFER):
            yield from self._failure(question.declaration, own, *sides[0], *sides[1])
        elif isinstance(question.declaration, Reduction) and question.kind == CONFIDENCE:
            yield from self._overdrawn(question.declaration, own, *sides[1])
        elif self._plain:
            # Equal or zero parameters hide most faults of a law.
            reals = [term for parameter, term in self._parameters.items() if parameter.type == Type.REAL]
            yield from (negation(equal(*pair)) for pair in combinations([ZERO, *reals], 2))

    def _failure(
        self,
        reduction: Reduction,
        own: Bindings,
        reduced: Paradigm,
        at_b: Bindings,
        solver: Paradigm,
        at_a: Bindings,
    ) -> Iterator[Term]:
        kind, ground = self._question.kind, self._grounder.ground
        embedded: _Tables = {}
        if kind != REGIME:
            grids = {unknown.name: self._grid(unknown.shape, at_a) for unknown in solver.environment}
            embedded = self._mapped(reduction.embed, grids, own, self._environment)
        if kind == EMBEDDING:
            yield negation(self._holds(solver.require, at_a, embedded))
            return
        for name, grid in self._threshold_grids(solver, at_a).items():
            self._thresholds[name] = {at: self._grounder.variable(Type.REAL) for at in grid}
        yield self._holds(solver.regime, at_a, self._thresholds)
        image = self._mapped(reduction.threshold, self._threshold_grids(reduced, at_b), own, self._thresholds)
        if kind == REGIME:
            yield negation(self._holds(reduced.regime, at_b, image))
            return
        cap = ground(reduction.budget or reduction.overhead[0] * BUDGET + reduction.overhead[1], own)
        output = ground(reduction.output or OUTPUT, {**own, OUTPUT: ZERO}, self._names({}, SOLVER))
        yield self._succeeds(solver, {**at_a, OUTPUT: ZERO}, self._names(embedded, SOLVER), self._thresholds)
        bindings = {**at_b, BUDGET: cap, OUTPUT: output}
        yield negation(self._succeeds(reduced, bindings, self._names(self._environment, REDUCED), image))

    def _overdrawn(
        self, reduction: Reduction, own: Bindings, solver: Paradigm, at_a: Bindings
    ) -> Iterator[Term]:
        for name, grid in self._threshold_grids(solver, at_a).items():
            self._thresholds[name] = {at: self._grounder.variable(Type.REAL) for at in grid}
        yield self._holds(solver.regime, at_a, self._thresholds)

        def summed(over: Range | None, cost: Term) -> Term:
            return Over("sum", over.var, over.low, over.high, cost) if over else cost

        total = summed(reduction.runs, DELTA) if pays_for_each_run(reduction, solver) else ZERO
        for line in reduction.likely:
            total += summed(line.range, line.chance)
        allowed = reduction.confidence or DELTA
        yield self._holds([less(allowed, total), less(allowed, 1)], own, self._thresholds)

    def _succeeds(self, paradigm: Paradigm, bindings: Bindings, names: Names, thresholds: _Tables) -> Term:
        met = []
        for objective in paradigm.objectives:
            over = objective.range
            for at in self._grid([(over.low, over.high)] if over else [], bindings):
                try:
                    value = self._grounder.ground(
                        objective.term, {**bindings, over.var: at[0]} if over else bindings, names
                    )
                except EmptyMeanError:
                    return FALSE
                met.append(at_most(value, thresholds[objective.threshold][at if objective.indexed else ()]))
        return conjunction(*met)

    def _holds(self, conditions: Sequence[Term], bindings: Bindings, tables: _Tables) -> Term:
        return self._grounder.ground(conjunction(*conditions), bindings, self._names(tables))

    def _mapped(
        self,
        assignments: Sequence[Assignment],
        grids: Mapping[str, list[Grounded]],
        own: Bindings,
        tables: _Tables,
    ) -> _Tables:
        def member(assignment: Assignment, at: Grounded) -> Term:
            indices = zip((name for name in assignment.indices if isinstance(name, Var)), at, strict=True)
            return self._grounder.ground(assignment.value, {**own, **dict(indices)}, self._names(tables))

        return {a.name: {at: member(a, at) for at in grids[a.name]} for a in assignments}

    def _grid(self, shape: Sequence[tuple[Term, Term]], bindings: Bindings) -> list[Grounded]:
        axes = [self._grounder.integers(low, high, bindings) for low, high in shape]
        self._effort.spend(prod(map(len, axes)))
        return list(product(*axes))

    def _threshold_grids(self, paradigm: Paradigm, bindings: Bindings) -> dict[str, list[Grounded]]:
        shapes = {name: [(over.low, over.high)] if over else [] for name, over in paradigm.thresholds.items()}
        return {name: self._grid(shape, bindings) for name, shape in shapes.items()}

    def _unknown(self, kind: Type) -> Term:
        if self._plain and kind == Type.TASK:
            tasks = self._grounder.members(kind)
            return tasks[next(self._turn) % len(tasks)]
        return self._grounder.variable(kind)

    def _names(self, tables: _Tables, side: str = "") -> Names:
        def name_at(name: Term, indices: Grounded) -> Term:
            if isinstance(name, StepValue):
                return self._step_value(side, name, indices)
            if not isinstance(name, Var | Item) or name.name not in tables:
                raise UndecidedError("a name is outside its scope")
            table = tables[name.name]
            found = table.get(indices) or select(indices, table, table.__getitem__)
            return found or self._grounder.variable(name.type)

        return name_at

    def _step_value(self, side: str, name: StepValue, indices: Grounded) -> Term:
        key = side, name.step, name.name
        self._kinds[key] = name.type
        if indices not in self._run[key]:
            step = self._question.heading.uses[side == SOLVER][0].steps[name.step]
            chosen = name.name in step.choices
            kind: object = name.type, chosen
            if chosen and name.type != Type.HYPOTHESIS:
                kind = name.type, indices
            elif not self._plain:
                kind = key, indices
            if kind not in self._tied:
                # Where the first task is a point mass, this is its example.
                drawn = not chosen and name.type in (Type.INPUT, Type.LABEL)
                self._tied[kind] = ZERO if drawn else self._grounder.variable(name.type)
            self._run[key][indices] = self._tied[kind]
        return self._run[key][indices]

    def _call(self, call: Call, arguments: Grounded) -> Term:
        if call.name in self._question.catalog.tasks:
            raise UndecidedError("a derived task is not fitted")
        table = self._calls[call.name]
        if arguments not in table:
            table[arguments] = self._grounder.ranged(Call(call.name, call.type, arguments))
            if call.name in self._question.catalog.schedules:
                self._grounder.facts.append(at_most(table[arguments], arguments[2]))
        return table[arguments]

    def _assumptions(self) -> Iterator[Term]:
        """Instances at the numbers that the functions are applied to."""
        catalog, used = self._question.catalog, names_in(self._landmarks.parts)
        groups = (group for group in groups_of(catalog) if not group.names or group.names & used)
        assumptions = [assumption for group in groups for assumption in group.assumptions]
        applied = {name: list(table) for name, table in self._calls.items()}
        for call in subterms(*(assumption.condition for assumption in assumptions)):
            if isinstance(call, Call):
                applied.setdefault(call.name, []).append(call.args)
        for assumption in assumptions:
            statement, parameters = where_defined(assumption, catalog), numeric_parameters(assumption)
            for values in product(*(_matches(assumption, parameter, applied) for parameter in parameters)):
                yield from instances(
                    self._grounder, assumption, statement, dict(zip(parameters, values, strict=True))
                )

    def _reported(self) -> list[Term]:
        groups = (self._environment, self._thresholds, self._calls, self._run)
        entries = (entry for group in groups for table in group.values() for entry in table.items())
        terms = [*self._parameters.values(), *(term for key, value in entries for term in (*key, value))]
        return [
            term for term in dict.fromkeys([*terms, *self._grounder.losses.values()]) if not is_constant(term)
        ]

    def _read(self, model: Model) -> tuple[Hint, FiniteWorld]:
        reported = self._reported()
        found = dict(zip(reported, model.values(reported), strict=True))

        def value(term: Term, kind: Type = Type.REAL) -> Value:
            return typed(found[term] if term in found else evaluate(term, {}), kind)

        def table(entries: Mapping[Grounded, Term], kind: Type, kinds: Sequence[Type] = ()) -> Table:
            return {
                tuple(map(value, key, kinds or [Type.INT] * len(key))): value(entry, kind)
                for key, entry in entries.items()
            }

        functions = self._question.catalog.functions
        signatures = {name: (f.type, [p.type for p in f.parameters]) for name, f in functions.items()}
        hint = Hint(
            parameters={p.name: value(term, p.type) for p, term in self._parameters.items()},
            environment={
                name: table(entries, self._kinds[name]) for name, entries in self._environment.items()
            },
            thresholds={name: table(entries, Type.REAL) for name, entries in self._thresholds.items()},
            hypothesis=value(ZERO, Type.HYPOTHESIS),
            run={key: table(entries, self._kinds[key]) for key, entries in self._run.items()},
            tables={
                name: table(entries, *signatures.get(name, (Type.NAT, [])))
                for name, entries in self._calls.items()
            },
        )
        world = self._grounder.world
        losses = [[list(row) for row in matrix] for matrix in world.losses]
        for (g, x, y), term in self._grounder.losses.items():
            loss = value(term)
            losses[g][x][y] = (
                min(max(loss, Fraction(0)), Fraction(1)) if isinstance(loss, Fraction) else Fraction(0)
            )
        fitted = tuple(tuple(map(tuple, matrix)) for matrix in losses)
        return hint, world if fitted == world.losses else replace(
            world, losses=fitted, predictions=(), costs=()
        )


def _matches(assumption: Assumption, parameter: Var, applied: Mapping[str, list[Grounded]]) -> list[Term]:
    calls = (part for part in subterms(assumption.condition) if isinstance(part, Call))
    places = [(call.name, place) for call in calls for place, arg in enumerate(call.args) if arg == parameter]
    found = (key[place] for name, place in places for key in applied[name])
    # The assumptions' own calls count only for their literals.
    return [
        term for term in dict.fromkeys(found) if all(var.role == Role.FREE for var in term.free_variables)
    ]
