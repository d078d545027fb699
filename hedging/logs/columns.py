"""The part that each column of a log plays."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields

from hedging.errors import HedgingError

Levels = dict[str, list[str]]  # Of each category. The first is the baseline, and gets no column.


@dataclass(frozen=True)
class Columns:
    features: Sequence[str] = ()
    menu: Sequence[str] = ()
    context: Sequence[str] = ()
    categories: Sequence[str] = ()  # Features and contexts that are categories even if they hold numbers.
    chosen: str | None = None
    output: str | None = None
    item: str | None = None
    available: str | None = None
    person: str | None = None

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if field.default is None:
                value = None if value is None else str(value)
            elif isinstance(value, Collection) and not isinstance(value, str):
                value = tuple(map(str, value))
            elif field.name == "features":
                raise HedgingError(f"features must be a list of at least one column, not {value!r}")
            else:
                value = () if value is None else (str(value),)
            object.__setattr__(self, field.name, value)
        if not self.described:
            raise HedgingError("features must be a list of at least one column")
        if self.chosen is not None and not self.menu:
            raise HedgingError("choices need --menu, the columns that say which menu a row belongs to")
        for name in self.categories:
            if name not in self.encoded:
                raise HedgingError(f"the category {name!r} is not among the features or the contexts")

    @property
    def described(self) -> tuple[str, ...]:
        """What describes an item."""
        return (*self.features, *_given(self.item))

    @property
    def encoded(self) -> tuple[str, ...]:
        """What is read as numbers or as categories."""
        return (*self.described, *self.context)

    @property
    def exclusive(self) -> tuple[str, ...]:
        """Those that can play no second part. A person or a context may also be part of the menu's id."""
        return self.described + _given(self.chosen, self.output, self.available)

    @property
    def wanted(self) -> tuple[str, ...]:
        return (*self.menu, *self.exclusive, *self.context, *_given(self.person))


def _given(*names: str | None) -> tuple[str, ...]:
    return tuple(name for name in names if name is not None)


def expanded(columns: Sequence[str], levels: Levels) -> list[str]:
    """The names of the numbers that stand for these columns."""
    names = []
    for column in columns:
        names += [f"{column}={level}" for level in levels[column][1:]] if column in levels else [column]
    return names
