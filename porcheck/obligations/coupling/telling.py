"""A coupling in words."""

from collections.abc import Iterator

from porcheck.kernel.formulas import conjunction, conjuncts
from porcheck.kernel.terms import TRUE
from porcheck.meaning.side import Party
from porcheck.obligations.coupling.pairings import Coupling, Pairing, Partner, Seed
from porcheck.obligations.coupling.sources import Source
from porcheck.prover.wording import said, said_instance


def told(coupling: Coupling) -> Iterator[str]:
    yield from map(_pairing, coupling.pairings)
    for summing in coupling.summings:
        if summing.seeds:
            coins = ", ".join(map(_seed, summing.seeds))
            instance = said_instance(summing.seeds[0].instance)
            yield f"summed over {coins}, each outcome of {instance} is as likely as in the protocol"
    if coupling.partners:
        yield "partners have equal laws, and none is used twice"


def _names(source: Source) -> str:
    return ", ".join(value.name for value in source.values)


def _pairing(pairing: Pairing) -> str:
    slot = pairing.slot
    subject = f"{_names(slot.source)} of {said_instance(slot.instance)}"
    if slot.served and slot.served.handler.when:
        subject += f", when {said(slot.served.when)},"
    if pairing.summed:
        return f"{subject} is summed out"
    if not pairing.partners:
        return f"{subject} needs no partner"
    return f"pair {subject} with " + "; or ".join(map(_partner, pairing.partners))


def _partner(partner: Partner) -> str:
    seed = partner.seed
    selection = conjunction(*(c for c in conjuncts(seed.guard) if c not in conjuncts(seed.source.exists)))
    return (
        _seed(seed)
        + ("" if partner.plain else f", as {said(partner.agreement)}")
        + ("" if selection == TRUE else f" if {said(selection)}")
    )


def _seed(seed: Seed) -> str:
    source = seed.source
    if source.instance.party == Party.COMPILER:
        return f"the compiler's own {_names(source)}"
    by_next = seed.served and any(seed.served.bound[alias] == source.instance for alias in seed.served.ranks)
    return f"{_names(source)} of " + (
        f"the next {source.instance.step}" if by_next else said_instance(source.instance)
    )
