"""Non-vacuity: the goals that show a declaration's model to be one.

The givens hold in it, and so do the assumptions that bear on the proof. For a reduction it also has a member
of B's class, of A's regime and of A's learner class, and a run at budget 0 that misses the image of each
threshold in the regime. That run and its world may depend on the threshold, through the model's `level`.
Its `where`s are met, and so are those of the solver's choices on some run. The confidence is below 1.

Only a separation's goals ask here that its givens are defined. Any other declaration has shown that.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from itertools import product
from typing import Any

from porcheck.kernel.formulas import conjunction, conjuncts, less, negation
from porcheck.kernel.operators import EXAMPLE, WORLD_OPERATORS, Type
from porcheck.kernel.smtlib import symbol_of
from porcheck.kernel.terms import (
    FALSE,
    TRUE,
    Call,
    Op,
    Over,
    Role,
    StepValue,
    Term,
    Var,
    substitute,
    subterms,
)
from porcheck.kernel.theorem import check_term, require
from porcheck.language.complexity import Separation
from porcheck.language.declarations import Assumption, Claim
from porcheck.language.paradigms import Paradigm, terms_of_task, where_of
from porcheck.language.reductions import Reduction
from porcheck.language.theory import Catalog
from porcheck.meaning.definedness import call_conditions, conditions, convergence, defined, has_value
from porcheck.meaning.goals import HAS_A_MODEL, Audit, Goal, total
from porcheck.meaning.model import LEVEL, Model, is_element, varies
from porcheck.meaning.objectives import coordinates
from porcheck.meaning.setting import Setting
from porcheck.meaning.side import Party, Side, instance_of
from porcheck.meaning.success import over_range

Modelled = Claim | Paradigm | Separation | Reduction
_WORLD, _ANY, _LAWS = "#world", Var("#any", Type.REAL), {Type.TASK, Type.PRIOR}
_PREDICTS = {(op, 2) for op in ("predict", "loss", *EXAMPLE)}


class NonVacuity:
    """What a model of a declaration must meet, if its proof uses the assumptions named in `assumes`."""

    def __init__(
        self, declaration: Modelled, catalog: Catalog, assumes: Iterable[str], premises: Iterable[Term] = ()
    ) -> None:
        """`premises` are those of the proof's theorems, which may have the law of any derived task."""
        self._declaration, self._catalog = declaration, catalog
        self.setting = setting = Setting(declaration, catalog) if isinstance(declaration, Reduction) else None
        self.steady = (*setting.given, *setting.regime, *setting.learners) if setting else declaration.given
        if isinstance(declaration, Separation):
            self.steady = _granted(declaration, catalog)
        self.in_run: tuple[Term, ...] = ()
        self.met: Term = FALSE
        self.terms = self.steady
        if setting:
            self.met = conjunction(*(part.met for part in coordinates(setting.idle)))
            solving = (over_range("all", setting.runs, condition) for condition in _run(setting.solver, TRUE))
            self.in_run = (*setting.in_class, *_run(setting.idle, self.met), *solving)
            self.terms = tuple(_terms_in((declaration, setting.solver.paradigm, setting.reduced.paradigm)))
            self.steady += tuple(less(paid, 1) for paid in [setting.reduction.confidence] if paid)
        self.used = [a for name, a in sorted(catalog.assumptions.items()) if name in {*assumes}]
        self.assumptions = bearing_on(self.terms, self.used, catalog)
        self.parts = list(parts_of((*self.terms, *(a.condition for a in self.assumptions)), catalog))
        named = (*self.parts, *subterms(*_terms_in(declaration), *premises))
        derived = [part for part in named if isinstance(part, Call) and part.name in catalog.tasks]
        self.endless = [a for a in self.assumptions if derived and _LAWS & {p.type for p in a.parameters}]

    @property
    def statement(self) -> Goal:
        """All of it as one goal, which only a hole can settle."""
        assumed = conjunction(*(assumption.condition for assumption in self.assumptions))
        parts = (conjunction(*self.steady), conjunction(*self.in_run), self.met, assumed)
        return Goal((), Call(HAS_A_MODEL, Type.BOOL, tuple(map(total, parts))))

    def goals(self, data: Mapping[str, Any]) -> Iterator[tuple[Assumption | None, Goal]]:
        """Each with the assumption that it is an instance of. They hold at every level."""
        model = Model(data, self._catalog)
        predicts = not _PREDICTS.isdisjoint(map(symbol_of, self.parts))
        predicts = predicts or limits_predictions(self.terms, self.assumptions)
        require(not (predicts and "losses" in data), "nothing predicts")
        require(not self.endless, "an assumption must hold of the derived tasks too")
        yield from ((None, Goal((), model.term(condition))) for condition in (*self.steady, *self.in_run))
        yield from model_goals(model, self.assumptions, self._catalog)
        if self.setting:
            yield None, self._missed(model, self.setting, data["level"])

    def _missed(self, model: Model, setting: Setting, level: Term) -> Goal:
        parts = list(coordinates(setting.idle))
        images = (part.for_all(Op("<=", (part.threshold, _ANY))) for part in parts)
        fixed = (*self._declaration.parameters, *self.steady, *images)
        opened = (model.term(term, {_ANY: _ANY}, Role.THRESHOLD) for term in fixed)
        require(not varies(*opened), "the parameters or the threshold map vary with the level")
        check_term(level)
        require(level.type.is_number and not varies(level), "the level is no number")
        regime = tuple(model.term(condition, free=Role.THRESHOLD) for condition in setting.regime)
        return Goal(regime, negation(substitute(model.term(self.met, free=Role.THRESHOLD), {LEVEL: level})))


def limits_predictions(terms: Iterable[Term], assumptions: Iterable[Assumption]) -> bool:
    """Whether both the inputs and the labels may be few. Else any table of losses comes from predictions.

    Only `binary`, or an assumption that ranges over a type and compares its members, notices copies of them.
    With copies of labels each row of losses has its own; with copies of inputs each risk is a share of them.
    """
    few, parts = set(), list(subterms(*terms))
    for assumption in assumptions:
        parts += (own := list(subterms(assumption.condition)))
        compared = {part.args[0].type for part in own if isinstance(part, Op) and part.op in ("==", "!=")}
        few |= compared & {parameter.type for parameter in assumption.parameters}
    return Type.INPUT in few and (Type.LABEL in few or ("binary", 0) in map(symbol_of, parts))


def model_goals(
    model: Model, assumptions: Iterable[Assumption], catalog: Catalog
) -> Iterator[tuple[Assumption | None, Goal]]:
    """The losses lie in [0, 1], and each assumption holds at all elements and numbers where it is defined."""
    yield None, Goal((), model.losses_in_range)
    for assumption in assumptions:
        body = assumption.condition
        guard = defined(body, lambda term: call_conditions(term, catalog))
        converging = [c.closed for c in conditions(body, convergence) if isinstance(c.needed, Over)]
        parts = (part for p in assumption.parameters for part in model.space.coordinates(p))
        names = [name for part in parts for name in part.free_variables]
        options = ([p] if p.type.is_number else model.members(p.type) for p in names)
        for point in product(*options):
            values = dict(zip(names, point, strict=True))
            where, holds, *lemmas = (model.term(term, values) for term in (guard, body, *converging))
            if where != FALSE and holds != TRUE:
                yield assumption, Goal((where,) * (where != TRUE), holds, (), tuple(lemmas))


def audit_model(declaration: Modelled, catalog: Catalog, data: Mapping[str, Any], audit: Audit) -> None:
    """After the declaration's other goals. An assumption may not be used to show that it holds."""
    premises = (hypothesis for theorem in audit.used for hypothesis in theorem.hypotheses)
    wanted = NonVacuity(declaration, catalog, audit.assumes, premises)
    model, bare = data["model"], Audit(data["theorems"], Catalog())
    for goal in [wanted.statement] if model is None else (goal for _, goal in wanted.goals(model)):
        require(bare.settles(goal, "model"), "the model is not shown to be one")
    audit.used.update({theorem: label for theorem, label in bare.used.items() if theorem not in audit.used})


def bearing_on(terms: Iterable[Term], used: Iterable[Assumption], catalog: Catalog) -> list[Assumption]:
    """The `used` ones, and those linked to them or to the terms by a declared function or a schedule.

    One that limits the world, and names nothing but constants, is linked to all that speaks of the world.
    """

    def names(*roots: Term) -> set[str]:
        parts = list(parts_of(roots, catalog))
        is_worldly = any(is_element(p) or (isinstance(p, Op) and p.op in WORLD_OPERATORS) for p in parts)
        return {p.name for p in parts if isinstance(p, Call)} | ({_WORLD} if is_worldly else set())

    def links(assumption: Assumption) -> set[str]:
        applies = any(isinstance(part, Call) and part.args for part in subterms(assumption.condition))
        return names(assumption.condition) - ({_WORLD} if applies else set())

    if not catalog.assumptions:
        return []
    left = {name: links(assumption) for name, assumption in catalog.assumptions.items()}
    found = {assumption.name for assumption in used}
    reached = names(*terms, *(catalog.assumptions[name].condition for name in found))
    while more := {name for name in left.keys() - found if left[name] & reached}:
        found |= more
        reached |= names(*(catalog.assumptions[name].condition for name in more))
    return [catalog.assumptions[name] for name in sorted(found)]


def parts_of(terms: Iterable[Term], catalog: Catalog) -> Iterator[Term]:
    """The subterms, with those in the body of each derived task among them."""
    for part in subterms(*terms):
        yield part
        if isinstance(part, Call) and part.name in catalog.tasks:
            yield from parts_of(terms_of_task(catalog.tasks[part.name]), catalog)


def _granted(separation: Separation, catalog: Catalog) -> tuple[Term, ...]:
    """Its argument takes its paradigms' givens for granted too, and that all of these are defined."""
    uses = separation.reduced, separation.solver
    sides = (Side(Party.SOLVER, catalog.paradigms[use.name], use.args) for use in uses)
    given = (*separation.given, *(condition for side in sides for condition in side.given))
    terms = (*separation.reduced.args, *separation.solver.args, *given)
    return tuple(conjuncts(*(has_value(term, catalog) for term in terms), *given))


def _run(side: Side, met: Term) -> Iterator[Term]:
    """The `where`s hold, and each value on which they or `met` depend, directly or not, is possible."""
    yield from (found := list(wheres(side)))
    reached = {*map(symbol_of, subterms(met, *found))}
    facts = {fact.trigger: fact.formula for fact in side.facts() if isinstance(fact.trigger, StepValue)}
    while value := next((value for value in facts if symbol_of(value) in reached), None):
        at = instance_of(value)
        yield (formula := side.over("all", at, at.variables, facts.pop(value)))
        reached.update(map(symbol_of, subterms(formula)))


def wheres(side: Side) -> Iterator[Term]:
    """A solver answers only for its choices. It must face each, or a budget of 0 would excuse it."""
    for name, step in side.paradigm.steps.items():
        instance, is_a = side.instance(name, f"#{name}"), side.party == Party.SOLVER
        for where in (c for c in map(where_of, step.choices.values() if is_a else step.body) if c != TRUE):
            yield side.over("all", instance, instance.variables, side.term(where, instance))
            yield side.exists(instance) if is_a else TRUE


def _terms_in(value: Any) -> Iterator[Term]:
    if isinstance(value, Term):
        yield value
    elif is_dataclass(value) or isinstance(value, tuple):
        for part in value if isinstance(value, tuple) else (getattr(value, f.name) for f in fields(value)):
            yield from _terms_in(part)
