"""Seeded claims that are close to the border between true and false."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from flint import ctx

from porcheck.kernel.operators import Type
from porcheck.kernel.terms import Number, Op, Over, Term, as_term, map_children, subterms
from porcheck.language.errors import InputError
from porcheck.language.evaluation import UndecidedError, UndefinedError, ball, evaluate
from porcheck.prover.algebra.numeric import fraction
from tests.prover.support import points, posed, state_at

_LEAVES = ("x", "x", "x", "y", "n", "k", "1", "2", "1/2", "3", "pi")
_FORMS = (
    *("{} + {}", "{} - {}", "{}*{}", "{}/{}", "{}^{}", "min({}, {})", "max({}, {})", "ite({} < 1, {}, {})")
    * 2,
    *("log({})", "log(1 + {})", "exp({})", "exp(-{})", "sqrt({})", "{}^2", "{}^3", "1/{}", "-{}") * 2,
    *("abs({})", "floor({})", "ceil({})", "{}^(1/3)", "{}^(-1/2)", "log2({})"),
)
_COUNTING_FORMS = ("(-1)^n*{}", "{}^n", "factorial(n)*{}", "binomial(n, k)*{}")
_RANGES = ("1..n", "0..n", "k..n", "2..n + 1", "n..2*n", "1..n - 1")
_REAL_DOMAINS = (
    *("true", "{0} > 0", "{0} >= 0", "0 < {0} < 1", "0 <= {0} <= 1", "{0} >= 1", "{0} > 1", "{0} < 0"),
    *("-1 <= {0} <= 1", "{0} != 0", "1/2 <= {0} <= 3", "{0} > -1"),
)
_INTEGER_DOMAINS = ("true", "{0} >= 1", "{0} >= 1", "{0} >= 2", "1 <= {0} <= 5")
_SWAPS = {
    **dict.fromkeys(("<", "=="), "<="),
    "<=": "<",
    ">=": ">",
    ">": ">=",
    "+": "-",
    "-": "+",
    "min": "max",
    "max": "min",
    "floor": "ceil",
    "ceil": "floor",
    "log": "log2",
}
_FACTORS = tuple(map(Fraction, ("0", "1/2", "2", "0.999", "1.001", "0.9", "1.1")))


def random_term(rng, depth, leaves):
    if not depth or rng.random() < 0.15:
        return f"({rng.choice(leaves)})"
    if "n" in leaves and "j" not in leaves and rng.random() < 0.15:
        body = random_term(rng, depth - 1, ("j", "j", "j", *leaves[-4:]))
        return f"{rng.choice(('sum', 'sum', 'product'))}({body} for j in {rng.choice(_RANGES)})"
    form = rng.choice(_FORMS + _COUNTING_FORMS * ("n" in leaves))
    return f"({form.format(*(random_term(rng, depth - 1, leaves) for _ in range(form.count('{}'))))})"


def random_claim(rng):
    """A term against its least value on some points, moved a little or not at all; and those points."""
    while True:
        letters = rng.choice(("x", "x", "xy", "n", "xn", "nk"))
        leaves = tuple(leaf for leaf in _LEAVES[::-1] if len(leaf) > 1 or leaf in letters or leaf.isdigit())
        with suppress(InputError):
            term = random_term(rng, rng.choice((2, 3, 3)), leaves)
            used = sorted(var.name for var in posed(f"{term} >= 0")[0].conclusion.free_variables)
            if not used:
                continue
            given = [
                rng.choice(_REAL_DOMAINS if name in "xy" else _INTEGER_DOMAINS).format(name) for name in used
            ]
            given += [" <= ".join(used)] * (len(used) > 1 and rng.random() < 0.4)
            names = ", ".join(f"{name}: {'real' if name in 'xy' else 'nat'}" for name in used)
            claim, catalog = posed(f"{rng.choice(('', '-'))}{term} >= 0", ", ".join(given), names)
            tried = list(points(claim, rng, 60))
            states = [state_at(claim, point) for point in tried]
            if "undefined" in states and rng.random() < 0.85:
                continue
            inside = [
                point for point, state in zip(tried, states, strict=True) if state in ("holds", "fails")
            ]
            if (least := _least(claim.conclusion.args[0], inside)) is not None:
                shift = rng.choice((0, 0, 0, Fraction(1, 10**12), Fraction(-1, 1000), Fraction(-1, 2)))
                sides = claim.conclusion.args[0], as_term(least + shift)
                return replace(claim, conclusion=Op(rng.choice((">=", ">=", ">")), sides)), catalog, tried


def _least(term, inside):
    """Exact if it is rational, and otherwise a little too large."""
    with ctx.workprec(100), suppress(UndecidedError, UndefinedError):
        values = [evaluate(term, point) for point in inside]
        least = min(values, key=lambda value: float(ball(value)), default=None)
        if least is not None and (least == 0 or 1e-9 < abs(float(ball(least))) < 1e9):
            short = isinstance(least, Fraction) and least.denominator < 10**30
            return least if short else fraction(ball(least).upper())
    return None


def perturbed(claim, rng):
    """With one given dropped, or one number or operator changed."""
    lines = [line for line in claim.lines if isinstance(line, Term)]
    if lines and rng.random() < 0.15:
        lines.pop(rng.randrange(len(lines)))
        return replace(claim, lines=tuple(lines))
    terms = [*lines, claim.conclusion]
    which = rng.choice((rng.randrange(len(terms)), -1))
    parts = [part for part in subterms(terms[which]) if isinstance(part, Number) or _is_swappable(part)]
    if parts:
        old = rng.choice(parts)
        terms[which] = _with(terms[which], old, _changed(old, rng))
    return replace(claim, lines=tuple(terms[:-1]), conclusion=terms[-1])


def _is_swappable(term):
    return isinstance(term, Op) and term.op in _SWAPS and term.args[0].type.is_number


def _changed(term, rng):
    if isinstance(term, Op):
        return Op(_SWAPS[term.op], term.args)
    return as_term(rng.choice((term.value + 1, term.value - 1, term.value * rng.choice(_FACTORS))))


def _with(term, old, new):
    """Unchanged where the result would be ill-typed."""
    if term is old:
        return new
    result = map_children(term, lambda child: _with(child, old, new))
    if isinstance(result, Op) and result.op in ("factorial", "binomial", "nat"):
        wanted = Type.INT if result.op == "nat" else Type.NAT
        return result if all(arg.type.within(wanted) for arg in result.args) else term
    if isinstance(result, Over) and result.op != "integral":
        return result if (result.low, result.high) == (term.low, term.high) else term
    return result
