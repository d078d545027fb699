"""How the baselines of `hedging audit segments` are tuned: mean regret on seeds that the audit does not use.

Each setting is varied in turn about its default. A default should be within 3% of the lowest regret, and
then as fast as possible. Run as `python -m tests.benchmarks.hedging_tuning`.
"""

from dataclasses import replace
from functools import partial

from hedging.audits.baselines import Tuning, em, partition
from hedging.audits.segments import Setting

SEEDS = range(100, 196)
TRIED = {
    em: {
        "expert_ridge": [0.3, 1, 2, 4],
        "gate_ridge": [0.3, 1, 3],
        "starts": [1, 3],
        "informed": [False, True],
        "tolerance": [0.1, 0.03, 0.01, 0.001],
    },
    partition: {"part_ridge": [0.1, 1, 3, 10, 30]},
}


def main():
    for method, settings in TRIED.items():
        for name, values in settings.items():
            methods = {value: partial(method, tuning=replace(Tuning(), **{name: value})) for value in values}
            scores = Setting().score(methods, SEEDS)
            figures = "; ".join(
                f"{value}: {scores['mean_regret'][value]:.4f} in {scores['seconds'][value] * 1e3:.0f} ms"
                for value in values
            )
            print(f"{method.__name__}, {name} (default {getattr(Tuning(), name)}). {figures}", flush=True)


if __name__ == "__main__":
    main()
