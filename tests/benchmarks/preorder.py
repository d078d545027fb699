"""Building the graph, one query and the SVG, against checking the reductions that they are made of.

    python -m tests.benchmarks.preorder [PARADIGMS REDUCTIONS]

All of it runs in one process, and the times are processor times.
"""

import random
import sys
import time

from porcheck.check.declaration import check_declaration
from porcheck.check.settings import Settings
from porcheck.language.loader import parse_theory
from porcheck.language.resolve import resolve
from porcheck.preorder.comparison import compare
from porcheck.preorder.graph import Preorder
from porcheck.preorder.hasse import hasse
from porcheck.preorder.questions import general_use
from porcheck.render.diagrams.formats import rendered

PER_LEVEL = 10
REACH = 40  # a reduction joins paradigms whose numbers are at most this far apart


def theory_text(paradigms, reductions, seed=0):
    """Families that ask about more and more inputs, at different prices for an example.

    Within a level the reductions go both ways. Some cost a factor, shift the argument, or need `binary`.
    """
    rng = random.Random(seed)
    prices = [rng.choice((1, 1, 1, 2, 3)) for _ in range(paradigms)]
    lines = [
        f"""paradigm P{k}(n: nat) {{
          environment D: task
          protocol {{
            step sample[i in 1..floor(M / {price})] {{ draw x, y from D; show x, y; charge {price} }}
          }}
          objective for i in 1..n + {k // PER_LEVEL + 1}: risk(h, D, i) <= eps
          regime 0 < eps < 1/2
        }}"""
        for k, price in enumerate(prices)
    ]
    pairs = {(k, min(k + PER_LEVEL, paradigms - 1)): None for k in range(paradigms - 1)}
    while len(pairs) < reductions:
        low = rng.randrange(paradigms)
        high = rng.randrange(low - low % PER_LEVEL, min(low + REACH, paradigms))
        pairs.update({(low, high): None} if low != high else {})
    for low, high in pairs:
        argument = "n + 1" if rng.random() < 0.1 else "n"
        given = "given binary" if rng.random() < 0.1 else ""
        factor = 1 if prices[low] <= prices[high] else prices[low]
        head = f"reduction r{low}_{high}(n: nat): P{low}(n) <= P{high}({argument})"
        lines.append(f"{head} {{ {given} overhead ({factor}, 0) }}")
    return "\n".join(lines)


def timed(label, work):
    started = time.process_time()
    result = work()
    seconds = time.process_time() - started
    print(f"{label:28}{seconds:8.2f} s", flush=True)
    return result, seconds


def main(paradigms=300, reductions=1000):
    catalog, settings = resolve(parse_theory(theory_text(paradigms, reductions))), Settings(timeout=60)
    statements = catalog.statements.values()
    verdicts, checking = timed(
        f"checking {len(statements)} reductions",
        lambda: [check_declaration(statement, catalog, settings) for statement in statements],
    )
    assert all(verdicts), [verdict.name for verdict in verdicts if not verdict]
    ends = general_use(catalog, "P0"), general_use(catalog, f"P{paradigms - 1}")
    preorder, building = timed("building the graph", lambda: Preorder(catalog, verdicts, settings))
    answer, asking = timed("a query from end to end", lambda: compare(preorder, *ends))
    order, merging = timed("the Hasse diagram", lambda: hasse(preorder, catalog.paradigms))
    picture, drawing = timed("its SVG", lambda: rendered("svg", preorder, order, ""))
    assert answer.chains
    print(f"the chain has {len(answer.chains[0].links)} links")
    print(f"{len(order.nodes)} nodes, {len(order.arrows)} edges, {len(picture):,} bytes")
    ratio = (building + asking + merging + drawing) / checking
    print(f"graph, query and SVG take {ratio:.2f} of the time of checking (target: below 1)")
    return ratio < 1


if __name__ == "__main__":
    sys.exit(0 if main(*map(int, sys.argv[1:])) else 1)
