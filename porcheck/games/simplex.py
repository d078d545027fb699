"""The game exactly: the simplex method in fractions, with best responses as new columns.

With F the policies' chances of failure, it maximises sum(x) subject to F x <= 1 and x >= 0. The least
worst-case failure is 1 / sum(x); x in proportion is the learner, and the duals in proportion are the prior.
Bland's rule keeps it from cycling.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain
from typing import Any

from flint import fmpq, fmpq_mat

from porcheck.games.game import Certificate, Game, Policy, best_response, successes
from porcheck.runtime.budget import Budget


class _Basis:
    """As many policies as `tight` orbits; every other orbit has its slack in the basis.

    Variables are numbered with the orbits' slacks first, then the policies.
    """

    def __init__(self, failures: list[list[Any]], tight: list[int], used: list[int]) -> None:
        self.tight, self.used, self._count = tight, used, len(failures[0])
        self._square = fmpq_mat(len(tight), len(used), [failures[n][row] for row in tight for n in used])
        self._columns = fmpq_mat(len(used), self._count, [f for n in used for f in failures[n]]).transpose()

    def expressed(self, column: Sequence[Any]) -> dict[int, Any]:
        """The amount of each basic variable that makes up the column."""
        amounts = self._square.solve(fmpq_mat(len(self.tight), 1, [column[row] for row in self.tight]))
        covered, tight = (self._columns * amounts).entries(), set(self.tight)
        slacks = {row: column[row] - covered[row] for row in range(self._count) if row not in tight}
        return slacks | {self._count + n: a for n, a in zip(self.used, amounts.entries(), strict=True)}

    def duals(self) -> dict[int, Any]:
        ones = fmpq_mat(len(self.used), 1, [1] * len(self.used))
        return dict(zip(self.tight, self._square.transpose().solve(ones).entries(), strict=True))

    def after(self, entering: int, leaving: int) -> tuple[list[int], list[int]]:
        tight = ({*self.tight, leaving} - {entering}) & set(range(self._count))
        variables = {*(self._count + n for n in self.used), entering} - {leaving}
        return sorted(tight), sorted(n - self._count for n in variables if n >= self._count)


def improvements(
    game: Game, tight: Sequence[int], policies: Sequence[Policy], budget: Budget
) -> Iterator[tuple[Certificate, Fraction, Fraction]]:
    """Certificates with their two bounds, of which the last is optimal.

    It starts from the mixture of these policies that is equal on the `tight` orbits, if that is feasible.
    """
    count, policies = len(game.scales), list(policies)
    ones = [fmpq(1)] * count
    failures = [_failures(game, policy, budget) for policy in policies]
    basis = _Basis(failures, list(tight), list(range(len(policies))))
    if not _is_feasible(basis, ones):
        basis = _Basis(failures, [], [])
    while all(map(any, failures)):
        budget.check()
        amounts, duals = basis.expressed(ones), basis.duals()
        cheap = (count + n for n, own in enumerate(failures) if sum(y * own[r] for r, y in duals.items()) < 1)
        entering = next(chain(sorted(row for row, dual in duals.items() if dual < 0), cheap), None)
        if entering is None:
            total = sum(duals.values())
            prior = tuple(_fraction(duals.get(row, 0) / total) for row in range(count))
            shares = ((amounts[count + n] / total, policies[n]) for n in basis.used)
            learner = tuple((_fraction(share), policy) for share, policy in shares if share)
            lower, (upper, policy) = 1 - _fraction(1 / total), best_response(game, prior, budget)
            yield Certificate(prior, learner), lower, upper
            if lower == upper:
                return
            policies.append(policy)
            failures.append(_failures(game, policy, budget))
            continue
        column = (
            failures[entering - count] if entering >= count else [int(r == entering) for r in range(count)]
        )
        ratios = ((amounts[n] / step, n) for n, step in basis.expressed(column).items() if step > 0)
        basis = _Basis(failures, *basis.after(entering, min(ratios)[1]))
    sure = policies[list(map(any, failures)).index(False)]
    yield Certificate((Fraction(1, count),) * count, ((Fraction(1), sure),)), Fraction(1), Fraction(1)


def _is_feasible(basis: _Basis, ones: list[Any]) -> bool:
    try:
        return len(basis.tight) == len(basis.used) and min(basis.expressed(ones).values()) >= 0
    except ZeroDivisionError:
        return False


def _failures(game: Game, policy: Policy, budget: Budget) -> list[Any]:
    budget.check()
    return [1 - fmpq(chance.numerator, chance.denominator) for chance in successes(game, policy)]


def _fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))
