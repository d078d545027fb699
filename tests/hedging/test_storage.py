import json
import os
from pathlib import Path

import numpy as np
import pytest

import hedging
from tests.hedging.support import CLASSES, random_menus, same_state, stream, with_offsets

# Each learner with the noise that it can take.
LEARNERS = {
    "enumerated": (lambda: hedging.Learner(hedging.Circle(), 16), 0),
    "soft_enumerated": (lambda: hedging.Learner(hedging.Circle(), 4, 0.5, engine="enumerated"), 0.2),
    "hard_arcs": (lambda: hedging.Learner(hedging.Circle(), 10**6), 0),
    "soft_arcs": (lambda: hedging.Learner(hedging.Circle(), 64, 0.9, adviser=hedging.Logit(2)), 0.2),
    "cells": (lambda: hedging.Learner(hedging.LinearBall(3), 1000, adviser=hedging.VariableMetric(3)), 0),
    "ledger": (lambda: hedging.Ledger(3, 1.1, hedging.Logit(3), radius=2), 0.5),
    "hinge": (lambda: hedging.PairwiseHinge(2, 3.0), 0.2),
}
SAVED = Path(__file__).parent / "saved"


def continues_like(resumed, unbroken, menus, shown):
    assert np.array_equal(resumed.run(menus, shown), unbroken.run(menus, shown))
    assert (resumed.rounds, resumed.agreement) == (unbroken.rounds, unbroken.agreement)
    assert resumed.observed_bound(1) == pytest.approx(unbroken.observed_bound(1))


@pytest.mark.parametrize("name", LEARNERS)
def test_a_resumed_run_equals_an_unbroken_one(name, tmp_path):
    (make, noise), path = LEARNERS[name], tmp_path / "learner"
    learner, unbroken = make(), make()
    menus, shown, _ = stream(0, 400, noise, learner.dimension)
    expected = unbroken.run(menus, shown)
    learner.save(path)
    learner = hedging.load(path)
    learner.run(menus[:200], shown[:200])
    learner.predict(menus[200])
    learner.save(path)
    resumed = hedging.load(path)
    assert same_state(resumed._state(), learner._state())
    resumed.update(shown[200])
    assert np.array_equal(resumed.run(menus[201:], shown[201:]), expected[201:])
    assert resumed.observed_bound() == unbroken.observed_bound()
    if isinstance(resumed, hedging.Learner | hedging.Ledger):
        assert (resumed.certificate(), resumed.overruled) == (unbroken.certificate(), unbroken.overruled)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", LEARNERS)
def test_files_of_format_1_keep_opening(name):
    """Each was saved after the first 30 rounds of this stream. They must never be regenerated."""
    make, noise = LEARNERS[name]
    unbroken = make()
    menus, shown, _ = stream(1, 60, noise, unbroken.dimension)
    unbroken.run(menus[:30], shown[:30])
    continues_like(hedging.load(SAVED / f"{name}.npz"), unbroken, menus[30:], shown[30:])


@pytest.mark.parametrize("name", CLASSES)
def test_every_class_is_saved_and_code_is_asked_for(name, tmp_path):
    (rewards, horizon), rng = CLASSES[name], np.random.default_rng(2)
    menus, truth = random_menus(rng, 6, 3, rewards.dimension), rewards.sample(rng)
    shown = [rewards.gaps(truth[None], with_offsets(menu)).argmin() for menu in menus]
    learner = hedging.Learner(rewards, horizon)
    learner.run(menus[:3], shown[:3])
    learner.save(tmp_path / "saved")
    has_code = name in ("curve", "own", "own link")
    if has_code:
        with pytest.raises(hedging.HedgingError, match="rewards="):
            hedging.load(tmp_path / "saved")
    with pytest.raises(hedging.HedgingError, match="was saved with rewards"):
        hedging.load(tmp_path / "saved", rewards=hedging.Circle(7))
    continues_like(
        hedging.load(tmp_path / "saved", rewards=rewards if has_code else None), learner, menus[3:], shown[3:]
    )


def test_an_adviser_of_your_own_is_passed_again(tmp_path):
    hedging.Learner(hedging.Circle(), 8, adviser=lambda *_: 1).save(tmp_path / "saved")
    with pytest.raises(hedging.HedgingError, match="adviser="):
        hedging.load(tmp_path / "saved")
    assert hedging.load(tmp_path / "saved", adviser=lambda *_: 1).predict(np.zeros((2, 2))) == 1


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "saved"
    path.write_text("old")

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="saved"):
        hedging.Logit(2).save(path)
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def rewritten(name, tmp_path, **changes):
    with np.load(SAVED / f"{name}.npz") as archive:
        arrays = dict(archive)
    np.savez(
        tmp_path / "changed.npz", **arrays | {key: change(arrays[key]) for key, change in changes.items()}
    )
    return tmp_path / "changed.npz"


@pytest.mark.parametrize(
    ("name", "key", "change"),
    [
        ("soft_arcs", "vote.children", np.zeros_like),
        ("soft_arcs", "vote.children", lambda array: array + 10**6),
        ("soft_arcs", "vote.steps", lambda array: array[1:]),
        ("soft_arcs", "vote.shares", lambda array: array * np.nan),
        ("enumerated", "vote.counters", lambda array: array + 1),
        ("cells", "vote.open_rounds", lambda array: array + 10**6),
        ("cells", "vote.facts", lambda array: array + 10**6),
        ("hinge", "point", lambda array: array.astype(object)),
        ("hinge", "header", lambda array: array[:-5]),
    ],
)
def test_arrays_that_do_not_fit_are_refused(name, key, change, tmp_path):
    with pytest.raises(hedging.HedgingError, match="damaged"):
        hedging.load(rewritten(name, tmp_path, **{key: change}))


def test_other_files_are_refused(tmp_path):
    whole = (SAVED / "cells.npz").read_bytes()
    for content in (b"", b"menu,chosen\n", whole[:-40], whole[:100] + bytes(50) + whole[150:]):
        (tmp_path / "file").write_bytes(content)
        with pytest.raises(hedging.HedgingError, match="not a saved learner"):
            hedging.load(tmp_path / "file")
    newer = np.frombuffer(json.dumps({"format": 2}).encode(), dtype=np.uint8)
    with pytest.raises(hedging.HedgingError, match="format 2"):
        hedging.load(rewritten("hinge", tmp_path, header=lambda _: newer))
