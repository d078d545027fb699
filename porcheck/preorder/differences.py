"""The components in which two paradigms differ, as they are written."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from porcheck.check.chains import with_values
from porcheck.language.paradigms import Charge, Loop, Paradigm, Step, Use, steps_of
from porcheck.language.printer import objective_text, step_text, unknown_text
from porcheck.language.term_printer import term_text, terms_text
from porcheck.language.theory import Catalog


@dataclass(frozen=True)
class Difference:
    component: str
    reduced: str
    solver: str


def paradigm_at(catalog: Catalog, use: Use) -> Paradigm:
    """The paradigm with its arguments written in, and nothing left to inherit."""
    paradigm = catalog.paradigms[use.name]
    values = dict(zip(paradigm.parameters, use.args, strict=True))
    written: Paradigm = with_values(replace(paradigm, parameters=(), parent=None), values)
    return written


def differences(catalog: Catalog, reduced: Use, solver: Use) -> tuple[Difference, ...]:
    below, above = paradigm_at(catalog, reduced), paradigm_at(catalog, solver)
    described = (Difference(name, describe(below), describe(above)) for name, describe in _COMPONENTS.items())
    return tuple(difference for difference in described if difference.reduced != difference.solver)


def _environment(paradigm: Paradigm) -> str:
    unknowns = ", ".join(map(unknown_text, paradigm.environment)) or "no unknowns"
    return f"{unknowns}, where {terms_text(paradigm.require)}" if paradigm.require else unknowns


def _uncharged(part: Step | Loop) -> Step | Loop:
    if isinstance(part, Loop):
        return replace(part, body=tuple(map(_uncharged, part.body)))
    return replace(part, body=tuple(line for line in part.body if not isinstance(line, Charge)))


def _charges(paradigm: Paradigm) -> Iterator[str]:
    for step, _ in steps_of(paradigm.protocol or ()):
        charges = (line for line in step.body if isinstance(line, Charge))
        yield from (f"{term_text(charge.amount)} for each {step.name}" for charge in charges)


_COMPONENTS: dict[str, Callable[[Paradigm], str]] = {
    "environment": _environment,
    "protocol": lambda p: "\n".join(step_text(_uncharged(part)) for part in p.protocol or ()) or "no steps",
    "learners": lambda p: terms_text(p.learners) or "all",
    "objective": lambda p: "\n".join(map(objective_text, p.objectives)) or "none",
    "regime": lambda p: terms_text(p.regime) or "all thresholds",
    "accounting": lambda p: ", ".join(_charges(p)) or "nothing is charged",
}
