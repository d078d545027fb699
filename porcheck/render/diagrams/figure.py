"""A Hasse diagram's boxes, lines, labels and legend, before any format or position."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from textwrap import wrap

import networkx as nx

from porcheck.language.paradigms import Use
from porcheck.language.printer import use_text
from porcheck.preorder.graph import Barrier
from porcheck.preorder.hasse import Arrow, Hasse, Node
from porcheck.render.phrases import (
    UNBROKEN,
    Maps,
    barrier_scope,
    conditions_text,
    overhead_text,
    payment,
    provisos,
    relation_text,
    unbroken_in_brackets,
)
from porcheck.render.terminal import printable

_SYMBOLS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "*": "·", " - ": " − "}
_LABEL_WIDTH, _RELATION_WIDTH = 32, 44  # characters
_MAX_NOTES = 4
_ALL_GIVEN = "Everything is given"


class Kind(StrEnum):
    EXACT = "exact"
    AFFINE = "affine"
    OBSTRUCTION = "obstruction"


@dataclass(frozen=True)
class Style:
    """Weight, dashes and the head tell the kinds apart, so a diagram needs no colour."""

    kind: Kind
    conditional: bool = False
    pays: bool = False  # in confidence: the head is hollow

    @property
    def width(self) -> float:
        return {Kind.EXACT: 0.8, Kind.AFFINE: 2.2, Kind.OBSTRUCTION: 1.0}[self.kind]

    @property
    def dashes(self) -> tuple[float, ...]:
        return (1.0, 2.2) if self.kind == Kind.OBSTRUCTION else (4.5, 3.0) if self.conditional else ()


@dataclass(frozen=True)
class Box:
    name: str
    lines: tuple[str, ...]
    notes: tuple[str, ...]
    merged: bool


@dataclass(frozen=True)
class Line:
    """From the box of B to the box of A, for `B <= A`. It is `upward` unless A must be drawn below."""

    name: str
    source: str
    target: str
    style: Style
    label: tuple[str, ...]
    upward: bool


@dataclass(frozen=True)
class Figure:
    boxes: tuple[Box, ...]
    lines: tuple[Line, ...]
    remarks: tuple[str, ...]

    @property
    def provisos(self) -> tuple[str, ...]:
        return tuple(remark for remark in self.remarks if remark.startswith(_ALL_GIVEN))


_MEANINGS = {
    Style(Kind.EXACT): "exact reduction, from the easier paradigm to the harder",
    Style(Kind.AFFINE): "affine reduction: at (a, b), a budget M becomes a·M + b",
    Style(Kind.EXACT, conditional=True): "conditional reduction: holds as its label says",
    Style(Kind.EXACT, pays=True): (
        "pays in confidence: the solver's failure probability delta becomes the label's, or an expectation"
    ),
    Style(Kind.OBSTRUCTION): (
        "obstruction: no reduction this way at the label's overhead and delta, "
        "if its embedding stays in the world"
    ),
}


def legend(lines: Iterable[Line]) -> list[tuple[Style, str]]:
    """A sample and a meaning for each weight and each pattern that these lines use."""
    styles = {line.style for line in lines}
    used = {Style(s.kind) for s in styles} | {Style(Kind.EXACT, True) for s in styles if s.conditional}
    used |= {Style(Kind.EXACT, pays=True) for s in styles if s.pays}
    return [(style, meaning) for style, meaning in _MEANINGS.items() if style in used]


def symbols(text: str) -> str:
    return printable(re.sub("|".join(map(re.escape, _SYMBOLS)), lambda match: _SYMBOLS[match[0]], text))


def without_symbols(text: str) -> str:
    plain = {symbol: written for written, symbol in _SYMBOLS.items()}
    return re.sub("|".join(plain), lambda match: plain[match[0]], text)


def style_of(link: Arrow | Barrier) -> Style:
    if not isinstance(link, Arrow):
        return Style(Kind.OBSTRUCTION)
    return Style(Kind.EXACT if link.chain.exact else Kind.AFFINE, link.conditional, link.chain.pays)


def homes(hasse: Hasse) -> dict[str, Node]:
    return {use.name: node for node in hasse.nodes for use in node.members}


def figure(hasse: Hasse) -> Figure:
    lines = tuple(_lines(hasse))
    text = " ".join(word for line in lines for word in line.label)
    remarks = [
        (any(len(node.exact) > 1 for node in hasse.nodes) or "≡" in text, "≡ exactly equivalent"),
        (any(node.affine for node in hasse.nodes) or "≈" in text, "≈ equivalent up to an affine overhead"),
        (
            any(node.affine for node in hasse.nodes),
            "An edge is about the first name in a box, unless it says otherwise.",
        ),
        (bool(hasse.given), symbols(f"{_ALL_GIVEN} {conditions_text(hasse.given)}.")),
    ]
    return Figure(tuple(map(_box, hasse.nodes)), lines, tuple(remark for used, remark in remarks if used))


def names_only(whole: Figure) -> Figure:
    """Without parameters, labels, or the lines that are no more than a label."""
    boxes = (
        replace(box, lines=tuple(re.sub(r"\([^≡≈]*\)", "", line) for line in box.lines), notes=())
        for box in whole.boxes
    )
    lines = (replace(line, label=()) for line in whole.lines if line.source != line.target)
    return Figure(tuple(boxes), tuple(lines), whole.remarks)


def _box(node: Node) -> Box:
    members = [
        use_text(node.exact[0]),
        *(f"≡ {use_text(use)}" for use in node.exact[1:]),
        *(f"≈ {use_text(use)}" for use in node.affine),
    ]
    lines = [" ".join(members)] if len(" ".join(members)) <= _LABEL_WIDTH else members
    costly = [chain for chain in node.inner if node.affine and not chain.exact]
    notes = [f"{relation_text(c.reduced, c.solver)} at {overhead_text(c.overhead)}" for c in costly]
    if len(notes) > _MAX_NOTES:
        notes[_MAX_NOTES - 1 :] = [f"and {len(notes) - _MAX_NOTES + 1} more with an overhead"]
    return Box(node.name, tuple(map(symbols, lines)), tuple(map(symbols, notes)), len(members) > 1)


def _lines(hasse: Hasse) -> Iterator[Line]:
    """Where lines form a cycle, those that always hold, and cheaply, decide which end is above."""
    home = homes(hasse)
    order = nx.DiGraph()
    order.add_nodes_from(node.name for node in hasse.nodes)
    arrows = sorted(hasse.arrows, key=lambda arrow: (arrow.conditional, not arrow.chain.exact))
    links: list[Arrow | Barrier] = [*arrows, *hasse.barriers]
    for link in links:
        ends = link.chain if isinstance(link, Arrow) else link
        source, target = home[ends.reduced.name], home[ends.solver.name]
        if isinstance(link, Arrow):
            upward = not nx.has_path(order, target.name, source.name)
            name, label = link.chain.names[0], _arrow_label(link, source, target, upward)
        else:
            upward = nx.has_path(order, source.name, target.name)
            name, label = link.name, [relation_text(link.reduced, link.solver), *barrier_scope(link)]
        order.add_edge(*((source.name, target.name) if upward else (target.name, source.name)))
        wrapped = tuple(line for part in label for line in _wrapped(symbols(part)))
        yield Line(name, source.name, target.name, style_of(link), wrapped, upward)


def _wrapped(text: str) -> Iterator[str]:
    width = _LABEL_WIDTH if text.startswith(("given", "assuming")) else _RELATION_WIDTH
    lines = wrap(unbroken_in_brackets(text), width, break_long_words=False, break_on_hyphens=False)
    return (line.replace(UNBROKEN, " ") for line in lines)


def _arrow_label(arrow: Arrow, source: Node, target: Node, upward: bool) -> list[str]:
    chain, converse = arrow.chain, arrow.converse
    named = [
        use for use, node in ((chain.reduced, source), (chain.solver, target)) if _needs_naming(use, node)
    ]
    if len(named) == 2 or source is target:
        label = [relation_text(chain.reduced, chain.solver)]
    else:
        label = [f"for {use_text(use)}" for use in named]
    label += [] if chain.exact else ["at " * bool(label) + overhead_text(chain.overhead)]
    label += payment(chain)
    label += provisos((*chain.extra, *Maps.of(chain).within), chain.assumes, chain.narrowed)
    if converse and source is not target and (arrow.conditional or not upward):
        label.append(f"({'≡' if chain.exact and converse.exact else '≈'} in this case)")
    return label


def _needs_naming(use: Use, node: Node) -> bool:
    """An edge without a name is about the first member of its box, at the arguments shown there."""
    first = node.exact[0]
    return use != first and not (use in node.exact and not use.args and not first.args)
