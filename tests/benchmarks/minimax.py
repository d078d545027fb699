"""The largest m for which the least budget of All(m) in Bits(m), at delta = 1/8, is found in a time limit.

porcheck is set against the plain sequence-form program in HiGHS. Each answer is compared with the formula
sum_j C(m, j) (-1/2)^j (1 - j/m)^M for the chance of success.

usage: python -m tests.benchmarks.minimax [SECONDS]
"""

import sys
import time
from fractions import Fraction
from itertools import count
from math import comb

from porcheck.check.declaration import check_declaration
from porcheck.check.settings import Settings
from porcheck.runtime.budget import DEFAULT_SECONDS, Budget, OutOfTimeError
from tests.games.plain import Tree, TreeTooLargeError
from tests.games.support import catalog_of, posed

TARGET = Fraction(7, 8)


def by_formula(m):
    def chance(size):
        return sum(comb(m, j) * Fraction(-1, 2) ** j * Fraction(m - j, m) ** size for j in range(m + 1))

    return next(size for size in count() if chance(size) >= TARGET)


def by_porcheck(catalog, seconds):
    verdict = check_declaration(catalog.statements["it"], catalog, Settings(seconds))
    return int(verdict.value) if verdict else verdict.reason


def by_plain_program(catalog, seconds):
    budget = Budget(seconds)
    solver, thresholds = posed(catalog)
    size = 0
    try:
        while True:
            tree = Tree(solver.problem.protocol(size), solver.problem.environments, thresholds, budget.check)
            if tree.value(max(budget.remaining, 1e-3)) >= TARGET - 1e-9:
                return size
            size += 1
    except (OutOfTimeError, TreeTooLargeError):
        return f"the time ran out at budget {size}"


def main():
    seconds = float(sys.argv[1]) if sys.argv[1:] else DEFAULT_SECONDS
    for name, method in (("porcheck", by_porcheck), ("plain program", by_plain_program)):
        print(f"{name}\n   m  budget  CPU seconds")
        for m in count(1):
            catalog = catalog_of(f"minimax it: All({m}) in Bits({m}) at eps = 0, delta = 1/8", "separations")
            started = time.process_time()
            found = method(catalog, seconds)
            if isinstance(found, str):
                print(f"{m:4}  {found}\nlargest m within {seconds:g} s: {m - 1}\n")
                break
            print(f"{m:4}  {found:6}  {time.process_time() - started:11.2f}", flush=True)
            if found != by_formula(m):
                raise SystemExit(f"the formula gives {by_formula(m)}")


if __name__ == "__main__":
    main()
