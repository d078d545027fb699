"""Engines for the shared vote, and the choice among them."""

from decimal import Decimal

from hedging.errors import HedgingError, TooLarge
from hedging.hierarchy import Hierarchy
from hedging.votes.base import Vote

# The hard update soon deletes most proxies. Up to this many, scanning the rest beats any geometry.
FEW_PROXIES = 1 << 17


def start_vote(hierarchy: Hierarchy, name: str | None, memory: int, slack: float) -> Vote:
    """Start the engine called `name`, or the fastest one that suits the hierarchy and fits in `memory`."""
    from hedging.votes.arcs import ArcsVote
    from hedging.votes.cells import CellsVote
    from hedging.votes.enumerated import EnumeratedVote

    engines: list[type[Vote]] = [ArcsVote, CellsVote, EnumeratedVote]
    if hierarchy.update.hard and hierarchy.proxies <= FEW_PROXIES:
        engines.reverse()
    for engine in engines:
        if (
            name in (None, engine.name)
            and engine.suits(hierarchy)
            and engine.bytes_needed(hierarchy) <= memory
        ):
            return engine(hierarchy, memory, slack)
    able = [engine for engine in engines if engine.suits(hierarchy)]
    engines = [engine for engine in able if name in (None, engine.name)]
    if not engines:
        names = " and ".join(repr(engine.name) for engine in able)
        raise HedgingError(f"engine {name!r} cannot compute this vote; {names} can")

    def needed(candidate: Hierarchy) -> int:
        return min(engine.bytes_needed(candidate) for engine in engines)

    fitting = hierarchy.shorter()
    while fitting and needed(fitting) > memory:
        fitting = fitting.shorter()
    if fitting:
        remedy = (
            f"Horizon {fitting.horizon:,} ({_count(fitting.proxies)} proxies) would fit, and can run longer"
        )
    else:
        remedy = "No horizon would fit: use fewer parameters or, for linear rewards, hedging.VariableMetric"
    raise TooLarge(
        f"the cover has {_count(hierarchy.proxies)} proxies and needs {_count(needed(hierarchy))} bytes, "
        f"but memory={memory:,}. {remedy}."
    )


def _count(value: int) -> str:
    return f"{value:,}" if value < 10**12 else f"{Decimal(value):.1e}"
