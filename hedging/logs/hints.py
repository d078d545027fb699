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
    spreads = [_spread(table.header, absent)]
    if not absent:  # The wide columns themselves may have been given, with the item last or first.
        parts = [
            found for name in columns.features if (found := re.fullmatch(r"(.+)[_. ](.+)|(.*\D)(\d+)", name))
        ]
        stems = [part[1] or part[3] for part in parts], [part[2] for part in parts if part[2]]
        spreads = [_spread(columns.features, each) for each in stems]
    if (
        not any(spreads)
        or not columns.menu
        or not (absent or (columns.chosen and _one_row_each(table, columns)))
    ):
        return ""
    marks = namesakes(table.header, columns.chosen) if columns.chosen else []
    labels = sorted(set(table.cells(marks[0])) - {""}) if marks else []
    spread = max(
        filter(None, spreads),
        key=lambda each: ({*labels} <= {*_items(each)}, len(labels) == len(_items(each))),
    )
    items, added = _items(spread), "'item': item"
    if marks:
        label = "item" if set(labels) <= set(items) else "code[item]"
        added += f", {columns.chosen!r}: wide[{table.header[marks[0]]!r}] == {label}"
    elif columns.chosen:
        flags = _by_item(table.header, columns.chosen)
        added += f", {columns.chosen!r}: wide" + (f"[{flags!r}[item]]" if flags else "[THE_CHOICE] == item")
    lines = ["import pandas as pd"]
    if source is None:
        lines.append("wide = frame.astype(str)")
    else:
        lines.append(f"wide = pd.read_csv({source!r}, sep={table.delimiter!r}, dtype=str)")
    if added.endswith("== code[item]"):
        lines.append(
            f"code = {dict(zip(items, labels + ['?'] * len(items), strict=False))!r}  # A guess: check it."
        )
    lines += [f"wide[{name!r}] = wide.index" for name in columns.menu if not namesakes(table.header, name)]
    lines += [
        f"spread = {spread!r}",
        "parts = []",
        f"for item in {items!r}:",
        "    own = {name: wide[by[item]] if item in by else 0 for name, by in spread.items()}",
        f"    parts.append(wide.assign(**own | {{{added}}}))",
        "pd.concat(parts).sort_index(kind='stable').to_csv('long.csv', index=False)",
    ]
    lacking = f"the header has no column {absent[0]!r}, and " if absent else ""
    return lacking + (
        "this looks like a log in wide format, with one row for each menu. It must be in long format, with "
        "one row for each item of each menu. To reshape it:\n\n" + "\n".join(f"    {line}" for line in lines)
    )


def _spread(names: Sequence[str], stems: Sequence[str]) -> dict[str, dict[str, str]]:
    """The stems that have columns for several items."""
    return {stem: found for stem in stems if len(found := _by_item(names, stem)) > 1}


def _items(spread: dict[str, dict[str, str]]) -> list[str]:
    return list(dict.fromkeys(item for found in spread.values() for item in found))


def _by_item(names: Sequence[str], stem: str) -> dict[str, str]:
    """Columns such as price_bus, price.2, price2 and bus_price, by their item."""
    word = re.escape(stem)
    pattern = re.compile(rf"{word}[-_. :](.+)|{word}(\d+|(?-i:[A-Z]\w*))|(.+)[-_. :]{word}", re.I)
    return {found[1] or found[2] or found[3]: name for name in names if (found := pattern.fullmatch(name))}


def _one_row_each(table: Table, columns: Columns) -> bool:
    found = [namesakes(table.header, name) for name in columns.menu]
    keys = list(zip(*(table.cells(at[0]) for at in found if at), strict=True))
    return len(set(keys)) == len(keys) > 1
