"""An upper bound on how many step instances the compiler holds at once.

The schedule is the lazy one: while an instance of A runs, B advances only to the last event that a handler
has read or answered so far. The held instances of one step lie between its first and its last held one, so
their number is at most the distance between those two; and a small number needs that many distinct ones.
"May still read" is about every future, so each witness speaks of a copy of the runs of its own.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, pairwise

from porcheck.kernel.formulas import added, at_most, conjunction, disjunction, implies, ite, negation
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import FALSE, TRUE, Item, StepValue, Term, Var, map_children
from porcheck.language.paradigms import terms_of
from porcheck.meaning.causality import Edge, answer_edges, field_edges
from porcheck.meaning.goals import Universal
from porcheck.meaning.labels import Context, Labelled, is_of_a_run
from porcheck.meaning.routing import Read, Routing, Served
from porcheck.meaning.side import Instance, Side, Time, before, instance_of, same
from porcheck.meaning.unfolding import END

_WITNESSES = 4


def lazy_schedule_works(routing: Routing) -> Iterator[Labelled]:
    """B can go as far as a handler needs: no answer on the way waits for a later choice or private coin."""
    for later in routing.all_served("'"):
        flip, coins = routing.solver.time(later.instance), later.handler.privates
        waits = [Edge(later.within(a.range), flip, later.asked_at(a)) for a in later.handler.answers if coins]
        waits += answer_edges(later, routing.solver)
        for served in routing.all_served() if waits else ():
            now = routing.solver.time(served.instance)
            blocked = (
                conjunction(guard, wait.guard, before(now, wait.source), negation(before(event, wait.target)))
                for wait in waits
                for guard, event in _needed(routing, served)
            )
            context = routing.running(served, later)
            yield context.goal("schedule", negation(disjunction(*blocked)), later.handler)


def nothing_is_held(routing: Routing) -> Iterator[Labelled]:
    """The usual case, which has a much smaller goal."""
    for step in routing.solver.paradigm.steps:
        moment = Moment(routing, step)
        for side, name in moment.read_steps():
            held = moment.held(side, side.instance(name, "#held"))
            context = moment.within(routing.setting.in_environment)
            yield context.goal("nothing held", negation(held), routing.setting.reduction)


class Moment:
    """While any instance of a step of A runs."""

    def __init__(self, routing: Routing, step: str) -> None:
        self._routing, self._now, self._copies = routing, routing.solver.instance(step, "#now"), count()
        self._facts = dict.fromkeys(routing.run_facts)
        self._flipped = {
            served.number
            for served in routing.all_served()
            if served.instance.step == step
            and not any(served.reads(term for line in served.handler.privates for term in terms_of(line)))
        }

    def read_steps(self) -> list[tuple[Side, str]]:
        reads = [read for served in self._routing.all_served() for read in _reads(served)]
        reads += self._by_output("")
        return list(dict.fromkeys((self._routing.sides[r.instance.party], r.instance.step) for r in reads))

    def within(self, context: Context) -> Context:
        """With the facts on each copy of the runs that has been made so far."""
        exists = self._routing.solver.exists(self._now)
        return context.where(exists, facts=tuple(self._facts), at=(self._now,))

    def holding(self, context: Context) -> tuple[Context, Term]:
        """A context that can be met with the term at the number held."""
        hypotheses, counts = [], []
        for side, step in self.read_steps():
            number = Var(f"#held of {side.party}.{step}", Type.NAT)
            *chain, last = (side.instance(step, f"#{side.party}.{step} {n}") for n in range(_WITNESSES + 1))
            span = self._routing.rank(side, last) - self._routing.rank(side, chain[0]) + 1
            ends = conjunction(self.held(side, chain[0]), self.held(side, last), at_most(number, span))
            hypotheses.append(implies(at_most(1, number), ends))
            for size, (earlier, later) in enumerate(pairwise(chain), 2):
                another = conjunction(before(side.time(earlier), side.time(later)), self.held(side, later))
                hypotheses.append(implies(at_most(size, number), another))
            counts.append(number)
        return self.within(context).where(*hypotheses), added(counts)

    def held(self, side: Side, instance: Instance) -> Term:
        """Follows from the instance's being held now. Its free variables are the witnesses."""
        routing, solver = self._routing, self._routing.solver
        now, tag = solver.time(self._now), f"#{next(self._copies)}"
        readers = []
        for served in routing.all_served(tag):
            reads = disjunction(*(_is(read, instance) for read in _reads(served)))
            to_come = negation(before(solver.time(served.instance), now))
            readers.append(conjunction(reads, to_come, *routing.together(served)))
        readers += [_is(read, instance) for read in self._by_output(tag)]
        passed = before(solver.time(instance), now) if side is solver else self._passed(instance, f"{tag}p")
        return conjunction(side.exists(instance), passed, self._copy(disjunction(*readers), tag))

    def _copy(self, term: Term, tag: str) -> Term:
        """The term about a copy of the runs, whose facts join the others."""
        for fact in self._routing.run_facts:
            trigger = fact.trigger and _renamed(fact.trigger, tag)
            self._facts[Universal(fact.variables, self._copied(fact.formula, tag), trigger)] = None
        return self._copied(term, tag)

    def _copied(self, term: Term, tag: str) -> Term:
        """The running handler has already flipped its coins, unless their laws wait for something."""
        term = map_children(term, lambda child: self._copied(child, tag))
        if isinstance(term, StepValue) and instance_of(term).handler in self._flipped:
            return ite(same(term.args, self._now.indices), term, _renamed(term, tag))
        return _renamed(term, tag)

    def _passed(self, instance: Instance, tag: str) -> Term:
        """Some handler has taken B beyond this instance by now."""
        routing, solver, reduced = self._routing, self._routing.solver, self._routing.reduced
        options: list[Term] = [TRUE] if self._now.step == END else []
        for served in routing.all_served(tag):
            beyond = disjunction(*(before(reduced.time(instance), at) for _, at in _needed(routing, served)))
            begun = negation(before(solver.time(self._now), solver.time(served.instance)))
            options.append(conjunction(beyond, begun, *routing.together(served)))
        return self._copy(disjunction(*options), tag)

    def _by_output(self, tag: str) -> Iterator[Read]:
        output = self._routing.setting.reduction.output
        return self._routing.top(tag + " output").reads(filter(None, [output]))


def _needed(routing: Routing, served: Served) -> Iterator[tuple[Term, Time]]:
    """The events of B that a handler reads or answers, each with where it does."""
    yield from ((edge.guard, edge.source) for edge in field_edges(routing, served, routing.reduced))
    yield from ((TRUE, served.asked_at(answer)) for answer in served.handler.answers)


def _reads(served: Served) -> Iterator[Read]:
    yield from served.reads(served.handler.fields.values())
    for answer in served.handler.answers:
        yield from served.reads_of(answer)


def _is(read: Read, instance: Instance) -> Term:
    if (read.instance.party, read.instance.step) != (instance.party, instance.step):
        return FALSE
    return conjunction(read.guard, same(read.instance.indices, instance.indices))


def _renamed(term: Term, tag: str) -> Term:
    if isinstance(term, StepValue | Var | Item) and is_of_a_run(term):
        return replace(term, name=term.name + tag)
    return term
