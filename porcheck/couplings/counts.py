"""Closed forms for the sums that count step instances, which keep the goals about them small."""

from porcheck.kernel.formulas import ite
from porcheck.kernel.terms import Op, Term
from porcheck.language.linear import collected, folded
from porcheck.meaning.definedness import defined
from porcheck.prover.logic.closed_sums import with_closed_sums


def closed_form(count: Term) -> Term:
    closed = collected(folded(with_closed_sums(count, ())))
    whole = closed if closed.type.is_integer else Op("floor", (closed,))  # n*(n + 1)/2 is typed real
    return ite(defined(whole), whole, count)  # An empty range does not evaluate its members.
