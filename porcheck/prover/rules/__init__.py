"""The rules of the search, one a file. Each turns a problem into steps, and its docstring says why they hold."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from porcheck.prover.problem import Problem, Step
from porcheck.prover.rules import (
    boundaries,
    concavity,
    constants,
    contradiction,
    contraposition,
    critical_points,
    equations,
    estimates,
    factorials,
    factors,
    hypotheses,
    induction,
    integers,
    intervals,
    inverses,
    monotone,
    new_variable,
    polynomial,
    rounding,
    shares,
    tangents,
    termwise,
)


@dataclass(frozen=True)
class Rule:
    """A problem meets the rules in order. One with a larger `delay` waits while other problems are tried."""

    steps: Callable[[Problem], Iterator[Step]]
    delay: float


RULES = (
    Rule(constants.steps, 0),
    Rule(equations.steps, 0),
    Rule(polynomial.algebraic_steps, 0),
    Rule(factors.steps, 0),
    Rule(rounding.steps, 0),
    Rule(inverses.steps, 0),
    Rule(contradiction.steps, 0.2),
    Rule(monotone.steps, 0.6),
    Rule(intervals.steps, 0.6),
    Rule(induction.steps, 0.8),
    Rule(factorials.steps, 0.8),
    Rule(termwise.steps, 0.8),
    Rule(hypotheses.steps, 1),
    Rule(tangents.steps, 1),
    Rule(polynomial.relaxed_steps, 1.2),
    Rule(critical_points.steps, 1.2),
    Rule(monotone.scaled_steps, 1.4),
    Rule(estimates.steps, 1.6),
    Rule(concavity.steps, 1.8),
    Rule(integers.steps, 2),
    Rule(new_variable.steps, 2),
    Rule(shares.steps, 2.2),
    Rule(boundaries.steps, 2.6),
    Rule(contraposition.steps, 2.6),
)
