"""The special case of a claim in which each parameter is one number, so that lengths may grow freely.

Vectors have one coordinate, and sequences and random variables are constant.
"""

from porcheck.kernel.formulas import at_most, implies
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import INF, ONE, Item, Over, Role, Term, Var, map_children
from porcheck.language.declarations import Claim
from porcheck.meaning.spaces import RICH, Space
from porcheck.models.spaces.examples import at_first_outcome


def flat_parameters(claim: Claim) -> tuple[Var, ...]:
    named = [(x.name, x.type) for x in claim.parameters] + [(f.name, f.type) for f in claim.families]
    return tuple(Var(name, Type.REAL if kind in RICH else kind, Role.PARAMETER) for name, kind in named)


def flat(term: Term) -> Term:
    return _constant(Space(1, [ONE]).written_out(at_first_outcome(term)))


def _constant(term: Term) -> Term:
    if isinstance(term, Item | Var) and term.role == Role.PARAMETER:
        return Var(term.name.partition("#")[0], term.type, Role.PARAMETER)
    match term := map_children(term, _constant):
        case Over(op, var, low, high, body) if var not in body.free_variables:
            if op in ("min", "max", "mean") or (op == "all" and (low == -INF or high == INF)):
                return body
            if op == "all":
                return implies(at_most(low, high), body)
    return term
