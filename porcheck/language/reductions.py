"""Reductions and the handlers of their compilers."""

from dataclasses import dataclass, field
from functools import cached_property

from porcheck.kernel.located import Located
from porcheck.kernel.terms import ONE, ZERO, Term, Var
from porcheck.language.paradigms import Assignment, Random, Show, Use

OBLIGATIONS = (
    "embedding",
    "compiler.independence",
    "compiler.law",
    "compiler.causality",
    "compiler.admissibility",
    "overhead",
    "threshold.regime",
    "threshold.transfer",
)


@dataclass(frozen=True)
class Binding(Located):
    """`alias = step[indices]`, or `alias = next step` when `indices` is None."""

    step: str
    indices: tuple[Term, ...] | None = ()
    alias: str = ""


@dataclass(frozen=True)
class Answer(Located):
    """`answer binding.name = value`."""

    binding: str
    name: str
    value: Term


@dataclass(frozen=True)
class Handler(Located):
    """Serves the instances of one step of the solver's paradigm.

    Once resolved, every binding has an alias of its own, the default fields and answers are written out,
    the solver's choices are `StepValue`s, and a private draw or coin comes after those that it needs.
    A handler that stands for a namesake is `implicit`.
    """

    step: str
    indices: tuple[Var, ...] = ()
    when: Term | None = None
    bindings: tuple[Binding, ...] = ()
    body: tuple[Random | Show | Answer, ...] = ()
    implicit: bool = field(default=False, repr=False)

    @cached_property
    def privates(self) -> tuple[Random, ...]:
        return tuple(line for line in self.body if isinstance(line, Random))

    @cached_property
    def fields(self) -> dict[str, Term]:
        return {f.name: f.value for line in self.body if isinstance(line, Show) for f in line.fields}

    @cached_property
    def answers(self) -> tuple[Answer, ...]:
        return tuple(line for line in self.body if isinstance(line, Answer))

    @cached_property
    def aliases(self) -> dict[str, Binding]:
        return {binding.alias: binding for binding in self.bindings}


@dataclass(frozen=True)
class Reduction(Located):
    """`reduced <= solver`: B <= A, a solver for A yields one for B.

    Once resolved, `embed` has one entry for each unknown of A and `threshold` one for each threshold of B,
    with namesakes written out, and `given` holds at most one condition. A step of A has no handler only if
    it shows nothing. `output` and `budget` stay None for their defaults, `h` and `a*M + b`. A name outside
    its scope that fails an obligation resolves as usual: its role gives it away.
    """

    name: str
    reduced: Use
    solver: Use
    parameters: tuple[Var, ...] = ()
    given: tuple[Term, ...] = ()
    embed: tuple[Assignment, ...] = ()
    handlers: tuple[Handler, ...] = ()
    output: Term | None = None
    budget: Term | None = None
    keeps: tuple[Var, ...] = ()
    threshold: tuple[Assignment, ...] = ()
    overhead: tuple[Term, Term] = (ONE, ZERO)
