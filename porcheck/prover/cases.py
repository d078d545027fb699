"""Takes the logic out of a goal, leaving cases that each have a domain and one comparison to prove.

Every point at which the goal fails lies in the domain of some case, and breaks its comparison. The second
branch of a disjunction assumes that the first is false, so no term is used where it is not evaluated.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TypeVar

from porcheck.kernel.formulas import conjunction, conjuncts, disjunction, inside, negation
from porcheck.kernel.operators import COMPARISONS, CONVERGENCE
from porcheck.kernel.terms import FALSE, Op, Over, Term, Var, subterms
from porcheck.meaning.goals import Goal
from porcheck.prover.algebra.convert import Converter
from porcheck.prover.algebra.expr import ONE, Expr, Kind, UnsupportedError
from porcheck.prover.algebra.isolate import log_ratio, sides
from porcheck.prover.algebra.signs import CaseSplitError, Fact, above
from porcheck.prover.domain import Domain

MAX_CASES = 200
_MAX_SPLIT_DEPTH = 14
_MAX_REFINEMENTS = 12
_Value = TypeVar("_Value")
IMPOSSIBLE = above(-ONE)


@dataclass(frozen=True)
class Split:
    fact: Fact


@dataclass(frozen=True)
class Read:
    """On the domain, a comparison that `is_given`, or is to be proved, says the same as the fact."""

    domain: Domain
    comparison: Term
    fact: Fact
    is_given: bool


@dataclass(frozen=True)
class Decided:
    domain: Domain
    condition: Term
    holds: bool


@dataclass(frozen=True)
class Restated:
    domain: Domain
    fact: Fact
    logs: Fact


@dataclass(frozen=True)
class Member:
    """If the `all` fails, it fails at the variable."""

    over: Over
    var: Var


@dataclass(frozen=True)
class Closed:
    """The fact holds on the domain. Without one, the domain is empty."""

    domain: Domain
    fact: Fact | None = None


Event = Split | Read | Decided | Restated | Member | Closed


@dataclass(frozen=True)
class Case:
    """`choices` are hypotheses that need a further split. `size` has the two sides as written.

    The cases of one goal share their `events`, from which its theorem is made.
    """

    domain: Domain
    choices: tuple[Term, ...] = ()
    goal: Fact = IMPOSSIBLE
    size: tuple[Expr, ...] = ()
    events: list[Event] = field(default_factory=list, compare=False)

    def refined(self) -> list[Case]:
        """By the first choice."""
        first, *rest = _alternatives(self.choices[0])
        base = replace(self, choices=self.choices[1:])
        return [
            *assuming(base, [first]),
            *(assuming(base, [negation(first), disjunction(*rest)]) if rest else ()),
        ]


def cases_of(goal: Goal, domain: Domain, events: list[Event]) -> list[Case]:
    found: list[Case] = []
    taken = [var for term in (*goal.hypotheses, goal.conclusion) for var in term.free_variables]
    for hypotheses, comparison in _parts(goal.conclusion, taken, events):
        for case in _covering(Case(domain, events=events), goal.hypotheses, hypotheses):
            found += _aiming_at(case, comparison)
            _limit(found)
    return found


def _covering(start: Case, given: Iterable[Term], hypotheses: list[Term]) -> list[Case]:
    """Convergence is settled as it is read, so it is read again after the choices if it is still in doubt."""
    cases = assuming(start, [*given, *hypotheses])
    last = negation(hypotheses[-1]) if hypotheses else FALSE
    if isinstance(last, Over) and last.op in CONVERGENCE.values() and any(case.choices for case in cases):
        earlier = fully_refined(assuming(start, [*given, *hypotheses[:-1]]))
        return [part for case in earlier for part in assuming(case, hypotheses[-1:])]
    return cases


def fully_refined(cases: Iterable[Case], limit: int = _MAX_REFINEMENTS) -> Iterator[Case]:
    stack = list(cases)[::-1]
    while stack:
        case = stack.pop()
        limit -= bool(case.choices)
        if case.choices and limit > 0:
            stack += case.refined()[::-1]
        else:
            yield case


def split(
    domain: Domain, read: Callable[[Domain], _Value], events: list[Event], depth: int = 0
) -> list[tuple[Domain, _Value]]:
    """Cuts the domain until `read` has an answer on each part."""
    domain.session.budget.check()
    if _is_dropped(domain, events):
        return []
    try:
        return [(domain, read(domain))]
    except CaseSplitError as undecided:
        if depth > _MAX_SPLIT_DEPTH:
            raise UnsupportedError("there are too many cases") from None
        facts = (undecided.fact, undecided.fact.opposite)
    events.append(Split(facts[0]))
    return _limit([part for fact in facts for part in split(domain.assume(fact), read, events, depth + 1)])


def _is_dropped(domain: Domain, events: list[Event]) -> bool:
    events += [Closed(domain)] * domain.is_plainly_empty
    return domain.is_plainly_empty


def _limit(cases: list[_Value]) -> list[_Value]:
    if len(cases) > MAX_CASES:
        raise UnsupportedError("there are too many cases")
    return cases


def _pushed(term: Term) -> Term:
    """With a negation moved one level in, and an implication as a disjunction."""
    match term:
        case Op("implies", (condition, conclusion)):
            return disjunction(negation(condition), conclusion)
        case Op("not", (Op("not", (inner,)),)):
            return _pushed(inner)
        case Op("not", (Op("and" | "or" | "implies") as inner,)):
            inner_pushed = _pushed(inner)
            if isinstance(inner_pushed, Op) and inner_pushed.op in ("and", "or"):
                join = conjunction if inner_pushed.op == "or" else disjunction
                return join(*map(negation, inner_pushed.args))
            return negation(inner_pushed)
        case Op("not", (Op(op, args),)) if op in COMPARISONS and args[0].type.is_number:
            return Op(_NEGATED[op], args)
    return term


_NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


def _alternatives(term: Term) -> tuple[Term, ...]:
    return term.args if isinstance(term, Op) and term.op == "or" else (term,)


def _is_comparison(term: Term) -> bool:
    return isinstance(term, Op) and term.op in COMPARISONS and term.args[0].type.is_number


def _parts(conclusion: Term, taken: list[Var], events: list[Event]) -> Iterator[tuple[list[Term], Term]]:
    match _pushed(conclusion):
        case Op("and", args):
            for arg in args:
                yield from _parts(arg, taken, events)
        case Op("or", args):
            for hypotheses, last in _parts(args[-1], taken, events):
                yield [*map(negation, args[:-1]), *hypotheses], last
        case Over("all") as over:
            var = over.var
            while var in taken:
                var = replace(var, name=var.name + "'")
            taken.append(var)
            events.append(Member(over, var))
            for hypotheses, last in _parts(over.at(var), taken, events):
                yield [*inside(over, var), *hypotheses], last
        case term:
            yield ([], term) if _is_comparison(term) else ([negation(term)], FALSE)


def _literals(terms: Iterable[Term]) -> Iterator[Term]:
    for term in conjuncts(*terms):
        pushed = _pushed(term)
        yield from (term,) if pushed == term else _literals([pushed])


def _hardness(term: Term) -> int:
    """Plain facts come first, since their signs take the others apart."""
    plain = ("+", "-", "*", "neg", *COMPARISONS)
    return sum(
        isinstance(part, Over) or (isinstance(part, Op) and part.op not in plain) for part in subterms(term)
    )


def assuming(case: Case, hypotheses: Iterable[Term]) -> list[Case]:
    literals = sorted(_literals(hypotheses), key=_hardness)
    choices = tuple(term for term in literals if len(_alternatives(term)) > 1)
    domains = [case.domain]
    for term in (term for term in literals if term not in choices):
        domains = _limit([part for domain in domains for part in _where(domain, term, case.events)])
    return [
        replace(case, domain=_with_logs(domain, case.events), choices=choices + case.choices)
        for domain in domains
    ]


def _where(domain: Domain, term: Term, events: list[Event]) -> list[Domain]:
    if isinstance(term, Op) and _is_comparison(term):
        facts = split(domain, lambda d: Converter(d).fact(term), events)
        events += [Read(part, term, fact, True) for part, fact in facts]
        return [part for part in (part.assume(fact) for part, fact in facts) if not _is_dropped(part, events)]
    truths = split(domain, lambda d: Converter(d).truth(term), events)
    events += [Decided(part, term, holds) for part, holds in truths if not holds]
    return [part for part, holds in truths if holds]


def _with_logs(domain: Domain, events: list[Event]) -> Domain:
    """A comparison of two products of powers is restated between their logs."""
    facts = []
    for fact in domain.facts:
        facts.append(fact)
        if any(a.kind == Kind.EXP and a.symbols for a in fact.expr.atoms) and fact.relation != "!=":
            with suppress(UnsupportedError):
                groups = fact.expr.collect(lambda a: a.kind == Kind.EXP and bool(a.symbols))
                if len(groups) == 2 and min(len(side.terms) for side in sides(fact.expr, domain)) == 1:
                    facts.append(Fact(log_ratio(fact.expr, domain), fact.relation))
                    events.append(Restated(domain, fact, facts[-1]))
    return domain.with_facts(*facts)


def _aiming_at(case: Case, comparison: Term) -> list[Case]:
    if not isinstance(comparison, Op):
        return [case]

    def read(domain: Domain) -> tuple[Fact, tuple[Expr, ...]]:
        converter = Converter(domain)
        return converter.fact(comparison), tuple(map(converter.number, comparison.args))

    parts = split(case.domain, read, case.events)
    case.events.extend(Read(part, comparison, fact, False) for part, (fact, _) in parts)
    return [Case(_with_logs(part, case.events), case.choices, *found, case.events) for part, found in parts]
