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
    OUTPUT,
    TRUE,
    ZERO,
    Call,
    Field,
    Op,
    Role,
    StepValue,
    Term,
    Var,
    as_term,
    map_children,
    substitute,
    subterms,
)
from porcheck.kernel.theorem import require
from porcheck.language.paradigms import Choose, Pick, Range, Statement, introduced, terms_of, where_of
from porcheck.language.reductions import OBLIGATIONS, Answer, Binding, Handler
from porcheck.meaning.definedness import call_conditions, conditions
from porcheck.meaning.goals import Universal
from porcheck.meaning.labels import Context, is_of_a_run
from porcheck.meaning.objectives import Coordinate, coordinates
from porcheck.meaning.setting import Setting
from porcheck.meaning.side import (
    QUANTIFIED,
    Instance,
    Party,
    Side,
    Time,
    before,
    chances_defined,
    instance_of,
    owned_by,
    possible,
    same,
    values_in,
)
from porcheck.meaning.unfolding import END, OUTPUTS, Transparent, unfolded

_ANYWHERE = "#any"  # the tag of an instance whose indices are then put in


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
        reduction, catalog = setting.reduction, setting.catalog
        self.end = Instance(Party.SOLVER, END, ())
        self.has_end = bool(set(reduction.obligations) - {*OBLIGATIONS} or reduction.own or reduction.runs)
        self.has_end |= setting.reduced.paradigm.is_expected
        self.has_end |= any(isinstance(p, Field) for p in subterms(reduction.output or TRUE))
        repeated = unfolded(setting.solver, catalog, setting.runs, self.has_end)
        self.solver = Transparent(Party.SOLVER, repeated, ())
        maps = {Role.THRESHOLD: reduction.threshold}
        self.reduced = Transparent(Party.REDUCED, unfolded(setting.reduced, catalog), (), maps=maps)
        self.solver.played = self._played if any(handler.picks for handler in reduction.handlers) else None
        self.sides = {side.party: side for side in (self.solver, self.reduced)}
        self.handlers = (*reduction.handlers, *([replace(reduction.own, step=END)] if reduction.own else []))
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

    def top(self, tag: str = "") -> Served:
        """Where `output` and the `likely` lines are read."""
        return Served(self, len(self.setting.reduction.handlers), self.end, tag)

    @cached_property
    def wanted(self) -> list[Coordinate]:
        """B's objective, of the compiler's output."""
        output = self.top().term(self.setting.reduction.output or OUTPUT)
        return list(coordinates(self.reduced, {OUTPUT: output}))

    def valued(self, term: Term) -> Term:
        match term := map_children(term, self.valued):
            case Op("provided", (_, value)):
                return value
            case Field(name, args=indices, step=step):
                owner = self.reduced.paradigm.steps[step]
                known = owner.fields if term.shown else owner.locals
                return self.reduced.term(known[name], Instance(Party.REDUCED, step, indices))
        return self.solver.seen_through(term) if isinstance(term, StepValue) else term

    def _played(self, pick: StepValue) -> Term:
        *others, last = (s for s in self.all_served(_ANYWHERE) if s.instance.step == instance_of(pick).step)
        value = last.term(last.handler.picks[pick.name])
        for served in others:
            value = ite(served.when, served.term(served.handler.picks[pick.name]), value)
        return substitute(value, dict(zip(last.instance.variables, pick.args, strict=True)))

    def run_of(self, instance: Instance) -> tuple[Term, ...]:
        return instance.indices[: self.setting.runs is not None]

    def output_of(self, output: Term) -> Instance:
        """The instance at which `h`, or `h[r]`, is made."""
        require(len(output.children) == bool(self.setting.runs), "no run has such an output")
        return Instance(Party.SOLVER, OUTPUTS, output.children) if output.children else self.end

    def earlier(self, first: Time, second: Time) -> Term:
        """In A, and within one run."""
        if self.setting.runs and isinstance(first[1], Term) and isinstance(second[1], Term):
            return conjunction(same([first[1]], [second[1]]), before(first[2:], second[2:]))
        return before(first, second)

    def conditions(self, term: Term) -> Iterable[tuple[Term, str]]:
        """For the head of a compiler's term, as written: each index is in range."""
        yield from call_conditions(term, self.setting.catalog)
        yield from self.setting.reduced.in_range(term) if getattr(term, "role", None) == Role.UNKNOWN else ()
        if isinstance(term, Field) and term.step:
            yield self.reduced.exists(Instance(Party.REDUCED, term.step, term.args)), "no such value"
        if isinstance(term, StepValue):
            yield self.solver.exists(Instance(self.solver.party, term.step, term.args)), "no such choice"

    def taken(self, stream: str) -> Term:
        return self.counts.simplified(self.takers(stream))

    def takers(self, stream: str, until: Instance | None = None) -> Term:
        """How many instances of a step the `next`s take, in all or before an instance of A."""
        solver = self.solver

        def count(number: int, step: str, takers: list[Binding]) -> Term:
            def weight(instance: Instance) -> Term:
                served = self.served(number, instance=instance)
                return ite(served.when, served.takes(takers), 0)

            return solver.sum_before(step, weight, until) if until else solver.sum_over(step, weight)

        takes = ((n, handler.step, _takers(handler, stream)) for n, handler in enumerate(self.handlers))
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
            index = rank if low == ONE else low + rank - 1
            is_member = any(var.role == Role.BOUND for var in rank.free_variables)
            index = index if low == ONE or is_member else self.counts.simplified(index)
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
        """What holds in any two runs and of any private coins, before the answers tie them together.

        A `where` is among them only if its player can always meet it or never can, whatever the run.
        """
        facts = [*self.solver.facts(), *self.reduced.facts()]
        facts += self.solver.wheres(self._reads_only_choices)
        facts += self.reduced.wheres(lambda line: isinstance(line, Pick) and not _read_by(line))
        for served in self.all_served(QUANTIFIED):
            for line in served.handler.privates:
                for value in map(served.private.value, introduced(line)):
                    fact = implies(served.active, possible(line, value, served.terms(terms_of(line))))
                    facts += [Universal(served.instance.variables, fact, value)] if fact != TRUE else []
        return (*facts, *(fact for stream in self.streams for fact in self._ranked(stream)))

    def _reads_only_choices(self, line: Statement) -> bool:
        """After an illegal pick a solver may not know its unknowns, even those embedded as constants."""
        lines = [s for step in self.setting.solver.paradigm.steps.values() for s in step.body]
        declared = (where_of(s) for s in lines if self.solver.played and introduced(s) == introduced(line))
        is_known = Role.UNKNOWN not in (getattr(part, "role", None) for part in subterms(*declared))
        others = {var.name for s in lines if not isinstance(s, Choose) for var in introduced(s)}
        return isinstance(line, Choose) and is_known and others.isdisjoint(_read_by(line))

    @cached_property
    def answer_facts(self) -> tuple[Universal, ...]:
        """These hold only if causality does."""
        answers = ((s, a, s.choice_of(a)) for s in self.all_served(QUANTIFIED) for a in s.handler.answers)
        return tuple(
            s.for_all(a, conjunction(*s.routed, *s.answered, equal(choice, s.term(a.value))), choice)
            for s, a, choice in answers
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
                and not (first.handler.aliases[alias].range or second.handler.aliases[other].range)
            ]
        return tuple(facts)

    def running(self, *group: Served) -> Context:
        at = tuple(served.instance for served in group)
        return self.setting.in_environment.where(*self.together(*group), facts=self.run_facts, at=at)


class Served:
    """A handler at one instance of its step. The variable of a block or an answer stays free, tagged."""

    def __init__(self, routing: Routing, number: int, instance: Instance, tag: str) -> None:
        self._routing, self.number, self.instance, self._tag = routing, number, instance, tag
        self.handler: Handler = (*routing.handlers, Handler(END))[number]
        self.private = replace(instance, party=Party.COMPILER, handler=number)

    def term(self, term: Term) -> Term:
        """A term of the handler as written, or a condition on one."""
        return self._routing.valued(self.placed(term))

    def terms(self, terms: Iterable[Term]) -> tuple[Term, ...]:
        return tuple(map(self.term, terms))

    def placed(self, term: Term) -> Term:
        """Half way: each value of B is still a `Field`, of its step at its indices."""
        values: dict[Var, Term] = dict(zip(self.handler.indices, self.instance.indices, strict=True))
        members = (v for v in term.free_variables if v.role == Role.BOUND)
        values |= {v: replace(v, name=v.name + self._tag) for v in members}
        return self._placed(substitute(owned_by(Party.SOLVER, term), values))

    def _placed(self, term: Term) -> Term:
        match term := map_children(term, self._placed):
            case Field(handler=int(number), binding=""):
                return replace(self._routing.served(number).private, indices=term.args).value(term)
            case Field(handler=int(number)):
                other, place = self._routing.served(number, _ANYWHERE), Var("#place", Type.INT)
                names = (*other.instance.variables, place)[: len(term.args)]
                field = other._placed(replace(term, handler=None, args=(place,) * (place in names)))
                return substitute(field, dict(zip(names, term.args, strict=True)))
            case Field(step=""):
                instance = self._member(term.binding, *term.args)
                return replace(term, binding="", step=instance.step, args=instance.indices)
            case Var(role=Role.LOCAL):
                return self.private.value(term)
        return term

    @cached_property
    def when(self) -> Term:
        return self.term(self.handler.when or TRUE)

    @cached_property
    def active(self) -> Term:
        return conjunction(self._routing.solver.exists(self.instance), self.when)

    def within(self, over: Range | None) -> Term:
        return self.term(between(over.low, over.var, over.high)) if over else TRUE

    def takes(self, bindings: Iterable[Binding]) -> Term:
        """How many instances these bind."""
        blocks = [binding.range for binding in bindings]
        sizes = (self._place(block, block.high) for block in blocks if block)
        members = (n if n.type == Type.NAT else Op("max", (ZERO, n)) for n in sizes)
        return added((as_term(blocks.count(None)), *members))

    def _place(self, block: Range, member: Term) -> Term:
        return self.term(member if block.low == ONE else member - block.low + 1)

    @cached_property
    def ranks(self) -> dict[str, Term]:
        ranks: dict[str, Term] = {}
        for stream in self._routing.streams:
            takers = _takers(self.handler, stream)
            for place, binding in enumerate(takers):
                earlier, block = self._routing.takers(stream, self.instance), binding.range
                rank = self._routing.counts.simplified(earlier + self.takes(takers[: place + (not block)]))
                ranks[binding.alias] = rank + self._place(block, block.var) if block else rank
        return ranks

    def _member(self, alias: str, place: Term | None = None) -> Instance:
        binding = self.handler.aliases[alias]
        if binding.indices is None:
            instance = self._routing.instance_at(binding.step, self.ranks[alias])
        else:
            instance = Instance(Party.REDUCED, binding.step, self.terms(binding.indices))
        if not (place and binding.range):
            return instance
        values = dict.fromkeys(self.term(binding.range.var).free_variables, place)
        return replace(instance, indices=tuple(substitute(index, values) for index in instance.indices))

    @cached_property
    def bound(self) -> dict[str, Instance]:
        return {alias: self._member(alias) for alias in self.handler.aliases}

    @cached_property
    def routed(self) -> tuple[Term, ...]:
        """The bound instances exist, which `overhead` proves, and no rank is beyond the number taken.

        Nothing is said of a block, whose members a goal's own terms must place.
        """
        routing, single = self._routing, [b.alias for b in self.handler.bindings if not b.range]
        facts = [routing.reduced.exists(self.bound[alias]) for alias in single]
        for alias in (alias for alias in self.ranks if alias in single):
            stream, rank = self.bound[alias].step, self.ranks[alias]
            facts += [between(1, rank, routing.taken(stream)), between(1, rank, routing.stock(stream))]
        return tuple(facts)

    @cached_property
    def chances(self) -> tuple[Term, ...]:
        """That the probabilities of its own coins and of the bound instances' are defined."""
        single = (self.bound[b.alias] for b in self.handler.bindings if not b.range)
        return self.term(chances_defined(self.handler.privates)), *map(self._routing.reduced.chances, single)

    def answered_instance(self, answer: Answer) -> Instance:
        return self._member(answer.binding, self.term(answer.range.var) if answer.range else None)

    def names(self, answer: Answer) -> tuple[Term, ...]:
        """What tells one use of an answer from another."""
        return (*self.instance.indices, *self.terms([answer.range.var] if answer.range else []))

    def for_all(self, answer: Answer, formula: Term, trigger: Term) -> Universal:
        names = tuple(name for name in self.names(answer) if isinstance(name, Var))
        there = conjunction(self.active, self.within(answer.range))
        return Universal(names, implies(there, formula), trigger)

    def choice_of(self, answer: Answer) -> StepValue:
        instance = self.answered_instance(answer)
        return instance.value(self._routing.reduced.paradigm.steps[instance.step].choices[answer.name].var)

    def asked_at(self, answer: Answer) -> Time:
        instance, reduced = self.answered_instance(answer), self._routing.reduced
        return reduced.time(instance, reduced.made_at(instance.step, answer.name))

    @cached_property
    def answers(self) -> dict[Term, Term]:
        """But for those to a block."""
        return {self.choice_of(a): self.term(a.value) for a in self.handler.answers if not a.range}

    @cached_property
    def answered(self) -> tuple[Term, ...]:
        return tuple(equal(choice, value) for choice, value in self.answers.items())

    def reads(self, terms: Iterable[Term], guard: Term = TRUE) -> Iterator[Read]:
        """B's fields and the solver's choices that terms as written read, through indices and coins too."""
        return (read for term in terms for read in self._reads(self.placed(term), guard, self._tag))

    def _reads(self, term: Term, guard: Term, tag: str) -> Iterator[Read]:
        routing = self._routing
        for where, part in uses(term, tag):
            where = conjunction(guard, routing.valued(where))
            indices = tuple(map(routing.valued, part.children))
            if isinstance(part, Field):
                instance = Instance(Party.REDUCED, part.step, indices)
                yield Read(where, instance, routing.reduced.shown_at(part.step, part.name))
            elif not isinstance(part, StepValue):
                yield from [Read(where, routing.output_of(routing.valued(part)), 0)] * routing.has_end
            elif (at := replace(instance_of(part), indices=indices)).handler is None:
                yield Read(where, at, routing.solver.made_at(at.step, part.name))
            else:
                owner = routing.served(at.handler, _ANYWHERE)
                line = next(p for p in owner.handler.privates if part.name in (v.name for v in introduced(p)))
                for law in map(owner.placed, terms_of(line)):
                    law = substitute(law, dict(zip(owner.instance.variables, part.args, strict=True)))
                    yield from self._reads(law, where, tag + "#law")

    def reads_of(self, answer: Answer) -> Iterator[Read]:
        binding = self.handler.aliases[answer.binding]
        place = {binding.range.var: answer.range.var} if binding.range and answer.range else {}
        indices = (substitute(index, dict(place.items())) for index in binding.indices or ())
        return self.reads((answer.value, *indices), self.within(answer.range))


def _takers(handler: Handler, stream: str) -> list[Binding]:
    return [binding for binding in handler.bindings if binding.step == stream and binding.indices is None]


def _read_by(line: Choose | Pick) -> set[str]:
    """The names of the values that its `where` reads, but for its own."""
    local = (v for v in line.where.free_variables if v.role == Role.LOCAL and v not in introduced(line))
    return {var.name for var in local} | {value.name for value in values_in(line.where)}


def uses(term: Term, tag: str) -> Iterator[tuple[Term, Term]]:
    """Each value of the runs that a term evaluates, and where. The variables of its ranges get the tag."""
    for use in conditions(term, lambda part: [(TRUE, "a use")] * is_of_a_run(part)):
        if use.fault == "a use":
            freed: dict[Var, Term] = {var: replace(var, name=f"{var.name}#used{tag}") for var in use.bound}
            yield substitute(conjunction(*use.guards), freed), substitute(use.term, freed)
