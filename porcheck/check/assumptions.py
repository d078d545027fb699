"""Assumptions that contradict each other, those with no model in sight, and those that nothing uses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from porcheck.check.accept import Data, accept
from porcheck.check.settings import Settings
from porcheck.kernel.terms import Term
from porcheck.language.declarations import Assumption, Bound, Claim
from porcheck.language.theory import Catalog
from porcheck.models.consistency import contradiction
from porcheck.prover.logic.background import bearing_on, called
from porcheck.prover.prove import Prover
from porcheck.runtime.budget import Budget, OutOfTimeError
from porcheck.runtime.defaults import library_defaults
from porcheck.verdicts import Status, Verdict


def accept_with_a_model(claim: Claim, data: Data, prover: Prover, known: object) -> Verdict:
    """It stands only if the givens and the assumptions that it uses are shown to hold together."""
    verdict = accept(claim, prover.catalog, data, prover.budget)
    if not verdict.assumes:
        return verdict
    verdict = unless_contradictory(verdict, prover.catalog, prover.budget)
    return unless_unmet(verdict, claim.given, prover.catalog, prover.budget, whole_world=True)


def unless_contradictory(proved: Verdict, catalog: Catalog, budget: Budget) -> Verdict:
    """The verdict, or a vacuous one if what it assumes clashes with the assumptions linked to that."""
    linked = bearing_on((catalog.assumptions[name].condition for name in proved.assumes), catalog)
    if clash := contradiction(linked, (), catalog, budget):
        reason = "the assumptions contradict each other"
        return Verdict(proved.kind, proved.name, Status.VACUOUS, reason=reason, assumes=clash)
    return proved


def unless_unmet(
    verdict: Verdict, given: tuple[Term, ...], catalog: Catalog, budget: Budget, whole_world: bool = False
) -> Verdict:
    """A proof stands only once a model is shown of what it assumes, in which the givens hold."""
    used = [catalog.assumptions[name] for name in verdict.assumes if name in catalog.assumptions]
    if not verdict or not (used or given):
        return verdict
    from porcheck.models.points.refuter import Effort, Refuter
    from porcheck.prover.prove import Prover

    if Refuter(Prover(catalog, budget), (), used, whole_world).is_inhabited(given, Effort.DEEP):
        return verdict
    linked = bearing_on((*given, *(assumption.condition for assumption in used)), catalog)
    names = ", ".join(f"`{a.name}`" for a in linked if a in used or called(a.condition))
    wanted = " and ".join(filter(None, ("the givens" * bool(given), names and f"the assumptions {names}")))
    reason = f"it follows, but may be vacuous: nothing was found that meets {wanted}"
    return replace(verdict, status=Status.UNKNOWN, reason=reason, assumes=(), steps=(), value=None, smt=())


@library_defaults()
def assumption_warnings(catalog: Catalog, verdicts: Sequence[Verdict], settings: Settings) -> tuple[str, ...]:
    """`verdicts` are those of all the theory's own declarations."""
    return (*_contradictions(catalog, Budget(settings.timeout)), *_unused(catalog, verdicts))


def _contradictions(catalog: Catalog, budget: Budget) -> Iterator[str]:
    left = [assumption for _, assumption in sorted(catalog.assumptions.items())]
    try:
        while clash := contradiction(left, (), catalog, budget):
            names = ", ".join(f"`{name}`" for name in clash)
            fault = (
                f"the assumptions {names} contradict each other"
                if clash[1:]
                else f"the assumption {names} cannot hold"
            )
            yield _placed(catalog.assumptions[clash[0]], fault)
            left = [assumption for assumption in left if assumption.name not in clash]
    except OutOfTimeError as error:
        yield f"the assumptions were not checked for contradictions: {error}"


def _unused(catalog: Catalog, verdicts: Sequence[Verdict]) -> Iterator[str]:
    if any(verdict.status == Status.UNKNOWN for verdict in verdicts):
        return  # a proof that was not found might use any of them
    used = {name for verdict in verdicts for name in verdict.assumes}
    # A cited bound is not proved, but the assumptions on its constants are part of what it says.
    for bound in (statement for statement in catalog.statements.values() if isinstance(statement, Bound)):
        used.update(
            a.name for a in bearing_on(filter(None, (bound.lower, bound.upper, *bound.given)), catalog)
        )
    for assumption in catalog.own:
        if isinstance(assumption, Assumption) and assumption.name not in used:
            yield _placed(assumption, f"no proof in this theory uses the assumption `{assumption.name}`")


def _placed(assumption: Assumption, message: str) -> str:
    return f"{assumption.span}: {message}" if assumption.span else message
