"""Theorems for the ranges that a domain's box gives to its atoms."""

from collections.abc import Iterator
from contextlib import suppress

from porcheck.kernel.ranges import Range
from porcheck.kernel.structure import assume
from porcheck.kernel.terms import FALSE, Op, Term
from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra.boxes import Box, Narrowing
from porcheck.prover.algebra.expr import ZERO, Atom, Expr, Kind, monomial
from porcheck.prover.algebra.signs import Fact, above
from porcheck.prover.certify.context import FAILURES, Context, UncertifiedError, contrary
from porcheck.prover.certify.forms import atom_term, scale_of, term_of
from porcheck.prover.derived import by_contradiction, follows

_KERNEL_KNOWS = (Kind.SYMBOL, Kind.PI, Kind.LOG, Kind.EXP, Kind.GROUP, Kind.FLOOR)


class Bounds:
    """A bound is proved from earlier narrowings only, and the earliest that will do is taken.

    So a bound that rests on a log or a quotient is not used to show that this is defined.
    """

    def __init__(self, context: Context) -> None:
        self._context, self._box = context, context.domain.box
        self._theorems: dict[tuple[int, int], Theorem] = {}

    def facts_for(self, expr: Expr, strict: bool) -> list[Theorem]:
        """With these, `combine` finds that the range of `term_of(expr)` lies above 0."""
        history = self._box.history
        times = [time for time, event in enumerate(history, 1) if event.atom in expr.all_atoms]
        enough = next((t for t in (0, *times[:-1]) if self._box_at(t)(expr).is_above(strict)), len(history))
        return list(self.of_atoms(expr, enough))

    def of_atoms(self, expr: Expr, time: int | None = None) -> Iterator[Theorem]:
        """All that is known of its atoms, or was before that many narrowings."""
        for a in expr.all_atoms:
            if a.kind not in _KERNEL_KNOWS:
                yield from self._context.ranges_of(a)
            for side in (1, -1):
                with suppress(*FAILURES):
                    yield from self._bound(a, side, len(self._box.history) if time is None else time)

    def emptiness(self) -> Theorem:
        """`false`, where the box shows that no point meets the facts."""
        context = self._context
        for time, event in enumerate(self._box.history, 1):
            if event.values.is_empty:
                with suppress(*FAILURES):
                    (low,), (high,) = (self._bound(event.atom, side, time) for side in (1, -1))
                    goal = contrary(high.conclusion)
                    return follows(FALSE, context.combine(goal, Op("-", goal.children), [low]), high)
        for fact in context.domain.facts:
            if fact.relation == "!=" and (not fact.expr or fact.opposite in context.domain.facts):
                return follows(FALSE, context.show(fact), context.show(fact.opposite))
            for wanted in _exclusions(fact):
                if self._box(wanted.expr).is_above(wanted.strict):
                    facts = self.facts_for(wanted.expr, wanted.strict)
                    return follows(
                        FALSE, context.show(fact), context.conclude(wanted, term_of(wanted.expr), facts)
                    )
        raise UncertifiedError("the box is not shown to be empty")

    def _box_at(self, time: int) -> Box:
        return self._box.with_ranges({event.atom: event.values for event in self._box.history[:time]})

    def _bound(self, a: Atom, side: int, time: int) -> list[Theorem]:
        """The lower (`side` 1) or upper end, if there is one."""
        events = [(n, event) for n, event in enumerate(self._box.history[:time]) if event.atom == a]
        goal = _end(atom_term(a), events[-1][1].values, side) if events else None
        if goal is None:
            return []
        number = next(n for n, event in events if _end(atom_term(a), event.values, side) == goal)
        if (number, side) not in self._theorems:
            self._theorems[number, side] = self._narrowed(number, goal)
        return [self._theorems[number, side]]

    def _narrowed(self, number: int, goal: Term) -> Theorem:
        """Beyond the bound, the expression that gave it would leave its allowed range."""
        context, event = self._context, self._box.history[number]
        sources = list(self._sources(event))
        for source, _, _ in sources:
            if source.conclusion == goal:
                return source
        beyond = assume(contrary(goal))
        groups = event.expr.collect(event.atom.__eq__)
        rest = groups.pop((), ZERO)
        ((power, coefficient),) = groups.items()
        form = term_of(coefficient) * term_of(monomial(power)) + term_of(rest)
        facts = [*self.of_atoms(event.expr, number), beyond]
        for source, scale, shift in sources:
            with suppress(*FAILURES):
                # An equation is broken on either side, and `combine` finds out which.
                clash = context.combine(contrary(source.conclusion), scale * form - shift, facts)
                return by_contradiction(goal, beyond.conclusion, clash, source)
        raise UncertifiedError("a range could not be narrowed")

    def _sources(self, event: Narrowing) -> Iterator[tuple[Theorem, Term, Term]]:
        """Comparisons that keep the expression in its range, each of `scale*expression - shift` with 0."""
        context, expr = self._context, event.expr
        if event.outer is None:
            for fact in context.domain.facts:
                if fact.expr == expr and fact.relation != "!=":
                    yield context.show(fact), term_of(expr * 0 + 1 / scale_of(expr)), term_of(ZERO)
            return
        time = self._box.history.index(event.outer) + 1
        for side in (1, -1):
            goal = _end(term_of(expr), event.allowed, side)
            if goal is not None:
                with suppress(*FAILURES):
                    yield (
                        self._inside(event.outer.atom, goal, side, time),
                        term_of(expr * 0 + 1),
                        goal.children[1],
                    )

    def _inside(self, outer: Atom, goal: Term, side: int, time: int) -> Theorem:
        """A bound on the argument of a log, an exponential or a group, from one on that."""
        known = self._bound(outer, side, time)
        if not known:
            return self._context.prove(goal)  # that the argument of a log is positive
        if known[0].conclusion == goal:
            return known[0]
        beyond, broken = assume(contrary(goal)), contrary(known[0].conclusion)
        clash = self._context.combine(broken, Op("-", broken.children), [beyond])
        return by_contradiction(goal, beyond.conclusion, clash, known[0])


def _end(term: Term, values: Range, side: int) -> Term | None:
    end, is_open = (values.low, values.low_open) if side > 0 else (values.high, values.high_open)
    if isinstance(end, float):
        return None
    return Op((">" if side > 0 else "<") + ("" if is_open else "="), (term, term_of(ZERO + end)))


def _exclusions(fact: Fact) -> list[Fact]:
    if fact.is_order:
        return [fact.opposite]
    return [] if fact.strict else [above(fact.expr, True), above(-fact.expr, True)]
