"""Sections of paragraphs, lists and source, as plain text, JSON or LaTeX."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import TextWrapper, indent
from typing import Any

from porcheck.render.latex import GREEK, escaped
from porcheck.render.mathematics import mathematics
from porcheck.render.phrases import UNBROKEN, unbroken_in_brackets
from porcheck.render.terminal import printable

_WIDTH = 100
_TOKEN = re.compile(r"\^\(|\^[\w.]+(?![\w.(\[^])|N\*(?=_|\()|[0-9]+(?:\.[0-9]+)?|\w+|\.\.|[<>=!]=|<~|\S")
_OPERAND = r"\S*[^\s,.:;]"
_FORMULA = re.compile(rf"(?<!\S)({_OPERAND}(?: (?:[<>=!]=|[-+<>=]) {_OPERAND})+|\w+[(\[]{_OPERAND})")
_MATH = {
    "<=": r"\le ",
    ">=": r"\ge ",
    "==": "=",
    "!=": r"\ne ",
    "<~": r"\lesssim ",
    "*": r"\cdot ",
    "..": r"\,..\,",
    "eps": r"\varepsilon ",
    "inf": r"\infty ",
    "in": r"\in ",
    "N*": r"N^{\star}",
    "^": r"\mathbin{\hat{\;}}",
    ":": r"\colon ",
    ",": r",\allowbreak ",
    **{c: c for c in "+-/<>=.'"},
    **{name: rf"\{name} " for name in (*GREEK, "log", "exp", "min", "max")},
    **{word: rf"\text{{ {word} }}" for word in ("for", "and", "or", "not", "implies")},
}
_BRACKETS = {"(": ("(", ")"), "[": ("{}_{", "}"), "^(": ("{}^{", "}")}


@dataclass(frozen=True)
class Math:
    """An expression of the language."""

    text: str


@dataclass(frozen=True)
class Name:
    text: str


@dataclass(frozen=True)
class Listing:
    text: str


@dataclass(frozen=True)
class Entry:
    """One member of a list."""

    words: "Words"


Words = tuple[str | Math | Name, ...]
Block = Words | Entry | Listing


@dataclass(frozen=True)
class Document:
    title: Words
    sections: tuple[tuple[str, tuple[Block, ...]], ...]


def typeset(sentence: str) -> Words:
    """A sentence of the checker's, with its names, which are between backticks, and its formulas marked."""
    words: list[str | Math | Name] = []
    for place, part in enumerate(re.split(r"`([^`]+)`", sentence)):
        if place % 2:
            words.append(Name(part))
        else:
            pieces = _FORMULA.split(unbroken_in_brackets(part))
            spaced = (piece.replace(UNBROKEN, " ") for piece in pieces)
            words += (Math(piece) if number % 2 else piece for number, piece in enumerate(spaced))
    return tuple(word for word in words if word)


def plain_text(document: Document) -> str:
    title = _plain(document.title)
    parts = [f"{title}\n{'=' * min(len(title), _WIDTH)}"]
    for heading, blocks in document.sections:
        parts.append(f"\n\n{heading}\n{'-' * len(heading)}")
        for previous, block in zip((None, *blocks), blocks, strict=False):
            tight = previous is None or (isinstance(block, Entry) and not isinstance(previous, Listing))
            parts.append(("\n" if tight else "\n\n") + _plain_block(block))
    return printable("".join(parts).replace(UNBROKEN, " ")) + "\n"


def _plain(words: Words) -> str:
    def one(word: str | Math | Name) -> str:
        if isinstance(word, Math):
            return word.text.replace(" ", UNBROKEN) if len(word.text) < _WIDTH - 10 else word.text
        return word if isinstance(word, str) else f"`{word.text}`"

    return "".join(map(one, words))


def _plain_block(block: Block) -> str:
    if isinstance(block, Listing):
        return indent(block.text, "    ")
    words, first, rest = (block.words, "  - ", "    ") if isinstance(block, Entry) else (block, "", "")
    return TextWrapper(_WIDTH, first, rest, break_long_words=False, break_on_hyphens=False).fill(
        _plain(words)
    )


def document_json(document: Document) -> dict[str, Any]:
    def text(words: Words) -> str:
        return _plain(words).replace(UNBROKEN, " ")

    def block_json(block: Block) -> dict[str, str]:
        if isinstance(block, Listing):
            return {"kind": "source", "text": block.text}
        if isinstance(block, Entry):
            return {"kind": "item", "text": text(block.words)}
        return {"kind": "paragraph", "text": text(block)}

    sections = [
        {"heading": name, "blocks": list(map(block_json, blocks))} for name, blocks in document.sections
    ]
    return {"title": text(document.title), "sections": sections}


def latex_fragment(document: Document) -> str:
    """Its headings are small and have no numbers, and its settings end with it."""
    lines = [r"% Needs \usepackage{amsmath,amssymb}.", r"\begingroup\sloppy\emergencystretch=0.5\linewidth"]
    lines.append(rf"\subsubsection*{{{_latex(document.title)}}}")
    for heading, blocks in document.sections:
        lines += ["", rf"\paragraph*{{{escaped(heading)}.}}\leavevmode", *_latex_blocks(blocks)]
    return "\n".join([*lines, r"\par\endgroup"]) + "\n"


def latex_document(document: Document) -> str:
    lines = [
        r"\documentclass{article}",
        r"\usepackage[margin=1in]{geometry}",
        r"\usepackage{amsmath,amssymb}",
        r"\setlength{\parindent}{0pt}\setlength{\parskip}{0.5em}\sloppy",
        r"\renewcommand{\labelitemi}{$\bullet$}",
        r"\begin{document}",
        rf"\section*{{{_latex(document.title)}}}",
    ]
    for heading, blocks in document.sections:
        lines += ["", rf"\subsection*{{{escaped(heading)}}}", *_latex_blocks(blocks)]
    return "\n".join([*lines, r"\end{document}"]) + "\n"


def _latex_blocks(blocks: tuple[Block, ...]) -> Iterator[str]:
    listed = [False, *(isinstance(block, Entry) for block in blocks), False]
    for place, block in enumerate(blocks, 1):
        if isinstance(block, Entry):
            yield from [] if listed[place - 1] else [r"\begin{itemize}\setlength{\itemsep}{0pt}"]
            yield rf"\item {_latex(block.words)}"
            yield from [] if listed[place + 1] else [r"\end{itemize}"]
        elif isinstance(block, Listing):
            # Not `verbatim`, which a citation could end.
            yield r"\begin{quote}\footnotesize\ttfamily\raggedright\frenchspacing\setlength{\parskip}{0pt}"
            for line in block.text.splitlines():
                depth = (len(line) - len(line.lstrip())) / 2
                text = escaped(line.strip(), typewriter=True)
                yield rf"{{\leftskip={depth + 2}em\hspace*{{-2em}}{text}\par}}"
            yield r"\end{quote}"
        else:
            yield _latex(block) + "\n"


def _latex(words: Words) -> str:
    def one(word: str | Math | Name) -> str:
        if isinstance(word, Name):
            return rf"\texttt{{{escaped(word.text, typewriter=True)}}}"
        return f"${mathematics(word.text) or _math(word.text)}$" if isinstance(word, Math) else escaped(word)

    return "".join(map(one, words))


def _math(text: str) -> str:
    r"""Symbol by symbol, for a formula that is no term of the language.

    >>> print(_math("eps[K + 1] <= 2^(n - 1)*risk(h, T)"))
    \varepsilon {}_{K+1}\le 2{}^{n-1}\cdot \mathrm{risk}(h,\allowbreak T)
    """
    parts, closers = [], []
    for token in _TOKEN.findall(text):
        if token in _BRACKETS:
            parts.append(_BRACKETS[token][0])
            closers.append(_BRACKETS[token][1])
        elif token in ")]" and closers:
            parts.append(closers.pop())
        elif token in _MATH:
            parts.append(_MATH[token])
        elif token[0] == "^":
            parts.append(f"{{}}^{{{_math(token[1:])}}}")
        elif token.isascii() and (token[0].isdigit() or (token.isalpha() and len(token) == 1)):
            parts.append(token)
        else:
            parts.append(
                rf"\mathrm{{{token}}}"
                if token.isascii() and token.isalnum()
                else rf"\text{{{escaped(token)}}}"
            )
    return "".join([*parts, *reversed(closers)]) or "{}"
