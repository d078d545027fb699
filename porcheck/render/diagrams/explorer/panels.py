"""What the page says of each paradigm, reduction, obstruction and bound, as data for its script.

A panel has a title, a description and sections of entries. Its key is its address: `node:Sup`.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import Any

from porcheck.check.algebra import simplified
from porcheck.check.chains import Chain, Edge
from porcheck.kernel.located import Located
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import Call, Term, Var, subterms
from porcheck.language.complexity import Bound
from porcheck.language.descriptions import descriptions
from porcheck.language.paradigms import Use
from porcheck.language.printer import declaration_text, use_text
from porcheck.language.term_printer import term_text
from porcheck.language.theory import kind_of
from porcheck.preorder.contradictions import contradictions
from porcheck.preorder.graph import Barrier, Preorder
from porcheck.preorder.hasse import Hasse, Node
from porcheck.preorder.sources import source_text
from porcheck.preorder.transport import CarriedBound, carriers
from porcheck.render.phrases import Maps, barrier_text, chain_text, condition_texts, overhead_text
from porcheck.render.preorder.bounds import bound_lines, contradiction_text, inequality_text
from porcheck.render.terminal import printable
from porcheck.verdicts import Status

Json = dict[str, Any]
Links = Mapping[str, str]  # the key that a name leads to

# Each chain is settled by the prover. With more to join than this many for each second of the time limit,
# a page follows single edges only, and for bounds the short ways, which are far cheaper to settle.
MAX_PAIRS = 15
_PAIRS_FOR_A_BOUND, _SHORT_WAYS_FOR_A_PAIR = 2, 4

_NAME = re.compile(r"[\w']+")
_OVERHEADS = (
    "`B <= A at (a, b)` says that a solver for A with budget M gives one for B with budget a*M + b. "
    "So (1, 0) costs nothing more."
)
_LEAST_BUDGET = "N* is the least budget M with which some learner meets the objective in every environment"
_CHANCE = "with probability at least 1 - delta"
_NOT_ALL = "This map is large, so only the nearer bounds are carried here; `porcheck bounds` lists all."
_CITED = "Bounds are cited, not proved."


class Panels:
    def __init__(self, preorder: Preorder, hasse: Hasse) -> None:
        self._preorder, self._catalog, self._hasse = preorder, preorder.catalog, hasse
        catalog = preorder.catalog
        tables = (catalog.paradigms, catalog.statements, catalog.assumptions, catalog.functions)
        declared = [declaration for table in tables for declaration in table.values()]
        self._described = dict(zip((d.span for d in declared), descriptions(declared), strict=True))
        self._homes = {use: node for node in hasse.nodes for use in node.members}
        inner = (chain for node in hasse.nodes for chain in node.inner)
        self._edges = [*(arrow.chain for arrow in hasse.arrows), *inner, *hasse.implied]
        (paradigms, bounds), most = self._pairs(), MAX_PAIRS * preorder.settings.timeout
        self._goes_far = paradigms + _PAIRS_FOR_A_BOUND * bounds <= most
        self._takes_short_ways = bounds <= _SHORT_WAYS_FOR_A_PAIR * most
        self._chain_text = cache(chain_text)  # A chain stands in the panels of both its ends.

    def everything(self) -> dict[str, Json]:
        far = (chain for use in self._homes for chain in self._preorder.above(use, self._hasse.given))
        chains = list(far) if self._goes_far else self._edges
        return {
            "": self._overview(),
            **{f"node:{use.name}": self._paradigm(use, node, chains) for use, node in self._homes.items()},
            **{f"edge:{chain.names[0]}": self._reduction(chain) for chain in self._edges},
            **{f"edge:{barrier.name}": self._barrier(barrier) for barrier in self._hasse.barriers},
            **{f"bound:{bound.name}": self._citation(bound) for bound in self._citations()},
        }

    def _pairs(self) -> tuple[int, int]:
        """How many chains may join two paradigms, and how many a paradigm and a bound."""
        reaching = self._preorder.distances_to
        ends = (carrier.ends for use in self._homes for carrier in carriers(self._preorder, use, ()))
        bounds = sum(below in reaching(above) for below, above in ends)
        return sum(len(reaching(use.name)) - 1 for use in self._homes), bounds

    def _about(self, declaration: Located) -> str:
        return printable(self._described.get(declaration.span, ""))

    def _panel(self, title: str, declaration: Any, shape: str, *sections: Json | None) -> Json:
        return {
            "title": title,
            "kind": kind_of(declaration),
            "about": self._about(declaration),
            "shape": shape,
            "sections": [section for section in sections if section],
        }

    def _overview(self) -> Json:
        meanings = (
            "Harder paradigms are above. Click a box or a line, or search. Drag to pan, and scroll to zoom.",
            _OVERHEADS,
            f"{_LEAST_BUDGET}, {_CHANCE}.",
        )
        left_out = [_entry(f"{verdict.name}: {verdict.status}") for verdict in self._preorder.left_out]
        sections = (
            _section("Left out, as not proved", left_out) if left_out else None,
            _section("Paradigms", map(self._mention, sorted(self._homes, key=lambda use: use.name.lower()))),
        )
        return {"title": "Overview", "about": "\n\n".join(meanings), "sections": list(filter(None, sections))}

    def _mention(self, use: Use) -> Json:
        return _entry(use_text(use), _nodes(use), about=self._about(self._catalog.paradigms[use.name]))

    def _paradigm(self, use: Use, node: Node, chains: list[Chain]) -> Json:
        paradigm, name = self._catalog.paradigms[use.name], use.name
        above = [chain for chain in chains if chain.reduced.name == name != chain.solver.name]
        below = [chain for chain in chains if chain.solver.name == name != chain.reduced.name]
        listed = {chain.names for chain in (*above, *below)}
        others = [edge for edge in self._edges if name in _nodes(edge.reduced, edge.solver)]
        others = [edge for edge in others if edge.names not in listed]
        barriers = [
            _entry(barrier_text(barrier), {barrier.name: f"edge:{barrier.name}"}, about=self._about(barrier))
            for barrier in self._hasse.barriers
            if name in _nodes(barrier.reduced, barrier.solver)
        ]
        equivalent = [self._mention(other) for other in node.members if other != use]
        reach = "" if self._goes_far else ", by one edge"
        return self._panel(
            use_text(use),
            paradigm,
            f"node:{node.name}",
            _section("Definition", [_entry(code=declaration_text(replace(paradigm, parent=None)))]),
            _section("Equivalent", equivalent) if equivalent else None,
            _section(f"Above{reach}: at least as hard", self._chains(above, use), _OVERHEADS * bool(above)),
            _section(f"Below{reach}: no harder", self._chains(below, use), _OVERHEADS * (not above)),
            _section("Other reductions", self._chains(others, use)) if others else None,
            _section("Ruled out", barriers) if barriers else None,
            self._bounds(use),
        )

    def _chains(self, chains: list[Chain], here: Use) -> Iterator[Json]:
        for chain in sorted(chains, key=lambda chain: len(chain.links)):
            ends = _nodes(*(use for use in (chain.reduced, chain.solver) if use.name != here.name))
            about = self._about(chain.links[0].reduction) if len(chain.links) == 1 else ""
            by = _line(f"by {', '.join(chain.names)}" + f": {about}" * bool(about), _steps(chain))
            yield _entry(self._chain_text(chain), ends, details=[by])

    def _bounds(self, use: Use) -> Json:
        """A contradiction is shown where one of its two bounds is cited."""
        found = (
            carrier.carried(partial(self._may_follow, carrier.ends[1]))
            for carrier in carriers(self._preorder, use, self._hasse.given)
        )
        bounds = list(filter(None, found))
        lower, upper = ([bound for bound in bounds if bound.side == side] for side in ("lower", "upper"))
        clashes = (
            _entry(f"Contradiction: {contradiction_text(clash)}", _cited(*(bound.bound for bound in pair)))
            for pair in product(lower, upper)
            if any(bound.bound.paradigm.name == use.name for bound in pair)
            for clash in contradictions(self._preorder.reasoner, pair)
        )
        entries = [*clashes, *map(self._carried, bounds), *self._constants(b.value for b in bounds)]
        note = self._least_budget(use) * bool(bounds)
        return _section("Bounds", entries, note if self._goes_far else f"{note} {_NOT_ALL}")

    def _may_follow(self, goal: str, chain: Chain, edge: Edge) -> bool:
        """A short way has the fewest edges, and pays nothing in confidence."""
        if self._goes_far or not chain.links:
            return True
        distances = self._preorder.distances_to(goal)
        is_shortest = len(chain.links) + distances[edge.reduction.solver.name] < distances[chain.reduced.name]
        is_free = not (chain.pays or edge.link(edge.reduction.parameters).pays)
        return self._takes_short_ways and is_shortest and is_free

    def _least_budget(self, use: Use) -> str:
        how = "in expectation" if self._catalog.paradigms[use.name].is_expected else _CHANCE
        return f"{_LEAST_BUDGET}, {how}. {_CITED}"

    def _carried(self, bound: CarriedBound) -> Json:
        links = _cited(bound.bound)
        for way in bound.ways:
            links |= _nodes(*(use for link in way.chain.links for use in (link.reduced, link.solver)))
            links |= _steps(way.chain)
        lines = (
            _line(line, _cited(bound.bound) if line.startswith("cites:") else links)
            for line in bound_lines(bound, self._catalog)
        )
        return _entry(inequality_text(bound), details=lines)

    def _constants(self, terms: Iterable[Term]) -> Iterator[Json]:
        for name in sorted({part.name for part in subterms(*terms) if isinstance(part, Call)}):
            if (function := self._catalog.functions.get(name)) and (about := self._about(function)):
                yield _entry(about=f"`{name}`: {about}")

    def _citations(self) -> Iterator[Bound]:
        for name, statement in self._catalog.statements.items():
            verdict = self._preorder.verdict(name)
            if isinstance(statement, Bound) and verdict is not None and verdict.status == Status.ASSUMED:
                yield statement

    def _citation(self, bound: Bound) -> Json:
        use, sides = bound.paradigm, filter(None, (bound.lower, bound.upper))
        stated = _entry(f"On {use_text(use)}", _nodes(use), code=declaration_text(bound))
        shape = next((node.name for member, node in self._homes.items() if member.name == use.name), "")
        section = _section("Statement", [stated, *self._constants(sides)], self._least_budget(use))
        return self._panel(bound.name, bound, f"node:{shape}", section)

    def _reduction(self, chain: Chain) -> Json:
        (link,) = chain.links
        reduction, verdict = link.reduction, self._preorder.verdict(link.reduction.name)
        assert verdict
        remarks = [
            *_costs(chain),
            *(["Not drawn: other edges imply it."] if chain in self._hasse.implied else []),
            *verdict.warnings,
        ]
        statement = _entry(
            chain_text(chain), _nodes(chain.reduced, chain.solver), details=map(_line, remarks)
        )
        obligations = (
            _entry(f"{f.name}: {f.status}", details=map(_line, f.steps)) for f in verdict.obligations
        )
        box = next((node for node in self._hasse.nodes if chain in node.inner), None)
        return self._panel(
            reduction.name,
            reduction,
            f"node:{box.name}" if box else f"edge:{reduction.name}",
            _section("Statement", [statement, _entry(code=source_text(reduction, self._catalog))]),
            _section("Givens", map(_entry, condition_texts((*chain.given, *Maps.of(chain).within)))),
            self._assumptions(chain.assumes),
            _section("Obligations", obligations),
        )

    def _barrier(self, barrier: Barrier) -> Json:
        verdict = self._preorder.verdict(barrier.name)
        assert verdict
        stated = _entry(
            barrier_text(barrier), _nodes(barrier.reduced, barrier.solver), code=declaration_text(barrier)
        )
        return self._panel(
            barrier.name,
            barrier,
            f"edge:{barrier.name}",
            _section("Ruled out", [stated], _OVERHEADS),
            self._assumptions(verdict.assumes),
            _section("Proof", map(_entry, verdict.steps)),
        )

    def _assumptions(self, names: Iterable[str]) -> Json:
        stated = {
            n: self._catalog.assumptions.get(n) or self._catalog.statements.get(n) for n in sorted(names)
        }
        entries = (
            _entry(about=self._about(it), code=declaration_text(it)) if it else _entry(name)
            for name, it in stated.items()
        )
        return _section("Assumptions", entries)


def _costs(chain: Chain) -> Iterator[str]:
    """One reduction's overhead and confidence, in words."""
    (link,), (factor, extra) = chain.links, chain.overhead
    reduced, solver = use_text(chain.reduced), use_text(chain.solver)
    budget = "the same budget" if chain.exact else f"budget {term_text(_budget(factor, extra))}"
    yield (
        f"The overhead {overhead_text(chain.overhead)} says that a solver for {solver} with budget M "
        f"gives one for {reduced} with {budget}."
    )
    if confidence := Maps.of(chain).confidence:
        fails = (
            "" if link.expected[1] else ", if the solver that it calls fails with probability at most delta"
        )
        yield f"It pays in confidence: it fails with probability at most {term_text(confidence)}{fails}."
    elif chain.pays:
        yield "It pays in confidence: what the solver meets with high probability, it meets in expectation."


def _budget(factor: Term, extra: Term) -> Term:
    return simplified(factor * Var("M", Type.NAT) + extra)


def _nodes(*uses: Use) -> dict[str, str]:
    return {use.name: f"node:{use.name}" for use in uses}


def _steps(chain: Chain) -> dict[str, str]:
    return {name: f"edge:{name}" for name in chain.names}


def _cited(*bounds: Bound) -> dict[str, str]:
    return {bound.name: f"bound:{bound.name}" for bound in bounds}


def _line(text: str, links: Links | None = None) -> list[Any]:
    """Pieces of text, in which the first use of each linked name is a pair of the name and its key."""
    waiting, start, pieces = dict(links or {}), 0, list[Any]()
    for name in _NAME.finditer(text):
        if name[0] in waiting:
            pieces += printable(text[start : name.start()]), [name[0], waiting.pop(name[0])]
            start = name.end()
    return list(filter(None, (*pieces, printable(text[start:]))))


def _entry(
    text: str = "",
    links: Links | None = None,
    about: str = "",
    code: str = "",
    details: Iterable[list[Any]] = (),
) -> Json:
    parts = {"line": _line(text, links), "about": about, "details": list(details), "code": code}
    return {name: part for name, part in parts.items() if part}


def _section(heading: str, entries: Iterable[Json], note: str = "") -> Json:
    return {"heading": heading, "note": note.strip(), "entries": list(entries)}
