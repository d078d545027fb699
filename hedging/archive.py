"""Saved files: a NumPy archive that holds a JSON header and plain arrays. Nothing in it is run as code."""

import dataclasses
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from typing import Any, BinaryIO

import numpy as np

from hedging.arrays import State
from hedging.errors import HedgingError, TooLarge
from hedging.files import replacing

FORMAT = 1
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


class Refused(Exception):
    """The file is sound, but cannot be used as asked."""


def write_archive(path: str | PathLike[str], header: dict[str, Any], state: State) -> None:
    text = json.dumps({"format": FORMAT} | header)
    arrays: dict[str, Any] = state | {"header": np.frombuffer(text.encode(), dtype=np.uint8)}
    with replacing(path) as file:
        np.savez_compressed(file, **arrays)


def read_archive(file: BinaryIO) -> tuple[dict[str, Any], State]:
    with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
        state = dict(archive)
    return json.loads(state["header"].tobytes()), state


@contextmanager
def opened_archive(path: str | PathLike[str]) -> Iterator[tuple[dict[str, Any], State]]:
    """The header and the arrays. A failure to restore from them is reported as a fault of the file."""
    with open(path, "rb") as file:
        try:
            header, state = read_archive(file)
            if header["format"] != FORMAT:
                raise Refused(f"it has format {header['format']!r}, and this version reads format {FORMAT}")
            yield header, state
        except (Refused, TooLarge) as error:
            raise HedgingError(f"cannot load {path}: {error}") from None
        except DAMAGE as error:
            raise HedgingError(f"{path} is not a saved learner or model, or is damaged: {error}") from None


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
