"""A proof for a referee, as text and as LaTeX."""

import pytest

import porcheck
from tests.preorder.support import AWKWARD, CITATION, compiled, inquiry, toy

THEORY = toy(f"""
function near_by(S: task, T: task): bool
assume shift_bound(g: hypothesis, S: task, T: task, W: real):
  near_by(S, T) and W >= 2 implies risk(g, T) <= W*risk(g, S)
paradigm Shift_é(W: real) {{
  given W >= 2
  environment S: task, T: task
  require near_by(S, T)
  protocol {{ step sample[i in 1..floor(M / 3)] {{ draw x, y from S; show x, y; charge 3 }} }}
  objective risk(h, T) <= eps
  regime 0 < eps < 1/2
}}
paradigm Fine(top: real) extends Sup {{ given top > 0; regime 0 < eps < top }}
reduction scale(W: real): Shift_é(W) <= Fine(1/(2*W)) {{
  given binary; embed D = S; threshold eps = W*eps; overhead (3, 0)
}}
reduction too_cheap(W: real): Shift_é(W) <= Fine(1/(2*W)) {{ embed D = S; threshold eps = W*eps }}
bound cited: Sup {{ lower 1/eps; cite "{CITATION}" }}
""")


def explain(name, theory=THEORY, latex=False):
    text, _ = inquiry(theory).explain(name, latex)
    return text if latex else " ".join(text.split())


def test_a_proof_has_all_that_a_referee_needs_in_order():
    text = explain("scale")
    parts = [
        "for every real number W, given binary, W >= 2, 1/(2*W) > 0:",
        "Shift_é(W) <= Fine(1/(2*W)) with overhead (3, 0)",
        "assume shift_bound(",
        "paradigm Shift_é(W: real)",
        "every meaning of `near_by`",
        "its D set to S",
        "pair `x`, `y` of sample[i] in Fine(1/(2*W)) with `x`, `y` of sample[i] in Shift_é(W)",
        "runs at budget 3*M",
        "its eps set to W*eps",
        "risk(h, S) <= eps gives risk(h, T) <= W*eps",
        "within budget 3*N",
    ]
    places = [text.index(part) for part in parts]
    assert places == sorted(places)


@pytest.mark.long
def test_a_sum_over_coins_shows_both_laws():
    text = explain("add_noise", "atlas")
    rate = "(high - low)/(1 - 2*low)"
    assert "in Noisy(high), sample[i] shows y = flip(sample[i].clean) with probability high" in text
    assert (
        f"compiler shows y = flip(sample[i].clean) with probability {rate}*(1 - low) + (1 - {rate})*low"
        in text
    )


def test_a_refuted_reduction_gets_no_conclusion():
    text = explain("too_cheap")
    assert "This statement is not proved: it is refuted. It fails overhead" in text
    assert "So if" not in text


def test_the_package_offers_it():
    assert porcheck.explain("canonical", "one_to_all", timeout=300).startswith(
        "Reduction `one_to_all`: proved"
    )


def test_a_separation_states_its_givens_and_the_bounds_that_it_trusts():
    text = explain("no_uniform_converse", "known_bounds")
    assert (
        "given m >= 1, binary, zero_one, all_labellings: no one overhead gives AllBits(m) <= OneBit(m)"
        in text
    )
    assert "bound collect_all(m: nat)" in text
    assert "m*log(m)/4 <= a*(2*m) + b" in text


def test_latex_compiles_and_a_citation_stays_text(tmp_path):
    assert "Theclosinginequality" in compiled(explain("scale", latex=True), tmp_path)
    assert CITATION.replace(" ", "") in compiled(explain("cited", latex=True), tmp_path)
    assert AWKWARD in explain("cited")
