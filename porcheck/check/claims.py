"""A claim's verdict: its lines in order, a point of its domain before the conclusion, and then a model.

It goes through the lines twice, with little work at first, so that a hard step does not hide a false one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from flint import ctx

from porcheck.check.assumptions import accept_with_a_model
from porcheck.check.attempts import ROUNDS, Attempts, Outcome, Round
from porcheck.check.settings import Settings
from porcheck.kernel.formulas import conjunction, equal
from porcheck.kernel.terms import FALSE, Number, Term
from porcheck.kernel.theorem import RejectedError
from porcheck.language.declarations import Claim, Have, Line
from porcheck.language.randomness import surely
from porcheck.language.term_printer import term_text
from porcheck.language.theory import Catalog
from porcheck.meaning.claims import ClaimGoals, outline, statement, step_names
from porcheck.meaning.goals import Goal
from porcheck.models.spaces.examples import Point
from porcheck.prover.algebra.numeric import PRECISION
from porcheck.prover.proof import NoProof, Proof
from porcheck.prover.prove import QUICK_WORK, Prover
from porcheck.runtime.budget import Budget, OutOfTimeError
from porcheck.verdicts import Finding, Status, Verdict, Witness


def check_claim(claim: Claim, catalog: Catalog, settings: Settings) -> Verdict:
    check = _Check(claim, Attempts(claim, Prover(catalog, Budget(settings.timeout), attained=True)))
    try:
        with ctx.workprec(PRECISION):
            return check.verdict()
    except OutOfTimeError as error:
        return check.unproved(str(error), *check.doubts, *check.attempts.remaining)
    except RejectedError as error:
        return check.unproved(f"the kernel refused the proof that was found: {error}")


@dataclass
class _Check:
    """`steps` has the latest outcome of each step, by its place in the outline."""

    claim: Claim
    attempts: Attempts
    steps: dict[int, Outcome] = field(default_factory=dict)
    constants: dict[int, Number | None] = field(default_factory=dict)
    proofs: list[Proof] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    point: Point | None = None

    def verdict(self) -> Verdict:
        for rounds in (ROUNDS[:1], ROUNDS[:2], ROUNDS) if self.claim.has_steps else (ROUNDS,):
            if (ended := self._go_through(rounds)) is not None:
                return ended
            if not self.doubts:
                break
        if self.doubts or not all(isinstance(outcome, Proof) for outcome in self.steps.values()):
            return self.unproved(*self.doubts)
        assumed = sum(self.proofs, Proof()).assumptions
        if not self.point and not assumed:
            return self.unproved("the conclusion follows, but no point was found that meets the givens")
        constants = tuple(constant for _, constant in sorted(self.constants.items()))
        data = {"theorems": tuple(proof.theorem for proof in self.proofs), "choices": constants}
        verdict = accept_with_a_model(self.claim, data, self.attempts.prover, self.point)
        if verdict.status == Status.UNKNOWN and isinstance(absurdity := self._absurdity(assumed), Proof):
            return self._vacuous(absurdity)
        steps = () if self.claim.has_steps else self.proofs[-1].steps
        return replace(verdict, steps=steps, obligations=self._findings()) if verdict else verdict

    def unproved(self, *reasons: str) -> Verdict:
        """Refuted if a step is, and else unknown."""
        findings = self._findings(reasons[0] if reasons else "")
        for witness in (outcome for _, outcome in sorted(self.steps.items()) if isinstance(outcome, Witness)):
            return replace(self._answer(Status.REFUTED), witness=witness, obligations=findings)
        reason = f"{'; '.join(dict.fromkeys(reasons))}. Tried: {', '.join(self.attempts.tried)}"
        return replace(self._answer(Status.UNKNOWN, reason), obligations=findings)

    def _go_through(self, rounds: Sequence[Round]) -> Verdict | None:
        """A verdict if a given or a let is undefined, or if the givens cannot be met."""
        goals = ClaimGoals(self.claim, self.attempts.prover.catalog)
        self.proofs, self.doubts, self.attempts.haves, self.attempts.links = [], [], (), ()
        for place, line in enumerate(outline(self.claim)):
            failure = self._undefined(line, goals, rounds)
            if isinstance(failure, Witness) and not (isinstance(line, Have) and self.claim.has_steps):
                return replace(self._answer(Status.REFUTED), witness=failure)
            if isinstance(line, Term):
                goals.grant(line)
            elif isinstance(line, Have):
                is_link = not any(line is written for written in self.claim.lines)
                if is_link and (emptiness := self._emptiness(rounds)):
                    return self._vacuous(emptiness)
                self._step(place, line.condition, failure, goals, rounds)
                if isinstance(self.steps[place], Proof):
                    stated = statement(line.condition, self.constants[place])
                    goals.learn(stated)
                    self.attempts.remember(surely(stated), is_link)
        return None

    def _undefined(self, line: Line, goals: ClaimGoals, rounds: Sequence[Round]) -> NoProof | Witness | None:
        """A condition that is neither proved nor refuted leaves a doubt."""
        failure = None
        for condition, goal in goals.definedness(line):
            outcome = self.attempts.definedness(condition, goal, rounds)
            if isinstance(outcome, Witness):
                return outcome
            if isinstance(outcome, Proof):
                self.proofs.append(outcome)
                goals.learn(condition.closed)
            else:
                failure = NoProof(f"{term_text(condition.term)} may involve {condition.fault}")
                self.doubts.append(failure.reason)
        return failure

    def _step(
        self, place: int, step: Term, failure: Outcome | None, goals: ClaimGoals, rounds: Sequence[Round]
    ) -> None:
        if isinstance(failure, Witness):
            self.steps[place] = failure
            return
        outcome, self.constants[place] = self.attempts.step(step, goals, rounds)
        self.steps[place] = failure if failure is not None and isinstance(outcome, Proof) else outcome
        if isinstance(outcome, Proof):
            self.proofs.append(outcome)
        elif isinstance(outcome, NoProof):
            self.doubts.append(outcome.reason)

    def _emptiness(self, rounds: Sequence[Round]) -> Proof | None:
        found = self.point or self.attempts.point_of_domain(rounds)
        self.point = found if isinstance(found, Point) else None
        return found if isinstance(found, Proof) else None

    def _findings(self, unreached: str = "") -> tuple[Finding, ...]:
        steps = [(place, line) for place, line in enumerate(outline(self.claim)) if isinstance(line, Have)]
        return tuple(
            replace(_finding(name, self.steps.get(place, NoProof(unreached))), span=line.span)
            for name, (place, line) in zip(step_names(self.claim), steps, strict=False)
        )

    def _answer(self, status: Status, reason: str = "") -> Verdict:
        return Verdict("claim", self.claim.name, status, reason=reason, span=self.claim.span)

    def _absurdity(self, assumed: tuple[str, ...]) -> Proof | NoProof:
        """The instances of assumptions that gave the conclusion may give anything at all."""
        prover = self.attempts.prover
        used = [prover.catalog.assumptions[name] for name in assumed]
        sides = self.claim.conclusion.children or (self.claim.conclusion,)
        about = Goal(self.claim.given, conjunction(*(equal(side, side) for side in sides)))
        found = prover.engine.prove(Goal(prover.with_background(about, used).hypotheses, FALSE), QUICK_WORK)
        return replace(found, assumptions=assumed) if isinstance(found, Proof) else found

    def _vacuous(self, proof: Proof) -> Verdict:
        if self.doubts or any(isinstance(outcome, Witness) for outcome in self.steps.values()):
            return self.unproved(*self.doubts, "no point meets the givens")
        who = "the givens and assumptions" if proof.assumptions else "the givens"
        verdict = self._answer(Status.VACUOUS, f"{who} contradict each other")
        return replace(verdict, steps=proof.steps, assumes=sum(self.proofs, proof).assumptions)


def _finding(name: str, outcome: Outcome) -> Finding:
    if isinstance(outcome, Proof):
        return Finding(name, Status.PROVED, outcome.steps)
    if isinstance(outcome, Witness):
        return Finding(name, Status.REFUTED, witness=outcome)
    return Finding(name, Status.UNKNOWN, reason=outcome.reason)
