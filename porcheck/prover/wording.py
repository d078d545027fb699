"""The checker's own terms, in the user's language, for the steps of a proof."""

from dataclasses import replace

from porcheck.kernel.terms import Call, Number, Over, StepValue, Term, Var, as_term, map_children
from porcheck.language.linear import folded
from porcheck.language.paradigms import Assignment
from porcheck.language.term_printer import indexed_text, term_text
from porcheck.meaning.side import Instance, Party, instance_of


def said(term: Term) -> str:
    return term_text(_plain(folded(term, room=1)))


def said_instance(instance: Instance) -> str:
    return indexed_text(instance.step, tuple(map(_plain, instance.indices)))


def said_map(assignments: tuple[Assignment, ...]) -> str:
    return ", ".join(
        f"{indexed_text(a.name, tuple(map(_plain, a.indices)))} = {said(a.value)}" for a in assignments
    )


def _as_written(var: Var) -> Var:
    """What the checker added to a name follows a `#`. A name that is all its own starts with one."""
    return replace(var, name=var.name.partition("#")[0].rstrip("'") or var.name[1:].replace(" ", "_"))


def _plain(term: Term) -> Term:
    term = map_children(term, _plain)
    match term:
        case Number(value) if value.denominator != 1:  # as 1/2, where the printer would write 0.5
            return as_term(value.numerator) / value.denominator
        case Var():
            return _as_written(term)
        case Over():
            return replace(term, var=_as_written(term.var))
        case StepValue() if "." in term.step:
            instance = instance_of(term)
            return Var(term.name) if instance.party == Party.COMPILER else replace(term, step=instance.step)
        case Call(name):
            return replace(term, name=name.lstrip("#").replace(" ", "_"))
    return term
