"""A step may read by index what its own instance has already made, and nothing later."""

from fractions import Fraction

import pytest

import porcheck
from porcheck.finite.moves import is_legal
from porcheck.finite.protocol import Instance, Protocol, Run
from porcheck.language.loader import parse_theory
from porcheck.language.resolve import resolve

HEADS = "sum(ite(r[s].c, 1, 0) for s in 1..t)"


def verdict(body, name):
    theory = parse_theory(f"""
paradigm P {{
  environment D: task
  protocol {{ step r[t in 1..M] {{ draw x, y from D; {body}; charge 1 }} }}
  objective risk(h, D) <= eps
}}
world W {{ inputs 1; labels 2; hypotheses all; tasks realizable uniform }}
minimax m: P in W at eps = 0, delta = 1/4 expect 1
""")
    return porcheck.check(theory, only=[name], timeout=15)[name]


@pytest.mark.parametrize("read", [HEADS, "ite(r[t].c, 1, 0)"])
def test_a_game_reads_it(read):
    assert verdict(f"coin c with 1/2; let k = {read}; show y, k", "m").status == "proved"


@pytest.mark.long
def test_it_is_not_taken_for_an_undefined_term():
    # The divisor is never 0, for a reason that is beyond the prover.
    body = f"coin c with 1/2; show k = 1/(2*{HEADS}^2 - (t + 1)^2)"
    assert verdict(body, "P").status != "refuted"


@pytest.mark.long
@pytest.mark.parametrize("body", [f"show k = {HEADS}; coin c with 1/2", f"coin c with {HEADS}/t"])
def test_a_later_value_is_undefined(body):
    found = verdict(body, "P")
    assert found.status == "refuted"
    assert "has no `c` yet" in found.witness.message


def test_a_where_reads_the_move_that_it_tests():
    step = "step r[t in 1..M] { pick v: real where sum(r[s].v for s in 1..t) <= 3 }"
    text = f"paradigm P {{ environment D: task; protocol {{ {step} }} objective risk(h, D) <= eps }}"
    paradigm = resolve(parse_theory(text)).paradigms["P"]
    run = Run(Protocol(paradigm, (), 2, None), {}, lambda *_: Fraction(1), None)
    (move,) = paradigm.steps["r"].body
    assert [is_legal(run, Instance("r", (2,)), move, [Fraction(v)]) for v in (2, 3)] == [True, False]
