"""Whether a reduction says nothing at all its parameters (Proposition A.1).

Both answers are shown: `needs` proves that it says nothing, and `substance` that it says something.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from porcheck.kernel.formulas import conjunction, negation
from porcheck.kernel.terms import (
    TRUE,
    Term,
)
from porcheck.language.declarations import Assumption
from porcheck.language.paradigms import terms_of
from porcheck.meaning.scopes import compiler_terms
from porcheck.meaning.setting import Setting
from porcheck.models.consistency import contradiction
from porcheck.models.reductions.attempts import attempts
from porcheck.models.reductions.definitions import recursive_functions, with_definitions
from porcheck.models.reductions.examples import written_out
from porcheck.models.reductions.needs import Need, impossible, needs_of
from porcheck.models.reductions.probes import Probe
from porcheck.prover.logic.background import bearing_on
from porcheck.prover.proof import Proof
from porcheck.prover.prove import Prover
from porcheck.prover.wording import said

_ROUNDS = 3


@dataclass(frozen=True)
class Vacuity:
    """`reason` is empty unless the reduction is vacuous; `doubt` says why that could not be told."""

    reason: str = ""
    assumptions: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    doubt: str = ""


def vacuity(setting: Setting, needs: list[Need], session: Prover) -> Vacuity:
    terms = [*_written_terms(setting), *(formula for need in needs for formula in need.formulas)]
    relevant = bearing_on(terms, setting.catalog)
    if clash := contradiction(relevant, (), setting.catalog, session.budget):
        return Vacuity("the assumptions contradict each other", clash)
    found = _searched(setting, needs, session)
    if found.reason:
        return found
    if clash := contradiction(relevant, setting.in_class, setting.catalog, session.budget):
        name = setting.reduction.reduced.name
        return Vacuity(f"the assumptions contradict the givens or the class of {name}", clash)
    return found if found.doubt else _recursions_met(relevant, session)


def _recursions_met(assumptions: list[Assumption], session: Prover) -> Vacuity:
    """Also for a function that the search had no need of, such as one in the overhead."""
    for name in sorted(recursive_functions(assumptions, session)):
        if not any(with_definitions([name], session)):
            return Vacuity(doubt=f"found no formula for `{name}` that meets the assumptions about it")
    return Vacuity()


def _searched(setting: Setting, needs: list[Need], session: Prover) -> Vacuity:
    """A threshold that spoils some parameters may spoil them all, and if not, it points to better ones."""
    probes: list[Probe] = []
    tries = attempts(setting, (negation(needs[-1].suspect),), None, session)
    for number in range(_ROUNDS):
        failed = []
        for attempt in tries:
            if attempt.shown:
                return Vacuity()
            failed.append(attempt)
        if number:  # The plain needs have had their turn.
            probe = next(filter(None, (attempt.probe(session) for attempt in failed)), None)
            probes += [probe] if probe and probe not in probes else []
            needs = [
                replace(n, formulas=tuple(map(written_out, n.formulas))) for n in needs_of(setting, probes)
            ]
        if isinstance(answer := impossible(setting.given, needs, session), Proof):
            return _explained(setting, needs, answer, session)
        tries = attempts(setting, needs[-1].formulas, answer, session)
    if any(attempt.shown for attempt in tries):
        return Vacuity()
    if probes:
        where = ", ".join(f"{name} = {said(value)}" for name, value in probes[0].items())
        return Vacuity(doubt=f"a threshold such as {where} may map to one that every hypothesis meets")
    return Vacuity(doubt="found no parameters at which its conditions can be met and no image is trivial")


def _explained(setting: Setting, needs: list[Need], together: Proof, session: Prover) -> Vacuity:
    for need in (Need("the givens contradict each other", ()), *needs):
        if isinstance(alone := impossible(setting.given, [need], session), Proof):
            return Vacuity(need.reason, alone.assumptions)
    reasons = "; ".join(need.reason for need in needs if conjunction(*need.formulas) != TRUE)
    return Vacuity(f"for all parameters, one of these holds: {reasons}", together.assumptions)


def _written_terms(setting: Setting) -> Iterator[Term]:
    """Enough of the reduction to tell which declared functions it is about."""
    reduction = setting.reduction
    yield from (
        *setting.given,
        *reduction.solver.args,
        *reduction.reduced.args,
        *reduction.overhead,
        setting.cap,
    )
    yield from (assignment.value for assignment in (*reduction.embed, *reduction.threshold))
    yield from compiler_terms(reduction)
    for paradigm in (setting.solver.paradigm, setting.reduced.paradigm):
        yield from (
            *paradigm.require,
            *paradigm.learners,
            *paradigm.regime,
            *(o.term for o in paradigm.objectives),
        )
        yield from (term for step in paradigm.steps.values() for line in step.body for term in terms_of(line))
