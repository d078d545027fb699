"""A coupling table that is still being written, beside what `meaning/` reads in it so far."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from porcheck.kernel.terms import StepValue, Term
from porcheck.meaning.coupling import Coupling
from porcheck.meaning.routing import Served
from porcheck.meaning.sources import Source, Sources
from porcheck.meaning.table import Pairing, Seed, read_row, read_sum

RestatedCoins = tuple[tuple[StepValue, tuple[Term, ...]], ...]


class Partner(NamedTuple):
    kind: str
    guard: Term
    value: StepValue
    mark: Term | None = None


class SumEntry(NamedTuple):
    handler: int
    own: RestatedCoins
    others: RestatedCoins
    shown: dict[str, Term]


@dataclass(frozen=True)
class Slot:
    """A draw or coin of A, at the instances that one handler serves (or at all, if its step has none)."""

    source: Source
    served: Served | None

    def row(self, partners: tuple[Partner, ...]) -> tuple[int | None, StepValue, tuple[Partner, ...]]:
        return self.served.number if self.served else None, self.source.values[0], partners

    def filled(self, sources: Sources, partners: tuple[Partner, ...] = (), summed: bool = False) -> Filling:
        return Filling(self, partners, read_row(sources, *self.row(partners)), summed)


@dataclass(frozen=True)
class Filling:
    slot: Slot
    partners: tuple[Partner, ...]
    pairing: Pairing
    summed: bool

    @property
    def equal_partners(self) -> list[Seed]:
        """Those whose values are A's own, not negated or shifted."""
        return [seed for seed, p in zip(self.pairing.seeds, self.partners, strict=True) if p.kind == "same"]


@dataclass(frozen=True)
class Draft:
    coupling: Coupling
    fillings: tuple[Filling, ...] = ()
    sums: tuple[SumEntry, ...] = ()

    def with_filling(self, filling: Filling) -> Draft:
        coupling = replace(self.coupling, pairings=(*self.coupling.pairings, filling.pairing))
        return Draft(coupling, (*self.fillings, filling), self.sums)

    def with_sum(self, entry: SumEntry) -> Draft:
        sums = (*self.coupling.sums, read_sum(self.coupling.sources, *entry))
        return Draft(replace(self.coupling, sums=sums), self.fillings, (*self.sums, entry))

    def table(self, split: bool) -> tuple[object, ...]:
        return split, tuple(filling.slot.row(filling.partners) for filling in self.fillings), self.sums
