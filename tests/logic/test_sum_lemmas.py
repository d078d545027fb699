"""Each statement about sums holds, for some values of the constants that it brings in."""

from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from porcheck.kernel.formulas import less
from porcheck.kernel.terms import Var
from porcheck.language.evaluation import UndefinedError, evaluate
from porcheck.language.loader import parse_theory
from porcheck.language.resolve import resolve
from porcheck.prover.logic import shaped_sums, sum_lemmas

BODIES = [
    *("f(j)", "f(j)^2", "f(n + 1 - j)", "f(j) * g(j)", "f(j) / j", "r * f(j) / 3", "f(j) * g(j) * j"),
    *("r^j", "1 / 2^j", "r^(2*j + 1) / 3^j", "(1/2)^(n - j)", "max(0, floor(r * g(j)))", "j - ceil(f(j))"),
]
INDICES = range(1, 5)
values = st.sampled_from([Fraction(n, 2) for n in (-3, -1, 0, 1, 2, 5)])
tables = st.lists(values, min_size=8, max_size=8)
worlds = st.tuples(st.integers(0, 3), values, st.fixed_dictionaries({"f": tables, "g": tables}))
seeded = settings(derandomize=True, max_examples=20, deadline=None)


def over(op, body, ends="1..n"):
    claim = f"claim c(n: nat, r: real) {{ prove {op}({body} for j in {ends}) == 0 }}"
    theory = parse_theory(f"function f(i: int): real function g(i: int): real {claim}")
    return resolve(theory).statements["c"].conclusion.args[0]


def holds(statements, world):
    """`statements` takes the source of new constants."""
    made, (n, r, functions) = [], world

    def fresh(kind):
        made.append(Var(f"#{len(made)}", kind))
        return made[-1]

    def meaning(term, arguments):
        return functions[term.name][int(arguments[0])] if arguments else {"n": Fraction(n), "r": r}[term.name]

    def somewhere(statement):
        names = [var for var in statement.free_variables if var in made]
        for choice in product(map(Fraction, INDICES), repeat=len(names)):
            with suppress(UndefinedError):
                if evaluate(statement, dict(zip(names, choice, strict=True)), meaning):
                    return True
        return False

    return all(map(somewhere, statements(fresh)))


@pytest.mark.parametrize("body", BODIES)
def test_on_one_sum(body):
    total, factors = over("sum", body), over("product", body)

    @seeded
    @given(worlds)
    def check(world):
        assert holds(lambda fresh: sum_lemmas.about_one(total, fresh), world)
        assert holds(lambda fresh: shaped_sums.about_shape(total, fresh), world)
        assert holds(lambda fresh: shaped_sums.about_product(factors, fresh), world)

    check()


@pytest.mark.parametrize("body", BODIES[1:4])
@pytest.mark.parametrize(
    ("op", "ends"), [("sum", "1..n"), ("sum", "1..n+1"), ("sum", "2..n"), ("mean", "1..n")]
)
def test_on_two_sums(op, ends, body):
    first, second = over(op, "f(j)"), over(op, body, ends)

    @seeded
    @given(worlds.filter(lambda world: world[0] or op == "sum"))
    def check(world):
        assert holds(lambda fresh: sum_lemmas.about_two(first, second, fresh), world)

    check()


def test_a_false_statement_is_noticed():
    total, world = over("sum", "f(j)"), (2, Fraction(1), {"f": [Fraction(1)] * 8})
    assert not holds(lambda fresh: [less(total, total.at(fresh(total.var.type)))], world)
