"""Guesses from sympy. Whoever takes one must check it."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from porcheck.kernel.terms import Term
from porcheck.prover.algebra.expr import Atom, Expr, UnsupportedError
from porcheck.prover.algebra.printing import to_term
from porcheck.prover.algebra.signs import NO_SIGNS, CaseSplitError, Signs
from porcheck.prover.solvers import symbolic

_MAX_SIZE = 24


def antidifference(body: Expr, j: Atom) -> Iterator[Expr]:
    return _guess(symbolic.antidifference, body, j, NO_SIGNS)


def antiderivative_hints(body: Expr, x: Atom, signs: Signs) -> Iterator[Expr]:
    return _guess(symbolic.antiderivative, body, x, signs)


def _guess(ask: Callable[[Term, Term], Term | None], body: Expr, x: Atom, signs: Signs) -> Iterator[Expr]:
    from porcheck.prover.algebra.convert import Converter

    if body.size <= _MAX_SIZE and (answer := ask(to_term(body), x.term)) is not None:
        with suppress(UnsupportedError, CaseSplitError):
            yield Converter(signs, opaque=False).number(answer)
