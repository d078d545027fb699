"""What the searches for one claim or goal share: their limits, and all that they have found."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from porcheck.kernel.ranges import Range
from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra.expr import Atom
from porcheck.prover.algebra.signs import Fact
from porcheck.runtime.budget import Budget

if TYPE_CHECKING:
    from porcheck.prover.domain import Domain
    from porcheck.prover.problem import Problem, Step
    from porcheck.prover.segments import Extent


@dataclass
class Session:
    """`work` counts rules applied and calls of z3. `nesting` counts the side conditions being proved."""

    budget: Budget
    work: int = 0
    nesting: int = 0
    domains: dict[frozenset[Fact], Domain] = field(default_factory=dict)
    extents: dict[tuple[Domain, Atom], Extent] = field(default_factory=dict)
    proved: dict[Problem, Step] = field(default_factory=dict)
    uncertified: set[tuple[Problem, str, tuple[Problem, ...]]] = field(default_factory=set)  # tactic, needs
    contexts: dict[Domain, Any] = field(default_factory=dict)  # of `certify`
    enclosures: dict[Atom, Range] = field(default_factory=dict)
    enclosed: dict[Atom, Callable[[Any], list[Theorem]]] = field(default_factory=dict)  # proves an enclosure
    answers: dict[tuple[str, int], bool] = field(default_factory=dict)
    methods: dict[str, None] = field(default_factory=dict)  # those that gave a step, in order

    def spend(self, work: int = 1) -> None:
        self.budget.check()
        self.work += work
