"""Bounds on a total from the sign, the slope or the curvature of c*f. A negative c turns a row around.

Each stands twice: with an upper end, and up to inf with `_endless` after its name. There f(n) gives way to 0.
"""

from itertools import pairwise


def _rows(endless: bool) -> dict[str, tuple[str, ...]]:
    def over(op: str, body: str = "f(j)", low: str = "m", high: str = "n") -> str:
        return f"{op}({body} for {'t' if '(t' in body else 'j'} in ({low}, {'inf' if endless else high}))"

    def finite(*premises: str) -> tuple[str, ...]:
        return () if endless else premises

    def rising(*chain: str, low: str = "m", high: str = "n") -> tuple[str, ...]:
        """Each function is the derivative of the one before, and c times the last is at least 0."""
        slopes = (f"derivative({f}(s) for s in (t, {g}(t)))" for f, g in pairwise(chain))
        known = (over("throughout", body, low, high) for body in (*slopes, f"0 <= c*{chain[-1]}(t)"))
        return (*finite("m <= n"), *summable, over("integrable", "f(t)", low, high), *known)

    def area(low: str = "m", high: str = "n") -> str:
        return over("integral", "f(t)", low, high)

    summable, integrable = (over("summable"),) * endless, over("integrable", "f(t)", "a", "b")
    whole, last, continuous = over("sum"), "0" if endless else "f(n)", over("continuous", "f(t)")
    positive, nonnegative = (over("throughout", f"0 {op} c*f(t)", "a", "b") for op in ("<", "<="))
    signed = *summable, over("all", "0 <= c*f(j)")
    rows = {
        "integral_sign": (integrable, nonnegative, f"0 <= c*{area('a', 'b')}"),
        "integral_strict_sign": (*finite("a < b"), integrable, positive, f"0 < c*{area('a', 'b')}"),
        "integral_part": (
            *(integrable, nonnegative, "a <= p", *finite("q <= b")),
            f"c*integral(f(t) for t in (p, q)) <= c*{area('a', 'b')}",
        ),
        "integral_later": (integrable, nonnegative, "a <= p", f"c*{area('p', 'b')} <= c*{area('a', 'b')}"),
        "sum_sign": (*signed, f"0 <= c*{whole}"),
        "sum_part": (*signed, "m <= i", *finite("k <= n"), f"c*sum(f(j) for j in (i, k)) <= c*{whole}"),
        "sum_later": (*signed, "m <= i", f"c*{over('sum', low='i')} <= c*{whole}"),
        "sum_strict_sign": (*finite("m <= n"), *summable, over("all", "0 < c*f(j)"), f"0 < c*{whole}"),
        "sum_geometric": (
            *(*finite("m <= n", "k == n - 1"), "0 <= r", "r < 1", over("all", "0 <= c*f(j)")),
            over("all", "c*f(j + 1) <= r*c*f(j)", high="k"),
            f"c*{whole} <= c*f(m)/(1 - r)",
        ),
        "sum_integral_test": (
            *(continuous, *rising("f", "g")),
            f"c*({area()} + f(m)) <= c*{whole} <= c*({area()} + {last})",
        ),
        "sum_above_integral": (
            *("a == m - 1", over("continuous", "f(t)", low="m - 1/2"), *rising("f", "g", low="a")),
            f"c*{area(low='a')} <= c*{whole}",
        ),
        "sum_below_integral": (
            *(*finite("b == n + 1"), over("continuous", "f(t)", high="n + 1/2"), *rising("f", "g", high="b")),
            f"c*{whole} <= c*{area(high='b')}",
        ),
        "sum_trapezoid": (
            continuous,
            *rising("f", "g", "u"),
            f"c*({area()} + (f(m) + {last})/2) <= c*{whole}",
        ),
        "sum_midpoint": (
            *("a == m - 1/2", *finite("b == n + 1/2"), *rising("f", "g", "u", low="a", high="b")),
            f"c*{whole} <= c*{area('a', 'b')}",
        ),
    }
    return {name + "_endless" * endless: row for name, row in rows.items()}


AXIOMS = {**_rows(endless=False), **_rows(endless=True)}
