"""CSV files in which users' text stays text when a spreadsheet opens them."""

import csv
import io
import re
from collections.abc import Collection
from os import PathLike
from typing import TYPE_CHECKING

from hedging.files import replacing

if TYPE_CHECKING:
    import pandas as pd

MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
# What a spreadsheet shows as it is written: a short integer, or a word that is no date or truth value.
SAFE_LABEL = re.compile(
    rf"|0|[1-9][0-9]{{0,10}}|(?!(?:true|false)$|(?:{MONTH})[a-z]*\W*\d)[^\W\d].*", re.I | re.S
)
# What it would run, and digits that it would lose. A number with a sign is neither.
UNSAFE_VALUE = re.compile(
    r"(?![-+][.,]?\d[\d.,]*(?:e[-+]?\d+)?$)\s*[-=+@＝＋－＠].*|0\d+|\d{16,}", re.I | re.S
)


def write_sheet(frame: "pd.DataFrame", path: str | PathLike[str], labels: Collection[int]) -> None:
    """An apostrophe precedes what could be run, and in the columns at `labels`, all that could be altered."""
    columns = []
    for at, name in enumerate(frame.columns):
        column = frame.iloc[:, at]
        cells = ["" if absent else str(cell) for cell, absent in zip(column, column.isna(), strict=True)]
        protect = _label if at in labels else _value
        columns.append([_value(str(name)), *map(protect, cells)])
    with replacing(path) as file:
        text = io.TextIOWrapper(file, encoding="utf-8", newline="", write_through=True)
        csv.writer(text).writerows(zip(*columns, strict=True))
        text.detach()


def _label(cell: str) -> str:
    return cell if SAFE_LABEL.fullmatch(cell) else f"'{cell}"


def _value(cell: str) -> str:
    return f"'{cell}" if UNSAFE_VALUE.fullmatch(cell) else cell
