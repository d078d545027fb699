"""A sum is at least 0 if it can be cut into parts that are. Each loss gets a share of the gains."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import islice

from porcheck.prover.algebra.expr import Expr, Kind, monomial, total
from porcheck.prover.algebra.signs import above
from porcheck.prover.certify.steps import as_sum
from porcheck.prover.problem import Problem, Step

_MAX_PARTS = 8
_GRAIN = 16


def steps(problem: Problem) -> Iterator[Step]:
    expr = problem.expr
    groupings = [expr.collect(lambda a: a.kind not in (Kind.SYMBOL, Kind.GROUP) and bool(a.symbols))]
    cuts = [[monomial(m) * c for m, c in groups.items()] for groups in groupings] + [list(expr.summands())]
    for parts in dict.fromkeys(map(tuple, cuts)):
        if 2 < len(parts) <= _MAX_PARTS:
            yield from _shared(problem, parts)
    yield from islice(_dropped(problem), 4)


def _shared(problem: Problem, parts: tuple[Expr, ...]) -> Iterator[Step]:
    domain = problem.domain
    losses = [part for part in parts if domain.likely_sign(part) <= 0]
    gain = problem.expr - total(losses)
    if len(losses) < 2 or not gain:
        return
    shares = []
    for loss in losses:
        ratios = [
            float(r) for s in domain.samples if (r := -s(loss) / s(gain)).is_finite() and r.rad() < 1e-6
        ]
        shares.append(min(max([*ratios, 1 / _GRAIN / len(losses)]), 2.0))
    if sum(shares) < 1 + 1e-9:
        spare = (1 - sum(shares)) / len(shares)
        exact = [
            Fraction(math.floor((share + spare) * _GRAIN * len(shares) + 0.5), _GRAIN * len(shares))
            for share in shares
        ]
        for choice in dict.fromkeys(
            ((Fraction(1, len(losses)),) * len(losses), (*exact[:-1], 1 - sum(exact[:-1])))
        ):
            pieces = [gain * share + loss for share, loss in zip(choice, losses, strict=True)]
            needs, certify = tuple(map(problem.about, pieces)), partial(as_sum, [[piece] for piece in pieces])
            yield Step("share {} among the other terms", (gain,), needs, cost=0.5, certify=certify)


def _dropped(problem: Problem) -> Iterator[Step]:
    """A hard part that is at least 0 by itself, alone or with one other summand."""
    domain, expr = problem.domain, problem.expr
    parts = [part for part in expr.summands() if part.symbols]
    singles = [part for part in parts if any(a.kind != Kind.SYMBOL and a.symbols for a in part.atoms)]
    varying = [
        total(monomial(m) * c for m, c in expr.by_dependence(x).items() if m) for x in problem.variables
    ]
    pairs = [a + b for a in singles[:_MAX_PARTS] for b in islice(expr.summands(), _MAX_PARTS) if a != b]
    for part in dict.fromkeys((*varying, *singles, *pairs)):
        if (
            part != expr
            and domain.is_plausible(above(part))
            and domain.is_plausible(above(expr - part, problem.strict))
        ):
            yield Step(
                "drop {}, which is at least 0",
                (part,),
                (Problem(domain, part), problem.about(expr - part)),
                0.8,
                certify=partial(as_sum, [[part], [expr - part]]),
            )
