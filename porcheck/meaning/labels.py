"""A goal of a paradigm or a reduction, with what it is about. The words for it are made elsewhere."""

from dataclasses import dataclass
from typing import Any, Literal

from porcheck.kernel.formulas import conjuncts
from porcheck.kernel.located import Located
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import Field, Over, Role, StepValue, Term, Var, subterms
from porcheck.kernel.theorem import check_term, require
from porcheck.language.reductions import is_success
from porcheck.meaning.definedness import defined
from porcheck.meaning.goals import Goal, Universal, total
from porcheck.meaning.side import Instance

Kind = (
    Literal["given", "argument", "range", "clause", "statement", "objective range", "objective", "cost"]
    | Literal["map", "require", "regime", "overhead", "cap", "stock", "bound", "count", "output", "transfer"]
    | Literal["answer", "once", "later choice", "later field", "cycle", "cover", "private", "field defined"]
    | Literal["identity", "schedule", "nothing held", "learner", "holding"]
    | Literal["runs", "answered", "pick", "legal", "line", "probability", "follows", "tail", "need", "fresh"]
    | Literal["has a law", "bounded", "weight", "mean", "ceiling", "independent", "confidence", "rule"]
    | Literal["exclusive", "laws", "distinct", "field", "outcomes", "bias"]
)


@dataclass(frozen=True)
class Labelled(Located):
    kind: Kind
    goal: Goal
    subjects: tuple[object, ...] = ()
    instances: tuple[Instance, ...] = ()


@dataclass(frozen=True)
class Context:
    """What some goals take for granted, and the step instances that they are about."""

    hypotheses: tuple[Term, ...] = ()
    facts: tuple[Universal, ...] = ()
    lemmas: tuple[Term, ...] = ()
    instances: tuple[Instance, ...] = ()

    def where(
        self, *hypotheses: Term, facts: tuple[Universal, ...] = (), at: tuple[Instance, ...] = ()
    ) -> "Context":
        return Context(self.hypotheses + hypotheses, self.facts + facts, self.lemmas, self.instances + at)

    def knowing(self, *lemmas: Term) -> "Context":
        """Other goals must show these. They are never made from the terms of a certificate."""
        return Context(self.hypotheses, self.facts, (*self.lemmas, *conjuncts(*lemmas)), self.instances)

    def meeting(self, *conditions: Term) -> "Context":
        """With conditions of the declaration, which other goals show to be defined."""
        return self.where(*conditions).knowing(*map(defined, conditions))

    def goal(self, kind: Kind, conclusion: Term, place: Located, *subjects: object) -> Labelled:
        goal = Goal(self.hypotheses, conclusion, self.facts, self.lemmas)
        return Labelled(kind, goal, subjects, self.instances, span=place.span)


def scoped(term: Any, variables: tuple[Var, ...]) -> Term:
    """A term of a certificate, which may use these variables and the names that are fixed before a run."""
    require(isinstance(term, Term), "something stands in the place of a term")
    check_term(total(term))
    fixed = (Role.PARAMETER, Role.BUDGET, Role.UNKNOWN)
    require(all(v.role in fixed or v in variables for v in term.free_variables), "a name is out of scope")
    local = (isinstance(p, Field) or (isinstance(p, Var) and p.role == Role.LOCAL) for p in subterms(term))
    require(not any(local), "a name is out of scope")
    return term  # type: ignore[no-any-return]


def of_a_run(term: Any, variables: tuple[Var, ...], kind: Type | None = Type.REAL) -> Term:
    """The same, with thresholds, `delta` and the output too. No binder in it can capture another name."""
    check_term(term)
    more = (v for v in term.free_variables if v.role in (Role.THRESHOLD, Role.CONFIDENCE, Role.OUTPUT))
    require(all(p.var.role == Role.BOUND for p in subterms(term) if isinstance(p, Over)), "a bad binder")
    require(kind is None or term.type.within(kind), "a term has the wrong type")
    return scoped(term, (*variables, *more))


def is_of_a_run(term: Term) -> bool:
    """By its head."""
    is_output = getattr(term, "role", None) == Role.OUTPUT
    return isinstance(term, StepValue | Field) or is_output or is_success(term)


def steady(term: Any, variables: tuple[Var, ...] = (), kind: Type = Type.REAL) -> Term:
    """One that is not random."""
    require(not any(map(is_of_a_run, subterms(of_a_run(term, variables, kind)))), "a constant is random")
    return of_a_run(term, variables, kind)
