"""What an audit found."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from hedging.arrays import Floats

Progress = Callable[[int, int], object]  # Runs finished, and runs in all.


@dataclass(frozen=True)
class Method:
    key: str
    label: str
    gaps: Floats  # By run and by round.
    paper_mean: float | None

    @property
    def totals(self) -> Floats:
        return np.asarray(self.gaps.sum(axis=1))


@dataclass(frozen=True)
class Figure:
    """One number, beside the paper's."""

    key: str
    label: str
    value: float
    paper: float | None


@dataclass(frozen=True)
class Result:
    title: str
    runs: str  # What one run is, in the plural.
    figures: tuple[Figure, ...]
    methods: tuple[Method, ...]
    violations: int
    shared_certificate: float | None = None  # If one bound serves for every run.

    def as_dict(self) -> dict[str, Any]:
        return {
            "format": 1,
            **{figure.key: figure.value for figure in self.figures},
            "violations": self.violations,
            "mean_gap": {method.key: float(method.totals.mean()) for method in self.methods},
            "median_gap": {method.key: float(np.median(method.totals)) for method in self.methods},
            "max_gap": {method.key: float(method.totals.max()) for method in self.methods},
            "gaps": {method.key: method.totals.tolist() for method in self.methods},
        }
