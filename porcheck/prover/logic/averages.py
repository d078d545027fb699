"""Rewrites each mean over examples as a combination of risks and of a few plain means, for z3.

Derived tasks are summed out first. Two plain means are one if their bodies agree at every seed.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import islice

from porcheck.kernel.formulas import added, between, equal
from porcheck.kernel.operators import Type
from porcheck.kernel.structure import congruence, generalize
from porcheck.kernel.terms import (
    ONE,
    TRUE,
    ZERO,
    Call,
    Item,
    Op,
    Over,
    Role,
    StepValue,
    Term,
    Var,
    as_term,
    map_children,
    subterms,
)
from porcheck.kernel.theorem import Theorem
from porcheck.language.evaluation import UndecidedError, UndefinedError, evaluate
from porcheck.language.examples import loss, task_of
from porcheck.language.linear import collected, folded
from porcheck.language.theory import Catalog
from porcheck.meaning.goals import Goal, Universal, task_law
from porcheck.prover.derived import axiom, using
from porcheck.prover.logic.monomials import monomials, product_of
from porcheck.prover.logic.reasons import Known, assumed, by_axiom, implied, instance_of, solved, without
from porcheck.prover.proof import NoProof, Proof

_MAX_RIVALS = 6
_RANGES = ((0, 0), (0, 1), (-1, 1))


def _terms_of(goal: Goal) -> tuple[Term, ...]:
    return (*goal.hypotheses, goal.conclusion, *(fact.formula for fact in goal.facts))


def _is_derived(task: Term, catalog: Catalog) -> bool:
    return isinstance(task, Call) and task.name in catalog.tasks


def has_averages(goal: Goal, catalog: Catalog) -> bool:
    terms = (term for term in _terms_of(goal) if term.binder_depth or catalog.tasks)
    return any(getattr(p, "op", "") == "average" or _is_derived(p, catalog) for p in subterms(*terms))


def _lazily(formula: Term, prove: Callable[[], Theorem]) -> Known:
    return Known(formula, cache(prove))


def _value(equation: Known) -> Term:
    return equation.formula.children[1]


def _chained(*equations: Known | None) -> Known | None:
    links = [link for link in equations if link]
    if len(links) < 2:
        return next(iter(links), None)
    formula = equal(links[0].formula.children[0], _value(links[-1]))
    return _lazily(formula, implied(formula, *links).prove)


class Averages:
    """`goal` is the rewritten one. `decide` takes goals about a single seed."""

    def __init__(self, goal: Goal, catalog: Catalog, decide: Callable[[Goal], Proof | NoProof]) -> None:
        self._old, self._catalog, self._decide = goal.total, catalog, decide
        goal = self._old
        self._given = tuple(h for h in goal.hypotheses if not h.binder_depth)
        self._parts = list(subterms(*_terms_of(goal)))
        self._free = {var for term in (*goal.hypotheses, goal.conclusion) for var in term.free_variables}
        self._plain: list[Over] = []
        self._normal: dict[Term, Known | None] = {}
        self.assumptions: set[str] = set()
        self._conclusion = self._rewritten(goal.conclusion)
        self._known = [
            self._restated(known) for known in (*map(assumed, goal.hypotheses), *self._about_best())
        ]
        facts = [(fact, self._restated(assumed(fact.closed))) for fact in goal.facts]
        self._known += [self._restated(known) for known in list(self._about_plain_means())]
        self.goal = Goal(
            tuple(known.formula for known in self._known),
            _value(self._conclusion) if self._conclusion else goal.conclusion,
            tuple(_opened(fact, known.formula) for fact, known in facts),
            goal.lemmas,
        )
        self._known += [known for _, known in facts]

    def restored(self, theorem: Theorem) -> Theorem:
        theorem = without(theorem, self._known)
        return (
            solved(self._old.conclusion, [theorem, self._conclusion.prove()]) if self._conclusion else theorem
        )

    def _shown(self, formula: Term, *known: Known) -> Known | None:
        proof = self._decide(Goal((*self._given, *(fact.formula for fact in known)), formula))
        if isinstance(proof, NoProof):
            return None
        self.assumptions.update(proof.assumptions)
        return _lazily(formula, lambda: without(proof.theorem, known))

    def _restated(self, known: Known) -> Known:
        equation = self._rewritten(known.formula)
        return implied(_value(equation), known, equation) if equation else known

    def _rewritten(self, term: Term, inside: bool = False) -> Known | None:
        """An equation for the term, if any part of it changes. With `inside`, its own head stays."""
        equations: dict[Term, Known] = {}

        def changed(part: Term) -> Term:
            is_risk = isinstance(part, Op) and part.op == "risk" and _is_derived(part.args[-1], self._catalog)
            if not (is_risk or getattr(part, "op", "") == "average") or (inside and part is term):
                return map_children(part, changed)
            if part not in self._normal:
                self._normal[part] = self._of_average(part) if isinstance(part, Over) else self._of_risk(part)
            if equation := self._normal[part]:
                equations[part] = equation
            return _value(equation) if equation else part

        formula = equal(term, changed(term))
        if not equations:
            return None
        return _lazily(
            formula,
            lambda: congruence(term, tuple(solved(e.formula, [e.prove()]) for e in equations.values())),
        )

    def _of_risk(self, risk: Term) -> Known | None:
        as_average = by_axiom("risk_as_average", h=risk.children[0], D=risk.children[1])
        over = _value(as_average)
        unfolded = self._unfolded(over) if isinstance(over, Over) else None
        return unfolded and _chained(as_average, unfolded)

    def _of_average(self, over: Over) -> Known | None:
        if unfolded := self._unfolded(over):
            return unfolded
        inner = self._rewritten(over, inside=True)
        flat = _value(inner) if inner else over
        assert isinstance(flat, Over)
        return _chained(inner, self._linear(flat))

    def _unfolded(self, over: Over) -> Known | None:
        if (law := task_law(over, self._catalog)) == TRUE or not (met := self._shown(law.children[0])):
            return None
        names = tuple(
            var for var in law.free_variables if var.role in (Role.BOUND, Role.INDEX, Role.NAMELESS)
        )
        equation = implied(
            equal(over, law.children[1].children[1]), instance_of(Universal(names, law), names), met
        )
        return _chained(equation, self._rewritten(_value(equation)))

    def _linear(self, over: Over) -> Known | None:
        def varies(term: Term) -> bool:
            return over.var in term.free_variables

        form = monomials(over.body, varies)
        steady, weights = form.pop((), ZERO), dict[Term, Term]()
        for monomial, weight in form.items():
            offset, sign, body = self._canonical(replace(over, body=product_of(monomial)))
            steady = collected(folded(steady + offset * weight))
            weights[body] = collected(weights.get(body, ZERO) + sign * weight)
        steady, plain = _as_number(steady), ((body, _as_number(weight)) for body, weight in weights.items())
        weights = {body: weight for body, weight in plain if weight != ZERO}
        if (steady, weights) == (ZERO, {over.body: ONE}):
            return _as_risk(over)
        laws = [implied(equal(replace(over, body=steady), steady), _constant(over, steady))]
        whole, values = steady, [steady]
        for body, weight in weights.items():
            laws.append(by_axiom("average_linear", f=(over.var, whole), g=(over.var, body), c=weight))
            risk = _as_risk(mean := replace(over, body=body))
            laws += [risk] if risk else []
            whole, value = whole + weight * body, _value(risk) if risk else mean
            values.append(folded(weight * value, room=1))
        quotients = (p.args for p in subterms(over.body) if isinstance(p, Op) and p.op == "/" and varies(p))
        pointwise = self._shown(
            equal(over.body, whole), *(by_axiom("reciprocal", x=x, y=y) for x, y in quotients)
        )
        if pointwise is None:
            return None
        same = _lazily(equal(over, replace(over, body=whole)), lambda: congruence(over, (pointwise.prove(),)))
        return implied(equal(over, added(values)), same, *laws)

    def _canonical(self, over: Over) -> tuple[int, int, Term]:
        """Its body as offset + sign * the body of a risk or of an earlier plain mean."""
        rivals = list(self._rivals(over))
        if _as_risk(over) or any(body.nameless == over.body.nameless for body in rivals):
            return 0, 1, over.body
        for body in rivals:
            for offset, sign in ((0, 1), (1, -1)):
                if self._shown(equal(over.body, offset + sign * body)):
                    return offset, sign, body
        self._plain.append(over)
        return 0, 1, over.body

    def _rivals(self, over: Over) -> Iterator[Term]:
        task, known = task_of(over), {*self._free, *over.free_variables}
        used = (
            p.args[0]
            for p in (*subterms(over.body), *self._parts)
            if isinstance(p, Op) and p.op in ("predict", "risk")
        )
        hypotheses = dict.fromkeys(g for g in used if known.issuperset(g.free_variables)) if task else {}
        means = (
            o.at(over.var) for o in self._plain if task_of(o) == task and known.issuperset(o.free_variables)
        )
        yield from islice(means, _MAX_RIVALS)
        yield from (_loss_at(g, task, over.var) for g in islice(hypotheses, _MAX_RIVALS) if task)

    def _about_best(self) -> Iterator[Known]:
        """Each hypothesis in sight bounds the best risk on a derived task."""
        ground = [part for part in self._parts if self._free.issuperset(part.free_variables)]
        for best in (
            p
            for p in ground
            if isinstance(p, Op) and p.op == "best" and _is_derived(p.args[0], self._catalog)
        ):
            hypotheses = (part for part in ground if part.type == Type.HYPOTHESIS)
            yield from (by_axiom("risk", h=g, D=best.args[0]) for g in islice(hypotheses, _MAX_RIVALS))

    def _about_plain_means(self) -> Iterator[Known]:
        """Their ranges, and which lie below which."""
        for over in [over for over in self._plain if self._free.issuperset(over.free_variables)]:
            yield from islice(filter(None, (self._between(over, *ends) for ends in _RANGES)), 1)
            for body in (body for body in self._rivals(over) if body.nameless != over.body.nameless):
                gaps = (
                    self._between(replace(over, body=gap), 0, 1)
                    for gap in (body - over.body, over.body - body)
                )
                yield from islice(filter(None, gaps), 1)

    def _between(self, over: Over, low: int, high: int) -> Known | None:
        each = self._shown(replace(over, op="all", body=between(low, over.body, high)))
        law = axiom("average_between", a=low, b=high, f=(over.var, over.body))
        return each and Known(between(low, over, high), lambda: using(law, each.prove()))


def _as_number(term: Term) -> Term:
    """The number that a rational function seems always to be, or else itself. What uses it is then proved."""
    arithmetic = ("+", "-", "*", "/", "neg")
    if any(
        not part.type.is_number or (part.children and getattr(part, "op", "") not in arithmetic)
        for part in subterms(term)
    ):
        return term
    if any(isinstance(part, Call | StepValue | Item) for part in subterms(term)):
        return term
    try:
        points = (
            {var: Fraction(step + 2 * n, 101) for n, var in enumerate(term.free_variables)}
            for step in (7, 30)
        )
        first, second = (evaluate(term, point) for point in points)
    except (UndecidedError, UndefinedError):
        return term
    return as_term(first) if isinstance(first, Fraction) and first == second else term


def _loss_at(hypothesis: Term, task: Term, seed: Var) -> Term:
    return loss(hypothesis, Op("input_at", (task, seed)), Op("label_at", (task, seed)))


def _as_risk(over: Over) -> Known | None:
    match over.body:
        case Op("loss", (Op("predict", (g, Op("input_at", (task, _)))), _)) if over.body == _loss_at(
            g, task, over.var
        ):
            if over.var not in (*g.free_variables, *task.free_variables):
                return implied(equal(over, Op("risk", (g, task))), by_axiom("risk_as_average", h=g, D=task))
    return None


def _constant(over: Over, value: Term) -> Known:
    def prove() -> Theorem:
        law = axiom("average_between", a=value, b=value, f=(over.var, value))
        (each,) = law.hypotheses
        assert isinstance(each, Over)
        return using(law, generalize(each, over.var, solved(each.at(over.var), [])))

    return Known(between(value, replace(over, body=value), value), prove)


def _opened(fact: Universal, closed: Term) -> Universal:
    for _ in fact.variables:
        closed = closed.children[-1]
    return replace(fact, formula=closed)
