"""Signs that alternate, factorials and binomial coefficients."""

_ROW = "sum(binomial(n, j) for j in (m, k))"

AXIOMS = {
    "parity": ("-1 <= (-1)**n <= 1",),
    "parity_of_sum": ("m == i + j + 2*k", "(-1)**m == (-1)**i*(-1)**j"),
    "factorial_step": ("0 <= n", "m == n + 1", "factorial(m) == m*factorial(n)"),
    "factorial_grows": ("0 <= n", "n <= factorial(n)"),
    "factorial_between_powers": ("1 <= n", "n*log(n) - n + 1 <= log(factorial(n)) <= n*log(n)"),
    "stirling": (  # with Robbins's bounds on the error
        "1 <= n",
        "1/(12*n + 1) <= log(factorial(n)) - (n + 1/2)*log(n) + n - log(2*pi)/2 <= 1/(12*n)",
    ),
    "binomial": ("0 <= k", "k <= n", "binomial(n, k) == factorial(n)/(factorial(k)*factorial(n - k))"),
    "binomial_beyond": ("0 <= n", "n < k", "binomial(n, k) == 0"),
    "binomial_of_none": ("0 <= n", "binomial(n, 0) == 1"),
    "binomial_step": ("0 <= n", "0 <= k", "m == k + 1", "binomial(n, m) == binomial(n, k)*(n - k)/m"),
    "binomial_symmetry": ("0 <= k", "0 <= m", "k + m == n", "binomial(n, k) == binomial(n, m)"),
    "binomial_between_powers": ("1 <= k", "k <= n", "(n/k)**k <= binomial(n, k) <= (exp(1)*n/k)**k"),
    "binomial_below_power": ("0 <= n", "0 <= k", "binomial(n, k) <= n**k/factorial(k)"),
    "binomial_above_power": ("0 <= k", "k <= n", "(n - k + 1)**k/factorial(k) <= binomial(n, k)"),
    "binomial_term": ("0 <= n", "0 <= k", "0 < x", "binomial(n, k) <= (1 + x)**n/x**k"),
    "binomial_growth": ("0 <= n", "0 <= k", "binomial(n, k) <= (n + 1)**k"),
    "row_terms": ("0 <= n", "0 <= m", "0 < x", "x <= 1", f"{_ROW} <= (1 + x)**n/x**k"),
    "sauer": ("0 <= m", "1 <= k", "k <= n", f"{_ROW} <= (exp(1)*n/k)**k"),
    "row_growth": ("0 <= n", "0 <= m", f"{_ROW} <= (n + 1)**k"),
}
