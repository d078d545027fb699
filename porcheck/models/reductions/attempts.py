"""The sizes and the functions at which a reduction is tried for substance."""

from collections.abc import Iterator
from itertools import islice

from porcheck.kernel.terms import Call, Item, Over, Role, Term, Var, as_term, subterms
from porcheck.meaning.objectives import coordinates
from porcheck.meaning.setting import Setting
from porcheck.models.reductions.definitions import recursive_functions, with_definitions
from porcheck.models.reductions.substance import Substance, substance
from porcheck.models.small_models import small_models
from porcheck.prover.logic.background import bearing_on
from porcheck.prover.logic.decide import Question
from porcheck.prover.proof import NoProof
from porcheck.prover.prove import Prover

_SMALL_SIZE, _LONG_RANGE, _LARGE_SIZE = 2, 16, 10**6
_LEAST_TRIED = 2
_DEFINITIONS_TRIED = 4


def attempts(
    setting: Setting, wishes: tuple[Term, ...], possible: NoProof | None, session: Prover
) -> Iterator[Substance]:
    """At the sizes for which z3 found the needs `possible` or, before it is asked, at the usual ones."""
    suggested = possible.model.exact_values(setting.sizes) if possible is not None and possible.model else {}
    for meaning in _meanings(setting, session):
        tried = []
        for sizes in _usual_sizes(setting, meaning) if possible is None else [suggested]:
            if sizes not in tried:
                tried.append(sizes)
                yield substance(setting, sizes, wishes, meaning)


def _conditions(setting: Setting) -> tuple[Term, ...]:
    met = (part.met for part in coordinates(setting.idle))
    return (*setting.in_class, *setting.regime, *setting.learners, *met)


def _meanings(setting: Setting, session: Prover) -> Iterator[Prover]:
    """A function needs a formula if it is recursive, and may need one if it is applied to a threshold."""
    calls = [part for part in subterms(*_conditions(setting)) if isinstance(part, Call)]
    recursive = {c.name for c in calls} & recursive_functions(bearing_on(calls, session.catalog), session)
    if not recursive:
        yield session
    of_thresholds = {call.name for call in calls if _uses_a_threshold(call)} & {*session.catalog.functions}
    if names := recursive | of_thresholds:
        yield from islice(with_definitions(names, session), _DEFINITIONS_TRIED)


def _uses_a_threshold(term: Term) -> bool:
    return any(isinstance(part, Var | Item) and part.role == Role.THRESHOLD for part in subterms(term))


def _usual_sizes(setting: Setting, session: Prover) -> Iterator[dict[Term, Term]]:
    """With numbers for the sizes, sums and ranges are written out, and z3 finds a point far more easily."""
    yield dict.fromkeys(setting.sizes, as_term(_SMALL_SIZE))
    if not setting.sizes:
        return
    # A size that ends no range can be left to the search, as a real parameter is.
    ranges = (part for part in subterms(*_conditions(setting)) if isinstance(part, Over))
    ends = {var for over in ranges for var in (over.high - over.low).free_variables}
    lengths = tuple(size for size in setting.sizes if size in ends)
    if lengths:
        question = Question(setting.given, (), session.catalog, session.budget)
        yield from (m.exact_values(lengths) for m in islice(small_models(question, lengths), _LEAST_TRIED))
    else:
        yield {}
    yield {size: as_term(_LONG_RANGE if size in ends else _LARGE_SIZE) for size in setting.sizes}
