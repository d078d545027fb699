"""`compiler.causality`: one time order fits both protocols, and each choice gets one answer in its range.

Each protocol is a chain of events, and the compiler adds edges between the chains: from a field of B to the
field of A that reads it, and from a choice of the solver to the choice of B that it answers. A cycle through
two chains can always be shortened to one edge each way, so it is enough to rule out each such pair, and each
edge that points backwards within one chain. No goal here uses the answers, which may contradict each other.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement

from porcheck.kernel.formulas import at_most, between, conjunction, disjunction, implies, negation
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import FALSE, TRUE, Term
from porcheck.language.reductions import Answer
from porcheck.meaning.routing import Routing, Served
from porcheck.meaning.side import Time, before, same
from porcheck.obligations.demands import Demand, Result, discharge, is_defined
from porcheck.prover.prove import Prover
from porcheck.prover.wording import said_instance


@dataclass(frozen=True)
class Edge:
    """Where `guard` holds, the event `source` must come before the event `target`."""

    guard: Term
    source: Time
    target: Time


def check(routing: Routing, session: Prover) -> Result:
    result = discharge(
        [*_answers(routing), *_once(routing), *_within_chains(routing), *_across_chains(routing)], session
    )
    if any(handler.answers for handler in routing.handlers):
        return result.told("each choice is answered at most once, in its range, from what is known by then")
    return result.told("no field needs a choice that the solver makes afterwards, and no choice is answered")


def field_edges(routing: Routing, served: Served, source_side: str) -> Iterator[Edge]:
    side = routing.solver if source_side == routing.solver.party else routing.reduced
    for name, value in served.handler.fields.items():
        shown = routing.solver.time(served.instance, routing.solver.shown_at(served.instance.step, name))
        for need in served.reads([value]):
            if need.instance.party == source_side:
                yield Edge(conjunction(*need.guards), side.time(need.instance, need.position), shown)


def answer_edges(routing: Routing, served: Served, source_side: str) -> Iterator[Edge]:
    side = routing.solver if source_side == routing.solver.party else routing.reduced
    for answer in served.handler.answers:
        for need in served.reads_of(answer):
            if need.instance.party == source_side:
                source = side.time(need.instance, need.position)
                yield Edge(conjunction(*need.guards), source, asked_at(routing, served, answer))


def asked_at(routing: Routing, served: Served, answer: Answer) -> Time:
    instance = served.bound[answer.binding]
    return routing.reduced.time(instance, routing.reduced.made_at(instance.step, answer.name))


def demand_on(routing: Routing, what: str, conclusion: Term, *group: Served) -> Demand:
    hypotheses = (*routing.setting.in_class, *routing.together(*group))
    instances = tuple(served.instance for served in group)
    return Demand(what, hypotheses, conclusion, routing.run_facts, instances, span=group[-1].handler.span)


def _answers(routing: Routing) -> Iterator[Demand]:
    for served in routing.all_served():
        for answer in served.handler.answers:
            instance, value = served.bound[answer.binding], served.term(answer.value)
            choice = routing.reduced.paradigm.steps[instance.step].choices[answer.name]
            fits = at_most(0, value) if choice.var.type == Type.NAT else TRUE
            if choice.ends:
                low, high = routing.reduced.terms(choice.ends, instance)
                fits = between(low, value, high)
            fine = conjunction(served.term(is_defined(routing.conditions, answer.value)), fits)
            yield demand_on(
                routing,
                f"the answer to {said_instance(instance)}.{answer.name} is in its range",
                fine,
                served,
            )


def _once(routing: Routing) -> Iterator[Demand]:
    places = [
        (number, place)
        for number, handler in enumerate(routing.handlers)
        for place in range(len(handler.answers))
    ]
    for mine, theirs in combinations_with_replacement(places, 2):
        first, second = routing.served(mine[0]), routing.served(theirs[0], "'")
        choice = first.choice_of(first.handler.answers[mine[1]])
        other = second.choice_of(second.handler.answers[theirs[1]])
        if (choice.step, choice.name) == (other.step, other.name):
            itself = same(first.instance.indices, second.instance.indices) if mine == theirs else FALSE
            what = f"no instance of `{choice.step.partition('.')[2]}` has `{choice.name}` answered twice"
            yield demand_on(routing, what, implies(same(choice.args, other.args), itself), first, second)


def _within_chains(routing: Routing) -> Iterator[Demand]:
    for served in routing.all_served():
        where = said_instance(served.instance)
        for edges, what in (
            (field_edges(routing, served, routing.solver.party), f"no field of {where} needs a later choice"),
            (
                answer_edges(routing, served, routing.reduced.party),
                f"no answer of {where} needs a later field",
            ),
        ):
            forwards = conjunction(*(implies(edge.guard, before(edge.source, edge.target)) for edge in edges))
            yield demand_on(routing, what, forwards, served)


def _across_chains(routing: Routing) -> Iterator[Demand]:
    for answering in routing.all_served("'"):
        answers = list(answer_edges(routing, answering, routing.solver.party))
        for reading in routing.all_served() if answers else ():
            cycles = [
                conjunction(
                    read.guard,
                    answer.guard,
                    before(read.target, answer.source),
                    before(answer.target, read.source),
                )
                for read in field_edges(routing, reading, routing.reduced.party)
                for answer in answers
            ]
            what = f"`{reading.instance.step}` never waits for a later answer of `{answering.instance.step}`"
            yield demand_on(routing, what, negation(disjunction(*cycles)), reading, answering)
