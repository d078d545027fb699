"""Moving one variable to an end of its range while the others stay fixed."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from porcheck.kernel.operators import Type
from porcheck.kernel.terms import Var
from porcheck.prover.algebra.expr import ONE, Atom, Expr, UnsupportedError, fresh_symbol, symbol
from porcheck.prover.algebra.isolate import isolate
from porcheck.prover.algebra.limits import Approach
from porcheck.prover.algebra.printing import text
from porcheck.prover.algebra.rewrite import substitute
from porcheck.prover.algebra.signs import CaseSplitError, Fact, above
from porcheck.prover.algebra.spans import renamed
from porcheck.prover.domain import Domain


@dataclass(frozen=True)
class End:
    """A lower (`side` -1) or upper (1) bound on a variable. Without a value it is infinite."""

    side: int
    value: Expr | None = None
    strict: bool = True
    source: Fact | None = field(default=None, compare=False)  # which was solved for the variable

    def facts(self, position: Expr, strict: bool = False) -> list[Fact]:
        return (
            [] if self.value is None else [above((self.value - position) * self.side, strict or self.strict)]
        )

    def words(self) -> str:
        return text(self.value) if self.value is not None else "inf" if self.side > 0 else "-inf"


@dataclass(frozen=True)
class Extent:
    """What a domain says of `x`. Each of its points meets every end here, and the facts of `rest`."""

    domain: Domain
    x: Atom

    @cached_property
    def _all_ends(self) -> list[End]:
        found: list[End] = []
        own = [f for f in self.domain.facts if self.x in f.expr.symbols and f.relation != "!="]
        for fact in (*own, *self.domain.range_facts(self.x)):
            if solved := isolate(fact.expr, self.x, self.domain):
                sides = (-solved[0],) if fact.is_order else (1, -1)
                # A range adds little to an end that a fact gives, except the 0 of a natural.
                taken = {end.side for end in found} if fact not in own and solved[1] else set()
                found += [End(side, solved[1], fact.strict, fact) for side in sides if side not in taken]
        return list(dict.fromkeys(found))

    @cached_property
    def _tightest(self) -> tuple[list[End], list[Fact]]:
        kept, reasons = list(self._all_ends), []
        for end in sorted(kept, key=lambda e: not e.strict)[::-1]:
            for other in kept:
                if (
                    other != end
                    and other.side == end.side
                    and end.value is not None
                    and other.value is not None
                ):
                    gap = (end.value - other.value) * end.side
                    if self.domain.knows(gap) and (
                        other.strict or not end.strict or self.domain.knows(gap, True)
                    ):
                        kept.remove(end)
                        reasons.append(above(gap, self.domain.knows(gap, True)))
                        break
        return kept, reasons

    def ends(self, side: int) -> list[End]:
        return [end for end in self._tightest[0] if end.side == side] or [End(side)]

    @cached_property
    def orders(self) -> dict[Fact, tuple[End, End]]:
        """That each lower end lies below each upper one."""
        pairs = ((low, high) for low in self.ends(-1) for high in self.ends(1))
        return {
            fact: (low, high)
            for low, high in pairs
            if low.value is not None
            for fact in high.facts(low.value, low.strict)
        }

    @cached_property
    def rest(self) -> Domain:
        """What is known of the other symbols."""
        rest = self.domain.with_facts(*(f for f in self.domain.facts if self.x not in f.expr.symbols))
        implied = [
            *self.orders,
            *self._tightest[1],
            *(f for s in sorted(self.domain.symbols - {self.x}) for f in self.domain.range_facts(s)),
        ]
        for fact in implied:
            rest = rest if rest.knows(fact.expr, fact.strict) else rest.assume(fact)
        return rest

    def real_variable(self, expr: Expr) -> Atom:
        """One that no other symbol is a function of."""
        others = (self.domain.symbols | expr.symbols) - {self.x}
        is_alone = isinstance(self.x.term, Var) and all(
            self.x.term not in s.term.free_variables for s in others
        )
        return self.x if is_alone and not self.x.is_integer else self._variable(expr, Type.REAL)

    def integer_variable(self, expr: Expr) -> Atom:
        """A new one that is not a natural by its type, since the way from an end may pass below 0."""
        found = self._variable(expr, Type.INT)
        return fresh_symbol("n", Type.INT, self.domain.symbols | expr.symbols) if found == self.x else found

    def _variable(self, expr: Expr, sort: Type) -> Atom:
        name = self.x.term.name if isinstance(self.x.term, Var) else "t"
        others = (self.domain.symbols | expr.symbols) - {self.x}
        return fresh_symbol(name, sort, (symbol(var) for s in others for var in s.term.free_variables))

    def between(self, variable: Atom, *ends: End) -> Domain:
        return self.rest.assume(*(fact for end in ends for fact in end.facts(variable.expr, strict=True)))

    def substituted(self, expr: Expr, variable: Atom, end: End) -> Expr | None:
        """The value at an end, if the expression is defined there."""
        if end.value is not None:
            with suppress(UnsupportedError):
                return substitute(expr, {variable: end.value}, self.rest, check=True)
        return None

    def value_at(self, expr: Expr, end: End) -> Expr | None:
        """The value at an end that the expression is defined at, or the limit at one that is never reached.

        An infinite limit counts as 1 or -1.
        """
        if (value := self.substituted(expr, self.x, end)) is not None:
            return value
        if end.strict:
            variable = self.real_variable(expr) if end.value is not None else self.x
            with suppress(UnsupportedError, CaseSplitError):
                limit = Approach(variable, end.side, end.value).limit(
                    renamed(expr, self.x, variable), self.rest
                )
                return limit if isinstance(limit, Expr) else ONE * limit
        return None


class _Extents(dict[tuple[Domain, Atom], Extent]):
    """Those of one session."""


def extent(domain: Domain, x: Atom) -> Extent:
    return domain.session.store(_Extents).setdefault((domain, x), Extent(domain, x))
