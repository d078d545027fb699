"""What the learners did on a log."""

import re
from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING, Any

from hedging.arrays import Ints
from hedging.logs.choices import Log
from hedging.logs.sheets import write_sheet

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, kw_only=True)
class LearnerReport:
    name: str
    held_out_agreement: float | None  # None if no menu was held out.
    agreement: float
    observed_bound: float
    observed_bound_at_factor: float  # The same, beyond the report's factor times the demonstrator's gap.
    guarantee: str | None = None  # In words. None if no guarantee applies.
    certificate: float | None = None  # The guarantee's bound, for a demonstrator with no gap.
    demonstrator_coefficient: float | None = (
        None  # What it adds for each unit of that gap, if any is allowed.
    )
    promise: float | None = None  # The most that the ledger's certificate could have been.
    overruled: int | None = None
    gap: float  # Under the logit's reward, as is the guarantee's `bound`.
    bound: float | None = None
    predictions: Ints
    _rows: Ints = field(repr=False)  # The predictions, as rows of the log's sample.


@dataclass(frozen=True)
class LogReport:
    """Gaps and bounds are for rewards of norm at most 1 on the scaled features."""

    learners: tuple[LearnerReport, ...]
    skipped: dict[str, str]  # Learners that were not run, and why.
    divisors: dict[str, float]  # What each feature was divided by.
    coefficients: dict[str, float]  # The logit's, on the scaled features.
    penalty: float
    factor: float
    holdout: dict[str, float | None]  # How many menus, and the agreement of a random pick on them.
    gaps: dict[str, float]  # Of the demonstrator and of trivial policies, under the logit's reward.
    warnings: list[str]
    _log: Log = field(repr=False)

    def as_dict(self) -> dict[str, Any]:
        """What `hedging run --json` prints."""
        return {
            "format": 1,
            "menus": len(self._log.ids),
            "rows": len(self._log.places),
            "learners": [
                {name: value for name, value in vars(learner).items() if name not in ("predictions", "_rows")}
                for learner in self.learners
            ],
            "skipped": self.skipped,
            "divisors": self.divisors,
            "coefficients": self.coefficients,
            "penalty": self.penalty,
            "factor": self.factor,
            "holdout": self.holdout,
            "gaps": self.gaps,
            "warnings": self.warnings,
        }

    def predictions(self) -> "pd.DataFrame":
        """One row for each menu. Choices are given by index in the menu, and by place in the log."""
        import pandas as pd

        log = self._log
        columns: dict[str, Any] = {"menu": [", ".join(key) for key in log.ids]}
        if len(log.columns.menu) > 1:
            for name, cells in zip(log.columns.menu, zip(*log.ids, strict=True), strict=True):
                columns[f"menu_{name}"] = cells
        choices = {"demonstrated": log.demonstrated} | {
            learner.name: learner._rows for learner in self.learners
        }
        for name, rows in choices.items():
            label = re.sub(r"\W+", "_", name)
            columns[label] = log.positions[rows]
            columns[f"{label}_{log.unit}"] = [log.places[row] for row in rows]
        return pd.DataFrame(columns)

    def write_predictions(self, path: str | PathLike[str]) -> None:
        """Write `predictions()` as CSV. An apostrophe precedes text that a spreadsheet would alter."""
        table = self.predictions()
        write_sheet(table, path, range(table.shape[1]))
