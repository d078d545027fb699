"""A certificate in the user's terms: the prior by environment, and the learner by transcript."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

import numpy as np

from porcheck.finite.protocol import Tables, indexed
from porcheck.finite.world import FiniteWorld, value_text
from porcheck.games.arrays import Numbers
from porcheck.games.game import advance
from porcheck.games.likelihoods import Likelihood, observed, permuted
from porcheck.games.problem import Problem
from porcheck.games.solve import Solved
from porcheck.games.symmetry import Chain
from porcheck.kernel.operators import Type
from porcheck.kernel.terms import OUTPUT
from porcheck.language.values import Element
from porcheck.runtime.budget import Budget

_MAX_CELLS_SHOWN = 8


@dataclass(frozen=True)
class Decision:
    """After the transcript `after`, the learner gives `choice` each value with its probability.

    It acts alike after every transcript that has been merged with this one.
    """

    choice: str
    after: tuple[str, ...]
    probabilities: dict[str, Fraction]


def prior_of(problem: Problem, solved: Solved) -> dict[str, Fraction]:
    """The environments that have weight, in the order of the class."""
    shares = zip(solved.merged.orbits, solved.certificate.prior, strict=True)
    weights = sorted((n, weight / len(orbit)) for orbit, weight in shares if weight for n in orbit)
    return {_environment_text(problem.environments[n], problem.world): weight for n, weight in weights}


def decisions_of(problem: Problem, solved: Solved, budget: Budget) -> Iterator[Decision]:
    """One for each merged transcript at which the learner may come to choose, in time order."""
    return _Walk(problem.world, solved, budget).decisions()


@dataclass(frozen=True)
class _Visit:
    """A real transcript of a node: `symmetries`, applied in order, take its likelihood to the node's."""

    events: tuple[tuple[str, str], ...]  # a step instance, and what was chosen and shown there
    likelihood: Likelihood
    symmetries: tuple[Chain, ...]


class _Walk:
    def __init__(self, world: FiniteWorld, solved: Solved, budget: Budget) -> None:
        self._world, self._merged, self._budget = world, solved.merged, budget
        self._plan, self._learner = solved.merged.plan, solved.certificate.learner

    def decisions(self) -> Iterator[Decision]:
        visits = {0: _Visit((), self._merged.frontiers[0].likelihood(0), ())}
        for depth, shares in enumerate(self._shares()):
            following: dict[int, _Visit] = {}
            for node, visit in visits.items():
                self._budget.check()
                if depth == len(self._plan.moves):
                    said = {self._hypothesis(node, action, visit): p for action, p in shares[node].items()}
                    yield Decision(OUTPUT.name, _transcript(visit), said)
                    continue
                real = {action: self._real_action(depth, node, action, visit) for action in shares[node]}
                instance, (first, *_) = self._plan.pieces[depth]
                if first.options:
                    said = {self._text(first.options[real[a]]): p for a, p in shares[node].items()}
                    yield Decision(f"{instance}.{first.names[0]}", _transcript(visit), said)
                for action in real.values():
                    self._follow(depth, action, visit, following)
            visits = following

    def _shares(self) -> Iterator[dict[int, dict[int, Fraction]]]:
        """At each stage, the probability of each action at each node that the mixture of policies reaches."""
        game = self._merged.game
        flows = [{0: 1} for _ in self._learner]
        for depth, stage in enumerate(game.stages):
            taken: dict[int, dict[int, Fraction]] = {}
            for number, (weight, policy) in enumerate(self._learner):
                self._budget.check()
                chosen = (
                    policy[depth - game.opening[0]] if depth >= game.opening[0] else [0] * len(stage.actions)
                )
                for node, amount in flows[number].items():
                    own = taken.setdefault(node, {})
                    own[chosen[node]] = own.get(chosen[node], 0) + weight * amount
                flows[number] = advance(flows[number], stage, chosen)
            yield {n: {a: own[a] / sum(own.values()) for a in sorted(own)} for n, own in taken.items()}

    def _images(self, visit: _Visit, depth: int) -> Numbers:
        images = np.arange(len(self._plan.layer(depth).states), dtype=np.intp)
        for step in filter(None, (chain[depth] for chain in visit.symmetries)):
            images = step.images[images]
        return images

    def _real_action(self, depth: int, node: int, action: int, visit: _Visit) -> int:
        """The action that does for the real transcript what `action` does for the node."""
        rows, named = self._plan.moves[depth].rows, self._merged.choices[depth][node][action]
        if len(rows) == 1 or not visit.symmetries:
            return named
        wanted = sorted(observed(self._merged.frontiers[depth].likelihood(node), rows[named]).values())
        images = self._images(visit, depth + 1)
        results = (observed(visit.likelihood, own).values() for own in rows)
        return [sorted((permuted(child, images), k) for child, k in own) for own in results].index(wanted)

    def _hypothesis(self, node: int, action: int, visit: _Visit) -> str:
        ending, states = self._plan.ending, list(visit.likelihood[0])
        images = self._images(visit, len(self._plan.moves))
        wanted = ending.succeeds[self._merged.choices[-1][node][action], images[states]]
        row = int((ending.succeeds[:, states] == wanted).all(axis=1).argmax())
        return self._text(Element(Type.HYPOTHESIS, ending.hypotheses[row]))

    def _follow(self, depth: int, action: int, visit: _Visit, following: dict[int, _Visit]) -> None:
        move, frontier = self._plan.moves[depth], self._merged.frontiers[depth + 1]
        instance, instructions = self._plan.pieces[depth]
        names = [name for instruction in instructions for name in instruction.names]
        chosen = instructions[0].options[action : action + 1]
        images, chains = self._images(visit, depth + 1), self._merged.symmetries.at(depth + 1)
        for observation, (child, _) in sorted(observed(visit.likelihood, move.rows[action]).items()):
            moved = permuted(child, images)
            if (node := frontier.place[frontier.nodes.number(moved)]) not in following:
                values = zip(names, (*chosen, *move.observations[observation]), strict=True)
                seen = ", ".join(f"{name} = {self._text(value)}" for name, value in values)
                events = (*visit.events, (instance.step, seen)) if seen else visit.events
                word = (chains[number] for number in frontier.nodes.descend(moved)[1])
                following[node] = _Visit(events, child, (*visit.symmetries, *word))

    def _text(self, value: object) -> str:
        return _member_text(value, self._world)


def _transcript(visit: _Visit) -> tuple[str, ...]:
    runs = ((step, seen, len(list(same))) for (step, seen), same in groupby(visit.events))
    return tuple(f"{step}({seen})" + (f" {count} times" if count > 1 else "") for step, seen, count in runs)


def _environment_text(environment: Tables, world: FiniteWorld) -> str:
    cells = ((indexed(name, at), value) for name, table in environment.items() for at, value in table.items())
    return (
        ", ".join(f"{name} = {_member_text(value, world)}" for name, value in cells) or "the only environment"
    )


def _member_text(value: object, world: FiniteWorld) -> str:
    """As a `world` declaration writes it, where that is short."""
    match value:
        case Element(Type.INPUT | Type.LABEL as kind, number):
            return str(number + (kind == Type.INPUT))
        case Element(Type.HYPOTHESIS, number) if world.predictions:
            return str(list(world.predictions[number]))
        case Element(Type.TASK, number) if world.inputs * world.labels <= _MAX_CELLS_SHOWN:
            return f"[{', '.join('[' + ', '.join(map(str, row)) + ']' for row in world.tasks[number])}]"
    return value_text(value)
