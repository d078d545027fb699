"""Each finite axiom, at the edges of its premises. Those of analysis are tested with their rules."""

from contextlib import suppress
from importlib import import_module
from pkgutil import iter_modules

import pytest

from porcheck.kernel import axioms
from porcheck.kernel.axioms import AXIOMS
from porcheck.kernel.notation import read
from porcheck.kernel.terms import INF, Over, subterms
from porcheck.kernel.theorem import check_term
from porcheck.language.evaluation import UndecidedError
from tests.kernel.semantics import FINITE_BINDERS, counterexample, trials

_TRIALS = 1_000
# Premises without which no counterexample is in reach. They are needed for the conclusion to be defined, or
# to fix a value that the semantics leaves open, and a premise too many cannot make an axiom false.
HARMLESS = {
    "power_of_zero": ["0 <= y"],
    "power_of_negative": ["x < 0"],
    "factorial_grows": ["0 <= n"],
    "binomial_above_power": ["0 <= k"],
}


def is_finite(row):
    binders = (part for part in subterms(*map(read, row)) if isinstance(part, Over))
    return all(b.op in FINITE_BINDERS and b.var.type.is_integer and b.high != INF for b in binders)


FINITE = [name for name, row in AXIOMS.items() if is_finite(row)]


def test_no_row_hides_another():
    files = (import_module(f"{axioms.__name__}.{file.name}") for file in iter_modules(axioms.__path__))
    assert sorted(name for file in files for name in file.AXIOMS) == sorted(AXIOMS)


@pytest.mark.parametrize("name", AXIOMS)
def test_is_made_of_conditions(name):
    for term in map(read, AXIOMS[name]):
        check_term(term)
        assert term.type == "bool"


@pytest.mark.parametrize("name", FINITE)
def test_holds_and_its_premises_can_be_met(name):
    *premises, conclusion = map(read, AXIOMS[name])
    assert counterexample(premises, conclusion, _TRIALS) is None

    def is_met(interpretation, point):
        with suppress(UndecidedError):
            return all(interpretation.value(premise, point) for premise in premises)

    assert any(is_met(*trial) for trial in trials((*premises, conclusion), _TRIALS))


@pytest.mark.parametrize("name", FINITE)
def test_each_premise_is_needed_or_harmless(name):
    *premises, conclusion = AXIOMS[name]
    spare = [
        premise
        for premise in premises
        if not counterexample([read(p) for p in premises if p != premise], read(conclusion), 3 * _TRIALS)
    ]
    assert spare == HARMLESS.get(name, [])
