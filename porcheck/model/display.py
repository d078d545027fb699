"""How objects show themselves. The model cannot print, so `porcheck.api` registers the layers that can."""

from functools import singledispatch
from typing import Any


@singledispatch
def text_of(value: object) -> str:
    return repr(value)


@singledispatch
def html_of(value: object) -> str | None:
    return None


class Displayed:
    """Readable in `print`, in IPython and in a notebook."""

    def __str__(self) -> str:
        return text_of(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(text_of(self))

    def _repr_html_(self) -> str | None:
        return html_of(self)
