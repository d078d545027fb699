"""Paths along which one side of a `<~` outgrows the other, found numerically and then proved."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from random import Random

from flint import ctx

from porcheck.kernel.operators import Type
from porcheck.kernel.ranges import Ball
from porcheck.kernel.terms import Term, Var
from porcheck.prover.algebra import functions
from porcheck.prover.algebra.convert import Converter
from porcheck.prover.algebra.expr import (
    HALF,
    ONE,
    ZERO,
    Atom,
    Expr,
    UnsupportedError,
    as_expr,
    fresh_symbol,
    symbol,
)
from porcheck.prover.algebra.factor import inverse
from porcheck.prover.algebra.isolate import likely_roots
from porcheck.prover.algebra.limits import Approach, Eventually
from porcheck.prover.algebra.numeric import Point
from porcheck.prover.algebra.rewrite import substitute
from porcheck.prover.algebra.signs import NO_SIGNS, CaseSplitError, Signs, above
from porcheck.prover.domain import Domain
from porcheck.prover.sampling import Sample

_TIMES = (2**6, 2**14, 2**40)
_PRECISION = 640
_TRIES_FOR_EACH_SYMBOL = 8
_GROWTH = 1.02

Path = dict[Var, Expr]


def time_symbol(parameters: Sequence[Var]) -> Atom:
    taken = {parameter.name for parameter in parameters}
    return fresh_symbol(
        next((name for name in "ntk" if name not in taken), "n"), Type.NAT, map(symbol, parameters)
    )


def likely_paths(
    domain: Domain, sides: Sequence[Expr], parameters: Sequence[Var], tries: int
) -> Iterator[dict[Atom, Expr]]:
    """Each symbol is given in terms of the time and the symbols before it."""
    rng, time = Random(2), time_symbol(parameters)
    seen = set()
    for number in range(tries):
        domain.session.budget.check()
        with ctx.workprec(_PRECISION):
            symbols = [symbol(p) for p in parameters]
            drawn = _draw(domain, symbols, time, rng, bold=number > tries // 4, together=number % 5 == 0)
            ratios = [_excess(*map(point, sides)) for point in drawn[1]] if drawn else []
        known = [ratio for ratio in ratios if ratio.is_finite()]
        grows = len(known) > 1 and all(0 < a * _GROWTH < b for a, b in pairwise(known))
        if drawn and grows and (key := frozenset(drawn[0].items())) not in seen:
            seen.add(key)
            yield drawn[0]


def _excess(small: Ball, large: Ball) -> Ball:
    """Between negative sides, it is the small constants that must be ruled out."""
    return large / small if small < 0 else small / abs(large)


def _draw(
    domain: Domain, symbols: list[Atom], time: Atom, rng: Random, bold: bool, together: bool
) -> tuple[dict[Atom, Expr], list[Sample]] | None:
    """With `together` no symbol stays still, which by chance would be rare among several."""
    n = time.expr
    rates = [n, n, *([n * n, n**HALF, functions.exp(n), functions.log(n, NO_SIGNS)] if bold else [])]
    path: dict[Atom, Expr] = {}
    points = [Sample({time: value}, 0) for value in _TIMES]
    for x in rng.sample(symbols, len(symbols)):
        active = [f for f in domain.facts if x in f.expr.symbols and f.expr.symbols <= {*path, x}]
        anchors = [root for fact in active for root in likely_roots(fact.expr, x)]
        anchors += [as_expr(end) for end in domain.box.of_atom(x)[:2] if not isinstance(end, float)]
        for _ in range(_TRIES_FOR_EACH_SYMBOL):
            anchor = rng.choice([*anchors, *anchors, ZERO, *([ONE, *(s.expr for s in path)] if bold else [])])
            rate, side = rng.choice(rates), rng.choice((1, 1, -1))
            moving = (rate, rate, rate**-1, anchor * rate)
            steps = moving if together else (ZERO, ZERO, ONE, ONE * HALF, anchor, anchor * HALF, *moving)
            value = anchor + rng.choice(steps) * side
            if x.is_integer and not value.is_integer:
                value = functions.floor(value) + 1
            moved = [point.moved(x, point(value)) for point in points]
            if all(all(map(p.meets, active)) and (p(x.expr) >= 0 or not x.is_natural) for p in moved):
                path[x], points = value, moved
                break
        else:
            return None
    return path, points


def confirmed_path(
    steps: Mapping[Atom, Expr],
    parameters: Sequence[Var],
    given: Sequence[Term],
    sides: Sequence[Term],
    everywhere: Domain,
) -> Path | None:
    """The path in terms of the time alone, if it ends in the domain, the first side outgrowing the other."""
    time = time_symbol(parameters)
    signs = Eventually(time, everywhere.assume(above(time.expr - 3)))
    values = {time: time.expr}
    with suppress(UnsupportedError, CaseSplitError):
        for x, step in steps.items():
            values[x] = substitute(step, values, signs, check=True)
            is_defined = Point({time: _TIMES[0]})(values[x]).is_finite()
            if (
                not is_defined
                or (x.is_integer and not values[x].is_integer)
                or (x.is_natural and not signs.shows(values[x]))
            ):
                return None
        path = {parameter: values[symbol(parameter)] for parameter in parameters}
        along = Converter(signs, opaque=False, values=path)
        if all(map(along.truth, given)):
            small, large = map(along.number, sides)
            if signs.shows(-small, True):
                small, large = -large, -small
            if signs.shows(small, True) and (signs.shows(-large) or _outgrows(small, large, time, signs)):
                return path
    return None


def _outgrows(small: Expr, large: Expr, time: Atom, signs: Signs) -> bool:
    """Logs serve where an exponent is known only up to a bounded term, as under a floor."""
    with suppress(UnsupportedError):
        return Approach(time).limit(small * inverse(large), signs) == 1
    if not signs.shows(large, True):
        return False
    return Approach(time).limit(functions.log(small, signs) - functions.log(large, signs), signs) == 1
