"""One goal of an obligation, and the result of proving all of an obligation's goals."""

from collections.abc import Iterable
from dataclasses import dataclass

from porcheck.kernel.formulas import conjunction
from porcheck.kernel.located import Located
from porcheck.kernel.terms import FALSE, TRUE, Op, Over, Term, subterms
from porcheck.meaning.definedness import Condition, Extra, conditions
from porcheck.meaning.goals import Goal, Universal
from porcheck.meaning.side import Instance
from porcheck.prover.logic.closed_sums import is_finite_sum
from porcheck.prover.proof import Proof
from porcheck.prover.prove import Prover

_MAX_GAPS = 3


@dataclass(frozen=True)
class Demand(Located):
    """`what` completes "could not prove that ...". `instances` are the step instances that it is about."""

    what: str
    hypotheses: tuple[Term, ...]
    conclusion: Term
    facts: tuple[Universal, ...] = ()
    instances: tuple[Instance, ...] = ()

    @property
    def goal(self) -> Goal:
        return Goal(self.hypotheses, self.conclusion, self.facts)


@dataclass(frozen=True)
class Result:
    """An obligation holds if there are no `gaps`, the demands without a proof."""

    proof: Proof = Proof()  # noqa: RUF009 (frozen)
    gaps: tuple[Demand, ...] = ()

    def __add__(self, other: "Result") -> "Result":
        return Result(self.proof + other.proof, self.gaps + other.gaps)

    def told(self, *steps: str) -> "Result":
        return self + Result(Proof(steps))


def discharge(demands: Iterable[Demand], session: Prover, calculus: bool = True) -> Result:
    result = Result()
    for demand in demands:
        if demand.conclusion != TRUE:
            answer = session.prove(demand.goal) if calculus else session.decide(demand.goal)
            if isinstance(answer, Proof):
                result += Result(Proof((), answer.assumptions, answer.smt))
            else:
                result += Result(gaps=(demand,))
        if len(result.gaps) >= _MAX_GAPS:
            break
    return result


def needed(term: Term, extra: Extra) -> list[Condition]:
    """The conditions for a term to be defined. Convergence is not proved here, so it is an unmet one."""

    def with_convergence(part: Term) -> Iterable[tuple[Term, str]]:
        yield from extra(part)
        if isinstance(part, Over) and part.op != "all" and not is_finite_sum(part):
            infinite = any(isinstance(end, Op) and end.op == "inf" for end in subterms(part.low, part.high))
            if infinite or part.op == "integral":
                yield FALSE, "a sum or an integral that may diverge"

    return list(conditions(term, with_convergence))


def is_defined(extra: Extra, *terms: Term) -> Term:
    """A conclusion, never a hypothesis: the variables of ranges are free in it."""
    return conjunction(*(condition.formula for term in terms for condition in needed(term, extra)))
