"""The game in floating point: a double oracle, with HiGHS on the policies found so far.

It only proposes. Whatever it finds is recomputed exactly before it counts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import highspy
import numpy as np
from numpy.typing import NDArray

from porcheck.games.arrays import Numbers
from porcheck.games.game import Certificate, Game, Policy, Stage
from porcheck.games.sizes import MAX_KEPT, check_size
from porcheck.language.evaluation import UndecidedError
from porcheck.runtime.budget import Budget

Floats = NDArray[np.float64]
_TOLERANCE = 1e-10
_MARGIN = 1e-8  # by which a bound must clear the target, to survive rounding
_SMOOTHING = 0.7  # the share of the best prior so far in the next one to be tried
_GRID = 2**48
# Not `threads`: the count belongs to the whole process, and HiGHS refuses to run with a second one.
_OPTIONS = {
    "output_flag": False,
    "parallel": "off",
    "simplex_strategy": 4,  # primal, as columns are added
    "small_matrix_value": 1e-12,
    "primal_feasibility_tolerance": _TOLERANCE,
    "dual_feasibility_tolerance": _TOLERANCE,
}


@dataclass(frozen=True)
class _Arrays:
    """A stage with each node's values divided by the most that it can pay, so that none overflows."""

    first_action: Numbers  # of each node
    node: Numbers  # of each action
    action: Numbers  # of each edge, like the next two
    child: Numbers
    weight: Floats


def _arrays(stage: Stage, below: list[int]) -> tuple[_Arrays, list[int]]:
    paid = [[[w * below[n] for n, w in edges] for edges in own] for own in stage.actions]
    most = [max(map(sum, own)) for own in paid]
    counts = [len(own) for own in stage.actions]
    lengths = [len(edges) for own in stage.actions for edges in own]
    arrays = _Arrays(
        np.cumsum([0, *counts], dtype=np.intp)[:-1],
        np.repeat(np.arange(len(counts)), np.array(counts, dtype=np.intp)),
        np.repeat(np.arange(len(lengths)), np.array(lengths, dtype=np.intp)),
        np.array([n for own in stage.actions for edges in own for n, _ in edges], dtype=np.intp),
        np.array([w / (top or 1) for own, top in zip(paid, most, strict=True) for ws in own for w in ws]),
    )
    return arrays, most


class Estimate:
    """`refine` brings `lower` and `upper` together."""

    def __init__(self, game: Game, prior: Sequence[Fraction], budget: Budget) -> None:
        depth, flow = game.opening
        self._count = count = len(game.scales)
        self._stages: list[_Arrays] = []
        most = [1] * count
        for stage in reversed(game.stages[depth:]):
            budget.check()
            arrays, most = _arrays(stage, most)
            self._stages.insert(0, arrays)
        unit = min(game.scales)
        self._start = np.array([flow.get(node, 0) * top / unit for node, top in enumerate(most)])
        self._shares = np.array([unit / scale for scale in game.scales])
        self.policies: list[list[NDArray[np.int32]]] = []
        self.lower, self.upper = 0.0, np.inf
        self._best = self._dual = np.array([float(weight) for weight in prior])
        self._weights = np.ones(1)
        # Maximise v, where each orbit's success is at least v and the policies' weights add up to 1.
        self._highs = highs = highspy.Highs()
        for option, value in _OPTIONS.items():
            _accepted(highs.setOptionValue(option, value), f"the option {option}")
        for low, high in [(0, highspy.kHighsInf)] * count + [(1, 1)]:
            _accepted(highs.addRow(low, high, 0, [], []), "a row")
        self._rows = np.arange(count + 1, dtype=np.int32)
        free = -highspy.kHighsInf, highspy.kHighsInf
        _accepted(highs.addCol(-1, *free, count, self._rows[:-1], -np.ones(count)), "a column")
        self._add(*self._respond(self._best))

    def settles(self, target: Fraction | None) -> bool:
        return target is not None and not self.lower - _MARGIN <= target <= self.upper + _MARGIN

    def refine(self) -> bool:
        """Add a policy that beats the present mixture against its worst prior, if there is one."""
        for share in (_SMOOTHING, 0):
            policy, chances = self._respond(share * self._best + (1 - share) * self._dual)
            if chances @ self._dual > self.lower + 4 * _TOLERANCE:
                return self._add(policy, chances)
        return False

    def certificate(self) -> Certificate:
        weights = _rounded(self._weights)
        return Certificate(
            _rounded(self._best), tuple((w, self.policy(n)) for n, w in enumerate(weights) if w)
        )

    def policy(self, number: int) -> Policy:
        return [chosen.tolist() for chosen in self.policies[number]]

    def basis(self) -> tuple[list[int], list[int]]:
        """The orbits that are tight, and the basic policies."""
        basis, basic = self._highs.getBasis(), highspy.HighsBasisStatus.kBasic
        orbits = [n for n, status in enumerate(basis.row_status[: self._count]) if status != basic]
        return orbits, [n for n, status in enumerate(basis.col_status[1:]) if status == basic]

    def _respond(self, prior: Floats) -> tuple[list[NDArray[np.int32]], Floats]:
        """A best response, and its success in each orbit."""
        # A trace of every orbit breaks ties in favour of those that the prior leaves out.
        values = (prior + 1e-13) * self._shares
        picks: list[Numbers] = []
        for stage in reversed(self._stages):
            worths = np.bincount(stage.action, stage.weight * values[stage.child], len(stage.node))
            values = np.maximum.reduceat(worths, stage.first_action)
            best = np.flatnonzero(worths == values[stage.node])
            picks.insert(0, best[np.searchsorted(best, stage.first_action)])
        flow = self._start
        widths = [*(len(stage.first_action) for stage in self._stages[1:]), self._count]
        for stage, picked, width in zip(self._stages, picks, widths, strict=True):
            taken = np.zeros(len(stage.node))
            taken[picked] = flow
            flow = np.bincount(stage.child, stage.weight * taken[stage.action], width).astype(np.float64)
        chances = flow * self._shares
        if chances @ prior < self.upper:
            self.upper, self._best = float(chances @ prior), prior
        policy = [
            (p - stage.first_action).astype(np.int32) for stage, p in zip(self._stages, picks, strict=True)
        ]
        return policy, chances

    def _add(self, policy: list[NDArray[np.int32]], chances: Floats) -> bool:
        """False if HiGHS makes no use of the policy, which is then beyond its precision."""
        highs = self._highs
        self.policies.append(policy)
        check_size(len(self.policies) * sum(own.nbytes for own in policy), MAX_KEPT, "bytes of policies")
        column = np.append(chances, 1)
        _accepted(highs.addCol(0, 0, highspy.kHighsInf, len(self._rows), self._rows, column), "a column")
        if highs.run() == highspy.HighsStatus.kError:
            return False  # The simplex method in fractions takes over.
        solution = highs.getSolution()
        dual = np.maximum(solution.row_dual[: self._count], 0)
        if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal or not dual.any():
            return False
        before, self._dual = self._dual, dual / dual.sum()
        values = solution.col_value
        self.lower, self._weights = values[0], np.maximum(values[1:], 0)
        return not np.array_equal(before, self._dual)


def _accepted(status: object, what: str) -> None:
    if status == highspy.HighsStatus.kError:
        raise UndecidedError(f"HiGHS refused {what}")


def _rounded(weights: Floats) -> tuple[Fraction, ...]:
    whole = [round(weight * _GRID) for weight in weights.tolist()]
    total = sum(whole)
    return tuple(Fraction(weight, total) for weight in whole)
