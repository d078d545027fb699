"""A budget beyond which a mean over the rounds stays above its threshold too often.

Fix an environment and tell it to the learner. If the M rounds are independent and alike, and no way of
playing one has an expected loss below eps + g, the losses less their conditional means form a martingale,
whose steps have variance at most R^2 / 4 for losses in a range of length R. By Cantelli's inequality the mean
is at most eps with probability at most 1 / (1 + 4 M g^2 / R^2).
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from math import floor

from porcheck.evaluate.point import Result
from porcheck.finite.protocol import Instance, Protocol, Run, Tables
from porcheck.games.blocks import Block, Growth, step_values
from porcheck.games.instructions import Instruction, step_instructions
from porcheck.games.limit import MAX_ROUND, round_instances
from porcheck.games.limits import check_size
from porcheck.games.objective import Slot, Store
from porcheck.games.problem import Problem, exact, unavailable
from porcheck.model.terms import BUDGET, ONE, OUTPUT, Over, Term
from porcheck.solvers.budget import Budget

Weighted = list[tuple[dict[Slot, Result], Fraction]]


def last_hopeful_budget(problem: Problem, thresholds: Tables, target: Fraction, budget: Budget) -> int | None:
    """No larger budget reaches the target, which is positive. None if no coordinate shows that."""
    growth = Growth(problem.paradigm)
    probe = replace(problem, paradigm=growth.with_one_round()).protocol(1)
    found = []
    for objective in problem.paradigm.objectives:
        mean = objective.term
        if objective.range or not (
            isinstance(mean, Over) and (mean.op, mean.low, mean.high) == ("mean", ONE, BUDGET)
        ):
            continue
        for block in growth.blocks.values():
            if not _is_over_rounds(mean, block, growth):
                continue
            for environment in problem.environments:
                least, spread = _one_round(mean.at(1), block, probe, environment, budget)
                if (gap := least - exact(thresholds[objective.threshold][()], "a threshold")) > 0:
                    found.append(floor((1 / target - 1) * spread**2 / (4 * gap**2)))
    return min(found, default=None)


def _is_over_rounds(mean: Over, block: Block, growth: Growth) -> bool:
    """Whether the block is M rounds that read nothing outside, and each member is about its own round."""
    rounds = growth.growing(block.name)
    if block.depth or list(rounds) != [0] or (rounds[0].low, rounds[0].high) != (ONE, BUDGET):
        return False
    member = mean.at(rounds[0].var)
    return (
        all(growth.growing(step.name) == rounds for step in block.steps)
        and not any(value.step in growth.fixed for value in step_values(member, *block.terms))
        and OUTPUT not in member.free_variables
        and growth.repeats(block)
        and growth.is_of_one_round(member, block.name, block)
    )


def _one_round(
    loss: Term, block: Block, probe: Protocol, environment: Tables, budget: Budget
) -> tuple[Fraction, Fraction]:
    """The least expected loss, and the length of the range of the losses."""
    instances = round_instances(block, Instance(block.name), probe)
    losses = []

    def loss_on(store: Store) -> Fraction:
        budget.check()
        run = Run(probe, environment, lambda *slot: store[slot], unavailable)
        losses.append(exact(run.value(loss), "an objective"))
        check_size(len(losses), MAX_ROUND, "ways for one round to go")
        return Fraction(losses[-1])

    line = [instruction for instance in instances for instruction in step_instructions(probe, instance)]
    return _least(line, [({}, Fraction(1))], environment, loss_on), max(losses) - min(losses)


def _least(
    line: Sequence[Instruction], runs: Weighted, environment: Tables, loss_on: Callable[[Store], Fraction]
) -> Fraction:
    """The least loss that a learner can expect on runs that it cannot tell apart, weighted by their chance."""
    if not line:
        return sum((chance * loss_on(store) for store, chance in runs), Fraction(0))
    first, rest = line[0], line[1:]
    if first.options:
        chosen = ([({**store, first.writes[0]: o}, chance) for store, chance in runs] for o in first.options)
        return min(_least(rest, own, environment, loss_on) for own in chosen)
    check_size(len(runs), MAX_ROUND, "ways for one round to go")
    seen: dict[Hashable, Weighted] = {}
    for store, chance in runs:
        for values, shown, probability in first.run(environment, store):
            after = {**store, **dict(zip(first.writes, values, strict=True))}
            seen.setdefault(shown, []).append((after, chance * (probability or 1)))
    return sum((_least(rest, own, environment, loss_on) for own in seen.values()), Fraction(0))
