"""Limits on size, so that a game too large is refused before it fills memory."""

from decimal import Decimal

from porcheck.language.evaluation import UndecidedError

MAX_FILLINGS = 200_000  # of the environment, before `require`
MAX_BRANCHES = 3_000_000  # of all distinct moves, over their actions and hidden states
MAX_TABLE = 100_000_000  # hidden states times hypotheses
MAX_KEPT = 500_000_000  # bytes of such tables, and again of the policies of one game
MAX_ENTRIES = 10_000_000  # likelihoods and edges of the merged game, at some 100 bytes each


class TooLargeError(UndecidedError):
    pass


def check_size(estimate: int, limit: int, what: str) -> None:
    if estimate > limit:
        shown = f"{estimate:,}" if estimate < 10**12 else f"{Decimal(estimate):.1e}"
        raise TooLargeError(f"the game is too large: about {shown} {what}, and the limit is {limit:,}")
