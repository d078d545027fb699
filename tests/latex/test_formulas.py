"""Each habit of notation, with the terms that it is read as, or the words of its refusal."""

from pathlib import Path

import pytest

import porcheck
from porcheck import InputError

PREAMBLE = r"""
\newcommand{\ab}{a+b} \newcommand{\tr}{^{\top}} \def\lp{\left(} \def\rp{\right)} \let\eps\varepsilon
\let\oldle\le \renewcommand{\le}{\oldle} \providecommand{\log}{\exp} \providecommand*{\two}{2}
\newcommand{\sumn}[1][i]{\sum_{#1=1}^n} \newcommand{\sq}[1]{{#1}^2} \def\pair#1#2{\langle #1,#2\rangle}
\DeclarePairedDelimiter\norm\lVert\rVert \DeclarePairedDelimiterX{\ip}[2]{\langle}{\rangle}{#1,#2}
\DeclareMathOperator*{\E}{\mathbb{E}} \NewDocumentCommand{\inv}{m}{\frac{1}{#1}}
\def\upto#1.{#1} \newcommand{\why}[1]{\quad{\color{gray}\text{#1}}} \newcommand{\vu}{\mathbf{u}}
"""
PARAMETERS = (
    "a: real, b: real, c: real, d: real, x: real, n: nat, T: nat, eps: real, x0: real, sigma_max: real, "
    "mu_hat: real, x_bar: real, x_star: real, delta_t: real, ell: real, phi: real, Reg: real, L: real, "
    "u: vector, v: vector, w_star: vector, X: random, Y: random, p[1..n]: real, q[0..T]: real, "
    "m[1..n, 1..T]: real, g[1..T]: vector, z_hat[1..n]: real, A[1..T]: nat"
)


@pytest.fixture
def read(tmp_path):
    def steps(formula, *lines):
        mark = "".join(f"% {line}\n" for line in (f"claim it({PARAMETERS})", *lines))
        path = tmp_path / "paper.tex"
        path.write_text(f"{PREAMBLE}{mark}\\begin{{align}}\n{formula}\n\\end{{align}}\n", encoding="utf-8")
        return "; ".join(step.text for step in porcheck.load(path)["it"].read_as)

    return steps


def rows(section):
    habits = Path(__file__).with_name("habits.txt").read_text(encoding="utf-8")
    table = habits.split(f"[{section}]\n")[1].split("\n\n")[0]
    return [tuple(part.strip() for part in line.split(" ~> ")) for line in table.strip().splitlines()]


@pytest.mark.parametrize(("latex", "term"), rows("terms"))
def test_a_term_is_read(read, latex, term):
    assert read(rf"{latex} \le 0") == f"{term} <= 0"


@pytest.mark.parametrize(("latex", "steps"), rows("formulas"))
def test_rows_make_steps(read, latex, steps):
    assert read(latex) == steps


@pytest.mark.parametrize(("latex", "words"), rows("refused"))
def test_what_is_unclear_is_refused_at_its_line(read, latex, words):
    with pytest.raises(InputError) as raised:
        read(rf"{latex} \le 0")
    assert words in raised.value.message
    assert raised.value.span.text == rf"{latex} \le 0"


@pytest.mark.parametrize(("latex", "pattern", "term"), rows("patterns"))
def test_a_pattern_ties_notation_to_a_term(read, latex, pattern, term):
    assert read(rf"{latex} \le 0", f"read {pattern}") == f"{term} <= 0"


@pytest.mark.parametrize(("latex", "pattern", "words"), rows("bad patterns"))
def test_a_pattern_that_would_mislead_is_refused(read, latex, pattern, words):
    with pytest.raises(InputError) as raised:
        read(rf"{latex} \le 0", f"read {pattern}")
    assert words in raised.value.message


def test_an_integral_changes_sign_with_its_ends(read):
    assert porcheck.prove(r"\int_1^x \frac{dt}{t} \ge 0", "x > 0").status == "refuted"
    assert porcheck.prove(r"\int_1^x \frac{dt}{t} = \log x", "x > 0")
    assert read(r"\int_1^T ds \le a", "given 2 <= T < n") == "integral(1 for s in 1..T) <= a"
    assert read(r"\int_1^T ds \le a", "given T <= 2").startswith("ite(1 <= T")


def test_a_statement_with_a_backslash_is_latex():
    assert porcheck.prove(r"$\sqrt{ab} \le \frac{a+b}{2}$", r"a \ge 0, b \ge 0")
    assert porcheck.prove(r"\frac1n \le \epsilon", ["n >= 1", "eps >= 1"], variables="n: nat")
    with pytest.raises(InputError, match="a function or a factor"):
        porcheck.prove(r"f(x) - f(y) \le f(x - y)")
