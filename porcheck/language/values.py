"""Concrete values, and the finite tables in which a solver reports a model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from porcheck.kernel.operators import Type


@dataclass(frozen=True, order=True)
class Element:
    """A member of a type that has equality only, numbered from 0."""

    type: Type
    number: int


Value = Fraction | bool | Element
Table = Mapping[tuple[Value, ...], Value]


@dataclass(frozen=True)
class Hint:
    """Where an obligation may fail. It is a place to look, never evidence, and any table may have gaps.

    A scalar is a table with the one key `()`. The elements are abstract: `tables` gives the values of
    `binary`, `risk` (with two or three arguments), `best`, `flip`, `dirac`, the schedules and the
    uninterpreted functions at them. `run` has the draws, coins and choices, under (side, step, name), where
    the side is "A", "B" or, for a handler's private values, "handler". `instances` names the step instances
    that the failed goal is about, as (side, step, indices). `environment` is B's, `thresholds` and
    `attributes` are A's, and `hypothesis` is the solver's. For a paradigm alone, the side is "A".
    """

    parameters: Mapping[str, Value] = field(default_factory=dict)
    budget: int = 0
    instances: tuple[tuple[str, str, tuple[int, ...]], ...] = ()
    environment: Mapping[str, Table] = field(default_factory=dict)
    thresholds: Mapping[str, Table] = field(default_factory=dict)
    attributes: Mapping[str, Value] = field(default_factory=dict)
    hypothesis: Value | None = None
    run: Mapping[tuple[str, str, str], Table] = field(default_factory=dict)
    tables: Mapping[str, Table] = field(default_factory=dict)
