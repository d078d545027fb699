"""Fits make thousands of small calls to BLAS, whose threads then mostly wait for each other.

On a busy machine that makes a fit many times slower, so fits use one thread.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any


@cache
def _libraries() -> Any:
    import scipy.optimize  # noqa: F401  It has a BLAS of its own, which must be loaded to be found.
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    with _libraries().limit(limits=1, user_api="blas"):
        yield
