"""Each tail bound against exact failure probabilities, where a term's law may depend on earlier terms."""

import math
from random import Random

import pytest

from porcheck.kernel.axioms.tails import TAILS

_VALUES = (-3, -1, 0, 0, 0.25, 1, 1, 3)
_CHANCES = (0.02, 0.1, 0.3, 0.5, 0.9, 1)
_CONSTANTS = {
    "a": (-1, 0, 0, 0.1, 0.3, 0.5, 0.9, 1, 2),
    "b": (0, 0.5, 1, 1, 2),
    "g": (-1, 0, 0.1, 0.5, 0.9, 1, 3),
}
_LAWS = [(p, high, low) for p in _CHANCES for high in set(_VALUES) for low in set(_VALUES) if low <= high]


def value(text, **names):
    try:
        return eval(text, {"exp": math.exp, **names})
    except ZeroDivisionError:  # x/0 is 0, and it stands in an exponent.
        return 1


def moments(law):
    p, high, low = law
    mean = p * high + (1 - p) * low
    return mean, p * (high - mean) ** 2 + (1 - p) * (low - mean) ** 2


def worst_failure(event, laws, n, constants, total=0, means=0, hit=False, done=0):
    """An adversary picks each law, knowing the terms so far."""
    if done == n:
        return float(
            not value(event, s=total / n, t=means / n, P=hit, **{**constants, "g": constants["g"] - 1e-9})
        )
    return max(
        sum(
            share
            * worst_failure(
                event, laws, n, constants, total + x, means + moments(law)[0], hit or x > 0, done + 1
            )
            for share, x in ((law[0], law[1]), (1 - law[0], law[2]))
        )
        for law in laws
    )


def excesses(name, fixed, of_each, trials):
    """By how much the failure exceeds the bound, where these needs are met."""
    *_, event, bound = TAILS[name]
    rng = Random(0)
    for _ in range(trials):
        constants = {letter: rng.choice(options) for letter, options in _CONSTANTS.items()}
        if value(fixed, **constants):
            some = rng.sample(_LAWS, 30)
            allowed = [
                law
                for law in some
                if all(
                    value(of_each, x=x, y=moments(law)[0], w=moments(law)[1], **constants) for x in law[1:]
                )
            ]
            n = rng.randint(1, 3)
            yield (worst_failure(event, allowed[:2], n, constants) if allowed else 0) - value(
                bound, n=n, **constants
            )


@pytest.mark.long
@pytest.mark.parametrize("name", TAILS)
def test_the_bound_holds(name):
    found = list(excesses(name, *TAILS[name][:2], 250))
    assert max(found) <= 1e-9
    assert any(-0.5 < excess < 0 for excess in found)


@pytest.mark.parametrize("name", TAILS)
def test_the_need_of_each_term_is_needed(name):
    assert any(excess > 0.01 for excess in excesses(name, TAILS[name][0], "True", 250))


@pytest.mark.parametrize("name", [name for name in TAILS if not name.startswith("chernoff")])
def test_the_need_of_the_constants_is_needed(name):
    assert any(excess > 0.01 for excess in excesses(name, "True", TAILS[name][1], 250))
