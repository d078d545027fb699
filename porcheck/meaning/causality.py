"""`compiler.causality`: one time order fits both protocols, and each choice gets one answer in its range.

Each protocol is a chain of events, and the compiler adds edges between the chains: from a field of B to the
field of A that reads it, and from a choice of the solver to the choice of B that it answers. A cycle through
two chains can always be shortened to one edge each way, so it is enough to rule out each such pair, and each
edge that points backwards within one chain. No goal here uses the answers, which may contradict each other.

Runs that are `interleaved` are a chain each. None may read another, so each cycle still goes through B, and
one of its detours through a run must lead back in B's time.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations_with_replacement
from typing import NamedTuple

from porcheck.kernel.formulas import at_most, between, conjunction, disjunction, implies, negation
from porcheck.kernel.operators import Type
from porcheck.kernel.smtlib import symbol_of
from porcheck.kernel.terms import FALSE, ONE, TRUE, ZERO, Call, Term
from porcheck.language.paradigms import Choose, Pick
from porcheck.language.reductions import Answer
from porcheck.meaning.definedness import is_defined
from porcheck.meaning.goals import is_whole, put_in
from porcheck.meaning.labels import Context, Kind, Labelled
from porcheck.meaning.routing import Routing, Served
from porcheck.meaning.side import QUANTIFIED, Side, Time, before, same, values_in


class Edge(NamedTuple):
    """Where `guard` holds, the event `source` must come before the event `target`."""

    guard: Term
    source: Time
    target: Time


_Order = Callable[[Time, Time], Term]


def goals(routing: Routing, interleaved: bool = False) -> Iterator[Labelled]:
    order = routing.earlier if interleaved else before
    yield from (*_answers(routing), *_answered(routing), *_once(routing))
    yield from (*_within_chains(routing, order), *_across_chains(routing, order))


def field_edges(routing: Routing, served: Served, source: Side) -> Iterator[Edge]:
    for name, value in served.handler.fields.items():
        shown = routing.solver.time(served.instance, routing.solver.shown_at(served.instance.step, name))
        for read in served.reads([value]):
            if read.instance.party == source.party:
                yield Edge(read.guard, source.time(read.instance, read.position), shown)


def answer_edges(served: Served, source: Side) -> Iterator[Edge]:
    for answer in served.handler.answers:
        for read in served.reads_of(answer):
            if read.instance.party == source.party:
                yield Edge(read.guard, source.time(read.instance, read.position), served.asked_at(answer))


def _answers(routing: Routing) -> Iterator[Labelled]:
    for served in routing.all_served():
        for answer in served.handler.answers:
            instance, value = served.answered_instance(answer), served.term(answer.value)
            choice = routing.reduced.paradigm.steps[instance.step].choices[answer.name]
            fits = at_most(0, value) if choice.var.type == Type.NAT else TRUE
            if choice.ends:
                low, high = routing.reduced.terms(choice.ends, instance)
                fits = between(low, value, high)
            if (block := served.handler.aliases[answer.binding].range) and answer.range:
                fits = conjunction(fits, served.term(between(block.low, answer.range.var, block.high)))
            values = {
                served.choice_of(a): served.term(a.value)
                for a in served.handler.answers
                if a is answer or not a.range
            }
            where = put_in(routing.reduced.term(choice.where, instance), dict(values.items()))
            fine = conjunction(served.term(is_defined(routing.conditions, answer.value)), fits, where)
            ends = (answer.range.low, answer.range.high) if answer.range else ()
            fine = conjunction(
                served.term(is_defined(routing.conditions, *ends)), implies(served.within(answer.range), fine)
            )
            context, about = routing.running(served), (served.handler, instance, answer.name)
            yield context.goal("answer", fine, *about)
            if where != TRUE and (context_after := _after_any_picks(routing, (served, answer))):
                # A learner may fall back on 0 or 1, unless some `where` ties the choice to another.
                written, own = routing.reduced.term(choice.where, instance), served.choice_of(answer)
                others = routing.reduced.wheres(partial(_is_another_choice, choice))
                is_read = symbol_of(own) in map(symbol_of, values_in(*(fact.formula for fact in others)))
                is_alone = choice.var.type == Type.REAL and {*values_in(written)} == {own} and not is_read
                ways = (put_in(written, {own: value}) for value in (ZERO, ONE) if is_alone)
                is_legal = conjunction(fits, where, is_whole(value) if choice.var.type.is_integer else TRUE)
                wanted = implies(served.within(answer.range), disjunction(is_legal, *ways))
                yield context_after.goal("answer", wanted, *about)


def _is_another_choice(choice: Choose, line: object) -> bool:
    return isinstance(line, Choose) and line is not choice


def _after_any_picks(routing: Routing, *uses: tuple[Served, Answer]) -> Context | None:
    """A learner obeys its `where`s even after an illegal pick. None if B does not have both."""
    reduced, context = routing.reduced, routing.running(*(served for served, _ in uses))
    picks = reduced.wheres(lambda line: isinstance(line, Pick))
    if not (picks and reduced.wheres(lambda line: isinstance(line, Choose))):
        return None
    # That an instance which is bound by index exists may rest on picks.
    bound = {
        reduced.exists(s.bound[b.alias]) for s, _ in uses for b in s.handler.bindings if b.indices is not None
    }
    there = (c for s, answer in uses for c in (s.active, reduced.exists(s.answered_instance(answer))))
    hypotheses = (*(hypothesis for hypothesis in context.hypotheses if hypothesis not in bound), *there)
    return replace(context, hypotheses=hypotheses, facts=tuple(f for f in context.facts if f not in picks))


def _answered(routing: Routing) -> Iterator[Labelled]:
    """A choice with a `where` gets an answer, since the learner may know of no other legal one."""
    for name, step in routing.reduced.paradigm.steps.items():
        at = routing.reduced.instance(name)
        for choice in (choice.var.name for choice in step.choices.values() if choice.where != TRUE):
            facts, mark = [], Call("#answered", Type.BOOL, at.indices)
            for served, answer in ((s, a) for s in routing.all_served(QUANTIFIED) for a in s.handler.answers):
                if (served.bound[answer.binding].step, answer.name) == (name, choice):
                    marked = mark.with_children(served.choice_of(answer).args)
                    facts.append(served.for_all(answer, marked, marked))
            context = routing.setting.in_environment.where(
                routing.reduced.exists(at), facts=tuple(facts), at=(at,)
            )
            yield context.goal("answered", mark, routing.setting.reduction, at, choice)


def _once(routing: Routing) -> Iterator[Labelled]:
    answers = [(n, answer) for n, handler in enumerate(routing.handlers) for answer in handler.answers]
    for mine, theirs in combinations_with_replacement(answers, 2):
        first, second = routing.served(mine[0]), routing.served(theirs[0], "'")
        answer, rival = mine[1], theirs[1]
        choice, other = first.choice_of(answer), second.choice_of(rival)
        if (choice.step, choice.name) == (other.step, other.name):
            itself = same(first.names(answer), second.names(rival)) if mine is theirs else FALSE
            both = conjunction(
                first.within(answer.range), second.within(rival.range), same(choice.args, other.args)
            )
            once, step = implies(both, itself), first.bound[answer.binding].step
            context = _after_any_picks(routing, (first, answer), (second, rival))
            yield (context or routing.running(first, second)).goal(
                "once", once, second.handler, step, choice.name
            )


def _within_chains(routing: Routing, order: _Order) -> Iterator[Labelled]:
    for served in routing.all_served():
        chains: dict[Kind, Iterator[Edge]] = {
            "later choice": field_edges(routing, served, routing.solver),
            "later field": answer_edges(served, routing.reduced),
        }
        for kind, edges in chains.items():
            earlier = order if kind == "later choice" else before
            forwards = conjunction(*(implies(e.guard, earlier(e.source, e.target)) for e in edges))
            yield routing.running(served).goal(kind, forwards, served.handler, served.instance)


def _across_chains(routing: Routing, order: _Order) -> Iterator[Labelled]:
    for answering in routing.all_served("'"):
        answers = list(answer_edges(answering, routing.solver))
        for reading in routing.all_served() if answers else ():
            cycles = (
                conjunction(a.guard, b.guard, order(a.target, b.source), before(b.target, a.source))
                for a in field_edges(routing, reading, routing.reduced)
                for b in answers
            )
            context = routing.running(reading, answering)
            steps = reading.instance.step, answering.instance.step
            yield context.goal("cycle", negation(disjunction(*cycles)), answering.handler, *steps)
