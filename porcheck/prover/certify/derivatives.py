"""Theorems that a term is continuous on a range, and that it has a given derivative."""

from collections.abc import Callable

from porcheck.kernel import formulas
from porcheck.kernel.derivatives import continuity, differentiate
from porcheck.kernel.operators import Type
from porcheck.kernel.structure import assume, generalize, rewrite
from porcheck.kernel.terms import Over, Term, Var, substitute
from porcheck.kernel.theorem import Theorem
from porcheck.prover.certify.context import Context
from porcheck.prover.derived import follows, implication, unused


def fresh_variable(context: Context, var: Var, *terms: Term) -> Var:
    """A real one, new to the context and the terms."""
    return unused(Var(var.name, Type.REAL), *context.hypotheses, *terms)


def generalized(var: Var, low: Term, high: Term, theorem: Theorem) -> Theorem:
    """`throughout` the open range, from a theorem that assumes of `var` only low < var and var < high."""
    goal = formulas.throughout(var, low, high, theorem.conclusion)
    assert isinstance(goal, Over)
    ends = formulas.strictly_between(low, var, high)
    return generalize(goal, var, follows(goal.body, implication(theorem, ends)))


def throughout(
    context: Context, var: Var, low: Term, high: Term, prove: Callable[[Context, Var], Theorem]
) -> Theorem:
    """`prove` gets a fresh variable named after `var`, and the context that has it inside the open range."""
    t = fresh_variable(context, var, low, high)
    inner = context.knowing(*map(assume, formulas.strictly_between(low, t, high)))
    return generalized(t, low, high, inner.settled(prove(inner, t)))


def has_derivative(context: Context, var: Var, function: Term, slope: Term) -> Theorem:
    """derivative(function for var in var..slope), where the context shows that the function is smooth."""
    found = context.settled(differentiate(var, function))
    assert isinstance(found.conclusion, Over)
    mark = unused(Var("mark", Type.REAL), function, var)
    same = context.equal(found.conclusion.high, slope)
    return rewrite(Over("derivative", var, var, mark, function), mark, same, found)


def has_derivative_between(context: Context, over: Over, slope: Term) -> Theorem:
    """The body of any binder over a real variable has that slope, throughout its open range."""

    def at(inner: Context, t: Var) -> Theorem:
        return has_derivative(inner, t, over.at(t), substitute(slope, {over.var: t}))

    return throughout(context, fresh_variable(context, over.var, over), over.low, over.high, at)


def is_continuous(context: Context, over: Over) -> Theorem:
    """The body of any binder over a real variable is continuous on its closed range."""
    found = continuity(Over("continuous", over.var, over.low, over.high, over.body))
    inside = [h for h in found.hypotheses if isinstance(h, Over) and h.op == "all"]

    def defined(inner: Context, t: Var) -> Theorem:
        body = inside[0].at(t)
        return inner.prove(body.children[1] if formulas.strictly_between(over.low, t, over.high) else body)

    t = fresh_variable(context, over.var, over)
    return context.settled(found, *(throughout(context, t, over.low, over.high, defined) for _ in inside))
