"""What a reduction has beside its handlers. Each piece adds clauses to A, to B and to the reduction."""

_RISKS = (
    "risk(h, D)",
    "risk(h, E)",
    "risk(h, D) - best(D)",
    "risk(h, E) - best(D)",
    "risk(h, D) - risk(h, E)",
    "max(risk(h, D), risk(h, E))",
    "min(risk(h, D), risk(h, E))",
    "(risk(h, D) + risk(h, E)) / 2",
    "risk(h, D, 1)",
    "risk(h, D)^2",
    "ite(D == E, risk(h, E), 0)",
    "mean(risk(h, S[j]) for j in 1..n)",
    "sum(risk(h, S[j]) for j in 2..n)",
    "risk(h, S[1])",
)
_CLASSES = (
    "true",
    "best(D) == 0",
    "best(D) <= 1/8",
    "best(D) <= best(E)",
    "D == E",
    "all(S[j] == D for j in 1..n)",
    "all(best(S[j]) <= 1/8 for j in 2..n)",
)
_MAPS = ("eps", "2 * eps", "eps + 1/8", "min(n, 2) * eps", "max(eps, 1/4)", "eps / (1 - eps)", "1/2")


def plain_judgement(d):
    _judged(d, ("risk(h, D)", "risk(h, D)"), ("0 < eps < 1/2", "0 < eps < 1/2"), "eps")


def planned_judgement(d):
    """Classes, objectives and regimes, and a threshold map that fits them."""
    solver_term, reduced_term, known, threshold = d.one(
        ("risk(h, D)", "risk(h, D)", "true", "eps"),
        ("risk(h, D)", "risk(h, D) - best(D)", "best(E) == 0", "eps"),
        ("risk(h, D) - best(D)", "risk(h, D)", "best(D) <= 1/4", "eps + 1/4"),
        ("max(risk(h, D), risk(h, E))", "(risk(h, D) + risk(h, E)) * 3/4", "true", "3/2 * eps"),
        ("risk(h, D)", "risk(h, E)", "distance(D, E) <= 1/4", "eps + 1/4"),
        ("mean(risk(h, S[j]) for j in 1..n)", "risk(h, S[n]) / n", "true", "eps"),
        ("max(risk(h, D, 1), risk(h, D, 2))", "risk(h, D, 2)", "true", "eps"),
    )
    d.solver_clauses.append(f"require {d.site('embedding', d.one(known, 'true'), 'D != E', *_CLASSES)}")
    d.reduced_clauses.append(f"require {d.site('embedding', known, *_CLASSES)}")
    first, second = d.site("embedding", "D", "E"), d.site("embedding", "E", "D", "ite(M == 0, D, E)")
    d.maps.append(f"embed D = {first}, E = {second}")
    regimes = (
        f"0 < eps < {d.site('regime', '1/2', 1)}",
        d.site("regime", "0 < eps < 3/4", "0 < eps < 1/2", "1/8 < eps < 1", "0 < eps <= 0.49"),
    )
    terms = d.site("objective", solver_term, *_RISKS), d.site("objective", reduced_term, *_RISKS)
    slips = f"({threshold}) * 0.9", "eps + 1/3", "2 * eps - 1/8"
    _judged(d, terms, regimes, d.site("threshold", threshold, *slips, *_MAPS))


def free_judgement(d):
    """With no plan behind it."""
    d.is_planned = False
    known, solver_term = d.one(*_CLASSES), d.one(*_RISKS)
    d.solver_clauses.append(f"require {d.one('true', known, d.one(*_CLASSES))}")
    d.reduced_clauses.append(f"require {known}")
    d.maps.append(d.one("", "", "embed D = E, E = D", "embed S[j] = S[n + 1 - j]", "embed S[j] = D"))
    regimes = d.one("0 < eps < 1/4", "0 <= eps <= 1/3", "eps == 0"), d.one("0 <= eps < 3/4", "0 < eps <= 1/2")
    _judged(d, (solver_term, d.one(solver_term, d.one(*_RISKS))), regimes, d.one(*_MAPS))


def _judged(d, terms, regimes, threshold):
    for clauses, term, regime in zip((d.solver_clauses, d.reduced_clauses), terms, regimes, strict=True):
        clauses += [f"objective {term} <= eps", f"regime {regime}"]
    d.maps.append(f"threshold eps = {threshold}")


def costs(d):
    """Charges, an overhead and a cap."""
    for steps in (d.solver_steps, d.reduced_steps):
        steps.append(f"step fee[i in 1..M] {{ charge {d.site('overhead', 1, 2, 'ite(i <= 2, 1, 2)')} }}")
    factor, constant = d.one((1, 0), (2, 0), (1, 1))
    cap = "budget M" if d.needs_equal_budgets and (factor, constant) != (1, 0) else ""
    d.handlers += [
        d.site("scope", "", "fee[i] { draw x, y from D }", "fee[i] { coin c with best(E) }"),
        d.site("overhead", cap, "", "budget M + 1", "budget 2*M", "budget M - 1"),
    ]
    overhead = d.site("overhead", f"{factor}, {constant}", "1, 0", "2, 1", "0, 1", "3/2, 0")
    d.maps.append(f"overhead ({overhead})")


def privacy(d):
    d.solver_clauses.append("learners privacy <= 1")
    d.reduced_clauses.append(f"learners privacy <= {d.site('learners', '1', '1/2', '2')}")
    d.handlers.append(d.site("learners", "keeps privacy", ""))


def memory(d):
    """How much the blocks hold is not known here, so no bound on B's memory is sure to be met."""
    d.is_planned = False
    d.solver_clauses.append(f"learners memory <= {d.one('room', 0)}")
    d.reduced_clauses.append(f"learners memory <= {d.one('room', 'room', 'room + 1', 2)}")
