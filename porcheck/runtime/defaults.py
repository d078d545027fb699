"""Puts the libraries' global settings at their defaults during a check, and gives the caller's back after it.

A library that is not loaded yet has its defaults, so none is imported here.
"""

import os
import re
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

_FLINT = {"prec": 53, "cap": 10, "threads": 1}
_SYMPY = {"evaluate": True, "distribute": True, "exp_is_pow": False}
_Z3_OPTION = re.compile(r"^\(set-option :(\S+) ", re.MULTILINE)


class _Turn(threading.local):
    is_taken = False


_turn = _Turn()
_lock = threading.Lock()  # The settings belong to the whole process, so threads take turns.


@contextmanager
def library_defaults() -> Iterator[None]:
    """Also a decorator. Every way into the prover goes through it, and an inner use costs nothing."""
    with ExitStack() as stack:
        if not _turn.is_taken:
            stack.enter_context(_lock)
            stack.enter_context(_attributes(_turn, {"is_taken": True}))
            if flint := sys.modules.get("flint"):
                stack.enter_context(_attributes(flint.ctx, _FLINT))
            if sympy := sys.modules.get("sympy.core.parameters"):
                stack.enter_context(_attributes(sympy.global_parameters, _SYMPY))
            if "z3" in sys.modules:
                stack.enter_context(_z3_defaults())
        yield


@contextmanager
def _attributes(holder: object, wanted: Mapping[str, object]) -> Iterator[None]:
    before = {name: getattr(holder, name) for name, value in wanted.items() if getattr(holder, name) != value}
    try:
        for name in before:
            setattr(holder, name, wanted[name])
        yield
    finally:
        for name, value in before.items():
            setattr(holder, name, value)


@cache
def _z3_probe() -> tuple[Any, tuple[str, ...]]:
    """A context to ask in, which costs as much as a small proof, and the names of the general parameters."""
    import z3

    context = z3.Context()
    general = z3.ParamDescrsRef(z3.Z3_get_global_param_descrs(context.ref()), context)
    return context, tuple(map(general.get_name, range(general.size())))


@contextmanager
def _z3_defaults() -> Iterator[None]:
    import z3

    context, general = _z3_probe()
    before = {name: z3.get_param(name) for name in general}
    # This lists the parameters that were set in z3's modules, but not the general ones.
    changed = _Z3_OPTION.findall(z3.Z3_eval_smtlib2_string(context.ref(), "(get-info :parameters)"))
    before |= {name: z3.get_param(name) for name in changed}
    z3.reset_params()
    try:
        yield
    finally:
        for name, value in before.items():
            if z3.get_param(name) != value:
                z3.set_param(name, value)


_threads_before_fork: list[int] = []


def _before_fork() -> None:
    """flint's threads do not survive a fork, and the child would wait for them for ever."""
    if flint := sys.modules.get("flint"):
        _threads_before_fork.append(flint.ctx.threads)
        flint.ctx.threads = 1


def _in_parent() -> None:
    if _threads_before_fork:
        sys.modules["flint"].ctx.threads = _threads_before_fork.pop()


def _in_child() -> None:
    global _lock
    _lock = threading.Lock()  # Another thread may have held it.
    _threads_before_fork.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_in_parent, after_in_child=_in_child)
