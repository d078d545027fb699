"""Section 7.1: an adversary keeps showing each learner the probe on which it is most wrong.

The paper does not list its probes or its targets. These probes were fitted to its figures, not recovered.
"""

import numpy as np

from hedging.arrays import Floats
from hedging.audits.result import Figure, Method, Progress, Result
from hedging.certificates import Audit, Transcript, check_certificate
from hedging.learner import Learner
from hedging.rewards.linear import Circle
from hedging.scales import SingleTolerance

HORIZON = 512
TARGETS = 12
PROBE_OFFSETS = np.pi / 2 * 2 ** (-np.arange(26) / 2)  # From a decision boundary, largest gap first.
TOLERANCES = [2**power for power in range(2, 11)]  # Reciprocals of the hierarchy's nine.


def audit_stress(progress: Progress) -> Result:
    angles = 2 * np.pi * (np.arange(TARGETS) + 0.5) / TARGETS
    grids = [None, *(SingleTolerance(1 / tolerance) for tolerance in TOLERANCES)]
    audits: list[Audit] = []
    for grid in grids:
        for angle in angles:
            audits.append(_duel(Learner(Circle(), HORIZON, grid=grid), angle))
            progress(len(audits), len(grids) * TARGETS)
    gaps = np.array([audit.gaps for audit in audits]).reshape(len(grids), TARGETS, HORIZON)
    multiscale, singles = gaps[0], gaps[1:]
    oracle = singles[singles.sum(axis=2).argmin(axis=0), np.arange(TARGETS)]
    demonstrator = np.array([audit.demonstrator_gaps for audit in audits[:TARGETS]])
    return Result(
        title="Adaptive stress test",
        runs="targets",
        figures=(
            Figure("proxies", "proxies", Learner(Circle(), HORIZON).proxies, 6427),
            Figure("certificate", "certificate", audits[0].certificate, 7.67),
            Figure("maximum", "largest multiscale gap", float(multiscale.sum(axis=1).max()), 2.54),
        ),
        methods=(
            Method("multiscale", "multiscale", multiscale, 2.07),
            Method("single_1/4", "one tolerance, 1/4", singles[TOLERANCES.index(4)], 88.92),
            Method("single_1/32", "one tolerance, 1/32", singles[TOLERANCES.index(32)], 21.32),
            Method("oracle", "best tolerance in hindsight", oracle, 2.00),
            Method("demonstrator", "demonstrator", demonstrator, None),
        ),
        violations=sum(len(audit.violations) for audit in audits),
        shared_certificate=audits[0].certificate,
    )


def _unit(angles: Floats) -> Floats:
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def _duel(learner: Learner, angle: float) -> Audit:
    truth = _unit(np.array(angle))
    around = [
        boundary + side * offset
        for offset in PROBE_OFFSETS
        for boundary in (-np.pi / 2, np.pi / 2)
        for side in (-1, 1)
    ]
    halves = _unit(angle + np.array(around)) / 2
    probes = np.stack([-halves, halves], axis=1)
    best = (probes @ truth).argmax(axis=1)
    batch = learner._read(probes, None).batch()  # Checked once, not in every round.
    menus: list[Floats] = []
    shown: list[int] = []
    predicted: list[int] = []
    weights = b""
    while len(menus) < HORIZON:
        errors = np.flatnonzero(learner._preview(batch) != best)
        menu, demonstrated = (probes[errors[0]], best[errors[0]]) if len(errors) else (np.zeros((1, 2)), 0)
        # If the last round changed no weight, the adversary will repeat it to the end.
        earlier, weights = weights, b"".join(array.tobytes() for array in learner._vote.state().values())
        rounds = HORIZON - len(menus) if weights == earlier else 1
        menus += [menu] * rounds
        shown += [demonstrated] * rounds
        predicted += learner.run(np.array(menus[-rounds:]), shown[-rounds:]).tolist()
    return check_certificate(learner, Transcript(menus, shown, predicted), truth)
