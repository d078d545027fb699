"""Reads places to look for a counterexample off the goals that were not proved."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import islice

from porcheck.kernel.smtlib import symbol_of
from porcheck.kernel.terms import BUDGET, OUTPUT, Call, Item, Op, Role, StepValue, Term, Var
from porcheck.language.values import Hint, Value
from porcheck.meaning.labels import Labelled
from porcheck.meaning.side import instance_of
from porcheck.models.small_models import small_models
from porcheck.prover.logic.decide import Question
from porcheck.prover.logic.matching import GroundTerms
from porcheck.prover.proof import NoProof
from porcheck.prover.prove import Prover
from porcheck.runtime.smt import Model

_GAPS, _MODELS = 4, 2


def hints(gaps: Iterable[Labelled], parameters: tuple[Var, ...], session: Prover) -> Iterator[Hint]:
    sizes = (*(parameter for parameter in parameters if parameter.type.is_integer), BUDGET)
    for gap in islice(gaps, _GAPS):
        question = Question.against(gap.goal, session.catalog, session.budget)
        known = session.decide(gap.goal)
        if not isinstance(known, NoProof):
            continue
        for model in islice(small_models(question, sizes, known), _MODELS):
            yield _hint(model, gap, parameters)


def _hint(model: Model, gap: Labelled, parameters: tuple[Var, ...]) -> Hint:
    ground = GroundTerms()
    for assertion in model.script.assertions:
        ground.add(assertion)
    atoms = [term for term in ground.terms if symbol_of(term)]
    indices = [index for instance in gap.instances for index in instance.indices]
    asked = list(
        dict.fromkeys([*atoms, *(a for atom in atoms for a in atom.children), *parameters, BUDGET, *indices])
    )
    value = dict(zip(asked, model.values(asked), strict=True))
    tables: dict[object, dict[object, dict[tuple[Value, ...], Value]]] = defaultdict(
        lambda: defaultdict(dict)
    )
    for atom in atoms:
        if place := _place(atom):
            tables[place[0]][place[1]][tuple(value[arg] for arg in atom.children)] = value[atom]

    def named(part: object) -> dict[str, dict[tuple[Value, ...], Value]]:
        return {str(name): table for name, table in tables[part].items()}

    return Hint(
        parameters={parameter.name: value[parameter] for parameter in parameters},
        budget=_whole(value[BUDGET]),
        instances=tuple(
            (i.party, i.step, tuple(_whole(value[index]) for index in i.indices)) for i in gap.instances
        ),
        environment=named(Role.UNKNOWN),
        thresholds=named(Role.THRESHOLD),
        attributes={name: table[()] for name, table in named(Role.ATTRIBUTE).items()},
        hypothesis=value.get(OUTPUT),
        run={key: table for key, table in tables[StepValue].items() if isinstance(key, tuple)},
        tables=named(Call),
    )


def _place(atom: Term) -> tuple[object, object] | None:
    """The part of a hint that an atom belongs in, and its name there. The checker's own names have a #."""
    match atom:
        case Op():
            return Call, atom.op
        case Var() | Item() | Call() | StepValue() if "#" in atom.name:
            return None
        case Var() | Item():
            return atom.role, atom.name
        case StepValue():
            instance = instance_of(atom)
            return StepValue, (instance.party, instance.step, atom.name)
        case Call():
            return Call, atom.name
    return None


def _whole(value: Value) -> int:
    assert isinstance(value, Fraction)
    return int(value)
