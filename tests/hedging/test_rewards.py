import numpy as np
import pytest

import hedging
from tests.hedging.support import CLASSES, random_menus, unit, with_offsets

LARGER = {
    "ball in five": hedging.LinearBall(5, radius=3, diameter=2),
    "rank two": hedging.LowRank(3, 4, rank=2, radius=2),
    "deep network": hedging.ReluNetwork(
        2, (3, 2), radius=3, spectral_norm=1.2, feature_norm=0.5, gap_range=0.8
    ),
}
SMALL = {name: rewards for name, (rewards, _) in CLASSES.items()}


def gap_distance(rewards, one, other, rng):
    """The largest difference of gaps over random menus, among them the widest that the class allows."""
    ends = unit(rng.normal(size=(10, 1, rewards.dimension))) * [[0.5], [-0.5]]
    menus = [*random_menus(rng, 5, 4, rewards.dimension), *ends]
    if hasattr(rewards, "diameter") and np.any(one != other):
        menus.append(unit(one - other) * rewards.diameter * np.array([[0.5], [-0.5]]))
    gaps = [rewards.gaps(np.array([one, other]), with_offsets(menu)) for menu in menus]
    assert max(gap.max() for gap in gaps) <= rewards.gap_range * (1 + 1e-12)
    return max(np.abs(gap[0] - gap[1]).max() for gap in gaps) / rewards.gap_range


@pytest.mark.parametrize("name", SMALL | LARGER)
def test_every_member_is_close_to_a_member_of_the_cover(name):
    rewards, rng = (SMALL | LARGER)[name], np.random.default_rng(0)
    for radius in (1 / 4, 1 / 6, 1 / 100):
        for _ in range(15):
            member = rewards.sample(rng)
            witness = rewards.nearest(member, radius)
            assert rewards.contains(member) and rewards.contains(witness)
            assert gap_distance(rewards, rewards.representative(member), witness, rng) <= radius + 1e-14


@pytest.mark.parametrize("name", SMALL)
def test_covers_are_proper_have_their_stated_size_and_hold_the_witnesses(name):
    rewards, rng = SMALL[name], np.random.default_rng(1)
    for radius in (1 / 4, 1 / 7):
        cover = rewards.cover(radius)
        assert cover.shape == (rewards.cover_size(radius), rewards.parameters)
        assert all(rewards.contains(proxy) for proxy in cover[rng.integers(len(cover), size=50)])
        for _ in range(20):
            assert np.abs(cover - rewards.nearest(rewards.sample(rng), radius)).max(axis=1).min() < 1e-12


def test_the_distance_check_would_notice_a_cover_that_is_too_coarse():
    rewards, rng = hedging.LinearBall(3), np.random.default_rng(2)
    members = [rewards.representative(rewards.sample(rng)) for _ in range(30)]
    assert (
        max(gap_distance(rewards, member, rewards.nearest(member, 1 / 4), rng) for member in members) > 1 / 8
    )


def test_a_direction_stands_for_all_its_shorter_multiples():
    rewards, items = (
        hedging.LinearBall(3, radius=2),
        with_offsets(random_menus(np.random.default_rng(3), 1, 5, 3)[0]),
    )
    member = np.array([0.3, 0, -0.4])
    short, long = rewards.gaps(np.array([member, rewards.representative(member)]), items)
    assert long == pytest.approx(4 * short)


def test_a_network_computes_what_it_says():
    network = hedging.ReluNetwork(2, (2,), radius=10, spectral_norm=10, gap_range=3)
    weights = np.array([[1, 2, -1, 0, 2, 1.0]])
    assert network.rewards(weights, np.array([[1, 0], [-1, 0], [0, 1.0]])).tolist() == [[2, 1, 3]]


@pytest.mark.parametrize(
    ("rewards", "outsider"),
    [
        (hedging.Circle(), [0.5, 0]),
        (hedging.LinearBall(2), [1, 0.1]),
        (hedging.LowRank(2, 2), [0.5, 0, 0, 0.5]),
        (hedging.ReluNetwork(1, (1,), radius=2), [1.2, 0]),
        (hedging.Finite([[1, 0]]), [0, 1]),
        (SMALL["curve"], [-0.1]),
    ],
)
def test_outsiders_are_not_members(rewards, outsider):
    assert not rewards.contains(np.array(outsider, dtype=float))


def test_narrow_number_types_do_not_change_a_cover():
    assert hedging.LinearBall(np.int32(20), np.float32(1)).cover_size(0.01) == hedging.LinearBall(
        20
    ).cover_size(0.01)


def test_a_cover_that_is_too_large_is_refused_with_its_size_and_what_would_fit():
    with pytest.raises(
        hedging.TooLarge, match=r"1\.4e\+12 proxies.*Horizon 16 \(\d[\d,]+ proxies\) would fit"
    ):
        hedging.Learner(hedging.LinearBall(4), 1000, 0.25)
    with pytest.raises(hedging.TooLarge, match="No horizon would fit"):
        hedging.Learner(hedging.ReluNetwork(30, (30, 30)), 100)
    with pytest.raises(hedging.TooLarge, match="Horizon 8,388,608"):
        hedging.Learner(hedging.Circle(), 10**9, 0.25)


@pytest.mark.parametrize(
    "make",
    [
        lambda: hedging.Circle(radius=0),
        lambda: hedging.Circle(diameter=float("nan")),
        lambda: hedging.LinearBall(2.5),
        lambda: hedging.LinearBall(2, offset_range=-1),
        lambda: hedging.LowRank(2, 2, rank=3),
        lambda: hedging.Finite([]),
        lambda: hedging.Finite([[1, float("inf")]]),
        lambda: hedging.GeneralisedLinear(2, link=np.tanh),
        lambda: hedging.GeneralisedLinear(2, link_lipschitz=0.01),
        lambda: hedging.ReluNetwork(2, (0,)),
        lambda: hedging.Parameterised("reward", 2, 2, 1),
    ],
)
def test_impossible_classes_are_refused(make):
    with pytest.raises(hedging.HedgingError):
        make()


@pytest.mark.parametrize(
    ("reward", "message"),
    [
        (lambda positions, menu: np.zeros(3), "shape"),
        (lambda positions, menu: np.full((len(positions), len(menu)), np.nan), "NaN"),
        (lambda positions, menu: 10 * np.outer(positions, menu[:, 0]), "gap_range"),
    ],
)
def test_a_faulty_reward_function_is_reported(reward, message):
    with pytest.raises(hedging.HedgingError, match=message):
        hedging.Learner(hedging.LipschitzCurve(reward, 1, lipschitz=1), 4).predict([[0], [1]])
