"""The rule `logic`: what follows by truth tables alone, found without a solver."""

from collections.abc import Hashable, Iterable

from porcheck.kernel.operators import Type
from porcheck.kernel.terms import Op, Term, Truth
from porcheck.kernel.theorem import Sequent, Theorem, hypotheses_of, require, rule

_MAX_BRANCHES = 20_000
Clause = tuple[int, ...]  # numbered propositions, one of which holds; a negative one stands for its negation


@rule
def logic(goal: Term, premises: tuple[Theorem, ...]) -> Sequent:
    """The goal holds on each row of the truth table on which the premises do.

    Of numbers it knows only that just one of a < b, a == b and b < a holds.
    """
    clauses = _Clauses()
    wanted = [*(clauses.number(p.conclusion.nameless) for p in premises), -clauses.number(goal.nameless)]
    require(not _can_hold([*clauses.found, *((number,) for number in wanted)]), "it is not a tautology")
    return Sequent(hypotheses_of(premises), goal)


class _Clauses:
    """Gives each condition a number, with clauses that tie it to the numbers of its parts. 1 is true."""

    def __init__(self) -> None:
        self.found: list[Clause] = [(1,)]
        self._numbers: dict[Hashable, int] = {}
        self._count = 1

    def number(self, term: Term) -> int:
        if term not in self._numbers:
            self._numbers[term] = self._translated(term)
        return self._numbers[term]

    def _translated(self, term: Term) -> int:
        match term:
            case Truth(value):
                return 1 if value else -1
            case Op("not", (inner,)):
                return -self.number(inner)
            case Op("and", args):
                return self._all(map(self.number, args))
            case Op("or", args):
                return -self._all(-self.number(arg) for arg in args)
            case Op("implies", (condition, conclusion)):
                return -self._all((self.number(condition), -self.number(conclusion)))
            case Op("ite", args):
                return self._choice(*map(self.number, args))
            case Op("<", (left, right)) | Op(">", (right, left)):
                return self._less(left, right)
            case Op(">=", (left, right)) | Op("<=", (right, left)):
                return -self._less(left, right)
            case Op("==" | "!=" as op, (left, right)):
                return self._equal(left, right) * (1 if op == "==" else -1)
        return self._new()

    def _new(self) -> int:
        self._count += 1
        return self._count

    def _all(self, numbers: Iterable[int]) -> int:
        parts, whole = list(numbers), self._new()
        self.found += [(whole, *(-part for part in parts)), *((-whole, part) for part in parts)]
        return whole

    def _choice(self, condition: int, then: int, otherwise: int) -> int:
        return self._all((-self._all((condition, -then)), -self._all((-condition, -otherwise))))

    def _less(self, left: Term, right: Term) -> int:
        if left == right:
            return -1
        if (left, right) not in self._numbers:
            below, above = self._numbers[left, right], self._numbers[right, left] = self._new(), self._new()
            self.found.append((-below, -above))
        return self._numbers[left, right]

    def _equal(self, left: Term, right: Term) -> int:
        if left.type.is_number:
            return self._all((-self._less(left, right), -self._less(right, left)))
        if left.type == Type.BOOL:
            return self._choice(self.number(left), self.number(right), -self.number(right))
        return 1 if left == right else self._numbers.setdefault(frozenset((left, right)), self._new())


def _can_hold(clauses: list[Clause]) -> bool:
    """Davis, Putnam, Logemann and Loveland's search. Giving up counts as yes."""
    branches = [clauses]
    for _ in range(_MAX_BRANCHES):
        if not branches:
            return False
        left = _propagated(branches.pop())
        if left == []:
            return True
        if left is not None:
            chosen = min(left, key=len)[0]
            branches += [[*left, (chosen,)], [*left, (-chosen,)]]
    return True


def _propagated(clauses: list[Clause]) -> list[Clause] | None:
    """What remains once each clause of one member is taken as true; None if that is contradictory."""
    while true := {clause[0] for clause in clauses if len(clause) == 1}:
        if any(-number in true for number in true):
            return None
        clauses = [
            tuple([n for n in clause if -n not in true]) for clause in clauses if true.isdisjoint(clause)
        ]
        if () in clauses:
            return None
    return clauses
