"""The answer of `bounds`."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from porcheck.check.algebra import constant
from porcheck.kernel.terms import Number
from porcheck.language.paradigms import Use
from porcheck.language.printer import assignment_text, use_text
from porcheck.language.term_printer import term_text
from porcheck.language.theory import Catalog
from porcheck.preorder.contradictions import Contradiction
from porcheck.preorder.differences import paradigm_at
from porcheck.preorder.numbers import Figures, unset_names
from porcheck.preorder.points import Point
from porcheck.preorder.transport import CarriedBound
from porcheck.render.phrases import (
    condition_texts,
    conditions_text,
    embedding_text,
    map_text,
    provisos,
    types_text,
)
from porcheck.render.preorder.parts import (
    Json,
    chain_json,
    fields,
    indented,
    left_out_json,
    link_lines,
    with_left_out,
)
from porcheck.render.quotients import gathered
from porcheck.verdicts import Verdict


def embedded_class(bound: CarriedBound, catalog: Catalog) -> str:
    """The environments on which the bound is known to hold."""
    chain = bound.chain
    if bound.side == "upper" or not chain.links:
        return f"all environments of {use_text(bound.paradigm)}"
    source = paradigm_at(catalog, chain.reduced)
    where = f" with {conditions_text(source.require)}" if source.require else ""
    unknowns = ", ".join(source.unknowns) or "the environment"
    return f"{embedding_text(chain)}, for {unknowns} of {use_text(chain.reduced)}{where}"


def inequality_text(bound: CarriedBound) -> str:
    budget = bound.budget if isinstance(bound, Figures) else None
    value = term_text(gathered(bound.value)) if budget is None else budget
    return f"N* {'>=' if bound.side == 'lower' else '<='} {value}"


def _chosen(bound: CarriedBound) -> dict[str, str]:
    chosen = bound.chosen if isinstance(bound, Figures) else ()
    # A number prints as a decimal if it has one.
    return {var.name: term_text(Number(constant(value) or Fraction(0))) for var, value in chosen}


def bound_lines(bound: CarriedBound, catalog: Catalog) -> Iterator[str]:
    cite = f": {bound.bound.cite}" if bound.bound.cite else ""
    looser = ", and at any looser threshold" if bound.side == "upper" and bound.regime else ""
    yield from fields(
        **{"for any": types_text(bound.free)},
        choosing=", ".join(f"{name} = {value}" for name, value in _chosen(bound).items()),
        given=conditions_text(bound.given),
        within=conditions_text(bound.regime) + looser,
        on=embedded_class(bound, catalog),
        assumes=", ".join(sorted(bound.assumes)),
        cites=bound.bound.name + cite,
    )
    yield from link_lines(bound.chain)
    for other in bound.alternatives:
        how = f"by {', '.join(other.chain.names)}" if other.chain.links else "as cited"
        free = [f"for any {types_text(other.free)}"] if other.free else []
        yield from fields(also=", ".join([inequality_text(other), how, *free, *provisos(other.given, ())]))


def bounds_json(
    paradigm: Use,
    bounds: Sequence[CarriedBound],
    clashes: Sequence[Contradiction],
    catalog: Catalog,
    left_out: Sequence[Verdict],
    timed_out: bool,
    point: Point | None,
) -> Json:
    def one(bound: CarriedBound) -> Json:
        return {
            **chain_json(bound.chain),
            "bound": bound.bound.name,
            "value": term_text(bound.value),
            "given": condition_texts(bound.given),
            "regime": condition_texts(bound.regime),
            "for_any": {var.name: var.type.value for var in bound.free},
            "class": embedded_class(bound, catalog),
            "assumes": sorted(bound.assumes),
            "cite": bound.bound.cite,
            "budget": bound.budget if isinstance(bound, Figures) else None,
            "chosen": _chosen(bound),
            "alternatives": list(map(one, bound.alternatives)),
        }

    return {
        "paradigm": use_text(paradigm),
        "at": list(map(assignment_text, point.written if point else ())),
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
        "left_out": left_out_json(left_out),
        "timed_out": timed_out,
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
    paradigm: Use,
    bounds: Sequence[CarriedBound],
    clashes: Sequence[Contradiction],
    catalog: Catalog,
    left_out: Sequence[Verdict],
    timed_out: bool,
    point: Point | None,
) -> str:
    nothing = "Time ran out before any bound was carried to" if timed_out else "No cited bound reaches"
    opening = "Bounds on N*, the least budget that succeeds in" if bounds else nothing
    where = f" at {map_text(point.written)}" if point else ""
    lines = [f"{opening} {use_text(paradigm)}{where}."]
    for bound in bounds:
        lines += [
            "",
            f"{bound.side}: {inequality_text(bound)}",
            *indented(bound_lines(bound, catalog)),
        ]
    if point and (unset := sorted({name for bound in bounds for name in unset_names(bound)})):
        lines += ["", f"For more numbers, give --at a value for {', '.join(unset)}."]
    for clash in clashes:
        lines += ["", f"contradiction: {contradiction_text(clash)}."]
    if timed_out and bounds:
        lines += ["", "Time ran out, so a bound or a contradiction may be missing; try a larger --timeout."]
    return with_left_out(lines, left_out)
