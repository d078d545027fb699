"""`compiler.admissibility`: the compiled learner is in B's class.

Its memory is the solver's plus the instances held. Another attribute is the solver's if the compiler is the
identity or `keeps` it, and otherwise may be anything.
"""

from collections.abc import Iterator
from dataclasses import replace

from porcheck.kernel.formulas import conjunction, implies
from porcheck.kernel.terms import BUDGET, FALSE, MEMORY, Role, StepValue, Term, Var, map_children
from porcheck.language.paradigms import Choose, Loop, Show, Step, introduced, terms_of
from porcheck.meaning.routing import Routing
from porcheck.meaning.setting import Setting
from porcheck.meaning.side import same
from porcheck.obligations import memory
from porcheck.obligations.demands import Demand, Result, discharge
from porcheck.prover.proof import Proof
from porcheck.prover.prove import Prover
from porcheck.prover.wording import said


def check(routing: Routing, session: Prover) -> Result:
    setting = routing.setting
    learners = setting.reduced.paradigm.learners
    if not learners:
        return Result().told(f"{setting.reduced.paradigm.name} admits every learner")
    attributes = [
        v for v in conjunction(*learners).free_variables if v.role == Role.ATTRIBUTE and v != MEMORY
    ]
    if attributes and not (identity := _identity(setting, session)).gaps:
        return identity.told("the compiler is the identity") + _in_class(routing, attributes, session)
    kept = [attribute for attribute in attributes if attribute in setting.reduction.keeps]
    result = _in_class(routing, kept, session)
    for attribute in list(kept) if not result.gaps else ():
        others = [other for other in kept if other != attribute]
        if not (without := _in_class(routing, others, session)).gaps:
            kept, result = others, without
    return result + Result(Proof(assumptions=tuple(f"keeps {attribute.name}" for attribute in kept)))


def _in_class(routing: Routing, kept: list[Var], session: Prover) -> Result:
    setting, reduced, solver = routing.setting, routing.reduced, routing.solver
    wanted = conjunction(*reduced.paradigm.learners)
    lost = [v for v in wanted.free_variables if v.role == Role.ATTRIBUTE and v != MEMORY and v not in kept]
    values: dict[Var, Term] = {v: replace(v, name=f"#compiled {v.name}") for v in lost}
    known = (*setting.in_class, *solver.terms(solver.paradigm.learners))
    what = f"the compiled learner meets {said(reduced.term(wanted))}"
    holding_nothing = Demand(what, known, reduced.term(wanted, values=values), span=setting.reduction.span)
    if MEMORY not in wanted.free_variables:
        return discharge([holding_nothing], session).told(what)
    schedule = discharge(memory.lazy_schedule_works(routing), session)
    nothing = discharge(memory.is_holding_nothing(routing), session, calculus=False)
    if not nothing.gaps:
        return (schedule + nothing + discharge([holding_nothing], session)).told(
            "no step instance is held", what
        )
    demands = (
        Demand(
            f"{what}, with the step instances that it holds",
            (*known, *holding.hypotheses),
            reduced.term(wanted, values={**values, MEMORY: MEMORY + holding.count}),
            holding.facts,
            (holding.now,),
            span=setting.reduction.span,
        )
        for holding in memory.holdings(routing)
    )
    steps = (f"with the step instances that it holds added to the solver's memory, {what}",)
    # Where A has no step instance, nothing is held.
    return (schedule + discharge([*demands, holding_nothing], session)).told(*steps)


def _identity(setting: Setting, session: Prover) -> Result:
    reduction, solver, reduced = setting.reduction, setting.solver, setting.reduced
    plain = reduction.output is None and all(handler.implicit for handler in reduction.handlers)
    alike = plain and _outline(solver.paradigm.protocol or ()) == _outline(reduced.paradigm.protocol or ())
    equal = conjunction(same((setting.cap,), (BUDGET,)), *_equal_steps(setting)) if alike else FALSE
    return discharge([Demand("the compiler is the identity", setting.in_class, equal)], session)


def _outline(parts: tuple[Step | Loop, ...]) -> list[object]:
    """Everything about a protocol but its terms."""

    def statement(line: object) -> object:
        fields = [field.name for field in line.fields] if isinstance(line, Show) else []
        return type(line), introduced(line), fields, isinstance(line, Choose) and line.ends is None

    return [
        _outline(part.body)
        if isinstance(part, Loop)
        else (part.name, len(part.ranges), list(map(statement, part.body)))
        for part in parts
    ]


def _equal_steps(setting: Setting) -> Iterator[Term]:
    solver, reduced = setting.solver, setting.reduced

    def as_solver(term: Term) -> Term:
        term = map_children(term, as_solver)
        if isinstance(term, StepValue):
            return replace(term, step=solver.party + term.step.removeprefix(reduced.party))
        return term

    for name, step in solver.paradigm.steps.items():
        mine = solver.instance(name)
        theirs = replace(mine, party=reduced.party)
        yield implies(solver.exists(mine), reduced.exists(theirs))
        yield implies(reduced.exists(theirs), solver.exists(mine))
        for own, other in zip(step.body, reduced.paradigm.steps[name].body, strict=True):
            terms = (
                solver.terms(terms_of(own), mine),
                tuple(map(as_solver, reduced.terms(terms_of(other), theirs))),
            )
            yield implies(solver.exists(mine), same(*terms))
