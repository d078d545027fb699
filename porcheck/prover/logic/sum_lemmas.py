"""True statements about finite sums that have no closed form, and about products.

Most rest on one principle: a quantity that is affine in sums over one range is the mean of its values at the
single indices, so it lies between its values at two of them. `not all(...)` says that such an index exists.
A statement may bring in a new sum over the same range, which then gets statements of its own.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial, reduce

from porcheck.kernel.formulas import (
    at_most,
    between,
    conjunction,
    disjunction,
    equal,
    implies,
    less,
    negation,
)
from porcheck.kernel.operators import Type
from porcheck.kernel.smtlib import symbol_of
from porcheck.kernel.terms import (
    ONE,
    TRUE,
    ZERO,
    Op,
    Over,
    Role,
    Term,
    Var,
    map_children,
    substitute,
    subterms,
)
from porcheck.language.linear import collected, linear_form, slope_and_rest
from porcheck.prover.derived import axiom, implication, lemma, unused, using
from porcheck.prover.logic.closed_sums import LINEAR, rearranged, replaced
from porcheck.prover.logic.reasons import Argument, Known, argued, by_axiom, parts_of

IsSum = Callable[[Term], bool]  # whether a term is a sum or a mean to reason about, and not a mere number
_MAX_PEELED = 2


def _size(over: Over) -> Term:
    return collected(over.high - over.low + 1)


def _filled(over: Over) -> Term:
    return at_most(over.low, over.high)


def _index(name: str, *terms: Term) -> Var:
    return unused(Var(f"#{name}", Type.INT, Role.BOUND), *terms)


def _every(over: Over, index: Var, condition: Term) -> Over:
    return Over("all", index, over.low, over.high, condition)


def about_one(over: Over) -> Iterator[Known]:
    if over.op == "mean":
        scaled = implies(_filled(over), equal(over * _size(over), replace(over, op="sum")))
        yield argued(scaled, lambda argument: argument.axiom("mean", **parts_of(over)))
        yield argued(disjunction(_filled(over), equal(over, 0)), partial(_empty_mean, over))
        return
    yield by_axiom("sum_empty", **parts_of(over))
    yield _extremes(over)
    yield from _about_shape(over)


def _empty_mean(over: Over, argument: Argument) -> None:
    argument.axiom("mean", **parts_of(over))
    argument.axiom("sum_empty", **parts_of(over))
    argument.axiom("over_zero", x=replace(over, op="sum"), y=over.high - over.low + 1)


def _extremes(over: Over) -> Known:
    """There is a least term and a greatest, and they bound the sum."""
    least, greatest, index = (_index(name, over) for name in ("least", "greatest", "index"))
    small, large, member, size = over.at(least), over.at(greatest), over.at(index), _size(over)
    each = conjunction(
        between(small, member, large),
        between(member + (size - 1) * small, over, member + (size - 1) * large),
        implies(at_most(0, small), at_most(member, over)),
    )
    bounds = conjunction(between(size * small, over, size * large), _every(over, index, each))
    no_greatest = _every(over, greatest, negation(bounds))
    none = _every(over, least, no_greatest)

    def argue(argument: Argument) -> None:
        (low,), (high,) = (argument.axiom(name, **parts_of(over)) for name in ("least", "greatest"))
        values = {least: low, greatest: high}
        inner, members = none.at(low), substitute(_every(over, index, each), values)
        assert isinstance(inner, Over) and isinstance(members, Over)
        argument.member(none, low)
        argument.member(inner, high)
        places = [stray := argument.exception(members)]
        for end, sum_bound, member_bound in (
            (low, "sum_at_least", "sum_rest_above"),
            (high, "sum_at_most", "sum_rest_below"),
        ):
            places += argument.axiom(sum_bound, **parts_of(over), c=over.at(end))
            places += argument.axiom(member_bound, **parts_of(over), c=over.at(end), k=stray)
        for place in places:
            argument.member(_every(over, index, at_most(over.at(low), member)), place)
            argument.member(_every(over, index, at_most(member, over.at(high))), place)

    return argued(implies(_filled(over), negation(none)), argue)


def about_extreme(over: Over) -> Iterator[Known]:
    """Of a `min`, a `max` or an `argmin`: it is attained, and no member does better."""
    is_place, index = over.op == "argmin", _index("index", over)
    yield by_axiom("argmin_inside" if is_place else f"{over.op}_attained", **parts_of(over))
    name = {"min": "min_below", "max": "max_above", "argmin": "argmin_least"}[over.op]
    every = _every(over, index, axiom(name, **parts_of(over), i=index).conclusion)
    yield argued(every, lambda argument: argument.axiom(name, **parts_of(over), i=argument.exception(every)))


def about_product(over: Over) -> Iterator[Known]:
    yield by_axiom("product_empty", **parts_of(over))
    yield by_axiom("product_of_fractions", **parts_of(over))


def about_two(first: Over, second: Over, is_sum: IsSum) -> Iterator[Known]:
    if first.op != second.op:
        return
    yield from about_affine(first - second, is_sum)
    ends = collected(second.low + second.high)
    if _runs_backwards(first) != _runs_backwards(second) and second.var not in ends.free_variables:
        mirrored = replace(second, body=second.at(ends - second.var))
        yield argued(
            equal(second, mirrored), lambda a: a.axiom(f"{second.op}_mirror", **parts_of(second), k=ends)
        )
        yield from about_affine(first - mirrored, is_sum)
    if first.op == "sum" and (first.low, first.high) != (second.low, second.high):
        for part, whole in ((first, second), (second, first)):
            yield by_axiom("sum_within", **parts_of(whole), i=part.low, k=part.high, g=(part.var, part.body))
            yield from _peeled(whole, part)
    if (first.low, first.high) == (second.low, second.high):
        for plain, squares in ((first, second), (second, first)):
            if plain.at(squares.var) ** 2 == squares.body and squares.var not in plain.free_variables:
                yield by_axiom(f"{plain.op}_of_squares", **parts_of(plain))


def _runs_backwards(over: Over) -> bool:
    indices = (index for part in subterms(over.body) if symbol_of(part) for index in part.children)
    return any(index.type.is_integer and linear_form(index).get(over.var, 0) < 0 for index in indices)


def _peeled(whole: Over, part: Over) -> Iterator[Known]:
    """Split off an end term of a sum whose range is a little longer than another's."""

    def a_little(excess: Term) -> bool:
        form = linear_form(excess)
        return list(form) == [ONE] and 0 < form[ONE] <= _MAX_PEELED

    if a_little(whole.high - part.high):
        yield without_last(whole)
    if a_little(part.low - whole.low):
        yield _split(whole, "sum_first", whole.at(whole.low) + replace(whole, low=collected(whole.low + 1)))


def without_last(whole: Over) -> Known:
    return _split(whole, "sum_last", replace(whole, high=collected(whole.high - 1)) + whole.at(whole.high))


def _split(whole: Over, name: str, value: Term) -> Known:
    return argued(implies(_filled(whole), equal(whole, value)), lambda a: a.axiom(name, **parts_of(whole)))


def about_affine(quantity: Term, is_sum: IsSum) -> Iterator[Known]:
    sums = _affine_in(quantity, is_sum)
    if not sums:
        return
    first, index = sums[0], _index("index", quantity)
    size, ends = _size(first), {"m": first.low, "n": first.high}
    shifts = {over: collected(over.low - first.low) for over in sums}
    members = {over: over.at(index if shift == ZERO else index + shift) for over, shift in shifts.items()}
    values: dict[Term, Term] = {
        o: member if o.op == "mean" else size * member for o, member in members.items()
    }

    def is_mean(part: Term, argument: Argument) -> None:
        """The part is the mean of its values."""
        if isinstance(part, Over) and part in values:
            if shifts[part] != ZERO:
                argument.axiom(f"{part.op}_shift", **parts_of(part), k=shifts[part])
            if part.op == "sum":
                argument.axiom("mean_as_sum", **ends, k=size, f=(index, members[part]))
        elif not _affine_in(part, is_sum):
            argument.axiom("mean_constant", **ends, c=part)
        else:
            assert isinstance(part, Op)
            name, varying, factor = _linear_step(part, lambda child: bool(_affine_in(child, is_sum)))
            bodies = {
                key: (index, replaced(child, values)) for key, child in zip("fg", varying, strict=False)
            }
            argument.axiom(f"mean_{name}", **ends, **bodies, c=factor)
            for child in varying:
                is_mean(child, argument)

    def argue(name: str, argument: Argument) -> None:
        argument.add(implication(axiom(name, **ends, c=quantity, f=(index, value))))
        is_mean(quantity, argument)

    value = replaced(quantity, values)
    alike = conjunction(_filled(first), *(equal(_size(over), size) for over in sums[1:]))
    for name, strictly in (("mean_above", less(quantity, value)), ("mean_below", less(value, quantity))):
        yield argued(implies(alike, negation(_every(first, index, strictly))), partial(argue, name))


def _linear_step(term: Op, varies: Callable[[Term], bool]) -> tuple[str, tuple[Term, ...], Term]:
    """The axiom for the head of a linear term, the parts that it leaves, and its factor."""
    if term.op in ("*", "/"):
        left, right = term.args
        if not varies(left):
            return "scaled", (right,), left
        return "times" if term.op == "*" else "divided", (left,), right
    return LINEAR[term.op], term.args, ONE


def _affine_in(term: Term, is_sum: IsSum) -> list[Over] | None:
    """The sums and means in which a term is affine, or None if it is not."""

    def has_sum(part: Term) -> bool:
        return any(map(is_sum, subterms(part)))

    if isinstance(term, Over) and is_sum(term):
        return [term]
    if not has_sum(term):
        return []
    match term:
        case Op("+" | "-" | "neg", args):
            parts = [_affine_in(arg, is_sum) for arg in args]
            return None if None in parts else list(dict.fromkeys(o for part in parts for o in part or ()))
        case Op("*", (left, right)) if not has_sum(left):
            return _affine_in(right, is_sum)
        case Op("*" | "/", (left, right)) if not has_sum(right):
            return _affine_in(left, is_sum)
    return None


def _about_shape(over: Over) -> Iterator[Known]:
    """For terms that are rounded, scaled, geometric or weighted."""
    unrounded = replace(over, body=_unrounded(over.body))
    if unrounded != over:
        yield from about_affine(over - unrounded, lambda term: term in (over, unrounded))
        return
    factors = list(_factors(over.body))
    varying = [factor for factor in factors if over.var in factor.free_variables]
    if varying and (steady := [factor for factor in factors if factor not in varying]):
        yield _scaled(over, _product(steady), replace(over, body=_product(varying)))
    elif geometric := _ratio(over.body, over.var):
        yield _geometric(over, *geometric)
    elif len(varying) > 1:
        for place, value in enumerate(varying):
            if any(part.children and symbol_of(part) for part in subterms(value)):
                yield from _weighted(over, _product(varying[:place] + varying[place + 1 :]), value)


def _unrounded(term: Term) -> Term:
    """Only a guess at a term to compare with, so it need not bound the original."""
    match term:
        case Op("floor" | "ceil", (inner,)):
            return _unrounded(inner)
        case Op("max", (zero, inner)) if zero == ZERO and _unrounded(inner) != inner:
            return _unrounded(inner)
        case Op("+" | "-" | "*" | "neg"):
            return map_children(term, _unrounded)
    return term


def _factors(term: Term) -> Iterator[Term]:
    match term:
        case Op("*", (left, right)):
            yield from _factors(left)
            yield from _factors(right)
        case Op("/", (top, bottom)):
            yield from _factors(top)
            yield ONE / bottom
        case _ if term != ONE:
            yield term


def _product(factors: list[Term]) -> Term:
    return reduce(Term.__mul__, factors)


def _scaled(over: Over, factor: Term, rest: Over) -> Known:
    def argue(argument: Argument) -> None:
        argument.add(rearranged(over, factor * rest.body))
        argument.axiom("sum_scaled", **parts_of(rest), c=factor)

    return argued(equal(over, factor * rest), argue)


def _weighted(over: Over, weight: Term, value: Term) -> Iterator[Known]:
    """Unless a weight is negative, the sum lies between the total weight times two of the values."""
    yield Known(equal(over, replace(over, body=weight * value)), partial(rearranged, over, weight * value))
    for name in ("weighted_sum_above", "weighted_sum_below"):
        yield by_axiom(name, m=over.low, n=over.high, f=(over.var, value), g=(over.var, weight))


def _ratio(term: Term, var: Var) -> tuple[Term, Term] | None:
    """The ratio of each term to the one before, if it is steady, and the condition for that."""
    if var not in term.free_variables:
        return ONE, TRUE
    match term:
        case Op("^", (base, exponent)) if var not in base.free_variables:
            line = slope_and_rest(exponent, var)
            return (base ** line[0], less(0, base)) if line else None
        case Op("*" | "/" as op, (left, right)):
            first, second = _ratio(left, var), _ratio(right, var)
            if first and second:
                return Op(op, (first[0], second[0])), conjunction(first[1], second[1])
    return None


def _geometric(over: Over, ratio: Term, positive: Term) -> Known:
    def grows(term: Term, index: Var, argument: Argument) -> Term:
        """The term at the next index is the term times what this returns."""
        if over.var not in term.free_variables:
            return ONE
        assert isinstance(term, Op)
        (a, b), (c, d) = (
            [substitute(part, {over.var: at}) for part in term.args] for at in (index, index + 1)
        )
        if term.op == "^":
            slope = linear_form(term.args[1])[over.var]
            argument.axiom("power_of_sum", x=a, y=slope, z=b, w=d)
            return a**slope
        r, s = (grows(part, index, argument) for part in term.args)
        statement = ["c == r*a", "d == s*b", f"c{term.op}d == (r{term.op}s)*(a{term.op}b)"]
        if term.op == "*":
            argument.add(implication(lemma(*statement, a=a, b=b, c=c, d=d, r=r, s=s)))
        else:
            zeros = [implication(axiom("over_zero", x=x, y=y)) for x, y in ((a, b), (c, d), (r, s))]
            statement[:0] = (f"implies({y} == 0, {x}/{y} == 0)" for x, y in ("ab", "cd", "rs"))
            argument.add(implication(using(lemma(*statement, a=a, b=b, c=c, d=d, r=r, s=s), *zeros)))
        return Op(term.op, (r, s))

    def argue(argument: Argument) -> None:
        (index,) = argument.axiom("sum_by_ratio", **parts_of(over), r=ratio)
        grows(over.body, index, argument)

    telescoped = equal((ratio - 1) * over, ratio * over.at(over.high) - over.at(over.low))
    return argued(implies(conjunction(_filled(over), positive), telescoped), argue)
