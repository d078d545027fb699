"""That no overhead (a, b) gives B(m) <= A(m) for all m, from two cited bounds (Proposition 3.14).

Such reductions, whatever their threshold maps G, would give N*_B(G(t)) <= a N*_A(t) + b at the stated t and
delta (Theorem 3.4). G(t) could be anywhere in B's regime, so the lower bound on B must hold on all of it. If
its least value there outgrows every multiple of the upper bound on A at t, the inequality fails for large m.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, product

from porcheck.check.algebra import MEMBER, as_scalars, boundaries, fresh, simplified, through
from porcheck.check.bounds import check_bound
from porcheck.check.chains import Chain
from porcheck.check.conditions import Conditions, instantiated, solved, spelled_out, witness
from porcheck.check.declared_chains import declared_chains
from porcheck.check.growth import large, outgrows
from porcheck.check.reductions import check_paradigm
from porcheck.check.settings import Settings
from porcheck.check.side_conditions import Reasoner, at_use, confidence_range
from porcheck.kernel.formulas import at_most
from porcheck.kernel.terms import DELTA, FALSE, Role, Term, Var, substitute, subterms
from porcheck.language.declarations import Bound, Separation
from porcheck.language.paradigms import Use
from porcheck.language.printer import assignment_text, use_text
from porcheck.language.term_printer import term_text, terms_text
from porcheck.language.theory import Catalog
from porcheck.models.consistency import contradiction
from porcheck.prover.logic.background import bearing_on
from porcheck.prover.proof import Proof
from porcheck.runtime.budget import Budget
from porcheck.verdicts import Status, Verdict

_MAX_CORNERS = 16  # of the regime, at which a lower bound might be least


class _GapError(Exception):
    """What could not be shown."""


@dataclass(frozen=True)
class _Rate:
    """What a cited bound gives at all large values of the parameter, in that parameter alone."""

    bound: str
    value: Term
    proof: Proof


def check_separation(separation: Separation, catalog: Catalog, settings: Settings) -> Verdict:
    try:
        return _Argument(separation, catalog, settings).verdict()
    except _GapError as gap:
        return Verdict("separation", separation.name, Status.UNKNOWN, reason=str(gap))


class _Argument:
    def __init__(self, separation: Separation, catalog: Catalog, settings: Settings) -> None:
        self._separation, self._catalog, self._settings = separation, catalog, settings
        self._reasoner = reasoner = Reasoner(catalog, settings.timeout)
        (self._index,) = separation.parameters
        ends = (*reasoner.exists(separation.reduced), *reasoner.exists(separation.solver))
        self._given = spelled_out(reasoner, (*separation.given, *ends))
        self._world = tuple(term for term in self._given if not term.free_variables)
        self._regime = spelled_out(reasoner, self._regime_of(separation.reduced))

    def verdict(self) -> Verdict:
        separation = self._separation
        verdict = Verdict("separation", separation.name, Status.VACUOUS)
        anywhere = (*large(self._reasoner, self._index, self._world, ()), *self._regime)
        if proof := self._reasoner.proof(anywhere, FALSE):
            reason = f"the givens, or the regime of {use_text(separation.reduced)}, cannot be met"
            return replace(verdict, reason=reason, assumes=proof.assumptions)
        proof = self._premises()
        lowers, uppers = self._rates(separation.reduced, "lower"), self._rates(separation.solver, "upper")
        for lower, upper in product(lowers, uppers):
            if growth := outgrows(self._reasoner, lower.value, upper.value, self._index, self._world, ()):
                proof += lower.proof + upper.proof + Proof((self._closing(lower, upper),), growth.assumptions)
                if clash := self._clash(proof, lower.value, upper.value):
                    return replace(verdict, reason="its assumptions cannot all hold", assumes=clash)
                if chain := self._excluded_chain(lower, upper):
                    assumes = tuple(dict.fromkeys((*proof.assumptions, *sorted(chain.assumes))))
                    return replace(verdict, reason=self._contradiction(chain, lower, upper), assumes=assumes)
                return replace(verdict, status=Status.PROVED, steps=proof.steps, assumes=proof.assumptions)
        low, high = term_text(lowers[0].value), term_text(uppers[0].value)
        raise _GapError(f"could not show that the lower bound {low} outgrows every multiple of {high}")

    def _excluded_chain(self, lower: _Rate, upper: _Rate) -> Chain | None:
        """Proved reductions that exist at all large parameters, at an overhead that the bounds rule out."""
        reasoner, index = self._reasoner, self._index
        for chain in declared_chains(self._separation.reduced, self._separation.solver, reasoner):
            for var in reversed(chain.free):
                if fit := witness(reasoner, var, (*self._given, *chain.given), (index,)):
                    chain = chain.at(reasoner, {var: fit[0]}, fit[1])
            # The separation speaks of every world, so one in which the chain holds is enough.
            world = (*self._world, *(term for term in chain.given if not term.free_variables))
            if chain.free or reasoner.impossible(world):
                continue
            factor, extra = chain.overhead
            if growth := outgrows(
                reasoner, lower.value, factor * upper.value + extra, index, world, chain.given
            ):
                return replace(chain, assumes=chain.assumes.union(growth.assumptions))
        return None

    def _contradiction(self, chain: Chain, lower: _Rate, upper: _Rate) -> str:
        factor, extra = chain.overhead
        absurd = at_most(lower.value, simplified(factor * upper.value + extra))
        relation = f"{use_text(chain.reduced)} <= {use_text(chain.solver)}"
        how = (
            f"is proved by {', '.join(f'`{name}`' for name in chain.names)}" if chain.links else "is trivial"
        )
        return (
            f"contradiction: {relation} {how} at overhead ({terms_text(chain.overhead)}), so `{lower.bound}` "
            f"and `{upper.bound}` give {term_text(absurd)}, which fails for all large {self._index.name}; "
            "a citation or an assumption is wrong"
        )

    def _premises(self) -> Proof:
        """Both families are well formed and go on for ever, and Theorem 3.4 applies at the stated point."""
        separation, proof = self._separation, Proof()
        for name in dict.fromkeys((separation.reduced.name, separation.solver.name)):
            formed = check_paradigm(self._catalog.paradigms[name], self._catalog, self._budget())
            if not formed:
                raise _GapError(f"the paradigm {name} is {formed.status}")
            proof += Proof(assumptions=formed.assumes)
        point = (*map(self._at_point, self._regime_of(separation.solver)), confidence_range(separation.delta))
        within = f"`at` must lie in the regime of {use_text(separation.solver)}, with 0 < delta < 1"
        return (
            proof
            + self._eventually(self._given, "it is about large parameters")
            + self._eventually(point, within)
        )

    def _rates(self, use: Use, side: str) -> list[_Rate]:
        rates, gaps = [], []
        for bound in self._catalog.statements.values():
            if isinstance(bound, Bound) and bound.paradigm.name == use.name and getattr(bound, side):
                try:
                    rates.append(self._lower(bound) if side == "lower" else self._upper(bound))
                except _GapError as gap:
                    gaps.append(str(gap))
        if not rates:
            raise _GapError("; ".join(gaps) or f"no {side} bound on {use.name} is cited")
        return rates

    def _lower(self, bound: Bound) -> _Rate:
        assert bound.lower
        use = self._separation.reduced
        value, needed = self._matched(bound, bound.lower, use)
        why = f"`{bound.name}` must hold in the whole regime of {use_text(use)}"
        proof = self._eventually(needed, why, self._regime)
        known = (*large(self._reasoner, self._index, self._world, needed), *self._regime)
        for least in islice(self._corners(value), _MAX_CORNERS):
            if above := self._reasoner.proof(known, at_most(least, value)):
                claim = f"{use_text(use)} has N* >= {term_text(simplified(least))} in all its regime"
                return self._rate(bound, least, claim, proof + Proof(assumptions=above.assumptions))
        raise _GapError(f"found no least value of `{bound.name}` in the regime of {use_text(use)}")

    def _upper(self, bound: Bound) -> _Rate:
        assert bound.upper
        use = self._separation.solver
        value, needed = self._matched(bound, bound.upper, use)
        value = self._at_point(value)
        proof = self._eventually(
            tuple(map(self._at_point, needed)), f"`{bound.name}` must hold at that point"
        )
        point = ", ".join(assignment_text(s) for s in self._separation.at if s.name != DELTA.name)
        claim = f"{use_text(use)} has N* <= {term_text(simplified(value))}" + (
            f" at {point}" if point else ""
        )
        return self._rate(bound, value, claim, proof)

    def _rate(self, bound: Bound, value: Term, claim: str, proof: Proof) -> _Rate:
        when = f"for delta = {term_text(self._separation.delta)} and all large {self._index.name}"
        return _Rate(
            bound.name,
            simplified(value),
            proof + Proof((f"by `{bound.name}`, {when}, {claim}",), (bound.name,)),
        )

    def _closing(self, lower: _Rate, upper: _Rate) -> str:
        a, b = (fresh(Var(name), {self._index.name, *self._catalog.functions}) for name in "ab")
        return (
            f"so reductions at one overhead ({a.name}, {b.name}) would give "
            f"{term_text(at_most(lower.value, a * upper.value + b))} for all large {self._index.name}, "
            "but the left side outgrows the right"
        )

    def _matched(self, bound: Bound, value: Term, use: Use) -> tuple[Term, Conditions]:
        """The bound's value at these arguments and the stated delta, and the conditions for it to apply."""
        reasoner = self._reasoner
        if (status := check_bound(bound, self._catalog, self._settings).status) != Status.ASSUMED:
            raise _GapError(f"the bound `{bound.name}` is {status}")
        taken = {self._index.name}
        own = {parameter: fresh(parameter, taken) for parameter in bound.parameters}
        names: dict[Var, Term] = {**own, DELTA: self._separation.delta}
        arguments = (substitute(argument, names) for argument in bound.paradigm.args)
        values, matching = solved(reasoner, zip(arguments, use.args, strict=True), own.values())
        stated = (substitute(term, names) for term in (*bound.given, *reasoner.definedness(value)))
        needed, value = (*matching, *instantiated(reasoner, stated, values)), substitute(value, names)
        value = substitute(value, values)
        for var in (var for var in own.values() if var not in values):
            if not (found := witness(reasoner, var, needed, (self._index,))):
                raise _GapError(f"found no value for the parameter {var.name} of `{bound.name}`")
            choice, typing = {var: found[0]}, found[1]
            needed, value = instantiated(reasoner, (*typing, *needed), choice), substitute(value, choice)
        return value, needed

    def _corners(self, value: Term) -> Iterator[Term]:
        """The value with each threshold at an end of its range. The regime may leave that end out."""
        plain = as_scalars(value)
        thresholds = [var for var in plain.free_variables if var.role == Role.THRESHOLD]
        limits = list(subterms(*map(as_scalars, self._regime)))
        ends = (dict.fromkeys(boundaries(var, limits)) for var in thresholds)
        corners = (substitute(plain, dict(zip(thresholds, corner, strict=True))) for corner in product(*ends))
        return (corner for corner in corners if {*corner.free_variables} <= {self._index})

    def _eventually(self, conditions: Conditions, why: str, known: Conditions = ()) -> Proof:
        conditions = spelled_out(self._reasoner, conditions)
        hypotheses = (*large(self._reasoner, self._index, self._world, conditions), *known)
        total = Proof()
        for condition in conditions:
            if not (proof := self._reasoner.proof(hypotheses, condition)):
                hint = "" if condition.free_variables or condition == FALSE else "; it could be a `given`"
                failure = "it does not" if condition == FALSE else f"could not show {term_text(condition)}"
                raise _GapError(f"{why}, but {failure} for all large {self._index.name}{hint}")
            total += Proof(assumptions=proof.assumptions)
        return total

    def _clash(self, proof: Proof, *terms: Term) -> tuple[str, ...]:
        used = (a.condition for name, a in self._catalog.assumptions.items() if name in proof.assumptions)
        bearing = bearing_on((*terms, *self._world, *used), self._catalog)
        return contradiction(bearing, self._world, self._catalog, self._budget())

    def _at_point(self, term: Term) -> Term:
        indexed = self._catalog.paradigms[self._separation.solver.name].thresholds
        settings = tuple(
            replace(setting, indices=setting.indices or (MEMBER,)) if indexed.get(setting.name) else setting
            for setting in self._separation.at
        )
        return through(term, settings, Role.THRESHOLD)

    def _regime_of(self, use: Use) -> Conditions:
        paradigm = self._catalog.paradigms[use.name]
        return at_use(paradigm, use, paradigm.regime)

    def _budget(self) -> Budget:
        return Budget(self._settings.timeout)
