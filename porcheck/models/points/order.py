"""`f <~ g`: samples suggest a constant to prove it with, and a path may refute it."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from random import Random

from porcheck.kernel.terms import Op, Term, Var
from porcheck.meaning.goals import Goal
from porcheck.models.points.paths import Path, confirmed_path, likely_paths
from porcheck.prover.algebra.convert import Converter
from porcheck.prover.algebra.expr import Atom, Expr, UnsupportedError
from porcheck.prover.cases import Case, assuming, fully_refined, split
from porcheck.prover.domain import Domain
from porcheck.prover.prove import Prover, is_abstract
from porcheck.prover.sampling import draw

_MAX_REFINEMENTS = 12
_DRAWS = 50
_REACHES = (1, 1, 3, 3, 12, 12, 40)
_MAX_CHECKED_PATHS = 8
_LARGEST = 1e200  # and its inverse the smallest ratio, so that no constant rounds to 0


@dataclass(frozen=True)
class Order:
    prover: Prover
    parameters: Sequence[Var]
    given: tuple[Term, ...]
    small: Term
    large: Term

    @cached_property
    def _pieces(self) -> list[tuple[Domain, tuple[Expr, Expr]]]:
        def read(domain: Domain) -> tuple[Expr, Expr]:
            converter = Converter(domain)
            return converter.number(self.small), converter.number(self.large)

        goal = Goal(self.given, Op("<=", (self.small, self.large)))
        known = self.prover.with_background(goal, self.prover.relevant_assumptions(goal)).hypotheses
        try:
            cases = fully_refined(assuming(Case(self.prover.engine.everywhere), known), _MAX_REFINEMENTS)
            return [piece for case in cases for piece in split(case.domain, read, [])]
        except UnsupportedError:
            return []

    def constants(self) -> list[Fraction]:
        """Candidates, likeliest first. Where the larger side is negative, a large constant is too large."""
        least, most = 0.0, math.inf
        for domain, (small, large) in self._pieces:
            rng, symbols = Random(3), domain.symbols | small.symbols | large.symbols
            drawn = (
                draw(domain.facts, symbols, domain.box, rng, rng.choice(_REACHES)) for _ in range(_DRAWS)
            )
            for point in (*domain.samples, *filter(None, drawn)):
                ratio = point(small) / point(large)
                if 1 / _LARGEST < ratio < _LARGEST and ratio.rel_accuracy_bits() > 4:
                    least, most = (
                        (max(least, float(ratio)), most)
                        if point(large) > 0
                        else (least, min(most, float(ratio)))
                    )
        if most < 64 * least or most < 1:
            return list(
                dict.fromkeys(
                    Fraction(c).limit_denominator(1000) or Fraction(c) for c in ((least + most) / 2, most)
                )
            )
        first = _round_up(max(1.0, least * 1.5))
        return [first, first * 20, first * 1000]

    def escape(self, tries: int) -> Path | None:
        everywhere = self.prover.engine.everywhere
        if is_abstract(*self.given, self.small, self.large):
            return None
        for _, steps in zip(range(_MAX_CHECKED_PATHS), self._likely_paths(tries), strict=False):
            if path := confirmed_path(
                steps, self.parameters, self.given, (self.small, self.large), everywhere
            ):
                return path
        return None

    def _likely_paths(self, tries: int) -> Iterator[dict[Atom, Expr]]:
        for domain, sides in self._pieces:
            with suppress(UnsupportedError, OverflowError):
                yield from likely_paths(domain, sides, self.parameters, tries // len(self._pieces) + 10)


def _round_up(value: float) -> Fraction:
    unit = 10 ** math.floor(math.log10(value))
    return Fraction(next(step * unit for step in (1, 2, 5, 10, 20) if step * unit >= value))
