"""The theorems that a solver needs to see that folding a term, and closing its sums, keep its value.

It can do the arithmetic and the logic. These are about what it cannot look into: ranges, and powers.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial

from porcheck.kernel.formulas import equal, ite
from porcheck.kernel.structure import congruence
from porcheck.kernel.terms import TRUE, Number, Op, Over, Term, subterms
from porcheck.kernel.theorem import Theorem
from porcheck.language.linear import ROOM, folded, with_folded_parts, written_out
from porcheck.meaning.definedness import defined
from porcheck.prover.logic.closed_sums import (
    closed_form,
    is_finite_sum,
    replaced,
    with_closed_parts,
    with_closed_sums,
)
from porcheck.prover.logic.reasons import Argument, argued, by_axiom, parts_of, solved

Schedules = frozenset[str]
_REMEMBERED = 4_000


@lru_cache(maxsize=_REMEMBERED)
def simplified(term: Term, schedules: Schedules) -> Term:
    return with_closed_sums(folded(term), schedules)


@lru_cache(maxsize=_REMEMBERED)
def simplifying(term: Term, schedules: Schedules) -> tuple[Theorem, ...]:
    return (*_folding(term), *_closing(folded(term), schedules))


def _folding(term: Term, room: int = ROOM) -> Iterator[Theorem]:
    result = folded(term, room)
    if result == term:
        return
    if isinstance(term, Over):
        yield from _folding_range(term, room)
    elif isinstance(term, Op) and _is_opaque(term):
        children = tuple(folded(child, room) for child in term.children)
        yield from _by_parts(term, term.with_children(children), partial(_folding, room=room))
    else:
        for child in term.children:
            yield from _folding(child, room)


def _is_opaque(term: Op) -> bool:
    """Whether its translation for the solver depends on how its arguments are written."""
    if term.op in ("floor", "ceil"):
        return any(isinstance(part, Op) and part.op == "/" for part in subterms(term))
    return term.op == "^" and not isinstance(term.args[1], Number)


def _by_parts(term: Term, changed: Term, reasons: Callable[[Term], Iterator[Theorem]]) -> Iterator[Theorem]:
    pairs = [(old, new) for old, new in zip(term.children, changed.children, strict=True) if old != new]
    if pairs:
        yield congruence(term, tuple(solved(equal(old, new), reasons(old)) for old, new in pairs))


def _folding_range(over: Over, room: int) -> Iterator[Theorem]:
    ranged = replace(over, low=folded(over.low, room), high=folded(over.high, room))
    if short := written_out(ranged, room):
        members, count = short
        yield from _by_parts(over, ranged, partial(_folding, room=room))
        yield from _member_by_member(ranged, count)
        yield from _folding(members, room // max(count, 1))
        return
    inner = with_folded_parts(over, room)
    yield from _by_parts(over, inner, partial(_folding, room=room))
    if inner.body == TRUE:
        yield argued(inner, lambda argument: argument.exception(inner)).prove()


def _member_by_member(over: Over, count: int) -> Iterator[Theorem]:
    if over.op == "mean":
        yield by_axiom("mean", **parts_of(over)).prove()
        over = replace(over, op="sum")
    for _ in range(count):
        yield by_axiom(f"{over.op}_last", **parts_of(over)).prove()
        over = replace(over, high=folded(over.high - 1))
    yield by_axiom(f"{over.op}_empty", **parts_of(over)).prove()


def _closing(term: Term, schedules: Schedules) -> Iterator[Theorem]:
    if with_closed_sums(term, schedules) == term:
        return
    if not (isinstance(term, Over) or (isinstance(term, Op) and _is_opaque(term))):
        for child in term.children:
            yield from _closing(child, schedules)
        return
    inner = with_closed_parts(term, schedules)
    yield from _by_parts(term, inner, partial(_closing, schedules=schedules))
    if isinstance(inner, Over) and (closed := closed_form(inner, schedules)):
        argument = Argument(equal(inner, closed))
        closed_form(inner, schedules, argument)
        yield from argument.as_premises()
        yield from _folding(closed)


def closed_where_defined(term: Term) -> Term:
    """A closed form may be undefined where its range is empty, and the calculus would skip those points."""
    return replaced(term, dict(_guarded_forms(term)))


def closing_where_defined(term: Term) -> Theorem:
    """That the term equals what `closed_where_defined` makes of it."""
    forms = _guarded_forms(term)
    return congruence(
        term, tuple(solved(equal(over, form), _closing(over, frozenset())) for over, form in forms)
    )


def _guarded_forms(term: Term) -> Iterator[tuple[Term, Term]]:
    if is_finite_sum(term) and not (closed := with_closed_sums(term, ())).binder_depth:
        yield term, ite(defined(closed), closed, term)
    elif term.binder_depth:
        for child in term.children:
            yield from _guarded_forms(child)
