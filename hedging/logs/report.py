"""What the learners did on a log."""

import re
from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING, Any

from hedging.arrays import Ints
from hedging.files import replacing

if TYPE_CHECKING:
    import pandas as pd

    from hedging.logs.choices import ChoiceLog

MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
# What a spreadsheet shows as it is written: a short integer, or a word that is no date or truth value.
SAFE_CELL = re.compile(
    rf"0|[1-9][0-9]{{0,10}}|(?!(?:true|false)$|(?:{MONTH})[a-z]*\W*\d)[^\W\d].*", re.I | re.S
)


@dataclass(frozen=True)
class LearnerReport:
    name: str
    agreement: float
    observed_bound: float
    guarantee: str | None  # In words. None if no guarantee applies.
    certificate: float | None  # The guarantee's bound, for a demonstrator with no gap.
    demonstrator_coefficient: float | None  # What it adds for each unit of that gap. None if none is allowed.
    overruled: int | None
    predictions: Ints


@dataclass(frozen=True)
class LogReport:
    """Gaps and bounds are for rewards of norm at most 1 on the scaled features."""

    learners: tuple[LearnerReport, ...]
    skipped: dict[str, str]  # Learners that were not run, and why.
    divisors: dict[str, float]  # What each feature was divided by.
    coefficients: dict[str, float]  # The logit's, on the scaled features.
    penalty: float
    _log: "ChoiceLog" = field(repr=False)

    def as_dict(self) -> dict[str, Any]:
        """What `hedging run --json` prints."""
        return {
            "format": 1,
            "menus": len(self._log.ids),
            "rows": len(self._log.places),
            "learners": [
                {name: value for name, value in vars(learner).items() if name != "predictions"}
                for learner in self.learners
            ],
            "skipped": self.skipped,
            "divisors": self.divisors,
            "coefficients": self.coefficients,
            "penalty": self.penalty,
        }

    def predictions(self) -> "pd.DataFrame":
        """One row for each menu. Choices are given by index in the menu, and by place in the log."""
        import pandas as pd

        log = self._log
        columns: dict[str, Any] = {"menu": log.ids}
        choices = {"demonstrated": log.demonstrated} | {
            learner.name: learner.predictions for learner in self.learners
        }
        for name, indices in choices.items():
            label = re.sub(r"\W+", "_", name)
            columns[label] = indices
            columns[f"{label}_{log.unit}"] = [log.places[row] for row in log.menus.starts[:-1] + indices]
        return pd.DataFrame(columns)

    def write_predictions(self, path: str | PathLike[str]) -> None:
        """Write `predictions()` as CSV. An apostrophe precedes text that a spreadsheet would alter."""
        table = self.predictions().map(
            lambda cell: f"'{cell}" if not SAFE_CELL.fullmatch(str(cell)) else cell
        )
        with replacing(path) as file:
            table.to_csv(file, index=False, lineterminator="\r\n")
