"""A chain of reductions that each say something may itself say nothing."""

from dataclasses import replace

from porcheck.checker.reductions import vacuity
from porcheck.checker.side_conditions import Reasoner
from porcheck.model.reductions import Reduction
from porcheck.preorder.chains import Chain
from porcheck.solvers.budget import Budget, OutOfTimeError


def unless_vacuous(chain: Chain, reasoner: Reasoner) -> Chain | None:
    """The settled chain with its warnings, or None if it is shown to be vacuous."""
    if not (chain.given or chain.assumes or any(link.arguments for link in chain.links)):
        # Nothing narrows a link, and the composed map's image lies within the first link's.
        return chain
    if reasoner.impossible(chain.given):
        return None
    if not chain.links:
        return chain
    whole = Reduction(
        "chain", chain.reduced, chain.solver, chain.parameters, chain.given, threshold=chain.threshold
    )
    try:
        found = vacuity(whole, reasoner.catalog, Budget(reasoner.timeout))
    except OutOfTimeError as error:
        return replace(chain, warnings=(f"it may be vacuous: {error}",))
    doubts = (f"it may be vacuous: {found.doubt}",) if found.doubt else ()
    return None if found.reason else replace(chain, warnings=(*found.warnings, *doubts))
