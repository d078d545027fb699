"""Finds the events behind a `likely` line. A hint says which rule to try, and with which constants."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

from porcheck.chances.means import ways_to_bound
from porcheck.chances.terms import (
    Ends,
    constants_in,
    fresh_in,
    is_random,
    partnered,
    range_of,
    ranges_of,
    tidy,
    with_bound_names,
)
from porcheck.chances.trying import Trials
from porcheck.couplings.proving import Result
from porcheck.kernel.formulas import added, at_most, conjunction, conjuncts, ite, negation
from porcheck.kernel.smtlib import symbol_of
from porcheck.kernel.terms import ONE, TRUE, ZERO, Number, Op, Over, Term, as_term, subterms
from porcheck.language.linear import linear_form
from porcheck.language.reductions import HINTS, Likely, is_success
from porcheck.meaning import chance
from porcheck.meaning.goals import total
from porcheck.meaning.means import INDICES, Means, mean_given_past
from porcheck.meaning.success import Success
from porcheck.prover.comparisons import ordered
from porcheck.prover.logic.closed_sums import is_finite_sum
from porcheck.prover.logic.monomials import Varies, monomials, product_of

Event = tuple[object, ...]
_INDEX = INDICES[0]
_MAX_GUESSES, _MAX_ATTEMPTS = 8, 16


def prove_line(success: Success, line: Likely, trials: Trials) -> tuple[object, Result] | None:
    """The guard and the events, with the proofs. A hint that leads nowhere does not stop the other rules."""
    condition = with_bound_names(partnered(success.coupling, success.routing.top().term(line.condition)))
    means, hinted = chance.means_of(success, line), [line.hint.name] if line.hint else []
    for rule in dict.fromkeys((*hinted, *HINTS)):
        # The verdict speaks of the rule that the line names, if it applies at all.
        trials = Trials(*trials.provers) if hinted and trials.gap else trials
        for guard, body in _guarded(condition):
            search, parts = _Events(replace(means, guard=guard), line, rule, trials), list(_sides(body))
            if rule == "markov" and _powers(success) and ordered(body):
                parts = [body]  # A power bounds both sides at once, as in Chebyshev's inequality.
            if rule == "markov" and len(parts) > 1 and rule not in hinted:
                continue
            options = [list(islice(search.events(part, len(parts)), _MAX_GUESSES)) for part in parts]
            alike = zip(*options, strict=False)
            for events in islice(dict.fromkeys((*alike, *product(*options))), _MAX_ATTEMPTS):
                if result := trials.attempt(chance.is_likely(success, line, guard, events)):
                    return (guard, events), result
    if condition.binder_depth and trials.gap:
        return None
    # It may hold on every run, or fail so seldom that the mean of its failure can be bounded.
    missed, most, last = ite(condition, 0, 1), total(line.chance), Trials(*trials.provers)
    guesses = ((("markov", missed, ONE, most, parts),) for parts in ways_to_bound(missed, most, means, last))
    for events in ((), *islice(guesses, 2)):
        if result := last.attempt(chance.is_likely(success, line, TRUE, events)):
            return (TRUE, events), result
    return None


def _guarded(condition: Term) -> Iterator[tuple[Term, Term]]:
    match condition:
        case Op("implies", (guard, body)):
            yield from ((conjunction(guard, inner), rest) for inner, rest in _guarded(body))
        case Op("or", (first, second)):
            yield from ((negation(first), second), (negation(second), first))
    if not (isinstance(condition, Op) and condition.op in ("implies", "or")):
        yield TRUE, condition
    elif condition.op == "implies":  # The guard may read what is fresh, and not be needed.
        yield TRUE, condition.args[1]


def _sides(condition: Term) -> Iterator[Term]:
    for part in conjuncts(condition):
        match ordered(part):
            case (Op("abs", (inner,)), bound) if getattr(part, "op", "") != "==":
                yield from (Op("<=", (inner, bound)), Op("<=", (-inner, bound)))
            case (Over("max") as over, bound) if getattr(part, "op", "") != "==":
                yield from _sides(replace(over, op="all", body=at_most(over.body, bound)))
            case (bound, Over("min") as over) if getattr(part, "op", "") != "==":
                yield from _sides(replace(over, op="all", body=at_most(bound, over.body)))
            case _ if isinstance(part, Over) and part.op == "all":
                yield from (replace(part, body=side) for side in _sides(part.body))
            case _:
                yield part


def _powers(success: Success) -> list[Term]:
    """The exponents of the moments that the solver promises."""
    terms = (part.term for part in success.premises if success.is_in_mean)
    return [t.args[1] for t in terms if isinstance(t, Op) and t.op == "^" and isinstance(t.args[1], Number)]


def _is_unknown(term: Term) -> bool:
    return is_random(term) or any(symbol_of(part) and part.children for part in subterms(term))


def _against_the_rest(small: Term, large: Term, varies: Varies) -> tuple[Term, Term]:
    """The same comparison, with all that varies on the left."""
    steady = monomials(small - large, varies).get((), ZERO)
    return tidy(small - large - steady), tidy(-steady)


class _Events:
    def __init__(self, means: Means, line: Likely, rule: str, trials: Trials) -> None:
        self._means, self._rule, self._trials, self._chance = means, rule, trials, total(line.chance)
        self._line = line
        self._hint = (
            tuple(map(with_bound_names, line.hint.args)) if line.hint and line.hint.name == rule else ()
        )

    def events(self, condition: Term, count: Term | int) -> Iterator[Event]:
        """Guesses at an event that implies the condition, which is one of `count`."""
        if any(map(is_success, subterms(condition))):
            yield from self._of_runs(condition)
        elif self._rule == "markov":
            yield from self._markov(condition, tidy(self._chance / count))
        elif isinstance(condition, Over) and condition.op == "all":
            yield from self._each(condition, count)
        elif self._rule == "misses":
            yield from self._misses(condition)
        elif self._rule in ("hoeffding", "bernstein", "chernoff") and (sides := ordered(condition)):
            yield from self._deviations(*sides, tidy(self._chance / count))

    def _each(self, over: Over, count: Term | int) -> Iterator[Event]:
        """The members share the chance equally."""
        ends = over.low, over.high
        if (
            over.var.type.is_integer
            and chance.EACH not in self._means.variables
            and not any(map(is_random, ends))
        ):
            search = _Events(self._means.at_any(chance.EACH, *ends), self._line, self._rule, self._trials)
            members = search.events(over.at(chance.EACH), tidy(count * (over.high - over.low + 1)))
            yield from (("each", *ends, event) for event in members)

    def _of_runs(self, condition: Term) -> Iterator[Event]:
        if self._rule in ("union", "independence"):
            ranges = [part.children[:2] for part in subterms(condition) if isinstance(part, Over)]
            runs = [part.children * 2 for part in subterms(condition) if is_success(part)]
            whole = self._means.success.setting.runs
            yield from (
                (self._rule, *ends)
                for ends in (*(ranges or runs), *([(whole.low, whole.high)] if whole else []))
            )

    def _markov(self, condition: Term, share: Term) -> Iterator[Event]:
        forms: list[tuple[Term, Term]] = []
        if isinstance(condition, Over) and condition.op == "all" and (sides := ordered(condition.body)):
            excess, failures = tidy(sides[0] - sides[1]), ite(condition.body, 0, 1)
            body, level = (excess, ZERO) if share == ZERO else (failures, ONE)
            forms.append((replace(condition, op="sum", body=body), level))
        elif sides := ordered(condition):
            ways = (sides, sides[::-1]) if getattr(condition, "op", "") == "==" else (sides,)
            plain = [(small, large) for small, large in ways if not is_random(large)]
            if plain and _is_unknown(plain[0][1]):  # as in `risk(h, D) <= best(D) + g`
                plain.insert(0, _against_the_rest(*plain[0], _is_unknown))
            powers = _powers(self._means.success)
            forms += [*((small**p, large**p) for p in powers for small, large in plain), *plain]
            forms.append(_against_the_rest(*sides, is_random))
        for term, level in dict.fromkeys(forms):
            most = tidy(share * level)
            thresholds = [
                total(p.threshold)
                for p in self._means.success.premises
                if self._means.success.is_in_mean and not p.range
            ]
            for bound in dict.fromkeys((*thresholds[:1], most)):
                for parts in ways_to_bound(term, bound, self._means, self._trials):
                    yield "markov", term, level, bound, parts

    def _misses(self, condition: Term) -> Iterator[Event]:
        match condition:
            case Op("not", (Over("all") as over,)):
                hit = negation(over.at(_INDEX))
                sides = ordered(hit)
                terms = [*([tidy(sides[1] - sides[0])] if sides else []), ite(hit, 1, 0)]
            case Op("<", (_, Over() as over)) | Op(">", (Over() as over, _)):
                terms = [over.at(_INDEX)]
            case _:
                return
        for term in terms:
            for values, mean in self._fresh(term):
                for share in self._hint or self._levels(mean):
                    yield "misses", over.low, over.high, term, values, share, ZERO, ZERO

    def _fresh(self, term: Term) -> Iterator[tuple[tuple[Term, ...], Term]]:
        """The values that the index selects, and the mean over them."""
        found = fresh_in(self._means.success.coupling.sources, term, (*self._means.variables, _INDEX))
        own = [source for source in found if _INDEX in source.values[0].free_variables] or found
        latest = list({source.family: source for source in own}.values())
        first = list({source.family: source for source in own[::-1]}.values())[::-1]
        for fresh in [own, *([latest, first] if len(latest) < len(own) else [])] if own else ():
            yield tuple(source.values[0] for source in fresh), mean_given_past(term, fresh)

    def _levels(self, mean: Term) -> list[Term]:
        """Guesses at a constant that bounds the mean of each term."""
        is_constant = not is_random(mean) and _INDEX not in mean.free_variables
        stated = constants_in(self._means.guard) or constants_in(*self._means.success.setting.in_class)
        return list(dict.fromkeys((*[tidy(mean)] * is_constant, *map(total, stated))))[:3]

    def _has_fresh(self, term: Term) -> bool:
        return bool(fresh_in(self._means.success.coupling.sources, term, (*self._means.variables, _INDEX)))

    def _deviations(self, small: Term, large: Term, share: Term) -> Iterator[Event]:
        """For `small <= large`, read as `factor * S + rest <= 0`, where S is the mean of the terms."""
        form = monomials(small - large, _is_unknown)
        sums = (m[0] for m in form if len(m) == 1 and is_finite_sum(m[0]))
        totals = {
            over: form[(over,)] if over.op == "mean" else tidy(form[(over,)] * (over.high - over.low + 1))
            for over in sums
            if isinstance(over, Over) and self._has_fresh(over.at(_INDEX))
        }
        if not totals:
            return
        first, factor = next(iter(totals.items()))
        sign = 1 if self._trials.holds(self._means.constant_goal("need", at_most(0, form[(first,)]))) else -1
        scale, ends = tidy(sign * factor), (first.low, first.high)
        ratios = (
            ONE if w == factor else -ONE if tidy(w + factor) == ZERO else w / factor for w in totals.values()
        )
        term = tidy(added(ratio * over.at(_INDEX) for over, ratio in zip(totals, ratios, strict=True)))
        others = added(w * product_of(m) for m, w in form.items() if not (len(m) == 1 and m[0] in totals))
        # The line says that sign * S is at most `limit`. `margin` is the part of that which is plain numbers.
        limit, margin = (
            tidy(-part if scale == ONE else -part / scale) for part in (others, form.get((), ZERO))
        )
        # What is known before its turn only widens the range of a term.
        parts = linear_form(term)
        margin = tidy(margin - sign * as_term(parts[ONE])) if ONE in parts else margin
        moving = tidy(
            added(as_term(weight) * part for part, weight in parts.items() if self._has_fresh(part))
        )
        if moving != term and self._rule != "chernoff":
            turn = 1 if next(weight for part, weight in parts.items() if self._has_fresh(part)) > 0 else -1
            yield from self._tails(tidy(turn * moving), turn * sign, ends, [margin], None, share)
        margins = [margin] * (limit != margin or moving != term)
        if margins and not _is_unknown(large) and large != ZERO:  # The mean may have plain numbers in it too.
            margins.append(tidy(large if scale == ONE else large / scale))
        yield from self._tails(term, sign, ends, margins, None if is_random(limit) else limit, share)

    def _tails(
        self, term: Term, sign: int, ends: Ends, margins: list[Term], limit: Term | None, share: Term
    ) -> Iterator[Event]:
        """For a deviation of the mean upwards, or if `sign` is negative downwards."""
        side, each = "above" if sign > 0 else "below", self._means.at_any(_INDEX, *ends)
        for values, mean in self._fresh(term):
            head, levels = (*ends, term, values), self._levels(mean)
            gaps = list(dict.fromkeys((*margins, *(tidy(limit - sign * level) for level in levels if limit))))
            if self._rule == "chernoff" and limit:
                for level in self._hint or levels:
                    yield f"chernoff_{side}", *head, level, ZERO, tidy(limit / level - sign)
            elif self._rule == "hoeffding":
                for low, high in [self._hint] if self._hint else ranges_of(term, each, self._trials):
                    least = (high - low) * Op(
                        "sqrt", (Op("log", (1 / share,)) / (2 * tidy(ends[1] - ends[0] + 1)),)
                    )
                    yield from ((f"hoeffding_{side}", *head, low, high, g) for g in gaps or [least])
            elif self._rule == "bernstein":
                spreads = [self._hint] if self._hint else self._spreads(term, each, levels)
                yield from ((f"bernstein_{side}", *head, *spread, g) for spread in spreads for g in gaps)

    def _spreads(self, term: Term, each: Means, levels: list[Term]) -> Iterator[tuple[Term, Term]]:
        if ends := range_of(term, each, self._trials):
            width = tidy(ends[1] - ends[0])
            yield from (
                (tidy(level * width), width)
                for level in levels
                if not isinstance(level, Number) or level.value
            )
            yield tidy(width * width / as_term(4)), width
