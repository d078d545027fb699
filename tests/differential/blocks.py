"""Pieces of two protocols, with handlers that serve the one from the other. Any of them may be combined.

Each takes the draft and two fresh names: `a` for the solver's steps and `b` for B's. None charges.
"""

SHOWN = "draw x, y from {}; show x, y"


def plain(d, a, b):
    """Nothing to compile, for cases that are about something else."""
    for steps in (d.solver_steps, d.reduced_steps):
        steps.append(f"step {a}[i in 1..M] {{ {SHOWN.format('D')} }}")


def stream(d, a, b):
    """Independent examples, taken in any order."""
    task, count = d.one("D", "E"), d.one("M", "M", "2", "alloc(1, 2, M)", "floor(M / 2)")
    d.solver_steps.append(f"step {a}[i in 1..{count}] {{ {SHOWN.format(task)} }}")
    size = d.site("range", "2*M + 4", "M", "M + 1", "2*M")
    d.reduced_steps.append(f"step {b}[i in 1..{size}] {{ {SHOWN.format(d.task(task))} }}")
    low = d.site("coin", "0", "-1", "1")
    d.handlers += d.one(
        [f"{a}[i] from {b}[{d.index('i', 'ceil(i / 2)')}]"],
        [f"{a}[i] from {b}[{d.index(f'{count} + 1 - i', 'min(i, 2)')}]"],
        [f"{a}[i] from {d.site('index', f'next {b}', f'{b}[1]', f'{b}[i]')}"],
        [f"{a}[i] from {b}[{d.site('index', '2*i - c', 'i + c', '2*i + c')}] {{ coin c in {low}..1 }}"],
        [
            f"{a}[i] from {b}[{d.site('index', 'ite(c, 2*i, 2*i - 1)', 'ite(c, i, 1)', 'ite(c, i, i + 1)')}]"
            f" {{ coin c with {d.probability('1/3')} }}"
        ],
        [
            f"{a}[i] when i {d.site('when', '<=', '<', '==')} 2 from {b}[{d.index('3 - i', 'i')}]",
            f"{a}[i] when i {d.site('when', '>', '>=', '!=')} 2"
            f" from {d.site('index', f'{b}[i]', f'next {b}')}",
        ],
        [
            f"{a}[i] from u = {b}[2*i - 1], v = {b}[{d.index('2*i')}] {{"
            f" coin c with {d.site('coin', '1/3', 'ite(u.y == v.y, 1/3, 1)', 'ite(u.x == v.x, 0, 1)')};"
            f" show x = ite(c, u.x, v.x), y = ite({d.site('field', 'c', 'not c', 'true')}, u.y, v.y) }}"
        ],
    )


def phases(d, a, b):
    """A schedule splits the budget between two steps, which share one stock."""
    last = d.site("range", "n + 1", "1", "n + 2")
    d.solver_steps += [
        f"step {a}[j in 1..n, i in 1..alloc(j, n + 1, M)] {{ {SHOWN.format('D')} }}",
        f"step {a}t[i in 1..alloc({last}, n + 1, M)] {{ {SHOWN.format(d.task('D'))} }}",
    ]
    if d.sometimes():
        d.reduced_steps.append(f"step {b}[i in 1..{d.site('range', 'M', 'M - 1')}] {{ {SHOWN.format('D')} }}")
        d.handlers += [f"{a}[j, i] from next {b}", f"{a}t[i] from {d.site('index', f'next {b}', f'{b}[i]')}"]
    else:
        d.reduced_steps.append(f"step {b}[j in 0..n, i in 1..M] {{ {SHOWN.format('D')} }}")
        d.handlers += [f"{a}[j, i] from {b}[{d.index('j')}, i]", f"{a}t[i] from {b}[{d.index('0', 'n')}, i]"]


def noise(d, a, b):
    """More label noise, by a private coin that pairs with the solver's or is summed out."""
    d.is_binary = True
    noisy = "draw x, clean from D; coin wrong with {}; show x, y = ite(wrong, flip(clean), clean)"
    have, want, extra = d.one(
        ("0", "p", "p"), ("1/4", "1/3", "1/6"), ("p/2", "p", "(p/2) / (1 - p)"), ("p", "p", "0")
    )
    d.solver_steps.append(f"step {a}[i in 1..M] {{ {noisy.format(want)} }}")
    d.reduced_steps.append(
        f"step {b}[i in 1..M] {{ {SHOWN.format('D') if have == '0' else noisy.format(have)} }}"
    )
    flipped = d.site("field", "ite(c, flip(s.y), s.y)", "ite(c, s.y, flip(s.y))", "s.y")
    coin = d.probability(extra, f"{want} - {have}")
    d.handlers.append(f"{a}[i] from s = {b}[{d.index('i')}] {{ coin c with {coin}; show y = {flipped} }}")
    if d.sometimes(3):
        d.solver_steps.append(
            f"step {a}t[i in 1..M] {{ show told = {d.site('field', 'true', f'{a}[i].wrong')} }}"
        )
        d.handlers.append(f"{a}t[i] {{ show told = {d.site('field', 'true', 'false')} }}")


def marks(d, a, b):
    """Two coins make one."""
    d.solver_steps.append(f"step {a}[i in 1..M] {{ coin c with p/2; show marked = c }}")
    setup = d.site("coin", "c", f"{b}s.c")
    d.reduced_steps += [
        f"step {b}s {{ coin c with p }}",
        f"step {b}[i in 1..M] {{ coin c with p; show marked = {setup} }}",
    ]
    kept = d.site("field", "t and s.marked", "t or s.marked", "s.marked", "t != s.marked")
    coin = d.probability("1/2", "p")
    d.handlers.append(f"{a}[i] from s = {b}[{d.index('i')}] {{ coin t with {coin}; show marked = ({kept}) }}")
    if d.sometimes(3):
        count = "sum(ite({}[t].c, {}, 0) for t in 1..M)".format
        d.judged(count(a, 1), count(b, d.site("objective", 0, 1)))


def mixture(d, a, b):
    """Examples of several tasks, picked by a coin or by the solver."""
    chosen, told = d.sometimes(), d.sometimes()
    pick = "choose j in 1..n" if chosen else "coin j in 1..n"
    shows = "j, x, y" if told and not chosen else "x, y"
    d.solver_steps.append(f"step {a}[i in 1..M] {{ {pick}; draw x, y from S[j]; show {shows} }}")
    j = "j" if chosen else "c"
    lines = [] if chosen else [f"coin c in {d.site('coin', '1..n', '1..1', '1..n + 1', '1..min(n, 2)')}"]
    if "j" in shows:
        lines.append(f"show j = {d.site('field', 'c', '1', 'n + 1 - c')}")
    way = d.one("stock", "ask", "ask" if chosen else "same")
    if way == "stock":
        d.reduced_steps.append(f"step {b}[j in 1..n, i in 1..M] {{ {SHOWN.format(d.task('S[j]'))} }}")
        source = f"{b}[{d.index(j, f'n + 1 - {j}')}, {d.index('i', j)}]"
    elif way == "ask":
        d.reduced_steps.append(f"step {b}[i in 1..M] {{ choose k in 1..n; {SHOWN.format('S[k]')} }}")
        source = f"{b}[{d.index('i')}]"
        lines.append(d.site("answer", f"answer s.k = {d.index(j)}", "", f"answer s.k = {j}; answer s.k = 1"))
    else:
        d.reduced_steps.append(f"step {b}[i in 1..M] {{ coin j in 1..n; draw x, y from S[j]; show {shows} }}")
        source, lines = f"{b}[{d.index('i')}]", [d.site("scope", "", "coin c in 1..s.j")]
    d.handlers.append(f"{a}[i] from s = {source} {{ {'; '.join(lines)} }}")


def rounds(d, a, b):
    """Guesses, with feedback that is full, partial, late or early."""
    guess = "step {0}[t in 1..M] {{ draw x, y from D; show x; choose guess: label"
    full, bandit = (guess + "; show y }}").format, (guess + "; show right = guess == y }}").format
    late = [(guess + " }}").format, "step {0}r[t in 1..M] {{ show y = {0}[t].y }}".format]
    at = d.index("t", "M + 1 - t")
    answer = d.site(
        "answer",
        "",
        "answer r.guess = r.y",
        f"answer r.guess = {a}[1].guess",
        f"answer r.guess = {a}[M].guess",
    )
    way = d.one("same", "bandit", "two arms", "late", "preview")
    if way == "two arms":
        d.is_binary = True
        d.solver_steps.append(full(a))
        d.reduced_steps.append(bandit(b))
        label = d.site(
            "field", "ite(r.right, guess, flip(guess))", "guess", "r.y", "ite(r.right, flip(guess), guess)"
        )
        d.handlers.append(f"{a}[t] from r = {b}[{at}] {{ show y = {label} }}")
    elif way == "late":
        d.solver_steps += [line(a) for line in late]
        d.reduced_steps.append(full(b))
        d.handlers += [f"{a}[t] from r = {b}[{at}] {{ {answer} }}", f"{a}r[t] from {b}[{d.index('t')}]"]
    elif way == "preview":
        d.solver_steps.append(full(a))
        d.reduced_steps += [
            f"step {b}[t in 1..M] {{ draw x, y from D; show x }}",
            f"step {b}g[t in 1..M] {{ choose guess: label; show y = {b}[{d.index('t')}].y }}",
        ]
        d.handlers.append(f"{a}[t] from s = {b}[{at}], r = {b}g[{d.index('t', at)}] {{ {answer} }}")
    else:
        d.solver_steps.append(full(a) if way == "same" else bandit(a))
        d.reduced_steps.append(full(b))
        shown = f"show right = {d.site('field', 'guess == r.y', 'guess != r.y', f'{a}[1].guess == r.y')}"
        d.handlers.append(f"{a}[t] from r = {b}[{at}] {{ {answer}; {'' if way == 'same' else shown} }}")
    if not d.sometimes(3):
        errors = "{0}(ite({1}[t].guess == {2}[{3}].y, 0, 1) for t in {4})".format
        how = d.one("mean", "sum")
        judged_at, judged_over = (
            d.site("objective", "t", "1"),
            d.site("objective", "1..M", "2..M", "1..min(M, 1)"),
        )
        guesser = f"{b}g" if way == "preview" else b
        d.judged(
            errors(how, a, a, "t", judged_over),
            errors(d.site("objective", how, "mean", "sum"), guesser, b, judged_at, "1..M"),
        )


def episodes(d, a, b):
    """Tasks drawn from a prior, each with examples of its own."""
    loop = (
        "for e in 1..{1} {{ step {0} {{ draw T from P }};"
        " step {0}x[i in 1..{2}] {{ draw x, y from {0}[{3}].T; show x, y }} }}"
    ).format
    shots = d.one(1, 2)
    d.solver_steps.append(loop(a, "M", shots, d.site("source", "e", "1")))
    d.reduced_steps.append(loop(b, "M", shots + d.one(0, 1), d.site("source", "e", "1", "max(e - 1, 1)")))
    source = d.site(
        "index",
        f"{b}x[e, i]",
        f"next {b}x",
        f"{b}x[M + 1 - e, i]",
        f"{b}x[min(e + i - 1, M), i]",
        f"{b}x[1, i]",
    )
    d.handlers.append(f"{a}x[e, i] from {source}")
    if d.sometimes():
        total = "sum(risk(h, {}[{}].T) for e in 1..M)".format
        d.judged(total(a, "e"), total(b, d.site("objective", "e", "1", "M + 1 - e")))


def support(d, a, b):
    """One task of a prior, on which the final hypothesis is judged. B's may be known to be D."""
    own = "step {0} {{ draw T from {1} }}".format
    shots = "step {0}x[i in 1..M] {{ draw x, y from {1}; show x, y }}".format
    known = d.sometimes()
    d.solver_steps += [
        own(a, d.site("source", "dirac(D)", "P", "dirac(E)") if known else "P"),
        shots(a, f"{a}.T"),
    ]
    task = "D" if known else d.site("source", f"{b}.T", f"{b}o.T", "D")
    d.reduced_steps += [own(b, "P"), own(f"{b}o", "P"), shots(b, task)]
    d.handlers.append(f"{a}x[i] from {b}x[{d.index('i')}]")
    d.objectives.append(
        (f"risk(h, {a}.T)", f"risk(h, {d.site('objective', 'D' if known else f'{b}.T', f'{b}o.T', 'E')})")
    )


def pool(d, a, b):
    """Labels bought from a pool, on one side or on both."""
    inputs = "step {0}[i in 1..{1}] {{ draw x, y from D; show x }}".format
    query = "step {0}q[q in 1..M] {{ choose k in 1..{1}; show y = {0}[k].y }}".format
    way = d.one("buy", "sell", "both")
    if way == "sell":
        d.reduced_steps.append(f"step {b}[i in 1..2*M] {{ {SHOWN.format('D')} }}")
    else:
        d.reduced_steps += [inputs(b, "2*M"), query(b, d.site("range", "2*M", "M", "2*M + 1"))]
    if way == "buy":
        d.solver_steps.append(f"step {a}[i in 1..M] {{ {SHOWN.format('D')} }}")
        place, coin = d.one(("i", ""), ("2*i", ""), ("2*i - c", "coin c in 0..1; "))
        label = d.site("scope", "q.y", "u.y")
        d.handlers.append(
            f"{a}[i] from u = {b}[{d.index(place)}], q = {b}q[{d.index('i', 'M + 1 - i')}]"
            f" {{ {coin}answer q.k = {d.index(place, 'i')}; show x = u.x, y = {label} }}"
        )
        return
    d.solver_steps += [inputs(a, "M"), query(a, "M")]
    scale = d.one("", "2*")
    d.handlers.append(f"{a}[i] from {b}[{d.index(f'{scale}i')}]")
    asked = d.index(f"{scale}k", f"{scale}q", "M + 1 - k")
    bought = f"s = {b}q[{d.index('q')}] {{ answer s.k = {asked} }}"
    d.handlers.append(f"{a}q[q] from {f'{b}[{asked}]' if way == 'sell' else bought}")


def checkpoints(d, a, b):
    """Hypotheses chosen on the way, and judged at the end."""
    loop = (
        "for j in 1..2 {{ step {0}[i in 1..M] {{ draw x, y from D; show x, y }};"
        " step {0}c {{ choose g: hypothesis }} }}"
    ).format
    d.solver_steps.append(loop(a))
    d.reduced_steps.append(loop(b))
    answer = d.site("answer", "", f"answer s.g = {a}c[1].g", f"answer s.g = {a}c[2].g")
    d.handlers += [
        f"{a}[j, i] from {d.site('index', f'{b}[j, i]', f'{b}[3 - j, i]', f'next {b}', f'{b}[1, i]')}",
        f"{a}c[j] {d.site('index', f'from s = {b}c[j] {{ {answer} }}', '{ }', f'from {b}c[3 - j]')}",
    ]
    first = d.one(1, 2)
    d.objectives.append(
        (f"risk({a}c[{first}].g, D)", f"risk({b}c[{d.site('objective', first, 3 - first)}].g, D)")
    )
    d.handlers.append(d.site("output", "", f"output {a}c[1].g", f"output {a}c[3].g"))


def steered(d, a, b):
    """Which of B's examples is used depends on a choice of the solver, made before or after."""
    body = d.site(
        "order",
        "choose k in 0..1; draw x, y from D; show x, y",
        "draw x, y from D; show x; choose k in 0..1; show y",
    )
    d.solver_steps.append(f"step {a}[i in 1..M] {{ {body} }}")
    d.reduced_steps.append(f"step {b}[i in 1..2*M] {{ {SHOWN.format('D')} }}")
    k = d.site("index", d.one("k", f"{a}[1].k", f"{a}[max(i - 1, 1)].k"), f"{a}[M].k", f"{a}[i - 1].k", "2*k")
    d.handlers.append(f"{a}[i] from {b}[{d.site('index', f'2*i - {k}', f'i + {k}')}]")


BLOCKS = (
    stream,
    stream,
    phases,
    noise,
    marks,
    mixture,
    mixture,
    rounds,
    rounds,
    episodes,
    support,
    pool,
    checkpoints,
    steered,
)
