"""`porcheck check canonical`, as a whole process, against importing the libraries that such a tool needs."""

from statistics import median

from tests.benchmarks.processes import measure_python

ROUNDS = 9
TARGET = 4
BASELINE, MAIN_JOB = 'python -c "import z3, sympy, networkx"', "porcheck check canonical"
COMMANDS = {
    BASELINE: ("-c", "import z3, sympy, networkx"),
    MAIN_JOB: ("-m", "porcheck", "check", "canonical"),
    "porcheck --help": ("-m", "porcheck", "--help"),
}


def main():
    # The commands take turns, so that other load on the machine falls on all alike. The first round warms up.
    rounds = [
        {name: measure_python(*command) for name, command in COMMANDS.items()} for _ in range(ROUNDS + 1)
    ][1:]
    wall = {name: median(costs[name].wall for costs in rounds) for name in COMMANDS}
    cpu = {name: median(costs[name].cpu for costs in rounds) for name in COMMANDS}
    print("| command | wall, s | ratio | CPU, s | ratio |\n|---|---|---|---|---|")
    for name in COMMANDS:
        figures = (wall[name], wall[name] / wall[BASELINE], cpu[name], cpu[name] / cpu[BASELINE])
        print(f"| `{name}` |", " | ".join(f"{figure:.2f}" for figure in figures), "|")
    if wall[MAIN_JOB] > TARGET * wall[BASELINE]:
        raise SystemExit(f"more than {TARGET} times the baseline")


if __name__ == "__main__":
    main()
