"""The range of a sum or an integral."""

from dataclasses import dataclass

from porcheck.kernel.operators import Type
from porcheck.kernel.terms import Role, Var
from porcheck.prover.algebra.expr import ONE, Atom, Expr, Kind, atom, monomial, product, symbol, total
from porcheck.prover.algebra.signs import Fact, above


@dataclass(frozen=True)
class Span:
    """An integer variable runs over both ends, a real one between them. Without `high` it has no end."""

    var: Atom
    low: Expr
    high: Expr | None

    @property
    def ends(self) -> tuple[Expr, ...]:
        return (self.low,) if self.high is None else (self.low, self.high)

    @property
    def facts(self) -> tuple[Fact, ...]:
        gaps = (self.var.expr - self.low, *(high - self.var.expr for high in self.ends[1:]))
        return tuple(above(gap, not self.var.is_integer) for gap in gaps)

    @property
    def filled(self) -> Fact:
        return above(ONE if self.high is None else self.high - self.low, not self.var.is_integer)

    def closed(self, body: Expr) -> Expr:
        """The total as one atom. Its variable is named after its height, so equal totals are one atom."""
        letter, sort, kind = (
            ("j", Type.INT, Kind.SUM) if self.var.is_integer else ("t", Type.REAL, Kind.INTEGRAL)
        )
        var = symbol(Var(letter + "'" * _height(body), sort, Role.BOUND))
        if var != self.var and var in body.symbols:
            var = symbol(Var(letter + "'" * (_height(body) + len(body.key)), sort, Role.BOUND))
        return atom(kind, renamed(body, self.var, var), *self.ends, var=var).expr


def _height(expr: Expr) -> int:
    return max((1 + _height(a.arg) for a in expr.all_atoms if a.has_range), default=0)


def renamed(expr: Expr, old: Atom, new: Atom) -> Expr:
    """`new` must be neither free nor bound in the expression."""

    def of_atom(a: Atom) -> Atom:
        if old not in a.symbols:
            return a
        if a == old:
            return new
        var = a.var if a.has_range else None
        args = [arg if var == old and not i else renamed(arg, old, new) for i, arg in enumerate(a.args)]
        return atom(a.kind, *args, var=var)

    return total(product(monomial({of_atom(a): k}) for a, k in m) * c for m, c in expr.ordered)
