"""Guesses in floating point, many at a time: round numbers first, and then changes to the best so far.

A condition's value is its slack, which is positive if it holds. An undefined term is NaN.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import numpy as np

from porcheck.kernel.formulas import conjuncts
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import ZERO, Number, Op, Term, Truth, Var
from porcheck.models.spaces.forwards import Plan
from porcheck.prover.algebra.expr import UnsupportedError

Array = Any
_BATCH, _PARENTS = 384, 24
_TIE, _SMALL = 1e-9, 1e-3  # sides are equal within _TIE of their size, which counts as at least _SMALL
_CLEAR = 1e-6
_ROUNDING = 60_000  # the most work to spend on it
_ROUND = (0, 1, -1, 2, 1 / 2, -2, 3, -1 / 2, 1 / 4, 3 / 4, 3 / 2, 4, 1 / 3, 2 / 3, 5, -3, 10, 1 / 10, 9 / 10)
_PALETTES = ((0, 1), (-1, 1), (-1, 0, 1), (0, 1, 1, 2, 1 / 2), _ROUND, (*_ROUND, 0.01, 0.99, 100, -10, 1e-3))


def _gap(small: Array, large: Array) -> Array:
    return (large - small) / (abs(small) + abs(large) + _SMALL)


def _both(first: Array, second: Array) -> Array:
    return np.where(first < 0, np.fmin(first, second), np.minimum(first, second))


def _finite(value: Array) -> Array:
    return np.where(np.isfinite(value), value, np.nan)


def _special(name: str, *args: Array) -> Array:
    from scipy import special  # slow to load, and seldom needed

    return _finite(getattr(special, name)(*args))


_OPERATIONS: dict[str, Callable[..., Array]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": lambda x, y: _finite(x / y),
    "^": lambda x, y: _finite(x**y),
    "neg": np.negative,
    "not": np.negative,
    "min": lambda *args: reduce(np.minimum, args),
    "max": lambda *args: reduce(np.maximum, args),
    "floor": lambda x: np.floor(x + _TIE),
    "ceil": lambda x: np.ceil(x - _TIE),
    "log": lambda x: _finite(np.log(x)),
    "log2": lambda x: _finite(np.log2(x)),
    "pi": lambda: np.float64(math.pi),
    "nat": lambda x: np.where(x >= 0, x, np.nan),
    "factorial": lambda x: _special("gamma", x + 1),
    "binomial": partial(_special, "comb"),
    "Gamma": lambda x: _special("gamma", np.where(x > 0, x, np.nan)),
    "erf": partial(_special, "erf"),
    "<=": lambda x, y: _gap(x, y) + _TIE,
    "<": lambda x, y: _gap(x, y) - _TIE,
    ">=": lambda x, y: _gap(y, x) + _TIE,
    ">": lambda x, y: _gap(y, x) - _TIE,
    "==": lambda x, y: _TIE - abs(_gap(x, y)),
    "!=": lambda x, y: abs(_gap(x, y)) - _TIE,
    "and": lambda *args: reduce(_both, args),
    "or": lambda *args: -reduce(_both, map(np.negative, args)),
    "implies": lambda x, y: -_both(x, -y),
    "ite": lambda test, then, otherwise: np.where(test > 0, then, otherwise) + 0 * test,
    **{
        name: getattr(np, name)
        for name in ("abs", "sqrt", "exp", "sin", "cos", "tan", "asin", "acos", "atan")
    },
}


def _root(kind: Type, wish: Array, rest: Array, slope: Array, curve: Array | None = None) -> Array:
    """Of two roots, the one on the side of the wish. With none, it comes as close as it can."""
    root = -rest / slope
    if curve is not None:
        middle = -slope / (2 * curve)
        square = middle**2 - rest / curve
        reach = np.sqrt(np.where(square > _TIE * _SMALL, square, 0))
        root = np.where(curve == 0, root, np.where(wish < middle, middle - reach, middle + reach))
    root = np.where(np.isfinite(root), root, wish)
    return np.rint(root) if kind.is_integer else root


def _bounded(ops: Sequence[str], kind: Type, wish: Array, *parts: Array) -> Array:
    """The wish, unless a bound overrules it. A bound that may be reached is then reached."""
    if kind == Type.BOOL:
        return np.where(wish > 0, 1.0, -1.0)
    rows = list(zip(ops, parts[::2], parts[1::2], strict=True))
    low: Array = -np.inf
    high: Array = np.inf
    for op, rest, slope in rows:
        root = -rest / slope
        if kind.is_integer:
            margin = -_TIE if op == "<" else _TIE
            root = np.where(slope > 0, np.floor(root + margin), np.ceil(root - margin))
        low = np.where(slope < 0, np.fmax(low, root), low)
        high = np.where(slope > 0, np.fmin(high, root), high)
    value = np.minimum(np.maximum(np.rint(wish) if kind.is_integer else wish, low), high)
    if kind.is_integer or "<" not in ops:
        return value
    broken = (_gap(slope * value, -rest) < _TIE for op, rest, slope in rows if op == "<")
    step = np.where(wish == 0, 1, abs(wish))
    one_sided = np.where(np.isfinite(low), low + step, high - step)
    inside = np.where(np.isfinite(high - low), low + (high - low) / (1 + step), one_sided)
    return np.where(reduce(np.logical_or, broken), inside, value)


class Guesser:
    """Looks for values at which the conditions and the aim hold. `size` is the work of one batch."""

    def __init__(self, order: Plan, conditions: Sequence[Term], aim: Term) -> None:
        self._unknowns = list(order)
        self._tape: list[tuple[Callable[..., Array], Sequence[int]]] = []
        self._places: dict[Term, int] = {}
        self.size = 40 + 3 * len(order)
        for number, (x, rows) in enumerate(order.items()):
            parts = [part for row in rows for part in (row.rest, row.slope)]
            parts += [row.curve for row in rows if row.curve != ZERO]
            ops = [row.op for row in rows]
            solve = partial(_root, x.type) if ops == ["=="] else partial(_bounded, ops, x.type)
            self._places[x] = self._add(solve, [number, *map(self._place, parts)])
            self.size += 8 * len(rows)
        self._conditions, self._aim = list(map(self._place, conjuncts(*conditions))), self._place(aim)
        self.size += len(self._tape) + 4 * len(self._conditions)
        self._rng = np.random.default_rng(0)
        self._parents = np.empty((len(order), 0))

    def _add(self, operation: Callable[..., Array], places: Sequence[int]) -> int:
        self._tape.append((operation, places))
        return len(self._unknowns) + len(self._tape) - 1

    def _place(self, term: Term) -> int:
        if term not in self._places:
            match term:
                case Number(value):
                    place = self._add(partial(np.float64, float(value)), ())
                case Truth(holds):
                    place = self._add(partial(np.float64, 1 if holds else -1), ())
                case Op("==" | "!=" as op, (left, right)) if left.type == Type.BOOL:
                    place = self._place(left * right if op == "==" else -(left * right))
                case Op(op, args) if op in _OPERATIONS:
                    place = self._add(_OPERATIONS[op], list(map(self._place, args)))
                case _:
                    raise UnsupportedError("a term has no value in floating point")
            self._places[term] = place
        return self._places[term]

    def _run(self, wishes: Array) -> tuple[Array, Array, Array]:
        """For each column: the values, by how much they miss the conditions, and the aim's slack."""
        cells, blank = list(wishes), np.zeros(wishes.shape[1])
        with np.errstate(all="ignore"):
            for operation, places in self._tape:
                cells.append(operation(*[cells[place] for place in places]))
            values = np.array([cells[self._places[x]] for x in self._unknowns]).reshape(wishes.shape)
            miss = sum((np.minimum(cells[place], 0) for place in self._conditions), blank + 0 * values.sum(0))
        return values, np.nan_to_num(-miss, nan=np.inf), np.nan_to_num(cells[self._aim] + blank, nan=-2)

    def guesses(self, batches: int) -> Iterator[dict[Var, float]]:
        """At most one for each batch. A later call goes on from the best of this one."""
        for _ in range(batches if self._unknowns else 1):
            fresh = self._fresh(_BATCH // 4 if self._parents.size else _BATCH)
            wishes = np.hstack([fresh, self._parents, self._children()]) if self._parents.size else fresh
            values, miss, slack = self._run(wishes)
            hits = np.flatnonzero((miss == 0) & (slack > 0))
            if hits.size:
                sizes = (values[:, hits] * 12 % 1 != 0).sum(0) + np.log1p(abs(values[:, hits])).sum(0) / 4
                best = hits[np.argmin(sizes + 1e3 * (slack[hits] < _CLEAR))]
                rounded = self._rounded(wishes[:, best], _CLEAR * (slack[best] > _CLEAR))
                yield dict(zip(self._unknowns, map(float, rounded), strict=True))
            # A tie is as a rule a degenerate point, which would draw the whole search to itself.
            cost = np.where(miss > 0, 3 + miss, np.where(slack > -_CLEAR, 2, -slack))
            _, ranked = np.unique(cost.round(9), return_index=True)
            self._parents = wishes[:, ranked[:_PARENTS]]

    def _fresh(self, count: int) -> Array:
        rng, shape = self._rng, (len(self._unknowns), count // 12 + 1)
        round_ones = [
            rng.choice(np.array(palette, float), shape) for palette in (*_PALETTES, *_PALETTES[-2:])
        ]
        spread = [np.exp(width * rng.normal(size=shape)) for width in (1, 3)]
        signed = [rng.normal(size=shape), spread[1][::-1] * rng.choice((1, 1, -1), shape)]
        level = np.repeat(rng.choice(_ROUND, (1, 8)), shape[0], axis=0)
        return np.hstack([level, *round_ones, *spread, *signed])

    def _children(self) -> Array:
        rng, parents = self._rng, self._parents
        first, second, third = (parents[:, rng.integers(parents.shape[1], size=_BATCH)] for _ in range(3))
        noise = rng.normal(size=first.shape) * 10 ** rng.uniform(-2, 0.3, _BATCH)
        moves = (first * np.exp(noise), first + noise, first + 0.7 * (second - third))
        moved = np.choose(rng.integers(4, size=_BATCH), (*moves, rng.choice(_PALETTES[-1], first.shape)))
        share = rng.choice((1.5 / len(parents), 0.5, 1), _BATCH)
        return np.clip(np.where(rng.random(first.shape) < share, moved, first), -1e6, 1e6)

    def _rounded(self, wishes: Array, least: float) -> Array:
        """Each value in turn becomes the roundest that still does."""
        values = self._run(wishes[:, None])[0][:, 0]
        for number in (2 * list(range(len(wishes))))[: _ROUNDING // self.size]:
            if options := _rounder(float(values[number])):
                tries = np.repeat(wishes[:, None], len(options), axis=1)
                tries[number] = options
                found, miss, slack = self._run(tries)
                for best in np.flatnonzero((miss == 0) & (slack > least) & (found[number] == options))[:1]:
                    wishes, values = tries[:, best], found[:, best]
        return values


def _rounder(value: float) -> list[float]:
    if value in (0, 1):
        return []
    size = math.floor(math.log10(abs(value)))
    units = (Fraction(10) ** (size - digits) for digits in range(8))
    near = (float(unit * (Fraction(value) // unit + up)) for unit in units for up in (0, 1))
    options = list(dict.fromkeys((*_ROUND, *near)))
    return options[: options.index(value)] if value in options else options
