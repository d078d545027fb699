"""Mean total gaps with and without the guard: 1,000 rounds of ten items on the circle, over 20 seeds.

Run as `python -m tests.benchmarks.hedging_guard`.
"""

import numpy as np

import hedging
from tests.hedging.support import stream, total_gap


def learners(gamma, truth):
    def guarded(adviser):
        return hedging.Learner(hedging.Circle(), 1000, gamma, adviser=adviser)

    return {
        "vote": guarded(None),
        "guarded logit": guarded(hedging.Logit(2)),
        "logit": hedging.Logit(2),
        "guarded worst item": guarded(lambda menu, offsets: (menu @ truth).argmin()),
        "ledger": hedging.Ledger(2),
        "ledger with logit": hedging.Ledger(2, adviser=hedging.Logit(2)),
        "ledger with worst item": hedging.Ledger(2, adviser=lambda menu, offsets: (menu @ truth).argmin()),
    }


def main():
    for gamma, noise in [(0.25, 0.1), (None, 0.0)]:
        gaps, certificates = {}, []
        for seed in range(20):
            menus, shown, truth = stream(seed, 1000, noise)
            entrants = learners(gamma, truth)
            for name, learner in entrants.items():
                gaps.setdefault(name, []).append(total_gap(menus, learner.run(menus, shown), truth))
            theirs = total_gap(menus, shown, truth)
            certificates.append((entrants["vote"].certificate(theirs), entrants["ledger"].promise(theirs)))
        figures = ", ".join(f"{name} {np.mean(values):.2f}" for name, values in gaps.items())
        certificate, promise = np.mean(certificates, axis=0)
        print(
            f"gamma {gamma}, noise {noise}: {figures}; certificate {certificate:.2f}, promise {promise:.2f}"
        )


if __name__ == "__main__":
    main()
