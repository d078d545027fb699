"""Certificates, the exact simplex method, and the verification of symmetries."""

from dataclasses import replace
from fractions import Fraction
from math import comb

import pytest

from porcheck.games import solve, symmetry
from porcheck.games.game import Certificate, best_response, guarantee
from porcheck.games.relabellings import Candidate
from porcheck.games.simplex import improvements
from porcheck.verdicts import Status
from tests.games.support import catalog_of, posed, verdict_of

UNEVEN = "minimax it: Agnostic in UnevenCoin at eps = 1/10, M = 1"


def solved(text, size):
    solver, thresholds = posed(catalog_of(text))
    return solver.solve(size, thresholds), solver.budget


def test_a_spoilt_certificate_shows_weaker_bounds():
    found, budget = solved(UNEVEN, 1)
    game, certificate = found.merged.game, found.certificate
    assert guarantee(game, certificate.learner, budget) == Fraction(9, 13)
    assert best_response(game, certificate.prior, budget)[0] == Fraction(9, 13)
    assert best_response(game, [Fraction(1, 2)] * 2, budget)[0] == Fraction(17, 24)
    assert max(guarantee(game, ((1, policy),), budget) for _, policy in certificate.learner) == Fraction(2, 3)


@pytest.mark.parametrize("weights", [(1, 1), (2, -1), (Fraction(1, 4), Fraction(1, 4))])
def test_weights_must_be_a_distribution(weights):
    found, budget = solved(UNEVEN, 1)
    policies = [policy for _, policy in found.certificate.learner]
    with pytest.raises(ValueError, match="distribution"):
        guarantee(found.merged.game, tuple(zip(weights, policies, strict=True)), budget)
    with pytest.raises(ValueError, match="distribution"):
        best_response(found.merged.game, weights, budget)


def test_a_solver_that_misreports_proves_nothing(monkeypatch):
    def boastful(game, tight, policies, budget):
        yield Certificate((Fraction(1, 2),) * 2, ((Fraction(1), policies[0]),)), Fraction(1), Fraction(1)

    monkeypatch.setattr(solve, "improvements", boastful)
    verdict = verdict_of(UNEVEN)
    assert verdict.status == Status.UNKNOWN
    assert "and 17/24" in verdict.reason


@pytest.mark.parametrize(
    "question",
    ["Agnostic in Die at eps = 1/10", "Arms(2) in UnevenCoin at eps = 1/3", "Sup in Line3 at eps = 1/3"],
)
@pytest.mark.parametrize("tight", [[], [0], [1]])
def test_the_simplex_method_needs_no_good_start(question, tight):
    found, budget = solved(f"minimax it: {question}, M = 3", 3)
    game = found.merged.game
    _, policy = best_response(game, [Fraction(n == 0) for n in range(len(game.scales))], budget)
    *_, (certificate, lower, upper) = improvements(game, tight, [policy], budget)
    assert lower == upper == found.lower == guarantee(game, certificate.learner, budget)


@pytest.mark.parametrize(
    ("question", "orbits"),
    [
        ("All(5) in Bits(5) at eps = 0", 1),
        ("All(2) in Bits(5) at eps = 0", 1),
        ("Sup in SkewedBits at eps = 1/10", 1),
        ("Sup in Ring at eps = 1/4", 1),
        ("Sup in Line4 at eps = 1/10", 3),
        ("OnDemand(2) in Avoid at eps = 1/4", 2),
        ("Agnostic in UnevenCoin at eps = 1/10", 2),
        ("All(2) in AlmostEven at eps = 0", 4),
        ("Shots(1) in Bits(3) at eps = 1/4", 1),  # the hidden task is relabelled too
        ("Online in Trits(2) at eps = 1/3", 2),  # and so is the hidden label
        ("Shots(1) in TwoPriors at eps = 1/4", 1),
    ],
)
def test_symmetries_are_found(question, orbits):
    assert len(solved(f"minimax it: {question}, M = 2", 2)[0].merged.orbits) == orbits


def test_symmetry_leaves_a_node_for_each_number_of_inputs_seen():
    found, _ = solved("minimax it: All(7) in Bits(7) at eps = 0, M = 0", 20)
    assert len(found.merged.game.stages[-1].actions) == 7
    assert found.lower == sum(comb(7, j) * Fraction(-1, 2) ** j * Fraction(7 - j, 7) ** 20 for j in range(8))


def test_the_order_of_a_pool_is_merged_away():
    found, _ = solved("minimax it: Active(3) in Line3 at eps = 1/10, M = 2", 2)
    assert len(found.merged.game.stages[6].actions) <= comb(6 + 2, 2)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("All(2) in AlmostEven at eps = 0", Fraction(752502, 1003003)),  # the moves differ
        ("One in Bits(2) at eps = 0", Fraction(7, 8)),  # only the ending does
    ],
)
def test_false_symmetries_are_rejected(monkeypatch, question, value):
    wrong = [Candidate(images, {}) for images in ((1, 2, 3, 0), (3, 1, 2, 0), (0, 2, 1, 3), (2, 3, 0, 1))]
    monkeypatch.setattr(symmetry, "candidates", lambda *_: wrong)
    found, _ = solved(f"minimax it: {question}, M = 2", 2)
    assert found.lower == value
    kept = [chain[0].images.tolist() for chain in found.merged.symmetries.whole]
    assert kept == ([[2, 3, 0, 1]] if question.startswith("One") else [])


def test_a_longer_protocol_counts_as_more_information_only_if_it_is():
    def adds(question, size):
        solver, thresholds = posed(catalog_of(f"minimax it: {question}, M = 0"))
        smaller, larger = (solver.plan(own, thresholds) for own in (size, size + 1))
        return solver.planner.only_adds_information(smaller, larger), solver, smaller, larger

    assert adds("ByEpisode(1, 1) in LeaningPriors at eps = 0", 2)[0]
    assert not adds("Online in Trits(2) at eps = 1/3", 3)[0]
    grows, solver, smaller, larger = adds("Sup in Line3 at eps = 1/3", 2)
    assert grows
    assert not solver.planner.only_adds_information(larger, smaller)
    assert not solver.planner.only_adds_information(smaller, replace(larger, ending=replace(larger.ending)))
