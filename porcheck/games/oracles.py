"""One game that is worth at least as much as the game at any budget.

Each part of the protocol that grows with M is replaced by an oracle. If its rounds are independent and
alike, the oracle shows the law of one round; otherwise it shows all that the part reads. Either way a
learner can act out the part alone, for any M. Coordinates of the objective that read such parts are dropped.
"""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from porcheck.finite.protocol import Instance, Protocol, Tables
from porcheck.games.blocks import Block, Growth, step_values
from porcheck.games.instructions import Branch, Instruction, step_instructions
from porcheck.games.moves import branches
from porcheck.games.objective import Store
from porcheck.games.problem import Problem, unknowns_in
from porcheck.games.sizes import check_size
from porcheck.games.solve import Solver
from porcheck.runtime.budget import Budget

_MAX_ROUND = 5_000


class Horizon(NamedTuple):
    """If no budget up to `size` succeeds, then none does."""

    size: int
    reason: str


def check_round(ways: int) -> None:
    check_size(ways, _MAX_ROUND, "ways for one round to go")


def limit_solver(problem: Problem, budget: Budget, by_law: bool) -> Solver:
    """Its game is the same at every budget. Without `by_law` the oracles show all, which is quicker."""
    growth = Growth(problem.paradigm)
    kept = tuple(
        objective
        for objective in problem.paradigm.objectives
        if growth.is_fixed(
            objective.term, *((objective.range.low, objective.range.high) if objective.range else ())
        )
    )
    probe = replace(problem, paradigm=growth.with_one_round()).protocol(1)

    def of_step(protocol: Protocol, instance: Instance) -> list[Instruction]:
        if instance.step in growth.fixed:
            return step_instructions(protocol, instance)
        block = growth.blocks[instance.step]
        if by_law and growth.repeats(block):
            return [law_oracle(growth, block, instance, probe, budget)]
        return [_telling_oracle(growth, block, instance, protocol)]

    paradigm = replace(growth.with_placeholders(), objectives=kept)
    return Solver(replace(problem, paradigm=paradigm), budget, of_step=of_step)


def round_instances(block: Block, place: Instance, probe: Protocol) -> list[Instance]:
    names = {step.name for step in block.steps}
    return [i for i in probe.instances if i.step in names and i.indices[: block.depth] == place.indices]


def _telling_oracle(growth: Growth, block: Block, place: Instance, protocol: Protocol) -> Instruction:
    unknowns = sorted(unknowns_in(*block.terms))
    wanted = sorted(
        {(value.step, value.name) for value in step_values(*block.terms) if value.step in growth.fixed}
    )
    earlier = protocol.instances[: protocol.position[place]]
    reads = tuple((instance, name) for step, name in wanted for instance in earlier if instance.step == step)

    def run(environment: Tables, store: Store) -> Iterator[Branch]:
        told = (value for name in unknowns for value in environment[name].values())
        yield (), (*told, *(store[slot] for slot in reads)), None

    return Instruction(("oracle", place), reads, (), run)


def law_oracle(growth: Growth, block: Block, place: Instance, probe: Protocol, budget: Budget) -> Instruction:
    """The law covers what the round shows, and what other blocks read of it, after each run of choices."""
    instances = round_instances(block, place, probe)
    line = [_every_option(own) for instance in instances for own in step_instructions(probe, instance)]
    written = [slot for instruction in line for slot in instruction.writes]
    reads = tuple(dict.fromkeys(slot for own in line for slot in own.reads if slot not in written))
    others = (term for other in growth.blocks.values() if other is not block for term in other.terms)
    wanted = sorted({(value.step, value.name) for value in step_values(*others)})
    passed_on = [(instance, name) for step, name in wanted for instance in instances if instance.step == step]

    def run(environment: Tables, store: Store) -> Iterator[Branch]:
        law: dict[Hashable, Fraction] = {}
        for count, (after, shown, chance) in enumerate(branches(line, environment, dict(store))):
            budget.check()
            check_round(count)
            outcome = shown, tuple(after[slot] for slot in passed_on)
            law[outcome] = law.get(outcome, 0) + chance
        yield (), (frozenset(law.items()),), None

    return Instruction(("oracle", place), reads, (), run)


def _every_option(instruction: Instruction) -> Instruction:
    if not instruction.options:
        return instruction
    return instruction._replace(run=lambda *_: [((o,), (o,), None) for o in instruction.options])
