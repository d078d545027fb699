"""Saved learners: a NumPy archive that holds a JSON header and plain arrays. Nothing in it is run as code."""

import dataclasses
import json
import zipfile
import zlib
from os import PathLike
from typing import Any

import numpy as np

from hedging.errors import HedgingError, TooLarge
from hedging.files import replacing
from hedging.learner import Adviser, Learner, Rule
from hedging.logit import Logit
from hedging.online import OnlineLearner
from hedging.pointwise import PairwiseHinge
from hedging.rewards.base import RewardClass
from hedging.rewards.linear import Circle, Finite, LinearBall, LowRank
from hedging.rewards.nonlinear import GeneralisedLinear, LipschitzCurve, Parameterised, ReluNetwork
from hedging.scales import Grid, SingleTolerance
from hedging.variable_metric import VariableMetric

FORMAT = 1
KINDS: dict[str, type] = {
    kind.__name__: kind
    for kind in (
        *(Learner, Logit, PairwiseHinge, VariableMetric, Grid, SingleTolerance),
        *(Circle, Finite, LinearBall, LowRank, GeneralisedLinear),
        *(LipschitzCurve, Parameterised, ReluNetwork),
    )
}
CODE = {"kind": "code"}  # Stands for a function or an object of the user's own.
DAMAGE = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    RuntimeError,
    OSError,
    EOFError,
    zipfile.BadZipFile,
    zlib.error,
)


def save(learner: OnlineLearner, path: str | PathLike[str]) -> None:
    description = _describe(learner)
    if description == CODE:
        raise HedgingError(f"only the package's own learners can be saved, not a {type(learner).__name__}")
    header = json.dumps({"format": FORMAT, "learner": description})
    arrays: dict[str, Any] = learner._state() | {"header": np.frombuffer(header.encode(), dtype=np.uint8)}
    with replacing(path) as file:
        np.savez_compressed(file, **arrays)


def load(
    path: str | PathLike[str],
    *,
    rewards: RewardClass | None = None,
    adviser: Adviser | Rule | None = None,
) -> Any:
    """Read a learner that `save` wrote. It continues exactly as the saved one would have.

    Code is never saved. If the reward class or the adviser was your own, pass it again.
    """
    with open(path, "rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                state = dict(archive)
            header = json.loads(state["header"].tobytes())
            if header["format"] != FORMAT:
                raise _Refused(f"it has format {header['format']!r}, and this version reads format {FORMAT}")
            learner = _build(header["learner"], {"rewards": rewards, "adviser": adviser})
            learner._restore(state)
        except (_Refused, TooLarge) as error:
            raise HedgingError(f"cannot load {path}: {error}") from None
        except DAMAGE as error:
            raise HedgingError(f"{path} is not a saved learner, or is damaged: {error}") from None
    return learner


class _Refused(Exception):
    """The file is sound, but cannot be used as asked."""


def _describe(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if value is None or isinstance(value, int | float | str):
        return value
    if type(value) is tuple:
        return list(value)
    if type(value) not in KINDS.values():
        return CODE
    if isinstance(value, OnlineLearner):
        settings = value._settings()
    else:
        settings = {
            field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.init
        }
    return {"kind": type(value).__name__} | {name: _describe(setting) for name, setting in settings.items()}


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
            raise _Refused(f"code is not saved, so pass your own again, as load(path, {name}=...)")
        if value is not None and _describe(value) != settings.get(name):
            raise _Refused(f"it was saved with {name} {settings.get(name)}, not {_describe(value)}")
    given = {name: value for name, value in supplied.items() if value is not None}
    built = {name: _build(setting, {}) for name, setting in settings.items() if name not in given}
    return KINDS[description["kind"]](**built, **given)
