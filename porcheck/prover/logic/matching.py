"""Chooses the instances of universal statements, by matching their terms against those of a goal.

Any instance is true, so a poor choice can lose a proof but never make a wrong one.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice, product

from porcheck.kernel.operators import Type
from porcheck.kernel.smtlib import symbol_of
from porcheck.kernel.terms import FALSE, TRUE, ZERO, Op, Over, Role, Term, Var, substitute, subterms
from porcheck.language.linear import collected, folded, slope_and_rest
from porcheck.meaning.goals import Universal
from porcheck.prover.logic.monomials import monomials

_MAX_CANDIDATES = 12
_MAX_INSTANCES = 100


class GroundTerms:
    """The subterms of some formulas in which no variable is bound, in order of appearance."""

    def __init__(self) -> None:
        self.terms: dict[Term, None] = {}
        self._by_symbol: dict[Hashable, list[Term]] = defaultdict(list)

    def add(self, term: Term, bound: frozenset[Var] = frozenset()) -> None:
        if not bound.intersection(term.free_variables):
            if term in self.terms:
                return
            self.terms[term] = None
            bound = frozenset()
            if symbol := symbol_of(term):
                self._by_symbol[symbol].append(term)
        for child in term.children:
            self.add(child, bound | {term.var} if isinstance(term, Over) and child is term.body else bound)

    def like(self, pattern: Term) -> list[Term]:
        return self._by_symbol.get(symbol_of(pattern), [])

    def instances(self, universal: Universal, wide: bool) -> Iterator[tuple[Term, ...]]:
        if universal.trigger:
            for term in list(self.like(universal.trigger)):
                if values := _matched(universal.variables, universal.trigger, term):
                    yield values
                elif not universal.variables:
                    yield ()
                else:  # Its indices cannot be solved for, but another value of the fact may give them away.
                    plain = (
                        p
                        for p in subterms(universal.formula)
                        if p.children == universal.variables and symbol_of(p)
                    )
                    yield from (other.children for pattern in plain for other in list(self.like(pattern)))
            return
        options = [
            self.candidates(var, universal.formula, universal.variables) for var in universal.variables
        ]
        if wide or not all(options):
            options = [
                (found + self._others(var, found))[:_MAX_CANDIDATES] if wide or not found else found
                for var, found in zip(universal.variables, options, strict=True)
            ]
        yield from islice(product(*options), _MAX_INSTANCES)

    def candidates(self, var: Var, body: Term, unknown: Iterable[Var] = ()) -> list[Term]:
        return self.all_candidates(var, body, unknown)[:_MAX_CANDIDATES]

    def all_candidates(self, var: Var, body: Term, unknown: Iterable[Var]) -> list[Term]:
        """The values of `var` at which some application in `body` becomes one that is already there."""
        open_variables = {*unknown, *(part.var for part in subterms(body) if isinstance(part, Over))} - {var}
        found: dict[Term, None] = {}
        for pattern in subterms(body):
            for position, argument in enumerate(pattern.children if symbol_of(pattern) else ()):
                if var in argument.free_variables and not open_variables.intersection(
                    argument.free_variables
                ):
                    solved = (_solved(var, argument, term.children[position]) for term in self.like(pattern))
                    found.update(dict.fromkeys(filter(None, solved)))
        return list(found)

    def _others(self, var: Var, found: list[Term]) -> list[Term]:
        if var.type == Type.BOOL:
            return [TRUE, FALSE]
        named = (t for t in self.terms if not var.type.is_number or isinstance(t, Var))
        others = [t for t in named if _fits(t, var) and t not in found]
        return others or ([] if found else [Var(f"#any {var.type}", var.type, Role.FREE)])


def _fits(value: Term, var: Var) -> bool:
    return value.type.within(Type.INT if var.type == Type.NAT else var.type)


def _solved(var: Var, pattern: Term, target: Term) -> Term | None:
    """A value of `var` that is likely to make `pattern` equal `target`."""
    if isinstance(pattern, Op) and pattern.op == "nat":
        pattern = pattern.args[0]
    value = target
    if pattern.type.is_number and (line := slope_and_rest(pattern, var)):
        value = collected((target - line[1]) / line[0])
        if var.type.is_integer and not value.type.is_integer:
            value = Op("floor", (value,))
    return value if _fits(value, var) else None


def _has_shape(pattern: Term, term: Term, variables: tuple[Var, ...], values: dict[Var, Term]) -> bool:
    """As written, with no arithmetic. It fills in `values`."""
    if isinstance(pattern, Var) and pattern in variables:
        return _fits(term, pattern) and values.setdefault(pattern, term) == term
    pairs = zip(pattern.children, term.children, strict=False)
    is_alike = len(pattern.children) == len(term.children) and pattern.with_children(term.children) == term
    return is_alike and all(_has_shape(mine, theirs, variables, values) for mine, theirs in pairs)


def _by_coefficients(variables: tuple[Var, ...], pattern: Term, target: Term) -> dict[Var, Term]:
    """As `n*t - n + i` matches `(u - 1)*n + j`: each variable of an index has its own factor."""
    others = {*target.free_variables} - {*pattern.free_variables}
    wanted, found = (
        monomials(term, lambda part: not {*variables, *others}.isdisjoint(part.free_variables))
        for term in (pattern, target)
    )
    by_factor = {weight: monomial[0] for monomial, weight in found.items() if len(monomial) == 1}
    pairs = ((var, by_factor.get(wanted.get((var,), ZERO))) for var in variables)
    values = {var: value for var, value in pairs if value and _fits(value, var)}
    return values if len(values) == len(variables) else {}


def _matched(variables: tuple[Var, ...], trigger: Term, term: Term) -> tuple[Term, ...]:
    values: dict[Var, Term] = {}
    pairs = list(zip(trigger.children, term.children, strict=True))
    if (
        len(variables) > len(pairs)
        and _has_shape(folded(trigger), term, variables, values)
        and len(values) == len(variables)
    ):
        return tuple(values[var] for var in variables)
    values = _by_coefficients(variables, *pairs[0]) if len(variables) > len(pairs) == 1 else {}
    for _ in variables:
        for pattern, target in pairs:
            left = [var for var in variables if var in pattern.free_variables and var not in values]
            if len(left) == 1 and (value := _solved(left[0], substitute(pattern, values), target)):
                values[left[0]] = value
    return tuple(values[var] for var in variables) if len(values) == len(variables) else ()
