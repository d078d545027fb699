"""The rules `differentiate` and `continuity`, by the chain rule and the column `slopes` of the operators."""

from collections.abc import Iterator

from porcheck.kernel.formulas import at_most, conjunction, less, throughout
from porcheck.kernel.notation import read
from porcheck.kernel.operators import OPERATORS, Type
from porcheck.kernel.terms import INF, ONE, ZERO, Number, Op, Over, Term, Var, substitute
from porcheck.kernel.theorem import RejectedError, Sequent, require, rule


@rule
def differentiate(var: Var, function: Term) -> Sequent:
    """C |- the function of `var` has the derivative `slope(var, function)` there.

    C says that each part that varies is strictly inside its domain. It fails if one of them has no slope.
    """
    require(var.type == Type.REAL, "only a function of a real variable has a derivative")
    conclusion = Over("derivative", var, var, slope(var, function), function)
    return Sequent(conditions(var, function, smooth=True), conclusion)


@rule
def continuity(goal: Over) -> Sequent:
    """C(a), C(b), C(t) for each t strictly between them |- continuous(f(t) for t in a..b).

    C says that each part of f that varies is in its domain. It fails if one of them has no slope.
    """
    require(goal.op == "continuous", "the goal is not that a function is continuous")
    needed = list(dict.fromkeys(conditions(goal.var, goal.body, smooth=False)))
    ends = [end for end in (goal.low, goal.high) if end not in (-INF, INF)]
    inner = [throughout(goal.var, goal.low, goal.high, conjunction(*needed))] if needed else []
    return Sequent([*(substitute(c, {goal.var: end}) for end in ends for c in needed), *inner], goal)


def _varying(var: Var, term: Term, seen: set[Term]) -> Iterator[Op | Over]:
    """Inner parts first. Of an integral only the ends may vary."""
    if term == var or term in seen or var not in term.free_variables:
        return
    seen.add(term)
    match term:
        case Op(op, parts) if OPERATORS[op].slopes:
            pass
        case Over("integral", bound, low, high, body) if var == bound or var not in body.free_variables:
            parts = low, high
        case _:
            raise RejectedError("a part of the function has no slope")
    for part in parts:
        yield from _varying(var, part, seen)
    yield term


def _filled(text: str, term: Op) -> Term:
    return substitute(read(text), dict(zip(map(_argument, "xy"), term.args, strict=False)))


def _argument(name: str) -> Var:
    return read(name).free_variables[0]


def slope(var: Var, function: Term) -> Term:
    slopes: dict[Term, Term] = {var: ONE}
    for term in _varying(var, function, set()):
        if isinstance(term, Over):
            rates = [(term.low, -term.at(term.low)), (term.high, term.at(term.high))]
        else:
            rates = [(arg, _filled(OPERATORS[term.op].slopes[n], term)) for n, arg in enumerate(term.args)]
        first, *others = (rate * slopes[part] for part, rate in rates if part in slopes)
        slopes[term] = sum(others, first)
    return slopes.get(function, ZERO)


def conditions(var: Var, function: Term, smooth: bool) -> Iterator[Term]:
    """Where they hold it has its slope if `smooth`. If not, it is continuous on the set where they hold."""
    for term in _varying(var, function, set()):
        match term:
            case Over(_, bound, low, high, body):
                moving = [end for end in (low, high) if var in end.free_variables]
                yield Over("integrable", bound, low, high, body)
                # With one end fixed it tends to 0 as its range closes. That of 1/s on t..2*t does not.
                if (smooth or len(moving) == 2) and low != -INF and high != INF:
                    yield less(low, high)
                for end in moving if smooth else ():
                    yield from (substitute(c, {bound: end}) for c in conditions(bound, body, smooth))
            case Op("^", (base, Number(k))) if k.denominator == 1:
                yield from [Op("!=", (base, ZERO))] if k < 1 else []
            case Op("^", (base, Number(k))) if k > 0 and not smooth:
                yield at_most(0, base)
            case Op(op):
                row = OPERATORS[op]
                texts = row.smooth if row.smooth and (smooth or op == "^") else [c for c, _ in row.domain]
                yield from (_filled(text, term) for text in texts)
