"""Which of the mark's names a letter stands for, with its font, accent, subscript and star."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import permutations, product

from porcheck.kernel.operators import Type
from porcheck.kernel.terms import Call, Item, Op, Over, Term, Var
from porcheck.language.paradigms import Assignment, Unknown
from porcheck.language.spelling import plain_name
from porcheck.latex import vocabulary as v
from porcheck.latex.nodes import Node, Nodes, heads, leaves

_OTHER_NAMES = {"epsilon": ("eps", "epsilon", "varepsilon"), "ell": ("ell", "l")}
_SAME_LETTER = (r"\mathbf", r"\mathrm")


@dataclass(frozen=True)
class Letter:
    """`stems` are the names that it may have, the usual one first. `marks` are `hat`, `star` and the like."""

    stems: tuple[str, ...]
    marks: tuple[str, ...] = ()
    font: str = ""

    def names(self, subscript: str = "") -> Iterator[str]:
        joints = ("", "_") if subscript.isdigit() else ("_", "") if subscript else ("",)
        for stem, joint in product(self.stems, joints):
            for order in permutations([*(f"_{mark}" for mark in self.marks), joint + subscript]):
                yield stem + "".join(order)


def letter_of(node: Node) -> Letter | None:
    if node.head in v.ACCENTS or node.head in v.FONTS:
        inner = letter_of(node.parts[0][0]) if len(node.parts[0]) == 1 else None
        if inner is None or len(inner.marks) > 1:
            return None
        if node.head in v.ACCENTS:
            return Letter(inner.stems, (*inner.marks, node.head[1:]), inner.font)
        return Letter(inner.stems, inner.marks, node.head)
    stem = plain_name(node.head.removeprefix("\\")) if node.is_letter else None
    if not stem:
        return None
    is_variant = node.head in v.GREEK and stem.startswith("var")
    return Letter((stem, stem[3:]) if is_variant else _OTHER_NAMES.get(stem, (stem,)))


def is_letter(nodes: Nodes, stem: str) -> bool:
    letter = letter_of(nodes[0]) if len(nodes) == 1 else None
    return letter is not None and letter.stems == (stem,) and not letter.marks


def index_name(nodes: Nodes, binder: Node) -> str:
    letter = letter_of(nodes[0]) if nodes else None
    if letter and heads(nodes[1:]) == ["^"] and heads(nodes[1].parts[0]) == [r"\prime"]:
        return next(replace(letter, marks=(*letter.marks, "prime")).names())
    subscript = subscript_text(nodes[1].parts[0]) if heads(nodes[1:]) == ["_"] else None
    if not letter or (nodes[1:] and not subscript):
        raise binder.token.error(f"the index of this `{binder.head}` is not a letter")
    return next(letter.names(subscript or ""))


def subscript_text(nodes: Nodes) -> str | None:
    """As part of a name, if it can be one."""
    words = []
    for node in nodes:
        if letter := letter_of(node):
            words.append(next(letter.names()))
        elif node.head.isdigit() or node.head in v.OPERATOR_NAMES or node.head in (",", "*", r"\infty"):
            words.append(
                {",": "_", "*": "star", r"\infty": "inf"}.get(node.head, node.head.removeprefix("\\"))
            )
        else:
            return None
    return "".join(words)


@dataclass
class Names:
    """What a mark declares. If `is_open`, any other name is a variable too."""

    owner: str
    declared: dict[str, Unknown]
    is_open: bool = False
    _spellings: dict[str, tuple[str, str]] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        owner: str,
        parameters: Iterable[Var],
        families: Iterable[Unknown],
        lets: Iterable[Assignment] = (),
    ) -> "Names":
        unknowns = (*(Unknown(var.name, var.type) for var in parameters), *families)
        names = cls(owner, {unknown.name: unknown for unknown in unknowns})
        for let in lets:
            names.declared[let.name] = Unknown(
                let.name, Type.VECTOR if names.is_vector(let.value) else Type.REAL
            )
        return names

    def is_vector(self, term: Term) -> bool:
        match term:
            case Var(name) | Item(name):
                return name in self.declared and self.declared[name].type == Type.VECTOR
            case Op("+" | "-" | "*" | "/" | "neg") | Call("ite") | Over("sum" | "mean"):
                return any(map(self.is_vector, term.children))
        return False

    def note_spelling(self, name: str, letter: Letter, node: Node) -> None:
        """`L` and `\\mathcal{L}` are two things, and must not pass for one."""
        spelling = letter.stems[0], "" if letter.font in _SAME_LETTER else letter.font
        if self._spellings.setdefault(name, spelling) != spelling:
            hint = "tie one of them to another name with `% read PATTERN as TERM`"
            raise node.token.error(f"two different symbols would both be `{name}`", hint)


def bound_among(nodes: Nodes, bound: Mapping[str, Var]) -> str | None:
    """An index that these nodes spell out."""
    letters = filter(None, map(letter_of, leaves(nodes)))
    stems = {name.partition("_")[0]: name for name in bound}
    return next((stems[stem] for letter in letters for stem in letter.stems if stem in stems), None)
