"""Advice on logs that were laid out in another way than the command was told."""

import re
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from hedging.arrays import Flags, Ints
from hedging.logs.columns import Columns
from hedging.logs.table import Table, namesakes

MOST_TRIED = 30  # Columns that might complete a menu's id.


def group(keys: Sequence[object]) -> Ints:
    """Number equal keys alike, in order of first appearance."""
    seen: dict[object, int] = {}
    return np.array([seen.setdefault(key, len(seen)) for key in keys], dtype=np.int64)


def fuller_id(table: Table, columns: Columns, menus: Ints, picked: Flags) -> str:
    """Name further columns with which every menu would have one chosen row, if there are any."""
    own, taken = [*map(table.find, columns.menu)], {*map(table.find, columns.exclusive)}
    others = [at for at, name in enumerate(table.header) if name and at not in taken and at not in own]
    codes = {at: group(table.cells(at)) for at in others[:MOST_TRIED]}
    for extra in (*combinations(codes, 1), *combinations(list(codes)[: MOST_TRIED // 3], 2)):
        finer = menus
        for at in extra:
            finer = np.unique(finer * len(menus) + codes[at], return_inverse=True)[1]
        counts = np.bincount(finer, picked)
        if counts.max() == 1 and counts.mean() > 0.9 and len(counts) < len(menus):
            names = ",".join(table.header[at] for at in sorted([*own, *extra]))
            return f"; with --menu {names} no menu would have more than one"
    return ""


def reshaping(table: Table, columns: Columns, source: str | None) -> str:
    """If the header looks like that of a log with one row for each menu, say how to reshape it."""
    absent = [name for name in columns.features if not namesakes(table.header, name)]
    spread = {name: found for name in absent if len(found := _by_item(table.header, name)) > 1}
    if not absent:  # The wide columns themselves may have been given as the features.
        parts = [re.fullmatch(r"(.+)[_. ]([^_. ]+)|(.*\D)(\d+)", name) for name in columns.features]
        stems = [part[1] or part[3] for part in parts if part]
        spread = {stem: found for stem in stems if len(found := _by_item(columns.features, stem)) > 1}
        if not spread or not _one_row_each(table, columns):
            return ""
    if not spread or not columns.menu or columns.chosen is None:
        return ""
    items = list(dict.fromkeys(item for found in spread.values() for item in found))
    marks = namesakes(table.header, columns.chosen)
    flags = _by_item(table.header, columns.chosen)
    if marks:
        chosen = f"wide[{table.header[marks[0]]!r}] == item"
        labels = sorted(set(table.cells(marks[0])) - {""})
        if not set(labels) <= set(items):
            chosen = f"wide[{table.header[marks[0]]!r}] == code[item]"
    else:
        chosen = f"wide[{flags!r}[item]]" if flags else "wide[THE_COLUMN_OF_THE_CHOICE] == item"
    lines = ["import pandas as pd"]
    if source is None:
        lines.append("wide = frame.astype(str)")
    else:
        lines.append(f"wide = pd.read_csv({source!r}, sep={table.delimiter!r}, dtype=str)")
    if "code[item]" in chosen:
        lines.append(
            f"code = {dict(zip(items, labels + ['?'] * len(items), strict=False))!r}  # A guess: check it."
        )
    lines += [f"wide[{name!r}] = wide.index" for name in columns.menu if not namesakes(table.header, name)]
    lines += [
        f"spread = {spread!r}",
        "parts = []",
        f"for item in {items!r}:",
        "    own = {name: wide[by[item]] if item in by else 0 for name, by in spread.items()}",
        f"    parts.append(wide.assign(**own | {{'item': item, {columns.chosen!r}: {chosen}}}))",
        "pd.concat(parts).sort_index(kind='stable').to_csv('long.csv', index=False)",
    ]
    return (
        "this looks like a log in wide format, with one row for each menu. It must be in long format, with "
        "one row for each item of each menu. To reshape it:\n\n" + "\n".join(f"    {line}" for line in lines)
    )


def _by_item(names: Sequence[str], stem: str) -> dict[str, str]:
    """Columns such as price_bus, price.2, price2 and bus_price, by their item."""
    word = re.escape(stem)
    pattern = re.compile(rf"{word}[-_. :](.+)|{word}(\d+|(?-i:[A-Z]\w*))|(.+)[-_. :]{word}", re.I)
    return {found[1] or found[2] or found[3]: name for name in names if (found := pattern.fullmatch(name))}


def _one_row_each(table: Table, columns: Columns) -> bool:
    found = [namesakes(table.header, name) for name in columns.menu]
    keys = list(zip(*(table.cells(at[0]) for at in found if at), strict=True))
    return len(set(keys)) == len(keys) > 1
