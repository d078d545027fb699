"""A cited bound is assumed, not proved. What can be checked is that it says something, and has a value."""

from collections.abc import Iterator
from dataclasses import replace

from porcheck.check.algebra import as_scalars
from porcheck.check.settings import Settings
from porcheck.check.side_conditions import Reasoner, at_use, confidence_range
from porcheck.kernel.formulas import at_most, between, conjunction, equal
from porcheck.kernel.terms import DELTA, FALSE, Call, Item, Role, Term, Var, substitute, subterms
from porcheck.language.declarations import Bound, Claim
from porcheck.language.term_printer import term_text
from porcheck.language.theory import Catalog
from porcheck.meaning.definedness import conditions
from porcheck.verdicts import Status, Verdict, Witness

_UNDEFINED = "could not show that it is defined everywhere; where it is carried, that becomes a condition"


def check_bound(bound: Bound, catalog: Catalog, settings: Settings) -> Verdict:
    reasoner = Reasoner(catalog, settings.timeout)
    paradigm = catalog.paradigms[bound.paradigm.name]
    own = (*reasoner.exists(bound.paradigm), *at_use(paradigm, bound.paradigm, paradigm.regime))
    granted = (
        *(part for term in own for part in (*reasoner.definedness(term), term)),
        confidence_range(DELTA),
    )
    verdict = Verdict(
        "bound", bound.name, Status.ASSUMED, steps=(f"cited: {bound.cite}",) if bound.cite else ()
    )
    if proof := reasoner.proof((*granted, *bound.given), FALSE):
        reason = f"no parameters, thresholds in the regime of {paradigm.name} and delta meet its givens"
        return replace(verdict, status=Status.VACUOUS, reason=reason, assumes=proof.assumptions)
    values = [value for value in (bound.lower, bound.upper) if value]
    whole = conjunction(*bound.given, *(equal(value, value) for value in values))
    if member := next(_stray_members(whole, granted, bound, reasoner), None):
        reason = f"could not show that {paradigm.name} has the threshold `{term_text(member)}`"
        return replace(verdict, status=Status.UNKNOWN, reason=reason)
    defined = reasoner.proof(granted, *reasoner.definedness(whole))
    # With a constant of the theory in it, one side exceeding the other at some meaning refutes nothing.
    comparable = len(values) == 2 and not any(isinstance(part, Call) for part in subterms(whole))
    if comparable or not defined:
        conclusion = at_most(*values) if comparable else conjunction(*(equal(v, v) for v in values))
        if witness := _counterexample((*granted, *bound.given), conclusion, catalog, settings):
            return replace(verdict, status=Status.REFUTED, witness=witness)
    return (
        replace(verdict, assumes=defined.assumptions) if defined else replace(verdict, warnings=(_UNDEFINED,))
    )


def _stray_members(
    whole: Term, granted: tuple[Term, ...], bound: Bound, reasoner: Reasoner
) -> Iterator[Term]:
    """Members of indexed thresholds that may lie outside their range."""
    paradigm = reasoner.catalog.paradigms[bound.paradigm.name]

    def in_range(term: Term) -> Iterator[tuple[Term, str]]:
        if isinstance(term, Item) and (over := paradigm.thresholds[term.name]):
            low, high = at_use(paradigm, bound.paradigm, (over.low, over.high))
            yield between(low, term.args[0], high), "an index out of range"

    members = (condition for condition in conditions(whole, in_range) if isinstance(condition.term, Item))
    return (member.term for member in members if not reasoner.proof(granted, member.formula))


def _counterexample(
    given: tuple[Term, ...], conclusion: Term, catalog: Catalog, settings: Settings
) -> Witness | None:
    from porcheck.check.claims import check_claim

    terms = [as_scalars(term) for term in (*given, conclusion)]
    names: dict[Var, Term] = {
        var: replace(var, role=Role.PARAMETER) for t in terms for var in t.free_variables
    }
    *lines, goal = (substitute(term, names) for term in terms)
    parameters = tuple(replace(var, role=Role.PARAMETER) for var in names)
    verdict = check_claim(Claim("bound", parameters, tuple(lines), goal), catalog, settings)
    return verdict.witness if verdict.status == Status.REFUTED else None
