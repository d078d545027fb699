"""Small theories, and questions about them, with a clock generous enough to change no answer."""

import shutil
import subprocess

import pytest

import porcheck
from tests.expectations import CASES, PATIENT

BASE = CASES / "paradigms" / "base.por"
QUIET = {"timeout": PATIENT.timeout, "jobs": 1}

AWKWARD = r'"a" </script><script>b()</script> 5% c_d \N \end{quote} $e$ &amp; #1 ~^ [f]'
CITATION = AWKWARD.replace("\\", "\\\\").replace('"', '\\"')

SUP = """
paradigm Sup {
  environment D: task
  protocol { step sample[i in 1..M] { draw x, y from D; show x, y; charge 1 } }
  objective risk(h, D) <= eps
  regime 0 < eps < 1/2
}
"""


def toy(text):
    """With `Sup`, which the text may extend under any names, so that nearly every reduction holds."""
    return porcheck.parse(SUP + text)


def on_base(text):
    return porcheck.Theory(text, imports=BASE)


def compare(theory, reduced, solver, given=()):
    return porcheck.compare(theory, reduced, solver, given=given, **QUIET)


def bounds(theory, paradigm, given=()):
    return porcheck.bounds(theory, paradigm, given=given, **QUIET)


def diagram(theory, given=()):
    return porcheck.diagram(theory, given=given, **QUIET)


def verdict_on(theory, text):
    """Of the text's last declaration, checked from scratch beside the theory."""
    pasted = porcheck.Theory(text, imports=theory)
    return porcheck.check(pasted, only=[pasted.declarations[-1].name], **QUIET)[0]


def compiled(latex, folder):
    """What pdflatex prints for a document, without white space."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("needs pdflatex and pdftotext")
    (folder / "it.tex").write_text(latex, encoding="utf-8")
    for command in ("pdflatex -halt-on-error -interaction=nonstopmode it.tex", "pdftotext -raw it.pdf -"):
        run = subprocess.run(command.split(), cwd=folder, capture_output=True, text=True, errors="replace")
        assert run.returncode == 0, run.stdout
    return "".join(run.stdout.split())
