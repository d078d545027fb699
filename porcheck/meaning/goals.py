"""Goals, and what makes a theorem of the kernel a proof of one."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from porcheck.kernel import formulas
from porcheck.kernel.formulas import at_most, between, conjunction, disjunction, equal, implies, ite
from porcheck.kernel.located import lazy
from porcheck.kernel.operators import EXAMPLE, Type
from porcheck.kernel.terms import INF, ONE, TRUE, Call, Op, Over, Role, Term, Var, map_children, substitute
from porcheck.kernel.theorem import Theorem, require
from porcheck.language.declarations import Assumption
from porcheck.language.examples import run_out, task_of
from porcheck.language.theory import Catalog
from porcheck.meaning.definedness import has_bound, has_value


@lru_cache(maxsize=20_000)
def total(term: Term) -> Term:
    """The kernel's term that has the same value wherever this one is defined.

    It has no `nat` or `provided`, and an index is an int: its range says that it is not negative.
    """
    term = map_children(term, total)
    if isinstance(term, Op) and term.op in ("nat", "provided"):
        return term.args[-1]
    if isinstance(term, Over) and term.var.type == Type.NAT and term.low != -INF:
        index = replace(term.var, sort=Type.INT)
        while index in term.body.free_variables:
            index = replace(index, name=index.name + "'")
        return replace(term, var=index, body=term.at(index))
    return term


def is_whole(*terms: Term) -> Term:
    """An integer as written, such as 2^k, may be none after an illegal pick or in a certificate."""
    return conjunction(*(c for term in terms for c in formulas.has_type(total(term), Type.INT)))


def put_in(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replaces parts, and takes the branch of an `ite` that this decides. No binder may capture a value."""
    if isinstance(term, Over):
        values = {part: value for part, value in values.items() if term.var not in part.free_variables}
    term = values.get(term) or map_children(term, lambda child: put_in(child, values))
    return ite(*term.args) if isinstance(term, Op) and term.op == "ite" else term


@dataclass(frozen=True)
class Universal:
    """`formula` holds for all `variables`. With a `trigger`, a search uses it only where that term occurs."""

    variables: tuple[Var, ...]
    formula: Term
    trigger: Term | None = None

    @lazy
    def total(self) -> "Universal":
        return Universal(self.variables, total(self.formula), self.trigger and total(self.trigger))

    @lazy
    def closed(self) -> Term:
        return formulas.for_all(self.variables, total(self.formula))

    def at(self, values: tuple[Term, ...]) -> Term:
        pairs = dict(zip(self.variables, values, strict=True))
        typing = (c for var, value in pairs.items() for c in formulas.has_type(total(value), var.type))
        return implies(conjunction(*typing), substitute(self.formula, pairs))


@dataclass(frozen=True)
class Goal:
    """For all values of the free variables and functions, the hypotheses and facts imply the conclusion.

    `lemmas` hold too. They say that the terms are defined, which other goals show, and a search ignores them.
    """

    hypotheses: tuple[Term, ...]
    conclusion: Term
    facts: tuple[Universal, ...] = ()
    lemmas: tuple[Term, ...] = ()

    @property
    def total(self) -> "Goal":
        hypotheses, lemmas = (tuple(map(total, terms)) for terms in (self.hypotheses, self.lemmas))
        return Goal(hypotheses, total(self.conclusion), tuple(fact.total for fact in self.facts), lemmas)

    @property
    def premises(self) -> tuple[Term, ...]:
        """All that its theorem may have as hypotheses, besides the theory's assumptions."""
        return (*map(total, (*self.hypotheses, *self.lemmas)), *(fact.closed for fact in self.facts))


def as_universal(assumption: Assumption, catalog: Catalog) -> Universal:
    """What a proof may use: the assumption where it is defined, which is only where its totals converge."""
    condition = assumption.condition
    return Universal(assumption.parameters, implies(has_value(condition, catalog), condition))


def is_point_mass(prior: Term) -> Term:
    return Call("#is point mass", Type.BOOL, (prior,))


def point_of(prior: Term) -> Term:
    return Call("#point", Type.TASK, (prior,))


_TASK = Var("#task", Type.TASK)
_DIRAC, _BEST = Op("dirac", (_TASK,)), Op("best", (_TASK,))
_MINIMISER = Call("#minimiser", Type.HYPOTHESIS, (_TASK,))
# Any proof may use the first. The second holds only for a goal that has it among its facts or lemmas.
DIRAC_LAW = Universal((_TASK,), conjunction(is_point_mass(_DIRAC), equal(point_of(_DIRAC), _TASK)), _DIRAC)
BEST_IS_ATTAINED = Universal((_TASK,), equal(Op("risk", (_MINIMISER, _TASK)), _BEST), _BEST)


@cache
def schedule_law(name: str) -> Universal:
    """All that is known of a schedule, besides that its parts are naturals. Any proof may use it.

    A part that it does not have is undefined, so the law is free to make that 0.
    """
    j, parts, whole = (Var(letter, Type.INT, Role.BOUND) for letter in "jnm")
    part = Call(name, Type.NAT, (j, parts, whole))
    possible = conjunction(at_most(1, parts), at_most(0, whole))
    adds_up = implies(possible, equal(Over("sum", j, ONE, parts, part), whole))
    has_no_other = disjunction(between(1, j, parts), equal(part, 0))
    return Universal((parts, whole, j), conjunction(adds_up, has_no_other))


def task_law(over: Term, catalog: Catalog) -> Term:
    """Any proof may use that a bounded mean over a derived task is its body summed out. Else it is `true`."""
    over = over.nameless
    call = task_of(over) if isinstance(over, Over) and over.op == "average" else None
    if not (isinstance(over, Over) and isinstance(call, Call) and (task := catalog.tasks.get(call.name))):
        return TRUE
    # The task's parameters are set aside, since the term may have the same names.
    aside = {var: replace(var, name="#" + var.name, role=Role.LOCAL) for var in task.parameters}
    halves = (Op(half, (call, over.var)) for half in EXAMPLE)
    body = put_in(over.body, {h: substitute(e, aside) for h, e in zip(halves, task.example, strict=True)})
    body = put_in(run_out(task, body, aside), {})
    if over.var in body.free_variables or any(v.role == Role.LOCAL for v in over.free_variables):
        return TRUE
    body = substitute(body, dict(zip(aside.values(), call.args, strict=True)))
    whole = is_whole(*(arg for var, arg in zip(aside, call.args, strict=True) if var.type.is_integer))
    return total(implies(conjunction(whole, has_value(call, catalog), has_bound(over)), equal(over, body)))


def _is_task_law(term: Term, catalog: Catalog) -> bool:
    match term:
        case Over("all", body=body):
            return _is_task_law(body, catalog)
        case Op("implies", (_, Op("==", (over, _)))):
            return term.nameless == task_law(over, catalog).nameless
    return False


HAS_A_MODEL = "#has a model"


class Audit:
    """Holds goals against some theorems, and notes those that served and what they rest on."""

    def __init__(self, theorems: Iterable[Theorem], catalog: Catalog) -> None:
        self.used: dict[Theorem, str] = {}  # each with the label of the first goal that it settled
        self.assumes: set[str] = set()
        self._catalog = catalog
        self._assumptions = {
            as_universal(a, catalog).closed.nameless: n for n, a in catalog.assumptions.items()
        }
        self._laws = {law.closed.nameless for law in (DIRAC_LAW, *map(schedule_law, catalog.schedules))}
        self._theorems: dict[Term, list[Theorem]] = defaultdict(list)
        for theorem in theorems:
            self.add(theorem)

    @property
    def holes(self) -> set[str]:
        return {hole for theorem in self.used for hole in theorem.holes}

    def add(self, theorem: Theorem) -> None:
        require(isinstance(theorem, Theorem), "something stands in the place of a theorem")
        self._theorems[theorem.conclusion.nameless].append(theorem)

    def settles(self, goal: Goal, label: str = "") -> bool:
        if goal.conclusion == TRUE:
            return True
        premises = {premise.nameless for premise in goal.premises}
        # Anyone can write a hole, so only this one goal may rest on one.
        is_excused = isinstance(goal.conclusion, Call) and goal.conclusion.name == HAS_A_MODEL
        for theorem in self._theorems[total(goal.conclusion).nameless]:
            others = {hypothesis.nameless for hypothesis in theorem.hypotheses} - premises - self._laws
            others = {other for other in others if not _is_task_law(other, self._catalog)}
            if others <= self._assumptions.keys() and theorem.holes in ((), ("non-vacuity",) * is_excused):
                self.used.setdefault(theorem, label)
                self.assumes.update(self._assumptions[other] for other in others)
                return True
        return False
