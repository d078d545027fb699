"""Tries partners in A's time order, and proves each goal as soon as the partners that it needs are chosen."""

from collections.abc import Iterator

from porcheck.kernel.formulas import equal
from porcheck.kernel.terms import Term
from porcheck.language.paradigms import Random, introduced
from porcheck.meaning.objectives import coordinates
from porcheck.meaning.routing import Routing, Served
from porcheck.obligations.coupling.candidates import Candidates
from porcheck.obligations.coupling.pairings import Coupling, Pairing, Slot
from porcheck.obligations.coupling.sources import Sources, values_in
from porcheck.obligations.coupling.summing import summable, summings
from porcheck.obligations.demands import Demand, Result, discharge
from porcheck.prover.prove import Prover
from porcheck.prover.wording import said_instance

_MAX_GOALS = 150
_MAX_NODES = 2000


class Search:
    """After a search, `gaps` holds the goals that stopped the attempts that got furthest."""

    def __init__(self, routing: Routing, session: Prover, calculus: bool) -> None:
        self._routing, self._session, self._calculus = routing, session, calculus
        self._sources = Sources(routing)
        self._summable = summable(routing.solver, self._sources)
        self._fields = {served: self._wanted(served) for served in routing.all_served()}
        self._slots = list(self._needed_slots())
        candidates = Candidates(routing, self._sources)
        self._options = [candidates.pairings(slot) for slot in self._slots]
        self._last_goal, self._nodes = session.asked + _MAX_GOALS, 0
        self._stopped: dict[Demand, int] = {}

    @property
    def gaps(self) -> tuple[Demand, ...]:
        return tuple(sorted(self._stopped, key=lambda demand: -self._stopped[demand]))

    def couplings(self) -> Iterator[tuple[Coupling, Result]]:
        return self._extend(Coupling(self._routing, self._sources), Result())

    def _wanted(self, served: Served) -> dict[str, Term]:
        solver = self._routing.solver
        fields = solver.paradigm.steps[served.instance.step].fields
        return {name: solver.term(value, served.instance) for name, value in fields.items()}

    def _needed_slots(self) -> Iterator[Slot]:
        solver = self._routing.solver
        terms = [term for fields in self._fields.values() for term in fields.values()]
        needed = self._sources.families([*terms, *(coordinate.term for coordinate in coordinates(solver))])
        for name, step in solver.paradigm.steps.items():
            group: list[Served | None] = [served for served in self._fields if served.instance.step == name]
            for served in group or [None]:
                for line in (line for line in step.body if isinstance(line, Random)):
                    source = self._sources.of(solver.instance(name).value(introduced(line)[0]))
                    if source and source.family in needed:
                        yield Slot(source, served)

    def _ready_at(self, terms: list[Term], served: Served | None, at_least: int = 0) -> int:
        """How many slots must be settled before a goal about these terms of A can be stated."""
        families = self._sources.families(terms)
        # Another handler's slots matter only to a term that looks beyond its own instance.
        local = served and all(value.args == served.instance.indices for value in values_in(*terms))
        return max(
            [at_least]
            + [
                number
                for number, slot in enumerate(self._slots, 1)
                if slot.source.family in families
                and not (
                    local
                    and served
                    and slot.served is not served
                    and slot.instance.step == served.instance.step
                )
            ]
        )

    def _extend(self, coupling: Coupling, proved: Result) -> Iterator[tuple[Coupling, Result]]:
        self._nodes += 1
        if self._nodes > _MAX_NODES or self._session.asked > self._last_goal or not coupling.is_unbiased():
            return
        settled = len(coupling.pairings)
        result = self._attempt(self._due(coupling), settled)
        if result is None:
            return
        for summed, sums in self._summed(coupling, list(self._fields)):
            if settled == len(self._slots):
                if summed.is_unbiased() and summed.sums_are_independent():
                    yield summed, proved + result + sums
                continue
            for pairing in self._choices(summed, settled):
                yield from self._extend(summed.with_pairing(pairing), proved + result + sums)

    def _choices(self, coupling: Coupling, number: int) -> Iterator[Pairing]:
        slot = self._slots[number]
        can_sum = slot.served is not None and slot.source.family in self._summable
        # The summable coins of one instance go together, since the law of one may use another.
        siblings = [
            p.summed
            for p in coupling.pairings
            if p.slot.served is slot.served and p.slot.source.family in self._summable
        ]
        if not (can_sum and any(siblings)):
            yield from self._options[number]
            yield Pairing(slot)
        if can_sum and all(siblings):
            yield Pairing(slot, summed=True)

    def _due(self, coupling: Coupling) -> Iterator[Demand]:
        settled = len(coupling.pairings)
        for number, pairing in enumerate(coupling.pairings, 1):
            if self._ready_at(list(pairing.slot.source.law), None, number) == settled:
                yield coupling.equal_laws(pairing)
        if coupling.pairings:
            yield from coupling.distinct(partner.seed for partner in coupling.pairings[-1].partners)
        for served, fields in self._fields.items():
            for name, wanted in fields.items():
                if self._ready_at([wanted], served) == settled and name not in self._summed_fields(
                    coupling, served
                ):
                    what = (
                        f"the field `{name}` of {said_instance(served.instance)} has the law of the protocol"
                    )
                    agrees = equal(wanted, served.term(served.handler.fields[name]))
                    yield coupling.demand(what, served, served.instance, agrees)

    def _summed_fields(self, coupling: Coupling, served: Served) -> list[str]:
        coins = {p.slot.source.values[0] for p in coupling.pairings if p.summed and p.slot.served is served}
        return [
            name for name, wanted in self._fields[served].items() if coins.intersection(values_in(wanted))
        ]

    def _summed(self, coupling: Coupling, waiting: list[Served]) -> Iterator[tuple[Coupling, Result]]:
        """Adds the sums of the handlers whose fields have just been settled."""
        if not waiting:
            yield coupling, Result()
            return
        served, settled = waiting[0], len(coupling.pairings)
        fields = self._summed_fields(coupling, served)
        if not fields or self._ready_at(list(self._fields[served].values()), served) != settled:
            yield from self._summed(coupling, waiting[1:])
            return
        for summed, demand in summings(coupling, served, fields):
            if summed.is_unbiased() and summed.sums_are_independent():
                result = self._attempt(
                    iter([demand, *summed.distinct(summed.summings[-1].seeds)]), settled + 1
                )
                if result is not None:
                    yield from ((final, result + more) for final, more in self._summed(summed, waiting[1:]))

    def _attempt(self, demands: Iterator[Demand], progress: int) -> Result | None:
        result = Result()
        for number, demand in enumerate(demands):
            result += discharge([demand], self._session, self._calculus)
            if result.gaps:
                # A clash of partners is the likeliest real fault, so later kinds of goal do not outrank it.
                self._stopped.setdefault(demand, 2 * progress + (len(demand.instances) > 1 or number > 0))
                return None
        return result
