"""A finite world whose risks are those of some tables, in the form that `meaning.model` reads.

It does its best with tables that no world has. The model's goals then fail.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

from porcheck.kernel.formulas import added
from porcheck.kernel.terms import ONE, ZERO, Number, Term
from porcheck.language.linear import folded

Column = tuple[Term, ...]  # a risk or a loss for each hypothesis
_Example = tuple[int, int, Fraction]  # an input, a label and their mass
_RARE = Fraction(1, 1000)


@dataclass(frozen=True)
class Risks:
    """`overall` has a column for each task, and `local` one for some pairs of an input and a task."""

    overall: Sequence[Column]
    local: dict[tuple[int, int], Column]
    inputs: int
    labels: int
    zero_one: bool


def world_of(risks: Risks) -> dict[str, Any]:
    """A task gives a little mass to each input with a local risk, and the rest to inputs of its own."""
    world = _World(risks)
    tasks = tuple(
        tuple((x, y, Number(mass)) for x, y, mass in world.examples(task) if mass)
        for task in range(len(risks.overall))
    )
    hypotheses = range(len(risks.overall[0]))
    losses = tuple(tuple(tuple(column[g] for column in row) for row in world.losses) for g in hypotheses)
    return {"losses": losses, "tasks": tasks}


class _World:
    def __init__(self, risks: Risks) -> None:
        self._risks = risks
        self._local = {place: column for place, column in risks.local.items() if set(column) != {ZERO}}
        numbered = range(max([risks.inputs, *(x + 1 for x, _ in risks.local)]))
        # For each input, a column for each label.
        self.losses = [self._row([c for (at, _), c in self._local.items() if at == x]) for x in numbered]

    def _row(self, columns: list[Column]) -> list[Column]:
        labels, columns = self._risks.labels, list(dict.fromkeys(columns))
        if not self._risks.zero_one:
            return (columns + [(ONE,) * len(self._risks.overall[0])] * labels)[:labels]
        first = columns[0] if columns else (ZERO,) * len(self._risks.overall[0])
        return self._guessing([risk != first[0] for risk in first])

    def _guessing(self, guesses: Sequence[int]) -> list[Column]:
        return [tuple(ZERO if guess == y else ONE for guess in guesses) for y in range(self._risks.labels)]

    def examples(self, task: int) -> Iterator[_Example]:
        overall = self._risks.overall[task]
        local = {x: column for (x, of), column in self._local.items() if of == task}
        values = [risk.value for risk in overall if isinstance(risk, Number)]
        room = min([_RARE, *(gap for value in values for gap in (value, 1 - value) if gap > 0)])
        each = room / (len(local) + 1)
        for x, column in local.items():
            if self._risks.zero_one and isinstance(column[0], Number):
                yield from ((x, 0, each * (1 - column[0].value)), (x, 1, each * column[0].value))
            else:
                yield x, self.losses[x].index(column) if column in self.losses[x] else 0, each
        left = 1 - each * len(local)
        rest = tuple(
            folded((risk - each * added(column[g] for column in local.values())) / left) if local else risk
            for g, risk in enumerate(overall)
        )
        for row, share in self._own_inputs(rest):
            self.losses.append(row)
            yield len(self.losses) - 1, 0, left * share

    def _own_inputs(self, column: Column) -> Iterator[tuple[list[Column], Fraction]]:
        """Under the 0-1 loss there is one for each risk, at which the hypotheses that reach it err."""
        values = [risk.value for risk in column if isinstance(risk, Number)]
        if self._risks.zero_one and len(values) == len(column):
            for low, high in pairwise(sorted({Fraction(0), Fraction(1), *values})):
                yield self._guessing([value >= high for value in values]), high - low
        else:
            yield [column] * self._risks.labels, Fraction(1)


def with_best(columns: list[Column], best: Sequence[Term]) -> list[Column]:
    """With one more hypothesis, if none has the best risk of some task."""
    if all(least in column for least, column in zip(best, columns, strict=True)):
        return columns
    return [(*column, least) for least, column in zip(best, columns, strict=True)]
