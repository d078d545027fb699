"""Every declaration in tests/cases gets the verdict written above it."""

import pytest

from porcheck.checker.settings import Settings
from tests.expectations import cases, verdict_of


@pytest.mark.usefixtures("remembered_unsat")
@pytest.mark.parametrize("case", cases(), ids=str)
def test_case(case):
    if case.status == "undecided":  # It would use all the time that it is given.
        assert verdict_of(case.path, case.name, Settings()).status != "proved"
        return
    verdict = verdict_of(case.path, case.name)
    assert verdict.status == case.status, verdict.reason or verdict.witness
    if case.detail:
        assert case.detail in (verdict.failed if case.status == "refuted" else [verdict.value])
    assert (verdict.witness is not None) == (case.status == "refuted")
