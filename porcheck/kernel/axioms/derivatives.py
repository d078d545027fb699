"""What the mean value theorem says of a function whose first or second derivative has a sign."""

_SMOOTH = (
    "continuous(f(t) for t in (a, b))",
    "throughout(derivative(f(s) for s in (t, g(t))) for t in (a, b))",
)
_BENT = (*_SMOOTH, "throughout(derivative(g(s) for s in (t, -c(t))) for t in (a, b))")

AXIOMS = {
    "mean_value": ("a <= b", *_SMOOTH, "throughout(0 <= g(t) for t in (a, b))", "f(a) <= f(b)"),
    "mean_value_strict": ("a < b", *_SMOOTH, "throughout(0 < g(t) for t in (a, b))", "f(a) < f(b)"),
    "concave": (
        "a <= x",
        "x <= b",
        *_BENT,
        "throughout(0 <= c(t) for t in (a, b))",
        "f(a) <= f(x) or f(b) <= f(x)",
    ),
    "concave_strict": (
        "a < x",
        "x < b",
        *_BENT,
        "throughout(0 < c(t) for t in (a, b))",
        "f(a) < f(x) or f(b) < f(x)",
    ),
}
