"""What all the obligations of one reduction share: its two sides, and what may be taken for granted."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from porcheck.kernel.formulas import between
from porcheck.kernel.terms import BUDGET, ZERO, Role, Term, Var
from porcheck.language.paradigms import Assignment, Paradigm
from porcheck.language.reductions import Reduction
from porcheck.language.theory import Catalog
from porcheck.meaning.definedness import schedule_conditions
from porcheck.obligations.demands import Demand, is_defined
from porcheck.obligations.side import Side
from porcheck.prover.logic.linear import folded


class Setting:
    """The solver's side runs in the embedded environment; the reduced side, at the mapped thresholds."""

    def __init__(
        self, reduction: Reduction, catalog: Catalog, paradigms: tuple[Paradigm, Paradigm] | None = None
    ) -> None:
        """`paradigms`, B and then A, may stand in for the declared ones if their runs have the same law."""
        self.reduction, self.catalog = reduction, catalog
        factor, extra = reduction.overhead
        self.allowance = factor * BUDGET + extra
        self.cap = reduction.budget or self.allowance
        reduced, solver = paradigms or (
            catalog.paradigms[use.name] for use in (reduction.reduced, reduction.solver)
        )
        self.solver = Side("A", solver, reduction.solver.args, BUDGET, {Role.UNKNOWN: reduction.embed})
        self.reduced = Side(
            "B", reduced, reduction.reduced.args, folded(self.cap), {Role.THRESHOLD: reduction.threshold}
        )

    @cached_property
    def given(self) -> tuple[Term, ...]:
        return (*self.reduction.given, *self.reduced.given, *self.solver.given)

    @cached_property
    def in_class(self) -> tuple[Term, ...]:
        """The givens, and that the environment is in B's class."""
        return (*self.given, *self.reduced.terms(self.reduced.paradigm.require))

    @cached_property
    def regime(self) -> tuple[Term, ...]:
        return self.solver.terms(self.solver.paradigm.regime)

    @cached_property
    def sizes(self) -> tuple[Var, ...]:
        return tuple(parameter for parameter in self.reduction.parameters if parameter.type.is_integer)

    @cached_property
    def learners(self) -> tuple[Term, ...]:
        return self.solver.terms(self.solver.paradigm.learners)

    @cached_property
    def idle(self) -> Side:
        """The reduced side at budget 0."""
        maps = {Role.THRESHOLD: self.reduction.threshold}
        return Side("B", self.reduced.paradigm, self.reduced.args, ZERO, maps)

    def map_defined(
        self, assignments: tuple[Assignment, ...], role: Role, hypotheses: tuple[Term, ...]
    ) -> Iterator[Demand]:
        """The embedding (for UNKNOWN) or the threshold map has a value at each index of its target."""
        source, target = (self.reduced, self.solver) if role == Role.UNKNOWN else (self.solver, self.reduced)

        def extra(term: Term) -> Iterable[tuple[Term, str]]:
            return (*schedule_conditions(term, self.catalog), *source.in_range(term))

        for assignment in assignments:
            pairs = zip(assignment.indices, target.shape(role, assignment.name), strict=True)
            in_range = tuple(between(low, index, high) for index, (low, high) in pairs)
            what = f"the value of `{assignment.name}` is defined and in range"
            yield Demand(
                what, hypotheses + in_range, is_defined(extra, assignment.value), span=assignment.span
            )
