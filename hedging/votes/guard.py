"""When an adviser may be followed.

Playing `a` changes the total weight by at most `rate * (S(demonstration) - S(a))`, where S is the vote.
Whatever is demonstrated, that is at most `rate` times the amount by which S(a) falls short of the largest
vote. The certificate needs only that the total stays under its ceiling, so any action that cannot lift it
over is as safe as the winner. This is the claim `guard_step` in the theory `hedging_bounds`.
"""

from hedging.compiled import kernel
from hedging.scales import TIE


@kernel
def allows(weight: float, shortfall: float, rate: float, ceiling: float) -> bool:
    """`shortfall` is a share of `weight`, the total, which is 1 before the first round."""
    return shortfall <= TIE or weight * (1 + rate * shortfall) <= ceiling
