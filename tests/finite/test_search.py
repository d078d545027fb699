"""Counterexamples are as small as they can be, and their tables hold what is needed to follow them."""

import pytest

from porcheck.models.worlds import refute_reduction
from porcheck.runtime.budget import Budget
from tests.expectations import PATIENT
from tests.finite.scenarios import catalog_with


def witness_against(text, obligation, quick=False):
    catalog = catalog_with(text)
    return refute_reduction(catalog.own[-1], obligation, catalog, (), Budget(PATIENT.timeout), quick)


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
