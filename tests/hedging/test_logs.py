import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import hedging
from hedging.cli import app
from hedging.logs import runner
from tests.hedging.support import stream

COLUMNS = {"menu": "menu", "chosen": "chosen", "features": ["price", "speed"]}
FLAGS = ["--menu", "menu", "--chosen", "chosen", "--features", "price,speed"]
CLEAN = """\
menu,item,price,speed,chosen
10,p,-1.5,-1,1
10,q,-2,-3,0
2,p,-3,-2,0
2,q,-1,-1.25,1
2,r,-2,-4,0
"""


def run(tmp_path, content, name="log.csv", **options):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return hedging.run_log(tmp_path / name, **COLUMNS | options)


def zipped(content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("log.csv", content)
    return buffer.getvalue()


def frame_of(menus, shown):
    rounds, size, dimension = menus.shape
    table = pd.DataFrame(menus.reshape(-1, dimension), columns=[f"x{at}" for at in range(dimension)])
    return table.assign(
        menu=np.repeat(np.arange(rounds), size), chosen=(np.arange(size) == shown[:, None]).ravel()
    )


def run_frame(menus, shown, **options):
    table = frame_of(menus, shown)
    return hedging.run_log(table, menu="menu", chosen="chosen", features=list(table.columns[:-2]), **options)


def test_ragged_menus_keep_their_order_and_get_no_padding(tmp_path):
    report = run(tmp_path, CLEAN)
    table = report.predictions()
    assert table.menu.tolist() == ["10", "2"] and table.demonstrated_line.tolist() == [2, 5]
    assert all((learner.predictions < [2, 3]).all() for learner in report.learners)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("log.tsv", CLEAN.replace(",", "\t")),
        ("log.csv", CLEAN.replace(",", ";")),
        ("log.csv", CLEAN.replace(",", ";").replace(".", ",")),
        ("log.csv", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        ("log.csv", CLEAN.replace("\n", "\r")),
        ("log.csv", "\nTrips, 2024\n\n" + CLEAN.replace("\n", "\n,,,,\n\n")),
        ("log.csv", CLEAN.replace(",", " , ")),
        ("log.csv", CLEAN.upper()),
        ("log.csv", CLEAN.replace(",1\n", ",TRUE\n").replace(",0\n", ",FALSE\n")),
        ("log.csv", CLEAN.replace(",1\n", ",Yes\n").replace(",0\n", ",no\n")),
        ("log.csv", CLEAN.replace(",p,", ',"two\nlines, quoted",')),
        ("log.csv", "".join(CLEAN.splitlines(keepends=True)[at] for at in (0, 1, 3, 4, 2, 5))),
        ("log.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)),
        ("log.csv.bz2", bz2.compress(CLEAN.encode())),
        ("log.csv.xz", lzma.compress(CLEAN.encode())),
        ("log.zip", zipped(CLEAN)),
    ],
    ids=range(16),
)
def test_logs_as_people_save_them(name, content, tmp_path):
    assert run(tmp_path, content, name).as_dict() == run(tmp_path, CLEAN, "clean.csv").as_dict()


def test_a_data_frame_is_read_like_a_file(tmp_path):
    frame = pd.read_csv(io.StringIO(CLEAN))
    assert hedging.run_log(frame, **COLUMNS).as_dict() == run(tmp_path, CLEAN).as_dict()
    frame.loc[3, "speed"] = np.nan
    with pytest.raises(hedging.HedgingError, match="row 3: the column 'speed' is empty"):
        hedging.run_log(frame, **COLUMNS)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("price", "prize"), "no column 'price' .*did you mean 'prize'"),
        (CLEAN.replace("item", "price"), "2 columns called 'price'"),
        (CLEAN.replace("q,-2", "q,"), "line 3: the column 'price' is empty"),
        (CLEAN.replace(",p,", ',"a\nb",').replace("r,-2", "r,NaN"), "line 8: the column 'price' .*'NaN'"),
        (
            "\n" + CLEAN.replace("-2", "cheap"),
            "lines 4, 7: the column 'price' .*'cheap'; line 5: the column 'speed'",
        ),
        (CLEAN.replace("-4", "1e999"), "line 6: .*finite"),
        (CLEAN.replace("-4", "1_0"), "line 6: .*finite"),
        (CLEAN.replace("-4", '"1,234"'), "line 6: .*thousands"),
        (CLEAN.replace("25,1", "25,0"), r"menu '2' \(lines 4, 5, 6\) has no chosen row"),
        (CLEAN.replace("4,0", "4,1"), r"menu '2' .* has 2 chosen rows \(lines 5, 6\)"),
        (CLEAN.replace("4,0", "4,2"), "line 6: the column 'chosen' must be 1/0"),
        (CLEAN.replace("2,r", ",r"), "line 6: the column 'menu' is empty"),
        (CLEAN.replace("-4", "-4,5"), "line 6 has 6 cells"),
        (CLEAN.replace(",r,", ',"r,'), "line 6 is not valid CSV"),
        (CLEAN.splitlines()[0], "no rows"),
        ("", "empty"),
        (CLEAN.encode("utf-16"), "UTF-8"),
    ],
    ids=range(17),
)
def test_a_bad_log_names_its_lines_and_nothing_is_learned(content, message, tmp_path):
    with pytest.raises(hedging.HedgingError, match=message):
        run(tmp_path, content, progress=lambda name: pytest.fail("a learner started"))


@pytest.mark.parametrize("mark", ".,")
def test_an_ambiguous_mark_needs_the_decimal_option(mark, tmp_path):
    content = f"menu;price;speed;chosen\na;1{mark}500;0;1\na;0;1;0\n"
    with pytest.raises(hedging.HedgingError, match="--decimal"):
        run(tmp_path, content)
    assert run(tmp_path, content, decimal=mark).divisors == pytest.approx(
        {"price": 1.5 * 2**0.5, "speed": 2**0.5}
    )


def test_units_and_origins_of_features_do_not_matter():
    menus, shown, _ = stream(0, 100, 0.2, size=4)
    plain, changed = run_frame(menus, shown), run_frame(menus * [1000, 1e-170] + [5000, -3e-168], shown)
    assert changed.coefficients == pytest.approx(plain.coefficients)
    assert changed.divisors["x0"] == pytest.approx(1000 * plain.divisors["x0"])
    assert changed.predictions().equals(plain.predictions())


def test_features_that_never_vary_and_menus_of_one(tmp_path):
    report = run(tmp_path, "menu,price,speed,chosen\na,0.1,3,1\nb,0.1,3,1\nb,0.1,3,0\nb,0.1,3,0\n")
    assert report.coefficients == {"price": 0, "speed": 0}
    assert all(learner.observed_bound == 0 for learner in report.learners)


@pytest.mark.parametrize(
    ("dimension", "noise", "guaranteed", "unguaranteed"),
    [
        (2, 0, ["guarded logit", "soft vote", "hard vote", "variable-metric"], ["logit"]),
        (2, 0.3, ["guarded logit", "soft vote"], ["logit", "variable-metric"]),
        (8, 0, ["variable-metric"], ["logit"]),
        (8, 0.5, [], ["logit", "variable-metric"]),
    ],
)
def test_only_guarantees_that_can_apply_are_reported_and_they_hold(
    dimension, noise, guaranteed, unguaranteed
):
    menus, shown, truth = stream(1, 150, noise, dimension, size=4)
    report = run_frame(menus, shown)
    assert [learner.name for learner in report.learners if learner.guarantee] == guaranteed
    assert [learner.name for learner in report.learners if not learner.guarantee] == unguaranteed
    assert len(report.learners) + len(report.skipped) == 5
    rewards = menus @ truth / np.linalg.norm(truth * list(report.divisors.values()))
    gaps = rewards.max(axis=1, keepdims=True) - rewards
    theirs = gaps[np.arange(150), shown].sum()
    for learner in report.learners:
        ours = gaps[np.arange(150), learner.predictions].sum()
        assert ours - theirs <= learner.observed_bound + 1e-9
        assert (
            not learner.guarantee
            or ours <= learner.certificate + (learner.demonstrator_coefficient or 0) * theirs
        )


def test_the_hard_vote_guards_where_the_soft_one_would_stop_short(monkeypatch):
    monkeypatch.setattr(runner, "MOST_PROXIES", 5000)
    menus, shown, _ = stream(2, 200, dimension=3, size=4)
    guarded, soft, hard, *_ = run_frame(menus, shown).learners
    assert guarded.guarantee.endswith("if every demonstration is optimal")
    assert guarded.certificate == pytest.approx(hard.certificate, abs=1)
    assert soft.certificate > 200 / 4 > 3 * guarded.certificate


@pytest.mark.parametrize("options", [{"gamma": None}, {"features": "price"}, {"features": None}, {"menu": 0}])
def test_bad_arguments_are_refused(options, tmp_path):
    with pytest.raises(hedging.HedgingError):
        run(tmp_path, CLEAN, **options)


def test_ids_stay_text_in_a_spreadsheet(tmp_path):
    changed = ["=1+1", "+a", "-2", "@x", "007", "1e5", "1-2", "1234567890123456", "TRUE", "SEPT2", "'a"]
    kept = ["12", "plain, with a comma", "Åsa", "market"]
    frame = pd.DataFrame({"menu": changed + kept, "chosen": 1, "price": 0, "speed": 0})
    hedging.run_log(frame, **COLUMNS).write_predictions(tmp_path / "out.csv")
    with open(tmp_path / "out.csv", encoding="utf-8-sig", newline="") as file:
        assert [row["menu"] for row in csv.DictReader(file)] == [f"'{name}" for name in changed] + kept


def command(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


def test_the_command_prints_json_and_writes_its_files(tmp_path):
    (tmp_path / "log.csv").write_text(CLEAN)
    result = command(
        "run",
        tmp_path / "log.csv",
        *FLAGS,
        "--json",
        "--plot",
        tmp_path / "a.png",
        "--out",
        tmp_path / "a.csv",
    )
    printed = json.loads(result.stdout)
    assert (result.exit_code, printed["format"], printed["menus"], printed["rows"]) == (0, 1, 2, 5)
    assert all(
        {"name", "agreement", "observed_bound", "guarantee"} <= learner.keys()
        for learner in printed["learners"]
    )
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert len(pd.read_csv(tmp_path / "a.csv")) == 2


def test_the_tables_show_users_text_as_it_is(tmp_path):
    (tmp_path / "log.csv").write_text(CLEAN.replace("price", "[/red]:cat:"))
    result = command(
        "run", tmp_path / "log.csv", *FLAGS[:-1], "[/red]:cat:, speed", "--adviser", "variable-metric"
    )
    assert "[/red]:cat:" in result.stdout and "logit: none applies" in result.stdout
    assert "guarded variable-metric" in result.stdout and "divided by" in result.stdout


@pytest.mark.parametrize(
    ("log", "more", "message"),
    [
        ("missing.csv", [], "No such file"),
        ("log.csv.gz", [], "decompressed"),
        ("log.csv.bz2", [], "decompressed"),
        ("log.csv", ["--out", "log.csv"], "overwrite"),
        ("log.csv", ["--out", "nowhere/out.csv"], "folder"),
        ("log.csv", ["--plot", "plot.txt"], ".png"),
        ("log.csv", ["--gamma", "2"], "gamma"),
        ("log.csv", ["--features", "price,chosen"], "twice"),
    ],
)
def test_bad_input_exits_with_2(log, more, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("log.csv", "log.csv.gz", "log.csv.bz2"):
        (tmp_path / name).write_text(CLEAN)
    result = command("run", log, *FLAGS, *more)
    assert result.exit_code == 2 and message in result.stderr and not result.stdout
    assert (tmp_path / "log.csv").read_text() == CLEAN
