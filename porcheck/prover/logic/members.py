"""Comparisons of sums over a run, shown from their members: one by one, piece by piece, or turn by turn."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice, product

from porcheck.kernel.formulas import added, at_most, conjunction, equal, implies, inside
from porcheck.kernel.operators import Type
from porcheck.kernel.smtlib import symbol_of
from porcheck.kernel.structure import generalize
from porcheck.kernel.terms import ONE, ZERO, Op, Over, Role, Term, Var, subterms
from porcheck.language.linear import collected, folded, slope_and_rest
from porcheck.meaning.goals import Goal
from porcheck.prover.derived import unused
from porcheck.prover.logic import sum_lemmas
from porcheck.prover.logic.closed_sums import is_finite_sum, replaced
from porcheck.prover.logic.expansion import Lean
from porcheck.prover.logic.monomials import monomials, product_of
from porcheck.prover.logic.reasons import (
    Argument,
    Known,
    argued,
    assumed,
    by_axiom,
    implied,
    member_of,
    parts_of,
    solved,
    without,
)
from porcheck.prover.proof import NoProof, Proof

Decide = Callable[..., Proof | NoProof]  # of a goal, and the `level` of its expansion
_MAX_COMBINATIONS = 3


def _sums_in(term: Term) -> list[Over]:
    if isinstance(term, Over):
        return [term] if is_finite_sum(term) else []
    return list(
        dict.fromkeys(over for child in term.children if not symbol_of(term) for over in _sums_in(child))
    )


def _size(over: Over) -> Term:
    return collected(over.high - over.low + 1)


def by_members(goal: Goal, decide: Decide) -> Known | None:
    """`decide` takes goals that need no new argument about a whole sum."""
    match conclusion := goal.conclusion:
        case Op("and", parts):
            found = []
            for part in parts:
                if not (known := by_members(replace(goal, conclusion=part), decide)):
                    return None
                found.append(known)
            return implied(conclusion, *found)
        case Over("all") as over:
            return _each(goal, over, lambda inner: by_members(inner, decide))
        case Op("<=", (Op("abs", (inner,)), large)) if _sums_in(inner):
            both = conjunction(at_most(inner, large), at_most(-inner, large))
            known = by_members(replace(goal, conclusion=both), decide)
            return known and implied(conclusion, known)
        case Op("<=", (small, large)) | Op(">=", (large, small)) if sums := _sums_in(conclusion):
            others = tuple(h for h in goal.hypotheses if not any(map(is_finite_sum, subterms(h))))
            plain, opaquely = replace(goal, hypotheses=others), partial(decide, level=Lean.NO_SUMS)
            ways = (
                _in_turns(goal, small, large, decide),
                _turn_by_turn(goal, large - small, sums, decide),
                _in_pieces(goal, sums, decide),
            )
            for hints in chain(*ways, _with_what_is_known(goal, plain, large - small, decide)):
                if hints and (known := shown(plain, conclusion, opaquely, *hints)):
                    return known
            return None
    return shown(goal, conclusion, decide) or _at_some_member(goal, decide)


def shown(goal: Goal, formula: Term, decide: Decide, *known: Known) -> Known | None:
    proof = decide(
        replace(goal, hypotheses=(*goal.hypotheses, *(k.formula for k in known)), conclusion=formula)
    )
    return Known(formula, cache(lambda: without(proof.theorem, known))) if isinstance(proof, Proof) else None


def _each(goal: Goal, over: Over, prove: Callable[[Goal], Known | None]) -> Known | None:
    var = unused(Var("#member", over.var.type, Role.INDEX), over, *goal.hypotheses)
    found = prove(replace(goal, hypotheses=(*goal.hypotheses, *inside(over, var)), conclusion=over.at(var)))
    return found and Known(over, lambda: generalize(over, var, solved(over.at(var), [found.prove()])))


def _each_at_most(goal: Goal, over: Over, bound: Term, decide: Decide) -> Known | None:
    every = replace(over, op="all", body=at_most(over.body, bound))
    each = _each(goal, every, lambda inner: shown(inner, inner.conclusion, decide))
    filled = each and shown(goal, at_most(over.low, over.high), decide)
    law = by_axiom("sum_at_most", **parts_of(over), c=bound)
    return each and filled and implied(law.formula.children[1], law, each, filled)


def _combinations(goal: Goal, first: Over | None) -> Iterator[tuple[list[Known], Term]]:
    """Sums of what is known not to be negative, over as many terms as `first` has, the fullest first."""
    groups = [list(_gaps(assumed(hypothesis), goal)) for hypothesis in goal.hypotheses]
    first = first or next((_sums_in(gap)[0] for group in groups for _, gap in group), None)
    if first is None:
        return
    alike = (
        [pair for pair in group if {*map(_size, _sums_in(pair[1]))} == {_size(first)}] for group in groups
    )
    for choice in islice(product(*([*group, None] for group in alike if group)), _MAX_COMBINATIONS):
        used = [pair for pair in choice if pair]
        yield [known for known, _ in used], added(_scaled_like(first, gap) for _, gap in used)


def _scaled_like(first: Over, gap: Term) -> Term:
    other = _sums_in(gap)[0]
    if other.op == first.op:
        return gap
    return gap / _size(other) if other.op == "sum" else gap * _size(other)


def _with_what_is_known(goal: Goal, plain: Goal, gap: Term, decide: Decide) -> Iterator[list[Known]]:
    """The gap, less those that are known not to be negative, is shown term by term."""
    first = _sums_in(gap)[0]
    share = _share_of(first, gap)
    for used, known_gap in _combinations(goal, first):
        for scaled in dict.fromkeys((known_gap if share == ONE else share * known_gap, known_gap)):
            if found := _one_by_one(plain, _cancelled(gap - scaled) if used else gap, decide):
                yield [found, *used]
            if not used:
                break


def _has_sums(term: Term) -> bool:
    return bool(_sums_in(term))


def _share_of(over: Over, gap: Term) -> Term:
    """1/T if the gap has `sum(...)/T`: what is known may be of the totals."""
    size, weight = _size(over), monomials(gap, _has_sums).get((over,), ONE)
    return 1 / size if over.op == "sum" and {*size.free_variables} & {*weight.free_variables} else ONE


def _cancelled(gap: Term) -> Term:
    """Without a part that is not linear in its sums, such as the least of two, if that drops out."""
    if any(sum_lemmas.about_affine(gap, is_finite_sum)):
        return gap
    return added(weight * product_of(parts) for parts, weight in monomials(gap, _has_sums).items())


def _at_some_member(goal: Goal, decide: Decide) -> Known | None:
    """What is known of some means holds at one index, which may be all that the conclusion needs."""
    for used, gap in islice(_combinations(goal, None), 1):
        for lemma in list(sum_lemmas.about_affine(gap, is_finite_sum))[1:]:
            others = tuple(h for h in goal.hypotheses if not any(_gaps(assumed(h), goal)))
            opaquely = partial(decide, level=Lean.NO_SUMS, by_algebra=False)
            return shown(replace(goal, hypotheses=others), goal.conclusion, opaquely, lemma, *used)
    return None


def _gaps(known: Known, goal: Goal) -> Iterator[tuple[Known, Term]]:
    """The ways in which a hypothesis says that something with a sum is not negative."""
    match formula := known.formula:
        case Op("and", parts):
            yield from (pair for part in parts for pair in _gaps(implied(part, known), goal))
        case Over("all"):
            for name in (var for var in goal.conclusion.free_variables if var.type == formula.var.type):
                if {*goal.hypotheses}.issuperset(ends := inside(formula, name)):
                    reasons = known, member_of(formula, name), *map(assumed, ends)
                    yield from _gaps(implied(formula.at(name), *reasons), goal)
        case Op("<=" | "<", (small, large)) | Op(">=" | ">", (large, small)):
            is_twofold = isinstance(small, Op) and small.op == "abs"
            for gap in (
                (large - small.children[0], large + small.children[0]) if is_twofold else (large - small,)
            ):
                if _sums_in(gap):
                    yield implied(at_most(0, gap), known), gap


def _one_by_one(goal: Goal, gap: Term, decide: Decide) -> Known | None:
    """The gap is the mean of its values at single indices, so some value is no larger."""
    if (lemma := next(sum_lemmas.about_affine(gap, is_finite_sum), None)) is None:
        return None
    alike, denied = lemma.formula.children[0], lemma.formula.children[1].children[0]
    assert isinstance(denied, Over)
    every = replace(denied, body=at_most(0, denied.body.children[1]))
    filled = shown(goal, alike, decide)
    each = filled and _each(goal, every, lambda inner: shown(inner, inner.conclusion, decide))
    if not (filled and each):
        return None

    def argue(argument: Argument) -> None:
        argument.add(*(solved(fact.formula, [fact.prove()]) for fact in (lemma, filled, each)))
        argument.member(every, argument.exception(denied))

    return argued(at_most(0, gap), argue)


def _patterns(goal: Goal, over: Over) -> Iterator[tuple[Term, tuple[Var, ...]]]:
    """The indices, with their variables, at which some fact speaks of the values in a sum."""
    used = {symbol_of(part) for part in subterms(over.body) if over.var in part.children}
    for fact in goal.facts:
        if fact.trigger and symbol_of(fact.trigger) in used:
            yield from ((index, fact.variables) for index in fact.trigger.children)


def _in_pieces(goal: Goal, sums: list[Over], decide: Decide) -> Iterator[list[Known]]:
    """A sum is cut after T if a fact is about `pull[T + i]`. Each piece may be constant, or else small."""
    for over in sums:
        lines = (slope_and_rest(index, var) for index, names in _patterns(goal, over) for var in names)
        ends = (line[1] for line in lines if line and line[0] == 1 and line[1].free_variables)
        for end in dict.fromkeys(
            end for end in ends if all(v.role != Role.INDEX for v in end.free_variables)
        ):
            whole = replace(over, op="sum")
            bounds = []
            for piece in (replace(whole, high=end), replace(whole, low=end + 1)):
                guesses = (piece.at(piece.high), ZERO, ONE)
                bounds.append(
                    next(filter(None, (_each_at_most(goal, piece, c, decide) for c in guesses)), None)
                )
            laws = by_axiom("sum_split", **parts_of(whole), k=end), by_axiom("mean", **parts_of(over))
            yield [*filter(None, bounds), *laws] if all(bounds) else []


def _slopes(index: Term, names: tuple[Var, ...]) -> list[Term]:
    form = monomials(index, lambda part: not {*names}.isdisjoint(part.free_variables))
    return [weight for monomial, weight in form.items() if monomial]


def _turns_of(goal: Goal, over: Over) -> Iterator[tuple[Over, Callable[[], list[Known]]]]:
    """A sum over k*n rounds is read as k sums of n, if a fact is about `round[(u - 1)*k + r]`.

    Each reading comes with the laws that tie it to the whole.
    """
    factors = over.high.args if isinstance(over.high, Op) and over.high.op == "*" and over.low == ONE else ()
    slopes = [slope for index, names in _patterns(goal, over) for slope in _slopes(index, names)]
    for count, length in dict.fromkeys(product(factors, factors)):
        if count is not length and collected(folded(count)) in map(collected, slopes):
            turn, step = (unused(Var(name, Type.INT, Role.BOUND), over) for name in ("#turn", "#step"))
            for place in ((step - 1) * count + turn, (turn - 1) * count + step):
                is_strided = place.children[1] == turn
                outer, inner = (count, length) if is_strided else (length, count)
                turns = Over("sum", turn, ONE, outer, Over(over.op, step, ONE, inner, over.at(place)))
                yield turns, partial(_regrouped, over, turns, count, length, is_strided)


def _in_turns(goal: Goal, small: Term, large: Term, decide: Decide) -> Iterator[list[Known]]:
    """Each turn keeps within its share of the bound."""
    if isinstance(small, Over) and is_finite_sum(small):
        for turns, laws in _turns_of(goal, small):
            bound = large if small.op == "mean" else large / turns.high
            if below := _each_at_most(goal, turns, bound, decide):
                yield [below, *laws()]


def _turn_by_turn(goal: Goal, gap: Term, sums: list[Over], decide: Decide) -> Iterator[list[Known]]:
    """Each turn is set against its own member of the other sums, which go over the runs."""
    for over in sums if len(sums) > 1 else ():
        for turns, laws in _turns_of(goal, over):
            whole = replace(turns, op=over.op)
            if found := _one_by_one(goal, replaced(gap, {over: whole}), decide):
                yield [found, by_axiom("mean", **parts_of(whole)), *laws()]


def _regrouped(over: Over, turns: Over, count: Term, length: Term, is_strided: bool) -> list[Known]:
    """That the sum is that of its turns. With means, each is divided by its size."""
    each = turns.body
    assert isinstance(each, Over)
    inner = replace(each, op="sum")
    number = unused(Var("#rounds", Type.INT, Role.BOUND), over, turns)

    def regrouped(n: Term) -> Over:
        return (
            replace(turns, body=replace(inner, high=n)) if is_strided else replace(turns, high=n, body=inner)
        )

    def holds(n: Term) -> Term:
        return equal(replace(over, op="sum", high=count * n), regrouped(n))

    def argue(argument: Argument) -> None:
        (n,) = argument.axiom("induction", P=(number, holds(number)), m=ZERO, n=length)
        whole, start = replace(over, op="sum", high=count * (n + 1)), count * n
        argument.axiom("sum_empty", **parts_of(replace(whole, high=count * ZERO)))
        argument.axiom("sum_split", **parts_of(whole), k=start)
        argument.axiom("sum_shift", **parts_of(replace(whole, low=start + 1)), k=start)
        shifted = (turns.var, over.at(turns.var + start))
        if is_strided:
            last = replace(inner, high=n + 1).at(n + 1)
            argument.axiom(
                "sum_pairs", m=ONE, n=count, f=(turns.var, replace(inner, high=n)), g=(turns.var, last)
            )
            argument.axiom("sum_equal", m=ONE, n=count, f=(turns.var, last), g=shifted)
            argument.axiom("sum_constant", m=ONE, n=count, c=ZERO)
            for size, value, law in (
                (n + 1, replace(inner, high=n) + last, "sum_last"),
                (ZERO, ZERO, "sum_empty"),
            ):
                (turn,) = argument.axiom("sum_equal", **parts_of(regrouped(size)), g=(turns.var, value))
                member = regrouped(size).at(turn)
                assert isinstance(member, Over)
                argument.axiom(law, **parts_of(member))
        else:
            block = regrouped(n + 1).at(n + 1)
            assert isinstance(block, Over)
            argument.axiom("sum_empty", **parts_of(regrouped(ZERO)))
            argument.axiom("sum_last", **parts_of(regrouped(n + 1)))
            argument.axiom("sum_equal", **parts_of(block), g=shifted)

    def as_means(argument: Argument) -> None:
        size = _size(each)
        (turn,) = argument.axiom("sum_equal", **parts_of(turns), g=(turns.var, inner / size))
        member = turns.at(turn)
        assert isinstance(member, Over)
        argument.axiom("mean", **parts_of(member))
        argument.axiom("sum_divided", **parts_of(regrouped(length)), c=size)

    found = [argued(implies(Op("and", (at_most(0, length), at_most(0, count))), holds(length)), argue)]
    if over.op == "mean":
        found += [
            argued(equal(turns, regrouped(length) / _size(each)), as_means),
            by_axiom("mean", **parts_of(over)),
        ]
    return [*found, implied(equal(count * length, over.high))]
