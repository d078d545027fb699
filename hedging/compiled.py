"""How kernels are compiled. Importing this module loads numba.

numba's cache watches only a kernel's own file. After changing a helper or a constant that a kernel in
another file uses, delete the `__pycache__` folders.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, cast

import numba
from numba.core.caching import FunctionCache

F = TypeVar("F", bound=Callable[..., object])


class _OptionalCache(FunctionCache):  # type: ignore[misc]
    """A cache only saves time, so a full disk must not stop the run."""

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


def _compiler(**options: object) -> Callable[[F], F]:
    def compile_lazily(function: F) -> F:
        compiled = numba.njit(error_model="numpy", **options)(function)
        with suppress(RuntimeError):  # No folder can be written, so each process compiles afresh.
            compiled._cache = _OptionalCache(function)
        return cast(F, compiled)

    return compile_lazily


# Kernels allocate nothing, so they can do without reference counts, which cost more than their arithmetic.
# Inlining them into each other saves copying tuples of arrays at each call.
kernel = _compiler(_nrt=False, forceinline=True)
# For helpers that only kernels call, which compile faster without an entry from Python.
inlined = _compiler(_nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
# For long sums, which use vector instructions only if their terms may be regrouped.
summing = _compiler(_nrt=False, forceinline=True, fastmath={"reassoc"})
