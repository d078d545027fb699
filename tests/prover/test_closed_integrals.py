"""A closed form of an integral does not prove its nearest false one."""

import pytest

from porcheck.check.settings import Settings
from tests.expectations import verdict_on


@pytest.mark.parametrize(
    "false",
    [
        "integral(exp(k*t - t^2/2) for t in -inf..inf) == sqrt(2*pi)*exp(k^2)",
        "integral(x^k*exp(-x) for x in 0..inf) == factorial(k + 1)",
        "integral(p^k*(1 - p)^2 for p in 0..1) == 1/((k + 2)*binomial(k + 2, k))",
        "integral(1/(k + 1 + x^2) for x in 0..inf) == pi/(2*k + 2)",
    ],
)
def test_is_not_proved(false):
    assert verdict_on(f"claim c(k: nat) {{ prove {false} }}", Settings()).status != "proved"
