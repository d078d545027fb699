"""A finding on each obligation of a reduction, by turns of proving and of looking for evidence.

Calculus is slow to fail, and a goal that z3 leaves open is usually false. So z3 and a short search come
first, then calculus for exp and log, then the full search, and only then calculus for the other goals.
"""

from porcheck.language.reductions import Reduction
from porcheck.language.theory import Catalog
from porcheck.models.hints import hints
from porcheck.obligations.demands import Demand, Result
from porcheck.obligations.proving import PREREQUISITES, Obligations
from porcheck.prover.prove import Prover, Reach
from porcheck.runtime.budget import Budget, OutOfTimeError
from porcheck.verdicts import Finding, Status, Witness


class Inquiry:
    """It fills `findings` and `results` as it goes, so that they outlast the time limit."""

    def __init__(self, reduction: Reduction, catalog: Catalog, budget: Budget) -> None:
        self.session = Prover(catalog, budget, Reach.NONE)
        self._obligations = Obligations(reduction, self.session)
        self.setting = self._obligations.setting
        self.findings = {name: _refuted(name, w) for name, w in self._obligations.breaches.items()}
        self.results: dict[str, Result] = {}
        self._searched: set[str] = set()

    def run(self) -> None:
        try:
            self._examine(self._obligations)
            if Reach.FUNCTIONS in self.session.wanted and self._with(Status.UNKNOWN):
                self._examine_again(Reach.FUNCTIONS)
            if (
                Reach.ALL in self.session.wanted
                and self._with(Status.UNKNOWN)
                and not self._with(Status.REFUTED)
            ):
                self._examine_again(Reach.ALL)
            # Without a coupling the transfer has no goal, yet a counterexample can rule out every coupling.
            if "threshold.transfer" not in self.findings and not self._with(Status.REFUTED):
                self._search("threshold.transfer", ())
        except OutOfTimeError as error:
            late = PREREQUISITES.keys() - self._with(Status.PROVED) - self._with(Status.REFUTED)
            self.findings |= {name: Finding(name, Status.UNKNOWN, reason=str(error)) for name in late}
        self.session.reach = Reach.ALL

    def _with(self, status: Status) -> set[str]:
        return {name for name, finding in self.findings.items() if finding.status == status}

    def _examine_again(self, reach: Reach) -> None:
        self.session.reach = reach
        self._examine(Obligations(self.setting.reduction, self.session), self._with(Status.REFUTED))

    def _examine(self, obligations: Obligations, refuted: set[str] | None = None) -> None:
        for name, below in PREREQUISITES.items():
            if (refuted and refuted & {name, *below}) or not (result := obligations.result(name)):
                continue
            self.results[name] = result
            if not result.gaps:
                self.findings[name] = Finding(name, Status.PROVED, result.proof.steps)
                continue
            reason, span = why_unknown(result), result.gaps[0].span
            self.findings[name] = Finding(name, Status.UNKNOWN, reason=reason, span=span)
            quick = self.session.reach == Reach.NONE and Reach.FUNCTIONS in self.session.wanted
            self._search(name, result.gaps, quick)

    def _search(self, name: str, gaps: tuple[Demand, ...], quick: bool = False) -> None:
        from porcheck.models.worlds import refute_reduction

        if name in self._searched:
            return
        if not quick:
            self._searched.add(name)
        reduction, session = self.setting.reduction, self.session
        found = () if quick else hints(gaps, reduction.parameters, session)
        if witness := refute_reduction(reduction, name, session.catalog, found, session.budget, quick=quick):
            self.findings[name] = _refuted(name, witness)


def why_unknown(result: Result) -> str:
    gap = result.gaps[0]
    return f"found no proof, and no counterexample, that {gap.what}" + (f" ({gap.span})" if gap.span else "")


def _refuted(name: str, witness: Witness) -> Finding:
    return Finding(name, Status.REFUTED, witness=witness, span=witness.span)
