"""Every declaration in tests/cases gets the verdict written above it."""

import pytest

from tests.expectations import cases, verdict_of


@pytest.mark.parametrize("case", cases(), ids=str)
def test_case(case):
    verdict = verdict_of(case.path, case.name)
    if case.status == "undecided":
        assert verdict.status != "proved"
        return
    assert verdict.status == case.status, verdict.reason or verdict.witness
    if case.detail:
        assert case.detail in (verdict.failed if case.status == "refuted" else [verdict.value])
    assert (verdict.witness is not None) == (case.status == "refuted")
