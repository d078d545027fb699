"""The HTML page: what its panels say, and how it behaves in Chromium, wide and narrow."""

import json
import re
import shutil

import pytest

from porcheck.render.diagrams.explorer import panels
from tests.expectations import PATIENT
from tests.preorder.browser import chromium
from tests.preorder.support import AWKWARD, CITATION, SUP, diagram

pytestmark = pytest.mark.long

THEORY = f"""
# Supervised learning.{SUP}
# The same, under another name.
paradigm Twin extends Sup
# Few-shot learning, as in a café.
paradigm Few extends Sup
# Continual learning. {AWKWARD}
paradigm Top_é extends Sup
paradigm Level(n: nat) extends Sup
paradigm Unsure extends Sup
paradigm One extends Sup {{ objective risk(h, D, 1) <= eps; regime eps == 0 }}
paradigm Both extends One {{ objective for i in 1..2: risk(h, D, i) <= eps }}
reduction twin_up: Sup <= Twin    reduction twin_down: Twin <= Sup
# Three times the examples will do.
reduction first: Sup <= Few {{ overhead (3, 0) }}
reduction second: Few <= Top_é    reduction back: Top_é <= Few {{ given binary }}
reduction implied: Sup <= Top_é {{ overhead (3, 1) }}
reduction level_up(n: nat): Top_é <= Level(n)
reduction loop(n: nat, m: nat): Level(n) <= Level(m) {{ given n <= m }}
reduction doubled: Unsure <= Sup {{ given delta < 1/4; confidence delta = 2*delta }}
reduction refuted: Both <= One
world Bits {{ inputs 2; labels 2; hypotheses all; tasks realizable uniform }}
obstruction strict: Both <= One in Bits at delta = 1/8
obstruction again: Both <= One in Bits at delta = 1/16
# A rate from the literature.
bound cited: Sup {{ lower 1/eps; cite "{CITATION}" }}
"""
SIZES = {"wide": (1366, 768), "narrow": (683, 600)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("explorer")


@pytest.fixture(scope="module")
def drawing(folder):
    (folder / "toy.por").write_text(THEORY, encoding="utf-8")
    return diagram(folder / "toy.por")


@pytest.fixture(scope="module")
def html(drawing, folder):
    drawing.save(folder / "toy.html")
    return (folder / "toy.html").read_text("utf-8")


def data_of(html):
    return json.loads(re.search(r'type="application/json">(.*)</script>', html)[1])


def links_in(panel):
    entries = (entry for section in panel["sections"] for entry in section["entries"])
    lines = (line for entry in entries for line in (entry.get("line", ()), *entry.get("details", ())))
    return {piece[1] for line in lines for piece in line if isinstance(piece, list)}


def test_every_reduction_is_in_the_panels_of_both_its_ends(html):
    data = data_of(html)
    stated = re.findall(
        r"(?:reduction|obstruction) (\w+).*?: (\w+)\S* <= (\w+)", re.sub(r"\(.*?\)", "", THEORY)
    )
    assert len(stated) == 12
    for name, *ends in stated:
        for end in ends:
            assert (f"edge:{name}" in links_in(data[f"node:{end}"])) == (name != "refuted")
    assert set.union(*map(links_in, data.values())) <= data.keys()
    assert "refuted: refuted" in json.dumps(data[""])


def test_a_large_page_follows_single_edges(drawing, html, monkeypatch):
    monkeypatch.setattr(panels, "MAX_PAIRS", 0)
    data = data_of(drawing.render("html", legend=False).decode())
    assert links_in(data["node:Level"]) == {"node:Top_é", "edge:level_up", "edge:loop"}
    assert {"node:Sup", "bound:cited"} <= links_in(data_of(html)["node:Level"])
    assert "bound:cited" in links_in(data["node:Few"])


def test_a_middling_page_still_carries_bounds_far(drawing, monkeypatch):
    monkeypatch.setattr(panels, "MAX_PAIRS", 5 / PATIENT.timeout)
    links = links_in(data_of(drawing.render("html", legend=False).decode())["node:Level"])
    assert {"bound:cited", "edge:implied"} <= links
    assert "node:Unsure" not in links


def test_the_page_needs_no_network(html):
    assert not re.search(r'\b(src=|href="[^#])|url\(', html)


@pytest.fixture(scope="module")
def browser(folder):
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    with chromium(folder / "profile") as started:
        yield started


@pytest.fixture(params=SIZES)
def page(request, browser, html, folder):
    browser.size, browser.address = SIZES[request.param], (folder / "toy.html").as_uri()
    browser.open(browser.address, *browser.size)
    yield browser
    assert not browser.errors


def texts(page, selector):
    return page.read(f"[...document.querySelectorAll({json.dumps(selector)})].map((it) => it.innerText)")


def names(page, selector):
    return page.read(f"[...document.querySelectorAll({json.dumps(selector)})].map((it) => it.dataset.name)")


def is_within(inner, outer):
    return all(
        inner[a] >= outer[a] - 1 and inner[b] <= outer[b] + 1
        for a, b in (("left", "right"), ("top", "bottom"))
    )


def title(page):
    """Of the panel, which must be on screen."""
    assert page.read(f"document.elementFromPoint(...{list(page.middle('h2'))})?.tagName") == "H2"
    return texts(page, "h2")[0]


def focused(page):
    return page.read("document.activeElement.id || document.activeElement.innerText")


def follow(page, key):
    selector = f'#panel a[data-key="{key}"]'
    page.read(f"document.querySelector('{selector}').scrollIntoView({{block: 'center'}})")
    page.click(selector)


def box_of(name):
    return f'.node[data-name="{name}"] rect'


def along(page, name, share):
    """A point of an edge's line, on the screen."""
    return page.read(f"""{{
        const line = document.querySelector('.edge[data-name="{name}"] path');
        const {{ x, y }} = DOMPoint.fromPoint(line.getPointAtLength({share} * line.getTotalLength()))
          .matrixTransform(line.getScreenCTM());
        [x, y] }}""")


def test_the_whole_map_is_on_screen_and_can_be_zoomed_panned_and_fitted(page):
    whole, screen = (
        page.box("#map svg > rect"),
        {"left": 0, "top": 0, "right": page.size[0], "bottom": page.size[1]},
    )
    assert is_within(whole, page.box("#map"))
    assert all(is_within(page.box(part), screen) for part in ("#map", "#legend", "#controls", "#panel"))
    assert is_within(page.box("#legend ul"), page.box("#legend"))
    assert "pays in confidence" in texts(page, "#legend")[0]
    assert title(page) == "Overview"

    start = page.middle(box_of("Few"))
    page.mouse("mouseWheel", start, deltaX=0, deltaY=-200)
    page.read("new Promise((done) => requestAnimationFrame(() => done()))")
    assert page.box("#map svg > rect")["width"] > 1.5 * whole["width"]
    assert page.middle(box_of("Few")) == pytest.approx(start, abs=2)
    end = start[0] + 30, start[1] + 20
    page.drag(start, end)
    assert page.middle(box_of("Few")) == pytest.approx(end, abs=2)
    assert title(page) == "Overview"
    page.click("#fit")
    assert page.box("#map svg > rect") == whole
    page.click("#zoom-in")
    page.press("ArrowRight")
    assert page.middle("#map svg > rect")[0] < page.middle("#map")[0] - 50
    page.press("0")
    assert page.box("#map svg > rect") == whole


@pytest.fixture(scope="module")
def large(folder):
    leaves = "".join(
        f"paradigm Leaf{n}(n: nat) extends Sup\n"
        f"reduction to_{n}(n: nat): Sup <= Leaf{n}(n) {{ given n >= 1000000 + {n}; overhead (2, 0) }}\n"
        for n in range(14)
    )
    loop = "reduction loop(n: nat, m: nat): Leaf0(n) <= Leaf0(m) { given n <= m }"
    (folder / "large.por").write_text(SUP + leaves + loop)
    diagram(folder / "large.por").save(folder / "large.html")
    return (folder / "large.html").as_uri()


def test_a_large_map_opens_with_legible_names_and_has_its_labels_a_click_away(browser, large):
    def letter_size():
        return browser.read("11 * document.querySelector('.node text').getScreenCTM().a")

    browser.open(large, *SIZES["narrow"])
    assert is_within(browser.box("#map svg > rect"), browser.box("#map"))
    assert letter_size() >= 9
    assert len(names(browser, ".node")) == 15
    assert not names(browser, ".edge:has(text)")
    assert browser.box("#omitted")["height"]
    browser.click(along(browser, "to_3", 0.9))
    assert title(browser) == "to_3"

    browser.click("#labels")
    assert not browser.box("#omitted")["height"]
    assert names(browser, ".chosen:has(text)") == ["to_3"]
    assert is_within(browser.box(".chosen"), browser.box("#map"))
    browser.click("#fit")
    assert letter_size() < 9
    browser.open(f"{large}#edge:loop", *SIZES["narrow"])  # which is only a label
    assert is_within(browser.box(".chosen"), browser.box("#map"))

    browser.open(large, 390, 800)
    assert browser.box("#map")["height"] > 350
    assert is_within(browser.box("#controls"), browser.box("main"))
    assert not browser.errors


def test_a_click_reaches_what_it_is_aimed_at(page):
    for name, expected in [("Level", "Level(n)"), ("Top_é", "Top_é"), ("One", "One")]:
        page.click(box_of(name))
        assert title(page) == expected
    words = page.box('.node[data-name="Sup"] text')
    for x, expected in [(words["right"] - 3, "Twin"), (words["left"] + 3, "Sup")]:
        page.click((x, page.middle(box_of("Sup"))[1]))
        assert title(page) == expected
    # Two of these run side by side, each within reach of the other.
    for name in ("second", "back", "first", "doubled", "strict"):
        for share in (0.15, 0.5):
            page.click(along(page, name, share))
            assert title(page) == name
    page.click('.edge[data-name="again"] text')
    assert title(page) == "again"


def test_search_finds_descriptions_and_its_fading_ends(page):
    page.press("Tab")
    assert focused(page) == "search"
    for words, expected in [
        ("continual", ["Top_é"]),
        ("SUPERVISED", ["Sup"]),
        ("few shot cafe", ["Few"]),
        ("literature", ["cited"]),
        ("twin", ["Twin", "twin_down", "twin_up"]),
        ("(*", []),
    ]:
        page.type(words)
        assert texts(page, "#matches a") == expected
        assert "Level" in names(page, ".faded")
        page.press("Escape")
        assert not names(page, ".faded")
    page.type("few-shot")
    assert names(page, ".node:not(.faded)") == ["Few"]
    page.press("Enter")
    assert title(page) == focused(page) == "Few"
    assert not names(page, ".faded")
    page.press("/")
    page.type("twin")
    page.press("ArrowDown", "Tab", "Enter")
    assert title(page) == "twin_down"
    page.click("#search")
    assert names(page, ".faded")
    page.click(box_of("Sup"))
    assert not names(page, ".faded")


def test_a_link_shows_the_title_and_keeps_the_focus_and_back_undoes_it(page):
    page.click(box_of("Few"))
    follow(page, "bound:cited")
    assert title(page) == focused(page) == "cited"
    page.press("Tab", "Enter")
    assert title(page) == focused(page) == "Sup"
    follow(page, "node:Level")
    assert title(page) == "Level(n)"
    assert is_within(page.box(".chosen"), page.box("#map"))
    for expected in ("Sup", "cited", "Few", "Overview"):
        page.back()
        assert title(page) == expected
    assert not names(page, ".chosen")
    for address, expected in [("node:Top_é", "Top_é"), ("edge%3Aloop", "loop"), ("%", "Overview")]:
        page.open(f"{page.address}#{address}", *page.size)
        assert title(page) == expected


def test_panels_explain_themselves_and_text_stays_text(page):
    page.click(box_of("Top_é"))
    (text,) = texts(page, "#panel")
    assert text.count(AWKWARD) == 2
    assert page.read("document.scripts.length") == 2
    for words in ("step sample", "N* is the least budget", "N* >= 1/(3*eps)", "(1, 0) costs nothing"):
        assert words in text
    assert texts(page, "section:last-child li a")[-6:] == ["first", "Sup", "Few", "second", "Few", "Top_é"]
    follow(page, "edge:first")
    assert re.search(
        r"Three times the examples.*for Sup with budget 3\*M.*threshold.transfer: proved",
        texts(page, "#panel")[0],
        re.DOTALL,
    )
    page.open(f"{page.address}#edge:doubled", *page.size)
    assert re.search(r"the same budget.*probability at most 2\*delta", texts(page, "#panel")[0], re.DOTALL)
