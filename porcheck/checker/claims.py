"""A claim's verdict."""

from porcheck.checker.settings import Settings
from porcheck.model.declarations import Claim
from porcheck.model.terms import Op, Over, Term, subterms
from porcheck.model.theory import Catalog
from porcheck.model.verdicts import Status, Verdict
from porcheck.prover.definedness import conditions
from porcheck.prover.goal import Goal
from porcheck.prover.prove import prove
from porcheck.solvers.budget import Budget
from porcheck.solvers.smt import solve


def check_claim(claim: Claim, catalog: Catalog, settings: Settings) -> Verdict:
    budget = Budget(settings.timeout)
    unknown = Verdict("claim", claim.name, Status.UNKNOWN, reason="no proof was found", span=claim.span)
    terms = [line if isinstance(line, Term) else line.value for line in (*claim.lines, claim.conclusion)]
    if any(isinstance(t, Over) or (isinstance(t, Op) and t.op == "<~") for t in subterms(*terms)):
        return unknown
    given: tuple[Term, ...] = ()
    for line, term in zip((*claim.lines, None), terms, strict=True):
        if not all(prove(Goal(given, c.formula), catalog, budget) for c in conditions(term)):
            return unknown
        if isinstance(line, Term):
            given += (line,)
    domain = solve(given, budget)
    if domain.impossible:
        return Verdict("claim", claim.name, Status.VACUOUS, reason="the givens contradict each other")
    proof = prove(Goal(given, claim.conclusion), catalog, budget)
    if proof and domain.model and domain.script.exact:
        return Verdict("claim", claim.name, Status.PROVED, span=claim.span)
    return unknown
