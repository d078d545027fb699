"""Comparisons and carried bounds, as text and as JSON. Every key is always present."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import indent
from typing import Any

from porcheck.model.declarations import Separation
from porcheck.model.paradigms import Assignment, Use
from porcheck.model.theory import Catalog, kind_of
from porcheck.model.verdicts import Verdict
from porcheck.preorder.chains import Chain
from porcheck.preorder.comparison import Answer, Equivalence
from porcheck.preorder.contradictions import Contradiction
from porcheck.preorder.differences import paradigm_at
from porcheck.preorder.graph import Barrier, Preorder
from porcheck.preorder.search import Attempt
from porcheck.preorder.transport import CarriedBound
from porcheck.render.phrases import (
    barrier_text,
    chain_text,
    condition_texts,
    conditions_text,
    link_text,
    map_text,
    overhead_text,
    provisos,
    relation_text,
    types_text,
)
from porcheck.render.terminal import printable
from porcheck.syntax.printer import assignment_text, use_text
from porcheck.syntax.term_printer import term_text

Json = dict[str, Any]


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (indent(line, "  ") for line in lines)


def _fields(**texts: str) -> Iterator[str]:
    return (f"{name + ':':<11}{text}" for name, text in texts.items() if text)


def _map_json(assignments: Iterable[Assignment]) -> list[str]:
    return list(map(assignment_text, assignments))


def _left_out_json(verdicts: Iterable[Verdict]) -> dict[str, str]:
    return {verdict.name: verdict.status.value for verdict in verdicts}


def left_out_text(verdicts: Iterable[Verdict]) -> str:
    return "Left out: " + ", ".join(f"{verdict.name} ({verdict.status})" for verdict in verdicts)


def _with_left_out(lines: list[str], verdicts: Sequence[Verdict]) -> str:
    return printable("\n".join([*lines, "", left_out_text(verdicts)] if verdicts else lines))


# Chains


def chain_json(chain: Chain) -> Json:
    links = [
        {
            "name": link.reduction.name,
            "arguments": list(map(term_text, link.arguments)),
            "reduced": use_text(link.reduced),
            "solver": use_text(link.solver),
            "overhead": list(map(term_text, link.overhead)),
        }
        for link in chain.links
    ]
    return {
        "reduced": use_text(chain.reduced),
        "solver": use_text(chain.solver),
        "variables": {var.name: var.type.value for var in chain.parameters},
        "overhead": list(map(term_text, chain.overhead)),
        "given": condition_texts(chain.given),
        "assumes": sorted(chain.assumes),
        "chain": list(chain.names),
        "links": links,
        "embed": _map_json(chain.embed),
        "threshold": _map_json(chain.threshold),
        "warnings": list(chain.warnings),
    }


def barrier_json(barrier: Barrier) -> Json:
    scope: Json = {"world": None, "overhead": None, "uniform_in": None, "given": []}
    if isinstance(barrier, Separation):
        scope |= {"uniform_in": barrier.parameters[0].name, "given": condition_texts(barrier.given)}
    else:
        scope |= {"world": use_text(barrier.world), "overhead": list(map(term_text, barrier.overhead))}
    return {
        "kind": kind_of(barrier),
        "name": barrier.name,
        "reduced": use_text(barrier.reduced),
        "solver": use_text(barrier.solver),
        "delta": term_text(barrier.delta),
        **scope,
    }


def _link_lines(chain: Chain) -> Iterator[str]:
    yield from (f"{number}. {link_text(link)}" for number, link in enumerate(chain.links, 1))
    yield from (f"warning: {warning}" for warning in chain.warnings)


# Comparisons


def comparison_json(answer: Answer) -> Json:
    best, *others = answer.chains or (Chain(answer.reduced, answer.solver, given=answer.given),)
    nearest, equivalence = answer.nearest, answer.equivalence
    return {
        "relation": "reduces" if answer.chains else "open",
        **chain_json(best),
        **({} if answer.chains else {"overhead": None}),
        "found": answer.found,
        "source": answer.source and answer.source.text,
        "alternatives": list(map(chain_json, others)),
        "equivalence": equivalence and _equivalence_json(equivalence),
        "special_cases": list(map(chain_json, answer.special_cases)),
        "differences": [vars(difference) for difference in answer.differences],
        "nearest": nearest and _attempt_json(nearest),
        "timed_out": answer.timed_out,
        "obstructions": list(map(barrier_json, answer.barriers)),
        "left_out": _left_out_json(answer.left_out),
    }


def _equivalence_json(equivalence: Equivalence) -> Json:
    return {
        "kind": "exact" if equivalence.exact else "affine",
        "given": condition_texts(equivalence.given),
        "assumes": sorted(equivalence.assumes),
        "converse": chain_json(equivalence.converse),
        "source": equivalence.found and equivalence.found.text,
    }


def _attempt_json(attempt: Attempt) -> Json:
    return {
        "obligation": attempt.obligation,
        "status": attempt.status.value,
        "reason": attempt.reason,
        "source": attempt.source.text if attempt.source else None,
    }


def comparison_text(answer: Answer) -> str:
    lines = [*(_reduces(answer) if answer.chains else _open(answer))]
    if answer.special_cases:
        lines += ["", "Special cases:"]
        for chain in answer.special_cases:
            lines += _indented([chain_text(chain), *_indented(_link_lines(chain))])
    if answer.barriers:
        lines += [
            "",
            "Ruled out, each only as far as it says:",
            *_indented(map(barrier_text, answer.barriers)),
        ]
    return _with_left_out(lines, answer.left_out)


def _reduces(answer: Answer) -> Iterator[str]:
    best, *others = answer.chains
    kind = "exact" if best.exact else "affine"
    yield f"reduces: {relation_text(best.reduced, best.solver)} at {overhead_text(best.overhead)}, {kind}"
    yield from _indented(
        _fields(
            given=conditions_text(best.given),
            assumes=", ".join(sorted(best.assumes)),
            embed=map_text(best.embed),
            threshold=map_text(best.threshold),
        )
    )
    if answer.found:
        yield from _indented(f"warning: {warning}" for warning in best.warnings)
    else:
        yield from _indented(_link_lines(best) if best.links else ["The two are the same paradigm."])
    if answer.source:
        how = "No chain gives it, but this reduction is" if answer.found else "As one reduction, which is"
        yield from ("", f"{how} proved:", "", answer.source.text)
    if others:
        yield from ("", "Other chains, each cheaper in one respect or under other conditions:")
    for chain in others:
        yield from _indented([chain_text(chain), *_indented(_link_lines(chain))])
    if equivalence := answer.equivalence:
        kind = "exactly equivalent" if equivalence.exact else "equivalent up to an affine overhead"
        yield from (
            "",
            ", ".join([f"They are {kind}", *provisos(equivalence.given, equivalence.assumes)]) + ":",
        )
        yield from (
            ("", equivalence.found.text)
            if equivalence.found
            else _indented(_link_lines(equivalence.converse))
        )


def _open(answer: Answer) -> Iterator[str]:
    yield f"open: no reduction {relation_text(answer.reduced, answer.solver)} was found. One may still exist."
    yield from _indented(_fields(given=conditions_text(answer.given)))
    if answer.timed_out:
        yield "  The search ran out of time; a larger --timeout lets it try more."
    names = [use_text(use) + ":" for use in (answer.reduced, answer.solver)]
    width = max(map(len, names)) + 1
    for difference in answer.differences:
        yield from ("", f"The {difference.component} differs:".replace("learners differs", "learners differ"))
        for name, text in zip(names, (difference.reduced, difference.solver), strict=True):
            yield f"  {name:<{width}}" + text.replace("\n", "\n" + " " * (width + 2))
    if nearest := answer.nearest:
        yield from ("", f"The nearest attempt stops at {nearest.obligation} ({nearest.status}):")
        yield f"  {nearest.reason}"
        yield from ("", *_indented([nearest.source.text])) if nearest.source else ()


# Bounds


def embedded_class(bound: CarriedBound, catalog: Catalog) -> str:
    """The environments on which the bound is known to hold."""
    chain = bound.chain
    if bound.side == "upper" or not chain.links:
        return f"all environments of {use_text(bound.paradigm)}"
    source = paradigm_at(catalog, chain.reduced)
    where = f" with {conditions_text(source.require)}" if source.require else ""
    unknowns = ", ".join(source.unknowns) or "the environment"
    return f"{map_text(chain.embed)}, for {unknowns} of {use_text(chain.reduced)}{where}"


def inequality_text(bound: CarriedBound) -> str:
    return f"N* {'>=' if bound.side == 'lower' else '<='} {term_text(bound.value)}"


def bound_lines(bound: CarriedBound, catalog: Catalog) -> Iterator[str]:
    cite = f": {bound.bound.cite}" if bound.bound.cite else ""
    looser = ", and at any looser threshold" if bound.side == "upper" else ""
    yield from _fields(
        **{"for any": types_text(bound.free)},
        given=conditions_text(bound.given),
        within=conditions_text(bound.regime) + looser,
        on=embedded_class(bound, catalog),
        assumes=", ".join(sorted(bound.assumes)),
        cites=bound.bound.name + cite,
    )
    yield from _link_lines(bound.chain)


def bounds_json(
    paradigm: Use, bounds: Sequence[CarriedBound], clashes: Sequence[Contradiction], preorder: Preorder
) -> Json:
    def one(bound: CarriedBound) -> Json:
        return {
            **chain_json(bound.chain),
            "bound": bound.bound.name,
            "value": term_text(bound.value),
            "given": condition_texts(bound.given),
            "regime": condition_texts(bound.regime),
            "for_any": {var.name: var.type.value for var in bound.free},
            "class": embedded_class(bound, preorder.catalog),
            "assumes": sorted(bound.assumes),
            "cite": bound.bound.cite,
        }

    return {
        "paradigm": use_text(paradigm),
        **{side: [one(bound) for bound in bounds if bound.side == side] for side in ("lower", "upper")},
        "contradictions": [
            {
                "lower": clash.lower.bound.name,
                "upper": clash.upper.bound.name,
                "at": {name: term_text(value) for name, value in clash.point},
                "growing": clash.growing and clash.growing.name,
                "given": condition_texts(clash.given),
                "assumes": sorted(clash.assumes),
                "message": contradiction_text(clash),
            }
            for clash in clashes
        ],
        "left_out": _left_out_json(preorder.left_out),
    }


def contradiction_text(clash: Contradiction) -> str:
    low, high = map(term_text, clash.values)
    point = ", ".join(f"{name} = {term_text(value)}" for name, value in clash.point)
    parts = [
        f"{clash.lower.bound.name} gives N* >= {low}",
        f"which exceeds the N* <= {high} of {clash.upper.bound.name}",
        *([f"at {point}"] if point else []),
        *([f"for all large {clash.growing.name}"] if clash.growing else []),
        *provisos(clash.given, clash.assumes),
    ]
    return ", ".join(parts)


def bounds_text(
    paradigm: Use, bounds: Sequence[CarriedBound], clashes: Sequence[Contradiction], preorder: Preorder
) -> str:
    opening = "Bounds on N*, the least budget that succeeds in" if bounds else "No cited bound reaches"
    lines = [f"{opening} {use_text(paradigm)}."]
    for bound in bounds:
        lines += [
            "",
            f"{bound.side}: {inequality_text(bound)}",
            *_indented(bound_lines(bound, preorder.catalog)),
        ]
    for clash in clashes:
        lines += ["", f"contradiction: {contradiction_text(clash)}."]
    return _with_left_out(lines, preorder.left_out)
