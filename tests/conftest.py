import gc
import os

from porcheck.language.limits import make_room_for_depth

# Hypothesis warns if the parser raises the recursion limit in the middle of a test.
make_room_for_depth()
# The tests start the commands many times, and each start would compile the source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Nothing can be stored there, so the user's cache is safe and no test is served another's proof.
os.environ["PORCHECK_CACHE"] = os.devnull


def pytest_collection_finish():
    gc.freeze()  # Walking every imported module again and again took a tenth of the run.
