"""What holds on the runs on which nothing fails, and that B then succeeds.

The solver's own failure and those of the `likely` lines are events on one probability space, so their chances
add up. After an illegal pick a solver counts as successful, so its success is read only once all are legal.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from porcheck.kernel.formulas import added, at_most, conjunction, has_type, implies
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import DELTA, OUTPUT, TRUE, ZERO, Op, Over, Role, Term, Var, substitute, subterms
from porcheck.kernel.theorem import require
from porcheck.language.paradigms import Choose, Pick, Range
from porcheck.language.reductions import LEGAL, is_success, succeeds
from porcheck.meaning.coupling import Coupling
from porcheck.meaning.definedness import call_conditions, is_defined
from porcheck.meaning.goals import Universal, total
from porcheck.meaning.labels import Context, Labelled, steady
from porcheck.meaning.objectives import Coordinate, coordinates


def over_range(op: str, over: Range | None, body: Term) -> Term:
    return total(Over(op, over.var, over.low, over.high, body)) if over else body


def _is_pick(line: object) -> bool:
    return isinstance(line, Pick)


class Success:
    def __init__(self, coupling: Coupling) -> None:
        self.coupling, self.routing = coupling, coupling.sources.routing
        self.setting, self.reduction = self.routing.setting, self.routing.setting.reduction
        self.premises = list(coordinates(self.routing.solver))
        self.is_in_mean = self.routing.solver.paradigm.is_expected
        # A mean of A needs all runs alike, even those on which the adversary of a probable B cheats.
        self._is_fair = self.routing.reduced.paradigm.is_expected or not self.is_in_mean
        self.against = self.reduction.against or Var("#against", Type.HYPOTHESIS, Role.PARAMETER)
        self.fixed = self.setting.in_environment.meeting(*self.setting.regime)
        lines, top = self.reduction.likely, self.routing.top()
        self.events = tuple(over_range("all", line.range, top.term(line.condition)) for line in lines)
        self._names_runs = any(map(is_success, subterms(*self.events)))

    @property
    def failure(self) -> Term:
        """A bound on the chance that something fails."""
        own = ZERO if self.is_in_mean or self._names_runs else over_range("sum", self.setting.runs, DELTA)
        return added((own, *(over_range("sum", line.range, line.chance) for line in self.reduction.likely)))

    def _obeying(self, terms: tuple[Term, ...], obeyed: tuple[Universal, ...]) -> Context:
        """With the partners of A's values in the terms."""
        partners = self.coupling.facts_about((*terms, *(fact.formula for fact in obeyed)))
        return self.fixed.where(facts=(*partners, *obeyed))

    def always(self, *terms: Term, is_legal: bool = False) -> Context:
        """An illegal pick may leave the solver no legal choice, so it obeys only where there is none."""
        is_legal = is_legal or self.is_in_mean or LEGAL not in self.reduction.obligations
        return self._obeying(terms, self.routing.solver.wheres(lambda s: is_legal and isinstance(s, Choose)))

    def while_legal(self, *terms: Term, is_legal: bool = False) -> Context:
        """B's picks are legal. An expected objective is almost never empty, at any one hypothesis."""
        promised = [replace(c, term=self.one_mean(c, None).term) for c in self.premises if self.is_in_mean]
        filled = (c.for_all(c.has_no_empty_mean) for c in promised if c.has_no_empty_mean != TRUE)
        context = self.always(*terms, is_legal=is_legal).where(facts=self.routing.reduced.wheres(_is_pick))
        return context.where(*(over_range("all", self.setting.runs, condition) for condition in filled))

    def unless_failed(self) -> Context:
        terms = (*self.events, *(c.term for c in self.premises))
        context = self.while_legal(*terms, is_legal=True).where(*self.events)
        runs = self.setting.runs
        met = TRUE if self.is_in_mean else conjunction(*(c.met for c in self.premises))
        met = implies(succeeds(runs.var), met) if runs and self._names_runs else met
        context = context.where(over_range("all", runs, met))
        return context.knowing(*(c.has_values for c in (*self.premises * (not runs), *self.routing.wanted)))

    def legal(self) -> Iterator[Labelled]:
        """By induction on A's time."""
        events, solver = () if self.is_in_mean else self.events, self.routing.solver
        fair = self.routing.reduced.wheres(_is_pick) if self._is_fair else ()
        for served in self.routing.all_served():
            for position, line in enumerate(solver.paradigm.steps[served.instance.step].body):
                if isinstance(line, Pick):
                    values = ((total(solver.term(var, served.instance)), var.type) for var in line.vars)
                    typed = (c for value, kind in values for c in has_type(value, kind))
                    wanted = conjunction(*typed, solver.term(line.where, served.instance))
                    obeyed = solver.wheres(lambda s: not _is_pick(s), solver.time(served.instance, position))
                    context = self._obeying((wanted, *events), obeyed)
                    context = context.where(*events, *self.routing.together(served), facts=fair)
                    yield context.goal("legal", wanted, served.handler, served.instance)

    def output(self) -> Iterator[Labelled]:
        """And that B's run goes on after an illegal pick, if a mean or a tail bound counts such runs."""
        top, output = self.routing.top(), self.reduction.output or OUTPUT
        context = self.setting.in_environment.where(facts=self.routing.run_facts)
        yield context.goal("output", top.term(is_defined(self.routing.conditions, output)), output)
        reduced = self.routing.reduced
        do_count = not reduced.paradigm.is_expected and (self.is_in_mean or self.events)
        for name, step in reduced.paradigm.steps.items() if do_count else ():
            at = reduced.instance(name)
            wanted = conjunction(*(reduced.can_run(line, at, n) for n, line in enumerate(step.body)))
            yield context.where(reduced.exists(at), at=(at,)).goal("statement", wanted, step, name)

    def eased(self, part: Coordinate, slack: Any) -> Coordinate:
        """Less a multiple of the excess risk of `against`, on a task that is not random.

        That excess comes as near to 0 as we like, and the events are nested, so the objective itself is met.
        """
        if slack is None:
            return part
        factor, task = steady(slack[0]), steady(slack[1], kind=Type.TASK)
        require(self.against not in subterms(factor, task), "the slack need not vanish")
        excess = Op("risk", (self.against, task)) - Op("best", (task,))
        return replace(part, term=part.term - factor * excess)

    def transfer(self, slack: Any) -> Iterator[Labelled]:
        """For a probable B: unless something fails, its objective is met."""
        context, name = self.unless_failed(), self.routing.solver.paradigm.name
        for part in self.routing.wanted:
            yield context.goal("transfer", self.eased(part, slack).met, self.reduction, name, part)

    def one_mean(self, part: Coordinate, slack: Any) -> Coordinate:
        """For an expected B. If it has a mean for each hypothesis, `against` stands for any one of them."""
        if part.range and part.range.var.type == Type.HYPOTHESIS:
            return Coordinate(substitute(part.term, {part.range.var: self.against}), part.threshold, None)
        return self.eased(part, slack)

    def confidence(self) -> Iterator[Labelled]:
        if written := self.reduction.confidence:
            wanted = conjunction(is_defined(self.conditions, written), at_most(self.failure, written))
            yield self.fixed.goal("confidence", wanted, written, self.failure, written)

    def conditions(self, term: Term) -> Iterator[tuple[Term, str]]:
        """For a term that may name A's thresholds."""
        yield from call_conditions(term, self.setting.catalog)
        yield from self.setting.solver.in_range(term) if getattr(term, "role", None) == Role.THRESHOLD else ()
