"""The forms for chance, adversaries and several runs, at values whose chances are worked out by hand."""

import pytest

from porcheck.finite.compiler import CAUSALITY, LAW, TRANSFER
from porcheck.finite.questions import STATEMENT
from porcheck.language.reductions import CHANCE, CONFIDENCE, LEGAL
from porcheck.models.worlds import refute_paradigm, refute_reduction
from porcheck.runtime.budget import Budget
from tests.finite.scenarios import PAIRED, SKEWED, catalog_with, violation

# The two hypotheses have the risks 1/4 and 3/8 on SKEWED, and 2/3 and 0 on PAIRED.
LEARN = """paradigm Learn {
  environment D: task
  protocol { step a[i in 1..M] { draw x, y from D; show x, y } }
  objective risk(h, D) <= eps
}
paradigm Mean extends Learn { objective expected risk(h, D) <= eps; regime eps > 0 }
"""


def value_of(term, declarations="", **values):
    """Read off the sentence about a coin that has it, plus 2, as its probability."""
    text = f"""{declarations} paradigm P {{
      environment D: task
      protocol {{ step s {{ coin c with 2 + {term} }} }}
    }}"""
    return violation(text, **values).split("probability ")[-1]


FLIPPED = (
    "task F(D: task, p: real) { given p <= 1; draw x, y from D; coin w with p; yield x, ite(w, flip(y), y) }"
)


@pytest.mark.parametrize(
    ("term", "wanted"),
    [
        ("argmin(abs(2*j - 5) for j in 1..4)", "4"),
        ("argmax(min(j, 2) for j in 0..4)", "4"),
        ("expect(expect(ite(y == v, 1, 0) for u, v from D) for x, y from D)", "21/8"),
        ("best(F(D, 1/4))", "19/8"),
        ("best(F(F(D, 1), 1))", "9/4"),
        ("ite(F(D, 0) == D and F(F(D, 1/2), 1/4) == F(D, 1/2) and F(D, 1) != D, 1, 0)", "3"),
    ],
)
def test_terms(term, wanted):
    assert value_of(term, FLIPPED, D=SKEWED) == wanted


def test_a_derived_task_is_undefined_outside_its_given():
    assert "F(task 1, 2) fails its `given`" in value_of("best(F(D, 2))", FLIPPED, D=SKEWED)


@pytest.mark.long
@pytest.mark.parametrize(
    ("body", "fails"),
    [
        ("pick v: real where 0 <= v <= 1; coin c with v", False),
        ("pick v: real where abs(v - 1) <= 1/7; coin c with v", True),
        ("pick v: real where 1/v > 0", True),
        ("let z = 1/0", False),
        ("let z = 1/0; show w = z", True),
        ("coin c with 1/2; pick v: bool where c; show w = 1/ite(c, 1, 0)", False),
    ],
)
def test_well_formedness(body, fails):
    catalog = catalog_with(f"paradigm P {{ protocol {{ step s {{ {body} }} }} }}")
    assert bool(refute_paradigm(catalog.own[-1], catalog, (), Budget(60))) == fails


def line(condition, chance, compiler="take s[i in 1..2] = next a", **values):
    text = f"""{LEARN} reduction r: Learn <= Learn {{
      compile {{ a[i] from next a; {compiler} }}
      likely it: {condition} fails {chance}
      overhead (1, 2)
    }}"""
    return violation(text, CHANCE, **{"D": SKEWED, "eps": 1, "delta": "1/4", **values})


def test_a_line_is_held_against_its_exact_chance():
    missed = "any(loss(h, s[i].x, s[i].y) > 0 for i in 1..2)"
    assert "`likely it` fails with probability 9/16, not at most 1/2" in line(missed, "1/2")
    assert line(missed, "9/16") is None
    assert "below 0" in line("true", "-1/9")


def test_a_solver_fails_just_as_often_as_it_may():
    assert line("risk(h, D) <= eps", "delta", eps="1/4") is None
    assert "fails with probability 1/4, not at most 1/5" in line("risk(h, D) <= eps", "1/5", eps="1/4")


def test_nothing_is_held_against_a_line_where_no_solver_keeps_its_promise():
    assert line("false", "0", eps="1/8") is None


@pytest.mark.parametrize("kind", [CHANCE, TRANSFER])
def test_nothing_is_held_against_a_budget_at_which_an_expected_objective_has_no_mean(kind):
    losses = "loss(h, a[i].x, a[i].y) for i in 1..M"
    condition = f"mean({losses}) <= 1/(M - 1)^2" if kind == CHANCE else "true"
    text = f"""{LEARN} paradigm A extends Learn {{ objective expected mean({losses}) <= eps }}
    reduction r: Learn <= A {{ likely it: {condition} fails 1; threshold eps = 0; confidence delta = 1/2 }}"""
    assert violation(text, kind, M=0, D=SKEWED, eps=1) is None
    assert violation(text, kind, M=1, D=SKEWED, eps=1)


@pytest.mark.parametrize(("limit", "is_false"), [("3 - r", False), ("2", True)])
def test_one_solver_obeys_its_where_in_the_environment_of_every_run(limit, is_false):
    text = f"""{LEARN} paradigm A {{
      environment limit: int
      protocol {{ step s {{ choose k in 1..2 where k <= limit }} }}
      objective s.k/2 <= eps
    }}
    reduction r: Learn <= A {{
      runs r in 1..2
      embed limit = {limit}
      compile {{ output h[1] }}
      likely it: s[2].k == 1 fails 0
    }}"""
    assert bool(violation(text, CHANCE, D=SKEWED, eps=1, delta="1/4")) == is_false


@pytest.mark.parametrize(("nu", "is_false"), [("1/8", False), ("1/4", True)])
def test_the_confidence_is_owed_only_where_the_class_has_a_member(nu, is_false):
    text = f"""{LEARN} paradigm B(nu: real) extends Learn {{ require best(D) <= nu }}
    reduction r(nu: real): B(nu) <= Learn {{ confidence delta = delta/2 }}"""
    assert bool(violation(text, CONFIDENCE, D=SKEWED, eps=1, delta="1/4", nu=nu)) == is_false


def adversary(body, chance):
    text = f"""{LEARN} paradigm B extends Learn {{ protocol {{ step s {{ {body} }} }} }}
    paradigm A extends Learn {{ protocol {{ step idle {{ charge 0 }} }} }}
    reduction r: B <= A {{ likely it: s.bet != s.up fails {chance} }}"""
    return violation(text, CHANCE, D=SKEWED, eps=1, delta="1/4")


def test_an_adversary_knows_the_past_and_not_the_future():
    assert "probability 2/3," in adversary("pick bet: bool; coin up with 1/3", "1/2")
    assert "probability 1," in adversary("coin up with 1/3; pick bet: bool", "1/2")
    assert "probability 1/3," in adversary("coin up with 1/3; pick bet: bool where bet", "1/4")


@pytest.mark.parametrize(
    ("source", "message"), [("a[r]", None), ("a[1]", "fails with probability 1/4, not at most 1/16")]
)
def test_runs_that_share_their_data_fail_together(source, message):
    text = f"""paradigm A {{ protocol {{ step a {{ coin c with 1/4; show c }} }}
      objective ite(a.c, 1, 0) <= eps }}
    paradigm B {{ protocol {{ step a[i in 1..2] {{ coin c with 1/4; show c }} }} objective 0 <= eps }}
    reduction r: B <= A {{
      runs r in 1..2
      compile {{ a[r] from {source} }}
      likely it: any(succeeds(r) for r in 1..2) fails delta^2
    }}"""
    found = violation(text, CHANCE, eps=0, delta="1/4")
    assert message in found if message else found is None
    assert violation(text, LAW, delta="1/4") is None


@pytest.mark.parametrize(
    ("lines", "confidence", "total"),
    [
        ("", "3*delta", None),
        ("", "2*delta", "3/10"),
        ("likely a for j in 1..2: true fails j/10", "3*delta", "3/5"),
        ("likely a: succeeds(1) fails delta", "delta", None),
        ("likely a: true fails 2", "1", None),
    ],
)
def test_the_failures_are_added_up(lines, confidence, total):
    text = f"""{LEARN} reduction r: Learn <= Learn {{
      runs r in 1..3 compile {{ output h[1] }} {lines} confidence delta = {confidence}
    }}"""
    found = violation(text, CONFIDENCE, D=SKEWED, eps=1, delta="1/10")
    assert f"add up to {total} " in found if total else found is None


GUESS = """paradigm A {{ protocol {{ step s {{
  coin up with 1/3; {shown} pick bet: bool {where}; show bet; choose call: bool; coin down with 1/2; show down
}} }} }}
paradigm B {{ protocol {{ step s {{ coin up with 1/3; coin down with 1/2; show up, down }} }} }}
reduction r: B <= A {{ compile {{ s from t = s {{ show bet = {bet} }} }} {lines} }}"""


@pytest.mark.long
@pytest.mark.parametrize(
    ("bet", "where", "shown", "lines", "failed"),
    [
        ("t.up", "where bet implies up", "show up;", "", []),
        ("t.up", "where bet implies up", "", "", []),
        ("not t.up", "where bet implies up", "show up;", "", [LEGAL]),
        ("not t.up", "where bet implies up", "", "", [LEGAL]),
        ("true", "where bet implies up", "show up;", "likely it: s.t.up fails 2/3", []),
        ("t.down", "", "", "", [LAW]),
        ("call", "", "", "", [CAUSALITY]),
    ],
)
def test_a_played_pick(bet, where, shown, lines, failed):
    text = GUESS.format(bet=bet, where=where, shown=shown, lines=lines)
    assert [kind for kind in (LEGAL, LAW, CAUSALITY) if violation(text, kind, delta="1/4")] == failed


def test_a_pick_that_is_shown_late_may_still_not_follow_a_choice():
    text = """paradigm A { protocol { step s { pick bet: bool; choose call: bool; show bet } } }
    paradigm B { protocol { step s { choose call: bool; pick bet: bool; show bet } } }
    reduction r: B <= A"""
    assert "no order of events fits" in violation(text, LAW)
    assert violation(text, CAUSALITY) is None


@pytest.mark.parametrize(("turn", "fails"), [("2*u - 2 + r", False), ("2*r - 2 + u", True)])
def test_runs_may_be_interleaved(turn, fails):
    text = f"""paradigm A {{ protocol {{ step play[t in 1..2] {{ pick x: bool; choose g: bool; show x }} }} }}
    paradigm B {{ protocol {{ for t in 1..5 {{
      step play {{ pick x: bool; choose g: bool }}
      step late[s in max(1, t - 1)..t - 1] {{ show x = play[s].x }}
    }} }} }}
    reduction r: B <= A {{ runs r in 1..2
      compile {{ play[r, u] from play[{turn}], late[{turn} + 1, {turn}] }} }}"""
    assert bool(violation(text, CAUSALITY, delta="1/4")) == fails


def test_a_mean_counts_the_runs_that_fail():
    values = {"D": PAIRED, "eps": 0, "delta": "1/4"}
    assert (
        violation(LEARN + "reduction r: Mean <= Learn { threshold eps = delta*2/3 }", TRANSFER, **values)
        is None
    )
    text = LEARN + "reduction r: Mean <= Learn { threshold eps = delta/2 }"
    assert "the mean of `risk(h, D)` is 1/6, above eps = 1/8" in violation(text, TRANSFER, **values)


def test_a_solver_may_give_up_after_an_illegal_pick():
    text = f"""{LEARN} paradigm Ask extends Learn {{
      protocol {{ step q {{ pick v: real where v <= 0; show v }} }} }}
    reduction r: Learn <= Ask {{ compile {{ q {{ coin c with 1/2; show v = ite(c, 1, 0) }} }} }}"""
    assert "fails with probability 5/8, not at most 1/4" in violation(text, STATEMENT, D=PAIRED, eps=0)


@pytest.mark.long
@pytest.mark.parametrize(
    ("clauses", "obligation", "words"),
    [
        (
            "likely small: risk(h, D) <= 2*eps fails 1/2 threshold eps = 2*eps confidence delta = 1/2",
            CHANCE,
            None,
        ),
        (
            "likely small: risk(h, D) <= 2*eps fails 1/4 confidence delta = 1/2",
            CHANCE,
            "`likely small` fails",
        ),
        (
            "likely small: risk(h, D) <= 2*eps fails 1/2 confidence delta = 1/2",
            TRANSFER,
            "every `likely` line",
        ),
        ("likely small: risk(h, D) <= 2*eps fails 1/2 confidence delta = 1/3", CONFIDENCE, "1/2 for `small`"),
    ],
)
def test_the_search(clauses, obligation, words):
    catalog = catalog_with(f"{LEARN} reduction r: Learn <= Mean {{ {clauses} }}")
    found = refute_reduction(catalog.own[-1], obligation, catalog, (), Budget(60))
    assert words in found.message if words else found is None


@pytest.mark.long
def test_the_search_finds_a_solver_that_peeks():
    text = f"""{LEARN} paradigm Excess extends Learn {{ objective expected risk(h, D) - best(D) <= eps }}
    paradigm Hindsight {{
      protocol {{ step play {{ pick x: input, y: label; show x, y; choose g: hypothesis }} }}
      objective for c: hypothesis: expected loss(play.g, play.x, play.y) - loss(c, play.x, play.y) <= eps
      regime eps > 0
    }}
    reduction r: Excess <= Hindsight {{ compile {{ play from a[1]; output play.g }} overhead (1, 1) }}"""
    catalog = catalog_with(text)
    found = refute_reduction(catalog.own[-1], TRANSFER, catalog, (), Budget(60))
    assert any("on seeing" in name for name, _ in found.values)
