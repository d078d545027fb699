"""Sums out the coins of one instance of A against the compiler's coins.

The goal compares two finite sums of probabilities, for all values of what remains in them. That is the
conditional law of the fields only if what remains is independent of the summed coins: so each partner of this
instance is replaced by A's own value, case by case, and `Coupling.sums_are_independent` vets the rest.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import product
from math import prod

from porcheck.kernel.formulas import conjunction, equal, ite
from porcheck.kernel.operators import Type, widest
from porcheck.kernel.terms import ONE, TRUE, Role, Term, Var, as_term
from porcheck.language.linear import folded, total
from porcheck.language.paradigms import Random, Statement, Step, introduced, terms_of
from porcheck.meaning.routing import Served
from porcheck.meaning.side import Side, same
from porcheck.obligations.coupling.candidates import compiled
from porcheck.obligations.coupling.pairings import Coupling, Partner, Seed, Summing
from porcheck.obligations.coupling.sources import Family, Source, Sources, values_in
from porcheck.obligations.demands import Demand
from porcheck.prover.logic.closed_sums import replaced
from porcheck.prover.wording import said_instance

_MAX_CASES = 128


def summable(solver: Side, sources: Sources) -> set[Family]:
    """A's coins with few outcomes on which no other instance, objective or unsummed draw depends."""
    paradigm = solver.paradigm
    written = [term for step in paradigm.steps.values() for line in step.body for term in terms_of(line)]
    named = {
        (v.step, v.name) for v in values_in(*written, *(objective.term for objective in paradigm.objectives))
    }
    return {
        family for step in paradigm.steps.values() for family in _local_coins(step, solver, sources, named)
    }


def _local_coins(step: Step, solver: Side, sources: Sources, named: set[tuple[str, str]]) -> Iterator[Family]:
    needed: set[Var] = set()  # by a statement that is not summed
    line: Statement
    for line in reversed(step.body):
        if isinstance(line, Random):
            var = introduced(line)[0]
            source = sources.of(solver.instance(step.name).value(var))
            if source and source.outcomes and var not in needed and (step.name, var.name) not in named:
                yield source.family
            else:
                needed.update(v for term in terms_of(line) for v in term.free_variables)


def summings(coupling: Coupling, served: Served, fields: list[str]) -> Iterator[tuple[Coupling, Demand]]:
    """Each way to choose the compiler's coins, with the goal that it leaves."""
    solver = coupling.routing.solver
    own = [pairing for pairing in coupling.pairings if pairing.slot.served is served]
    partners = [partner for pairing in own for partner in pairing.partners]
    wanted = [
        solver.term(solver.paradigm.steps[served.instance.step].fields[name], served.instance)
        for name in fields
    ]
    given = [compiled(served, served.term(served.handler.fields[name])) for name in fields]
    outcome = tuple(Var(f"#outcome {n}", widest(term.type, Type.REAL)) for n, term in enumerate(wanted))
    expected = _chance([p.slot.source for p in own if p.summed], wanted, outcome)
    selectors = {family for partner in partners for family in coupling.selectors(partner.seed)}
    claimed = {seed.source.family for seed in coupling.partners}
    choices = (
        _coins(coupling, served, given, partners, kept)
        for kept in (selectors | claimed, selectors, claimed, set())
    )
    for coins in dict.fromkeys(choices):
        if prod(len(coin.outcomes or ()) for coin in coins) > _MAX_CASES or expected is None:
            continue
        cases, exist = [], []
        for values, weight in _cases(list(coins)):
            changes, there = _as_solver_values(coupling, served, values)
            weight, *shown = (replaced(folded(replaced(term, values)), changes) for term in (weight, *given))
            cases.append(ite(same(tuple(shown), outcome), weight, 0))
            exist += there
        actual = total(cases)
        remaining = [
            family
            for family in coupling.sources.families([actual])
            if not family[0].startswith(f"{solver.party}.")
        ]
        seeds = tuple(Seed(served.instance, served, TRUE, coin) for coin in coins)
        summed = replace(coupling, summings=(*coupling.summings, Summing(seeds, tuple(remaining))))
        what = f"each outcome of {said_instance(served.instance)} has the right probability"
        yield (
            summed,
            summed.demand(what, served, served.instance, conjunction(*exist, equal(actual, expected))),
        )


def _coins(
    coupling: Coupling, served: Served, terms: list[Term], partners: list[Partner], kept: set[Family]
) -> tuple[Source, ...]:
    """The coins that the terms depend on, apart from this instance's partners and the `kept` families."""
    taken = {partner.seed.source.values[0] for partner in partners}
    coins: dict[Term, Source] = {}
    waiting = list(terms)
    while waiting and len(coins) <= _MAX_CASES.bit_length():
        for value in values_in(waiting.pop()):
            source = coupling.sources.of(value)
            inside_sum = any(var.role == Role.BOUND for var in value.free_variables)
            if (
                source
                and source.outcomes
                and source.family not in kept
                and not inside_sum
                and value not in {*taken, *coins}
            ):
                coins[value] = replace(source, law=tuple(compiled(served, term) for term in source.law))
                waiting += coins[value].law
    return tuple(coins.values())


def _cases(coins: list[Source]) -> Iterator[tuple[dict[Term, Term], Term]]:
    for picks in product(*(coin.outcomes or () for coin in coins)):
        values: dict[Term, Term] = {
            coin.values[0]: as_term(value) for coin, (value, _) in zip(coins, picks, strict=True)
        }
        yield values, reduce(Term.__mul__, (weight for _, weight in picks), ONE)


def _chance(coins: list[Source], fields: list[Term], outcome: tuple[Term, ...]) -> Term | None:
    if prod(len(coin.outcomes or ()) for coin in coins) > _MAX_CASES:
        return None
    return total(
        replaced(ite(same(tuple(fields), outcome), weight, 0), values) for values, weight in _cases(coins)
    )


def _as_solver_values(
    coupling: Coupling, served: Served, values: dict[Term, Term]
) -> tuple[dict[Term, Term], list[Term]]:
    """In one case of the coins: each sure partner as A's value, and the guards that make it the partner."""
    changes: dict[Term, Term] = {}
    guards = []
    for pairing in coupling.pairings:
        for partner in pairing.partners if pairing.slot.served is served else ():
            source = partner.seed.source
            guard = folded(replaced(partner.seed.guard, values))
            if partner.plain and guard in (TRUE, folded(replaced(source.exists, values))):
                theirs = (folded(replaced(value, values)) for value in source.values)
                changes |= dict(zip(theirs, pairing.slot.source.values, strict=True))
                guards.append(guard)
    return changes, guards
