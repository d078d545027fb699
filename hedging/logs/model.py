"""A model that was fitted to a log: its weights for a context, its decisions, and its file."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from os import PathLike
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from hedging.archive import opened_archive, write_archive
from hedging.arrays import Floats, Ints, State, intact, stored, within
from hedging.errors import HedgingError
from hedging.logs.cells import Cells, decimal_mark
from hedging.logs.choices import Source, arrange, check_steady, opened
from hedging.logs.columns import Columns, Levels, expanded
from hedging.logs.hints import group
from hedging.logs.sheets import write_sheet
from hedging.logs.table import Table, frame_table, namesakes
from hedging.menus import LARGEST, Batch, numbers
from hedging.models.likelihood import Kind
from hedging.models.segments import Segments
from hedging.streams import printable

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Model:
    """What `hedging.fit` returns. It holds estimates, names and summaries, and no row of the log.

    For outputs, an expert has an intercept, then the features' weights, and then the contexts' own effects.
    """

    kind: Kind
    _columns: Columns = field(repr=False)
    _levels: Levels = field(repr=False)
    _segments: Segments = field(repr=False)
    _spreads: Floats = field(repr=False)  # Of the features. With the next, it lets a plot choose its scales.
    _spans: Floats = field(repr=False)  # The mean of each context, and a low and a high value.
    _report: dict[str, Any] = field(repr=False)

    @property
    def features(self) -> list[str]:
        """The names of the weights. A category has one for each level but its first."""
        return expanded(self._columns.described, self._levels)

    @property
    def contexts(self) -> list[str]:
        return expanded(self._columns.context, self._levels)

    def as_dict(self) -> dict[str, Any]:
        """What `hedging fit --json` prints."""
        return copy.deepcopy(self._report)

    def weights(self, context: Any = None) -> Floats:
        """The weight of each of `features`, in the log's units. Several contexts give a row each.

        A context is a mapping from column to value, or the values in the order of the columns.
        """
        contexts, single = self._encode(() if context is None else context, self._columns.context, "context")
        first = int(self.kind != "choice")
        weights = self._segments.weights(contexts)[:, first : first + len(self.features)]
        return np.asarray(weights[0] if single else weights)

    def decide(self, context: Any, decisions: Any) -> int:
        """The index of the best decision in this context. Decisions are given as several contexts are."""
        return self._decide(context, decisions, np.zeros(1))

    def _decide(self, context: Any, decisions: Any, offsets: Floats) -> int:
        weights = np.atleast_2d(self.weights(context))
        items, single = self._encode(decisions, self._columns.described, "decisions")
        if single or len(weights) != 1:
            raise HedgingError("decide takes one context, and a table with a row for each decision")
        order = np.lexsort(items.T[::-1])  # Ties go by the features, not by the order of the rows.
        return int(order[(((items - items.min(axis=0)) * weights).sum(axis=1) + offsets)[order].argmax()])

    def adviser(self, contexts: Any = None) -> "ModelAdviser":
        """An adviser for a `Ledger` or a `Learner`, which uses `contexts[t]` in round t. A list may grow."""
        if contexts is None and self._columns.context:
            raise HedgingError("this model's adviser needs the context of each round")
        return ModelAdviser(self, contexts)

    def predict(
        self, menus: Source, *, menu: str | Sequence[str] | None = None, decimal: str | None = None
    ) -> "pd.DataFrame":
        """Each row of `menus`, with its `probability` (for a real output, its `expected` value), and whether
        it is `recommended`. `menu` names the columns of the menus' ids, if they are not those of the log."""
        import pandas as pd

        columns = self._needed(menu)
        with opened(menus, columns, decimal) as table:
            scored = self._score(table, columns, decimal)
        if isinstance(menus, pd.DataFrame):
            frame = menus.copy()
        else:
            frame = pd.DataFrame({at: table.cells(at) for at in range(len(table.header))}, dtype=object)
            frame.columns = table.header
        rows, batch, scores = scored.rows, Batch(scored.scores, scored.starts), scored.scores
        values, recommended = np.full(len(frame), np.nan), np.zeros(len(frame), dtype=np.bool_)
        recommended[rows[scored.starts[:-1] + batch.best(scores)]] = True
        if self.kind == "choice":
            odds = np.exp(scores - batch.spread(np.maximum.reduceat(scores, scored.starts[:-1])))
            values[table.kept] = 0.0
            values[rows] = odds / batch.spread(np.add.reduceat(odds, scored.starts[:-1]))
        else:
            values[rows] = scores if self.kind == "real" else np.exp(-np.logaddexp(0, -scores))
        added = {"expected" if self.kind == "real" else "probability": values, "recommended": recommended}
        for name in added:
            spare = name
            while spare in frame.columns:
                spare = f"input_{spare}"
            frame = frame.rename(columns={name: spare})
        frame = pd.concat([frame, pd.DataFrame(added, index=frame.index)], axis=1)
        frame.attrs = {"menus": batch.rounds, "warnings": scored.warnings}
        return frame

    def write_predictions(self, menus: Source, path: str | PathLike[str], **options: Any) -> "pd.DataFrame":
        """Write `predict(menus, **options)` as CSV, and return it. Text stays text in a spreadsheet."""
        frame = self.predict(menus, **options)
        header = [str(name).strip() for name in frame.columns[:-2]]
        labels = [*self._needed(options.get("menu")).menu, *self._levels, self._columns.person or ""]
        positions = {at for name in filter(None, labels) for at in namesakes(header, name)}
        write_sheet(frame.astype({"recommended": int}), path, positions)
        return frame

    def plot(self, path: str | PathLike[str]) -> None:
        """Draw the weights, and where each segment holds, in a .png, .svg or .pdf file."""
        from hedging.logs.plots import plot_model

        plot_model(self._report, self._spreads, self._segments, self._spans[0], self._spans[1:], path)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to `path`, atomically. `hedging.load` reads it."""
        header = {"kind": self.kind, "columns": asdict(self._columns), "levels": self._levels}
        state = asdict(self._segments) | {"spreads": self._spreads, "spans": self._spans}
        write_archive(path, {"model": header | {"report": self._report}}, state)

    @classmethod
    def _restored(cls, header: dict[str, Any], state: State) -> "Model":
        kind, columns, levels = header["kind"], Columns(**header["columns"]), header["levels"]
        named = all(isinstance(found, list) and {*map(type, found)} == {str} for found in levels.values())
        intact(kind in get_args(Kind) and named, "header")
        features, contexts = len(expanded(columns.described, levels)), len(expanded(columns.context, levels))
        experts = stored(state, "experts", np.float64, None, features + (kind != "choice") * (1 + contexts))
        intact(len(experts), "experts")
        segments = Segments(stored(state, "gate", np.float64, 1 + contexts, len(experts)), experts)
        spreads = stored(state, "spreads", np.float64, features)
        spans = stored(state, "spans", np.float64, 3, contexts)
        return cls(kind, columns, levels, segments, spreads, spans, dict(header["report"]))

    def _needed(self, menu: str | Sequence[str] | None) -> Columns:
        columns = replace(self._columns, chosen=None, output=None, person=None, available=None)
        return columns if menu is None else replace(columns, menu=menu)

    def _scores_by_row(self, menus: Source, menu: Sequence[str], decimal: str | None) -> Floats:
        columns = self._needed(menu)
        with opened(menus, columns, decimal) as table:
            scored = self._score(table, columns, decimal)
        scores = np.full(len(table.kept), -np.inf)
        scores[scored.rows] = scored.scores
        return scores

    def _score(self, table: Table, columns: Columns, decimal: str | None) -> "_Scored":
        warnings, available = [], self._columns.available
        if available and namesakes(table.header, available):
            marks = Cells(table)
            table = table.select(marks.marks(available) == 1)
            marks.finish()
            if not table.kept.any():
                raise HedgingError("no row is available")
        elif available:
            warnings.append(f"there is no column {available!r}, so every row counts as available")
        numeric = [name for name in columns.encoded if name not in self._levels]
        cells = Cells(table, decimal or decimal_mark(table, numeric))
        keys: list[Any] = list(zip(*map(cells.text, columns.menu), strict=True))
        items = cells.matrix(columns.described, self._levels)
        contexts = cells.matrix(columns.context, self._levels)
        cells.finish()
        order, starts, _ = arrange(items, group(keys or [tuple(context) for context in contexts.tolist()]))
        check_steady(table, self.contexts, contexts, order, starts)
        batch = Batch(items[order], starts)
        weights = batch.spread(self._segments.weights(contexts[order[starts[:-1]]]))
        if self.kind == "choice":
            design = batch.items - batch.spread(np.minimum.reduceat(batch.items, starts[:-1]))
        else:
            design = np.column_stack([np.ones(len(order)), batch.items, contexts[order]])
        return _Scored(table.rows[order], starts, (design * weights).sum(axis=1), warnings)

    def _encode(self, given: Any, names: Sequence[str], role: str) -> tuple[Floats, bool]:
        """A row of numbers for each record, and whether one record was given on its own."""
        import pandas as pd

        single, width = False, len(expanded(names, self._levels))
        if isinstance(given, Mapping | pd.Series):
            given, single = [dict(given.items())], True
        if isinstance(given, list | tuple) and given and all(isinstance(each, Mapping) for each in given):
            given = pd.DataFrame(given, index=range(len(given)))
        if not isinstance(given, pd.DataFrame):
            array = np.asarray(given, dtype=None if isinstance(given, np.ndarray) else object)
            single, array = array.ndim < 2, np.atleast_2d(array)
            text = array.dtype.kind in "OU" and any(isinstance(cell, str) for cell in array.flat)
            if array.ndim != 2 or not len(array) or array.shape[1] not in (width, len(names)):
                raise HedgingError(f"{role} must give {list(names)}, and not have shape {array.shape}")
            if array.shape[1] == width and not text:
                values = numbers(array, role)
                if not within(values, -LARGEST, LARGEST):
                    raise HedgingError(f"{role} must hold finite numbers within ±{LARGEST:g}")
                return values, single
            if array.shape[1] != len(names):
                raise HedgingError(f"{role} must give {list(names)}, and not have shape {array.shape}")
            given = pd.DataFrame(array, columns=names)
        if not len(given):
            raise HedgingError(f"{role} must not be empty")
        cells = Cells(replace(frame_table(given), kept=np.ones(len(given), dtype=np.bool_)), ".")
        values = cells.matrix(names, self._levels)
        cells.finish()
        return values, single


@dataclass(frozen=True)
class _Scored:
    """The available rows of a table, arranged by menu."""

    rows: Ints
    starts: Ints
    scores: Floats
    warnings: list[str]


class ModelAdviser:
    def __init__(self, model: Model, contexts: Any) -> None:
        self.model, self.contexts = model, getattr(contexts, "iloc", contexts)
        self.rounds = 0

    def predict(self, menu: Floats, offsets: Floats | None = None, /) -> int:
        try:
            context = None if self.contexts is None else self.contexts[self.rounds]
        except LookupError:
            raise HedgingError(f"the adviser has no context for round {self.rounds}") from None
        return self.model._decide(context, menu, np.zeros(1) if offsets is None else offsets)

    def update(self, demonstrated: int, /) -> None:
        self.rounds += 1


def load_model(path: str | PathLike[str]) -> Model:
    with opened_archive(path) as (header, state):
        if "model" in header:
            return Model._restored(header["model"], state)
        kind = header["learner"]["kind"]
    raise HedgingError(f"{path} holds a {printable(str(kind))}, and not a model from `hedging fit`")
