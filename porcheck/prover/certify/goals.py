"""The theorem of a whole goal: a clause for each thing that its cases took for granted, and then logic."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from porcheck.kernel.formulas import negation
from porcheck.kernel.smt import Strategy, smt
from porcheck.kernel.structure import assume
from porcheck.kernel.theorem import RejectedError, Theorem
from porcheck.language.term_printer import term_text
from porcheck.meaning.goals import Goal
from porcheck.prover.algebra.printing import condition_of
from porcheck.prover.algebra.signs import Fact
from porcheck.prover.cases import Closed, Decided, Event, Member, Read, Restated, Split
from porcheck.prover.certify.context import FAILURES, Context, UncertifiedError
from porcheck.prover.certify.forms import formula
from porcheck.prover.certify.rising import in_logs
from porcheck.prover.derived import exception, follows, implication, lemma, without_names
from porcheck.prover.domain import tidied


def theorem_of(goal: Goal, events: Iterable[Event], context: Context) -> Theorem:
    """`context` knows nothing. The hypotheses of the theorem are among the goal's, and its lemmas."""
    events = list(dict.fromkeys(events))
    names = [(event.over, event.var) for event in events if isinstance(event, Member)]
    theorems: list[Theorem] = []
    failures = []
    for event in events:
        try:
            theorems += _clauses(event, context)
        except FAILURES as error:
            if not isinstance(event, Read | Decided):
                raise
            failures.append(error)  # as where a total is undefined, in a case that the givens exclude
    clauses = map(implication, theorems)
    premises = (*map(assume, (*goal.hypotheses, *(exception(*name) for name in names))), *clauses)
    for more in ((), goal.lemmas):
        with suppress(RejectedError):
            return without_names(follows(goal.conclusion, *premises, *map(assume, more)), names)
    # Some side conditions are left, or conditions that are not arithmetic bear on each other.
    try:
        return without_names(
            smt(goal.conclusion, (*premises, *map(assume, goal.lemmas)), Strategy.CORE), names
        )
    except RejectedError as error:
        if failures:
            raise failures[0] from None
        stated = {formula(f) for event in events for f in getattr(event, "domain", context.domain).facts}
        left = dict.fromkeys(h for theorem in theorems for h in theorem.hypotheses if h not in stated)
        raise UncertifiedError("; ".join(map(term_text, left)), "side conditions") from error


def _clauses(event: Event, context: Context) -> Iterator[Theorem]:
    match event:
        case Split(fact):
            yield from _rounding(context, fact)
            yield from _rounding(context, fact.opposite)
            if (condition := condition_of(fact)) is not None:
                yield lemma("P == (ite(P, 1, 0) > 0)", P=condition if fact.strict else negation(condition))
        case Read(domain, comparison, fact, True):
            yield context.at(domain).derive(fact, assume(comparison))
            yield from _rounding(context, fact)
        case Read(domain, comparison, fact, False):
            yield context.at(domain).derive(comparison, assume(formula(fact)), fact)
        case Decided(domain, condition, holds):
            yield context.at(domain).prove(condition if holds else negation(condition))
        case Restated(domain, fact, logs):
            yield in_logs(context.at(domain), fact, logs)
            yield from _rounding(context, logs)
        case Closed(domain, fact):
            yield context.at(domain).show(fact) if fact else context.at(domain).absurd()


def _rounding(context: Context, fact: Fact) -> Iterator[Theorem]:
    if fact.expr.rational is not None:
        yield context.show(fact if context.domain.holds(fact) else fact.opposite)
    if formula(tidied(fact)) != formula(fact):
        inner = context.assuming(fact)
        yield inner.show(tidied(fact)) if fact.expr.atoms else context.show(tidied(fact).opposite)
