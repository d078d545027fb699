"""Reductions that a program put together, as a person would write them.

What gets checked is what is parsed back from the text, so the source that a user pastes is the one proved.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from porcheck.check.algebra import Map, fresh, simplified, variables_of
from porcheck.check.conditions import Values
from porcheck.kernel.terms import (
    Field,
    Item,
    Over,
    Role,
    StepValue,
    Term,
    Var,
    map_children,
    substitute,
    subterms,
)
from porcheck.language.errors import InputError
from porcheck.language.paradigms import Assignment, Coin, Draw, Random, Show, Uniform, introduced, terms_of
from porcheck.language.parser import parse_declarations
from porcheck.language.printer import declaration_text
from porcheck.language.reductions import Answer, Binding, Handler, Reduction
from porcheck.language.resolve import resolve_statement
from porcheck.language.theory import Catalog
from porcheck.preorder.questions import top_level_names


@dataclass(frozen=True)
class Source:
    text: str
    reduction: Reduction


def source_text(reduction: Reduction, catalog: Catalog) -> str:
    return declaration_text(_Writer(reduction, catalog).written())


def written_out(reduction: Reduction, catalog: Catalog) -> list[Handler]:
    """Every handler, those that stand for a namesake too."""
    return [_Writer(reduction, catalog).handler(handler) for handler in reduction.handlers]


def source_of(reduction: Reduction, catalog: Catalog) -> Source | None:
    """None if the language cannot say it. The terms given are resolved ones."""
    text = source_text(reduction, catalog)
    try:
        (parsed,) = parse_declarations(text, "<found>")
        assert isinstance(parsed, Reduction)
        return Source(text, resolve_statement(parsed, catalog))
    except InputError:
        return None


def name_for(reduced: str, solver: str, catalog: Catalog, converse: bool = False) -> str:
    """A name that the theory does not have yet, such as `sup_to_meta`. A converse's differs from it."""
    name = f"{reduced}_to_{solver}".lower() + "_back" * (converse and reduced.lower() == solver.lower())
    return fresh(Var(name), set(catalog.statements)).name


def with_terms(line: Random, change: Callable[[Term], Term]) -> Random:
    match line:
        case Draw():
            return Draw(variables_of(*map(change, line.vars)), change(line.source))
        case Coin():
            return Coin(variables_of(change(line.var))[0], change(line.probability))
        case Uniform():
            return Uniform(variables_of(change(line.var))[0], change(line.low), change(line.high))


class _Writer:
    """Leaves out what the language fills in, and gives every local a name of its own."""

    def __init__(self, reduction: Reduction, catalog: Catalog) -> None:
        self._reduction = reduction
        self._reduced, self._solver = (
            catalog.paradigms[u.name] for u in (reduction.reduced, reduction.solver)
        )
        self._taken = top_level_names(catalog) | {var.name for var in reduction.parameters}
        for paradigm in (self._reduced, self._solver):
            self._taken |= {*paradigm.unknowns, *paradigm.thresholds}

    def written(self) -> Reduction:
        reduction = self._reduction
        handlers = [self.handler(handler) for handler in reduction.handlers]
        return replace(
            reduction,
            given=tuple(_tidy(term, {}, self._taken) for term in reduction.given),
            embed=self._map(reduction.embed),
            handlers=tuple(handler for handler in handlers if not self._is_namesake(handler)),
            output=reduction.output and _tidy(reduction.output, {}, self._taken),
            threshold=self._map(reduction.threshold),
        )

    def _map(self, assignments: Map) -> Map:
        written = []
        for assignment in assignments:
            value = assignment.value
            own = isinstance(value, Var | Item) and value.role in (Role.UNKNOWN, Role.THRESHOLD)
            if not (
                own and getattr(value, "name", "") == assignment.name and value.children == assignment.indices
            ):
                taken = set(self._taken)
                names: Values = {var: fresh(var, taken) for var in variables_of(*assignment.indices)}
                written.append(Assignment(assignment.name, _tidy(value, names, taken), tuple(names.values())))
        return tuple(written)

    def _is_namesake(self, handler: Handler) -> bool:
        plain = (Binding(handler.step, handler.indices),)
        return handler.bindings == plain and not handler.body and handler.when is None

    def handler(self, handler: Handler) -> Handler:
        taken = self._taken | {*self._solver.steps, *self._solver.steps[handler.step].choices}
        own = (*handler.indices, *(var for line in handler.privates for var in introduced(line)))
        names = {var: fresh(var, taken) for var in own}
        aliases = {b.alias: fresh(Var(b.step[0].lower()), taken).name for b in handler.bindings}

        def local(term: Term) -> Term:
            if isinstance(term, Field):
                return replace(term, binding=aliases[term.binding])
            if isinstance(term, StepValue) and (term.step, term.args) == (handler.step, handler.indices):
                return Var(term.name, term.type, Role.LOCAL)
            return map_children(term, local)

        def change(term: Term) -> Term:
            return _tidy(local(term), names, taken)

        fields = [
            Assignment(name, change(value))
            for name, value in handler.fields.items()
            if not self._is_default(handler, name, value)
        ]
        answers = [
            Answer(aliases[a.binding], a.name, change(a.value))
            for a in handler.answers
            if a.value != StepValue(a.name, a.value.type, handler.indices, handler.step)
        ]
        privates = [with_terms(line, change) for line in handler.privates]
        terms = (
            *(f.value for f in fields),
            *(a.value for a in answers),
            *(t for p in privates for t in terms_of(p)),
        )
        used = {part.binding for part in subterms(*terms) if isinstance(part, Field)} | {
            a.binding for a in answers
        }
        bindings = (
            Binding(
                b.step,
                b.indices and tuple(map(change, b.indices)),
                aliases[b.alias] * (aliases[b.alias] in used),
            )
            for b in handler.bindings
        )
        return Handler(
            handler.step,
            tuple(names[var] for var in handler.indices),
            handler.when and change(handler.when),
            tuple(bindings),
            (*privates, *answers, *([Show(tuple(fields))] if fields else [])),
        )

    def _is_default(self, handler: Handler, name: str, value: Term) -> bool:
        showing = (b.alias for b in handler.bindings if name in self._reduced.steps[b.step].fields)
        return isinstance(value, Field) and (value.name, value.binding) == (name, next(showing, None))


def _tidy(term: Term, names: Values, taken: set[str]) -> Term:
    return _with_own_binders(simplified(substitute(term, names)), taken)


def _with_own_binders(term: Term, taken: set[str]) -> Term:
    if isinstance(term, Over):
        taken = set(taken)
        var = fresh(term.var, taken)
        term = Over(term.op, var, term.low, term.high, term.at(var))
    return map_children(term, lambda child: _with_own_binders(child, taken))
