"""`chance` and `confidence` in one scenario, and the statement that the obligations are to prove."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from porcheck.finite.causality import causality_violation
from porcheck.finite.compiled_run import CompiledRun, find_fault
from porcheck.finite.compiler import TRANSFER, Compilation, blamed
from porcheck.finite.distributions import exceeds
from porcheck.finite.events import Claim, claims, comparators, holds, legal_violation, pays_for_each_run
from porcheck.finite.law import law_violation
from porcheck.finite.maps import check_regime
from porcheck.finite.paths import REDUCED, Path
from porcheck.finite.players import Solver
from porcheck.finite.protocol import Run, Scope, indexed, threshold_of
from porcheck.finite.solvers import Promise, mean_payoff, solver_values
from porcheck.finite.wellformed import is_total
from porcheck.finite.wording import listed, quoted, told_apart
from porcheck.finite.world import value_text
from porcheck.finite.worst import Worst, worst_mean
from porcheck.kernel.located import Span
from porcheck.kernel.terms import Term
from porcheck.language.evaluation import Result, UndecidedError, arithmetic
from porcheck.language.reductions import CHANCE, CONFIDENCE
from porcheck.verdicts import Witness


def confidence_violation(compilation: Compilation) -> Witness | None:
    """A confidence of 1 or more claims nothing, so nothing is held against it."""
    compilation.check_class()
    check_regime(compilation)
    reduction = compilation.reduction
    if reduction.confidence is None:
        return None
    allowed, costs = _confidence(compilation), dict[str, Result]()
    if pays_for_each_run(reduction, compilation.solver.paradigm):
        runs = len(compilation.solver.runs)
        costs["the solver" if runs == 1 else f"the solver's {runs} runs"] = runs * compilation.delta
    for claim in claims(compilation):
        name = f"`{claim.line.name}`"
        costs[name] = arithmetic("+", costs.get(name, Fraction(0)), _stated(compilation, claim))
    total: Result = Fraction(0)
    for cost in costs.values():
        total = arithmetic("+", total, cost)
    if not (exceeds(total, allowed) and exceeds(Fraction(1), allowed)):
        return None
    spent, bound = told_apart(total, allowed)
    parts = f" ({listed(f'{value_text(cost)} for {name}' for name, cost in costs.items())})" if costs else ""
    message = (
        f"the failures add up to {spent}{parts}, but the confidence {quoted(reduction.confidence)} is {bound}"
    )
    return Witness(message, span=reduction.confidence.span)


def chance_violation(compilation: Compilation) -> Witness | None:
    compilation.check_class()
    check_regime(compilation)
    stated = [(claim, _stated(compilation, claim)) for claim in claims(compilation)]
    for claim, chance in stated:
        if exceeds(Fraction(0), chance):
            message = (
                f"{claim} is said to fail with probability at most {value_text(chance)}, which is below 0"
            )
            return Witness(message, span=claim.line.span)
    promise = Promise(compilation)

    def judge(solver: Solver, free: Path) -> Witness | None:
        for claim, chance in (pair for pair in stated if exceeds(Fraction(1), pair[1])):
            for fixed in comparators(compilation, claim.line.condition):
                worst = _worst(compilation, solver, free, partial(_fails, claim, fixed))
                if exceeds(worst.mean, chance):
                    found, bound = told_apart(worst.mean, chance)
                    message = f"{claim} fails with probability {found}, not at most {bound}"
                    return _witness(compilation, promise, solver, worst, message, claim.line.span, fixed)
        return None

    if found := promise.against_some_solver(judge):
        _check_granted(compilation, causality_violation, law_violation)
        return found
    for claim, _ in (pair for pair in stated if not is_total(pair[0].line.condition)):
        for fixed in comparators(compilation, claim.line.condition):
            if found := find_fault(compilation, CHANCE, partial(_evaluated, claim, fixed), most=8):
                return found
    return None


def statement_violation(compilation: Compilation, promise: Promise | None = None) -> Witness | None:
    """A solver that keeps its promise, whose compiled learner does not."""
    compilation.check_class()
    check_regime(compilation)
    kept = promise or Promise(compilation)

    def judge(solver: Solver, free: Path) -> Witness | None:
        for payoff, bound, sentence, span in _owed(compilation):
            worst = _worst(compilation, replace(solver, wary=True), free, payoff)
            if exceeds(worst.mean, bound):
                message = sentence(*told_apart(worst.mean, bound))
                return _witness(compilation, kept, solver, worst, message, span, {})
        return None

    return kept.against_some_solver(judge)


def mean_violation(compilation: Compilation) -> Witness | None:
    """`threshold.transfer`, if B's objective is expected: the statement fails, and nothing else does."""
    if compilation.reduction.output and (
        found := find_fault(compilation, TRANSFER, CompiledRun.output, most=8)
    ):
        compilation.check_class()
        return found
    if found := statement_violation(compilation):
        _check_granted(compilation, causality_violation, law_violation, legal_violation, chance_violation)
    return found


_Owed = tuple[Callable[[CompiledRun], Result], Result, Callable[[str, str], str], Span | None]


def _owed(compilation: Compilation) -> Iterator[_Owed]:
    """Each mean that the statement bounds: a payoff, its bound, words for a breach, and a place."""
    reduction, reduced, thresholds = compilation.reduction, compilation.reduced, compilation.mapped_thresholds
    if not reduced.paradigm.is_expected:
        yield (
            lambda run: Fraction(not run.reduced.succeeds(thresholds)),
            _confidence(compilation),
            "the compiled learner fails with probability {}, not at most {}".format,
            reduction.span,
        )
        return
    for objective, index in reduced.coordinates:
        term = compilation.quoted(REDUCED, objective.term)
        if objective.range:
            term += f" at {objective.range.var.name} = {value_text(index[0])}"
        name = indexed(objective.threshold, index if objective.indexed else ())
        yield (
            partial(lambda coordinate, run: mean_payoff(run.reduced, coordinate), (objective, index)),
            threshold_of(objective, index, thresholds),
            partial("the mean of {0} is {2}, above {1} = {3}".format, term, name),
            next(a.span for a in reduction.threshold if a.name == objective.threshold),
        )


def _confidence(compilation: Compilation) -> Result:
    term = compilation.reduction.confidence
    return _fixed(compilation, CONFIDENCE, "", term, {}) if term else compilation.delta


def _stated(compilation: Compilation, claim: Claim) -> Result:
    return _fixed(compilation, CHANCE, str(claim), claim.line.chance, claim.scope)


def _fixed(compilation: Compilation, obligation: str, place: str, term: Term, scope: Scope) -> Result:
    thresholds, scope = compilation.scenario.thresholds, {**compilation.values, **scope}
    return blamed(obligation, place, lambda: compilation.solver.value_with(term, thresholds, scope))


def _evaluated(claim: Claim, fixed: Scope, run: CompiledRun) -> None:
    run.check_promise_can_hold()
    holds(run, claim, fixed)


def _fails(claim: Claim, fixed: Scope, run: CompiledRun) -> Result:
    return Fraction(not holds(run, claim, fixed))


def _worst(
    compilation: Compilation, solver: Solver, free: Path, payoff: Callable[[CompiledRun], Result]
) -> Worst:
    def play(chance: Path) -> tuple[Run, Result]:
        run = CompiledRun(compilation, chance, free, solver)
        return run.reduced, payoff(run)

    return worst_mean(play, compilation.reduced, REDUCED)


def _check_granted(compilation: Compilation, *checks: Callable[[Compilation], Witness | None]) -> None:
    if any(check(compilation) for check in checks):
        raise UndecidedError("an obligation that this one takes for granted fails")


def _witness(
    compilation: Compilation,
    promise: Promise,
    solver: Solver,
    worst: Worst,
    message: str,
    span: Span | None,
    fixed: Scope,
) -> Witness:
    name = compilation.reduced.paradigm.name
    adversary = f" and an adversary of {name}" if worst.picks else ""
    values = (*((var.name, value_text(value)) for var, value in fixed.items()), *solver_values(solver, name))
    return Witness(f"with {promise.text()}{adversary}, {message}", values, span=span)
