"""Sums and products without an end, and the classical series."""

_ZETA = {2: "6", 4: "90", 6: "945", 8: "9450", 10: "93555", 12: "(638512875/691)"}  # pi^s over the sum


def _over(op: str, body: str = "f(j)", ends: str = "m, inf") -> str:
    return f"{op}({body} for j in ({ends}))"


def _is(value: str, body: str = "f(j)", ends: str = "m, inf") -> str:
    return f"{_over('summable', body, ends)} and {_over('sum', body, ends)} == {value}"


_F, _G = _over("sum"), _over("sum", "g(j)")
_BOTH = _over("summable"), _over("summable", "g(j)")
_BELOW, _ABOVE = ("f(-j)", "-n, inf"), ("f(j)", "n + 1, inf")
_ROW = "binomial(n, j)*x**j"

AXIOMS = {
    "sum_equal_endless": (_BOTH[1], _over("all", "f(j) == g(j)"), _is(_G)),
    "sum_linear_endless": (*_BOTH, _is(f"a*{_F} + b*{_G}", "a*f(j) + b*g(j)")),
    "sum_cut_endless": (
        "m <= i",
        "i == k + 1",
        _over("summable", ends="i, inf"),
        _is(f"{_over('sum', ends='m, k')} + {_over('sum', ends='i, inf')}"),
    ),
    "summable_from": (_BOTH[0], _over("summable", ends="k, inf")),
    "sum_telescope_endless": (
        _over("all", "f(j) == g(j) - g(j - 1)"),
        "vanishes(g(n) - c for n in (-inf, inf))",
        _is("c - g(m - 1)"),
    ),
    "sum_alternating_endless": (
        _over("summable", "(-1)**j*f(j)"),
        *(_over("all", order) for order in ("0 <= f(j)", "f(j + 1) <= f(j)")),
        f"0 <= (-1)**m*{_over('sum', '(-1)**j*f(j)')}",
    ),
    "sum_below": (_over("summable", *_BELOW), _is(_over("sum", *_BELOW), ends="-inf, n")),
    "sum_both_ways": (
        *(_over("summable", *half) for half in (_BELOW, _ABOVE)),
        _is(f"{_over('sum', *_BELOW)} + {_over('sum', *_ABOVE)}", ends="-inf, inf"),
    ),
    "product_by_logs_endless": (
        _over("all", "0 < f(j)"),
        _over("summable", "log(f(j))"),
        f"{_over('multipliable')} and {_over('product')} == exp({_over('sum', 'log(f(j))')})",
    ),
    "binomial_theorem": ("0 <= n", f"{_over('sum', _ROW, '0, n')} == (1 + x)**n"),
    "binomial_moments": (
        *("0 <= n", "0 <= k", "1 + x != 0"),
        f"{_over('sum', f'binomial(j, k)*{_ROW}', '0, n')} == binomial(n, k)*(x/(1 + x))**k*(1 + x)**n",
    ),
    "exp_series": ("0 <= k", _is("x**k*exp(x)/factorial(k)", "binomial(j, k)*x**j/factorial(j)", "0, inf")),
    "log_series": ("-1 <= x", "x < 1", _is("-log(1 - x)", "x**j/j", "1, inf")),
    **{f"zeta_{s}": (_is(f"pi**{s}/{c}", f"1/j**{s}", "1, inf"),) for s, c in _ZETA.items()},
    **{
        f"alternating_zeta_{s}": (_is(f"(2/2**{s} - 1)*pi**{s}/{c}", f"(-1)**j/j**{s}", "1, inf"),)
        for s, c in _ZETA.items()
    },
}
