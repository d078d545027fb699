"""A paper to a `Theory` of claims, and a formula to its terms."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from porcheck.kernel.terms import Op, Term
from porcheck.language.declarations import Claim, Have, ReadStep
from porcheck.language.limits import check_term, make_room_for_depth
from porcheck.language.loader import load_theory
from porcheck.language.term_printer import term_text
from porcheck.language.theory import Theory
from porcheck.latex import vocabulary as v
from porcheck.latex.document import Formula, formulas
from porcheck.latex.layout import tidied
from porcheck.latex.macros import Macros
from porcheck.latex.marks import Mark, Reading
from porcheck.latex.names import Names
from porcheck.latex.nodes import chains, tree
from porcheck.latex.orientation import not_negative, oriented
from porcheck.latex.patterns import with_matches
from porcheck.latex.terms import links
from porcheck.latex.tokens import Source, Token, text_of, tokens_of

SUFFIXES = (".tex", ".ltx")
_FUNCTION_WORDS = frozenset((*v.WORDS, *(name[1:] for name in v.OPERATOR_NAMES), "d", "e", "E", "P"))


def load_source(file_or_name: str | Path) -> Theory:
    """A paper, a `.por` file or a bundled theory."""
    is_paper = os.fspath(file_or_name).lower().endswith(SUFFIXES)
    return load_paper(Path(file_or_name)) if is_paper else load_theory(file_or_name)


def load_paper(path: Path) -> Theory:
    claims = tuple(marked_claim(formula.mark, formula) for formula in formulas(path) if formula.mark)
    return Theory(claims, file=os.path.realpath(path))


def marked_claim(mark: Mark, formula: Formula) -> Claim:
    claim = mark.claim
    names = Names.of(claim.name, claim.parameters, claim.families, claim.lets)
    written = relations(formula.opener, formula.tokens, formula.macros, names, mark.readings)
    known = tuple(not_negative(claim))
    found = [oriented(link, known) for link in written]
    steps = (*(line.condition for line in claim.lines if isinstance(line, Have)), *found)
    read_as = tuple(ReadStep(term_text(step), span=step.span) for step in steps)
    return replace(claim, conclusion=_conjunction(found), stepwise=True, read_as=read_as)


def read_formula(text: str, file: str, names: Names) -> Term:
    """LaTeX that stands alone, with or without its dollar signs."""
    source = Source(file, text)
    inside = re.fullmatch(r"(?s)\s*(?:\$\$?|\\[\[(])(.*?)(?:\$\$?|\\[\])])\s*", source.text)
    tokens = tokens_of(source, *inside.span(1)) if inside else tokens_of(source)
    if comment := re.search(r"(?<!\\)%", source.text):
        raise Token("%", source, comment.start()).error("`%` would hide the rest of the line")
    return oriented(_conjunction(relations(Token("$", source, 0), tokens, Macros(), names)))


def relations(
    opener: Token, tokens: Sequence[Token], macros: Macros, names: Names, readings: Sequence[Reading] = ()
) -> list[Term]:
    make_room_for_depth()
    patterns = [macros.expanded(reading.pattern) for reading in readings]
    words = {*_FUNCTION_WORDS, *names.declared, *(name.partition("_")[0] for name in names.declared)}
    words |= {word for pattern in patterns for word in re.findall(r"\{([\w-]+)\}", text_of(pattern))}
    trees = [
        (tree(tidied(pattern, words)), reading) for pattern, reading in zip(patterns, readings, strict=True)
    ]
    nodes = with_matches(tree(tidied(macros.expanded(tokens), words)), trees)
    found = [link for chain in chains(nodes) for link in links(chain, names)]
    if not found:
        raise opener.error("this formula holds no relation, such as = or \\le")
    check_term(_conjunction(found))
    return found


def _conjunction(found: list[Term]) -> Term:
    return found[0] if len(found) == 1 else Op("and", tuple(found), span=found[0].span)
