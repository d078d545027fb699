"""Generates distinct cases from a seed, and counts what became of them."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import count

from hypothesis import HealthCheck, Phase, given, seed, settings

from porcheck.model.reductions import OBLIGATIONS
from porcheck.model.source import InputError
from porcheck.model.verdicts import Status
from porcheck.syntax.loader import parse_theory
from porcheck.syntax.resolve import resolve
from tests.differential.cases import cases

_BATCH = 60
_CASES_FOR_A_REFUTATION = 100  # of each obligation
_CASES_FOR_A_PROOF = 5


def generated(first_seed):
    """Distinct cases, without end."""
    seen = set()
    for batch in count():
        for case in _batch(f"{first_seed} {batch}"):
            if case.text not in seen and _is_meaningful(case):
                seen.add(case.text)
                yield case


def _batch(name):
    """Hypothesis starts with its simplest examples and goes on to vary its own, so a batch is kept short."""
    drawn = []

    @seed(name)
    @settings(
        max_examples=_BATCH,
        database=None,
        phases=[Phase.generate],
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(cases())
    def collect(case):
        drawn.append(case)

    collect()
    return drawn[_BATCH // 4 :]


def _is_meaningful(case):
    try:
        resolve(parse_theory(case.text))
    except InputError:
        if not case.mutations:
            raise
        return False
    return True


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
