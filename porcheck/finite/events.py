"""The likely events of one run, and what must hold where they do: legal picks, and B's success."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from porcheck.finite.compiled_run import CompiledRun, explore, find_fault
from porcheck.finite.compiler import TRANSFER, Compilation, FaultError, blamed, of_paradigm
from porcheck.finite.distributions import under_some_choices
from porcheck.finite.maps import check_regime
from porcheck.finite.moves import can_be_illegal, illegal_picks, is_legal
from porcheck.finite.paths import SOLVER, Path
from porcheck.finite.played import Adversaries
from porcheck.finite.protocol import Instance, Run, Scope
from porcheck.finite.transfer import missed_objective
from porcheck.finite.wellformed import is_total
from porcheck.finite.wording import equations, tables_text, told_apart
from porcheck.finite.world import value_text
from porcheck.kernel.located import Span
from porcheck.kernel.terms import TRUE, Call, Role, StepValue, Term, Var, subterms
from porcheck.language.evaluation import UndecidedError, UndefinedError
from porcheck.language.paradigms import Let, Paradigm, Pick
from porcheck.language.reductions import CHANCE, LEGAL, Likely, Reduction, succeeds
from porcheck.verdicts import Witness

_Failure = tuple[str, Span | None]


@dataclass(frozen=True)
class Claim:
    """A `likely` line at one index."""

    line: Likely
    scope: Scope

    def __str__(self) -> str:
        at = "".join(f" at {var.name} = {value_text(value)}" for var, value in self.scope.items())
        return f"`likely {self.line.name}`{at}"


def claims(compilation: Compilation) -> Iterator[Claim]:
    for line in compilation.reduction.likely:
        if over := line.range:
            ends = partial(compilation.solver.members, over.low, over.high, compilation.values)
            yield from (Claim(line, {over.var: Fraction(j)}) for j in blamed(CHANCE, "", ends))
        else:
            yield Claim(line, {})


def comparators(compilation: Compilation, *conditions: Term) -> list[Scope]:
    """The values of `against`, if the conditions read it."""
    var = compilation.reduction.against
    if var is None or not any(var in condition.free_variables for condition in conditions):
        return [{}]
    return [{var: hypothesis} for hypothesis in compilation.scenario.meaning.world.members(var.type)]


def holds(run: CompiledRun, claim: Claim, fixed: Scope) -> bool:
    return bool(run.value(CHANCE, run.own_route, claim.line.condition, {**claim.scope, **fixed}))


def pays_for_each_run(reduction: Reduction, solver: Paradigm) -> bool:
    """Whether the success of every run is taken for granted."""
    parts = subterms(*(line.condition for line in reduction.likely))
    is_named = any(isinstance(part, Call) and part.name == succeeds(TRUE).name for part in parts)
    return not (is_named or solver.is_expected)


def legal_violation(compilation: Compilation) -> Witness | None:
    compilation.check_class()
    check_regime(compilation)
    solver = compilation.solver
    lines = () if solver.paradigm.is_expected else compilation.reduction.likely
    for instance, route in compilation.routes.items():
        for name in (name for name, term in route.handler.picks.items() if not is_total(term)):
            computation = partial(CompiledRun.played, instance=instance, name=name)
            if not lines and (found := find_fault(compilation, LEGAL, computation, most=16)):
                return found
        picks = (line for line in solver.step(instance).body if isinstance(line, Pick))
        for pick in filter(can_be_illegal, picks):
            if found := _for_each_comparator(compilation, lines, partial(_illegal, instance, pick)):
                return found
    return None


def run_violation(compilation: Compilation) -> Witness | None:
    """`threshold.transfer`, if B's objective is probable: a run on which all that is granted holds in vain.

    It needs every value of A that it reads to be shown, so that all couplings agree on it.
    """
    compilation.check_class()
    check_regime(compilation)
    reduction = compilation.reduction
    is_bare = reduction.output and not reduction.likely
    found = find_fault(compilation, TRANSFER, CompiledRun.output, most=16) if is_bare else None
    return found or _for_each_comparator(compilation, reduction.likely, _in_vain)


_Search = Callable[[Compilation, Callable[[CompiledRun], bool] | None], Witness | None]


def _for_each_comparator(
    compilation: Compilation, lines: tuple[Likely, ...], search: _Search
) -> Witness | None:
    """A proof may fix any hypothesis for `against`, so each needs a failure of its own."""
    if not lines:
        return search(compilation, None)
    found, every = None, list(claims(compilation))
    for fixed in comparators(compilation, *(line.condition for line in lines)):
        found = search(compilation, partial(_all_hold, every, fixed))
        if found is None:
            return None
        named = tuple((var.name, value_text(value)) for var, value in fixed.items())
        others = "".join(
            f" (at {equations(named)}; every other {name} has such a run too)" for name, _ in named
        )
        message = f"{found.message}, though every `likely` line holds{others}"
        found = replace(found, message=message, values=(*named, *found.values))
    return found


def _all_hold(every: list[Claim], fixed: Scope, run: CompiledRun) -> bool:
    return all(holds(run, claim, fixed) for claim in every)


def _first(compilation: Compilation, failure: Callable[[CompiledRun], _Failure | None]) -> Witness | None:
    for path, result in explore(compilation, failure):
        if isinstance(result, tuple):
            return compilation.witness(*result, path.taken)
    return None


def _in_vain(compilation: Compilation, likely: Callable[[CompiledRun], bool] | None) -> Witness | None:
    thresholds, is_granted = (
        compilation.scenario.thresholds,
        pays_for_each_run(compilation.reduction, compilation.solver.paradigm),
    )
    met = "the solver's objective is met" + (" on every run" if compilation.reduction.runs else "")
    opening = f"{met} at {tables_text(thresholds)}, but " if is_granted and thresholds else ""

    def failure(run: CompiledRun) -> _Failure | None:
        missed = of_paradigm(lambda: missed_objective(compilation, run.reduced))
        runs = [run.solver_run(index) for index in compilation.solver.runs]
        if not missed or (is_granted and not of_paradigm(lambda: all(r.succeeds(thresholds) for r in runs))):
            return None
        if (likely and not likely(run)) or of_paradigm(lambda: any(any(illegal_picks(r)) for r in runs)):
            return None
        run.check_promise_can_hold()
        return f"{opening}{compilation.reduced.paradigm.name}'s objective is not met: {missed[0]}", missed[1]

    return _first(compilation, failure)


def _illegal(
    instance: Instance, pick: Pick, compilation: Compilation, likely: Callable[[CompiledRun], bool] | None
) -> Witness | None:
    solver, span = compilation.solver, compilation.routes[instance].handler.span
    rule = f"{solver.paradigm.name}'s " + (
        f"`where` {compilation.quoted(SOLVER, pick.where)}" if pick.where != TRUE else "type for it"
    )

    def is_allowed(run: Run) -> bool:
        return is_legal(run, instance, pick, [run.read(instance, var.name) for var in pick.vars])

    def failure(run: CompiledRun) -> _Failure | None:
        if of_paradigm(lambda: is_allowed(run.solver_run(solver.run_of(instance)))):
            return None
        values = equations(
            (f"{instance}.{v.name}", value_text(run.played(instance, v.name))) for v in pick.vars
        )
        return None if likely and not likely(run) else (f"the compiler plays {values}, against {rule}", span)

    def too_often(free: Path) -> Witness | None:
        """Where the `where` reads what A hides, no one run shows it."""
        with suppress(FaultError, UndecidedError, UndefinedError):
            adversaries = Adversaries(compilation, [instance], free)
            if (
                excess := adversaries.excess(likely or (lambda _: True), is_allowed)
            ) and not adversaries.excess():
                given, most = told_apart(excess.given, excess.most)
                message = (
                    f"the compiler brings about {excess.end} with probability {given}, but an adversary who"
                    f" obeys {rule} can do so with probability at most {most}"
                )
                return compilation.witness(message, span, free.taken)
        return None

    if _hides(compilation, pick.where, instance):
        return under_some_choices(too_often, compilation.effort)
    return _first(compilation, failure)


def _hides(compilation: Compilation, term: Term, instance: Instance) -> bool:
    """Whether a term of one of the solver's instances may read a draw or coin that is not shown."""
    waiting, met = [(instance.step, term)], set()
    while waiting:
        home, inner = waiting.pop()
        for part in subterms(inner):
            is_local = isinstance(part, Var) and part.role == Role.LOCAL
            if not (isinstance(part, StepValue | Var) and (is_local or isinstance(part, StepValue))):
                continue
            step = compilation.solver.paradigm.steps[part.step if isinstance(part, StepValue) else home]
            lets = {line.var.name: line.value for line in step.body if isinstance(line, Let)}
            if part.name in lets and (step.name, part.name) not in met:
                met.add((step.name, part.name))
                waiting.append((step.name, lets[part.name]))
            is_drawn = part.name not in (*lets, *step.choices, *step.picks)
            if is_drawn and step.locals[part.name] not in step.fields.values():
                return True
    return False
