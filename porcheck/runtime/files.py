"""Writes a file whole or not at all."""

import errno
import os
import shutil
from pathlib import Path

from porcheck.language.errors import InputError

DRAFT_PREFIX = ".porcheck-"


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write to {error.filename or folder}: {error.strerror}") from None


def write_whole(path: str | os.PathLike[str], contents: bytes) -> None:
    """If the disk fills up or the run is interrupted, what was there before is left as it was."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # A device or a pipe cannot be replaced.
            Path(path).write_bytes(contents)
        else:
            _replace(Path(os.path.realpath(path)), contents)
    except OSError as error:
        raise InputError(f"cannot write to {path}: {error.strerror}") from None


def _replace(target: Path, contents: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = target.with_name(DRAFT_PREFIX + os.urandom(8).hex())
    try:
        draft.write_bytes(contents)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
