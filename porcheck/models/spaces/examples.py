"""Exact values for an unrolling's unknowns: as a model, and in the user's names."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from porcheck.kernel.operators import Type
from porcheck.kernel.terms import FALSE, ZERO, Item, Number, Op, Role, Term, Var, as_term, substitute
from porcheck.language.paradigms import Unknown
from porcheck.language.term_printer import term_text
from porcheck.language.theory import Catalog
from porcheck.meaning.goals import total
from porcheck.meaning.model import Model
from porcheck.meaning.spaces import outcome
from porcheck.models.points.tables import Interpretation
from porcheck.models.spaces.unrolling import PLACE, Index, Unrolling, worked_out

_MAX_DENOMINATOR = 100  # from here on, a decimal reads better


def at_first_outcome(term: Term) -> Term:
    """The outcomes have no order, so a condition that fails at one may as well fail at the first."""
    return substitute(term, {x: outcome(0) for x in term.free_variables if x.type == Type.OUTCOME})


class Example:
    """`variables` are the parameters and the free indices. An unknown with no value is 0."""

    def __init__(
        self, unrolling: Unrolling, values: Mapping[Var, Term], variables: Sequence[Var], catalog: Catalog
    ) -> None:
        self._unrolling, self._values, self._variables = unrolling, {**values, **unrolling.pins}, variables
        self._catalog, self._layout = catalog, unrolling.layout

    def _value(self, term: Term, kept: Sequence[Term] = ()) -> Term:
        if isinstance(term, Var) and term not in kept:
            return self._values.get(term, FALSE if term.type == Type.BOOL else ZERO)
        if isinstance(term, Op):
            return worked_out(term.op, *(self._value(arg, kept) for arg in term.args))
        return term

    @cached_property
    def model(self) -> dict[str, Any]:
        """As `meaning.model` reads it."""
        unrolling = self._unrolling
        names = (x for var in self._variables for x in unrolling.space.coordinates(var))
        symbols: list[object] = [(x, (), total(self._value(x))) for x in names]
        symbols += [(f, (), total(self._value(body, f.args))) for f, body in unrolling.functions.values()]
        symbols += [table for family in unrolling.families.values() for table in self._tables(family)]
        weights = tuple(map(self._value, unrolling.weights))
        return {"symbols": tuple(symbols), "dimension": self._layout.dimension, "outcomes": weights}

    def _tables(self, family: Unknown) -> Iterator[object]:
        unrolling, name = self._unrolling, family.name
        count = {Type.VECTOR: self._layout.dimension, Type.RANDOM: len(unrolling.weights)}.get(family.type)
        variables = (PLACE, Var("second", Type.INT))[: len(family.shape)]
        for number in range(count or 1):
            head = Item(f"{name}#{number}", Type.REAL) if count else Item(name, family.type)
            rows = tuple(
                (tuple(map(as_term, index)), total(self._value(unrolling.member_at(name, index, number))))
                for index in unrolling.indices(name)
            )
            tail = total(self._value(unrolling.member_at(name, None, number), variables))
            yield Item(head.name, head.type, variables, Role.PARAMETER), rows, tail

    @cached_property
    def _checked(self) -> Model:
        return Model(self.model, self._catalog)

    def closed(self, term: Term) -> Term:
        return self._checked.term(at_first_outcome(term))

    def vector_text(self, vector: Term) -> str:
        parts = self._checked.space.coordinates(vector)
        return f"({', '.join(self._text(self.closed(part)) for part in parts)})"

    @property
    def first_outcome(self) -> str:
        """Words for the outcome at which a random condition fails."""
        if len(self._unrolling.weights) == 1:
            return ""
        return "where each has its first value, " if self._layout.apart else "in the first outcome, "

    def texts(self) -> Iterator[tuple[str, str]]:
        unrolling = self._unrolling
        own = [x for x in self._variables if x.role == Role.PARAMETER]
        yield from map(self._variable, own)
        if not self._layout.apart and any(f.type == Type.RANDOM for f in unrolling.families.values()):
            yield "outcomes", f"[{', '.join(map(self._text, unrolling.weights))}]"
        for family in unrolling.families.values():
            yield family.name, self._listing(family, ())
        for head, body in unrolling.functions.values():
            name, _, axis = head.name.partition("#")
            label = f"{name}({', '.join(map(term_text, head.args))})" if head.args else name
            is_part = axis and self._layout.dimension > 1
            formula = term_text(self._value(body, head.args))
            yield f"coordinate {int(axis) + 1} of {label}" if is_part else label, formula
        yield from (self._variable(x) for x in self._variables if x not in own)

    def _variable(self, var: Var) -> tuple[str, str]:
        text = ", ".join(map(self._text, self._unrolling.space.coordinates(var)))
        return var.name, f"({text})" if var.type == Type.VECTOR else text

    def _listing(self, family: Unknown, index: Index) -> str:
        if len(index) == len(family.shape):
            return self._member(family, index)
        places = self._unrolling.ranges[family.name][len(index)]
        texts = [self._listing(family, (*index, place)) for place in places]
        last = self._unrolling.whole_ranges[family.name][len(index)][1]
        if places.stop <= last:
            tail = self._member(family, None)
            tail = tail if len(index) + 1 == len(family.shape) else f"all {tail}"
            formula = self._value(self._unrolling.member(family.name, None, 0), [PLACE])
            if formula.free_variables:
                first = (substitute(formula, {PLACE: as_term(places.stop + n)}) for n in range(2))
                general = term_text(substitute(formula, {PLACE: Var("index")}))
                texts += [*map(self._text, first), "...", general, "..."]
            else:
                texts += [tail, tail, "..."] if last == math.inf else [tail, "...", tail]
        return f"[{', '.join(texts)}]"

    def _member(self, family: Unknown, index: Index | None) -> str:
        def parts(count: int, member: Callable[[str, Index | None, int], Term]) -> list[str]:
            return [self._text(member(family.name, index, number)) for number in range(count)]

        unrolling = self._unrolling
        if family.type == Type.VECTOR:
            return f"({', '.join(parts(self._layout.dimension, unrolling.member))})"
        if family.type != Type.RANDOM or index is None:
            return parts(1, unrolling.member)[0]
        if not self._layout.apart:
            return f"{{{', '.join(parts(len(unrolling.weights), unrolling.member_at))}}}"
        law: dict[str, Term] = {}
        masses = unrolling.law_of((family.name, index))
        for value, mass in zip(parts(len(masses), unrolling.member), masses, strict=True):
            law[value] = law.get(value, ZERO) + mass
        return f"{{{', '.join(f'{value}: {self._text(mass)}' for value, mass in law.items())}}}"

    def _text(self, term: Term) -> str:
        value = self._value(term)
        is_short = isinstance(value, Number) and value.value.denominator <= _MAX_DENOMINATOR
        return str(value.value) if is_short and isinstance(value, Number) else term_text(value)


Point = Interpretation | Example
