"""How chains, conditions and obstructions are put into words, the same in every output."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate

from porcheck.check.algebra import Map, fresh, variables_of
from porcheck.check.chains import Chain, Link
from porcheck.kernel.formulas import conjunction
from porcheck.kernel.operators import COMPARISONS
from porcheck.kernel.terms import DELTA, Op, Term, Var, substitute
from porcheck.language.complexity import Separation
from porcheck.language.paradigms import Assignment, Use
from porcheck.language.printer import assignment_text, range_text, use_text
from porcheck.language.term_printer import term_text, terms_text
from porcheck.preorder.graph import Barrier

UNBROKEN = "\0"  # stands for a space at which a line must not break


def unbroken_in_brackets(text: str) -> str:
    depths = accumulate((c in "([") - (c in ")]") for c in text)
    return "".join(UNBROKEN if c == " " and depth > 0 else c for c, depth in zip(text, depths, strict=True))


def condition_texts(conditions: Iterable[Term]) -> list[str]:
    """Neighbours such as `0 < eps` and `eps < 1/2` are joined again."""
    groups: list[list[Term]] = []
    for term in conditions:
        if groups and _continues(groups[-1][-1], term):
            groups[-1].append(term)
        else:
            groups.append([term])
    return [term_text(conjunction(*group)) for group in groups]


def _continues(left: Term, right: Term) -> bool:
    if not (isinstance(left, Op) and isinstance(right, Op) and {left.op, right.op} <= set(COMPARISONS)):
        return False
    rising = left.op[0] == right.op[0] == "<"
    return rising and left.args[1] == right.args[0] and bool(left.args[1].free_variables)


def conditions_text(conditions: Iterable[Term]) -> str:
    return ", ".join(condition_texts(conditions))


def types_text(variables: Iterable[Var]) -> str:
    return ", ".join(f"{var.name}: {var.type}" for var in variables)


def map_text(assignments: Iterable[Assignment]) -> str:
    return ", ".join(map(assignment_text, assignments))


def embedding_text(chain: Chain) -> str:
    runs = " and ".join(map(range_text, chain.runs))
    return map_text(chain.embed) + f" in each run {runs}" * bool(runs)


def relation_text(reduced: Use, solver: Use) -> str:
    return f"{use_text(reduced)} <= {use_text(solver)}"


def overhead_text(overhead: tuple[Term, Term]) -> str:
    return f"({terms_text(overhead)})"


@dataclass(frozen=True)
class Maps:
    """A chain's terms that may mention the solver's delta, which is renamed if that name is taken."""

    threshold: Map
    confidence: Term | None
    within: tuple[Term, ...]

    @staticmethod
    def of(chain: Chain) -> "Maps":
        others = (*chain.parameters, *variables_of(*(image.value for image in chain.threshold)))
        name = {DELTA: fresh(DELTA, {var.name for var in others if var != DELTA})}
        return Maps(
            tuple(replace(image, value=substitute(image.value, name)) for image in chain.threshold),
            chain.confidence and substitute(chain.confidence, name),
            tuple(substitute(term, name) for term in chain.within),
        )


def payment(chain: Chain) -> list[str]:
    """What a chain does to the failure probability, if anything."""
    if confidence := Maps.of(chain).confidence:
        return [f"confidence {term_text(confidence)}"]
    return ["in expectation"] if chain.pays else []


def link_text(link: Link) -> str:
    call = use_text(Use(link.reduction.name, link.arguments))
    head = f"{call}: {relation_text(link.reduced, link.solver)} at {overhead_text(link.overhead)}"
    return ", ".join([head, *payment(Chain(link.reduced, link.solver, (link,)))])


def provisos(given: Iterable[Term], assumes: Iterable[str], narrowed: Iterable[Var] = ()) -> list[str]:
    """`with ...`, `given ...` and `assuming ...`, each if there is any."""
    parts = {
        "with": types_text(narrowed),
        "given": conditions_text(given),
        "assuming": ", ".join(sorted(assumes)),
    }
    return [f"{word} {text}" for word, text in parts.items() if text]


def chain_text(chain: Chain) -> str:
    """The whole statement, in one line."""
    head = f"{relation_text(chain.reduced, chain.solver)} at {overhead_text(chain.overhead)}"
    given = (*chain.given, *Maps.of(chain).within)
    return ", ".join([head, *payment(chain), *provisos(given, chain.assumes, chain.narrowed)])


def barrier_scope(barrier: Barrier) -> list[str]:
    """What exactly is ruled out."""
    if isinstance(barrier, Separation):
        uniform = f"not at one overhead for all {barrier.parameters[0].name}"
        return [uniform, f"at delta = {term_text(barrier.delta)}", *provisos(barrier.given, ())]
    where = f"{use_text(barrier.world)}, delta = {term_text(barrier.delta)}"
    return [f"not at {overhead_text(barrier.overhead)} in {where}"]


def barrier_text(barrier: Barrier) -> str:
    relation = relation_text(barrier.reduced, barrier.solver)
    limit = [] if isinstance(barrier, Separation) else ["by an embedding that stays in that world"]
    scope = [*barrier_scope(barrier), *limit, "unless it pays in confidence"]
    return f"{barrier.name}: {relation} {', '.join(scope)}"
