"""Delimited text files and data frames, as columns of text, with the place of each row."""

import bz2
import csv
import difflib
import gzip
import lzma
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, compress, islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from hedging.arrays import Flags, Floats, Ints
from hedging.errors import HedgingError

if TYPE_CHECKING:
    import pandas as pd

DELIMITERS = ",;\t|"
PREAMBLE = 50  # The header may follow this many lines of titles and notes.
LISTED = 8  # Places named in one message.
PACKED_AT_ONCE = 1 << 17  # Cells.
JOINT = "\0"
OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


@dataclass(frozen=True)
class Table:
    """A file's column is a few long strings, which take a fraction of the room of its cells one by one."""

    header: list[str]
    columns: "list[list[str]] | list[pd.Series]"
    places: Sequence[Any]  # Of all the rows: line numbers, or the labels of a data frame.
    unit: str
    delimiter: str | None
    kept: Flags  # The rows in view. Other members count only those.

    @property
    def rows(self) -> Ints:
        return np.flatnonzero(self.kept)

    def select(self, wanted: Flags) -> "Table":
        kept = self.kept.copy()
        kept[self.kept] = wanted
        return replace(self, kept=kept)

    def find(self, name: str) -> int:
        return locate_columns(self.header, [name])[name]

    def cells(self, position: int) -> list[str]:
        """Without the spaces around them. A frame's become text too, so that both obey the same rules."""
        column = self.columns[position]
        if isinstance(column, list):
            cells = JOINT.join(column).split(JOINT)
        else:
            cells = ["" if absent else str(cell) for cell, absent in zip(column, column.isna(), strict=True)]
        return list(map(str.strip, cells if self.kept.all() else compress(cells, self.kept.tolist())))

    def plain_numbers(self, position: int, decimal: str | None) -> Floats | None:
        """The quick way to read a column, if it holds nothing but plain numbers with this decimal mark."""
        column = self.columns[position]
        if not isinstance(column, list):
            numeric = column.dtype.kind in "biuf" and not column[self.kept].isna().any()
            return np.asarray(column[self.kept], dtype=np.float64) if numeric else None
        text = JOINT.join(column)
        if text.encode().translate(None, f"0123456789eE+- {JOINT}{decimal or ''}".encode()):
            return None
        cells = text.replace(",", ".").split(JOINT)
        wanted = cells if self.kept.all() else compress(cells, self.kept.tolist())
        try:
            return np.fromiter(map(float, wanted), np.float64)
        except ValueError:
            return None

    def name(self, rows: Sequence[int] | Ints) -> str:
        """Such as 'lines 4, 5'."""
        return name_places([self.places[row] for row in self.rows[rows]], self.unit)


def name_places(places: Sequence[Any], unit: str) -> str:
    listed = ", ".join(map(str, places[:LISTED]))
    more = f" and {len(places) - LISTED:,} more" if len(places) > LISTED else ""
    return f"{unit}{'s' if len(places) > 1 else ''} {listed}{more}"


def frame_table(frame: "pd.DataFrame") -> Table:
    header = [str(name).strip() for name in frame.columns]
    columns = [frame.iloc[:, position] for position in range(len(header))]
    return Table(
        header, columns, list(frame.index), "row", None, frame.notna().any(axis=1).to_numpy(copy=True)
    )


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """Open UTF-8 text, compressed as its suffix says."""
    try:
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                members = [member for member in zipfile.Path(archive).iterdir() if member.is_file()]
                if len(members) != 1:
                    raise HedgingError(f"the archive must hold one file, not {len(members)}")
                with members[0].open(encoding="utf-8-sig", newline="") as text:
                    yield text
        else:
            with OPENERS.get(path.suffix.lower(), open)(path, "rt", encoding="utf-8-sig", newline="") as text:
                yield text
    except UnicodeDecodeError:
        raise HedgingError("the file is not UTF-8 text; save it as 'CSV UTF-8'") from None
    except (OSError, EOFError, lzma.LZMAError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        if getattr(error, "errno", None):  # The system's own errors already say what is wrong.
            raise
        raise HedgingError(f"the file cannot be decompressed: {error}") from None


def read_table(path: Path, wanted: Sequence[str]) -> Table:
    """The header is the first line, and the delimiter the first, that give the most wanted columns."""
    with open_text(path) as text:
        head = list(islice(text, PREAMBLE + 1))
        skipped, delimiter = _find_header(head, wanted)
        reader = csv.reader(
            chain(head[skipped:], text), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        lines, line = [], skipped + 1
        try:
            header = [name.strip() for name in next(reader)]
            width, line = len(header), skipped + reader.line_num + 1
            columns: list[list[str]] = [[] for _ in header]
            rows: list[list[str]] = []
            for row in reader:
                if len(row) != width:
                    if "".join(row[width:]).strip():
                        locate_columns(header, wanted)  # A wrong header is the likelier cause.
                        raise HedgingError(f"line {line} has {len(row)} cells, but the header has {width}")
                    row = row[:width] + [""] * (width - len(row))
                if any(map(str.strip, row)):
                    lines.append(line)
                    rows.append(row)
                if len(rows) * width >= PACKED_AT_ONCE:
                    _pack(rows, columns, lines)
                line = skipped + reader.line_num + 1
            _pack(rows, columns, lines)
        except csv.Error as error:
            raise HedgingError(f"line {line} is not valid CSV; check its quotes ({error})") from None
    return Table(header, columns, lines, "line", delimiter, np.ones(len(lines), dtype=np.bool_))


def _pack(rows: list[list[str]], columns: list[list[str]], lines: list[int]) -> None:
    for column, cells in zip(columns, zip(*rows, strict=True), strict=False):
        column.append(JOINT.join(cells))
        if column[-1].count(JOINT) >= len(cells):
            line = lines[next(at for at, cell in enumerate(cells) if JOINT in cell) - len(cells)]
            raise HedgingError(f"line {line} holds a NUL byte, so this is not text; save it as 'CSV UTF-8'")
    rows.clear()


def _find_header(lines: list[str], wanted: Sequence[str]) -> tuple[int, str]:
    def fit(candidate: tuple[int, str]) -> tuple[int, int]:
        line = lines[candidate[0]][: csv.field_size_limit()]
        cells = next(csv.reader([line], delimiter=candidate[1], skipinitialspace=True))
        return len(set(map(folded, cells)) & set(map(folded, wanted))), len(cells)

    candidates = [
        (at, delimiter) for at, line in enumerate(lines) if line.strip() for delimiter in DELIMITERS
    ]
    if not candidates:
        raise HedgingError("the file is empty")
    best = max(candidates, key=lambda candidate: fit(candidate)[0])
    return best if fit(best)[0] else max(candidates[: len(DELIMITERS)], key=fit)


def locate_columns(header: list[str], wanted: Sequence[str]) -> dict[str, int]:
    """Capitals count only where they tell two columns apart."""
    positions: dict[str, int] = {}
    for name in wanted:
        matches = namesakes(header, name)
        if len(matches) > 1:
            raise HedgingError(f"the header has {len(matches)} columns called {name!r}")
        if not matches:
            close = difflib.get_close_matches(name, header, n=1)
            hint = f" (did you mean {close[0]!r}?)" if close else ""
            listed = ", ".join(repr(found[:40]) for found in header[:40])
            raise HedgingError(f"the header has no column {name!r}{hint}; its columns are {listed}")
        positions[name] = matches[0]
    return positions


def namesakes(names: Sequence[str], name: str) -> list[int]:
    """Where `name` stands among `names`, or failing that, where it does in another spelling."""
    exact = [at for at, found in enumerate(names) if found == name]
    return exact or [at for at, found in enumerate(names) if folded(found) == folded(name)]


def folded(text: str) -> str:
    """What is left of a name without its capitals, its spacing, a final full stop and Unicode's variants."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")
