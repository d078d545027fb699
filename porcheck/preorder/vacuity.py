"""A chain of reductions that each say something may itself say nothing."""

from porcheck.check.chains import Chain
from porcheck.check.reductions import vacuity
from porcheck.check.side_conditions import Reasoner
from porcheck.language.reductions import Reduction
from porcheck.models.reductions.vacuity import Vacuity
from porcheck.runtime.budget import Budget, OutOfTimeError


def chain_vacuity(chain: Chain, reasoner: Reasoner, seconds: float) -> Vacuity:
    """Of a settled chain."""
    if not (chain.given or chain.assumes or any(link.arguments for link in chain.links)):
        # Nothing narrows a link, and the composed map's image lies within the first link's.
        return Vacuity()
    if reasoner.impossible(chain.given):
        return Vacuity("the givens contradict each other")
    if not chain.links:
        return Vacuity()
    whole = Reduction(
        "chain", chain.reduced, chain.solver, chain.parameters, chain.given, threshold=chain.threshold
    )
    try:
        return vacuity(whole, reasoner.catalog, Budget(seconds))
    except OutOfTimeError as error:
        return Vacuity(doubt=str(error))
