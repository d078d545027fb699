"""The game exactly: the simplex method in fractions, with best responses as new columns.

With F the policies' chances of failure, it maximises sum(x) subject to F x <= 1 and x >= 0. The least
worst-case failure is 1 / sum(x); x in proportion is the learner, and the duals in proportion are the prior.
Bland's rule keeps it from cycling.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mat

from porcheck.games.game import Certificate, Game, Policy, best_response, successes
from porcheck.solvers.budget import Budget


def improvements(
    game: Game, slacks: Sequence[int], policies: Sequence[Policy], budget: Budget
) -> Iterator[tuple[Certificate, Fraction, Fraction]]:
    """Certificates with their two bounds, of which the last is optimal.

    It starts from the basis of these orbits' slacks and these policies, if that is feasible.
    """
    count = len(game.scales)
    columns = [[fmpq(int(row == n)) for row in range(count)] for n in range(count)]
    policies = list(policies)
    for policy in policies:
        budget.check()
        columns.append(_failures(game, policy))
    basis = [*slacks, *range(count, len(columns))]
    if not _is_feasible(columns, basis, count):
        basis = list(range(count))
    while all(map(any, columns)):
        budget.check()
        matrix = fmpq_mat([columns[n] for n in basis])
        amounts = _solved(matrix.transpose(), [1] * count)
        duals = _solved(matrix, [int(n >= count) for n in basis])
        prices = (fmpq_mat(columns) * fmpq_mat(count, 1, duals)).entries()
        entering = next((n for n, price in enumerate(prices) if price < int(n >= count)), None)
        if entering is None:
            total = sum(duals)
            prior = tuple(_fraction(dual / total) for dual in duals)
            used = ((n, amount) for n, amount in zip(basis, amounts, strict=True) if n >= count and amount)
            learner = tuple((_fraction(amount / total), policies[n - count]) for n, amount in used)
            lower, (upper, policy) = 1 - _fraction(1 / total), best_response(game, prior, budget)
            yield Certificate(prior, learner), lower, upper
            if lower == upper:
                return
            policies.append(policy)
            columns.append(_failures(game, policy))
            if not any(columns[-1]):
                break
            entering = len(columns) - 1
        direction = _solved(matrix.transpose(), columns[entering])
        ratios = ((amounts[row] / step, basis[row], row) for row, step in enumerate(direction) if step > 0)
        basis[min(ratios)[2]] = entering
    sure = policies[list(map(any, columns)).index(False) - count]
    yield Certificate((Fraction(1, count),) * count, ((Fraction(1), sure),)), Fraction(1), Fraction(1)


def _is_feasible(columns: list[list[Any]], basis: list[int], count: int) -> bool:
    if len(basis) != count:
        return False
    try:
        return bool(min(_solved(fmpq_mat([columns[n] for n in basis]).transpose(), [1] * count)) >= 0)
    except ZeroDivisionError:
        return False


def _failures(game: Game, policy: Policy) -> list[Any]:
    return [1 - fmpq(chance.numerator, chance.denominator) for chance in successes(game, policy)]


def _solved(matrix: Any, right: Sequence[Any]) -> list[Any]:
    return list(matrix.solve(fmpq_mat(len(right), 1, list(right))).entries())


def _fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))
