"""`embedding`: each environment of B's class maps to one of A's class."""

from porcheck.kernel.terms import Role
from porcheck.obligations.demands import Demand, Result, discharge
from porcheck.obligations.setting import Setting
from porcheck.obligations.wording import said, said_map
from porcheck.prover.prove import Prover


def check(setting: Setting, session: Prover) -> Result:
    reduction, solver = setting.reduction, setting.solver
    demands = list(setting.map_defined(reduction.embed, Role.UNKNOWN, setting.in_class))
    steps = [f"set {said_map(reduction.embed)}"] if reduction.embed else []
    for condition in solver.terms(solver.paradigm.require):
        what = f"the embedded environment meets {said(condition)}"
        demands.append(Demand(what, setting.in_class, condition, span=reduction.span))
        steps.append(f"then {said(condition)}, as {solver.paradigm.name} requires")
    return discharge(demands, session).told(*steps)
