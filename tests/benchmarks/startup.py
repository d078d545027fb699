"""`porcheck check`, as a whole process, against importing the libraries that it is seen to load."""

import subprocess
import sys
from importlib.metadata import requires
from statistics import median

from packaging.requirements import Requirement

from tests.benchmarks.processes import measure_python

ROUNDS = 9
MAIN_JOB = "porcheck check canonical --jobs 1"
JOBS = ("porcheck --help", "porcheck check canonical --only Sup", MAIN_JOB)
# The main job's ceiling is a multiple of this fixed piece of work, whatever the job itself loads.
YARDSTICK, TARGET = "import z3, sympy, networkx", 4
MODULES = {"z3-solver": "z3", "python-flint": "flint"}


def loaded_libraries():
    """The dependencies that the main job or its workers import."""
    command = [sys.executable, "-X", "importtime", "-m", *MAIN_JOB.split()]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
    declared = (Requirement(line).name for line in requires("porcheck") if "extra ==" not in line)
    return sorted(loaded & {MODULES.get(name, name) for name in declared})


def main():
    baseline = f"import {', '.join(loaded_libraries())}"
    commands = {
        baseline: ("-c", baseline),
        **{job: ("-m", *job.split()) for job in JOBS},
        YARDSTICK: ("-c", YARDSTICK),
    }
    # The commands take turns, so that other load on the machine falls on all alike. The first round warms up.
    rounds = [
        {name: measure_python(*command) for name, command in commands.items()} for _ in range(ROUNDS + 1)
    ][1:]
    cpu = {name: median(costs[name].cpu for costs in rounds) for name in commands}
    print("| command | CPU, s | ratio |\n|---|---|---|")
    for name, seconds in cpu.items():
        print(f"| `{name}` | {seconds:.2f} | {seconds / cpu[baseline]:.1f} |")
    if cpu[MAIN_JOB] > TARGET * cpu[YARDSTICK]:
        raise SystemExit(f"more than {TARGET} times `{YARDSTICK}`")


if __name__ == "__main__":
    main()
