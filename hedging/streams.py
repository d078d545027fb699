"""Standard streams whose failure stops no work: files are still written, and the exit code tells."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

CLOSED_PIPE = 141  # What a shell reports for a program that SIGPIPE ended.


def printable(text: str) -> str:
    """Users' text with its control characters spelled out, so that no terminal acts on them."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


class _Outlet(io.FileIO):
    """Keeps its first failure, and discards whatever is written after it."""

    failure: OSError | None = None

    def write(self, data: Any, /) -> int:
        if self.failure is None:
            try:
                return super().write(data)
            except OSError as error:
                self.failure = error
        return len(data)


def _divert(name: str) -> _Outlet | None:
    stream = getattr(sys, name)
    if stream is None or stream.isatty():
        return None
    outlet = _Outlet(stream.fileno(), "w", closefd=False)
    text = io.TextIOWrapper(
        io.BufferedWriter(outlet), stream.encoding, "backslashreplace", line_buffering=True
    )
    setattr(sys, name, text)
    return outlet


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Turn a successful exit into 141 if the reader left early, and into 2 if the output was lost."""
    output, _ = _divert("stdout"), _divert("stderr")
    try:
        yield
    except SystemExit as end:
        if output is not None:
            sys.stdout.flush()
            if isinstance(output.failure, BrokenPipeError):
                raise SystemExit(end.code or CLOSED_PIPE) from None
            if output.failure is not None:
                print(f"error: standard output: {output.failure.strerror}", file=sys.stderr)
                raise SystemExit(end.code or 2) from None
        raise
