"""Text to model objects as written, with located errors."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, UnexpectedInput, UnexpectedToken
from lark.parsers.lalr_interactive_parser import InteractiveParser

from porcheck.kernel.located import Span
from porcheck.kernel.terms import Term
from porcheck.language.builder import Builder, ImportLine
from porcheck.language.errors import InputError, likely_spelling
from porcheck.language.limits import MAX_DEPTH, MAX_FILE_BYTES, MAX_OPERATORS, make_room_for_depth
from porcheck.language.paradigms import Use
from porcheck.language.spelling import CARET_HINT
from porcheck.language.theory import Declaration

_TERMINAL_WORDS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "text in double quotes",
    "$END": "the end of the text",
    "_REDUCES": "`<=`",
    "MINUS": "`-`",
    **dict.fromkeys(("COMPARISON", "PLUS", "TIMES", "OVER", "POWER", "SUPERSCRIPT"), "an operator"),
}
_SPELLED_OUT = {
    "&∧": "and",
    "∨": "or",
    "¬": "not",
    "→⇒⟹": "implies",
    "∈": "in",
    "∞": "inf",
    "∛∜": "(...)^(1/n)",
    "∏": "product(e for j in a..b)",
    "∫": "integral(e for t in a..b)",
    "‖∥∣": "abs(...)",
    "—": "-",
    "•": "*",
    "∑": "sum(e for j in a..b)",
    "…": "..",
    "÷": "/",
}
_HABITS = {
    "√": "write sqrt(...), with brackets to show where the root ends",
    "=": "write equality as `==`",
    "|": "write `or`, or abs(...)",
    "{": "group with round brackets, as in x^(n + 1)",
    "!": "write `not`, or factorial(...)",
    "%": "write a remainder as a - b*floor(a/b)",
    "\\": "LaTeX is not read here: write eps, log(x), a/b",
    "⪰": "write the harder paradigm on the right of `<=`",
    **dict.fromkeys("'′", "a name has letters, digits and `_` only"),
    **{symbol: f"write `{word}`" for symbols, word in _SPELLED_OUT.items() for symbol in symbols},
}
_OPERATORS = {"PLUS", "MINUS", "TIMES", "OVER", "POWER", "COMPARISON", "_AND", "_OR", "_NOT", "_IMPLIES"}


@cache
def _parser() -> Lark:
    grammar = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    lists = re.findall(r"^\w+_list(?=:)", grammar, re.MULTILINE)
    starts = ["theory", "expression", "conclusion", "use_alone", "mark", *lists]
    return Lark(grammar, parser="lalr", start=starts, propagate_positions=True)


def parse_declarations(text: str, file: str = "<text>") -> tuple[Declaration | ImportLine, ...]:
    return tuple(_parse(text, file, "theory"))


def parse_term(text: str, file: str = "<text>") -> Term:
    return _parse_term(text, file, "expression")


def parse_conclusion(text: str, file: str = "<text>") -> Term:
    """What may follow `prove`."""
    return _parse_term(text, file, "conclusion")


def parse_use(text: str, file: str = "<text>") -> Use:
    use: Use = _parse(text, file, "use_alone")
    return use


def parse_list(kind: str, text: str, file: str = "<text>") -> tuple[Any, ...]:
    """The parts of a clause without its keyword; `kind` names a rule `KIND_list` of the grammar."""
    return tuple(_parse(text, file, f"{kind}_list"))


def parse_excerpt(rule: str, text: str, place: Callable[[int, int], Span]) -> Any:
    """Text cut from another file. `place` finds a line and a column of the text in that file."""
    return _parse(text, place(1, 1).file, rule, place)


def _parse_term(text: str, file: str, start: str) -> Term:
    term: Term = _parse(text, file, start)
    return term


def _parse(text: str, file: str, start: str, place: Callable[[int, int], Span] | None = None) -> Any:
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"{file} is longer than the limit of {MAX_FILE_BYTES:,} characters")
    make_room_for_depth()
    text = unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))
    builder = Builder(text, file, place)
    parser = _parser().parse_interactive(text, start=start)
    try:
        token = None
        for token in _within_limits(parser.lexer_thread.lex(parser.parser_state), builder):
            _feed(parser, token)
        return builder.build(parser.feed_eof(token))
    except UnexpectedInput as error:
        raise _syntax_error(error, parser.accepts(), text, builder) from None


def _feed(parser: InteractiveParser, token: Token) -> None:
    try:
        parser.feed_token(token)
    except UnexpectedToken:
        # LALR merges look-aheads, so the lexer may see a keyword where only a name fits.
        if token.type == "NAME" or not token.isidentifier():
            raise
        parser.feed_token(token.update(type="NAME"))


def _within_limits(tokens: Iterable[Token], builder: Builder) -> Iterator[Token]:
    """Stops at an absurd term before the rest of it is read."""
    depth = operators = 0
    for token in tokens:
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if token.type in _OPERATORS:
            operators += 1
        elif token.type not in ("NAME", "NUMBER", "LPAR", "RPAR"):
            operators = 0
        if depth > MAX_DEPTH or operators > MAX_OPERATORS:
            span = builder.place(token.line or 1, token.column or 1)
            if depth > MAX_DEPTH:
                raise InputError(f"this nests more than {MAX_DEPTH} levels deep", span)
            raise InputError(f"this term has more than {MAX_OPERATORS:,} operators in a row", span)
        yield token


def _syntax_error(error: UnexpectedInput, accepted: set[str], text: str, builder: Builder) -> InputError:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        position, found = len(text.rstrip()), "the text ends too soon"
    else:
        position = error.pos_in_stream or 0
        word = re.compile(r"\w+|.", re.DOTALL).match(text, position)
        assert word
        found = f"unexpected `{word[0]}`" if word[0].isprintable() else f"unexpected character {word[0]!a}"
    span = builder.place(text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position))
    expected = sorted({_describe(name) for name in accepted - {"_ROOT"}} - {"`;`", "`⌊`", "`⌈`"})
    if "an operator" in expected:
        expected = [word for word in expected if word not in ("`-`", "`and`", "`or`", "`implies`")]
    hint = _hint(text, position, expected)
    return InputError(f"{found}; expected {', '.join(expected)}", span, hint)


def _hint(text: str, position: int, expected: list[str]) -> str:
    if "ˆ" in text[max(position - 1, 0) : position] or re.compile(r"[\w.]*ˆ").match(text, position):
        return CARET_HINT
    if unicodedata.decomposition(text[position : position + 1] or " ").startswith(("<super>", "<fraction>")):
        return "write a power as x^(n + 1) or log(x)^2, and a fraction as 1/2"
    if word := re.compile(r"[^\W\d]\w*").match(text, position):
        if spelling := likely_spelling(word[0], (e.strip("`") for e in expected if e.startswith("`"))):
            return spelling
        same_line = text[text.rfind("\n", 0, position) + 1 : position].strip()
        after_a_term = "an operator" in expected or ("`prove`" in expected and same_line[-1:] not in "{;")
        return "write a product as a*b, and a call as log(x)" if same_line and after_a_term else ""
    if text.startswith("//", position):
        return "a comment starts with `#`"
    if re.compile(r"[0-9.]+[^\W\d]").match(text, position):
        return "write a product with `*`, as in 2*x"
    symbol = text[position : position + 1]
    if symbol and unicodedata.decomposition(symbol).startswith(("<wide>", "<small>")):
        return f"write the keyboard's `{unicodedata.normalize('NFKC', symbol)}`"
    if symbol in ("(", "√") and "an operator" in expected:
        return "write a product with `*`, as in 2*sqrt(x), and a power of a call as log(x)^2"
    if (symbol == "=" and "an operator" not in expected) or (symbol == "{" and "a number" not in expected):
        return ""
    return _HABITS.get(symbol, "")


def _describe(terminal: str) -> str:
    if terminal in _TERMINAL_WORDS:
        return _TERMINAL_WORDS[terminal]
    return "`" + _parser().get_terminal(terminal).pattern.value.removesuffix(r"\b") + "`"
