"""How large a term gets where some formulas hold. Each value found is reached, or approached."""

from collections.abc import Iterator
from fractions import Fraction

from porcheck.kernel.formulas import at_most, equal
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import INF, Number, Op, Term, Var, as_term, subterms
from porcheck.language.linear import folded
from porcheck.models.reductions.examples import example
from porcheck.prover.logic.decide import Question
from porcheck.runtime.smt import supremum

_LEVELS = tuple(map(Fraction, ("1e6", "100", "10", "2", "1", "3/4", "1/2", "1/4", "1/10", "1/100", "0")))
_HUGE = Fraction(10**30)
_VALUE = Var("#value", Type.REAL)


def heights(question: Question, term: Term, guess: Term | None) -> Iterator[Term]:
    """Lower bounds on the supremum, the cheapest to find first. One may be INF."""
    if guess and example(question.also(at_most(guess, term))):
        yield guess
    found = example(question.also(equal(_VALUE, term)))
    if not found:
        return
    script = found.model.script
    if script.exact and not found.moved and _is_linear(script.assertions):
        best = supremum(script, _VALUE, question.budget)
        top, near = (as_term(best), best - 1 / _HUGE) if isinstance(best, Fraction) else (INF, _HUGE)
        # z3's optimiser is less tried than its solver, which must agree.
        if best is not None and example(question.also(at_most(near, term))):
            yield top
        return
    for level in map(as_term, _LEVELS):
        if higher := example(question.also(equal(_VALUE, term), at_most(level, _VALUE))):
            yield higher.values([_VALUE]).get(_VALUE, level)
            return
    yield from found.values([_VALUE]).values()


def _is_linear(formulas: tuple[Term, ...]) -> bool:
    for part in subterms(*map(folded, formulas)):
        match part:
            case Op("*", (Number(), _)) | Op("*" | "/", (_, Number())):
                pass
            case Op("*" | "/" | "^" | "sqrt"):
                return False
    return True
