"""Guesses how to sum out the coins of one instance of A against the compiler's coins.

What remains in the sum must be independent of the summed coins. So in each case of the coins, each sure
partner of this instance is restated as A's own value.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import prod

from porcheck.couplings.candidates import compiled
from porcheck.couplings.drafts import Draft, Filling, SumEntry
from porcheck.kernel.formulas import equal, ite
from porcheck.kernel.terms import TRUE, Role, Term, Var
from porcheck.kernel.theorem import RejectedError
from porcheck.language.linear import folded
from porcheck.language.paradigms import Random, introduced, terms_of
from porcheck.meaning.mixtures import named_elsewhere
from porcheck.meaning.routing import Served
from porcheck.meaning.side import values_in
from porcheck.meaning.sources import Family, Source, Sources
from porcheck.meaning.table import MAX_CASES, outcomes
from porcheck.prover.logic.closed_sums import replaced

_MAX_OUTCOMES = 8


def few_values(coin: Source) -> list[Term]:
    """None, unless it is a coin that has few."""
    values = [value for value, _ in outcomes(coin, tuple(map(folded, coin.law)))]
    return values if len(values) <= _MAX_OUTCOMES else []


def summable(sources: Sources) -> set[Family]:
    """A's coins with few outcomes on which no other instance, objective or unsummed draw depends."""
    solver, found = sources.routing.solver, set()
    named = named_elsewhere(solver.paradigm)
    for name, step in solver.paradigm.steps.items():
        needed: set[Var] = set()  # by a statement that is not summed
        for line in (line for line in reversed(step.body) if isinstance(line, Random)):
            var = introduced(line)[0]
            source = sources.of(solver.instance(name).value(var))
            if source and few_values(source) and var not in needed and (name, var.name) not in named:
                found.add(source.family)
            else:
                needed.update(v for term in terms_of(line) for v in term.free_variables)
    return found


def with_sum(draft: Draft, served: Served, fields: list[str]) -> Iterator[Draft]:
    """Each way to choose the compiler's coins."""
    fillings = [filling for filling in draft.fillings if filling.slot.served is served]
    seeds = [seed for filling in fillings for seed in filling.pairing.seeds]
    summed = (filling.slot.source for filling in fillings if filling.summed)
    own = tuple((coin.values[0], tuple(map(folded, coin.law))) for coin in summed)
    given = {name: compiled(served, served.term(served.handler.fields[name])) for name in fields}
    selectors = {family for seed in seeds for family in seed.selectors}
    claimed = {seed.source.family for pairing in draft.coupling.pairings for seed in pairing.seeds}
    taken: set[Term] = {seed.source.values[0] for seed in seeds}
    choices = (
        _coins(draft.coupling.sources, served, list(given.values()), taken, kept)
        for kept in (selectors | claimed, selectors, claimed, set())
    )
    for coins in dict.fromkeys(choices):
        if prod(len(few_values(coin)) for coin in coins) <= MAX_CASES:
            others = tuple(
                (coin.values[0], tuple(_restated(compiled(served, t), coins[:n], fillings) for t in coin.law))
                for n, coin in enumerate(coins)
            )
            shown = {name: _restated(term, coins, fillings) for name, term in given.items()}
            with suppress(RejectedError):
                yield draft.with_sum(SumEntry(served.number, own, others, shown))


def _coins(
    sources: Sources, served: Served, waiting: list[Term], taken: set[Term], kept: set[Family]
) -> tuple[Source, ...]:
    """The coins that the terms depend on, but for some. Each comes after those that its law uses."""
    coins: dict[Term, Source] = {}
    laws: dict[Term, list[Term]] = {}
    while waiting and len(coins) <= MAX_CASES.bit_length():
        for value in values_in(waiting.pop()):
            source = sources.of(value)
            inside_sum = any(var.role == Role.BOUND for var in value.free_variables)
            new = value not in taken and value not in coins and not inside_sum
            if new and source and few_values(source) and source.family not in kept:
                coins[value], laws[value] = source, [compiled(served, term) for term in source.law]
                waiting += laws[value]
    ordered = []
    while coins:
        ready = (value for value in coins if coins.keys().isdisjoint(values_in(*laws[value])))
        ordered.append(coins.pop(next(ready, next(iter(coins)))))
    return tuple(ordered)


def _restated(term: Term, coins: Sequence[Source], fillings: list[Filling]) -> Term:
    def by_cases(left: Sequence[Source], values: dict[Term, Term]) -> Term:
        if not left:
            return replaced(folded(replaced(term, values)), _sure_partners(fillings, values))
        coin = left[0].values[0]
        *cases, (_, result) = ((v, by_cases(left[1:], {**values, coin: v})) for v in few_values(left[0]))
        for value, branch in cases:
            result = (
                ite(coin if value == TRUE else equal(coin, value), branch, result)
                if branch != result
                else result
            )
        return result

    partnered = {seed.source.family.step for filling in fillings for seed in filling.equal_partners}
    return by_cases(coins, {}) if any(value.step in partnered for value in values_in(term)) else term


def _sure_partners(fillings: list[Filling], values: dict[Term, Term]) -> dict[Term, Term]:
    """In one case of the coins, A's value for each value that is then its partner."""
    changes: dict[Term, Term] = {}
    for filling in fillings:
        for seed in filling.equal_partners:
            if folded(replaced(seed.guard, values)) in (TRUE, folded(replaced(seed.source.exists, values))):
                theirs = (folded(replaced(value, values)) for value in seed.source.values)
                changes |= dict(zip(theirs, filling.slot.source.values, strict=True))
    return changes
