"""Text to model objects as written, with located errors."""

import re
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from porcheck.model.paradigms import Use
from porcheck.model.source import InputError, likely_spelling
from porcheck.model.terms import Term
from porcheck.model.theory import Declaration
from porcheck.syntax.builder import Builder, ImportLine
from porcheck.syntax.limits import MAX_FILE_BYTES, make_room_for_depth

_TERMINAL_WORDS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "text in double quotes",
    "$END": "the end of the text",
    "_REDUCES": "`<=`",
    "_DOMINATED": "`<~`",
    "MINUS": "`-`",
    **dict.fromkeys(("COMPARISON", "PLUS", "TIMES", "OVER", "POWER"), "an operator"),
}
_HABITS = {
    "**": "write a power with `^`",
    "=": "write equality as `==`",
    "&": "write `and`",
    "|": "write `or`, or abs(...)",
}


@cache
def _parser() -> Lark:
    grammar = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    starts = ["theory", "expression", "conditions", "conclusion", "use_alone"]
    return Lark(grammar, parser="lalr", start=starts, propagate_positions=True)


def parse_declarations(text: str, file: str = "<text>") -> tuple[Declaration | ImportLine, ...]:
    return tuple(_parse(text, file, "theory"))


def parse_term(text: str, file: str = "<text>") -> Term:
    return _parse_term(text, file, "expression")


def parse_conditions(text: str, file: str = "<text>") -> Term:
    """A comma list of conditions, as their conjunction."""
    return _parse_term(text, file, "conditions")


def parse_conclusion(text: str, file: str = "<text>") -> Term:
    """What may follow `prove`: conditions, or `f <~ g`."""
    return _parse_term(text, file, "conclusion")


def parse_use(text: str, file: str = "<text>") -> Use:
    use: Use = _parse(text, file, "use_alone")
    return use


def _parse_term(text: str, file: str, start: str) -> Term:
    term: Term = _parse(text, file, start)
    return term


def _parse(text: str, file: str, start: str) -> Any:
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"{file} is longer than the limit of {MAX_FILE_BYTES:,} characters")
    make_room_for_depth()
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    builder = Builder(text, file)
    try:
        return builder.build(_parser().parse(text, start=start))
    except UnexpectedInput as error:
        raise _syntax_error(error, text, builder) from None


def _syntax_error(error: UnexpectedInput, text: str, builder: Builder) -> InputError:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        position, found = len(text.rstrip()), "the text ends too soon"
    else:
        position = error.pos_in_stream or 0
        word = re.compile(r"\w+|.", re.DOTALL).match(text, position)
        assert word
        found = f"unexpected `{word[0]}`" if word[0].isprintable() else f"unexpected character {word[0]!a}"
    span = builder.place(text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position))
    assert isinstance(error, UnexpectedToken | UnexpectedCharacters)
    expected = sorted({_describe(name) for name in error.interactive_parser.accepts()} - {"`;`"})
    if "an operator" in expected:
        expected = [word for word in expected if word not in ("`-`", "`and`", "`or`", "`implies`")]
    hint = _hint(text, position, expected)
    return InputError(f"{found}; expected {', '.join(expected)}", span, hint)


def _hint(text: str, position: int, expected: list[str]) -> str:
    if word := re.compile(r"[^\W\d]\w*").match(text, position):
        return likely_spelling(word[0], (e.strip("`") for e in expected if e.startswith("`")))
    if re.compile(r"[0-9.]+[^\W\d]").match(text, position):
        return "write a product with `*`, as in 2*x"
    if text.startswith("**", max(position - 1, 0)):
        return _HABITS["**"]
    return _HABITS.get(text[position : position + 1], "") if "an operator" in expected else ""


def _describe(terminal: str) -> str:
    if terminal in _TERMINAL_WORDS:
        return _TERMINAL_WORDS[terminal]
    return "`" + _parser().get_terminal(terminal).pattern.value.removesuffix(r"\b") + "`"
