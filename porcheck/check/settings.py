"""What the user chose for one run of the checker."""

from dataclasses import dataclass

from porcheck.language.errors import InputError
from porcheck.runtime.budget import DEFAULT_SECONDS


@dataclass(frozen=True)
class Settings:
    timeout: float = DEFAULT_SECONDS  # seconds for each declaration
    keep_smt: bool = False  # whether a verdict carries its SMT-LIB scripts
    cache: bool = False
    solver: str = "z3"  # which the kernel asks when it replays a certificate

    def __post_init__(self) -> None:
        if not isinstance(self.timeout, int | float) or not self.timeout > 0:
            raise InputError(f"the time limit must be above 0 seconds, not {self.timeout!r}")
        if self.solver not in ("z3", "cvc5"):
            raise InputError(f"the solver must be z3 or cvc5, not {self.solver!r}")
