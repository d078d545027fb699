"""False reductions with picks, runs or chance, against a prover that uses all that a goal grants.

The search reads a fact only where its trigger occurs, and ignores lemmas. A hand-made certificate need not.
"""

from dataclasses import replace
from functools import cache

import pytest

from porcheck.check.obligations import Obligations
from porcheck.kernel.formulas import conjuncts, equal, ite, less
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import INF, ONE, TRUE, ZERO, Call, Item, Op, Over, Role, Var, as_term
from porcheck.kernel.theorem import RejectedError
from porcheck.language.loader import parse_theory
from porcheck.language.resolve import resolve
from porcheck.meaning.goals import Audit, task_law
from porcheck.meaning.objectives import coordinates
from porcheck.meaning.reductions import audit_reduction
from porcheck.meaning.routing import Counts, Routing
from porcheck.meaning.setting import Setting
from porcheck.meaning.side import Instance, Party
from porcheck.prover.prove import Prover, Reach
from porcheck.runtime.budget import Budget
from tests.expectations import CASES, catalog_of

# No reduction with `threshold eps = eps/2` is true: its solver may use all of `eps`.
THEORY = """
paradigm Blind {
  environment D: task
  protocol { }
  objective risk(h, D) - best(D) <= eps
  regime 0 < eps < 1
}
paradigm MeanBlind extends Blind { objective expected risk(h, D) - best(D) <= eps }

paradigm Copied extends Blind { protocol { step move { pick k: nat; let v = k } } }
paradigm Looped extends Blind {
  protocol { step move { pick fair: bool where fair; let v = ite(fair, 0, move.v + 1) } }
}
paradigm Summed extends Blind {
  protocol { step move { pick k: nat; let v = sum(ite(j < 0, move.v + 1, 0) for j in k..k) } }
}
function below(n: nat, v: real): real = sum(ite(j < 0, v + 1, 0) for j in n..n)
paradigm Cast extends Blind {
  protocol { step move { pick k: int where k >= 0; let v = below(k, move.v) } }
}
paradigm Nested extends Blind {
  protocol {
    step move { pick k: nat; let v = sum(ite(j < 0, move.v + 1, 0) for j in sum(i for i in k..k)..-1) }
  }
}
paradigm Halved extends Blind { protocol { step move { pick k: nat; coin c in 2^k..2^k } } }
paradigm Liar extends Blind {
  protocol { step move { pick fair: bool where fair; coin c with ite(fair, 1/2, ite(move.c, 0, 1)) } }
}
paradigm Trapped extends Blind {
  protocol { step move { coin c with 1/2; choose p: bool where c; let v = ite(c, 0, move.v + 1) } }
}
paradigm Capped extends Blind {
  protocol { step move { pick v: real where v >= 0; show v; choose p: real where 0 <= p <= v } }
}
paradigm Averaged extends Blind {
  protocol { step move { pick n: int where n >= 1 } }
  objective expected mean(risk(h, D) - best(D) for j in 1..move.n) <= eps
}
reduction negative_let: Blind <= Copied { compile { move { pick k = -1 } }; threshold eps = eps/2 }
reduction looped_let: Blind <= Looped { compile { move { pick fair = false } }; threshold eps = eps/2 }
reduction looped_sum: Blind <= Summed { compile { move { pick k = -1 } }; threshold eps = eps/2 }
reduction looped_cast: Blind <= Cast { compile { move { pick k = -1 } }; threshold eps = eps/2 }
reduction looped_nest: Blind <= Nested { compile { move { pick k = -1 } }; threshold eps = eps/2 }
reduction halved: Blind <= Halved { compile { move { pick k = -1 } }; threshold eps = eps/2 }
reduction looped_coin: Blind <= Liar { compile { move { pick fair = false } }; threshold eps = eps/2 }
reduction looped_answer: Trapped <= Blind { compile { take s = move; answer s.p = true } }
reduction cornered: Blind <= Capped { compile { move { show v = -1 } }; threshold eps = eps/2 }
reduction cornered_likely: Blind <= Capped {
  compile { move { show v = -1 } }
  likely fine: move.v >= 0 fails 0
  threshold eps = eps/2
}
reduction emptied: MeanBlind <= Averaged { compile { move { pick n = 0 } }; threshold eps = eps/2 }

paradigm Echo extends Blind {
  protocol {
    step offer { pick v: real where v >= 0; show v; choose p: real where 0 <= p <= v }
    step echo { pick w: real where 0 <= w <= offer.v; show w }
  }
  objective offer.p <= eps
}
reduction obeyed: Blind <= Echo {
  compile { offer { show v = 1 }; echo { show w = offer.p } }
  threshold eps = 1/2
}

paradigm Offers extends Blind { protocol { step offer[i in 1..1] { pick g: hypothesis; show g } } }
paradigm Vague extends Blind { objective 0 <= eps }
reduction taken: Offers <= Vague { compile { take s = next offer; output s.g } }

paradigm Hidden extends Blind { protocol { step toss { coin c with 1/2 } } }
paradigm Die extends Blind { protocol { step roll { coin k in 1..2 } } }
reduction marked: Die <= Hidden { runs r in 1..2; compile { output h[1] }; confidence delta = 2*delta }
reduction always_tails: Hidden <= Blind {
  likely tails: not toss.c fails exp(-32)
  confidence delta = delta + exp(-32)
}

paradigm Offset extends Blind {
  protocol { step toss { coin c with 1/2; show c } }
  objective expected ite(toss.c, risk(h, D) - best(D), -1) <= eps
  regime 0 < eps < 1/10
}
paradigm Waived extends Blind {
  protocol {
    step toss { coin c with 1/2; pick v: bool where c; show c, z = ite(c, 0, reply.p) }
    step reply { choose p: real }
  }
}
reduction always_heads: Waived <= Offset {
  compile { toss from t = toss, s = reply { answer s.p = t.z + 1 } }
  likely small: ite(toss.c, risk(h, D) - best(D), -1) <= 10*eps fails 1/10 by markov
  threshold eps = 10*eps
  confidence delta = 1/10
}

reduction never_tails: Waived <= Blind {
  compile { take t = toss, s = reply; answer s.p = t.z + 1 }
  likely heads: ite(toss.c, 0, 1) >= 1/2 fails exp(-32)
  confidence delta = delta + exp(-32)
}

function natural(n: nat): nat = n
paradigm Sunk extends Blind {
  protocol {
    step toss {
      coin c with 1/2
      pick v: bool where c
      show z = natural(ite(c, 0, -1)), w = ite(c, 0, 2^natural(-1))
    }
    step reply { choose p: int; show q = p }
  }
}
reduction sunk_range: Sunk <= Blind {
  compile { take t = toss, s = reply; answer s.p = sum(ite(j < 0, s.q + 1, 0) for j in t.z..t.z) }
  likely heads: ite(toss.c, 0, 1) >= 1/2 fails exp(-32)
  confidence delta = delta + exp(-32)
}
reduction sunk_power: Sunk <= Blind {
  compile { take t = toss, s = reply; answer s.p = t.w }
  likely heads: ite(toss.c, 0, 1) >= 1/2 fails exp(-32)
  confidence delta = delta + exp(-32)
}
paradigm Split extends Blind {
  protocol {
    step toss {
      coin c with 1/2
      pick v: bool where c
      show w = ite(c, 0, 2^natural(-1))
      choose p: int where p == ite(c, 0, 2^natural(-1))
    }
  }
}
reduction split: Split <= Blind { compile { take t = toss; answer t.p = t.w } }
paradigm Emptied extends Blind {
  protocol { step toss { coin c with 1/2; pick v: bool where c; let n = ite(c, 1, -1); coin k in 0..n } }
}
paradigm Spun extends Blind { protocol { step spin { pick n: int where n >= 0; coin k in 0..n } } }
reduction spun: Emptied <= Spun {
  compile { spin from s = toss { pick n = s.n } }
  likely heads: ite(toss.c, 0, 1) >= 1/2 fails exp(-32)
  confidence delta = delta + exp(-32)
}

paradigm Straddled extends Blind { protocol { step move { pick k: nat; coin c in 2^k..2^k + 1 } } }
reduction straddled: Hidden <= Straddled {
  compile { move from s = toss { pick k = -1 } }
  likely never: move.c > 9 fails 0
  threshold eps = eps/2
}

paradigm Shut(n: nat) extends Blind {
  protocol {
    step other[i in 1..1] { }
    step gate { pick v: bool where v and n >= 5; choose p: real where p > 0 and n >= 5 }
  }
}
reduction shut(n: nat): Shut(n) <= Blind {
  compile { take s = gate, t = other[ite(n >= 5, 1, 7)]; answer s.p = 1 }
}
paradigm Narrow(n: nat) extends Blind {
  protocol { step gate { pick v: bool where v and n >= 5; choose k in 0..n where k >= 5 } }
}
reduction narrow(n: nat): Narrow(n) <= Blind { compile { take s = gate; answer s.k = 5 } }
paradigm Paired(n: nat) extends Blind {
  protocol {
    step gate {
      pick v: bool where v and n >= 5
      choose p: real where p == 0 or (p == 2 and n >= 5)
      choose q: real where q*p == 1
    }
  }
}
reduction paired(n: nat): Paired(n) <= Blind { compile { take s = gate; answer s.p = 2; answer s.q = 1/2 } }

task Thinned(D: task, k: nat) { given k >= 1; draw x, y from D; coin c with 1/k; yield x, y }
paradigm Mixed extends Blind {
  protocol { step toss { coin k in 0..1; draw x, y from ite(k >= 1, Thinned(D, k), D); show k } }
}
reduction always_one: Blind <= Mixed { compile { toss { show k = 1 } } }

task Biased(D: task, p: real) { draw x, y from D; coin c with p; yield x, y }
"""


@cache
def catalog():
    return resolve(parse_theory(THEORY))


class Thorough(Audit):
    def settles(self, goal, label=""):
        if goal.conclusion != TRUE:
            facts = tuple(replace(fact, trigger=None) for fact in goal.facts)
            whole = replace(goal, hypotheses=goal.hypotheses + goal.lemmas, facts=facts)
            if proof := Prover(catalog(), Budget(300), Reach.NONE).decide(whole):
                self.add(proof.theorem)
        return super().settles(goal, label)


def audit(name, **changes):
    reduction = catalog().statements[name]
    choices = {
        "ceilings": {"A": {}, "B": {}},
        "counts": (),
        "coupling": (False, (), ()),
        "identity": False,
        "kept": (),
        "holds_nothing": False,
        "events": [(TRUE, ())] * len(reduction.likely),
        "means": [(None, (), ())],
    }
    audit_reduction(reduction, catalog(), choices | changes, Thorough((), catalog()))


@pytest.mark.parametrize(
    ("name", "goal"),
    [
        ("negative_let", "legal"),
        ("looped_let", "legal"),
        ("looped_sum", "legal"),
        ("looped_cast", "legal"),
        ("looped_nest", "legal"),
        ("halved", "legal"),
        ("looped_coin", "legal"),
        ("looped_answer", "answer"),
        ("cornered", "legal"),
        ("cornered_likely", "follows"),
        ("emptied", "legal"),
        ("shut", "answer"),
        ("narrow", "answer"),
        ("paired", "answer"),
        ("split", "answer"),
    ],
)
def test_what_holds_after_a_legal_move_does_not_show_that_it_is_legal(name, goal):
    with pytest.raises(RejectedError, match=f"`{goal}`"):
        audit(name)


def test_an_answer_that_reads_itself_after_an_illegal_pick_does_not_rule_that_pick_out():
    """A useless solver meets the mean, and the learner fails on heads."""
    (part,) = coordinates(Setting(catalog().statements["always_heads"], catalog()).solver)
    own, other = (Instance(p, "toss", ()).value(Var("c", Type.BOOL)) for p in (Party.SOLVER, Party.REDUCED))
    event = "markov", part.term, 10 * part.threshold, part.threshold, [("objective", (), ONE, 0, None, None)]
    coupling = False, [(0, own, [("same", TRUE, other, None)])], ()
    with pytest.raises(RejectedError, match="transfer: the goal `statement`"):
        audit("always_heads", coupling=coupling, events=[(TRUE, [event])])


@pytest.mark.parametrize(
    ("name", "goal"),
    [("never_tails", "statement"), ("sunk_range", "later field"), ("sunk_power", "statement")],
)
def test_nor_does_it_narrow_the_range_of_a_term(name, goal):
    """The term is 0 only on heads, and the line fails on each such run."""
    heads = Instance(Party.REDUCED, "toss", ()).value(Var("c", Type.BOOL))
    event = "hoeffding_below", ONE, ONE, ite(heads, 0, 10), [heads], ZERO, ONE, as_term(4)
    with pytest.raises(RejectedError, match=f"(transfer|causality): the goal `{goal}`"):
        audit(name, events=[(TRUE, [event])])


def test_nor_does_the_mirror_of_a_coin_whose_range_it_empties():
    heads = Instance(Party.REDUCED, "toss", ()).value(Var("c", Type.BOOL))
    own = Instance(Party.SOLVER, "spin", ()).value(Var("k", Type.NAT))
    other = Instance(Party.REDUCED, "toss", ()).value(Var("k", Type.NAT))
    term = Op("ite", (TRUE, ite(heads, 0, 10), own))
    event = "hoeffding_below", ONE, ONE, term, [heads], ZERO, ONE, as_term(4)
    coupling = False, [(0, own, [("mirrored", TRUE, other, None)])], ()
    with pytest.raises(RejectedError, match="law: the goal `laws`"):
        audit("spun", coupling=coupling, events=[(TRUE, [event])])


def test_a_partner_does_not_make_the_ends_of_a_coin_whole():
    own = Instance(Party.SOLVER, "move", ()).value(Var("c", Type.INT))
    other = Instance(Party.REDUCED, "toss", ()).value(Var("c", Type.BOOL))
    with pytest.raises(RejectedError, match="`laws`"):
        audit("straddled", coupling=(False, [(0, own, [("low if true", TRUE, other, None)])], ()))


@pytest.mark.parametrize("op", ["vanishes", "bounded", "derivative", "average"])
def test_a_guard_cannot_hide_a_fresh_coin_between_ends_that_are_no_range(op):
    """The kernel can show such a guard to hold just on heads, where the term is always 10."""
    heads = Instance(Party.REDUCED, "toss", ()).value(Var("c", Type.BOOL))
    t = Var("t", Type.REAL, Role.BOUND)
    over = Over(op, t, ONE, ZERO, ite(heads, 0, 1) * t)
    guard = less(over, 1) if op == "average" else over
    event = "hoeffding_above", ONE, ONE, ite(heads, 10, 0), [heads], as_term(10), as_term(11), as_term(4)
    with pytest.raises(RejectedError, match="`fresh`"):
        audit("always_tails", events=[(guard, [event])])


@pytest.mark.parametrize("low", [-ONE, -ONE / ONE])
def test_nor_below_zero_in_a_range_of_naturals(low):
    heads = Instance(Party.REDUCED, "toss", ()).value(Var("c", Type.BOOL))
    j = Var("j", Type.NAT, Role.BOUND)
    guard = Over("all", j, low, ZERO, ite(less(j, 0), heads, TRUE))
    event = "hoeffding_above", ONE, ONE, ite(heads, 10, 0), [heads], as_term(10), as_term(11), as_term(4)
    with pytest.raises(RejectedError, match="`fresh`"):
        audit("always_tails", events=[(guard, [event])])


def test_a_part_of_a_mixture_need_not_be_defined_where_it_is_not_chosen():
    with pytest.raises(RejectedError, match="`field`"):
        audit("always_one", coupling=(True, (), ()))


def test_a_pick_may_rely_on_an_earlier_choice_being_legal():
    with pytest.raises(RejectedError, match="`transfer`"):  # which comes after `legal`
        audit("obeyed")


def test_an_undefined_form_of_a_count_is_rejected():
    routing = Routing(Setting(catalog().statements["taken"], catalog()), Counts(lambda count: count))
    assert routing.served(0).ranks
    counts = [(count, ite(less(ONE / ZERO, 0), count, count)) for count in routing.counts.forms]
    with pytest.raises(RejectedError, match=r"`count`"):
        audit("taken", counts=counts)


def test_a_mark_cannot_read_an_output():
    own = Instance(Party.SOLVER, "toss", (Var("r#run", Type.NAT, Role.INDEX),)).value(Var("c", Type.BOOL))
    other = Instance(Party.REDUCED, "roll", ()).value(Var("k", Type.NAT))

    def marked(mark):
        audit("marked", coupling=(False, [(None, own, [("at", TRUE, other, mark)])], ()))

    marked(ONE)
    output = Item("h", Type.HYPOTHESIS, (ONE,), Role.OUTPUT)
    is_good = less(Op("risk", (output, Var("D", Type.TASK, Role.UNKNOWN))), ONE / 2)
    with pytest.raises(RejectedError, match="mark"):
        marked(ite(is_good, 1, 2))


def test_a_task_that_reads_its_own_seed_has_no_law():
    seed = Var("z", Type.REAL, Role.BOUND)

    def law(chance):
        task = Call("Biased", Type.TASK, (Var("D", Type.TASK), chance))
        value = Call("f", Type.REAL, (Op("input_at", (task, seed)),))
        return task_law(Over("average", seed, -INF, INF, value), catalog())

    assert law(as_term(1)) != TRUE
    assert law(ite(less(seed, 0), 0, 1)) == TRUE


def test_the_law_of_a_task_asks_that_an_integer_argument_is_one():
    seed, size = Var("z", Type.REAL, Role.BOUND), Var("n", Type.REAL)
    task = Call("FlipFirst", Type.TASK, (Var("D", Type.TASK), size))
    mean = Over("average", seed, -INF, INF, Call("f", Type.REAL, (Op("input_at", (task, seed)),)))
    needed, _ = task_law(mean, catalog_of(CASES / "faults" / "out_of_range.por")).args
    assert equal(Op("floor", (size,)), size) in conjuncts(needed)


@pytest.mark.long
@pytest.mark.parametrize(
    ("file", "name", "obligation"),
    [
        ("several_runs", "captured", "threshold.transfer"),
        ("several_runs", "captured_by_default", "threshold.transfer"),
        ("several_runs", "embedded_constant", "threshold.transfer"),
        ("several_runs", "dodges_each", "threshold.transfer"),
        ("several_runs", "holds_one", "compiler.admissibility"),
        ("several_runs", "one_coin_for_all", "chance"),
        ("out_of_range", "mirrors_nothing", "compiler.law"),
        ("out_of_range", "marks_nothing", "compiler.law"),
        ("out_of_range", "marks_a_half", "compiler.law"),
        ("out_of_range", "cancels", "compiler.law"),
        ("out_of_range", "starts_before", "compiler.admissibility"),
        ("out_of_range", "flips_early", "compiler.admissibility"),
    ],
)
def test_a_false_case_has_no_proof_behind_its_counterexample(file, name, obligation):
    cases = catalog_of(CASES / "faults" / f"{file}.por")
    assert Obligations(cases.statements[name], Prover(cases, Budget(300), Reach.NONE)).result(obligation).gaps
