"""Taylor's remainders, a series as a limit, and tests of its convergence."""

import math

MAX_ORDER = 6
_SUM, _SUMMABLE = "sum(f(j) for j in (m, inf))", "summable(f(j) for j in (m, inf))"


def as_it_grows(op: str, body: str, var: str = "x") -> str:
    return f"{op}({body} for {var} in (-inf, inf))"


def _taylor(function: str, coefficients: list[str]) -> tuple[str, ...]:
    polynomial = " + ".join(f"({c})*w**{n}" for n, c in enumerate(coefficients))
    power = f"w**{len(coefficients)}"
    rest = f"ite(w == 0, 0, ({function} - ({polynomial}))/{power})"
    return "abs(w) <= 1/2", f"{function} == {polynomial} + {power}*{rest} and abs({rest}) <= 2"


_EXP = [f"1/{math.factorial(n)}" for n in range(MAX_ORDER)]
_LOG = ["0", *(f"{(-1) ** (n + 1)}/{n}" for n in range(1, MAX_ORDER))]

AXIOMS = {
    **{f"taylor_exp_{n}": _taylor("exp(w)", _EXP[:n]) for n in range(1, MAX_ORDER + 1)},
    **{f"taylor_log_{n}": _taylor("log(1 + w)", _LOG[:n]) for n in range(1, MAX_ORDER + 1)},
    "partial_sums": (_SUMMABLE, as_it_grows("vanishes", f"sum(f(j) for j in (m, n)) - {_SUM}", "n")),
    "series_tail": (_SUMMABLE, as_it_grows("vanishes", "sum(f(j) for j in (n, inf))", "n")),
    "summable_by_size": ("1 < p", as_it_grows("bounded", "f(n)*n*log(n)**p", "n"), _SUMMABLE),
    "size_of_sums": (
        "0 < p",
        as_it_grows("bounded", "f(n)*n**(1 - p)", "n"),
        as_it_grows("bounded", "sum(f(j) for j in (m, n))/n**p", "n"),
    ),
    "size_of_tails": (
        "p < 0",
        as_it_grows("bounded", "f(n)*n**(1 - p)", "n"),
        as_it_grows("bounded", "sum(f(j) for j in (n, inf))/n**p", "n"),
    ),
    "summable_in_pairs": (
        as_it_grows("vanishes", "f(n)", "n"),
        "summable(f(2*j) + f(2*j + 1) for j in (k, inf))",
        _SUMMABLE,
    ),
}
