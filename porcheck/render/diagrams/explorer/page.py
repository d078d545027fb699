"""A diagram as one HTML file that needs no network. Its scripts put all text in as text."""

import json
from html import escape
from importlib.resources import files
from string import Template

from porcheck.preorder.graph import Preorder
from porcheck.preorder.hasse import Hasse
from porcheck.render.diagrams.explorer.panels import Panels
from porcheck.render.diagrams.figure import Figure, legend
from porcheck.render.diagrams.layout import sample
from porcheck.render.diagrams.scene import Scene
from porcheck.render.diagrams.svg import svg
from porcheck.render.phrases import conditions_text
from porcheck.render.terminal import printable


def page(
    preorder: Preorder, hasse: Hasse, scene: Scene, outline: Scene | None, key: Figure | None, title: str
) -> str:
    """`outline` is the map with names only, for a screen on which the fitted `scene` could not be read.

    `key` is the figure whose legend to show. That stands under the map, and is not zoomed with it.
    """
    with preorder.side_cache.kept(f"the page of {title}, given {conditions_text(hasse.given)}"):
        panels = Panels(preorder, hasse).everything()
    return Template(_text("page.html")).substitute(
        title=escape(printable(title)),
        style=_text("page.css"),
        picture=svg(scene),
        outline=svg(outline) if outline else "",
        legend=_legend(key) if key else "",
        # Inside a script element, `<` could begin its end tag or a comment.
        data=json.dumps(panels, separators=(",", ":")).replace("<", "\\u003c"),
        script=_text("map.js") + _text("page.js"),
    )


def _text(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _legend(figure: Figure) -> str:
    rows = [
        *(
            f"{svg(sample(style), about='')}<span>{escape(text)}</span>"
            for style, text in legend(figure.lines)
        ),
        *(f"<span>{escape(remark)}</span>" for remark in figure.remarks),
    ]
    items = "".join(f"<li>{row}</li>" for row in rows)
    return f'<details id="legend" open><summary>Legend</summary><ul>{items}</ul></details>' if rows else ""
