"""Reductions that pay in confidence, or bound delta, wherever proved reductions are used."""

import json
import math
from fractions import Fraction

import pytest

from porcheck import InputError
from tests.preorder.support import bounds, compare, compiled, diagram, inquiry, toy, verdict_on

# Each reduction only promises less than it could, so that it is quick to prove.
LADDER = """
paradigm Mid extends Sup
paradigm Top extends Sup { regime 0 < eps < 1/4 }
reduction lower_rung: Sup <= Mid { given delta <= 1/2; confidence delta = 2*delta }
reduction upper_rung: Mid <= Top { threshold eps = eps + delta/4; confidence delta = delta + eps }
"""
MEANS = """
paradigm Mean extends Sup { objective expected risk(h, D) <= eps; regime 0 < eps < 1 }
paradigm Close extends Mean { regime 0 < eps < 1/8 }
reduction by_ceiling: Mean <= Sup { threshold eps = eps + delta*(1 - eps) }
reduction by_markov: Sup <= Close {
  likely small: risk(h, D) <= 4*eps fails 1/4 by markov
  threshold eps = 4*eps
  confidence delta = 1/4
}
"""


def test_the_threshold_and_the_confidence_compose_together():
    answer = compare(toy(LADDER), "Sup", "Top")
    assert (answer.pays, answer.confidence) == (True, "2*(delta + eps)")
    assert answer.threshold == ["eps = eps + delta/4"]
    assert answer.within == ["0 < delta + eps < 1", "delta + eps <= 1/2"]
    assert (answer.source, answer.unflattened) == (None, "lower_rung involves `confidence`")
    assert "at (1, 0), paying in confidence" in str(answer)


def test_a_lower_bound_is_read_at_the_composed_confidence():
    (lower,) = bounds(toy(LADDER + "bound b: Sup { lower 1/delta }"), "Top").lower
    assert lower["value"] == "1/(2*(delta + eps))"
    assert lower["given"] == ["2*(delta + eps) < 1"]


def test_an_upper_bound_is_read_at_the_solvers_delta():
    theory = toy(LADDER + "bound b: Mid { upper 1/delta }")
    assert bounds(theory, "Sup").upper[0]["value"] == "1/(delta/2)"
    assert bounds(theory, "Sup", at="eps = 1/4, delta = 1/10").upper[0]["budget"] == 20


def test_a_confidence_that_cannot_be_solved_for_is_searched():
    theory = toy(LADDER + "bound b: Top { upper 1/delta + 1/eps }")
    (upper,) = bounds(theory, "Sup", at="eps = 1/4, delta = 1/10").upper
    assert upper["budget"] == 80  # at delta = eps = 1/40


def test_an_expected_paradigm_has_no_delta():
    answer = compare(toy(MEANS), "Mean", "Close")
    assert (answer.pays, answer.confidence, answer.within) == (True, None, [])
    assert "delta" not in answer.threshold[0]
    (lower,) = bounds(toy(MEANS + "bound b: Sup { lower 1/(eps*delta) }"), "Close", at="eps = 1/16").lower
    assert (lower["budget"], lower["regime"]) == (16, [])
    with pytest.raises(InputError, match="delta"):
        verdict_on(toy(MEANS), "bound b: Mean { upper 1/delta }")
    with pytest.raises(InputError, match="no `delta`"):
        bounds(toy(MEANS), "Mean", at="delta = 1/2")


def test_a_fixed_confidence_gives_nothing_at_a_smaller_delta():
    theory = toy(MEANS + "bound b: Close { upper 1/eps }")
    assert bounds(theory, "Sup", at="eps = 1/4, delta = 1/4").upper[0]["budget"] == 16
    assert bounds(theory, "Sup", at="eps = 1/4, delta = 1/5").upper == []


def test_a_chain_whose_links_want_different_deltas_is_no_answer():
    text = """
        paradigm Mid extends Sup
        paradigm Top extends Sup
        reduction careful: Sup <= Mid { given delta <= 1/4 }
        reduction careless: Mid <= Top { confidence delta = (1 + delta)/2 }
        bound b: Top { upper 1 }
    """
    assert bounds(toy(text), "Sup").upper == []


def test_bounds_that_a_price_in_confidence_reconciles_do_not_contradict():
    cited = "bound low: Sup { lower 1/delta } bound high: Mid { upper %s/delta }"
    assert bounds(toy(LADDER + cited % "(1/2)"), "Sup").contradictions == []
    assert bounds(toy(LADDER + cited % "(1/3)"), "Sup").contradictions


GAP = """
paradigm Hard(m: nat) extends Sup
paradigm Easy(m: nat) extends Sup
bound low(m: nat): Hard(m) { given delta <= 1/8; lower m }
bound high(m: nat): Easy(m) { upper 1 }
reduction r(m: nat): Hard(m) <= Easy(m) { %s }
"""


@pytest.mark.parametrize(
    ("clause", "status"),
    [
        ("confidence delta = 2*delta", "proved"),
        ("given delta >= 1/2", "proved"),
        ("given delta <= 1/2", "vacuous"),
        ("confidence delta = max(delta, 1/16)", "vacuous"),
    ],
)
def test_a_separation_excludes_only_what_keeps_its_delta(clause, status):
    separation = "separation s(m: nat): Hard(m) <= Easy(m) at eps = 1/4, delta = 1/8"
    assert verdict_on(toy(GAP % clause), separation).status == status


@pytest.mark.long
@pytest.mark.parametrize("clause", ["confidence delta = sqrt(delta)", "given delta <= 1/2"])
def test_a_way_back_at_another_delta_is_no_equivalence(clause):
    theory = toy(
        f"paradigm Twin extends Sup reduction a: Sup <= Twin reduction b: Twin <= Sup {{ {clause} }}"
    )
    assert compare(theory, "Sup", "Twin").equivalence["kind"] == "confidence"
    graph = json.loads(diagram(theory).render("json"))
    assert [node["members"] for node in graph["nodes"]] == [["Sup"], ["Twin"]]
    assert [edge["equivalence"] for edge in graph["edges"]] == [None, None]


def test_an_edge_is_not_implied_by_one_that_pays_more():
    text = """
        paradigm Twin extends Sup
        reduction dear: Sup <= Twin { overhead (2, 0) }
        reduction shaky: Sup <= Twin { confidence delta = 2*delta }
        reduction shakier: Sup <= Twin { confidence delta = 3*delta }
    """
    graph = json.loads(diagram(toy(text)).render("json"))
    assert [edge["name"] for edge in graph["graph"]["implied"]] == ["shakier"]


@pytest.fixture(scope="module")
def ladder():
    return diagram(toy(LADDER))


@pytest.mark.parametrize(
    ("extension", "head"),
    [
        ("svg", '" fill="white" stroke="black" stroke-width="0.7"/>'),
        ("tex", r"\draw[line width=0.7pt, fill=white]"),
        ("dot", "arrowhead=empty"),
        ("mmd", "--o|"),
    ],
)
def test_a_diagram_marks_the_edges_that_pay(ladder, extension, head):
    text = ladder.render(extension).decode()
    assert head in text
    assert "pays in confidence" in text
    plain = diagram(toy("paradigm Twin extends Sup reduction a: Sup <= Twin")).render(extension).decode()
    assert "confidence" not in plain


@pytest.mark.long
def test_an_explanation_has_the_events_and_their_union_bound(tmp_path):
    atlas = inquiry("atlas")
    text = " ".join(atlas.explain("hold_out", latex=False)[0].split())
    assert "`close`: for each j in 1..k, abs(mean(loss(offer[j].g, s[i].x, s[i].y)" in text
    assert "the solver fails, with probability at most delta" in text
    assert "with probability at most delta + k*(beta/k), which must be at most delta + beta" in text
    assert "in every run in which the first does" not in text
    assert "Theunionbound" in compiled(atlas.explain("hold_out", latex=True)[0], tmp_path)


@pytest.mark.long
def test_a_regret_bound_becomes_a_number_of_samples():
    found = bounds("atlas", "Agnostic", at="eps = 0.01, delta = 0.05, family_size = 1000")
    (upper,) = (bound for bound in found.upper if bound["bound"] == "hedge_regret")
    assert upper["chain"] == ["hold_out", "best_member", "online_to_batch"]
    v = {name: Fraction(value.p, value.q) for name, value in upper["chosen"].items()}
    assert upper["value"] == upper["budget"] == v["rounds"] + v["n"] < 3_010_000
    assert v["cited_eps"] + v["gamma"] + v["gamma_2"] <= Fraction(1, 100)
    assert v["cited_delta"] + v["beta"] + v["beta_2"] <= Fraction(1, 20)
    assert v["n"] >= 2 * math.log(2 * v["rounds"] / v["beta"]) / v["gamma"] ** 2
    assert v["rounds"] >= 2 * math.log(1 / v["beta_2"]) / v["gamma_2"] ** 2
    regret = math.sqrt(math.log(1000)) + math.sqrt(math.log(1 / v["cited_delta"]))
    assert regret / math.sqrt(2 * v["rounds"]) <= v["cited_eps"]


def test_the_runs_of_two_links_keep_apart_in_the_embedding():
    theory = toy("""
    paradigm Row(n: nat) {
      given n >= 1
      environment R[1..n]: task
      objective risk(h, R[1]) <= eps
      regime 0 < eps < 1/2
    }
    paradigm Grid(n: nat) extends Row(n) {
      environment S[1..n, 1..n]: task; objective risk(h, S[1, 1]) <= eps
    }
    paradigm One extends Row(1) { environment D: task; objective risk(h, D) <= eps }
    reduction rows(n: nat): Grid(n) <= Row(n) {
      runs r in 1..n; embed R[j] = S[r, j]; compile { output h[1] }; confidence delta = n*delta
    }
    reduction cells(n: nat): Row(n) <= One {
      runs r in 1..n; embed D = R[r]; compile { output h[1] }; confidence delta = n*delta
    }
    """)
    assert "D = S[r, r_2] in each run r in 1..2 and r_2 in 1..2" in str(compare(theory, "Grid(2)", "One"))
