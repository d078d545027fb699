"""Theorems on limits. A variable, whole or real, always grows: `position` puts it near another end."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple, TypeVar

from porcheck.kernel import limits
from porcheck.kernel.combine import combine
from porcheck.kernel.formulas import equal, less
from porcheck.kernel.operators import CONVERGENCE
from porcheck.kernel.propositions import logic
from porcheck.kernel.structure import assume
from porcheck.kernel.terms import FALSE, INF, ZERO, Op, Over, Term, Var
from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra import expr
from porcheck.prover.algebra.expr import Expr
from porcheck.prover.algebra.series import UNIT, PrecisionError
from porcheck.prover.certify.context import FAILURES, Context, UncertifiedError
from porcheck.prover.certify.expansions import FAR, Expansions, as_it_grows
from porcheck.prover.certify.forms import term_of
from porcheck.prover.derived import axiom, using

_ORDERS = (1, 2, 3, 6)
_NEAR = Fraction(1, 1024)
_Result = TypeVar("_Result")


class Limit(NamedTuple):
    """The theorem is vanishes(term - value). An int is the sign of an infinite limit: see `_infinite`."""

    value: Expr | int
    theorem: Theorem


def position(var: Var, side: int, end: Term | None) -> Term:
    """As `var` grows, this moves up (`side` 1) or down (-1) towards the end, or without bound."""
    if end is None:
        return var if side > 0 else -var
    return end - 1 / var if side > 0 else end + 1 / var


def expanding(context: Context, var: Var, read: Callable[[Expansions], _Result]) -> _Result:
    """With more and more terms, until enough of them survive."""
    for order in _ORDERS:
        with suppress(PrecisionError):
            return read(Expansions(context, var, order))
    raise UncertifiedError("too many terms of an expansion cancel")


def limit_of(context: Context, var: Var, term: Term) -> Limit:
    """The context must know nothing of the variable."""
    with suppress(*FAILURES):
        return _by_continuity(context, var, term, ())
    with suppress(*FAILURES):
        if isinstance(term, Over):
            return _of_total(context, var, term)
    try:
        value, theorem = expanding(context, var, lambda expansions: _by_expansion(expansions, term))
        return Limit(value, context.settled(theorem))
    except FAILURES:
        parts = [part for part in term.children if var in part.free_variables]
        known = [limit_of(context, var, part).theorem for part in parts]
        return _by_continuity(context, var, term, tuple(known))


def tends_to(context: Context, var: Var, term: Term, value: Term | None = None) -> Theorem:
    """vanishes(term - value), or vanishes(term) without a value."""
    body = term if value is None else term - value
    found = limit_of(context, var, term).theorem
    goal = as_it_grows("vanishes", var, body)
    if found.conclusion == goal:
        return found
    return _holding(context, limits.squeeze(goal, _itself(body), (found,)))


def is_bounded(context: Context, var: Var, term: Term) -> Theorem:
    return context.settled(expanding(context, var, lambda expansions: expansions.is_bounded(term)))


def eventually(context: Context, var: Var, theorem: Theorem, *known: Theorem) -> Theorem:
    """The kernel's `limit`, for a theorem whose hypotheses on the variable hold in the end."""

    def read(expansions: Expansions) -> Theorem:
        lasting = expansions.lasting(theorem)
        return limits.limit(var, lasting, (*expansions.known(*lasting.hypotheses), *known))

    return context.settled(expanding(context, var, read))


def in_the_limit(context: Context, var: Var, theorem: Theorem) -> Theorem:
    """From a comparison that holds for all large values of the variable, to the weak one of the limits.

    If it would fail in the end, as it may when a limit is infinite, the conclusion is `false`.
    """
    sides = [side for side in theorem.conclusion.children if var in side.free_variables]
    found = [limit_of(context, var, side) for side in sides]
    if all(isinstance(value, Expr) for value, _ in found):
        return eventually(context, var, theorem, *(known for _, known in found))
    return eventually(context, var, _contradicted(theorem))


def _contradicted(theorem: Theorem) -> Theorem:
    assert isinstance(theorem.conclusion, Op)
    opposite = Op("<" if theorem.conclusion.op[0] == ">" else ">", theorem.conclusion.args)
    return logic(FALSE, (theorem, assume(opposite)))


def _itself(term: Term) -> Theorem:
    return logic(equal(term, term), ())


def _holding(context: Context, theorem: Theorem) -> Theorem:
    """It fails at once if what the kernel asked for is false."""
    for needed in theorem.hypotheses:
        if (
            needed not in context.hypotheses
            and isinstance(needed, Op)
            and not context.converter.truth(needed)
        ):
            raise UncertifiedError("a limit is not where a function is continuous")
    return context.settled(theorem)


def _by_continuity(context: Context, var: Var, term: Term, known: tuple[Theorem, ...]) -> Limit:
    found = limits.limit(var, _itself(term), known)
    _holding(context, found)
    value = context.converter.number(found.conclusion.children[0])
    body = term - term_of(value)
    theorem = limits.squeeze(as_it_grows("vanishes", var, body), _itself(body), known)
    return Limit(value, context.settled(theorem))


def _by_expansion(expansions: Expansions, term: Term) -> Limit:
    polynomial, equations = expansions.without_zeros(term)
    small = {key: c for key, c in polynomial.items() if expansions.orders.compare(key[0]) < 0}
    if polynomial.keys() - small.keys() <= {(UNIT, ())}:
        value = polynomial.get((UNIT, ()), expr.ZERO)
        body = term - term_of(value)
        same = combine(equal(body, expansions.written(small)), ZERO, (), equations)
        return Limit(value, expansions.squeezed("vanishes", body, same))
    return _infinite(expansions, term)


def _infinite(expansions: Expansions, term: Term) -> Limit:
    """The theorem is vanishes(exp(-term)), or vanishes(exp(-(-term))) if the term falls."""
    lead = expansions.lead(term)
    if lead.scale == UNIT:
        raise PrecisionError("the limit is lost in the error")
    rising = term if lead.side > 0 else -term
    body = Op("exp", (-rising,))
    form = expansions.scale(lead.scale) * (term_of(lead.coefficient * lead.side) * (1 + lead.small))
    same = combine(equal(body, Op("exp", (-form,))), ZERO, (), lead.equations)
    return Limit(lead.side, expansions.squeezed("vanishes", body, same))


def _of_total(context: Context, var: Var, term: Over) -> Limit:
    """A convergent sum or integral, one of whose ends grows, or tends to the other."""
    is_tail = var in term.low.free_variables
    moving, fixed = (term.low, term.high) if is_tail else (term.high, term.low)
    inside = var != term.var and var in term.body.free_variables
    if term.op == "integral" and not inside and fixed not in (INF, -INF) and var not in fixed.free_variables:
        with suppress(*FAILURES):
            return _of_closing(context, var, term, moving, fixed)
    if term.op not in _TOTALS or inside or var in fixed.free_variables or is_tail != (fixed == INF):
        raise UncertifiedError("a total varies in more than one end")
    tail, partial, start = _TOTALS[term.op]
    first = FAR if is_tail else fixed
    converges = context.prove(Over(CONVERGENCE[term.op], term.var, first, INF, term.body))
    law = context.settled(
        axiom(tail if is_tail else partial, f=(term.var, term.body), **{start: first}), converges
    )
    grows = () if moving == var else (limit_of(context, var, moving).theorem,)
    return _by_continuity(context, var, term, (limits.compose(law, var, moving, grows),))


def _of_closing(context: Context, var: Var, term: Over, moving: Term, fixed: Term) -> Limit:
    """It must converge up to some point on the side of the moving end, which is guessed."""
    nears = tends_to(context, var, moving, fixed)
    name, side = ("integral_closing_down", 1) if fixed == term.low else ("integral_closing_up", -1)
    named = (s.term for s in sorted(context.domain.symbols) if s.term.type.is_number)
    for other in (fixed + side * _NEAR, *named):
        with suppress(*FAILURES):
            a, b = (fixed, other)[::side]
            premises = context.prove(less(a, b)), context.prove(Over("integrable", term.var, a, b, term.body))
            law = axiom(name, f=(term.var, term.body), g=(var, moving), a=a, b=b)
            return _by_continuity(context, var, term, (using(law, nears, *premises),))
    raise UncertifiedError("an integral is not shown to converge near its end")


_TOTALS = {
    "sum": ("series_tail", "partial_sums", "m"),
    "integral": ("integral_tail", "partial_integrals", "a"),
}
