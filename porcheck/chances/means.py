"""Finds the parts that bound the mean of a term: what to sum out, and which objectives to weigh."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, product

from porcheck.chances.terms import answered, fresh_in, is_random, partnered, range_of, tidy, with_bound_names
from porcheck.chances.trying import Trials
from porcheck.couplings.proving import Result
from porcheck.kernel.derivatives import differentiate
from porcheck.kernel.formulas import at_most, ite
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import (
    DELTA,
    ONE,
    ZERO,
    Item,
    Op,
    Over,
    Role,
    Term,
    Var,
    as_term,
    substitute,
    subterms,
)
from porcheck.kernel.theorem import RejectedError
from porcheck.language.linear import linear_form
from porcheck.language.paradigms import Range
from porcheck.meaning.goals import put_in, total
from porcheck.meaning.means import INDICES, Means, mean_given_past, transfer_in_mean
from porcheck.meaning.objectives import Coordinate
from porcheck.meaning.sources import Source
from porcheck.meaning.success import Success
from porcheck.prover.logic.monomials import FAR, ceiling, monomials

Ranges = tuple[tuple[str, Term, Term], ...]
Part = tuple[object, ...]
Weighed = list[tuple[Part, Ranges, Term, Term]]  # with the part's ranges, its weight and the objective
_MAX_WEIGHINGS, _MAX_DEPTH = 6, 4


def slacks(success: Success) -> list[tuple[Term, Term] | None]:
    """The tasks on which `against` may have to be nearly the best, the likeliest first."""
    wanted = [part.term for part in success.routing.wanted]
    found: list[tuple[Term, Term] | None] = []
    for best in subterms(*wanted, *success.setting.in_class):
        if isinstance(best, Op) and best.op == "best" and not is_random(best):
            factor = -min((linear_form(term).get(best, 0) for term in wanted), default=0)
            if all(v.role not in (Role.INDEX, Role.BOUND) for v in best.free_variables):
                found.append((as_term(factor or 1), total(best.args[0])))
    if success.reduction.against:
        return [*found[:2], None]
    has_rivals = any(part.range and part.range.var.type == Type.HYPOTHESIS for part in success.premises)
    return [None, *found[:1] * (has_rivals or bool(success.setting.catalog.tasks))]


def ways_to_bound(term: Term, bound: Term, means: Means, trials: Trials) -> Iterator[tuple[Part, ...]]:
    """Guesses at the parts after which the term is at most the bound on every run."""
    promised = means.success.premises if means.success.is_in_mean else []
    for number, weighed in enumerate(islice(_weighings(term, bound, means, promised), _MAX_WEIGHINGS)):
        objectives = tuple(part for part, _, _, _ in weighed)
        fresh = list(_summed_out(answered(means.success.routing, term), ONE, (), means, trials))
        fresh += _drawn_again(weighed, means, trials)
        yield from dict.fromkeys([(*objectives, *fresh), *[objectives] * (number == 0)])


def _through_success(term: Term, bound: Term, means: Means, trials: Trials) -> Iterator[tuple[Part, ...]]:
    """A probable objective promises no mean. But it may be all that is left, once its draws are put back."""
    if not means.success.is_in_mean:
        sure = substitute(bound, {DELTA: ZERO})
        for weighed in islice(_weighings(term, sure, means, means.success.premises), 1):
            if drawn := tuple(_drawn_again(weighed, means, trials)):
                yield *_summed_out(answered(means.success.routing, term), ONE, (), means, trials), *drawn


def _drawn_again(weighed: Weighed, means: Means, trials: Trials) -> Iterator[Part]:
    """The parts that turn the solver's objectives, summed out, back into what they are on the run."""
    for _, ranges, weight, objective in weighed:
        drawn = partnered(means.success.coupling, objective)
        yield from _summed_out(drawn, tidy(-weight), ranges, _inside(means, ranges), trials)


def _inside(means: Means, ranges: Ranges) -> Means:
    for var, (_, low, high) in zip(INDICES, ranges, strict=False):
        means = means.at_any(var, low, high)
    return means


def _weighings(term: Term, bound: Term, means: Means, premises: list[Coordinate]) -> Iterator[Weighed]:
    """Each objective of A with the slope of the bound in its threshold, shared among those that have it."""
    success = means.success
    options = []
    slopes = [_slope(bound, premise.threshold) for premise in premises]
    unnamed = [ONE, ZERO] if {*slopes} == {ZERO} else [ZERO, ONE]
    for number, (premise, slope) in enumerate(zip(premises, slopes, strict=True)):
        rivals = sum(other.threshold == premise.threshold for other in success.premises)
        shares = dict.fromkeys([tidy(slope / rivals), slope, *[ZERO] * (rivals > 1)])
        weights = unnamed if slope == ZERO else list(shares)
        options.append(
            [
                (
                    ("objective", ranges, weight, number, run, index),
                    ranges,
                    weight,
                    _at(premise, success, run, index),
                )
                for weight in weights
                for ranges, run, index in _places(premise, term, means)
            ]
        )
    for choice in product(*options):
        yield [entry for entry in choice if entry[2] != ZERO]


def _slope(term: Term, threshold: Term) -> Term:
    point = Var("#threshold", Type.REAL)
    members = [p for p in subterms(term) if isinstance(p, Item | Var) and p.role == Role.THRESHOLD]
    same = [p for p in members if p.name == getattr(threshold, "name", "")]
    moved = put_in(total(term), dict.fromkeys(same, point))
    form = monomials(moved, lambda part: point in part.free_variables)
    if set(form) <= {(), (point,)}:
        return tidy(form.get((point,), ZERO))
    with suppress(RejectedError):
        return tidy(substitute(differentiate(point, moved).conclusion.children[1], {point: same[0]}))
    return ZERO


def _places(
    premise: Coordinate, term: Term, means: Means
) -> Iterator[tuple[Ranges, Term | None, Term | None]]:
    """Which run and index: a mean over all of them, or one that the goal names."""
    success = means.success

    def options(over: Range | None, depth: int) -> Iterator[tuple[Ranges, Term | None]]:
        if over is None:
            yield (), None
        elif over.var.type == Type.HYPOTHESIS:
            parts = subterms(*(part.term for part in success.routing.wanted), *success.setting.in_class)
            stated = (total(p) for p in parts if p.type == Type.HYPOTHESIS and not is_random(p))
            known = (
                p
                for p in stated
                if all(
                    v.role not in (Role.BOUND, Role.INDEX) or v in means.variables for v in p.free_variables
                )
            )
            names = (*[success.against] * (success.against in term.free_variables), *known, success.against)
            yield from (((), name) for name in dict.fromkeys(names))
        else:
            indices = [var for var in means.variables if var.type.is_integer]
            yield from (((), place) for place in (*indices, *_best_places(term, over)))
            yield (("mean", total(over.low), total(over.high)),), INDICES[depth]
            yield from (((), total(end)) for end in (over.low, over.high) if not indices)

    for outer, run in options(means.success.setting.runs, 0):
        for inner, index in options(premise.range, len(outer)):
            yield (*outer, *inner), run, index


def _best_places(term: Term, over: Range) -> Iterator[Term]:
    """If B competes with the best of some constants, the index of that one."""
    for part in (part for part in subterms(term) if not is_random(part)):
        match part:
            case Op("min" | "max" as op, (first, second)):
                is_first = at_most(first, second) if op == "min" else at_most(second, first)
                yield ite(is_first, total(over.low), total(over.high))
            case Over("min" | "max" as op) if (part.low, part.high) == (total(over.low), total(over.high)):
                yield replace(part, op="argmin", body=part.body if op == "min" else -part.body)


def _at(premise: Coordinate, success: Success, run: Term | None, index: Term | None) -> Term:
    pairs = ((success.setting.runs, run), (premise.range, index))
    return with_bound_names(
        substitute(premise.term, {over.var: value for over, value in pairs if over and value})
    )


def _summed_out(
    term: Term, weight: Term, ranges: Ranges, means: Means, trials: Trials, depth: int = 0
) -> Iterator[Part]:
    """The parts that replace `weight * term` by its mean given the past, as far as its values are fresh."""

    def is_total(part: Term) -> bool:
        return (
            isinstance(part, Over)
            and part.op in ("sum", "mean")
            and is_random(part)
            and not any(map(is_random, part.children[:2]))
        )

    rest = term
    for monomial, factor in monomials(term, is_random).items():
        if (
            len(monomial) == 1
            and is_total(over := monomial[0])
            and isinstance(over, Over)
            and len(ranges) < len(INDICES)
        ):
            rest, var = put_in(rest, {over: ZERO}), INDICES[len(ranges)]
            inner = means.at_any(var, over.low, over.high)
            more = (*ranges, (over.op, over.low, over.high))
            yield from _summed_out(over.at(var), tidy(weight * factor), more, inner, trials, depth)
    rest = with_bound_names(tidy(rest))
    found = fresh_in(means.success.coupling.sources, rest, means.variables) if depth < _MAX_DEPTH else []
    for fresh in [found, *([source] for source in found if len(found) > 1)] if found else ():
        if _are_fresh(rest, fresh, means, trials) and (size := _size(rest, means, trials)):
            weighted = tidy(weight * rest) if weight == ONE else weight * rest
            yield (
                "fresh",
                ranges,
                weighted,
                tuple(s.values[0] for s in fresh),
                tidy(Op("abs", (weight,)) * size),
            )
            yield from _summed_out(mean_given_past(rest, fresh), weight, ranges, means, trials, depth + 1)
            return


def _are_fresh(term: Term, fresh: Sequence[Source], means: Means, trials: Trials) -> bool:
    try:
        return trials.attempt(means.are_fresh(mean_given_past(term, fresh), list(fresh))) is not None
    except RejectedError:
        return False


def _size(term: Term, means: Means, trials: Trials) -> Term | None:
    for guess in dict.fromkeys((as_term(FAR), ceiling(term, is_random))):
        if trials.holds(means.goal("bounded", at_most(Op("abs", (term,)), guess))):
            return guess
    ends = range_of(term, means, trials)
    return ends and Op("abs", ends[:1]) + Op("abs", ends[1:])


def prove_transfer(success: Success, part: Coordinate, trials: Trials) -> tuple[object, Result] | None:
    """The data and the proofs for one expected objective of B."""
    is_each = part.range and part.range.var.type == Type.HYPOTHESIS
    for slack in [None] if is_each else slacks(success):
        one = success.one_mean(part, slack)
        means = Means(success, success.reduction, part)
        means = (
            means.at_any(one.range.var, total(one.range.low), total(one.range.high)) if one.range else means
        )
        term, threshold = with_bound_names(one.term), total(one.threshold)
        ways = (way(term, threshold, means, trials) for way in (_through_success, ways_to_bound))
        for parts in chain.from_iterable(ways):
            for levels in _levels(term, threshold, means, trials):
                if result := trials.attempt(transfer_in_mean(success, part, slack, parts, levels)):
                    return (slack, parts, levels), result
    return None


def _levels(term: Term, threshold: Term, means: Means, trials: Trials) -> Iterator[tuple[Term, Term] | None]:
    """A bound while nothing fails, and a ceiling."""
    failure = with_bound_names(means.success.failure)
    if failure != ZERO:

        def ceilings() -> Iterator[Term]:
            yield ONE
            ends = range_of(term, means, trials)
            yield from [ends[1]] if ends and ends[1] != ONE else []

        # What is left of the term has the solver's thresholds in it, if its objectives were taken off.
        own = [p for p in subterms(threshold) if getattr(p, "role", None) == Role.THRESHOLD]
        offset = tidy(threshold - put_in(threshold, dict.fromkeys(own, ZERO)))
        for top in ceilings():
            if means.success.is_in_mean and offset != ZERO:
                yield Op("min", (offset + top, tidy(threshold - failure * top))), offset + top
            sure = substitute(threshold, {DELTA: ZERO})
            for level in (sure, threshold - failure * top, (threshold - failure * top) / (1 - failure)):
                yield Op("min", (top, tidy(level))), top
    yield None
