"""Takes from a formula what has no meaning: sizes, labels, remarks and the spellings of one command."""

import re
from collections.abc import Collection, Sequence

from porcheck.latex import vocabulary as v
from porcheck.latex.tokens import Stream, Token, text_of

_LENGTH = re.compile(r"[-+]?(?:[\d.]+(?:pt|ex|em|mm|cm|in|mu|bp)|[\d.]*\\(?:jot|baselineskip|\w+skipamount))")
_WIDE_LENGTH = re.compile(r"[1-9][\d.]*em|[\d.]+(?:cm|in)|\d\d[\d.]*(?:pt|mm)")
_IF = re.compile(r"\\text\{(?:if|for|when)(?:\\,)?\}")
_OTHERWISE = re.compile(r"\\text\{(?:otherwise|else)[.,]?\}[.,]?")
_JOINS = (*v.RELATIONS, *v.SIGNS, r"\cdot", "/")
_OPENERS = ("{", "(", "[")
_INCOMPLETE = v.UNFINISHED | {*v.BRACKETS, *v.SCRIPTS, *v.ARGUMENTS, "{", r"\sqrt"}


def tidied(tokens: Sequence[Token], words: Collection[str]) -> list[Token]:
    """A `\\text` that holds one of `words` is a name, and no remark."""
    return _Tidier(tokens, words).run()


def _usual(token: Token) -> Token:
    return token.spelled(v.SYNONYMS[token.text]) if token.text in v.SYNONYMS else token


class _Tidier:
    def __init__(self, tokens: Sequence[Token], words: Collection[str]) -> None:
        self._stream, self._words = Stream(list(map(_usual, tokens))), words
        self._kept: list[Token] = []
        self._depth = self._tabs = 0

    def run(self) -> list[Token]:
        while token := self._stream.next():
            self._one(token)
        return self._kept

    def _one(self, token: Token) -> None:
        text, stream = token.text, self._stream
        if text in v.SILENT or text in v.WRAPPERS:
            if text == r"\smash":
                stream.optional(token)
        elif text in v.LABELS or text in (r"\hspace", r"\intertext", r"\shortintertext"):
            stream.take("*")
            length = text_of(stream.argument(token))
            if text == r"\hspace":
                stream.put_back([token.spelled(v.WIDE if _WIDE_LENGTH.match(length) else v.THIN)])
            elif text not in v.LABELS:
                stream.put_back([token.spelled(v.ROW)])
        elif text in v.REMARKS:
            if stream.peek() == "{":
                stream.argument(token)
            self._check_ends_row(token)
            if not self._drops_remark():
                raise token.error(f"`{text}` stands where a term should")
        elif text in v.SIZES:
            self._delimiter(token)
        elif text == "&":
            # A row's first tab aligns, and a later one may start another column.
            self._tabs += 1
            self._kept.append(token.spelled(v.THIN if self._tabs == 1 else v.WIDE))
        elif text == v.ROW:
            self._skip_length(token)
            self._tabs = 0
            self._kept.append(token)
        elif text in (r"\displaybreak", r"\MoveEqLeft"):
            stream.optional(token)
        elif text in (r"\begin", r"\end"):
            self._environment(token)
        elif text in (r"\overset", r"\underset"):
            self._annotated(token)
        elif text == r"\underbrace":
            inside = stream.argument(token)
            if stream.take("_") or stream.take("^"):
                self._skip_note(token)
            if inside and inside[0].text in v.BINDERS:  # The brace shows where the body ends.
                inside = [token.spelled("("), *inside, token.spelled(")")]
            stream.put_back([token.spelled("{"), *inside, token.spelled("}")])
        elif text == r"\not" and stream.take("="):
            self._kept.append(token.spelled(r"\ne"))
        elif text == r"\text":
            self._text(token)
        else:
            if text == r"\mathrm":
                stream.take("*")
            self._depth += (text == "{") - (text == "}")
            self._kept.append(token)

    def _skip_note(self, command: Token) -> None:
        note = self._stream.argument(command)
        if len(note) == 1 and (note[0].text in v.FONTS or note[0].text in v.WRAPPERS):
            self._stream.argument(command)

    def _delimiter(self, size: Token) -> None:
        inside = self._stream.argument(size)
        if len(inside) != 1:
            raise size.error(f"`{size.text}` needs a bracket")
        text = {"<": r"\langle", ">": r"\rangle"}.get(inside[0].text, inside[0].text)
        if text in v.BARS and size.text in v.OPENING_SIZES:
            text = v.BARS[text]
        elif text in v.BARS and size.text in v.CLOSING_SIZES:
            text = v.BRACKETS[v.BARS[text]]
        elif text == "|" and size.text in v.MIDDLE_SIZES:
            text = r"\mid"
        if text != ".":
            self._kept.append(inside[0].spelled(text))

    def _skip_length(self, token: Token) -> None:
        self._stream.take("*")
        if self._stream.peek() == "[" and self._is_length():
            self._stream.optional(token)

    def _is_length(self) -> bool:
        """Whether the bracket ahead holds a length, as in `\\\\[1ex]`, and not a term."""
        ahead: list[Token] = []
        while len(ahead) < 12 and text_of(ahead[-1:]) != "]" and (token := self._stream.next()):
            ahead.append(token)
        self._stream.put_back(ahead)
        return bool(_LENGTH.fullmatch(text_of(ahead[1:-1])))

    def _environment(self, token: Token) -> None:
        name = text_of(self._stream.argument(token))
        if name in ("cases", "dcases") and token.text == r"\begin":
            return self._cases(token)
        # Anywhere but around the whole formula, an array is a matrix.
        is_layout = name == "array" and (token.text == r"\end" or not self._kept)
        if name not in v.LAYOUTS and not is_layout:
            hint = "tie the term to one of `.por` with `% read PATTERN as TERM`, or write it out"
            raise token.error(f"the environment `{name}` is not read", hint)
        if token.text == r"\begin":
            self._tabs = 0
            if self._stream.peek() == "[":
                place = self._stream.optional(token) or []
                if text_of(place) not in ("t", "b", "c"):
                    self._stream.put_back([token.spelled("["), *place, token.spelled("]")])
            for _ in range(v.LAYOUTS.get(name, 1)):
                self._stream.argument(token)

        return None

    def _cases(self, begin: Token) -> None:
        """Each row becomes `\\cases{value}{condition}{the rows below}`."""
        rows: list[list[list[Token]]] = [[[]]]
        while (token := self._stream.next()) and token.text not in (r"\begin", r"\end"):
            if token.text == v.ROW:
                self._skip_length(token)
                rows.append([[]])
            elif token.text == "&":
                rows[-1].append([])
            else:
                rows[-1][-1].append(token)
        rows = [row for row in rows if any(row)]
        is_plain = token and token.text == r"\end" and rows and all(len(row) == 2 for row in rows)
        if not is_plain or not _OTHERWISE.fullmatch(text_of(rows[-1][1])):
            raise begin.error("`cases` needs rows `value & condition`, and a last row for `otherwise`")
        self._stream.argument(begin)

        def braced(tokens: list[Token]) -> list[Token]:
            while tokens and tokens[-1].text in (*v.PUNCTUATION, v.THIN, v.WIDE):
                tokens = tokens[:-1]
            return [begin.spelled("{"), *tokens, begin.spelled("}")]

        rest = rows[-1][0]
        for value, condition in reversed(rows[:-1]):
            opening = next((n for n in range(12) if _IF.fullmatch(text_of(condition[:n]))), 0)
            rest = [begin.spelled(v.CASES), *braced(value), *braced(condition[opening:]), *braced(rest)]
        self._stream.put_back(rest)

    def _annotated(self, token: Token) -> None:
        note, base = self._stream.argument(token), self._stream.argument(token)
        symbol = "".join(t.text for t in base if t.text not in ("{", "}", v.THIN))
        if symbol in v.BINDERS and token.text == r"\underset":
            return self._stream.put_back([*base, *map(token.spelled, "_{"), *note, token.spelled("}")])
        if symbol not in v.RELATIONS:
            raise token.error("only a relation can have a note above or below it")
        if symbol == "=" and re.fullmatch(r"(\\\w+\{)?([dD]|law)\}?", text_of(note)):
            raise token.error("equality in distribution is not read")
        return self._stream.put_back(base)

    def _text(self, token: Token) -> None:
        inside = self._stream.argument(token)
        word = "".join(t.text for t in inside if t.text not in (v.THIN, v.WIDE, ",", "{", "}"))
        if word.startswith("(") and word.endswith(")"):
            self._check_ends_row(token)
        if word in ("and", "or"):
            self._kept.append(token.spelled(v.AND if word == "and" else v.OR))
        elif word in ("", "."):
            self._kept.append(token.spelled(word or v.THIN))
        elif word in self._words or self._is_factor(inside) or not self._drops_remark():
            if not word.replace("-", "").isalnum():
                raise token.error(
                    "this text stands where a term should", "a remark must follow a complete term"
                )
            self._kept += [token, token.spelled("{"), *inside, token.spelled("}")]

    def _check_ends_row(self, remark: Token) -> None:
        """A reference, or a remark in brackets, is over. An operator after it belongs to the formula."""
        while self._stream.peek() in (v.THIN, v.WIDE):
            self._stream.next()
        if self._stream.peek() in _JOINS:
            raise remark.error("the formula goes on after this remark", "move it to the end of the row")

    def _is_factor(self, inside: list[Token]) -> bool:
        """`2\\,\\text{OPT}` must not pass for 2 with a remark."""
        before = next((token.text for token in reversed(self._kept) if token.text != v.THIN), "")
        word, has_spaces = text_of(inside), inside[-1].offset - inside[0].offset >= len(inside)
        start, after = inside[0].offset, self._stream.peek()
        is_tight = inside[0].via or " " not in inside[0].source.text[start - 1 : start + len(word) + 1]
        is_used = after in v.SCRIPTS or (is_tight and after in (*_JOINS, "(", r"\left"))
        is_name = word.isalnum() and not has_spaces and (word[0].isupper() or bool(is_used))
        return is_name and before not in (v.WIDE, v.ROW, *v.PUNCTUATION, *_OPENERS)

    def _drops_remark(self) -> bool:
        """After a complete term, text starts a remark, which runs to the end of the row."""
        kept, start = self._kept, len(self._kept)
        while start and kept[start - 1].text in _OPENERS:
            start -= 1
        if start < len(kept) and text_of(kept[start - 1 : start]) != v.WIDE:
            return False
        braces = sum(token.text == "{" for token in kept[start:])
        before = next((t.text for t in reversed(kept[:start]) if t.text not in (v.THIN, v.WIDE)), "{")
        if self._depth > braces or before in _INCOMPLETE:
            return False
        rest: list[Token] = []
        depth = braces
        while self._stream.peek() and (depth or self._stream.peek() not in (v.ROW, r"\end")):
            rest += filter(None, [self._stream.next()])
            depth += (rest[-1].text in ("{", r"\begin")) - (rest[-1].text in ("}", r"\end"))
        if before == v.ROW and any(token.text in v.RELATIONS for token in rest):
            self._stream.put_back(rest)
            return False
        self._depth -= braces
        del kept[start:]
        return True
