"""Each obligation on both sides of the line, with the numbers worked out in the world of `scenarios`."""

import pytest

from tests.finite.scenarios import EVEN, PAIRED, SKEWED, violation

LAW, CAUSALITY, TRANSFER = "compiler.law", "compiler.causality", "threshold.transfer"
ADMISSIBILITY = "compiler.admissibility"
BUFFER = "paradigm Buffer(r: nat) extends Sup { learners memory <= r }\n"
BITS = """paradigm Bits extends Sup { protocol { step bit[i in 1..M] { coin c with 1/2; show c } } }\n"""


def test_a_reused_example_agrees_with_itself_too_often():
    text = "reduction r: Sup <= Sup { compile { sample[i] from sample[min(i, 2)] } }"
    assert violation(text, LAW, M=2, D=PAIRED) is None
    message = violation(text, LAW, M=3, D=PAIRED)
    assert "sample[2] and sample[3] are both Sup's sample[2]" in message
    assert message.endswith("with probability 1/3, instead of 1/9")


def test_two_flips_add_up():
    text = """reduction r(q: real): Noisy(1/4) <= Noisy(1/3) {
      compile { sample[i] from s = sample[i] { coin c with q; show y = ite(c, flip(s.y), s.y) } } }"""
    # The rate of flips, 1/4 (1 - q) + 3/4 q, is 1/3 at q = 1/6 and 7/24 at q = 1/12.
    assert violation(text, LAW, M=1, D=PAIRED, q="1/6") is None
    message = violation(text, LAW, M=1, D=PAIRED, q="1/12")
    # Label 1 is seen with probability 2/3 (1 - flips) + 1/3 flips.
    assert message.endswith("y = label 1 with probability 41/72, instead of 5/9")
    assert "has the probability 2" in violation(text, LAW, M=1, D=PAIRED, q=2)


def test_selection_by_labels_favours_the_common_one():
    text = """reduction r: Sup <= Sup {
      compile { sample[i] from a = sample[1], b = sample[2], c = sample[3] {
        show x = ite(a.y == b.y, a.x, c.x), y = ite(a.y == b.y, a.y, c.y) } }
      overhead (3, 0) }"""
    # The majority of three: (2/3)^3 + 3 (2/3)^2 (1/3).
    assert violation(text, LAW, M=1, D=PAIRED).endswith("with probability 20/27, instead of 2/3")


def test_a_parity_is_independent_of_each_bit_but_not_of_both():
    text = """reduction r: Bits <= Bits { compile {
      bit[i] when i <= 2 from bit[i]
      bit[i] when i > 2 from a = bit[1], b = bit[2] { show c = a.c != b.c } } }"""
    assert violation(BITS + text, LAW, M=3, D=SKEWED).endswith("with probability 1/4, instead of 1/8")


def test_examples_of_two_episodes_do_not_share_a_task():
    text = """reduction r: ByEpisode(1, 1) <= ByEpisode(1, 1) {
      compile { example[e, i] from example[i, 1] }; overhead (2, 0) }"""
    # Input 1 has mass 5/8 or 1/3, so input 2 has 3/8 or 2/3. Two inputs differ more often if the tasks may.
    apart, together = "575/2304", "263/1152"  # 23/48 * 25/48, and (15/64 + 2/9) / 2
    assert violation(text, LAW, M=1, P=EVEN).endswith(f"with probability {apart}, instead of {together}")


def test_every_choice_of_the_solver_is_tried():
    text = """reduction r: OnDemand(3) <= OnDemand(3) {
      compile { sample[i] from s = sample[i] { answer s.j = min(j, 2) } } }"""
    assert violation(text, LAW, M=1, D=[SKEWED, PAIRED, PAIRED]) is None
    assert violation(text, LAW, M=1, D=[SKEWED, PAIRED, SKEWED]).startswith("when sample[1].j = 3, ")


def test_irrational_probabilities_are_printed_until_they_differ():
    text = "reduction r: Noisy(1 / pi) <= Noisy(0.3183098)"
    # 1/pi is 0.31830988..., and label 0 is seen with probability (1 + rate) / 3.
    assert violation(text, LAW, M=1, D=PAIRED).endswith("about 0.43943663, instead of about 0.43943660")


@pytest.mark.parametrize(("condition", "message"), [("i >= 1", "two handlers"), ("i >= 3", "no handler")])
def test_handlers_cover_each_instance_once(condition, message):
    text = f"""reduction r: Sup <= Sup {{ compile {{
      sample[i] when i == 1 from sample[i]; sample[i] when {condition} from sample[i] }} }}"""
    assert violation(text, LAW, M=3, D=SKEWED).startswith(message)


def test_rounds_can_be_reversed_only_if_there_is_one():
    text = "reduction r: Online <= Online { compile { round[t] from round[M + 1 - t] } }"
    assert violation(text, CAUSALITY, M=1, D=SKEWED) is None
    assert "round[1].guess needs the solver's round[2].guess" in violation(text, CAUSALITY, M=2, D=SKEWED)


def test_an_answer_must_be_in_range():
    text = "reduction r(n: nat): OnDemand(2) <= OnDemand(n) { embed D[j] = D[1] }"
    assert violation(text, CAUSALITY, M=1, n=2, D=[SKEWED] * 2) is None
    assert "answered with 3, which is not in 1..2" in violation(text, CAUSALITY, M=1, n=3, D=[SKEWED] * 2)


def test_reversing_a_stream_holds_all_but_its_last_example():
    text = BUFFER + "reduction r: Buffer(5) <= Buffer(2) { compile { sample[i] from sample[M + 1 - i] } }"
    assert violation(text, ADMISSIBILITY, M=4, D=SKEWED, memory=2) is None
    assert violation(text, ADMISSIBILITY, M=5, D=SKEWED, memory=1) is None
    message = violation(text, ADMISSIBILITY, M=5, D=SKEWED, memory=2)
    assert "holds 4 step instances" in message
    assert message.endswith("memory = 6 that fails Buffer's `memory <= 5`")


@pytest.mark.parametrize(
    ("compiler", "is_kept"),
    [("", True), ("sample[i] from sample[M + 1 - i]", False), ("budget M + 1; keeps privacy", True)],
)
def test_an_attribute_carries_over_by_the_identity_or_by_keeps(compiler, is_kept):
    text = f"""attribute privacy: real
      paradigm Private extends Sup {{ learners privacy <= 1 }}
      reduction r: Private <= Private {{
        compile {{ {compiler} }}; overhead (1, {int("budget" in compiler)}) }}"""
    assert (violation(text, ADMISSIBILITY, M=2, D=SKEWED, privacy=1) is None) == is_kept


def test_next_runs_out():
    text = """reduction r: Sup <= ByEpisode(1, 2) {
      embed P = dirac(D); compile { example[e, i] from next sample }; overhead (2, 3) }"""
    assert violation(text, "overhead", M=3, D=SKEWED) is None
    message = violation(text, "overhead", M=4, D=SKEWED)
    assert message == "example[4, 3] takes `sample` number 12, but at budget 11 Sup has only 11"


def test_the_cap_is_within_the_overhead():
    text = "reduction r: Sup <= Sup { compile { budget M^2 }; overhead (3, 0) }"
    assert violation(text, "overhead", M=3, D=SKEWED) is None
    assert violation(text, "overhead", M=4, D=SKEWED).endswith("is 16, but the overhead allows only 12")


def test_an_embedding_leaves_the_class():
    text = "reduction r: Sup <= RealizableSup"
    assert violation(text, "embedding", D=PAIRED) is None
    assert violation(text, "embedding", D=SKEWED).endswith("fails RealizableSup's `best(D) == 0`")


@pytest.mark.parametrize(("eps", "fails"), [("1/5", False), ("1/4", True), ("1/2", False)])
def test_only_thresholds_of_the_regime_must_map_into_the_regime(eps, fails):
    text = "reduction r: Sup <= Sup { threshold eps = 2 * eps }"
    assert bool(violation(text, "threshold.regime", eps=eps)) == fails


def test_small_excess_risk_is_not_small_risk():
    text = "reduction r: Sup <= Agnostic"
    # The risks are 1/4 and 3/8.
    assert violation(text, TRANSFER, D=SKEWED, eps="3/8") is None
    assert violation(text, TRANSFER, D=SKEWED, eps="1/3").endswith("`risk(h, D)` is 3/8, above eps = 1/3")


def test_a_further_round_lowers_the_chance_of_no_mistake():
    message = violation(
        "reduction r: Online <= Online { overhead (1, 1) }", TRANSFER, M=1, D=SKEWED, eps="1/4"
    )
    assert "with probability 3/4, but Online's only with probability 9/16" in message


def test_a_false_given_excludes_the_scenario():
    text = "reduction r(n: nat): Sup <= Sup { given n >= 1; overhead (n - 1, 0) }"
    assert violation(text, "overhead", n=0, D=SKEWED) is None
    assert "not an integer of at least 1" in violation(text, "overhead", n=1, D=SKEWED)


def test_the_dearest_run_counts():
    text = """paradigm P extends Sup { protocol {
      step s[i in 1..floor(M / 2)] { draw x, y from D; coin c with 1/100; charge ite(c, 3, 0) } } }"""
    assert violation(text, M=3, D=SKEWED, eps=0) is None
    assert violation(text, M=4, D=SKEWED, eps=0).endswith("costs 6, and passes its budget of 4 at s[2]")


def test_a_run_of_probability_zero_does_not_count():
    text = """paradigm P(p: real) extends Sup {
      protocol { step s { coin c with p; show z = 1 / ite(c, 0, 1) } } }"""
    assert violation(text, p=0, D=SKEWED, eps=0) is None
    assert violation(text, p="1/9", D=SKEWED, eps=0).startswith("when s.c = true, in s, ")


def test_a_number_too_long_to_print_is_rounded():
    text = "reduction r: Sup <= Sup { compile { sample[i] from sample[10^5000] } }"
    assert "is served from sample[about 1.00000e+5000]" in violation(text, "overhead", M=1, D=SKEWED)


def test_an_index_too_large_to_compute_decides_nothing():
    text = "reduction r(n: nat): Sup <= Sup { compile { sample[i] from sample[2^n] } }"
    assert violation(text, "overhead", M=1, n=1, D=SKEWED)
    assert violation(text, "overhead", M=1, n=2**64, D=SKEWED) is None
