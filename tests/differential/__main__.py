"""Compares the checker's verdicts with the finite interpreter, on generated reductions."""

import argparse
import sys
from itertools import islice
from multiprocessing import Pool

from porcheck.model.verdicts import Status
from tests.differential.oracle import compare
from tests.differential.tally import Tally, generated

_CASES_BETWEEN_REPORTS = 500


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.differential", description=__doc__)
    parser.add_argument("--cases", type=int, default=10_000)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--unknown", action="store_true", help="also print the cases that are left unknown")
    options = parser.parse_args()
    if options.cases < 1 or options.jobs < 1:
        parser.error("--cases and --jobs must be at least 1")

    tally = Tally()
    cases = list(islice(generated(options.seed), options.cases))
    with Pool(options.jobs) as pool:
        for number, (case, outcome) in enumerate(zip(cases, pool.imap(compare, cases), strict=True), 1):
            tally.add(outcome)
            notes = [f"DISAGREEMENT: {text}" for text in outcome.disagreements]
            if options.unknown and outcome.status == Status.UNKNOWN:
                notes.append(f"unknown: {outcome.reason}")
            if notes:
                heading = f"case {number}, mutated in: {', '.join(case.mutations) or 'nothing'}"
                print(*(f"# {note}" for note in [heading, *notes]), case.text, sep="\n", flush=True)
            if number % _CASES_BETWEEN_REPORTS == 0 and number < len(cases):
                print(f"So far:\n{tally}\n", file=sys.stderr, flush=True)
    shortfalls = list(tally.shortfalls())
    print(tally, *shortfalls, sep="\n")
    return 1 if shortfalls else 0


if __name__ == "__main__":
    sys.exit(main())
