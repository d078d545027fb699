"""The `%%por` cell of IPython and Jupyter."""

import shlex
from argparse import ArgumentError, ArgumentParser
from collections.abc import Mapping
from functools import partial
from typing import Any

from porcheck.api.checking import check
from porcheck.language.builder import ImportLine
from porcheck.language.errors import InputError
from porcheck.language.loader import load_import
from porcheck.language.parser import parse_declarations
from porcheck.language.theory import Import, Theory
from porcheck.runtime.budget import DEFAULT_SECONDS
from porcheck.verdicts import Report

_USAGE = "write `%%por [NAME] [--only NAME] [--timeout SECONDS]`"


class CellError(InputError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in the place of our frames."""
        return [f"error: {self}"]


def register(shell: Any) -> None:
    magic = partial(_por, shell.user_ns)
    magic.__doc__ = f"Check the declarations in this cell; {_USAGE}. Later cells may `import NAME`."
    magic._ipython_magic_no_var_expand = True  # type: ignore[attr-defined]
    shell.register_magic_function(magic, "cell", "por")


def _por(variables: dict[str, Any], line: str, cell: str) -> Report:
    parser = ArgumentParser(add_help=False, exit_on_error=False)
    parser.add_argument("name", nargs="?", default="")
    parser.add_argument("--only", action="append", default=[])
    parser.add_argument("--timeout", type=float, default=DEFAULT_SECONDS)
    try:
        options, others = parser.parse_known_args(shlex.split(line, comments=True))
    except (ArgumentError, ValueError) as error:
        raise CellError(str(error), hint=_USAGE) from None
    if others or (options.name and not options.name.isidentifier()):
        raise CellError(f"unexpected `{(*others, options.name)[0]}`", hint=_USAGE)
    try:
        theory = _theory(cell, options.name, variables)
        report = check(theory, only=options.only, timeout=options.timeout)
    except InputError as error:
        raise CellError(error.message, error.span, error.hint) from None
    if options.name:
        variables[options.name] = theory
    return report


def _theory(cell: str, name: str, variables: Mapping[str, Any]) -> Theory:
    def imported(line: ImportLine) -> Import:
        if line.name != name and isinstance(held := variables.get(line.name), Theory):
            return Import(line.name, held, span=line.span)
        try:
            return load_import(line.name)
        except InputError as error:
            raise InputError(error.message, error.span or line.span, error.hint) from None

    lines = parse_declarations(f"\n{cell}", f"<{name or 'cell'}>")  # Line 1 is `%%por`.
    imports = tuple(imported(line) for line in lines if isinstance(line, ImportLine))
    return Theory(tuple(line for line in lines if not isinstance(line, ImportLine)), imports)
