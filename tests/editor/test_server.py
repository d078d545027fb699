"""`porcheck lsp` through a real client. One server serves all tests but the last."""

import asyncio
from pathlib import Path

import pytest
import pytest_asyncio
from pygls.uris import to_fs_path

from tests.editor.client import PATIENCE, Editor

pytestmark = pytest.mark.asyncio(loop_scope="module")
BASE = """# Learning from
# labelled *examples*.
paradigm Plain {
  environment D: task
  protocol { step sample[i in 1..M] { draw x, y from D; show x, y; charge 1 } }
  objective risk(h, D) <= eps
  regime 0 < eps < 1/2
}
"""
TRUE, FALSE = "claim good(x: real) { prove x^2 >= 0 }\n", "claim bad(x: real) { prove x^2 >= x }\n"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def server():
    editor = await Editor().start("--jobs", "1", "--timeout", "600", "--stdio")
    yield editor
    await editor.stop()
    assert editor.process.returncode == 0


@pytest_asyncio.fixture(loop_scope="module")
async def editor(server):
    yield server
    for path in list(server.texts):
        server.close(path)
    assert not server.client.messages


def brief(notes):
    return [(code, text) for code, text, _ in notes]


@pytest.mark.long
async def test_every_error_comes_at_once_and_the_rest_gets_verdicts(editor, tmp_path):
    path = tmp_path / "a b.por"
    editor.type(
        path,
        f"{BASE}reduction r: Plain <= Plane\nclaim open(x: real) {{ prove x > x - 1\n% a remark\n{TRUE}"
        "paradigm Child extends Plain { given lenght > 0 }\nreduction s: Child <= Plain\n"
        "claim typed(x: rael) { prove x == x }\n",
    )
    notes = await editor.verdicts(path)
    assert brief(notes) == [
        ("error", "Plane"),
        ("error", "%"),
        ("error", "lenght"),
        ("error", "rael"),
        ("proved", "Plain"),
        ("proved", "good"),
        ("waiting", "s"),
    ]
    assert "did you mean `Plain`?" in notes[0][2]
    assert "the paradigm Child has an error" in notes[-1][2]


@pytest.mark.long
async def test_the_counterexample_is_on_the_false_step(editor, tmp_path):
    path = tmp_path / "steps.por"
    lines = [
        "\ufeff# page\x0cbreak\u2028",
        "claim c(𝑥: real, e\u0301: real) {",
        "  given 𝑥 > 0",
        "  have 𝑥 + 1 > 0; have e\u0301^2 >= 0; have 𝑥^2 >= 𝑥  # too bold",
        "  prove 𝑥 >= 0",
        "}",
    ]
    editor.type(path, "\r\n".join(lines))
    notes = await editor.verdicts(path)
    assert [code for code, _, _ in notes] == ["refuted", "refuted"]
    assert notes[0][1].endswith("𝑥^2 >= 𝑥")
    assert "x = 1/" in notes[0][2]
    assert notes[1][1:] == ("c", "refuted: step.3")
    editor.type(path, "claim c(x: real) { given x > 0; prove 0 <= x^2 <= x + 0 <= 2*x }")
    assert brief(await editor.verdicts(path))[0] == ("refuted", "x^2 <= x + 0")


async def test_an_edit_rechecks_only_what_it_touched(editor, tmp_path):
    path, rest = tmp_path / "edit.por", f"{BASE}reduction same: Plain <= Plain\n{FALSE}"
    editor.type(path, TRUE + rest)
    before = await editor.verdicts(path)
    editor.type(path, "# moved\n\n" + TRUE.replace(">= 0", "> 0") + rest)
    notes = await editor.notes(path)
    assert notes == [("checking", "good", "checking"), *before[1:]]
    assert ("refuted", "good") in brief(await editor.verdicts(path))
    editor.type(path, TRUE + rest.replace("1/2", "1/3"))
    assert [text for code, text, _ in await editor.notes(path) if code == "checking"] == ["Plain", "same"]


async def test_a_verdict_follows_functions_and_assumptions(editor, tmp_path):
    path, claim = tmp_path / "assumed.por", "function k: real\nclaim c { prove k > 0 }\n"
    editor.type(path, claim + "assume positive: k > 1")
    assert await editor.verdicts(path) == [("proved", "c", "proved\nassumes: positive")]
    editor.type(path, claim + "assume positive: k >")
    assert brief(await editor.verdicts(path)) == [("error", ">"), ("waiting", "c")]
    editor.type(path, claim)
    assert ("refuted", "c") in brief(await editor.verdicts(path))


async def test_imports_are_read_unsaved_and_from_the_disk(editor, tmp_path):
    path, base = tmp_path / "top.por", tmp_path / "base.por"
    editor.type(path, "import base\nclaim c { prove k > 0 }")
    assert brief(await editor.notes(path)) == [("error", "base")]
    base.write_text("function k: real = 1")
    await editor.notes(path, lambda notes: brief(notes) == [("proved", "c")])
    editor.type(base, "function k: real = -1")
    await editor.notes(path, lambda notes: ("refuted", "c") in brief(notes))
    editor.type(base, "\n\nfunction k: real = q")
    notes = await editor.notes(path, lambda notes: brief(notes) == [("error", "base"), ("waiting", "c")])
    assert notes[0][2].startswith(f"{base}:3:20: unknown name `q`")
    editor.close(base)
    await editor.notes(path, lambda notes: brief(notes) == [("proved", "c")])
    await editor.notes(base, lambda notes: not notes)


async def test_hover_definition_and_completion(editor, tmp_path):
    path, base = tmp_path / "top.por", tmp_path / "base.por"
    base.write_text(BASE)
    editor.type(
        path,
        "import base\n# The same again.\nreduction r(n: nat): Plain <= Plain {\n  given n > 0\n"
        "  compile { sample[i] from next sample }\n}\n"
        "claim half(𝑥: re, width: real) { prove 𝑥 < wid }\nparadigm Q extends Pl {\n  obj\n}",
    )
    await editor.verdicts(path)
    shown = await editor.hover(path, "<= Pl§ain")
    assert "```text\nLearning from labelled *examples*.\n```\n\n```por\nparadigm Plain {" in shown
    assert (await editor.hover(path, "reduction §r")).startswith("The same again.\n\nproved")
    assert "no earlier `next`" in await editor.hover(path, "ne§xt")
    assert await editor.hover(path, "The sa§me") is None
    for marked, file, line, text in [
        ("<= Pl§ain", base, 2, "Plain"),
        ("next sam§ple", base, 4, "sample"),
        ("given §n", path, 2, "n"),
        ("import §base", base, 0, ""),
    ]:
        (found,) = await editor.definitions(path, marked)
        assert (Path(to_fs_path(found.uri)), found.range.start.line) == (file, line)
        assert editor.text_at(file, found.range) == text
    assert await editor.completions(path, "extends Pl§") == {"Plain", "Q"}
    (tmp_path / ".#top.por").touch()  # Emacs's lock on a file that is being edited
    theories = await editor.completions(path, "import §")
    assert {"base", "canonical"} <= theories
    assert ".#top" not in theories
    assert {"real", "nat"} <= await editor.completions(path, "𝑥: re§,")
    assert {"width", "sqrt"} <= await editor.completions(path, "< wid§ }")
    clauses = await editor.completions(path, "  obj§")
    assert "objective" in clauses
    assert not {"overhead", "sqrt"} & clauses
    assert not await editor.completions(path, "The sa§me")


async def test_the_marks_of_a_paper(editor, tmp_path):
    main, chapter = tmp_path / "main.tex", tmp_path / "one.tex"
    main.write_text("\\newcommand{\\sq}[1]{#1^2}\n\\begin{document}\n\\input{one}\n\\end{document}\n")
    chapter.write_text("")
    text = (
        "% !TEX root = main.tex\n% claim broken(x: real) given x >\n$x > 0$\n\n"
        "% claim lost(x: real)\n\n% claim letter(x: real)\n$x \\le y$\n\n"
        "% claim chain(x: real) given x > 0\n\\begin{align}\n 0 &\\le \\sq{x} \\\\\n &\\le x\n\\end{align}\n"
    )
    editor.type(chapter, text)
    notes = await editor.verdicts(chapter)
    assert brief(notes) == [
        ("error", ">"),
        ("error", "claim"),
        ("error", "y"),
        ("refuted", "\\le x"),
        ("refuted", "chain"),
    ]
    editor.type(chapter, text.replace("% claim chain", "Hence:\n\n% claim chain"))
    assert await editor.notes(chapter) == notes
    assert "prove 0 <= x^2" in await editor.hover(chapter, "claim ch§ain")
    (found,) = await editor.definitions(chapter, "given §x > 0")
    assert found.range.start.character == len("% claim chain(")
    assert {"x", "given", "log"} <= await editor.completions(chapter, "given x > §0")
    assert not await editor.completions(chapter, "Hen§ce")


async def test_an_error_that_only_checking_finds(editor, tmp_path):
    path = tmp_path / "world.por"
    world = "world W { inputs 1; labels 2; hypotheses all; tasks [[1/2, 1/3]] }\n"
    editor.type(path, f"{BASE}{world}minimax m: Plain in W at eps = 1/4, M = 1")
    assert brief(await editor.verdicts(path))[1:] == [("error", "m")]


def descendants(pid):
    children = (path.read_text().split() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    return [found for listed in children for child in listed for found in (child, *descendants(child))]


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.long
@pytest.mark.skipif(
    not list(Path("/proc/self/task").glob("*/children")), reason="it finds processes in /proc"
)
async def test_stale_work_is_stopped_and_nothing_outlives_the_editor(tmp_path):
    """The proof of any claim called `slow` never ends."""
    started, path = tmp_path / "started", tmp_path / "slow.por"
    launch = (
        "import importlib, pathlib, time, porcheck.cli\n"
        "t = importlib.import_module('porcheck.check.theory')\n"
        "usual = t.check_declaration\n"
        f"def hang(): pathlib.Path({str(started)!r}).touch(); time.sleep(1e6)\n"
        "t.check_declaration = lambda d, *rest: hang() if d.name == 'slow' else usual(d, *rest)\n"
        "porcheck.cli.main()"
    )
    editor = await Editor().start("--jobs", "1", "--timeout", "1e5", launch=("-c", launch))

    async def hang():
        started.unlink(missing_ok=True)
        editor.type(path, TRUE.replace("good", "slow"))
        while not started.exists():
            await asyncio.sleep(0.02)

    async with asyncio.timeout(PATIENCE):
        await hang()
        editor.type(path, TRUE)
        assert brief(await editor.verdicts(path)) == [("proved", "good")]
        await hang()
        processes = [editor.process.pid, *descendants(editor.process.pid)]
        assert len(processes) == 3
        editor.process.stdin.close()
        while any(map(is_alive, processes)):
            await asyncio.sleep(0.02)
        await editor.client.stop()
    assert editor.process.returncode == 1
