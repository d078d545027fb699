"""Makes the choices that the goals of a paradigm or a reduction depend on, and proves those goals."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from porcheck.check.accept import Data
from porcheck.couplings.counts import ceilings, closed_form
from porcheck.couplings.proving import Result, discharge
from porcheck.couplings.search import CouplingSearch
from porcheck.kernel.terms import FALSE, MEMORY, Term
from porcheck.language.paradigms import Paradigm
from porcheck.language.reductions import Reduction
from porcheck.meaning import admissibility, causality, memory, reductions, well_formed
from porcheck.meaning.labels import Context, Labelled
from porcheck.meaning.mixtures import with_mixtures_split
from porcheck.meaning.routing import Counts, Routing
from porcheck.meaning.scopes import breaches
from porcheck.meaning.setting import Setting
from porcheck.meaning.side import Side
from porcheck.prover.logic.blind_spots import needs_calculus
from porcheck.prover.prove import Prover, Reach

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


def data_of(result: Result) -> Data:
    return {
        "theorems": tuple(dict.fromkeys(p.theorem for p in result.proofs)),
        "choices": dict(result.choices),
    }


def prove_paradigm(paradigm: Paradigm, prover: Prover) -> Result:
    side, given = reductions.on_its_own(paradigm)
    result = discharge(well_formed.givens_defined(side.given, side.inherited, prover.catalog), prover)
    return result + _well_formed([side], given, prover)


def _well_formed(sides: Iterable[Side], given: Context, prover: Prover) -> Result:
    result = Result()
    chosen: dict[str, dict[str, Term]] = {}
    for side in sides:
        result += discharge(well_formed.terms_defined(side, given, prover.catalog), prover)
        cost, chosen[side.party.value] = discharge(well_formed.cost(side, given, {}), prover), {}
        if cost.gaps and (tops := ceilings(side)):
            bounded = discharge(well_formed.cost(side, given, tops), prover)
            if not bounded.gaps:
                cost, chosen[side.party.value] = bounded, tops
        result += cost
    return result.choosing(ceilings=chosen)


class Obligations:
    """All eight of one reduction, each proved only when asked for."""

    def __init__(self, reduction: Reduction, prover: Prover) -> None:
        self.setting, self._prover = Setting(reduction, prover.catalog), prover
        self.routing = Routing(self.setting, Counts(self._proved_form))
        self._breached = {obligation for obligation, _, _ in breaches(reduction)}
        self._forms = Result()
        self._coupled: dict[Reach, tuple[Result, Result | None]] = {}

    def _proved_form(self, count: Term) -> Term:
        form = closed_form(count)
        result = discharge([reductions.has_form(count, form)], self._prover, calculus=False)
        if result.gaps:
            return count
        self._forms += result
        return form

    def data(self, results: Iterable[Result]) -> Data:
        """`results` must be those of all eight."""
        whole = sum(results, Result()) + self._forms
        forms = tuple((count, form) for count, form in self.routing.counts.forms.items() if form != count)
        return data_of(whole.choosing(counts=forms))

    def result(self, name: str) -> Result | None:
        """None if the obligation has a breach of scope, or cannot be stated because of another."""
        if self._breached & {name, *PREREQUISITES[name]}:
            return None
        match name:
            case "embedding":
                return self._discharge(reductions.embedding(self.setting))
            case "compiler.independence":
                return Result()
            case "overhead":
                return None if "compiler.independence" in self._breached else self._overhead()
            case "threshold.regime":
                return self._discharge(reductions.regime(self.setting))
            case "compiler.causality":
                return self._discharge(causality.goals(self.routing))
            case "compiler.admissibility":
                return self._admissibility()
        if self._prover.reach not in self._coupled:
            self._coupled[self._prover.reach] = self._couple()
        law, transfer = self._coupled[self._prover.reach]
        return law if name == "compiler.law" else transfer

    def _discharge(self, *goals: Iterable[Labelled]) -> Result:
        return discharge(chain(*goals), self._prover)

    def _overhead(self) -> Result:
        setting = self.setting
        result = self._discharge(
            well_formed.givens_defined(setting.given, setting.arguments, setting.catalog)
        )
        result += _well_formed(reductions.unmapped(setting), setting.at_parameters, self._prover)
        return result + self._discharge(reductions.cap(setting), reductions.bound_instances(self.routing))

    def _admissibility(self) -> Result:
        setting, routing = self.setting, self.routing
        names = [attribute.name for attribute in admissibility.attributes(setting)]
        counted = any(MEMORY in condition.free_variables for condition in setting.reduced.paradigm.learners)
        nothing = (
            counted and not discharge(memory.nothing_is_held(routing), self._prover, calculus=False).gaps
        )

        def keeping(kept: list[str]) -> Result:
            return self._discharge(admissibility.in_class(routing, kept, nothing)).choosing(
                holds_nothing=nothing
            )

        if names and not (identity := self._discharge([admissibility.identity(setting)])).gaps:
            return (identity + keeping(names)).choosing(identity=True, kept=())
        kept = [
            name for name in names if any(name == attribute.name for attribute in setting.reduction.keeps)
        ]
        result = keeping(kept)
        for name in list(kept) if not result.gaps else ():
            others = [other for other in kept if other != name]
            if not (without := keeping(others)).gaps:
                kept, result = others, without
        return result.choosing(identity=False, kept=tuple(kept))

    def _couple(self) -> tuple[Result, Result | None]:
        """The law and the transfer, under one coupling: the first that meets both, or else the law."""
        basics = self._discharge(reductions.covered(self.routing), reductions.handlers_defined(self.routing))
        if basics.gaps:
            return basics, None
        can_transfer = "threshold.regime" not in self._breached
        first: tuple[Result, Result | None] | None = None
        gaps: tuple[Labelled, ...] = ()
        for search, split in self._searches():
            for draft, proved in islice(search.couplings(), _MAX_COUPLINGS):
                carried = self._discharge(reductions.transfer(draft.coupling)) if can_transfer else None
                both = (basics + proved).choosing(coupling=draft.table(split)), carried
                if carried is None or not carried.gaps:
                    return both
                first = first or both
            if first:
                return first
            gaps = gaps or search.gaps
        return Result(
            gaps=gaps or (self.setting.in_environment.goal("bias", FALSE, self.setting.reduction),)
        ), None

    def _searches(self) -> Iterator[tuple[CouplingSearch, bool]]:
        for routing in dict.fromkeys((self.routing, with_mixtures_split(self.routing))):
            # Calculus is slow to fail, and most guesses at a partner do fail.
            search, split = CouplingSearch(routing, self._prover, calculus=False), routing is not self.routing
            yield search, split
            if needs_calculus(t for gap in search.gaps for t in (*gap.goal.hypotheses, gap.goal.conclusion)):
                yield CouplingSearch(routing, self._prover, calculus=True), split
