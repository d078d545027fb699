"""A long-format choice log: one row for each item of each menu."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hedging.arrays import Flags, Floats, Ints
from hedging.errors import HedgingError
from hedging.logs.table import LISTED, Table, locate_columns, read_table
from hedging.menus import LARGEST, Menus

YES = {"1", "1.0", "1,0", "1.00", "true", "t", "yes", "y"}
NO = {"0", "0.0", "0,0", "0.00", "false", "f", "no", "n"}
LONGEST_MENU = 10_000  # A menu's diameter takes time quadratic in its length.
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:[.,]\d{3})+")  # The marks may separate thousands.


@dataclass(frozen=True)
class ChoiceLog:
    """Menus are in order of first appearance, and so are the items of each."""

    ids: list[str]
    menus: Menus
    demonstrated: Ints
    places: list[Any]  # The line or row of each item.
    unit: str


def read_log(
    source: "str | PathLike[str] | pd.DataFrame",
    menu: str,
    chosen: str,
    features: Sequence[str],
    decimal: str | None,
) -> ChoiceLog:
    if isinstance(features, str) or not isinstance(features, Collection) or not len(features):
        raise HedgingError(f"features must be a list of at least one column, not {features!r}")
    menu, chosen, *features = wanted = [str(name) for name in (menu, chosen, *features)]
    if decimal not in (None, ".", ","):
        raise HedgingError(f"decimal must be '.' or ',', not {decimal!r}")
    if isinstance(source, pd.DataFrame):
        return _interpret(_from_frame(source, wanted), menu, chosen, features, decimal)
    try:
        return _interpret(read_table(Path(source), wanted), menu, chosen, features, decimal)
    except HedgingError as error:
        raise HedgingError(f"{source}: {error}") from None


def _from_frame(frame: pd.DataFrame, wanted: list[str]) -> Table:
    """Cells become text, so that a frame and a file obey the same rules. No digit of a float is lost."""
    positions = locate_columns([str(name).strip() for name in frame.columns], wanted)
    frame = frame[frame.notna().any(axis=1)]
    columns = {}
    for name, position in positions.items():
        column = frame.iloc[:, position]
        columns[name] = [
            "" if missing else str(cell).strip() for cell, missing in zip(column, column.isna(), strict=True)
        ]
    return Table(columns, list(frame.index), "row")


def _interpret(
    table: Table, menu: str, chosen: str, features: Sequence[str], decimal: str | None
) -> ChoiceLog:
    if not len(table.places):
        raise HedgingError("there are no rows under the header")
    cells = {name: pd.Series(column, dtype=object) for name, column in table.columns.items()}
    decimal = decimal or _decimal_mark(table, features)
    problems = [_problem(table, name, column == "", "is empty") for name, column in cells.items()]
    marks = cells[chosen].str.lower()
    unknown = ~marks.isin(YES | NO | {""})
    problems.append(_problem(table, chosen, unknown, "must be 1/0, TRUE/FALSE or yes/no"))
    values = np.column_stack([_numbers(cells[name], decimal) for name in features])
    for name, column in zip(features, values.T, strict=True):
        broken = ~(np.abs(column) <= LARGEST) & (cells[name] != "")
        hint = cells[name][broken].str.fullmatch(r"[-+]?[\d.,]*[.,][\d.,]*").any()
        wanted = "must be a finite number" + (
            ", with no thousands separators (--decimal names the decimal mark)" if hint else ""
        )
        problems.append(_problem(table, name, broken, wanted))
    if any(problems):
        raise HedgingError("; ".join(filter(None, problems)))

    codes, ids = pd.factorize(cells[menu])
    order = np.argsort(codes, kind="stable")
    starts = np.concatenate([[0], np.cumsum(np.bincount(codes))])
    picked = marks.isin(YES).to_numpy()[order]
    _check_menus(table, list(ids), order, starts, picked)
    places = [table.places[row] for row in order]
    return ChoiceLog(
        list(ids),
        Menus(values[order], None, starts),
        np.flatnonzero(picked) - starts[:-1],
        places,
        table.unit,
    )


def _decimal_mark(table: Table, features: Sequence[str]) -> str | None:
    """None if the cells leave it open. Then no cell may hold a point or a comma."""
    cells = {cell for name in features for cell in table.columns[name]}
    points, commas = ([cell for cell in cells if mark in cell] for mark in ".,")
    if points:
        # Where semicolons are usual, 1.500 is as likely to be fifteen hundred.
        return None if table.delimiter == ";" and all(map(GROUPED.fullmatch, points)) else "."
    return None if all(map(GROUPED.fullmatch, commas)) else ","


def _numbers(cells: pd.Series, decimal: str | None) -> Floats:
    """NaN marks a cell that is no number. Yes and no count as 1 and 0."""
    swap = str.maketrans({".": "?"} | ({decimal: "."} if decimal else {})) | {ord("−"): "-", ord("_"): "?"}

    def parse(cell: str) -> float:
        try:
            return float(cell.translate(swap))
        except ValueError:
            return {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}.get(cell.lower(), np.nan)

    codes, distinct = pd.factorize(cells)
    return np.asarray(np.array([parse(cell) for cell in distinct])[codes])


def _problem(table: Table, column: str, broken: Flags, complaint: str) -> str:
    rows = np.flatnonzero(broken).tolist()
    if not rows:
        return ""
    cell = table.columns[column][rows[0]]
    return f"{table.name(rows)}: the column {column!r} {complaint}" + (f", not {cell[:40]!r}" if cell else "")


def _check_menus(table: Table, ids: list[str], order: Ints, starts: Ints, picked: Flags) -> None:
    counts, sizes = np.add.reduceat(picked.astype(np.int64), starts[:-1]), np.diff(starts)
    broken, problems = np.flatnonzero((counts != 1) | (sizes > LONGEST_MENU)), []
    for at in broken[:LISTED]:
        rows = slice(starts[at], starts[at + 1])
        menu = f"menu {ids[at][:40]!r} ({table.name(order[rows].tolist())})"
        if counts[at] > 1:
            problems.append(
                f"{menu} has {counts[at]:,} chosen rows ({table.name(order[rows][picked[rows]].tolist())})"
            )
        elif counts[at] == 0:
            problems.append(f"{menu} has no chosen row")
        else:
            problems.append(f"{menu} has {sizes[at]:,} items, and the limit is {LONGEST_MENU:,}")
    if len(broken) > LISTED:
        problems.append(f"and {len(broken) - LISTED:,} more menus")
    if problems:
        raise HedgingError("; ".join(problems))
