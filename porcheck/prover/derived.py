"""Rules that the kernel need not have, since they are a few of its own in a row."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from porcheck.kernel import axioms
from porcheck.kernel.formulas import conjunction, disjunction, equal, inside, negation
from porcheck.kernel.notation import read
from porcheck.kernel.propositions import logic
from porcheck.kernel.smt import Strategy, smt
from porcheck.kernel.structure import assume, cut, discharge, generalize, rewrite, substitute
from porcheck.kernel.terms import FALSE, Operand, Over, Term, Var, as_term
from porcheck.kernel.theorem import Theorem

Body = tuple[Var, Term]  # a function of one variable


def axiom(name: str, /, **values: Operand | Body) -> Theorem:
    """Its premises are the hypotheses."""
    terms = tuple((key, as_term(value)) for key, value in values.items() if not isinstance(value, tuple))
    bodies = tuple((key, value[:1], value[1]) for key, value in values.items() if isinstance(value, tuple))
    return axioms.axiom(name, terms, bodies)


def lemma(*statement: str, **values: Operand) -> Theorem:
    """Like an axiom, but written on the spot, and proved of its variables by the solver."""
    general = _solved(statement)
    variables = {var for text in statement for var in read(text).free_variables}
    return substitute(general, tuple((v, as_term(values[v.name])) for v in sorted(variables, key=repr)))


@cache
def _solved(statement: tuple[str, ...]) -> Theorem:
    *premises, conclusion = map(read, statement)
    return smt(conclusion, tuple(map(assume, premises)), Strategy.CORE)


def follows(goal: Term, *premises: Theorem) -> Theorem:
    """By truth tables."""
    return next((p for p in premises if p.conclusion == goal), None) or logic(goal, premises)


def halves(theorem: Theorem) -> list[Theorem]:
    """The parts of a conjunction."""
    return [logic(part, (theorem,)) for part in theorem.conclusion.children]


def using(theorem: Theorem, *lemmas: Theorem) -> Theorem:
    """Without the hypotheses that the lemmas prove."""
    needed = {hypothesis.nameless for hypothesis in theorem.hypotheses}
    useful = tuple(
        dict.fromkeys(one for one in lemmas if one.conclusion.nameless in needed and one.rule != "assume")
    )
    return cut(theorem, useful) if useful else theorem


def implication(theorem: Theorem, conditions: Iterable[Term] | None = None) -> Theorem:
    """With these hypotheses, or all of them, moved into the conclusion."""
    own = {hypothesis.nameless for hypothesis in theorem.hypotheses}
    moved = theorem.hypotheses if conditions is None else tuple(c for c in conditions if c.nameless in own)
    return discharge(theorem, moved) if moved else theorem


def by_cases(goal: Term, cases: Mapping[Term, Theorem], *premises: Theorem) -> Theorem:
    """Each theorem gives the goal under its condition, and by truth tables one of the conditions holds."""
    return follows(goal, *(implication(theorem, [case]) for case, theorem in cases.items()), *premises)


def by_contradiction(goal: Term, contrary: Term, *clashing: Theorem) -> Theorem:
    """The theorems cannot all hold, and may assume `contrary`, which is the negation of the goal."""
    return follows(goal, *(implication(theorem, [contrary]) for theorem in clashing))


def symmetric(equation: Theorem) -> Theorem:
    return follows(equal(*equation.conclusion.children[::-1]), equation)


def transitive(first: Theorem, second: Theorem) -> Theorem:
    """From a == b and b == c."""
    left = first.conclusion.children[0]
    var = unused(Var("v", left.type), left)
    return rewrite(equal(left, var), var, second, first)


def unused(var: Var, *terms: Term) -> Var:
    taken = {v.name for term in terms for v in term.free_variables}
    while var.name in taken:
        var = replace(var, name=var.name + "'")
    return var


def exception(over: Over, var: Var) -> Term:
    """That `var` is a member at which an `all` fails, if there is one. `without_names` removes it again."""
    return disjunction(over, conjunction(*inside(over, var), negation(over.at(var))))


def without_names(theorem: Theorem, names: Sequence[tuple[Over, Var]]) -> Theorem:
    """Removes the hypotheses made by `exception`. Each variable must be new to those before it."""
    for over, var in reversed(names):
        named, goal = exception(over, var), theorem.conclusion
        if named.nameless in {hypothesis.nameless for hypothesis in theorem.hypotheses}:
            contrary, given = negation(goal), discharge(theorem, (named,))
            ends = map(assume, inside(over, var))
            whole = generalize(over, var, logic(over.at(var), (given, assume(contrary), *ends)))
            # Where the `all` holds, any value will do for the name.
            absurd = logic(FALSE, (given, whole, assume(contrary)))
            theorem = by_contradiction(goal, contrary, absurd)
    return theorem
