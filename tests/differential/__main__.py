"""Compares the checker's verdicts with the finite interpreter, on generated reductions."""

import argparse
import sys
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from multiprocessing import Pool

from porcheck.kernel.theorem import RejectedError
from porcheck.prover import prove
from porcheck.prover.proof import Proof
from porcheck.verdicts import Status
from tests.differential.batches import batch
from tests.differential.oracle import compare
from tests.differential.tally import Tally

_CASES_BETWEEN_REPORTS = 500
_REMEMBERED = 10_000


def remember_proofs():
    """Cases share many goals, and the same goal under the same assumptions always gets the same answer."""
    decide, proofs = prove.decide, {}

    def remembering(goal, catalog, budget, facts=()):
        key = goal, facts, tuple(catalog.assumptions.values())
        answer = proofs.get(key) or decide(goal, catalog, budget, facts)
        if isinstance(answer, Proof):
            with suppress(RejectedError):
                assert answer.theorem  # made now, since the budget that it is made under will be stale
                proofs[key] = answer
            if len(proofs) > _REMEMBERED:
                del proofs[next(iter(proofs))]
        return answer

    prove.decide = remembering


def outcomes_of(seed, seconds, number):
    return list(filter(None, (compare(case, seconds) for case in batch(seed, number))))


def distinct(outcomes):
    seen = set()
    for outcome in outcomes:
        if outcome.case.text not in seen:
            seen.add(outcome.case.text)
            yield outcome


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.differential", description=__doc__)
    parser.add_argument("--cases", type=int, default=10_000)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--timeout", type=float, default=3, help="seconds for the checker on each case")
    parser.add_argument("--unknown", action="store_true", help="also print the cases that are left unknown")
    options = parser.parse_args()
    if options.cases < 1 or options.jobs < 1:
        parser.error("--cases and --jobs must be at least 1")

    tally = Tally()
    with Pool(options.jobs, remember_proofs) as pool:
        batches = pool.imap(partial(outcomes_of, options.seed, options.timeout), range(options.cases))
        for number, outcome in enumerate(islice(distinct(chain.from_iterable(batches)), options.cases), 1):
            tally.add(outcome)
            if outcome.disagreements or (options.unknown and outcome.status == Status.UNKNOWN):
                print(f"# case {number}", outcome, sep="\n", flush=True)
            if number % _CASES_BETWEEN_REPORTS == 0 and number < options.cases:
                print(f"So far:\n{tally}\n", file=sys.stderr, flush=True)
    shortfalls = list(tally.shortfalls())
    print(tally, *shortfalls, sep="\n")
    return 1 if shortfalls else 0


if __name__ == "__main__":
    sys.exit(main())
