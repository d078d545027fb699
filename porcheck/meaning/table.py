"""Reads a coupling table, of which nothing is assumed. It is made of tuples, strings and terms.

    table   = (whether mixtures are split, rows, sums)
    row     = (handler or None, a draw or coin of A, partners)
    partner = (kind, guard, a draw or coin of B or of a handler, mark or None)
    sum     = (handler, coins of A, coins of B or of handlers, {field: what the handler shows, restated})
    coin    = (value, its law restated)

A draw or coin with no row, or none of whose guards holds, has a seed of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import prod
from typing import Any

from porcheck.kernel.formulas import added, at_most, between, conjunction, equal, ite, negation
from porcheck.kernel.operators import Type, widest
from porcheck.kernel.terms import ONE, TRUE, Number, StepValue, Term, Var, as_term, subterms
from porcheck.kernel.theorem import RejectedError, require
from porcheck.language.paradigms import Charge, Coin, Show, Uniform, terms_of, where_of
from porcheck.meaning.definedness import has_a_law
from porcheck.meaning.goals import is_whole, put_in, total
from porcheck.meaning.labels import is_of_a_run, scoped
from porcheck.meaning.objectives import coordinates
from porcheck.meaning.routing import Served
from porcheck.meaning.side import Instance, Party, instance_of, same, values_in
from porcheck.meaning.sources import Family, Source, Sources
from porcheck.meaning.unfolding import Transparent

MAX_CASES = 128
Coins = Sequence[tuple[Source, tuple[Term, ...]]]  # each with its law restated


@dataclass(frozen=True, eq=False)
class Seed:
    """Where `guard` holds, an instance of A claims the seed of `source`. `selectors` decide if, and which."""

    instance: Instance
    served: Served | None
    guard: Term
    source: Source
    selectors: set[Family]
    same_law: Term = TRUE  # if this holds, sharing the seed makes `agreement` hold
    agreement: Term = TRUE


@dataclass(frozen=True)
class Pairing:
    """A draw or coin of A, at the instances that one handler serves (or at all, if its step has none)."""

    source: Source
    served: Served | None
    seeds: tuple[Seed, ...]


@dataclass(frozen=True)
class Sum:
    """`restated` says that the table's terms are right, and `balanced` that two laws of the fields agree."""

    served: Served
    own: tuple[Source, ...]
    seeds: tuple[Seed, ...]
    fields: tuple[str, ...]
    restated: Term
    balanced: Term


def _relation(kind: str, mine: Source, theirs: Source, mark: Term | None) -> tuple[Term, Term]:
    """The kinds of partner. Each shares the seed as it is, reflected or rotated, which keeps it uniform."""
    own, other, low, high = mine.values[0], theirs.values[0], mine.law[0], mine.law[-1]
    match kind, mine.statement, theirs.statement:
        case "same", first, second if type(first) is type(second) and len(mine.values) == len(theirs.values):
            return same(mine.law, theirs.law), same(mine.values, theirs.values)
        case "negated", Coin(), Coin():
            return equal(mine.law[0], 1 - theirs.law[0]), equal(own, negation(other))
        case "shifted" | "mirrored", Uniform(), Uniform():
            start, end = theirs.law
            value = low + other - start if kind == "shifted" else high - other + start
            fits = at_most(low, high) if kind == "mirrored" else TRUE  # An empty range gives its low end.
            return conjunction(equal(high - low, end - start), is_whole(value), fits), equal(own, value)
        case "low if true" | "high if true", Uniform(), Coin():
            value = ite(other, low, high) if kind == "low if true" else ite(other, high, low)
            is_fair = conjunction(equal(high, low + 1), equal(2 * theirs.law[0], 1), is_whole(low))
            return is_fair, equal(own, value)
        case "at" | "not at" | "up to" | "not up to", Coin(), Uniform() if mark:
            (low, high), share = theirs.law, mine.law[0]
            is_random = any(map(is_of_a_run, subterms(mark, low, high)))
            require(total(mark).type.is_integer and not is_random, "a bad mark")
            event, hits, fits = at_most(other, mark), mark - low + 1, between(low - 1, mark, high)
            if kind.endswith("at"):
                event, hits, fits = equal(other, mark), ONE, between(low, mark, high)
            if kind.startswith("not"):
                event, share = negation(event), 1 - share
            is_range = conjunction(at_most(low, high), is_whole(low, high))
            return conjunction(is_range, fits, equal(share * (high - low + 1), hits)), equal(own, event)
    raise RejectedError("a partner is not of its kind")


def _source(sources: Sources, value: Any, at: Instance, own: bool) -> Source:
    """A draw or coin of that instance of A or, if not `own`, one of another party's."""
    source = sources.of(value) if isinstance(scoped(value, at.variables), StepValue) else None
    if source is None or (source.instance != at if own else source.instance.party == Party.SOLVER):
        raise RejectedError("a table names the wrong draw or coin")
    return source


def read_row(sources: Sources, handler: Any, value: Any, partners: Any) -> Pairing:
    routing, step = sources.routing, instance_of(value).step
    at = routing.solver.instance(step)
    group = {served.number: served for served in routing.all_served() if served.instance.step == step}
    require(handler in (group or [None]), "a row names the wrong handler")
    mine, served, seeds = _source(sources, value, at, own=True), group.get(handler), []
    for kind, guard, other, mark in partners:
        theirs = _source(sources, other, at, own=False)
        require(scoped(guard, at.variables).type == Type.BOOL, "a guard is not a condition")
        # Only an instance that exists has a seed. A bound one is known to exist.
        if not (served and theirs.instance in (*served.bound.values(), served.private)):
            guard = conjunction(guard, theirs.exists)
        how = _relation(kind, mine, theirs, None if mark is None else scoped(mark, at.variables))
        seeds.append(Seed(at, served, guard, theirs, sources.families((guard, *other.args)), *how))
    return Pairing(mine, served, tuple(seeds))


def read_sum(sources: Sources, handler: Any, own: Any, others: Any, shown: Any) -> Sum:
    """Restating is what lets the table put A's values in the place of their partners'."""
    served, solver = dict(enumerate(sources.routing.all_served()))[handler], sources.routing.solver
    at, step = served.instance, solver.paradigm.steps[served.instance.step]
    mine, theirs = (
        [(_source(sources, v, at, is_own), tuple(scoped(t, at.variables) for t in law)) for v, law in coins]
        for coins, is_own in ((own, True), (others, False))
    )
    require(_are_local(solver, [coin for coin, _ in mine], at), "a summed coin matters outside its fields")
    wanted = [solver.term(step.fields[name], at) for name in shown]
    given = [scoped(shown[name], at.variables) for name in shown]
    restated = conjunction(
        same(served.terms(served.handler.fields[name] for name in shown), given),
        *(same(coin.law, law) for coin, law in (*mine, *theirs)),
        # A coin that does not exist may be imagined. One that does may lose its law after an illegal pick.
        *(has_a_law(coin.statement, law) for coin, law in (*mine, *theirs)),
    )
    outcome = [Var(f"#outcome {n}", widest(term.type, Type.REAL)) for n, term in enumerate(wanted)]
    balanced = equal(_chance(theirs, given, outcome), _chance(mine, wanted, outcome))
    seeds = tuple(Seed(at, served, TRUE, c, sources.families(c.instance.indices)) for c, _ in theirs)
    return Sum(served, tuple(coin for coin, _ in mine), seeds, tuple(shown), restated, balanced)


def _are_local(solver: Transparent, coins: list[Source], at: Instance) -> bool:
    """Only the fields, charges and `let`s of their own instance read these coins, and each other's laws."""
    own, lines = {coin.values[0] for coin in coins}, {coin.statement for coin in coins}
    read = set(values_in(*(part.term for part in coordinates(solver))))
    for name, step in solver.paradigm.steps.items():
        for line in step.body:
            values = set(values_in(*solver.terms((*terms_of(line), where_of(line)), solver.instance(name))))
            is_harmless = line in lines or isinstance(line, Show | Charge) or solver.sees_through(name, line)
            read |= values - own if name == at.step and is_harmless else values
    return {replace(value, args=()) for value in read}.isdisjoint(coin.family for coin in coins)


def outcomes(coin: Source, law: tuple[Term, ...]) -> list[tuple[Term, Term]]:
    """Each value with its probability, or none if there are not just a few."""
    match coin.statement, law:
        case Coin(), (chance,):
            return [(TRUE, chance), (negation(TRUE), 1 - chance)]
        case Uniform(), (Number(low) as first, Number(high)) if first.type.within(coin.values[0].type):
            size = int(high - low) + 1 if high - low < MAX_CASES else 0
            return [(as_term(low + n), Number(Fraction(1, size))) for n in range(size)]
    return []


def _chance(coins: Coins, fields: list[Term], outcome: list[Var]) -> Term:
    """That the fields have the outcome. A coin stays in it if its own law or an earlier one has it."""
    require(0 < prod(len(outcomes(*coin)) for coin in coins) <= MAX_CASES, "a sum has too many cases")
    cases: list[tuple[dict[Term, Term], Term]] = [({}, ONE)]
    for coin, law in coins:
        cases = [
            ({**known, coin.values[0]: value}, weight * put_in(share, known))
            for known, weight in cases
            for value, share in outcomes(coin, law)
        ]
    return added(ite(same([put_in(f, known) for f in fields], outcome), weight, 0) for known, weight in cases)
