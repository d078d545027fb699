"""`compiler.law`: the handlers cover each instance of A once, and give its fields the law of A's protocol.

This module has the goals that need no coupling; `coupling/` has the argument for the rest.
"""

from collections.abc import Iterator

from porcheck.kernel.formulas import conjunction, equal, ite
from porcheck.language.linear import folded, total
from porcheck.language.paradigms import terms_of
from porcheck.meaning.routing import Routing
from porcheck.meaning.side import has_a_law
from porcheck.obligations.demands import Demand, is_defined


def covered(routing: Routing) -> Iterator[Demand]:
    known = routing.setting.in_class
    for step in routing.solver.paradigm.steps:
        group = [served for served in routing.all_served() if served.instance.step == step]
        if group:
            instance = group[0].instance
            fine = (s.term(is_defined(routing.conditions, s.handler.when)) for s in group if s.handler.when)
            once = folded(equal(total(ite(served.when, 1, 0) for served in group), 1))
            what = f"exactly one handler serves each instance of `{step}`"
            hypotheses = (*known, routing.solver.exists(instance))
            yield Demand(
                what, hypotheses, conjunction(*fine, once), (), (instance,), span=group[0].handler.span
            )


def handlers_defined(routing: Routing) -> Iterator[Demand]:
    for served in routing.all_served():
        hypotheses = (*routing.setting.in_class, *routing.together(served))
        parts = []
        for line in served.handler.privates:
            fine = conjunction(
                is_defined(routing.conditions, *terms_of(line)), has_a_law(line, terms_of(line))
            )
            parts.append(("this private draw or coin has a law", fine, line.span))
        for name, value in served.handler.fields.items():
            parts.append(
                (f"the field `{name}` is defined", is_defined(routing.conditions, value), value.span)
            )
        for what, fine, span in parts:
            yield Demand(
                what, hypotheses, served.term(fine), routing.run_facts, (served.instance,), span=span
            )
