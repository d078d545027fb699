"""What `compare` finds from paradigms alone (Proposition 3.12), and suggested overheads (Proposition 3.1)."""

from dataclasses import replace

import pytest

from porcheck.preorder import comparison
from tests.preorder.support import BASE, compare, on_base, toy, verdict_on

pytestmark = pytest.mark.usefixtures("no_search_for_the_converse")


@pytest.mark.long
@pytest.mark.parametrize(
    ("reduced", "solver", "overhead"),
    [
        ("One", "All(m)", ["1", "0"]),
        ("Identified(n)", "Blind(n)", ["1", "0"]),
        ("Sup", "Trans(K)", ["1", "0"]),
        ("Sup", "Meta", ["1", "0"]),
        ("ByExample(s, u)", "ByEpisode(s, u)", ["s + u", "0"]),
    ],
)
def test_found_and_proved_when_pasted(reduced, solver, overhead):
    answer = compare(BASE, reduced, solver)
    assert (answer.relation, answer.found, answer.overhead) == ("reduces", True, overhead)
    assert verdict_on(on_base(""), answer.source)


def test_resource_monotonicity_is_found_with_its_condition():
    answer = compare(
        toy("paradigm Bounded(r: nat) extends Sup { learners memory <= r }"), "Bounded(a)", "Bounded(b)"
    )
    assert (answer.found, answer.given, answer.special_cases) == (True, ["b <= a"], [])


@pytest.mark.long
@pytest.mark.parametrize(("reduced", "solver"), [("Meta", "Trans(K)"), ("Trans(1)", "Meta")])
def test_meta_against_transfer_stays_open(reduced, solver, monkeypatch):
    """Remark 4.10. The near miss is the first guess, and the many others only take time."""
    monkeypatch.setattr(comparison, "THOROUGH", replace(comparison.THOROUGH, compilers=3))
    answer = compare(BASE, reduced, solver)
    assert not answer
    assert (answer.overhead, answer.chain, answer.timed_out) == (None, [], False)
    assert {"environment", "protocol"} <= {difference["component"] for difference in answer.differences}


@pytest.mark.long
def test_an_open_answer_says_what_stops_it_and_what_is_known():
    theory = on_base("""
        world Bits { inputs 2; labels 2; hypotheses all; tasks realizable uniform }
        obstruction strict: All(2) <= One in Bits at delta = 1/8
        obstruction unproved: All(2) <= One in Bits at delta = 1/8 overhead (5, 0)""")
    answer = compare(theory, "All(m)", "One")
    assert answer.relation == "open"
    assert [difference["component"] for difference in answer.differences] == ["objective"]
    assert (answer.nearest["obligation"], answer.nearest["status"]) == ("threshold.transfer", "refuted")
    assert [(o["world"], o["delta"], o["overhead"]) for o in answer.obstructions] == [
        ("Bits", "1/8", ["1", "0"])
    ]
    assert compare(theory, "All(3)", "One").obstructions == []


def test_a_reduction_that_fails_only_its_overhead_gets_one_that_passes():
    verdict = verdict_on(on_base(""), "reduction r(s: nat, u: nat): ByExample(s, u) <= ByEpisode(s, u)")
    assert verdict.failed == ("overhead",)
    assert verdict.warnings == ("with `overhead (s + u, 0)`, every obligation holds",)


def test_no_overhead_is_suggested_where_none_passes():
    text = "reduction r: Sup <= Sup { compile { sample[i] from sample[i*i] } }"
    verdict = verdict_on(on_base(""), text)
    assert (verdict.failed, verdict.warnings) == (("overhead",), ())
