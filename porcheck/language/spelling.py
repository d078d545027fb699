"""The plain forms of the symbols and Greek letters that people paste from papers."""

import re
import unicodedata
from itertools import pairwise

from porcheck.kernel.located import Span
from porcheck.language.errors import InputError

_OPERATORS = {
    **dict.fromkeys("≤⩽≦⪯≼", "<="),
    **dict.fromkeys("≥⩾≧", ">="),
    **dict.fromkeys("−–‐‑‒", "-"),
    **dict.fromkeys("×·⋅∗∙\u2062", "*"),
    **dict.fromkeys("∕⁄", "/"),
    "**": "^",
    "≠": "!=",
    "≲": "<~",
}
_USUAL_NAMES = {"epsilon": "eps", "lamda": "lambda"}
CARET_HINT = "write a power with the keyboard's `^`, as in x^2, and a hat as x_hat"


def plain_operator(symbol: str) -> str:
    return _OPERATORS.get(symbol, symbol)


def plain_name(name: str) -> str | None:
    """None for a name with a superscript or a fraction in it: `x²` must not pass for a variable.

    >>> plain_name("ε"), plain_name("Δ_λ₁"), plain_name("x²")
    ('eps', 'Delta_lambda1', None)
    """
    if name.isascii():
        return name
    if any(unicodedata.decomposition(c).startswith(("<super>", "<fraction>")) for c in name):
        return None
    plain = "".join(map(_plain_letter, unicodedata.normalize("NFKC", name)))
    return plain if plain.isidentifier() else None


def refuse_if_pasted(name: str, span: Span | None) -> None:
    """For a name that nothing declares: a formula such as `xˆ2` or `πr` must not pass for a variable."""
    if "ˆ" in name:
        raise InputError(f"`{name}` has the accent `ˆ`, which is not an operator", span, CARET_HINT)
    word = re.match(r"[^\W_]+", span.text[span.column - 1 :]) if span else None
    letters = unicodedata.normalize("NFKC", re.sub("[ₐ-ₜᵢ-ᵪⱼ].*", "", word[0])) if word else ""
    # `Δx` is one name by custom.
    for pair in pairwise(letters.removeprefix("Δ")):
        if all(map(str.isalpha, pair)) and any(unicodedata.name(c, "").startswith("GREEK") for c in pair):
            product = "*".join(map(_plain_letter, pair))
            hint = f"write a product with `*`, as in {product}; a variable of this name must be declared"
            raise InputError(f"`{letters}` could be one name or a product", span, hint)


def _plain_letter(letter: str) -> str:
    match unicodedata.name(letter, "").lower().split():
        case ["greek", case, "letter", word]:
            word = _USUAL_NAMES.get(word, word)
            return word.capitalize() if case == "capital" else word
    return letter
