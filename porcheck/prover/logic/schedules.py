"""The running totals of a schedule, which rise from 0 to the whole."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from porcheck.kernel.formulas import at_most, conjunction, equal, implies
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import ONE, ZERO, Call, Over, Role, Term, Var
from porcheck.kernel.theorem import Theorem
from porcheck.meaning.goals import schedule_law
from porcheck.prover.derived import unused
from porcheck.prover.logic.reasons import Argument, Known, argued, instance_of, parts_of


@dataclass(frozen=True)
class Split:
    """One division of a whole into parts. Outside 1..parts, where a part is undefined, it counts as 0."""

    name: str
    parts: Term
    whole: Term

    @staticmethod
    def of(term: Term, schedules: Container[str]) -> "tuple[Split, Term] | None":
        """If the term is a part or a running total, its split and its last index."""
        match term:
            case Call(name, args=(index, parts, whole)) if name in schedules:
                return Split(name, parts, whole), index
            case Over("sum", var, low, high, Call(name, args=(index, parts, whole))) if name in schedules:
                if (low, index) == (ONE, var) and var not in (*parts.free_variables, *whole.free_variables):
                    return Split(name, parts, whole), high
        return None

    def part(self, index: Term) -> Term:
        return Call(self.name, Type.NAT, (index, self.parts, self.whole))

    def up_to(self, last: Term) -> Over:
        var = unused(Var("k", Type.INT, Role.BOUND), self.parts, self.whole)
        return Over("sum", var, ONE, last, self.part(var))

    def facts(self, ends: Sequence[Term]) -> Iterator[Known]:
        possible = conjunction(at_most(1, self.parts), at_most(0, self.whole))
        for end in ends:
            total = self.up_to(end)
            yield argued(implies(possible, at_most(total, self.whole)), partial(self._within, end))
            yield argued(implies(at_most(end, 0), equal(total, 0)), partial(self._empty, end))
            full = implies(conjunction(possible, at_most(self.parts, end)), equal(total, self.whole))
            yield argued(full, partial(self._full, end))
            for other in (other for other in ends if other != end):
                earlier = self.up_to(other)
                rises = implies(at_most(other, end), at_most(earlier, total))
                yield argued(rises, partial(self._rises, other, end))
                steps = implies(equal(other + 1, end), equal(total, earlier + self.part(end)))
                yield argued(steps, partial(self.step, end))

    def step(self, end: Term, argument: Argument) -> None:
        """A running total is the one before and its last part."""
        argument.axiom("sum_last", **parts_of(self.up_to(end)))
        argument.add(self._law(end))
        self._empty(end, argument)
        self._empty(end - 1, argument)

    def _law(self, index: Term) -> Theorem:
        return instance_of(schedule_law(self.name), (self.parts, self.whole, index)).prove()

    def _empty(self, end: Term, argument: Argument) -> None:
        argument.axiom("sum_empty", **parts_of(self.up_to(end)))

    def _rises(self, earlier: Term, end: Term, argument: Argument) -> None:
        values = parts_of(self.up_to(end))
        argument.axiom("sum_within", **values, i=1, k=earlier, g=values["f"])

    def _full(self, end: Term, argument: Argument) -> None:
        total = self.up_to(end)
        argument.axiom("sum_split", **parts_of(total), k=self.parts)
        rest = {**parts_of(total), "m": self.parts + 1}
        (index,) = argument.axiom("sum_equal", **rest, g=(total.var, ZERO))
        argument.axiom("sum_constant", m=self.parts + 1, n=end, c=0)
        argument.add(self._law(index))

    def _within(self, end: Term, argument: Argument) -> None:
        self._full(end, argument)
        self._rises(end, self.parts, argument)
