"""All eight obligations of one reduction, each proved at most once and only when asked for."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from porcheck.couplings.counts import closed_form
from porcheck.kernel.terms import FALSE
from porcheck.language.reductions import Reduction
from porcheck.meaning.routing import Counts, Routing
from porcheck.meaning.setting import Setting
from porcheck.obligations import admissibility, causality, embedding, law, overhead, regime, transfer
from porcheck.obligations.coupling.mixtures import with_mixtures_split
from porcheck.obligations.coupling.search import Search
from porcheck.obligations.coupling.telling import told
from porcheck.obligations.demands import Demand, Result, discharge
from porcheck.obligations.scopes import breaches
from porcheck.prover.logic.blind_spots import needs_calculus
from porcheck.prover.prove import Prover

# What each obligation's goals take for granted. Without these it has no meaning, or its proof none.
_ROUTED = ("compiler.independence", "overhead")
PREREQUISITES = {
    "embedding": (),
    "compiler.independence": (),
    "overhead": (),
    "threshold.regime": (),
    "compiler.causality": _ROUTED,
    "compiler.law": (*_ROUTED, "embedding", "compiler.causality"),
    "compiler.admissibility": (*_ROUTED, "compiler.causality"),
    "threshold.transfer": (*_ROUTED, "embedding", "compiler.causality", "compiler.law", "threshold.regime"),
}
_MAX_COUPLINGS = 12


class Obligations:
    def __init__(self, reduction: Reduction, session: Prover) -> None:
        self.setting = Setting(reduction, session.catalog)
        self._counts = Counts(closed_form)
        self.breaches = breaches(reduction)
        self._routing, self._session = Routing(self.setting, self._counts), session

    def result(self, name: str) -> Result | None:
        """None if the obligation has a breach of scope, or cannot be stated because of another."""
        if self.breaches.keys() & {name, *PREREQUISITES[name]}:
            return None
        routing, session = self._routing, self._session
        match name:
            case "embedding":
                return embedding.check(self.setting, session)
            case "compiler.independence":
                return Result().told(
                    "the compiler reads only parameters, shown fields, the solver's choices and its own coins"
                )
            case "overhead":
                return None if "compiler.independence" in self.breaches else overhead.check(routing, session)
            case "threshold.regime":
                return regime.check(self.setting, session)
            case "compiler.causality":
                return causality.check(routing, session)
            case "compiler.admissibility":
                return admissibility.check(routing, session)
            case "compiler.law":
                return self._coupled[0]
        return self._coupled[1]

    @cached_property
    def _coupled(self) -> tuple[Result, Result | None]:
        """The law and the transfer, under one coupling: the first that meets both, or else the law."""
        routing, session = self._routing, self._session
        basics = discharge([*law.covered(routing), *law.handlers_defined(routing)], session)
        if basics.gaps:
            return basics, None
        can_transfer = "threshold.regime" not in self.breaches
        first: tuple[Result, Result | None] | None = None
        gaps: tuple[Demand, ...] = ()
        for search in self._searches():
            for coupling, proved in islice(search.couplings(), _MAX_COUPLINGS):
                carried = transfer.check(coupling, session) if can_transfer else None
                both = (basics + proved).told(*told(coupling)), carried
                if carried is None or not carried.gaps:
                    return both
                first = first or both
            if first:
                return first
            gaps = gaps or search.gaps
        what, span = "the partners are selected without bias", self.setting.reduction.span
        return Result(gaps=gaps or (Demand(what, self.setting.in_class, FALSE, span=span),)), None

    def _searches(self) -> Iterator[Search]:
        setting = self.setting
        sides = setting.reduced.paradigm, setting.solver.paradigm
        split = with_mixtures_split(sides[0]), with_mixtures_split(sides[1])
        routings = [self._routing]
        if split != sides:
            routings.append(Routing(Setting(setting.reduction, setting.catalog, split), self._counts))
        for routing in routings:
            # Calculus is slow to fail, and most guesses at a partner do fail.
            search = Search(routing, self._session, calculus=False)
            yield search
            if needs_calculus(term for gap in search.gaps for term in (*gap.hypotheses, gap.conclusion)):
                yield Search(routing, self._session, calculus=True)
