"""Acceptance assumes nothing of a certificate's choices.

Each false reduction here gets a table that would prove it but for one check, and a true theorem for every
goal that has one. Each true reduction gets choices that are wrong.
"""

from dataclasses import replace
from functools import cache

import pytest

from porcheck.check.obligations import PREREQUISITES, Obligations
from porcheck.kernel.certificate import replayed, written
from porcheck.kernel.formulas import equal, ite, negation
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import BUDGET, ONE, OUTPUT, TRUE, ZERO, Op, Role, Var, as_term
from porcheck.kernel.theorem import RejectedError
from porcheck.language.loader import parse_theory
from porcheck.language.resolve import resolve
from porcheck.meaning.goals import Audit
from porcheck.meaning.reductions import audit_paradigm, audit_reduction
from porcheck.meaning.side import Instance, Party
from porcheck.prover.prove import Prover, Reach
from porcheck.runtime.budget import Budget
from tests.expectations import CASES

THEORY = """
import base
attribute privacy: real
paradigm Toss(p: real) extends Sup {
  given 0 <= p <= 1
  protocol { step toss[i in 1..M] { coin c with p; show heads = c } }
}
paradigm Twice extends Sup {
  protocol { step toss[i in 1..M] { coin c with 1/2; coin d with 1/2; show heads = c, again = d } }
}
paradigm Follow extends Sup {
  protocol { step toss[i in 1..M] { coin c with 1/2; coin d with ite(c, 1, 0); show heads = c, again = d } }
}
paradigm Die(n: nat) extends Sup {
  given n >= 1
  protocol { step roll[i in 1..M] { coin k in 1..n; show k } }
}
paradigm Stairs extends Sup { protocol { step roll[i in 1..M + 1] { coin k in i..i + 1; show k } } }
paradigm Quiet extends Sup { learners privacy <= 1 }
paradigm Forgetful extends Sup { learners memory <= 0 }
paradigm Spender extends Sup { protocol { step buy[i in 1..M] { choose k in 0..2; charge k } } }

reduction fair: Toss(1/2) <= Toss(1/2)
reduction unfair: Toss(1/3) <= Toss(1/2)
reduction copied: Toss(1/2) <= Twice { compile { toss[i] from t = toss[i] { show again = t.heads } } }
reduction followed: Twice <= Follow
reduction always: Sup <= Toss(1/2) {
  compile { toss[i] { coin a with 1/2; coin b with 1/2; show heads = true } }
}
reduction either: Sup <= Toss(1/2) {
  compile { toss[i] { coin a with 1/2; coin b with 1/2; show heads = a or b } }
}
reduction rare: Die(4) <= Toss(3/8) { compile { toss[i] from r = roll[i] { show heads = (r.k <= 1) } } }
reduction loaded: Stairs <= Die(2) { compile { roll[i] { show k = 1 } } }
reduction streamed: Sup <= Sup { compile { sample[i] from next sample } }
reduction repeated: Quiet <= Quiet { compile { sample[i] from sample[M + 1 - i] } }
reduction reversed: Forgetful <= Forgetful { compile { sample[i] from sample[M + 1 - i] } }
"""
I = Var("i", Type.NAT, Role.INDEX)  # noqa: E741 (the index of every step here)
HALF = ONE / 2
# It is typed as a natural, and is 1/2 once the cast is dropped.
CAST_HALF = as_term(2) ** Op("nat", (as_term(-1),))


def value(party, name, sort=Type.BOOL, step="toss", index=I):
    handler = 0 if party == Party.COMPILER else None
    return Instance(party, step, (index,), handler).value(Var(name, sort))


A_C, A_D, B_C, B_D = (value(party, name) for party in (Party.SOLVER, Party.REDUCED) for name in "cd")
OWN_A, OWN_B = (value(Party.COMPILER, name) for name in "ab")
A_K, B_K = (value(party, "k", Type.NAT, "roll") for party in (Party.SOLVER, Party.REDUCED))


@cache
def catalog():
    return resolve(parse_theory(THEORY, folder=CASES / "paradigms"))


class Obliging(Audit):
    """It looks for a theorem of each goal, as the maker of a hostile file would."""

    def __init__(self):
        super().__init__((), catalog())
        self._prover = Prover(catalog(), Budget(300), Reach.NONE)

    def settles(self, goal, label=""):
        if goal.conclusion != TRUE and (proof := self._prover.decide(goal)):
            self.add(proof.theorem)
        return super().settles(goal, label)


def audit(name, *rows, sums=(), **changes):
    choices = {
        "ceilings": {"A": {}, "B": {}},
        "counts": (),
        "coupling": (False, rows, sums),
        "identity": False,
        "kept": (),
        "holds_nothing": False,
    }
    audit_reduction(catalog().statements[name], catalog(), replayed(written(choices | changes)), Obliging())


def row(own, *partners):
    return 0, own, tuple((*partner, None)[:4] for partner in partners)


def same(other, guard=TRUE):
    return "same", guard, other


def fair_coins(*coins):
    return tuple((coin, (HALF,)) for coin in coins)


def test_honest_tables_are_accepted():
    audit("fair", row(A_C, same(B_C)))
    audit("fair", sums=[(0, fair_coins(A_C), fair_coins(B_C), {"heads": B_C})])


ROWS = {
    "no row": ("fair", [], "`field`"),
    "unequal laws": ("unfair", [row(A_C, same(B_C))], "`laws`"),
    "a partner used twice": ("copied", [row(A_C, same(B_C)), row(A_D, same(B_C))], "`distinct`"),
    "guards that overlap": ("always", [row(A_C, same(OWN_A), ("negated", TRUE, OWN_B))], "`exclusive`"),
    "two rows for one coin": ("either", [row(A_C, same(OWN_A)), row(A_C, same(OWN_B))], "coupled twice"),
    "a partner that selects itself": (
        "always",
        [row(A_C, same(OWN_A, OWN_A), ("negated", negation(OWN_A), OWN_A))],
        "with bias",
    ),
    "a guard on A's own coin": ("always", [row(A_C, ("negated", negation(A_C), OWN_A))], "with bias"),
    "a partner in A": ("copied", [row(A_C, same(B_C)), row(A_D, same(A_C))], "wrong draw or coin"),
    "a row for one instance": ("fair", [row(replace(A_C, args=(ONE,)), same(B_C))], "wrong draw or coin"),
    "a partner that no run has": ("fair", [row(A_C, same(B_D))], "no run has"),
    "a partner of another type": ("fair", [row(A_C, same(replace(B_C, sort=Type.NAT)))], "no run has"),
    "another handler": ("fair", [(-1, A_C, ((*same(B_C), None),))], "wrong handler"),
    "an unknown kind": ("fair", [row(A_C, ("alike", TRUE, B_C))], "not of its kind"),
    "a kind for other coins": ("fair", [row(A_C, ("shifted", TRUE, B_C))], "not of its kind"),
    "a guard that is a number": ("fair", [row(A_C, same(B_C, ONE))], "not a condition"),
    "a guard on the output": (
        "fair",
        [row(A_C, same(B_C, equal(OUTPUT, OUTPUT)))],
        "out of scope",
    ),
    "a guard on the index of another instance": (
        "fair",
        [row(A_C, same(B_C, equal(I, replace(I, name="i'"))))],
        "out of scope",
    ),
    "a mark between two integers": ("rare", [row(A_C, ("up to", TRUE, B_K, 1 + CAST_HALF))], "mark"),
    "a partner between two instances": (
        "loaded",
        [row(A_K, ("shifted", TRUE, replace(B_K, sort=Type.INT, args=(I + CAST_HALF,))))],
        "`field`",
    ),
}


@pytest.mark.parametrize("fault", ROWS)
def test_a_wrong_row_is_rejected(fault):
    name, rows, refusal = ROWS[fault]
    with pytest.raises(RejectedError, match=refusal):
        audit(name, *rows)


SUMS = {
    "a law restated wrongly": (
        "unfair",
        [],
        [(0, fair_coins(A_C), fair_coins(B_C), {"heads": B_C})],
        "`outcomes`",
    ),
    "a field restated wrongly": (
        "always",
        [],
        [(0, fair_coins(A_C), fair_coins(OWN_A), {"heads": OWN_A})],
        "`outcomes`",
    ),
    "a field left out": ("copied", [], [(0, fair_coins(A_C), fair_coins(B_C), {"heads": B_C})], "`field`"),
    "a summed coin that is a partner too": (
        "copied",
        [row(A_D, same(B_C))],
        [(0, fair_coins(A_C), fair_coins(B_C), {"heads": B_C})],
        "`distinct`",
    ),
    "a coin of A that is summed and paired": (
        "fair",
        [row(A_C, same(B_C))],
        [(0, fair_coins(A_C), (), {"heads": A_C})],
        "coupled twice",
    ),
    "a law that uses its own coin": (
        "fair",
        [],
        [(0, fair_coins(A_C), ((B_C, (ite(B_C, HALF, HALF + 0),)),), {"heads": B_C})],
        "holds fixed",
    ),
    "a law outside the sum that uses a summed coin": (
        "followed",
        [],
        [(0, fair_coins(A_C), fair_coins(B_C), {"heads": B_C})],
        "matters outside",
    ),
    "too many cases": ("loaded", [], [(0, ((A_K, (ONE, as_term(10**30))),), (), {"k": ONE})], "too many"),
}


@pytest.mark.parametrize("fault", SUMS)
def test_a_wrong_sum_is_rejected(fault):
    name, rows, sums, refusal = SUMS[fault]
    with pytest.raises(RejectedError, match=refusal):
        audit(name, *rows, sums=sums)


@pytest.mark.parametrize(
    ("name", "changes", "refusal"),
    [
        ("repeated", {"identity": True}, "`identity`"),
        ("repeated", {"kept": ("privacy",)}, "does not keep"),
        ("repeated", {}, "`learner`"),
        ("reversed", {"holds_nothing": True}, "`nothing held`"),
        ("reversed", {}, "`holding`"),
    ],
)
def test_a_wrong_choice_on_the_learner_is_rejected(name, changes, refusal):
    with pytest.raises(RejectedError, match=refusal):
        audit(name, **changes)


def test_a_wrong_form_of_a_count_is_rejected():
    obligations = Obligations(catalog().statements["streamed"], Prover(catalog(), Budget(300), Reach.ALL))
    choices = obligations.data([obligations.result(name) for name in PREREQUISITES])["choices"]
    audit("streamed", **choices)
    # Every other goal holds if both counts in all are one more than they are.
    counts = [(count, form + 1 if form == BUDGET else form) for count, form in choices["counts"]]
    with pytest.raises(RejectedError, match="`count`"):
        audit("streamed", **choices | {"counts": counts})


@pytest.mark.parametrize(
    ("ceiling", "refusal"),
    [
        (ONE, "`cost`"),
        (as_term(2), "`cost`"),
        # The sum would bind this name, and the goal on one instance would not.
        (ite(equal(replace(I, name="i#sum"), ZERO), 2, 0), "out of scope"),
    ],
)
def test_a_wrong_ceiling_is_rejected(ceiling, refusal):
    with pytest.raises(RejectedError, match=refusal):
        audit_paradigm(
            catalog().paradigms["Spender"], catalog(), {"ceilings": {"A": {"buy": ceiling}}}, Obliging()
        )
