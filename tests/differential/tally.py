"""Counts what became of the cases."""

from collections import Counter
from dataclasses import dataclass, field

from porcheck.language.reductions import OBLIGATIONS
from porcheck.verdicts import Status

_CASES_FOR_A_REFUTATION = 100  # of each obligation
_CASES_FOR_A_PROOF = 5


@dataclass
class Tally:
    statuses: Counter = field(default_factory=Counter)
    refuted: Counter = field(default_factory=Counter)
    checks: Counter = field(default_factory=Counter)
    disagreements: int = 0

    def add(self, outcome):
        self.statuses[outcome.status] += 1
        self.refuted.update(outcome.failed)
        self.checks += outcome.checks
        self.disagreements += bool(outcome.disagreements)

    def shortfalls(self):
        total = self.statuses.total()
        if self.disagreements:
            yield "the two meanings disagree"
        if self.statuses[Status.PROVED] < total / _CASES_FOR_A_PROOF:
            yield f"fewer than one case in {_CASES_FOR_A_PROOF} is proved"
        for obligation in OBLIGATIONS:
            if self.refuted[obligation] < total // _CASES_FOR_A_REFUTATION:
                yield f"{obligation} is refuted in fewer than one case in {_CASES_FOR_A_REFUTATION}"

    def __str__(self):
        total = self.statuses.total()
        rows = [
            ("cases", total),
            ("disagreements", self.disagreements),
            *((f"{status} ({n / total:.1%})", n) for status, n in self.statuses.most_common()),
            *((f"refuted {obligation}", self.refuted[obligation]) for obligation in OBLIGATIONS),
            *sorted(self.checks.items()),
        ]
        return "\n".join(f"{n:8,}  {label}" for label, n in rows)
