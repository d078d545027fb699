"""`check`, `prove`, and how their results show."""

import json
from html.parser import HTMLParser

import pytest

import porcheck as pc

MIXED = """
import canonical
reduction good(m: nat): One <= All(m)
reduction bad(m: nat): All(m) <= One
claim square(x: real) { prove x^2 >= 0 }
"""


@pytest.fixture(scope="module")
def report():
    return pc.check(pc.parse(MIXED), timeout=120)


def test_a_report_has_the_theorys_own_declarations_in_order(report):
    assert [(v.name, v.status) for v in report] == [
        ("good", "proved"),
        ("bad", "refuted"),
        ("square", "proved"),
    ]
    assert report["bad"] is report[1]
    assert report["bad"].failed == ("threshold.transfer",)
    assert "bad" in report
    with pytest.raises(KeyError, match="did you mean `good`"):
        report["god"]


def test_only_success_is_truthy(report):
    assert report["good"]
    assert not report["bad"]
    assert not report
    assert pc.Report((report["good"],))
    assert not pc.Report((pc.Verdict("claim", "c", pc.Status.UNKNOWN),))


def test_a_failure_does_not_hide_behind_a_namesake():
    verdicts = pc.Verdict("paradigm", "P", pc.Status.REFUTED), pc.Verdict("claim", "P", pc.Status.PROVED)
    assert not pc.Report(verdicts)["P"]
    assert not pc.Report(verdicts[::-1])["P"]


def test_only_may_name_an_import():
    report = pc.check(pc.parse(MIXED), only=["square", "sup_to_meta"], timeout=120)
    assert [verdict.name for verdict in report] == ["square", "sup_to_meta"]


def test_objects_are_checked_like_text(report):
    theory = pc.Theory(pc.Reduction("bad", "All(m)", "One", "m: nat"), imports="canonical")
    assert pc.check(theory, timeout=120)["bad"] == report["bad"]


def test_variables_are_real_unless_declared():
    assert pc.prove("n^2 >= n", timeout=120).status == "refuted"
    assert pc.prove("n^2 >= n", variables="n: int", timeout=120)
    with pytest.raises(pc.InputError, match="real unless declared"):
        pc.prove("sum(j for j in 1..n) >= 0")


def test_pi_and_a_theorys_constants_are_not_variables():
    assert pc.prove("pi > 3", timeout=120)
    assert pc.prove("vc_dim > 1", theory="canonical", timeout=120).assumes == ("vc_range",)
    assert pc.prove("vc_dim > 1", timeout=120).status == "refuted"


@pytest.mark.parametrize(
    "options", [{"timeout": 0}, {"timeout": float("nan")}, {"timeout": "1"}, {"jobs": 0}]
)
def test_bad_settings(options):
    with pytest.raises(pc.InputError, match="must be"):
        pc.check("canonical", **options)


def test_text_and_json(report):
    assert report["bad"].witness.message in str(report)
    assert str(report).endswith("2 proved, 1 refuted")
    written = json.loads(json.dumps(pc.to_json(report)))
    assert written["format"] == 1
    assert written["results"][1] == pc.to_json(report["bad"])


def test_users_text_stays_text_in_a_notebook_and_a_terminal():
    nasty = "<script>alert(1)</script> [red] \x1b[2J"
    finding = pc.Finding("overhead", pc.Status.REFUTED, witness=pc.Witness(nasty, ((nasty, nasty),)))
    verdict = pc.Verdict(
        "bound", "b", pc.Status.REFUTED, (finding,), (nasty,), (nasty,), (nasty,), reason=nasty
    )
    report = pc.Report((verdict,), (nasty,))
    tags = set()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.feed(report._repr_html_() + verdict._repr_html_())
    assert "table" in tags
    assert "script" not in tags
    assert "[red] \\x1b[2J" in str(report)
    assert "\x1b" not in str(report)


def test_a_list_of_paths_is_not_read_as_declarations():
    with pytest.raises(pc.InputError, match="is a path"):
        pc.check(["first.por", "second.por"])
