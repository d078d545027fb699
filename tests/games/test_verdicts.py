"""What a verdict says besides its value: warnings, reasons, limits and errors."""

from fractions import Fraction

import pytest

from porcheck.check import declaration
from porcheck.games import ending, estimate, merging, moves, solve
from porcheck.games.means import horizons
from porcheck.games.oracles import limit_solver
from porcheck.games.saturation import saturation
from porcheck.language.errors import InputError
from porcheck.runtime.budget import OutOfTimeError
from porcheck.verdicts import Status, Verdict
from tests.games.support import catalog_of, posed, verdict_of


def test_a_smaller_budget_that_does_better_is_reported():
    verdict = verdict_of("minimax it: Online in Trits(2) at eps = 1/3, M = 5")
    assert verdict.value == "7/12"
    assert "caps its budget at 3" in verdict.warnings[0]
    assert "2/3" in verdict.warnings[0]
    assert not verdict_of("minimax it: Online in Trits(2) at eps = 1/3, M = 3").warnings


def test_thresholds_outside_the_regime_are_reported():
    assert "outside the regime" in verdict_of("minimax it: Sup in Coin at eps = 1/2, M = 1").warnings[0]


def test_a_value_of_thousands_of_digits():
    world = "world W { inputs 1; labels 2; hypotheses all; tasks [[1, 0]], [[10^-500, 1 - 10^-500]] }"
    verdict = verdict_of(f"{world} minimax it: Agnostic in W at eps = 1/4, M = 10 expect 1 / (1 + 10^-5000)")
    assert verdict.status == Status.PROVED
    assert len(verdict.value) == 2 * 5001 + 1


def test_running_out_of_time_gives_the_budgets_ruled_out(monkeypatch):
    real = solve.Solver.solve

    def slow(self, size, *rest):
        if size > 2:
            raise OutOfTimeError("the time limit ran out")
        return real(self, size, *rest)

    monkeypatch.setattr(solve.Solver, "solve", slow)
    verdict = verdict_of("minimax it: All(3) in Bits(3) at eps = 0, delta = 1/8")
    assert (verdict.status, verdict.value) == (Status.UNKNOWN, None)
    assert "ran out; the least budget is at least" in verdict.reason
    assert 1 <= int(verdict.reason.split()[-1]) <= 3


def test_running_out_of_time_gives_checked_bounds_on_a_chance(monkeypatch):
    monkeypatch.setattr(solve, "_SEARCH_SHARE", 0)
    verdict = verdict_of("minimax it: Agnostic in UnevenCoin at eps = 1/10, M = 1")
    assert verdict.status == Status.UNKNOWN
    assert verdict.reason.endswith("the value lies between 2/3 and 17/24")


def test_a_value_that_is_only_approached_stays_unknown():
    verdict = verdict_of("minimax it: ByEpisode(1, 1) in LeaningPriors at eps = 0, delta = 1/4", seconds=0.5)
    assert verdict.status == Status.UNKNOWN
    assert "time limit" in verdict.reason


@pytest.mark.parametrize(
    ("question", "size"),
    [
        ("Blind(30) in Coin at eps = 1/4", "1,073,741,824 fillings"),
        ("One in Bits(20) at eps = 0", "1,048,576 hypotheses"),
        ("One in Bits(10^9) at eps = 0", "hypotheses"),
        ("One in Wide(2000) at eps = 0", "8,000,000 entries"),
    ],
)
def test_a_world_too_large_is_refused_with_its_size(question, size):
    wide = "world Wide(n: nat) { inputs 1; labels n; hypotheses all; tasks realizable uniform }"
    verdict = verdict_of(f"{wide} minimax it: {question}, M = 1")
    assert verdict.status == Status.UNKNOWN
    assert size in verdict.reason


@pytest.mark.parametrize(
    ("module", "name", "limit", "question", "what"),
    [
        (merging, "MAX_ENTRIES", 2000, "Agnostic in Die at eps = 1/10, M = 40", "entries"),
        (
            moves,
            "MAX_BRANCHES",
            300,
            "Online in Coin at eps = 1/3, M = 12",
            "branches",
        ),  # no one step has 300
        (ending, "MAX_KEPT", 8, "Agnostic in Die at eps = 1/10, M = 1", "tables"),
        (estimate, "MAX_KEPT", 20, "Agnostic in Die at eps = 1/10, M = 1", "policies"),
    ],
)
def test_a_game_that_grows_too_large_is_refused(monkeypatch, module, name, limit, question, what):
    monkeypatch.setattr(module, name, limit)
    verdict = verdict_of(f"minimax it: {question}")
    assert verdict.status == Status.UNKNOWN
    assert "too large: about" in verdict.reason
    assert what in verdict.reason


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("minimax it: ByInput(2) in Bits(2) at eps[1] = 0, M = 1", r"`eps\[2\]` needs a value"),
        ("minimax it: ByInput(2) in Bits(2) at eps = 0, eps[3] = 0, M = 1", r"no threshold `eps\[3\]`"),
        (
            "world W { inputs 1; labels 2; hypotheses all; tasks [[1/2, 1/3]] }"
            " minimax it: Sup in W at eps = 1/4, M = 1",
            "add up to 5/6",
        ),
    ],
)
def test_bad_input(text, message):
    with pytest.raises(InputError, match=message):
        verdict_of(text)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("minimax it: One in Bits(2) at eps = 0, delta = 2", "delta must be"),
        ("minimax it: One in Bits(2) at eps = 1/0, M = 1", "division by 0"),
        ("minimax it: All(1 - 2) in Bits(2) at eps = 0, M = 1", "negative"),
        ("minimax it: Noisy(1/pi) in Bits(1) at eps = 1/4, M = 1", "not a fraction"),
        (
            "paradigm P extends Sup { protocol { step s { choose r: real } } }"
            " minimax it: P in Coin at eps = 1/4, M = 1",
            "infinitely many",
        ),
    ],
)
def test_questions_without_a_game(text, reason):
    verdict = verdict_of(text)
    assert verdict.status == Status.UNKNOWN
    assert reason in verdict.reason


class TestWhenWellFormednessIsUndecided:
    @pytest.fixture(autouse=True)
    def undecided(self, monkeypatch):
        unknown = Verdict("paradigm", "", Status.UNKNOWN)
        monkeypatch.setattr(declaration, "check_declaration", lambda *_: unknown)

    def test_the_budgets_solved_are_checked_run_by_run(self):
        verdict = verdict_of("minimax it: Online in Trits(2) at eps = 1/3, delta = 1/3")
        assert verdict.value == "3"
        assert "well formed only" in verdict.warnings[0]

    @pytest.mark.parametrize(("charge", "status"), [(1, Status.PROVED), (2, Status.UNKNOWN)])
    def test_overspending_on_a_run_that_has_already_failed(self, charge, status):
        verdict = verdict_of(f"""
            paradigm P extends Online {{
              protocol {{
                step first {{ draw x, y from D; choose guess: label }}
                step fine[i in 1..M] {{ charge ite(first.guess == first.y, 0, {charge}) }}
              }}
              objective ite(first.guess == first.y, 0, 1) <= eps
            }}
            minimax it: P in Coin at eps = 1/4, M = 1""")
        assert verdict.status == status

    def test_nothing_is_said_of_all_budgets(self):
        verdict = verdict_of("minimax it: Unlabelled in Bits(1) at eps = 1/4, delta = 1/4", seconds=0.3)
        assert verdict.status == Status.UNKNOWN


MASKED = "draw x, y from D; coin c with {}; show z = ite(c, flip(y), y)".format
# In each, a first round taken alone looks the same in both environments of Bits(1).
SEEMINGLY_BLIND = {
    "a late index": f"step s[i in 1..M] {{ {MASKED('ite(i < 3, 1/2, 0)')} }}",
    "a large budget": f"step s[i in 1..M] {{ {MASKED('ite(M < 3, 1/2, 0)')} }}",
    "a wider choice": f"step s[i in 1..M] {{ choose k in 0..M; {MASKED('ite(k < 3, 1/2, 0)')} }}",
    "a later block": "step s[i in 1..M] { draw x, y from D } step t[i in 3..M] { show y = s[i].y }",
    "keys shown later": f"step s[i in 1..M] {{ {MASKED('1/2')} }} step t[i in 1..M] {{ show c = s[i].c }}",
    "a key of the phase before": f"""
        for j in 1..2 {{ step s[i in 1..M] {{ {MASKED("1/2")}, k = j > 1 and s[j - 1, i].c }} }}""",
    "one key shown afterwards": """
        step k { coin c with 1/2 }
        step s[i in 1..M] { draw x, y from D; show z = ite(k.c, flip(y), y) }
        step t { show c = k.c }""",
}


@pytest.mark.parametrize("name", SEEMINGLY_BLIND)
def test_the_limit_game_is_not_fooled_by_one_round(name):
    paradigm = f"paradigm P extends Sup {{ protocol {{ {SEEMINGLY_BLIND[name]} }} }}"
    solver, thresholds = posed(catalog_of(f"{paradigm} minimax it: P in Bits(1) at eps = 1/4, M = 3"))
    assert solver.solve(3, thresholds).lower == 1
    assert limit_solver(solver.problem, solver.budget, by_law=True).solve(0, thresholds).upper == 1


@pytest.mark.parametrize(
    ("end", "size"), [("min(M, 7)", 7), ("ite(M < 10^6, min(M, 7), 8)", None), ("M", None)]
)
def test_saturation_is_proved_and_not_sampled(end, size):
    paradigm = (
        f"paradigm P extends Sup {{ protocol {{ step s[i in 1..{end}] {{ draw x, y from D; show y }} }} }}"
    )
    solver, _ = posed(catalog_of(f"{paradigm} minimax it: P in Coin at eps = 1/4, M = 0"))
    found = saturation(solver.problem, solver.budget)
    assert (found and found.size) == size


@pytest.mark.parametrize(
    ("question", "target", "size"),
    [
        ("Online in Coin at eps = 1/8", "7/8", 2),
        ("Online in Coin at eps = 1/4", "7/8", None),
        ("Blindfold in Bits(1) at eps = 1/3", "7/8", 0),
        ("Blindfold in Bits(1) at eps = 1/3", "3/4", None),
        ("Online in Bits(1) at eps = 1/3", "7/8", None),
        ("Tutored in Bits(1) at eps = 1/3", "7/8", None),
    ],
)
def test_horizons_of_a_mean(question, target, size):
    tutored = """paradigm Tutored extends Online { protocol {
      step lesson { draw x, y from D; show y }
      step round[t in 1..M] { draw x, y from D; choose guess: label; charge 1 }
    } }"""
    solver, thresholds = posed(catalog_of(f"{tutored} minimax it: {question}, M = 0"))
    found = horizons(solver.problem, thresholds, Fraction(target), solver.budget)
    assert min((own.size for own in found), default=None) == size
