"""Nothing is proved from assumptions that cannot hold together."""

import pytest

from tests.expectations import verdict_on

DISTANCE = """function d(D: task, E: task): real
assume apart(D: task, E: task): d(D, E) > 0
assume zero(D: task): d(D, D) == 0
"""
CONSTANT = "function c: real assume above: c > 2 assume below: {} "


@pytest.mark.parametrize(
    ("text", "clash"),
    [
        (DISTANCE + "claim k(D: task) { prove d(D, D) == 7 }", {"apart", "zero"}),
        (DISTANCE + "claim k(D: task, E: task) { prove d(D, E) >= 0 }", {"apart", "zero"}),
        (CONSTANT.format("c < 0") + "claim k(n: nat) { prove n^2 <~ c*n }", {"above", "below"}),
        (CONSTANT.format("exp(c) < 3") + "claim k { prove c == 5 }", {"above", "below"}),
        (
            CONSTANT.format("c < 1") + "paradigm P { protocol { step s { coin b with c } } }",
            {"above", "below"},
        ),
    ],
)
def test_is_vacuous(text, clash):
    verdict = verdict_on(text)
    assert (verdict.status, set(verdict.assumes)) == ("vacuous", clash)


def test_assumptions_that_agree_still_prove():
    verdict = verdict_on(CONSTANT.format("exp(c) < 9") + "claim k { prove 2 < c < 3 }")
    assert (verdict.status, verdict.assumes) == ("proved", ("above", "below"))
