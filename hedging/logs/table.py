"""Delimited text files, read as text, with the line on which each row starts."""

import bz2
import csv
import difflib
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from hedging.errors import HedgingError

DELIMITERS = ",;\t|"
PREAMBLE = 50  # The header may follow this many lines of titles and notes.
LISTED = 8  # Places named in one message.
OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


@dataclass(frozen=True)
class Table:
    columns: dict[str, list[str]]  # Cells, without the spaces around them.
    places: Sequence[Any]  # Of the rows: line numbers, or the labels of a data frame.
    unit: str
    delimiter: str | None = None

    def name(self, rows: Sequence[int]) -> str:
        """Such as 'lines 4, 5'."""
        listed = ", ".join(str(self.places[row]) for row in rows[:LISTED])
        more = f" and {len(rows) - LISTED:,} more" if len(rows) > LISTED else ""
        return f"{self.unit}{'s' if len(rows) > 1 else ''} {listed}{more}"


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
        columns: dict[str, list[str]] = {name: [] for name in wanted}
        lines, line = [], skipped + 1
        try:
            header = [name.strip() for name in next(reader)]
            positions, line = locate_columns(header, wanted), skipped + reader.line_num + 1
            for row in reader:
                if "".join(row[len(header) :]).strip():
                    raise HedgingError(f"line {line} has {len(row)} cells, but the header has {len(header)}")
                if "".join(row).strip():
                    lines.append(line)
                    for name, position in positions.items():
                        columns[name].append(row[position].strip() if position < len(row) else "")
                line = skipped + reader.line_num + 1
        except csv.Error as error:
            raise HedgingError(f"line {line} is not valid CSV; check its quotes ({error})") from None
    return Table(columns, lines, "line", delimiter)


def _find_header(lines: list[str], wanted: Sequence[str]) -> tuple[int, str]:
    def fit(candidate: tuple[int, str]) -> tuple[int, int]:
        line = lines[candidate[0]][: csv.field_size_limit()]
        cells = next(csv.reader([line], delimiter=candidate[1], skipinitialspace=True))
        return len({cell.strip().casefold() for cell in cells} & set(map(str.casefold, wanted))), len(cells)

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
        alike = [at for at, found in enumerate(header) if found.casefold() == name.casefold()]
        matches = [at for at in alike if header[at] == name] or alike
        if len(matches) > 1:
            raise HedgingError(f"the header has {len(matches)} columns called {name!r}")
        if not matches:
            close = difflib.get_close_matches(name, header, n=1)
            hint = f" (did you mean {close[0]!r}?)" if close else ""
            listed = ", ".join(repr(found[:40]) for found in header[:40])
            raise HedgingError(f"the header has no column {name!r}{hint}; its columns are {listed}")
        if matches[0] in positions.values():
            raise HedgingError(
                f"the column {name!r} is named twice among the menu, the choice and the features"
            )
        positions[name] = matches[0]
    return positions
