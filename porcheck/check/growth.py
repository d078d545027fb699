"""That one term outgrows every multiple of another, for every meaning of the theory's constants."""

from collections.abc import Iterable

from porcheck.check.algebra import boundaries
from porcheck.check.side_conditions import Reasoner
from porcheck.kernel.formulas import less
from porcheck.kernel.terms import ONE, ZERO, Call, Op, Term, Var, as_term, subterms
from porcheck.prover.algebra.convert import Converter
from porcheck.prover.algebra.expr import UnsupportedError, symbol
from porcheck.prover.algebra.limits import Approach, Eventually
from porcheck.prover.algebra.signs import NO_SIGNS, CaseSplitError
from porcheck.prover.domain import Domain
from porcheck.prover.proof import Proof
from porcheck.prover.session import Session
from porcheck.runtime.budget import Budget, OutOfTimeError

_LARGE = as_term(1000)


def large(reasoner: Reasoner, index: Var, world: tuple[Term, ...], given: Iterable[Term]) -> tuple[Term, ...]:
    """Hypotheses that hold at all large indices: being past each fixed value that `given` compares to."""
    fixed = (end for end in boundaries(index, given) if not end.free_variables)
    ends = (
        end for end in fixed if (p := reasoner.proof(world, *reasoner.definedness(end))) and not p.assumptions
    )
    return (*world, *(less(end, index) for end in dict.fromkeys((_LARGE, *ends))))


def outgrows(
    reasoner: Reasoner, fast: Term, slow: Term, index: Var, world: tuple[Term, ...], given: tuple[Term, ...]
) -> Proof | None:
    """That in `world`, `given` holds at all large indices, and fast / (|slow| + 1) tends to infinity."""
    eventually = large(reasoner, index, world, given)
    total = reasoner.proof(eventually, *given, *reasoner.definedness(fast, slow))
    if total is None:
        return None
    facts = [less(_LARGE, index)]
    for call in (part for part in subterms(fast, slow) if isinstance(part, Call) and part.type.is_number):
        signs = (less(ONE, call), less(ZERO, call), Op("<=", (ZERO, call)), less(call, ZERO))
        for sign in () if call.free_variables else signs:
            if proof := reasoner.proof(world, sign):
                facts.append(sign)
                total += proof
                break
    return (
        total if _tends_to_infinity(fast / (Op("abs", (slow,)) + 1), index, facts, reasoner.timeout) else None
    )


def _tends_to_infinity(term: Term, index: Var, facts: list[Term], seconds: float) -> bool:
    moving = symbol(index)
    try:
        plain = Converter(NO_SIGNS)
        known = Domain.everywhere(Session(Budget(seconds))).assume(
            *(plain.fact(f) for f in facts if isinstance(f, Op))
        )
        # Naming the index as a value stops an uninterpreted function of it from passing for a constant.
        expression = Converter(Eventually(moving, known), False, {index: moving.expr}).number(term)
        limit = Approach(moving).limit(expression, known)
    except (CaseSplitError, UnsupportedError, OutOfTimeError):
        return False
    return isinstance(limit, int) and limit > 0
