"""A real inner product space. As for numbers, U/0 is the origin."""

_SUM = "sum(U(j) for j in (m, n))"

AXIOMS = {
    "dot_symmetric": ("dot(U, V) == dot(V, U)",),
    "dot_origin": ("dot(origin, W) == 0",),
    "dot_pairs": ("dot(U + V, W) == dot(U, W) + dot(V, W)",),
    "dot_difference": ("dot(U - V, W) == dot(U, W) - dot(V, W)",),
    "dot_negated": ("dot(-U, W) == -dot(U, W)",),
    "dot_scaled": ("dot(c*U, W) == c*dot(U, W)",),
    "dot_divided": ("dot(U/c, W) == dot(U, W)/c",),
    "dot_choice": ("dot(ite(P, U, V), W) == ite(P, dot(U, W), dot(V, W))",),
    "dot_sum": (f"dot({_SUM}, W) == sum(dot(U(j), W) for j in (m, n))",),
    "norm": ("0 <= norm(U) and norm(U)**2 == dot(U, U)",),
    "vectors_equal": ("(U == V) == (dot(U - V, U - V) == 0)",),
    "cauchy_schwarz": ("abs(dot(U, V)) <= norm(U)*norm(V) and dot(U, V)**2 <= dot(U, U)*dot(V, V)",),
    "gram_determinant": (
        "dot(U, U)*dot(V, W)**2 + dot(V, V)*dot(U, W)**2 + dot(W, W)*dot(U, V)**2"
        " <= dot(U, U)*dot(V, V)*dot(W, W) + 2*dot(U, V)*dot(V, W)*dot(U, W)",
    ),
    "vector mean": (f"mean(U(j) for j in (m, n)) == {_SUM}/(n - m + 1)",),
    "vector sum_empty": ("n < m", f"{_SUM} == origin"),
    "vector sum_last": ("m <= n", f"{_SUM} == sum(U(j) for j in (m, n - 1)) + U(n)"),
    "norm_of_sum": (f"norm({_SUM}) <= sum(norm(U(j)) for j in (m, n))",),
}
