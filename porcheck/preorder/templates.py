"""Guesses at the data of a reduction, from the shapes of two paradigms, the likeliest first.

They cover the four templates of Proposition 3.12. With everything left to its namesake, a guess is objective
strengthening, information monotonicity or resource monotonicity; the others are special-case embeddings.
Both paradigms have their arguments written in. Nothing here is trusted.
"""

import heapq
from collections.abc import Iterator, Sequence
from typing import TypeVar

from porcheck.check.algebra import Map, boundaries
from porcheck.kernel.formulas import at_most, conjuncts, ite
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import FALSE, ONE, TRUE, ZERO, Item, Op, Role, StepValue, Term, Var
from porcheck.language.paradigms import (
    Assignment,
    Paradigm,
    Unknown,
)

_Option = TypeVar("_Option")


class NoGuessError(Exception):
    """No template has even a guess for this obligation."""

    def __init__(self, obligation: str, reason: str) -> None:
        super().__init__(obligation, reason)
        self.obligation, self.reason = obligation, reason


def likeliest(options: Sequence[Sequence[_Option]]) -> Iterator[tuple[_Option, ...]]:
    """The product of some lists, by the sum of the places, so that no list's tail crowds out the rest."""
    start = (0,) * len(options)
    queue, seen = [(0, start)] if all(options) else [], {start}
    while queue:
        rank, places = heapq.heappop(queue)
        yield tuple(choices[place] for choices, place in zip(options, places, strict=True))
        for which, choices in enumerate(options):
            following = (*places[:which], places[which] + 1, *places[which + 1 :])
            if following[which] < len(choices) and following not in seen:
                seen.add(following)
                heapq.heappush(queue, (rank + 1, following))


def _indices(count: int) -> tuple[Var, ...]:
    return tuple(Var("j" + "'" * place, Type.INT, Role.INDEX) for place in range(count))


def _members(
    name: str, sort: Type, role: Role, shape: Sequence[tuple[Term, Term]], indices: tuple[Var, ...]
) -> Iterator[Term]:
    """Of an unknown or a threshold: the member at the same indices, the last and the first."""
    if not shape:
        yield Var(name, sort, role)
        return
    places: list[tuple[Term, ...]] = [indices] if len(shape) == len(indices) else []
    places += [tuple(ends[side] for ends in shape) for side in (1, 0)]
    yield from (Item(name, sort, place, role) for place in places)


def embeddings(reduced: Paradigm, solver: Paradigm, parameters: tuple[Var, ...]) -> Iterator[Map]:
    options = []
    for wanted in solver.environment:
        indices = _indices(len(wanted.shape))
        values = dict.fromkeys(_fillings(wanted, indices, reduced, parameters))
        if not values:
            raise NoGuessError(
                "embedding", f"no unknown of {reduced.name} gives the {wanted.type} `{wanted.name}`"
            )
        options.append([Assignment(wanted.name, value, indices) for value in values])
    return likeliest(options)


def _fillings(
    wanted: Unknown, indices: tuple[Var, ...], reduced: Paradigm, parameters: tuple[Var, ...]
) -> Iterator[Term]:
    fitting = [unknown for unknown in reduced.environment if unknown.type.within(wanted.type)]
    if len(indices) == 1 and len(fitting) > 1 and wanted.name not in reduced.unknowns:
        yield from _in_a_row(fitting, indices[0] - wanted.shape[0][0])
    for unknown in sorted(reduced.environment, key=lambda unknown: unknown.name != wanted.name):
        members = _members(unknown.name, unknown.type, Role.UNKNOWN, unknown.shape, indices)
        if unknown in fitting:
            yield from members
        elif (unknown.type, wanted.type) == (Type.TASK, Type.PRIOR):
            yield from (Op("dirac", (member,)) for member in members)
    yield from (ZERO, ONE) if wanted.type.is_number else (TRUE, FALSE) if wanted.type == Type.BOOL else ()
    yield from (parameter for parameter in parameters if parameter.type.within(wanted.type))


def _in_a_row(unknowns: list[Unknown], place: Term) -> Iterator[Term]:
    """The member at a place, counted from 0, of the unknowns set end to end."""
    first, *rest = unknowns
    if len(first.shape) <= 1:
        low, high = first.shape[0] if first.shape else (ONE, ONE)
        member = Item(first.name, first.type, (low + place,), Role.UNKNOWN) if first.shape else None
        own = member or Var(first.name, first.type, Role.UNKNOWN)
        later = _in_a_row(rest, place - (high - low + 1)) if rest else None
        yield from (ite(at_most(low + place, high), own, other) for other in later) if later else [own]


def threshold_maps(reduced: Paradigm, solver: Paradigm, parameters: tuple[Var, ...]) -> Iterator[Map]:
    options = []
    for name, over in reduced.thresholds.items():
        indices = _indices(int(over is not None))
        members = [
            member
            for own, ends in sorted(solver.thresholds.items(), key=lambda item: item[0] != name)
            for member in _members(
                own, Type.REAL, Role.THRESHOLD, [(ends.low, ends.high)] if ends else [], indices
            )
        ]
        numbers = [parameter for parameter in parameters if parameter.type.is_number]
        scaled = (loose for p in numbers for member in members[:1] for loose in (p * member, member + p))
        fixed = boundaries(Var(name, Type.REAL, Role.THRESHOLD), conjuncts(*reduced.regime))
        constants = [value for value in fixed if all(var in parameters for var in value.free_variables)]
        values = dict.fromkeys((*members, *constants, *scaled, ONE))
        options.append([Assignment(name, value, indices) for value in values])
    return likeliest(options)


def outputs(solver: Paradigm) -> Iterator[Term | None]:
    """The solver's final hypothesis, or one that it chose earlier."""
    yield None
    for name, step in solver.steps.items():
        chosen = (choice.var for choice in step.choices.values() if choice.var.type == Type.HYPOTHESIS)
        yield from () if solver.ranges[name] else (StepValue(var.name, var.type, (), name) for var in chosen)
