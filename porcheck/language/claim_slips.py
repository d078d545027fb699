"""Advice for the slips that are made with sequences, vectors and random variables. `slips.py` applies it."""

from porcheck.language.first_slips import SYNTAX

_UNKNOWN = "unknown (name|function) "
_STATEMENT = r"\b(given|have|prove|require|regime)\b[^;]*"
_EACH = "for each index, write all(C for i in 1..n)"
_SEQUENCE = "declare a sequence as `a[1..n]: real`"
_MEMBER = "a member of a sequence is a[i]"
_VECTOR = "a `vector` has any dimension and no coordinates; for those, declare a sequence `a[1..n]: real`"
_INDEPENDENT = "write `given independent(X, Y)`, or independent(X[i] for i in 1..n)"
_INDICATOR = "an indicator is ite(C, 1, 0)"
_FUNCTION = "outside the claim, write `function f(x: real): real = BODY`, where the body is optional"

RULES = (
    # Random variables
    (
        _UNKNOWN + "`(E|𝔼|expect|expectation)`",
        r"§\w+[\[(]",
        "write expect(X) for the mean of a random variable",
    ),
    (_UNKNOWN + "`(P|ℙ|Pr|[Pp]rob|probability)`", r"§\w+[\[(][^])]*[<>=≤≥]", "write probability(C)"),
    (_UNKNOWN + "`([Vv]ar|variance)`", r"§\w+[\[(]", "write variance(X)"),
    (_UNKNOWN + "`[Cc]ov(ariance)?`", r"§\w+[\[(]", "write expect(X*Y) - expect(X)*expect(Y)"),
    ("`mean` needs a range", "", "write mean(e for j in a..b), or expect(X) for a random variable"),
    ("unknown function `(indicator|ind)`", "", _INDICATOR),
    ("type bool, .* is number", r"\bexpect\(§", f"write probability(C); {_INDICATOR}"),
    ("type real, .* is bool", r"\bprobability\(§", "write an event, as in probability(X >= 1)"),
    (
        SYNTAX,
        r"\b(probability|expect|variance)\([^|;]*§(\||given\b)",
        "there is no conditioning; given an event B, write probability(A and B)/probability(B), "
        "or expect(ite(B, X, 0))/probability(B)",
    ),
    (
        SYNTAX,
        r"\bgiven\b[^;]*§[~∼]",
        "there are no named distributions; give what you need, as in `0 <= X <= 1, expect(X) == p`",
    ),
    (f"{SYNTAX}|unknown function `iid`", r"\bgiven\b[^;]*§((are|is)\s+)?(independent|iid)\b", _INDEPENDENT),
    (SYNTAX, r":\s*random\s+§\w", "the type is `random` alone"),
    # Vectors
    ("type vector, .* is number", r"(\||\babs\()§", "write norm(u)"),
    (SYNTAX, "§[‖∥]", "write norm(u) for a vector, and abs(x) for a number"),
    ("expected .*a number", r"§(⟨|<[^<>,]+,[^<>]+>)", "write dot(u, v)"),
    ("unknown function `inner`", "", "write dot(u, v)"),
    ("`norm` takes", "", "`norm` is Euclidean; for another, sum over a sequence `a[1..n]: real`"),
    (SYNTAX, r":\s*(vector\s*§[\[(]|real\s*§\^)", _VECTOR),
    # Sequences
    (SYNTAX, r":\s*(nat|int|real|random)\s*§\[", _SEQUENCE),
    ("expected `\\.\\.`$", r"(\bclaim\b[^{]*|\benvironment\b[^;]*)\[\w+\s*§(\]|in\b)", _SEQUENCE),
    ("unknown type `(sequence|list|array)`", "", _SEQUENCE),
    ("unknown type `matrix`", "", "declare its entries, as in `m[1..K, 1..n]: real`"),
    ("the parameter .* is not a function", r"§\w+\([ijkt]\)", f"{_MEMBER}, and a product needs `*`"),
    ("unknown name", r"§\w+_(\w)\b.*\bfor\s+\1\b", _MEMBER),
    ("unknown name `[ijt]`", _STATEMENT + r"\w\[§(?!.*\bfor\b)", _EACH),
    ("takes 1 index, not 0", r"\b(given|have|prove)\s+(\d+\s*<=?\s*)?§", _EACH),
    ("expected .*`(prove|protocol)`", _STATEMENT + r"§for\s+\w+\s+in\b", _EACH),
    ("`m(in|ax)` takes 2 arguments, not 1", "", "over a range, write max(a[i] for i in 1..n), or min(...)"),
    (
        "expected `\\)`$",
        r"\bfor\s+\w+\s+in\b[^;]*§(for\b|,\s*\w+\s+in\b)",
        "each range has a call of its own, as in sum(sum(e for j in 1..n) for i in 1..n)",
    ),
    (
        "expected `\\)`$",
        r"\bfor\s+\w+\s+in\b[^;]*§(if|where)\b",
        "a range has no filter; write sum(ite(C, e, 0) for ...), or all(C implies D for ...)",
    ),
    # Analysis, and the lines of a claim
    ("unknown name `(infinity|infty|oo|Inf)`", "", "write `inf`, which can only end a range"),
    ("unknown function `(lim|limit)`", "", "there are no limits; a sum or an integral may run to `inf`"),
    (
        "unknown function `(diff|derivative|grad)`",
        "",
        "write the derivative out, or declare it as a function",
    ),
    ("unknown function `(sign|sgn)`", "", "write ite(x > 0, 1, ite(x < 0, -1, 0))"),
    (SYNTAX, r"\bclaim\b[^{]*:\s*\w+\s*§(->|→)|\blet\s+\w+§\(", _FUNCTION),
    ("expected .*`prove`", r"\bprove\b[^;]*§(where|when|whenever)\b", "write `given CONDITION` above it"),
    ("expected .*`prove`", r"§(by|using)\s", "the prover picks its method; help it with a `have` line"),
    ("expected .*`prove`", r"\b(have|given)\s+\w+\s*§:", "a line has no name: write its condition alone"),
    ("expected .*`prove`", r"(^|[{;])\s*§(show|assert|goal)\b", "write `prove CONDITION`"),
)
