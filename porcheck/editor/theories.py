"""Reads a `.por` file with its imports, and goes on past every error.

Each declaration is resolved with those that it names, and no others. That is done again only when one of
them has changed, and so is its check.
"""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from porcheck.editor.pieces import Entry, File
from porcheck.editor.places import Note, Place
from porcheck.editor.reading import Item, Job, Reading
from porcheck.editor.texts import Texts
from porcheck.language.errors import InputError, likely_spelling
from porcheck.language.hiding_errors import captures
from porcheck.language.limits import MAX_DEPTH, MAX_FILE_BYTES
from porcheck.language.loader import BUNDLED_FOLDER, load_theory, parse_theory
from porcheck.language.resolve import hiders, resolve
from porcheck.language.theory import Checkable, Declaration, Import, Theory

VALUES = ("function", "attribute", "schedule", "task")
NAMEABLE = (*VALUES, "paradigm", "world")  # No other kind of declaration can be referred to.
_CITABLE = ("bound", "reduction", "paradigm")  # A separation finds these for itself.
_UNKNOWN = re.compile(r"unknown (paradigm|world|function|name|attribute) `(\w+)`")


class TheoryReader:
    """It remembers its last reading."""

    def __init__(self, path: Path, texts: Texts) -> None:
        self._texts, self._reading = texts, Reading(path)
        self._files: dict[Path, File] = {}
        self._resolved: dict[tuple[str, ...], InputError | None] = {}

    def read(self) -> Reading:
        self._files, self._reading = self._reading.files, Reading(self._reading.path)
        reading = self._reading
        self._faults: dict[Entry, InputError] = {}
        self._through: dict[Entry, Entry] = {}  # for each entry of another file, the import that brings it
        self._done: dict[str, Theory] = {}
        try:
            self._include(reading.path, (), None)
        except InputError as error:
            reading.errors.append(reading.error(error))
            return reading
        self._names = _Names(reading.entries)
        self._find_faults()
        self._report_faults()
        reading.items.extend(self._items())
        return reading

    def _include(self, path: Path, chain: tuple[str, ...], through: Entry | None) -> None:
        real = os.path.realpath(path)
        if real in chain:
            cycle = (*chain[chain.index(real) :], real)
            raise InputError("import cycle: " + " -> ".join(map(os.path.basename, cycle)))
        if len(chain) > MAX_DEPTH:
            raise InputError(f"imports nest more than {MAX_DEPTH} levels deep")
        if real in self._done:
            return
        self._reading.sought.add(path)
        text, earlier = self._text(path), self._files.get(path)
        file = earlier if earlier and earlier.text == text else File(path, text, earlier)
        self._reading.add(file)
        imports = []
        for entry in (entry for entry in file.entries if entry.kind == "import" and not entry.error):
            try:
                self._reading.imported[entry] = found = self._found(entry.name, path.parent)
                self._include(found, (*chain, real), through or entry)
                imports.append(Import(entry.name, self._done[os.path.realpath(found)]))
            except InputError as error:
                self._faults[entry] = error
        self._done[real] = Theory(_declarations(file.entries), tuple(imports), real)
        self._reading.entries.extend(file.entries)
        self._through.update(dict.fromkeys(file.entries, through) if through else {})

    def _found(self, name: str, folder: Path) -> Path:
        self._reading.sought.add(folder / f"{name}.por")
        for path in (folder / f"{name}.por", BUNDLED_FOLDER / f"{name}.por"):
            if self._texts.exists(path):
                return path
        try:
            parse_theory(f"import {name}", folder=folder)
        except InputError as error:
            raise InputError(error.message, hint=error.hint) from None
        return folder / f"{name}.por"

    def _text(self, path: Path) -> str:
        text = self._texts.unsaved(path)
        if text is None:
            with suppress(OSError, ValueError):
                if path.is_file() and path.stat().st_size <= MAX_FILE_BYTES:
                    return path.read_text("utf-8-sig")
            load_theory(path)  # which says what is wrong
            raise InputError(f"cannot read {path}")
        if len(text) > MAX_FILE_BYTES:
            raise InputError(f"{path} is longer than the limit of {MAX_FILE_BYTES:,} characters")
        return text

    def _find_faults(self) -> None:
        entries, earlier = self._reading.entries, self._resolved
        self._faults.update({entry: entry.error for entry in entries if entry.error})
        hiding = hiders(list(_declarations(entries)))
        errors = {id(d): error for d, error in captures(self._done.values(), hiding)}
        self._faults.update({e: errors[id(e.declaration)] for e in entries if id(e.declaration) in errors})
        self._resolved = {}
        found: dict[Entry, InputError] = {}
        for entry in (entry for entry in entries if entry.declaration):
            needs = self._names.needs([entry])
            if not any(need.error for need in needs):
                key = tuple(need.key for need in needs)
                error = self._resolved[key] = earlier[key] if key in earlier else _resolved(needs)
                found.update({entry: error} if error else {})
        # An error that lies in another declaration is that one's, unless it is sound by itself.
        blamed = {entry.span.file for entry, error in found.items() if _lies_in(error, entry)}
        for entry, error in found.items():
            if _lies_in(error, entry) or not error.span or error.span.file not in blamed:
                self._faults[entry] = error

    def _report_faults(self) -> None:
        reading = self._reading
        lacks_import = any(entry.kind == "import" for entry in self._faults)
        notes: dict[object, Note] = {}
        for entry in (entry for entry in reading.entries if entry in self._faults):
            error = self._with_hint(self._faults[entry])
            if lacks_import and _UNKNOWN.match(error.message):
                continue
            own = reading.place(error.span) if error.span else reading.name_of(entry)
            shown: Place = own if _lies_in(error, entry) else reading.name_of(entry)
            if through := self._through.get(entry):
                shown = reading.name_of(through)
            note = reading.error(error, shown, "" if shown == own else f"{own}: ")
            notes.setdefault(through or note, note)
        reading.errors.extend(sorted(notes.values(), key=lambda note: note.place))

    def _with_hint(self, error: InputError) -> InputError:
        """The resolver has seen only the names that were spelled right."""
        if error.hint.startswith("did you mean") or not (unknown := _UNKNOWN.match(error.message)):
            return error
        kinds = (unknown[1],) if unknown[1] in NAMEABLE and unknown[1] != "function" else VALUES
        known = (entry.name for entry in self._reading.entries if entry.kind in kinds)
        return InputError(error.message, error.span, likely_spelling(unknown[2], known) or error.hint)

    def _items(self) -> Iterable[Item]:
        entries, names = self._reading.entries, self._names
        # An assumption counts without being named, and an import may bring one.
        always = names.needs(
            e for e in entries if e.kind == "assumption" or (e.kind == "import" and e in self._faults)
        )
        # A certificate is cached under all of these, so with them `porcheck check` finds it too.
        values = (names.needs([entry]) for entry in entries if entry.kind in VALUES)
        shared = {need for needs in values if self._faults.keys().isdisjoint(needs) for need in needs}
        for entry in self._reading.files[self._reading.path].entries:
            if not isinstance(entry.declaration, Checkable) or entry in self._faults:
                continue
            cited = [e for e in entries if e.kind in _CITABLE] if entry.kind == "separation" else []
            needs = names.ordered({*always, *names.needs([entry, *cited])})
            if fault := next((need for need in needs if need in self._faults), None):
                yield Item(entry, waits=f"{fault.kind} {fault.name}")
            else:
                key = hashlib.sha256(ascii([e.key for e in (entry, *needs)]).encode()).hexdigest()
                declarations = _declarations(names.ordered({*needs, *shared}))
                yield Item(entry, Job(key, entry.declaration, declarations))


class _Names:
    """Which declarations may depend on which. Any word that spells a name counts as a use of it."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._numbers = {entry: number for number, entry in enumerate(entries)}
        named: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            named[entry.name].append(entry)
        self._uses = {
            entry: [
                other
                for word in named.keys() & entry.words
                for other in named[word]
                if other.kind in NAMEABLE or (word == entry.name and _are_rivals(entry, other))
            ]
            for entry in entries
        }

    def needs(self, entries: Iterable[Entry]) -> list[Entry]:
        """These, and all that they depend on, in the order of their files."""
        found, waiting = set(), list(entries)
        while waiting:
            if (entry := waiting.pop()) not in found:
                found.add(entry)
                waiting.extend(self._uses[entry])
        return self.ordered(found)

    def ordered(self, entries: Iterable[Entry]) -> list[Entry]:
        return sorted(entries, key=self._numbers.__getitem__)


def _are_rivals(entry: Entry, other: Entry) -> bool:
    """Whether two that nothing can refer to may not share a name."""
    is_either_apart = any(e.kind in (*NAMEABLE, "import") for e in (entry, other))
    return not is_either_apart and (entry.kind == "assumption") == (other.kind == "assumption")


def _declarations(entries: Iterable[Entry]) -> tuple[Declaration, ...]:
    return tuple(entry.declaration for entry in entries if entry.declaration)


def _resolved(entries: Iterable[Entry]) -> InputError | None:
    try:
        resolve(Theory(_declarations(entries)))
    except InputError as error:
        return error.with_traceback(None)
    return None


def _lies_in(error: InputError, entry: Entry) -> bool:
    return error.span is not None and error.span.file == entry.span.file
