"""Shows that a reduction says something at some values of its parameters.

A threshold of B is trivial exactly if each coordinate is at least the supremum of its objective at budget 0.
So no image is trivial if, in all of A's regime, some coordinate is below a value that its objective takes.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from porcheck.kernel.formulas import at_most, equal, negation
from porcheck.kernel.terms import FALSE, INF, TRUE, Number, Role, Term, Var, as_term
from porcheck.meaning.goals import Goal
from porcheck.meaning.objectives import Coordinate, coordinates
from porcheck.meaning.setting import Setting
from porcheck.models.reductions.examples import example
from porcheck.models.reductions.probes import Probe, at_point, extreme, is_steady
from porcheck.models.reductions.suprema import heights
from porcheck.prover.logic.atoms import at_values, atoms, pinned
from porcheck.prover.logic.decide import Question
from porcheck.prover.prove import Prover

_MEMBERS_AT_EACH_END = 4


@dataclass(frozen=True)
class Substance:
    """If it is not `shown`, `suspect` may describe the thresholds of A that spoil the values tried."""

    shown: bool = False
    suspect: tuple[Term, ...] = ()

    def probe(self, session: Prover) -> Probe:
        """One such threshold, if it can be found."""
        if not self.suspect:
            return {}
        from porcheck.models.points.refuter import Effort, Refuter

        goal = Goal(tuple(at_point(condition, {}, Role.THRESHOLD) for condition in self.suspect), FALSE)
        refuter = Refuter(Prover(session.catalog, session.budget), ())
        found = next(refuter.hints(goal, Effort.WIDE), None)
        values = found.values if found else {}
        return {var.name: value for var, value in values.items() if var.role == Role.THRESHOLD}


def substance(
    setting: Setting, sizes: Mapping[Term, Term], wishes: tuple[Term, ...], session: Prover
) -> Substance:
    """Tries one point with these `sizes`. The `wishes` only guide its choice."""
    members = list(_members(setting, sizes))
    values = _values(setting, sizes, members, wishes, session)
    if values is None:
        return Substance()
    known, trivial = (pinned(pinned(terms, sizes), values) for terms in (setting.given, setting.regime))
    in_class = pinned(pinned(setting.in_class, sizes), values)
    runs = Question(in_class, setting.idle.facts(), session.catalog, session.budget)
    for member in members:
        for height in _heights(_member_at(member, values), runs):
            trivial += (at_most(height, at_values(member.threshold, values)),)
            if height == INF or session.prove(Goal((*known, *trivial), FALSE)):
                return Substance(shown=True)
    return Substance(suspect=(*known, *trivial))


def _member_at(part: Coordinate, values: Mapping[Term, Term]) -> Coordinate:
    """The values must include the index, if there is one."""
    return Coordinate(at_values(part.term, values), at_values(part.threshold, values), None)


def _members(setting: Setting, sizes: Mapping[Term, Term]) -> Iterator[Coordinate]:
    """B's coordinates at budget 0, one index at a time."""
    for part in coordinates(setting.idle):
        if not part.range:
            yield _member_at(part, sizes)
            continue
        low, high = (at_values(end, sizes) for end in (part.range.low, part.range.high))
        if isinstance(low, Number) and isinstance(high, Number):
            indices = range(int(low.value), int(high.value) + 1)
            for index in dict.fromkeys((*indices[:_MEMBERS_AT_EACH_END], *indices[-_MEMBERS_AT_EACH_END:])):
                yield _member_at(part, {**sizes, part.range.var: as_term(index)})


def _values(
    setting: Setting,
    sizes: Mapping[Term, Term],
    members: list[Coordinate],
    wishes: tuple[Term, ...],
    session: Prover,
) -> dict[Term, Term] | None:
    """Parameters and constants at which B's class, A's regime and A's learner class each have a member."""
    conditions = pinned((*setting.in_class, *setting.regime, *setting.learners), sizes)
    used = atoms(*conditions, *(term for part in members for term in (part.term, part.threshold)))
    steady = [atom for atom in used if is_steady(atom) and atom not in sizes]
    # Naming an atom brings in the assumptions about it.
    named = (equal(Var(f"#steady {number}", atom.type), atom) for number, atom in enumerate(steady))
    question = Question((*conditions, *named), (), session.catalog, session.budget)
    wished = question.also(*(at_values(wish, sizes) for wish in wishes))
    found = (example(wished) if steady else None) or example(question)
    return found.values(steady) if found else None


def _heights(part: Coordinate, runs: Question) -> Iterator[Term]:
    """A run with an empty mean misses every threshold."""
    has_value = at_values(part.has_no_empty_mean, {})
    if has_value != TRUE and example(runs.also(negation(has_value))):
        yield INF
    ceiling = extreme(part.term, largest=True)
    yield from heights(runs, part.term, ceiling and at_values(ceiling, {}))
