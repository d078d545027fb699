"""A long-format choice log: one row for each item of each menu."""

from collections.abc import Sequence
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
THOUSANDS = r"[-+]?[1-9]\d{0,2}(?:,\d{3})+"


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
    wanted = [menu, chosen, *features]
    if isinstance(features, str) or not len(features):
        raise HedgingError("features must list at least one column")
    for name in wanted:
        if wanted.count(name) > 1:
            raise HedgingError(
                f"the column {name!r} is named twice among the menu, the choice and the features"
            )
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
    positions = locate_columns([str(name).strip() for name in frame.columns], [str(name) for name in wanted])
    frame = frame[frame.notna().any(axis=1)]
    columns = {}
    for name, position in zip(wanted, positions.values(), strict=True):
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
    commas = decimal == "," or (
        decimal is None and _shows_decimal_commas(pd.concat([cells[name] for name in features]))
    )
    problems = [_problem(table, name, column == "", "is empty") for name, column in cells.items()]
    marks = cells[chosen].str.lower()
    unknown = ~marks.isin(YES | NO | {""})
    problems.append(_problem(table, chosen, unknown, "must be 1/0, TRUE/FALSE or yes/no"))
    values = np.column_stack([_numbers(cells[name], commas) for name in features])
    for name, column in zip(features, values.T, strict=True):
        broken = ~(np.abs(column) <= LARGEST) & (cells[name] != "")
        hint = cells[name][broken].str.fullmatch(r"[-+]?[\d.,]*[.,][\d.,]*").any()
        wanted = "must be a finite number" + (
            ", without thousands separators (see --decimal)" if hint else ""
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


def _shows_decimal_commas(cells: pd.Series) -> bool:
    """Whether no cell has a point, and some comma cannot be a thousands separator."""
    with_comma = cells[cells.str.fullmatch(r"[-+]?\d*,\d+(?:[eE][-+]?\d+)?")]
    return not with_comma.str.fullmatch(THOUSANDS).all() and not cells.str.contains(".", regex=False).any()


def _numbers(cells: pd.Series, commas: bool) -> Floats:
    """NaN marks a cell that is no number. Yes and no count as 1 and 0."""
    swap = str.maketrans({",": ".", ".": "?"} if commas else {}) | {ord("−"): "-", ord("_"): "?"}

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
