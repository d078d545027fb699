"""Whole papers: their files, macros, limits and commands."""

import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

import porcheck
from porcheck import InputError
from porcheck.cli import build_app
from porcheck.latex import document

CASES = Path(__file__).parents[1] / "cases" / "latex"
MARKED = "% claim it(x: real)\n"
SLIP = r"""% claim slip(x: real) given x >= 0
\begin{align}
x &\le x + 1 \\
  &\le 2\sqrt x
\end{align}
"""


@pytest.fixture
def paper(tmp_path, monkeypatch):
    (tmp_path / "paper").mkdir()
    monkeypatch.chdir(tmp_path / "paper")

    def write(text, name="paper.tex"):
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    return write


def steps(path):
    return [step.text for claim in porcheck.load(path) for step in claim.read_as]


def run(*arguments):
    return CliRunner().invoke(build_app(), arguments)


def test_every_mark_of_the_notes_is_read():
    marked = "".join((CASES / name).read_text(encoding="utf-8") for name in ("notes.tex", "tails.tex"))
    theory = porcheck.load(CASES / "notes.tex")
    assert {claim.name for claim in theory} == set(re.findall(r"% claim (\w+)\(", marked))
    assert [step.span.line for step in theory["descent_regret"].read_as] == [135, 136, 139]


def test_a_thesis_with_other_habits():
    theory = porcheck.load(CASES / "thesis" / "main.tex")
    assert {claim.name: [step.text for step in claim.read_as] for claim in theory} == {
        "means": ["sqrt(a*b) <= (a + b)/2", "(a + b)/2 <= max(a, b)"],
        "careless": ["(x + eps)^2 == x^2 + 2*eps*x + eps^2", "x^2 + 2*eps*x + eps^2 <= x^2 + 3*eps"],
        "momentum": ["(1 - 2/(k + 1 + 2))/(2/(k + 1 + 2))^2 <= 1/(2/(k + 2))^2"],
        "one_step": [
            "norm(w - eta*g - w_star)^2 == norm(w - w_star)^2 + eta^2*norm(g)^2 - 2*eta*dot(g, w - w_star)"
        ],
        "local_macro": ["2 + 2 == 4"],
        "outer_macro": ["eps + eps == 4"],
        "indicator_below": ["ite(x >= a, 1, 0) <= x/a"],
        "markov": [
            "probability(X >= a) == expect(ite(X >= a, 1, 0))",
            "expect(ite(X >= a, 1, 0)) <= expect(X)/a",
        ],
    }


@pytest.mark.parametrize(
    ("name", "line", "words"),
    [
        ("ambiguous_form", 7, "`1/(2*n)` or `(1/2)*n`"),
        ("mark_without_formula", 6, "`orphan` has no formula"),
        ("missing_input", 5, "`deferred_proofs.tex` does not exist"),
        ("recursive_macro", 9, r"`\rate` expands to itself, by way of `\step`"),
        ("undeclared_letter", 10, "`G` is neither"),
        ("unknown_command", 7, r"`\softplus` is neither"),
    ],
)
def test_a_bad_paper_gets_an_error_and_no_verdict(name, line, words):
    result = run("check", str(CASES / "errors" / f"{name}.tex"))
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"{name}.tex:{line}:" in result.stderr and words in result.stderr


def test_a_verdict_points_at_the_false_row(paper):
    result = run("check", paper(SLIP), "-j1")
    assert result.exit_code == 1
    assert result.stdout.splitlines()[:3] == [
        "paper.tex:1:3: refuted claim slip",
        "paper.tex:3:4: proved step.1: x <= x + 1",
        "paper.tex:4:4: refuted step.2: x + 1 <= 2*sqrt(x)",
    ]
    (verdict,) = json.loads(run("check", "paper.tex", "--json", "-j1").stdout)["results"]
    assert verdict["failed"] == ["step.2"]
    assert verdict["read_as"][1]["position"] == verdict["obligations"][1]["position"]


def test_a_certificate_survives_new_layout_but_no_new_meaning(paper):
    assert porcheck.check(paper(MARKED + r"$2x \le 1 + x^2$"), certificates="proofs", jobs=1)
    (verdict,) = porcheck.verify(paper("Hence\n" + MARKED + r"\[2\,x \leq 1+x^{2}.\]"), "proofs", jobs=1)
    assert verdict and "paper.tex:3:8: proved step.1: 2*x <= 1 + x^2" in str(verdict)
    assert "2*x <= 1 + x^2" in porcheck.explain("paper.tex", "it")
    assert not porcheck.verify(paper(MARKED + r"$3x \le 1 + x^2$"), "proofs", jobs=1)


@pytest.mark.parametrize(
    "prose",
    [
        r"$ \frac{ \end{align} } } \] \url{a%b} \verb+\input{x}+ \lstinline|$|",
        r"\def\broken{ \newcommand \let",
        "\\begin{lstlisting}\n% claim no(\n\\end{lstlisting}",
        r"\newcommand{\a}{\a} \a \newenvironment{x}{\begin{align}$}{} \input{glyphtounicode}",
        r"\IfFileExists{x}{\input{x}}{} \InputIfFileExists{x}{}{} \usepackage[a]{b,c} % \input{x}",
        "caf\udce9 % claim that (this) is prose",
    ],
)
def test_nothing_outside_the_marks_is_an_error(paper, prose):
    text = f"\ufeff{prose}\n\n{MARKED}$x \\le x$".replace("\n", "\r\n")
    assert steps(paper(text.encode(errors="surrogateescape"))) == ["x <= x"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"\ifnum\a=1 \def\k{1} \else \def\k{2} \fi" + f"\n{MARKED}$x < \\k$", "two definitions"),
        (r"\def\k{1} \AtBeginDocument{\def\k{2}}" + f"\n{MARKED}$x < \\k$", "two definitions"),
        (f"\\newcommand{{\\proof}}{{\n{MARKED}$x < 1$}}", "inside a definition"),
        (f"\\begin{{align}}\n{MARKED}x < 1 \\end{{align}}", "inside a formula"),
        (MARKED + r"\begin{mine} x \le 0 \text{ if $x = x$} \end{mine}", "has no formula"),
        (MARKED + "for all $x$, $x < 1$", "no relation"),
        (MARKED + "$x < 1\n\n$", "never closed"),
        ("% claim it(x: real,\n$x < 1$", "ends too soon"),
        (r"\input{paper}", "inputs itself"),
        (MARKED + "$" + "(" * 5000 + "$", "levels deep"),
        (MARKED + "$" + r"\log" * 5000 + " x$", "levels deep"),
        (MARKED + "$" + "x+" * 50_000 + "$", "20,000 tokens"),
        (r"\def\t#1{#1#1}" + f"\n{MARKED}$" + r"\t{" * 40 + "x" + "}" * 40 + "$", "20,000 tokens"),
        ("$x$".encode("utf-16"), "not UTF-8"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_refusals(paper, text, words):
    with pytest.raises(InputError, match=words):
        porcheck.load(paper(text))


def test_a_mark_may_be_typed_with_unbreakable_spaces(paper):
    assert steps(paper(f"{MARKED}$x < 1$".replace(" ", "\u00a0"))) == ["x < 1"]


def test_a_style_file_may_input_files_of_the_tex_system(paper):
    paper(r"\edef\a{\b}\def\b{1}\edef\a{\b} \input{size\a.clo} \input{other} \def\k{2}", "mine.cls")
    assert steps(paper(f"\\documentclass{{mine}}\n{MARKED}$x < \\k$")) == ["x < 2"]


def test_inputs_count_toward_the_size_each_time(paper, monkeypatch):
    monkeypatch.setattr(document, "MAX_PAPER_BYTES", 1000)
    paper("x" * 400, "part.tex")
    assert steps(paper(r"\input{part} \input part ")) == []
    with pytest.raises(InputError, match="larger than the limit"):
        porcheck.load(paper(r"\input{part}" * 3))


@pytest.mark.parametrize("name", ["../private", "link", "{folder}/private.tex"])
def test_no_file_outside_the_folder_is_quoted(paper, tmp_path, name):
    paper("% claim hidden(words", "../private.tex")
    Path("link.tex").symlink_to(tmp_path / "private.tex")
    with pytest.raises(InputError, match="outside the paper's folder") as raised:
        porcheck.load(paper(rf"\input{{{name.format(folder=tmp_path)}}}"))
    assert "hidden" not in str(raised.value)


def test_suggested_marks_can_be_pasted(paper):
    formulas = [
        r"\[ \sum_{t=1}^T (a_t - a_{t+1}) \le a_1 \label{eq:drop} \]",
        r"$\|u - \eta v\| \ge 0$",
        r"$\Pr(X > c) \le \mathbb{E}[X]/c$",
    ]
    text = (
        "\n".join([*formulas, r"$x > 0$, $f(x) \le 1$, $\foo < 1$, $x^2$", MARKED, ""]).rstrip() + "\n$x^2>x$"
    )
    result = run("marks", paper(text), "--json")
    marks = [entry["mark"] for entry in json.loads(result.stdout)["marks"]]
    assert marks == [
        "% claim drop(T: nat, a[1..T + 1]: real)",
        "% claim line_2(u: vector, eta: real, v: vector)",
        "% claim line_3(X: random, c: real)",
    ]
    assert Path("paper.tex").read_text() == text
    assert len(steps(paper("".join(f"{m}\n{f}\n" for m, f in zip(marks, formulas, strict=True))))) == 3
