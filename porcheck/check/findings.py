"""A finding on each obligation of a reduction, by turns of proving and of looking for evidence.

Calculus is slow to fail, and a goal that z3 leaves open is usually false. So z3 and a short search come
first, then calculus for exp and log, then the full search, and only then calculus for the other goals.
"""

from dataclasses import replace

from porcheck.check.obligation_wording import breach_witness, steps, why_unknown
from porcheck.check.obligations import PREREQUISITES, Obligations
from porcheck.couplings.proving import Result
from porcheck.language.reductions import Reduction
from porcheck.language.theory import Catalog
from porcheck.meaning.labels import Labelled
from porcheck.meaning.scopes import breaches
from porcheck.models.hints import hints
from porcheck.prover.prove import Prover, Reach
from porcheck.runtime.budget import Budget, OutOfTimeError
from porcheck.verdicts import Finding, Status, Witness


class Inquiry:
    """It fills `findings` and `results` as it goes, so that they outlast the time limit."""

    def __init__(self, reduction: Reduction, catalog: Catalog, budget: Budget) -> None:
        self.prover = Prover(catalog, budget, Reach.NONE)
        self.obligations = Obligations(reduction, self.prover)
        self.setting = self.obligations.setting
        self.findings: dict[str, Finding] = {}
        for name, clause, term in breaches(reduction):
            self.findings.setdefault(name, _refuted(name, breach_witness(clause, term)))
        self.results: dict[str, Result] = {}
        self._searched: set[str] = set()

    def run(self) -> None:
        try:
            self._examine()
            if Reach.FUNCTIONS in self.prover.wanted and self._with(Status.UNKNOWN):
                self._examine_again(Reach.FUNCTIONS)
            if (
                Reach.ALL in self.prover.wanted
                and self._with(Status.UNKNOWN)
                and not self._with(Status.REFUTED)
            ):
                self._examine_again(Reach.ALL)
            # Without a coupling the transfer has no goal, yet a counterexample can rule out every coupling.
            if "threshold.transfer" not in self.findings and not self._with(Status.REFUTED):
                self._search("threshold.transfer", ())
        except OutOfTimeError as error:
            late = {*self.obligations.names} - self._with(Status.PROVED) - self._with(Status.REFUTED)
            self.findings |= {name: self._cut_short(name, error) for name in late}
        self.prover.reach = Reach.ALL

    def _cut_short(self, name: str, error: OutOfTimeError) -> Finding:
        """The goal that an earlier turn left open still says where to look."""
        if earlier := self.findings.get(name):
            return replace(earlier, reason=f"{earlier.reason}; then {error}")
        return Finding(name, Status.UNKNOWN, reason=str(error))

    def _with(self, status: Status) -> set[str]:
        return {name for name, finding in self.findings.items() if finding.status == status}

    def _examine_again(self, reach: Reach) -> None:
        self.prover.reach = reach
        self._examine(self._with(Status.REFUTED))

    def _examine(self, refuted: set[str] | None = None) -> None:
        for name in self.obligations.names:
            if (refuted and refuted & {name, *PREREQUISITES[name]}) or not (
                result := self.obligations.result(name)
            ):
                continue
            self.results[name] = result
            if not result.gaps:
                told = tuple(steps(name, self.obligations.routing, result.choices))
                self.findings[name] = Finding(name, Status.PROVED, told)
                continue
            reason, span = why_unknown(result.gaps[0]), result.gaps[0].span
            self.findings[name] = Finding(name, Status.UNKNOWN, reason=reason, span=span)
            quick = self.prover.reach == Reach.NONE and Reach.FUNCTIONS in self.prover.wanted
            self._search(name, result.gaps, quick)

    def _search(self, name: str, gaps: tuple[Labelled, ...], quick: bool = False) -> None:
        from porcheck.models.worlds import refute_reduction

        if name in self._searched:
            return
        if not quick:
            self._searched.add(name)
        reduction, prover = self.setting.reduction, self.prover
        found = () if quick else hints(gaps, reduction.parameters, prover)
        if witness := refute_reduction(reduction, name, prover.catalog, found, prover.budget, quick=quick):
            self.findings[name] = _refuted(name, witness)


def _refuted(name: str, witness: Witness) -> Finding:
    return Finding(name, Status.REFUTED, witness=witness, span=witness.span)
