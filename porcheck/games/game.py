"""The merged game, in integers, and the certificates about it.

Every reported value lies between the `guarantee` of a learner and the `best_response` to a prior. These two
use integers and fractions, and no solver.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm

from porcheck.runtime.budget import Budget

Edges = tuple[tuple[int, int], ...]  # (node of the next stage, weight)
Policy = Sequence[Sequence[int]]  # an action for each node of each stage from the first decision on
Learner = tuple[tuple[Fraction, Policy], ...]  # it draws one policy, then follows it


@dataclass(frozen=True, eq=False)
class Stage:
    """`actions[node][action]` leads to nodes of the next stage."""

    actions: list[list[Edges]]


@dataclass(frozen=True, eq=False)
class Game:
    """A flow of 1 starts at node 0, and each edge multiplies it by its weight.

    What reaches end `n` of the last stage, over `scales[n]`, is the mean chance of success in the n-th orbit
    of environments.
    """

    stages: list[Stage]
    scales: list[int]

    @cached_property
    def opening(self) -> tuple[int, dict[int, int]]:
        """The number of stages before the first decision, and the flow after them."""
        depth, flow = 0, {0: 1}
        while depth < len(self.stages) - 1 and all(len(own) == 1 for own in self.stages[depth].actions):
            stage = self.stages[depth]
            depth, flow = depth + 1, advance(flow, stage, [0] * len(stage.actions))
        return depth, flow


@dataclass(frozen=True)
class Certificate:
    prior: tuple[Fraction, ...]  # on the orbits
    learner: Learner


def advance(flow: dict[int, int], stage: Stage, chosen: Sequence[int]) -> dict[int, int]:
    after: dict[int, int] = {}
    for node, amount in flow.items():
        for child, weight in stage.actions[node][chosen[node]]:
            after[child] = after.get(child, 0) + amount * weight
    return after


def successes(game: Game, policy: Policy) -> list[Fraction]:
    """The chance of success in each orbit."""
    depth, flow = game.opening
    for stage, chosen in zip(game.stages[depth:], policy, strict=True):
        flow = advance(flow, stage, chosen)
    return [Fraction(flow.get(end, 0), scale) for end, scale in enumerate(game.scales)]


def best_response(game: Game, prior: Sequence[Fraction], budget: Budget) -> tuple[Fraction, Policy]:
    """The greatest chance of success under the prior, by backward induction, and a policy that has it."""
    _check_distribution(prior)
    depth, flow = game.opening
    shares = [weight / scale for weight, scale in zip(prior, game.scales, strict=True)]
    unit = lcm(*(share.denominator for share in shares))
    values = [int(share * unit) for share in shares]
    policy = []
    for stage in reversed(game.stages[depth:]):
        budget.check()
        worths = [[sum([w * values[n] for n, w in edges]) for edges in own] for own in stage.actions]
        values = [max(own) for own in worths]
        policy.append([own.index(value) for own, value in zip(worths, values, strict=True)])
    return Fraction(sum(amount * values[node] for node, amount in flow.items()), unit), policy[::-1]


def guarantee(game: Game, learner: Learner, budget: Budget) -> Fraction:
    """The learner's chance of success in its worst orbit."""
    _check_distribution([weight for weight, _ in learner])
    chances = [Fraction(0)] * len(game.scales)
    for weight, policy in learner:
        budget.check()
        chances = [sofar + weight * own for sofar, own in zip(chances, successes(game, policy), strict=True)]
    return min(chances)


def _check_distribution(weights: Sequence[Fraction]) -> None:
    if min(weights) < 0 or sum(weights) != 1:
        raise ValueError("the weights of a certificate are not a distribution")
