"""Bounds on a total from the sign, the slope or the curvature of c*f. A negative c turns a row around.

Each stands twice: with an upper end, and up to inf with `_endless` after its name. There f(n) gives way to 0.
"""


def _rows(endless: bool) -> dict[str, tuple[str, ...]]:
    def over(op: str, body: str = "f(j)", low: str = "m", high: str = "n") -> str:
        return f"{op}({body} for {'t' if '(t' in body else 'j'} in ({low}, {'inf' if endless else high}))"

    def finite(*premises: str) -> tuple[str, ...]:
        return () if endless else premises

    def rising(order: int, low: str = "m", high: str = "n") -> tuple[str, ...]:
        """c times f's derivative of that order is at least 0. The first is g, and the second is u."""
        slopes = "derivative(f(s) for s in (t, g(t)))", "derivative(g(s) for s in (t, u(t)))"
        known = (over("throughout", b, low, high) for b in (*slopes[:order], f"0 <= c*{'fgu'[order]}(t)"))
        return *filled, *summable, over("integrable", "f(t)", low, high), *known

    filled, summable, last = finite("m <= n"), (over("summable"),) * endless, "0" if endless else "f(n)"
    whole, signed = f"c*{over('sum')}", (*summable, over("all", "0 <= c*f(j)"))
    area, ab, an, pb = (f"c*{over('integral', 'f(t)', low, high)}" for low, high in ("mn", "ab", "an", "pb"))
    integrable, continuous = over("integrable", "f(t)", "a", "b"), over("continuous", "f(t)")
    positive, nonnegative = (over("throughout", f"0 {op} c*f(t)", "a", "b") for op in ("<", "<="))
    part, wider = "c*integral(f(t) for t in (p, q))", over("continuous", "f(t)", "m - 1/2")
    shrinking = *finite("k == n - 1"), "0 <= r", "r < 1", over("all", "c*f(j + 1) <= r*c*f(j)", high="k")
    rows = {
        "integral_sign": (integrable, nonnegative, f"0 <= {ab}"),
        "integral_strict_sign": (*finite("a < b"), integrable, positive, f"0 < {ab}"),
        "integral_part": (integrable, nonnegative, "a <= p", *finite("q <= b"), f"{part} <= {ab}"),
        "integral_later": (integrable, nonnegative, "a <= p", f"{pb} <= {ab}"),
        "sum_sign": (*signed, f"0 <= {whole}"),
        "sum_strict_sign": (*filled, *summable, over("all", "0 < c*f(j)"), f"0 < {whole}"),
        "sum_part": (*signed, "m <= i", *finite("k <= n"), f"c*sum(f(j) for j in (i, k)) <= {whole}"),
        "sum_later": (*signed, "m <= i", f"c*{over('sum', low='i')} <= {whole}"),
        "sum_geometric": (*filled, signed[-1], *shrinking, f"{whole} <= c*f(m)/(1 - r)"),
        "sum_integral_test": (continuous, *rising(1), f"{area} + c*f(m) <= {whole} <= {area} + c*{last}"),
        "sum_shifted_integral": ("a == m - 1", wider, *rising(1, "a"), f"{an} <= {whole}"),
        "sum_trapezoid": (continuous, *rising(2), f"{area} + c*(f(m) + {last})/2 <= {whole}"),
        "sum_midpoint": ("a == m - 1/2", *finite("b == n + 1/2"), *rising(2, "a", "b"), f"{whole} <= {ab}"),
    }
    return {name + "_endless" * endless: row for name, row in rows.items()}


AXIOMS = {**_rows(endless=False), **_rows(endless=True)}
