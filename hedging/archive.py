"""Saved files: a NumPy archive that holds a JSON header and plain arrays. Nothing in it is run as code."""

import dataclasses
import json
from os import PathLike
from typing import Any, BinaryIO

import numpy as np

from hedging.arrays import State
from hedging.files import replacing

FORMAT = 1
CODE = {"kind": "code"}  # Stands for a function or an object of the user's own.


def write_archive(path: str | PathLike[str], header: dict[str, Any], state: State) -> None:
    text = json.dumps({"format": FORMAT} | header)
    arrays: dict[str, Any] = state | {"header": np.frombuffer(text.encode(), dtype=np.uint8)}
    with replacing(path) as file:
        np.savez_compressed(file, **arrays)


def read_archive(file: BinaryIO) -> tuple[dict[str, Any], State]:
    with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
        state = dict(archive)
    return json.loads(state["header"].tobytes()), state


def describe(value: Any) -> Any:
    """A learner, or one of its settings, as JSON: each class by its name and its arguments."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if value is None or isinstance(value, int | float | str):
        return value
    if type(value) is tuple:
        return list(value)
    if not type(value).__module__.startswith("hedging."):
        return CODE
    if dataclasses.is_dataclass(value):
        settings = {
            field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.init
        }
    elif hasattr(value, "_settings"):
        settings = value._settings()
    else:
        return CODE
    return {"kind": type(value).__name__} | {name: describe(setting) for name, setting in settings.items()}
