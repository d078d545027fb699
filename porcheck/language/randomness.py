"""Random variables. Each is a function of `OUTCOME`, which is free in every term that holds one."""

from porcheck.kernel.formulas import equal, ite
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import INF, ONE, Op, Over, Role, Term, Var, as_term, subterms
from porcheck.language.errors import InputError

OUTCOME = Var("#outcome", Type.OUTCOME, Role.BOUND)
PLACE = Var("#place", Type.INT, Role.BOUND)  # among the arguments of `independent`


def is_random(term: Term) -> bool:
    return any(var.type == Type.OUTCOME for var in term.free_variables)


def over_outcomes(op: str, body: Term) -> Over:
    return Over(op, OUTCOME, -INF, INF, body, span=body.span)


def expect(value: Term) -> Term:
    return over_outcomes("expect", value)


def variance(value: Term) -> Term:
    return expect((value - expect(value)) ** 2)


def probability(event: Term) -> Term:
    return expect(Op("ite", (event, ONE, as_term(0))))


def independent(*variables: Term) -> Term:
    member = variables[-1]
    for place in range(len(variables) - 1, 0, -1):
        member = ite(equal(PLACE, place), variables[place - 1], member)
    return Over("independent", PLACE, ONE, as_term(len(variables)), over_outcomes("random", member))


def surely(condition: Term) -> Term:
    """At every outcome. Dropping a null event changes no expectation, so a given may be read so."""
    return over_outcomes("all", condition) if is_random(condition) else condition


def almost_surely(condition: Term) -> Term:
    return equal(probability(Op("not", (condition,))), 0) if is_random(condition) else condition


def check_randomness(term: Term, is_given: bool) -> None:
    """Refuses random vectors, random ranges, and `independent` where it is not simply granted."""
    for part in subterms(term):
        if part.type == Type.VECTOR and is_random(part):
            raise InputError("a vector cannot be random", part.span)
        if isinstance(part, Over) and (is_random(part.low) or is_random(part.high)):
            raise InputError("the end of a range cannot be random", part.span)
    _check_independence(term, is_given)


def _check_independence(term: Term, is_granted: bool) -> None:
    op = term.op if isinstance(term, Op | Over) else ""
    if op == "independent" and not is_granted:
        raise InputError("`independent` can only be a given, alone or under `all` or `and`", term.span)
    for child in term.children:
        _check_independence(child, is_granted and op in ("all", "and"))
