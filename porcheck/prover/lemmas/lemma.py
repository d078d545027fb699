"""What a lemma is."""

from collections.abc import Callable
from dataclasses import dataclass

from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra.expr import Atom, Expr, Kind
from porcheck.prover.certify.context import Context, UncertifiedError
from porcheck.prover.domain import Domain
from porcheck.prover.problem import Problem


@dataclass(frozen=True)
class Estimate:
    """`value` is defined on the domain, and is a bound there once `needs` are proved.

    `certify` gives a theorem that amounts to that: any comparison from which the context can `derive` it.
    """

    value: Expr
    needs: tuple[Problem, ...] = ()
    certify: Callable[[Context], Theorem] | None = None

    def theorem(self, context: Context) -> Theorem:
        if self.certify is None:
            raise UncertifiedError("the lemma gives no theorem")
        return self.certify(context)


@dataclass(frozen=True)
class Lemma:
    """`estimate(atom, side, domain)` bounds an atom of this kind from below (-1) or above (1), if it can.

    For a group, it bounds the square root.
    """

    kind: Kind
    words: str
    estimate: Callable[[Atom, int, Domain], Estimate | None]
    cost: float = 0.6
