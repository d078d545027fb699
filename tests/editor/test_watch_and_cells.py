import signal
import subprocess
import sys
import threading

import pytest

from porcheck.language.errors import InputError


@pytest.mark.long
def test_watch_follows_an_import_through_errors_to_a_refutation(tmp_path):
    top, base = tmp_path / "top.por", tmp_path / "base.por"
    top.write_text("import base\nclaim c { prove k > 0 }")
    command = [sys.executable, "-m", "porcheck", "check", top, "--watch", "--brief", "--timeout", "60"]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    # A test run in the background would pass on that it ignores Ctrl-C.
    with subprocess.Popen(
        command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **output
    ) as process:
        guard = threading.Timer(120, process.kill)
        guard.start()

        def run():
            lines = []
            while "waiting for a change" not in (line := process.stdout.readline()):
                assert line, lines
                lines.append(line)
            return "".join(lines)

        try:
            assert f"error: {top}:1:8: no file" in run()
            base.write_text("function k: real = 1")
            assert "1 proved" in run()
            top.write_text("import base\nclaim c { prove k < 0 }\nclaim d { prove q }\nclaim e { prove }")
            assert run().count("error: ") == 2
            top.write_text("import base\nclaim c { prove k < 0 }")
            assert "1 refuted" in run()
            process.send_signal(signal.SIGINT)
            assert process.wait() == 130
        finally:
            guard.cancel()
            process.kill()


@pytest.fixture
def shell(tmp_path):
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    main = sys.modules["__main__"]
    shell = InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}), ipython_dir=str(tmp_path))
    sys.modules["__main__"] = main
    shell.run_line_magic("load_ext", "porcheck")
    return shell


def test_cells_give_reports_and_import_each_other(shell):
    shell.run_cell_magic("por", "base", "function k: real = 2")
    cell = "import base\nclaim c { prove k > 1 }\nclaim d { prove k > 3 }"
    report = shell.run_cell_magic("por", "top --timeout 60", cell)
    assert [str(verdict.status) for verdict in report] == ["proved", "refuted"]
    assert "refuted" in report._repr_html_()
    assert shell.display_formatter.format(report)[0]["text/plain"] == str(report)
    assert shell.user_ns["top"]["k"].name == "k"
    assert len(shell.run_cell_magic("por", "--only c", cell)) == 1
    for line, cell, said in [
        ("top", "claim c { prove q }", "<top>:2:17: unknown name `q`"),
        ("", "import bases", "<cell>:2:1: no file"),
        ("{1/0}", "paradigm P", "unexpected `{1/0}`"),
        ("--timeout soon", "paradigm P", "invalid float"),
    ]:
        with pytest.raises(InputError) as raised:
            shell.run_cell_magic("por", line, cell)
        assert said in raised.value._render_traceback_()[0]
    assert "d" in shell.user_ns["top"]
