"""Help at the cursor: what a word means, where it is declared, and what may be typed."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import dedent

from porcheck.editor.glossary import GLOSSARY
from porcheck.editor.notes import Result, notes_on
from porcheck.editor.pieces import Entry, Piece
from porcheck.editor.places import Place
from porcheck.editor.reading import Reading
from porcheck.editor.theories import NAMEABLE, VALUES
from porcheck.editor.words import BUILT_INS, KEYWORDS, NAME, OPENERS, TYPE_NAMES, code_of, plain
from porcheck.kernel.located import Span
from porcheck.language.descriptions import description
from porcheck.language.errors import InputError
from porcheck.language.loader import BUNDLED_FOLDER
from porcheck.language.parser import parse_declarations
from porcheck.latex.tokens import starts_mark

_MAX_SHOWN_LINES = 30
_INDICES = r"(?:\[[^\]\n]{0,200}\])?"
_BINDINGS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"\b({NAME}){_INDICES}\s*:\s*(?:{'|'.join(TYPE_NAMES)})\b",
        rf"\b({NAME})\s+in\b",
        rf"\b(?:let|step|coin|against|likely|draw|for)\s+({NAME})",
        rf"\b(?:draw|for)\s+{NAME}\s*,\s*({NAME})",
        rf"(?:\bfrom|\btake|\bshow|,)\s*\b({NAME}){_INDICES}\s*=(?!=)",
    )
)
_PARADIGM_COMES = re.compile(
    r"(\bextends|\b(reduction|obstruction|separation|minimax|bound)\s+\w+\s*(\([^{}]*\))?\s*:([^{}]*[<≤]=?)?)\s*\Z"
)
_WORLD_COMES = re.compile(r"\b(minimax|obstruction)\b[^{}]*\bin\s+\Z")
_TYPE_COMES = re.compile(
    r"(\b(function|attribute)\b[^=]*|[(,]\s*\w+(\[[^\]]*\])?\s*"
    r"|\b(environment|choose|pick)\s+\w+(\[[^\]]*\])?\s*|\bfor\s+\w+\s*):\s*\Z"
)
_MARK_KEYWORDS = ("given", "let", "have", "read", "as", "for", "in", "and", "or", "not", "implies")


@dataclass(frozen=True)
class Hover:
    """`source` is `.por` text, and the `paragraphs` are plain text."""

    place: Place
    source: str
    paragraphs: tuple[str, ...]


@dataclass(frozen=True)
class Completion:
    word: str
    kind: str
    text: str = ""


class Cursor:
    def __init__(self, reading: Reading, path: Path, line: int, column: int) -> None:
        self._reading, self._path, self._line, self._column = reading, path, line, column
        self._lines = reading.lines.get(path, ())
        self._file = reading.files.get(path)
        # The lines of the declaration or the mark around the cursor, with all but its code blanked out.
        self._code = self._declaration_around() if self._file else self._mark_around()
        words = re.finditer(f"{NAME}(?:[\u0300-\u036f]+\\w*)*", self._code.get(line, ""))
        found = next((word for word in words if word.start() <= column <= word.end()), None)
        self._word = plain(unicodedata.normalize("NFC", found[0])) if found else ""
        self._place = Place(path, line, *(found.span() if found else (column, column)))

    def hover(self, results: Mapping[str, Result]) -> Hover | None:
        entries = self._declared()
        if not entries and (bound := self._bound()):
            line = self._reading.lines[bound[0].file][bound[0].line]
            return Hover(self._place, line.strip().lstrip("% "), ())
        if entries:
            return self._about(entries[0], results)
        if self._word in GLOSSARY:
            return Hover(self._place, "", (GLOSSARY[self._word],))
        for item in () if self._file else self._reading.items:
            steps = getattr(item.entry.declaration, "read_as", ())
            if any(Path(s.span.file) == self._path and s.span.line == self._line + 1 for s in steps):
                return self._about(item.entry, results)
        return None

    def definitions(self) -> list[Place]:
        imported = self._reading.imported
        return [
            Place(imported[entry], 0, 0, 0) if entry in imported else self._reading.name_of(entry)
            for entry in self._declared()
        ] or self._bound()

    def completions(self) -> list[Completion]:
        if self._line not in self._code or not self._is_in_code():
            return []
        before = self._before()
        if re.search(r"\bimport\s+\Z", before):
            found = (*self._path.parent.glob("*.por"), *BUNDLED_FOLDER.glob("*.por"))
            names = {p.stem for p in found if p != self._path and re.fullmatch(NAME, p.stem)}
            return [Completion(name, "import") for name in sorted(names)]
        keywords, takes_a_name = _expected(before) if self._file else (_MARK_KEYWORDS, True)
        offers = [Completion(word, "keyword", GLOSSARY.get(word, "")) for word in keywords]
        if takes_a_name:
            if _PARADIGM_COMES.search(before) or _WORLD_COMES.search(before):
                return list(self._offers(("world" if _WORLD_COMES.search(before) else "paradigm",)))
            if _TYPE_COMES.search(before[-400:]):
                return [Completion(name, "type", GLOSSARY.get(name, "")) for name in TYPE_NAMES]
            bound = (*self._own_bindings(), *self._inherited_bindings())
            offers.extend(Completion(name, "variable") for name, place in bound if place != self._place)
            offers.extend(self._offers(VALUES))
            known = (*BUILT_INS, *(("M", "h", "eps") if self._file else ()))
            offers.extend(Completion(name, "function", GLOSSARY.get(name, "")) for name in known)
        return list({offer.word: offer for offer in reversed(offers)}.values())[::-1]

    def _declaration_around(self) -> dict[int, str]:
        assert self._file
        first = max((piece.first for piece in self._file.pieces if piece.first <= self._line), default=0)
        last = max((p.last for p in self._file.pieces if p.first == first), default=0)
        numbers = range(first, min(max(last, self._line + 1), len(self._lines)))
        return {number: code_of(self._lines[number]) for number in numbers}

    def _mark_around(self) -> dict[int, str]:
        code: dict[int, str] = {}
        for number in range(min(self._line, len(self._lines) - 1), -1, -1):
            line = self._lines[number].lstrip()
            if not line.startswith("%"):
                break
            code[number] = self._lines[number].replace("%", " ")
            if starts_mark(line):
                return dict(sorted(code.items()))
        return {}

    def _is_in_code(self) -> bool:
        typed = self._lines[self._line][: self._column]
        return not self._file or (not re.search('["“]', code_of(typed)) and code_of(f"{typed}x")[-1] == "x")

    def _before(self) -> str:
        """The code from the start of the declaration up to the word that is being typed."""
        above = [line for number, line in self._code.items() if number < self._line]
        return "\n".join([*above, self._code[self._line][: self._place.start]])

    def _declared(self) -> list[Entry]:
        """The declarations that the word names, unless a local name hides them."""
        named = [entry for entry in self._reading.entries if self._word and entry.name == self._word]
        if here := [entry for entry in named if self._reading.name_of(entry) == self._place]:
            return here
        is_hidden = any(name == self._word for name, _ in self._own_bindings())
        if named and is_hidden:
            is_hidden = not (_PARADIGM_COMES.search(self._before()) or _WORLD_COMES.search(self._before()))
        return [] if is_hidden else [entry for entry in named if entry.kind in NAMEABLE]

    def _bound(self) -> list[Place]:
        """The nearest binding of the word above or, failing that, those in the paradigms that are used."""
        own = sorted(place for name, place in self._own_bindings() if name == self._word)
        if own:
            return [place for place in own if place <= self._place][-1:] or own[:1]
        return list(dict.fromkeys(place for name, place in self._inherited_bindings() if name == self._word))

    def _own_bindings(self) -> Iterator[tuple[str, Place]]:
        return _bindings(self._path, self._code)

    def _inherited_bindings(self) -> Iterator[tuple[str, Place]]:
        paradigms = {
            entry.name: (file.path, piece, entry)
            for file in self._reading.files.values()
            for piece in file.pieces
            for entry in piece.entries
            if entry.kind == "paradigm"
        }
        waiting = list(map(plain, re.findall(NAME, "\n".join(self._code.values()))))
        for word in waiting:
            if word in paradigms:
                path, piece, entry = paradigms.pop(word)
                waiting.extend(sorted(entry.words))
                yield from _bindings(path, self._code_of(path, piece))

    def _code_of(self, path: Path, piece: Piece) -> dict[int, str]:
        return {
            number: code_of(self._reading.lines[path][number]) for number in range(piece.first, piece.last)
        }

    def _offers(self, kinds: tuple[str, ...]) -> Iterator[Completion]:
        for entry in (entry for entry in self._reading.entries if entry.kind in kinds):
            yield Completion(entry.name, entry.kind, self._description(entry))

    def _about(self, entry: Entry, results: Mapping[str, Result]) -> Hover:
        if imported := self._reading.imported.get(entry):
            heading = "\n".join(self._reading.lines.get(imported, ())[:1])
            return Hover(self._place, "", (str(imported), *re.findall(r"^\W*#+\s*(.+)", heading)))
        paragraphs = self._description(entry).split("\n\n")
        for item in (item for item in self._reading.items if item.entry is entry):
            notes = notes_on(item, results.get(item.job.key) if item.job else None, self._reading)
            paragraphs.extend(note.message for note in notes)
        lines = dedent(entry.text).split("\n")
        source = lines[:_MAX_SHOWN_LINES] + ["  ..."] * (len(lines) > _MAX_SHOWN_LINES)
        return Hover(self._place, "\n".join(source), tuple(filter(None, paragraphs)))

    def _description(self, entry: Entry) -> str:
        place = self._reading.place(entry.span)
        if not entry.declaration or place.file not in self._reading.files:
            return ""
        lines, first = self._reading.lines[place.file], place.line
        while first and lines[first - 1].lstrip(" \t\ufeff").startswith("#"):
            first -= 1
        text = "\n".join(lines[first : place.line + 1]).replace("\ufeff", " ")
        span = Span("", place.line - first + 1, entry.span.column, entry.span.text)
        return description(replace(entry.declaration, span=span), text)


def _bindings(path: Path, code: Mapping[int, str]) -> Iterator[tuple[str, Place]]:
    """By the look of the text, which need not parse."""
    for number, line in code.items():
        for found in (found for pattern in _BINDINGS for found in pattern.finditer(line)):
            is_use = line.lstrip().startswith(("minimax", "obstruction", "embed", "threshold"))
            if not is_use:
                yield plain(found[1]), Place(path, number, *found.span(1))


def _expected(before: str) -> tuple[tuple[str, ...], bool]:
    """The keywords that the grammar takes after this text, and whether it takes a name."""
    try:
        parse_declarations(before + "\0")
    except InputError as error:
        refused, _, expected = error.message.partition("; expected ")
        if "x00" in refused:
            return tuple(word for word in KEYWORDS if f"`{word}`" in expected), "a name" in expected
    return (KEYWORDS, True) if before.strip() else (OPENERS, False)
