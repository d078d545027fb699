"""`check`, `prove` and `theories`, as a user runs them."""

import json
import os
import select
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from porcheck.cli import build_app
from porcheck.language.loader import bundled_theories
from porcheck.language.reductions import OBLIGATIONS

GOOD = "import canonical\nreduction good(m: nat): One <= All(m)\n"
BAD = "reduction bad(m: nat): All(m) <= One\n"
VACUOUS = "claim empty(x: real) { given x < x prove x > 0 }\n"
UNKNOWN = "world W { inputs 1; labels 2; hypotheses all; tasks realizable uniform }\n"
UNKNOWN += "obstruction open: One <= One in W at delta = 1/8\n"
PATIENT = ("--timeout", "120")


@pytest.fixture
def porcheck(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, text=None):
        if text is not None:
            Path("mine.por").write_text(text, encoding="utf-8")
        return CliRunner().invoke(build_app(), arguments, catch_exceptions=False)

    return run


@pytest.mark.long
@pytest.mark.parametrize(
    ("text", "code"),
    [("", 0), (GOOD, 0), (GOOD + BAD + UNKNOWN, 1), (VACUOUS, 1), (GOOD + UNKNOWN, 3), (GOOD + "oops", 2)],
    ids=["empty", "proved", "refuted", "vacuous", "unknown", "bad input"],
)
def test_exit_codes(porcheck, text, code):
    assert porcheck("check", "mine.por", *PATIENT, text=text).exit_code == code


@pytest.mark.long
def test_the_table_of_obligations(porcheck):
    lines = porcheck("check", "mine.por", *PATIENT, text=GOOD + BAD).stdout.splitlines()
    assert lines[0] == "proved  reduction good: One <= All(m)  (mine.por:2:1)"
    assert [line.split() for line in lines[1:9]] == [[name, "proved"] for name in OBLIGATIONS]
    assert ["threshold.transfer", "refuted"] in [line.split() for line in lines]
    assert any("refutes only these reduction data" in line for line in lines)
    assert lines[-1] == "1 proved, 1 refuted"


@pytest.mark.long
def test_brief_and_steps(porcheck):
    brief, normal, steps = (
        porcheck("check", "mine.por", *PATIENT, *flag, text=GOOD).stdout
        for flag in (["--brief"], [], ["--steps"])
    )
    assert "embedding" not in brief
    assert len(brief) < len(normal) < len(steps)


def test_json(porcheck):
    printed = json.loads(porcheck("check", "mine.por", "--json", *PATIENT, text=GOOD + BAD).stdout)
    good, bad = printed["results"]
    assert printed["format"] == 1
    assert (good["kind"], good["status"], good["failed"], good["witness"]) == (
        "reduction",
        "proved",
        [],
        None,
    )
    assert bad["failed"] == ["threshold.transfer"]
    assert bad["witness"]["values"]["m"] == "2"
    assert bad["position"] == {"file": "mine.por", "line": 3, "column": 1}
    assert good.keys() == bad.keys() >= {"assumes", "seconds", "value", "obligations", "warnings"}


@pytest.mark.long
def test_only_and_several_files(porcheck):
    Path("other.por").write_text(VACUOUS)
    arguments = ("check", "mine.por", "other.por", "./mine.por", "--json", *PATIENT)
    assert [r["name"] for r in json.loads(porcheck(*arguments, text=GOOD).stdout)["results"]] == [
        "good",
        "empty",
    ]
    chosen = porcheck(*arguments, "--only", "empty", "--only", "Sup")
    assert [r["name"] for r in json.loads(chosen.stdout)["results"]] == ["Sup", "empty"]


def test_assumptions_used_and_unused(porcheck):
    text = "function c: real assume needed: c > 1 assume idle: c < 9 claim big { prove c > 0 }"
    printed = porcheck("check", "mine.por", *PATIENT, text=text).stdout
    assert "assumes: needed\n" in printed
    assert any(line.startswith("warning:") and "idle" in line for line in printed.splitlines())


def test_smt_goals_are_written(porcheck):
    result = porcheck(
        "check", "canonical", "--only", "sup_to_trans", "--smt", "out/goals", "--json", *PATIENT
    )
    scripts = list(Path("out/goals").glob("sup_to_trans.*.smt2"))
    assert json.loads(result.stdout)["results"][0]["status"] == "proved"
    assert scripts
    assert all("(check-sat)" in script.read_text() for script in scripts)


RAGGED = "world W { inputs 1; labels 2; hypotheses all; tasks [[1/2, 1/3]] }\n"
RAGGED += "minimax m: One in W at eps = 0, M = 1"


@pytest.mark.long
@pytest.mark.parametrize(
    ("arguments", "text", "wanted"),
    [
        (["check", "canonicl"], None, "did you mean `canonical`?"),
        (["check", "mine.por", "--json"], "paradigm P extends Supp", "mine.por:1:20: unknown paradigm"),
        (["check", "mine.por", "--json", *PATIENT], GOOD + RAGGED, "mine.por:3:"),
        (["check", "canonical", "--only", "sup_to_tran"], None, "did you mean `sup_to_trans`?"),
        (["check", "canonical", "--timeout", "-1"], None, "above 0"),
        (["check", "canonical", "--jobs", "0"], None, "--jobs"),
        (["check", "canonical", "--smt", "mine.por"], "", "cannot write to mine.por"),
        (["check", "[bold]x[/].por"], None, "[bold]x[/].por"),
        (["prove", "x +"], None, "<statement>:1:4"),
        (["prove", "x > 0", "--given", "x = 1"], None, "write equality as `==`"),
        (["prove", "n > 0", "--var", "n:natural"], None, "unknown type"),
        (["prove", "9^9^9^9 > 0"], None, "digits"),
        (["theories", "atlass"], None, "did you mean `atlas`?"),
    ],
)
def test_bad_input(porcheck, arguments, text, wanted):
    result = porcheck(*arguments, text=text)
    assert (result.exit_code, result.stdout) == (2, "")
    assert wanted in result.stderr


@pytest.mark.long
@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["log(1+x) <= x", "--given", "x > -1"], 0),
        (["log(1+x) <= x"], 1),
        (["-h^2 - theta^2 <= 0"], 0),
        (["--given", "-j < 0", "-j <= j"], 0),
        (["--x == x"], 0),
        (["n^2 >= n"], 1),
        (["n^2 >= n", "--int", "n"], 0),
        (["n*m >= 0", "--nat", "n, m"], 0),
        (["best(D) <= risk(g, D)", "--var", "D:task", "--var", "g: hypothesis"], 0),
        (["vc_dim >= 1", "--theory", "canonical"], 0),
    ],
)
def test_prove(porcheck, arguments, code):
    assert porcheck("prove", *arguments, *PATIENT).exit_code == code


def test_prove_restates_the_claim_and_gives_the_point(porcheck):
    assert (
        "claim statement(x: real, n: nat)"
        in porcheck("prove", "x < n", "--var", "x:real,n:nat", *PATIENT).stdout
    )
    (result,) = json.loads(porcheck("prove", "2*x != 1", "--json", *PATIENT).stdout)["results"]
    assert result["witness"]["values"]["x"] in ("1/2", "0.5")


@pytest.mark.long
def test_theories(porcheck):
    listed = json.loads(porcheck("theories", "--json").stdout)["theories"]
    assert [theory["name"] for theory in listed] == list(bundled_theories())
    assert all(theory["summary"] for theory in listed)
    assert porcheck("theories", "canonical").stdout == bundled_theories()["canonical"].read_text(
        encoding="utf-8"
    )


@pytest.mark.long
def test_theories_are_searched_by_name_and_description(porcheck):
    def found(*arguments):
        return json.loads(porcheck("theories", *arguments, "--json").stdout)["matches"]

    assert {("concentration", "samples_for_a_mean"), ("inequalities", "coin_is_subgaussian")} <= {
        (match["theory"], match["name"]) for match in found("--search", "HOEFFDING")
    }
    assert [match["name"] for match in found("inequalities", "--search", "shelah sauer")] == [
        "growth_function"
    ]
    assert porcheck("theories", "concentration", "--search", "markov").stdout == (
        "concentration: claim markov\n  Markov's inequality.\n"
    )
    assert "No name or description" in porcheck("theories", "concentration", "--search", "continual").stdout


def test_help_loads_no_heavy_library():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "porcheck", "--help"], capture_output=True, text=True
    )
    loaded = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {
        "z3",
        "sympy",
        "networkx",
        "numpy",
        "flint",
        "lark",
        "pebble",
        "highspy",
        "pygraphviz",
    }
    assert all(name in run.stdout for name in ("check", "prove", "theories"))


@pytest.mark.long
def test_a_terminal_that_cannot_show_the_text_gets_no_traceback():
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    run = subprocess.run(
        [sys.executable, "-m", "porcheck", "prove", "é ≤"], capture_output=True, env=environment
    )
    assert run.returncode == 2
    assert b"Traceback" not in run.stderr


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="needs a pseudo-terminal")
def test_a_long_run_shows_progress_on_a_terminal():
    script = (
        "import sys; from porcheck.cli.progress import progress_bar\n"
        "with progress_bar(2) as advance: advance(None); sys.stdin.read()"
    )
    ours, theirs = os.openpty()
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": {**os.environ, "TERM": "xterm"}}
    with subprocess.Popen([sys.executable, "-c", script], stderr=theirs, **options) as process:
        os.close(theirs)
        shown = b""
        while b"1/2" not in shown and select.select([ours], [], [], 120)[0]:
            shown += os.read(ours, 1000)
        assert process.communicate()[0] == b""
    os.close(ours)
    assert b"1/2" in shown
