"""What the checker knows of the built-in functions and schedules, and which assumptions bear on a goal."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice

from porcheck.kernel import balls
from porcheck.kernel.formulas import conjunction, disjunction, equal, implies, less, negation
from porcheck.kernel.operators import Type
from porcheck.kernel.structure import congruence
from porcheck.kernel.terms import BINARY, ONE, ZERO_ONE, Call, Op, Over, Term, subterms
from porcheck.kernel.theorem import Theorem
from porcheck.language.declarations import Assumption
from porcheck.language.evaluation import UndecidedError, UndefinedError, ball, evaluate
from porcheck.language.linear import collected
from porcheck.language.theory import Catalog
from porcheck.meaning.definedness import Condition, call_conditions, defined
from porcheck.meaning.goals import BEST_IS_ATTAINED, DIRAC_LAW, Universal
from porcheck.prover.derived import axiom, follows, using
from porcheck.prover.logic.blind_spots import is_transcendental
from porcheck.prover.logic.reasons import Known, by_axiom, implied, instance_of, solved
from porcheck.prover.logic.schedules import Split
from porcheck.runtime.budget import Budget
from porcheck.runtime.smt import solve

_SCALE, _LARGEST_ENCLOSED = 10**8, 10**6
_FEW_STEPS = 10_000
_MAX_RIVALS = 6


def built_in_facts(terms: Iterable[Term], catalog: Catalog) -> Iterator[Term]:
    return (known.formula for known in known_of(terms, catalog))


def known_of(terms: Iterable[Term], catalog: Catalog, constants: bool = True) -> Iterator[Known]:
    """Facts about these terms, which have no bound variable. With `constants`, bounds on the likes of pi."""
    terms = list(terms)
    risks = [term.args for term in terms if isinstance(term, Op) and term.op in ("risk", "best")]
    # Naming one that the goal leaves free would tie the hands of the search for a counterexample.
    has_overall_risks = any(len(args) < 3 for args in risks)
    splits: dict[Split, dict[Term, None]] = {}
    for term in terms:
        match term:
            case Op("risk", (hypothesis, task)):
                yield _row("risk", h=hypothesis, D=task)
            case Op("risk", (hypothesis, task, number)):
                yield _row("risk_at", h=hypothesis, D=task, x=number)
                if has_overall_risks:
                    yield from _conditional_risk_facts(hypothesis, task, number, risks)
            case Op("best", (task,)):
                yield _row("best", D=task)
            case Op("loss", (said, label)):
                yield _row("loss", l=said, l2=label)
                yield from [_row("loss_zero_one", l=said, l2=label)] * (ZERO_ONE in terms)
            case Op("dirac", (task,)):
                yield instance_of(DIRAC_LAW, (task,))
            case Call() | Over() if found := Split.of(term, catalog.schedules):
                split, index = found
                ends = (index, collected(index - 1)) if isinstance(term, Call) else (index,)
                splits.setdefault(split, {}).update(dict.fromkeys(ends))
            case _ if constants and is_transcendental(term) and not term.free_variables:
                yield from (Known(bound, partial(_evaluated, bound)) for bound in _enclosed(term))
        if constants and isinstance(term, Op) and term.op in ("log", "log2") and term.free_variables:
            yield _sign_of_log(term)
    for split, its_ends in splits.items():
        yield from split.facts(list(its_ends))
    if any(isinstance(term, Op) and term.op in ("flip", "binary") for term in terms):
        yield from _label_facts([term for term in terms if term.type == Type.LABEL])


_row = lru_cache(maxsize=2_000)(by_axiom)  # The goals of a declaration name the same few risks.


@lru_cache(maxsize=200)
def _sign_of_log(log: Op) -> Known:
    """A sample size that is at least a log is then at least 1."""
    x, at_one = log.args[0], equal(Op("log", (ONE,)), 0)
    reasons = [_row("log_rises", x=ONE, y=x), Known(at_one, partial(balls.evaluate, at_one))]
    if log.op == "log2":
        reasons += _row("log2", x=x), _row("log_rises", x=ONE, y=2)
    return implied(implies(less(1, x), less(0, log)), *reasons)


def _conditional_risk_facts(
    hypothesis: Term, task: Term, number: Term, risks: Iterable[tuple[Term, ...]]
) -> Iterator[Known]:
    """An input's mass may be as small as need be, so only a risk of 0 or 1 says anything of it."""
    yield _row("risk", h=hypothesis, D=task)
    yield _row("risk_zero", h=hypothesis, D=task, x=number)
    for other in islice(dict.fromkeys(args[0] for args in risks if len(args) == 3), _MAX_RIVALS):
        yield _row("risk_one", h=hypothesis, h2=other, D=task, x=number)


def best_is_attained(assumptions: Iterable[Assumption]) -> tuple[Universal, ...]:
    """What is assumed of every hypothesis holds of a best one, though no term may name it."""
    if not any(p.type == Type.HYPOTHESIS for assumption in assumptions for p in assumption.parameters):
        return ()
    return (BEST_IS_ATTAINED,)


def _enclosed(constant: Term) -> Iterator[Term]:
    """Two close fractions around a constant such as exp(1/2), by interval arithmetic."""
    with suppress(UndefinedError, UndecidedError):
        value = ball(evaluate(constant, {}))
        if abs(value) < _LARGEST_ENCLOSED:
            middle = Fraction(round(float(value) * _SCALE), _SCALE)
            low, high = middle - Fraction(1, _SCALE), middle + Fraction(1, _SCALE)
            if ball(low) < value < ball(high):
                yield from (less(low, constant), less(constant, high))
        elif value > _LARGEST_ENCLOSED:
            yield less(_LARGEST_ENCLOSED, constant)


def _evaluated(comparison: Term) -> Theorem:
    """The kernel's balls know few operators, so the others are first written with those."""
    for part in subterms(comparison):
        if isinstance(part, Op) and (equation := _plainer(part)):
            step = congruence(comparison, (equation,))
            return follows(comparison, step, _evaluated(step.conclusion.children[1]))
    return balls.evaluate(comparison)


def _plainer(constant: Op) -> Theorem | None:
    if constant.op in ("log2", "ceil", "acos"):
        law = axiom(constant.op, x=constant.args[0])
        return using(law, *map(_evaluated, law.hypotheses))
    if constant.op not in ("abs", "min", "max"):
        return None
    options = (constant.args[0], -constant.args[0]) if constant.op == "abs" else constant.args
    chosen = (min if constant.op == "min" else max)(
        options, key=lambda option: float(ball(evaluate(option, {})))
    )
    order = (
        Op("<=" if constant.op == "min" else ">=", (chosen, other)) for other in options if other != chosen
    )
    return solved(equal(constant, chosen), map(_evaluated, order))


def _label_facts(labels: list[Term]) -> Iterator[Known]:
    """The last is a single condition, since the calculus splits cases on each."""
    for label in labels:
        if isinstance(label, Op) and label.op == "flip":
            yield implied(implies(BINARY, negation(equal(label, *label.args))), _row("flip", l=label.args[0]))
    if labels:
        one, other = labels[0], Op("flip", (labels[0],))
        either = (disjunction(equal(label, one), equal(label, other)) for label in labels[1:])
        rows = (_row("flip", l=one), *(_row("two_labels", l=one, l2=label) for label in labels[1:]))
        yield implied(implies(BINARY, conjunction(negation(equal(one, other)), *either)), *rows)


def as_requirement(assumption: Assumption, catalog: Catalog) -> Universal:
    """What a model must meet. It is not excused by a total that only might diverge."""
    guard = defined(assumption.condition, lambda term: call_conditions(term, catalog))
    return Universal(assumption.parameters, implies(guard, assumption.condition))


def where_defined(fact: Known) -> Known:
    """The calculus takes a hypothesis to be defined, so a fact that the goal does not state needs this."""
    return Known(implies(defined(fact.formula, wanted=_may_fail), fact.formula), fact.prove)


def _may_fail(condition: Condition) -> bool:
    """The calculus cannot see that a condition holds at every member of a range, as that of x^j does."""
    return not (condition.bound and solve([negation(condition.formula)], Budget(), _FEW_STEPS).impossible)


def called(*terms: Term) -> frozenset[str]:
    """The declared functions, constants and schedules in them."""
    names = (part.name for part in subterms(*terms) if isinstance(part, Call))
    return frozenset(name for name in names if not name.startswith("#"))


def bearing_on(terms: Iterable[Term], catalog: Catalog) -> list[Assumption]:
    """The assumptions linked to these terms by a function or a schedule, and those that use none, by name."""

    def functions(*parts: Term) -> set[str]:
        return {*catalog.functions, *catalog.schedules} & called(*parts)

    if not catalog.assumptions:
        return []
    terms = tuple(terms)
    uses = {name: functions(a.condition) for name, a in sorted(catalog.assumptions.items())}
    # An assumption such as best(D) <= c can bear on a goal that does not name the constant c.
    reached = functions(*terms)
    built_in = _speak_of_risk(*terms)
    for name, used in uses.items():
        constants_only = not any(f in catalog.schedules or catalog.functions[f].parameters for f in used)
        if constants_only and built_in and _speak_of_risk(catalog.assumptions[name].condition):
            reached |= used
    while more := {f for used in uses.values() if used & reached for f in used} - reached:
        reached |= more
    return [catalog.assumptions[name] for name, used in uses.items() if used <= reached]


def shaping_the_world(terms: Iterable[Term], catalog: Catalog) -> list[Assumption]:
    """With those that limit the risks through a map of hypotheses or tasks, which the terms need not name."""

    def limits_risks(condition: Term) -> bool:
        calls = (part for part in subterms(condition) if isinstance(part, Call) and part.args)
        return _speak_of_risk(condition) and not any(c.type.is_number or c.type == Type.BOOL for c in calls)

    limits = filter(limits_risks, (assumption.condition for assumption in catalog.assumptions.values()))
    return bearing_on((*terms, *limits), catalog)


def _speak_of_risk(*terms: Term) -> bool:
    return any(isinstance(part, Op) and part.op in ("best", "risk") for part in subterms(*terms))
