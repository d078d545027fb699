"""The chains of a theory's own reductions between two paradigms, for a check that has no graph at hand."""

from collections import Counter, deque
from collections.abc import Iterator
from functools import cache

from porcheck.check.algebra import variables_of
from porcheck.check.chains import Chain, Edge
from porcheck.check.reductions import check_reduction, proves
from porcheck.check.side_conditions import Reasoner
from porcheck.kernel.terms import FALSE
from porcheck.language.paradigms import Use
from porcheck.language.reductions import Reduction
from porcheck.runtime.budget import Budget

_MAX_CHAINS_FOR_EACH_PARADIGM = 32


def declared_chains(reduced: Use, solver: Use, reasoner: Reasoner, seconds: float) -> Iterator[Chain]:
    """The shortest first, with no reduction twice. A reduction is checked when a chain first needs it."""
    catalog = reasoner.catalog
    reductions = [s for s in catalog.statements.values() if isinstance(s, Reduction)]
    leading = {solver.name}
    while more := {r.reduced.name for r in reductions if r.solver.name in leading} - leading:
        leading |= more

    @cache
    def edge_of(reduction: Reduction) -> Edge | None:
        # The first test spares the search for a counterexample.
        budget = Budget(seconds)
        verdict = proves(reduction, catalog, budget) and check_reduction(reduction, catalog, budget)
        return Edge.of(reduction, reasoner, verdict.assumes) if verdict else None

    taken = {var.name for var in variables_of(*reduced.args, *solver.args)}
    queue, visits = deque([Chain(reduced, reduced)]), Counter[str]()
    while queue:
        chain = queue.popleft()
        here = chain.solver.name
        visits[here] += 1
        if FALSE in chain.given or visits[here] > _MAX_CHAINS_FOR_EACH_PARADIGM:
            continue
        if here == solver.name:
            yield chain.ending_at(reasoner, solver)
        onward = (r for r in reductions if r.reduced.name == here and r.solver.name in leading)
        edges = (edge_of(reduction) for reduction in onward if reduction.name not in chain.names)
        queue.extend(chain.then(reasoner, edge, taken) for edge in edges if edge)
