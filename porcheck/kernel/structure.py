"""The rules about hypotheses, variables and equality. They hold whatever the operators mean."""

from porcheck.kernel import terms
from porcheck.kernel.formulas import conjunction, equal, has_type, implies, inside
from porcheck.kernel.terms import Op, Over, Term, Var
from porcheck.kernel.theorem import RejectedError, Sequent, Theorem, hypotheses_of, require, rule


def _without(hypotheses: tuple[Term, ...], dropped: tuple[Term, ...]) -> list[Term]:
    gone = {term.nameless for term in dropped}
    return [term for term in hypotheses if term.nameless not in gone]


@rule
def assume(condition: Term) -> Sequent:
    """C |- C."""
    return Sequent((condition,), condition)


@rule
def cut(theorem: Theorem, lemmas: tuple[Theorem, ...]) -> Sequent:
    """Each hypothesis that a lemma concludes gives way to the hypotheses of the lemmas."""
    kept = _without(theorem.hypotheses, tuple(lemma.conclusion for lemma in lemmas))
    return Sequent((*kept, *hypotheses_of(lemmas)), theorem.conclusion)


@rule
def discharge(theorem: Theorem, conditions: tuple[Term, ...]) -> Sequent:
    """From H, A, B |- C to H |- A and B implies C."""
    return Sequent(
        _without(theorem.hypotheses, conditions), implies(conjunction(*conditions), theorem.conclusion)
    )


@rule
def instance(theorem: Theorem, value: Term) -> Sequent:
    """From |- all(C(v) for v in a..b) to a <= value, value <= b |- C(value).

    That the value is an integer, or a natural, is a hypothesis too if the variable needs it.
    """
    over = theorem.conclusion
    if not (isinstance(over, Over) and over.op == "all"):
        raise RejectedError("only `all` has instances")
    return Sequent(
        (*theorem.hypotheses, *has_type(value, over.var.type), *inside(over, value)), over.at(value)
    )


@rule
def generalize(goal: Over, var: Var, theorem: Theorem) -> Sequent:
    """From H, a <= var, var <= b |- C(var) to H |- all(C(v) for v in a..b).

    It fails if `var` is free in H or in the goal, or has a narrower type than v.
    """
    require(goal.op == "all" and goal.var.type.within(var.type), "the variable does not cover the range")
    require(theorem.conclusion.nameless == goal.at(var).nameless, "the theorem is not the goal's body")
    kept = _without(theorem.hypotheses, inside(goal, var))
    require(all(var not in term.free_variables for term in (*kept, goal)), "the variable is not arbitrary")
    return Sequent(kept, goal)


@rule
def substitute(theorem: Theorem, values: tuple[tuple[Var, Term], ...]) -> Sequent:
    """Free variables are replaced throughout. That each value has its variable's type is a hypothesis."""
    typing = [condition for var, value in values for condition in has_type(value, var.type)]
    *hypotheses, conclusion = (
        terms.substitute(term, dict(values)) for term in (*theorem.hypotheses, theorem.conclusion)
    )
    return Sequent((*hypotheses, *typing), conclusion)


@rule
def rewrite(template: Term, var: Var, equation: Theorem, theorem: Theorem) -> Sequent:
    """From |- a == b and |- T(a) to |- T(b), where `var` marks the places in the template T."""
    match equation.conclusion:
        case Op("==", (left, right)):
            before, after = (terms.substitute(template, {var: side}) for side in (left, right))
            require(before.nameless == theorem.conclusion.nameless, "the theorem does not fit the template")
            return Sequent(hypotheses_of((equation, theorem)), after)
    raise RejectedError("only an equation rewrites")


@rule
def congruence(term: Term, equations: tuple[Theorem, ...]) -> Sequent:
    """From each |- a == b to |- T == T with b for a, under binders too.

    An equation holds for all values of a variable only if no hypothesis has it, so T may bind no other.
    """
    values: dict[Term, Term] = {}
    for equation in equations:
        conclusion = equation.conclusion
        require(isinstance(conclusion, Op) and conclusion.op == "==", "only an equation rewrites")
        values[conclusion.children[0]] = conclusion.children[1]
    fixed = {var for hypothesis in hypotheses_of(equations) for var in hypothesis.free_variables}

    def rewritten(part: Term) -> Term:
        if part in values:
            return values[part]
        require(not (isinstance(part, Over) and part.var in fixed), "a bound variable is not arbitrary")
        return terms.map_children(part, rewritten)

    return Sequent(hypotheses_of(equations), equal(term, rewritten(term)))


@rule
def hole(tactic: str, hypotheses: tuple[Term, ...], conclusion: Term) -> Sequent:
    """Anything at all, on the word of a tactic. Every theorem that rests on it names that tactic."""
    return Sequent(hypotheses, conclusion, (tactic,))
