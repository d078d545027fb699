from dataclasses import replace

import pytest

from porcheck.preorder import comparison


@pytest.fixture
def no_search_for_the_converse(monkeypatch):
    """It takes as long as the question itself."""
    monkeypatch.setattr(comparison, "BRIEF", replace(comparison.BRIEF, compilers=0))
