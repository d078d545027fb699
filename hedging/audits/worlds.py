"""Simulated logs whose true weights depend on the context, so that regret is known exactly."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from hedging.arrays import Floats
from hedging.models.likelihood import Sample
from hedging.models.segments import Segments

Truth = Literal["blended", "drawn", "hard"]
Policy = Callable[[Floats], Floats]  # From contexts to weights.

FACTORS, CONTEXTS, DECISIONS, OFFERED = 6, 6, 40, 4
NORM, SHARPNESS = 2.5, 2.0


@dataclass(frozen=True)
class World:
    """`truth` says whether experts are blended, drawn for each row by the gate, or taken from its winner."""

    segments: Segments
    library: Floats  # The factors of each decision.
    truth: Truth

    @classmethod
    def planted(
        cls, rng: np.random.Generator, count: int, truth: Truth, library: Floats | None = None
    ) -> "World":
        """The first two contexts drive the gate, which points its segments evenly round their plane."""
        library = rng.normal(size=(DECISIONS, FACTORS)) if library is None else library
        experts = rng.normal(size=(count, library.shape[1]))
        angles = 2 * np.pi * (np.arange(count) / count + rng.random())
        gate = np.zeros((1 + CONTEXTS, count))
        gate[1:3] = SHARPNESS * np.array([np.cos(angles), np.sin(angles)])
        return cls(Segments(gate, NORM * experts / np.linalg.norm(experts, axis=1)[:, None]), library, truth)

    def weights(self, contexts: Floats) -> Floats:
        """Those by which a decision is judged. Where experts are drawn, they are the mean."""
        shares = self.segments.shares(contexts)
        if self.truth == "hard":
            return np.asarray(self.segments.experts[shares.argmax(axis=1)])
        return shares @ self.segments.experts

    def log(self, rng: np.random.Generator, contexts: Floats, kind: str) -> Sample:
        """For each context, a uniformly drawn decision with a binary output, or a choice among a few."""
        weights = self.weights(contexts)
        if self.truth == "drawn":
            shares = self.segments.shares(contexts)
            weights = self.segments.experts[(np.log(shares) + rng.gumbel(size=shares.shape)).argmax(axis=1)]
        if kind == "binary":
            factors = self.library[rng.integers(len(self.library), size=len(contexts))]
            outputs = (factors * weights).sum(axis=1) > rng.logistic(size=len(contexts))
            return Sample.of_outputs(factors, outputs.astype(np.float64))
        menus = self.library[rng.random((len(contexts), len(self.library))).argsort(axis=1)[:, :OFFERED]]
        utilities = (menus * weights[:, None]).sum(axis=2) + rng.gumbel(size=menus.shape[:2])
        starts = OFFERED * np.arange(len(contexts) + 1)
        return Sample.of_choices(menus.reshape(starts[-1], -1), starts, utilities.argmax(axis=1))

    def judge(self, policy: Policy, contexts: Floats) -> tuple[float, float]:
        """The mean regret over the whole library, and the mean squared error of the weights."""
        truth, weights = self.weights(contexts), policy(contexts)
        rewards, picks = truth @ self.library.T, (weights @ self.library.T).argmax(axis=1)
        regrets = rewards.max(axis=1) - rewards[np.arange(len(picks)), picks]
        return float(regrets.mean()), float(np.square(weights - truth).sum(axis=1).mean())
