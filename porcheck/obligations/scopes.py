"""Names used outside their scope. Each is its own evidence, and leaves its obligation nothing to prove."""

from collections.abc import Iterable, Iterator

from porcheck.kernel.terms import Field, Item, Role, Term, Var, subterms
from porcheck.language.paradigms import terms_of
from porcheck.language.reductions import Reduction
from porcheck.language.term_printer import term_text
from porcheck.verdicts import Witness

_WORDS = {
    Role.BUDGET: "the budget",
    Role.THRESHOLD: "the threshold",
    Role.UNKNOWN: "the environment's unknown",
}


def breaches(reduction: Reduction) -> dict[str, Witness]:
    """The first breach of each obligation that has one."""
    budget, threshold, unknown = Role.BUDGET, Role.THRESHOLD, Role.UNKNOWN
    cap = [reduction.budget] if reduction.budget else []
    found = {
        "embedding": _uses("the embedding", (a.value for a in reduction.embed), budget, threshold),
        "compiler.independence": _uses("the compiler", compiler_terms(reduction), unknown),
        "overhead": _uses("the overhead", reduction.overhead, budget, threshold, unknown)
        or _uses("the cap on the budget", cap, threshold, unknown),
        "threshold.regime": _uses(
            "the threshold map", (a.value for a in reduction.threshold), budget, unknown
        ),
    }
    return {obligation: witness for obligation, witness in found.items() if witness}


def compiler_terms(reduction: Reduction) -> Iterator[Term]:
    for handler in reduction.handlers:
        yield from (index for binding in handler.bindings for index in binding.indices or ())
        yield from (term for line in handler.privates for term in terms_of(line))
        yield from handler.fields.values()
        yield from (answer.value for answer in handler.answers)
    if reduction.output:
        yield reduction.output


def _uses(user: str, terms: Iterable[Term], *barred: Role) -> Witness | None:
    for term in subterms(*terms):
        if isinstance(term, Var | Item) and term.role in barred:
            message = f"{user} uses {_WORDS[term.role]} `{term.name}`"
        elif isinstance(term, Field) and not term.shown:
            message = f"{user} uses `{term_text(term)}`, which its step keeps hidden"
        else:
            continue
        return Witness(message, (("name", term.name),), span=term.span)
    return None
