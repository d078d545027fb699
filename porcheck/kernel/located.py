"""What a term carries besides its meaning: where it was written, and how it shows itself."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import singledispatch
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from functools import cached_property as lazy
else:

    class lazy:
        """A cached property without the lock of Python 3.11's, which doubles the cost of hashing a term."""

        def __init__(self, compute: Callable[[Any], Any]) -> None:
            self._compute, self._name, self.__doc__ = compute, compute.__name__, compute.__doc__

        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            if instance is None:
                return self
            value = instance.__dict__[self._name] = self._compute(instance)
            return value


__all__ = ["Displayed", "Located", "Span", "html_of", "lazy", "text_of"]


@singledispatch
def text_of(value: object) -> str:
    """The kernel cannot print, so `porcheck.api` registers the layers that can."""
    return repr(value)


@singledispatch
def html_of(value: object) -> str | None:
    return None


class Displayed:
    """Readable in `print`, a notebook and IPython, which prefers `__repr__` to a method that is inherited."""

    def __str__(self) -> str:
        return text_of(self)

    def __init_subclass__(cls: Any) -> None:
        cls._repr_pretty_ = lambda self, printer, cycle: printer.text(text_of(self))

    def _repr_html_(self) -> str | None:
        return html_of(self)


@dataclass(frozen=True)
class Span:
    """Where something starts. Lines and columns count from 1; `text` is the whole line."""

    file: str
    line: int
    column: int
    text: str = field(default="", compare=False, repr=False)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True)
class Located(Displayed):
    """Anything that may come from a file. The place takes no part in equality."""

    span: Span | None = field(default=None, compare=False, repr=False, kw_only=True)
