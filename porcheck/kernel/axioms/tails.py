"""Tail bounds for n >= 1 terms that may each depend on those before it. `porcheck.meaning` applies them.

A row has a need of the constants a, b and g; a need of each term x, with its mean y and its variance w given
the past; an event; and a bound on the chance that the event fails. s is the mean of the terms and t that of
their means, and P says that some term is positive.
"""

_RANGE, _SPREAD = ("a < b and 0 <= g", "a <= x <= b"), ("0 < g", "abs(x - y) <= b and w <= a")
_HOEFFDING, _BERNSTEIN = "exp(-2*n*g**2/(b - a)**2)", "exp(-n*g**2/(2*a + 2*b*g/3))"

TAILS = {
    "hoeffding_above": (*_RANGE, "s - t < g", _HOEFFDING),
    "hoeffding_below": (*_RANGE, "t - s < g", _HOEFFDING),
    "bernstein_above": (*_SPREAD, "s - t < g", _BERNSTEIN),
    "bernstein_below": (*_SPREAD, "t - s < g", _BERNSTEIN),
    "chernoff_above": ("0 <= g", "0 <= x <= 1 and y <= a", "s < (1 + g)*a", "exp(-n*a*g**2/(2 + g))"),
    "chernoff_below": ("0 <= g <= 1", "0 <= x <= 1 and a <= y", "(1 - g)*a < s", "exp(-n*a*g**2/2)"),
    "misses": ("0 <= a <= 1", "0 <= x <= 1 and a <= y", "P", "(1 - a)**n"),
}
