"""The uniform-overhead separation of Proposition 3.14."""

import pytest

import porcheck
from porcheck.check.accept import accept
from porcheck.check.bounds import audit_bound
from porcheck.check.reductions import check_paradigm
from porcheck.check.separations import Argument, GapError
from porcheck.check.side_conditions import Reasoner
from porcheck.check.side_search import searching
from porcheck.kernel.operators import Type
from porcheck.kernel.structure import hole
from porcheck.kernel.terms import INF, Over, Var
from porcheck.kernel.theorem import RejectedError
from porcheck.language.resolve import resolve
from porcheck.meaning.goals import Goal
from porcheck.runtime.budget import Budget
from tests.expectations import verdict_on
from tests.preorder.support import SUP, compare, toy

FAMILIES = f"""{SUP}
paradigm B(m: nat) extends Sup
paradigm A(m: nat) extends Sup
paradigm Each(m: nat) extends Sup {{
  objective for i in 1..m: risk(h, D, i) <= eps[i]
  regime all(0 < eps[i] < 1/2 for i in 1..m)
}}
paradigm Wide(m: nat) extends Sup {{ regime eps > 0 }}
paradigm Far(m: nat) extends Wide(m) {{
  objective for i in 1..1: risk(h, D) <= eps[i]
  regime eps[1] > 0
}}
function c: real  function k: real  function free: real  function f(m: nat): real
assume positive: c > 0 and k > 0
"""
DIVERGENT = "sum(1/j for j in 1..inf)"
AT = " at eps = 1/4, delta = 1/8"
STATEMENT = "B(m) <= A(m)" + AT


def separate(lower, upper, statement=STATEMENT, on=("B(n)", "A(n)")):
    cited = f"bound low(n: nat): {on[0]} {{ {lower} }} bound high(n: nat): {on[1]} {{ {upper} }}"
    return verdict_on(f"{FAMILIES} {cited} separation s(m: nat): {statement}")


def accepted_unchecked(text):
    """From theorems alone, without the search for contradictory givens and for wrong bounds."""
    catalog = resolve(porcheck.parse(text))
    separation, reasoner = catalog.statements["s"], searching(catalog, 60)
    found = Argument(separation, reasoner).outgrown(
        lambda formed: check_paradigm(formed, catalog, Budget(60)), lambda bound: audit_bound(bound, reasoner)
    )
    choices = {"bounds": ("low", "high"), "paradigms": {f.name: f.accepted.data for f in found.forms}}
    data = {"theorems": tuple(reasoner.used), "choices": choices, "model": {}}
    return accept(separation, catalog, data, Budget(60))


@pytest.mark.long
@pytest.mark.parametrize(
    "case",
    [
        ("given n >= 5000; lower n*log(n)/4", "upper 2*n"),
        ("lower c*n^2/eps", "upper k*n*log(1/delta)/eps"),
        ("given binary; lower n", "upper 5", STATEMENT + " { given binary }"),
        ("lower n", "upper n", "B(m^2) <= A(m + 1) at eps = 1/4, delta = 1/8"),
        ("lower log(1/delta)", "upper 5", "B(m) <= A(m) at eps = 1/4, delta = 1/m"),
        (
            "given n >= 1; lower n/eps[n]",
            "given n >= 1; upper 1/eps[1]",
            "Each(m) <= Each(1) at eps = 1/4, delta = 1/8",
            ("Each(n)",) * 2,
        ),
    ],
)
def test_proved(case):
    verdict = separate(*case)
    assert verdict.status == "proved", verdict.reason
    assert set(verdict.assumes) == {"low", "high", *["positive"] * ("c*" in case[0])}


@pytest.mark.long
@pytest.mark.parametrize(
    ("lower", "upper"),
    [
        ("factorial(n)", "2^n"),
        ("binomial(n, 2)", "n"),
        ("n/ceil(log2(n + 2))", "sqrt(k*n)"),
        ("c*n*sum(1/j for j in 1..n)", "k*n"),
        ("sum(sqrt(j) for j in 1..n)", "n"),
        ("sum(ceil(log2(j)) for j in 1..n)", "n"),
        ("2^floor(n/2)", "n^3"),
    ],
)
def test_the_kernel_checks_each_limit(lower, upper):
    verdict = separate(f"lower {lower}", f"upper {upper}")
    assert (verdict.status, verdict.holes) == ("proved", ()), verdict.reason


def test_a_hole_cannot_stand_for_a_limit():
    catalog, n = resolve(porcheck.parse("")), Var("n", Type.NAT)
    false = Over("vanishes", n, -INF, INF, n)
    for name in ("limit", "non-vacuity"):
        assert not Reasoner.among((hole(name, (), false),), catalog).settled(Goal((), false))


@pytest.mark.long
@pytest.mark.parametrize(
    ("case", "why"),
    [
        (("lower 1000*n + 1000", "upper n"), "outgrows"),
        (("lower n", "upper n^2"), "outgrows"),
        (("lower free*n^2", "upper n"), "outgrows"),
        (("lower n^2", "upper f(n)"), "outgrows"),
        (("lower c^n", "upper n"), "outgrows"),
        (("lower n*min(n, k)", "upper n"), "outgrows"),
        (("lower n^2", "upper n/eps", "B(m) <= A(m) at eps = 1/m, delta = 1/8"), "outgrows"),
        (("lower n^2*(1/2 - eps)", "upper n"), "outgrows"),
        (("lower 1/eps^2", "upper 1/eps", "B(m) <= A(m) at eps = 1/m, delta = 1/8"), "outgrows"),
        (("given eps <= 1/4; lower n^2", "upper n"), "whole regime"),
        (("given n <= 5000; lower n^2", "upper n"), "m <= 5000"),
        (("given n >= eps; lower n^2", "upper n", "Wide(m) <= A(m)" + AT, ("Wide(n)", "A(n)")), "whole"),
        (("given n >= eps[1]; lower n^2", "upper n", "Far(m) <= A(m)" + AT, ("Far(n)", "A(n)")), "whole"),
        (("given binary; lower n^2", "upper n"), "binary"),
        (("given delta < 1/8; lower n^2", "upper n"), "`low`"),
        (("lower n^2", "given eps > 1/4; upper n"), "`high`"),
        (("lower n^2", "upper n", STATEMENT, ("B(2*n)", "A(n)")), "`low`"),
        (("lower n^2", "upper n", STATEMENT, ("A(n)", "B(n)")), "no lower bound on B"),
        (("lower n^2", "upper n", "B(m) <= A(m) at eps = 1/2, delta = 1/8"), "regime of A"),
        (("lower n^2", "upper n", "B(m) <= A(m) at eps = 1/4, delta = 1"), "delta < 1"),
        (("lower n^2", "upper n", STATEMENT + " { given m < 5000 }"), "m < 5000"),
        (("lower n^2; upper 0", "upper n"), "`low` is refuted"),
    ],
)
def test_not_proved(case, why):
    verdict = separate(*case)
    assert verdict.status == "unknown"
    assert why in verdict.reason


@pytest.mark.parametrize("ending", [" { given c < 0 }", " { given binary, not binary }"])
def test_vacuous(ending):
    assert separate("lower n^2", "upper n", STATEMENT + ending).status == "vacuous"


@pytest.mark.parametrize(
    ("paradigm", "statement"),
    [
        ("given n >= 1", f"B(m) <= P(0){AT}"),
        ("", f"B(m) <= P(-1){AT}"),
        ("given binary", f"B(m) <= P(m){AT} {{ given not binary }}"),
        ("", f"B(m) <= P(m){AT} {{ given 1/0 == 1/0 }}"),
    ],
)
def test_a_certificate_cannot_argue_from_givens_that_nothing_meets(paradigm, statement):
    families = f"{SUP} paradigm B(m: nat) extends Sup paradigm P(n: nat) extends Sup {{ {paradigm} }}"
    cited = "bound low(n: nat): B(n) { lower n } bound high(n: nat): P(n) { upper 1 }"
    with pytest.raises(RejectedError, match="model"):
        accepted_unchecked(f"{families} {cited} separation s(m: nat): {statement}")


@pytest.mark.parametrize("upper", [f"upper {DIVERGENT}", f"given n >= {DIVERGENT}; upper 1"])
def test_a_bound_that_diverges_separates_nothing(upper):
    cited = f"bound low(n: nat): B(n) {{ lower n }} bound high(n: nat): A(n) {{ {upper} }}"
    with pytest.raises(GapError):
        accepted_unchecked(f"{FAMILIES} {cited} separation s(m: nat): {STATEMENT}")


def test_contradictory_assumptions_prove_nothing():
    cited = "bound low(n: nat): B(n) { lower c*n^2 } bound high(n: nat): A(n) { upper n }"
    text = f"{FAMILIES} assume negative: c < 0 {cited} separation s(m: nat): {STATEMENT}"
    assert verdict_on(text).status == "vacuous"


def test_compare_lists_it_and_stays_open():
    answer = compare("known_bounds", "AllBits(n)", "OneBit(n)")
    (barrier,) = answer.obstructions
    assert answer.relation == "open"
    assert (barrier["kind"], barrier["uniform_in"], barrier["overhead"]) == ("separation", "m", None)


def test_the_constructor_and_the_printer_agree_with_the_parser():
    built = porcheck.Separation("s", "Sup", "Sup", "m: nat", at={"eps": "1/m", "delta": "1/8"}, given="m > 2")
    assert str(built) == "separation s(m: nat): Sup <= Sup at eps = 1/m, delta = 1/8 {\n  given m > 2\n}"
    assert toy(str(built))["s"] == built


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"s: {STATEMENT}", "one parameter"),
        (f"s(m: real): {STATEMENT}", "one parameter"),
        ("s(m: nat): B(m) <= A(m) at delta = 1/8", "`eps` needs a value"),
        ("s(m: nat): B(m) <= A(m) at eps = 1/4", "`delta` needs a value"),
        ("s(m: nat): B(m) <= Each(m) at eps[1] = 1/4, delta = 1/8", "whole or by a formula"),
    ],
)
def test_errors(text, message):
    with pytest.raises(porcheck.InputError, match=message):
        porcheck.parse(f"{FAMILIES} separation {text}")
