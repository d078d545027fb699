"""Advice for the slips that are made with chance and adversaries, and for what the language leaves out.

A rule has a pattern for the error's message, and one for its line, in which `§` marks the caret.
"""

import re

from porcheck.kernel.located import Span
from porcheck.language import claim_slips, first_slips
from porcheck.language.first_slips import SYNTAX

_REACH = 200  # characters on each side of the caret
_NEIGHBOURS = (
    "properties of two neighbouring runs, such as privacy, stability and replicability, are not supported; "
    "an `attribute` can name one, and `keeps` assumes that a compiler preserves it"
)
_UNION = (
    "a union or an extremum over all hypotheses is not supported; fix one with `against c`, use best(D), "
    "or write `objective for c: hypothesis: ...`"
)
_CONDITIONED = (
    "a task conditioned on an event is not supported; weigh by the event, as in "
    "expect(ite(C, e, 0) for x, y from D), or declare a function that yields a task"
)
_BOOSTING = (
    "an embedding that depends on a run, as in boosting, is not supported; it may use the run's number"
)
_LABELS = "several label spaces are not supported, nor other new types: one `label` serves every paradigm"
_LIKELY = "write `likely NAME for j in a..b: CONDITION fails P by HINT`, where `for` and `by` are optional"
_CONFIDENCE = "write `confidence delta = TERM` among the clauses of a reduction"
_TAKE = "write `take s = STEP[e]`, or `take s[i in 1..n] = next STEP`, directly in `compile`"
_INDICES = "a handler names each index of the solver's step; with `runs`, the run comes first"
_TASK = "a task has `given`, draws, coins and lets, and ends with `yield INPUT, LABEL`"
_EXPECT = "write expect(e for x, y from D) for a mean over a task, and mean(e for j in a..b) over a range"
_EXPECTED = "write `objective expected TERM <= eps`; a `for ...:` comes before `expected`"
_DELTA = (
    "an objective is met with probability 1 - delta without saying so: write `objective risk(h, D) <= eps`"
)
_PRIVATE = r"(neighbou?r(s|ing)?|adjacent|priva(cy|te)|stab(le|ility)|replicab(le|ility))\b"
_START = r"(^|[{};])\s*"

_RULES = (
    # What the language leaves out
    (f"{SYNTAX}|unknown (name|function)", f"§{_PRIVATE}", _NEIGHBOURS),
    (SYNTAX, r"(risk|loss|predict)\(h§['′]", _NEIGHBOURS),
    ("`runs`; expected .*`protocol`|`h` takes 0 indices", r"§runs|objective.*§h\[", _NEIGHBOURS),
    (
        SYNTAX,
        r"objective\s+for\s+(all\s+§|\w+\s+in\s+hypothes\w+\s*§)",
        "write `objective for c: hypothesis: ...`",
    ),
    (SYNTAX, r"\bfor\s+\w+\s+in\s+hypothes\w+\s*§", _UNION),
    ("only `all` and `any` in `require`", "", _UNION),
    (
        SYNTAX,
        r"(\bdraw\b[^;]*|\bfor\s+\w+\s*,\s*\w+\s+from\b[^;]*|\byield\b[^;]*)§(where|when|if|given|\|)",
        _CONDITIONED,
    ),
    (SYNTAX, r"\b(risk|best)\([^()]*§\|", _CONDITIONED),
    ("expected .*`yield`", r"§(require|observe|condition|reject|assume|where|when|if)\b", _CONDITIONED),
    ("a task's `given` cannot use", "", _CONDITIONED),
    ("`embed` cannot use (the final hypothesis|a value of a step)", "", _BOOSTING),
    ("expected .*`(paradigm|protocol)`", r"§(type|sort|labels?)\s", _LABELS),
    (SYNTAX, r":\s*label\s*§([\[(<]|of\b)", _LABELS),
    (r"unknown type `(label_?\d+|\w+_label|label_\w+)`", "", _LABELS),
    # A line in the wrong block
    (
        "expected .*`overhead`",
        r"§(take|coin|draw|let|answer|output)\b",
        "this line belongs in `compile { ... }`",
    ),
    (
        "expected .*`keeps`|unknown step",
        _START + r"§?(likely|runs|against|confidence)\s",
        "this clause belongs outside `compile`",
    ),
    (
        "expected .*`show`",
        r"§(take|output)\b",
        "this line belongs directly in `compile`, outside the handler",
    ),
    ("expected .*`keeps`", r"\bpick\s+\w+\s*§[=:]", "a `pick` is played in the handler of its step"),
    # Reductions
    (SYNTAX, _START + r"(confidence\b\s*(\w+\s*)?§|§delta\s*=(?!=))", _CONFIDENCE),
    ("unknown threshold `delta`", "", _CONFIDENCE),
    (
        SYNTAX,
        r"\blikely\s+\w+\s+for\b[^:]*§,",
        "a `likely` line has one range; write all(...) inside it for another",
    ),
    (f"({SYNTAX}).*`fails`", r"§($|[;}]|(with|by|for|except|likely|threshold|confidence)\b)", _LIKELY),
    (SYNTAX, _START + r"likely\b\s*(\w+\s*)?§|\bfails\s+(with|at|w\.p)\b", _LIKELY),
    (SYNTAX, r"\bfails\s*§[<=≤]|\bfails\b[^;]*§(using|via)\b", _LIKELY),
    (
        "unknown hint `(chebyshev|cantelli)",
        "",
        "use `markov` on the square, or leave `by` out",
    ),
    ("unknown hint `(azuma|mcdiarmid)", "", "hoeffding(lo, hi) covers martingale differences too"),
    ("`hoeffding` takes", "", "write hoeffding(lo, hi) with the range of each term, or leave `by` out"),
    ("expected .*`overhead`", r"§repeat\b", "write `runs r in 1..k`"),
    ("expected .*`overhead`", _START + r"§(probability|failure)\b", _CONFIDENCE),
    (
        "unknown name `[cg]`",
        r"\blikely\b.*\b(risk|loss|predict)\(§",
        "fix a hypothesis to compare with, as in `against c`",
    ),
    (
        "unknown name `[a-z]`",
        r"\b(overhead\s*\([^()]*|runs\s[^;]*)§",
        "declare it as a parameter of type `nat`",
    ),
    ("unknown step .* `return`", "", "write `output HYPOTHESIS`"),
    (
        SYNTAX,
        r"\bnext\s*(§\(|\w+§\[)",
        "write `next STEP` for the first instance not yet taken, or STEP[e] for one by index",
    ),
    (SYNTAX, _START + r"runs\b\s*(\w+\s*)?§", "write `runs r in 1..k`"),
    ("takes .* ind(ex|ices), not", _START + r"§\w+(\[[^]]*\])?\s*(from|when|\{)", _INDICES),
    ("`h` takes 1 index", "", "with `runs`, the output of run r is h[r]"),
    (SYNTAX, r"\bagainst\s+\w+\s*§[:,]", "write `against c`: it fixes one hypothesis, and needs no type"),
    (f"{SYNTAX}|unknown step .* `take`", _START + r"(§take\s+\w|take\s+[^;{}]*§)", _TAKE),
    (
        SYNTAX,
        r"\blet\s+\w+\s*(§:|\[[^\]]*(§|\]\s*§=))",
        "write `let v = e` or, in a compiler, `let z[i in 1..n] = e`",
    ),
    ("the binding `.*` takes one index", "", "a member of a block reads s[i].x"),
    ("expected `=`", r"\bpick\s+\w+\s*§:", "a handler plays the adversary's move: write `pick NAME = TERM`"),
    # Paradigms and terms
    (SYNTAX, r"\bobjective\b[^;]*§(with|w\.p)\b", _DELTA),
    ("unknown (name|function)|only a claim", r"\bobjective\s+§?(probability|Pr?)[\[(]", _DELTA),
    (
        "an objective reads",
        r"<=\s*best\(\w+\)\s*\+",
        "move the rest to the left: `objective risk(h, D) - best(D) <= eps`",
    ),
    ("expected .*`charge`", r"§adversary\b", "an adversary's move is `pick x: input`"),
    (SYNTAX, r"\bchoose\s+\w+\s*§", "write `choose y: label`, or `choose k in 1..n`"),
    (SYNTAX, r"\bcoin\s+\w+\s*§", "write `coin c with 1/2`, or `coin j in 1..n`"),
    (
        "type label, .* is number|different types: (label and nat|nat and label)",
        "",
        "a label is not a number: compare it with another label, or use flip(y) given `binary`",
    ),
    (SYNTAX, r"\bpick\s+\w+\s*§", "write `pick x: input, y: label where C`: each name has its type"),
    ("expected .*`where`", r"§(such|with|if|s\.t)\b", "write `where CONDITION`"),
    (
        SYNTAX,
        r"\b(choose|pick)\s+\w+\s+in\s*§\[",
        "write `p: real where 0 <= p <= 1`, or `k in 1..n` for an integer",
    ),
    (SYNTAX, r"\bchoose\s+\w+\s*:\s*\w+\s*§,", "each `choose` makes one choice"),
    ("expected .*`charge`", r"§\w+\s*=(?!=)", "write `let v = e` for a hidden value, or `show v = e`"),
    (
        f"{SYNTAX}|unknown (name|function) `E`",
        r"objective\s+(expect\s+§|expected\s+for\b|§E[\[(])",
        _EXPECTED,
    ),
    (SYNTAX, r"\bexpect\(.*\bfor\s*(§\(|\w+\s+§from|\w+\s*,\s*\w+\s+§)", _EXPECT),
    ("`expect` cannot run over a range", "", _EXPECT),
    ("`loss` takes 3", "", "write loss(g, x, y), of a hypothesis, an input and a label"),
    ("final hypothesis `h` is not a function", "", "the label that it gives is predict(h, x)"),
    (
        "type int, .* is hypothesis",
        "§argm",
        "`argmin` gives an index: write h[argmin(...)], or STEP[argmin(...)].g",
    ),
    ("expected .*`yield`", r"§(return|show|output|pick|choose)\b", _TASK),
    (SYNTAX, r"\byield\s*(\([^()]*§,|[^,;]*§[;}])", _TASK),
)


def advice(message: str, span: Span | None) -> str:
    line, caret = (span.text, span.column - 1) if span else ("", 0)
    marked = f"{line[max(0, caret - _REACH) : caret]}§{line[caret : caret + _REACH]}"
    found = (
        hint
        for said, written, hint in (*_RULES, *claim_slips.RULES, *first_slips.RULES)
        if re.search(said, message) and re.search(written, marked)
    )
    return next(found, "")
