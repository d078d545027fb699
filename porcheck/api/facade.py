"""The public classes are constructors: each reads friendly arguments and returns the model's own object."""

from typing import Any, TypeVar, cast

from porcheck.language.parser import parse_declarations
from porcheck.language.printer import declaration_text
from porcheck.language.theory import Declaration, kind_of

_Public = TypeVar("_Public")


class Facade(type):
    """For a class that stands in for its one base, so that `isinstance` accepts parsed objects too."""

    def __instancecheck__(cls, instance: Any) -> bool:
        return isinstance(instance, cls.__bases__[0])

    def __subclasscheck__(cls, subclass: type) -> bool:
        return issubclass(subclass, cls.__bases__[0])


def part(public: type[_Public], *args: Any) -> _Public:
    return cast(_Public, public.__bases__[0](*args))


def declaration(public: type[_Public], *args: Any) -> _Public:
    """Printed and read back, so that it is exactly what a file gives and errors have a line to point at."""
    built = cast(Declaration, part(public, *args))
    (parsed,) = parse_declarations(declaration_text(built), f"<{kind_of(built)} {built.name}>")
    return cast(_Public, parsed)
