"""How kernels are compiled. Importing this module loads numba.

numba's cache watches only a kernel's own file. After changing a helper or a constant that a kernel in
another file uses, delete the `__pycache__` folders.
"""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., object])


def _compiler(**options: object) -> Callable[[F], F]:
    def compile_lazily(function: F) -> F:
        return cast(F, numba.njit(cache=True, error_model="numpy", **options)(function))

    return compile_lazily


# Kernels allocate nothing, so they can do without reference counts, which cost more than their arithmetic.
# Inlining them into each other saves copying tuples of arrays at each call.
kernel = _compiler(_nrt=False, forceinline=True)
# For helpers that only kernels call, which compile faster without an entry from Python.
inlined = _compiler(_nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
# For long sums, which use vector instructions only if their terms may be regrouped.
summing = _compiler(_nrt=False, forceinline=True, fastmath={"reassoc"})
