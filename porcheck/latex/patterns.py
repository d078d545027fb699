"""The `read` lines: each match of a pattern becomes one node."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from porcheck.kernel.terms import Term
from porcheck.language.errors import InputError
from porcheck.latex import vocabulary as v
from porcheck.latex.marks import Reading
from porcheck.latex.nodes import Node, Nodes, heads, leaves, needs_brackets

MAX_MATCHING_STEPS = 300_000
MATCH = "<match>"
_Holes = dict[str, Nodes]


@dataclass(frozen=True)
class Match(Node):
    """`parts` are the arguments, for the variables `holes` of the term. `spelled` has the other letters."""

    term: Term | None = None
    holes: tuple[str, ...] = ()
    spelled: Nodes = field(default=(), compare=False)


def with_matches(nodes: Nodes, patterns: Sequence[tuple[Nodes, Reading]]) -> Nodes:
    for pattern, reading in patterns:
        holes = {leaf.head for leaf in leaves(pattern) if _is_hole(leaf)}
        if all(map(_is_hole, pattern)):
            raise InputError("this pattern has no notation in it", reading.span)
        for var in reading.term.free_variables:
            if var.name[0] == "_" and f"#{var.name[1:]}" not in holes:
                raise InputError(f"the pattern has no `#{var.name[1:]}`", var.span)
    matcher = _Matcher(patterns)
    result = matcher.replaced(nodes) if patterns else nodes
    for place, (_, reading) in enumerate(patterns):
        if place not in matcher.used:
            raise InputError("this pattern matches nothing in the formula", reading.span)
    return result


def _is_hole(node: Node) -> bool:
    return node.head[0] == "#" and len(node.head) == 2


class _Matcher:
    def __init__(self, patterns: Sequence[tuple[Nodes, Reading]]) -> None:
        self._patterns, self._steps = patterns, 0
        self.used: set[int] = set()

    def replaced(self, nodes: Nodes) -> Nodes:
        result: list[Node] = []
        start = 0
        while start < len(nodes):
            found = [
                (*match, place)
                for place, (pattern, _) in enumerate(self._patterns)
                if (match := self._first(pattern, nodes, start))
            ]
            node = nodes[start]
            if found:
                start, holes, place = max(found, key=lambda match: match[0])
                result.append(self._match(node, holes, place))
                continue
            # The letter under an accent or in a font is no name by itself.
            is_closed = not node.parts or node.head in v.ACCENTS or node.head in v.FONTS
            result.append(node if is_closed else replace(node, parts=tuple(map(self.replaced, node.parts))))
            start += 1
        return tuple(result)

    def _match(self, first: Node, holes: _Holes, place: int) -> Match:
        pattern, reading = self._patterns[place]
        self.used.add(place)
        names = tuple(var.name for var in reading.term.free_variables if var.name[0] == "_")
        parts = tuple(self.replaced(holes[f"#{name[1:]}"]) for name in names)
        unused = (node for hole, nodes in holes.items() if f"_{hole[1:]}" not in names for node in nodes)
        return Match(MATCH, first.token, parts, first.gap, reading.term, names, (*pattern, *unused))

    def _first(self, pattern: Nodes, nodes: Nodes, start: int) -> tuple[int, _Holes] | None:
        for end, holes in self._matches(pattern, 0, nodes, start, {}):
            after = nodes[end] if end < len(nodes) else None
            if not after or not (
                after.head == "_" or (after.head == "^" and r"\prime" in heads(after.parts[0]))
            ):
                return end, holes
        return None

    def _matches(
        self, pattern: Nodes, at: int, nodes: Nodes, start: int, holes: _Holes
    ) -> Iterator[tuple[int, _Holes]]:
        """Each way for the pattern from `at` on to match from `start` on, shortest arguments first."""
        if at == len(pattern):
            yield start, holes
            return
        if start == len(nodes):
            return
        wanted = pattern[at]
        self._spend(1, wanted)
        if not _is_hole(wanted):
            if (wanted.head, len(wanted.parts)) == (nodes[start].head, len(nodes[start].parts)):
                for inner in self._inside(wanted.parts, nodes[start].parts, holes):
                    yield from self._matches(pattern, at + 1, nodes, start + 1, inner)
            return
        for end in range(start + 1, len(nodes) + 1):
            run = nodes[start:end]
            self._spend(len(run), wanted)
            if run[0].head in v.SCRIPTS or run[-1].head == v.ROW:
                return
            is_whole = not needs_brackets(pattern[:at], run, pattern[at + 1 :]) or _is_set_off(pattern, at)
            if is_whole and holes.get(wanted.head, run) == run:
                yield from self._matches(pattern, at + 1, nodes, end, {**holes, wanted.head: run})

    def _inside(self, wanted: tuple[Nodes, ...], parts: tuple[Nodes, ...], holes: _Holes) -> Iterator[_Holes]:
        if not wanted:
            yield holes
            return
        for end, inner in self._matches(wanted[0], 0, parts[0], 0, holes):
            if end == len(parts[0]):
                yield from self._inside(wanted[1:], parts[1:], inner)

    def _spend(self, steps: int, near: Node) -> None:
        self._steps += steps
        if self._steps > MAX_MATCHING_STEPS:
            raise near.token.error(
                "this pattern can match in too many ways", "put brackets around its arguments"
            )


def _is_set_off(pattern: Nodes, at: int) -> bool:
    """Whether the argument lies between separators, as in `KL(#1 \\| #2)`."""
    around = (*pattern[max(at - 1, 0) : at], *pattern[at + 1 : at + 2])
    return all(node.head in (",", ";", ":", r"\mid", r"\|") for node in around)


def starts_factor(node: Node) -> bool:
    is_single = node.is_number or node.is_letter or node.head in v.OPERATOR_NAMES or isinstance(node, Match)
    return is_single or bool(node.parts and node.head not in v.SCRIPTS)
