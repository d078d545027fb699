"""Keeps Ctrl-C out of code that cannot take it."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def interrupt_postponed() -> Iterator[None]:
    """A Ctrl-C that comes during the block takes effect after it.

    Raised during a fork it would be swallowed, and raised as a lock is taken it would leave the lock held.
    """
    usual = signal.getsignal(signal.SIGINT)
    if not callable(usual) or threading.current_thread() is not threading.main_thread():
        yield  # Nothing would be raised here.
        return
    arrived: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _: arrived.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if arrived:
            signal.raise_signal(signal.SIGINT)
