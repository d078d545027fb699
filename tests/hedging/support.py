"""Streams, adversaries and small reward classes that the tests and benchmarks share."""

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import logsumexp
from typer.testing import CliRunner

import hedging
from hedging.cli import app
from hedging.plain import PlainVote


def unit(vector):
    return vector / np.linalg.norm(vector, axis=-1, keepdims=True)


def random_menus(rng, rounds, size=10, dimension=2):
    """Uniform in the ball of diameter 1."""
    lengths = rng.random((rounds, size, 1)) ** (1 / dimension) / 2
    return unit(rng.normal(size=(rounds, size, dimension))) * lengths


def stream(seed, rounds, noise=0.0, dimension=2, size=10):
    """Menus, demonstrations of which a share `noise` are random, and the true weights."""
    rng = np.random.default_rng(seed)
    menus, truth = random_menus(rng, rounds, size, dimension), unit(rng.normal(size=dimension))
    shown = np.where(
        rng.random(rounds) < noise, rng.integers(size, size=rounds), (menus @ truth).argmax(axis=1)
    )
    return menus, shown, truth


def noisy_stream(seed, rounds, truth=(-1.5, -1.0), size=4):
    """Choices that follow a logit."""
    rng = np.random.default_rng(seed)
    menus = rng.normal(size=(rounds, size, len(truth)))
    return menus, (menus @ truth + rng.gumbel(size=(rounds, size))).argmax(axis=1), np.array(truth)


def batch_logit(menus, shown, penalty=0.0):
    """The logit's coefficients, found without the package."""

    def loss(weights):
        scores = menus @ weights
        chosen = scores[np.arange(len(menus)), shown]
        return (logsumexp(scores, axis=1) - chosen).sum() + penalty / 2 * weights @ weights

    return minimize(loss, np.zeros(menus.shape[2]), tol=1e-9).x


def frame_of(menus, shown):
    rounds, size, dimension = menus.shape
    table = pd.DataFrame(menus.reshape(-1, dimension), columns=[f"x{at}" for at in range(dimension)])
    return table.assign(
        menu=np.repeat(np.arange(rounds), size), chosen=(np.arange(size) == shown[:, None]).ravel()
    )


def command(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)


def total_gap(menus, choices, truth):
    rewards = menus @ truth
    return float((rewards.max(axis=1) - rewards[np.arange(len(menus)), choices]).sum())


def with_offsets(menu, offsets=None):
    return np.column_stack([menu, np.zeros(len(menu)) if offsets is None else offsets])


def replay(learner, menus, shown, choices, offsets=None):
    """In the plain algorithm: each choice's shortfall as a share of the total weight, and that total."""
    plain, shortfalls, totals = PlainVote(learner._hierarchy), [], []
    for t, menu in enumerate(menus):
        totals.append(np.exp(plain.log_total))
        shortfalls.append(plain.play(with_offsets(menu, offsets and offsets[t]), choices[t], shown[t]))
    return np.array(shortfalls), np.array(totals)


def same_state(one, other):
    return one.keys() == other.keys() and all(np.array_equal(one[name], other[name]) for name in one)


def snapshot(learner):
    return {name: array.copy() for name, array in learner._state().items()}


def bump(positions, menu):
    """Items near a hidden position on a line are best. Gaps change at most twice as fast as the position."""
    return 1 - np.abs(positions[:, None] - (menu[:, 0] + 0.5))


def nearness(parameters, menu):
    """Items near a hidden point are best."""
    return -np.linalg.norm(parameters[:, None] - menu, axis=2)


def ramp(scores):
    return np.clip(scores, 0, 1)


# Each class with a horizon at which it can be enumerated quickly. All allow menus in the ball of diameter 1.
CLASSES = {
    "finite": (hedging.Finite(unit(np.random.default_rng(0).normal(size=(40, 3)))), 64),
    "curve": (hedging.LipschitzCurve(bump, dimension=1, lipschitz=2), 64),
    "circle": (hedging.Circle(), 64),
    "wide circle": (hedging.Circle(radius=3, diameter=1.5, gap_range=5), 32),
    "line": (hedging.LinearBall(1), 64),
    "disc": (hedging.LinearBall(2, radius=2), 64),
    "ball": (hedging.LinearBall(3), 8),
    "ball with offsets": (hedging.LinearBall(2, offset_range=0.25), 16),
    "logistic": (hedging.GeneralisedLinear(2, radius=6, feature_norm=0.5), 8),
    "own link": (hedging.GeneralisedLinear(2, 1, 0.5, link=ramp, link_lipschitz=1), 8),
    "low rank": (hedging.LowRank(2, 2, rank=1), 2),
    "network": (hedging.ReluNetwork(1, (1,), radius=1.5, feature_norm=0.5, gap_range=0.5), 2),
    "own": (hedging.Parameterised(nearness, dimension=2, parameters=2, lipschitz=2, radius=0.5), 8),
}


def duel(learner, truth, rng, rounds, noise=0.0):
    """Each round, probe the learner with close calls, and show the one on which it is most wrong."""
    rewards = learner.rewards
    menus, shown, choices, slack = [], [], [], []
    for _ in range(rounds):
        probes = random_menus(rng, 6, int(rng.integers(2, 5)), rewards.dimension)
        probes[:3, 1] = probes[:3, 0] + (probes[:3, 1] - probes[:3, 0]) * rng.random((3, 1)) ** 2
        gaps = np.array([rewards.gaps(truth[None], with_offsets(probe))[0] for probe in probes])
        worst = gaps[np.arange(len(probes)), learner.preview(probes)].argmax()
        menus.append(probes[worst])
        choices.append(learner.predict(probes[worst]))
        shown.append(gaps[worst].argmax() if rng.random() < noise else gaps[worst].argmin())
        learner.update(shown[-1])
        slack.append(learner.slack_spent)
    return hedging.Transcript(menus, shown, choices, slack=slack)
