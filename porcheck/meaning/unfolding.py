"""A paradigm as a reduction plays it: its arguments put in, its derived tasks run, and its runs repeated."""

from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace
from functools import cached_property, partial
from typing import Any

from porcheck.kernel.terms import OUTPUT, Call, Item, StepValue, Term, map_children, substitute
from porcheck.language.paradigms import Draw, Let, Loop, Paradigm, Range, Statement, Step, introduced
from porcheck.language.theory import Catalog
from porcheck.meaning.side import Side, instance_of, values_in

# Empty steps: one ends each run, where it outputs `h`, and the other comes last of all.
OUTPUTS, END = "#output", "#end"


class Transparent(Side):
    """A `let` gives way to its term, unless it may read itself. So does a pick, if `played` is set."""

    played: Callable[[StepValue], Term] | None = None

    def term(self, term: Term, at: Any = None, values: Any = None) -> Term:
        return self.seen_through(super().term(term, at, values))

    @cached_property
    def _lets(self) -> dict[tuple[str, str], Term]:
        lines = ((name, line) for name, step in self.paradigm.steps.items() for line in step.body)
        lets = {(name, line.var.name): line.value for name, line in lines if isinstance(line, Let)}
        reads = [{(v.step.rpartition(".")[2], v.name) for v in values_in(value)} for value in lets.values()]
        return {key: lets[key] for n, key in enumerate(lets) if reads[n].isdisjoint([*lets][n:])}

    def sees_through(self, step: str, line: Statement) -> bool:
        return isinstance(line, Let) and (step, line.var.name) in self._lets

    def seen_through(self, term: Term) -> Term:
        if not (self._lets or self.played):
            return term
        term = map_children(term, self.seen_through)
        if isinstance(term, StepValue) and (instance := instance_of(term)).party == self.party:
            if value := self._lets.get((instance.step, term.name)):
                return self.term(value, instance)
            if self.played and term.name in self.paradigm.steps[instance.step].picks:
                return self.played(term)
        return term


def unfolded(side: Side, catalog: Catalog, runs: Range | None = None, has_end: bool = False) -> Paradigm:
    """It has no parameters, and only a protocol and objectives. Those speak of the run `runs.var`."""

    def in_run(term: Term) -> Term:
        term = map_children(term, in_run)
        if runs and term == OUTPUT:
            return Item(OUTPUT.name, OUTPUT.type, (runs.var,), OUTPUT.role)
        return term.with_children((runs.var, *term.args)) if runs and isinstance(term, StepValue) else term

    def written_out(part: Step | Loop) -> Step | Loop:
        if isinstance(part, Loop):
            return replace(part, body=tuple(map(written_out, part.body)))
        return replace(part, body=tuple(new for line in part.body for new in _drawn(line, catalog)))

    parts = side.paradigm.protocol or (), side.paradigm.objectives
    protocol, objectives = _changed(parts, lambda term: in_run(Side.term(side, term)))
    protocol = tuple(map(written_out, protocol))
    protocol = (Loop(runs, (*protocol, Step(OUTPUTS))),) if runs else protocol
    return Paradigm(side.paradigm.name, protocol=(*protocol, *[Step(END)] * has_end), objectives=objectives)


def _drawn(line: Statement, catalog: Catalog) -> Iterator[Statement]:
    match line:
        case Draw(example, Call(name, args=args)) if task := catalog.tasks.get(name):
            own = (var for inner in task.body for var in introduced(inner))
            values = {var: replace(var, name=f"{var.name} behind {example[0].name}") for var in own}
            put_in = partial(substitute, values={**values, **dict(zip(task.parameters, args, strict=True))})
            for inner in _changed(task.body, put_in):
                yield from _drawn(inner, catalog)
            yield from map(Let, example, map(put_in, task.example))
        case _:
            yield line


def _changed(value: Any, change: Callable[[Term], Term]) -> Any:
    if isinstance(value, Term):
        return change(value)
    if isinstance(value, tuple):
        return tuple(_changed(part, change) for part in value)
    if not is_dataclass(value) or isinstance(value, type):
        return value
    parts = {f.name: _changed(getattr(value, f.name), change) for f in fields(value) if f.compare}
    return replace(value, **parts)
