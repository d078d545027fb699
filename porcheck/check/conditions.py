"""Lists of side conditions: spelled out, shortened by the prover, and met by a choice of values."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from porcheck.check.algebra import boundaries, constant, isolate, mentions, rational, simplified
from porcheck.check.side_conditions import Reasoner
from porcheck.kernel.formulas import at_most, conjuncts, equal
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import FALSE, ONE, TRUE, ZERO, Op, Term, Var, as_term, substitute

Conditions = tuple[Term, ...]
Values = Mapping[Var, Term]
Fit = tuple[Term, Conditions]  # a value, and the conditions that give it the right type

_SMALL_INTEGERS = (ZERO, ONE, as_term(2))
_SMALL_REALS = (ZERO, ONE, *(rational(Fraction(1, n)) for n in (4, 100)))


def spelled_out(reasoner: Reasoner, terms: Iterable[Term]) -> Conditions:
    """Simplified, each after the conditions that make it defined, so that simplifying loses none."""
    parts = (simplified(part) for term in conjuncts(*terms) for part in (*reasoner.definedness(term), term))
    return tuple(dict.fromkeys(conjuncts(*parts)))


def instantiated(reasoner: Reasoner, terms: Iterable[Term], values: Values) -> Conditions:
    return spelled_out(reasoner, (substitute(term, values) for term in terms))


def unproved(reasoner: Reasoner, known: Conditions, wanted: Conditions) -> tuple[Conditions, set[str]]:
    """A part of `wanted` that, with `known`, implies the rest; and the assumptions under which it does."""
    kept: list[Term] = []
    assumed: set[str] = set()
    for place in reversed(range(len(wanted))):
        # A later condition may need this one to be defined, and then cannot stand in for it.
        later = (term for term in kept if not reasoner.definedness(term))
        if proof := reasoner.proof((*known, *wanted[:place], *later), wanted[place]):
            assumed.update(proof.assumptions)
        else:
            kept.insert(0, wanted[place])
    return tuple(kept), assumed


def _fitted(reasoner: Reasoner, var: Var, value: Term) -> Fit | None:
    """The value is rounded if the variable is an integer."""
    needed = reasoner.definedness(value)
    if value.type.within(var.type):
        return value, needed
    if not (var.type.is_number and value.type.is_number):
        return None
    whole = simplified(Op("floor", (value,)))
    return whole, (*needed, Op(">=", (whole, ZERO))) if var.type == Type.NAT else needed


def solved(
    reasoner: Reasoner, equations: Iterable[tuple[Term, Term]], unknowns: Iterable[Var]
) -> tuple[dict[Var, Term], Conditions]:
    """Values for some unknowns, and conditions under which they have their types and meet the equations.

    The conditions include the equations themselves, so a wrong guess can lose a match but not forge one.
    """
    values: dict[Var, Term] = {}
    needed: list[Term] = []
    remaining = list(unknowns)
    for sides in sorted(equations, key=lambda pair: not all(isinstance(side, Var) for side in pair)):
        needed.append(equal(*sides))
        left, right = (substitute(side, values) for side in sides)
        guesses = ((var, isolate(var, left, right)) for var in remaining)
        options = [(var, *fit) for var, guess in guesses if guess and (fit := _fitted(reasoner, var, guess))]
        if options:
            var, value, typing = min(options, key=lambda o: (len(o[2]), o[0] not in (left, right)))
            remaining.remove(var)
            values = {v: simplified(substitute(old, {var: value})) for v, old in values.items()}
            values[var] = value
            needed[-1:-1] = typing
    return values, instantiated(reasoner, needed, values)


def witness(reasoner: Reasoner, var: Var, given: Conditions, others: Iterable[Var]) -> Fit | None:
    """A value, small if possible, that meets the conditions on the variable wherever the others hold."""
    own = [term for term in given if mentions(term, (var,))]
    rest = tuple(term for term in given if term not in own)
    small = {Type.REAL: _SMALL_REALS, Type.BOOL: (TRUE, FALSE)}.get(var.type, ())
    guesses = (*(_SMALL_INTEGERS if var.type.is_integer else small), *boundaries(var, own), *others)
    for guess in dict.fromkeys(guesses):
        if guess != var and (fit := _fitted(reasoner, var, guess)):
            needed = instantiated(reasoner, (*fit[1], *own), {var: fit[0]})
            if FALSE not in needed and reasoner.proof(rest, *needed):
                return fit
    return None


def pins(reasoner: Reasoner, var: Var, known: Conditions, extra: Conditions) -> bool:
    """Whether the extra conditions leave the variable one value, where the known ones left it more."""
    own = [term for term in extra if mentions(term, (var,))]
    ends = dict.fromkeys(boundaries(var, (*own, *known, at_most(0, var)))) if own else {}
    single = (equal(var, end) for end in ends if var.type.is_number and constant(end) is not None)
    return any(reasoner.proof((*known, *extra), s) and not reasoner.proof(known, s) for s in single)
