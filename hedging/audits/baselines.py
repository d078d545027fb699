"""What soft segmentation is compared with: one pooled fit, hard partitions, and a mixture fitted by EM."""

from dataclasses import dataclass

import numpy as np

from hedging.arrays import Floats, Ints
from hedging.audits.worlds import Policy
from hedging.models.likelihood import Sample, fit_linear
from hedging.models.segments import Blend, Segments, fit_segments, softmax

MOST_ITERATIONS, MOST_NEWTON_STEPS = 1000, 25
MAXIMISED = 1e-6  # The squared length, in standard errors, of the step that ends an M-step.
JITTER = 0.3


@dataclass(frozen=True)
class Tuning:
    """The defaults are the best that `tests.benchmarks.hedging_tuning` finds, on seeds of its own."""

    expert_ridge: float = 2.0  # Towards the pooled weights.
    gate_ridge: float = 1.0
    part_ridge: float = 3.0  # The same as `expert_ridge`, for the parts of a hard partition.
    starts: int = 1
    informed: bool = True  # Whether EM starts where soft segmentation does, or from jittered pooled weights.
    tolerance: float = 0.01  # EM ends when an iteration gains less log-likelihood.


def pooled(sample: Sample) -> Floats:
    ones = np.ones(sample.features.shape[1])
    return fit_linear(sample, ones, 0.01 * ones, 0 * ones, 1.0)


def em(sample: Sample, contexts: Floats, count: int, tuning: Tuning, *, one_step: bool = False) -> Policy:
    """Decisions are made by the mixture's mean weights."""
    return mixture(sample, contexts, count, tuning, one_step=one_step).weights


def mixture(
    sample: Sample, contexts: Floats, count: int, tuning: Tuning, *, one_step: bool = False
) -> Segments:
    """A mixture of regressions with a softmax gate, in which each case follows one expert.

    Each M-step maximises by Newton's method, from the last estimate. With `one_step` it stops after the
    first step, which makes this a generalised EM.
    """
    centre, rng = pooled(sample), np.random.default_rng(0)
    inputs = np.vstack([np.ones(len(contexts)), contexts.T])
    blend = Blend(sample, contexts, centre, count) if tuning.informed else None

    def start() -> Segments:
        if blend:
            return blend.segments(blend.start(rng))
        gate = JITTER * rng.normal(size=(len(inputs), count))
        return Segments(gate, centre + JITTER * rng.normal(size=(count, len(centre))))

    runs = [
        _climb(sample, inputs, centre, start(), tuning, 1 if one_step else MOST_NEWTON_STEPS)
        for _ in range(tuning.starts)
    ]
    return max(runs, key=lambda run: run[0])[1]


def _climb(
    sample: Sample, inputs: Floats, centre: Floats, start: Segments, tuning: Tuning, steps: int
) -> tuple[float, Segments]:
    gate, experts = start.gate.T - start.gate.mean(axis=1), start.experts
    best, kept, length = -np.inf, (gate, experts), 1.0
    for _ in range(MOST_ITERATIONS):
        shares = softmax(gate @ inputs)
        losses, expected = zip(*map(sample.losses, experts @ sample.features.T), strict=True)
        joint = shares * np.exp(-np.array(losses)) + 1e-300
        totals = joint.sum(axis=0)
        value = np.log(totals).sum() - tuning.gate_ridge * np.square(gate).sum() / 2
        value -= tuning.expert_ridge * np.square(experts - centre).sum() / 2
        if value < best and length > 0.01:  # Newton's steps overshot.
            gate, experts, length = (gate + kept[0]) / 2, (experts + kept[1]) / 2, length / 2
            continue
        if value < best + tuning.tolerance:
            break
        best, kept, length, posteriors = value, (gate, experts), 1.0, joint / totals
        gate = _fit_gate(inputs, gate, shares, posteriors, tuning.gate_ridge, steps)
        experts = np.array(
            [
                _fit_expert(sample, *each, centre, tuning.expert_ridge, steps)
                for each in zip(experts, expected, posteriors, strict=True)
            ]
        )
    return best, Segments(kept[0].T, kept[1])


def _fit_gate(
    inputs: Floats, gate: Floats, shares: Floats, posteriors: Floats, ridge: float, steps: int
) -> Floats:
    for left in reversed(range(steps)):
        slopes = (shares[:, None] * inputs).reshape(gate.size, -1)
        curvature, size = ridge * np.eye(gate.size) - slopes @ slopes.T, len(inputs)
        for at in range(0, gate.size, size):
            curvature[at : at + size, at : at + size] += slopes[at : at + size] @ inputs.T
        gradient = ((posteriors - shares) @ inputs.T - ridge * gate).ravel()
        step = np.linalg.solve(curvature, gradient)
        gate = gate + step.reshape(gate.shape)
        if not left or step @ gradient < MAXIMISED:
            break
        shares = softmax(gate @ inputs)
    return gate


def _fit_expert(
    sample: Sample,
    expert: Floats,
    expected: Floats,
    posterior: Floats,
    centre: Floats,
    ridge: float,
    steps: int,
) -> Floats:
    weights = posterior[sample.owners]
    weighted = sample.features * np.sqrt(weights)[:, None]
    for left in reversed(range(steps)):
        gradient = (weights * (sample.targets - expected)) @ sample.features - ridge * (expert - centre)
        step = np.linalg.solve(sample.information(weighted, expected) + ridge * np.eye(len(expert)), gradient)
        step /= max(1.0, np.abs(step).max())  # A longer step could overshoot for good.
        expert = expert + step
        if not left or step @ gradient < MAXIMISED:
            break
        expected = sample.losses(sample.features @ expert)[1]
    return expert


def partition(sample: Sample, contexts: Floats, count: int, tuning: Tuning) -> Policy:
    """The likeliest of three hard partitions, each with a fit for every part.

    They are k-means of the contexts, and the winners of the gates that EM and soft segmentation find.
    """
    from scipy.cluster.vq import kmeans

    centre, means = pooled(sample), kmeans(contexts, count, iter=2, thresh=1e-3, seed=0)[0]
    gates = [
        np.vstack([-np.square(means).sum(axis=1) / 2, means.T]),
        mixture(sample, contexts, count, tuning, one_step=True).gate,
        fit_segments(sample, contexts, centre, count).gate,
    ]

    def fitted(gate: Floats) -> Policy:
        def labels(fresh: Floats) -> Ints:
            return np.asarray((fresh @ gate[1:] + gate[0]).argmax(axis=1))

        experts, own = np.tile(centre, (gate.shape[1], 1)), labels(contexts)
        for label in np.unique(own):
            part = sample.take(own == label)
            expected, everyone = part.losses(part.features @ centre)[1], np.ones(len(part))
            experts[label] = _fit_expert(
                part, centre, expected, everyone, centre, tuning.part_ridge, MOST_NEWTON_STEPS
            )
        return lambda fresh: experts[labels(fresh)]

    def loss(policy: Policy) -> float:
        return float(sample.losses((sample.features * policy(contexts)[sample.owners]).sum(axis=1))[0].sum())

    return min(map(fitted, gates), key=loss)
