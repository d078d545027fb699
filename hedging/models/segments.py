"""Output-targeted soft segmentation: `w(x) = softmax([1, x] @ gate) @ experts`, fitted by likelihood.

This is our reading of the abstract of Hu and Ahn's paper (arXiv 2605.00193), whose text we have not seen.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hedging.arrays import Flags, Floats
from hedging.models.likelihood import Sample, linear_information, whitening

# For whitened contexts and features. They act as priors, so their effect fades as the log grows.
GATE_RIDGE, EXPERT_RIDGE = 0.3, 4.0
SETTLED = 0.1  # A step that gains less log-likelihood than this is the last.
MOST_STEPS = 1000
# The loss curves least in the gate and most in the centre, so their coordinates are stretched by these.
GATE_STEP, CENTRE_STEP = 2.5, 0.3
JITTER = 0.05


@dataclass(frozen=True)
class Segments:
    gate: Floats  # A column for each segment: its intercept, and then a weight for each context.
    experts: Floats  # A row for each segment.

    @classmethod
    def pooled(cls, weights: Floats, contexts: int) -> "Segments":
        return cls(np.zeros((1 + contexts, 1)), weights[None])

    def shares(self, contexts: Floats) -> Floats:
        """How far each context belongs to each segment."""
        return softmax(self.gate[1:].T @ contexts.T + self.gate[0, :, None]).T

    def weights(self, contexts: Floats) -> Floats:
        return self.shares(contexts) @ self.experts

    def scores(self, sample: Sample, contexts: Floats) -> Floats:
        shares = self.shares(contexts)[sample.owners]
        return np.asarray((shares * (sample.features @ self.experts.T)).sum(axis=1))


def softmax(logits: Floats) -> Floats:
    """Down each column, in place."""
    logits -= logits.max(axis=0)
    np.exp(logits, out=logits)
    logits /= logits.sum(axis=0)
    return logits


def fit_segments(
    sample: Sample,
    contexts: Floats,
    pooled: Floats,
    count: int,
    *,
    common: int = 0,
    fixed: Flags | None = None,
    starts: int = 1,
) -> Segments:
    """The best of `starts` seeded searches, which set out from the `pooled` weights.

    `contexts` has a row for each case. The last `common` features get the same weight in every segment,
    and those marked in `fixed` keep their pooled weight. If nothing can differ, there is one segment.
    """
    blend = Blend(sample, contexts, pooled, count, common, fixed) if count > 1 else None
    if blend is None or not blend.blended or len(blend.inputs) == 1:
        return Segments.pooled(pooled, contexts.shape[1])
    rng = np.random.default_rng(0)
    _, point = min((blend.search(blend.start(rng)) for _ in range(starts)), key=lambda found: found[0])
    return blend.segments(point)


def _single(values: Floats) -> NDArray[Any]:
    """Single precision halves the search's time, and its rounding is far below `SETTLED`."""
    return np.clip(values, -1e30, 1e30).astype(np.float32)


class Blend:
    """The objective, in whitened units, so that neither units nor correlations of columns matter.

    A point holds the gate, each expert's departure from their centre, and the centre's from the pooled fit.
    Cases and rows run along the last axis, which makes sums over the few segments fast.
    """

    def __init__(
        self,
        sample: Sample,
        contexts: Floats,
        pooled: Floats,
        count: int,
        common: int = 0,
        fixed: Flags | None = None,
    ) -> None:
        self.pooled, self.count, self.noise = pooled, count, 1.0
        scores = sample.features @ pooled
        if sample.kind == "real":  # What is left to fit is the residual, in units of its own size.
            self.noise = float(np.hypot.reduce(scores - sample.targets) / np.sqrt(len(sample))) or 1.0
            sample, scores = replace(sample, targets=(sample.targets - scores) / self.noise), 0 * scores
        losses, expected = sample.losses(scores)
        self.pooled_loss, self.residuals = float(losses.sum()), sample.targets - expected
        self.sample, self.base = replace(sample, targets=_single(sample.targets)), _single(scores)

        information = linear_information(sample, np.ones(len(pooled)), expected) / len(sample)
        if fixed is not None:
            information[fixed], information[:, fixed] = 0, 0
        split = len(pooled) - common
        own, shared = whitening(information[:split, :split]), whitening(information[split:, split:])
        self.blended = own.shape[1]
        self.basis = np.zeros((len(pooled), self.blended + shared.shape[1]))
        self.basis[:split, : self.blended], self.basis[split:, self.blended :] = own, shared
        self.columns = _single(self.basis.T @ sample.features.T)

        centred = np.ascontiguousarray(contexts.T) - contexts[0, :, None]  # Exactly 0 for a constant context.
        means = centred.mean(axis=1)
        centred -= means[:, None]
        self.origin, self.axes = contexts[0] + means, whitening(centred @ centred.T / len(sample))
        self.inputs = _single(np.vstack([np.ones(len(sample)), self.axes.T @ centred]))

        sizes = [count * len(self.inputs), count * self.blended, len(self.columns)]
        self.ridge = np.repeat(
            [GATE_RIDGE * GATE_STEP**2, EXPERT_RIDGE, EXPERT_RIDGE * CENTRE_STEP**2], sizes
        )
        self.departures = slice(sizes[0], sizes[0] + sizes[1])

    def start(self, rng: np.random.Generator) -> Floats:
        """Equal experts are a stationary point. These start apart, along the contexts that best explain what
        the pooled fit leaves, at the corners of a simplex that is turned at random."""
        inputs = self.inputs[1:, self.sample.owners] if self.sample.kind == "choice" else self.inputs[1:]
        slopes = (self.columns[: self.blended] * self.residuals) @ inputs.T / len(self.sample)
        directions = np.linalg.svd(slopes, full_matrices=False)[2][: self.count - 1]
        corners = rng.normal(size=(self.count, len(directions)))
        corners = np.linalg.qr(corners - corners.mean(axis=0))[0] * np.sqrt(self.count)
        gate = np.column_stack([np.zeros(self.count), corners @ directions])
        # The gate's mean slope is about half of its slope at the centre, so the experts go twice as far.
        point = np.append(gate / GATE_STEP, 2 * gate[:, 1:] @ slopes.T)
        return np.append(point + JITTER * rng.normal(size=len(point)), np.zeros(len(self.columns)))

    def search(self, point: Floats) -> tuple[float, Floats]:
        from scipy.optimize import minimize

        options = {"ftol": SETTLED / max(1.0, self.pooled_loss), "maxiter": MOST_STEPS}
        found = minimize(self.objective, point, jac=True, method="L-BFGS-B", options=options)
        return found.fun, found.x

    def unpack(self, point: Floats) -> tuple[Floats, Floats]:
        experts = np.empty((self.count, len(self.columns)))
        experts[:] = CENTRE_STEP * point[self.departures.stop :]
        experts[:, : self.blended] += point[self.departures].reshape(self.count, -1)
        return GATE_STEP * point[: self.departures.start].reshape(self.count, -1), experts

    def objective(self, point: Floats) -> tuple[float, Floats]:
        sample, (gate, experts) = self.sample, self.unpack(point)
        shares, pulls = (
            softmax(gate.astype(np.float32) @ self.inputs),
            experts.astype(np.float32) @ self.columns,
        )
        if sample.kind == "choice":
            shares = shares.take(sample.owners, axis=1)
        scores = np.einsum("kr,kr->r", shares, pulls)
        losses, expected = sample.losses(self.base + scores)
        shares *= expected - sample.targets  # Now the slopes of the loss in each expert's scores,
        pulls -= scores
        pulls *= shares  # and in the gate's logits.
        if sample.kind == "choice":
            pulls = np.array([np.bincount(sample.owners, pull) for pull in pulls])
        slopes, penalties = shares @ self.columns.T, self.ridge * point
        parts = [
            GATE_STEP * (pulls @ self.inputs.T),
            slopes[:, : self.blended],
            CENTRE_STEP * slopes.sum(axis=0),
        ]
        return losses.sum(dtype=np.float64) + penalties @ point / 2, np.concatenate(
            parts, axis=None
        ) + penalties

    def segments(self, point: Floats) -> Segments:
        """In the log's own units, with the largest segment first and its column of the gate zero."""
        gate, experts = self.unpack(point)
        order = np.argsort(-softmax(gate @ self.inputs).sum(axis=1), kind="stable")
        gate = (gate[order] - gate[order[0]]).T
        slopes = self.axes @ gate[1:]
        experts = self.pooled + self.noise * experts[order] @ self.basis.T
        return Segments(np.vstack([gate[0] - self.origin @ slopes, slopes]), experts)
