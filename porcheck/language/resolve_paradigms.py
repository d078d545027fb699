"""Names and types in a paradigm, with its inherited clauses filled in, and in a derived task."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter

from porcheck.kernel.operators import Type
from porcheck.kernel.terms import BUDGET, OUTPUT, Call, Number, Op, Role, StepValue, Term, Var, subterms
from porcheck.language import paradigms
from porcheck.language.errors import InputError, likely_spelling
from porcheck.language.limits import MAX_DEPTH
from porcheck.language.paradigms import Assignment, Loop, Objective, Paradigm, Step, Task, Unknown, Use
from porcheck.language.reductions import Likely
from porcheck.language.scopes import Entry, Scope, lookup, parameters_of
from porcheck.language.theory import Catalog


@dataclass(frozen=True)
class _Ancestor:
    """A paradigm as written, and its parameters in terms of those of the paradigm being resolved."""

    written: Paradigm
    scope: Scope
    # A `given` may exclude the parameters at which an int argument is no nat, so it reads the bare int.
    given_scope: Scope


def resolve_paradigm(paradigm: Paradigm, written: Mapping[str, Paradigm], catalog: Catalog) -> Paradigm:
    parameters = parameters_of(paradigm.parameters)
    scope = Scope(catalog).declare(BUDGET, OUTPUT, *parameters)
    line, arguments = _ancestry(_Ancestor(paradigm, scope, scope), written)

    def source(has_clause: Callable[[Paradigm], object]) -> _Ancestor:
        return next((a for a in reversed(line) if has_clause(a.written)), line[-1])

    owner = source(lambda p: p.environment)
    environment = tuple(_unknown(u, owner.scope) for u in owner.written.environment)
    judge = source(lambda p: p.objectives)

    def full(ancestor: _Ancestor, given: bool = False) -> Scope:
        base = ancestor.given_scope if given else ancestor.scope
        return with_thresholds(with_unknowns(base, environment), judge.written.objectives)

    runner = source(lambda p: p.protocol is not None)
    steps = _StepValues(runner.written.protocol or ())
    protocol = _protocol(runner.written.protocol or (), replace(full(runner), dotted=steps))
    objectives = tuple(_objective(o, replace(full(judge), dotted=steps)) for o in judge.written.objectives)
    _check_objectives(objectives)
    keeper = source(lambda p: p.regime)

    def inherited(clause: str, *allowed: Role) -> tuple[Term, ...]:
        scopes = [(a, full(a, given=clause == "given").within(f"`{clause}`", *allowed)) for a in line]
        return tuple(c for a, scope in scopes for c in scope.conjunction(getattr(a.written, clause)))

    return replace(
        paradigm,
        parameters=parameters,
        parent=paradigm.parent and replace(paradigm.parent, args=arguments),
        given=inherited("given"),
        environment=environment,
        require=inherited("require", Role.UNKNOWN),
        protocol=protocol,
        learners=inherited("learners", Role.ATTRIBUTE),
        objectives=objectives,
        regime=full(keeper).within("`regime`", Role.THRESHOLD).conditions(keeper.written.regime),
    )


def resolve_tasks(catalog: Catalog) -> None:
    """The catalog holds them as written, so that any term may name one."""
    catalog.tasks.update({name: _task(task, catalog) for name, task in catalog.tasks.items()})
    uses = {
        name: [part.name for part in subterms(*paradigms.terms_of_task(task)) if isinstance(part, Call)]
        for name, task in catalog.tasks.items()
    }
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        name = error.args[1][0]
        raise InputError(f"the task `{name}` is defined through itself", catalog.tasks[name].span) from None


def _task(task: Task, catalog: Catalog) -> Task:
    parameters, body = parameters_of(task.parameters), []
    scope = Scope(catalog).declare(*parameters).within("a task", Role.LOCAL)
    drawn = (var for line in task.body for var in local_variables(line))
    given = scope.declare(*drawn).within("a task's `given`").conjunction(task.given)
    for line in task.body:
        if isinstance(line, paradigms.Let):
            scope = scope.define(line.var.name, Entry(_let(line, scope), Role.LOCAL), line.span)
        elif isinstance(line, paradigms.Draw) and len(line.vars) == 1:
            raise InputError("a task cannot draw from a prior", line.span)
        else:
            body.append(resolve_random(line, scope))
            scope = scope.declare(*paradigms.introduced(body[-1]))
    example = scope.term(task.example[0], Type.INPUT), scope.term(task.example[1], Type.LABEL)
    return replace(task, parameters=parameters, given=given, body=tuple(body), example=example)


def _let(line: paradigms.Let, scope: Scope) -> Term:
    if line.range:
        raise InputError("only a compiler's `let` can have a range", line.span)
    return scope.term(line.value)


def with_unknowns(scope: Scope, environment: tuple[Unknown, ...]) -> Scope:
    for unknown in environment:
        arity = len(unknown.shape)
        scope = scope.declare_array(unknown.name, unknown.type, Role.UNKNOWN, arity, unknown.span)
    return scope


def with_thresholds(scope: Scope, objectives: tuple[Objective, ...]) -> Scope:
    for objective in {(o.threshold, o.indexed): o for o in objectives}.values():
        arity = int(objective.indexed)
        scope = scope.declare_array(objective.threshold, Type.REAL, Role.THRESHOLD, arity, objective.span)
    return scope


def without_cast(term: Term) -> Term:
    return term.args[0] if isinstance(term, Op) and term.op == "nat" else term


def _ancestry(child: _Ancestor, written: Mapping[str, Paradigm]) -> tuple[list[_Ancestor], tuple[Term, ...]]:
    """The eldest ancestor first, and the arguments of all of them."""
    line = [child]
    arguments: list[Term] = []
    while use := child.written.parent:
        lookup("paradigm", use.name, written, use.span)
        parent = written[use.name]
        if any(ancestor.written is parent for ancestor in line):
            raise InputError(f"`{use.name}` extends itself", use.span)
        if len(line) > MAX_DEPTH:
            raise InputError(f"`extends` nests more than {MAX_DEPTH} levels deep", use.span)
        args = _arguments(use, parent, child.scope)
        bare = tuple(map(without_cast, _arguments(use, parent, child.given_scope)))
        child = _Ancestor(parent, *(_at_arguments(parent, a, child.scope.catalog) for a in (args, bare)))
        line.insert(0, child)
        arguments.extend(args)
    return line, tuple(arguments)


def _arguments(use: Use, parent: Paradigm, scope: Scope) -> tuple[Term, ...]:
    return scope.within("an argument").use(use, parent.parameters).args


def _at_arguments(parent: Paradigm, args: tuple[Term, ...], catalog: Catalog) -> Scope:
    scope = Scope(catalog).declare(BUDGET, OUTPUT)
    for parameter, arg in zip(parent.parameters, args, strict=True):
        scope = scope.define(parameter.name, Entry(arg, Role.PARAMETER), parameter.span)
    return scope


def _unknown(unknown: Unknown, scope: Scope) -> Unknown:
    scope = scope.within("the range of an unknown")
    shape = tuple((scope.term(low, Type.INT), scope.term(high, Type.INT)) for low, high in unknown.shape)
    return replace(unknown, shape=shape)


def local_variables(statement: object) -> tuple[Var, ...]:
    """The typed names of a draw, coin, choice or pick. They follow from its form alone."""
    names = paradigms.introduced(statement)
    match statement:
        case paradigms.Draw():
            types = [Type.INPUT, Type.LABEL] if len(names) == 2 else [Type.TASK]
        case paradigms.Coin():
            types = [Type.BOOL]
        case paradigms.Uniform(low=low) | paradigms.Choose(ends=(low, _)):
            types = [Type.NAT if isinstance(low, Number) and low.type == Type.NAT else Type.INT]
        case _:
            types = [var.type for var in names]
    return tuple(replace(var, sort=t, role=Role.LOCAL) for var, t in zip(names, types, strict=True))


def resolve_random(statement: paradigms.Random, scope: Scope) -> paradigms.Random:
    variables = local_variables(statement)
    match statement:
        case paradigms.Draw():
            source = scope.term(statement.source, Type.TASK if len(variables) == 2 else Type.PRIOR)
            return replace(statement, vars=variables, source=source)
        case paradigms.Coin():
            probability = scope.term(statement.probability, Type.REAL)
            return replace(statement, var=variables[0], probability=probability)
        case paradigms.Uniform():
            low, high = scope.term(statement.low, Type.INT), scope.term(statement.high, Type.INT)
            return replace(statement, var=variables[0], low=low, high=high)


class _StepValues:
    """Resolves `step[i].name` in a protocol or an objective."""

    def __init__(self, protocol: tuple[Step | Loop, ...]) -> None:
        self._steps: dict[str, tuple[Step, int]] = {}
        self.lets: dict[tuple[str, str], Type] = {}  # One that is used before it is resolved is a real.
        for step, ranges in paradigms.steps_of(protocol):
            if step.name in self._steps:
                raise InputError(f"there is already a step named `{step.name}`", step.span)
            self._steps[step.name] = step, len(ranges)

    def __call__(self, value: StepValue | Call, scope: Scope) -> Term:
        if isinstance(value, Call):
            raise InputError("a value of a step reads STEP[INDICES].NAME", value.span)
        lookup("step", value.step, self._steps, value.span)
        if Role.LOCAL in scope.barred:
            raise InputError(f"{scope.place} cannot use a value of a step", value.span)
        step, arity = self._steps[value.step]
        known = {var.name: var for statement in step.body for var in local_variables(statement)}
        if value.name not in known:
            message = f"the step `{step.name}` has no draw, coin or choice named `{value.name}`"
            raise InputError(message, value.span, likely_spelling(value.name, known))
        indices = scope.indices(step.name, value.args, arity, value.span)
        sort = known[value.name].type
        sort = self.lets.setdefault((step.name, value.name), Type.REAL) if sort == Type.UNRESOLVED else sort
        return replace(value, sort=sort, args=indices)


def _protocol(parts: tuple[Step | Loop, ...], scope: Scope) -> tuple[Step | Loop, ...]:
    return tuple(_loop(part, scope) if isinstance(part, Loop) else _step(part, scope) for part in parts)


def _loop(loop: Loop, scope: Scope) -> Loop:
    over = scope.within("a range", Role.BUDGET).range(loop.range)
    return replace(loop, range=over, body=_protocol(loop.body, scope.declare(over.var)))


def _step(step: Step, scope: Scope) -> Step:
    ranges = []
    for written in step.ranges:
        ranges.append(scope.within("a range", Role.BUDGET).range(written))
        scope = scope.declare(ranges[-1].var)
    scope = scope.within("a protocol", Role.BUDGET, Role.UNKNOWN, Role.LOCAL)
    body = []
    for statement in step.body:
        body.append(_statement(statement, step.name, scope))
        scope = scope.declare(*paradigms.introduced(body[-1]))
    check_distinct(fields_of(body), "shown")
    return replace(step, ranges=tuple(ranges), body=tuple(body))


def _statement(statement: paradigms.Statement, step: str, scope: Scope) -> paradigms.Statement:
    if isinstance(statement, paradigms.Choose | paradigms.Pick):
        where = scope.declare(*local_variables(statement)).term(statement.where, Type.BOOL)
        statement = replace(statement, where=where)
    match statement:
        case paradigms.Pick():
            return replace(statement, vars=local_variables(statement))
        case paradigms.Let(var):
            assert isinstance(scope.dotted, _StepValues)
            value = _let(statement, scope)
            sort = scope.dotted.lets.setdefault((step, var.name), value.type)
            if not value.type.within(sort):
                message = f"`{var.name}` is used above its `let`, so it must be a number"
                raise InputError(message, statement.span)
            return replace(statement, var=replace(var, sort=sort, role=Role.LOCAL), value=value)
        case paradigms.Choose(ends=ends):
            inner = scope.within("the range of a choice", Role.BUDGET)
            ends = ends and (inner.term(ends[0], Type.INT), inner.term(ends[1], Type.INT))
            return replace(statement, var=local_variables(statement)[0], ends=ends)
        case paradigms.Show():
            return replace(statement, fields=tuple(_field(field, scope) for field in statement.fields))
        case paradigms.Charge():
            return replace(statement, amount=scope.term(statement.amount, Type.NAT))
    return resolve_random(statement, scope)


def _field(field: Assignment, scope: Scope) -> Assignment:
    value = scope.term(field.value)
    if value.type in (Type.TASK, Type.PRIOR):
        raise InputError(f"a {value.type} cannot be shown", field.span, "draw from it, and show the draw")
    return replace(field, value=value)


def fields_of(body: list[paradigms.Statement] | tuple[object, ...]) -> Iterator[Assignment]:
    return (field for line in body if isinstance(line, paradigms.Show) for field in line.fields)


def check_distinct(assignments: Iterable[Assignment | Likely], done: str) -> None:
    seen = set()
    for assignment in assignments:
        if assignment.name in seen:
            raise InputError(f"`{assignment.name}` is {done} twice", assignment.span)
        seen.add(assignment.name)


def _objective(objective: Objective, scope: Scope) -> Objective:
    over = objective.range
    if over and over.var.type == Type.HYPOTHESIS:
        over = replace(over, var=replace(over.var, role=Role.INDEX))
        scope = scope.declare(over.var)
    elif over:
        # The thresholds are the same at every budget, so their number cannot depend on M.
        allowed = () if objective.indexed else (Role.BUDGET,)
        place = "the range of an indexed threshold" if objective.indexed else "a range"
        over = scope.within(place, *allowed).range(over)
        scope = scope.declare(over.var)
    scope = scope.within("an objective", Role.BUDGET, Role.OUTPUT, Role.UNKNOWN, Role.LOCAL)
    may_be_keyword = not (objective.expected or scope.knows("expected", objective.span))
    if may_be_keyword and (mean := _under_expected(objective.term)):
        objective = replace(objective, term=mean, expected=True)
    return replace(objective, range=over, term=scope.term(objective.term, Type.REAL))


def _under_expected(term: Term) -> Term | None:
    """What follows a leading `expected`, which before a bracket or a minus was parsed as a name."""
    match term:
        case Call("expected", args=(inner,)):
            return inner
        case Op("-", (Var("expected"), inner)):
            return -inner
        case Op("^", (Call("expected", span=at), _)) if at and at.text.startswith("expected(", at.column - 1):
            hint = "for the mean of a power, write `expected (X)^2`; an objective is no power of a mean"
            raise InputError("this could be a power of the mean, or the mean of a power", at, hint)
        case Op(_, (left, right)) if left.span == term.span and (start := _under_expected(left)):
            return term.with_children((start, right))
    return None


def _check_objectives(objectives: tuple[Objective, ...]) -> None:
    ends: dict[str, tuple[Term, Term]] = {}
    for objective in objectives:
        if objective.expected != objectives[0].expected:
            raise InputError("either all objectives of a paradigm are `expected`, or none is", objective.span)
        if objective.indexed and objective.range:
            mine = objective.range.low, objective.range.high
            if ends.setdefault(objective.threshold, mine) != mine:
                raise InputError(f"`{objective.threshold}` already has another range", objective.span)
