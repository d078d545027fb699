"""Models with vectors and outcomes, and the words of counterexamples in them."""

from fractions import Fraction

import pytest

from porcheck.kernel.operators import Type
from porcheck.kernel.terms import FALSE, Call, Item, Role, Var, as_term
from porcheck.meaning.goals import Goal
from porcheck.models.spaces.search import Search
from porcheck.prover.prove import Prover
from porcheck.runtime.budget import Budget
from tests.expectations import verdict_on
from tests.meaning.test_models import catalog_of, is_accepted, value

X, Y = Var("x", Type.REAL), Var("y", Type.REAL)


def vectors(**named):
    symbols = [value(f"{name}#{k}", x) for name, vector in named.items() for k, x in enumerate(vector)]
    return {"symbols": symbols, "dimension": len(named["u"])}


def outcomes(weights, **named):
    heads = ((f"{name}#{k}", x) for name, values in named.items() for k, x in enumerate(values))
    symbols = [(Item(name, Type.REAL, (), Role.PARAMETER), (), as_term(x)) for name, x in heads]
    return {"symbols": symbols, "outcomes": [as_term(Fraction(w)) for w in weights.split()]}


FAIR, FOUR = "1/2 1/2", "1/4 1/4 1/4 1/4"
PARITY = outcomes(FOUR, X=(0, 0, 1, 1), Y=(0, 1, 0, 1), Z=(0, 1, 1, 0))


@pytest.mark.parametrize(
    ("given", "right", "wrong"),
    [
        ("u != v", vectors(u=(1, 2), v=(1, 3)), vectors(u=(1, 2), v=(1, 2))),
        ("u == 2*v", vectors(u=(2, 4), v=(1, 2)), vectors(u=(2, 4), v=(1, 3))),
        ("norm(u) == 5", vectors(u=(3, -4)), vectors(u=(5, 1))),
        ("norm(u) == 5", vectors(u=(-5,)), {"symbols": [value("u", 5, Type.VECTOR)]}),
        ("dot(u, v) == 0, u != 0", vectors(u=(1, 1), v=(1, -1)), vectors(u=(1, 1), v=(0, 1))),
        ("mean(j*u for j in 1..3) == v", vectors(u=(1,), v=(2,)), vectors(u=(1,), v=(6,))),
        ("u == v", vectors(u=(0,)), {"dimension": 0}),
        ("X > 0", outcomes(FAIR, X=(1, 2)), outcomes(FAIR, X=(1, 0))),
        ("variance(X) == 1", outcomes(FAIR, X=(0, 2)), outcomes("1/4 3/4", X=(0, 2))),
        ("expect(X) == 2", outcomes(FAIR, X=(2, 2)), outcomes("1 1", X=(1, 1))),
        ("expect(X) == 2", outcomes("1", X=(2,)), outcomes("2 -1", X=(1, 0))),
        ("expect(X) == 2", outcomes("1", X=(2,)), outcomes("1 0", X=(2, 0))),
        ("independent(X, Y)", PARITY, outcomes(FAIR, X=(0, 1), Y=(1, 0))),
        ("independent(X, Z)", PARITY, {**PARITY, "outcomes": outcomes("1/8 1/8 1/4 1/2")["outcomes"]}),
        ("independent(X, Y, Z)", outcomes(FOUR, X=(0, 0, 1, 1), Y=(0, 1, 0, 1)), PARITY),
        ("independent(X, X)", outcomes(FAIR, X=(1, 1)), outcomes(FAIR, X=(0, 1))),
    ],
)
def test_a_model_must_meet_the_given(given, right, wrong):
    text = f"claim c(u: vector, v: vector, X: random, Y: random, Z: random) {{ given {given}  prove 0 < 1 }}"
    assert is_accepted(text, right)
    assert not is_accepted(text, wrong)


@pytest.mark.parametrize(("body", "holds"), [(X * X + Y * Y, True), (X * X + Y, False), (X * X, False)])
def test_an_assumption_must_hold_at_every_vector(body, holds):
    text = """function f(u: vector): real  assume a(u: vector): f(u) >= norm(u)^2
    claim c(u: vector) { prove f(u) >= 0 }"""
    model = {"symbols": [(Call("f", Type.REAL, (X, Y)), (), body)], "dimension": 2}
    assert is_accepted(text, model, assumes=["a"]) == holds


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("(a[1..2]: real) { given a[1] == 1, a[2] == 1/2  prove a[1] == a[2] }", "at a = [1, 1/2], "),
        ("(T: nat, a[1..T]: real) { prove a[T + 1] == 0 }", "a[T + 1] is undefined: an index outside"),
        ("(u: vector) { given norm(u) == 1  prove 2*u == u }", "the left side is ("),
        ("(X: random) { given X >= 0, expect(X) > 0  prove 1/X > 0 }", "in the first outcome, 1/X is undef"),
        ("(a[1..inf]: real) { given all(a[t] == 2 for t in 1..inf)  prove a[1] < 2 }", "a = [2, 2, ...]"),
        ("(T: nat, a[1..T]: real) { given all(a[t] > 0 for t in 1..T)  prove log(T + 1) < 12 }", ", ..., "),
    ],
)
def test_the_words_of_a_counterexample(claim, words):
    assert words in verdict_on(f"claim c{claim}").witness.message


@pytest.mark.parametrize(
    "given", ["norm(u) < 0", "variance(X) < 0", "independent(X, X), variance(X) == 1", "X > 1, expect(X) < 1"]
)
def test_impossible_givens_have_no_example(given):
    catalog = catalog_of(f"claim c(u: vector, X: random) {{ given {given}  prove 1 < 0 }}")
    claim = catalog.own[-1]
    assert not list(Search(claim, Goal(claim.given, FALSE), Prover(catalog, Budget(300))).examples(1))
