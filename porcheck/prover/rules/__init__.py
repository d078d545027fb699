"""The rules of the search, one a file. Each turns a problem into steps; its docstring says why they hold."""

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
    forgetting,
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
    Rule(forgetting.steps, 0),
    Rule(factors.steps, 0),
    Rule(rounding.steps, 0),
    Rule(inverses.steps, 0),
    Rule(contradiction.steps, 0),
    Rule(monotone.steps, 0.2),
    Rule(intervals.steps, 0.2),
    Rule(factorials.steps, 0.3),
    Rule(termwise.steps, 0.3),
    Rule(induction.steps, 0.4),
    Rule(tangents.steps, 0.5),
    Rule(hypotheses.steps, 0.6),
    Rule(critical_points.steps, 0.7),
    Rule(polynomial.relaxed_steps, 0.8),
    Rule(estimates.steps, 0.9),
    Rule(monotone.scaled_steps, 1),
    Rule(new_variable.steps, 1.1),
    Rule(concavity.steps, 1.1),
    Rule(shares.steps, 1.2),
    Rule(integers.steps, 1.3),
    Rule(boundaries.steps, 1.6),
    Rule(contraposition.steps, 1.8),
)
