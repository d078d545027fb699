"""A theory as written to its catalog: every name is looked up and every term typed.

The order of declarations means nothing.
"""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any, TypeVar, cast

from porcheck.kernel.located import Located
from porcheck.kernel.terms import Var
from porcheck.language.complexity import World
from porcheck.language.declarations import Assumption, Attribute, Claim, Function, Schedule
from porcheck.language.errors import InputError
from porcheck.language.hiding_errors import check_hiding
from porcheck.language.limits import make_room_for_depth
from porcheck.language.loader import is_bundled
from porcheck.language.paradigms import Paradigm, Task, Use
from porcheck.language.reductions import Reduction
from porcheck.language.resolve_claims import add_functions, resolve_assumption, resolve_claim
from porcheck.language.resolve_complexity import resolve_complexity, resolve_world
from porcheck.language.resolve_paradigms import resolve_paradigm, resolve_tasks
from porcheck.language.resolve_reductions import resolve_reduction
from porcheck.language.scopes import BUILT_IN, Scope
from porcheck.language.theory import Catalog, Checkable, Declaration, Theory, key_of

_Statement = TypeVar("_Statement", bound=Checkable)


def resolve(theory: Theory) -> Catalog:
    make_room_for_depth()
    check_hiding(theory.closure(), hiders(everything := [d for part in theory.closure() for d in part]))
    written = with_bundled_names_hidden(everything)
    _check_names(written)
    catalog = Catalog()
    resolved: dict[int, Declaration] = {}
    for d in written:
        if isinstance(d, Attribute):
            Scope(catalog).declare(Var(d.name, d.type, span=d.span))  # It refuses a type that is for claims.
            catalog.attributes[d.name] = d
        elif isinstance(d, Schedule):
            catalog.schedules[d.name] = d
        elif isinstance(d, Task):
            catalog.tasks[d.name] = d
    add_functions((d for d in written if isinstance(d, Function)), catalog)
    resolve_tasks(catalog)
    paradigms = {d.name: d for d in written if isinstance(d, Paradigm)}
    for d in written:
        if isinstance(d, Paradigm):
            resolved[id(d)] = catalog.paradigms[d.name] = resolve_paradigm(d, paradigms, catalog)
        elif isinstance(d, Assumption):
            resolved[id(d)] = catalog.assumptions[d.name] = resolve_assumption(d, catalog)
        elif isinstance(d, World):
            resolved[id(d)] = catalog.worlds[d.name] = resolve_world(d, catalog)
    for d in written:
        if isinstance(d, Checkable) and not isinstance(d, Paradigm):
            resolved[id(d)] = catalog.statements[d.name] = resolve_statement(d, catalog)
    final = {id(first): resolved.get(id(d), d) for first, d in zip(everything, written, strict=True)}
    catalog.own.extend(final[id(d)] for d in theory.declarations)
    return catalog


def resolve_statement(statement: _Statement, catalog: Catalog) -> _Statement:
    """Resolve anything but a paradigm that gets a verdict against a catalog, which it does not join."""
    resolved: Checkable
    match statement:
        case Reduction():
            resolved = resolve_reduction(statement, catalog)
        case Claim():
            resolved = resolve_claim(statement, catalog)
        case Paradigm():
            raise TypeError("a paradigm is resolved with its theory")
        case _:
            resolved = resolve_complexity(statement, catalog)
    return cast(_Statement, resolved)


def hiders(written: list[Declaration]) -> dict[tuple[str, str], Declaration]:
    growing = (d for d in written if d.span and is_bundled(d.span) and Path(d.span.file).stem != "canonical")
    keys = set(map(key_of, growing))
    return {key_of(d): d for d in written if key_of(d) in keys and not is_bundled(d.span)}


def with_bundled_names_hidden(written: list[Declaration]) -> list[Declaration]:
    """Bundled theories grow, so a name that the user declares too becomes `bundled_NAME` in all of them."""
    hidden = set(hiders(written))

    def renamed(part: Any) -> Any:
        if isinstance(part, Located):
            part = replace(part, **{f.name: renamed(getattr(part, f.name)) for f in fields(part)})
            uses = {("paradigm", part.name), ("world", part.name)} if isinstance(part, Use) else set()
            names = {key_of(part)} if isinstance(part, Declaration) else uses
            return replace(part, name=f"bundled_{part.name}") if names & hidden else part
        if type(part) is str and ("value", part) in hidden:
            return f"bundled_{part}"
        return tuple(map(renamed, part)) if type(part) is tuple else part

    return [renamed(d) if hidden and is_bundled(d.span) else d for d in written]


def _check_names(declarations: list[Declaration]) -> None:
    first: dict[tuple[str, str], Declaration] = {}
    for declaration in declarations:
        namespace, name = key_of(declaration)
        if namespace == "value" and name in BUILT_IN:
            raise InputError(f"`{name}` is built in", declaration.span, "choose another name")
        if earlier := first.get((namespace, name)):
            place = f" at {earlier.span}" if earlier.span else ""
            raise InputError(f"`{name}` is already declared{place}", declaration.span)
        first[namespace, name] = declaration
