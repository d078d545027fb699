"""That one term outgrows every multiple of another, for every meaning of the theory's constants."""

from collections.abc import Iterable

from porcheck.check.algebra import boundaries
from porcheck.check.side_conditions import Reasoner, Shown
from porcheck.kernel.formulas import equal, less
from porcheck.kernel.terms import INF, ONE, ZERO, Call, Item, Number, Op, Over, Term, Var, as_term, subterms
from porcheck.meaning.goals import Goal

_LARGE = 1000


def _is_fixed(term: Term) -> bool:
    """A member such as `eps[1]` has no free variable, and yet may move with the index."""
    return not term.free_variables and not any(isinstance(part, Item) for part in subterms(term))


def _is_small(term: Term) -> bool:
    return isinstance(term, Number) and term.value <= _LARGE


def large(reasoner: Reasoner, index: Var, world: tuple[Term, ...], given: Iterable[Term]) -> tuple[Term, ...]:
    """Hypotheses that hold at all large indices: being past each fixed value that `given` compares to."""
    fixed = (end for end in boundaries(index, given) if _is_fixed(end) and not _is_small(end))
    ends = (end for end in fixed if (p := reasoner.proof(world, equal(end, end))) and not p.assumptions)
    return (*world, *(less(end, index) for end in dict.fromkeys((as_term(_LARGE), *ends))))


def outgrows(
    reasoner: Reasoner, fast: Term, slow: Term, index: Var, world: tuple[Term, ...], given: tuple[Term, ...]
) -> Shown | None:
    """That in `world`, `given` holds at all large indices, and fast / (|slow| + 1) tends to infinity."""
    eventually = large(reasoner, index, world, given)
    total = reasoner.proof(eventually, *given, equal(fast, fast), equal(slow, slow))  # so both are defined
    if total is None:
        return None
    facts: list[Term] = []
    for call in (part for part in subterms(fast, slow) if isinstance(part, Call) and part.type.is_number):
        signs = (less(ONE, call), less(ZERO, call), Op("<=", (ZERO, call)), less(call, ZERO))
        for sign in () if call.free_variables else signs:
            if proof := reasoner.proof(world, sign):
                facts.append(sign)
                total += proof
                break
    # The first says that `fast` tends to infinity.
    for small in (Op("exp", (-fast,)), slow / fast):
        if not (limit := reasoner.settled(Goal(tuple(facts), Over("vanishes", index, -INF, INF, small)))):
            return None
        total += limit
    return total
