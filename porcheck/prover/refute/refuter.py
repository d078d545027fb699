"""Finds and confirms a point at which the hypotheses of a goal hold and its conclusion fails."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from itertools import islice, product

from porcheck.model.logic import equal
from porcheck.model.terms import FALSE, Op, Term, Var, as_term
from porcheck.prover.algebra.expr import UnsupportedError
from porcheck.prover.algebra.signs import CaseSplitError
from porcheck.prover.cases import Case, fully_refined
from porcheck.prover.domain import Domain
from porcheck.prover.goal import Goal, NoProof, Proof
from porcheck.prover.prove import Prover, is_abstract, is_analytic
from porcheck.prover.refute.confirm import diverges, truth
from porcheck.prover.refute.points import Candidate, Hunt
from porcheck.prover.refute.tables import Interpretation, from_model

_MAX_REFINEMENTS = 24
_MAX_DEEP_CASES = 8
_GRID = (1, 0, 2, 3, Fraction(1, 2), -1, 5, 10, 4, 6, 7, Fraction(-1, 2), Fraction(1, 10), 20, 101)
_MAX_GRID_POINTS = 80


class Effort(IntEnum):
    NEAR = 0  # the samples that the prover has seen
    WIDE = 1  # many more, at extreme values and near roots
    DEEP = 2  # descents from the closest ones


@dataclass(frozen=True)
class Refuter:
    """`parameters` get a value even if the goal does not use them."""

    prover: Prover
    parameters: Sequence[Var]

    def counterexample(
        self, goal: Goal, effort: Effort, for_existence: bool = False
    ) -> Interpretation | None:
        """With `for_existence`, only the instances of assumptions that guided the search are checked."""
        everywhere = self.prover.engine.everywhere
        for point in self._inside(goal, self._candidates(goal, effort)):
            with suppress(UnsupportedError):
                fails = truth(point.closed(goal.conclusion), everywhere) is False
                if fails and (for_existence or point.meets_assumptions()):
                    return point
        return None

    def is_inhabited(self, domain: Goal, conclusion: Term) -> bool:
        """A quick look for a point of the hypotheses. The conclusion says which assumptions bear on them."""
        terms = (*domain.hypotheses, conclusion)
        if is_abstract(*terms):
            sides = (
                conclusion.children if isinstance(conclusion, Op) and conclusion.op == "<~" else (conclusion,)
            )
            found = self.prover.decide(
                Goal((*domain.hypotheses, *(equal(side, side) for side in sides)), FALSE)
            )
            if isinstance(found, Proof):
                return False
            if found.model and not is_analytic(*domain.hypotheses):
                return True
        return self.counterexample(domain, Effort.NEAR, for_existence=True) is not None

    def divergence(self, total: Term, goal: Goal, domains: Sequence[Domain]) -> Interpretation | None:
        everywhere = self.prover.engine.everywhere
        candidates = (c for domain in domains for c in Hunt(Case(domain)).nearby())
        for point in self._inside(Goal(goal.hypotheses, equal(total, 0)), candidates):
            with suppress(UnsupportedError):
                if diverges(point.closed(total), everywhere) and point.meets_assumptions():
                    return point
        return None

    def _variables(self, goal: Goal) -> list[Var]:
        used = (var for term in (*goal.hypotheses, goal.conclusion) for var in term.free_variables)
        return list(dict.fromkeys((*self.parameters, *used)))

    def _inside(self, goal: Goal, candidates: Iterable[Candidate]) -> Iterator[Interpretation]:
        everywhere = self.prover.engine.everywhere
        tried = set()
        for candidate in candidates:
            if (key := frozenset(candidate.items())) not in tried:
                tried.add(key)
                with suppress(UnsupportedError, OverflowError):
                    terms = (*goal.hypotheses, goal.conclusion)
                    point = Interpretation(candidate, self._variables(goal), terms, self.prover)
                    if all(truth(point.closed(hypothesis), everywhere) for hypothesis in goal.hypotheses):
                        yield point

    def _candidates(self, goal: Goal, effort: Effort) -> Iterator[Candidate]:
        terms = (*goal.hypotheses, goal.conclusion)
        prover, variables = self.prover, self._variables(goal)
        with suppress(UnsupportedError, CaseSplitError, OverflowError):
            assumptions = prover.relevant_assumptions(goal)
            cases = prover.engine.cases(prover.with_background(goal, assumptions))
            hunts = [Hunt(case) for case in fully_refined(cases, _MAX_REFINEMENTS)]
            for hunt in hunts:
                yield from hunt.nearby()
            for hunt in hunts[:_MAX_DEEP_CASES] if effort >= Effort.WIDE else ():
                yield from hunt.wide() if effort == Effort.WIDE else hunt.deep()
        if effort > Effort.NEAR or is_abstract(*terms) or not is_analytic(*terms):
            found = prover.decide(goal)
            if isinstance(found, NoProof) and found.model:
                yield from_model(found.model, variables)
        if effort == Effort.WIDE:
            yield from _grid(variables)


def _grid(variables: list[Var]) -> Iterator[Candidate]:
    """For what the normal form cannot see into."""
    numbers = [var for var in variables if var.type.is_number]
    columns = [[v for v in _GRID if as_term(v).type.within(var.type)] for var in numbers]
    width = max(2, int(_MAX_GRID_POINTS ** (1 / max(len(numbers), 1))))
    for values in islice(product(*(column[:width] for column in columns)), _MAX_GRID_POINTS):
        candidate: dict[Term, Term] = dict(zip(numbers, map(as_term, values), strict=True))
        yield candidate
