"""Limits that the prover finds, each with a theorem that the kernel makes."""

import pytest

from porcheck.kernel.notation import read
from porcheck.prover.certifier import Certifier
from porcheck.prover.certify.context import FAILURES
from porcheck.prover.certify.limits import in_the_limit, is_bounded, limit_of
from porcheck.prover.derived import axiom
from porcheck.prover.domain import Domain
from porcheck.prover.session import new_session
from porcheck.runtime.budget import Budget

X, N = read("x"), read("n")


@pytest.fixture
def context():
    everywhere = Domain.everywhere(new_session(Budget(60)))
    return Certifier(everywhere).at(everywhere).given(read("0 < r"), read("r < 1"), read("0 < a"))


def variable_of(term):
    return N if N in term.free_variables else X


@pytest.mark.long
@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("exp(b + 1/x)", "exp(b)"),
        ("(3*x + 1)/(2*x - b)", "3/2"),
        ("log(x)**3/sqrt(x)", "0"),
        ("(1/x)*log(1/x)", "0"),
        ("n**2*r**n", "0"),
        ("n*2**(-n)*log2(a*2**(n + 1))", "0"),
        ("x**a*exp(-x**2/2)", "0"),
        ("(1 + a/n)**n", "exp(a)"),
        ("x*(sqrt(x*x + 1) - x)", "1/2"),
        ("(exp(1/x) - 1 - 1/x)*x*x", "1/2"),
        ("(log(1 + 1/x) - 1/x + 1/(2*x*x))*x**3", "1/3"),
        ("1/log(1 + 1/x) - x", "1/2"),
        ("log(1 + exp(x)) - x", "0"),
        ("1/(1 - x)", "0"),
        ("exp(-(2**n)*a)*n", "0"),
        ("floor(x)/x", "1"),
        ("(-1)**n/n", "0"),
        ("a**n/factorial(n)", "0"),
        ("binomial(2*n, n)*sqrt(n)/4**n", "1/sqrt(pi)"),
        ("sqrt(1/x)", "0"),
        ("log(log(x))/log(x)", "0"),
        ("sum(1/j for j in (1, n + 1))/sqrt(n)", "0"),
        ("n*sum(1/j**3 for j in (n, inf))", "0"),
        ("sum(r**j for j in (0, n))", "1/(1 - r)"),
        ("exp(-x) + integral(exp(-t*t) for t in (2*x, inf))", "0"),
        ("max(log(x), 7, x/1000)/x", "1/1000"),
        ("min(x, x, x*x)/abs(3 - x)", "1"),
        ("ite(x < 10**6 or x == log(x), 5, 1/x)", "0"),
        ("sum(j for j in (1, n))/n**2", "1/2"),
        ("exp(-ceil(sqrt(n)*a))", "0"),
        ("(log2(n) + a)/floor(n**r)", "0"),
        ("integral(sqrt(log(1/t)) for t in (0, 1/x))", "0"),
        ("integral(exp(t)/sqrt(1 - t) for t in (1 - 1/x, 1))", "0"),
        ("a*x - log(x)", 1),
        ("log(1/x)", -1),
        ("sqrt(x) - x/log(x)", -1),
    ],
)
def test_a_limit_has_a_theorem(context, text, value):
    term = read(text)
    found, theorem = limit_of(context, variable_of(term), term)
    assert found == (value if isinstance(value, int) else context.converter.number(read(value)))
    assert set(theorem.hypotheses) <= context.hypotheses


@pytest.mark.parametrize("text", ["(-1)**n", "x - floor(x)", "log(1 - x)", "b*x"])
def test_no_limit_is_made_up(context, text):
    with pytest.raises(FAILURES):
        limit_of(context, variable_of(read(text)), read(text))


def test_bounded_terms(context):
    assert is_bounded(context, N, read("(-1)**n*n*(exp(1/n) - 1)")).conclusion.op == "bounded"
    with pytest.raises(FAILURES):
        is_bounded(context, X, read("log(log(x))"))


def test_a_comparison_passes_to_the_limit(context):
    found = in_the_limit(context, X, axiom("exp_tangent", x=read("a*x/(x + 1)")))
    assert context.derive(read("1 + a <= exp(a)"), found).conclusion == read("1 + a <= exp(a)")
