"""Bounds at a point, and the choice of their free variables."""

import json
import math
from fractions import Fraction

import pytest
import sympy

from porcheck import InputError, parse
from porcheck.check.algebra import rational
from porcheck.preorder import numbers
from tests.preorder.support import bounds, toy

SIZE = "function size: nat  assume some: size >= 1\n"
OCCAM = SIZE + "bound occam: Sup { given binary; upper (log(size) + log(1/delta))/eps; lower 1/(3*eps) }"
SPLIT = "bound split(gamma: real): Sup { given 0 < gamma < eps; upper 1/gamma + 4/(eps - gamma) }"
POINT = "eps = 0.1, delta = 0.05"


def test_values_are_exact_and_budgets_are_rounded_inwards():
    found = bounds(toy(OCCAM), "Sup", at={"eps": 0.1, "delta": "1/20", "size": 8})
    (lower,), (upper,) = found.lower, found.upper
    assert sympy.simplify(upper["value"] - 10 * sympy.log(160)) == 0
    assert (lower["value"], lower["budget"], upper["budget"]) == (sympy.Rational(10, 3), 4, 50)
    assert upper["given"] == ["binary"]
    assert json.loads(json.dumps(found.to_json()))["lower"][0]["value"] == "10/3"
    assert "upper: N* <= 50" in str(found)


def test_what_has_no_value_stays_a_symbol():
    found = bounds(toy(OCCAM), "Sup", at="delta = 1/2, size = 1")
    assert found.upper[0]["value"] == sympy.log(2) / sympy.Symbol("eps")
    assert found.upper[0]["budget"] is None
    assert "give --at a value for eps" in str(found)


def test_a_free_variable_is_chosen_well():
    (upper,) = bounds(toy(SPLIT), "Sup", at=POINT).upper
    gamma = upper["chosen"]["gamma"]
    assert upper["value"] == 1 / gamma + 4 / (sympy.Rational(1, 10) - gamma)
    assert 90 <= upper["value"] < 90.1  # at gamma = 1/30


@pytest.mark.long
@pytest.mark.parametrize(
    ("bound", "budget"),
    [
        ("b(n: nat): Sup { given n >= log(1/delta)/eps^2; upper n }", math.ceil(100 * math.log(20))),
        ("b(n: nat): Sup { given n > 1/eps; upper n }", 11),
        ("b(n: nat): Sup { given n <= 0; upper 7 + n }", 7),
        ("b(n: nat): Sup { upper 7 + n }", 7),
        ("b(n: nat, k: nat): Sup { given (1/2)^k <= delta, n*eps >= k; upper n*k }", 250),
        ("b(n: nat): Sup { given n^2 < 1/eps^3; lower n }", 31),
        ("b: Sup { given eps == 1/8, delta == 1/3; lower 1/eps }", 8),
        ("b: Sup { given eps <= 1/16; upper 1/eps }", 16),
    ],
)
def test_the_best_whole_budget_is_found(bound, budget):
    found = bounds(toy(f"bound {bound}"), "Sup", at=POINT)
    assert [bound["budget"] for bound in (*found.lower, *found.upper)] == [budget]


@pytest.mark.parametrize(
    "bound",
    [
        "b: Sup { given eps <= 1/16; lower 1/eps }",
        "b: Sup { given delta >= 1/8; upper 1/eps }",
        "b(n: nat): Sup { given eps == 1/10, 1/2 < n*eps < 3/5; upper n }",
    ],
)
def test_a_bound_that_does_not_hold_at_the_point_is_not_listed(bound):
    found = bounds(toy(f"bound {bound}"), "Sup", at=POINT)
    assert (found.lower, found.upper) == ([], [])


@pytest.mark.parametrize("wrong", [Fraction(299), Fraction(601, 2), Fraction(-300)])
def test_the_search_is_not_trusted(wrong, monkeypatch):
    def tuned(_cost, _given, variables):
        for value in (wrong, Fraction(400)):
            yield {var: rational(value) for var in variables}

    monkeypatch.setattr(numbers, "tuned", tuned)
    monkeypatch.setattr("porcheck.api.preorder._furthest", lambda _, stages, posed: [*stages(posed)][-1])
    theory = toy("bound b(n: nat): Sup { given n^2 >= (log(1/delta)/eps^2)^2; upper n }")
    assert bounds(theory, "Sup", at=POINT).upper[0]["budget"] == 400


def test_arguments_and_indexed_thresholds():
    theory = "import canonical bound b(n: nat): Cont(n) { upper sum(j/eps[j] for j in 1..n) }"
    found = bounds(parse(theory), "Cont(n)", at="n = 3, eps = 1/4")
    assert (found.paradigm, found.upper[0]["budget"]) == ("Cont(3)", 24)


def test_numbers_that_cross_are_a_contradiction():
    theory = toy(SPLIT + "bound low: Sup { lower 1/eps^2 }")
    assert [(c["lower"], c["upper"]) for c in bounds(theory, "Sup", at=POINT).contradictions] == [
        ("low", "split")
    ]
    assert bounds(theory, "Sup", at="eps = 1/4, delta = 1/2").contradictions == []


@pytest.mark.parametrize(
    ("at", "message"),
    [
        ("eps = 0.5", "the regime of Sup: eps < 1/2 fails"),
        ("delta = 1", "delta < 1 fails"),
        ("epss = 0.1", "did you mean `eps`"),
        ("eps = 0.1, eps = 0.2", "set `eps` once"),
        ("eps = 1/0", "needs a definite value"),
        ("eps = size", "needs a definite value"),
        ("size = 2.5", "must be of type nat"),
        ("size = 0", "the assumption `some`"),
    ],
)
def test_a_bad_point_is_refused(at, message):
    with pytest.raises(InputError, match=message):
        bounds(toy(OCCAM), "Sup", at=at)
