"""Loading what `save` wrote."""

from os import PathLike
from typing import Any

from hedging.archive import CODE, Refused, describe, opened_archive
from hedging.guarded import Adviser, Rule
from hedging.learner import Learner
from hedging.ledger import Ledger
from hedging.logit import Logit
from hedging.logs.model import Model
from hedging.pointwise import PairwiseHinge
from hedging.rewards.base import RewardClass
from hedging.rewards.linear import Circle, Finite, LinearBall, LowRank
from hedging.rewards.nonlinear import GeneralisedLinear, LipschitzCurve, Parameterised, ReluNetwork
from hedging.scales import Grid, SingleTolerance
from hedging.variable_metric import VariableMetric

KINDS: dict[str, type] = {
    kind.__name__: kind
    for kind in (
        *(Learner, Ledger, Logit, PairwiseHinge, VariableMetric, Grid, SingleTolerance),
        *(Circle, Finite, LinearBall, LowRank, GeneralisedLinear),
        *(LipschitzCurve, Parameterised, ReluNetwork),
    )
}


def load(
    path: str | PathLike[str],
    *,
    rewards: RewardClass | None = None,
    adviser: Adviser | Rule | None = None,
) -> Any:
    """Read a learner or a model that `save` wrote. A learner continues exactly as the saved one would have.

    Code is never saved. If the reward class or the adviser was your own, pass it again.
    """
    with opened_archive(path) as (header, state):
        if "model" in header:
            return Model._restored(header["model"], state)
        learner = _build(header["learner"], {"rewards": rewards, "adviser": adviser})
        learner._restore(state)
    return learner


def _has_code(description: Any) -> bool:
    return isinstance(description, dict) and (
        description == CODE or any(map(_has_code, description.values()))
    )


def _build(description: Any, supplied: dict[str, Any]) -> Any:
    if not isinstance(description, dict):
        return description
    settings = {name: setting for name, setting in description.items() if name != "kind"}
    for name, value in supplied.items():
        if value is None and _has_code(settings.get(name)):
            raise Refused(f"code is not saved, so pass your own again, as load(path, {name}=...)")
        if value is not None and describe(value) != settings.get(name):
            raise Refused(f"it was saved with {name} {settings.get(name)}, not {describe(value)}")
    given = {name: value for name, value in supplied.items() if value is not None}
    built = {name: _build(setting, {}) for name, setting in settings.items() if name not in given}
    return KINDS[description["kind"]](**built, **given)
