"""Turns a goal into formulas without quantifiers that can all hold if the goal can fail.

Sums and `all` stay in them as opaque terms, tied to their members by lemmas and instances.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import IntEnum
from itertools import combinations

from porcheck.kernel.formulas import conjunction, implies, inside, negation
from porcheck.kernel.operators import Type
from porcheck.kernel.smtlib import symbol_of
from porcheck.kernel.terms import (
    TRUE,
    Op,
    Over,
    Role,
    Term,
    Var,
    as_term,
    map_children,
    subterms,
)
from porcheck.kernel.theorem import Theorem
from porcheck.language.linear import collected
from porcheck.language.theory import Catalog
from porcheck.meaning.goals import Universal, total
from porcheck.prover.derived import exception, unused
from porcheck.prover.logic import sum_lemmas
from porcheck.prover.logic.background import known_of
from porcheck.prover.logic.closed_sums import is_finite_product, is_finite_sum, replaced
from porcheck.prover.logic.equations import simplified, simplifying
from porcheck.prover.logic.matching import GroundTerms
from porcheck.prover.logic.monomials import FAR, ceiling
from porcheck.prover.logic.reasons import Known, assumed, implied, instance_of, member_of
from porcheck.prover.logic.schedules import Split

_ROUNDS = 5
_ROUNDS_OF_ASSUMPTIONS = 2
_MORE_ROUNDS, _EXTREMES = 3, ("min", "max", "argmin")
_MAX_FORMULAS = 400
_MAX_SUMS, _FEW_SUMS = 8, 3
_ORDERS = ("<", "<=", ">", ">=", "==", "!=")


class Lean(IntEnum):
    """How far a lean expansion looks into sums. Less is often enough, and far less for z3 to weigh."""

    NO_SUMS = 1
    COMPARED = 2  # only as a comparison combines them
    ONE_BY_ONE = 3  # each alone and each pair too


class Expansion:
    """`wide` also tries instances that no term suggests: the ends of ranges, and every name of the type."""

    def __init__(
        self,
        formulas: Iterable[Term],
        facts: Iterable[Universal],
        catalog: Catalog,
        wide: bool = False,
        lean: Lean | None = None,
    ) -> None:
        self._lean = lean
        self._catalog, self._facts, self._wide = catalog, [fact.total for fact in facts], wide
        self._schedules = frozenset(catalog.schedules)
        self._formulas: dict[Term, Known] = {}  # each as z3 gets it, and as it is known
        self._ground = GroundTerms()
        self._done: set[object] = set()
        self._holding: dict[Over, None] = {}  # each `all` that may be taken to hold
        self._failing: dict[Over, None] = {}  # each `all` that may be taken to fail
        self.names: list[tuple[Over, Var]] = []  # of an exception to each
        self.known_instances: list[Known] = []  # of the facts
        for formula in formulas:
            self._add(assumed(total(formula)))
        self._add_all(map(self._with_witnesses, self._about_comparisons()))

    @property
    def instances(self) -> list[Term]:
        return [known.formula for known in self.known_instances]

    @property
    def has_choices(self) -> bool:
        """Whether a wider expansion could differ."""
        return bool(self._holding) or any(fact.variables and not fact.trigger for fact in self._facts)

    def formulas(self) -> list[Term]:
        untriggered_rounds = 0
        for _ in range(
            _ROUNDS + _MORE_ROUNDS * any(getattr(t, "op", "") in _EXTREMES for t in self._ground.terms)
        ):
            before = len(self._formulas)
            self._name_exceptions()
            self._add_all(map(self._with_witnesses, self._about_sums()))
            self._add_all(self._members())
            self._add_all(map(self._with_witnesses, self._about_comparisons()) if self._lean else ())
            quiet = len(self._formulas) == before
            self._add_facts(fact for fact in self._facts if fact.trigger)
            # Assumptions can feed each other for ever, so they get few rounds once the rest is quiet.
            if untriggered_rounds < _ROUNDS_OF_ASSUMPTIONS:
                self._add_facts(fact for fact in self._facts if not fact.trigger)
                untriggered_rounds += quiet
            if len(self._formulas) == before:
                break
        for known in known_of(self._ground.terms, self._catalog):
            self._formulas.setdefault(known.formula, known)
        return list(self._formulas)

    def reasons(self, formula: Term) -> tuple[Theorem, ...]:
        """From these a solver gets one of the `formulas`. They may assume an `exception` for each name."""
        known = self._formulas[formula]
        equations = () if known.formula == formula else simplifying(known.formula, self._schedules)
        return (known.prove(), *equations)

    def _add(self, known: Known) -> None:
        formula = simplified(known.formula, self._schedules)
        if formula.binder_depth:
            self._find_quantifiers(formula, holds=True, fails=False)
        if formula != TRUE:
            self._formulas.setdefault(formula, known)
            self._ground.add(formula)

    def _add_all(self, formulas: Iterable[Known]) -> None:
        for known in list(formulas):
            if len(self._formulas) < _MAX_FORMULAS:
                self._add(known)

    def _add_facts(self, facts: Iterable[Universal]) -> None:
        found = [(fact, values) for fact in facts for values in self._ground.instances(fact, self._wide)]
        instances = [instance_of(fact, values) for fact, values in found if self._first_time(fact, values)]
        self.known_instances += instances
        self._add_all(instances)

    def _first_time(self, *key: object) -> bool:
        new = key not in self._done
        self._done.add(key)
        return new

    def _find_quantifiers(self, term: Term, holds: bool, fails: bool) -> None:
        if not self._first_time(term, holds, fails):
            return
        match term:
            case Over("all"):
                self._holding.update({term: None} if holds else {})
                self._failing.update({term: None} if fails else {})
            case Over():
                pass
            case Op("not", (inner,)):
                self._find_quantifiers(inner, fails, holds)
            case Op("implies", (condition, conclusion)):
                self._find_quantifiers(condition, fails, holds)
                self._find_quantifiers(conclusion, holds, fails)
            case _:
                monotone = isinstance(term, Op) and term.op in ("and", "or")
                for child in term.children:
                    self._find_quantifiers(child, holds or not monotone, fails or not monotone)

    def _name_exceptions(self) -> None:
        failing = [over for over in self._failing if self._first_time("fails", over.nameless)]
        self._add_all(self._exception(over)[1] for over in failing)

    def _exception(self, over: Over) -> tuple[Var, Known]:
        var = Var(f"#witness {len(self.names)}", over.var.type)
        var = unused(var, over, *(known.formula for known in self._formulas.values()))
        self.names.append((over, var))
        return var, assumed(exception(over, var))

    def _with_witnesses(self, lemma: Known) -> Known:
        """Each `all` that it denies gives way to a member, since z3 is slower with an opaque term there."""
        exceptions = []

        def opened(term: Term, holds: bool) -> Term:
            match term:
                case Over("all") if not holds:
                    var, named = self._exception(term)
                    exceptions.append(named)
                    return implies(conjunction(*inside(term, var)), opened(term.at(var), holds))
                case Op("not", (inner,)):
                    return negation(opened(inner, not holds))
                case Op("implies", (condition, conclusion)):
                    return implies(opened(condition, not holds), opened(conclusion, holds))
                case Op("and" | "or"):
                    return map_children(term, lambda child: opened(child, holds))
            return term

        formula = opened(lemma.formula, holds=True)
        return implied(formula, lemma, *exceptions) if exceptions else lemma

    def _members(self) -> Iterator[Known]:
        for over in self._holding:
            members = self._near(over) if self._lean else self._ground.candidates(over.var, over.body)
            if (
                over.var.type == Type.HYPOTHESIS
            ):  # The solver's own choices are seldom the ones to compare with.
                stated = (v for fact in self._facts for v in fact.closed.free_variables)
                names = [
                    t
                    for t in dict.fromkeys((*self._ground.terms, *stated))
                    if isinstance(t, Var) and t.type == Type.HYPOTHESIS
                ]
                members = names + members * (self._wide or not names)
            elif over.var.type == Type.REAL:
                members += _bounds(over)
            if self._wide or not members:
                others = (over.low, over.high, *(var for _, var in self.names[:4]))
                members += [end for end in others if end.type.is_integer and over.var.type.is_number]
            for member in members:
                if self._first_time("holds", over.nameless, member):
                    yield member_of(over, member)

    def _near(self, over: Over) -> list[Term]:
        """The members named in the same range, and those at which one of its plain values is known."""
        ends = collected(over.low), collected(over.high)
        named = (
            *self.names,
            *((term, term) for term in self._ground.terms if isinstance(term, Over) and term.op == "argmin"),
        )
        found: list[Term] = [
            name
            for other, name in named
            if (collected(other.low), collected(other.high)) == ends and name.type.within(over.var.type)
        ]
        for pattern in (
            part for part in subterms(over.body) if symbol_of(part) and over.var in part.children
        ):
            place = pattern.children.index(over.var)
            found += (term.children[place] for term in self._ground.like(pattern))
        free = (
            t
            for t in self._ground.terms
            if isinstance(t, Var) and t.role == Role.INDEX and over.var.type.is_integer
        )
        return [m for m in dict.fromkeys((*found, *free)) if m.type.within(over.var.type)][:_MAX_SUMS]

    def _is_sum(self, term: Term) -> bool:
        return is_finite_sum(term) and not Split.of(term, self._schedules)

    def _about_sums(self) -> Iterator[Known]:
        ranges = {term.nameless: term for term in self._ground.terms if isinstance(term, Over)}.values()
        sums = [over for over in ranges if self._is_sum(over)][: _MAX_SUMS * (not self._lean)]
        if self._lean == Lean.ONE_BY_ONE:
            each = [over for over in ranges if self._is_sum(over)][:_MAX_SUMS]
            for part in (*each, *(first - second for first, second in combinations(each[:_FEW_SUMS], 2))):
                if self._first_time("affine", part.nameless):
                    yield from sum_lemmas.about_affine(part, self._is_sum)
        for over in sums:
            if self._first_time("sum", over.nameless):
                yield from sum_lemmas.about_one(over)
                yield from self._running_total(over)
        for over in [over for over in ranges if is_finite_product(over)][:_MAX_SUMS]:
            if self._first_time("product", over.nameless):
                yield from sum_lemmas.about_product(over)
        for over in ranges:
            if over.op in _EXTREMES and self._first_time("extreme", over.nameless):
                yield from sum_lemmas.about_extreme(over)
        for first, second in combinations(sums, 2):
            if self._first_time("sums", first.nameless, second.nameless):
                yield from sum_lemmas.about_two(first, second, self._is_sum)

    def _running_total(self, over: Over) -> Iterator[Known]:
        """A sum over the earlier instances of a step may stand beside the term of the present one."""
        now = collected(over.high + 1)
        is_past = isinstance(now, Var) and now.role == Role.INDEX and over.var in over.body.free_variables
        if over.op == "sum" and is_past and over.at(now) in self._ground.terms:
            yield sum_lemmas.without_last(replace(over, high=now))

    def _about_comparisons(self) -> Iterator[Known]:
        """Each comparison of sums is also tried with a variable replaced by a sum that it is compared to."""
        comparisons = [
            term.args
            for term in self._ground.terms
            if self._lean != Lean.NO_SUMS
            and isinstance(term, Op)
            and term.op in _ORDERS
            and term.binder_depth
            and any(map(self._is_sum, subterms(term)))
        ]
        links = [
            {side: other}
            for pair in comparisons
            for side, other in (pair, pair[::-1])
            if isinstance(side, Var)
        ]
        for left, right in comparisons[:_MAX_SUMS]:
            every = {
                side: other
                for link in links
                for side, other in link.items()
                if side in (left - right).free_variables
            }
            for link in ({}, *links[:_MAX_SUMS], every) if len(every) > 1 else ({}, *links[:_MAX_SUMS]):
                sides = [replaced(side, dict(link.items())) for side in (left, right)]
                if sides[0] != sides[1] and left.type.is_number and self._first_time("affine", *sides):
                    yield from sum_lemmas.about_affine(sides[0] - sides[1], self._is_sum)


def _bounds(over: Over) -> list[Term]:
    """If it denies that a term has any bound, guesses at one."""
    match over.body:
        case Op("not", (Over("all", seed, body=Op("<=", (size, bound))),)) if bound == over.var:
            return list(
                dict.fromkeys((as_term(FAR), ceiling(size, lambda term: seed in term.free_variables)))
            )
    return []
