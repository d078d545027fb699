"""Facts, and the source of signs that every rewriting with a side condition asks."""

from __future__ import annotations

from typing import Literal, NamedTuple

from porcheck.prover.algebra.expr import Atom, Expr

Relation = Literal[">", ">=", "==", "!="]
_OPPOSITES: dict[Relation, Relation] = {">": ">=", ">=": ">", "==": "!=", "!=": "=="}


class Fact(NamedTuple):
    """`expr` is defined, and stands in this relation to 0."""

    expr: Expr
    relation: Relation

    @property
    def opposite(self) -> Fact:
        return Fact(-self.expr if self.is_order else self.expr, _OPPOSITES[self.relation])

    @property
    def is_order(self) -> bool:
        return self.relation in (">", ">=")

    @property
    def strict(self) -> bool:
        return self.relation in (">", "!=")


def above(expr: Expr, strict: bool = False) -> Fact:
    return Fact(expr, ">" if strict else ">=")


class CaseSplitError(Exception):
    """Rewriting can go on once it is known whether `fact` holds."""

    def __init__(self, fact: Fact) -> None:
        super().__init__()
        self.fact = fact


class Signs:
    """This one knows only the signs of rational numbers."""

    symbols: frozenset[Atom] = frozenset()

    def shows(self, expr: Expr, strict: bool = False) -> bool:
        """True only if `expr` is at least 0, or above 0 if `strict`, wherever it is defined."""
        value = expr.rational
        return value is not None and (value > 0 if strict else value >= 0)

    def assume(self, *facts: Fact) -> Signs:
        return self

    def total(self, a: Atom) -> Expr:
        """A sum or an integral in closed form, which takes more signs than these."""
        return a.expr

    def sign(self, expr: Expr, strict: bool = True) -> int:
        """1 or -1 if the expression is shown to stay on that side of 0, else 0."""
        return 1 if self.shows(expr, strict) else -1 if self.shows(-expr, strict) else 0

    def nonzero(self, expr: Expr) -> bool:
        return bool(self.sign(expr))

    def holds(self, fact: Fact) -> bool:
        if fact.is_order:
            return self.shows(fact.expr, fact.strict)
        return self.nonzero(fact.expr) if fact.strict else self.shows(fact.expr) and self.shows(-fact.expr)

    def decide(self, fact: Fact) -> bool:
        if self.holds(fact):
            return True
        if self.holds(fact.opposite):
            return False
        raise CaseSplitError(fact)


NO_SIGNS = Signs()
