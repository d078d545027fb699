"""A coupling, and the side conditions on its partners."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from porcheck.kernel.formulas import conjunction, implies, negation
from porcheck.kernel.terms import FALSE, TRUE, Term, substitute
from porcheck.meaning.goals import Universal
from porcheck.meaning.routing import Routing, Served
from porcheck.meaning.side import QUANTIFIED, Instance, Time, before, same
from porcheck.obligations.coupling.sources import ANSWERS, Family, Source, Sources
from porcheck.obligations.demands import Demand
from porcheck.prover.wording import said_instance


@dataclass(frozen=True)
class Slot:
    """A draw or coin of A, at the instances that one handler serves (or at all, if its step has none)."""

    source: Source
    served: Served | None

    @property
    def instance(self) -> Instance:
        return self.source.instance

    @property
    def context(self) -> tuple[Term, ...]:
        return (self.served.active, *self.served.routed) if self.served else (self.source.exists,)


@dataclass(frozen=True)
class Seed:
    """Where `guard` holds, an instance of A claims the seed of `source`."""

    instance: Instance
    served: Served | None
    guard: Term
    source: Source

    @property
    def selection(self) -> tuple[Term, ...]:
        return (self.guard, *self.source.instance.indices)


@dataclass(frozen=True)
class Partner:
    """If `same_law` holds, the shared seed makes `agreement` hold."""

    seed: Seed
    same_law: Term
    agreement: Term
    plain: bool = True  # the values are equal, not negated or shifted


@dataclass(frozen=True)
class Pairing:
    """The guards of the partners exclude each other. Where none holds, the slot has a seed of its own."""

    slot: Slot
    partners: tuple[Partner, ...] = ()
    summed: bool = False


@dataclass(frozen=True)
class Summing:
    """The compiler's coins that one handler sums out, and the families of what remains in its fields."""

    seeds: tuple[Seed, ...]
    remaining: tuple[Family, ...]


@dataclass(frozen=True)
class Coupling:
    routing: Routing = field(compare=False)
    sources: Sources = field(compare=False)
    pairings: tuple[Pairing, ...] = ()
    summings: tuple[Summing, ...] = ()

    @cached_property
    def partners(self) -> list[Seed]:
        return [partner.seed for pairing in self.pairings for partner in pairing.partners]

    @cached_property
    def summed(self) -> list[Seed]:
        return [seed for summing in self.summings for seed in summing.seeds]

    def selectors(self, seed: Seed) -> set[Family]:
        return set(self.sources.families(seed.selection))

    def is_unbiased(self) -> bool:
        """No selection looks at a family that is selected from, or at an answer, which might."""
        seeds = self.partners + self.summed
        looked_at = {family for seed in seeds for family in self.selectors(seed)}
        selected = {seed.source.family for seed in seeds if self.selectors(seed)}
        return not looked_at & {*selected, ANSWERS}

    def sums_are_independent(self) -> bool:
        """What a sum holds fixed, and which coins it sums, depend on no summed coin and on no answer."""
        summed = {seed.source.family for seed in self.summed}
        steered = {seed.source.family for seed in self.partners if self.selectors(seed) & summed}
        fixed = {family for summing in self.summings for family in summing.remaining}
        fixed |= {family for seed in self.summed for family in self.selectors(seed)}
        return not fixed & {*summed, *steered, ANSWERS}

    def facts_about(self, terms: Iterable[Term], until: Time | None = None) -> tuple[Universal, ...]:
        """That the values of A which these terms depend on equal their partners', or do so before a time."""
        families, solver = self.sources.families(terms), self.routing.solver
        facts = []
        for pairing in self.pairings:
            slot = pairing.slot
            if pairing.partners and slot.source.family in families:
                general = solver.instance(slot.instance.step, QUANTIFIED)
                names = dict(zip(slot.instance.variables, general.indices, strict=True))
                agreed = (implies(partner.seed.guard, partner.agreement) for partner in pairing.partners)
                active, *routed = slot.context
                formula = substitute(implies(active, conjunction(*routed, *agreed)), names)
                if until:
                    made = solver.made_at(general.step, slot.source.values[0].name)
                    formula = implies(before(solver.time(general, made), until), formula)
                facts += [
                    Universal(general.variables, formula, substitute(v, names)) for v in slot.source.values
                ]
        return tuple(facts)

    def demand(
        self,
        what: str,
        served: Served | None,
        instance: Instance,
        conclusion: Term,
        until: Time | None = None,
    ) -> Demand:
        """A goal about one instance of A, in which the answers and the pairings hold."""
        routing = self.routing
        context = (
            (*routing.together(served), *served.answered) if served else (routing.solver.exists(instance),)
        )
        facts = (*routing.run_facts, *routing.answer_facts, *self.facts_about([conclusion], until))
        span = served.handler.span if served else routing.setting.reduction.span
        return Demand(what, (*routing.setting.in_class, *context), conclusion, facts, (instance,), span=span)

    def equal_laws(self, pairing: Pairing) -> Demand:
        slot, solver = pairing.slot, self.routing.solver
        name = slot.source.values[0].name
        now = solver.time(slot.instance, solver.made_at(slot.instance.step, name))
        laws = conjunction(*(implies(partner.seed.guard, partner.same_law) for partner in pairing.partners))
        what = f"{said_instance(slot.instance)}.{name} has the law of its partner"
        return self.demand(what, slot.served, slot.instance, laws, now)

    def distinct(self, new: Iterable[Seed]) -> Iterator[Demand]:
        """The `new` seeds, which are already in the coupling, clash with none, nor with themselves."""
        others = self.partners + self.summed
        for seed in new:
            for other in others:
                if other.source.family == seed.source.family:
                    yield self._apart(seed, other)
            others = [other for other in others if other is not seed]

    def _apart(self, seed: Seed, other: Seed) -> Demand:
        routing = self.routing
        second = routing.solver.instance(other.instance.step, "'")
        names = dict(zip(other.instance.variables, second.indices, strict=True))
        guard, *indices = (substitute(term, names) for term in other.selection)
        group = [routing.served(s.number, tag) for s, tag in ((seed.served, ""), (other.served, "'")) if s]
        itself = same(seed.instance.indices, second.indices) if seed is other else FALSE
        clash = conjunction(
            seed.guard, guard, same(seed.source.instance.indices, tuple(indices)), negation(itself)
        )
        exist = map(routing.solver.exists, (seed.instance, second))
        steps = " and ".join(dict.fromkeys(f"`{s.instance.step}`" for s in (seed, other)))
        return Demand(
            f"no two draws or coins of {steps} come from the same instance of `{seed.source.instance.step}`",
            (*routing.setting.in_class, *exist, *routing.together(*group)),
            negation(clash) if clash != FALSE else TRUE,
            routing.run_facts,
            (seed.instance, second),
            span=seed.served.handler.span if seed.served else routing.setting.reduction.span,
        )

    def with_pairing(self, pairing: Pairing) -> Coupling:
        return replace(self, pairings=(*self.pairings, pairing))
