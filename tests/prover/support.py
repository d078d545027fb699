"""Claims from text, and a judge of verdicts that uses nothing of the prover but evaluates terms at points."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from flint import ctx

from porcheck.kernel.operators import Type
from porcheck.kernel.terms import Number, Op, subterms
from porcheck.language.evaluation import UndecidedError, UndefinedError, evaluate
from porcheck.language.loader import parse_theory
from porcheck.language.resolve import resolve
from porcheck.prover.algebra.convert import Converter
from porcheck.prover.cases import Case, assuming
from porcheck.prover.domain import Domain
from porcheck.prover.session import new_session
from porcheck.runtime.budget import Budget

NAMES = "x: real, y: real, n: nat, k: nat"
_VALUES = (
    *map(Fraction, (0, 1, -1, 2, 3, -3, 5, 12, 60)),
    *(Fraction(n, 1000) for n in (1, 250, 500, -500, 750, 999, 1500)),
)
_BITS = 256
_LARGEST = 300  # of an integer, since sums are added member by member


def posed(conclusion, given="true", names=NAMES):
    catalog = resolve(parse_theory(f"claim c({names}) {{ given {given} prove {conclusion} }}"))
    return catalog.statements["c"], catalog


def normal_form(text, given="true"):
    """A domain on which the term needs no cases, and the term there."""
    claim, _ = posed(f"{text} == 0", given)
    (case,) = assuming(Case(Domain.everywhere(new_session(Budget(300)))), claim.given)
    return case.domain, Converter(case.domain, opaque=False).number(claim.conclusion.args[0])


def state_at(claim, point):
    """One of outside, holds, fails, undefined; or None if the balls cannot tell."""
    with ctx.workprec(_BITS), suppress(UndecidedError):
        try:
            if not all(evaluate(condition, point) for condition in claim.given):
                return "outside"
            if isinstance(claim.conclusion, Op) and claim.conclusion.op == "<~":
                small, large = (evaluate(side, point) for side in claim.conclusion.args)
                return "fails" if (small > 0 and large <= 0) or (small >= 0 and large < 0) else None
            return "holds" if evaluate(claim.conclusion, point) else "fails"
        except UndefinedError:
            return "undefined"
    return None


def points(claim, rng, count):
    """Simple values, the claim's own numbers, and values just beside those."""
    own = [part.value for part in subterms(*claim.given, claim.conclusion) if isinstance(part, Number)]
    for _ in range(count):
        point = {}
        for var in claim.parameters:
            value = rng.choice((*_VALUES, *own, *point.values()))
            value += rng.choice((0, 0, 0, 1, -1)) * Fraction(rng.randint(1, 9), 10 ** rng.randint(1, 7))
            if var.type.is_integer:
                value = Fraction(max(-_LARGEST, min(round(value), _LARGEST)))
            point[var] = abs(value) if var.type == Type.NAT else value
        yield point


def witness_point(claim, verdict):
    """None unless every value is a plain number."""
    values = dict(verdict.witness.values)
    with suppress(ValueError):
        return {var: Fraction(values[var.name]) for var in claim.parameters}
    return None


def objection(claim, verdict, tried):
    """Why the verdict is wrong, if a point shows it."""
    if verdict.status == "refuted":
        point = None if verdict.witness.message.startswith("along") else witness_point(claim, verdict)
        small = point is not None and all(
            abs(v) <= _LARGEST for var, v in point.items() if var.type.is_integer
        )
        state = state_at(claim, point) if small else None
        return f"at its witness, the claim is: {state}" if state in ("holds", "outside") else None
    if verdict.value:
        small, large = claim.conclusion.args
        if Fraction(verdict.value) <= 0:
            return "its constant is not positive"
        claim = replace(claim, conclusion=Op("<=", (small, Fraction(verdict.value) * large)))
    excluded = {"proved": ("fails", "undefined"), "vacuous": ("holds", "fails", "undefined")}
    for point in tried if verdict.status in excluded else ():
        if (state := state_at(claim, point)) in excluded[verdict.status]:
            return f"at { ({var.name: str(value) for var, value in point.items()}) }, the claim is: {state}"
    return None
