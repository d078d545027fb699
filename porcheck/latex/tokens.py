"""LaTeX source as tokens that know their place. Spaces are no tokens, and a blank line is `\\par`."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from porcheck.kernel.located import Span
from porcheck.language.errors import InputError

PARAGRAPH = r"\par"
_BLANK_LINE = r"\n[ \t]*(?=\n)"
_COMMAND = r"\\(?:[A-Za-z@]+|[^\n])?"
_TOKEN = re.compile(rf"{_BLANK_LINE}|%.*|{_COMMAND}|#[1-9]|\S")
_LANDMARK = re.compile(rf"{_BLANK_LINE}|%.*|{_COMMAND}|[${{}}]")


_MARK = re.compile(r"%+[ \t]*claim[ \t]+[^\W\d]\w*\(")


def starts_mark(text: str) -> bool:
    return text[0] == "%" and bool(_MARK.match(text))


class Source:
    def __init__(self, file: str, text: str) -> None:
        self.file, self.text = file, re.sub("[\u00a0\u2000-\u200b\u202f]", " ", re.sub(r"\r\n?", "\n", text))
        self._starts = [0, *(found.end() for found in re.finditer("\n", self.text)), len(self.text) + 1]
        self._lines = self.text.split("\n")

    def span(self, offset: int) -> Span:
        line = bisect_right(self._starts, min(offset, len(self.text)))
        return Span(self.file, line, offset - self._starts[line - 1] + 1, self._lines[line - 1])


class Token(NamedTuple):
    """What a macro gives has the place of its use, and `via` names the macros that led to it."""

    text: str
    source: Source
    offset: int
    via: tuple[str, ...] = ()
    is_built_in: bool = False  # whatever its name is later defined as

    @property
    def span(self) -> Span:
        return self.source.span(self.offset)

    def spelled(self, text: str) -> "Token":
        return Token(text, self.source, self.offset, self.via)

    def error(self, message: str, hint: str = "") -> InputError:
        return InputError(message + (f" (in the macro `{self.via[0]}`)" if self.via else ""), self.span, hint)


def text_of(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens)


class Stream:
    """The tokens that were put back, and then those of a source, if there is one.

    `missed` is a mark that was passed over like any other comment.
    """

    missed: Token | None = None

    def __init__(self, tokens: Sequence[Token] = (), source: Source | None = None, offset: int = 0) -> None:
        self._waiting, self.source, self.offset = list(reversed(tokens)), source, offset

    def put_back(self, tokens: Sequence[Token]) -> None:
        self._waiting.extend(reversed(tokens))

    def landmark(self) -> Token | None:
        """The next command, comment, brace, `$` or blank line."""
        return self._waiting.pop() if self._waiting else self._search(_LANDMARK)

    def next(self, comments: bool = False) -> Token | None:
        while token := self._waiting.pop() if self._waiting else self._search(_TOKEN):
            if comments or token.text[0] != "%":
                break
            self.missed = self.missed or (token if starts_mark(token.text) else None)
        return token

    def peek(self) -> str:
        """The text of the next token, or nothing at the end. A comment before it stays in the stream."""
        if self._waiting:
            return self._waiting[-1].text
        offset, missed, token = self.offset, self.missed, self.next()
        self.offset, self.missed = offset, missed
        return token.text if token else ""

    def take(self, text: str) -> bool:
        return self.peek() == text and bool(self.next())

    def argument(self, command: Token) -> list[Token]:
        """One token, or what a pair of braces holds."""
        token = self.next()
        if token is None or token.text == "}":
            raise command.error(f"`{command.text}` lacks an argument")
        return self.until("}", token) if token.text == "{" else [token]

    def optional(self, command: Token) -> list[Token] | None:
        return self.until("]", command.spelled("[")) if self.take("[") else None

    def until(self, closer: str, opener: Token) -> list[Token]:
        """Up to the closer that is outside any braces, which is dropped."""
        tokens: list[Token] = []
        depth = 0
        while depth >= 0 and (token := self.next()):
            if token.text == closer and not depth:
                return tokens
            depth += (token.text == "{") - (token.text == "}")
            tokens.append(token)
        raise opener.error(f"this `{opener.text}` is never closed")

    def raw(self, pattern: str) -> re.Match[str] | None:
        """Takes source text that is not made of tokens, if it comes next."""
        if self._waiting or not self.source:
            return None
        if found := re.compile(pattern).match(self.source.text, self.offset):
            self.offset = found.end()
        return found

    def _search(self, pattern: re.Pattern[str]) -> Token | None:
        if not self.source or not (found := pattern.search(self.source.text, self.offset)):
            return None
        self.offset, text = found.end(), found[0]
        return Token(
            PARAGRAPH if text[0] == "\n" else "\\ " if text == "\\" else text, self.source, found.start()
        )


def tokens_of(source: Source, start: int = 0, end: int | None = None) -> list[Token]:
    stream, tokens = Stream(source=source, offset=start), []
    while (token := stream.next()) and (end is None or token.offset < end):
        tokens.append(token)
    return tokens
