"""The learner on the circle against the plain NumPy algorithm, in CPU time per round.

Run as `python -m tests.benchmarks.hedging_race`, with OPENBLAS_NUM_THREADS=1. Exits with 1 on a miss.
"""

import sys
import time

import hedging
from hedging.plain import PlainVote
from tests.hedging.support import stream, with_offsets

# Horizon, gamma, and the least speed-up.
RACES = [(256, 0.25, 8), (4096, 0.25, 80), (16384, 0.25, 400), (4096, None, 15)]
SOFT_ROUNDS = 1000  # Every soft round costs the plain algorithm the same.


def race(horizon, gamma):
    menus, shown, _ = stream(0, horizon, 0.1 if gamma else 0)
    times = []
    for _ in range(5):  # The first may compile.
        start = time.process_time()
        learner = hedging.Learner(hedging.Circle(), horizon, gamma)
        choices = learner.run(menus, shown)
        times.append((time.process_time() - start) / horizon)
    items = [with_offsets(menu) for menu in menus[: SOFT_ROUNDS if gamma else None]]
    start = time.process_time()
    plain = PlainVote(learner._hierarchy)
    shortfall = max(map(plain.play, items, choices, shown))
    return learner.engine, min(times), (time.process_time() - start) / len(items), shortfall


def main():
    passed = True
    for horizon, gamma, target in RACES:
        engine, ours, plain, shortfall = race(horizon, gamma)
        passed &= plain / ours >= target and shortfall <= 1e-9
        print(
            f"{'soft' if gamma else 'hard'}, horizon {horizon}: {engine} {ours * 1e6:.1f} us, plain "
            f"{plain * 1e6:.0f} us, {plain / ours:.0f} times (target {target}); shortfall {shortfall:.0e}"
        )
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
