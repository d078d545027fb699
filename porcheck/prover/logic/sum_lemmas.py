"""True statements about finite sums that have no closed form.

Most rest on one principle: a quantity that is affine in sums over one range is the mean of its values at the
single indices, so it lies between its values at two of them. Those two are new constants.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from porcheck.kernel.formulas import at_most, between, conjunction, equal, implies, less
from porcheck.kernel.operators import Type
from porcheck.kernel.smtlib import symbol_of
from porcheck.kernel.terms import ONE, Op, Over, Role, Term, Var, subterms
from porcheck.language.linear import collected, linear_form
from porcheck.prover.logic.closed_sums import is_finite_sum, replaced

Fresh = Callable[[Type], Var]
_MAX_PEELED = 2


def _size(over: Over) -> Term:
    return collected(over.high - over.low + 1)


def _filled(over: Over) -> Term:
    return at_most(over.low, over.high)


def about_one(over: Over, fresh: Fresh) -> Iterator[Term]:
    if over.op == "mean":
        yield implies(_filled(over), equal(over * _size(over), replace(over, op="sum")))
        return
    yield implies(less(over.high, over.low), equal(over, 0))
    least, greatest = fresh(Type.INT), fresh(Type.INT)
    small, large, size = over.at(least), over.at(greatest), _size(over)
    index = Var("#index", Type.INT, Role.BOUND)
    member = over.at(index)
    each = conjunction(
        between(small, member, large),
        between(member + (size - 1) * small, over, member + (size - 1) * large),
        implies(at_most(0, small), at_most(member, over)),
    )
    yield implies(
        _filled(over),
        conjunction(
            between(over.low, least, over.high),
            between(over.low, greatest, over.high),
            between(size * small, over, size * large),
            Over("all", index, over.low, over.high, each),
        ),
    )


def about_two(first: Over, second: Over, fresh: Fresh) -> Iterator[Term]:
    if first.op != second.op:
        return
    yield from about_affine(first - second, fresh)
    ends = second.low + second.high
    if _runs_backwards(first) != _runs_backwards(second) and second.var not in ends.free_variables:
        mirrored = replace(second, body=second.at(collected(ends - second.var)))
        yield equal(second, mirrored)
        yield from about_affine(first - mirrored, fresh)
    if first.op == "sum" and (first.low, first.high) != (second.low, second.high):
        for part, whole in ((first, second), (second, first)):
            yield _part_of(part, whole, fresh)
            yield from _peeled(whole, part)
    if (first.low, first.high) == (second.low, second.high):
        for plain, squares in ((first, second), (second, first)):
            if plain.at(squares.var) ** 2 == squares.body and squares.var not in plain.free_variables:
                scale = ONE if plain.op == "mean" else _size(plain)
                yield implies(_filled(plain), at_most(plain**2, scale * squares))  # Cauchy-Schwarz


def _runs_backwards(over: Over) -> bool:
    indices = (index for part in subterms(over.body) if symbol_of(part) for index in part.children)
    return any(index.type.is_integer and linear_form(index).get(over.var, 0) < 0 for index in indices)


def _part_of(part: Over, whole: Over, fresh: Fresh) -> Term:
    """A sum is at most one over a larger range, unless a term is larger or an extra term is negative."""
    inside, extra = fresh(Type.INT), fresh(Type.INT)
    larger = conjunction(between(part.low, inside, part.high), less(whole.at(inside), part.at(inside)))
    negative = conjunction(between(whole.low, extra, whole.high), less(whole.at(extra), 0))
    within = conjunction(at_most(whole.low, part.low), at_most(part.high, whole.high))
    return implies(conjunction(within, less(whole, part)), Op("or", (larger, negative)))


def _peeled(whole: Over, part: Over) -> Iterator[Term]:
    """Split off an end term of a sum whose range is a little longer than another's."""

    def a_little(excess: Term) -> bool:
        form = linear_form(excess)
        return list(form) == [ONE] and 0 < form[ONE] <= _MAX_PEELED

    if a_little(whole.high - part.high):
        rest = replace(whole, high=collected(whole.high - 1))
        yield implies(_filled(whole), equal(whole, rest + whole.at(whole.high)))
    if a_little(part.low - whole.low):
        rest = replace(whole, low=collected(whole.low + 1))
        yield implies(_filled(whole), equal(whole, whole.at(whole.low) + rest))


def about_affine(quantity: Term, fresh: Fresh) -> Iterator[Term]:
    sums = _affine_in(quantity)
    if not sums:
        return
    first = sums[0]
    size = _size(first)

    def at(index: Term) -> Term:
        values: dict[Term, Term] = {}
        for over in sums:
            member = over.at(collected(index - first.low + over.low))
            values[over] = member if over.op == "mean" else size * member
        return replaced(quantity, values)

    least, greatest = fresh(Type.INT), fresh(Type.INT)
    yield implies(
        conjunction(_filled(first), *(equal(_size(over), size) for over in sums[1:])),
        conjunction(
            between(first.low, least, first.high),
            between(first.low, greatest, first.high),
            between(at(least), quantity, at(greatest)),
        ),
    )


def _affine_in(term: Term) -> list[Over] | None:
    """The sums and means in which a term is affine, or None if it is not."""

    def has_sum(part: Term) -> bool:
        return any(isinstance(inner, Over) for inner in subterms(part))

    if isinstance(term, Over) and is_finite_sum(term):
        return [term]
    if not has_sum(term):
        return []
    match term:
        case Op("+" | "-" | "neg", args):
            parts = list(map(_affine_in, args))
            return None if None in parts else list(dict.fromkeys(o for part in parts for o in part or ()))
        case Op("*", (left, right)) if not has_sum(left):
            return _affine_in(right)
        case Op("*" | "/", (left, right)) if not has_sum(right):
            return _affine_in(left)
    return None
