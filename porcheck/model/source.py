"""Places in the user's text, and the error that points at one."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches

from porcheck.model.display import Displayed


@dataclass(frozen=True)
class Span:
    """Where something starts. Lines and columns count from 1; `text` is the whole line."""

    file: str
    line: int
    column: int
    text: str = field(default="", compare=False, repr=False)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True)
class Located(Displayed):
    """Anything that may come from a file. The place takes no part in equality."""

    span: Span | None = field(default=None, compare=False, repr=False, kw_only=True)


class InputError(ValueError):
    """Bad input: a missing file, a syntax, name or type error, or a limit passed."""

    _CONTEXT = 80  # characters of a long line to show on each side of the caret

    def __init__(self, message: str, span: Span | None = None, hint: str = "") -> None:
        super().__init__(message, span, hint)
        self.message = message
        self.span = span
        self.hint = hint

    def __str__(self) -> str:
        lines = [f"{self.span}: {self.message}" if self.span else self.message]
        if self.span and self.span.text:
            column = self.span.column - 1
            start = max(0, column - self._CONTEXT)
            excerpt = self.span.text[start : column + self._CONTEXT]
            lines.append("  " + "".join(c if c.isprintable() else " " for c in excerpt).rstrip())
            lines.append("  " + " " * (column - start) + "^")
        if self.hint:
            lines.append(f"  {self.hint}")
        return "\n".join(lines)


class UnknownNameError(InputError, KeyError):
    """What `theory[name]` and `report[name]` raise."""


def likely_spelling(word: str, known: Iterable[str]) -> str:
    """A hint for an error, or nothing if no known word is close.

    >>> likely_spelling("smaple", ["sample", "target"])
    'did you mean `sample`?'
    """
    words = sorted(known)
    close = [w for w in words if w.lower() == word.lower()] or get_close_matches(word, words, n=1)
    return f"did you mean `{close[0]}`?" if close and close[0] != word else ""
