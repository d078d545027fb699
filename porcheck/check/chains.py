"""Chains of proved reductions (Proposition 3.10).

A chain states: for all values of its variables at which `given` holds, `reduced <= solver` at `overhead`,
under `assumes`. Every operation here keeps that true: it only adds a link or substitutes for a variable, and
it records as a condition whatever that step needs. `given` is about the variables alone. What the solver's
thresholds and delta must meet as well, if a link bounds delta or pays in confidence, is in `within`.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cached_property
from typing import Any

from porcheck.check.algebra import Map, fresh, mentions, simplified, through, variables_of
from porcheck.check.conditions import Conditions, Values, instantiated, solved, spelled_out
from porcheck.check.side_conditions import Reasoner, confidence_range
from porcheck.kernel.formulas import conjuncts
from porcheck.kernel.terms import DELTA, ONE, ZERO, Role, Term, Var, substitute
from porcheck.language.paradigms import Assignment, Range, Use
from porcheck.language.reductions import Reduction

_OLD_DELTA = Var("#delta", DELTA.type, Role.CONFIDENCE)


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


def at_point(term: Term, thresholds: Map, delta: Term) -> Term:
    """Both at once, since each may be given in terms of the other's name. Nothing is simplified."""
    mapped = through(substitute(term, {DELTA: _OLD_DELTA}), thresholds, Role.THRESHOLD)
    return substitute(mapped, {_OLD_DELTA: delta})


def _readable(assignment: Assignment) -> Assignment:
    binders = variables_of(*assignment.indices)
    taken = {var.name for var in assignment.value.free_variables if var not in binders}
    names: dict[Var, Term] = {var: fresh(var, taken) for var in binders}
    return Assignment(assignment.name, substitute(assignment.value, names), tuple(names.values()))


@dataclass(frozen=True)
class Link:
    """A proved reduction, at some values of its parameters.

    `on_delta` has its givens that mention delta, and `expected` says which of its two paradigms have none.
    """

    reduction: Reduction
    arguments: tuple[Term, ...]
    on_delta: Conditions
    expected: tuple[bool, bool]

    @property
    def pays(self) -> bool:
        """Whether B's failure probability is anything but A's."""
        return self.reduction.confidence not in (None, DELTA) or self.expected[0] != self.expected[1]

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

    @cached_property
    def threshold(self) -> Map:
        return self.map_at(self.reduction.threshold)

    @cached_property
    def confidence(self) -> Term:
        return term_at(self.reduction.confidence or DELTA, self.values)

    def lifted(self, term: Term) -> Term:
        """A term in B's thresholds and delta, in terms of A's."""
        return simplified(at_point(term, self.threshold, self.confidence))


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
        """Of the overhead alone."""
        return self.overhead == (ONE, ZERO)

    @cached_property
    def pays(self) -> bool:
        return any(link.pays for link in self.links)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(link.reduction.name for link in self.links)

    @property
    def parameters(self) -> tuple[Var, ...]:
        arguments = (argument for link in self.links for argument in link.arguments)
        return variables_of(*self.reduced.args, *self.solver.args, *arguments, *self.given)

    @cached_property
    def _embeds(self) -> list[tuple[Range | None, Map]]:
        """Each link's runs and embedding. No two runs share a name, and no index captures one."""
        taken, found = {var.name for var in self.parameters}, list[tuple[Range | None, Map]]()
        maps = [link.map_at(link.reduction.embed) for link in self.links]
        taken |= {var.name for entries in maps for a in entries for var in variables_of(*a.indices)}
        for link, entries in zip(self.links, maps, strict=True):
            runs = link.reduction.runs
            reading = [a for a in entries if runs and runs.var in {*a.value.free_variables} - {*a.indices}]
            if runs and reading:
                names: Values = {runs.var: (var := fresh(runs.var, taken))}
                entries = tuple(
                    replace(a, value=term_at(a.value, names)) if a in reading else a for a in entries
                )
                runs = Range(var, term_at(runs.low, link.values), term_at(runs.high, link.values))
            found.append((runs if reading else None, entries))
        return found

    @property
    def runs(self) -> tuple[Range, ...]:
        """Those that the embedding varies with."""
        return tuple(runs for runs, _ in self._embeds if runs)

    @cached_property
    def embed(self) -> Map:
        """The solver's unknowns, from those of the reduced paradigm."""
        last, *rest = [embed for _, embed in reversed(self._embeds)] or [()]
        for inner in rest:
            last = tuple(replace(a, value=simplified(through(a.value, inner, Role.UNKNOWN))) for a in last)
        return tuple(map(_readable, last))

    @cached_property
    def threshold(self) -> Map:
        """The thresholds of the reduced paradigm, from the solver's and its delta."""
        first = self.links[0].threshold if self.links else ()
        return tuple(_readable(replace(a, value=self._lifted(a.value, 1))) for a in first)

    @cached_property
    def confidence(self) -> Term | None:
        """The reduced paradigm's delta, from the same. None if it has none, or if no link pays."""
        return self._lifted(DELTA, 0) if self.pays and not self.links[0].expected[0] else None

    @cached_property
    def within(self) -> Conditions:
        """Each link's givens on delta, and that the delta which it is handed lies in (0, 1).

        The last link's come first, since they make the terms of the others defined.
        """
        found: list[Term] = []
        for place, link in reversed(list(enumerate(self.links))):
            if link.pays and place and not link.expected[0]:
                handed = [self._lifted(confidence_range(link.confidence), place + 1)]
            else:
                handed = []
            own = (self._lifted(term_at(term, link.values), place + 1) for term in link.on_delta)
            found += [*own, *handed]
        return tuple(dict.fromkeys(conjuncts(*map(simplified, found))))

    def _lifted(self, term: Term, first: int) -> Term:
        for link in self.links[first:]:
            term = link.lifted(term)
        return term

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
        unknowns = sorted(self.free, key=lambda var: var in self.tracked)  # The caller's names should stay.
        values, needed = solved(reasoner, zip(self.solver.args, solver.args, strict=True), unknowns)
        return replace(self, solver=solver).at(reasoner, values, needed)

    def then(self, reasoner: Reasoner, edge: Edge, taken: Iterable[str]) -> Chain:
        """One link longer. The reduction's parameters get names that are not `taken`, if they stay free."""
        reduction = edge.reduction
        names = {*taken, *(var.name for var in self.free)}
        own = tuple(fresh(parameter, names) for parameter in reduction.parameters)
        link = edge.link(own)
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
    return replace(link, arguments=tuple(term_at(argument, values) for argument in link.arguments))


@dataclass(frozen=True, eq=False)
class Edge:
    """A proved reduction. `given` has the givens of both its paradigms, and its own but those on delta."""

    reduction: Reduction
    given: Conditions
    assumes: frozenset[str]
    on_delta: Conditions
    expected: tuple[bool, bool]

    @staticmethod
    def of(reduction: Reduction, reasoner: Reasoner, assumes: Iterable[str]) -> Edge:
        ends = (*reasoner.exists(reduction.reduced), *reasoner.exists(reduction.solver))
        every = spelled_out(reasoner, (*reduction.given, *ends))
        on_delta = tuple(term for term in every if mentions(term, (DELTA,)))
        given = tuple(term for term in every if term not in on_delta)
        below, above = (reasoner.catalog.paradigms[use.name] for use in (reduction.reduced, reduction.solver))
        return Edge(reduction, given, frozenset(assumes), on_delta, (below.is_expected, above.is_expected))

    def link(self, arguments: tuple[Term, ...]) -> Link:
        return Link(self.reduction, arguments, self.on_delta, self.expected)

    def chain(self, reasoner: Reasoner, arguments: tuple[Term, ...]) -> Chain:
        link = self.link(arguments)
        given = instantiated(reasoner, self.given, link.values)
        return Chain(link.reduced, link.solver, (link,), given, link.overhead, self.assumes)
