"""A paper's macros. They are substituted, and nothing is executed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from porcheck.language.errors import InputError
from porcheck.latex.tokens import Stream, Token, text_of
from porcheck.latex.vocabulary import ARGUMENTS, BUILT_IN, NEVER_EXPANDED, SYNONYMS

MAX_FORMULA_TOKENS = 20_000  # in one formula, with all that its macros give
MAX_PAPER_TOKENS = 5_000_000  # the same, in all formulas
MAX_MACRO_DEPTH = 100
_COMMANDS = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
_DOCUMENT_COMMANDS = tuple(rf"\{verb}DocumentCommand" for verb in ("New", "Renew", "Declare"))
_DELIMITERS = (r"\DeclarePairedDelimiter", r"\DeclarePairedDelimiterX")
_DEFS = (r"\def", r"\gdef", r"\edef", r"\xdef")
DEFINERS = frozenset(
    (*_COMMANDS, *_DOCUMENT_COMMANDS, *_DELIMITERS, *_DEFS, r"\let", r"\DeclareMathOperator")
)


class LimitError(InputError):
    pass


@dataclass(frozen=True)
class Macro:
    """`default` is that of an optional first argument. One with a `fault` is an error where it is used."""

    body: tuple[Token, ...] = ()
    count: int = 0
    default: tuple[Token, ...] | None = None
    is_delimiter: bool = False
    fault: str = ""

    @property
    def meaning(self) -> object:
        return [t.text for t in self.body], self.count, self.default and text_of(self.default), self.fault


_UNSURE = Macro(fault="has two definitions, and which one holds depends on a condition")


class Macros:
    """The definitions in force. A group's own definitions end with it."""

    def __init__(self) -> None:
        self._table: dict[str, Macro] = {}
        self._groups: list[dict[str, Macro | None]] = []
        self._spent = 0

    def get(self, token: Token) -> Macro | None:
        return None if token.is_built_in else self._table.get(token.text)

    def open_group(self) -> None:
        self._groups.append({})

    def close_group(self, is_argument: bool = False) -> None:
        """The braces of an argument, as in `\\AtBeginDocument{...}`, may or may not be a group."""
        for name, outer in (self._groups.pop() if self._groups else {}).items():
            inner = self._table.pop(name)
            if outer:
                self._table[name] = outer
            if is_argument:
                self._set(name, inner, is_conditional=True)

    def define(self, definer: Token, stream: Stream, is_conditional: bool) -> None:
        stream.take("*")
        name = text_of(stream.argument(definer))
        if name == r"\csname":
            name = "\\" + text_of(stream.until(r"\endcsname", definer))
        macro = self._definition(definer, stream)
        if definer.text in (r"\gdef", r"\xdef"):
            self.make_global(name, macro, is_conditional)
        elif definer.text != r"\providecommand" or not (name in self._table or name in BUILT_IN):
            self._set(name, macro, is_conditional)

    def make_global(self, name: str, macro: Macro, is_conditional: bool) -> None:
        self._set(name, macro, is_conditional)
        for group in self._groups:
            group.pop(name, None)

    def _set(self, name: str, macro: Macro, is_conditional: bool) -> None:
        if name in NEVER_EXPANDED or not name.startswith("\\"):
            return
        old = self._table.get(name)
        if is_conditional and (old.meaning != macro.meaning if old else _changes_built_in(name, macro)):
            macro = _UNSURE
        if self._groups:
            self._groups[-1].setdefault(name, old)
        self._table[name] = macro

    def _definition(self, definer: Token, stream: Stream) -> Macro:
        def argument() -> tuple[Token, ...]:
            return tuple(stream.argument(definer))

        def count() -> int:
            written = text_of(stream.optional(definer) or ())
            return int(written) if len(written) == 1 and written in "123456789" else 0

        if definer.text == r"\let":
            stream.take("=")
            other = stream.next() or definer
            if other.text == r"\relax":
                return Macro(fault=r"is `\relax` here")
            return self.get(other) or Macro((other._replace(is_built_in=True),))
        if definer.text == r"\DeclareMathOperator":
            return Macro((definer.spelled(r"\operatorname"), *_braced(argument(), definer)))
        if definer.text in _DELIMITERS:
            has_body = definer.text.endswith("X")
            arguments, opener, closer = count() if has_body else 1, argument(), argument()
            inside = argument() if has_body else (definer.spelled("#1"),)
            body = (definer.spelled(r"\left"), *opener, *inside, definer.spelled(r"\right"), *closer)
            return Macro(body, arguments, is_delimiter=True)
        if definer.text in _COMMANDS:
            arguments, default = count(), stream.optional(definer)
            return Macro(argument(), arguments, None if default is None else tuple(default))
        if definer.text in _DOCUMENT_COMMANDS:
            signature = text_of(argument())
            macro = Macro(argument(), len(signature))
            return replace(macro, fault="has arguments other than `m`") if signature.strip("m") else macro
        parameters = stream.until("{", definer)
        macro = Macro(tuple(stream.until("}", definer)), len(parameters))
        if any(token.text != f"#{place}" for place, token in enumerate(parameters, 1)):
            return replace(macro, fault="has delimited arguments")
        if definer.text in (r"\edef", r"\xdef") and any(map(self.get, macro.body)):
            return replace(macro, fault=f"is defined by `{definer.text}` from other macros")
        return macro

    def expanded(self, tokens: Sequence[Token]) -> list[Token]:
        stream, result, size = Stream(tokens), [], len(tokens)
        while size <= MAX_FORMULA_TOKENS and (token := stream.next()):
            if macro := self.get(token):
                size += 1 + self.substitute(token, macro, stream)
                continue
            result.append(token)
            if count := ARGUMENTS.get(SYNONYMS.get(token.text, token.text)):
                size += self._keep_whole(token, count, stream)
        self._spend(size, tokens)
        if size > MAX_FORMULA_TOKENS:
            raise _too_long(tokens[0])
        return result

    def substitute(self, use: Token, macro: Macro, stream: Stream) -> int:
        """Puts the macro's text in place of its arguments, and returns its length."""
        if macro.fault:
            raise use.error(f"the macro `{use.text}` {macro.fault}", "write it out, or define it plainly")
        if use.text in use.via:
            between = ", ".join(f"`{name}`" for name in use.via[use.via.index(use.text) + 1 :])
            way = f", by way of {between}" if between else ""
            raise InputError(f"`{use.text}` expands to itself{way}", use.span)
        if len(use.via) >= MAX_MACRO_DEPTH:
            raise use.error(f"macros nest more than {MAX_MACRO_DEPTH} levels deep")
        via = (*use.via, use.text)

        def here(token: Token) -> Token:
            return Token(token.text, use.source, use.offset, via, token.is_built_in)

        arguments = []
        if macro.is_delimiter and not stream.take("*"):
            stream.optional(use)
        if macro.default is not None:
            given = stream.optional(use)
            arguments.append(list(map(here, macro.default)) if given is None else given)
        arguments += [stream.argument(use) for _ in range(macro.count - len(arguments))]
        by_name = {f"#{place}": argument for place, argument in enumerate(arguments, 1)}
        text: list[Token] = []
        for token in macro.body:
            text += by_name.get(token.text, (here(token),))
            if len(text) > MAX_FORMULA_TOKENS:
                self._spend(len(text), [use])
                raise _too_long(use)
        self._spend(len(text), [use])
        stream.put_back(text)
        return len(text)

    def _keep_whole(self, command: Token, count: int, stream: Stream) -> int:
        """In `\\frac\\a2`, all that `\\a` gives is the numerator."""
        tokens: list[Token] = []
        for _ in range(count):
            if stream.peek() == "{":
                tokens += _braced(stream.argument(command), command)
            elif token := stream.next():
                macro = self.get(token)
                tokens += _braced([token], token) if macro and not macro.count else [token]
        stream.put_back(tokens)
        return len(tokens) // 20

    def _spend(self, size: int, tokens: Sequence[Token]) -> None:
        self._spent += size
        if self._spent > MAX_PAPER_TOKENS and tokens:
            raise LimitError(
                f"the paper's formulas have more than {MAX_PAPER_TOKENS:,} tokens", tokens[0].span
            )


def _changes_built_in(name: str, macro: Macro) -> bool:
    body = text_of(macro.body)
    return name in BUILT_IN and SYNONYMS.get(name, name) != SYNONYMS.get(body, body)


def _braced(tokens: Sequence[Token], near: Token) -> list[Token]:
    return [near.spelled("{"), *tokens, near.spelled("}")]


def _too_long(token: Token) -> InputError:
    return InputError(
        f"with its macros, this formula has more than {MAX_FORMULA_TOKENS:,} tokens", token.span
    )
