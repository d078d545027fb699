"""Seeded claims near the border of truth: no point, evaluated by intervals, may contradict a verdict."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from porcheck.check import claims
from porcheck.check.attempts import Round
from porcheck.kernel.terms import FALSE
from porcheck.language.loader import bundled_theories
from porcheck.models.points.refuter import Effort, Refuter
from porcheck.prover.sampling import Sample
from porcheck.verdicts import Status
from tests.expectations import PATIENT, catalog_of
from tests.prover.near_misses import perturbed, random_claim
from tests.prover.support import objection, points, posed


@pytest.fixture(autouse=True)
def one_round(monkeypatch):
    """A count keeps the hard ones short, where a time limit would make the test depend on the machine."""
    monkeypatch.setattr(claims, "ROUNDS", (Round(25, Effort.NEAR),))


def judged(claim, catalog, tried):
    verdict = claims.check_claim(claim, catalog, PATIENT)
    assert objection(claim, verdict, tried) is None, claim
    return verdict.status


@pytest.mark.long
def test_random_claims():
    counts = Counter(judged(*random_claim(Random(seed))) for seed in range(70))
    assert counts["proved"] >= 12
    assert counts["refuted"] >= 25


@pytest.mark.long
def test_perturbed_inequalities():
    catalog, rng = catalog_of(bundled_theories()["inequalities"]), Random(0)
    variants = [perturbed(claim, rng) for claim in catalog.statements.values()]
    counts = Counter(judged(claim, catalog, points(claim, rng, 40)) for claim in variants)
    assert counts["proved"] >= 4
    assert counts["refuted"] >= 12


FALSE_BY_A_HAIR = [
    ("exp(x) > 1 + x", "true"),
    ("log(1 + x) >= x - x^2", "x >= -0.69"),
    ("x^(1/100) <= 1 + log(x)^2", "x >= 1"),
    ("x*log(x) >= -0.3678", "x > 0"),
    ("x + y >= 2.001*sqrt(x*y)", "x >= 0, y >= 0"),
    ("sqrt(x) > 0", "x >= 0"),
    ("sum(1/j for j in 1..n) <= log(n) + 0.99", "n >= 1"),
    ("sum(1/j^2 for j in 1..n) <= 1.644", "true"),
    ("binomial(n, k) < 2^n", "true"),
    ("floor(n/2) >= n/2 - 0.49", "true"),
    ("x + sqrt(sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2)) > 1/1000", "x > 0"),
]


@pytest.mark.long
@pytest.mark.parametrize(("conclusion", "given"), FALSE_BY_A_HAIR)
def test_the_rules_prove_no_falsehood_even_unguided(conclusion, given, monkeypatch):
    """Samples keep the search away from false goals, and would hide a rule that is wrong."""
    monkeypatch.setattr(Sample, "breaks", lambda sample, fact: False)
    find = Refuter.counterexample
    monkeypatch.setattr(  # It may still find a point that meets the givens.
        Refuter,
        "counterexample",
        lambda self, goal, effort: find(self, goal, effort) if goal.conclusion == FALSE else None,
    )
    assert claims.check_claim(*posed(conclusion, given), PATIENT).status == "unknown"


def test_the_judge_notices_wrong_verdicts():
    true, false = posed("x^2 >= 0", names="x: real"), posed("x^2 > 0", names="x: real")
    proof, refutation = (claims.check_claim(*claim, PATIENT) for claim in (true, false))
    tried = list(points(true[0], Random(0), 100))
    assert objection(false[0], proof, tried)
    assert objection(true[0], refutation, tried)
    assert objection(true[0], replace(proof, status=Status.VACUOUS), tried)
