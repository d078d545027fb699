"""Names and types in a reduction, with its namesakes and defaults written out."""

from collections.abc import Mapping
from dataclasses import replace

from porcheck.kernel.operators import Type
from porcheck.kernel.terms import BUDGET, DELTA, MEMORY, OUTPUT, Item, Role, Term, Var
from porcheck.language.errors import InputError
from porcheck.language.paradigms import Assignment, Paradigm, Use
from porcheck.language.reductions import HINTS, Likely, Reduction, succeeds
from porcheck.language.resolve_compilers import Compiler, binders, within_range
from porcheck.language.resolve_paradigms import check_distinct, with_thresholds, with_unknowns
from porcheck.language.scopes import Entry, Scope, coerced, lookup, parameters_of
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
    if not solver.is_expected:
        own = replace(own, hideable={DELTA.name: Entry(DELTA, Role.CONFIDENCE)})
    runs = reduction.runs and own.within("`runs`").range(reduction.runs)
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
    reduction = replace(reduction, parameters=parameters, reduced=reduced_use, solver=solver_use, runs=runs)
    in_run = own.declare(runs.var) if runs else own
    given = everything.within("`given`", Role.CONFIDENCE).conjunction(reduction.given)
    embed = _map("embed", "unknown", reduction, unknowns, embed_scope, environment, in_run)
    compiler, fixed = Compiler(reduction, own, everything), thresholds.behind(environment).behind(own)
    *handlers, own_handler = compiler.handlers()
    against = reduction.against and replace(reduction.against, sort=Type.HYPOTHESIS, role=Role.PARAMETER)
    seen = fixed.declare(against) if against else fixed
    check_distinct(reduction.likely, "the name of a `likely` line")
    return replace(
        reduction,
        given=given,
        embed=embed,
        handlers=tuple(handlers),
        own=own_handler if reduction.own else None,
        output=compiler.output(),
        against=against,
        likely=tuple(_likely(line, compiler, fixed, seen) for line in reduction.likely),
        confidence=_confidence(reduction, reduced, solver, fixed),
        budget=reduction.budget and cost_scope.term(reduction.budget, Type.REAL),
        keeps=tuple(_kept(attribute, catalog) for attribute in reduction.keeps),
        threshold=_map("threshold", "threshold", reduction, targets, threshold_scope, thresholds, own),
        overhead=(
            cost_scope.term(reduction.overhead[0], Type.REAL),
            cost_scope.term(reduction.overhead[1], Type.REAL),
        ),
    )


def _likely(line: Likely, compiler: Compiler, fixed: Scope, seen: Scope) -> Likely:
    over = line.range and fixed.within("a range", Role.BUDGET).range(line.range)
    fixed, seen = (scope.declare(over.var) if over else scope for scope in (fixed, seen))
    chance = fixed.within("a probability", Role.THRESHOLD, Role.CONFIDENCE).term(line.chance, Type.REAL)
    if (runs := compiler.runs) and seen.hideable:
        entry = Entry(Var("succeeds"), Role.PARAMETER, 1, lambda r: within_range(runs, r[0], succeeds(r[0])))
        seen = replace(seen, hideable={**seen.hideable, "succeeds": entry})
    if hint := line.hint:
        lookup("hint", hint.name, HINTS, hint.span)
        scope = seen.within("a hint", *_REDUCTION_DATA, Role.CONFIDENCE)
        hint = scope.use(hint, (Var("", Type.REAL),) * HINTS[hint.name])
    condition = compiler.event(line.condition, seen)
    return replace(line, condition=condition, chance=chance, range=over, hint=hint)


def _confidence(reduction: Reduction, reduced: Paradigm, solver: Paradigm, scope: Scope) -> Term | None:
    if written := reduction.confidence:
        if reduced.is_expected:
            raise InputError(f"{reduced.name} has an expected objective, and so no confidence", written.span)
        if scope.hideable and scope.knows("delta", written.span) and Var("delta") in written.free_variables:
            message = "`delta` could be the confidence, or your own name"
            raise InputError(message, written.span, "rename yours")
        for var in written.free_variables:
            if var.name in solver.thresholds and any(var.name == p.name for p in reduction.parameters):
                message = f"`{var.name}` could be the parameter, or the threshold of that name"
                raise InputError(message, var.span, "rename the parameter")
        return scope.within("`confidence`", Role.THRESHOLD, Role.CONFIDENCE).term(written, Type.REAL)
    if solver.is_expected and not reduced.is_expected:
        message = f"{solver.name} has an expected objective, and so no `delta` to pass on"
        hint = "add a `likely` line by `markov`, and `confidence delta = ...`"
        raise InputError(message, reduction.span, hint)
    is_paid = (reduction.runs or reduction.likely) and not reduced.is_expected
    return replace(DELTA, span=reduction.span) if is_paid else None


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
                if var.name == OUTPUT.name and clause == "embed":
                    message = "an embedding that depends on a run, as in boosting, is not supported"
                    raise InputError(message, var.span)
            indices = binders(name, assignment.indices, arity, assignment.span)
            allowed = (*_REDUCTION_DATA, *[Role.CONFIDENCE] * (clause == "threshold"))
            inner = scope.behind(own.declare(*indices)).within(f"`{clause}`", *allowed)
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
