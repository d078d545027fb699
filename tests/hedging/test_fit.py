import csv
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import hedging
from tests.hedging.support import batch_logit, command, frame_of, noisy_stream, stream

CHOICES = {"menu": "menu", "chosen": "chosen"}
FLAGS = ["--menu", "menu", "--chosen", "chosen"]
MENUS, SHOWN, _ = noisy_stream(0, 200)


@pytest.fixture
def log():
    return frame_of(MENUS, SHOWN).assign(brand=np.random.default_rng(1).choice(["acme", "bolt", "core"], 800))


def fitted(log, *features, **options):
    return hedging.fit(log, **CHOICES, features=features, **options).as_dict()


def values(report):
    return [found["value"] for found in report["coefficients"].values()]


def test_coefficients_and_errors_are_those_of_maximum_likelihood_in_any_units(log):
    report, expected = fitted(log.assign(x0=log.x0 * 1e6 + 1e9), "x0", "x1"), batch_logit(MENUS, SHOWN)
    odds = np.exp(MENUS @ expected)
    chances = odds / odds.sum(axis=1, keepdims=True)
    centred = MENUS - (chances[..., None] * MENUS).sum(axis=1, keepdims=True)
    errors = np.linalg.inv(np.einsum("tk,tki,tkj->ij", chances, centred, centred)).diagonal() ** 0.5
    assert values(report) == pytest.approx(expected / [1e6, 1], rel=1e-5)
    assert [found["error"] for found in report["coefficients"].values()] == pytest.approx(
        errors / [1e6, 1], 1e-5
    )
    assert not report["warnings"] and report["holdout"]["chance"]["log_likelihood"] == pytest.approx(
        -np.log(4)
    )


def test_a_shuffled_log_gives_the_same_fit_and_the_same_held_out_menus(log):
    plain, shuffled = (fitted(table, "x0", "brand") for table in (log, log.sample(frac=1, random_state=0)))
    assert values(shuffled) == pytest.approx(values(plain))
    assert shuffled["holdout"]["pooled"] == pytest.approx(plain["holdout"]["pooled"])


def test_a_fit_uses_one_thread_and_gives_the_others_back(log):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    during = set()
    with threadpool_limits(2, "blas"):
        before = threads()
        fitted(log, "x0", progress=lambda stage: during.update(threads()))
        assert during <= {1} and threads() == before


def test_held_out_persons_are_never_seen():
    """Each person always takes an item of their own, which only their other menus could reveal."""
    menus = np.tile(np.eye(10), (100, 1, 1))
    table = frame_of(menus, np.arange(100) % 10).assign(item=np.tile(list("abcdefghij"), 100))
    table = table.assign(who=table.menu % 10)
    assert fitted(table, item="item", person="who")["holdout"]["accuracy"] == 0
    assert fitted(table, item="item", person="who")["holdout"]["menus"] == 20
    assert fitted(table, item="item", holdout=0)["holdout"]["accuracy"] is None


def test_a_category_is_its_levels_but_the_first(log):
    report = fitted(log, "x0", "brand")
    flags = log.assign(
        b=log.brand == "bolt", c=log.brand == "core", code=log.brand.map({"acme": 1, "bolt": 2, "core": 3})
    )
    assert list(report["coefficients"]) == ["x0", "brand=bolt", "brand=core"]
    assert values(fitted(flags, "x0", "b", "c")) == pytest.approx(values(report))
    assert values(fitted(flags, "x0", item="code")) == pytest.approx(values(report))
    assert values(fitted(flags, "x0", "code", categories=["code"])) == pytest.approx(values(report))


def test_spellings_of_one_level_are_read_as_it_and_said_to_be(log):
    typed = log.assign(brand=log.brand.mask((log.brand == "acme") & (log.index < 9), "Ａcme."))
    report = fitted(typed, "x0", "brand")
    assert values(report) == values(fitted(log, "x0", "brand")) and "read as 'acme'" in report["warnings"][0]
    assert len(values(fitted(typed, "x0", "brand", categories=["brand"]))) == 4


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["18-24", "25-64", "65+"], 3),
        (["yes", "no", "maybe"], 3),
        (["acme", "bolt", "3"], 3),
        (["1", "2", "3", "4", "many"], None),
        (["1.5", "2.5", "3.5"] + ["unknown"] * 7, None),
        (["1", "NA", "NA", "NA"], None),
        (["true"] * 30 + ["false", "ture"], None),
        (["5%", "10%"], None),
    ],
)
def test_text_is_a_category_but_numbers_with_bad_cells_are_an_error(log, cells, levels):
    log = log.assign(odd=np.random.default_rng(0).choice(cells, len(log)))
    if levels:
        assert len(fitted(log, "odd")["coefficients"]) == levels - 1
    else:
        with pytest.raises(hedging.HedgingError, match="the column 'odd' must be a finite number"):
            fitted(log, "odd")


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        (lambda log: {"age": log.menu * 0.1}, "'age' never varies within a menu.*--context"),
        (lambda log: {"cents": 100 * log.x0 + log.menu}, "'cents' is collinear with 'x0',"),
        (lambda log: {"sum": log.x0 + log.x1}, "'sum' is collinear with 'x0', 'x1',"),
        (lambda log: {"night": (log.index % 7 == 0) & ~log.chosen}, "separated by 'night':"),
        (
            lambda log: {"a": log.x0**2, "b": log.x0**2 + (log.chosen & (log.menu < 5))},
            "separated by 'a', 'b':",
        ),
    ],
    ids=["constant", "multiple", "sum", "separating", "separating pair"],
)
def test_columns_that_cannot_be_estimated_are_named_and_spoil_no_other(log, columns, words):
    added = columns(log)
    report = fitted(log.assign(**added), "x0", "x1", *added)
    assert len(report["warnings"]) == 1 and pd.Series(report["warnings"]).str.contains(words).all()
    assert all(report["coefficients"][name]["error"] is None for name in added)
    assert values(report)[:2] == pytest.approx(batch_logit(MENUS, SHOWN), abs=0.2)
    json.dumps(report, allow_nan=False)


def test_an_exact_log_is_separated_and_a_single_mistake_ends_that():
    menus, shown, _ = stream(0, 300, dimension=3, size=4)
    assert "separated by 'x0', 'x1', 'x2'" in fitted(frame_of(menus, shown), "x0", "x1", "x2")["warnings"][0]
    shown[0] = (shown[0] + 1) % 4
    report = fitted(frame_of(menus, shown), "x0", "x1", "x2")
    assert not report["warnings"] and values(report) == pytest.approx(batch_logit(menus, shown), rel=1e-3)


def test_rows_that_are_not_available_play_no_part(log):
    log = log.assign(open=log.chosen | (log.index % 3 > 0))
    log.loc[~log.open, "x0"] = np.nan
    model = hedging.fit(log, **CHOICES, features=["x0"], available="open")
    assert model.as_dict() == fitted(log[log.open], "x0")
    table = model.predict(log)
    assert not table[~log.open][["probability", "recommended"]].any(axis=None)
    assert table.groupby("menu").probability.sum().to_numpy() == pytest.approx(1)
    assert "'open'" in model.predict(log[log.open].drop(columns="open")).attrs["warnings"][0]


def test_fit_leaves_out_undecided_menus_and_predict_recommends_for_them(log, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    log.assign(chosen=log.chosen.astype(str).where(log.menu < 197)).to_csv("log.csv", index=False)
    report = json.loads(
        command("fit", "log.csv", *FLAGS, "--features", "x0,x1", "-o", "model", "--json").stdout
    )
    assert (report["format"], report["menus"], report["segments"]) == (1, 197, [])
    assert report["warnings"][0].startswith("3 menus have no choice")
    assert command("predict", "model", "log.csv", "--out", "out.csv").exit_code == 0
    table, odds = pd.read_csv("out.csv"), np.exp(MENUS @ values(report))
    assert table.iloc[:, :-2].equals(pd.read_csv("log.csv"))
    assert table.probability.to_numpy() == pytest.approx((odds / odds.sum(axis=1, keepdims=True)).ravel())
    assert (table.recommended.to_numpy().reshape(-1, 4) == np.eye(4)[odds.argmax(axis=1)]).all()


def test_predict_keeps_every_column_and_text_stays_text(log, tmp_path):
    model = hedging.fit(log, **CHOICES, features=["x0", "brand"])
    (tmp_path / "new.csv").write_text(
        "menu;x0;brand;=A1;probability\n007;-1,5;acme;=1+1;x\n007;2;BOLT;@a;-1+2\n+b;-3e2;core;2024-01-05;-\n"
    )
    model.write_predictions(tmp_path / "new.csv", tmp_path / "out.csv")
    with open(tmp_path / "out.csv", newline="") as file:
        assert [row[:5] + row[6:] for row in csv.reader(file)] == [
            ["menu", "x0", "brand", "'=A1", "input_probability", "recommended"],
            ["'007", "-1,5", "acme", "'=1+1", "x", "1"],
            ["'007", "2", "BOLT", "'@a", "'-1+2", "0"],
            ["'+b", "-3e2", "core", "2024-01-05", "'-", "1"],
        ]
    with pytest.raises(hedging.HedgingError, match=r"no column 'x0', and .* wide format"):
        model.predict(pd.DataFrame({"menu": [0], "x0_a": 1, "x0_b": 2, "brand": "acme"}))
    with pytest.raises(hedging.HedgingError, match=r"row 2: the column 'brand' .*did you mean 'bolt'"):
        model.predict(log.assign(brand=log.brand.mask(log.index == 2, "bolts")))


def test_names_stay_text_in_a_plot_and_in_the_terminal(log, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    log.rename(columns={"x0": r"$\bad{$", "x1": "\x1b[2J"}).assign(**{"$x^$": log.menu}).to_csv("log.csv")
    names = ["--features", "$\\bad{$,\x1b[2J", "--context", "$x^$", "--segments", 2]
    result = command("fit", "log.csv", *FLAGS, *names, "-o", "model", "--plot", "plot.svg")
    assert result.exit_code == 0 and r"\x1b[2J" in result.stdout
    assert all(name in Path("plot.svg").read_text() for name in (r"$\bad{$", "$x^$"))


def test_a_saved_model_predicts_alike_and_holds_no_rows(log, tmp_path):
    log = log.assign(who="person" + (log.menu // 4).astype(str), age=log.menu // 4 * 1.37)
    model = hedging.fit(log, **CHOICES, features=["x0", "brand"], person="who", context=["age"], segments=2)
    model.save(tmp_path / "model")
    loaded = hedging.load(tmp_path / "model")
    assert loaded.predict(log).equals(model.predict(log)) and loaded.as_dict() == model.as_dict()
    with np.load(tmp_path / "model", allow_pickle=False) as archive:
        arrays = dict(archive)
    assert b"person1" not in arrays["header"].tobytes()
    assert sum(array.size for name, array in arrays.items() if name != "header") < 20
    np.savez(tmp_path / "cut.npz", **arrays | {"experts": arrays["experts"][:, 1:]})
    with pytest.raises(hedging.HedgingError, match="damaged"):
        hedging.load(tmp_path / "cut.npz")


def test_a_model_of_format_1_keeps_opening():
    """The file must never be regenerated."""
    model = hedging.load(Path(__file__).parent / "saved" / "model.npz")
    menu = pd.DataFrame({"menu": 0, "x0": [0, 1], "brand": ["acme", "core"], "age": 30})
    assert model.predict(menu).probability[0] == pytest.approx(0.63812856)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fit log.csv --features x0 -o m", "--output"),
        ("fit log.csv --features x0 --chosen chosen -o m", "--menu"),
        ("fit log.csv --features x0 --output x1 -o log.csv", "overwrite"),
        ("fit log.csv --features x0 --output x1 --segments 2 -o m", "--context"),
        ("fit log.csv --features x0 --output x1 --holdout 1 -o m", "holdout"),
        ("fit log.csv --features x0 --output brand -o m", "'brand' must be a finite number"),
        ("fit log.csv --features x0 --menu menu --chosen chosen --context x1 -o m", "same throughout a menu"),
        ("predict log.csv log.csv --out m", "not a saved learner or model"),
        ("predict learner log.csv --out m", "holds a Logit"),
        ("predict learner log.csv --out learner", "overwrite"),
    ],
)
def test_bad_input_to_fit_and_predict_exits_with_2(log, arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    log[:40].to_csv("log.csv")
    hedging.Logit(1).save("learner")
    result = command(*arguments.split())
    assert result.exit_code == 2 and message in result.stderr and not Path("m").exists()
