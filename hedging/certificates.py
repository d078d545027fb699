"""Checks of a certificate against the true reward, step by step as in the paper's proofs (Appendix G).

Only the learner's settings are read. Its weights are recomputed from the transcript.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike

from hedging.arrays import Flags, Floats, Ints, within
from hedging.errors import HedgingError, whole
from hedging.hierarchy import Hierarchy
from hedging.learner import Learner
from hedging.ledger import Ledger
from hedging.menus import Menus, Several, numbers
from hedging.online import located
from hedging.plain import PlainVote
from hedging.rewards.linear import LinearBall
from hedging.scales import TIE

ROUNDING = 1e-9


@dataclass(frozen=True)
class Transcript:
    """A whole run, from the first round. `slack` is `slack_spent` after each round, if that was recorded."""

    menus: Several
    demonstrated: ArrayLike
    predicted: ArrayLike
    offsets: Several | None = None
    slack: ArrayLike | None = None


@dataclass(frozen=True)
class Violation:
    """The first round, counted from 0, on which a check failed. Scales are counted from 1."""

    check: str
    round: int
    scale: int | None = None


@dataclass(frozen=True)
class Audit:
    violations: tuple[Violation, ...]
    certificate: float
    gaps: Floats  # Of each prediction, under the true reward.
    demonstrator_gaps: Floats
    weights: Floats  # The total weight after each round, over the scales that were enumerated.
    all_scales_weighed: bool

    @property
    def total_gap(self) -> float:
        return float(self.gaps.sum())


def check_certificate(
    learner: Learner | Ledger, transcript: Transcript, truth: ArrayLike, *, proxies: int = 200_000
) -> Audit:
    """Audit a run of `learner`, given the parameters of the true reward.

    The total weight is taken over the coarsest scales that have at most `proxies` proxies together.
    All other checks cover every scale, however large.
    """
    if not isinstance(learner, Learner | Ledger) or not isinstance(transcript, Transcript):
        kinds = f"a {type(learner).__name__} and a {type(transcript).__name__}"
        raise HedgingError(
            f"an audit needs a hedging.Learner or Ledger and a hedging.Transcript, not {kinds}"
        )
    rewards = (
        learner.rewards if isinstance(learner, Learner) else LinearBall(learner.dimension, learner.radius)
    )
    member = numbers(truth, "truth").ravel()
    if len(member) != rewards.parameters or not np.isfinite(member).all() or not rewards.contains(member):
        raise HedgingError(
            f"truth must be the {rewards.parameters} parameters of a member of the reward class"
        )
    menus = learner._read(transcript.menus, transcript.offsets)
    with located(0):
        shown = menus.indices("demonstrated", transcript.demonstrated)
        choices = menus.indices("predicted", transcript.predicted)
    if isinstance(learner, Ledger):
        return _audit_ledger(learner, menus, choices, shown, member)
    hierarchy = learner._hierarchy
    slack = (
        np.full(len(menus), learner.slack_spent)
        if transcript.slack is None
        else numbers(transcript.slack, "slack")
    )
    # No learner may spend more than 1, and a larger claim could excuse any vote.
    if slack.shape != (len(menus),) or not within(slack, 0, 1 + ROUNDING):
        raise HedgingError("slack must hold one number from 0 to 1 for each round")

    weighed = sum(total <= whole("proxies", proxies, 0) for total in accumulate(hierarchy.sizes))
    run = _replay(hierarchy, menus, choices, shown, member, weighed)
    failures = _failures(hierarchy, run, slack)
    violations = [
        Violation(check, int(failed.argmax()), scale) for check, scale, failed in failures if failed.any()
    ]
    noise = 0.0 if hierarchy.update.hard else float(run.gaps[1].sum())
    return Audit(
        violations=tuple(sorted(violations, key=lambda violation: violation.round)),
        certificate=hierarchy.certificate(len(menus), float(slack.max(initial=0)), noise),
        gaps=run.gaps[0],
        demonstrator_gaps=run.gaps[1],
        weights=np.exp(np.minimum(run.log_weights, 700)),
        all_scales_weighed=weighed == len(hierarchy.sizes),
    )


def _audit_ledger(ledger: Ledger, menus: Menus, choices: Ints, shown: Ints, member: Floats) -> Audit:
    """Keep the ledger again, plainly, and check each step of its argument."""
    factor, radius = ledger.factor, ledger.radius
    truth, units = np.append(member / radius, 1.0), np.append(np.full(len(member), radius), 1.0)
    total, budget, gaps = np.zeros(len(truth)), 0.0, np.empty((2, len(menus)))
    squares, budgets, balances, certificates = np.zeros((4, len(menus)))
    for t, given in enumerate(items for _, batch in menus.batches() for items in batch.menus()):
        items = (given - given[shown[t]]) * units
        gaps[:, t] = (items @ truth).max() - items[[choices[t], shown[t]]] @ truth
        widest = factor**2 * max(np.square(items - item).sum(axis=1).max() for item in items)
        budget += widest
        totals = total - items[choices[t]] - (factor - 1) * items
        lengths = np.square(totals).sum(axis=1)
        shortest = np.flatnonzero(lengths <= lengths.min() + TIE * budget)
        total = totals[min(shortest, key=given.tolist().__getitem__)]
        squares[t], budgets[t], balances[t] = total @ total, budget, total @ truth
        certificates[t] = np.linalg.norm(total[:-1]) + total[-1]
    ours, theirs = gaps.cumsum(axis=1)
    margin = ROUNDING * (np.sqrt(budgets) + ours + theirs)
    failures = {
        "promise": squares > budgets * (1 + ROUNDING),
        "balance": ours > factor * theirs + balances + margin,
        "total gap": ours
        > factor * theirs + np.sqrt(budgets * (2 if menus.offsets is not None else 1)) + margin,
    }
    violations = [
        Violation(check, int(failed.argmax())) for check, failed in failures.items() if failed.any()
    ]
    return Audit(
        violations=tuple(sorted(violations, key=lambda violation: violation.round)),
        certificate=float(certificates[-1:].sum() + factor * gaps[1].sum()),
        gaps=gaps[0],
        demonstrator_gaps=gaps[1],
        weights=squares / np.where(budgets > 0, budgets, 1.0),
        all_scales_weighed=True,
    )


@dataclass(frozen=True)
class _Replay:
    gaps: Floats  # By prediction or demonstration, and by round.
    covered_gaps: Floats  # Of the demonstrations, under the member that the cover approximates.
    rejects: Flags  # By prediction or demonstration, by scale, and by round: the witness's verdict.
    log_weights: Floats


def _replay(
    hierarchy: Hierarchy, menus: Menus, choices: Ints, shown: Ints, member: Floats, weighed: int
) -> _Replay:
    rewards, rounds, tolerances = hierarchy.rewards, len(menus), hierarchy.tolerances
    witnesses = [rewards.nearest(member, radius) for radius in hierarchy.scales.radii.tolist()]
    judges = np.vstack([member, rewards.representative(member), *witnesses])
    rejects = np.empty((2, len(witnesses), rounds), dtype=np.bool_)
    run = _Replay(np.empty((2, rounds)), np.empty(rounds), rejects, np.full(rounds, -math.inf))
    plain = PlainVote(hierarchy, weighed) if weighed else None
    for t, items in enumerate(items for _, batch in menus.batches() for items in batch.menus()):
        gaps = rewards.gaps(judges, items)[:, [choices[t], shown[t]]]
        run.gaps[:, t], run.covered_gaps[t], rejects[:, :, t] = gaps[0], gaps[1, 1], tolerances < gaps[2:].T
        if plain:
            plain.play(items, choices[t], shown[t])
            run.log_weights[t] = plain.log_total
    return run


def _failures(hierarchy: Hierarchy, run: _Replay, slack: Floats) -> Iterator[tuple[str, int | None, Flags]]:
    """Each check's name, its scale, and the rounds on which it fails."""
    scales, update, unit = hierarchy.scales, hierarchy.update, hierarchy.rewards.gap_range
    ceiling, gain = np.log1p(slack) + ROUNDING, math.log(update.boost)
    price = 0.0 if update.hard else -math.log(update.cut)
    gaps, noise = run.gaps / unit, run.covered_gaps / unit
    yield "gap range", None, gaps.max(axis=0) > 1 + ROUNDING
    if update.hard:
        yield "optimal demonstration", None, gaps[1] > ROUNDING
    yield "total weight", None, run.log_weights > ceiling
    for index, (boosted, cut) in enumerate(zip(*run.rejects, strict=True)):
        large = gaps[0] > scales.levels[index] + ROUNDING
        noisy = (noise > scales.tolerances[index] - scales.radii[index]) & (not update.hard)
        log_weight = hierarchy.log_priors[index] + gain * boosted.cumsum() - price * cut.cumsum()
        allowed = (
            hierarchy.log_sizes[index] - math.log(scales.layers[index]) + ceiling + price * noisy.cumsum()
        )
        yield "witness survives", index + 1, cut & ~noisy
        yield "witness grows", index + 1, large & ~boosted
        yield "witness weight", index + 1, log_weight > ceiling
        yield "tail count", index + 1, large.cumsum() * gain > allowed
    spent = np.zeros(len(slack)) if update.hard else run.gaps[1].cumsum()
    bounds = [hierarchy.certificate(t + 1, slack[t], spent[t]) for t in range(len(slack))]
    yield "total gap", None, run.gaps[0].cumsum() > np.array(bounds) + ROUNDING * unit
