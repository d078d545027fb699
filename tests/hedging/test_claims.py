"""The package's formulas are those of the theory `hedging_bounds`, in which each is called `guarantee`."""

import math
import re
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

import hedging
import porcheck
from hedging import bounds
from hedging.bounds import polynomial_covering
from porcheck.language.evaluation import evaluate
from porcheck.language.resolve import resolve

CLAIMS = resolve(porcheck.load("hedging_bounds")).statements
GUARANTEES = {
    name: let.value for name, claim in CLAIMS.items() for let in claim.lets if let.name == "guarantee"
}
# For each claim, the package's ways to its guarantee, as functions of the claim's parameters.
FORMULAS = {
    "tail_bound": [lambda j, N, M: bounds.tail_bound(lambda _: math.log(N), j)],
    "polynomial_bound": [
        lambda d, A: bounds.polynomial_bound(d, A),
        lambda d, A: bounds.total_bound(polynomial_covering(d, A)),
        lambda d, A: bounds.finite_bound(polynomial_covering(d, A)) - 1,
    ],
    "linear_bound": [
        lambda d, B, K: bounds.linear_bound(d, B, K),
        lambda d, B, K: bounds.linear_bound(d, B, K, finite=True) + B * K,
    ],
    "curve_proxies": [lambda T, L, Q: bounds.curve_proxies(T, L, Q)],
    "curve_proxies_soft": [lambda T, L, Q: bounds.curve_proxies(T, L, Q, soft=True)],
    "circle_bound": [lambda B, D, G: bounds.circle_bound(B, D, G)],
    "low_rank_order": [lambda m, n, r, B, K: bounds.low_rank_bound(m, n, r, B, K)],
    "parameterised_order": [
        lambda p, B, L, G: bounds.parameterised_bound(p, B, L, G),
        lambda p, B, L, G: bounds.generalised_linear_bound(p, B, L / 6, 3, G),
    ],
    "relu_order": [lambda p, L, B, S, R, G: bounds.relu_bound(p, L, B, S, R, G)],
    "robust_bound": [lambda gamma, d, A, Delta: bounds.robust_bound(polynomial_covering(d, A), gamma, Delta)],
    "prior_entropy": [lambda beta: bounds.prior_entropy(beta)],
    "grid_noise": [lambda beta, c, z: bounds.grid_noise(beta, c)],
    "rate_ratio": [lambda gamma: bounds.rate_ratio(gamma)],
    "near_unit_order": [lambda eta, d, A: bounds.near_unit_bound(d, A, eta)],
    "batch_bound": [lambda total, m, delta, online, mean_gap: bounds.batch_bound(total, m, delta)],
    "stress_certificate": [lambda: hedging.Learner(hedging.Circle(), 512).certificate()],
}
TRIED = {"nat": [0, 2, 5], "real": [0.3, 0.7, 1.25, 6.5]}


def exactly(claim, arguments):
    return {parameter: Fraction(arguments[parameter.name]) for parameter in claim.parameters}


def allowed_arguments(claim):
    """Every combination of the tried values that satisfies the claim's givens."""
    options = [
        [(parameter.name, value) for value in TRIED[str(parameter.type)]] for parameter in claim.parameters
    ]
    for arguments in map(dict, product(*options)):
        if all(evaluate(given, exactly(claim, arguments)) for given in claim.given):
            yield arguments


def test_every_guarantee_of_the_theory_is_compared():
    assert GUARANTEES.keys() == FORMULAS.keys()


@pytest.mark.parametrize("name", FORMULAS)
def test_a_formula_equals_its_claims_guarantee(name):
    allowed = list(allowed_arguments(CLAIMS[name]))
    assert allowed
    for arguments in allowed:
        expected = float(evaluate(GUARANTEES[name], exactly(CLAIMS[name], arguments)))
        for formula in FORMULAS[name]:
            assert formula(**arguments) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(("d", "A", "beta", "c"), [(1, 1, 2, 2), (2.5, 3, 1.25, 7)])
def test_equations_9_and_24_equal_their_closed_forms(d, A, beta, c):
    """The integral of `series_below_integral`, and the sums of `grid_entropy` and `prior_entropy`."""
    covering = polynomial_covering(d, A)
    assert bounds.entropy_integral(covering) == pytest.approx(d * math.log2(4 * math.e * A))
    entropy = d * (math.log(A * (c + 1)) + beta * math.log(beta) / (beta - 1)) + bounds.prior_entropy(beta)
    noise = bounds.grid_noise(beta, c) * bounds.rate_ratio(0.3)
    assert bounds.grid_bound(covering, 0.3, beta, c, 2) == pytest.approx(2 * noise + entropy / math.log(1.3))


def test_the_table_of_statements_names_every_claim_and_only_checks_that_exist():
    folder = Path(__file__).parent
    table = (folder.parents[1] / "docs" / "statements-hedging.md").read_text(encoding="utf-8")
    named = set(re.findall(r"`([a-z]+_\w+)`", table)) - {"hedging_bounds"}
    sources = "".join(path.read_text(encoding="utf-8") for path in folder.glob("test_*.py"))
    assert named - set(re.findall(r"^def (test_\w+)", sources, re.MULTILINE)) == CLAIMS.keys()
