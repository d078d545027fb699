"""A first try at a goal about runs that is rich in ranges. z3 gets far less, and so seldom loses its way.

Conditions with logs give way to the signs that they imply.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations

from porcheck.kernel.formulas import at_most, conjuncts, equal, less
from porcheck.kernel.structure import substitute
from porcheck.kernel.terms import Op, Over, StepValue, Term, Var, map_children, subterms
from porcheck.kernel.theorem import Theorem
from porcheck.meaning.goals import Goal
from porcheck.prover.logic.blind_spots import has_transcendental, is_transcendental
from porcheck.prover.logic.closed_sums import is_finite_sum
from porcheck.prover.logic.reasons import Known, assumed, by_axiom, implied, without
from porcheck.prover.proof import NoProof, Proof

Decide = Callable[[Goal], Proof | NoProof]
_RICH = ("min", "max", "argmin")


def is_rich(goal: Goal) -> bool:
    parts = list(subterms(*goal.hypotheses, goal.conclusion))
    if not any(isinstance(part, StepValue) for part in parts):
        return False
    ranges = {p.nameless: p for p in parts if isinstance(p, Over)}.values()
    has_logs = has_transcendental(*goal.hypotheses) and (
        bool(ranges) or not has_transcendental(goal.conclusion)
    )
    is_open = any(over.op in _RICH or not over.var.type.is_number for over in ranges)
    return has_logs or is_open or sum(map(is_finite_sum, ranges)) > 2


def sums_products(goal: Goal) -> bool:
    """Whether the conclusion adds up products of a run's values, on whose lemmas z3 is slow."""
    inside = subterms(
        *(part.body for part in subterms(goal.conclusion) if isinstance(part, Over) and is_finite_sum(part))
    )
    products = (part for part in inside if isinstance(part, Op) and part.op == "*")
    return any(not any(map(is_constant, part.args)) for part in products)


def is_constant(term: Term) -> bool:
    return not any(isinstance(part, StepValue | Over) for part in subterms(term))


def _is_hard(term: Term) -> bool:
    return is_transcendental(term) or (isinstance(term, Op) and term.op == "sqrt")


class Plainer:
    """`goal` has a variable for each root, log or the like of constants. Only signs are known of the rest."""

    def __init__(self, goal: Goal, decide: Decide) -> None:
        known = [implied(part, assumed(whole)) for whole in goal.hypotheses for part in conjuncts(whole)]
        constants = [fact for fact in known if is_constant(fact.formula)]
        self._names: dict[Term, Var] = {}
        self._free = {var for term in (*goal.hypotheses, goal.conclusion) for var in term.free_variables}
        for term in (goal.conclusion, *(fact.formula for fact in known if fact not in constants)):
            self._plain(term, may_name=True)
        hard = [f for f in constants if any(map(_is_hard, subterms(self._plain(f.formula))))]
        powers = (p for p in subterms(*(f.formula for f in hard)) if isinstance(p, Op) and p.op == "exp")
        constants += [by_axiom("exp_tangent", x=power.args[0]) for power in powers]
        self._known, given = [f for f in known if f not in hard], tuple(f.formula for f in constants)
        numbers = dict.fromkeys(v for fact in hard for v in fact.formula.free_variables if v.type.is_number)
        signs = [at_most(1, var) if var.type.is_integer else less(0, var) for var in numbers]
        for sign in (*signs, *(at_most(0, term) for term in self._names), *self._multiples()):
            is_new = not any(sign.children in (f.children, f.children[::-1]) for f in given)
            if is_new and isinstance(proof := decide(Goal(given, sign)), Proof):
                self._known.append(Known(sign, partial(_theorem, proof, constants)))
        hypotheses = tuple(self._plain(fact.formula) for fact in self._known)
        self.goal = replace(goal, hypotheses=hypotheses, conclusion=self._plain(goal.conclusion))

    def _multiples(self) -> Iterator[Term]:
        """Guesses that one root is T times another, as the margins of a total and of a mean are."""
        roots = [term for term in self._names if isinstance(term, Op) and term.op == "sqrt"]
        for total, mean in permutations(roots, 2):
            divisors = (part.args[1] for part in subterms(mean) if isinstance(part, Op) and part.op == "/")
            sizes = dict.fromkeys(v for term in divisors for v in term.free_variables if v.type.is_integer)
            yield from (equal(total, size * mean) for size in sizes if size in total.free_variables)

    def _plain(self, term: Term, may_name: bool = False) -> Term:
        if may_name and _is_hard(term) and is_constant(term) and self._free.issuperset(term.free_variables):
            self._names.setdefault(term, Var(f"#constant {len(self._names)}", term.type))
        return self._names.get(term) or map_children(term, lambda child: self._plain(child, may_name))

    def restored(self, theorem: Theorem) -> Theorem:
        values = tuple((var, term) for term, var in self._names.items())
        return without(substitute(theorem, values) if values else theorem, self._known)


def _theorem(proof: Proof, known: list[Known]) -> Theorem:
    return without(proof.theorem, known)
