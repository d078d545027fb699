"""Checks declarations in worker processes, so that one that hangs or crashes harms no other."""

import gc
import importlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from dataclasses import dataclass

from pebble import CONSTS, ProcessExpired, ProcessPool

from porcheck.checker.declaration import check_declaration
from porcheck.checker.interrupts import interrupt_postponed
from porcheck.checker.settings import Settings
from porcheck.model.source import InputError
from porcheck.model.theory import Catalog, Checkable, kind_of
from porcheck.model.verdicts import Status, Verdict
from porcheck.syntax.limits import make_room_for_depth

GRACE_SECONDS = 2.0  # for a worker to notice its own time limit, and say how far it got
# A forked worker starts at once, and does not run the user's script again.
_START_METHOD = "fork" if hasattr(os, "fork") else "spawn"
# Loaded before forking, so that neither each worker nor each later call pays for it again.
_MACHINERY = {
    "paradigm": "porcheck.checker.reductions",
    "reduction": "porcheck.checker.reductions",
    "claim": "porcheck.checker.claims",
}
_POLL_SECONDS = 0.02  # closing a pool waits for one poll, and pebble's default outlasts most proofs


@dataclass(frozen=True)
class _Work:
    declarations: Sequence[Checkable]
    catalog: Catalog
    settings: Settings

    def check(self, number: int) -> Verdict:
        try:
            return check_declaration(self.declarations[number], self.catalog, self.settings)
        except InputError:
            raise
        except Exception as error:
            return self.unknown(
                number, f"the checker failed, which is a bug: {type(error).__name__}: {error}"
            )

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

    If checking finds bad input, the error of the first such declaration is raised.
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
    if multiprocessing.current_process().daemon:  # which may have no children
        yield from map(work.check, numbers)
        return
    kinds = set(map(kind_of, work.declarations))
    for module in ("z3", *(name for kind, name in _MACHINERY.items() if kind in kinds)):
        importlib.import_module(module)
    CONSTS.sleep_unit = min(CONSTS.sleep_unit, _POLL_SECONDS)
    context = multiprocessing.get_context(_START_METHOD)
    pool = ProcessPool(min(jobs, len(numbers)), initializer=_start_worker, initargs=(work,), context=context)
    try:
        limit = work.settings.timeout + GRACE_SECONDS
        with interrupt_postponed():
            futures = [pool.schedule(_check_in_worker, (number,), timeout=limit) for number in numbers]
        for number, future in zip(numbers, futures, strict=True):
            _wait_for(future)
            if number != numbers[0] and isinstance(future.exception(), BrokenProcessPool):
                return
            yield _outcome(work, number, future)
    finally:
        with interrupt_postponed():
            pool.stop()
            pool.join()


def _wait_for(future: Future[Verdict]) -> None:
    # In slices: one long wait sleeps through a signal that comes just before it, or to another thread.
    while True:
        with interrupt_postponed():
            if wait([future], _POLL_SECONDS).done:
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
    make_room_for_depth()
    gc.freeze()  # The collector would copy, and keep walking, all that the parent holds.
    # Pebble's own handler is Python code, which cannot run while a solver does.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _check_in_worker(number: int) -> Verdict:
    return _work.check(number)
