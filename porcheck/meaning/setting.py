"""What all the obligations of one reduction share: its two sides, and what may be taken for granted."""

from dataclasses import replace
from functools import cached_property

from porcheck.kernel.formulas import added, less
from porcheck.kernel.terms import BUDGET, DELTA, ONE, ZERO, Role, Term, Var, substitute, subterms
from porcheck.language.paradigms import Paradigm
from porcheck.language.reductions import Reduction
from porcheck.language.theory import Catalog
from porcheck.meaning.definedness import defined
from porcheck.meaning.labels import Context
from porcheck.meaning.side import Party
from porcheck.meaning.unfolding import Transparent


class Setting:
    """The solver's side runs in the embedded environment; the reduced side, at the mapped thresholds."""

    def __init__(self, reduction: Reduction, catalog: Catalog, paradigms: tuple[Paradigm, ...] = ()) -> None:
        """`paradigms`, B and then A, may stand in for the declared ones if their runs have the same law."""
        self.reduction, self.catalog = reduction, catalog
        factor, extra = reduction.overhead
        self.allowance = added((BUDGET if factor == ONE else factor * BUDGET, extra))
        self.cap = reduction.budget or self.allowance
        b, a = paradigms or (catalog.paradigms[use.name] for use in (reduction.reduced, reduction.solver))
        maps = {Role.THRESHOLD: reduction.threshold}
        self.runs, self.embed = reduction.runs, reduction.embed
        if runs := reduction.runs:  # Its name is set aside, since an index of A may have the same.
            self.runs = replace(runs, var=(run := replace(runs.var, name=runs.var.name + "#run")))
            self.embed = tuple(
                e if runs.var in e.indices else replace(e, value=substitute(e.value, {runs.var: run}))
                for e in self.embed
            )
        self.solver = Transparent(Party.SOLVER, a, reduction.solver.args, BUDGET, {Role.UNKNOWN: self.embed})
        self.reduced = Transparent(Party.REDUCED, b, reduction.reduced.args, self.cap, maps)
        self.idle = Transparent(Party.REDUCED, b, reduction.reduced.args, ZERO, maps)
        named = DELTA in subterms(*reduction.given, *(entry.value for entry in reduction.threshold))
        has_delta = not a.is_expected and (named or reduction.confidence or b.is_expected)
        of_delta = (less(0, DELTA), less(DELTA, 1)) if has_delta else ()
        self.given = (*of_delta, *reduction.given, *self.reduced.given, *self.solver.given)
        self.in_class = (*self.given, *self.reduced.terms(b.require))  # the environment is in B's class
        self.regime, self.learners = self.solver.terms(a.regime), self.solver.terms(a.learners)
        self.sizes: tuple[Var, ...] = tuple(p for p in reduction.parameters if p.type.is_integer)

    @cached_property
    def arguments(self) -> tuple[Term, ...]:
        return (*self.reduced.args, *self.solver.args, *self.reduced.inherited, *self.solver.inherited)

    @cached_property
    def at_parameters(self) -> Context:
        return Context().meeting(*self.given).knowing(*map(defined, self.arguments))

    @cached_property
    def in_environment(self) -> Context:
        context = self.at_parameters.meeting(*self.in_class[len(self.given) :])
        return context.knowing(defined(self.cap), defined(self.allowance))
