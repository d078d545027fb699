"""A diagram's side conditions and models come from the cache, but only through the kernel."""

import json
from dataclasses import replace

import pytest

from porcheck.api import preorder as api
from porcheck.check import side_cache
from porcheck.check.certificates import with_checksum
from porcheck.check.settings import Settings
from porcheck.kernel.certificate import replayed, written
from tests.preorder.support import inquiry, toy

THEORY = """
paradigm Level(n: nat) extends Sup { given n >= 1 }
paradigm Top(n: nat) extends Sup
reduction up(n: nat): Sup <= Level(n) { given n >= 2 }
reduction on(n: nat): Level(n) <= Top(n) { given n^2 >= 1 }
bound cited: Sup { lower 1/eps }
"""


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Gives the page, and the names of the searches that it took."""
    monkeypatch.setenv("PORCHECK_CACHE", str(tmp_path))
    monkeypatch.setattr(api, "within", lambda _, work, *arguments: work(*arguments))
    searches = []
    for name in ("found", "vacuity"):
        search = getattr(side_cache, name)
        monkeypatch.setattr(side_cache, name, lambda *a, n=name, s=search: searches.append(n) or s(*a))

    def built(text=THEORY, cache=True):
        searches.clear()
        asked = replace(inquiry(toy(text)), settings=Settings(300, cache=cache))
        return asked.diagram(()).render("html"), set(searches)

    return built


def rewrite(folder, change):
    for path in folder.iterdir():
        answers = dict(replayed(path.read_text()))
        forged = tuple((question, change(question, answers)) for question in answers)
        path.write_text(json.dumps(with_checksum(json.loads(written(forged)))))


@pytest.mark.long
def test_a_second_page_is_the_same_and_takes_no_search(build, tmp_path):
    page, searches = build(cache=False)
    assert searches == {"found", "vacuity"}
    assert not list(tmp_path.iterdir())
    assert build() == (page, searches)
    assert build() == (page, set())
    for path in tmp_path.iterdir():
        path.write_text(path.read_text().replace('"2/1"', '"3/1"'))
    assert build() == (page, searches)


def test_a_theorem_about_something_else_drops_no_condition(build, tmp_path):
    def with_every_theorem(question, answers):
        proofs = [theorem for asked in answers if asked[0] == "goal" for theorem in answers[asked]]
        forged.extend(proofs if question[0] == "goal" and not answers[question] else [])
        return tuple(proofs) if question[0] == "goal" else answers[question]

    forged, (page, _) = [], build()
    rewrite(tmp_path, with_every_theorem)
    assert forged
    assert build() == (page, set())


def test_a_model_that_is_none_is_searched_for_again(build, tmp_path):
    def unproved(question, answers):
        return answers[question] | {"model": None} if question[0] == "vacuity" else answers[question]

    page, _ = build()
    rewrite(tmp_path, unproved)
    assert build() == (page, {"vacuity"})


@pytest.mark.long
def test_an_edit_gives_the_page_of_the_new_theory(build):
    build()
    edited = THEORY.replace("given n >= 1", "given n >= 3")
    assert build(edited)[0] == build(edited, cache=False)[0]
