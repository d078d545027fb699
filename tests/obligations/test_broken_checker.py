"""Switching off any one obligation or side condition lets a false case through, which test_cases notices."""

from dataclasses import replace

import pytest

from porcheck.kernel.terms import TRUE
from porcheck.obligations import causality, law, memory, overhead, proving, well_formed
from porcheck.obligations.coupling import pairings, search, sources
from porcheck.obligations.coupling.pairings import Coupling
from porcheck.obligations.demands import Demand, Result
from tests.expectations import cases, verdict_of

FALSE_CASES = {str(case): case for case in cases() if case.status == "refuted"}


def holds(*_):
    return Result()


def no_goals(*_):
    return iter(())


def every_coin(solver, known):
    values = (
        solver.instance(name).value(var)
        for name, step in solver.paradigm.steps.items()
        for var in step.locals.values()
    )
    return {source.family for source in map(known.of, values) if source and source.outcomes}


def without_law(_, source):
    return replace(source, law=())


SWITCHES = {
    "embedding": (proving.embedding, "check", holds, "core.agnostic_to_realizable"),
    "independence": (proving, "breaches", lambda _: {}, "core.sample_sources_privately"),
    "causality": (proving.causality, "check", holds, "core.look_ahead"),
    "admissibility": (proving.admissibility, "check", holds, "core.any_replay"),
    "overhead": (proving.overhead, "check", holds, "core.examples_to_episodes_exact"),
    "regime": (proving.regime, "check", holds, "traps.scale_3"),
    "transfer": (proving.transfer, "check", holds, "core.all_to_one"),
    "law": (search.Search, "_due", no_goals, "core.guess_identifiers"),
    "scope of the embedding": (proving, "breaches", lambda _: {}, "traps.sources_2"),
    "cover": (law, "covered", no_goals, "loopholes.uncovered"),
    "private coins have a law": (law, "handlers_defined", no_goals, "loopholes.remove_noise"),
    "well-formed paradigms": (well_formed, "check", holds, "loopholes.overspend"),
    "cap": (overhead, "_cap", no_goals, "traps.cap_2"),
    "bound instances": (overhead, "_bound_instances", no_goals, "traps.square_2"),
    "answers in range": (causality, "_answers", no_goals, "traps.pool_3"),
    "one answer": (causality, "_once", no_goals, "routing.answered_twice"),
    "order within a protocol": (causality, "_within_chains", no_goals, "loopholes.future_choice"),
    "order across protocols": (causality, "_across_chains", no_goals, "traps.rounds_3"),
    "held instances": (memory, "is_holding_nothing", no_goals, "traps.memory_3"),
    "equal laws": (Coupling, "equal_laws", lambda *_: Demand("", (), TRUE), "routing.sources_swapped"),
    "distinct partners": (Coupling, "distinct", no_goals, "core.share_examples"),
    "distinct summed coins": (Coupling, "distinct", no_goals, "routing.sticky_summed"),
    "selection by fields": (Coupling, "is_unbiased", lambda _: True, "traps.pick_3"),
    "selection by a coin that is selected": (
        Coupling,
        "is_unbiased",
        lambda _: True,
        "routing.coin_picks_itself",
    ),
    "selection through a coin's law": (
        sources.Sources,
        "_anywhere",
        without_law,
        "loopholes.index_through_coin",
    ),
    "selection by answers": (pairings, "ANSWERS", ("no", "family"), "side_conditions.selected_by_an_answer"),
    "what a sum holds fixed": (
        Coupling,
        "sums_are_independent",
        lambda _: True,
        "side_conditions.echo_is_not_fair",
    ),
    "summed coins are local": (search, "summable", every_coin, "side_conditions.fair_is_not_echo"),
}


@pytest.mark.parametrize("switch", SWITCHES)
def test_a_false_case_is_proved_without(switch, monkeypatch):
    owner, name, replacement, case_name = SWITCHES[switch]
    case = FALSE_CASES[case_name]
    monkeypatch.setattr(owner, name, replacement)
    assert verdict_of(case.path, case.name).status == "proved"
