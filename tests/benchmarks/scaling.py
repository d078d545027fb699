"""Time and memory of `porcheck check` from 100 to 1,000 reductions in one theory.

The theory is the canonical one many times over. Each copy has its own paradigms, schedule, step names and
regimes, so that the catalog grows with the reductions and no copy can reuse another's work.
"""

import re
import tempfile
from pathlib import Path

import porcheck
from tests.benchmarks.processes import measure_python

SIZES = (100, 300, 1000)
TOLERANCE = 1.5  # of the cost of a reduction in the largest theory, over that in the smallest


def theory_text(reductions):
    kinds = (porcheck.Schedule, porcheck.Paradigm, porcheck.Reduction)
    original = [d for d in porcheck.load("canonical") if isinstance(d, kinds)]
    steps = [step for d in original if isinstance(d, porcheck.Paradigm) for step in d.steps]
    names = re.compile(rf"\b({'|'.join([*(d.name for d in original), *steps])})\b")
    texts, copy = [], 0
    while reductions:
        copy += 1
        for declaration in original:
            if isinstance(declaration, porcheck.Reduction):
                if not reductions:
                    break
                reductions -= 1
            texts.append(names.sub(rf"\1_{copy}", str(declaration)).replace("1/2", f"{copy}/{2 * copy + 1}"))
    return "\n".join(texts)


def main():
    costs = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "many.por")
        for size in (1, *SIZES):
            path.write_text(theory_text(size), encoding="utf-8")
            costs[size] = measure_python("-m", "porcheck", "check", path, "--timeout", 120)
    start = costs.pop(1)
    print(f"One reduction: {start.cpu:.1f} s of CPU and {start.megabytes:.0f} MB, which 'each' leaves out.\n")
    print("| reductions | wall, s | CPU, s | each, ms | peak, MB | each, kB |\n|---|---|---|---|---|---|")
    each = {}
    for size, cost in costs.items():
        each[size] = 1000 * (cost.cpu - start.cpu) / size, 1024 * (cost.megabytes - start.megabytes) / size
        print(
            f"| {size:,} | {cost.wall:.1f} | {cost.cpu:.1f} | {each[size][0]:.0f} "
            f"| {cost.megabytes:.0f} | {each[size][1]:.0f} |"
        )
    if any(large > TOLERANCE * small for small, large in zip(each[SIZES[0]], each[SIZES[-1]], strict=True)):
        raise SystemExit("time or memory grows faster than linearly")


if __name__ == "__main__":
    main()
