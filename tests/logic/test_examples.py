"""Formulas are shown to hold, and terms to get large, only where they truly do."""

from fractions import Fraction

import pytest

from porcheck.kernel.terms import INF, as_term
from porcheck.language.loader import parse_theory
from porcheck.language.resolve import resolve
from porcheck.models.reductions.examples import example
from porcheck.models.reductions.suprema import heights
from porcheck.prover.logic.decide import Question
from porcheck.runtime.budget import Budget


def asked(given, term="x"):
    names = "n: nat, x: real, y: real, h: hypothesis, D: task"
    text = f"function f(j: int): real claim c({names}) {{ given {given} prove {term} >= 0 }}"
    catalog = resolve(parse_theory(text))
    claim = catalog.statements["c"]
    return Question(claim.given, (), catalog, Budget(300)), claim.conclusion.args[0]


@pytest.mark.parametrize(
    ("template", "possible", "impossible"),
    [
        ("x > 0, log(x) >= x - {}", "2", "1/2"),
        ("y == exp(x), x >= 1, y <= {}", "3", "2"),
        ("exp(risk(h, D)) >= {}", "2", "3"),
        ("f(0) == 0, f(100) <= {}, all(f(j + 1) >= f(j) + 1 for j in 0..99)", "100", "99"),
        ("n == 80, f(0) == 0, f(n) <= {}, all(f(j + 1) >= f(j) + 1 for j in 0..n - 1)", "80", "79"),
        ("0 < x <= 1, sum(x / j for j in 1..100) >= {}", "5", "6"),
    ],
)
def test_a_model_that_only_z3_believes_is_no_example(template, possible, impossible):
    assert example(asked(template.format(possible))[0])
    assert not example(asked(template.format(impossible))[0])


@pytest.mark.parametrize(
    ("given", "term", "highest"),
    [
        ("best(D) >= 1/3", "risk(h, D) - best(D)", as_term(Fraction(2, 3))),
        ("x < 7", "x", as_term(7)),
        ("x < 7", "y - x", INF),
        ("x < 7", "floor(x)", as_term(6)),
        ("x^2 <= 1", "x * (2 - x)", as_term(1)),
    ],
)
def test_the_supremum_is_found_and_a_wrong_guess_is_dropped(given, term, highest):
    question, measured = asked(given, term)
    assert list(heights(question, measured, None if highest == INF else highest + 1)) == [highest]
