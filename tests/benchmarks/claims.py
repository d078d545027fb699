"""porcheck, z3, cvc5 and sympy on the claims of tests/cases/claims, each with the same CPU time for a claim.

z3 and cvc5 are asked whether the givens can hold with the conclusion false. Whatever they lack is an unknown
function, and then only `unsat` counts; cvc5 has exp and pi, and gets log and powers in terms of exp. sympy
simplifies the difference of the sides, knowing the signs that the givens state, and solves for a lone
variable. None of the three can be asked about `<~`, or whether a term is defined, so the tools are compared
only on the claims that turn on neither. porcheck's witness says which are false for an undefined term.
"""

import argparse
import multiprocessing
import re
import signal
import time
from collections import Counter, namedtuple
from statistics import median

import cvc5
import sympy
import z3
from pebble import ProcessPool

from porcheck.check.claims import check_claim
from porcheck.check.settings import Settings
from porcheck.kernel.formulas import conjuncts, equal, implies, less, negation
from porcheck.kernel.smtlib import Script
from porcheck.kernel.terms import Op, as_term
from porcheck.prover.solvers.symbolic import Translation
from tests.benchmarks.processes import measure_python
from tests.expectations import cases, catalog_of

SECONDS = 2
PATIENCE = 600  # by the wall clock, so that only CPU time ever runs out
TARGET_SHARE = 0.9
IMPORT_ROUNDS = 5
Outcome = namedtuple("Outcome", "kind seconds undefined")


class WithExp(Script):
    def _opaque(self, term):
        match term.op, term.args:
            case "exp", args:
                return self._call("exp", args, term.type)
            case "pi", ():
                return "real.pi"
            case "log2", (value,):
                return self.name(Op("log", (value,)) / Op("log", (as_term(2),)))
            case "log", (value,):
                self._facts.append(implies(less(0, value), equal(Op("exp", (term,)), value)))
                return self._uninterpreted("log", term.args, [term.type], term.type)
            case "^", (base, exponent):
                by_exp = Op("exp", (exponent * Op("log", (base,)),))
                self._facts.append(implies(less(0, base), equal(term, by_exp)))
        return super()._opaque(term)


def z3_answer(script):
    solver = z3.Solver()
    solver.from_string(script.text)
    return str(solver.check())


def cvc5_answer(script):
    solver = cvc5.Solver(cvc5.TermManager())
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script.exported(), "claim")
    while not (command := parser.nextCommand()).isNull():
        answer = command.invoke(solver, parser.getSymbolManager()).strip()
    return answer


def by_solver(claim, answer, translate):
    script = translate((*claim.given, negation(claim.conclusion)))
    found = answer(script)
    return "proved" if found == "unsat" else "refuted" if found == "sat" and script.exact else "unknown"


def by_sympy(claim):
    translation = Translation()
    given = [translation.to_sympy(condition) for condition in conjuncts(*claim.given)]
    parts = [translation.to_sympy(part) for part in conjuncts(claim.conclusion)]
    signed = {}
    for symbol in translation.symbols.values():
        bounds = (g.as_set() for g in given if g.free_symbols == {symbol} and symbol in g.args)
        values = sympy.Intersection(sympy.Reals, *bounds)
        sign = "positive" if values.is_subset(sympy.Interval.open(0, sympy.oo)) else "nonnegative"
        if values.is_subset(sympy.Interval(0, sympy.oo)):
            signed[symbol] = sympy.Symbol(symbol.name, **{**symbol.assumptions0, sign: True})
    answers = [sympy_truth(part, given, signed) for part in parts]
    return "refuted" if False in answers else "unknown" if None in answers else "proved"


def sympy_truth(part, given, signed):
    settled = part.subs(signed).doit()
    if settled.is_Relational:
        settled = settled.func(sympy.simplify(settled.lhs - settled.rhs), 0)
    if settled in (sympy.true, sympy.false):
        return bool(settled)
    whole = sympy.And(*given, sympy.Not(part.doit()))
    if len(whole.free_symbols) == 1 and not next(iter(whole.free_symbols)).is_integer:
        return whole.as_set().is_empty
    return None


PEERS = {
    "z3": lambda claim: by_solver(claim, z3_answer, Script),
    "cvc5": lambda claim: by_solver(claim, cvc5_answer, WithExp),
    "sympy": by_sympy,
}


def attempt(tool, case):
    """The status, the CPU seconds, and whether the claim is false for an undefined term."""
    catalog = catalog_of(case.path)
    claim, started = catalog.statements[case.name], time.process_time()
    signal.setitimer(signal.ITIMER_PROF, SECONDS)  # Its signal ends the worker.
    try:
        if tool in PEERS:
            return PEERS[tool](claim), time.process_time() - started, False
        verdict = check_claim(claim, catalog, Settings(PATIENCE))
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    undefined = verdict.witness and re.search("undefined|diverge", verdict.witness.message)
    return verdict.status, time.process_time() - started, bool(undefined)


def outcomes_of(tool, chosen, pool):
    futures = {case: pool.schedule(attempt, (tool, case), timeout=PATIENCE) for case in chosen}
    return {case: outcome(tool, case, future) for case, future in futures.items()}


def outcome(tool, case, future):
    try:
        status, seconds, undefined = future.result()
    except Exception:  # out of time, or input that the tool refuses
        return Outcome("unsettled", SECONDS, False)
    # To the other tools, a vacuous claim is a true one.
    right = status == case.status or (tool in PEERS and (status, case.status) == ("proved", "vacuous"))
    return Outcome("right" if right else "unsettled" if status == "unknown" else "wrong", seconds, undefined)


def is_about_growth(case):
    conclusion = catalog_of(case.path).statements[case.name].conclusion
    return isinstance(conclusion, Op) and conclusion.op == "<~"


def row(name, outcomes):
    count = Counter(found.kind for found in outcomes)
    return f"| {name} | {count.total()} | {count['right']} | {count['wrong']} | {count['unsettled']} |"


def import_seconds():
    rounds = range(IMPORT_ROUNDS)
    return median(measure_python("-c", "import sympy").cpu - measure_python("-c", "").cpu for _ in rounds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every N-th claim")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    chosen = [c for c in cases() if c.path.parent.name == "claims" and c.status != "undecided"][
        :: options.every
    ]
    for case in chosen:
        catalog_of(case.path)
    # Forked workers have the libraries and the claims already.
    with ProcessPool(options.jobs, context=multiprocessing.get_context("fork")) as pool:
        ours = outcomes_of("porcheck", chosen, pool)
        shared = [case for case in chosen if not (ours[case].undefined or is_about_growth(case))]
        theirs = {tool: outcomes_of(tool, shared, pool) for tool in PEERS}

    print(f"{SECONDS} s of CPU each\n\n| tool | asked | right | wrong | unsettled |\n|---|---|---|---|---|")
    print(row("porcheck, on all", ours.values()))
    print(row("porcheck", (ours[case] for case in shared)))
    for tool, outcomes in theirs.items():
        print(row(tool, outcomes.values()))
    settled = sum(any(outcomes[case].kind == "right" for outcomes in theirs.values()) for case in shared)
    print(f"\nright by at least one of the other three: {settled}")
    for tool, outcomes in theirs.items():
        print(f"{tool} is wrong on:", *(case for case, found in outcomes.items() if found.kind == "wrong"))
    counts = Counter(found.kind for found in ours.values())
    typical, baseline = median(found.seconds for found in ours.values()), import_seconds()
    print(f"median claim {typical:.3f} s, `import sympy` {baseline:.3f} s, ratio {typical / baseline:.2f}")
    if counts["wrong"] or counts["right"] < TARGET_SHARE * len(chosen):
        raise SystemExit("porcheck is wrong on a claim, or settles too few")
    if typical > baseline:
        raise SystemExit("the median claim takes longer than `import sympy`")


if __name__ == "__main__":
    main()
