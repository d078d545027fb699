"""Every instance of a question's facts at its own terms.

A proof may leave instances out. An example may not, for the one left out may be the one that it breaks.
"""

from collections.abc import Iterator
from itertools import islice, product

from porcheck.kernel.formulas import conjunction
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import FALSE, TRUE, Term, Var
from porcheck.language.linear import folded
from porcheck.meaning.goals import Universal
from porcheck.prover.logic.decide import Question
from porcheck.prover.logic.matching import GroundTerms

_ROUNDS = 3
_MAX_INSTANCES = 2_000


def saturated(question: Question) -> Question | None:
    """With the instances among its formulas; None if there are too many."""
    ground, instances = GroundTerms(), dict[tuple[Universal, tuple[Term, ...]], Term]()
    for formula in question.formulas:
        ground.add(formula)

    def add(fact: Universal, choices: Iterator[tuple[Term, ...]]) -> None:
        for values in list(islice(choices, _MAX_INSTANCES + 1)):
            if (fact, values) not in instances and len(instances) <= _MAX_INSTANCES:
                instances[fact, values] = folded(fact.at(values))
                ground.add(instances[fact, values])

    triggered = [fact for fact in question.facts if fact.trigger]
    for _ in range(_ROUNDS):
        for fact in triggered:
            add(fact, ground.instances(fact, wide=False))
    # Fixed here, since a function from tasks to tasks makes new ones for ever.
    named = list(ground.terms)
    for _ in range(_ROUNDS):
        for fact in (fact for fact in question.facts if not fact.trigger):
            add(fact, product(*(_values(var, fact, named, ground) for var in fact.variables)))
    return question.also(conjunction(*instances.values())) if len(instances) <= _MAX_INSTANCES else None


def _values(var: Var, fact: Universal, named: list[Term], ground: GroundTerms) -> list[Term]:
    if var.type == Type.BOOL:
        return [TRUE, FALSE]
    if var.type.is_number:
        return ground.all_candidates(var, fact.formula, fact.variables)
    return [term for term in named if term.type == var.type]
