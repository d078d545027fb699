"""A paradigm's objective as one condition on a run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from porcheck.kernel.formulas import at_most, conjunction, implies
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import TRUE, Item, Over, Role, Term, Var
from porcheck.language.paradigms import Objective, Range
from porcheck.meaning.definedness import EMPTY_MEAN, defined
from porcheck.meaning.side import Side


@dataclass(frozen=True)
class Coordinate:
    """`term <= threshold`, for each index of `range` if there is one."""

    term: Term
    threshold: Term
    range: Range | None

    def for_all(self, condition: Term) -> Term:
        over = self.range
        return Over("all", over.var, over.low, over.high, condition) if over else condition

    @property
    def has_no_empty_mean(self) -> Term:
        return defined(self.term, wanted=lambda condition: condition.fault == EMPTY_MEAN)

    @property
    def has_values(self) -> Term:
        """What the goals of well-formedness show."""
        fine = conjunction(defined(self.threshold), implies(self.has_no_empty_mean, defined(self.term)))
        return TRUE if fine == TRUE else self.for_all(fine)

    @property
    def met(self) -> Term:
        return self.for_all(conjunction(self.has_no_empty_mean, at_most(self.term, self.threshold)))


def threshold_of(objective: Objective) -> Term:
    if objective.indexed and objective.range:
        return Item(objective.threshold, Type.REAL, (objective.range.var,), Role.THRESHOLD)
    return Var(objective.threshold, Type.REAL, Role.THRESHOLD)


def coordinates(side: Side, values: Mapping[Var, Term] | None = None) -> Iterator[Coordinate]:
    for objective in side.paradigm.objectives:
        over = objective.range
        if over:
            over = replace(over, low=side.term(over.low), high=side.term(over.high))
        term, threshold = (side.term(t, values=values) for t in (objective.term, threshold_of(objective)))
        yield Coordinate(term, threshold, over)
