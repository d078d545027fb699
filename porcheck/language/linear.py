"""Linear forms and constant folding. Both keep a term's value wherever it is defined."""

from collections import defaultdict
from fractions import Fraction
from functools import reduce

from porcheck.kernel.formulas import added, conjunction, disjunction, implies, ite, negation
from porcheck.kernel.operators import COMPARISONS, Type
from porcheck.kernel.terms import ONE, TRUE, ZERO, Number, Op, Over, Term, Truth, Var, as_term, map_children
from porcheck.language.evaluation import UndecidedError, UndefinedError, evaluate

_MAX_UNROLLED = 64
ROOM = _MAX_UNROLLED**2  # for the members of nested ranges
_FINITE = ("all", "sum", "mean", "product")
_RATIONAL = ("+", "-", "*", "/", "neg", "min", "max", "abs", "floor", "ceil", "nat", *COMPARISONS)


def linear_form(term: Term) -> dict[Term, Fraction]:
    """The coefficient of each part that is not a sum or a multiple; the constant is under ONE."""
    form: dict[Term, Fraction] = defaultdict(Fraction)

    def add(part: Term, factor: Fraction) -> None:
        match part:
            case Number(value):
                form[ONE] += factor * value
            case Op("+" | "-" as op, (left, right)):
                add(left, factor)
                add(right, factor if op == "+" else -factor)
            case Op("neg", (inner,)):
                add(inner, -factor)
            case Op("*", (Number(value), inner)) | Op("*", (inner, Number(value))):
                add(inner, factor * value)
            case Op("/", (inner, Number(value))) if value:
                add(inner, factor / value)
            case _:
                form[part] += factor

    add(term, Fraction(1))
    return {part: factor for part, factor in form.items() if factor}


def _written(form: dict[Term, Fraction]) -> Term:
    result: Term | None = None
    for part, factor in sorted(form.items(), key=lambda item: (item[1] < 0, item[0] == ONE)):
        size = factor if result is None else abs(factor)
        piece = as_term(size) if part == ONE else part if size == 1 else size * part
        result = piece if result is None else result + piece if factor > 0 else result - piece
    return result or ZERO


def collected(term: Term) -> Term:
    """`j + 1 - 1` becomes `j`."""
    return _written(linear_form(term))


def slope_and_rest(term: Term, var: Var) -> tuple[Fraction, Term] | None:
    """`term` as slope * var + rest, where the slope is a number other than 0."""
    form = linear_form(term)
    slope = form.pop(var, None)
    if slope is None or any(var in part.free_variables for part in form):
        return None
    return slope, _written(form)


def size_of(low: Term, high: Term) -> Term:
    """How many integers lie in low..high."""
    size = collected(high - low + 1)
    return size if is_natural(size) else folded(Op("max", (ZERO, size)))


def is_natural(term: Term) -> bool:
    """Whether z3 takes it for a natural even where it is undefined. It reads the cast nat(e) as e."""
    if isinstance(term, Op):
        numbers = (arg for arg in term.args if arg.type.is_number)
        return term.op != "nat" and term.type == Type.NAT and all(map(is_natural, numbers))
    return term.type == Type.NAT and not isinstance(term, Over)


def folded(term: Term, room: int = ROOM, longest: int = _MAX_UNROLLED) -> Term:
    """Work out arithmetic on numbers and logic on truths, and write out short ranges with numbers as ends."""
    known: dict[Term, Term] = {}

    def fold(part: Term) -> Term:
        if not part.children:
            return part
        if part not in known:
            known[part] = (
                _over(part, room, longest) if isinstance(part, Over) else _head(map_children(part, fold))
            )
        return known[part]

    return fold(term)


def _head(term: Term) -> Term:
    match term:
        case Op("and", args):
            return conjunction(*args)
        case Op("or", args):
            return disjunction(*args)
        case Op("not", (inner,)):
            return negation(inner)
        case Op("implies", (condition, conclusion)):
            return implies(condition, conclusion)
        case Op("ite", (condition, then, otherwise)):
            return then if then == otherwise else ite(condition, then, otherwise)
        case Op(op, (left, right)) if op in COMPARISONS and left == right:
            return Truth(op in ("==", "<=", ">="))
        case Op("^", (Number(), Number(power))) if power.denominator == 1 and abs(power) <= _MAX_UNROLLED:
            return _value(term)
        case Op(op, args) if op in _RATIONAL and all(isinstance(arg, Number | Truth) for arg in args):
            return _value(term)
        case Op("*", (Number(factor), inner)) | Op("*", (inner, Number(factor))) if factor in (0, 1):
            return inner if factor else ZERO
        case Op("+" | "-", (inner, Number(value))) | Op("+", (Number(value), inner)) if value == 0:
            return inner
    return term


def _value(term: Term) -> Term:
    try:
        return as_term(evaluate(term, {}))
    except (UndefinedError, UndecidedError):
        return term


def _over(over: Over, room: int, longest: int) -> Term:
    ranged = over.with_children(
        (folded(over.low, room, longest), folded(over.high, room, longest), over.body)
    )
    assert isinstance(ranged, Over)
    if short := written_out(ranged, room, longest):
        return folded(short[0], room // max(short[1], 1), longest)
    inner = with_folded_parts(over, room, longest)
    return TRUE if inner.op == "all" and inner.body == TRUE else inner


def with_folded_parts(over: Over, room: int, longest: int = _MAX_UNROLLED) -> Over:
    inner = map_children(over, lambda child: folded(child, room, longest))
    assert isinstance(inner, Over)
    return inner


def written_out(over: Over, room: int, longest: int = _MAX_UNROLLED) -> tuple[Term, int] | None:
    """A short range between two numbers, member by member, and how many those are."""
    low, high = over.low, over.high
    if not (isinstance(low, Number) and isinstance(high, Number) and over.op in _FINITE):
        return None
    count = max(0, int(high.value - low.value) + 1)
    whole = all(part.type.is_integer for part in (over.var, low, high))
    if not whole or count > min(room, longest) or (over.op == "mean" and not count):
        return None
    members = [over.at(low.value + n) for n in range(count)]
    if over.op == "all":
        return conjunction(*members), count
    if over.op == "product":
        return reduce(Term.__mul__, members, ONE), count
    return added(members) / count if over.op == "mean" else added(members), count
