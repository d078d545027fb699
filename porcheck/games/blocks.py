"""The parts of a protocol that grow with the budget, and those that stay the same."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from porcheck.games.problem import step_terms
from porcheck.kernel.terms import BUDGET, ONE, StepValue, Term, Var, subterms
from porcheck.language.paradigms import Loop, Paradigm, Range, Step, steps_of

Part = Step | Loop


@dataclass(frozen=True)
class Block:
    """A step or loop, inside `depth` loops that do not grow. It is known by the name of its first step."""

    part: Part
    depth: int

    @cached_property
    def steps(self) -> list[Step]:
        return [step for step, _ in steps_of((self.part,))]

    @property
    def name(self) -> str:
        return self.steps[0].name

    @cached_property
    def terms(self) -> list[Term]:
        return [term for step in self.steps for term in step_terms(step)]


class Growth:
    """`blocks` are the parts that use M, other than in a charge, or that read a part that does.

    The `fixed` steps are the others. They run alike at every budget.
    """

    def __init__(self, paradigm: Paradigm) -> None:
        self._paradigm = paradigm
        self.fixed = set(paradigm.steps)
        self.blocks: dict[str, Block] = {}
        while (found := {b.name: b for b in self._blocks(paradigm.protocol or (), 0)}) != self.blocks:
            self.blocks = found
            self.fixed -= {step.name for block in found.values() for step in block.steps}

    def is_fixed(self, *terms: Term) -> bool:
        return BUDGET not in subterms(*terms) and all(v.step in self.fixed for v in step_values(*terms))

    def growing(self, step: str) -> dict[int, Range]:
        """Its ranges that depend on M, by position."""
        found: dict[int, Range] = {}
        for position, over in enumerate(self._paradigm.ranges[step]):
            if {BUDGET, *(r.var for r in found.values())} & {
                *over.low.free_variables,
                *over.high.free_variables,
            }:
                found[position] = over
        return found

    def repeats(self, block: Block) -> bool:
        """Whether the rounds of a block are independent and alike, given the environment and fixed steps."""
        return all(
            self.is_of_one_round(term, step.name, block) for step in block.steps for term in step_terms(step)
        )

    def is_of_one_round(self, term: Term, step: str, block: Block) -> bool:
        """Whether it reads only fixed steps and the round of `step`, and cannot tell which that is."""
        growing = self.growing(step)
        if isinstance(term, StepValue) and term.step not in self.fixed:
            inside = any(term.step == other.name for other in block.steps)
            if not inside or self.growing(term.step) != growing:
                return False
            shared = {**dict(enumerate(self._paradigm.ranges[step][: block.depth])), **growing}
            return all(
                index == shared[n].var if n in shared else self.is_of_one_round(index, step, block)
                for n, index in enumerate(term.args)
            )
        if isinstance(term, Var):
            return term not in (BUDGET, *(over.var for over in growing.values()))
        return all(self.is_of_one_round(child, step, block) for child in term.children)

    def with_one_round(self) -> Paradigm:
        """Each growing range becomes 1..1."""

        def once(part: Part, depth: int) -> Part:
            first = next(steps_of((part,)), None)
            growing = self.growing(first[0].name) if first else {depth}

            def cut(position: int, over: Range) -> Range:
                return replace(over, low=ONE, high=ONE) if position in growing else over

            if isinstance(part, Step):
                return replace(part, ranges=tuple(cut(n, over) for n, over in enumerate(part.ranges, depth)))
            return Loop(cut(depth, part.range), tuple(once(inner, depth + 1) for inner in part.body))

        return self._rebuilt(lambda block: once(block.part, block.depth))

    def with_placeholders(self) -> Paradigm:
        """Each block becomes one empty step of the block's name."""
        return self._rebuilt(lambda block: Step(block.name))

    def _rebuilt(self, change: Callable[[Block], Part]) -> Paradigm:
        def rebuilt(parts: tuple[Part, ...], depth: int) -> Iterator[Part]:
            for part in parts:
                block = Block(part, depth)
                if block in self.blocks.values():
                    yield change(block)
                elif block.steps:
                    yield (
                        part
                        if isinstance(part, Step)
                        else Loop(part.range, tuple(rebuilt(part.body, depth + 1)))
                    )

        return replace(self._paradigm, protocol=tuple(rebuilt(self._paradigm.protocol or (), 0)))

    def _blocks(self, parts: tuple[Part, ...], depth: int) -> Iterator[Block]:
        for part in parts:
            block = Block(part, depth)
            if not block.steps:
                continue
            if isinstance(part, Loop) and depth not in self.growing(block.name):
                yield from self._blocks(part.body, depth + 1)
            elif self.growing(block.name) or not self.is_fixed(*block.terms):
                yield block


def step_values(*terms: Term) -> list[StepValue]:
    return [part for part in subterms(*terms) if isinstance(part, StepValue)]
