"""Switching off any one obligation or side condition lets a false case through, which test_cases notices."""

import pytest

from porcheck.check import findings, obligations
from porcheck.couplings import search, summing
from porcheck.kernel.terms import TRUE
from porcheck.meaning import admissibility, causality, coupling, memory, reductions, table, well_formed
from porcheck.meaning.coupling import Coupling
from porcheck.meaning.labels import Context
from porcheck.meaning.sources import Family, Sources
from porcheck.meaning.success import Success
from tests.expectations import cases, verdict_of

FALSE_CASES = {str(case): case for case in cases() if case.status == "refuted"}


def always(*_):
    return True


def no_goals(*_):
    return iter(())


def met(*_):
    return Context().goal("laws", TRUE, TRUE)


def every_coin(sources):
    solver = sources.routing.solver
    values = (
        solver.instance(name).value(var)
        for name, step in solver.paradigm.steps.items()
        for var in step.locals.values()
    )
    return {source.family for source in map(sources.of, values) if source and summing.few_values(source)}


def without(owner, *names, replacement=no_goals):
    return [(owner, name, replacement) for name in names]


NO_BREACHES = [(owner, "breaches", no_goals) for owner in (reductions, obligations, findings)]
ANY_SELECTION = without(Coupling, "is_unbiased", replacement=always)
ANY_SUM = without(Coupling, "sums_are_independent", replacement=always)
SWITCHES = {
    "embedding": (without(reductions, "embedding"), "core.agnostic_to_realizable"),
    "independence": (NO_BREACHES, "core.sample_sources_privately"),
    "causality": (without(causality, "goals"), "core.look_ahead"),
    "admissibility": (without(admissibility, "in_class"), "core.any_replay"),
    "overhead": (without(reductions, "cap", "bound_instances"), "core.examples_to_episodes_exact"),
    "regime": (without(reductions, "regime"), "traps.scale_3"),
    "transfer": (without(Success, "transfer"), "core.all_to_one"),
    "law": (
        without(Coupling, "field", "equal_laws", replacement=met) + without(Coupling, "distinct"),
        "core.guess_identifiers",
    ),
    "scope of the embedding": (NO_BREACHES, "traps.sources_2"),
    "cover": (without(reductions, "covered"), "loopholes.uncovered"),
    "private coins have a law": (without(reductions, "handlers_defined"), "out_of_range.tosses_at_two"),
    "private coins and summed ones have a law": (
        [*without(reductions, "handlers_defined"), (table, "has_a_law", lambda *_: TRUE)],
        "loopholes.remove_noise",
    ),
    "cost": (without(well_formed, "cost"), "loopholes.overspend"),
    "cap": (without(reductions, "cap"), "traps.cap_2"),
    "bound instances": (without(reductions, "bound_instances"), "traps.square_2"),
    "answers in range": (without(causality, "_answers"), "traps.pool_3"),
    "one answer": (without(causality, "_once"), "routing.answered_twice"),
    "order within a protocol": (without(causality, "_within_chains"), "loopholes.future_choice"),
    "order across protocols": (without(causality, "_across_chains"), "traps.rounds_3"),
    "held instances": (without(memory, "nothing_is_held"), "traps.memory_3"),
    "equal laws": (without(Coupling, "equal_laws", replacement=met), "routing.sources_swapped"),
    "distinct partners": (without(Coupling, "distinct"), "core.share_examples"),
    "distinct summed coins": (without(Coupling, "distinct"), "routing.sticky_summed"),
    "selection by fields": (ANY_SELECTION, "traps.pick_3"),
    "selection by a coin that is selected": (ANY_SELECTION, "routing.coin_picks_itself"),
    "selection through a coin's law": (without(Sources, "_parents"), "loopholes.index_through_coin"),
    "selection by answers": (
        [(coupling, "ANSWERS", Family("no family"))],
        "side_conditions.selected_by_an_answer",
    ),
    "what a sum holds fixed": (ANY_SUM, "side_conditions.echo_is_not_fair"),
    "summed coins are local, and what a sum holds fixed": (
        [(search, "summable", every_coin), (table, "_are_local", always), *ANY_SUM],
        "side_conditions.fair_is_not_echo",
    ),
}


def switch_off(name, monkeypatch):
    for change in SWITCHES[name][0]:
        monkeypatch.setattr(*change)


@pytest.mark.long
@pytest.mark.parametrize("switch", SWITCHES)
def test_a_false_case_is_proved_without(switch, monkeypatch):
    case = FALSE_CASES[SWITCHES[switch][1]]
    switch_off(switch, monkeypatch)
    assert verdict_of(case.path, case.name).status == "proved"
