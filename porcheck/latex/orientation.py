"""In a paper an integral changes sign with the order of its ends. In `.por` a reversed range is empty."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from porcheck.kernel.formulas import at_most, conjuncts
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import ONE, ZERO, Call, Op, Over, Term, Var, map_children
from porcheck.language.declarations import Claim
from porcheck.language.limits import check_term
from porcheck.language.linear import linear_form
from porcheck.latex.ranges import INFINITY


def not_negative(claim: Claim) -> Iterator[Term]:
    """Terms that are at least 0, by their type or by one given."""
    yield from (Var(var.name) for var in claim.parameters if var.type == Type.NAT)
    for given in conjuncts(*claim.given):
        if isinstance(given, Op) and given.op in ("<", "<=", ">", ">="):
            small, large = given.args if given.op[0] == "<" else given.args[::-1]
            yield large - small


def oriented(term: Term, known: Sequence[Term] = ()) -> Term:
    """Each integral gets a case for reversed ends, unless its length is plainly at least a `known` term."""
    if not isinstance(term, Over):
        return map_children(term, lambda child: oriented(child, known))
    body = oriented(term.body, (*known, term.var - term.low, term.high - term.var))
    low, high = oriented(term.low, known), oriented(term.high, known)
    forwards = replace(term, low=low, high=high, body=body)
    if term.op != "integral" or low == -INFINITY or high == INFINITY:
        return forwards
    for least in (ZERO, *known):
        excess = linear_form(high - low - least)
        if excess.keys() <= {ONE} and excess.get(ONE, 0) >= 0:
            return forwards
    body = oriented(term.body, (*known, term.var - term.high, term.low - term.var))
    backwards = replace(term, low=high, high=low, body=body)
    both = Call("ite", args=(at_most(low, high), forwards, -backwards), span=term.span)
    check_term(both)
    return both
