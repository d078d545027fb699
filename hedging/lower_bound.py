"""Theorem 5's game, on which every learner expects to lose half of the dimension."""

from collections.abc import Callable
from itertools import product

import numpy as np

from hedging.errors import whole
from hedging.guarded import Adviser
from hedging.rewards.linear import Finite

LARGEST_GAME = 12


def sign_game(make_learner: Callable[[Finite], Adviser], dimension: int) -> float:
    """The mean total gap over all vectors of hidden signs, each played against a fresh learner.

    Round i offers the two signs of coordinate i, and the wrong one has gap 1. `make_learner` is given the
    class of all sign vectors, which it may ignore.

    >>> import hedging
    >>> sign_game(lambda signs: hedging.Learner(signs, horizon=4), dimension=4)
    2.0
    """
    vertices = np.array(list(product([-1.0, 1.0], repeat=whole("dimension", dimension, 1, LARGEST_GAME))))
    rewards, mistakes = Finite(vertices), 0
    for signs in vertices:
        learner = make_learner(rewards)
        for axis, sign in zip(np.eye(dimension), signs, strict=True):
            right = int(sign > 0)
            mistakes += int(learner.predict(np.array([-axis, axis]) / 2, np.zeros(2)) != right)
            learner.update(right)
    return mistakes / len(vertices)
