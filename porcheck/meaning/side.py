"""A paradigm at symbolic arguments and budget: its terms, step instances, time order and counts.

Each draw, coin and choice of a run is an uninterpreted function of its step's indices: a `StepValue` whose
step says whose it is. `Instance.value` writes one, and `instance_of` reads it. A name with `#` or a prime is
apart from every name of the user's.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from string import digits

from porcheck.kernel import formulas
from porcheck.kernel.formulas import at_most, between, conjunction, disjunction, equal, implies, less
from porcheck.kernel.terms import (
    BUDGET,
    FALSE,
    TRUE,
    Field,
    Item,
    Over,
    Role,
    StepValue,
    Term,
    Truth,
    Var,
    map_children,
    substitute,
    subterms,
)
from porcheck.language import paradigms
from porcheck.language.paradigms import Loop, Paradigm, Statement, Step, introduced, terms_of, where_of
from porcheck.meaning.definedness import defined, is_cast
from porcheck.meaning.goals import Universal, is_point_mass, is_whole, point_of, total

# Positions in the protocol's text alternate with indices; times compare lexicographically.
Time = tuple[int | Term, ...]
_Path = tuple[int | None, ...]  # a step's time, with None in the place of each index
QUANTIFIED = "#q"  # the tag of the indices of universal facts


class Party(StrEnum):
    SOLVER = "A"
    REDUCED = "B"
    COMPILER = "handler"


@dataclass(frozen=True)
class Instance:
    """An instance of a step. One of the compiler's is a `handler`, by its number, at an instance of A."""

    party: Party
    step: str
    indices: tuple[Term, ...]
    handler: int | None = None

    def value(self, var: Var | StepValue | Field) -> StepValue:
        owner = self.party if self.handler is None else f"{self.party}{self.handler}"
        return StepValue(var.name, var.type, self.indices, f"{owner}.{self.step}")

    @property
    def variables(self) -> tuple[Var, ...]:
        return tuple(index for index in self.indices if isinstance(index, Var))


def instance_of(value: StepValue) -> Instance:
    owner, _, step = value.step.partition(".")
    party = Party(owner.rstrip(digits))
    return Instance(party, step, value.args, int(owner[len(party) :]) if party == Party.COMPILER else None)


def owned_by(party: Party, term: Term) -> Term:
    """Gives to the party each value of a step that is still as it was written."""
    term = map_children(term, lambda child: owned_by(party, child))
    if isinstance(term, StepValue) and "." not in term.step:
        return replace(Instance(party, term.step, term.args).value(term), span=term.span)
    return term


def values_in(*terms: Term) -> Iterator[StepValue]:
    return (part for part in subterms(*terms) if isinstance(part, StepValue))


def before(first: Time, second: Time) -> Term:
    if not first or not second:
        return FALSE
    mine, theirs = first[0], second[0]
    if isinstance(mine, int) and isinstance(theirs, int):
        return Truth(mine < theirs) if mine != theirs else before(first[1:], second[1:])
    rest = before(first[1:], second[1:])
    return rest if mine == theirs else disjunction(less(mine, theirs), conjunction(equal(mine, theirs), rest))


def same(first: Iterable[Term], second: Iterable[Term]) -> Term:
    return conjunction(*(equal(a, b) for a, b in zip(first, second, strict=True) if a != b))


def possible(statement: Statement, value: Term, law: tuple[Term, ...]) -> Term:
    """What holds of a value in every run of positive probability. It can always be met."""
    match statement:
        case paradigms.Coin():
            never, always = at_most(law[0], 0), at_most(1, law[0])
            return conjunction(implies(never, formulas.negation(value)), implies(always, value))
        case paradigms.Uniform() | paradigms.Choose(ends=(_, _)):
            return implies(conjunction(at_most(*law), is_whole(law[0])), between(law[0], value, law[1]))
        case paradigms.Let():
            return equal(value, law[0])
        case paradigms.Draw(vars=(_,)):
            return implies(is_point_mass(law[0]), equal(value, point_of(law[0])))
    return TRUE


def chances_defined(lines: Iterable[Statement]) -> Term:
    """Not in a part of a split mixture, whose names have a bracket: it runs even where it is not chosen."""
    coins = (line for line in lines if isinstance(line, paradigms.Coin) and "(" not in line.var.name)
    return conjunction(*(defined(coin.probability) for coin in coins))


class Side:
    """`maps` gives the values of the unknowns or thresholds that the reduction sets."""

    def __init__(
        self,
        party: Party,
        paradigm: Paradigm,
        args: tuple[Term, ...],
        budget: Term = BUDGET,
        maps: Mapping[Role, tuple[paradigms.Assignment, ...]] | None = None,
    ) -> None:
        self.party, self.paradigm, self.args = party, paradigm, args
        self._values = {**dict(zip(paradigm.parameters, args, strict=True)), BUDGET: budget}
        self._maps = {(role, a.name): a for role, assignments in (maps or {}).items() for a in assignments}
        self._paths = dict(_paths(paradigm.protocol or (), ()))
        self._prepared: dict[Term, tuple[Term, dict[Var, Var]]] = {}

    def term(self, term: Term, at: Instance | None = None, values: Mapping[Var, Term] | None = None) -> Term:
        """A term of the paradigm, in the reduction's names. `at` may give only the first few indices."""
        if term not in self._prepared:
            # The paradigm's names are set aside first, since the maps' values may use the same ones.
            unmapped = (v for v in term.free_variables if (v.role, v.name) not in self._maps)
            aside = {v: replace(v, name="#own " + v.name) for v in unmapped}
            self._prepared[term] = self._mapped(owned_by(self.party, substitute(term, aside))), aside
        prepared, aside = self._prepared[term]
        known = {**self._values, **(values or {})}
        if at:
            known |= dict(zip((r.var for r in self.paradigm.ranges[at.step]), at.indices, strict=False))
            known |= {v: at.value(v) for v in self.paradigm.steps[at.step].locals.values() if v in aside}
        return substitute(prepared, {hidden: known.get(var, var) for var, hidden in aside.items()})

    def _mapped(self, term: Term) -> Term:
        term = map_children(term, self._mapped)
        if isinstance(term, Var | Item) and (assignment := self._maps.get((term.role, term.name))):
            binders = (index for index in assignment.indices if isinstance(index, Var))
            return substitute(assignment.value, dict(zip(binders, term.children, strict=True)))
        return term

    def terms(self, terms: Iterable[Term], at: Instance | None = None) -> tuple[Term, ...]:
        return tuple(self.term(term, at) for term in terms)

    @cached_property
    def given(self) -> tuple[Term, ...]:
        """A `given` may exclude the values at which an int argument is no nat, so it reads the bare int."""
        bare = [arg.children[0] if is_cast(arg) else arg for arg in self.args]
        values = dict(zip(self.paradigm.parameters, bare, strict=True))
        return tuple(self.term(condition, values=values) for condition in self.paradigm.given)

    @property
    def inherited(self) -> tuple[Term, ...]:
        """The arguments of the paradigm's ancestors."""
        return self.terms(self.paradigm.parent.args) if self.paradigm.parent else ()

    def instance(self, step: str, tag: str = "") -> Instance:
        """Any instance of a step. Its indices are new variables, apart from those with another tag."""
        variables = (r.var for r in self.paradigm.ranges[step])
        return Instance(self.party, step, tuple(Var(v.name + tag, v.type, v.role) for v in variables))

    def ends(self, instance: Instance) -> list[tuple[Term, Term]]:
        ranges = self.paradigm.ranges[instance.step]
        return [(self.term(r.low, instance), self.term(r.high, instance)) for r in ranges]

    def exists(self, instance: Instance) -> Term:
        return _within(self.ends(instance), instance.indices)

    def time(self, instance: Instance, position: int | None = None) -> Time:
        """When an instance, or the statement at a position in it, runs."""
        indices = iter(instance.indices)
        start = tuple(next(indices) if part is None else part for part in self._paths[instance.step])
        return start if position is None else (*start, position)

    def made_at(self, step: str, name: str) -> int:
        """The position of the statement that makes the value `name`."""
        body = self.paradigm.steps[step].body
        return [any(var.name == name for var in introduced(line)) for line in body].index(True)

    def shown_at(self, step: str, name: str) -> int:
        body = self.paradigm.steps[step].body
        return [any(f.name == name for f in getattr(line, "fields", ())) for line in body].index(True)

    def sum_over(self, step: str, weight: Callable[[Instance], Term], prefix: tuple[Term, ...] = ()) -> Term:
        """The total weight of the instances whose indices start with `prefix`."""
        variables = self.instance(step, "#sum").variables[len(prefix) :]
        instance = Instance(self.party, step, prefix + variables)
        return self.over("sum", instance, variables, weight(instance))

    def over(self, op: str, instance: Instance, variables: tuple[Var, ...], body: Term) -> Term:
        """Binds the instance's last indices, which are the `variables`, each to its range."""
        for var, (low, high) in zip(variables[::-1], self.ends(instance)[::-1], strict=False):
            body = Over(op, var, low, high, body)
        return body

    def sum_before(self, step: str, weight: Callable[[Instance], Term], now: Instance) -> Term:
        """The total weight of the instances of a step that come before `now`, which must exist."""
        mine, theirs = self._paths[step], self._paths[now.step]
        fork = next((n for n, (a, b) in enumerate(zip(mine, theirs, strict=False)) if a != b), len(mine))
        shared = mine[:fork].count(None)
        parts = []
        for depth in range(shared):
            whole = self.sum_over(step, weight, now.indices[:depth])
            assert isinstance(whole, Over)
            # Up to and including the index, less its own share: this form stays linear in the index.
            index = now.indices[depth]
            parts.append(replace(whole, high=index) - whole.at(index))
        if step != now.step and (mine[fork] or 0) < (theirs[fork] or 0):
            parts.append(self.sum_over(step, weight, now.indices[:shared]))
        return formulas.added(parts)

    def facts(self, until: Time | None = None) -> tuple[Universal, ...]:
        """What can always be met, and holds of the values of a run, or of those made before a time."""
        return self._holding(self._possible, until)

    def _possible(self, line: Statement, value: StepValue, at: Instance) -> Term:
        """After an illegal move a `let` may lose its type."""
        law = self.terms(terms_of(line), at)
        is_let = self._has_moves and isinstance(line, paradigms.Let)
        typed = formulas.has_type(total(law[0]), value.type) if is_let else ()
        fine = conjunction(self.can_run(line, at, self.made_at(at.step, value.name)), *typed)
        return implies(fine, possible(line, value, law))

    def can_run(self, line: Statement, at: Instance, position: int) -> Term:
        """It reads only earlier values, and its casts and range hold. An illegal move could undo that."""

        def is_earlier(part: Term) -> Iterator[tuple[Term, str]]:
            if isinstance(part, StepValue) and (other := instance_of(part)).party == self.party:
                made = self.time(other, self.made_at(other.step, part.name))
                yield before(made, self.time(at, position)), "later"

        terms = self.terms(terms_of(line), at) if self._has_moves else ()
        fine = (defined(term, is_earlier, lambda c: c.fault == "later" or is_cast(c.term)) for term in terms)
        return conjunction(*fine, at_most(*terms) if terms and isinstance(line, paradigms.Uniform) else TRUE)

    @cached_property
    def _has_moves(self) -> bool:
        lines = (line for step in self.paradigm.steps.values() for line in step.body)
        return any(isinstance(line, paradigms.Pick) or where_of(line) != TRUE for line in lines)

    def wheres(
        self, wanted: Callable[[Statement], bool] = bool, until: Time | None = None
    ) -> tuple[Universal, ...]:
        """That the `wanted` picks and choices are legal."""
        return self._holding(
            lambda line, _, at: self.term(where_of(line), at) if wanted(line) else TRUE, until
        )

    def _holding(
        self, holds: Callable[[Statement, StepValue, Instance], Term], until: Time | None
    ) -> tuple[Universal, ...]:
        found = []
        for name, step in self.paradigm.steps.items():
            instance = self.instance(name, QUANTIFIED)
            for position, statement in enumerate(step.body):
                for value in map(instance.value, introduced(statement)):
                    fact = holds(statement, value, instance)
                    earlier = TRUE if until is None else before(self.time(instance, position), until)
                    if fact != TRUE and earlier != FALSE:
                        formula = implies(conjunction(self.exists(instance), earlier), fact)
                        found.append(Universal(instance.variables, formula, value))
        return tuple(found)

    def chances(self, instance: Instance) -> Term:
        """That the probabilities of its coins are defined, if it exists. An illegal move could undo that."""
        body = () if self._has_moves else self.paradigm.steps[instance.step].body
        return self.term(chances_defined(body), instance)

    def in_range(self, term: Term) -> Iterator[tuple[Term, str]]:
        """The condition on the indices of a member of one of this side's unknowns or thresholds."""
        if isinstance(term, Item):
            yield _within(self.shape(term.role, term.name), term.args), "an index out of range"

    def shape(self, role: Role, name: str) -> list[tuple[Term, Term]]:
        if role == Role.UNKNOWN:
            shape = self.paradigm.unknowns[name].shape
        else:
            over = self.paradigm.thresholds[name]
            shape = ((over.low, over.high),) if over else ()
        return [(self.term(low), self.term(high)) for low, high in shape]


def _within(ends: list[tuple[Term, Term]], indices: tuple[Term, ...]) -> Term:
    return conjunction(*(between(low, index, high) for (low, high), index in zip(ends, indices, strict=True)))


def _paths(parts: Iterable[Step | Loop], start: _Path) -> Iterator[tuple[str, _Path]]:
    for position, part in enumerate(parts):
        if isinstance(part, Loop):
            yield from _paths(part.body, (*start, position, None))
        else:
            yield part.name, (*start, position, *(None for _ in part.ranges))
