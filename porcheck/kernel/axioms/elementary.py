"""Choices, rounding, powers, exp and log."""

AXIOMS = {
    "ite_then": ("P", "ite(P, x, y) == x"),
    "ite_else": ("not P", "ite(P, x, y) == y"),
    "floor": ("floor(x) <= x < floor(x) + 1",),
    "ceil": ("ceil(x) == -floor(-x)",),
    "log2": ("0 < x", "log2(x) == log(x)/log(2)"),
    "power": ("0 < x", "x**y == exp(y*log(x))"),
    "power_of_zero": ("x == 0", "0 <= y", "x**y == ite(y == 0, 1, 0)"),
    "power_of_negative": ("x < 0", "x**n == (-1)**n*(-x)**n"),
    "power_rises": ("0 <= x", "0 <= y", "0 < p", "(x < y) == (x**p < y**p)"),
    "log": ("x == exp(y)", "log(x) == y"),
    "log_rises": ("0 < x", "0 < y", "(x < y) == (log(x) < log(y))"),
    "exp_rises": ("(x < y) == (exp(x) < exp(y))",),
    "exp_tangent": ("1 + x <= exp(x)",),
    "equal_powers": ("0 <= x", "0 <= y", "0 < n", "x**n == y**n", "x == y"),
    "weighted_means": ("0 <= x", "0 <= y", "0 < w", "w < 1", "x**w*y**(1 - w) <= w*x + (1 - w)*y"),
}
