"""The answer of `compare`."""

from collections.abc import Iterator

from porcheck.check.chains import Chain
from porcheck.language.printer import use_text
from porcheck.language.term_printer import term_text
from porcheck.preorder.comparison import Answer, Equivalence
from porcheck.preorder.search import Attempt
from porcheck.render.phrases import (
    Maps,
    barrier_text,
    chain_text,
    condition_texts,
    conditions_text,
    embedding_text,
    map_text,
    overhead_text,
    provisos,
    relation_text,
    types_text,
)
from porcheck.render.preorder.parts import (
    Json,
    barrier_json,
    chain_json,
    fields,
    indented,
    left_out_json,
    link_lines,
    with_left_out,
)

_EQUIVALENT = {
    "exact": "They are exactly equivalent",
    "affine": "They are equivalent up to an affine overhead",
    "confidence": "They reduce to each other, though not at the same delta throughout",
}


def comparison_json(answer: Answer) -> Json:
    best, *others = answer.chains or (Chain(answer.reduced, answer.solver, given=answer.given),)
    nearest, equivalence = answer.nearest, answer.equivalence
    return {
        "relation": "reduces" if answer.chains else "open",
        **chain_json(best),
        **({} if answer.chains else {"overhead": None}),
        "found": answer.found,
        "source": answer.source and answer.source.text,
        "unflattened": answer.unflattened,
        "alternatives": list(map(chain_json, others)),
        "equivalence": equivalence and _equivalence_json(equivalence),
        "special_cases": list(map(chain_json, answer.special_cases)),
        "differences": [vars(difference) for difference in answer.differences],
        "nearest": nearest and _attempt_json(nearest),
        "timed_out": answer.timed_out,
        "obstructions": list(map(barrier_json, answer.barriers)),
        "left_out": left_out_json(answer.left_out),
    }


def _equivalence_json(equivalence: Equivalence) -> Json:
    return {
        "kind": equivalence.kind,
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
            lines += indented([chain_text(chain), *indented(link_lines(chain))])
    if answer.barriers:
        lines += [
            "",
            "Ruled out, each only as far as it says:",
            *indented(map(barrier_text, answer.barriers)),
        ]
    return with_left_out(lines, answer.left_out)


def _reduces(answer: Answer) -> Iterator[str]:
    best, *others = answer.chains
    kind = "paying in confidence" if best.pays else "exact" if best.exact else "affine"
    maps = Maps.of(best)
    yield f"reduces: {relation_text(best.reduced, best.solver)} at {overhead_text(best.overhead)}, {kind}"
    yield from indented(
        fields(
            **{"for any": types_text(best.free)},
            given=conditions_text(best.given),
            within=conditions_text(maps.within),
            assumes=", ".join(sorted(best.assumes)),
            embed=embedding_text(best),
            threshold=map_text(maps.threshold),
            confidence=f"delta = {term_text(maps.confidence)}" if maps.confidence else "",
        )
    )
    if answer.found:
        yield from indented(f"warning: {warning}" for warning in best.warnings)
    else:
        yield from indented(link_lines(best) if best.links else ["The two are the same paradigm."])
    if answer.source:
        how = "No chain gives it, but this reduction is" if answer.found else "As one reduction, which is"
        yield from ("", f"{how} proved:", "", answer.source.text)
    if answer.unflattened:
        yield from ("", f"It is not written as one reduction: {answer.unflattened}.")
    if answer.timed_out:
        yield from ("", "Time ran out before a converse was settled; a larger --timeout may show more.")
    if others:
        yield from ("", "Other chains, each cheaper in one respect or under other conditions:")
    for chain in others:
        yield from indented([chain_text(chain), *indented(link_lines(chain))])
    if equivalence := answer.equivalence:
        yield from (
            "",
            ", ".join([_EQUIVALENT[equivalence.kind], *provisos(equivalence.given, equivalence.assumes)])
            + ":",
        )
        yield from (
            ("", equivalence.found.text) if equivalence.found else indented(link_lines(equivalence.converse))
        )


def _open(answer: Answer) -> Iterator[str]:
    yield f"open: no reduction {relation_text(answer.reduced, answer.solver)} was found. One may still exist."
    yield from indented(fields(given=conditions_text(answer.given)))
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
        yield from ("", *indented([nearest.source.text])) if nearest.source else ()
