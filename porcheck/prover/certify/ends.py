"""Theorems for what an `Extent` says: that its variable meets each end, and that its `rest` holds."""

from porcheck.kernel.theorem import Theorem
from porcheck.prover.algebra.signs import Fact
from porcheck.prover.certify.context import Context
from porcheck.prover.certify.forms import formula
from porcheck.prover.certify.rising import solved
from porcheck.prover.derived import using
from porcheck.prover.domain import tidied
from porcheck.prover.segments import End, Extent


def meets(context: Context, reach: Extent, end: End) -> tuple[Fact, Theorem]:
    """That the variable is on the right side of a finite end. `context` is that of the extent's domain."""
    (fact,) = end.facts(reach.x.expr)
    if formula(fact) in context.hypotheses or end.source is None:
        return fact, context.show(fact)
    found, theorem = solved(context, end.source, reach.x)
    return fact, context.derive(fact, theorem, found)


def from_rest(context: Context, reach: Extent, theorem: Theorem) -> Theorem:
    """Without the hypotheses that are facts of `rest`, or that can be proved in the context."""
    lemmas = []
    for fact in reach.rest.facts:
        if formula(fact) in theorem.hypotheses and formula(fact) not in context.hypotheses:
            lemmas.append(_rest_fact(context, reach, fact))
    return context.settled(using(theorem, *lemmas))


def _rest_fact(context: Context, reach: Extent, fact: Fact) -> Theorem:
    for order, ends in reach.orders.items():
        if tidied(order) == fact:
            facts = [meets(context, reach, end) for end in ends]
            theorem = context.knowing_facts(*facts).as_sum(order, *([gap.expr] for gap, _ in facts))
            return context.knowing_facts((order, theorem)).show(fact)
    return context.show(fact)
