"""Rewrites a draw from a mixture as one draw from each part and a choice between them.

The law of every run is the same, and no draw depends on the mixing coin any more, so it can be summed out.
"""

from dataclasses import replace

from porcheck.kernel.terms import Op, Role, Term, Var, substitute
from porcheck.language.paradigms import Charge, Draw, Loop, Paradigm, Show, Statement, Step, terms_of
from porcheck.obligations.coupling.sources import values_in


def with_mixtures_split(paradigm: Paradigm) -> Paradigm:
    terms = [term for step in paradigm.steps.values() for line in step.body for term in terms_of(line)]
    named = {(v.step, v.name) for v in values_in(*terms, *(o.term for o in paradigm.objectives))}

    def split(parts: tuple[Step | Loop, ...]) -> tuple[Step | Loop, ...]:
        return tuple(
            replace(p, body=split(p.body)) if isinstance(p, Loop) else _step(p, named) for p in parts
        )

    return replace(paradigm, protocol=split(paradigm.protocol or ()))


def _step(step: Step, named: set[tuple[str, str]]) -> Step:
    for position, line in enumerate(step.body):
        later = step.body[position + 1 :]
        # Only a draw that is shown, and not used in any other way, is split.
        used = {
            v
            for other in later
            if not isinstance(other, Show | Charge)
            for t in terms_of(other)
            for v in t.free_variables
        }
        match line:
            case Draw(names, Op("ite", (test, *parts))) if any(
                v.role == Role.LOCAL for v in test.free_variables
            ):
                if any(var in used or (step.name, var.name) in named for var in names):
                    continue
                draws = [
                    Draw(tuple(replace(var, name=f"{var.name} ({way})") for var in names), part)
                    for way, part in zip(("then", "else"), parts, strict=True)
                ]
                values: dict[Var, Term] = {
                    var: Op("ite", (test, *(draw.vars[n] for draw in draws))) for n, var in enumerate(names)
                }
                body = (*step.body[:position], *draws, *(_using(other, values) for other in later))
                return _step(replace(step, body=body), named)
    return step


def _using(line: Statement, values: dict[Var, Term]) -> Statement:
    if isinstance(line, Show):
        return replace(line, fields=tuple(replace(f, value=substitute(f.value, values)) for f in line.fields))
    return replace(line, amount=substitute(line.amount, values)) if isinstance(line, Charge) else line
