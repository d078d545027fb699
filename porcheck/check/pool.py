"""Checks declarations in worker processes, so that one that hangs or crashes harms no other."""

import importlib
import os
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from dataclasses import dataclass, replace

from pebble import CONSTS, ProcessExpired, ProcessPool

from porcheck.check.declaration import check_declaration
from porcheck.check.interrupts import interrupt_postponed
from porcheck.check.processes import (
    GRACE_SECONDS,
    POLL_SECONDS,
    become_worker,
    context,
    forks,
    may_have_children,
)
from porcheck.check.settings import Settings
from porcheck.language.errors import InputError
from porcheck.language.theory import Catalog, Checkable, kind_of
from porcheck.verdicts import Status, Verdict

# Loaded before the clock starts; if before forking, neither each worker nor each later call pays again.
_MACHINERY = {
    "paradigm": "porcheck.check.reductions",
    "reduction": "porcheck.check.reductions",
    "claim": "porcheck.check.claims",
}


@dataclass(frozen=True)
class _Work:
    declarations: Sequence[Checkable]
    catalog: Catalog
    settings: Settings

    def check(self, number: int) -> Verdict:
        try:
            verdict = check_declaration(self.declarations[number], self.catalog, self.settings)
            return replace(verdict, accepted=None)
        except InputError:
            raise
        except Exception as error:
            return self.unknown(
                number, f"the checker failed, which is a bug: {type(error).__name__}: {error}"
            )

    def load_machinery(self) -> None:
        kinds = set(map(kind_of, self.declarations))
        for module in ("z3", *(name for kind, name in _MACHINERY.items() if kind in kinds)):
            importlib.import_module(module)

    def unknown(self, number: int, reason: str, seconds: float = 0.0) -> Verdict:
        asked = self.declarations[number]
        return Verdict(
            kind_of(asked), asked.name, Status.UNKNOWN, reason=reason, seconds=seconds, span=asked.span
        )


_work: _Work  # Set in a worker only. It arrives once, so that a task is just a number.


def check_all(
    declarations: Sequence[Checkable],
    catalog: Catalog,
    settings: Settings,
    jobs: int | None = None,
    on_verdict: Callable[[Verdict], object] | None = None,
) -> tuple[Verdict, ...]:
    """The verdicts of resolved declarations, in order. `jobs` defaults to the number of cores.

    If checking finds bad input, the error of the first such declaration is raised. After Ctrl-C, `on_verdict`
    also gets the verdicts that were waiting for their turn.
    """
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise InputError(f"the number of jobs must be a whole number, at least 1, not {jobs!r}")
    work = _Work(declarations, catalog, settings)
    verdicts: list[Verdict] = []
    while len(verdicts) < len(declarations):
        with closing(_in_workers(work, range(len(verdicts), len(declarations)), jobs or _cores())) as found:
            for verdict in found:
                verdicts.append(verdict)
                if on_verdict:
                    on_verdict(verdict)
    return tuple(verdicts)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _in_workers(work: _Work, numbers: range, jobs: int) -> Generator[Verdict, None, None]:
    """Yields at least one verdict, and all of them unless the pool itself breaks."""
    if not may_have_children():
        yield from map(work.check, numbers)
        return
    if forks():
        work.load_machinery()
    # Closing a pool waits for one poll, and pebble's default outlasts most proofs.
    CONSTS.sleep_unit = min(CONSTS.sleep_unit, POLL_SECONDS)
    pool = ProcessPool(
        min(jobs, len(numbers)), initializer=_start_worker, initargs=(work,), context=context()
    )
    waiting: dict[int, Future[Verdict]] = {}
    try:
        limit = work.settings.timeout + GRACE_SECONDS
        with interrupt_postponed():
            waiting = {n: pool.schedule(_check_in_worker, (n,), timeout=limit) for n in numbers}
        for number in numbers:
            _wait_for(waiting[number])
            future = waiting.pop(number)
            if number != numbers[0] and isinstance(future.exception(), BrokenProcessPool):
                return
            yield _outcome(work, number, future)
    except KeyboardInterrupt:
        yield from [f.result() for f in waiting.values() if f.done() and not f.exception()]
        raise
    finally:
        with interrupt_postponed():
            pool.stop()
            pool.join()


def _wait_for(future: Future[Verdict]) -> None:
    # In slices: one long wait sleeps through a signal that comes just before it, or to another thread.
    while True:
        with interrupt_postponed():
            if wait([future], POLL_SECONDS).done:
                return


def _outcome(work: _Work, number: int, future: Future[Verdict]) -> Verdict:
    try:
        return future.result()
    except TimeoutError:
        seconds = work.settings.timeout
        return work.unknown(number, f"the time limit of {seconds:g} s ran out", seconds + GRACE_SECONDS)
    except ProcessExpired as error:
        return work.unknown(number, f"the process that checked it crashed, with exit code {error.exitcode}")
    except BrokenProcessPool:
        return work.unknown(number, "the process that checked it crashed")


def _start_worker(work: _Work) -> None:
    global _work
    _work = work
    become_worker()
    work.load_machinery()


def _check_in_worker(number: int) -> Verdict:
    return _work.check(number)
