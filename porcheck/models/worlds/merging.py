"""A hint with as few tasks and hypotheses as its tables allow.

z3 gives each of a hundred unknown tasks a member of its own, where two would do. A small world is quicker to
replay and to check against the assumptions, and easier to read.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from porcheck.kernel.operators import Type
from porcheck.language.values import Element, Hint, Table, Value

_Name = TypeVar("_Name")
_Profile = dict[tuple[str, tuple[Value | None, ...]], Value]  # the entries at a member; None marks its place


def elements_of(hint: Hint) -> Iterator[Element]:
    values: list[Value | None] = [*hint.parameters.values(), hint.hypothesis]
    for table in (*hint.environment.values(), *hint.run.values(), *hint.tables.values()):
        values += [value for key, result in table.items() for value in (*key, result)]
    return (value for value in values if isinstance(value, Element))


def merged(hint: Hint) -> Hint:
    """It may break a condition that tells members apart, so the hint itself is still worth trying."""
    for kind in (Type.TASK, Type.HYPOTHESIS):
        hint = _renamed(hint, _merging(hint, kind))
    return hint


def _merging(hint: Hint, kind: Type) -> dict[Value, Value]:
    """Each member joins the first group with which it shares no entry and disagrees on none."""
    profiles: dict[Value, _Profile] = defaultdict(dict)
    beside: dict[Value, set[Value]] = defaultdict(set)
    for name, table in hint.tables.items():
        for key, value in table.items():
            for member in key:
                profiles[member][name, tuple(None if other == member else other for other in key)] = value
                beside[member].update(key)
    groups: list[tuple[set[Value], _Profile]] = []
    for member in sorted({element for element in elements_of(hint) if element.type == kind}):
        own = profiles[member]
        for members, profile in groups:
            if members.isdisjoint(beside[member]) and all(profile.get(at, own[at]) == own[at] for at in own):
                members.add(member)
                profile.update(own)
                break
        else:
            groups.append(({member}, own))
    return {member: Element(kind, number) for number, (members, _) in enumerate(groups) for member in members}


def _renamed(hint: Hint, names: Mapping[Value, Value]) -> Hint:
    def name(value: Value) -> Value:
        return names.get(value, value) if isinstance(value, Element) else value

    def tables(named: Mapping[_Name, Table]) -> dict[_Name, Table]:
        return {
            label: {tuple(map(name, key)): name(value) for key, value in table.items()}
            for label, table in named.items()
        }

    return replace(
        hint,
        parameters={label: name(value) for label, value in hint.parameters.items()},
        environment=tables(hint.environment),
        hypothesis=hint.hypothesis and name(hint.hypothesis),
        run=tables(hint.run),
        tables=tables(hint.tables),
    )
