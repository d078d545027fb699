"""Counterexamples are as small as they can be, and their tables hold what is needed to follow them."""

from fractions import Fraction

import pytest

from porcheck.language.values import Hint
from porcheck.models.worlds import refute_reduction
from porcheck.runtime.budget import Budget
from tests.expectations import PATIENT
from tests.finite.scenarios import catalog_with


def witness_against(text, obligation, quick=False, hints=()):
    catalog = catalog_with(text)
    return refute_reduction(catalog.own[-1], obligation, catalog, hints, Budget(PATIENT.timeout), quick)


@pytest.mark.long
@pytest.mark.parametrize(
    ("text", "obligation", "opening"),
    [
        (
            """reduction r(K: nat): Sup <= Trans(K) {
              embed S[j] = D, T = D; compile { source[j, i] from next sample; target[i] from sample[i] } }""",
            "compiler.law",
            "at K = 1, M = 2, source[1, 1] and target[1] are both sample[1], so they are not independent",
        ),
        (
            "reduction r: Sup <= Sup { compile { budget max(M, floor(M^2 / 3)) }; overhead (7, 0) }",
            "overhead",
            "at M = 22, ",
        ),
    ],
)
def test_the_least_sizes_are_given(text, obligation, opening):
    assert witness_against(text, obligation).message.startswith(opening)


def test_a_quick_search_stays_small():
    text = "reduction r: Sup <= Sup { compile { budget min(M, 30) } }"
    assert witness_against(text, "overhead", quick=True) is None
    assert witness_against(text, "overhead").message.startswith("at M = 31, ")


def test_the_table_is_about_the_failing_hypothesis_alone():
    values = dict(witness_against("reduction r: Sup <= Agnostic", "threshold.transfer").values)
    assert [name for name in values if name.startswith("risk")] == [f"risk({values['h']}, {values['D']})"]


def test_every_task_that_is_read_is_shown():
    text = """function other(D: task): task
    paradigm Moved extends Sup { objective risk(h, other(D)) <= eps }
    reduction r: Moved <= Sup"""
    values = dict(witness_against(text, "threshold.transfer").values)
    moved = values[f"other({values['D']})"]
    assert moved != values["D"]
    assert values[moved].startswith("{(input")


@pytest.mark.parametrize(("required", "value"), [("true", "-1"), ("Q < -1234567", "-2000000")])
def test_the_long_numbers_of_a_hint_are_rounded_as_far_as_the_premises_allow(required, value):
    text = f"""paradigm B {{ environment Q: real, R: real; require {required}, 7*R == 12345 }}
    paradigm A extends B {{ require Q >= 0 }}
    reduction r: B <= A"""
    hint = Hint(environment={"Q": {(): Fraction(-1571663)}, "R": {(): Fraction(12345, 7)}})
    witness = witness_against(text, "embedding", hints=[hint])
    assert f"Q = {value}," in witness.message
    assert dict(witness.values)["R"] == "12345/7"
