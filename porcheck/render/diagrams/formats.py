"""Which format a file's name asks for, and its contents."""

import math
from dataclasses import dataclass

from porcheck.language.errors import InputError
from porcheck.preorder.graph import Preorder
from porcheck.preorder.hasse import Hasse
from porcheck.render.diagrams import sources
from porcheck.render.diagrams.figure import figure, names_only
from porcheck.render.diagrams.svg import svg
from porcheck.render.diagrams.tikz import tikz

FORMATS = ("svg", "png", "pdf", "dot", "tex", "mmd", "html", "json")
_ARTICLE_WIDTH = 345.0  # points, of the text of LaTeX's `article`
_SCREEN_WIDTH = 600.0  # points, of the map in a browser


@dataclass(frozen=True)
class Fit:
    """How a picture is to fit into a paper. `width` is the most that it may take, in points."""

    width: float | None = None
    legend: bool = True
    fragment: bool = False

    def check(self, extension: str) -> None:
        if self.width is not None and not 50 <= self.width < math.inf:
            raise InputError(f"the width must be at least 50 points, not {self.width:g}")
        if self.fragment and extension != "tex":
            raise InputError(f"only a .tex file can be a fragment, not a .{extension} file")
        if self != Fit() and extension in ("json", "dot", "mmd"):
            raise InputError(f"a .{extension} file has no layout, so its width and legend cannot be set")


def format_of(path: str) -> str:
    _, dot, extension = path.lower().rpartition(".")
    if not dot or extension not in FORMATS:
        hint = "end it in one of " + ", ".join(f".{known}" for known in FORMATS)
        raise InputError(f"the name `{path}` gives no format of a diagram", hint=hint)
    return extension


def rendered(extension: str, preorder: Preorder, hasse: Hasse, title: str, fit: Fit) -> bytes:
    fit.check(extension)
    if extension == "json":
        return sources.node_link(hasse, preorder.holes).encode()
    if extension in ("dot", "mmd"):
        return (sources.dot if extension == "dot" else sources.mermaid)(figure(hasse)).encode()
    from porcheck.render.diagrams.layout import PAGE_WIDTH, layout

    drawn = figure(hasse)
    if extension == "html":
        from porcheck.render.diagrams.explorer.page import page

        scene = layout(drawn, fit.width or _SCREEN_WIDTH, with_legend=False)
        is_large = max(scene.width, scene.height) > _SCREEN_WIDTH
        outline = (
            layout(names_only(drawn), _SCREEN_WIDTH, with_legend=False, tight=True) if is_large else None
        )
        return page(preorder, hasse, scene, outline, drawn if fit.legend else None, title).encode()
    scene = layout(drawn, fit.width or (_ARTICLE_WIDTH if fit.fragment else PAGE_WIDTH), fit.legend)
    scene = scene.within(fit.width) if fit.width else scene
    if extension in ("png", "pdf"):
        from porcheck.render.diagrams.images import image

        return image(scene, extension)
    return (svg(scene) if extension == "svg" else tikz(scene, fit.fragment)).encode()
