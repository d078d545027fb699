"""How much work one declaration may take."""

import time
from dataclasses import dataclass, field

DEFAULT_SECONDS = 10.0


class OutOfTimeError(Exception):
    pass


def is_about_time(sentence: str) -> bool:
    return "the time limit of" in sentence


@dataclass(frozen=True)
class Budget:
    """Searches are bounded by counts, so that verdicts repeat; the clock only turns one into `unknown`."""

    seconds: float = DEFAULT_SECONDS
    started: float = field(default_factory=time.monotonic)

    @property
    def remaining(self) -> float:
        return self.seconds - (time.monotonic() - self.started)

    def check(self) -> None:
        if self.remaining <= 0:
            raise OutOfTimeError(f"the time limit of {self.seconds:g} s ran out")
