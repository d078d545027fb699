"""Mutates certificates and their statements, and looks for a false statement that is accepted.

    python -m tests.kernel.fuzzer 100000

Most mutations change one step, whose rule is applied again. Whatever sequent it then accepts is evaluated at
points. The others change a whole file and its claim alike, and go through `accept`.
"""

import json
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from random import Random

from porcheck.check.accept import accept
from porcheck.kernel import certificate
from porcheck.kernel.axioms import AXIOMS
from porcheck.kernel.operators import BINDERS, OPERATORS, Type
from porcheck.kernel.smt import oracle
from porcheck.kernel.structure import assume
from porcheck.kernel.terms import Number, Op, Over, Term, Var, map_children, subterms
from porcheck.kernel.theorem import RULES, RejectedError, Theorem
from porcheck.language.declarations import Claim
from porcheck.meaning.claims import ClaimGoals, outline, statement
from porcheck.runtime.budget import Budget
from tests.expectations import CASES, catalog_of, verdict_of
from tests.kernel.semantics import counterexample

CORPUS = CASES / "examples" / "certified.por"
_POINTS = 24
_WHOLE_FILES = 1 / 25
_SECONDS = 0.2  # for each query


@cache
def corpus():
    claims = [d for d in catalog_of(CORPUS).own if isinstance(d, Claim)]
    return [(claim, verdict_of(CORPUS, claim.name).accepted.data) for claim in claims]


def _parts(value):
    if isinstance(value, tuple | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _parts(part)
    else:
        yield value


@cache
def steps_by_rule():
    """So that each rule gets its share, however seldom it is used."""
    found, waiting = {}, [part for _, data in corpus() for part in _parts(data)]
    while waiting:
        if isinstance(step := waiting.pop(), Theorem) and step not in found.setdefault(step.rule, {}):
            found[step.rule][step] = None
            waiting += _parts(step.arguments)
    return {rule: list(steps) for rule, steps in sorted(found.items()) if rule not in ("assume", "hole")}


def _mapped(value, change):
    if isinstance(value, tuple):
        return tuple(_mapped(part, change) for part in value)
    return change(value)


def _another(term, others, rng):
    """A term that is much like this one."""
    match term:
        case Number(value) if rng.random() < 0.8:
            return Number(rng.choice((value + 1, value - 1, -value, value * 2, value / 2, Fraction(0))))
        case Var() if term.type.is_number and rng.random() < 0.5:
            return replace(term, sort=rng.choice((Type.NAT, Type.INT, Type.REAL)))
        case Op(op, args) if args and rng.random() < 0.8:
            alike = [name for name, row in OPERATORS.items() if row.takes == OPERATORS[op].takes]
            return rng.choice(
                (Op(rng.choice(alike), args), Op(rng.choice(alike), args), Op(op, args[::-1]), args[0])
            )
        case Over() if rng.random() < 0.5:
            return replace(term, op=rng.choice(list(BINDERS)))
    return rng.choice([other for other in others if other.type.is_number == term.type.is_number])


def _replaced(term, old, new):
    if term == old:
        return new
    if isinstance(term, Over) and term.var == old and isinstance(new, Var):
        term = replace(term, var=new)
    return map_children(term, lambda child: _replaced(child, old, new))


def mutated_arguments(step, rng):
    """Each premise becomes an assumption, so that it can be changed along with the rest."""
    stated = (part.conclusion if isinstance(part, Theorem) else part for part in _parts(step.arguments))
    terms = list(subterms(*(part for part in stated if isinstance(part, Term))))
    old = rng.choice(terms)
    new, share = _another(old, terms, rng), rng.choice((1, 1, 0.5))

    def change(value):
        if rng.random() >= share:
            return value
        if isinstance(value, Theorem) and old in subterms(value.conclusion):
            return assume(_replaced(value.conclusion, old, new))
        if value in AXIOMS and rng.random() < 0.2:
            return rng.choice(list(AXIOMS))
        return _replaced(value, old, new) if isinstance(value, Term) else value

    def thinned(value):
        return tuple(part for part in value if rng.random() < 0.7) if isinstance(value, tuple) else value

    return tuple(map(thinned, step.arguments)) if rng.random() < 0.15 else _mapped(step.arguments, change)


def mutate_a_step(rng, rule=None):
    """Returns the outcome, and what is false if that is "unsound"."""
    step = rng.choice(steps_by_rule()[rule or rng.choice(list(steps_by_rule()))])
    try:
        arguments = mutated_arguments(step, rng)
        theorem = RULES[step.rule](*arguments)
    except RejectedError:
        return "rejected", None
    if point := counterexample(theorem.hypotheses, theorem.conclusion, _POINTS, rng.random()):
        return "unsound", (step.rule, theorem.hypotheses, theorem.conclusion, point)
    return "accepted", None


def mutate_a_file(rng):
    claim, data = rng.choice(corpus())
    terms = list(subterms(*claim.given, claim.conclusion))
    old = rng.choice(terms)
    new = _another(old, terms, rng)
    whole = json.loads(certificate.written({**data, "old": old, "new": new}))
    if rng.random() < 0.7:
        _redirect(whole)
    else:
        _damage(whole, rng)
    lines = tuple(_replaced(line, old, new) for line in claim.given)
    forged = replace(claim, lines=lines, conclusion=_replaced(claim.conclusion, old, new))
    catalog = catalog_of(CORPUS)
    with suppress(RejectedError, LookupError, TypeError, ValueError, AttributeError):
        data = certificate.replayed(json.dumps(whole))
        if not accept(forged, catalog, data, Budget()).holes:
            for goal in (goal.total for goal in _goals(forged, catalog, *data["choices"])):
                if point := counterexample(goal.hypotheses, goal.conclusion, 10 * _POINTS):
                    return "unsound", (forged, point)
            return "accepted", None
    return "rejected", None


def _goals(claim, catalog, constant):
    goals = ClaimGoals(claim, catalog)
    for line in outline(claim):
        yield from (goal for _, goal in goals.definedness(line))
        if isinstance(line, Term):
            goals.grant(line)
    yield goals.goal(statement(claim.conclusion, constant))


def _redirect(whole):
    """The old term becomes the new one everywhere, if that needs no later term."""
    old, new = (whole["data"]["table"][name]["term"] for name in ("old", "new"))
    whole["terms"][old] = whole["terms"][new]


def _damage(whole, rng):
    entries = whole[rng.choice(("terms", "steps"))]
    place, other = rng.randrange(len(entries)), rng.choice(entries)
    field = rng.randrange(len(entries[place]))
    wrong = rng.choice((None, -1, 0, "", [], {}, 1e400, other[-1], other[0]))
    entries[place] = rng.choice((other, [*entries[place][:field], wrong, *entries[place][field + 1 :]]))


def run(count, seed=0):
    """How many mutations had each outcome, and the false statements that were accepted."""
    rng, tally, unsound = Random(seed), Counter(), []
    corpus()
    with oracle(seconds=_SECONDS):
        for _ in range(count):
            outcome, found = mutate_a_file(rng) if rng.random() < _WHOLE_FILES else mutate_a_step(rng)
            tally[outcome] += 1
            unsound += [found] * bool(found)
    return tally, unsound


if __name__ == "__main__":
    outcomes, false = run(*map(int, sys.argv[1:]))
    print(*false, dict(outcomes), sep="\n")
    sys.exit(bool(false))
