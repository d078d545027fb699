"""`hedging run` on long and wide logs, as whole processes, against reading the same file with pandas.

Run as `python -m tests.benchmarks.hedging_logs [CHECKOUT]`. Given a checkout of another version, it also runs
that on the widest log, and exits with 1 unless this one takes a third of its time, and at most 1 GB.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from tests.benchmarks.processes import measure_python

ROOT = Path(__file__).parents[2]
# Menus of four items, features, and the share of the choices that are random.
LOGS = [(4300, 5, 0.0), (43_000, 5, 0.0), (4300, 100, 0.1), (43_000, 100, 0.0), (43_000, 100, 0.1)]


def write_log(path, rounds, dimension, noise):
    """In pieces, since a child process's peak memory starts from its parent's."""
    rng, names = np.random.default_rng(0), ",".join(f"x{at}" for at in range(dimension))
    truth = rng.normal(size=dimension)
    with open(path, "w") as file:
        file.write(f"menu,chosen,{names}\n")
        for first in range(0, rounds, 100):
            menus = rng.normal(size=(100, 4, dimension)).round(6)
            shown = np.where(
                rng.random(100) < noise, rng.integers(4, size=100), (menus @ truth).argmax(axis=1)
            )
            marks = first + np.repeat(np.arange(100), 4), (np.arange(4) == shown[:, None]).ravel()
            np.savetxt(file, np.column_stack([*marks, menus.reshape(400, -1)]), "%.7g", ",")
    return ["run", path, "--menu", "menu", "--chosen", "chosen", "--features", names, "--json"]


def run(checkout, arguments):
    code = f"import sys; sys.path.insert(0, {str(checkout)!r}); from hedging.cli import main; main()"
    return measure_python("-c", code, *arguments)


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "log.csv"
        run(ROOT, write_log(path, 100, 5, 0))  # This may compile.
        for rounds, dimension, noise in LOGS:
            arguments = write_log(path, rounds, dimension, noise)
            ours, plain = (
                run(ROOT, arguments),
                measure_python("-c", f"import pandas; pandas.read_csv({str(path)!r})"),
            )
            print(
                f"{rounds:,} menus, {dimension} features, noise {noise}: {ours.cpu:.1f} s, "
                f"{ours.megabytes:.0f} MB; {ours.cpu / plain.cpu:.1f} times reading it",
                flush=True,
            )
        if len(sys.argv) > 1:
            theirs = run(sys.argv[1], arguments)
            print(
                f"the other: {theirs.cpu:.1f} s, {theirs.megabytes:.0f} MB; ratio {ours.cpu / theirs.cpu:.2f}"
            )
            return int(3 * ours.cpu > theirs.cpu or ours.megabytes > 1000)
    return 0


if __name__ == "__main__":
    sys.exit(main())
