"""Terms at a point: exact where they are rational, enclosed elsewhere, and never guessed."""

from fractions import Fraction
from random import Random

import pytest
import sympy
from flint import arb, ctx

from porcheck.language.evaluation import UndecidedError, UndefinedError, ball, evaluate
from porcheck.prover.solvers.symbolic import Translation
from tests.prover.near_misses import random_term
from tests.prover.support import posed


def term_of(text):
    return posed(f"{text} == 0")[0].conclusion.args[0]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0^0", 1),
        ("0.1 + 0.2", "3/10"),
        ("(8/27)^(-2/3)", "9/4"),
        ("(-2)^(6/2)", -8),
        ("log2(1/8) + log(1) + exp(0)", -2),
        ("floor(-1/2) + ceil(-1/2) + floor(pi)", 2),
        ("binomial(2, 5) + factorial(0)", 1),
        ("sum(1/0 for j in 3..2) + product(j for j in 1..0)", 1),
        ("mean(j for j in -1..2)", "1/2"),
        ("ite(1 > 2 and 1/0 > 0, log(0), 7)", 7),
    ],
)
def test_exact_values(text, value):
    found = evaluate(term_of(text), {})
    assert isinstance(found, Fraction)
    assert found == Fraction(value)


@pytest.mark.parametrize(
    "text",
    [
        "0*(1/0)",
        "0^(-1)",
        "log(0)",
        "sqrt(1 - pi)",
        "(-8)^(1/3)",
        "(-2)^pi",
        "mean(j for j in 1..0)",
        "factorial(1 - 2)",
    ],
)
def test_undefined(text):
    with pytest.raises(UndefinedError):
        evaluate(term_of(text), {})


@pytest.mark.parametrize(
    "text",
    [
        "1/(pi - pi)",
        "floor(sqrt(2)^2)",
        "ite(log(exp(1)) < 1, 0, 1)",
        "(-1)^(pi/pi)",
        "sum(2^(-j) for j in 1..inf)",
    ],
)
def test_what_a_ball_cannot_tell_is_undecided(text):
    with pytest.raises(UndecidedError):
        evaluate(term_of(text), {})


def test_huge_counts_are_balls():
    assert evaluate(term_of("binomial(10^30, 2)"), {}) == 10**30 * (10**30 - 1) // 2
    for text in ("factorial(n + 1)/factorial(n)/n", "binomial(2*n, n)*sqrt(pi*n)/4^n"):
        term = term_of(text)
        with ctx.workprec(200):
            assert abs(evaluate(term, dict.fromkeys(term.free_variables, Fraction(10**7))) - 1) < 1e-6


def test_values_agree_with_sympy():
    rng, compared = Random(0), 0
    for _ in range(150):
        term = term_of(random_term(rng, 2, ("1/3", "2", "pi", "5/2", "0")))
        with ctx.workprec(200):
            try:
                found = ball(evaluate(term, {}))
            except (UndefinedError, UndecidedError):
                continue
            try:
                expected = arb(str(sympy.N(Translation().to_sympy(term), 40)))
            except (TypeError, ValueError):  # sympy also evaluates the branch that is not taken
                continue
            assert abs(found - expected) < 1e-30 * (1 + abs(expected)), term
        compared += 1
    assert compared > 80
