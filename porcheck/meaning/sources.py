"""The draws and coins behind the values of a run, and which families depend on which."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from porcheck.kernel.formulas import conjunction
from porcheck.kernel.terms import Over, StepValue, Term, subterms
from porcheck.kernel.theorem import require
from porcheck.language.paradigms import Random, Statement, introduced, terms_of
from porcheck.meaning.goals import is_whole
from porcheck.meaning.labels import is_of_a_run
from porcheck.meaning.routing import Routing
from porcheck.meaning.side import Instance, Party, instance_of
from porcheck.meaning.unfolding import END

Family = StepValue  # a statement over all its instances: its first value, with no indices
ANSWERS = Family("any choice", step=f"{Party.REDUCED}.")  # An answer or a pick can depend on anything.


@dataclass(frozen=True)
class Source:
    """One draw or coin, at one instance."""

    instance: Instance
    statement: Random
    law: tuple[Term, ...]
    exists: Term
    values: tuple[StepValue, ...]
    family: Family


class Sources:
    def __init__(self, routing: Routing) -> None:
        self.routing = routing
        self._known: dict[StepValue, Source | None] = {}

    def of(self, value: StepValue) -> Source | None:
        """None for a choice. It rejects a value that no run has."""
        if value not in self._known:
            self._known[value] = self._find(value, instance_of(value))
        return self._known[value]

    def _find(self, value: StepValue, instance: Instance) -> Source | None:
        lines: Sequence[Statement]
        if instance.handler is None:
            side, served = self.routing.sides[instance.party], None
            lines, exists = side.paradigm.steps[instance.step].body, side.exists(instance)
        else:
            at = Instance(Party.SOLVER, instance.step, value.args)
            served = self.routing.served(instance.handler, instance=at)
            lines, exists = served.handler.privates if served.handler.step == at.step else (), served.active
        found = [line for line in lines if value in map(instance.value, introduced(line))]
        require(found, "no run has such a value")
        exists = conjunction(exists, is_whole(*value.args))
        if not isinstance(line := found[0], Random):
            return None
        law = served.terms(terms_of(line)) if served else side.terms(terms_of(line), instance)
        values = tuple(map(instance.value, introduced(line)))
        return Source(instance, line, law, exists, values, replace(values[0], args=()))

    def families(self, terms: Iterable[Term]) -> set[Family]:
        """The families that the terms depend on, through laws too."""
        found, waiting = set(), list(self._direct(terms))
        while waiting:
            if (family := waiting.pop()) not in found:
                found.add(family)
                waiting += self._parents(family) if family != ANSWERS else ()
        return found

    def _direct(self, terms: Iterable[Term]) -> Iterator[Family]:
        """Only the choices of this run of the solver may be thought of as fixed."""
        runs, steps = self.routing.setting.runs, self.routing.solver.paradigm.steps
        for part in subterms(*terms):
            if isinstance(part, StepValue):
                source, at = self.of(part), instance_of(part)
                is_choice = at.party == Party.SOLVER and part.name in steps[at.step].choices
                is_apart = runs and at.party != Party.REDUCED and at.step != END and part.args[0] != runs.var
                yield from [source.family] if source else []
                yield from [ANSWERS] if is_apart or not (source or is_choice) else []
            elif is_of_a_run(part) or (runs and isinstance(part, Over) and part.var == runs.var):
                yield ANSWERS

    def _parents(self, family: Family) -> Iterator[Family]:
        """What the law at any instance depends on."""
        owner = instance_of(family)
        side = self.routing.sides.get(owner.party, self.routing.solver)
        source = self.of(replace(family, args=side.instance(owner.step).indices))
        return self._direct(source.law if source else ())
