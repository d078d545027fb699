"""`overhead`: both paradigms are well formed, the cap is within a*M + b, and every bound instance exists."""

from collections.abc import Iterator
from functools import partial

from porcheck.kernel.formulas import at_most, conjunction, equal
from porcheck.kernel.terms import ONE, TRUE, Op, Term
from porcheck.language.linear import collected
from porcheck.meaning.definedness import schedule_conditions
from porcheck.meaning.routing import Routing
from porcheck.meaning.setting import Setting
from porcheck.meaning.side import Side
from porcheck.obligations import well_formed
from porcheck.obligations.demands import Demand, Result, discharge, is_defined
from porcheck.prover.logic.closed_sums import with_closed_sums
from porcheck.prover.prove import Prover
from porcheck.prover.wording import said, said_instance


def check(routing: Routing, session: Prover) -> Result:
    setting = routing.setting
    sides = setting.reduced, setting.solver
    inherited = (arg for s in sides if s.paradigm.parent for arg in s.terms(s.paradigm.parent.args))
    arguments = (*setting.reduced.args, *setting.solver.args, *inherited)
    result = discharge(well_formed.givens_defined(setting.given, arguments, setting.catalog), session)
    for side in sides:
        result += well_formed.check(Side(side.party, side.paradigm, side.args), setting.given, session)
    result += discharge([*_cap(setting), *_bound_instances(routing)], session)
    name, cap = setting.reduced.paradigm.name, said(setting.cap)
    steps = [
        f"{name} runs at budget {cap}"
        + (f" <= {said(setting.allowance)}" if setting.reduction.budget else "")
    ]
    for stream in routing.streams:
        counts = routing.takers(stream), routing.reduced.sum_over(stream, lambda _: ONE)
        # A sum of a schedule's parts reads better than its closed form.
        taken, stock = (said(collected(with_closed_sums(count, ()))) for count in counts)
        steps.append(f"`next` takes {taken} of the {stock} instances of {stream}")
    for served in routing.all_served():
        indexed = [
            said_instance(served.bound[b.alias]) for b in served.handler.bindings if b.indices is not None
        ]
        steps += (
            [f"{said_instance(served.instance)} binds {', '.join(indexed)}, within that budget"]
            if indexed
            else []
        )
    return result.told(*steps)


def _whole(term: Term) -> Term:
    return TRUE if term.type.is_integer else equal(Op("floor", (term,)), term)


def _cap(setting: Setting) -> Iterator[Demand]:
    reduction, extra = setting.reduction, partial(schedule_conditions, catalog=setting.catalog)
    for letter, term, least in zip("ab", reduction.overhead, (1, 0), strict=True):
        fine = conjunction(is_defined(extra, term), at_most(least, term), _whole(term))
        what = f"{letter} = {said(term)} is an integer of at least {least}"
        yield Demand(what, setting.given, fine, span=term.span or reduction.span)
    if cap := reduction.budget:
        fine = conjunction(
            is_defined(extra, cap), at_most(0, cap), _whole(cap), at_most(cap, setting.allowance)
        )
        what = f"the cap {said(cap)} is a natural of at most {said(setting.allowance)}"
        yield Demand(what, setting.given, fine, span=cap.span)


def _bound_instances(routing: Routing) -> Iterator[Demand]:
    setting = routing.setting
    for stream in routing.streams:
        what = f"there are enough instances of `{stream}` for every `next`"
        enough = at_most(routing.taken(stream), routing.stock(stream))
        yield Demand(what, setting.in_class, enough, span=setting.reduction.span)
    for served in routing.all_served():
        for binding in served.handler.bindings:
            if binding.indices is not None:
                instance = served.bound[binding.alias]
                fine = served.term(is_defined(routing.conditions, *binding.indices))
                yield Demand(
                    f"{said_instance(instance)} exists at budget {said(setting.cap)}",
                    (*setting.in_class, served.active),
                    conjunction(fine, routing.reduced.exists(instance)),
                    routing.run_facts,
                    (served.instance,),
                    span=binding.span,
                )
