"""What a reader is told with each verdict."""

from porcheck.check import claims
from porcheck.check.attempts import Round
from porcheck.check.settings import Settings
from porcheck.models.points.refuter import Effort
from tests.expectations import PATIENT
from tests.prover.support import posed


def verdict(conclusion, given="true", names="x: real", settings=PATIENT):
    return claims.check_claim(*posed(conclusion, given, names), settings)


def test_a_proof_is_a_few_nested_steps():
    assert verdict("log(1 + x) <= x", "x > -1").steps == (
        "x >= log(x + 1): split x at 0",
        "  for x > 0, x >= log(x + 1): the gap rises with x, so take x down to 0",
        "    for its slope, 1/(x + 1) <= 1: by the ranges of its parts",
        "  for x < 0, x >= log(x + 1): the gap falls with x, so take x up to 0",
        "    for its slope, 1/(x + 1) >= 1: by the ranges of its parts",
        "  for x == 0, x >= log(x + 1): by the ranges of its parts",
    )


def test_a_refutation_gives_the_point_and_both_sides():
    values = dict(verdict("exp(x) <= 2.7", "x == 1").witness.values)
    assert values == {"x": "1", "left side": "2.71828182846", "right side": "2.70000000000"}


def test_sides_get_the_digits_that_tell_them_apart():
    values = dict(verdict("pi <= 3.14159265358979323846").witness.values)
    assert values["left side"].startswith("3.1415926535897932384626")
    assert values["right side"].startswith("3.1415926535897932384600")


def test_an_undefined_term_is_named():
    message = verdict("1 + log(x) <= x", "x >= 0").witness.message
    assert message == "at x = 0, log(x) is undefined: the log of a number that is not positive"


def test_a_path_has_a_letter_of_its_own():
    assert verdict("n*log(n) <~ n", "n >= 1", "n: nat").witness.message.startswith("along n = t")


def test_unknown_says_what_remains_and_what_was_tried(monkeypatch):
    monkeypatch.setattr(claims, "ROUNDS", (Round(40, Effort.NEAR),))
    found = verdict("sum(binomial(n, j)^2 for j in 0..n) == binomial(2*n, n)", names="n: nat")
    assert found.status == "unknown"
    assert found.reason.startswith(
        "it remains to show sum(binomial(n, j)^2 for j in 0..n) == binomial(2*n, n)"
    )
    assert "Tried: algebra" in found.reason
    assert found.reason.endswith("a search for a counterexample")


def test_no_search_is_claimed_when_there_was_no_time_for_one():
    found = verdict("log(1 + x) <= x", "x > -1", settings=Settings(timeout=1e-9))
    assert "time limit" in found.reason
    assert "counterexample" not in found.reason
