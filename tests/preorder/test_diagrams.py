"""What a Hasse diagram shows, and that every format says the same, with the user's text as text."""

import json
import re
from functools import cache
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pytest
from matplotlib.image import imread
from pygraphviz import AGraph

import porcheck
from porcheck.render.diagrams.figure import Box, Figure, Kind, Line, Style
from porcheck.render.diagrams.images import image
from porcheck.render.diagrams.layout import layout
from porcheck.render.diagrams.sources import dot, mermaid
from porcheck.render.diagrams.svg import svg
from porcheck.render.diagrams.tikz import tikz
from tests.preorder.support import AWKWARD, CITATION, compiled, diagram, toy

SVG = "{http://www.w3.org/2000/svg}"
EVERYTHING = f"""
paradigm Twin extends Sup  paradigm Dear extends Sup  paradigm Top_é extends Sup  paradigm graph extends Sup
paradigm Two extends Sup   paradigm Lone extends Sup  paradigm Level(n: nat) extends Sup
paradigm One extends Sup {{ objective risk(h, D, 1) <= eps; regime eps == 0 }}
paradigm Both extends One {{ objective for i in 1..2: risk(h, D, i) <= eps }}
reduction twin_up: Sup <= Twin    reduction twin_down: Twin <= Sup
reduction dear_up: Sup <= Dear    reduction dear_down: Dear <= Sup {{ overhead (2, 0) }}
reduction first: Sup <= graph {{ overhead (3, 0) }}  reduction second: graph <= Top_é
reduction implied: Sup <= Top_é {{ overhead (3, 1) }}  reduction cheaper: Sup <= Top_é {{ overhead (2, 9) }}
reduction two_up: Sup <= Two      reduction two_down: Two <= Sup {{ given binary }}
reduction level_up(n: nat): Top_é <= Level(n)  reduction level_down: Level(0) <= Top_é
reduction refuted: Both <= One    reduction vacuous: Lone <= Sup {{ given false }}
world Bits {{ inputs 2; labels 2; hypotheses all; tasks realizable uniform }}
obstruction strict: Both <= One in Bits at delta = 1/8
obstruction again: Both <= One in Bits at delta = 1/16
bound cited: Sup {{ lower 1/eps; cite "{CITATION}" }}
"""


@cache
def drawn():
    return diagram(toy(EVERYTHING))


def graph_of(drawing):
    return nx.node_link_graph(json.loads(drawing.render("json")), edges="edges")


def groups(picture):
    """The words of each box, line and legend of an SVG."""
    return {
        (group.get("class"), group.get("data-name")): [text.text for text in group.iter(SVG + "text")]
        for group in ElementTree.fromstring(picture).iter(SVG + "g")
    }


@pytest.fixture(scope="module")
def canonical():
    return diagram("canonical")


def test_the_canonical_order_is_that_of_section_4_4(canonical):
    order = graph_of(canonical).subgraph(["Sup", "Trans", "Cont", "Meta"])
    edges = {(edge["reduced"], edge["solver"], edge["kind"]) for *_, edge in order.edges(data=True)}
    assert edges == {
        ("Sup", "Trans(K)", "exact"),
        ("Trans(K)", "Cont(K + 1)", "exact"),
        ("Sup", "Meta", "exact"),
    }
    boxes = ElementTree.fromstring(canonical.render("svg")).iterfind(SVG + "g[@class='node']")
    y = {box.get("data-name"): float(box.find(SVG + "rect").get("y")) for box in boxes}
    assert y["Cont"] < y["Trans"] < y["Sup"] > y["Meta"]


def test_the_picture_in_the_manual_is_current(canonical):
    """Renew it with `porcheck diagram canonical -o docs/canonical.svg`."""
    saved = Path(__file__).parents[2] / "docs" / "canonical.svg"
    assert groups(saved.read_bytes()) == groups(canonical._repr_svg_())


@pytest.mark.long
def test_only_what_is_equivalent_without_conditions_is_merged():
    nodes = dict(graph_of(drawn()).nodes(data="members"))
    assert nodes["Sup"] == ["Sup", "Twin", "Dear"]
    assert {"Two", "Level", "Top_é"} <= nodes.keys()
    assert groups(drawn().render("svg"))["node", "Sup"] == ["Sup ≡ Twin ≈ Dear", "Dear ≤ Sup at (2, 0)"]


def test_a_given_merges_more_and_is_stated():
    text = "paradigm Two extends Sup reduction up: Sup <= Two reduction down: Two <= Sup { given binary }"
    words = groups(diagram(toy(text), given="binary").render("svg"))
    assert words["node", "Sup"] == ["Sup ≡ Two"]
    assert "Everything is given binary." in words["legend", "legend"]


def test_an_edge_for_whole_numbers_only_says_so():
    drawing = diagram(toy("paradigm P(x: real) extends Sup reduction r(x: nat): P(x) <= Sup"))
    assert groups(drawing.render("svg"))["edge", "r"] == ["for P(x)", "with x: nat"]
    assert graph_of(drawing).edges["P", "Sup", "r"]["conditional"]


@pytest.mark.long
def test_implied_edges_go_unless_cheaper_and_unproved_ones_are_never_drawn():
    graph = graph_of(drawn())
    kinds = {
        name: (edge["kind"], edge["conditional"]) for *_, name, edge in graph.edges(keys=True, data=True)
    }
    assert kinds == {
        **dict.fromkeys(["second", "two_up", "level_up"], ("exact", False)),
        **dict.fromkeys(["first", "cheaper"], ("affine", False)),
        **dict.fromkeys(["two_down", "level_down"], ("exact", True)),
    }
    assert [edge["name"] for edge in graph.graph["implied"]] == ["implied"]
    assert [obstruction["name"] for obstruction in graph.graph["obstructions"]] == ["strict", "again"]
    assert {verdict.name: verdict.status for verdict in drawn().left_out} == {
        "refuted": "refuted",
        "vacuous": "vacuous",
    }


def test_a_reduction_that_ran_out_of_time_is_no_edge():
    drawing = porcheck.diagram(toy("paradigm B extends Sup reduction r: B <= Sup"), timeout=1e-9, jobs=1)
    assert [verdict.status for verdict in drawing.left_out] == ["unknown"]
    assert not graph_of(drawing).edges


def test_the_kinds_differ_without_colour_and_the_legend_shows_each():
    root = ElementTree.fromstring(drawn().render("svg"))

    def pens(name):
        paths = root.iterfind(f"{SVG}g[@data-name='{name}']/{SVG}path")
        return {(path.get("stroke-width"), path.get("stroke-dasharray")) for path in paths}

    assert pens("legend") == set.union(*map(pens, ["second", "first", "two_down", "strict"]))
    assert len(pens("legend")) == 4
    words = groups(drawn().render("svg"))
    assert words["edge", "again"] == ["Both ≤ One", "not at (1, 0) in Bits, delta = 1/16"]
    assert words["edge", "level_down"] == ["for Level(0)", "(≡ in this case)"]


def test_graphviz_and_mermaid_get_every_line():
    lines = {name for role, name in groups(drawn().render("svg")) if role == "edge"}
    laid_out = json.loads(AGraph(string=drawn().render("dot").decode()).draw(format="json0", prog="dot"))
    assert {edge["tooltip"] for edge in laid_out["edges"] if edge.get("tooltip")} == lines
    assert len(re.findall(r"^  n\d+ [-=].* n\d+$", drawn().render("mmd").decode(), re.MULTILINE)) == len(
        lines
    )


def test_the_ending_of_a_name_gives_the_format(tmp_path):
    drawn().save(tmp_path / "order.PDF")
    assert (tmp_path / "order.PDF").read_bytes().startswith(b"%PDF")
    for path, message in [("order.jpg", "no format"), ("missing/order.svg", "cannot write")]:
        with pytest.raises(porcheck.InputError, match=message):
            drawn().save(tmp_path / path)


@pytest.mark.parametrize("extension", ["svg", "png", "pdf", "dot", "tex", "mmd", "html", "json"])
def test_an_empty_theory_has_a_diagram(extension):
    assert diagram(porcheck.parse("")).render(extension)


# No name in the language can hold these characters, but a format must not depend on that.
AWKWARD_FIGURE = Figure(
    (Box(AWKWARD, (AWKWARD,), (), False), Box("b", ("b",), (), False)),
    (Line(AWKWARD, AWKWARD, "b", Style(Kind.AFFINE), (AWKWARD,), True),),
    (),
)


def test_text_stays_text_in_svg_and_png():
    scene = layout(AWKWARD_FIGURE)
    words = groups(svg(scene))
    assert words["node", AWKWARD] == words["edge", AWKWARD] == [AWKWARD]
    assert imread(BytesIO(image(scene, "png"))).min() == 0


def test_text_stays_text_in_dot_and_mermaid():
    picture = AGraph(string=dot(AWKWARD_FIGURE)).draw(format="svg", prog="dot")
    assert [text.text for text in ElementTree.fromstring(picture).iter(SVG + "text")].count(AWKWARD) == 2
    (label,) = re.findall(r'n0\("(.*)"\)', mermaid(AWKWARD_FIGURE))
    assert not set(label) & set('"<>\\%`&$*[]{}')
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == AWKWARD


def test_tikz_compiles_and_text_stays_text(tmp_path):
    assert compiled(tikz(layout(AWKWARD_FIGURE)), tmp_path).count(AWKWARD.replace(" ", "")) == 2
    assert "obstruction" in compiled(drawn().render("tex").decode(), tmp_path)
