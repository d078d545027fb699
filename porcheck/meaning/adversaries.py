"""Goals on what depends on what: that the compiler plays an adversary, and that runs are independent."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from porcheck.kernel.formulas import conjunction, disjunction, negation
from porcheck.kernel.terms import FALSE, TRUE, Term, substitute
from porcheck.meaning.coupling import Coupling
from porcheck.meaning.labels import Labelled
from porcheck.meaning.past import Influence, Past
from porcheck.meaning.side import Time, same
from porcheck.meaning.sources import Source


class _Claim(NamedTuple):
    """Where `there` and `guard` hold, A takes a seed: at `time`, or in a sum if not `is_timed`."""

    there: Term
    guard: Term
    seed: Source
    time: Time
    is_timed: bool


def _claims(coupling: Coupling, tag: str) -> Iterator[_Claim]:
    routing, solver = coupling.sources.routing, coupling.sources.routing.solver
    rows = [(seed, row.source.family.name) for row in coupling.pairings for seed in row.seeds]
    for seed, name in (*rows, *((seed, "") for entry in coupling.sums for seed in entry.seeds)):
        at = solver.instance(seed.instance.step, tag)
        names = dict(zip(seed.instance.variables, at.indices, strict=True))
        served = seed.served and routing.served(seed.served.number, tag)
        there = conjunction(*routing.together(served)) if served else solver.exists(at)
        value = seed.source.values[0]
        source = coupling.sources.of(replace(value, args=tuple(substitute(i, names) for i in value.args)))
        assert source
        time = solver.time(at, solver.made_at(at.step, name) if name else 0)
        yield _Claim(there, substitute(seed.guard, names), source, time, bool(name))


def is_seed(influence: Influence, source: Source) -> Term:
    if influence.seed is None or influence.seed.family != source.family:
        return FALSE
    return conjunction(influence.guard, same(influence.seed.instance.indices, source.instance.indices))


def picks_look_back(coupling: Coupling) -> Iterator[Labelled]:
    """A pick depends on no later choice of its run, and on no seed that its run takes later or sums out.

    Nor does the selection of the seeds that were taken before it, which the pick could otherwise give away.
    """
    routing, solver, past = coupling.sources.routing, coupling.sources.routing.solver, Past(coupling.sources)
    for served in routing.all_served():
        for name, value in served.handler.picks.items():
            now = solver.time(served.instance, solver.made_at(served.instance.step, name))
            read = list(past.of([served.term(value)]))
            for claim in _claims(coupling, "#early"):
                was_made = conjunction(claim.there, routing.earlier(claim.time, now))
                read += past.of([claim.guard, *claim.seed.instance.indices], was_made)
            clashes = [conjunction(r.guard, routing.earlier(now, r.time)) for r in read if r.time]
            for claim in _claims(coupling, "#late"):
                later = routing.earlier(now, claim.time) if claim.is_timed else TRUE
                is_to_come = conjunction(claim.there, claim.guard, later)
                clashes += [conjunction(is_to_come, is_seed(r, claim.seed)) for r in read]
            wanted = negation(disjunction(*clashes))
            yield routing.running(served).goal("pick", wanted, served.handler, served.instance, name)


def runs_are_apart(coupling: Coupling) -> Term:
    """What makes up one run reads no choice of another, and no seed that another reads."""
    routing, past = coupling.sources.routing, Past(coupling.sources)

    def made_of(tag: str) -> Iterator[tuple[Term, Influence]]:
        for claim in _claims(coupling, tag):
            run = claim.time[1]
            assert isinstance(run, Term)
            yield run, Influence(conjunction(claim.there, claim.guard), claim.seed)
            yield from ((run, r) for r in past.of([claim.guard, *claim.seed.instance.indices], claim.there))
        for served in routing.all_served(tag):
            summed = (e.fields for e in coupling.sums if e.served.number == served.number)
            terms = [*served.handler.picks.values(), *(served.handler.fields[n] for ns in summed for n in ns)]
            there = conjunction(*routing.together(served))
            yield from ((served.instance.indices[0], r) for r in past.of(served.terms(terms), there))

    clashes, others = [], list(made_of("#other"))
    for run, read in made_of("#one"):
        if read.seed:
            for other, theirs in others:
                is_shared = is_seed(theirs, read.seed)
                clashes.append(conjunction(read.guard, is_shared, negation(same([run], [other]))))
        else:
            own = same([run], [read.time[1]]) if isinstance(read.time[1], Term) else FALSE
            clashes.append(conjunction(read.guard, negation(own)))
    return negation(disjunction(*clashes))
