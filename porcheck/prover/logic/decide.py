"""Decides a goal with z3, from the built-in facts and as few of the theory's assumptions as will do."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial

from porcheck.kernel.formulas import negation
from porcheck.kernel.smt import Strategy, smt
from porcheck.kernel.smtlib import Script
from porcheck.kernel.terms import FALSE, Op, Term, subterms
from porcheck.kernel.theorem import RejectedError, Theorem
from porcheck.language.declarations import Assumption
from porcheck.language.linear import folded
from porcheck.language.theory import Catalog
from porcheck.meaning.goals import Goal, Universal, as_universal
from porcheck.prover.derived import by_contradiction, without_names
from porcheck.prover.logic import lean, members, reals
from porcheck.prover.logic.background import bearing_on, shaping_the_world
from porcheck.prover.logic.closed_sums import is_finite_sum
from porcheck.prover.logic.equations import simplified
from porcheck.prover.logic.expansion import Expansion, Lean
from porcheck.prover.logic.reasons import solved
from porcheck.prover.proof import NoProof, Proof, within
from porcheck.runtime.budget import Budget
from porcheck.runtime.smt import DEFAULT_STEPS, LONGEST_SECONDS, Outcome, solve, with_core

_STEPS = ("by logic and arithmetic (z3)",)
_ATTEMPTS = ((Strategy.CORE, 1), (Strategy.PORTFOLIO, 2), (Strategy.REALS, 2))
_QUICK_STEPS = DEFAULT_STEPS // 10


@dataclass(frozen=True)
class Question:
    """Whether some formulas can hold together with some universal facts."""

    formulas: tuple[Term, ...]
    facts: tuple[Universal, ...]
    catalog: Catalog
    budget: Budget
    seconds: float = LONGEST_SECONDS  # for each query

    @staticmethod
    def against(goal: Goal, catalog: Catalog, budget: Budget, facts: Sequence[Universal] = ()) -> "Question":
        return Question((*goal.hypotheses, negation(goal.conclusion)), (*goal.facts, *facts), catalog, budget)

    def relevant_assumptions(self) -> list[Assumption]:
        return bearing_on([*self.formulas, *(fact.formula for fact in self.facts)], self.catalog)

    def assumptions_on_the_best(self) -> list[Assumption]:
        """One may name a best hypothesis, though the question does not."""
        speaks = any(isinstance(part, Op) and part.op == "best" for part in subterms(*self.formulas))
        return shaping_the_world(self.formulas, self.catalog) if speaks and self.catalog.assumptions else []

    def assuming(self, assumptions: Sequence[Assumption]) -> "Question":
        return replace(self, facts=self.facts + tuple(as_universal(a, self.catalog) for a in assumptions))

    def also(self, *formulas: Term) -> "Question":
        return replace(self, formulas=(*self.formulas, *formulas))

    def ask(self) -> Outcome:
        return self.answer(expects_model=True)[0]

    def answer(self, expects_model: bool = False) -> tuple[Outcome, Expansion]:
        narrow = Expansion(self.formulas, self.facts, self.catalog)
        outcome = self._solve(narrow, expects_model)
        if outcome.impossible or not narrow.has_choices:
            return outcome, narrow
        wide = Expansion(self.formulas, self.facts, self.catalog, wide=True)
        wider = self._solve(wide, expects_model)
        return (wider, wide) if wider.impossible or wider.model else (outcome, narrow)

    def _solve(self, expansion: Expansion, expects_model: bool) -> Outcome:
        script = Script(expansion.formulas())
        outcome = Outcome(script) if expects_model else with_core(script, self.budget, _QUICK_STEPS)
        for strategy, effort in _ATTEMPTS:
            if not (outcome.impossible or outcome.model):
                outcome = solve(script, self.budget, effort * DEFAULT_STEPS, strategy, seconds=self.seconds)
        return outcome


def decide(
    goal: Goal,
    catalog: Catalog,
    budget: Budget,
    facts: Sequence[Universal] = (),
    seconds: float = LONGEST_SECONDS,
    is_hasty: bool = False,
) -> Proof | NoProof:
    """If it `is_hasty`, a goal that is rich in ranges gets only one short query beyond the lean ones."""
    goal = goal.total
    question = replace(Question.against(goal, catalog, budget, facts), seconds=seconds)
    if folded(contrary := question.formulas[-1]) == FALSE:
        return Proof(
            _STEPS,
            certify=within(budget, lambda: _theorem(goal, Expansion([contrary], (), catalog), [FALSE])),
        )
    if (lean.is_rich(goal) or lean.sums_products(goal)) and (found := _richly(goal, catalog, budget, facts)):
        return found
    if is_hasty and lean.is_rich(goal):
        expansion = Expansion(
            question.formulas, question.assuming(question.relevant_assumptions()).facts, catalog
        )
        if not (outcome := with_core(Script(expansion.formulas()), budget, DEFAULT_STEPS)).impossible:
            return NoProof("z3 gave up")
        return Proof(_STEPS, certify=within(budget, lambda: _certified(goal, expansion, outcome, budget)))
    outcome, expansion = question.answer()
    used = [] if outcome.impossible else question.relevant_assumptions()
    if used:
        outcome, expansion = question.assuming(used).answer()
    if not outcome.impossible and len(more := question.assumptions_on_the_best()) > len(used):
        wider = question.assuming(more).answer()
        used, (outcome, expansion) = (more, wider) if wider[0].impossible else (used, (outcome, expansion))
    if not outcome.impossible:
        return NoProof("z3 found a possible exception" if outcome.model else "z3 gave up", outcome.model)
    for assumption in list(used):
        others = [other for other in used if other is not assumption]
        if others and (without := question.assuming(others).answer())[0].impossible:
            used, (outcome, expansion) = others, without
    return Proof(
        _STEPS,
        assumptions=tuple(a.name for a in used),
        certify=within(budget, lambda: _certified(goal, expansion, outcome, budget)),
    )


@lru_cache(maxsize=64)
def _of_constants(catalog: Catalog, budget: Budget, goal: Goal) -> Proof | NoProof:
    return decide(goal, catalog, budget)


def _richly(goal: Goal, catalog: Catalog, budget: Budget, facts: Sequence[Universal]) -> Proof | None:
    plainer = lean.Plainer(goal, partial(_of_constants, catalog, budget))
    plain = replace(plainer.goal, facts=(*goal.facts, *facts))
    leanly = cache(partial(_leanly, catalog=catalog, budget=budget))
    has_ranges = bool(plain.conclusion.binder_depth)
    shown = members.shown(
        plain, plain.conclusion, partial(leanly, by_algebra=False) if has_ranges else leanly
    )
    has_sums = any(map(is_finite_sum, subterms(*plain.hypotheses, plain.conclusion)))
    shown = shown or (members.by_members(plain, leanly) if has_ranges or has_sums else None)
    if not shown and has_sums:
        shown = members.shown(
            plain, plain.conclusion, partial(leanly, by_algebra=False, level=Lean.ONE_BY_ONE)
        )
    if (known := shown) is None:
        return None
    return Proof(
        _STEPS, certify=within(budget, lambda: plainer.restored(solved(plain.conclusion, [known.prove()])))
    )


def _leanly(
    goal: Goal, catalog: Catalog, budget: Budget, by_algebra: bool = True, level: Lean = Lean.COMPARED
) -> Proof | NoProof:
    constants = tuple(filter(lean.is_constant, goal.hypotheses))
    if lean.is_constant(goal.conclusion) and (
        found := _of_constants(catalog, budget, Goal(constants, goal.conclusion))
    ):
        return found
    question = Question.against(goal, catalog, budget)
    facts = question.assuming(question.relevant_assumptions()).facts
    expansion = Expansion(question.formulas, facts, catalog, lean=level)
    outcome = with_core(
        Script(formulas := expansion.formulas()),
        budget,
        _QUICK_STEPS if level == Lean.NO_SUMS else DEFAULT_STEPS,
    )
    if outcome.impossible:
        return Proof(_STEPS, certify=within(budget, lambda: _certified(goal, expansion, outcome, budget)))
    if by_algebra and not outcome.model:
        contrary = simplified(question.formulas[-1], frozenset(catalog.schedules))
        others = [formula for formula in formulas if formula != contrary]
        if known := reals.by_real_algebra(goal.conclusion, others, expansion, budget):
            return Proof(_STEPS, certify=lambda: without_names(known.prove(), expansion.names))
    return NoProof("z3 gave up")


def _certified(goal: Goal, expansion: Expansion, outcome: Outcome, budget: Budget) -> Theorem:
    """From the few formulas that matter, or failing that by the very query that succeeded."""
    if core := outcome.core or with_core(outcome.script, budget, DEFAULT_STEPS).core:
        with suppress(RejectedError):
            return _theorem(goal, expansion, core)
    formulas = [solved(formula, expansion.reasons(formula)) for formula in core or outcome.script.assertions]
    absurd = smt(FALSE, tuple(formulas), outcome.strategy)
    theorem = by_contradiction(goal.conclusion, negation(goal.conclusion), absurd)
    return without_names(theorem, expansion.names)


def _theorem(goal: Goal, expansion: Expansion, core: Iterable[Term]) -> Theorem:
    contrary = negation(goal.conclusion)
    reasons = (theorem for formula in core for theorem in expansion.reasons(formula))
    premises = (theorem for theorem in reasons if contrary not in theorem.hypotheses)
    return without_names(solved(goal.conclusion, premises, [Strategy.CORE]), expansion.names)
