"""The draws and coins behind the values of a run, and which families depend on which."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from porcheck.kernel.terms import Number, StepValue, Term, subterms
from porcheck.language.linear import folded
from porcheck.language.paradigms import Coin, Draw, Random, Uniform, introduced, terms_of
from porcheck.meaning.routing import Routing
from porcheck.meaning.side import Instance, instance_of

Family = tuple[str, str]  # the side and step, and the first name that the statement introduces
# Stands for any choice of B: its answer can depend on anything.
ANSWERS: Family = ("", "")
_MAX_OUTCOMES = 8


@dataclass(frozen=True)
class Source:
    """One draw or coin, at one instance."""

    instance: Instance
    statement: Random
    law: tuple[Term, ...]
    exists: Term

    @property
    def values(self) -> tuple[StepValue, ...]:
        return tuple(map(self.instance.value, introduced(self.statement)))

    @property
    def family(self) -> Family:
        return self.values[0].step, self.values[0].name

    @property
    def kind(self) -> str:
        """Draws of one kind can be partners, and so can any two coins."""
        return str(self.values[0].type) if isinstance(self.statement, Draw) else "coin"

    @property
    def outcomes(self) -> list[tuple[bool | int, Term]] | None:
        """Each value with its probability, for a coin that has few."""
        if isinstance(self.statement, Coin):
            return [(True, self.law[0]), (False, 1 - self.law[0])]
        low, high = map(folded, self.law) if isinstance(self.statement, Uniform) else (None, None)
        if (
            isinstance(low, Number)
            and isinstance(high, Number)
            and 0 <= high.value - low.value < _MAX_OUTCOMES
        ):
            values = range(int(low.value), int(high.value) + 1)
            return [(value, Number(1 / (high.value - low.value + 1))) for value in values]
        return None


def values_in(*terms: Term) -> Iterator[StepValue]:
    return (part for part in subterms(*terms) if isinstance(part, StepValue))


class Sources:
    def __init__(self, routing: Routing) -> None:
        self._routing = routing
        self._known: dict[StepValue, Source | None] = {}
        self._parents: dict[Family, list[Family]] = {}

    def of(self, value: StepValue) -> Source | None:
        """None for a choice."""
        if value not in self._known:
            self._known[value] = self._find(value)
        return self._known[value]

    def _find(self, value: StepValue) -> Source | None:
        instance, routing = instance_of(value), self._routing
        if instance.handler is not None:
            at = Instance(routing.solver.party, instance.step, instance.indices)
            served = routing.served(instance.handler, instance=at)
            line = next(p for p in served.handler.privates if value.name in (v.name for v in introduced(p)))
            return Source(instance, line, served.terms(terms_of(line)), served.active)
        side = routing.solver if instance.party == routing.solver.party else routing.reduced
        statement = side.paradigm.steps[instance.step].body[side.made_at(instance.step, value.name)]
        if not isinstance(statement, Random):
            return None
        return Source(instance, statement, side.terms(terms_of(statement), instance), side.exists(instance))

    def families(self, terms: Iterable[Term]) -> list[Family]:
        """The families that the terms depend on, through laws too; ANSWERS stands for B's choices."""
        found = dict.fromkeys(self._direct(terms))
        waiting = list(found)
        while waiting:
            new = [family for family in self._parents.get(waiting.pop(), ()) if family not in found]
            found.update(dict.fromkeys(new))
            waiting += new
        return list(found)

    def _direct(self, terms: Iterable[Term]) -> Iterator[Family]:
        for value in values_in(*terms):
            if source := self.of(value):
                if source.family not in self._parents:
                    self._parents[source.family] = []  # a law may use its own family at an earlier instance
                    self._parents[source.family] = list(self._direct(self._anywhere(source).law))
                yield source.family
            elif instance_of(value).party == self._routing.reduced.party:
                yield ANSWERS

    def _anywhere(self, source: Source) -> Source:
        """The same statement at any instance, so that its law shows all that the family depends on."""
        instance, routing = source.instance, self._routing
        side = routing.reduced if instance.party == routing.reduced.party else routing.solver
        general = Instance(
            instance.party, instance.step, side.instance(instance.step).indices, instance.handler
        )
        found = self.of(general.value(introduced(source.statement)[0]))
        assert found
        return found
