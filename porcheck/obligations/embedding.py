"""`embedding`: each environment of B's class maps to one of A's class."""

from collections.abc import Iterable, Iterator

from porcheck.kernel.formulas import between
from porcheck.kernel.terms import Role, Term
from porcheck.language.paradigms import Assignment
from porcheck.meaning.definedness import schedule_conditions
from porcheck.meaning.setting import Setting
from porcheck.obligations.demands import Demand, Result, discharge, is_defined
from porcheck.prover.prove import Prover
from porcheck.prover.wording import said, said_map


def check(setting: Setting, session: Prover) -> Result:
    reduction, solver = setting.reduction, setting.solver
    demands = list(map_defined(setting, reduction.embed, Role.UNKNOWN, setting.in_class))
    steps = [f"set {said_map(reduction.embed)}"] if reduction.embed else []
    for condition in solver.terms(solver.paradigm.require):
        what = f"the embedded environment meets {said(condition)}"
        demands.append(Demand(what, setting.in_class, condition, span=reduction.span))
        steps.append(f"then {said(condition)}, as {solver.paradigm.name} requires")
    return discharge(demands, session).told(*steps)


def map_defined(
    setting: Setting, assignments: tuple[Assignment, ...], role: Role, hypotheses: tuple[Term, ...]
) -> Iterator[Demand]:
    """The embedding (for UNKNOWN) or the threshold map has a value at each index of its target."""
    source, target = (
        (setting.reduced, setting.solver) if role == Role.UNKNOWN else (setting.solver, setting.reduced)
    )

    def extra(term: Term) -> Iterable[tuple[Term, str]]:
        return (*schedule_conditions(term, setting.catalog), *source.in_range(term))

    for assignment in assignments:
        pairs = zip(assignment.indices, target.shape(role, assignment.name), strict=True)
        in_range = tuple(between(low, index, high) for index, (low, high) in pairs)
        what = f"the value of `{assignment.name}` is defined and in range"
        yield Demand(what, hypotheses + in_range, is_defined(extra, assignment.value), span=assignment.span)
