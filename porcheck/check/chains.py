"""Chains of proved reductions (Proposition 3.10).

A chain states: for all values of its variables at which `given` holds, `reduced <= solver` at `overhead`,
under `assumes`. Every operation here keeps that true: it only adds a link or substitutes for a variable, and
it records as a condition whatever that step needs.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cached_property
from typing import Any

from porcheck.check.algebra import Map, fresh, simplified, through, variables_of
from porcheck.check.conditions import Conditions, Values, instantiated, solved, spelled_out
from porcheck.check.side_conditions import Reasoner
from porcheck.kernel.terms import ONE, ZERO, Role, Term, Var, substitute
from porcheck.language.paradigms import Assignment, Use
from porcheck.language.reductions import Reduction


def term_at(term: Term, values: Values) -> Term:
    return simplified(substitute(term, values))


def use_at(use: Use, values: Values) -> Use:
    return Use(use.name, tuple(term_at(arg, values) for arg in use.args)) if use.args else use


def with_values(part: Any, values: Values) -> Any:
    """Any part of a declaration, with the values written into all its terms."""
    if isinstance(part, Term):
        return term_at(part, values)
    if isinstance(part, tuple):
        return tuple(with_values(member, values) for member in part)
    if is_dataclass(part) and not isinstance(part, type):
        changed = {f.name: with_values(getattr(part, f.name), values) for f in fields(part) if f.compare}
        return replace(part, **changed)
    return part


def _composed(maps: Iterable[Map], role: Role) -> Map:
    """Each map gives values to the names that the one before it reads."""
    first, *rest = [*maps] or [()]
    for inner in rest:
        first = tuple(replace(a, value=simplified(through(a.value, inner, role))) for a in first)
    return tuple(map(_readable, first))


def _readable(assignment: Assignment) -> Assignment:
    binders = variables_of(*assignment.indices)
    taken = {var.name for var in assignment.value.free_variables if var not in binders}
    names: dict[Var, Term] = {var: fresh(var, taken) for var in binders}
    return Assignment(assignment.name, substitute(assignment.value, names), tuple(names.values()))


@dataclass(frozen=True)
class Link:
    """A proved reduction, at some values of its parameters."""

    reduction: Reduction
    arguments: tuple[Term, ...]

    @cached_property
    def values(self) -> Values:
        return dict(zip(self.reduction.parameters, self.arguments, strict=True))

    @property
    def reduced(self) -> Use:
        return use_at(self.reduction.reduced, self.values)

    @property
    def solver(self) -> Use:
        return use_at(self.reduction.solver, self.values)

    @cached_property
    def overhead(self) -> tuple[Term, Term]:
        factor, extra = self.reduction.overhead
        return term_at(factor, self.values), term_at(extra, self.values)

    def map_at(self, assignments: Map) -> Map:
        return tuple(replace(a, value=term_at(a.value, self.values)) for a in assignments)


@dataclass(frozen=True)
class Chain:
    """`links` run from the easier paradigm to the harder one; with none, the two are the same.

    `free` lists the variables that a longer chain may still give values to, and `tracked` the present values
    of those that the caller named. Once a chain is settled, `extra` is the part of `given` that goes beyond
    the conditions of the question, and `narrowed` has the variables whose type a reader could not guess.
    """

    reduced: Use
    solver: Use
    links: tuple[Link, ...] = ()
    given: Conditions = ()
    overhead: tuple[Term, Term] = (ONE, ZERO)
    assumes: frozenset[str] = frozenset()
    free: tuple[Var, ...] = ()
    tracked: tuple[Term, ...] = ()
    extra: Conditions = ()
    narrowed: tuple[Var, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def exact(self) -> bool:
        return self.overhead == (ONE, ZERO)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(link.reduction.name for link in self.links)

    @property
    def parameters(self) -> tuple[Var, ...]:
        arguments = (argument for link in self.links for argument in link.arguments)
        return variables_of(*self.reduced.args, *self.solver.args, *arguments, *self.given)

    @cached_property
    def embed(self) -> Map:
        """The solver's unknowns, from those of the reduced paradigm."""
        return _composed((link.map_at(link.reduction.embed) for link in reversed(self.links)), Role.UNKNOWN)

    @cached_property
    def threshold(self) -> Map:
        """The thresholds of the reduced paradigm, from the solver's."""
        return _composed((link.map_at(link.reduction.threshold) for link in self.links), Role.THRESHOLD)

    def at(self, reasoner: Reasoner, values: Values, needed: Conditions = ()) -> Chain:
        """`needed` must make the values defined and of the right types."""
        if not values:
            return replace(self, given=tuple(dict.fromkeys((*self.given, *needed))))
        return replace(
            self,
            reduced=use_at(self.reduced, values),
            solver=use_at(self.solver, values),
            links=tuple(_link_at(link, values) for link in self.links),
            given=instantiated(reasoner, (*needed, *self.given), values),
            overhead=(term_at(self.overhead[0], values), term_at(self.overhead[1], values)),
            free=tuple(var for var in self.free if var not in values),
            tracked=tuple(term_at(term, values) for term in self.tracked),
        )

    def ending_at(self, reasoner: Reasoner, solver: Use) -> Chain:
        """The same links, where their last paradigm has these arguments."""
        values, needed = solved(reasoner, zip(self.solver.args, solver.args, strict=True), self.free)
        return replace(self, solver=solver).at(reasoner, values, needed)

    def then(self, reasoner: Reasoner, edge: Edge, taken: Iterable[str]) -> Chain:
        """One link longer. The reduction's parameters get names that are not `taken`, if they stay free."""
        reduction = edge.reduction
        names = {*taken, *(var.name for var in self.free)}
        own = tuple(fresh(parameter, names) for parameter in reduction.parameters)
        link = Link(reduction, own)
        equations = zip(self.solver.args, link.reduced.args, strict=True)
        values, needed = solved(reasoner, equations, (*own, *self.free))
        link = _link_at(link, values)
        start = self.at(reasoner, {v: value for v, value in values.items() if v not in own}, needed)
        given = instantiated(reasoner, edge.given, link.values)
        left_open = tuple(var for var in own if var not in values)
        return start.joined(
            Chain(start.solver, link.solver, (link,), given, link.overhead, edge.assumes, left_open)
        )

    def joined(self, upper: Chain) -> Chain:
        """This chain and then the other, which starts at the very terms at which this one ends."""
        assert upper.reduced == self.solver
        (a1, b1), (a2, b2) = self.overhead, upper.overhead
        return Chain(
            self.reduced,
            upper.solver,
            self.links + upper.links,
            tuple(dict.fromkeys(self.given + upper.given)),
            self.overhead if upper.exact else (simplified(a1 * a2), simplified(a1 * b2 + b1)),
            self.assumes | upper.assumes,
            self.free + upper.free,
            self.tracked,
        )


def _link_at(link: Link, values: Values) -> Link:
    if not any(var in values for var in variables_of(*link.arguments)):
        return link
    return Link(link.reduction, tuple(term_at(argument, values) for argument in link.arguments))


@dataclass(frozen=True, eq=False)
class Edge:
    """A proved reduction. `given` has its own givens and those of both its paradigms."""

    reduction: Reduction
    given: Conditions
    assumes: frozenset[str]

    @staticmethod
    def of(reduction: Reduction, reasoner: Reasoner, assumes: Iterable[str]) -> Edge:
        ends = (*reasoner.exists(reduction.reduced), *reasoner.exists(reduction.solver))
        return Edge(reduction, spelled_out(reasoner, (*reduction.given, *ends)), frozenset(assumes))
