"""The Hypothesis strategy: a valid reduction is assembled from blocks, and then most are mutated."""

import re
from dataclasses import dataclass

from hypothesis import strategies as st

from tests.differential.blocks import BLOCKS
from tests.differential.draft import Draft
from tests.differential.free_form import free_form

_DECLARATIONS = {
    "alloc": "schedule alloc",
    "privacy": "attribute privacy: real",
    "distance": "function distance(D: task, E: task): real\n"
    "assume near_self(D: task): distance(D, D) == 0\n"
    "assume smooth(g: hypothesis, D: task, E: task): risk(g, E) <= risk(g, D) + distance(D, E)",
}
_PARAMETERS = {"n": ("n: nat", "n >= 1"), "p": ("p: real", "0 <= p < 1/2"), "room": ("room: nat", "true")}
_UNKNOWNS = {"D": "D: task", "E": "E: task", "S": "S[1..n]: task", "P": "P: prior"}
_SWAPS = {
    "<=": "<",
    "==": "!=",
    " + ": " - ",
    "D": "E",
    "M": "(M - 1)",
    "1": "2",
    "2": "1",
    "0": "1",
    "i]": "1]",
}
# The faults of a compiler are the most varied, so they get more than their share.
_OFTEN = (
    "index",
    "index",
    "index",
    "coin",
    "coin",
    "field",
    "field",
    "answer",
    "answer",
    "order",
    "learners",
    "memory",
    "memory",
)


@dataclass(frozen=True)
class Case:
    """The text declares the paradigms A and B, and `reduction claimed: B <= A`."""

    text: str
    mutations: tuple[str, ...]  # none if it is valid by construction


@st.composite
def cases(draw):
    d = Draft(draw)
    for a, b in [("a", "b"), ("f", "g")][: 1 + d.sometimes(6)]:
        d.one(*BLOCKS, *[free_form] * 7)(d, a, b)
    text = _assembled(d)
    changes, mutations = {}, []
    for _ in range(d.one(0, 1, 1, 1, 1, 1, 2, 2)):
        by_kind = {}
        for number in d.sites_in(text):
            by_kind.setdefault(d.sites[number].kind, []).append(number)
        often = [kind for kind in _OFTEN if kind in by_kind]
        mutations.append(d.one(*by_kind, *often, "blind", "blind"))
        if mutations[-1] != "blind":
            number = d.one(*by_kind[mutations[-1]])
            changes[number] = d.one(*d.sites[number].others)
    text = d.written(text, changes)
    for _ in range(mutations.count("blind")):
        text = _blindly_changed(d, text)
    return Case(_completed(text, d.is_binary), tuple(mutations))


def _assembled(d):
    if d.sometimes(6):
        # Equal protocols, and every handler left to its default.
        d.reduced_steps, d.handlers = [d.written(step) for step in d.solver_steps], []
        d.objectives = [(term, d.written(term)) for term, _ in d.objectives]
        d.needs_equal_budgets = True
    solver_clauses, reduced_clauses, threshold = _judgement(d)
    for number, (solver_term, reduced_term) in enumerate(d.objectives):
        solver_clauses.append(f"objective {solver_term} <= t{number}")
        reduced_clauses.append(f"objective {reduced_term} <= t{number}")
    factor, constant = d.one((1, 0), (1, 0), (2, 0), (1, 1))
    cap = "budget M" if d.needs_equal_budgets and (factor, constant) != (1, 0) else ""
    cap = d.site("overhead", cap, "", "budget M + 1", "budget 2*M", "budget M - 1")
    overhead = d.site("overhead", f"{factor}, {constant}", "1, 0", "2, 1", "0, 1", "3/2, 0")
    solver_class, reduced_class, keeps = _learners(d)
    charges = [
        f"step fee[i in 1..M] {{ charge {d.site('overhead', 1, 2, 'ite(i <= 2, 1, 2)')} }}" for _ in "AB"
    ]
    embed = (
        f"embed D = {d.site('embedding', 'D', 'E')}, E = {d.site('embedding', 'E', 'D', 'ite(M == 0, D, E)')}"
    )
    leak = d.site("scope", "", "fee[i] { draw x, y from D }", "fee[i] { coin c with best(E) }")
    return "\n".join(
        [
            _paradigm("A", [*d.solver_steps, charges[0]], [*solver_clauses, solver_class]),
            _paradigm("B", [*d.reduced_steps, charges[1]], [*reduced_clauses, reduced_class]),
            "reduction claimed<declared>: B<arguments> <= A<arguments> {",
            f"  {embed}",
            "  compile {",
            *(f"    {line};" for line in [*d.handlers, leak, cap, keeps] if line),
            "  }",
            f"  threshold eps = {threshold}",
            f"  overhead ({overhead})",
            "}",
        ]
    )


def _judgement(d):
    """The classes, first objectives and regimes of A and B, and a threshold map that fits them."""
    solver_term, reduced_term, known, threshold = d.one(
        ("risk(h, D)", "risk(h, D)", "true", "eps"),
        ("risk(h, D)", "risk(h, D) - best(D)", "best(E) == 0", "eps"),
        ("risk(h, D) - best(D)", "risk(h, D)", "best(D) <= 1/4", "eps + 1/4"),
        ("max(risk(h, D), risk(h, E))", "(risk(h, D) + risk(h, E)) * 3/4", "true", "3/2 * eps"),
        ("risk(h, D)", "risk(h, E)", "distance(D, E) <= 1/4", "eps + 1/4"),
        ("mean(risk(h, S[j]) for j in 1..n)", "risk(h, S[n]) / n", "true", "eps"),
        ("max(risk(h, D, 1), risk(h, D, 2))", "risk(h, D, 2)", "true", "eps"),
    )
    needed = d.site(
        "embedding", d.one(known, "true"), "best(D) == 0", "best(E) <= 1/8", "D != E", "best(D) <= best(E)"
    )
    solver = [
        f"require {needed}",
        f"objective {solver_term} <= eps",
        f"regime 0 < eps < {d.site('regime', '1/2', 1)}",
    ]
    reduced = [
        f"require {d.site('embedding', known, 'true')}",
        f"objective {d.site('objective', reduced_term, 'risk(h, E)', 'risk(h, D)')} <= eps",
        f"regime {d.site('regime', '0 < eps < 3/4', '0 < eps < 1/2', '1/8 < eps < 1', '0 < eps <= 0.49')}",
    ]
    return (
        solver,
        reduced,
        d.site("threshold", threshold, "eps", f"({threshold}) * 0.9", "eps + 1/3", "2 * eps - 1/8"),
    )


def _learners(d):
    if d.sometimes(5):
        bound = d.site("learners", "1", "1/2", "2")
        return (
            "learners privacy <= 1",
            f"learners privacy <= {bound}",
            d.site("learners", "keeps privacy", ""),
        )
    # How much the blocks hold is not known here, so any bound on B's memory counts as a mutation.
    bounds = [f"learners memory <= room + {slack}" for slack in (0, 1, 2)]
    reduced = d.site("memory", "", *bounds)
    return "learners memory <= room" if d.sometimes() else "learners memory == 0", reduced, ""


def _paradigm(name, steps, clauses):
    lines = ["  <given>", "  <environment>", "  protocol {", *(f"    {step}" for step in steps), "  }"]
    return "\n".join([f"paradigm {name}<declared> {{", *lines, *(f"  {clause}" for clause in clauses), "}"])


def _blindly_changed(d, text):
    """Swap two steps or two statements, or change one token, in a protocol or a handler."""
    lines = text.split("\n")
    place = d.one(*(n for n, line in enumerate(lines) if line.startswith("    ") and "[" in line))
    line, way = lines[place], d.one("steps", "statements", "token", "token")
    pairs = list(re.finditer(r"(?=[{;] ([^{};]+); ([^{};]+)(;| }))", line))
    tokens = list(re.finditer(r"<=|==| \+ |i\]|\b[DM012]\b", line))
    if way == "steps" and lines[place + 1].startswith("    "):
        lines[place : place + 2] = lines[place + 1], line
    elif way == "statements" and pairs:
        pair = d.one(*pairs)
        lines[place] = f"{line[: pair.start(1)]}{pair[2]}; {pair[1]}{line[pair.end(2) :]}"
    elif tokens:
        token = d.one(*tokens)
        lines[place] = line[: token.start()] + _SWAPS[token[0]] + line[token.end() :]
    return "\n".join(lines)


def _completed(text, is_binary):
    """Declare the names that the text turned out to use."""
    words = set(re.findall(r"\w+", text))
    words |= {"n"} if "S" in words else set()
    parameters = [name for name in _PARAMETERS if name in words]
    givens = [_PARAMETERS[name][1] for name in parameters] + ["binary"] * is_binary
    for mark, filling in {
        "<declared>": f"({', '.join(_PARAMETERS[name][0] for name in parameters)})",
        "<arguments>": f"({', '.join(parameters)})",
        "<given>": f"given {', '.join(givens or ['true'])}",
        "<environment>": f"environment {', '.join(_UNKNOWNS[name] for name in _UNKNOWNS if name in words)}",
    }.items():
        text = text.replace(mark, filling)
    lines = [*(line for name, line in _DECLARATIONS.items() if name in words), *text.split("\n")]
    return "".join(f"{line.rstrip()}\n" for line in lines if line.strip(" ;"))
