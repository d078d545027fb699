"""A million soft rounds on the circle, and the certified hard vote in four and five dimensions.

Run as `python -m tests.benchmarks.hedging_scale`, with OPENBLAS_NUM_THREADS=1. Exits with 1 on a miss.
"""

import statistics
import sys
import time
import tracemalloc

import hedging
from tests.hedging.support import stream, total_gap


def timed(rewards, gamma, menus, shown):
    start = time.process_time()
    learner = hedging.Learner(rewards, len(menus), gamma)
    choices = learner.run(menus, shown)
    return time.process_time() - start, learner, choices


def long_run(noise):
    menus, shown, _ = stream(0, 10**6, noise)
    short = min(timed(hedging.Circle(), 0.25, menus[:16384], shown[:16384])[0] for _ in range(4)) / 16384
    tracemalloc.start()  # The kernels allocate nothing, so this sees every array.
    long = timed(hedging.Circle(), 0.25, menus, shown)[0] / len(menus)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    print(
        f"noise {noise}: {short * 1e6:.1f} us a round at 16,384 and {long * 1e6:.1f} us at a million, "
        f"ratio {long / short:.2f} (target 3); peak {peak:.0f} MB beyond the inputs (target 256)"
    )
    return long <= 3 * short and peak <= 256


def dimensions():
    """Times are also given as multiples of the time in three dimensions."""
    passed, baseline = True, None
    for dimension, target in [(3, 2), (4, 2), (5, 30)]:
        seconds, gaps = [], []
        for seed in range(5):
            menus, shown, truth = stream(seed, 1000, dimension=dimension)
            taken, learner, choices = timed(hedging.LinearBall(dimension), None, menus, shown)
            passed &= not hedging.check_certificate(
                learner, hedging.Transcript(menus, shown, choices), truth
            ).violations
            seconds.append(taken)
            gaps.append(total_gap(menus, choices, truth))
        median = statistics.median(seconds)
        baseline = baseline or median
        passed &= median <= target
        print(
            f"d = {dimension}: {learner.proxies:.1e} proxies, median {median:.2f} s (target {target}), "
            f"ratio {median / baseline:.1f}; median gap {statistics.median(gaps):.2f}, "
            f"certificate {learner.certificate():.1f}"
        )
    return passed


if __name__ == "__main__":
    sys.exit(int(not all([long_run(0.1), long_run(0.0), dimensions()])))
