"""Names and types in a reduction, with its namesakes and defaults written out."""

from collections.abc import Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import NoReturn

from porcheck.kernel.located import Span
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import BUDGET, MEMORY, OUTPUT, Field, Item, Role, StepValue, Term, Var, subterms
from porcheck.language.errors import InputError, likely_spelling
from porcheck.language.paradigms import Assignment, Paradigm, Random, Show, Step, Use, introduced, terms_of
from porcheck.language.reductions import Answer, Binding, Handler, Reduction
from porcheck.language.resolve_paradigms import (
    check_distinct,
    fields_of,
    local_variables,
    resolve_random,
    with_thresholds,
    with_unknowns,
)
from porcheck.language.scopes import Entry, Scope, coerced, counted, lookup, parameters_of
from porcheck.language.theory import Catalog

# These roles resolve in an embedding, a threshold map and an overhead, where a wrong one fails an obligation.
_REDUCTION_DATA = (Role.BUDGET, Role.UNKNOWN, Role.THRESHOLD)


def resolve_use(use: Use, scope: Scope) -> tuple[Use, Paradigm]:
    lookup("paradigm", use.name, scope.catalog.paradigms, use.span)
    paradigm = scope.catalog.paradigms[use.name]
    return scope.within("an argument").use(use, paradigm.parameters), paradigm


def resolve_reduction(reduction: Reduction, catalog: Catalog) -> Reduction:
    parameters = parameters_of(reduction.parameters)
    own = Scope(catalog).declare(BUDGET, OUTPUT, *parameters)
    uses = [resolve_use(use, own) for use in (reduction.reduced, reduction.solver)]
    (reduced_use, reduced), (solver_use, solver) = uses
    empty = Scope(catalog)
    environment = with_unknowns(empty, reduced.environment)
    thresholds = with_thresholds(empty, solver.objectives)
    # The far sides' names are there only so that using one fails the obligation whose scope it breaks.
    far_environment = with_unknowns(empty, solver.environment)
    far_thresholds = with_thresholds(empty, reduced.objectives)
    embed_scope = far_thresholds.behind(thresholds).behind(environment).behind(own)
    threshold_scope = far_environment.behind(environment).behind(thresholds).behind(own)
    everything = far_environment.behind(embed_scope)
    cost_scope = everything.within("an overhead", *_REDUCTION_DATA)

    unknowns = {u.name: (len(u.shape), u.type) for u in solver.environment}
    targets = {name: (int(over is not None), Type.REAL) for name, over in reduced.thresholds.items()}
    output_scope = everything.within("`output`", Role.BUDGET, Role.OUTPUT, Role.UNKNOWN)
    output_scope = replace(output_scope, dotted=lambda value, scope: _solver_choice(value, scope, solver))
    return replace(
        reduction,
        parameters=parameters,
        reduced=reduced_use,
        solver=solver_use,
        given=everything.within("`given`").conjunction(reduction.given),
        embed=_map("embed", "unknown", reduction, unknowns, embed_scope, environment, own),
        handlers=_handlers(reduction, reduced, solver, own, everything),
        output=reduction.output and output_scope.term(reduction.output, Type.HYPOTHESIS),
        budget=reduction.budget and cost_scope.term(reduction.budget, Type.REAL),
        keeps=tuple(_kept(attribute, catalog) for attribute in reduction.keeps),
        threshold=_map("threshold", "threshold", reduction, targets, threshold_scope, thresholds, own),
        overhead=(
            cost_scope.term(reduction.overhead[0], Type.REAL),
            cost_scope.term(reduction.overhead[1], Type.REAL),
        ),
    )


def _kept(attribute: Var, catalog: Catalog) -> Var:
    if attribute.name == MEMORY.name:
        raise InputError("`keeps memory` cannot be assumed: memory is counted", attribute.span)
    lookup("attribute", attribute.name, catalog.attributes, attribute.span)
    return replace(attribute, sort=catalog.attributes[attribute.name].type, role=Role.ATTRIBUTE)


def _map(
    clause: str,
    kind: str,
    reduction: Reduction,
    targets: Mapping[str, tuple[int, Type]],
    scope: Scope,
    namesakes: Scope,
    own: Scope,
) -> tuple[Assignment, ...]:
    """`embed` or `threshold`: one assignment for each target, which has an arity and a type."""
    written: tuple[Assignment, ...] = getattr(reduction, clause)
    check_distinct(written, "set")
    for assignment in written:
        lookup(kind, assignment.name, targets, assignment.span)
    by_name = {assignment.name: assignment for assignment in written}
    resolved = []
    for name, (arity, sort) in targets.items():
        if name in by_name:
            assignment = by_name[name]
            for var in assignment.value.free_variables:
                if var.name in own.names and var.name in namesakes.names:
                    message = f"`{var.name}` could be the parameter, or the {kind} of that name"
                    raise InputError(message, var.span, "rename the parameter")
            indices = _binders(name, assignment.indices, arity, assignment.span)
            inner = scope.behind(own.declare(*indices)).within(f"`{clause}`", *_REDUCTION_DATA)
            resolved.append(replace(assignment, indices=indices, value=inner.term(assignment.value, sort)))
            continue
        entry = namesakes.names.get(name)
        if entry is None or entry.arity != arity:
            example = f"{name}[{', '.join('jklmn'[:arity])}]" if arity else name
            message = f"the {kind} `{name}` has no namesake of the same shape on the other side"
            raise InputError(message, reduction.span, f"add `{clause} {example} = ...`")
        indices = tuple(Var("j" + "'" * n, Type.INT, Role.INDEX) for n in range(arity))
        value = entry.term.with_children(indices) if isinstance(entry.term, Item) else entry.term
        resolved.append(Assignment(name, coerced(value, sort, reduction.span), indices, span=reduction.span))
    return tuple(resolved)


def _binders(name: str, written: tuple[Term, ...], arity: int, span: Span | None) -> tuple[Var, ...]:
    if len(written) != arity:
        raise InputError(f"`{name}` takes {counted(arity, 'index', 'indices')}, not {len(written)}", span)
    binders = []
    for index in written:
        if not isinstance(index, Var):
            raise InputError(
                "an index on the left is a new name", index.span, "tell cases apart with ite(...)"
            )
        binders.append(replace(index, sort=Type.INT, role=Role.INDEX))
    return tuple(binders)


def _solver_choice(value: StepValue, scope: Scope, solver: Paradigm) -> Term:
    lookup("step of the solver's paradigm", value.step, solver.steps, value.span)
    choices = solver.steps[value.step].choices
    if value.name not in choices:
        hint = likely_spelling(value.name, choices) or "to read a field, bind its step: `from s = ...`"
        raise InputError(f"`{value.name}` is not a choice of the solver in `{value.step}`", value.span, hint)
    indices = scope.indices(value.step, value.args, len(solver.ranges[value.step]), value.span)
    return replace(value, sort=choices[value.name].var.type, args=indices)


def _handlers(
    reduction: Reduction, reduced: Paradigm, solver: Paradigm, own: Scope, everything: Scope
) -> tuple[Handler, ...]:
    handlers = list(reduction.handlers)
    for handler in handlers:
        lookup(f"step of {solver.name}", handler.step, solver.steps, handler.span)
    for name, step in solver.steps.items():
        if any(handler.step == name for handler in handlers):
            continue
        arity = len(solver.ranges[name])
        if name in reduced.steps and len(reduced.ranges[name]) == arity:
            # A prime keeps these names apart from any of the user's.
            indices = tuple(Var(r.var.name + "'") for r in solver.ranges[name])
            binding = Binding(name, indices, span=reduction.span)
            handlers.append(Handler(name, indices, bindings=(binding,), implicit=True, span=reduction.span))
        elif step.fields:
            example = f"{name}[{', '.join(r.var.name for r in solver.ranges[name])}]" if arity else name
            message = f"the step `{name}` of {solver.name} has no handler, and no namesake in {reduced.name}"
            raise InputError(message, reduction.span, f"add `compile {{ {example} from ... }}`")
    return tuple(_HandlerResolver(h, reduced, solver).resolve(own, everything) for h in handlers)


class _HandlerResolver:
    def __init__(self, handler: Handler, reduced: Paradigm, solver: Paradigm) -> None:
        self._handler, self._reduced, self._solver = handler, reduced, solver
        self._step = solver.steps[handler.step]
        self._bound: dict[str, Step] = {}
        self._bindings = []
        for number, binding in enumerate(handler.bindings, 1):
            lookup(f"step of {reduced.name}", binding.step, reduced.steps, binding.span)
            alias = binding.alias or f"{binding.step}#{number}"
            if alias in self._bound:
                raise InputError(f"`{alias}` is bound twice", binding.span)
            self._bound[alias] = reduced.steps[binding.step]
            self._bindings.append(replace(binding, alias=alias))

    def resolve(self, own: Scope, everything: Scope) -> Handler:
        handler, ranges = self._handler, self._solver.ranges[self._handler.step]
        names = _binders(handler.step, handler.indices, len(ranges), handler.span)
        indices = tuple(replace(var, sort=r.var.type) for var, r in zip(names, ranges, strict=True))
        privates = [line for line in handler.body if isinstance(line, Random)]
        scope = own.declare(*indices, *(var for line in privates for var in local_variables(line)))
        for name, choice in self._step.choices.items():
            if name not in scope.names:
                value = StepValue(name, choice.var.type, indices, handler.step)
                scope = scope.define(name, Entry(value, Role.LOCAL), handler.span)
            elif scope.names[name].role == Role.LOCAL:
                raise InputError(f"`{name}` is already a choice of the solver", scope.names[name].term.span)
        scope = everything.behind(scope)
        when = handler.when and scope.within("`when`", Role.BUDGET).term(handler.when, Type.BOOL)
        scope = replace(scope.within("a handler", Role.BUDGET, Role.UNKNOWN, Role.LOCAL), dotted=self._dotted)
        bindings = tuple(self._binding(binding, scope) for binding in self._bindings)
        ordered = self._in_order([resolve_random(line, scope) for line in privates], bindings)
        body = (*ordered, Show(self._fields(scope)), *self._answers(scope, indices))
        return replace(handler, indices=indices, when=when, bindings=bindings, body=body)

    def _dotted(self, value: StepValue, scope: Scope) -> Term:
        if value.args or value.step not in self._bound:
            if value.step not in self._solver.steps:
                self._refuse(value.step, value.span, "binding or step", *self._solver.steps)
            return _solver_choice(value, scope, self._solver)
        step = self._bound[value.step]
        if value.name in step.fields:
            return Field(value.name, step.fields[value.name].type, value.step, span=value.span)
        if value.name in step.choices:
            message = f"`{value.name}` is a choice of `{step.name}`, not a field that it shows"
            raise InputError(message, value.span, "use the term that answers it")
        lookup(f"field of `{step.name}`:", value.name, {**step.fields, **step.locals}, value.span)
        return Field(value.name, step.locals[value.name].type, value.step, shown=False, span=value.span)

    def _refuse(self, name: str, span: Span | None, kind: str, *others: str) -> NoReturn:
        if name in self._bound:
            raise InputError(f"the binding `{name}` takes no index", span)
        aliases = [binding.alias for binding in self._handler.bindings]
        hint = likely_spelling(name, [*aliases, *others])
        if name in self._reduced.steps:
            hint = f"bind the step under a name, as in `from s = {name}...`, and use `s.`"
        raise InputError(f"unknown {kind} `{name}`", span, hint)

    def _binding(self, binding: Binding, scope: Scope) -> Binding:
        if binding.indices is None:
            return binding
        arity = len(self._reduced.ranges[binding.step])
        indices = scope.indices(binding.step, binding.indices, arity, binding.span)
        for field in (part for part in subterms(*indices) if isinstance(part, Field) and part.shown):
            raise InputError(f"an index after `from` cannot use a field of {self._reduced.name}", field.span)
        return replace(binding, indices=indices)

    def _in_order(self, privates: list[Random], bindings: tuple[Binding, ...]) -> list[Random]:
        place = {var.name: n for n, line in enumerate(privates) for var in introduced(line)}

        def needs(terms: tuple[Term, ...]) -> list[int | str]:
            parts = list(subterms(*terms))
            coins = [place[p.name] for p in parts if isinstance(p, Var) and p.role == Role.LOCAL]
            return [*coins, *(p.binding for p in parts if isinstance(p, Field))]

        graph: dict[int | str, list[int | str]] = {n: needs(terms_of(p)) for n, p in enumerate(privates)}
        graph |= {binding.alias: needs(binding.indices or ()) for binding in bindings}
        try:
            return [privates[n] for n in TopologicalSorter(graph).static_order() if isinstance(n, int)]
        except CycleError:
            message = "a draw, coin or binding of this handler depends on itself"
            raise InputError(message, self._handler.span) from None

    def _fields(self, scope: Scope) -> tuple[Assignment, ...]:
        written = tuple(fields_of(self._handler.body))
        check_distinct(written, "shown")
        for field in written:
            lookup(f"field of `{self._step.name}`:", field.name, self._step.fields, field.span)
        by_name, span = {field.name: field for field in written}, self._handler.span
        fields = []
        for name, shown in self._step.fields.items():
            # Numbers of any type can be compared, so a wrong one is a matter for the law.
            sort = Type.REAL if shown.type.is_number else shown.type
            if name in by_name:
                fields.append(replace(by_name[name], value=scope.term(by_name[name].value, sort)))
                continue
            alias = next((alias for alias, step in self._bound.items() if name in step.fields), None)
            if alias is None:
                message = f"no bound step shows the field `{name}` of `{self._step.name}`"
                raise InputError(message, span, f"add `show {name} = ...` to a handler of this step")
            default = Field(name, self._bound[alias].fields[name].type, alias, span=span)
            fields.append(Assignment(name, coerced(default, sort, span), span=span))
        return tuple(fields)

    def _answers(self, scope: Scope, indices: tuple[Var, ...]) -> list[Answer]:
        answers = []
        for answer in self._handler.answers:
            if answer.binding not in self._bound:
                self._refuse(answer.binding, answer.span, "binding")
            step = self._bound[answer.binding]
            lookup(f"choice of `{step.name}`:", answer.name, step.choices, answer.span)
            value = scope.term(answer.value, _answer_type(step.choices[answer.name].var))
            answers.append(replace(answer, value=value))
        answered = {(answer.binding, answer.name) for answer in answers}
        for alias, step in self._bound.items():
            for name, wanted in step.choices.items():
                made = self._step.choices.get(name)
                if (alias, name) not in answered and made and made.var.type.within(_answer_type(wanted.var)):
                    value = StepValue(name, made.var.type, indices, self._step.name, span=self._handler.span)
                    answers.append(Answer(alias, name, value, span=self._handler.span))
        return answers


def _answer_type(choice: Var) -> Type:
    """That an answer is in its range, or is a nat, is an obligation."""
    return Type.INT if choice.type == Type.NAT else choice.type
