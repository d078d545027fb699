"""`compiler.causality` in one scenario.

Each protocol is a chain of events, and each reading puts a source before its reader. If no time order fits,
then either a reading goes backwards along one chain, or two readings cross between the chains. Both are
sought on a single run.
"""

from bisect import bisect_left
from collections import defaultdict
from functools import partial
from itertools import accumulate, combinations

from porcheck.finite.compiler import CAUSALITY, Compilation, CompiledRun
from porcheck.finite.paths import REDUCED, SOLVER, compatible
from porcheck.finite.readings import Event, Reading, readings
from porcheck.verdicts import Witness


def causality_violation(compilation: Compilation) -> Witness | None:
    compilation.check_class()
    if found := order_violation(compilation, readings(compilation)):
        return found
    for route in compilation.routes.values():
        for answer in route.handler.answers:
            if found := compilation.find_fault(
                CAUSALITY, partial(CompiledRun.answer, route=route, answer=answer)
            ):
                return found
    return None


def order_violation(compilation: Compilation, lines: list[list[Reading]]) -> Witness | None:
    flat = [reading for line in lines for reading in line]
    return (
        _answered_twice(compilation, lines) or _backwards(compilation, flat) or _crossing(compilation, flat)
    )


def _named(compilation: Compilation, event: Event) -> str:
    return f"{compilation.named(event.side, event.instance)}.{event.name}"


def _answered_twice(compilation: Compilation, lines: list[list[Reading]]) -> Witness | None:
    answers = defaultdict(list)
    for number, line in enumerate(lines):
        for reading in line:
            if reading.event.side == REDUCED:
                answers[reading.event].append((number, reading))
    for event, rivals in answers.items():
        for (number, first), (other, second) in combinations(rivals, 2):
            compilation.effort.spend(1)
            if number != other and compatible(first.decisions, second.decisions):
                same = first.served == second.served
                by = (
                    f"the handler of {first.served}"
                    if same
                    else f"the handlers of {first.served} and {second.served}"
                )
                message = f"{_named(compilation, event)} is answered twice, by {by}"
                return compilation.witness(message, second.span, {**first.decisions, **second.decisions})
    return None


def _backwards(compilation: Compilation, flat: list[Reading]) -> Witness | None:
    for reading in flat:
        event = reading.event
        for source in reading.sources:
            if source.side == event.side and source.moment > event.moment:
                reader, late = _named(compilation, event), _named(compilation, source)
                if event.side == SOLVER:
                    message = f"{reader} needs {late}, which the solver chooses only afterwards"
                else:
                    message = f"the answer to {reader} needs {late}, which is shown only afterwards"
                return compilation.witness(message, reading.span, reading.decisions)
    return None


def _crossing(compilation: Compilation, flat: list[Reading]) -> Witness | None:
    across = [(r, source) for r in flat for source in r.sources if source.side != r.event.side]
    feeds = sorted((pair for pair in across if pair[0].event.side == SOLVER), key=lambda pair: pair[0].event)
    moments = [feed.event.moment for feed, _ in feeds]
    latest = list(accumulate((shown.moment for _, shown in feeds), max))
    for answer, choice in (pair for pair in across if pair[0].event.side == REDUCED):
        earlier = bisect_left(moments, choice.moment)
        if not earlier or latest[earlier - 1] < answer.event.moment:
            continue
        compilation.effort.spend(earlier)
        for feed, shown in feeds[:earlier]:
            if shown.moment > answer.event.moment and compatible(feed.decisions, answer.decisions):
                name = partial(_named, compilation)
                message = (
                    f"the answer to {name(answer.event)} needs {name(choice)}, which is chosen after"
                    f" {name(feed.event)} is seen; that needs {name(shown)},"
                    " which is shown only after the answer"
                )
                return compilation.witness(message, feed.span, {**feed.decisions, **answer.decisions})
    return None
