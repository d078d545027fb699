"""What cells mean: numbers as people write them, marks of yes and no, and categories."""

import difflib
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from hedging.arrays import Flags, Floats
from hedging.errors import HedgingError
from hedging.logs.columns import Levels, expanded
from hedging.logs.table import Table, folded, namesakes
from hedging.menus import LARGEST

TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
MARKS = TRUTH | {"t": 1.0, "y": 1.0, "f": 0.0, "n": 0.0}
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "-", ".", "?"}
MOST_LEVELS = 500
MOST_CELLS = 1 << 28  # Once categories are expanded: 2 GB.

# Some kind of number, if perhaps not one that is read: a sum of money, a percentage, a spreadsheet's error.
NUMERIC = re.compile(
    r"(?=.*\d)[-+−(]?[$€£¥₹]?[-+−\d.,'’_\s]+(?:e[-+]?\d+)?[%$€£¥₹]?\)?|[-+]?inf|#.*[!?]", re.I
)
RANGE = re.compile(r"\d+\s*(?:-\s*\d+|\+)")  # Such as the ages 18-24 and 65+, which are levels.
ACCOUNTING = re.compile(r"^(?:\((\d.*)\)|(\d.*)-)$")  # Negative numbers as (1.5) and 1.5-.
PLAIN = str.maketrans("−－＋．，", "--+.,")
WITH_UNIT = re.compile(r"(\D*?)[-+]?\d[\d.,]*(\D*)")


def _grammar(decimal: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<mark>[{group}'’\s])(?:\d{{2,3}}(?P=mark))*\d{{3}}"
    return re.compile(rf"[-+]?(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}


def parse_number(cell: str, decimal: str | None) -> float:
    """NaN if it is none, or if `decimal` is None and its value depends on that. Yes is 1, and no is 0."""
    if decimal is None:
        value = parse_number(cell, ".")
        return value if value == parse_number(cell, ",") else math.nan
    found = GRAMMARS[decimal].fullmatch(ACCOUNTING.sub(r"-\1\2", cell.translate(PLAIN)))
    if not found:
        return TRUTH.get(cell.lower(), math.nan)
    digits = found[0].replace(found["mark"], "") if found["mark"] else found[0]
    return float(digits.replace(",", "."))


def decimal_mark(table: Table, names: Iterable[str]) -> str | None:
    """The mark that the cells show to be the decimal one. None if they leave it open."""
    commas = both = doubtful_points = False
    for name in names:
        for cell in dict.fromkeys(
            cell for cell in table.cells(table.find(name)) if "." in cell or "," in cell
        ):
            by_point, by_comma = (not math.isnan(parse_number(cell, mark)) for mark in ".,")
            if by_point and not by_comma:
                return "."
            commas |= by_comma and not by_point
            both |= by_comma and not by_point and "." in cell
            doubtful_points |= by_point and "." in cell
    # Where semicolons are usual, 1.500 is as likely to be fifteen hundred. Elsewhere it is unlikely to be.
    if commas:
        return "," if both or table.delimiter == ";" or not doubtful_points else None
    return "." if doubtful_points and table.delimiter != ";" else None


class Cells:
    """Reads the columns of a table, and gathers their problems so that one message can name them all."""

    def __init__(self, table: Table, decimal: str | None = None) -> None:
        self.table, self.decimal = table, decimal
        self.problems: list[str] = []
        self.hints: dict[str, None] = {}
        self.warnings: list[str] = []
        self._plain: dict[str, Floats] = {}  # Columns that `is_category` has read already.

    def finish(self) -> None:
        if self.problems:
            raise HedgingError("; ".join([*self.problems, *filter(None, self.hints)]))

    def text(self, name: str) -> list[str]:
        cells = self.table.cells(self.table.find(name))
        if not all(cells):
            self._complain(name, cells, np.array([not cell for cell in cells]), "is empty")
        return [cell if cell.isascii() else unicodedata.normalize("NFC", cell) for cell in cells]

    def marks(self, name: str, *, optional: bool = False) -> Floats:
        """1 or 0, and NaN for a cell that is blank, which it may be only if `optional`."""
        cells = self.table.cells(self.table.find(name)) if optional else self.text(name)

        def meaning(cell: str) -> float:
            if cell.lower() in (MISSING if optional else {""}):
                return math.nan
            found = re.fullmatch(r"([01])(?:[.,]0+)?", cell)
            return float(found[1]) if found else MARKS.get(cell.lower(), -1.0)

        values = _look_up({cell: meaning(cell) for cell in set(cells)}, cells)
        self._complain(name, cells, values < 0, "must be 1/0, TRUE/FALSE or yes/no")
        return values

    def numbers(self, name: str) -> Floats:
        values = self._plain.pop(name, None)
        if values is None:
            values = self.table.plain_numbers(self.table.find(name), self.decimal)
        if values is not None and (np.abs(values) <= LARGEST).all():
            return values
        cells = self.text(name)
        if values is None:
            values = _look_up({cell: parse_number(cell, self.decimal) for cell in set(cells)}, cells)
        broken = ~(np.abs(values) <= LARGEST) & np.array([bool(cell) for cell in cells])
        if broken.any():
            self._complain(name, cells, broken, "must be a finite number")
            self.hints[self._hint(cells[broken.argmax()])] = None
        return values

    def _hint(self, cell: str) -> str:
        if re.fullmatch(r"[-+]?[\d.,]*\d[.,][\d.,]*", cell):
            if self.decimal is None:
                return "the mark may be decimal or separate thousands, so name the decimal one with --decimal"
            return f"the decimal mark is {self.decimal!r} (see --decimal), and thousands come in threes"
        if NUMERIC.fullmatch(cell):
            return "write numbers without units or currency signs, and within ±1e100"
        return "" if cell.lower() in MISSING else "if a column is a category, name it in --categories"

    def is_category(self, name: str) -> bool:
        """Whether the column is mostly text, and not numbers with some bad cells."""
        if (values := self.table.plain_numbers(self.table.find(name), self.decimal)) is not None:
            self._plain[name] = values
            return False
        counts = Counter(self.table.cells(self.table.find(name)))
        present = [cell for cell in counts if cell.lower() not in MISSING and cell.lower() not in TRUTH]
        numbers = {cell for cell in present if NUMERIC.fullmatch(cell) and not RANGE.fullmatch(cell)}
        words = sum(counts[cell] for cell in present if cell not in numbers)
        truths = sum(count for cell, count in counts.items() if cell.lower() in TRUTH)
        return words > max(sum(map(counts.__getitem__, numbers)), truths / 10) and 2 * len(numbers) <= len(
            present
        )

    def levels(self, name: str, *, verbatim: bool) -> list[str]:
        """Unless `verbatim`, spellings of one name are one level, under the commonest of them."""
        counts = Counter(
            unicodedata.normalize("NFC", cell) for cell in self.table.cells(self.table.find(name)) if cell
        )
        spellings: dict[str, str] = {}
        for cell in sorted(counts, key=lambda cell: (-counts[cell], cell)):
            if (usual := spellings.setdefault(cell if verbatim else folded(cell), cell)) != cell:
                self.warnings.append(
                    f"in {name!r}, {cell!r} is read as {usual!r}; --categories keeps them apart"
                )
        levels = sorted(spellings.values())
        if len(levels) > MOST_LEVELS:
            raise HedgingError(
                f"the column {name!r} is a category with {len(levels):,} levels, such as {levels[0][:40]!r}, "
                f"and the limit is {MOST_LEVELS}"
            )
        return levels

    def warn_of_units(self, name: str, levels: list[str]) -> None:
        units = {found.groups() if (found := WITH_UNIT.fullmatch(level)) else None for level in levels}
        if len(units) == 1 and None not in units and len(levels) > 2:
            self.warnings.append(
                f"{name!r} holds numbers with text around them, so it is read as a category of {len(levels)} "
                "levels; if it is a quantity, remove the text"
            )

    def matrix(self, names: Sequence[str], levels: Levels) -> Floats:
        """A column for each number, and one for each level of a category but its first."""
        width, rows = len(expanded(names, levels)), len(self.table.rows)
        if levels and width * rows > MOST_CELLS:
            raise HedgingError(f"with their levels, {rows:,} rows have {width:,} columns, which is too many")
        values, at = np.empty((width, rows)), 0
        for name in names:
            if name in levels:
                count = len(levels[name]) - 1
                values[at : at + count] = self.codes(name, levels[name]) == np.arange(1, count + 1)[:, None]
            else:
                values[at], count = self.numbers(name), 1
            at += count
        return values.T

    def codes(self, name: str, levels: list[str]) -> Floats:
        cells = self.text(name)
        known = {level: [at] for at, level in enumerate(levels)} | {"": [0]}
        found = {cell: known.get(cell) or namesakes(levels, cell) for cell in set(cells)}
        codes = _look_up({cell: at[0] if len(at) == 1 else -1 for cell, at in found.items()}, cells)
        if (codes < 0).any():
            close = difflib.get_close_matches(cells[codes.argmin()], levels, n=1)
            hint = f" (did you mean {close[0]!r}?)" if close else ""
            self._complain(name, cells, codes < 0, "must hold a level that the model was fitted on", hint)
        return codes

    def _complain(self, name: str, cells: list[str], broken: Flags, complaint: str, hint: str = "") -> None:
        rows = np.flatnonzero(broken)
        if len(rows):
            found = f", not {cells[rows[0]][:40]!r}" if cells[rows[0]] else ""
            self.problems.append(f"{self.table.name(rows)}: the column {name!r} {complaint}{found}{hint}")


def _look_up(meanings: dict[str, float], cells: list[str]) -> Floats:
    return np.fromiter(map(meanings.__getitem__, cells), np.float64, len(cells))
