"""`compare`, `bounds`, `diagram` and `explain`. Each checks the declarations that it needs, and no others."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from porcheck.api.declarations import ParadigmLike
from porcheck.api.terms import Assignments, TermLike, listed, to_assignments, to_conditions, to_name, to_use
from porcheck.api.theories import TheoryLike, as_theory
from porcheck.api.to_sympy import to_sympy
from porcheck.check.conditions import Conditions, spelled_out
from porcheck.check.processes import StoppedError, stages_within, within
from porcheck.check.selection import Selection, select
from porcheck.check.settings import Settings
from porcheck.check.theory import check_selections
from porcheck.language.complexity import Bound
from porcheck.language.errors import InputError
from porcheck.language.hiding_errors import check_hiding
from porcheck.language.loader import is_bundled
from porcheck.language.paradigms import Paradigm, Use
from porcheck.language.printer import use_text
from porcheck.language.reductions import Reduction
from porcheck.language.resolve import hiders, resolve, with_bundled_names_hidden
from porcheck.language.term_printer import terms_text
from porcheck.language.theory import Catalog, Checkable, Theory, key_of
from porcheck.preorder import comparison, hasse
from porcheck.preorder.contradictions import Contradiction, contradictions
from porcheck.preorder.graph import Barrier, Preorder, left_out, reductions_between
from porcheck.preorder.numbers import Figures, bounds_at
from porcheck.preorder.points import Point, resolve_point
from porcheck.preorder.questions import resolve_question
from porcheck.preorder.transport import CarriedBound, carried_bounds
from porcheck.render.diagrams.formats import Fit, format_of, rendered
from porcheck.render.explain.documents import Document, latex_document, latex_fragment, plain_text
from porcheck.render.explain.proofs import explanation
from porcheck.render.json_form import JSON_FORMAT
from porcheck.render.preorder.bounds import bounds_json, bounds_text
from porcheck.render.preorder.comparisons import comparison_json, comparison_text
from porcheck.render.terminal import holes_text
from porcheck.runtime.budget import DEFAULT_SECONDS
from porcheck.runtime.files import write_whole
from porcheck.verdicts import Status, Verdict

# Given the number of declarations, it yields a function to call with each verdict.
Progress = Callable[[int], AbstractContextManager[Callable[[object], None] | None]]
_Answer = TypeVar("_Answer")
_BOXES_FOR_A_STAGE = 25
_TIME_LIMITS = 4  # for each stage of an answer; the search for a reduction takes three


@dataclass(frozen=True, repr=False)
class _Result:
    _text: str
    _keys: dict[str, Any]

    def to_json(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return {"format": JSON_FORMAT, **self._keys}

    def __repr__(self) -> str:
        return self._text

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._keys:
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        return self._keys[name]

    def __dir__(self) -> list[str]:
        return ["to_json", *self._keys]


class Comparison(_Result):
    """Each key of the JSON is an attribute. It is truthy only if the relation is "reduces"."""

    def __bool__(self) -> bool:
        return bool(self.relation == "reduces")


@dataclass(frozen=True, repr=False)
class Bounds(_Result):
    """Each key of the JSON is an attribute: `paradigm`, `lower`, `upper`, `contradictions` and so on.

    At a point, each bound's `value` and what was `chosen` are sympy expressions.
    """

    _at_a_point: tuple[CarriedBound, ...] = ()

    def __getattr__(self, name: str) -> Any:
        found = super().__getattr__(name)
        sided = [bound for bound in self._at_a_point if bound.side == name]
        return list(map(_with_sympy, found, sided)) if sided else found


def _with_sympy(keys: dict[str, Any], bound: CarriedBound) -> dict[str, Any]:
    chosen = bound.chosen if isinstance(bound, Figures) else ()
    return {
        **keys,
        "value": to_sympy(bound.value),
        "chosen": {var.name: to_sympy(value) for var, value in chosen},
        "alternatives": list(map(_with_sympy, keys["alternatives"], bound.alternatives)),
    }


@dataclass(frozen=True, repr=False, eq=False)
class Diagram:
    """A Hasse diagram. A notebook shows it inline."""

    _preorder: Preorder
    _hasse: hasse.Hasse
    _title: str

    @property
    def left_out(self) -> tuple[Verdict, ...]:
        """The verdicts of the reductions and obstructions that are not drawn because they are not proved."""
        return self._preorder.left_out

    def render(
        self, extension: str, *, width: float | None = None, legend: bool = True, fragment: bool = False
    ) -> bytes:
        """The contents of a file of this kind: svg, png, pdf, dot, tex, mmd, html or json.

        `width` is the most that it may take, in points. A `fragment` is a tex file to input.
        """
        kind = format_of(f".{extension.lstrip('.')}")
        parts = kind, self._preorder, self._hasse, self._title, Fit(width, legend, fragment)
        if kind != "html":  # Only the page asks the prover anything more.
            return rendered(*parts)
        stages = max(1, len(self._hasse.nodes) / _BOXES_FOR_A_STAGE)
        return within(stages * _allowance(self._preorder.settings), rendered, *parts)

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        width: float | None = None,
        legend: bool = True,
        fragment: bool = False,
    ) -> None:
        """The file's extension gives the format."""
        write_whole(
            path, self.render(format_of(os.fspath(path)), width=width, legend=legend, fragment=fragment)
        )

    def _repr_svg_(self) -> str:
        return self.render("svg").decode()

    def __repr__(self) -> str:
        return f"<Diagram of {self._title}: {len(self._hasse.nodes)} nodes, {len(self._hasse.arrows)} edges>"


@dataclass(frozen=True)
class Inquiry:
    """What the functions below and the commands share."""

    catalog: Catalog
    title: str
    settings: Settings
    jobs: int | None
    progress: Progress
    written: dict[str, Reduction]

    @staticmethod
    def into(
        sources: Iterable[TheoryLike],
        settings: Settings,
        jobs: int | None = None,
        progress: Progress = lambda _: nullcontext(),
    ) -> "Inquiry":
        """What several of the theories declare alike counts once."""
        theories = [as_theory(source) for source in sources]
        closures = [[d for part in theory.closure() for d in part] for theory in theories]
        everything = closures[0]
        if len(theories) == 1:
            catalog = resolve(theories[0])
        else:
            # One that hides a bundled declaration stays apart from it, even if they read alike.
            hidden = {key for closure in closures for key in hiders(closure)}
            alike = ((d, key_of(d) in hidden and is_bundled(d.span)) for each in closures for d in each)
            everything = [d for d, _ in dict.fromkeys(alike)]
            check_hiding((part for theory in theories for part in theory.closure()), hiders(everything))
            catalog = resolve(Theory(tuple(everything)))
            own = {(type(d), d.name) for theory in theories for d in theory}
            catalog.own[:] = [d for d in catalog.own if (type(d), d.name) in own]
        title = ", ".join(Path(theory.file).stem or "a theory" for theory in theories)
        written = {d.name: d for d in with_bundled_names_hidden(everything) if isinstance(d, Reduction)}
        return Inquiry(catalog, title, settings, jobs, progress, written)

    def compare(self, reduced: ParadigmLike, solver: ParadigmLike, given: TermLike) -> Comparison:
        (below, above), conditions = self._asked(given, reduced, solver)
        names = [below.name], [above.name]
        reductions = (
            *reductions_between(self.catalog, *names),
            *reductions_between(self.catalog, *names[::-1]),
        )
        barriers = (
            statement
            for statement in self.catalog.statements.values()
            if isinstance(statement, Barrier) and ([statement.reduced.name], [statement.solver.name]) == names
        )
        posed = self._posed((*reductions, *barriers), (below, above), conditions)
        return _furthest(self.settings, _comparisons, posed)

    def bounds(self, paradigm: ParadigmLike, given: TermLike, at: Assignments = ()) -> Bounds:
        (use,), conditions = self._asked(given, paradigm)
        settings = to_assignments(at, "at")
        point = resolve_point(self.catalog, use, settings) if settings else None
        if point:
            use, conditions = point.paradigm, tuple(map(point.with_arguments, conditions))
        needed: list[Checkable] = []
        for bound in (s for s in self.catalog.statements.values() if isinstance(s, Bound)):
            ends = [bound.paradigm.name], [use.name]
            needed += reductions_between(self.catalog, *ends) if bound.lower else []
            needed += reductions_between(self.catalog, *ends[::-1]) if bound.upper else []
            needed.append(bound)
        return _furthest(
            self.settings, _bounds, replace(self._posed(needed, (use,), conditions), point=point)
        )

    def diagram(self, given: TermLike, around: str | Iterable[str] = ()) -> Diagram:
        _, conditions = self._asked(given)
        focus = [use.name for name in listed(around) for use in self._asked((), to_name(name, "around"))[0]]
        needed = [
            statement
            for statement in self.catalog.statements.values()
            if isinstance(statement, Bound)
            or (
                isinstance(statement, Reduction | Barrier)
                and (not focus or statement.reduced.name in focus or statement.solver.name in focus)
            )
        ]
        posed = self._posed(needed, (), conditions)
        own = focus or [paradigm.name for paradigm in self.catalog.own if isinstance(paradigm, Paradigm)]
        return within(_allowance(self.settings), _diagram, posed, own, self.title)

    def explain(self, name: str, latex: bool, fragment: bool = False) -> tuple[str, Status]:
        document, verdict = self.explanation(name)
        write = latex_fragment if fragment else latex_document if latex else plain_text
        return write(document), verdict.status

    def explanation(self, name: str) -> tuple[Document, Verdict]:
        (selection,) = select([self.catalog], [to_name(name)])
        # A paradigm and a statement may share a name, and the statement is then the one with a proof to read.
        declaration = min(selection.declarations, key=lambda found: isinstance(found, Paradigm))
        (verdict,) = self._checked([declaration])
        parts = declaration, verdict, self.catalog, self.written.get(declaration.name)
        return within(_allowance(self.settings), explanation, *parts), verdict

    def _asked(self, given: TermLike, *paradigms: ParadigmLike) -> tuple[tuple[Use, ...], Conditions]:
        return resolve_question(self.catalog, map(to_use, paradigms), to_conditions(given, "given"))

    def _checked(self, declarations: list[Checkable]) -> tuple[Verdict, ...]:
        with self.progress(len(declarations)) as advance:
            selection = Selection(self.catalog, tuple(declarations))
            return check_selections([selection], self.settings, self.jobs, advance).verdicts

    def _posed(self, statements: Iterable[Checkable], uses: tuple[Use, ...], given: Conditions) -> "_Posed":
        needed = [*{use.name: self.catalog.paradigms[use.name] for use in uses}.values()]
        verdicts = self._checked([*needed, *dict.fromkeys(statements)])
        for verdict in verdicts[: len(needed)]:
            if verdict.status == Status.REFUTED:
                why = verdict.witness.message if verdict.witness else verdict.reason
                raise InputError(f"{verdict.name} is not well formed: {why}", verdict.span)
        return _Posed(self.catalog, verdicts, self.settings, uses, given)


@dataclass(frozen=True)
class _Posed:
    """A question with the verdicts that it needs, ready to be answered in a child process."""

    catalog: Catalog
    verdicts: tuple[Verdict, ...]
    settings: Settings
    uses: tuple[Use, ...]
    given: Conditions
    point: Point | None = None

    def preorder(self) -> Preorder:
        """Refuses a question about nothing, of which anything could be proved."""
        preorder, uses = Preorder(self.catalog, self.verdicts, self.settings), self.uses
        reasoner = preorder.reasoner
        conditions = (*(term for use in uses for term in reasoner.exists(use)), *self.given)
        if conditions and reasoner.impossible(spelled_out(reasoner, conditions)):
            parts = [
                *(f"the givens of {use_text(use)}" for use in uses),
                *(["`given`"] if self.given else []),
            ]
            hint = "an argument must also be of its parameter's type" if any(use.args for use in uses) else ""
            raise InputError(f"nothing meets {' and '.join(parts)}", hint=hint)
        return preorder


def _allowance(settings: Settings) -> float:
    return _TIME_LIMITS * settings.timeout


def _furthest(settings: Settings, stages: Callable[[_Posed], Iterator[_Answer]], posed: _Posed) -> _Answer:
    """Each stage yields what to say if time runs out before the next. The first takes no work."""
    latest = next(stages(posed))
    with suppress(StoppedError):
        for latest in stages_within(_allowance(settings), stages, posed):  # noqa: B007
            pass
    return latest


def _with_holes(text: str, keys: dict[str, Any], holes: Sequence[str]) -> tuple[str, dict[str, Any]]:
    return f"{text}\n\nHoles: {holes_text(holes)}." if holes else text, {**keys, "holes": list(holes)}


def _comparisons(posed: _Posed) -> Iterator[Comparison]:
    def shown(answer: comparison.Answer, holes: Sequence[str] = ()) -> Comparison:
        return Comparison(*_with_holes(comparison_text(answer), comparison_json(answer), holes))

    below, above = posed.uses
    yield shown(comparison.Answer(below, above, (), timed_out=True, left_out=left_out(posed.verdicts)))
    preorder = posed.preorder()
    answer = comparison.compare(preorder, below, above, posed.given)
    if answer.chains:
        yield shown(replace(answer, timed_out=True), preorder.holes)
        answer = comparison.elaborated(preorder, answer)
    yield shown(answer, preorder.holes if answer.chains or answer.special_cases or answer.barriers else ())


def _bounds(posed: _Posed) -> Iterator[Bounds]:
    (use,) = posed.uses
    carried: list[CarriedBound] = []
    clashes: list[Contradiction] = []
    point = posed.point

    def shown(timed_out: bool) -> Bounds:
        parts = use, carried, clashes, posed.catalog, left_out(posed.verdicts), timed_out, point
        holes = preorder.holes if carried else ()
        text, keys = _with_holes(bounds_text(*parts), bounds_json(*parts), holes)
        return Bounds(text, keys, tuple(carried) if point else ())

    yield shown(timed_out=True)
    preorder = posed.preorder()
    found = bounds_at(preorder, point, posed.given) if point else carried_bounds(preorder, use, posed.given)
    for bound in found:
        carried.append(bound)
        yield shown(timed_out=True)
    for clash in contradictions(preorder.reasoner, carried):
        clashes.append(clash)
        yield shown(timed_out=True)
    yield shown(timed_out=False)


def _diagram(posed: _Posed, own: list[str], title: str) -> Diagram:
    preorder = posed.preorder()
    given = spelled_out(preorder.reasoner, posed.given)
    with preorder.side_cache.kept(f"the order of {title}, given {terms_text(given)}"):
        return Diagram(preorder, hasse.hasse(preorder, own, given), title)


def compare(
    theory: TheoryLike,
    reduced: ParadigmLike,
    solver: ParadigmLike,
    *,
    given: TermLike = (),
    timeout: float = DEFAULT_SECONDS,
    jobs: int | None = None,
    cache: bool = True,
) -> Comparison:
    """Whether `reduced <= solver`: by a chain of proved reductions, else by a reduction found by search.

    >>> answer = compare("canonical", "Sup", "Cont(3)")
    >>> answer.relation, answer.chain, answer.overhead
    ('reduces', ['sup_to_trans', 'trans_to_cont'], ['1', '0'])
    """
    return Inquiry.into([theory], Settings(timeout, cache=cache), jobs).compare(reduced, solver, given)


def bounds(
    theory: TheoryLike,
    paradigm: ParadigmLike,
    *,
    at: Assignments = (),
    given: TermLike = (),
    timeout: float = DEFAULT_SECONDS,
    jobs: int | None = None,
    cache: bool = True,
) -> Bounds:
    """The cited bounds that reach a paradigm along proved reductions, and any that contradict each other.

    `at` gives values to thresholds, delta, arguments and constants, as "eps = 0.01" or {"eps": 0.01}.
    """
    return Inquiry.into([theory], Settings(timeout, cache=cache), jobs).bounds(paradigm, given, at)


def diagram(
    theory: TheoryLike,
    *others: TheoryLike,
    given: TermLike = (),
    around: str | Iterable[str] = (),
    timeout: float = DEFAULT_SECONDS,
    jobs: int | None = None,
    cache: bool = True,
) -> Diagram:
    """The Hasse diagram of the proved reductions of some theories, their imports included.

    `around` names paradigms, and keeps only the reductions that have one of them at an end.
    """
    return Inquiry.into([theory, *others], Settings(timeout, cache=cache), jobs).diagram(given, around)


def explain(
    theory: TheoryLike,
    name: str,
    *,
    latex: bool = False,
    fragment: bool = False,
    timeout: float = DEFAULT_SECONDS,
    cache: bool = True,
) -> str:
    """A declaration's statement and proof for a reader without the tool, as text or a LaTeX document.

    A `fragment` is LaTeX to input.
    """
    return Inquiry.into([theory], Settings(timeout, cache=cache)).explain(name, latex, fragment)[0]
