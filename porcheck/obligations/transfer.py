"""`threshold.transfer`: under a coupling that meets the law, A's objective implies B's on every run."""

from porcheck.kernel.formulas import conjunction
from porcheck.kernel.terms import OUTPUT, StepValue, subterms
from porcheck.meaning.objectives import Coordinate, coordinates
from porcheck.meaning.side import Party, owned_by
from porcheck.obligations.coupling.pairings import Coupling
from porcheck.obligations.demands import Demand, Result, discharge, is_defined
from porcheck.prover.prove import Prover
from porcheck.prover.wording import said


def check(coupling: Coupling, session: Prover) -> Result:
    routing = coupling.routing
    setting, reduction = routing.setting, routing.setting.reduction
    output = reduction.output or OUTPUT
    met = list(coordinates(routing.solver))
    wanted = list(coordinates(routing.reduced, {OUTPUT: owned_by(Party.SOLVER, output)}))
    named = [part for part in subterms(*(c.term for c in met)) if isinstance(part, StepValue)]
    facts = (*routing.run_facts, *routing.answer_facts, *coupling.facts_about(named))
    fine = owned_by(Party.SOLVER, is_defined(routing.conditions, output))
    demands = [Demand("`output` is defined", setting.in_class, fine, routing.run_facts, span=output.span)]
    hypotheses = (*setting.in_class, *setting.regime, conjunction(*(c.met for c in met)))
    for coordinate in wanted:
        what = f"the objective of {routing.solver.paradigm.name} implies {_said(coordinate)}"
        demands.append(Demand(what, hypotheses, coordinate.met, facts, span=reduction.span))
    premise = " and ".join(map(_said, met)) or "any run"
    return discharge(demands, session).told(*(f"{premise} gives {_said(c)}" for c in wanted))


def _said(coordinate: Coordinate) -> str:
    text, over = f"{said(coordinate.term)} <= {said(coordinate.threshold)}", coordinate.range
    return f"all({text} for {over.var.name} in {said(over.low)}..{said(over.high)})" if over else text
