"""Verdicts on paradigms and reductions: prove each obligation, and look for evidence against the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from porcheck.check.assumptions import unless_unmet
from porcheck.check.findings import Inquiry, why_unknown
from porcheck.language.paradigms import Paradigm
from porcheck.language.reductions import OBLIGATIONS, Reduction
from porcheck.language.theory import Catalog
from porcheck.meaning.setting import Setting
from porcheck.meaning.side import Party, Side
from porcheck.models.hints import hints
from porcheck.models.reductions import cautions
from porcheck.models.reductions import vacuity as vacuity_check
from porcheck.models.reductions.needs import needs_of
from porcheck.models.reductions.vacuity import Vacuity
from porcheck.obligations import well_formed
from porcheck.obligations.demands import Result, discharge
from porcheck.obligations.proving import PREREQUISITES, Obligations
from porcheck.prover.logic.background import bearing_on, called
from porcheck.prover.proof import Proof
from porcheck.prover.prove import Prover, Reach
from porcheck.runtime.budget import Budget, OutOfTimeError
from porcheck.runtime.defaults import library_defaults
from porcheck.verdicts import Finding, Status, Verdict, worst


def check_paradigm(paradigm: Paradigm, catalog: Catalog, budget: Budget) -> Verdict:
    session, side = Prover(catalog, budget, Reach.ALL), Side(Party.SOLVER, paradigm, paradigm.parameters)
    arguments = paradigm.parent.args if paradigm.parent else ()
    result = discharge(well_formed.givens_defined(side.given, arguments, catalog), session)
    result += well_formed.check(side, side.given, session)
    verdict = Verdict("paradigm", paradigm.name, Status.PROVED, span=paradigm.span)
    if not result.gaps:
        return replace(verdict, assumes=result.proof.assumptions, smt=_scripts("well_formed", result.proof))
    from porcheck.models.worlds import refute_paradigm

    if witness := refute_paradigm(
        paradigm, catalog, hints(result.gaps, paradigm.parameters, session), budget
    ):
        return replace(verdict, status=Status.REFUTED, witness=witness)
    return replace(verdict, status=Status.UNKNOWN, reason=why_unknown(result))


def unproved(
    reduction: Reduction, catalog: Catalog, budget: Budget, only: Iterable[str] = OBLIGATIONS
) -> Iterator[str]:
    """The obligations without a proof, lazily, with no search for counterexamples or for vacuity."""
    obligations, wanted = Obligations(reduction, Prover(catalog, budget, Reach.ALL)), set(only)
    for name in PREREQUISITES:
        if name in wanted:
            with library_defaults():
                result = obligations.result(name)
            if result is None or result.gaps:
                yield name


def proves(reduction: Reduction, catalog: Catalog, budget: Budget) -> bool:
    return next(unproved(reduction, catalog, budget), None) is None


@library_defaults()
def vacuity(reduction: Reduction, catalog: Catalog, budget: Budget) -> Vacuity:
    """Reads only the two uses, the givens and the threshold map."""
    return _vacuity(Setting(reduction, catalog), Prover(catalog, budget, Reach.ALL))


def _vacuity(setting: Setting, session: Prover) -> Vacuity:
    needs = list(needs_of(setting, ()))
    found = vacuity_check.vacuity(setting, needs, session)
    if found.reason or found.doubt:
        return found
    warnings = list(cautions.narrowed(setting, session))
    try:
        warnings += cautions.partly_vacuous(setting, needs, session)
        warnings += cautions.hopeless(setting, session)
    except OutOfTimeError as error:
        warnings.append(f"it may be vacuous for some parameters, or have no solver: {error}")
    return Vacuity(warnings=tuple(warnings))


def check_reduction(reduction: Reduction, catalog: Catalog, budget: Budget) -> Verdict:
    inquiry = Inquiry(reduction, catalog, budget)
    inquiry.run()
    listed = tuple(_listed(inquiry.findings))
    status = worst(finding.status for finding in listed)
    verdict = Verdict("reduction", reduction.name, status, listed, span=reduction.span)
    if status == Status.REFUTED:
        return replace(verdict, witness=next(finding.witness for finding in listed if finding.witness))
    return _unless_vacuous(verdict, inquiry.results, inquiry.setting, inquiry.session)


def _listed(findings: dict[str, Finding]) -> Iterator[Finding]:
    """A finding is left out if something that it takes for granted fared worse."""
    statuses = {name: finding.status for name, finding in findings.items()}
    for name in OBLIGATIONS:
        finding = findings.get(name)
        below = worst(statuses.get(other, Status.UNKNOWN) for other in PREREQUISITES[name])
        if finding and worst([finding.status, below]) == finding.status:
            yield finding


def _unless_vacuous(
    verdict: Verdict, results: dict[str, Result], setting: Setting, session: Prover
) -> Verdict:
    try:
        found = _vacuity(setting, session)
    except OutOfTimeError as error:
        found = Vacuity(doubt=str(error))
    if found.reason:
        return replace(verdict, status=Status.VACUOUS, reason=found.reason, assumes=found.assumptions)
    if verdict.status == Status.UNKNOWN:
        first = next(finding for finding in verdict.obligations if finding.status == Status.UNKNOWN)
        return replace(verdict, reason=f"{first.name}: {first.reason}")
    if found.doubt:
        return replace(
            verdict,
            status=Status.UNKNOWN,
            reason=f"every obligation holds, but it may be vacuous: {found.doubt}",
        )
    assert [finding.name for finding in verdict.obligations] == list(OBLIGATIONS)
    proof = sum((result.proof for result in results.values()), Proof())
    scripts = tuple(script for name in OBLIGATIONS for script in _scripts(name, results[name].proof))
    verdict = replace(verdict, assumes=proof.assumptions, warnings=found.warnings, smt=scripts)
    # Substance was shown at finitely many instances, which is all of an assumption without parameters.
    catalog, given = session.catalog, tuple(filter(called, setting.given))
    used = (a.condition for name, a in catalog.assumptions.items() if name in proof.assumptions)
    if not any(assumption.parameters for assumption in bearing_on((*given, *used), catalog)):
        return verdict
    return unless_unmet(verdict, given, catalog, session.budget)


def _scripts(label: str, proof: Proof) -> tuple[tuple[str, str], ...]:
    return tuple((label, script) for script in dict.fromkeys(proof.smt))
