"""Marks for the formulas that have none. The types are guesses, and no verdict rests on them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from porcheck.kernel.located import Span
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import ONE, Call, Item, Number, Op, Over, Term, Var, substitute, subterms
from porcheck.language.declarations import Claim, sorted_unknowns
from porcheck.language.errors import InputError
from porcheck.language.paradigms import Unknown
from porcheck.language.printer import unknown_text
from porcheck.language.resolve_claims import resolve_claim
from porcheck.language.term_printer import term_text
from porcheck.language.theory import Catalog
from porcheck.latex.document import Formula, formulas
from porcheck.latex.macros import LimitError
from porcheck.latex.marks import Mark
from porcheck.latex.names import Names
from porcheck.latex.paper import marked_claim, relations
from porcheck.latex.ranges import INFINITY
from porcheck.latex.tokens import text_of

_Ends = tuple[Term, Term]


@dataclass(frozen=True)
class Suggestion:
    """`span` is where the formula opens."""

    span: Span
    name: str
    parameters: tuple[Unknown, ...]
    steps: tuple[str, ...]

    @property
    def mark(self) -> str:
        return f"% claim {self.name}({', '.join(map(unknown_text, self.parameters))})"


def suggestions(path: Path) -> list[Suggestion]:
    """One for each formula that can be read, unless it only compares letters and numbers, as `x > 0` does."""
    found: list[tuple[Formula, tuple[Unknown, ...], tuple[str, ...]]] = []
    taken = set()
    for formula in formulas(path, unmarked=True):
        if formula.mark:
            taken.add(formula.mark.claim.name)
            continue
        try:
            found += _read(formula)
        except LimitError:
            raise
        except InputError:
            continue
    return [Suggestion(f.opener.span, _new_name(f, taken), unknowns, steps) for f, unknowns, steps in found]


def _read(formula: Formula) -> Iterator[tuple[Formula, tuple[Unknown, ...], tuple[str, ...]]]:
    """The second reading knows the sequences and vectors that the first has found."""
    unknowns: tuple[Unknown, ...] = ()
    for _ in range(2):
        known = {u.name: u for u in unknowns if u.shape or u.type == Type.VECTOR}
        links = relations(formula.opener, formula.tokens, formula.macros, Names("", known, is_open=True))
        unknowns = _Guess().of(links)
    if any(side.children for link in links for side in link.children):
        parameters, families = sorted_unknowns(unknowns)
        claim = marked_claim(Mark(Claim("", parameters, (), ONE, families)), formula)
        resolve_claim(claim, Catalog())
        yield formula, unknowns, tuple(step.text for step in claim.read_as)


def _new_name(formula: Formula, taken: set[str]) -> str:
    label = re.search(r"\\label\{(?:\w+:)?([A-Za-z][\w:-]*)\}", text_of(formula.tokens), re.ASCII)
    name = stem = re.sub(r"\W", "_", label[1]) if label else f"line_{formula.opener.span.line}"
    number = 1
    while name in taken:
        name = f"{stem}_{(number := number + 1)}"
    taken.add(name)
    return name


@dataclass
class _Guess:
    types: dict[str, Type] = field(default_factory=dict)
    shapes: dict[str, list[_Ends]] = field(default_factory=dict)

    def of(self, links: list[Term]) -> tuple[Unknown, ...]:
        for link in links:
            self._visit(link, {})
        names = (name for name in self.types if name not in ("pi", INFINITY.name))
        unknowns = (Unknown(name, self.types[name], tuple(self.shapes.get(name, ()))) for name in names)
        return tuple(sorted(unknowns, key=lambda unknown: bool(unknown.shape)))

    def _visit(self, term: Term, ranges: Mapping[Var, _Ends], sort: Type = Type.REAL) -> None:
        """`sort` is the type that this place suggests for a name."""
        parts = [(child, sort) for child in term.children]
        match term:
            case Var(name) | Item(name) if term not in ranges:
                is_meant = sort != Type.RANDOM or name[0].isupper()
                if (self.types.setdefault(name, Type.REAL) == Type.REAL and is_meant) or sort == Type.NAT:
                    self.types[name] = sort
                parts = [(index, Type.NAT) for index in term.children]
                if parts:
                    self._widen(name, [_extent(index, ranges) for index in term.children])
            case Over(op, var, low, high, body):
                self._visit(body, {**ranges, var: (_extent(low, ranges)[0], _extent(high, ranges)[1])}, sort)
                parts = [(end, Type.REAL if op == "integral" else Type.NAT) for end in (low, high)]
            case Call(name) if name in _ARGUMENT_TYPES:
                parts = [(child, _ARGUMENT_TYPES[name]) for child in term.children]
            case Op("*" | "/" as op, (left, right)) if sort == Type.VECTOR:
                parts = (
                    [(left, Type.REAL), (right, sort)] if op == "*" else [(left, sort), (right, Type.REAL)]
                )
        for child, wanted in parts:
            self._visit(child, ranges, wanted)

    def _widen(self, name: str, extents: list[_Ends]) -> None:
        """The least number for the first end, and for the last the one that looks largest."""
        self.shapes[name] = [
            (
                min(low, other_low, key=lambda end: end.value if isinstance(end, Number) else 2),
                max(high, other_high, key=_apparent_size),
            )
            for (low, high), (other_low, other_high) in zip(
                extents, self.shapes.get(name, extents), strict=False
            )
        ]


_ARGUMENT_TYPES = {
    **dict.fromkeys(("dot", "norm"), Type.VECTOR),
    **dict.fromkeys(("expect", "variance", "probability"), Type.RANDOM),
    **dict.fromkeys(("factorial", "binomial"), Type.NAT),
}


def _extent(index: Term, ranges: Mapping[Var, _Ends]) -> _Ends:
    low, high = (substitute(index, {var: ends[side] for var, ends in ranges.items()}) for side in (0, 1))
    match low:
        case Op("+" | "-" as op, (Number(a), Number(b))):
            low = Number(a + b if op == "+" else a - b)
    return low, INFINITY if INFINITY in subterms(high) else high


def _apparent_size(end: Term) -> tuple[bool, bool, int]:
    text = term_text(end)
    return end == INFINITY, not isinstance(end, Number), text.count("+") - text.count("-")
