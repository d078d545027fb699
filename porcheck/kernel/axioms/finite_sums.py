"""Sums, means and products between two integers, and induction."""

_SUM, _OTHER_SUM = "sum(f(j) for j in (m, n))", "sum(g(j) for j in (m, n))"
_PRODUCT, _OTHER_PRODUCT = "product(f(j) for j in (m, n))", "product(g(j) for j in (m, n))"
_EQUAL, _BELOW = "all(f(j) == g(j) for j in (m, n))", "all(f(j) <= g(j) for j in (m, n))"


def _laws(total: str, op: str, unit: int) -> dict[str, tuple[str, ...]]:
    """What sums and products have in common."""

    def over(low: str, high: str, body: str = "f(j)") -> str:
        return f"{total}({body} for j in ({low}, {high}))"

    whole = over("m", "n")
    return {
        f"{total}_empty": ("n < m", f"{whole} == {unit}"),
        f"{total}_single": ("m == n", f"{whole} == f(m)"),
        f"{total}_first": ("m <= n", f"{whole} == f(m) {op} {over('m + 1', 'n')}"),
        f"{total}_next": ("m <= n", "k == m + 1", f"{whole} == f(m) {op} {over('k', 'n')}"),
        f"{total}_last": ("m <= n", f"{whole} == {over('m', 'n - 1')} {op} f(n)"),
        f"{total}_split": ("m <= k + 1", "k <= n", f"{whole} == {over('m', 'k')} {op} {over('k + 1', 'n')}"),
        f"{total}_cut": (
            "m <= i",
            "i == k + 1",
            "k <= n",
            f"{whole} == {over('m', 'k')} {op} {over('i', 'n')}",
        ),
        f"{total}_shift": (f"{whole} == {over('m - k', 'n - k', 'f(j + k)')}",),
        f"{total}_mirror": (f"{whole} == {over('k - n', 'k - m', 'f(k - j)')}",),
        f"{total}_equal": (_EQUAL, f"{whole} == {over('m', 'n', 'g(j)')}"),
        f"{total}_pairs": (f"{over('m', 'n', f'f(j) {op} g(j)')} == {whole} {op} {over('m', 'n', 'g(j)')}",),
    }


AXIOMS = {
    **_laws("sum", "+", 0),
    "sum_constant": ("m <= n + 1", "sum(c for j in (m, n)) == (n - m + 1)*c"),
    "sum_scaled": (f"sum(c*f(j) for j in (m, n)) == c*{_SUM}",),
    "sum_linear": (f"sum(a*f(j) + b*g(j) for j in (m, n)) == a*{_SUM} + b*{_OTHER_SUM}",),
    "sum_compare": (_BELOW, f"{_SUM} <= {_OTHER_SUM}"),
    "sum_compare_strictly": (_BELOW, "m <= k", "k <= n", "f(k) < g(k)", f"{_SUM} < {_OTHER_SUM}"),
    "sum_telescope": (
        "m <= n + 1",
        "all(f(j) == g(j) - g(j - 1) for j in (m, n))",
        f"{_SUM} == g(n) - g(m - 1)",
    ),
    "mean": ("m <= n", f"mean(f(j) for j in (m, n)) == {_SUM}/(n - m + 1)"),
    **_laws("product", "*", 1),
    "product_constant": ("m <= n + 1", "product(c for j in (m, n)) == c**(n - m + 1)"),
    "product_positive": ("all(0 < f(j) for j in (m, n))", f"0 < {_PRODUCT}"),
    "product_by_logs": (
        "all(0 < f(j) for j in (m, n))",
        f"{_PRODUCT} == exp(sum(log(f(j)) for j in (m, n)))",
    ),
    "product_of_negatives": (
        "m <= n + 1",
        f"{_PRODUCT} == (-1)**(n - m + 1)*product(-f(j) for j in (m, n))",
    ),
    "product_compare": ("all(0 <= f(j) <= g(j) for j in (m, n))", f"0 <= {_PRODUCT} <= {_OTHER_PRODUCT}"),
    "product_telescope": (
        "m <= n + 1",
        "all(f(j)*g(j - 1) == g(j) for j in (m, n))",
        f"{_PRODUCT}*g(m - 1) == g(n)",
    ),
    "induction": (
        "P(m)",
        "all(implies(P(j), P(j + 1)) for j in (m, n - 1))",
        "m <= n",
        "P(n)",
    ),
    "induction_down": ("P(n)", "all(implies(P(j + 1), P(j)) for j in (m, n - 1))", "m <= n", "P(m)"),
}
