"""A formula as a tree of what is printed, so that two spellings of one thing are equal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from porcheck.language.limits import MAX_DEPTH, MAX_LITERAL_DIGITS
from porcheck.latex import vocabulary as v
from porcheck.latex.tokens import Stream, Token

_DIGITS = frozenset("0123456789")
_BEFORE_A_SUM = frozenset((*v.RELATIONS, "+", ",", v.ROW, v.AND, v.OR))
_AFTER_A_SUM = _BEFORE_A_SUM | {"-", *v.PUNCTUATION}
_SPACES_IN_A_QUAD = 3
_INFIX = {r"\over": r"\frac", r"\choose": r"\binom"}
MINUS_COULD_START = "this `-` could subtract from the term before it, or start another statement"
MINUS_HINT = "end the first statement with a comma, or move the sign closer"
_CLOSERS = frozenset(("}", *v.BRACKETS.values()))


@dataclass(frozen=True)
class Node:
    """A symbol, a number or an upright word; or a command, a script or a bracket, with what it holds.

    `gap` is the widest space before it.
    """

    head: str
    token: Token = field(compare=False)
    parts: tuple[Nodes, ...] = ()
    gap: str = field(default="", compare=False)

    @property
    def is_number(self) -> bool:
        return self.head[-1] in _DIGITS and self.head[0] in "0123456789."

    @property
    def is_letter(self) -> bool:
        """Or an upright word."""
        return self.head in v.GREEK or self.head[0].isalpha()


Nodes = tuple[Node, ...]


def tree(tokens: Sequence[Token]) -> Nodes:
    return _Builder(tokens).run(None, 0)


def leaves(nodes: Nodes) -> Iterator[Node]:
    for node in nodes:
        yield from (leaf for part in node.parts for leaf in leaves(part)) if node.parts else (node,)


def heads(nodes: Nodes) -> list[str]:
    return [node.head for node in nodes]


def split(nodes: Nodes, *separators: str) -> list[Nodes]:
    cuts = [-1, *(place for place, node in enumerate(nodes) if node.head in separators), len(nodes)]
    return [nodes[start + 1 : end] for start, end in pairwise(cuts)]


def needs_brackets(before: Nodes, inside: Nodes, after: Nodes) -> bool:
    """Whether brackets around `inside` would change its meaning. Only its neighbours are looked at."""
    is_sum = any(a.head not in v.UNFINISHED and b.head in v.SIGNS for a, b in pairwise(inside))
    if not is_sum or any(node.head in v.RELATIONS for node in inside):
        return False
    is_free = not before or before[-1].head in _BEFORE_A_SUM or inside[0].head in v.SIGNS
    return not is_free or bool(after and after[0].head not in _AFTER_A_SUM)


class _Builder:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._stream = Stream(tokens)

    def run(self, opener: Token | None, depth: int) -> Nodes:
        closer = v.BRACKETS.get(opener.text, "}") if opener else ""
        nodes: list[Node] = []
        bars: list[int] = []
        gap, spaces = "", 0
        while (token := self._stream.next()) and token.text != closer:
            if token.text in _CLOSERS:
                wanted = f"`{opener.text}` needs `{closer}`" if opener else "nothing is open"
                raise token.error(f"unexpected `{token.text}`: {wanted}")
            if token.text in (v.THIN, v.WIDE):
                spaces += 1 if token.text == v.THIN else _SPACES_IN_A_QUAD
                gap = v.WIDE if spaces >= _SPACES_IN_A_QUAD else v.THIN
                continue
            if token.text in v.FONT_SWITCHES and opener and closer == "}":
                nodes += _in_font(
                    token.spelled(v.FONT_SWITCHES[token.text]), self.run(opener, _deeper(token, depth))
                )
                break
            if token.text in v.BARS and bars and nodes[bars[-1]].head == token.text and _is_complete(nodes):
                start = bars.pop()
                nodes[start:] = [_bracketed(nodes[start], v.BARS[token.text], tuple(nodes[start + 1 :]))]
            else:
                bars += [len(nodes)] if token.text in v.BARS else []
                new = self._nodes(token, depth)
                nodes += [replace(new[0], gap=gap), *new[1:]] if gap and new else new
                if not new:
                    continue
            gap, spaces = "", 0
        if opener and not token:
            raise opener.error(f"this `{opener.text}` is never closed")
        return _settled(tuple(nodes))

    def _nodes(self, token: Token, depth: int, is_argument: bool = False) -> Nodes:
        text = token.text
        if text == "{" or text in v.BRACKETS:
            inside = self.run(token, _deeper(token, depth))
            if text != "{":
                return (_bracketed(Node(text, token), text, inside),)
            return inside if is_argument or not inside else (Node("{", token, (inside,)),)
        if text in v.SCRIPTS or text in v.ARGUMENTS or text == r"\sqrt":
            has_index = text == r"\sqrt" and self._stream.take("[")
            index = [self.run(token.spelled("["), _deeper(token, depth))] if has_index else []
            parts = (*(self._argument(token, depth) for _ in range(v.ARGUMENTS.get(text, 1))), *index)
            if text in v.FONTS:
                return _in_font(token, parts[0])
            if text in v.ACCENTS and parts[0][1:] and all(node.head == "_" for node in parts[0][1:]):
                return (Node(text, token, (parts[0][:1],)), *parts[0][1:])
            return (Node(text, token, parts),)
        if text == "'":
            return (Node("^", token, ((Node(r"\prime", token),),)),)
        if not is_argument and (text in _DIGITS or (text == "." and self._stream.peek() in _DIGITS)):
            return (Node(self._number(token), token),)
        return (Node(text, token),)

    def _argument(self, command: Token, depth: int) -> Nodes:
        token = self._stream.next()
        is_possible = token and token.text not in (*_CLOSERS, *v.BRACKETS, *v.SCRIPTS, v.ROW, v.THIN, v.WIDE)
        if not (token and is_possible and (nodes := self._nodes(token, _deeper(token, depth), True))):
            raise command.error(f"`{command.text}` lacks an argument")
        return nodes

    def _number(self, first: Token) -> str:
        """With its decimals, and with thousands set off by `\\,` or `{,}`."""
        number = first.text
        while len(number) <= MAX_LITERAL_DIGITS:
            ahead = [token for _ in range(7) if (token := self._stream.next())]
            shape = "".join(
                "0" if t.text in _DIGITS else "_" if t.text == v.THIN else t.text[0] for t in ahead
            )
            if shape.startswith("0") or (shape.startswith(".0") and "." not in number):
                skipped, taken = 0, 1
            elif shape.startswith(("_000", "{,}000")) and not shape.startswith(("_0000", "{,}0000")):
                skipped, taken = shape.index("0"), 3
            else:
                self._stream.put_back(ahead)
                return number
            number += "".join(token.text for token in ahead[skipped : skipped + taken])
            self._stream.put_back(ahead[skipped + taken :])
        raise first.error(f"this number has more than {MAX_LITERAL_DIGITS:,} digits")


def _deeper(token: Token, depth: int) -> int:
    if depth >= MAX_DEPTH // 2:
        raise token.error(f"this nests more than {MAX_DEPTH // 2} levels deep")
    return depth + 1


def _is_complete(nodes: Sequence[Node]) -> bool:
    last = next((node.head for node in reversed(nodes) if node.head not in (*v.SCRIPTS, v.ROW)), ",")
    return last not in v.UNFINISHED and last not in (*v.BARS, ",", "*")


def _bracketed(opener: Node, head: str, inside: Nodes) -> Node:
    if head == r"\lvert" and heads(inside) == [r"\lvert"]:
        head, inside = r"\lVert", inside[0].parts[0]
    return replace(opener, head=head, parts=(without_rows(inside),))


def _in_font(font: Token, inside: Nodes) -> Nodes:
    """Several letters are a word. Otherwise the font goes on each letter."""
    word = "".join(heads(inside))
    if len(word) > 1 and word[0].isalpha() and word.replace("-", "").isalnum():
        word = word.replace("-", "_")
        return (Node("\\" + word if "\\" + word in v.OPERATOR_NAMES else word, font),)

    def styled(node: Node) -> Node:
        if node.head in v.ACCENTS:
            return replace(node, parts=(_in_font(font, node.parts[0]),))
        is_styled = (node.is_letter and (len(node.head) == 1 or node.head in v.GREEK)) or word == "1"
        head = r"\mathrm" if font.text == r"\text" else font.text
        return Node(head, font, ((node,),), node.gap) if is_styled else node

    return tuple(map(styled, inside))


def _settled(nodes: Nodes) -> Nodes:
    """Without plain braces, which print nothing, and with each subscript before its superscript."""
    for place, node in enumerate(nodes):
        if node.head in _INFIX:
            return (
                Node(_INFIX[node.head], node.token, (_settled(nodes[:place]), _settled(nodes[place + 1 :]))),
            )
    flat: list[Node] = []
    for place, node in enumerate(nodes):
        if node.head != "{":
            flat.append(replace(node, head=r"\mid") if node.head == "|" else node)
        elif needs_brackets(tuple(flat[-1:]), node.parts[0], nodes[place + 1 : place + 2]):
            raise node.token.error(
                "these braces print nothing, so the sum in them is not grouped", "use brackets"
            )
        else:
            flat += [replace(node.parts[0][0], gap=node.gap), *node.parts[0][1:]]
    for place in range(1, len(flat)):
        if (flat[place - 1].head, flat[place].head) == ("^", "_"):
            flat[place - 1], flat[place] = flat[place], flat[place - 1]
    return tuple(flat)


def without_rows(nodes: Nodes) -> Nodes:
    """Rows as one. A relation or a sign that ends one row and starts the next counts once."""
    joined: list[Node] = []
    for row in filter(None, split(nodes, v.ROW)):
        if joined and joined[-1].head == row[0].head == "-":
            raise row[0].token.error(
                "this `-` could repeat the one that ends the row above, or be a second one"
            )
        if joined and joined[-1].head == row[0].head and row[0].head in (*v.RELATIONS, "+", r"\cdot"):
            joined.pop()
        joined += [replace(row[0], gap=v.THIN) if joined else row[0], *row[1:]]
    return tuple(joined)


def chains(nodes: Nodes) -> list[Nodes]:
    """The formula's chains of relations, each as one row."""
    carriers = (*v.RELATIONS, *v.SIGNS, r"\cdot")
    found: list[list[Node]] = []
    is_stopped = False
    for row in split(nodes, v.ROW):
        whole = len(row)
        while row and row[-1].head in v.PUNCTUATION:
            row = row[:-1]
        if not row:
            continue
        # After a full stop or a comma, a minus sign starts something new.
        goes_on = row[0].head in carriers and not (is_stopped and row[0].head == "-")
        if found and (goes_on or found[-1][-1].head in carriers):
            is_left_side = not row[0].gap and any(node.gap and node.head in v.RELATIONS for node in row)
            is_over = found[-1][-1].head not in carriers and any(n.head in v.RELATIONS for n in found[-1])
            if row[0].head == "-" and is_left_side and is_over:
                raise row[0].token.error(MINUS_COULD_START, MINUS_HINT)
            found[-1] += [Node(v.ROW, row[0].token), *row]
        else:
            found.append(list(row))
        is_stopped = len(row) < whole
    return [part for chain in found for part in _statements(without_rows(tuple(chain))) if part]


def _statements(nodes: Nodes) -> Iterator[Nodes]:
    """Cut at `\\text{and}`, and at punctuation that cannot be that of a list, as in `0 < a, b < 1`."""
    start = 0
    for place, node in enumerate(nodes):
        after = nodes[place + 1] if place + 1 < len(nodes) else None
        ends_bound = place > 1 and nodes[place - 1].is_number and nodes[place - 2].head in v.RELATIONS
        if after and after.is_number and len(after.head.partition(".")[0]) == 3 and not after.gap:
            ends_bound = False  # as in 2,000
        is_apart = after is None or after.gap == v.WIDE or after.head == v.AND
        if (
            node.head in (v.AND, ";")
            or (node.head in v.PUNCTUATION and is_apart)
            or (node.head == "," and ends_bound)
        ):
            yield nodes[start:place]
            start = place + 1
    yield nodes[start:]
