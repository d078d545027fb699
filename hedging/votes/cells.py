"""The hard vote over directions in a few dimensions, on a grid that is never listed.

Boxes of proxies (`boxes`) give bounds on every vote. They are split only until the chosen item is known to
fall short of the winner by no more than the round's allowance, and that bound is charged as slack
(Appendix B.2). Round t is allowed `0.38 / t**1.5` of the whole slack, and these shares add up to less than 1.
A round that is hard to settle may also draw on what earlier rounds left unspent.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hedging.arrays import Floats, Ints, State, intact, stored, within
from hedging.errors import BadMenu, TooLarge, unexplained
from hedging.hierarchy import Hierarchy
from hedging.menus import NONE, Batch
from hedging.rewards.linear import NetClass
from hedging.rewards.nets import SphereNet
from hedging.votes import boxes as kernels
from hedging.votes.base import Vote
from hedging.votes.boxes import ACCEPTS, COUNT, FIRST, MAY_DIE, REJECTS, SCALE, Boxes, History, Verdicts
from hedging.votes.guard import allows

MOST_DIMENSIONS = 6
LONGEST_SIDE = 1 << 40
FIRST_SHARE = 0.38  # Less than 1 / zeta(3/2).
EFFORT = 2000  # Each time that a round has split this many boxes, its allowance is given again.
SEARCHED_AT_ONCE = 64


class Judged(NamedTuple):
    """Boxes, with their verdicts on the round's menu."""

    boxes: Boxes
    verdicts: Verdicts
    weights: Floats  # Least, likely and greatest.

    def take(self, rows: Ints) -> "Judged":
        return Judged(
            self.boxes.take(rows), self.verdicts.take(rows, axis=0), self.weights.take(rows, axis=0)
        )

    def join(self, other: "Judged") -> "Judged":
        verdicts = np.concatenate([self.verdicts, other.verdicts])
        return Judged(self.boxes.join(other.boxes), verdicts, np.concatenate([self.weights, other.weights]))


@dataclass
class Round:
    """One round's work. The engine's own boxes stay as they are until the round is learned from."""

    menu: Floats
    advice: int
    open_rounds: Ints
    used: int
    judged: Judged
    choice: int = NONE
    charge: float = 0.0

    def shortfall(self, item: int) -> tuple[float, int]:
        """The most by which the item's vote can trail another's, and that other item."""
        leads = np.zeros(len(self.menu))
        kernels.bound_leads(self.judged.verdicts, self.judged.weights, item, leads)
        leads[(self.menu == self.menu[item]).all(axis=1)] = 0  # Equal items have equal votes.
        return float(leads.max()), int(leads.argmax())


class CellsVote(Vote):
    name = "cells"

    def __init__(self, hierarchy: Hierarchy, memory: int, slack: float) -> None:
        super().__init__(hierarchy, memory, slack)
        rewards = hierarchy.rewards
        assert isinstance(rewards, NetClass)
        self.radius, self.tolerances, self.priors = (
            rewards.radius,
            hierarchy.tolerances,
            np.exp(hierarchy.log_priors),
        )
        dimension, sides = rewards.dimension, _sides(hierarchy)
        faces = np.vstack([-np.eye(dimension), np.eye(dimension)])
        facts = np.zeros((len(sides) * len(faces), COUNT + 1), dtype=np.int64)
        facts[:, SCALE] = np.repeat(np.arange(len(sides)), len(faces))
        centres = np.vstack([side * faces for side in sides])
        self.boxes = Boxes(centres, np.vstack([(side - 1) * (1 - np.abs(faces)) for side in sides]), facts)
        self.open_rounds = np.empty(0, dtype=np.int64)
        self.history = History(np.empty((0, dimension)), np.empty((0, 4), dtype=np.int64))
        self.rounds, self.slack_granted = 0, 0.0
        self._latest: Round | None = None  # So that `update` need not repeat the work of `predict`.

    @staticmethod
    def suits(hierarchy: Hierarchy) -> bool:
        sides = _sides(hierarchy)
        small = hierarchy.rewards.dimension <= MOST_DIMENSIONS and 0 < max(sides, default=0) <= LONGEST_SIDE
        return hierarchy.update.hard and small

    @staticmethod
    def bytes_needed(hierarchy: Hierarchy) -> int:
        return 0

    def play(self, batch: Batch, advice: Ints, shown: Ints) -> Ints:
        choices = np.empty(batch.rounds, dtype=np.int64)
        for t, items in enumerate(batch.menus()):
            menu, latest = self.radius * (items[:, :-1] - items[0, :-1]), self._latest
            if latest is None or latest.advice != advice[t] or not np.array_equal(latest.menu, menu):
                latest = self._latest = self._choose(t, menu, int(advice[t]))
            choices[t] = latest.choice
            if shown[t] != NONE:
                if not self._explains(replace(latest), int(shown[t])):
                    raise unexplained(t)
                self._learn(latest, int(shown[t]))
        return choices

    def _grant(self) -> float:
        return float(self.slack * FIRST_SHARE / (self.rounds + 1) ** 1.5)

    def _choose(self, position: int, menu: Floats, advice: int) -> Round:
        work = Round(menu, advice, self.open_rounds, len(self.open_rounds), self._judge(self.boxes, menu))
        grant, splits = self._grant(), 0
        unspent = max(0.0, self.slack_granted + grant - self.slack_spent)
        while True:
            judged, against = work.judged, np.zeros(len(menu))
            kernels.tally(judged.verdicts, judged.weights, against)
            work.choice = int(against.argmin())
            work.charge, rival = work.shortfall(work.choice)
            if work.charge <= min(unspent, grant * (1 + splits / EFFORT)):
                break
            doubts = np.empty(len(judged.weights))
            kernels.find_doubts(judged.verdicts, judged.weights, work.choice, rival, doubts)
            if doubts.max() <= 0:  # The votes are known exactly, and differ only by rounding.
                work.charge = min(work.charge, unspent)
                break
            wanted = doubts >= doubts.max() / 8
            splits += int(wanted.sum())
            halves = self._bisect(work, judged.boxes.take(np.flatnonzero(wanted)))
            work.judged = judged.take(np.flatnonzero(~wanted)).join(halves)
            self._check_memory(position, work)
        if advice != NONE:
            ceiling = 1 + self.slack_spent
            # The boxes can overstate the weight many times, and a tie is a share of it.
            weight = min(ceiling, float(work.judged.weights[:, 2].sum()))
            if allows(weight, work.shortfall(advice)[0] / weight, 1.0, ceiling):
                work.choice, work.charge = advice, 0.0
        return work

    def _check_memory(self, position: int, work: Round) -> None:
        arrays: list[NDArray[Any]] = [*work.judged.boxes, work.judged.verdicts, work.judged.weights]
        if 3 * sum(array.nbytes for array in arrays) + 2 * work.open_rounds.nbytes > self.memory:
            reason = f"this vote needs over {len(work.judged.weights):,} cells, beyond memory={self.memory:,}"
            raise BadMenu(position, f"{reason}; allow more, or use hedging.VariableMetric", TooLarge)

    def _judge(self, boxes: Boxes, menu: Floats) -> Judged:
        count = len(boxes.facts)
        judged = Judged(boxes, np.empty((count, len(menu)), dtype=np.int8), np.empty((count, 3)))
        kernels.judge(boxes, self.tolerances, menu, judged.verdicts)
        kernels.weigh(boxes, self.priors, judged.weights)
        return judged

    def _bisect(self, work: Round, boxes: Boxes) -> Judged:
        needed = work.used + 2 * int(boxes.facts[:, COUNT].sum())
        if needed > len(work.open_rounds):
            room = np.empty(needed + needed // 2 - work.used, dtype=np.int64)
            work.open_rounds = np.concatenate([work.open_rounds[: work.used], room])
        halves = boxes.blank(2 * len(boxes.facts))
        count, work.used = kernels.bisect(
            boxes, self.tolerances, self.history, work.open_rounds, work.used, halves
        )
        return self._judge(halves.first(count), work.menu)

    def _explains(self, work: Round, shown: int) -> bool:
        """Search, depth first, for a box in which every proxy is alive and accepts the demonstration."""
        waiting = [work.judged]
        while waiting:
            judged = waiting.pop()
            verdicts, risks = judged.verdicts[:, shown], judged.boxes.facts[:, MAY_DIE]
            if ((verdicts == ACCEPTS) & (risks == 0)).any():
                return True
            rows = np.flatnonzero(verdicts != REJECTS)
            rows = rows[np.argsort(risks[rows], kind="stable")]
            if len(rows) > SEARCHED_AT_ONCE:
                waiting.append(judged.take(rows[SEARCHED_AT_ONCE:]))
            if len(rows):
                waiting.append(self._bisect(work, judged.boxes.take(rows[:SEARCHED_AT_ONCE])))
        return False

    def _learn(self, work: Round, shown: int) -> None:
        boxes, verdicts, _ = work.judged
        kept, t = boxes.blank(len(verdicts)), len(self.history.rounds)
        entries = np.empty(int(boxes.facts[:, COUNT].sum()) + len(verdicts), dtype=np.int64)
        count, used = kernels.absorb(boxes, verdicts, t, work.choice, shown, work.open_rounds, entries, kept)
        self.boxes, self.open_rounds = kept.first(count), entries[:used]
        if used and self.open_rounds.max() == t:
            start = len(self.history.items)
            rounds = np.vstack([self.history.rounds, [start, start + len(work.menu), work.choice, shown]])
            self.history = History(np.vstack([self.history.items, work.menu]), rounds)
        self.slack_granted += self._grant()
        self.slack_spent += work.charge
        self.rounds += 1
        self._latest = None

    def state(self) -> State:
        slack = np.array([self.slack_granted, self.slack_spent])
        rest = {"open_rounds": self.open_rounds, "slack": slack, "played": np.array(self.rounds)}
        return self.boxes._asdict() | self.history._asdict() | rest

    def restore(self, state: State) -> None:
        dimension = self.hierarchy.rewards.dimension
        facts, entries = (
            stored(state, "facts", np.int64, None, COUNT + 1),
            stored(state, "open_rounds", np.int64, None),
        )
        items, rounds = (
            stored(state, "items", np.float64, None, dimension),
            stored(state, "rounds", np.int64, None, 4),
        )
        starts, ends, choices, shown = rounds.T
        intact(
            within(rounds, 0, len(items) + 1) and (np.maximum(choices, shown) < ends - starts).all(), "rounds"
        )
        intact(within(entries, 0, len(rounds)), "open_rounds")
        intact(
            len(facts) and within(facts, 0, 1 << 40) and within(facts[:, SCALE], 0, len(self.priors)), "facts"
        )
        intact(within(facts[:, FIRST] + facts[:, COUNT], 0, len(entries) + 1), "facts")
        centres, halves = (
            stored(state, name, np.float64, len(facts), dimension) for name in ("centres", "halves")
        )
        self.boxes, self.open_rounds, self.history = (
            Boxes(centres, halves, facts),
            entries,
            History(items, rounds),
        )
        self.slack_granted, self.slack_spent = stored(state, "slack", np.float64, 2).tolist()
        self.rounds, self._latest = int(stored(state, "played", np.int64)), None


def _sides(hierarchy: Hierarchy) -> list[int]:
    """Of each scale's net; none unless the class is covered by nets of the sphere."""
    rewards = hierarchy.rewards
    nets = map(rewards.net, hierarchy.scales.radii.tolist()) if isinstance(rewards, NetClass) else []
    return [net.side for net in nets if isinstance(net, SphereNet)]
