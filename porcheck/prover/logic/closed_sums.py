"""Closed forms of the finite sums that count steps and charges.

A body may be a cubic in the index, a part of a schedule, or a choice among such by linear conditions.
"""

from collections.abc import Container
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from porcheck.kernel.formulas import at_most, equal, ite, less
from porcheck.kernel.operators import COMPARISONS
from porcheck.kernel.terms import (
    ONE,
    Call,
    Number,
    Op,
    Over,
    Term,
    Var,
    map_children,
    substitute,
    subterms,
)
from porcheck.kernel.theorem import Theorem
from porcheck.language.linear import collected, folded, size_of, slope_and_rest
from porcheck.prover.logic.reasons import Argument, parts_of
from porcheck.prover.logic.schedules import Split

LINEAR = {"+": "pairs", "-": "difference", "neg": "negated"}  # as the axioms name them
_MAX_PIECES = 200


class _NoClosedFormError(Exception):
    pass


def is_finite_sum(term: Term) -> bool:
    """Whether this is a sum or a mean whose range has two finite ends."""
    return isinstance(term, Over) and term.op in ("sum", "mean") and _has_ends(term)


def is_finite_product(over: Over) -> bool:
    return over.op == "product" and _has_ends(over)


def _has_ends(over: Over) -> bool:
    return not any(isinstance(part, Op) and part.op == "inf" for part in subterms(over.low, over.high))


def with_closed_sums(term: Term, schedules: Container[str]) -> Term:
    """A sum of a schedule's parts is written with its running totals, which stay."""
    if not term.binder_depth:
        return term
    inner = with_closed_parts(term, schedules)
    closed = closed_form(inner, schedules) if isinstance(inner, Over) else None
    return folded(closed) if closed else inner


def with_closed_parts(term: Term, schedules: Container[str]) -> Term:
    inner = map_children(term, lambda child: with_closed_sums(child, schedules))
    if not isinstance(inner, Over) or inner is term:
        return inner
    # n*(n + 1)/2 is typed real, and the laws of sums are for integer ends.
    ends = zip(term.children[:2], inner.children, strict=False)
    return inner.with_children(
        (*(_rounded("floor", new) if old.type.is_integer else new for old, new in ends), inner.body)
    )


def closed_form(over: Over, schedules: Container[str], argument: Argument | None = None) -> Term | None:
    """An `argument` is told why the sum or the mean has that value."""
    if not is_finite_sum(over) or Split.of(over, schedules):
        return None
    summer, ends = _Summer(over.var, schedules, argument), _Ends(over.low, over.high)
    if over.op == "mean" and over.var not in over.body.free_variables:
        summer.cite("mean_constant", ends, c=over.body)
        return ite(at_most(*ends), over.body, 0)
    try:
        result = summer.sum(over.body, ends)
    except _NoClosedFormError:
        return None
    if over.op == "sum":
        return result
    summer.cite("mean", ends, over.body)
    return result / collected(over.high - over.low + 1)


class _Ends(NamedTuple):
    low: Term
    high: Term


class _Summer:
    def __init__(self, var: Var, schedules: Container[str], argument: Argument | None) -> None:
        self._var, self._schedules, self._argument = var, schedules, argument
        self._pieces = 0

    def cite(self, name: str, ends: _Ends, *bodies: Term, **values: Term) -> None:
        if self._argument:
            functions = {key: (self._var, body) for key, body in zip("fgu", bodies, strict=False)}
            self._argument.axiom(name, m=ends.low, n=ends.high, **functions, **values)

    def _rearranged(self, body: Term, other: Term, ends: _Ends) -> None:
        """The two are equal by algebra. That gets a query of its own, so that the rest stays linear."""
        if self._argument and body != other:
            self._argument.add(rearranged(Over("sum", self._var, *ends, body), other))

    def _telescoped(self, body: Term, so_far: Term, ends: _Ends, split: Split | None = None) -> Term:
        """The body is the difference of `so_far` at the index and at the one before."""
        last, before = (substitute(so_far, {self._var: end}) for end in (ends.high, ends.low - 1))
        if split:
            last, before = (split.up_to(collected(total.children[1])) for total in (last, before))
        result = ite(at_most(*ends), last - before, 0)
        if self._argument:
            over = Over("sum", self._var, *ends, body)
            argument = Argument(equal(over, result))
            argument.axiom("sum_empty", **parts_of(over))
            (index,) = argument.axiom("sum_telescope", **parts_of(over), g=(self._var, so_far))
            if split:
                split.step(over.at(index).children[0], argument)
            self._argument.add(argument.concluded())
        return result

    def _varies(self, term: Term) -> bool:
        return self._var in term.free_variables

    def _raised(self, body: Term, power: int) -> Term:
        return self._var**power * body if power else body

    def sum(self, body: Term, ends: _Ends, power: int = 0) -> Term:
        """The sum of var^power * body."""
        self._pieces += 1
        if self._pieces > _MAX_PIECES:
            raise _NoClosedFormError
        whole = self._raised(body, power)
        if not self._varies(body):
            if power:
                self.cite("sum_times", ends, self._var**power, c=body)
                return body * self._telescoped(self._var**power, _sum_of_powers(power, self._var), ends)
            self.cite("sum_count", ends, c=body, k=(size := size_of(*ends)))
            return body * size
        match body:
            case Var():
                return self._as(whole, ONE, ends, power + 1)
            case Op("+" | "-" | "neg" as op, args):
                raised = tuple(self._raised(arg, power) for arg in args)
                self._rearranged(whole, Op(op, raised), ends)
                self.cite(f"sum_{LINEAR[op]}", ends, *raised)
                return Op(op, tuple(self.sum(arg, ends, power) for arg in args))
            case Op("/", (top, bottom)) if not self._varies(bottom):
                self._rearranged(whole, self._raised(top, power) / bottom, ends)
                self.cite("sum_divided", ends, self._raised(top, power), c=bottom)
                return self.sum(top, ends, power) / bottom
            case Op("*", (left, right)):
                return self._product(left, right, ends, power)
            case Op("ite", (condition, then, otherwise)):
                return self._cases(condition, then, otherwise, ends, power)
            case Call() if not power and (found := Split.of(body, self._schedules)):
                split, index = found
                line = slope_and_rest(index, self._var)
                if line and line[0] == 1 and not self._varies(split.parts + split.whole):
                    return self._telescoped(body, split.up_to(index), ends, split)
        return self._as(whole, self._opened(body), ends, power)

    def _as(self, whole: Term, body: Term, ends: _Ends, power: int) -> Term:
        self._rearranged(whole, self._raised(body, power), ends)
        return self.sum(body, ends, power)

    def _opened(self, term: Term) -> Term:
        """The same term with a simpler head."""
        match term:
            case Op("nat", (inner,)):
                return inner
            case Op("abs", (inner,)):
                return ite(less(inner, 0), -inner, inner)
            case Op("min" | "max" as op, (first, *others)):
                rest = others[0] if len(others) == 1 else Op(op, tuple(others))
                return ite(at_most(first, rest), *((first, rest) if op == "min" else (rest, first)))
            case Op("^", (base, Number(exponent))) if exponent in (1, 2, 3):
                return base if exponent == 1 else base * base ** (exponent - 1)
        raise _NoClosedFormError

    def _product(self, left: Term, right: Term, ends: _Ends, power: int) -> Term:
        whole = self._raised(left * right, power)
        for factor, other, name in ((left, right, "sum_scaled"), (right, left, "sum_times")):
            if not self._varies(factor):
                rest = self._raised(other, power)
                self._rearranged(whole, factor * rest if factor is left else rest * factor, ends)
                self.cite(name, ends, rest, c=factor)
                return factor * self.sum(other, ends, power)
            if factor == self._var:
                return self._as(whole, other, ends, power + 1)
        match left:
            case Op("+" | "-" | "neg" as op, args):
                spread: Term = Op(op, tuple(arg * right for arg in args))
            case Op("*", (first, second)):
                spread = first * (second * right)
            case Op("/", (top, bottom)):
                spread = top * right / bottom
            case Op("ite", (condition, then, otherwise)):
                spread = ite(condition, then * right, otherwise * right)
            case _:
                spread = self._opened(left) * right
        return self._as(whole, spread, ends, power)

    def _cases(self, condition: Term, then: Term, otherwise: Term, ends: _Ends, power: int) -> Term:
        whole = self._raised(Op("ite", (condition, then, otherwise)), power)
        if not self._varies(condition):
            for branch in (then, otherwise):
                self.cite("sum_equal", ends, whole, self._raised(branch, power))
            return ite(condition, self.sum(then, ends, power), self.sum(otherwise, ends, power))
        match condition:
            case Op("not", (inner,)):
                split = ite(inner, otherwise, then)
            case Op("and" | "or" as op, (first, *others)):
                rest = ite(others[0] if len(others) == 1 else Op(op, tuple(others)), then, otherwise)
                split = ite(first, rest, otherwise) if op == "and" else ite(first, then, rest)
            case Op("implies", (first, second)):
                split = ite(first, ite(second, then, otherwise), then)
            case Op("==", (left, right)) if left.type.is_number:
                split = ite(at_most(left, right), ite(at_most(right, left), then, otherwise), otherwise)
            case Op("!=", (left, right)):
                split = ite(Op("==", (left, right)), otherwise, then)
            case Op("<", (left, right)):
                split = ite(at_most(right, left), otherwise, then)
            case Op(">" | ">=" as op, (left, right)):
                split = ite(Op(op.replace(">", "<"), (right, left)), then, otherwise)
            case Op("<=", (left, right)) if line := slope_and_rest(left - right, self._var):
                slope, rest = line
                root = collected(rest * Fraction(-1 / slope))
                # The last index of the lower piece; `then` is on the side where slope * var is smaller.
                last = _rounded("floor", root) if slope > 0 else collected(_rounded("ceil", root) - 1)
                lower, upper = (then, otherwise) if slope > 0 else (otherwise, then)
                self.cite(
                    "sum_cut", ends, whole, self._raised(lower, power), self._raised(upper, power), k=last
                )
                below = self.sum(lower, ends._replace(high=Op("min", (ends.high, last))), power)
                above = ends._replace(low=Op("max", (ends.low, collected(last + 1))))
                return below + self.sum(upper, above, power)
            case Op(op) if op in COMPARISONS and (inner_cases := self._lifted(condition)):
                test, yes, no = inner_cases
                split = ite(test, ite(yes, then, otherwise), ite(no, then, otherwise))
            case _:
                raise _NoClosedFormError
        self.cite("sum_equal", ends, whole, self._raised(split := folded(split, room=0), power))
        return self.sum(split, ends, power)

    def _lifted(self, comparison: Term) -> tuple[Term, Term, Term] | None:
        """The test of the first case distinction inside a comparison, and the comparison in each case."""
        for part in subterms(comparison):
            if isinstance(part, Over) and self._varies(part):
                return None
            if isinstance(part, Op) and part.op in ("ite", "min", "max", "abs") and self._varies(part):
                cases = part if part.op == "ite" else self._opened(part)
                test, *branches = cases.children
                yes, no = (replaced(comparison, {part: branch}) for branch in branches)
                return test, yes, no
        return None


def replaced(term: Term, changes: dict[Term, Term]) -> Term:
    """Replace whole subterms. None of them may use a variable that is bound inside `term`."""
    return changes.get(term) or map_children(term, lambda child: replaced(child, changes))


def _rounded(op: str, term: Term) -> Term:
    return term if term.type.is_integer else Op(op, (term,))


def _sum_of_powers(power: int, last: Term) -> Term:
    if power > 3:
        raise _NoClosedFormError
    triangle = last * (last + 1) / 2
    return (triangle, triangle * (2 * last + 1) / 3, triangle * triangle)[power - 1]


def rearranged(over: Over, body: Term) -> Theorem:
    """That a sum equals the one with another body, which differs only by algebra."""
    other = replace(over, body=body)
    argument = Argument(equal(over, other))
    (index,) = argument.axiom("sum_equal", **parts_of(over), g=(over.var, body))
    for part in subterms(over.at(index), other.at(index)):
        if isinstance(part, Op) and part.op == "/" and not isinstance(part.args[1], Number):
            argument.axiom("reciprocal", x=part.args[0], y=part.args[1])
    return argument.concluded()
