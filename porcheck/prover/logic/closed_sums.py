"""Closed forms of the finite sums that count steps and charges.

A body may be a cubic in the index, a part of a schedule, or a choice among such by linear conditions.
"""

from collections.abc import Container
from fractions import Fraction

from porcheck.kernel.formulas import at_most, ite, less
from porcheck.kernel.operators import COMPARISONS, Type
from porcheck.kernel.terms import ZERO, Call, Number, Op, Over, Term, Var, map_children, subterms
from porcheck.language.linear import collected, folded, size_of, slope_and_rest

PREFIX = "#prefix "  # before a schedule's name: the sum of its parts 1..k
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
    known: dict[Term, Term] = {}

    def close(part: Term) -> Term:
        if part not in known:
            inner = map_children(part, close)
            known[part] = (
                _closed(inner, schedules) if isinstance(inner, Over) and is_finite_sum(inner) else inner
            )
        return known[part]

    return close(term)


def _closed(over: Over, schedules: Container[str]) -> Term:
    if over.op == "mean" and over.var not in over.body.free_variables:
        return over.body
    try:
        result = folded(_Summer(over.var, schedules).sum(over.body, over.low, over.high))
    except _NoClosedFormError:
        return over
    return result if over.op == "sum" else result / collected(over.high - over.low + 1)


class _Summer:
    def __init__(self, var: Var, schedules: Container[str]) -> None:
        self._var, self._schedules = var, schedules
        self._pieces = 0

    def _varies(self, term: Term) -> bool:
        return self._var in term.free_variables

    def sum(self, body: Term, low: Term, high: Term, power: int = 0) -> Term:
        """The sum of var^power * body."""
        self._pieces += 1
        if self._pieces > _MAX_PIECES:
            raise _NoClosedFormError
        if not self._varies(body):
            return body * _sum_of_powers(power, low, high)
        match body:
            case Var():
                return _sum_of_powers(power + 1, low, high)
            case Op("+" | "-" | "neg" as op, args):
                return Op(op, tuple(self.sum(arg, low, high, power) for arg in args))
            case Op("/", (top, bottom)) if not self._varies(bottom):
                return self.sum(top, low, high, power) / bottom
            case Op("*", (left, right)):
                return self._product(left, right, low, high, power)
            case Op("ite", (condition, then, otherwise)):
                return self._cases(condition, then, otherwise, low, high, power)
            case Call(name, args=(index, parts, whole)) if name in self._schedules and power == 0:
                line = slope_and_rest(index, self._var)
                if line and line[0] == 1 and not self._varies(parts + whole):
                    last, before = (
                        Call(PREFIX + name, Type.NAT, (collected(end + line[1]), parts, whole))
                        for end in (high, low - 1)
                    )
                    return ite(at_most(low, high), last - before, 0)
        return self.sum(self._opened(body), low, high, power)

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

    def _product(self, left: Term, right: Term, low: Term, high: Term, power: int) -> Term:
        for factor, other in ((left, right), (right, left)):
            if not self._varies(factor):
                return factor * self.sum(other, low, high, power)
            if factor == self._var:
                return self.sum(other, low, high, power + 1)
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
        return self.sum(spread, low, high, power)

    def _cases(self, condition: Term, then: Term, otherwise: Term, low: Term, high: Term, power: int) -> Term:
        if not self._varies(condition):
            return ite(condition, self.sum(then, low, high, power), self.sum(otherwise, low, high, power))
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
                below = self.sum(lower, low, Op("min", (high, last)), power)
                return below + self.sum(upper, Op("max", (low, collected(last + 1))), high, power)
            case Op(op) if op in COMPARISONS and (inner_cases := self._lifted(condition)):
                test, yes, no = inner_cases
                split = ite(test, ite(yes, then, otherwise), ite(no, then, otherwise))
            case _:
                raise _NoClosedFormError
        return self.sum(folded(split), low, high, power)

    def _lifted(self, comparison: Term) -> tuple[Term, Term, Term] | None:
        """The test of the first case distinction inside a comparison, and the comparison in each case."""
        for part in subterms(comparison):
            if isinstance(part, Over):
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


def _sum_of_powers(power: int, low: Term, high: Term) -> Term:
    def up_to(n: Term) -> Term:
        triangle = n * (n + 1) / 2
        return (triangle, triangle * (2 * n + 1) / 3, triangle * triangle)[power - 1]

    if power > 3:
        raise _NoClosedFormError
    return ite(at_most(low, high), up_to(high) - up_to(low - 1), ZERO) if power else size_of(low, high)
