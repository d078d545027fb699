"""Logs in long format: a row for each item of each menu, or for each logged decision."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

import numpy as np

from hedging.arrays import Flags, Floats, Ints
from hedging.errors import HedgingError
from hedging.logs.cells import Cells, decimal_mark
from hedging.logs.columns import Columns, Levels, expanded
from hedging.logs.hints import fuller_id, group, reshaping
from hedging.logs.table import Table, frame_table, locate_columns, name_places, read_table
from hedging.models.likelihood import Sample

if TYPE_CHECKING:
    import pandas as pd

Source = Union[str, os.PathLike[str], "pd.DataFrame"]

LONGEST_MENU = 10_000  # A menu's diameter takes time quadratic in its length.
WIDE = "the log is in wide format: reshape it to a row for each item of each menu, as pandas.melt does"
NAMED = 4  # Broken menus in one message.
OUTLIER = 300  # Times a feature's usual range within a menu.


@dataclass(frozen=True)
class Log:
    """Menus are in order of first appearance. The items of each are sorted by their features, and shifted so
    that each feature's least value is 0, so nothing can depend on the order of the rows."""

    columns: Columns
    levels: Levels
    sample: Sample
    contexts: Floats  # For each case.
    groups: Ints  # For each case, the rank of its person, or else of its id. A group is held out whole.
    ids: list[tuple[str, ...]]  # Of the menus.
    twins: Ints  # For each item, the first of its menu that has the same features.
    demonstrated: Ints  # The chosen items. The sample has their twins.
    rows: Ints  # Each item's row of the table,
    positions: Ints  # and its index in its menu there.
    places: list[Any]  # Each item's line, or its label in a data frame.
    unit: str
    warnings: list[str]

    @property
    def names(self) -> list[str]:
        return expanded(self.columns.described, self.levels)

    def held_out(self, share: float) -> Flags:
        """A seeded draw of whole groups. Some are always left, and unless `share` is 0, some are drawn."""
        count = int(self.groups.max()) + 1
        drawn = min(count - 1, max(round(share * count), int(share > 0)))
        return np.asarray(np.random.default_rng(0).permutation(count)[self.groups] < drawn)

    def credit(self, predicted: Ints) -> Floats:
        """For each menu, whether this item is the chosen one. Items that are alike share the credit."""
        chosen = self.sample.chosen
        agreed = self.twins[self.sample.starts[:-1] + predicted] == chosen
        return np.asarray(agreed / np.bincount(self.twins)[chosen])


@contextmanager
def opened(source: Source, columns: Columns, decimal: str | None) -> Iterator[Table]:
    """Errors that are raised meanwhile get the file's name."""
    if decimal not in (None, ".", ","):
        raise HedgingError(f"decimal must be '.' or ',', not {decimal!r}")
    if not isinstance(source, str | os.PathLike):
        import pandas as pd

        if not isinstance(source, pd.DataFrame):
            raise HedgingError(f"a log must be a path or a DataFrame, not a {type(source).__name__}")
        yield _long(frame_table(source), columns, None)
        return
    try:
        yield _long(read_table(Path(source), columns.wanted), columns, os.fspath(source))
    except HedgingError as error:
        raise HedgingError(f"{source}: {error}") from None


def _long(table: Table, columns: Columns, path: str | None) -> Table:
    """The table, if it has rows and the columns that are wanted."""
    if advice := reshaping(table, columns, path):
        raise HedgingError(advice)
    found = locate_columns(table.header, columns.wanted)
    for names in ((*columns.exclusive, *columns.menu), (*columns.exclusive, *columns.context)):
        positions = [found[name] for name in names]
        for name in names:
            if positions.count(found[name]) > 1:
                raise HedgingError(f"the column {name!r} is named twice, and can play only one part")
    if not table.kept.any():
        raise HedgingError("there are no rows under the header")
    return table


def read_log(source: Source, columns: Columns, decimal: str | None, *, online: bool = False) -> Log:
    """With `online`, a category's baseline is a level of the first menu, so later menus cannot change it."""
    with opened(source, columns, decimal) as table:
        return _interpret(table, columns, decimal, online)


def _interpret(table: Table, columns: Columns, decimal: str | None, online: bool) -> Log:
    labels = Cells(table)
    keys = list(zip(*map(labels.text, columns.menu), strict=True)) or [(f"{row:012}",) for row in table.rows]
    persons = labels.text(columns.person) if columns.person else None
    marks = labels.marks(columns.chosen, optional=True) if columns.chosen else np.zeros(len(keys))
    kept = labels.marks(columns.available) != 0 if columns.available else np.ones(len(keys), dtype=np.bool_)
    menus = group(keys) if columns.chosen else np.arange(len(keys))
    if 4 * np.count_nonzero(marks < 0) > len(marks):
        labels.hints[f"if it names the chosen item, {WIDE}"] = None
    if columns.chosen and not labels.problems:
        kept &= _decided(table, columns, keys, menus, marks, kept, labels.warnings)
    if not kept.any():
        raise HedgingError("no row is available")

    numeric = [name for name in (*columns.features, *columns.context) if name not in columns.categories]
    outputs = [columns.output] if columns.output else []
    cells = Cells(table.select(kept))
    cells.decimal, cells.problems = decimal or decimal_mark(cells.table, numeric + outputs), labels.problems
    cells.hints = labels.hints
    positions, menus = _positions(menus)[kept], np.unique(menus[kept], return_inverse=True)[1]
    levels = _levels(cells, columns, numeric, menus == 0 if online else None)
    values, contexts = cells.matrix(columns.described, levels), cells.matrix(columns.context, levels)
    targets = cells.numbers(columns.output) if columns.output else (marks[kept] == 1).astype(np.float64)
    cells.finish()
    if not values.shape[1]:
        raise HedgingError("every feature is a category with one level, so there is nothing to learn from")

    order, starts, twins = arrange(values, menus)
    values, firsts = values[order], np.flatnonzero(kept)[order[starts[:-1]]]
    ids = [keys[row] for row in firsts]
    groups = _ranks([persons[row] for row in firsts] if persons else ids)
    if persons:
        check_steady(cells.table, [f"{columns.person}"], group(persons)[kept, None], order, starts)
    check_steady(cells.table, expanded(columns.context, levels), contexts, order, starts)
    sample, demonstrated = Sample.of_outputs(values, targets), np.flatnonzero(targets[order])
    if columns.chosen:
        sample = Sample.of_choices(values, starts, twins[demonstrated] - starts[:-1])
        for _, part in sample.parts():
            part.features[:] -= np.minimum.reduceat(part.features, part.starts[:-1])[part.owners]
    rows = cells.table.rows[order]
    log = Log(
        columns=columns,
        levels=levels,
        sample=sample,
        contexts=contexts[order[starts[:-1]]],
        groups=groups,
        ids=ids,
        twins=twins,
        demonstrated=demonstrated,
        rows=rows,
        positions=positions[order],
        places=[table.places[row] for row in rows],
        unit=table.unit,
        warnings=labels.warnings + cells.warnings,
    )
    if columns.chosen:
        log.warnings.extend(_outliers(log))
    return log


def _levels(cells: Cells, columns: Columns, numeric: list[str], first_menu: Flags | None) -> Levels:
    levels = {}
    for name in columns.encoded:
        if name in numeric and not cells.is_category(name):
            continue
        found = cells.levels(name, verbatim=name in columns.categories) or [""]
        if name in numeric:
            cells.warn_of_units(name, found)
        if len(found) == 1:
            cells.warnings.append(f"{name!r} never varies, so it has no coefficient")
        if first_menu is not None:
            found.insert(0, found.pop(int(Cells(cells.table).codes(name, found)[first_menu].min())))
        levels[name] = found
    names = expanded(columns.encoded, levels)
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise HedgingError(f"{twice!r} names both a column and the level of a category; rename the column")
    return levels


def _ranks(keys: list[Any]) -> Ints:
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    return np.array([ranks[key] for key in keys], dtype=np.int64)


def _positions(menus: Ints) -> Ints:
    """Each row's index in its menu."""
    order, positions, sizes = np.argsort(menus, kind="stable"), np.empty_like(menus), np.bincount(menus)
    positions[order] = np.arange(len(menus)) - np.repeat(sizes.cumsum() - sizes, sizes)
    return positions


def arrange(values: Floats, menus: Ints) -> tuple[Ints, Ints, Ints]:
    """The order of the rows, by menu and then by features; where each menu starts; and each row's twin."""
    order = np.argsort(menus, kind="stable")
    fresh = np.diff(menus[order], prepend=-1) != 0  # Whether a row differs from the one before it.
    starts = np.append(np.flatnonzero(fresh), len(order))
    for column in values.T:
        tied = np.flatnonzero(~(fresh & np.append(fresh[1:], True)))
        if not len(tied):
            break
        order[tied] = order[tied][np.lexsort((column[order[tied]], fresh[tied].cumsum()))]
        fresh[tied[1:]] |= np.diff(column[order[tied]]) != 0
    return order, starts, np.flatnonzero(fresh)[fresh.cumsum() - 1]


def check_steady(table: Table, names: list[str], values: Floats | Ints, order: Ints, starts: Ints) -> None:
    """Refuse a context or a person that changes within a menu."""
    firsts = np.repeat(order[starts[:-1]], np.diff(starts))
    for at, column in np.argwhere(values[order] != values[firsts])[:1]:
        raise HedgingError(
            f"{table.name(sorted([firsts[at], order[at]]))}: {names[column]!r} must be the same throughout a "
            "menu; what differs between its items is a feature"
        )


def _decided(
    table: Table,
    columns: Columns,
    keys: list[tuple[str, ...]],
    menus: Ints,
    marks: Floats,
    available: Flags,
    warnings: list[str],
) -> Flags:
    """Check that each menu has one chosen row. Return the rows of those that are not blank throughout."""
    picked = marks == 1
    counts, sizes = (
        np.bincount(menus, picked).astype(np.int64),
        np.bincount(menus, available).astype(np.int64),
    )
    decided = np.bincount(menus, ~np.isnan(marks)) > 0
    if not decided.any():
        raise HedgingError(f"the column {columns.chosen!r} is empty, so no menu has a choice to learn from")
    broken, problems = np.flatnonzero(decided & ((counts != 1) | (sizes > LONGEST_MENU))), []
    for at in broken[:NAMED]:
        rows = np.flatnonzero(menus == at)
        menu = f"menu {', '.join(keys[rows[0]])[:40]!r} ({table.name(rows)})"
        if counts[at] > 1:
            problems.append(f"{menu} has {counts[at]:,} chosen rows ({table.name(rows[picked[rows]])})")
        elif counts[at] == 0:
            problems.append(f"{menu} has no chosen row")
        else:
            problems.append(f"{menu} has {sizes[at]:,} items, and the limit is {LONGEST_MENU:,}")
    if len(broken) > NAMED:
        problems.append(f"and {len(broken) - NAMED:,} more menus")
    if problems:
        hint = fuller_id(table, columns, menus, picked) if counts.max() > 1 else ""
        if len(counts) == len(menus) > 1:
            hint = f"; every menu has one row, so perhaps {WIDE}"
        raise HedgingError("; ".join(problems) + hint)
    if (picked & ~available).any():
        raise HedgingError(
            f"{table.name(np.flatnonzero(picked & ~available))}: the chosen row is not available"
        )
    if left := np.count_nonzero(~decided):
        subject = (
            "1 menu has no choice yet, and is" if left == 1 else f"{left:,} menus have no choice yet, and are"
        )
        warnings.append(f"{subject} left out ({table.name(np.flatnonzero(~decided[menus]))})")
    return np.asarray(decided[menus])


def _outliers(log: Log) -> Iterator[str]:
    sample = log.sample
    for name, ranges in zip(
        log.names, np.maximum.reduceat(sample.features, sample.starts[:-1]).T, strict=True
    ):
        if ranges.any() and ranges.max() > OUTLIER * np.quantile(ranges[ranges > 0], 0.75, method="lower"):
            rows = np.arange(*sample.starts[ranges.argmax() :][:2])
            places = name_places([log.places[row] for row in rows[log.rows[rows].argsort()]], log.unit)
            yield f"{name!r} varies over {OUTLIER} times as much as usual in one menu ({places})"
