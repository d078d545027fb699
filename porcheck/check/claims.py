"""A claim's verdict: definedness first, then a point of its domain, then its conclusion.

Proof and refutation take turns, with little work at first, so an easy answer of either kind comes soon.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

from flint import ctx

from porcheck.check.accept import accept
from porcheck.check.assumptions import unless_contradictory, unless_unmet
from porcheck.check.claim_evidence import at_point, on_path, undefined_at
from porcheck.check.settings import Settings
from porcheck.kernel.formulas import at_most, conjunction, disjunction, equal, less
from porcheck.kernel.terms import FALSE, Number, Op, Over, Term
from porcheck.kernel.theorem import RejectedError
from porcheck.language.declarations import Claim
from porcheck.language.term_printer import term_text
from porcheck.language.theory import Catalog
from porcheck.meaning.claims import ClaimGoals
from porcheck.meaning.definedness import Condition
from porcheck.meaning.goals import Goal
from porcheck.models.points.order import Order
from porcheck.models.points.refuter import Effort, Refuter
from porcheck.models.points.tables import Interpretation
from porcheck.prover.algebra.numeric import PRECISION
from porcheck.prover.convergence import doubtful_parts
from porcheck.prover.proof import NoProof, Proof
from porcheck.prover.prove import QUICK_WORK, Prover
from porcheck.runtime.budget import Budget, OutOfTimeError
from porcheck.verdicts import Status, Verdict, Witness

# The work of each attempt at a proof, and how far the search for a counterexample then goes.
_ROUNDS = ((80, Effort.NEAR), (80, Effort.WIDE), (400, Effort.DEEP), (2_000, Effort.NEAR))
_PATH_TRIES = {Effort.NEAR: 40, Effort.WIDE: 120, Effort.DEEP: 500}


def check_claim(claim: Claim, catalog: Catalog, settings: Settings) -> Verdict:
    check = _Check(claim, Prover(catalog, Budget(settings.timeout), attained=True))
    try:
        with ctx.workprec(PRECISION):
            return check.verdict()
    except OutOfTimeError as error:
        return check.unknown(str(error), *check.doubts, *check.remaining)
    except RejectedError as error:
        return check.unknown(f"the kernel refused the proof that was found: {error}")


@dataclass
class _Check:
    claim: Claim
    prover: Prover
    proofs: list[Proof] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    remaining: tuple[str, ...] = ()
    has_searched: bool = False

    @cached_property
    def goals(self) -> ClaimGoals:
        return ClaimGoals(self.claim, self.prover.catalog)

    @property
    def refuter(self) -> Refuter:
        return Refuter(self.prover, self.claim.parameters)

    def answer(self, status: Status, reason: str = "", witness: Witness | None = None) -> Verdict:
        return Verdict("claim", self.claim.name, status, reason=reason, witness=witness, span=self.claim.span)

    def unknown(self, *reasons: str) -> Verdict:
        tried = dict.fromkeys(("algebra", *self.prover.engine.session.methods))
        tried |= {"a search for a counterexample": None} if self.has_searched else {}
        return self.answer(Status.UNKNOWN, reason=f"{'; '.join(reasons)}. Tried: {', '.join(tried)}")

    def verdict(self) -> Verdict:
        for condition, goal in self.goals.definedness.items():
            if witness := self._undefined(condition, goal):
                return self.answer(Status.REFUTED, witness=witness)
        domain = Goal(self.claim.given, FALSE)
        inhabited = self.refuter.is_inhabited(self.claim.given)
        if not inhabited:
            emptiness = self._settle(domain)
            if isinstance(emptiness, Proof):
                return self._vacuous(emptiness)
            inhabited = isinstance(emptiness, Interpretation)
        result, constant = self._conclusion()
        if isinstance(result, Witness):
            return self.answer(Status.REFUTED, witness=result)
        if isinstance(result, NoProof):
            self.doubts.append(result.reason)
        elif not inhabited and not sum(self.proofs, result).assumptions:
            self.doubts.append("the conclusion follows, but no point was found that meets the givens")
        if self.doubts or isinstance(result, NoProof):
            return self.unknown(*self.doubts)
        data = {"theorems": tuple(proof.theorem for proof in (*self.proofs, result)), "choices": constant}
        verdict = replace(
            accept(self.claim, self.prover.catalog, data, self.prover.budget), steps=result.steps
        )
        return self._with_a_model(verdict) if verdict.assumes else verdict

    def _with_a_model(self, proved: Verdict) -> Verdict:
        """It stands only if the givens and the assumptions that it uses are shown to hold together."""
        catalog, budget = self.prover.catalog, self.prover.budget
        verdict = unless_contradictory(proved, catalog, budget)
        verdict = unless_unmet(verdict, self.claim.given, catalog, budget, whole_world=True)
        if verdict.status == Status.UNKNOWN and isinstance(
            absurdity := self._absurdity(proved.assumes), Proof
        ):
            return self._vacuous(absurdity)
        return verdict

    def _absurdity(self, assumed: tuple[str, ...]) -> Proof | NoProof:
        """The instances of assumptions that gave the conclusion may give anything at all."""
        used = [self.prover.catalog.assumptions[name] for name in assumed]
        sides = self.claim.conclusion.children or (self.claim.conclusion,)
        about = Goal(self.claim.given, conjunction(*(equal(side, side) for side in sides)))
        known = self.prover.with_background(about, used).hypotheses
        found = self.prover.engine.prove(Goal(known, FALSE), QUICK_WORK)
        return replace(found, assumptions=assumed) if isinstance(found, Proof) else found

    def _vacuous(self, proof: Proof) -> Verdict:
        if self.doubts:
            return self.unknown(*self.doubts, "no point meets the givens")
        who = "the givens and assumptions" if proof.assumptions else "the givens"
        verdict = self.answer(Status.VACUOUS, reason=f"{who} contradict each other")
        return replace(verdict, steps=proof.steps, assumes=sum(self.proofs, proof).assumptions)

    def _undefined(self, condition: Condition, goal: Goal) -> Witness | None:
        """A condition that is neither proved nor refuted leaves a doubt."""
        is_convergence = isinstance(condition.needed, Over)
        result = self._convergence(condition.term, goal) if is_convergence else self._settle(goal)
        if isinstance(result, Interpretation):
            return undefined_at(condition, result)
        if isinstance(result, Proof):
            self.proofs.append(result)
        else:
            self.doubts.append(f"{term_text(condition.term)} may involve {condition.fault}")
        return None

    def _convergence(self, total: Term, goal: Goal) -> Proof | NoProof | Interpretation:
        if result := self.prover.prove(goal):
            return result
        engine = self.prover.engine
        known = self.prover.with_background(goal, self.prover.relevant_assumptions(goal)).hypotheses
        doubtful = [
            part for part in doubtful_parts(total, known, engine.everywhere) if not engine.is_empty(part)
        ]
        return self.refuter.divergence(total, Goal(goal.hypotheses, FALSE), doubtful) or result

    def _settle(self, goal: Goal) -> Proof | NoProof | Interpretation:
        for work, effort in _ROUNDS:
            result = self.prover.prove(goal, work)
            if isinstance(result, Proof):
                self.remaining = ()
                break
            self.remaining, self.has_searched = (result.reason,), True
            if point := self.refuter.counterexample(goal, effort):
                return point
        return result

    def _conclusion(self) -> tuple[Proof | NoProof | Witness, Number | None]:
        conclusion, everywhere = self.claim.conclusion, self.prover.engine.everywhere
        if isinstance(conclusion, Op) and conclusion.op == "<~":
            return self._order(*conclusion.args)
        result = self._settle(self.goals.conclusion())
        return (
            at_point(conclusion, result, everywhere) if isinstance(result, Interpretation) else result
        ), None

    def _order(self, small: Term, large: Term) -> tuple[Proof | NoProof | Witness, Number | None]:
        given, everywhere = self.claim.given, self.prover.engine.everywhere
        order = Order(self.prover, self.claim.parameters, given, small, large)
        # At a point where this fails, no positive constant will do.
        some_constant = disjunction(
            less(0, large), less(small, 0), conjunction(at_most(small, 0), at_most(0, large))
        )
        constants = order.constants()
        for work, effort in _ROUNDS:
            for constant in constants[: 1 + effort + (work > _ROUNDS[0][0])]:
                goal = self.goals.conclusion(Number(constant))
                result = self.prover.prove(goal, work if constant == constants[0] else work // 3)
                if isinstance(result, Proof):
                    return replace(result, steps=(f"take the constant {constant}", *result.steps)), Number(
                        constant
                    )
                self.remaining = (f"with the constant {constant}, {result.reason}",)
            self.has_searched = True
            if point := self.refuter.counterexample(Goal(given, some_constant), min(effort, Effort.WIDE)):
                return at_point(self.claim.conclusion, point, everywhere), None
            if path := order.escape(_PATH_TRIES[effort]):
                return on_path(self.claim.conclusion, path, self.claim.parameters), None
        return NoProof(self.remaining[0]), None
