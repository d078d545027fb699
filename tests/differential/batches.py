"""Cases from a seed, in batches that do not depend on each other."""

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from tests.differential.cases import cases

_EXAMPLES = 100
_PLAIN_EXAMPLES = 12


def batch(first_seed, number):
    """Hypothesis starts with plain examples, and follows later ones with near copies. Both are dropped."""
    drawn = []

    @seed(f"{first_seed} {number}")
    @settings(
        max_examples=_EXAMPLES,
        database=None,
        phases=[Phase.generate],
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(st.binary(min_size=8, max_size=8), cases())
    def collect(family, case):
        drawn.append((family, case))

    collect()
    return list(dict(reversed(drawn[_PLAIN_EXAMPLES:])).values())
