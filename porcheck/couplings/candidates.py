"""Guesses at the partners of a draw or coin of A, likeliest first. Each is proved before it is used."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from porcheck.couplings.drafts import Filling, Partner, Slot
from porcheck.kernel.formulas import conjunction, disjunction, negation
from porcheck.kernel.operators import COMPARISONS, Type
from porcheck.kernel.terms import TRUE, Op, Role, StepValue, Term, Var, substitute, subterms
from porcheck.kernel.theorem import RejectedError
from porcheck.language.linear import collected, folded, slope_and_rest
from porcheck.language.paradigms import Coin, Draw, Random, Uniform, introduced, terms_of
from porcheck.meaning.objectives import coordinates
from porcheck.meaning.routing import Served
from porcheck.meaning.side import values_in
from porcheck.meaning.sources import ANSWERS, Source, Sources
from porcheck.prover.logic.closed_sums import replaced

# Guards that exclude each other, each with a value of the draw or coin that is the partner there.
Guess = tuple[tuple[Term, StepValue], ...]
_MAX_GUESSES = 12
_MAX_ANCESTRY = 3
_KINDS: dict[tuple[type, type], tuple[str, ...]] = {
    (Draw, Draw): ("same",),
    (Coin, Coin): ("same", "negated"),
    (Uniform, Uniform): ("same", "shifted", "mirrored"),
    (Uniform, Coin): ("low if true", "high if true"),
}


def compiled(served: Served, term: Term) -> Term:
    """A term of the runs, with the choices that this handler answers replaced by their answers."""
    for _ in served.answers:
        term = replaced(term, served.answers)
    return folded(term)


class Candidates:
    def __init__(self, sources: Sources) -> None:
        self._routing, self._sources = sources.routing, sources

    def fillings(self, slot: Slot) -> list[Filling]:
        found: dict[tuple[Partner, ...], Filling] = {}
        for guess in islice(_unique(filter(None, self._guesses(slot))), _MAX_GUESSES):
            ways = product(*(list(self._ways(slot, guard, value)) for guard, value in guess))
            for partners in islice(ways, _MAX_GUESSES):
                with suppress(RejectedError):  # A guess may use a name that no table can, such as the output.
                    found.setdefault(partners, slot.filled(self._sources, partners))
        return list(found.values())

    def _guesses(self, slot: Slot) -> Iterator[Guess]:
        solver, served, kind = self._routing.solver, slot.served, _sort(slot.source)
        if served:
            shown = solver.paradigm.steps[slot.source.instance.step].fields
            fields = {
                solver.term(shown[name], slot.source.instance): served.term(e)
                for name, e in served.handler.fields.items()
            }
            for value in slot.source.values:
                if value in fields and kind:
                    # A draw that is shown as it is can only come from what is shown in its place.
                    yield from self._within(compiled(served, fields[value]), kind, served, 0)
                    return
            for wanted, given in fields.items():
                if slot.source.family in self._sources.families([wanted]):
                    yield from sorted(self._within(compiled(served, given), kind, served), key=len)
        yield from self._through_other_steps(slot)
        for value in self._nearby(slot):
            if (source := self._sources.of(value)) and _sort(source) == kind:
                yield ((TRUE, source.values[0]),)

    def _within(
        self, term: Term, kind: Type | None, served: Served, depth: int = _MAX_ANCESTRY
    ) -> list[Guess]:
        """The draws or coins that a term depends on; by cases, where it selects among them."""
        found: list[Guess] = []
        if isinstance(term, Op) and term.op == "ite" and ANSWERS not in self._sources.families(term.args[:1]):
            condition, *branches = term.args
            then, otherwise = (self._within(branch, kind, served, depth) for branch in branches)
            for yes, no in islice(product(then or [()], otherwise or [()]), _MAX_GUESSES):
                found.append(
                    yes if yes == no else (*_where(condition, yes), *_where(negation(condition), no))
                )
        inner = term.children
        if isinstance(term, StepValue) and (source := self._sources.of(term)):
            if _sort(source) == kind and not any(var.role == Role.BOUND for var in term.free_variables):
                found.append(((TRUE, source.values[0]),))
            inner, depth = (
                (*inner, *(compiled(served, part) for part in source.law)) if depth else (),
                depth - 1,
            )
        found += [guess for child in inner for guess in self._within(child, kind, served, depth)]
        return list(_unique(filter(None, found)))[:_MAX_GUESSES]

    def _through_other_steps(self, slot: Slot) -> Iterator[Guess]:
        """Where another step of A uses this value, its handlers have the partner, at that step's indices."""
        routing, solver = self._routing, self._routing.solver
        for name, step in solver.paradigm.steps.items():
            there = solver.instance(name, "'")
            group = [served for served in routing.all_served("'") if served.instance.step == name]
            terms = [solver.term(term, there) for statement in step.body for term in terms_of(statement)]
            for use in self._ancestors(terms):
                source = self._sources.of(use)
                if group and source and source.family == slot.source.family and source.instance != there:
                    options = [self._served_guesses(served, slot, use) or [()] for served in group]
                    for choice in islice(product(*options), _MAX_GUESSES):
                        yield _first_that_holds(part for guess in choice for part in guess)

    def _ancestors(self, terms: list[Term]) -> list[StepValue]:
        found: dict[StepValue, None] = {}
        for _ in range(_MAX_ANCESTRY):
            found.update(dict.fromkeys(values_in(*terms)))
            terms = [part for source in map(self._sources.of, found) if source for part in source.law]
        return list(found)

    def _served_guesses(self, served: Served, slot: Slot, use: StepValue) -> list[Guess]:
        subterm_changes: dict[Term, Term] = {}
        indices: dict[Var, Term] = {}
        for argument, index in zip(use.args, slot.source.instance.indices, strict=True):
            unsolved = (var for var in served.instance.variables if var not in indices)
            lines = ((var, slope_and_rest(substitute(argument, indices), var)) for var in unsolved)
            var, line = next(((var, line) for var, line in lines if line and abs(line[0]) == 1), (None, None))
            if var and line:
                indices[var] = collected((index - line[1]) * line[0])
            elif argument.free_variables or any(values_in(argument)):
                subterm_changes[argument] = index
        for var, (low, _) in zip(
            served.instance.variables, self._routing.solver.ends(served.instance), strict=True
        ):
            indices = {
                known: substitute(value, {var: indices.get(var, low)}) for known, value in indices.items()
            }
            indices.setdefault(var, substitute(low, indices))

        def moved(term: Term) -> Term:
            return folded(substitute(replaced(term, subterm_changes), indices))

        guesses = []
        for field in served.terms(served.handler.fields.values()):
            for guess in self._within(compiled(served, field), _sort(slot.source), served):
                parts = [(moved(guard), moved(value)) for guard, value in _where(served.when, guess)]
                own = all(
                    v.role != Role.INDEX or v in slot.source.instance.indices
                    for p in parts
                    for t in p
                    for v in t.free_variables
                )
                guesses += [tuple((g, v) for g, v in parts if isinstance(v, StepValue))] if own else []
        return list(_unique(guesses))

    def _nearby(self, slot: Slot) -> Iterator[StepValue]:
        """For a value that only the objective names: what B's objective names, and what is bound or alike."""
        reduced = self._routing.reduced
        judged = values_in(*(coordinate.term for coordinate in coordinates(reduced)))
        yield from (
            value
            for value in judged
            if not any(v.role in (Role.BOUND, Role.INDEX) for v in value.free_variables)
        )
        instances = list(slot.served.bound.values()) if slot.served else []
        for name in reduced.paradigm.steps:
            instance = reduced.instance(name)
            if len(instance.indices) == len(slot.source.instance.indices):
                instances.append(replace(instance, indices=slot.source.instance.indices))
        for instance in instances:
            body = reduced.paradigm.steps[instance.step].body
            yield from (instance.value(introduced(line)[0]) for line in body if isinstance(line, Random))
        if slot.served:
            yield from (
                slot.served.private.value(introduced(line)[0]) for line in slot.served.handler.privates
            )

    def _ways(self, slot: Slot, guard: Term, value: StepValue) -> Iterator[Partner]:
        theirs = self._sources.of(value)
        assert theirs
        statements = type(slot.source.statement), type(theirs.statement)
        yield from (Partner(kind, guard, value) for kind in _KINDS.get(statements, ()))
        served = slot.served
        if statements == (Coin, Uniform) and served:  # an event that the handler tests of a uniform coin
            for test in subterms(*served.terms(served.handler.fields.values())):
                if isinstance(test, Op) and test.op in COMPARISONS and test.args[0] == value:
                    mark = test.args[1] - 1 if test.op in ("<", ">=") else test.args[1]
                    kinds = ("at", "not at") if test.op in ("==", "!=") else ("up to", "not up to")
                    yield from (Partner(kind, guard, value, mark) for kind in kinds)


def _sort(source: Source) -> Type | None:
    """Draws of one sort can be partners, and so can any two coins."""
    return source.values[0].type if isinstance(source.statement, Draw) else None


def _unique(guesses: Iterable[Guess]) -> Iterator[Guess]:
    seen = set()
    for guess in guesses:
        if guess not in seen:
            seen.add(guess)
            yield guess


def _where(condition: Term, guess: Guess) -> Guess:
    return tuple((conjunction(condition, guard), value) for guard, value in guess)


def _first_that_holds(parts: Iterable[tuple[Term, StepValue]]) -> Guess:
    listed = list(parts)
    earlier = (disjunction(*(guard for guard, _ in listed[:n])) for n in range(len(listed)))
    return tuple(
        (conjunction(negation(taken), guard), value)
        for taken, (guard, value) in zip(earlier, listed, strict=True)
    )
