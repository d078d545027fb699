"""What the user chose for one run of the checker."""

from dataclasses import dataclass

from porcheck.solvers.budget import DEFAULT_SECONDS


@dataclass(frozen=True)
class Settings:
    timeout: float = DEFAULT_SECONDS  # seconds for each declaration
    keep_smt: bool = False  # whether a verdict carries its SMT-LIB scripts
