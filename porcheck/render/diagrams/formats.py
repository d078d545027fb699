"""Which format a file's name asks for, and its contents."""

from porcheck.language.errors import InputError
from porcheck.preorder.graph import Preorder
from porcheck.preorder.hasse import Hasse
from porcheck.render.diagrams import sources
from porcheck.render.diagrams.figure import figure
from porcheck.render.diagrams.page import page
from porcheck.render.diagrams.svg import svg
from porcheck.render.diagrams.tikz import tikz

FORMATS = ("svg", "png", "pdf", "dot", "tex", "mmd", "html", "json")


def format_of(path: str) -> str:
    _, dot, extension = path.lower().rpartition(".")
    if not dot or extension not in FORMATS:
        hint = "end it in one of " + ", ".join(f".{known}" for known in FORMATS)
        raise InputError(f"the name `{path}` gives no format of a diagram", hint=hint)
    return extension


def rendered(extension: str, preorder: Preorder, hasse: Hasse, title: str) -> bytes:
    if extension == "json":
        return sources.node_link(hasse, preorder.holes).encode()
    if extension in ("dot", "mmd"):
        return (sources.dot if extension == "dot" else sources.mermaid)(figure(hasse)).encode()
    from porcheck.render.diagrams.layout import layout

    scene = layout(figure(hasse))
    if extension in ("png", "pdf"):
        from porcheck.render.diagrams.images import image

        return image(scene, extension)
    if extension == "html":
        return page(preorder, hasse, svg(scene), title).encode()
    return (svg if extension == "svg" else tikz)(scene).encode()
