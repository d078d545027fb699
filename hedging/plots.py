"""Pictures of audits, of runs on a log and of models. Importing this module loads matplotlib."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from hedging.files import plot_format, replacing
from hedging.streams import printable

Path = str | PathLike[str]

STYLES = ["-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1))]  # Lines differ in more than colour.
MARKERS = "osD^vP*X"


@contextmanager
def plain_text() -> Iterator[None]:
    """Users' names are drawn as they are, dollar signs and all."""
    plain: dict[Any, bool] = {
        "text.parse_math": False,
        "text.usetex": False,
        "axes.formatter.use_mathtext": False,
    }
    with matplotlib.rc_context(plain), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def short_label(name: str) -> str:
    return printable(name if len(name) <= 40 else f"{name[:19]}…{name[-20:]}")


def write_figure(figure: Figure, path: Path) -> None:
    with replacing(path) as file:
        figure.savefig(file, format=plot_format(path), dpi=130)
