"""Turns a goal into formulas without quantifiers that can all hold if the goal can fail.

Sums and `all` stay in them as opaque terms, tied to their members by lemmas and instances.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations

from porcheck.kernel.formulas import at_most, conjunction, implies, inside, negation
from porcheck.kernel.operators import Type, widest
from porcheck.kernel.terms import TRUE, Op, Over, Term, Var, subterms
from porcheck.language.linear import folded, is_natural
from porcheck.language.theory import Catalog
from porcheck.meaning.goals import Universal
from porcheck.prover.logic import shaped_sums, sum_lemmas
from porcheck.prover.logic.background import built_in_facts
from porcheck.prover.logic.closed_sums import is_finite_product, is_finite_sum, replaced, with_closed_sums
from porcheck.prover.logic.matching import GroundTerms

_ROUNDS = 5
_ROUNDS_OF_ASSUMPTIONS = 2
_MAX_FORMULAS = 400
_MAX_SUMS = 8
_ORDERS = ("<", "<=", ">", ">=", "==", "!=")


class Expansion:
    """`wide` also tries instances that no term suggests: the ends of ranges, and every name of the type."""

    def __init__(
        self, formulas: Iterable[Term], facts: Iterable[Universal], catalog: Catalog, wide: bool = False
    ) -> None:
        self._catalog, self._facts, self._wide = catalog, tuple(facts), wide
        self._formulas: dict[Term, None] = {}
        self._ground = GroundTerms()
        self._done: set[object] = set()
        self._holding: dict[Over, None] = {}  # each `all` that may be taken to hold
        self._failing: dict[Over, None] = {}  # each `all` that may be taken to fail
        self._witnesses: list[Var] = []
        self.instances: list[Term] = []  # of the facts
        for formula in formulas:
            self._add(formula)
        self._add_all(self._about_comparisons())

    @property
    def has_choices(self) -> bool:
        """Whether a wider expansion could differ."""
        return bool(self._holding) or any(fact.variables and not fact.trigger for fact in self._facts)

    def formulas(self) -> list[Term]:
        untriggered_rounds = 0
        for _ in range(_ROUNDS):
            before = len(self._formulas)
            self._add_all(self._failures())
            self._add_all(self._about_sums())
            self._add_all(self._members())
            quiet = len(self._formulas) == before
            self._add_facts(fact for fact in self._facts if fact.trigger)
            # Assumptions can feed each other for ever, so they get few rounds once the rest is quiet.
            if untriggered_rounds < _ROUNDS_OF_ASSUMPTIONS:
                self._add_facts(fact for fact in self._facts if not fact.trigger)
                untriggered_rounds += quiet
            if len(self._formulas) == before:
                break
        return [*self._formulas, *built_in_facts(self._ground.terms, self._catalog)]

    def _add(self, formula: Term) -> None:
        formula = folded(formula)
        if any(isinstance(part, Over) for part in subterms(formula)):
            formula = with_closed_sums(formula, self._catalog.schedules)
            self._find_quantifiers(formula, holds=True, fails=False)
        if formula != TRUE:
            self._formulas[formula] = None
            self._ground.add(formula)

    def _add_all(self, formulas: Iterable[Term]) -> None:
        for formula in list(formulas):
            if len(self._formulas) < _MAX_FORMULAS:
                self._add(formula)

    def _add_facts(self, facts: Iterable[Universal]) -> None:
        found = [(fact, values) for fact in facts for values in self._ground.instances(fact, self._wide)]
        instances = [fact.at(values) for fact, values in found if self._first_time(fact, values)]
        self.instances += instances
        self._add_all(instances)

    def _first_time(self, *key: object) -> bool:
        new = key not in self._done
        self._done.add(key)
        return new

    def _fresh(self, kind: Type) -> Var:
        self._witnesses.append(Var(f"#witness {len(self._witnesses)}", kind))
        return self._witnesses[-1]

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

    def _failures(self) -> Iterator[Term]:
        for over in self._failing:
            if self._first_time("fails", over):
                member = self._fresh(widest(over.var.type, Type.INT))
                yield Op("or", (over, conjunction(*inside(over, member), negation(over.at(member)))))

    def _members(self) -> Iterator[Term]:
        for over in self._holding:
            members = self._ground.candidates(over.var, over.body)
            if self._wide or not members:
                members += [end for end in (over.low, over.high, *self._witnesses[:4]) if end.type.is_integer]
            for member in members:
                if self._first_time("holds", over, member):
                    yield implies(conjunction(over, *inside(over, member)), over.at(member))

    def _about_sums(self) -> Iterator[Term]:
        sums = [term for term in self._ground.terms if isinstance(term, Over) and is_finite_sum(term)]
        for over in sums[:_MAX_SUMS]:
            if self._first_time("sum", over):
                yield from _where_typed(sum_lemmas.about_one(over, self._fresh), over)
                yield from _where_typed(shaped_sums.about_shape(over, self._fresh), over)
        products = [term for term in self._ground.terms if isinstance(term, Over) and is_finite_product(term)]
        for over in products[:_MAX_SUMS]:
            if self._first_time("product", over):
                yield from _where_typed(shaped_sums.about_product(over, self._fresh), over)
        for first, second in combinations(sums[:_MAX_SUMS], 2):
            if self._first_time("sums", first, second):
                yield from _where_typed(sum_lemmas.about_two(first, second, self._fresh), first, second)

    def _about_comparisons(self) -> Iterator[Term]:
        """Each comparison of sums is also tried with a variable replaced by a sum that it is compared to."""
        comparisons = [
            term.args
            for term in self._ground.terms
            if isinstance(term, Op) and term.op in _ORDERS and any(map(is_finite_sum, subterms(term)))
        ]
        links = [
            {side: other}
            for pair in comparisons
            for side, other in (pair, pair[::-1])
            if isinstance(side, Var)
        ]
        for left, right in comparisons[:_MAX_SUMS]:
            for link in ({}, *links[:_MAX_SUMS]):
                sides = [replaced(side, dict(link.items())) for side in (left, right)]
                if sides[0] != sides[1] and left.type.is_number and self._first_time("affine", *sides):
                    lemmas = sum_lemmas.about_affine(sides[0] - sides[1], self._fresh)
                    yield from _where_typed(lemmas, *sides)


def _where_typed(lemmas: Iterable[Term], *terms: Term) -> Iterator[Term]:
    """An instance may start a natural index below 0, where a sum of 2^j is not the integer it is typed as."""
    ground = GroundTerms()
    for term in terms:
        ground.add(term)
    starts = (over.low for over in ground.terms if isinstance(over, Over) and over.var.type == Type.NAT)
    typed = conjunction(*(at_most(0, low) for low in starts if not is_natural(low)))
    return (implies(typed, lemma) for lemma in lemmas)
