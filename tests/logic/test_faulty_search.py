"""With an old bug put back, the search finds a proof of something false, and the kernel refuses it."""

import pytest

from porcheck.check.reductions import proves, unproved
from porcheck.kernel.terms import substitute
from porcheck.language.linear import collected
from porcheck.meaning.goals import Universal
from porcheck.prover import prove
from porcheck.prover.domain import Domain
from porcheck.prover.logic import background, closed_sums, decide, equations
from porcheck.runtime.budget import Budget
from tests.expectations import CASES, catalog_of, verdict_of, verdict_on


@pytest.fixture(autouse=True)
def _nothing_remembered():
    caches = (equations.simplified, equations.simplifying)
    for cache in caches:
        cache.cache_clear()
    yield
    for cache in caches:
        cache.cache_clear()


def unguarded(fact, values):
    return substitute(fact.formula, dict(zip(fact.variables, values, strict=True)))


def assert_refused(verdict):
    assert verdict.status == "unknown"
    assert "the kernel refused" in verdict.reason


@pytest.mark.parametrize("name", ["base_case", "every_integer_is_natural"])
def test_a_cast_instantiated_without_its_guard(name, monkeypatch):
    monkeypatch.setattr(Universal, "at", unguarded)
    assert_refused(verdict_of(CASES / "faults/negative_natural.por", name))


def test_a_cast_instantiated_without_its_guard_in_a_reduction(monkeypatch):
    monkeypatch.setattr(Universal, "at", unguarded)
    catalog = catalog_of(CASES / "faults/negative_natural.por")
    posed = catalog.statements["invalid"], catalog, Budget(300)
    assert not list(unproved(*posed))
    assert not proves(*posed)


@pytest.mark.parametrize("name", ["invalid", "unused_branch"])
def test_an_empty_sum_closed_to_a_term_that_is_undefined(name, monkeypatch):
    monkeypatch.setattr(equations, "ite", lambda is_defined, closed, original: closed)
    assert_refused(verdict_of(CASES / "faults/empty_sum.por", name))


def test_an_empty_sum_closed_to_a_negative_multiple(monkeypatch):
    monkeypatch.setattr(closed_sums, "size_of", lambda low, high: collected(high - low + 1))
    assert_refused(verdict_on("function c: real claim a(n: int) { prove sum(c for j in 1..n) == c*n }"))


def test_a_divergent_assumption_instantiated(monkeypatch):
    for module in (decide, prove):
        monkeypatch.setattr(module, "as_universal", background.as_requirement)
    assert_refused(verdict_of(CASES / "faults/divergent_assumption.por", "positive"))


def test_a_sign_that_the_calculus_only_guesses(monkeypatch):
    monkeypatch.setattr(Domain, "is_plausible", lambda domain, fact: True)
    monkeypatch.setattr(Domain, "knows", lambda domain, expr, strict=False: True)
    assert_refused(verdict_on("claim a(x: real) { prove exp(x) <= 1 + x }"))
