import gc
import hashlib
import os

import pytest

from porcheck.language.limits import make_room_for_depth
from porcheck.prover.logic import decide
from porcheck.runtime.smt import Outcome, record

_UNSAT = set()

# Hypothesis warns if the parser raises the recursion limit in the middle of a test.
make_room_for_depth()
# The tests start the commands many times, and each start would compile the source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Nothing can be stored there, so the user's cache is safe and no test is served another's proof.
os.environ["PORCHECK_CACHE"] = os.devnull


def pytest_collection_finish():
    gc.freeze()  # Walking every imported module again and again took a tenth of the run.


@pytest.fixture
def remembered_unsat(monkeypatch):
    """Cases share paradigms, and z3 starts afresh for each query, so the same text gets the same answer."""
    solve = decide.solve

    def remembering(script, budget, steps, strategy):
        key = hashlib.sha256(script.text.encode()).digest(), steps, strategy
        outcome = (
            Outcome(script, impossible=True) if key in _UNSAT else solve(script, budget, steps, strategy)
        )
        if outcome.impossible:
            _UNSAT.add(key)
            record(script.exported())
        return outcome

    monkeypatch.setattr(decide, "solve", remembering)
