"""A candidate point made whole: a value for each variable, and a finite table for each unknown function.

An element of a type with equality only is written as its number. Outside its table, a function follows its
shape if it has one, and otherwise takes the first value in the table.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from porcheck.kernel.formulas import conjunction, disjunction, equal, ite
from porcheck.kernel.operators import Type
from porcheck.kernel.smtlib import symbol_of
from porcheck.kernel.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Call,
    Number,
    Op,
    Term,
    Truth,
    Var,
    as_term,
    map_children,
    substitute,
    subterms,
)
from porcheck.language.declarations import Assumption
from porcheck.language.evaluation import UndecidedError, UndefinedError, evaluate
from porcheck.language.linear import collected, folded
from porcheck.language.term_printer import term_text
from porcheck.language.values import Element
from porcheck.meaning.definedness import convergence, defined
from porcheck.meaning.goals import Goal
from porcheck.models.points.points import Candidate
from porcheck.models.points.requirements import is_element, requirements
from porcheck.models.points.shapes import Shapes
from porcheck.prover.algebra.expr import UnsupportedError
from porcheck.prover.logic.background import called
from porcheck.prover.proof import NoProof
from porcheck.prover.prove import QUICK_WORK, Prover, ground_terms, is_analytic
from porcheck.runtime.smt import Model

_MAX_PARTS = 10_000


def from_model(model: Model, variables: Sequence[Var]) -> Candidate:
    applications = [part for part in ground_terms(*model.script.assertions) if symbol_of(part)]
    terms: list[Term] = list(dict.fromkeys((*variables, *applications)))
    values = (value.number if isinstance(value, Element) else value for value in model.values(terms))
    return dict(zip(terms, map(as_term, values), strict=True))


@dataclass(frozen=True)
class Breach:
    """The place of a requirement that was not proved, and perhaps numbers at which it fails."""

    place: int
    numbers: tuple[Term, ...]


class Interpretation:
    def __init__(
        self,
        candidate: Candidate,
        variables: Sequence[Var],
        terms: Sequence[Term],
        prover: Prover,
        shapes: Shapes | None = None,
    ) -> None:
        self._prover, self._terms, self._variables = prover, terms, variables
        self._shapes = shapes or {}
        self._elements: dict[Type, list[Term]] = {}
        self._tables: dict[Hashable, dict[tuple[Term, ...], Term]] = {}
        self._heads: dict[Hashable, Term] = {}
        others = (var for term in candidate for var in term.free_variables)
        self.values = {
            var: self._typed(var, candidate.get(var)) for var in dict.fromkeys((*variables, *others))
        }
        for term in sorted(candidate, key=lambda t: sum(1 for _ in subterms(t))):
            if not isinstance(term, Var) and (head := symbol_of(term)):
                args = tuple(map(self._computed, term.children))
                if all(map(_has_value, args)):
                    self._heads[head] = term
                    self._tables.setdefault(head, {}).setdefault(args, self._typed(term, candidate[term]))
        for head, term in self._heads.items():
            if isinstance(term, Call) and term.name in prover.catalog.schedules:
                self._tables[head] = _whole_schedule(self._tables[head])

    def _typed(self, term: Term, value: Term | None) -> Term:
        if term.type == Type.BOOL:
            return value if isinstance(value, Truth) else Truth(isinstance(value, Number) and value.value > 0)
        if not term.type.is_number:
            known = self._elements.setdefault(term.type, [])
            value = as_term(len(known)) if value is None else value
            known += [value] * (value not in known)
        elif value is not None and not value.type.within(term.type):
            raise UnsupportedError("a value has the wrong type")
        return ONE if value is None else value

    def _computed(self, term: Term) -> Term:
        closed = self.closed(term)
        try:
            value = evaluate(closed, {})
        except (UndecidedError, UndefinedError):
            return closed
        return as_term(value) if isinstance(value, Fraction | bool) else closed

    def closed(self, term: Term) -> Term:
        return self._without_functions(substitute(term, self.values))

    def _without_functions(self, term: Term) -> Term:
        inner = map_children(term, self._without_functions)
        head = None if isinstance(term, Var) else symbol_of(term)
        if head is None:
            return inner
        table = self._tables.get(head, {})
        if isinstance(term, Op) and term.op in ("risk", "best"):
            result: Term = ONE if term.op == "risk" else ZERO
            if term.args[2:]:
                result = self._without_functions(Op("risk", inner.children[:2]))
        elif isinstance(term, Call) and term.name in self._shapes:
            result = self._without_functions(self._shapes[term.name].at(inner.children))
        elif isinstance(term, Call) and term.name in self._prover.catalog.schedules:
            index, parts, whole = inner.children
            listed = disjunction(*(conjunction(equal(parts, n), equal(whole, m)) for _, n, m in table))
            result = ite(listed, 0, ite(equal(index, 1), whole, 0))
        else:
            spare = (
                self._universe(term.type)[0] if is_element(term) else ONE if term.type.is_number else FALSE
            )
            result = next(iter(table.values()), spare)
        for args, value in reversed(table.items()):
            result = ite(conjunction(*map(equal, inner.children, args)), value, result)
        return result

    def breach(self, assumptions: Sequence[Assumption]) -> Breach | None:
        """None only if it is a model: each requirement is proved for all numbers and the elements in use."""
        for place, fact in enumerate(
            requirements(assumptions, self._terms, self._universe, self._prover.catalog)
        ):
            goal = Goal((), self._without_functions(fact.formula))
            if folded(goal.conclusion) == TRUE:
                continue
            # The prover must not be given the assumptions, or one with no function in it would prove itself.
            prover = self._prover.unassuming
            found = None if is_analytic(goal.conclusion) else prover.decide(goal)
            if found is None or (isinstance(found, NoProof) and not found.model):
                found = prover.prove(goal, QUICK_WORK)
            if isinstance(found, NoProof):
                numbers = found.model.values(fact.variables) if found.model else ()
                return Breach(place, tuple(as_term(n) for n in numbers if isinstance(n, Fraction)))
        return None

    def _universe(self, kind: Type) -> list[Term]:
        return self._elements.setdefault(kind, [ZERO])

    def entries(self) -> Iterator[tuple[str, Term, Type]]:
        """The name, value and type of each variable, and of each row of the tables."""
        yield from ((var.name, self.values[var], var.type) for var in self._variables)
        for head, table in self._tables.items():
            term = self._heads[head]
            if not (isinstance(term, Call) and term.name.startswith("#")):
                for args, value in table.items():
                    named = (_named(arg, child.type) for arg, child in zip(args, term.children, strict=True))
                    yield term_text(term.with_children(tuple(named))), value, term.type
        for name in sorted(called(*self._terms) & self._shapes.keys()):
            shape = self._shapes[name]
            value = folded(self._without_functions(shape.body))
            has_rows = any(isinstance(term, Call) and term.name == name for term in self._heads.values())
            label = "any other " * has_rows + term_text(Call(name, args=shape.parameters))
            yield label, collected(value) if value.type.is_number else value, shape.body.type


def _has_value(closed: Term) -> bool:
    """A row at an undefined argument would leave every use of its table undefined, and so unchecked."""
    try:
        return bool(evaluate(defined(closed, convergence), {}))
    except (UndecidedError, UndefinedError):
        return False


def _named(value: Term, kind: Type) -> Term:
    return value if kind.is_number or kind == Type.BOOL else Var(f"{kind} {term_text(value)}")


def _whole_schedule(table: dict[tuple[Term, ...], Term]) -> dict[tuple[Term, ...], Term]:
    """What is missing from a total goes to its first part that is not listed."""
    splits: dict[tuple[int, int], dict[int, int]] = {}
    for args, value in table.items():
        numbers = [int(n.value) for n in (*args, value) if isinstance(n, Number)]
        if len(numbers) < 4 or numbers[1] > _MAX_PARTS:
            raise UnsupportedError("a schedule has no table here")
        if 1 <= numbers[0] <= numbers[1]:
            splits.setdefault((numbers[1], numbers[2]), {})[numbers[0]] = numbers[3]
    for (count, whole), parts in splits.items():
        missing = whole - sum(parts.values())
        if missing < 0 or (missing and len(parts) == count):
            raise UnsupportedError("a schedule does not add up")
        parts |= {min(set(range(1, count + 1)) - set(parts)): missing} if missing else {}
    return {
        tuple(map(as_term, (j, *key))): as_term(part)
        for key, parts in splits.items()
        for j, part in parts.items()
    }
