"""`threshold.regime`: the threshold map takes A's regime into B's."""

from porcheck.kernel.terms import Role
from porcheck.meaning.setting import Setting
from porcheck.obligations.demands import Demand, Result, discharge
from porcheck.obligations.embedding import map_defined
from porcheck.prover.prove import Prover
from porcheck.prover.wording import said, said_map


def check(setting: Setting, session: Prover) -> Result:
    reduction, reduced = setting.reduction, setting.reduced
    hypotheses = (*setting.given, *setting.regime)
    demands = list(map_defined(setting, reduction.threshold, Role.THRESHOLD, hypotheses))
    steps = [f"set {said_map(reduction.threshold)}"] if reduction.threshold else []
    for condition in reduced.terms(reduced.paradigm.regime):
        what = f"the mapped thresholds meet {said(condition)}"
        demands.append(Demand(what, hypotheses, condition, span=reduction.span))
        steps.append(f"then {said(condition)}, the regime of {reduced.paradigm.name}")
    return discharge(demands, session).told(*steps)
