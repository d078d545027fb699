"""The paper's structural results, on random small worlds."""

from dataclasses import replace
from fractions import Fraction
from itertools import islice
from math import log
from random import Random

import pytest

from porcheck.finite.compiler import Compilation
from porcheck.finite.declared import build_world
from porcheck.finite.effort import Effort
from porcheck.finite.scenario import ExcludedError, Heading, Scenario
from porcheck.games.problem import Problem, all_terms, tables_of
from porcheck.games.risks import TabulatedMeaning
from porcheck.games.search import Search
from porcheck.games.solve import Solver
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import Op, subterms
from porcheck.language.evaluation import UndecidedError
from porcheck.language.loader import bundled_theories
from porcheck.language.reductions import Reduction
from porcheck.runtime.budget import Budget
from tests.games.support import SECONDS, catalog_of, posed, random_minimax, random_world

LIBRARY = catalog_of("\n".join(f"import {name}" for name in bundled_theories()), imports=None)
REALS = [Fraction(text) for text in ("0", "1/8", "1/5", "1/4", "1/3", "2/5", "9/20", "1/2", "1", "3/2")]


def has_a_game(reduction):
    """The theorem keeps delta, and `exp` leaves the fractions."""
    world = build_world(catalog_of(random_world(Random(0)), imports=None).worlds["W"])
    meaning = TabulatedMeaning(world, dict.fromkeys(LIBRARY.schedules), tasks=LIBRARY.tasks)
    paradigms = [LIBRARY.paradigms[use.name] for use in (reduction.reduced, reduction.solver)]
    try:
        for paradigm in paradigms:
            Problem(paradigm, (), meaning).check_playable()
    except UndecidedError:
        return False
    terms = subterms(*(term for paradigm in paradigms for term in all_terms(paradigm)))
    return not reduction.confidence and not any(isinstance(term, Op) and term.op == "exp" for term in terms)


# That all of them are proved is tested with the bundled theories.
REDUCTIONS = [own for own in LIBRARY.statements.values() if isinstance(own, Reduction) and has_a_game(own)]


def random_schedule(seed):
    def split(parts, total):
        random = Random(f"{seed} {parts} {total}")
        owners = [random.randrange(parts) for _ in range(total)]
        return tuple(owners.count(part) for part in range(parts))

    return split


def random_trial(reduction, catalog, random):
    """Whether N*_B <= a N*_A + b at the tightest delta that some budget meets, or None if it says nothing."""
    world = build_world(catalog_of(random_world(random), imports=None).worlds["W"])
    schedules = {name: random_schedule(random.random()) for name in catalog.schedules}
    meaning = TabulatedMeaning(world, schedules, tasks=catalog.tasks)
    pools = {Type.NAT: [Fraction(1), Fraction(2)], Type.REAL: REALS}
    parameters = {p: random.choice(pools.get(p.type) or world.members(p.type)) for p in reduction.parameters}
    heading, budget = Heading.of(reduction, catalog), Budget(SECONDS)
    try:
        arguments = heading.arguments(parameters, meaning)
    except ExcludedError:
        return None
    reduced, solver = (
        Problem(use[0], own, meaning) for use, own in zip(heading.uses, arguments, strict=True)
    )
    whole = reduced.with_whole_class(budget).environments
    places, regime = solver.threshold_places(), solver.regime()
    points = (tuple(random.choice(REALS) for _ in places) for _ in range(50))
    if (point := next(filter(regime.contains, points), None)) is None:
        return None
    thresholds = tables_of(places, point)
    scenarios = [Scenario(parameters, 0, meaning, own, thresholds) for own in whole]
    maps = [Compilation(reduction, heading, arguments, scenario, Effort()) for scenario in scenarios]

    def can_be_served(own):
        return Solver(replace(solver, environments=(own.embedded,)), budget).solve(1, thresholds).lower > 0

    if not (maps := list(islice(filter(can_be_served, random.sample(maps, min(len(maps), 8))), 3))):
        return None
    reduced = replace(reduced, environments=tuple(own.scenario.environment for own in maps))
    solver = replace(solver, environments=tuple(own.embedded for own in maps))
    factor, extra = map(int, maps[0].overhead)
    size = 1 if factor > 1 else 2
    chance = Solver(solver, budget).solve(size, thresholds).lower
    if not chance:
        return None
    least = Search(Solver(solver, budget), thresholds, chance).first_success().size
    search = Search(Solver(reduced, budget), maps[0].mapped_thresholds, chance)
    found = search.first_success(factor * least + extra)
    return None if found and not least else bool(found)


def trials(reduction, catalog, wanted):
    """The first results that say something."""
    random = Random(reduction.name)
    results = (random_trial(reduction, catalog, random) for _ in range(200))
    return islice((result for result in results if result is not None), wanted)


def test_most_bundled_reductions_have_a_game():
    assert len(REDUCTIONS) >= 35


@pytest.mark.long
@pytest.mark.parametrize("reduction", REDUCTIONS, ids=lambda reduction: reduction.name)
def test_theorem_3_4(reduction):
    assert list(trials(reduction, LIBRARY, 2)) == [True, True]


@pytest.mark.parametrize(
    "claimed", ["All(2) <= One", "Noisy(1/4) <= Sup", "ByExample(1, 1) <= ByEpisode(1, 1)"]
)
def test_the_same_trials_catch_a_false_reduction(claimed):
    catalog = catalog_of(f"reduction false_one: {claimed}", imports="base")
    assert False in trials(catalog.statements["false_one"], catalog, 12)


def least_budget(solver, thresholds, target):
    """Up to 2; more counts as 3."""
    found = Search(solver, thresholds, target).first_success(2)
    return found.size if found else 3


@pytest.mark.long
@pytest.mark.parametrize("seed", range(100, 112))
def test_propositions_3_8_and_3_9(seed):
    random = Random(seed)
    solver, thresholds = posed(catalog_of(random_minimax(random), imports=None))
    looser = {"eps": {(): thresholds["eps"][()] + random.choice(REALS[1:5])}}
    environments = solver.problem.environments
    fewer = tuple(random.sample(environments, (len(environments) + 1) // 2))
    smaller = Solver(replace(solver.problem, environments=fewer), solver.budget)
    for size in range(3):
        value = solver.solve(size, thresholds).lower
        assert value <= solver.solve(size, looser).lower
        assert value <= smaller.solve(size, thresholds).lower
    target = value or Fraction(1, 2)
    least = least_budget(solver, thresholds, target)
    assert least_budget(solver, looser, target) <= least
    assert least_budget(smaller, thresholds, target) <= least


def chances(question, sizes):
    solver, thresholds = posed(catalog_of(f"minimax it: {question} at eps = 0, M = 0"))
    return [solver.solve(size, thresholds).lower for size in sizes]


@pytest.mark.parametrize(("s", "u"), [(1, 1), (1, 3), (3, 2)])
def test_proposition_3_3_for_every_delta(s, u):
    half = Fraction(1, 2)
    assert chances(f"ByEpisode({s}, {u}) in Bits(1)", range(2)) == [half, 1]
    assert chances(f"ByExample({s}, {u}) in Bits(1)", range(s + u + 1)) == [half] * (s + u) + [1]


def test_proposition_3_13_for_every_delta_down_to_one_in_a_thousand():
    assert chances("One in Bits(2)", range(11)) == [1 - Fraction(1, 2 ** (size + 1)) for size in range(11)]
    assert chances("All(2) in Bits(2)", range(11)) == [
        Fraction(1, 4),
        *(1 - Fraction(1, 2**size) for size in range(1, 11)),
    ]


@pytest.mark.parametrize("m", range(3, 8))
def test_proposition_3_14(m):
    def least(paradigm):
        solver, thresholds = posed(catalog_of(f"minimax it: {paradigm} in Bits({m}) at eps = 0, M = 0"))
        return Search(solver, thresholds, Fraction(7, 8)).first_success().size

    assert least("One") <= 2 * m
    assert least(f"All({m})") >= m * log(m) / 4
