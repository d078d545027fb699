"""The conditions under which a term has a value.

Convergence is not among them. A caller proves it by the rules for totals, or asks for `convergence`.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from porcheck.kernel import formulas
from porcheck.kernel.formulas import at_most, between, conjunction, for_all, implies, negation
from porcheck.kernel.notation import read
from porcheck.kernel.operators import CONVERGENCE, OPERATORS, Type
from porcheck.kernel.terms import (
    FALSE,
    INF,
    TRUE,
    Call,
    Field,
    Number,
    Op,
    Over,
    Role,
    StepValue,
    Term,
    Var,
    substitute,
    subterms,
    unused,
)
from porcheck.language.paradigms import Choose, Coin, Statement, Task, Uniform, introduced, terms_of
from porcheck.language.randomness import is_random
from porcheck.language.theory import Catalog

# A caller's own conditions on the head of a term, each with the words for its failure.
Extra = Callable[[Term], Iterable[tuple[Term, str]]]
EMPTY_MEAN = "the mean of an empty range"


@dataclass(frozen=True)
class Condition:
    """`needed` must hold wherever `guards` do, or `term` is undefined because of `fault`.

    Inside a sum, the guards include its range, and its variable is free under a new name, listed in `bound`.
    """

    term: Term
    guards: tuple[Term, ...]
    needed: Term
    fault: str
    bound: tuple[Var, ...] = ()

    @property
    def formula(self) -> Term:
        return implies(conjunction(*self.guards), self.needed)

    @property
    def is_about_a_mean(self) -> bool:
        return isinstance(self.needed, Over) and self.needed.op == "has_mean"

    @property
    def closed(self) -> Term:
        """The formula at every value of the `bound` variables."""
        return for_all([var for var in self.bound if var in self.formula.free_variables], self.formula)


def conditions(term: Term, extra: Extra | None = None, guards: tuple[Term, ...] = ()) -> Iterator[Condition]:
    """In the order of evaluation, so each may take the earlier ones for granted."""
    match term:
        case Op("ite", (condition, then, otherwise)):
            yield from conditions(condition, extra, guards)
            yield from conditions(then, extra, (*guards, condition))
            yield from conditions(otherwise, extra, (*guards, negation(condition)))
        case Op("and" | "or" | "implies" as op, args):
            for number, arg in enumerate(args):
                earlier = map(negation, args[:number]) if op == "or" else args[:number]
                yield from conditions(arg, extra, (*guards, *earlier))
        case Over():
            yield from conditions(term.low, extra, guards)
            yield from conditions(term.high, extra, guards)
            if term.op in ("expect", "random"):
                guards = tuple(guard for guard in formulas.conjuncts(*guards) if not is_random(guard))
            is_unsure = term.low.type != Type.NAT or any(map(_may_lose_its_type, subterms(term.low)))
            may_be_negative = term.low != -INF and is_unsure
            sort = Type.INT if may_be_negative and term.var.type == Type.NAT else term.var.type
            var = unused(replace(term.var, sort=sort), term, *guards)
            for inner in conditions(term.at(var), extra, (*guards, *formulas.inside(term, var))):
                yield replace(inner, bound=(var, *inner.bound))
        case _:
            for child in term.children:
                yield from conditions(child, extra, guards)
    for needed, fault in (*_own_conditions(term), *(extra(term) if extra else ())):
        yield Condition(term, guards, needed, fault)


def is_cast(term: Term) -> bool:
    return isinstance(term, Op) and term.op == "nat"


def _may_lose_its_type(term: Term) -> bool:
    """After an illegal pick, these may be negative though they are naturals as written."""
    return is_cast(term) or isinstance(term, Over | StepValue | Field)


def may_diverge(term: Term) -> bool:
    if not (isinstance(term, Over) and term.op in CONVERGENCE):
        return False
    return term.op == "integral" or term.low == -INF or term.high == INF


def convergence(term: Term) -> Iterator[tuple[Term, str]]:
    if isinstance(term, Over) and may_diverge(term):
        yield replace(term, op=CONVERGENCE[term.op]), f"a divergent {term.op}"


def finite_mean(term: Term) -> Iterator[tuple[Term, str]]:
    if isinstance(term, Over) and term.op == "expect":
        yield replace(term, op="has_mean"), "an expectation that is not finite"


def call_conditions(term: Term, catalog: Catalog) -> Iterator[tuple[Term, str]]:
    """A schedule has the part that is named, and a derived task can be run at its arguments."""
    if isinstance(term, Call) and term.name in catalog.schedules:
        yield between(1, term.args[0], term.args[1]), f"a part that `{term.name}` does not have"
    if isinstance(term, Call) and (task := catalog.tasks.get(term.name)):
        fine = substitute(_can_be_run(task, catalog), dict(zip(task.parameters, term.args, strict=True)))
        yield fine, f"arguments at which `{term.name}` is not defined"


def _can_be_run(task: Task, catalog: Catalog) -> Term:
    fine = conjunction(*(has_value(half, catalog) for half in task.example))
    for line in reversed(task.body):
        law = terms_of(line)
        for var in (var for var in introduced(line) if var in fine.free_variables):
            name = unused(replace(var, role=Role.BOUND), fine)
            ends = law if var.type.is_number else (-INF, INF)
            fine = Over("all", name, ends[0], ends[1], substitute(fine, {var: name}))
        fine = conjunction(*(has_value(term, catalog) for term in law), has_a_law(line, law), fine)
    return conjunction(*(has_value(given, catalog) for given in task.given), *task.given, fine)


def has_a_law(statement: Statement, law: tuple[Term, ...]) -> Term:
    """That a probability is in [0, 1], or that a range is not empty."""
    if isinstance(statement, Coin):
        return between(0, law[0], 1)
    return at_most(*law) if isinstance(statement, Uniform | Choose) and law else TRUE


def has_bound(over: Over) -> Term:
    """That the body of an `average` is bounded."""
    bound = unused(Var("#bound", Type.REAL, Role.BOUND), over, over.var)
    return negation(for_all([bound], negation(for_all([over.var], at_most(Op("abs", (over.body,)), bound)))))


def defined(term: Term, extra: Extra | None = None, wanted: Callable[[Condition], bool] = bool) -> Term:
    """One formula for the `wanted` conditions under which a term has a value, fit to be a hypothesis."""
    return conjunction(*(condition.closed for condition in filter(wanted, conditions(term, extra))))


def has_value(term: Term, catalog: Catalog) -> Term:
    """That it is defined, its calls of schedules and derived tasks too, and its totals converge."""
    return defined(term, lambda part: (*call_conditions(part, catalog), *convergence(part)))


def needed(term: Term, extra: Extra) -> list[Condition]:
    """For a paradigm or a reduction. Convergence is not proved there, so it is an unmet condition."""
    return list(conditions(term, lambda t: (*extra(t), *((FALSE, why) for _, why in convergence(t)))))


def is_defined(extra: Extra, *terms: Term) -> Term:
    """A conclusion, never a hypothesis: the variables of ranges are free in it."""
    return conjunction(*(condition.formula for term in terms for condition in needed(term, extra)))


def _own_conditions(term: Term) -> Iterator[tuple[Term, str]]:
    if isinstance(term, Over) and term.op in ("mean", "vector mean", "min", "max", "argmin"):
        yield at_most(term.low, term.high), f"the {term.op.removeprefix('vector ')} of an empty range"
    if isinstance(term, Over) and term.op == "average":
        yield has_bound(term), "a mean over examples of a term that is not bounded"
    for text, fault in OPERATORS[term.op].domain if isinstance(term, Op) else ():
        values = dict(zip(read("x + y + z").free_variables, term.children, strict=False))
        applies = values.keys() >= set(read(text).free_variables)  # An optional argument may be left out.
        if applies and not _is_plain(condition := substitute(read(text), values)):
            yield condition, fault


def _is_plain(condition: Term) -> bool:
    """True by its form: a number is not 0, or an exponent is an integer or a natural by its type."""
    match condition:
        case Op("not", (Op("==", (Number(value), Number(other))),)):
            return value != other
        case Op("or", (_, Op("==", (Op("floor", (rounded,)), exponent)))):
            return rounded == exponent and exponent.type.is_integer
        case Op("or", (_, Op("<=", (Number(value), exponent)))):
            return value == 0 and exponent.type == Type.NAT
    return False
