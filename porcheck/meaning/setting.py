"""What all the obligations of one reduction share: its two sides, and what may be taken for granted."""

from functools import cached_property

from porcheck.kernel.terms import BUDGET, ONE, ZERO, Role, Term, Var
from porcheck.language.paradigms import Paradigm
from porcheck.language.reductions import Reduction
from porcheck.language.theory import Catalog
from porcheck.meaning.side import Party, Side, added


class Setting:
    """The solver's side runs in the embedded environment; the reduced side, at the mapped thresholds."""

    def __init__(
        self, reduction: Reduction, catalog: Catalog, paradigms: tuple[Paradigm, Paradigm] | None = None
    ) -> None:
        """`paradigms`, B and then A, may stand in for the declared ones if their runs have the same law."""
        self.reduction, self.catalog = reduction, catalog
        factor, extra = reduction.overhead
        self.allowance = added((BUDGET if factor == ONE else factor * BUDGET, extra))
        self.cap = reduction.budget or self.allowance
        reduced, solver = paradigms or (
            catalog.paradigms[use.name] for use in (reduction.reduced, reduction.solver)
        )
        self.solver = Side(
            Party.SOLVER, solver, reduction.solver.args, BUDGET, {Role.UNKNOWN: reduction.embed}
        )
        self.reduced = Side(
            Party.REDUCED, reduced, reduction.reduced.args, self.cap, {Role.THRESHOLD: reduction.threshold}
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
        return Side(Party.REDUCED, self.reduced.paradigm, self.reduced.args, ZERO, maps)
