"""Positions for a figure. Graphviz places each connected part; the parts and the legend are then stacked.

Graphviz gets only numbers and sizes, never the user's text.
"""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from textwrap import wrap

import networkx as nx
from pygraphviz import AGraph

from porcheck.render.diagrams.figure import Box, Figure, Kind, Line, Style, legend
from porcheck.render.diagrams.scene import (
    LABEL_SIZE,
    LEADING,
    NAME_SIZE,
    Curve,
    Frame,
    Group,
    Point,
    Scene,
    Text,
    text_width,
)

_Rows = Sequence[tuple[str, float]]  # lines of text, each with its size

_PADDING = 7.0, 4.0
_GAP, _SMALL_GAP, _MARGIN = 20.0, 6.0, 6.0
_LABEL_SHIFT, _MAX_LABEL = 6.0, 65535  # Graphviz takes no larger label
_WIDE_FAN = 4  # lines from one box
PAGE_WIDTH = 470.0  # of a paper's text
_SAMPLE, _HEAD = 34.0, 7.0  # the lengths of a line in the legend, and of its head
_MANY_LINES = 150  # past this, Graphviz is told not to polish
_SHORTEST_ROW = 30  # letters, in the legend
_POINTS_IN_AN_INCH = 72
_SCREEN_SHAPE = 1.3  # width over height


def layout(figure: Figure, page: float = PAGE_WIDTH, with_legend: bool = True, tight: bool = False) -> Scene:
    """A line from a box to itself is written inside the box, where no other line can cross it.

    `page` is the width to aim for. A part that is wider is not cut.
    A `tight` layout bends lines to come near that width.
    """
    lines = [line for line in figure.lines if line.source != line.target]
    loops = [line for line in figure.lines if line.source == line.target]
    cells = [_Cell(box, tuple(loop for loop in loops if loop.source == box.name)) for box in figure.boxes]
    graph = nx.Graph((line.source, line.target) for line in lines)
    arranged = _squeezed if tight else _compact
    parts = [
        arranged(
            [c for c in cells if c.box.name in part], [line for line in lines if line.source in part], page
        )
        for part in nx.connected_components(graph)
    ]
    parts = list(map(_framed, parts)) if len(parts) > 1 else parts
    parts += [cell.alone() for cell in cells if cell.box.name not in graph and not cell.is_bare]
    parts.sort(key=lambda part: (-part.height, -part.width))
    lone = [cell.alone() for cell in cells if cell.box.name not in graph and cell.is_bare]
    area = sum((part.width + _GAP) * (part.height + _GAP) for part in (*parts, *lone))
    width = max(page - 2 * _MARGIN, math.sqrt(area), *(part.width for part in parts))
    rows = list(_shelves(parts, width, _GAP))
    if lone:
        caption = _caption("No edge touches these:")
        rows.append(_stacked([caption, *_shelves(lone, width, _SMALL_GAP)], _SMALL_GAP, 0))
    # What everything is given is part of the statement, and stays without the legend.
    key = _legend(lines, figure.remarks, width) if with_legend else _legend([], figure.provisos, width)
    return _stacked([*rows, *key], _GAP, _MARGIN)


def _framed(part: Scene) -> Scene:
    """So that a part that is drawn below another does not look easier than it."""
    inner = _stacked([part], 0, _MARGIN)
    frame = Group("part", "a connected part", frames=(Frame((0, 0), inner.width, inner.height, faint=True),))
    return replace(inner, groups=(frame, *inner.groups))


def _shelves(parts: list[Scene], width: float, gap: float) -> list[Scene]:
    """Each part joins the first row that has room for it."""
    shelves: list[Scene] = []
    for part in parts:
        place = next((n for n, shelf in enumerate(shelves) if shelf.width + gap + part.width <= width), None)
        if place is None:
            shelves.append(part)
        else:
            shelf = shelves[place]
            groups = (*shelf.groups, *(group.moved(shelf.width + gap, 0) for group in part.groups))
            shelves[place] = Scene(shelf.width + gap + part.width, max(shelf.height, part.height), groups)
    return shelves


def _stacked(rows: list[Scene], gap: float, margin: float) -> Scene:
    width = max((row.width for row in rows), default=0) + 2 * margin
    groups: list[Group] = []
    bottom = margin
    for row in reversed(rows):
        groups[:0] = (group.moved((width - row.width) / 2, bottom) for group in row.groups)
        bottom += row.height + gap
    return Scene(width, max(bottom - gap, 0) + margin, tuple(groups))


def _small(lines: Sequence[str]) -> _Rows:
    return [(line, LABEL_SIZE) for line in lines]


def _extent(rows: _Rows) -> tuple[float, float]:
    return max(text_width(*row) for row in rows), sum(size * LEADING for _, size in rows)


def _texts(rows: _Rows, centre: Point, centred: bool) -> Iterator[Text]:
    width, height = _extent(rows)
    top = centre[1] + height / 2
    for text, size in rows:
        left = centre[0] - (text_width(text, size) if centred else width) / 2
        yield Text((left, top - 0.88 * size), text, size, centred)
        top -= size * LEADING


def _caption(text: str) -> Scene:
    width, height = _extent(_small([text]))
    texts = tuple(_texts(_small([text]), (width / 2, height / 2), centred=True))
    return Scene(width, height, (Group("legend", "caption", texts),))


@dataclass(frozen=True)
class _Cell:
    box: Box
    loops: tuple[Line, ...]

    @property
    def is_bare(self) -> bool:
        return not (self.loops or self.box.merged)

    @cached_property
    def _rows(self) -> _Rows:
        notes = (*self.box.notes, *(text for loop in self.loops for text in loop.label))
        return [*((line, NAME_SIZE) for line in self.box.lines), *_small(notes)]

    @cached_property
    def size(self) -> tuple[float, float]:
        width, height = _extent(self._rows)
        return width + 2 * _PADDING[0], height + 2 * _PADDING[1]

    def groups(self, centre: Point) -> Iterator[Group]:
        width, height = self.size
        frame = Frame((centre[0] - width / 2, centre[1] - height / 2), width, height)
        texts = _texts(self._rows, centre, centred=True)
        own = tuple(islice(texts, len(self.box.lines) + len(self.box.notes)))
        yield Group("node", self.box.name, own, (frame,))
        yield from (Group("edge", loop.name, tuple(islice(texts, len(loop.label)))) for loop in self.loops)

    def alone(self) -> Scene:
        width, height = self.size
        return Scene(width, height, tuple(self.groups((width / 2, height / 2))))


def _compact(cells: list[_Cell], lines: list[Line], page: float) -> Scene:
    """Where many lines leave one box, their ends are spread over several levels, if a page is too narrow."""
    flat = _placed(cells, lines, 1)
    if flat.width <= 1.3 * page or len(lines) > _MANY_LINES:
        return flat
    tries = (flat, *(_placed(cells, lines, levels) for levels in (2, 3, 4)))
    return min(tries, key=lambda scene: max(scene.width, scene.height))


def _squeezed(cells: list[_Cell], lines: list[Line], page: float) -> Scene:
    """The layout that is largest when it is fitted to a screen."""
    spreads = (1, 2, 3, 4) if _WIDE_FAN < len(lines) <= _MANY_LINES else (1,)
    tries = (_placed(cells, lines, levels, page) for levels in spreads)
    return min(tries, key=lambda scene: max(scene.width, _SCREEN_SHAPE * scene.height))


def _placed(cells: list[_Cell], lines: list[Line], levels: int, squeeze_to: float | None = None) -> Scene:
    bundles = _bundled(lines)
    drawn = [
        replace(bundle[0], label=tuple(row for line in bundle for row in line.label)) for bundle in bundles
    ]
    skeleton = _skeleton(cells, drawn, levels, squeeze_to)
    result = json.loads(AGraph(string=skeleton).draw(format="json0", prog="dot"))
    centres = {int(node["name"]): _point(node["pos"]) for node in result["objects"]}
    routes = {int(edge["id"]): edge for edge in result["edges"]}
    edges = (group for number, bundle in enumerate(bundles) for group in _edges(bundle, routes[number]))
    nodes = (group for number, cell in enumerate(cells) for group in cell.groups(centres[number]))
    left, bottom, right, top = map(float, result["bb"].split(","))
    return Scene(right - left, top - bottom, tuple(group.moved(-left, -bottom) for group in (*edges, *nodes)))


def _bundled(lines: list[Line]) -> list[list[Line]]:
    """The obstructions from one box to another share a curve, and a blank row parts their labels."""
    bundles: dict[object, list[Line]] = defaultdict(list)
    for line in lines:
        bundle = bundles[(line.source, line.target) if line.style.kind == Kind.OBSTRUCTION else line.name]
        bundle.append(replace(line, label=("", *line.label)) if bundle else line)
    return list(bundles.values())


def _skeleton(cells: list[_Cell], lines: list[Line], levels: int, squeeze_to: float | None) -> str:
    number = {cell.box.name: place for place, cell in enumerate(cells)}
    many = len(lines) > _MANY_LINES
    effort = "nslimit=0.5 nslimit1=2 mclimit=0.1 splines=line" if many else "mclimit=4"
    text = [f"graph [rankdir=BT nodesep=0.2 ranksep=0.3 {effort}]"]
    if squeeze_to:
        inches = squeeze_to / _POINTS_IN_AN_INCH
        text.append(f'graph [ratio=compress size="{inches:.2f},{inches:.2f}" nodesep=0.1 ranksep=0.38]')
    text.append('node [shape=box fixedsize=true label=""] edge [arrowsize=0.6]')
    for place, cell in enumerate(cells):
        width, height = (side / _POINTS_IN_AN_INCH for side in cell.size)
        text.append(f"{place} [width={width:.4f} height={height:.4f}]")
    ends = [
        (number[e.source], number[e.target]) if e.upward else (number[e.target], number[e.source])
        for e in lines
    ]
    pairs, fans, seen = Counter(ends), Counter(tail for tail, _ in ends), Counter[int]()
    for place, (line, (tail, head)) in enumerate(zip(lines, ends, strict=True)):
        length = 1 + seen[tail] % levels if squeeze_to or fans[tail] > _WIDE_FAN else 1
        seen[tail] += 1
        # Room for a label keeps parallel lines apart, and the levels of all parts equally far apart.
        roomy = line.label or (not (many or squeeze_to) and (place == 0 or pairs[tail, head] > 1))
        label = _blank_label(line.label) if roomy else ""
        direction = "forward" if line.upward else "back"
        text.append(f"{tail} -> {head} [id={place} dir={direction} minlen={length} {label}]")
    return "digraph {\n" + "\n".join(text) + "\n}"


def _blank_label(label: Sequence[str]) -> str:
    width, height = _extent(_small(label or [""]))
    # The margin is wider on the right, so that a label is nearest to its own line, which is on its left.
    width += 2 * _LABEL_SHIFT + 10 if label else 10
    size = f'width="{min(math.ceil(width), _MAX_LABEL)}" height="{min(math.ceil(height) + 4, _MAX_LABEL)}"'
    return f'label=<<table border="0" cellpadding="0" cellspacing="0" {size}><tr><td></td></tr></table>>'


def _point(text: str) -> Point:
    x, y = text.split(",")[-2:]
    return float(x), float(y)


def _edges(bundle: list[Line], route: dict[str, str]) -> Iterator[Group]:
    first = bundle[0]
    tip, *points = map(_point, route["pos"].split())
    curve = Curve(tuple(points if first.upward else reversed(points)), tip, first.style)
    rows = _small([row for line in bundle for row in line.label])
    x, y = _point(route["lp"]) if rows else (0, 0)
    texts = _texts(rows, (x - _LABEL_SHIFT, y), centred=False)
    for line in bundle:
        own = tuple(text for text in islice(texts, len(line.label)) if text.text)
        yield Group("edge", line.name, own, curves=(curve,) if line is first else ())


def _wrapped(text: str, width: float) -> list[str]:
    letters = int(len(text) * width / text_width(text, LABEL_SIZE))
    return wrap(text, max(letters, _SHORTEST_ROW), break_long_words=False, break_on_hyphens=False)


def sample(style: Style) -> Scene:
    """One line of a legend, without its words."""
    height = LABEL_SIZE * LEADING
    return Scene(_SAMPLE, height, (Group("legend", "", curves=(_sample(style, height / 2),)),))


def _sample(style: Style, y: float) -> Curve:
    return Curve(tuple(((_SAMPLE - _HEAD) * part / 3, y) for part in range(4)), (_SAMPLE, y), style)


def _legend(lines: list[Line], remarks: Sequence[str], width: float) -> Iterator[Scene]:
    step, indent = LABEL_SIZE * 1.45, _SAMPLE + 8
    entries = [
        (None if place else style, row)
        for style, meaning in (*legend(lines), *((None, remark) for remark in remarks))
        for place, row in enumerate(_wrapped(meaning, width - indent))
    ]
    texts, curves = [], []
    for place, (style, meaning) in enumerate(reversed(entries)):
        baseline = 3 + place * step
        texts.append(Text((indent, baseline), meaning, LABEL_SIZE, centred=False))
        if style:
            curves.append(_sample(style, baseline + 0.3 * LABEL_SIZE))
    if entries:
        group = Group("legend", "legend", tuple(reversed(texts)), curves=tuple(curves))
        yield Scene(indent + max(text.width for text in texts), len(entries) * step, (group,))
