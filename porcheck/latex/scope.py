"""What a letter means at one place in a formula: an index, a declared name, or a usual function."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from porcheck.kernel.terms import Var
from porcheck.language.errors import likely_spelling
from porcheck.latex import vocabulary as v
from porcheck.latex.names import Letter, Names, bound_among, letter_of, subscript_text
from porcheck.latex.nodes import Node, Nodes, heads

READ_HINT = "tie it to a term with `% read PATTERN as TERM`"
_LETTER_FUNCTIONS = {"E": "expect", "P": "probability", "V": "variance", "I": "indicator"}


@dataclass(frozen=True)
class Scope:
    """`bound` has the indices around the place."""

    names: Names
    bound: Mapping[str, Var] = field(default_factory=dict)

    def knows(self, name: str) -> bool:
        return name in self.bound or name in self.names.declared

    def binding(self, name: str) -> "Scope":
        return replace(self, bound={**self.bound, name: self.fresh(name)})

    def fresh(self, name: str) -> Var:
        """An index may have the letter of a parameter or of another index, which it then hides."""
        taken = {*self.names.declared, *(var.name for var in self.bound.values()), *self.bound, "pi", "inf"}
        while name in taken:
            name += "_"
        return Var(name)

    def name_of(self, node: Node, letter: Letter, below: Nodes, is_applied: bool) -> str:
        """Of a letter with the subscript `below`. If `is_applied`, a bracket follows it."""
        declared, owner = self.names.declared, self.names.owner
        subscript = subscript_text(below)
        usual = next(letter.names(subscript or ""))
        known = [name for name in letter.names(subscript or "") if self.knows(name)]
        index = bound_among(below, self.bound)
        if subscript is None or (index and not (known and known[0] in self.bound)):
            base = next(letter.names())
            hint = f"declare it with a range, as in {base}[1..T]: real, or {READ_HINT}"
            raise node.token.error(f"`{base}` has an index here, but is no sequence of `{owner}`", hint)
        if known and known[0] not in self.bound and declared[known[0]].shape:
            raise node.token.error(f"the sequence `{known[0]}` needs a subscript", READ_HINT)
        if known:
            return known[0]
        if letter.stems[0] in ("O", "o", "Omega", "Theta") and is_applied:
            raise node.token.error(f"`{usual}(...)` is not read here", "only a whole side can be `= O(...)`")
        if self.names.is_open or (usual == "pi" and not letter.font):
            return usual
        message = f"`{usual}` is neither a parameter of `{owner}` nor an index that the formula binds"
        raise node.token.error(message, likely_spelling(usual, declared) or "add it to the mark")

    def function_of(self, node: Node, is_applied: bool) -> str | None:
        if node.head in v.OPERATOR_NAMES:
            return v.FUNCTIONS[node.head]
        if node.head in v.FONTS and heads(node.parts[0]) == ["1"]:
            return "indicator"
        letter = letter_of(node)
        if not letter or letter.marks:
            return None
        stem, is_free = letter.stems[0], not self.knows(letter.stems[0])
        if stem in _LETTER_FUNCTIONS and (letter.font == r"\mathbb" or (letter.font and is_free)):
            return _LETTER_FUNCTIONS[stem]
        if stem == "Gamma" and is_free and is_applied:
            return "Gamma"
        return v.WORDS.get(stem) if is_free else None

    def is_big_o(self, node: Node) -> bool:
        letter = letter_of(node)
        if not letter or letter.stems != ("O",) or letter.marks:
            return False
        return letter.font == r"\mathcal" or not self.knows("O")
