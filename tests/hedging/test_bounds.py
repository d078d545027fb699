"""How the bounds relate to each other and to real covers. `test_claims` ties them to the proved claims."""

import math

import pytest

import hedging
from hedging import bounds
from tests.hedging.support import CLASSES


def log_covering(rewards):
    return lambda radius: math.log(rewards.cover_size(radius))


@pytest.mark.parametrize("name", CLASSES)
def test_a_learners_certificate_is_within_the_papers_bound_for_its_covers(name):
    rewards, horizon = CLASSES[name]
    covering, unit = log_covering(rewards), rewards.gap_range
    assert bounds.dyadic_entropy(covering) <= bounds.entropy_integral(covering) + 1e-12
    assert hedging.Learner(rewards, horizon).certificate() <= unit * bounds.finite_bound(covering)
    soft = hedging.Learner(rewards, horizon, 0.3)
    assert soft.certificate(2 * unit) <= unit * (bounds.robust_bound(covering, 0.3, 2) + 1)


@pytest.mark.parametrize("grid", [None, hedging.Grid(3, 5)])
def test_at_a_long_horizon_the_certificate_is_the_papers_bound(grid):
    covering, (ratio, width) = log_covering(hedging.Circle()), (3, 5) if grid else (2, 2)
    soft = hedging.Learner(hedging.Circle(), 2**18, 0.3, grid=grid)
    assert soft.certificate(2) == pytest.approx(
        bounds.grid_bound(covering, 0.3, ratio, width, 2) + 1, abs=1e-3
    )
    assert hedging.Learner(hedging.Circle(), 2**30).certificate() == pytest.approx(
        bounds.finite_bound(covering)
    )


@pytest.mark.parametrize("horizon", [2, 3, 100, 1025])
@pytest.mark.parametrize("gamma", [None, 0.25])
def test_a_curve_has_no_more_proxies_than_proposition_7_allows(horizon, gamma):
    curve = CLASSES["curve"][0]
    allowed = bounds.curve_proxies(horizon, curve.lipschitz, curve.length, soft=bool(gamma))
    assert allowed / 10 < hedging.Learner(curve, horizon, gamma).proxies <= allowed


def test_the_corollaries_cover_the_certificates_of_small_classes():
    corollaries = {
        "wide circle": bounds.circle_bound(3, 1.5, 5),
        "ball": bounds.linear_bound(3),
        "logistic": bounds.generalised_linear_bound(2, 6, 1 / 4, 0.5),
        "low rank": bounds.low_rank_bound(2, 2, 1),
        "network": bounds.relu_bound(2, 2, 1.5, 1, 0.5, 0.5),
        "own": bounds.parameterised_bound(2, 0.5, 2),
    }
    for name, bound in corollaries.items():
        rewards = CLASSES[name][0]
        assert bound / 4 < rewards.gap_range * bounds.total_bound(log_covering(rewards)) <= bound


def test_entropy_that_is_not_integrable_gives_no_bound():
    assert bounds.total_bound(lambda radius: 1 / radius) == math.inf
    assert bounds.total_bound(lambda radius: radius**-0.5) < math.inf
    assert bounds.total_bound(lambda radius: 0.0, slack=1) == 3


def test_online_to_batch():
    assert bounds.batch_bound(8, 100) == 0.08
    assert bounds.batch_bound(8, 100, math.exp(-2)) == pytest.approx(0.1 / (1 - math.exp(-1)))


@pytest.mark.parametrize(
    "call",
    [
        lambda: bounds.polynomial_bound(1, 0.5),
        lambda: bounds.near_unit(0),
        lambda: bounds.tail_bound(bounds.polynomial_covering(1, 1), 2000),
        lambda: bounds.relu_bound(10, 5000, 1, 2, 1),
        lambda: bounds.near_unit_bound(1, 1, 1.5),
        lambda: bounds.robust_bound(lambda radius: 0.0, 1),
        lambda: bounds.grid_bound(lambda radius: 0.0, 0.5, 2, 1),
        lambda: bounds.batch_bound(1, 0),
        lambda: bounds.batch_bound(1, 1, delta=1),
    ],
)
def test_values_outside_a_statements_range_are_refused(call):
    with pytest.raises(hedging.HedgingError):
        call()
