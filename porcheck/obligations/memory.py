"""An upper bound on how many step instances the compiler holds at once.

The schedule is the lazy one: while an instance of A runs, B advances only to the last event that a handler
has read or answered so far. The held instances of one step lie between its first and its last held one, so
their number is at most the distance between those two; and a small number needs that many distinct ones.
"May still read" is about every future, so each witness speaks of a copy of the runs of its own.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, pairwise

from porcheck.kernel.formulas import at_most, conjunction, disjunction, implies, ite, negation
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import Role, StepValue, Term, Var, map_children, subterms
from porcheck.language.linear import total
from porcheck.language.paradigms import terms_of
from porcheck.meaning.goals import Universal
from porcheck.meaning.routing import Read, Routing, Served
from porcheck.meaning.side import Instance, Party, Side, before, owned_by, same
from porcheck.obligations.causality import answer_edges, asked_at, demand_on, field_edges
from porcheck.obligations.demands import Demand

_WITNESSES = 4


@dataclass(frozen=True)
class Holding:
    """At an instance of A, whenever `hypotheses` and `facts` can hold, `count` may be the number held."""

    now: Instance
    hypotheses: tuple[Term, ...]
    facts: tuple[Universal, ...]
    count: Term


def lazy_schedule_works(routing: Routing) -> Iterator[Demand]:
    """B can reach each answer while its handler runs: nothing before it waits for a later instance of A."""
    for later in routing.all_served("'"):
        waits = list(answer_edges(routing, later, routing.solver.party))
        for served in routing.all_served() if waits else ():
            now = routing.solver.time(served.instance)
            blocked = (
                conjunction(
                    wait.guard,
                    before(now, wait.source),
                    negation(before(asked_at(routing, served, answer), wait.target)),
                )
                for wait in waits
                for answer in served.handler.answers
            )
            what = "each answer can be given while its handler runs"
            yield demand_on(routing, what, negation(disjunction(*blocked)), served, later)


def holdings(routing: Routing) -> Iterator[Holding]:
    for step in routing.solver.paradigm.steps:
        yield _Moment(routing, routing.solver.instance(step, "#now")).holding()


def is_holding_nothing(routing: Routing) -> Iterator[Demand]:
    """The usual case has a much smaller goal: nothing is held at any time."""
    for step in routing.solver.paradigm.steps:
        moment = _Moment(routing, routing.solver.instance(step, "#now"))
        for side, name in moment.read_steps():
            held = moment.held(side, side.instance(name, "#held"))
            yield Demand("nothing is held", moment.context(), negation(held), tuple(moment.facts))


class _Moment:
    def __init__(self, routing: Routing, now: Instance) -> None:
        self._routing, self._now = routing, now
        self._copies = count()
        self.facts = dict.fromkeys(routing.run_facts)
        self._flipped = {
            f"{served.private.party}{served.number}.{now.step}"
            for served in routing.all_served()
            if served.instance.step == now.step
            and not any(served.reads(term for line in served.handler.privates for term in terms_of(line)))
        }

    def read_steps(self) -> list[tuple[Side, str]]:
        routing = self._routing
        needs = [
            *(need for served in routing.all_served() for need in _reads(served)),
            *self._output_needs(""),
        ]
        steps = dict.fromkeys((need.instance.party, need.instance.step) for need in needs)
        return [
            (routing.solver if label == routing.solver.party else routing.reduced, step)
            for label, step in steps
        ]

    def context(self) -> tuple[Term, ...]:
        return (*self._routing.setting.in_class, self._routing.solver.exists(self._now))

    def holding(self) -> Holding:
        hypotheses, counts = [], []
        for side, step in self.read_steps():
            number = Var(f"#held of {side.party}.{step}", Type.NAT)
            chain = [side.instance(step, f"#{side.party}.{step} {n}") for n in range(_WITNESSES)]
            last = side.instance(step, f"#{side.party}.{step} last")
            span = self._routing.rank(side, last) - self._routing.rank(side, chain[0]) + 1
            ends = conjunction(self.held(side, chain[0]), self.held(side, last), at_most(number, span))
            hypotheses.append(implies(at_most(1, number), ends))
            for size, (earlier, later) in enumerate(pairwise(chain), 2):
                another = conjunction(before(side.time(earlier), side.time(later)), self.held(side, later))
                hypotheses.append(implies(at_most(size, number), another))
            counts.append(number)
        return Holding(self._now, (*self.context(), *hypotheses), tuple(self.facts), total(counts))

    def held(self, side: Side, instance: Instance) -> Term:
        """Follows from the instance's being held now. Its free variables are the witnesses."""
        routing, solver = self._routing, self._routing.solver
        now, tag = solver.time(self._now), f"#{next(self._copies)}"
        readers = []
        for served in routing.all_served(tag):
            reads = disjunction(*(_is(need, instance) for need in _reads(served)))
            readers.append(
                conjunction(
                    reads, negation(before(solver.time(served.instance), now)), *routing.together(served)
                )
            )
        readers += [_is(need, instance) for need in self._output_needs(tag)]
        passed = before(solver.time(instance), now) if side is solver else self._passed(instance, tag)
        return conjunction(side.exists(instance), passed, self._copy(disjunction(*readers), tag))

    def _copy(self, term: Term, tag: str) -> Term:
        """The term about a copy of the runs, whose facts join the others."""
        for fact in self._routing.run_facts:
            trigger = fact.trigger and _renamed(fact.trigger, tag)
            self.facts[Universal(fact.variables, self._copied(fact.formula, tag), trigger)] = None
        return self._copied(term, tag)

    def _copied(self, term: Term, tag: str) -> Term:
        """The running handler has already flipped its coins, unless their laws wait for something."""
        term = map_children(term, lambda child: self._copied(child, tag))
        if isinstance(term, StepValue) and term.step in self._flipped:
            return ite(same(term.args, self._now.indices), term, _renamed(term, tag))
        return _renamed(term, tag)

    def _passed(self, instance: Instance, tag: str) -> Term:
        """Some handler has taken B beyond this instance by now."""
        routing, solver, reduced = self._routing, self._routing.solver, self._routing.reduced
        options = []
        for served in routing.all_served(tag + " past"):
            events = [edge.source for edge in field_edges(routing, served, reduced.party)]
            events += [asked_at(routing, served, answer) for answer in served.handler.answers]
            beyond = disjunction(*(before(reduced.time(instance), event) for event in events))
            begun = negation(before(solver.time(self._now), solver.time(served.instance)))
            options.append(conjunction(beyond, begun, *routing.together(served)))
        return self._copy(disjunction(*options), tag + " past")

    def _output_needs(self, tag: str) -> Iterator[Read]:
        output, routing = self._routing.setting.reduction.output, self._routing
        for value in subterms(owned_by(Party.SOLVER, output)) if output else ():
            if isinstance(value, StepValue):
                instance = Instance(routing.solver.party, value.step.partition(".")[2], value.args)
                # Under a sum, the index could be any.
                inside = any(var.role == Role.BOUND for var in value.free_variables)
                yield Read(
                    (), routing.solver.instance(instance.step, tag + " any") if inside else instance, 0
                )


def _reads(served: Served) -> Iterator[Read]:
    yield from served.reads(served.handler.fields.values())
    for answer in served.handler.answers:
        yield from served.reads_of(answer)


def _is(need: Read, instance: Instance) -> Term:
    if (need.instance.party, need.instance.step) != (instance.party, instance.step):
        return disjunction()
    return conjunction(*need.guards, same(need.instance.indices, instance.indices))


def _renamed(term: Term, tag: str) -> Term:
    return replace(term, name=term.name + tag) if isinstance(term, StepValue) else term
