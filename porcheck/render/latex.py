"""Any text as LaTeX that pdflatex sets with its standard fonts, and never reads as a command."""

import unicodedata

GREEK = {
    *("alpha", "beta", "gamma", "delta", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu"),
    *("xi", "pi", "rho", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega", "epsilon"),
    *("Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega"),
}
_MATH = {
    "<": "<",
    ">": ">",
    "|": "|",
    "≤": r"\le",
    "≥": r"\ge",
    "≠": r"\ne",
    "≡": r"\equiv",
    "≈": r"\approx",
    "·": r"\cdot",
    "×": r"\times",
    "−": "-",
    "∞": r"\infty",
    "→": r"\to",
}
_ESCAPES = {
    **{c: "\\" + c for c in "#%&"},
    # In the standard encoding, only the typewriter font has these.
    **{c: rf"{{\ttfamily\symbol{{{ord(c)}}}}}" for c in '\\{}_^~"$`'},
    **{c: rf"\ensuremath{{{{{math}}}}}" for c, math in _MATH.items()},
    "[": "{[}",
    "]": "{]}",
    "-": "-{}",
    "–": "--{}",
    "—": "---{}",
    "“": "``",
    "”": "''",
    "‘": "{`}",
    "’": "'",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "æ": r"\ae{}",
    "Æ": r"\AE{}",
    "œ": r"\oe{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
    "ı": r"\i{}",
    "§": r"\S{}",
    "\u00a0": "~",
    "\n": " ",
    "\t": " ",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def escaped(text: str, typewriter: bool = False) -> str:
    r"""A character that those fonts lack is shown by its code point.

    >>> print(escaped("50% é 中"))
    50\% \'{e} {[}U+4E2D{]}
    """
    letters = unicodedata.normalize("NFC", text)
    return "".join(c if typewriter and c in "<>|" else _character(c) for c in letters)


def _character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isascii() and character.isprintable():
        return character
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{letter}}}"
    match unicodedata.name(character, "").lower().replace("lamda", "lambda").split():
        case ["greek", case, "letter", word] if (
            name := word.title() if case == "capital" else word
        ) in GREEK:
            return rf"\ensuremath{{\{name}}}"
    return escaped(f"[U+{ord(character):04X}]")
