"""A short run of the fuzzer, and proof that it would notice a broken rule."""

from random import Random

import pytest

from porcheck.kernel import certificate, combine
from tests.kernel import fuzzer


@pytest.mark.long
def test_no_false_statement_is_accepted():
    tally, unsound = fuzzer.run(1_000)
    assert not unsound
    assert min(tally["accepted"], tally["rejected"]) > 200


@pytest.mark.long
def test_the_corpus_has_steps_of_every_rule():
    assert {*fuzzer.steps_by_rule(), "assume", "hole"} == {*certificate._MODULES}


def test_a_forgotten_side_condition_is_noticed(monkeypatch):
    fuzzer.corpus()
    monkeypatch.setattr(combine.Ranges, "need", lambda self, condition: None)
    rng = Random(0)
    assert any(fuzzer.mutate_a_step(rng, "combine")[1] for _ in range(3_000))
