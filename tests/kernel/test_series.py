"""The axioms on series, and on sums against integrals, on concrete functions and by floating point."""

import mpmath
import pytest

from porcheck.kernel.axioms import axiom, estimates, series
from porcheck.kernel.notation import read
from porcheck.kernel.terms import Number, Op, Var
from tests.kernel.test_limits import OPERATIONS

_OPERATIONS = {
    **OPERATIONS,
    "binomial": mpmath.binomial,
    "!=": lambda a, b: a != b,
    "<=": lambda a, b: a <= b + 1e-9,
}
_REALS = [mpmath.mpf(n) / 8 for n in range(-24, 80)]


def value(term, scope):
    """`all` is sampled. Convergence and continuity are true of the functions below, by their choice."""

    def at(point):
        return value(term.body, {**scope, term.var: point})

    match term:
        case Number(number):
            return mpmath.mpf(number.numerator) / number.denominator
        case Var():
            return scope[term]
        case Op("implies", (condition, conclusion)):
            return not value(condition, scope) or value(conclusion, scope)
        case Op(op, args):
            return _OPERATIONS[op](*(value(arg, scope) for arg in args))
    low, high = value(term.low, scope), value(term.high, scope)
    match term.op:
        case "integral":
            return mpmath.quad(at, [low, high]) if low < high else 0
        case "sum":
            return mpmath.nsum(at, [low, high]) if low <= high else 0
        case "product":
            return mpmath.nprod(at, [low, high])
        case "all":
            return all(at(x) for x in _REALS if low <= x <= high and (x % 1 == 0 or term.var.type == "real"))
        case "vanishes":
            return abs(at(mpmath.mpf(10**9))) < 1e-6
        case "derivative":
            return abs(mpmath.diff(at, low) - high) < 1e-6
    return True


# Functions with their first two derivatives.
CURVES = ["f=1/t**2 g=-2/t**3 u=6/t**4", "f=-exp(-t) g=exp(-t) u=-exp(-t)"]
RANGES = ["m=2 n=2", "m=2 n=5"]
ESTIMATES = {
    "integral_sign": "a=1 b=3",
    "integral_strict_sign": "a=1 b=3",
    "integral_part": "a=1 b=3 p=1 q=5/2",
    "integral_later": "a=1 b=3 p=2",
    "sum_part": "i=2 k=2",
    "sum_later": "i=3",
    "sum_geometric": "f=3*2**(-t) r=2/3 k=N-1",
    "sum_shifted_integral": "a=1",
    "sum_midpoint": "a=3/2 b=N+1/2",
}
SERIES = {
    "summable_from": ["f=2**(-t) m=0 i=-3"],
    "sum_equal_endless": ["f=2**(-t) g=1/2**t m=-1"],
    "sum_linear_endless": ["f=2**(-t) g=1/t**2 m=1 a=3 b=-2"],
    "sum_joined_endless": ["f=2**(-t) m=1 i=1 k=0", "f=2**(-t) m=-1 i=3 k=2"],
    "sum_telescope_endless": ["f=1/(t*(t+1)) g=t/(t+1) c=1 m=3"],
    "sum_alternating_endless": ["f=2**(-t) m=-3", "f=1/t m=2"],
    "sum_below": ["f=3**t n=2"],
    "sum_both_ways": ["f=exp(t-t*t) n=-2"],
    "product_by_logs_endless": ["f=1-2**(-t) m=1"],
    "binomial_theorem": ["n=0 x=-1", "n=3 x=0", "n=4 x=-3"],
    "binomial_moments": ["n=2 k=3 x=1", "n=3 k=0 x=0", "n=5 k=2 x=-3"],
    "exp_series": ["k=0 x=0", "k=2 x=0", "k=3 x=-2"],
    "log_series": ["x=-1", "x=0", "x=3/4"],
}


def instance(name, choices):
    chosen = dict(pair.split("=") for pair in choices.split())
    terms = {key: read(text.replace("N", chosen.get("n", ""))) for key, text in chosen.items()}
    bodies = tuple((key, (read("t"),), terms.pop(key)) for key in "fgu" if key in terms)
    return axiom(name, tuple(terms.items()), bodies)


def premises_hold(theorem):
    return all(value(premise, {}) for premise in theorem.hypotheses)


@pytest.mark.parametrize("name", series.AXIOMS)
def test_a_series_has_its_value(name):
    for choices in [""] if "zeta" in name else SERIES[name]:
        theorem = instance(name, choices)
        assert premises_hold(theorem)
        assert value(theorem.conclusion, {})


@pytest.mark.parametrize("name", estimates.AXIOMS)
@pytest.mark.parametrize("curve", CURVES)
@pytest.mark.parametrize("ends", RANGES)
def test_an_estimate_holds_for_just_one_sign(name, curve, ends):
    own = ESTIMATES.get(name.removesuffix("_endless"), "")
    both = [instance(name, f"{curve} {ends} {own} c={c}") for c in ("2", "-1/3")]
    applying = list(filter(premises_hold, both))
    assert applying and all(value(theorem.conclusion, {}) for theorem in applying)
    if ends == RANGES[1] or name.endswith("_endless"):
        assert not all(value(theorem.conclusion, {}) for theorem in both)
