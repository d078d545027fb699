"""Section 7.2: real ratings as noisy demonstrations of a fitted reward whose direction is hidden."""

from pathlib import Path

import numpy as np

from hedging.arrays import Floats
from hedging.audits.ratings import Factors, Ratings, factorise, read_ratings
from hedging.audits.result import Figure, Method, Progress, Result
from hedging.certificates import Audit, Transcript, check_certificate
from hedging.errors import HedgingError
from hedging.learner import Learner
from hedging.menus import Batch
from hedging.pointwise import PairwiseHinge
from hedging.rewards.linear import Circle
from hedging.rewards.nets import direction

USERS = 10
HORIZON = 256
MENU = 10
GAMMA = 0.25
STEPS = [0.2, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0]  # For the hinge learner. The first is its untuned step.


def audit_movielens(path: Path, progress: Progress) -> Result:
    ratings = read_ratings(path)
    counts = np.bincount(ratings.users)
    users = np.argsort(-counts, kind="stable")[:USERS]
    if len(users) < USERS or counts[users].min() < MENU:
        raise HedgingError(f"{path}: the audit needs {USERS} users with at least {MENU} ratings each")
    factors, rng, runs = factorise(ratings), np.random.default_rng(0), []
    for user in users:
        runs.append(_serve(ratings, factors, user, rng))
        progress(len(runs), USERS)
    audits, hinges = [audit for audit, _ in runs], np.array([hinge for _, hinge in runs])
    tuned = int(hinges.sum(axis=(0, 2)).argmin())
    multiscale = Method("multiscale", "multiscale", np.array([audit.gaps for audit in audits]), 3.53)
    shown = Method(
        "demonstrator", "demonstrator", np.array([audit.demonstrator_gaps for audit in audits]), 14.82
    )
    hinge = Method("hinge", f"hinge, step {STEPS[0]:g}", hinges[:, 0], 7.74)
    best_hinge = Method(
        "hinge_tuned", f"hinge, step {STEPS[tuned]:g} (best in hindsight)", hinges[:, tuned], None
    )

    def wins(key: str, rival: Method, paper: int | None) -> Figure:
        count = int((multiscale.totals < rival.totals).sum())
        return Figure(f"beats_{rival.key}", f"users for whom multiscale beats {key}", count, paper)

    return Result(
        title="MovieLens audit",
        runs="users",
        figures=(
            Figure("proxies", "proxies", Learner(Circle(), HORIZON, GAMMA).proxies, 4810),
            Figure("rmse", "training RMSE", factors.rmse, 0.8504),
            Figure(
                "certificate",
                "mean certificate",
                float(np.mean([audit.certificate for audit in audits])),
                None,
            ),
            Figure("tuned_step", "tuned step of the hinge", STEPS[tuned], None),
            wins("the demonstrator", shown, 10),
            wins("the hinge", hinge, 7),
            wins("the tuned hinge", best_hinge, None),
        ),
        methods=(multiscale, shown, hinge, best_hinge),
        violations=sum(len(audit.violations) for audit in audits),
    )


def _serve(ratings: Ratings, factors: Factors, user: int, rng: np.random.Generator) -> tuple[Audit, Floats]:
    """Audit the vote on one user. Also return the hinge learner's gaps, by step and by round."""
    from hedging.rewards.extent import extents

    films = np.column_stack([np.linalg.norm(factors.tastes[user]) * factors.traits, factors.biases])
    films /= extents(Batch.single(films), 1.0)[1][0] or 1.0  # Now no two films can differ by more than 1.
    rated = np.flatnonzero(ratings.users == user)
    drawn = np.array([rng.choice(rated, MENU, replace=False) for _ in range(HORIZON)])
    # Ratings are sorted by film, so among equal ratings the least row has the least identifier.
    shown = np.lexsort((drawn, -ratings.stars[drawn]))[:, 0]
    menus, offsets = films[ratings.films[drawn], :2], films[ratings.films[drawn], 2]
    truth, learner = direction(factors.tastes[user]), Learner(Circle(), HORIZON, GAMMA)
    audit = check_certificate(
        learner, Transcript(menus, shown, learner.run(menus, shown, offsets), offsets), truth
    )
    rewards = menus @ truth + offsets
    choices = np.array([PairwiseHinge(2, step).run(menus, shown, offsets) for step in STEPS])
    return audit, rewards.max(axis=1) - rewards[np.arange(HORIZON), choices]
