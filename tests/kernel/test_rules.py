"""For each general rule, steps that it accepts and steps that it must reject."""

from dataclasses import replace

import pytest

from porcheck.kernel.axioms import AXIOMS, axiom
from porcheck.kernel.combine import combine
from porcheck.kernel.formulas import for_all
from porcheck.kernel.notation import read as t
from porcheck.kernel.operators import Type
from porcheck.kernel.propositions import logic
from porcheck.kernel.smt import oracle, smt
from porcheck.kernel.structure import (
    assume,
    congruence,
    cut,
    discharge,
    generalize,
    hole,
    instance,
    rewrite,
    substitute,
)
from porcheck.kernel.terms import FALSE, INF, ZERO, Op, Over, Var
from porcheck.kernel.theorem import RejectedError, Theorem

NATURAL = Var("count", Type.NAT)


def given(*texts):
    return tuple(assume(t(text)) for text in texts)


def sequent(theorem):
    return {h.nameless for h in theorem.hypotheses}, theorem.conclusion.nameless


def stated(*texts):
    return {t(text).nameless for text in texts[:-1]}, t(texts[-1]).nameless


def test_only_a_rule_makes_a_theorem():
    with pytest.raises(RejectedError):
        Theorem((), FALSE, (), "assume", (), None)
    with pytest.raises(RejectedError):
        replace(assume(FALSE), hypotheses=())


@pytest.mark.parametrize(
    "term",
    [
        t("x + 1"),
        t("x + P > 0"),
        t("x == P"),
        t("inf > 0"),
        t("ite(P, x, Q) == y"),
        t("log(x, y) > 0"),
        t("sum(x for x in (0, 1)) > 0"),
        t("all(j for j in (0, 1))"),
        t("all(P for j in (inf, 1))"),
        t("all(D == E for D in (0, 1))"),
        Op(">", (Op("nat", (t("n"),)), ZERO)),
        Op("<~", (t("x"), t("y"))),
        Op("unheard_of"),
        Var("untyped"),
        "x > 0",
    ],
)
def test_what_is_not_a_condition_is_rejected(term):
    with pytest.raises(RejectedError):
        assume(term)


def test_cut_and_discharge_move_only_their_own_hypotheses():
    both = logic(t("P and Q"), given("P", "Q"))
    from_conjunction = logic(t("P"), given("P and P2"))
    assert sequent(cut(both, (from_conjunction,))) == stated("Q", "P and P2", "P and Q")
    assert sequent(discharge(both, (t("P"),))) == stated("Q", "implies(P, P and Q)")


def test_congruence_rewrites_under_a_binder():
    doubled = smt(t("j + j == 2*j"), (), "core")
    theorem = congruence(t("sum(j + j + x for j in (1, n))"), (doubled, *given("x == y")))
    assert sequent(theorem) == stated(
        "x == y", "sum(j + j + x for j in (1, n)) == sum(2*j + y for j in (1, n))"
    )


@pytest.mark.parametrize("equation", ["j == 0", "x == j", "x < y", "x != y", "x == y and P"])
def test_congruence_needs_an_equation_that_holds_along_the_range(equation):
    with pytest.raises(RejectedError):
        congruence(t("sum(j + x for j in (1, n))"), given(equation))


def test_a_hole_reaches_all_that_rests_on_it():
    theorem = cut(assume(t("P")), (logic(t("P"), (hole("guess", (), FALSE),)),))
    assert (theorem.hypotheses, theorem.holes) == ((), ("guess",))


@pytest.mark.parametrize(
    ("value", "conditions"),
    [("k", ["1 <= k", "k <= n"]), ("x", ["floor(x) == x", "1 <= x", "x <= n"])],
)
def test_an_instance_lies_in_the_range_and_has_the_type(value, conditions):
    whole = "all(f(j) > 0 for j in (1, n))"
    theorem = instance(assume(t(whole)), t(value))
    assert sequent(theorem) == stated(whole, *conditions, f"f({value}) > 0")


def test_a_natural_is_replaced_only_by_one():
    whole = for_all([NATURAL], Op(">=", (NATURAL, ZERO)))
    assert t("0 <= n - 1") in instance(assume(whole), t("n - 1")).hypotheses
    general = smt(whole.body, (), "core")
    assert sequent(substitute(general, ((NATURAL, t("n - 1")),))) == stated("0 <= n - 1", "n - 1 >= 0")


def test_substitution_captures_nothing():
    theorem = substitute(assume(t("all(j <= n for j in (1, 3))")), ((t("n"), t("j")),))
    assert theorem.conclusion.nameless == t("all(i <= j for i in (1, 3))").nameless


def test_generalize_needs_an_arbitrary_variable():
    goal = t("all(j > 0 for j in (1, n))")
    body = smt(t("k > 0"), given("1 <= k"), "core")
    assert sequent(generalize(goal, t("k"), body)) == (set(), goal.nameless)
    natural = smt(Op(">=", (NATURAL, ZERO)), (), "core")
    for step in (
        (t("all(j > 0 for j in (0, n))"), t("k"), body),  # a hypothesis is about it
        (t("all(j > 1 for j in (1, n))"), t("k"), body),  # another body
        (t("all(j <= k for j in (1, n))"), t("k"), logic(t("k <= k"), ())),  # free in the goal
        (t("all(j >= 0 for j in (m, n))"), NATURAL, natural),  # a narrower type
        (Over("summable", t("j"), ZERO, INF, t("j")), t("k"), body),
    ):
        with pytest.raises(RejectedError):
            generalize(*step)


def test_rewrite_follows_an_equation_outside_its_binders():
    equation, known = given("x == y", "x + x > z")
    assert sequent(rewrite(t("v + x > z"), t("v"), equation, known)) == stated(
        "x == y", "x + x > z", "y + x > z"
    )
    bound = assume(t("all(j > 0 for j in (1, 3))"))
    for step in (
        (t("v + v > v"), t("v"), equation, known),
        (t("v + x > z"), t("v"), assume(t("x <= y")), known),
        (t("all(k > 0 for j in (1, 3))"), t("k"), assume(t("j == 0")), bound),
    ):
        with pytest.raises(RejectedError):
            rewrite(*step)


@pytest.mark.parametrize(
    ("premises", "follows", "does_not"),
    [
        (["P", "implies(P, Q)"], "Q", "not P"),
        (["Q", "implies(P, Q)"], "P or Q", "P"),
        (["x <= y", "y <= x"], "x == y", "x < y"),
        (["x != y"], "x < y or x > y", "x < y"),
        (["x < y", "y < z"], "x <= y", "x < z"),
        (["P == Q", "not P"], "not Q", "Q"),
        (["ite(P, Q, P2)", "not P"], "P2", "Q"),
        (["D == E"], "E == D", "D == D2"),
        (["all(P(j) for j in (m, n))"], "all(P(i) for i in (m, n))", "all(P(j) for i in (m, n))"),
    ],
)
def test_logic(premises, follows, does_not):
    assert sequent(logic(t(follows), given(*premises))) == stated(*premises, follows)
    with pytest.raises(RejectedError):
        logic(t(does_not), given(*premises))


@pytest.mark.parametrize("solver", ["z3", "cvc5"])
@pytest.mark.parametrize(
    ("premises", "follows", "does_not"),
    [
        (["n > 0"], "n >= 1", "n >= 2"),
        (["x > 0"], "x/x == 1", "y/y == 1"),
        (["x >= 0"], "sqrt(x)**2 == x", "sqrt(y)**2 == y"),
        (["x == y"], "log(x) == log(y)", "log(x) == log2(y)"),
        (["m == n"], "sum(f(j) for j in (1, m)) == sum(f(i) for i in (1, n))", "sum(j for j in (1, m)) == n"),
        ([], "floor(n/2)*2 <= n", "floor(n/m)*m <= n"),
        ([], "exp(x) > 0", "x**y > 0"),
    ],
)
def test_smt(solver, premises, follows, does_not):
    with oracle(solver):
        assert sequent(smt(t(follows), given(*premises), "core")) == stated(*premises, follows)
        with pytest.raises(RejectedError):
            smt(t(does_not), given(*premises), "core")


@pytest.mark.parametrize(
    ("goal", "form", "facts", "needs"),
    [
        ("x**2 + y**2 >= 2*x*y", "(x - y)**2", [], []),
        ("x*y > 0", "x*y", ["x > 0", "0 < y"], []),
        ("x + 1 > y", "(x - y) + 1", ["x >= y"], []),
        ("n >= 1", "n - 1", ["n > 0"], []),
        ("x/x == 1", "0", [], ["x != 0"]),
        ("x/x == 1", "0", ["x > 0"], []),
        ("sqrt(x)**2 == x", "0", [], ["0 <= x"]),
        ("x**(-1/2)*sqrt(x) == 1", "0", [], ["0 < x", "0 <= x"]),
        ("exp(2*log(x) + y) == x**2*exp(y)", "0", [], ["0 < x"]),
        ("log(x) < 0", "log(x)", ["x < 1"], ["0 < x"]),
        ("1/x > 0", "1/x", ["x >= 0"], ["x != 0"]),
        ("exp(1) < pi", "exp(1) - pi", [], []),
        ("(-1)**n*(-1)**n == 1", "0", [], []),
        ("binomial(5, 2) == factorial(5)/12", "0", [], []),
        ("f(x + y) == f(y + x)", "0", [], []),
    ],
)
def test_combine_accepts(goal, form, facts, needs):
    assert sequent(combine(t(goal), t(form), given(*facts), ())) == stated(*facts, *needs, goal)


@pytest.mark.parametrize(
    ("goal", "form", "facts"),
    [
        ("x**2 + y**2 > 2*x*y", "(x - y)**2", []),
        ("x**2 + y**2 >= 3*x*y", "(x - y)**2", []),
        ("x*y > 0", "x*y", ["x > 0", "y >= 0"]),
        ("x >= 1", "x - 1", ["x > 0"]),
        ("x**3 >= 0", "x**3", []),
        ("x**y > 0", "x**y", ["x >= 0"]),
        ("sqrt(x**2) == x", "0", []),
        ("sqrt(x*y) == sqrt(x)*sqrt(y)", "0", []),
        ("(x**2)**(1/2)*x == x**2", "0", []),
        ("log(x*y) == log(x) + log(y)", "0", []),
        ("(-1)**x*(-1)**x == 1", "0", []),
        ("factorial(1/2) == 1", "0", []),
        ("1/0 == 0", "0", []),
        ("x > 0", "x", ["x != 0"]),
        ("P", "0", []),
    ],
)
def test_combine_rejects(goal, form, facts):
    with pytest.raises(RejectedError):
        combine(t(goal), t(form), given(*facts), ())


def test_combine_rewrites_only_by_equations():
    assert sequent(combine(t("f(x) == f(y)"), ZERO, (), given("x == y"))) == stated("x == y", "f(x) == f(y)")
    with pytest.raises(RejectedError):
        combine(t("f(x) == f(y)"), ZERO, (), given("x <= y"))
    with pytest.raises(RejectedError):
        combine(t("sum(j for j in (1, n)) == sum(0 for j in (1, n))"), ZERO, (), given("j == 0"))


def test_an_axiom_keeps_its_premises_and_captures_nothing():
    theorem = axiom("sum_single", (("m", t("j")), ("n", t("x"))), (("f", (t("i"),), t("i*j")),))
    assert sequent(theorem) == stated("floor(x) == x", "j == x", "sum(i*j for i in (j, x)) == j*j")


@pytest.mark.parametrize(
    "step",
    [
        ("unheard_of", (), ()),
        ("exp_tangent", (), ()),
        ("exp_tangent", (("x", t("P")),), ()),
        ("sum_single", (("m", t("m")), ("n", t("n"))), ()),
        ("sum_single", (("m", t("m")), ("n", t("n"))), (("f", (t("i"),), t("P")),)),
        ("sum_single", (("m", t("m")), ("n", t("n"))), (("f", (t("i"), t("k")), t("i")),)),
    ],
)
def test_an_axiom_needs_all_its_values(step):
    with pytest.raises(RejectedError):
        axiom(*step)


def test_a_function_of_an_axiom_has_its_type_at_each_argument(monkeypatch):
    monkeypatch.setitem(AXIOMS, "whole", ("floor(k(x)) == k(x)",))
    assert axiom("whole", (("x", t("n")),), (("k", (t("i"),), t("i")),)).conclusion == t("floor(n) == n")
    with pytest.raises(RejectedError):
        axiom("whole", (("x", t("1/2")),), (("k", (t("i"),), t("i")),))
