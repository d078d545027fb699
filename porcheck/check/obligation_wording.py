"""The words for the goals of paradigms and reductions, and for the steps that their choices stand for."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial, reduce
from itertools import product
from operator import add, mul
from typing import Any

from porcheck.check.algebra import simplified
from porcheck.kernel.axioms.tails import TAILS
from porcheck.kernel.formulas import conjunction, conjuncts
from porcheck.kernel.notation import read
from porcheck.kernel.terms import (
    MEMORY,
    ONE,
    TRUE,
    Field,
    Item,
    Op,
    Role,
    Term,
    Var,
    map_children,
    substitute,
)
from porcheck.language.linear import collected, folded
from porcheck.language.paradigms import Assignment
from porcheck.language.printer import use_text
from porcheck.language.term_printer import term_text
from porcheck.meaning.coupling import Coupling
from porcheck.meaning.labels import Kind, Labelled
from porcheck.meaning.objectives import Coordinate, coordinates
from porcheck.meaning.routing import Routing
from porcheck.meaning.scopes import Clause
from porcheck.meaning.side import Instance, Party
from porcheck.meaning.sources import Source, Sources
from porcheck.meaning.success import Success
from porcheck.meaning.table import Seed, outcomes
from porcheck.meaning.unfolding import END
from porcheck.prover.logic.closed_sums import replaced, with_closed_sums
from porcheck.prover.wording import said, said_instance, said_map
from porcheck.verdicts import Witness

_MOST_CASES = 16
# Each completes "found no proof that ...", and takes the subjects of its goal in order.
_GOALS: dict[Kind, str] = {
    "given": "the `given` is defined",
    "argument": "the argument is defined, and of its parameter's type",
    "range": "the range of `{}` is defined",
    "clause": "`{}` is defined",
    "statement": "each term of this statement of `{}` is defined and in range",
    "objective range": "the objective's range is defined",
    "objective": "the objective is defined",
    "cost": "no run costs more than M",
    "map": "the value of `{}` is defined and in range",
    "require": "the embedded environment meets {}",
    "regime": "the mapped thresholds meet {}",
    "overhead": "{} = {} is an integer of at least {}",
    "cap": "the cap {} is a natural of at most {}",
    "stock": "there are enough instances of `{}` for every `next`",
    "bound": "{} exists at budget {}",
    "count": "a count of instances has its closed form",
    "output": "`output` is defined",
    "transfer": "the objective of {} implies {}",
    "answer": "the answer to {}.{} is in its range",
    "once": "no instance of `{}` has `{}` answered twice",
    "later choice": "no field of {} needs a later choice",
    "later field": "no answer of {} needs a later field",
    "cycle": "`{}` never waits for a later answer of `{}`",
    "cover": "exactly one handler serves each instance of `{}`",
    "private": "this private draw or coin has a law",
    "field defined": "the field `{}` is defined",
    "identity": "the compiler is the identity",
    "schedule": "no answer is needed before its handler runs",
    "nothing held": "nothing is held",
    "learner": "the compiled learner meets {}",
    "holding": "the compiled learner meets {}, with the step instances that it holds",
    "exclusive": "{}.{} has one partner at a time",
    "laws": "{}.{} has the law of its partner",
    "distinct": "no two draws or coins of {} come from the same instance of `{}`",
    "field": "the field `{1}` of {0} has the law of the protocol",
    "outcomes": "each outcome of {} has the right probability",
    "bias": "the partners are selected without bias",
    "runs": "there is at least one run",
    "answered": "{}.{}, which has a `where`, gets an answer",
    "pick": "the pick `{1}` of {0} depends on nothing that comes after it",
    "legal": "the picks of {} meet their `where`",
    "line": "the terms of `{}` are defined",
    "probability": "the chance of `{}` is defined and at least 0",
    "rule": "`{}` has the form of any rule",
    "follows": "`{}` follows from the event that its rule gives",
    "need": "`{}` meets this need of its rule: {}",
    "fresh": "the draws and coins of `{}` are fresh: an earlier value or another term may read one",
    "has a law": "the draws and coins in `{}` exist, and have a law",
    "bounded": "a term of `{}` is bounded: {}",
    "weight": "the solver's objective has a fair weight in `{}`: {}",
    "mean": "the mean for `{}` is small enough: {}",
    "ceiling": "what is left of {1} has a ceiling on the runs that fail",
    "independent": "the runs in `{}` are independent: two may share a seed, or one may read another",
    "confidence": "the chances of failure, {}, add up to at most {}",
}
_CLAUSES: dict[Clause, str] = {
    "embed": "the embedding",
    "compile": "the compiler",
    "overhead": "the overhead",
    "budget": "the cap on the budget",
    "threshold": "the threshold map",
}
_ROLES = {
    Role.BUDGET: "the budget",
    Role.THRESHOLD: "the threshold",
    Role.UNKNOWN: "the environment's unknown",
}


def why_unknown(gap: Labelled) -> str:
    if gap.kind == "tail":
        bound, stated = (said(simplified(_collected(side))) for side in gap.goal.conclusion.children)
        line, place = gap.subjects[0], f" ({gap.span})" if gap.span else ""
        tried = f"no rule proves `{line}`; the first that fits gives {bound}"
        return f"{tried}, which is not shown to be at most {stated}{place}"
    what = _GOALS[gap.kind].format(*map(_subject, gap.subjects)).replace(f"`{END}`", "`compile`")
    return f"found no proof, and no counterexample, that {what}" + (f" ({gap.span})" if gap.span else "")


def _collected(term: Term) -> Term:
    term = map_children(term, _collected)
    return collected(term) if isinstance(term, Op) and term.op in ("+", "-") else term


def breach_witness(clause: Clause, term: Var | Item | Field) -> Witness:
    if isinstance(term, Field):
        message = f"{_CLAUSES[clause]} uses `{term_text(term)}`, which its step keeps hidden"
    else:
        message = f"{_CLAUSES[clause]} uses {_ROLES[term.role]} `{term.name}`"
    return Witness(message, (("name", term.name),), span=term.span)


def _subject(subject: object) -> str:
    match subject:
        case Term():
            return said(subject)
        case Instance():
            return said_instance(subject)
        case Coordinate(term, threshold, over):
            text = f"{said(term)} <= {said(threshold)}"
            if over and not over.var.type.is_number:
                return f"{text} for every hypothesis {over.var.name}"
            return f"all({text} for {over.var.name} in {said(over.low)}..{said(over.high)})" if over else text
        case tuple():
            return " and ".join(dict.fromkeys(f"`{instance.step}`" for instance in subject))
    return str(subject)


def steps(obligation: str, routing: Routing, choices: Mapping[str, Any]) -> Iterator[str]:
    """How an obligation was proved, given its own part of the choices."""
    setting, solver, reduced = routing.setting, routing.setting.solver, routing.setting.reduced
    match obligation:
        case "embedding":
            conditions, name = solver.terms(solver.paradigm.require), solver.paradigm.name
            yield from _map(setting.embed, conditions, f"as {name} requires")
        case "threshold.regime":
            conditions, name = reduced.terms(reduced.paradigm.regime), reduced.paradigm.name
            yield from _map(setting.reduction.threshold, conditions, f"the regime of {name}")
        case "compiler.independence":
            yield "the compiler reads only parameters, shown fields, the solver's choices and its own coins"
        case "overhead":
            yield from _overhead(routing)
        case "compiler.causality" if any(handler.answers for handler in routing.handlers):
            yield "each choice is answered at most once, in its range, from what is known by then"
        case "compiler.causality":
            yield "no field needs a choice that the solver makes afterwards, and no choice is answered"
        case "compiler.admissibility":
            yield from _admissibility(routing, choices)
        case "compiler.law":
            yield from _law(Coupling.read(routing, *choices["coupling"]), *choices["coupling"][1:])
        case "threshold.transfer":
            premise = " and ".join(map(_subject, coordinates(routing.solver))) or "any run"
            premise += "".join(f" and `{line.name}`" for line in setting.reduction.likely)
            yield from _slack(choices.get("slack"))
            for slack, parts, levels in choices.get("means", ()):
                yield from (*_slack(slack), *_parts(parts))
                if levels:
                    level, ceiling = map(said, levels)
                    yield f"what is left is at most {level} unless something fails, and else {ceiling}"
            how = " in expectation" * reduced.paradigm.is_expected
            yield from (f"{premise} gives {_subject(coordinate)}{how}" for coordinate in routing.wanted)
        case "compiler.legal":
            yield "each pick meets its `where`" + ", on the likely events" * bool(
                setting.reduction.likely and not solver.paradigm.is_expected
            )
        case "chance":
            for line, (guard, events) in zip(setting.reduction.likely, choices["events"], strict=True):
                given = "" if guard == TRUE else f", given {said(guard)}"
                yield from (f"`{line.name}`: {step}{given}" for event in events for step in _event(*event))
                yield f"`{line.name}` fails with probability at most {said(line.chance)}"
        case "confidence" if written := setting.reduction.confidence:
            failure = Success(Coupling(Sources(routing))).failure
            yield f"by the union bound, the chance of a failure is at most {said(failure)} <= {said(written)}"


def _slack(slack: Any) -> Iterator[str]:
    if slack:
        yield f"fix any hypothesis in the place of the best one on {said(slack[1])}"


def _parts(parts: Any) -> Iterator[str]:
    for kind, _, first, second, *_ in parts:
        if kind == "fresh":
            yield f"sum out {', '.join(map(said, second))} in {said(first)}, which keeps its mean"
        else:
            yield f"weigh the solver's objective {second + 1} by {said(first)}"


def _event(rule: str, *data: Any) -> Iterator[str]:
    if rule == "markov":
        yield from _parts(data[3])
        yield f"Markov's inequality for {said(data[0])}, whose mean is at most {said(data[2])}"
    elif rule == "each":
        yield from (f"for each in {said(data[0])}..{said(data[1])}, {step}" for step in _event(*data[2]))
    elif rule in TAILS:
        low, high, term, values, *constants = data
        named = dict(zip(read("a + b + g").free_variables, constants, strict=True))
        named[read("n").free_variables[0]] = collected(high - low + 1)
        name, _, side = rule.partition("_")
        bound = said(substitute(read(TAILS[rule][-1]), named))
        how = f"{name.capitalize()}'s bound from {side}" if side else "the chance to miss each time"
        yield f"{', '.join(map(said, values))} is fresh in {said(term)}, so {how} gives {bound}"
    else:
        yield f"the {rule} of the runs {said(data[0])}..{said(data[1])}"


def _map(assignments: tuple[Assignment, ...], conditions: tuple[Term, ...], why: str) -> Iterator[str]:
    if assignments:
        yield f"set {said_map(assignments)}"
    yield from (f"then {said(condition)}, {why}" for condition in conditions)


def _overhead(routing: Routing) -> Iterator[str]:
    setting = routing.setting
    within = f" <= {said(setting.allowance)}" if setting.reduction.budget else ""
    yield f"{setting.reduced.paradigm.name} runs at budget {said(setting.cap)}{within}"
    for stream in routing.streams:
        counts = routing.takers(stream), routing.reduced.sum_over(stream, lambda _: ONE)
        taken, stock = (said(collected(with_closed_sums(count, ()))) for count in counts)
        yield f"`next` takes {taken} of the {stock} instances of {stream}"
    for served in routing.all_served():
        bound = [
            said_instance(served.bound[b.alias]) for b in served.handler.bindings if b.indices is not None
        ]
        if bound:
            yield f"{said_instance(served.instance)} binds {', '.join(bound)}, within that budget"


def _admissibility(routing: Routing, choices: Mapping[str, Any]) -> Iterator[str]:
    paradigm = routing.setting.reduced.paradigm
    wanted = conjunction(*paradigm.learners)
    meets = _GOALS["learner"].format(said(routing.setting.reduced.term(wanted)))
    if choices["identity"]:
        yield "the compiler is the identity"
    if not paradigm.learners:
        yield f"{paradigm.name} admits every learner"
    elif MEMORY not in wanted.free_variables:
        yield meets
    elif choices["holds_nothing"]:
        yield from ("no step instance is held", meets)
    else:
        yield f"with the step instances that it holds added to the solver's memory, {meets}"


def _law(coupling: Coupling, rows: Any, sums: Any) -> Iterator[str]:
    reduction = coupling.sources.routing.setting.reduction
    solver, reduced = use_text(reduction.solver), use_text(reduction.reduced)
    summed = {(entry.served, coin.family) for entry in coupling.sums for coin in entry.own}
    for pairing, (_, _, partners) in zip(coupling.pairings, rows, strict=True):
        source, served = pairing.source, pairing.served
        subject = f"{_names(source)} of {said_instance(source.instance)} in {solver}"
        if served and served.handler.when:
            subject += f", when {said(served.when)},"
        if pairing.seeds:
            kinds = (kind for kind, *_ in partners)
            yield f"pair {subject} with " + "; or ".join(
                map(partial(_partner, reduced), pairing.seeds, kinds)
            )
        else:
            yield (
                f"{subject} is summed out"
                if (served, source.family) in summed
                else f"{subject} needs no partner"
            )
    for entry, (_, own, others, shown) in zip(coupling.sums, sums, strict=True):
        if entry.seeds:
            at, side = entry.served.instance, coupling.sources.routing.solver
            coins = " and ".join(_seed(reduced, seed) for seed in entry.seeds)
            wanted = {name: side.term(side.paradigm.steps[at.step].fields[name], at) for name in shown}
            yield from _chances(f"in {solver}, {said_instance(at)} shows", entry.own, own, wanted)
            theirs = [seed.source for seed in entry.seeds]
            yield from _chances("the compiler shows", theirs, others, shown)
            yield f"summed over {coins}, each outcome of {said_instance(at)} is as likely in both"
    if any(pairing.seeds for pairing in coupling.pairings):
        yield "partners have equal laws, and none is used twice"


def _chances(who: str, coins: Sequence[Source], laws: Any, fields: Mapping[str, Term]) -> Iterator[str]:
    """The law of the fields, case by case. Nothing, if there are too many cases to check by hand."""
    table: dict[str, list[Term]] = {}
    for case in product(*(outcomes(coin, law) for coin, (_, law) in zip(coins, laws, strict=True))):
        values: dict[Term, Term] = {
            coin.values[0]: value for coin, (value, _) in zip(coins, case, strict=True)
        }
        shown = (f"{name} = {said(_unflipped(replaced(term, values)))}" for name, term in fields.items())
        shares = (folded(replaced(share, values), room=1) for _, share in case)
        table.setdefault(" and ".join(shown), []).append(reduce(mul, shares, ONE))
    if sum(map(len, table.values())) <= _MOST_CASES:
        for outcome, shares_of_it in table.items():
            yield f"{who} {outcome} with probability {said(reduce(add, shares_of_it))}"


def _unflipped(term: Term) -> Term:
    match term := map_children(folded(term, room=1), _unflipped):
        case Op("flip", (Op("flip", (label,)),)):
            return label
    return term


def _names(source: Source) -> str:
    return ", ".join(f"`{value.name}`" for value in source.values)


def _partner(owner: str, seed: Seed, kind: str) -> str:
    selection = conjunction(*(c for c in conjuncts(seed.guard) if c not in conjuncts(seed.source.exists)))
    how = "" if kind == "same" else f", as {said(seed.agreement)}"
    return _seed(owner, seed) + how + ("" if selection == TRUE else f" if {said(selection)}")


def _seed(owner: str, seed: Seed) -> str:
    source, served = seed.source, seed.served
    if source.instance.party == Party.COMPILER:
        return f"the compiler's own {_names(source)}"
    by_next = served and any(served.bound[alias] == source.instance for alias in served.ranks)
    instance = f"the next {source.instance.step}" if by_next else said_instance(source.instance)
    return f"{_names(source)} of {instance} in {owner}"
