"""`chance`: a `likely` line follows from some events, whose chances of failing add up to at most its own.

A certificate gives for each line a guard Q and the events, each of which fails only together with Q.

    event = (a row of TAILS, low, high, X, its fresh values, a, b, g), where X has the index `INDICES[0]`
          | ("markov", X, g, u, the parts that bound the mean of X by u)
          | ("union" or "independence", low, high), for those runs
          | ("each", low, high, event), for all of that range, where the event has the index `EACH`
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from porcheck.kernel import formulas
from porcheck.kernel.axioms.tails import TAILS
from porcheck.kernel.formulas import at_most, conjunction, disjunction, equal, implies, less, negation
from porcheck.kernel.notation import read
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import DELTA, TRUE, Over, Role, Term, Var, substitute
from porcheck.kernel.theorem import RejectedError
from porcheck.language.reductions import Likely, succeeds
from porcheck.meaning.adversaries import runs_are_apart
from porcheck.meaning.definedness import is_defined
from porcheck.meaning.labels import Labelled, of_a_run, steady
from porcheck.meaning.means import INDICES, Means, mean_given_past
from porcheck.meaning.success import Success

EACH = Var("#each", Type.INT, Role.INDEX)
Event = tuple[Term, Term, list[Labelled]]  # the event, a bound on its chance of failing, and the needs


def means_of(success: Success, line: Likely) -> Means:
    over = line.range
    inside = (formulas.between(over.low, over.var, over.high),) if over else ()
    return Means(success, line, line.name, (over.var,) if over else (), inside)


def is_well_formed(success: Success, line: Likely) -> Iterator[Labelled]:
    routing, means, over = success.routing, means_of(success, line), line.range
    ends = (over.low, over.high) if over else ()
    yield success.fixed.goal("line", is_defined(success.conditions, *ends), line, line.name)
    is_chance = conjunction(is_defined(success.conditions, line.chance), at_most(0, line.chance))
    yield means.constant_goal("probability", is_chance)
    written = is_defined(lambda t: (*routing.conditions(t), *success.conditions(t)), line.condition)
    fine = routing.top().term(written)
    yield success.while_legal(fine).where(*means.hypotheses).goal("line", fine, line, line.name)


def is_likely(success: Success, line: Likely, guard: Any, events: Any) -> Iterator[Labelled]:
    means = means_of(success, line)
    means = replace(means, guard=of_a_run(guard, means.variables, Type.BOOL))
    found = [event_of(means, *event) for event in events]
    yield from (need for _, _, needs in found for need in needs)
    known = implies(guard, conjunction(*(event for event, _, _ in found)))
    wanted = success.routing.top().term(line.condition)
    context = success.while_legal(known, wanted).where(*means.hypotheses, known)
    yield context.goal("follows", wanted, line, line.name)
    yield means.constant_goal("tail", at_most(formulas.added(bound for _, bound, _ in found), line.chance))


def event_of(means: Means, rule: str, *data: Any) -> Event:
    if rule in TAILS:
        return _tail(means, rule, *data)
    if rule == "each" and EACH not in means.variables:
        event, bound, needs = event_of(means.at_any(EACH, *data[:2]), *data[2])
        return Over("all", EACH, data[0], data[1], event), Over("sum", EACH, data[0], data[1], bound), needs
    return _markov(means, *data) if rule == "markov" else _of_runs(means, rule == "independence", *data)


def _tail(means: Means, rule: str, low: Any, high: Any, term: Any, values: Any, *constants: Any) -> Event:
    index, each = INDICES[0], means.at_any(INDICES[0], low, high)
    fresh = each.sources(values)
    mean = mean_given_past(of_a_run(term, each.variables), fresh)
    known = dict(zip("abg", (steady(constant, means.variables) for constant in constants), strict=True))
    known |= {"x": term, "y": mean, "w": mean_given_past((term - mean) ** 2, fresh), "n": high - low + 1}
    known |= {"s": Over("mean", index, low, high, term), "t": Over("mean", index, low, high, mean)}
    known["P"] = negation(Over("all", index, low, high, at_most(term, 0)))
    fixed, of_each, event, bound = (
        substitute(t, {v: known[v.name] for v in t.free_variables}) for t in map(read, TAILS[rule])
    )
    fits = means.constant_goal("need", conjunction(at_most(low, high), fixed))
    return event, bound, [fits, *each.are_fresh(mean, fresh, high), each.goal("need", of_each)]


def _markov(means: Means, term: Any, level: Any, most: Any, parts: Any) -> Event:
    left, needs = means.less_parts(of_a_run(term, means.variables), parts)
    level, most = steady(level, means.variables), steady(most, means.variables)
    both_vanish = conjunction(equal(most, 0), equal(level, 0))
    fits = conjunction(at_most(0, most), disjunction(less(0, level), both_vanish))
    needs.append(means.constant_goal("need", fits))
    needs += [means.goal("need", at_most(0, term)), means.goal("mean", at_most(left, most))]
    is_small = disjunction(less(term, level), at_most(term, 0))
    return is_small, formulas.ite(less(0, level), most / level, 0), needs


def _of_runs(means: Means, is_any: bool, low: Any, high: Any) -> Event:
    runs, index = means.success.setting.runs, INDICES[0]
    if runs is None or means.success.is_in_mean:
        raise RejectedError("there are no runs that may fail")
    low, high = (steady(end, means.variables, Type.INT) for end in (low, high))
    are_runs = conjunction(formulas.between(runs.low, low, high), at_most(high, runs.high))
    needs = [means.constant_goal("need", are_runs)]
    if not is_any:
        return Over("all", index, low, high, succeeds(index)), (high - low + 1) * DELTA, needs
    needs.append(replace(means, guard=TRUE).goal("independent", runs_are_apart(means.success.coupling)))
    all_fail = Over("all", index, low, high, negation(succeeds(index)))
    return negation(all_fail), DELTA ** (high - low + 1), needs
