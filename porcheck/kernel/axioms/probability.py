"""One probability space, whose outcomes are `o`. Without `has_mean`, an expectation has an arbitrary value.

The space is standard Borel, and each body is measurable: declared functions, risks and the values outside a
domain are Borel, and by `check_term` only a binder over integers may depend on the outcome.
"""

_J, _X, _MEAN = "for j in (m, n)", "f(j, o)", "expect(f(j, o))"
_SUM, _MEANS, _VARIANCES = (f"sum({body} {_J})" for body in (_X, _MEAN, f"expect(({_X} - {_MEAN})**2)"))
_FREE, _CHANCE = f"independent(random({_X}) {_J})", "expect(ite(P(o), 1, 0))"
_F, _G, _EXP = "has_mean(f(o))", "has_mean(g(o))", f"exp(c*{_X})"
_SQUARE = "surely(0 <= f(o) and 0 <= g(o) and (u(o) <= 0 or u(o)**2 <= f(o)*g(o)))"
_SQUARED = "expect(u(o)) <= 0 or expect(u(o))**2 <= expect(f(o))*expect(g(o))"
_TAIL = _FREE, "0 <= t", "0 < v", f"{_MEANS} <= a", f"surely(implies(P(o), a + t <= {_SUM}))"
_RANGES = f"all(surely(({_X} - c(j))**2 <= r(j)) {_J})", f"sum(r(j) {_J}) <= v"
_MOMENTS = "0 <= b", f"all(surely(abs({_X} - {_MEAN}) <= b) {_J})", f"{_VARIANCES} <= v"
_FRACTIONS = _FREE, f"all(surely(0 <= {_X} <= 1) {_J})", "0 <= t"
_ABOVE = f"{_MEANS} <= a", f"surely(implies(P(o), (1 + t)*a <= {_SUM}))"
_BELOW = f"a <= {_MEANS}", f"surely(implies(P(o), {_SUM} <= (1 - t)*a))"


def _is(body: str, mean: str, each: str = "") -> tuple[str, ...]:
    """The body has this mean, if `each` has one at every index."""
    return *[f"all(has_mean({each}) {_J})"] * bool(each), f"has_mean({body}) and expect({body}) == {mean}"


def _factors(places: range) -> tuple[str, ...]:
    """Each u is a function g of its own member i of the family."""
    own = "m <= i# <= n and has_mean(u#(o)) and surely(u#(o) == g#(f(i#, o)))"
    apart = (f"i{p} != i{q}" for p in places for q in range(p))
    body, mean = ("*".join(shape.format(p) for p in places) for shape in ("u{}(o)", "expect(u{}(o))"))
    return _FREE, *apart, *(own.replace("#", str(p)) for p in places), *_is(body, mean)


AXIOMS = {
    "expect_constant": _is("c", "c"),
    "expect_linear": (_F, _G, *_is("f(o) + c*g(o)", "expect(f(o)) + c*expect(g(o))")),
    "expect_equal": (_G, "surely(f(o) == g(o))", *_is("f(o)", "expect(g(o))")),
    "expect_nonnegative": (_F, "surely(0 <= f(o))", "0 <= expect(f(o))"),
    "expect_positive": (_F, "surely(0 < f(o))", "0 < expect(f(o))"),
    "expect_null": (_F, "surely(ite(P(o), 0 < f(o), 0 <= f(o)))", f"0 < expect(f(o)) or {_CHANCE} == 0"),
    "expect_sum": _is(_SUM, _MEANS, each=_X),
    "expect_cauchy_schwarz": (_F, _G, "has_mean(u(o))", _SQUARE, _SQUARED),
    "dominated": (_F, _G, "surely(abs(u(o)) <= a*(abs(f(o)) + abs(g(o))) + c)", "has_mean(u(o))"),
    "independent_mapped": (_FREE, "m <= i", "k <= n", f"independent(random(g(j, {_X})) for j in (i, k))"),
    **{f"independent_{count}": _factors(range(count)) for count in (2, 3, 4)},
    "independent_product": (_FREE, *_is(f"product({_X} {_J})", f"product({_MEAN} {_J})", each=_X)),
    "independent_exp": (_FREE, *_is(f"exp(c*{_SUM})", f"product(expect({_EXP}) {_J})", each=_EXP)),
    "independent_square": (_FREE, *_is(f"{_SUM}**2", f"{_VARIANCES} + {_MEANS}**2", each=f"{_X}**2")),
    "hoeffding_lemma": ("surely((f(o) - a)**2 <= r)", "expect(exp(c*f(o))) <= exp(c*expect(f(o)) + c*c*r/2)"),
    "hoeffding": (*_TAIL, *_RANGES, f"{_CHANCE} <= exp(-t**2/(2*v))"),
    "bernstein": (*_TAIL, *_MOMENTS, f"{_CHANCE} <= exp(-t**2/(2*v + 2*b*t/3))"),
    "chernoff_above": (*_FRACTIONS, *_ABOVE, f"{_CHANCE} <= exp(-a*t**2/(2 + t))"),
    "chernoff_below": (*_FRACTIONS, *_BELOW, f"{_CHANCE} <= exp(-a*t**2/2)"),
}
