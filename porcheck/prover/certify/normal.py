"""That a term equals its normal form: a theorem for each function beyond the laws of a field."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from porcheck.kernel.formulas import at_most, equal
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import ZERO, Op, Over, Term
from porcheck.kernel.theorem import RejectedError, Theorem
from porcheck.prover.algebra.expr import HALF, Kind, monomial, total
from porcheck.prover.algebra.factor import proper, reduced
from porcheck.prover.certify.context import Context
from porcheck.prover.certify.forms import term_of
from porcheck.prover.derived import axiom, lemma

# From the context, a term and its normal form, to the theorem that the two are equal.
Law = Callable[[Context, Op, Term], Theorem]
_FIELD = ("+", "-", "*", "/", "neg")


def applications(context: Context, term: Term) -> Iterator[Term]:
    """The largest parts that are not sums, products, quotients or whole powers."""
    match term:
        case Op(op, args) if op in _FIELD or term.type == Type.BOOL:
            for arg in args:
                yield from applications(context, arg)
        case Op("^", (base, exponent)) if (
            k := context.converter.number(exponent).rational
        ) is not None and k.denominator == 1:
            yield from applications(context, exponent)
            yield from applications(context, base)
        case Op() | Over():
            yield term


def rewritten(context: Context, term: Term, value: Term, law: Theorem) -> Theorem:
    """`law` says that the term equals a simpler one, whose normal form is the value."""
    return context.combine(
        equal(term, value), ZERO, (), (*context.equations(law.conclusion.children[1]), law)
    )


def with_normal_arguments(context: Context, term: Term) -> tuple[Theorem, ...]:
    """Equations that put each argument in normal form."""
    found = []
    for arg in term.children:
        if arg.type.is_number and (value := term_of(context.converter.number(arg))) != arg:
            found.append(context.combine(equal(arg, value), ZERO, (), context.equations(arg)))
    return tuple(found)


def congruent(context: Context, term: Op, value: Term) -> Theorem:
    return context.combine(equal(term, value), ZERO, (), with_normal_arguments(context, term))


def _exp(context: Context, term: Op, value: Term) -> Theorem:
    (arg,) = term.args
    exponent = term_of(proper(reduced(context.converter.number(arg))))
    equations = (
        [context.combine(equal(arg, exponent), ZERO, (), context.equations(arg))] if exponent != arg else []
    )
    return context.combine(equal(term, value), ZERO, (), equations)


def _log(context: Context, term: Op, value: Term) -> Theorem:
    (arg,) = term.args
    if isinstance(value, Op) and value.op == "log":
        with suppress(RejectedError):
            return congruent(context, term, value)
    inverse = context.combine(equal(arg, Op("exp", (value,))), ZERO, (), context.equations(arg))
    return context.settled(axiom("log", x=arg, y=value), inverse)


def _root(context: Context, term: Op, value: Term, degree: int) -> Theorem:
    arguments = with_normal_arguments(context, term)
    with suppress(RejectedError):
        return context.combine(equal(term, value), ZERO, (), arguments)
    powers = context.combine(equal(term**degree, value**degree), ZERO, (), arguments)
    signs = [context.combine(at_most(0, term), -term), context.prove(at_most(0, value))]
    return context.settled(axiom("equal_powers", x=term, y=value, n=degree), powers, *signs)


def _power(context: Context, term: Op, value: Term) -> Theorem:
    base, exponent = term.args
    if (k := context.converter.number(exponent).rational) is not None:
        return _root(context, term, value, k.denominator)
    inner = context.converter.number(base)
    if context.domain.shows(inner, True):
        return rewritten(context, term, value, context.axiom("power", x=base, y=exponent))
    if context.domain.shows(inner):
        return rewritten(context, term, value, context.axiom("power_of_zero", x=base, y=exponent))
    return _of_negative(context, term, value)


def _of_negative(context: Context, term: Op, value: Term) -> Theorem:
    base, exponent = term.args
    if context.converter.number(base).rational != -1:
        return rewritten(context, term, value, context.axiom("power_of_negative", x=base, n=exponent))
    whole = context.converter.number(exponent)
    odd = [monomial(m) for m, c in whole.ordered if c % 2]
    laws, rest, even = [], exponent, (whole - total(odd)) * HALF
    for place, part in enumerate(odd or [even * 0]):
        others = term_of(total(odd[place + 1 :]))
        k = ZERO if place else term_of(even)
        laws.append(context.axiom("parity_of_sum", m=rest, i=term_of(part), j=others, k=k))
        rest = others
    own = context.combine(equal(term, laws[0].conclusion.children[0]), ZERO, (), context.equations(base))
    return context.combine(equal(term, value), ZERO, (), (*reversed(laws), own))


def _choice(context: Context, term: Op, value: Term) -> Theorem:
    condition, then, otherwise = term.args
    name = "ite_then" if context.converter.truth(condition) else "ite_else"
    return rewritten(context, term, value, context.axiom(name, P=condition, x=then, y=otherwise))


def _extreme(context: Context, term: Op, value: Term) -> Theorem:
    """`abs`, `min` or `max` is the argument that is beyond the others."""
    names = [f"x{n}" for n in range(len(term.args))]
    options = dict(zip(names, term.args, strict=True))
    whole = f"{term.op}({', '.join(names)})"
    options |= {"-x0": -term.args[0]} if term.op == "abs" else {}
    wanted = context.converter.number(term)
    chosen = next(name for name, arg in options.items() if context.converter.number(arg) == wanted)
    premises = [f"{chosen} {'<=' if term.op == 'min' else '>='} {name}" for name in options if name != chosen]
    law = lemma(*premises, f"{whole} == {chosen}", **{name: options[name] for name in names})
    return rewritten(context, term, value, context.settled(law))


def _floor(context: Context, term: Op, value: Term) -> Theorem:
    (arg,) = term.args
    whole = context.converter.number(term)
    rest = next(
        (
            a
            for a in whole.atoms
            if a.kind == Kind.FLOOR and not (whole - a.expr + a.arg - reduced(context.converter.number(arg)))
        ),
        None,
    )
    if rest is None:
        return context.settled(lemma("k <= x", "x < k + 1", "floor(x) == k", k=value, x=arg))
    shift, inner = term_of(whole - rest.expr), term_of(rest.arg)
    law = lemma("x == k + y", "floor(x) == k + floor(y)", x=arg, k=shift, y=inner)
    parts = context.combine(equal(arg, shift + inner), ZERO, (), context.equations(arg))
    return context.combine(equal(term, value), ZERO, (), [context.settled(law, parts)])


def _defined_as(name: str) -> Law:
    return lambda context, term, value: rewritten(context, term, value, context.axiom(name, x=term.args[0]))


LAWS: dict[str, Law] = {
    "exp": _exp,
    "log": _log,
    "log2": _defined_as("log2"),
    "sqrt": lambda context, term, value: _root(context, term, value, 2),
    "^": _power,
    "ite": _choice,
    **dict.fromkeys(("abs", "min", "max"), _extreme),
    "floor": _floor,
    "ceil": _defined_as("ceil"),
}
