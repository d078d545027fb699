"""Which instances of B each handler binds, and the handler's terms as terms of the two runs.

`next` takes instances in order, so the k-th `next` of a step gets its k-th instance. That rank is a sum over
the earlier instances of A. Whether or not the sum has a closed form, ranks rise with time and stay within
the number taken in all; those two lemmas go with every goal.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations

from porcheck.kernel.formulas import added, between, conjunction, equal, implies, ite, less
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import (
    ONE,
    TRUE,
    Call,
    Field,
    Op,
    Role,
    StepValue,
    Term,
    Var,
    map_children,
    substitute,
)
from porcheck.language.paradigms import introduced, terms_of
from porcheck.language.reductions import Answer, Binding, Handler
from porcheck.meaning.definedness import conditions, schedule_conditions
from porcheck.meaning.goals import Universal
from porcheck.meaning.labels import Context
from porcheck.meaning.setting import Setting
from porcheck.meaning.side import (
    QUANTIFIED,
    Instance,
    Party,
    Side,
    Time,
    before,
    chances_defined,
    owned_by,
    possible,
)


@dataclass(frozen=True)
class Read:
    """Where `guard` holds, a term reads the statement at `position` of `instance`: a field, or a choice."""

    guard: Term
    instance: Instance
    position: int


class Counts:
    """Simpler forms of the sums that count instances. That each in `forms` equals its sum is a goal."""

    def __init__(self, form_of: Callable[[Term], Term]) -> None:
        self._form_of = form_of
        self.forms: dict[Term, Term] = {}

    def simplified(self, count: Term) -> Term:
        """Counts that differ only in the names of their indices share one form."""
        indices = (var for var in count.free_variables if var.role == Role.INDEX)
        names = {var: Var(f"#{number}", var.type, var.role) for number, var in enumerate(indices)}
        general = substitute(count, names)
        if general not in self.forms:
            self.forms[general] = self._form_of(general)
        form = substitute(self.forms[general], {name: var for var, name in names.items()})
        return form if form.type.is_integer else Op("floor", (form,))  # n*(n + 1)/2 is typed real


class Routing:
    def __init__(self, setting: Setting, counts: Counts) -> None:
        self.setting, self.counts = setting, counts
        self.solver, self.reduced = setting.solver, setting.reduced
        self.sides = {side.party: side for side in (self.solver, self.reduced)}
        self.handlers = setting.reduction.handlers
        # The steps of B that some `next` takes from.
        self.streams = list({b.step: None for h in self.handlers for b in h.bindings if b.indices is None})
        self._served: dict[tuple[int, Instance, str], Served] = {}

    def served(self, number: int, tag: str = "", instance: Instance | None = None) -> Served:
        instance = instance or self.solver.instance(self.handlers[number].step, tag)
        key = number, instance, tag
        if key not in self._served:
            self._served[key] = Served(self, number, instance, tag)
        return self._served[key]

    def all_served(self, tag: str = "") -> list[Served]:
        return [self.served(number, tag) for number in range(len(self.handlers))]

    def conditions(self, term: Term) -> Iterable[tuple[Term, str]]:
        """For the head of a compiler's term, as written: schedules and the solver's choices are in range."""
        yield from schedule_conditions(term, self.setting.catalog)
        if isinstance(term, StepValue):
            yield self.solver.exists(Instance(self.solver.party, term.step, term.args)), "no such choice"

    def taken(self, stream: str) -> Term:
        return self.counts.simplified(self.takers(stream))

    def takers(self, stream: str, until: Instance | None = None) -> Term:
        """How many instances of a step the `next`s take, in all or before an instance of A."""
        solver = self.solver

        def count(number: int, step: str, each: int) -> Term:
            def weight(instance: Instance) -> Term:
                return ite(self.served(number, instance=instance).when, each, 0)

            return solver.sum_before(step, weight, until) if until else solver.sum_over(step, weight)

        takes = ((n, handler.step, len(_takers(handler, stream))) for n, handler in enumerate(self.handlers))
        return added(count(*take) for take in takes if take[2])

    def rank(self, side: Side, instance: Instance) -> Term:
        """The place of an instance among those of its step, from 1."""
        return self.counts.simplified(side.sum_before(instance.step, lambda _: ONE, instance) + 1)

    def stock(self, stream: str) -> Term:
        return self.counts.simplified(self.reduced.sum_over(stream, lambda _: ONE))

    def instance_at(self, stream: str, rank: Term) -> Instance:
        """The instance of that rank. With several indices it has no formula, and `run_facts` describes it."""
        instance = self.reduced.instance(stream)
        if len(instance.indices) == 1:
            ((low, _),) = self.reduced.ends(instance)
            index = rank if low == ONE else self.counts.simplified(low + rank - 1)
            return replace(instance, indices=(index,))
        indices = (Call(f"#{index.name} of next {stream}", Type.INT, (rank,)) for index in instance.variables)
        return replace(instance, indices=tuple(indices))

    def _ranked(self, stream: str) -> Iterator[Universal]:
        ranks = Var("#rank", Type.INT), Var("#later rank", Type.INT)
        if len(self.reduced.paradigm.ranges[stream]) > 1:
            early, late = (self.instance_at(stream, rank) for rank in ranks)
            there = [between(1, rank, self.stock(stream)) for rank in ranks]
            # The rank is also named as a plain function, so that distinct ranks need no arithmetic.
            places = self.rank(self.reduced, early), Call(f"#rank in {stream}", Type.INT, early.indices)
            placed = conjunction(self.reduced.exists(early), *(equal(place, ranks[0]) for place in places))
            yield from (Universal(ranks[:1], implies(there[0], placed), index) for index in early.indices)
            ordered = before(self.reduced.time(early), self.reduced.time(late))
            yield Universal(ranks, implies(conjunction(*there, less(*ranks)), ordered))

    @cached_property
    def run_facts(self) -> tuple[Universal, ...]:
        """What holds in any two runs and of any private coins, before the answers tie them together."""
        facts = [*self.solver.facts(), *self.reduced.facts()]
        for served in self.all_served(QUANTIFIED):
            for line in served.handler.privates:
                for value in map(served.private.value, introduced(line)):
                    fact = implies(served.active, possible(line, value, served.terms(terms_of(line))))
                    facts += [Universal(served.instance.variables, fact, value)] if fact != TRUE else []
        return (*facts, *(fact for stream in self.streams for fact in self._ranked(stream)))

    @cached_property
    def answer_facts(self) -> tuple[Universal, ...]:
        """These hold only if causality does."""
        return tuple(
            Universal(s.instance.variables, implies(s.active, conjunction(*s.routed, *s.answered)), choice)
            for s in self.all_served(QUANTIFIED)
            for choice in s.answers
        )

    def together(self, *group: Served) -> tuple[Term, ...]:
        """That each handler instance runs, with its bound instances in place and their ranks in order."""
        facts = [fact for served in group for fact in (served.active, *served.routed)]
        for first, second in permutations(group, 2):
            earlier = before(self.solver.time(first.instance), self.solver.time(second.instance))
            facts += [
                implies(earlier, less(rank, later))
                for alias, rank in first.ranks.items()
                for other, later in second.ranks.items()
                if first.bound[alias].step == second.bound[other].step
            ]
        return tuple(facts)

    def running(self, *group: Served) -> Context:
        at = tuple(served.instance for served in group)
        return self.setting.in_environment.where(*self.together(*group), facts=self.run_facts, at=at)


class Served:
    """A handler at one instance of its step."""

    def __init__(self, routing: Routing, number: int, instance: Instance, tag: str) -> None:
        self._routing, self.number, self.instance, self._tag = routing, number, instance, tag
        self.handler: Handler = routing.handlers[number]
        self.private = replace(instance, party=Party.COMPILER, handler=number)

    def term(self, term: Term) -> Term:
        """A term of the handler as written, or a condition on one."""
        values: dict[Var, Term] = dict(zip(self.handler.indices, self.instance.indices, strict=True))
        values |= {
            v: Var(v.name + self._tag, v.type, v.role) for v in term.free_variables if v.role == Role.BOUND
        }
        return self._in_runs(substitute(owned_by(Party.SOLVER, term), values))

    def terms(self, terms: Iterable[Term]) -> tuple[Term, ...]:
        return tuple(map(self.term, terms))

    def _in_runs(self, term: Term) -> Term:
        match term:
            case Field():
                reduced, instance = self._routing.reduced, self._bound_by(self.handler.aliases[term.binding])
                return reduced.term(reduced.paradigm.steps[instance.step].fields[term.name], instance)
            case Var(role=Role.LOCAL):
                return self.private.value(term)
        return map_children(term, self._in_runs)

    @cached_property
    def when(self) -> Term:
        return self.term(self.handler.when or TRUE)

    @cached_property
    def active(self) -> Term:
        return conjunction(self._routing.solver.exists(self.instance), self.when)

    @cached_property
    def ranks(self) -> dict[str, Term]:
        ranks: dict[str, Term] = {}
        for stream in self._routing.streams:
            for place, alias in enumerate(_takers(self.handler, stream), 1):
                earlier = self._routing.takers(stream, self.instance)
                ranks[alias] = self._routing.counts.simplified(earlier + place)
        return ranks

    def _bound_by(self, binding: Binding) -> Instance:
        if binding.indices is None:
            return self._routing.instance_at(binding.step, self.ranks[binding.alias])
        return Instance(self._routing.reduced.party, binding.step, self.terms(binding.indices))

    @cached_property
    def bound(self) -> dict[str, Instance]:
        return {binding.alias: self._bound_by(binding) for binding in self.handler.bindings}

    @cached_property
    def routed(self) -> tuple[Term, ...]:
        """The bound instances exist, which `overhead` proves, and no rank is beyond the number taken."""
        routing = self._routing
        facts = [routing.reduced.exists(instance) for instance in self.bound.values()]
        for alias, rank in self.ranks.items():
            stream = self.bound[alias].step
            facts += [between(1, rank, routing.taken(stream)), between(1, rank, routing.stock(stream))]
        return tuple(facts)

    @cached_property
    def chances(self) -> tuple[Term, ...]:
        """That the probabilities of its own coins and of the bound instances' are defined."""
        bound = map(self._routing.reduced.chances, self.bound.values())
        return self.term(chances_defined(self.handler.privates)), *bound

    def choice_of(self, answer: Answer) -> StepValue:
        instance = self.bound[answer.binding]
        return instance.value(self._routing.reduced.paradigm.steps[instance.step].choices[answer.name].var)

    def asked_at(self, answer: Answer) -> Time:
        instance, reduced = self.bound[answer.binding], self._routing.reduced
        return reduced.time(instance, reduced.made_at(instance.step, answer.name))

    @cached_property
    def answers(self) -> dict[Term, Term]:
        return {self.choice_of(answer): self.term(answer.value) for answer in self.handler.answers}

    @cached_property
    def answered(self) -> tuple[Term, ...]:
        return tuple(equal(choice, value) for choice, value in self.answers.items())

    def reads(self, terms: Iterable[Term], guards: tuple[Term, ...] = ()) -> Iterator[Read]:
        """B's fields and the solver's choices that terms as written read, through indices and coins too."""
        solver, reduced = self._routing.solver, self._routing.reduced
        for term in terms:
            for use in conditions(term, _mark_uses, guards):
                guard = self.term(conjunction(*use.guards))
                match use.term if use.fault == _USE else None:
                    case Field(name, binding=alias):
                        instance = self.bound[alias]
                        yield Read(guard, instance, reduced.shown_at(instance.step, name))
                        yield from self.reads(self.handler.aliases[alias].indices or (), use.guards)
                    case StepValue(name, args=indices, step=step):
                        instance = Instance(solver.party, step, self.terms(indices))
                        yield Read(guard, instance, solver.made_at(step, name))
                    case Var() as private:
                        line = next(line for line in self.handler.privates if private in introduced(line))
                        yield from self.reads(terms_of(line), use.guards)

    def reads_of(self, answer: Answer) -> Iterator[Read]:
        return self.reads((answer.value, *(self.handler.aliases[answer.binding].indices or ())))


_USE = "a use"


def _takers(handler: Handler, stream: str) -> list[str]:
    return [b.alias for b in handler.bindings if b.step == stream and b.indices is None]


def _mark_uses(term: Term) -> Iterator[tuple[Term, str]]:
    """The walk that finds conditions of definedness also finds each use, with its guards."""
    if isinstance(term, Field | StepValue) or (isinstance(term, Var) and term.role == Role.LOCAL):
        yield TRUE, _USE
