"""Models: a finite world, and a formula for each name. In a model every term is one of plain arithmetic.

A model is plain data, which may come from a file. The elements of each type are numbered from 0.

    losses        for each hypothesis, input and label, a term
    tasks         for each task, rows (input, label, mass)
    point masses  for each prior, the task that it always yields, or None if it may yield any
    symbols       triples (name at some variables, table, formula outside the table); any other name is 0
    schedules     for each name, whether it splits evenly or gives all to the first part, and its exceptions

A term of the model may use `LEVEL`. It then describes one model for each real number.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import product
from typing import Any

from porcheck.kernel.formulas import at_most, conjunction, disjunction, equal, implies, ite, negation
from porcheck.kernel.operators import COMPARISONS, OPERATORS, WORLD_OPERATORS, Type
from porcheck.kernel.smtlib import symbol_of
from porcheck.kernel.terms import (
    FALSE,
    INF,
    ONE,
    TRUE,
    ZERO,
    Call,
    Number,
    Op,
    Over,
    Role,
    Term,
    Truth,
    Var,
    as_term,
    subterms,
)
from porcheck.kernel.theorem import check_term, require
from porcheck.language.evaluation import UndecidedError, UndefinedError, evaluate
from porcheck.language.theory import Catalog
from porcheck.meaning.goals import is_point_mass, point_of, total

LEVEL = Var("#level", Type.REAL)
Rows = Mapping[tuple[Term, ...], Term]
_PLAIN: dict[str, Any] = {
    "losses": [[[ONE] * 3]],
    "tasks": [[(0, 0, ONE)]],
    "point masses": [0],
    "symbols": [],
}
_KINDS = {*Type} - {Type.VECTOR, Type.OUTCOME, Type.RANDOM}
_SHORT_RANGE, _LONG_RANGE, _MAX_STEPS = 64, 4_096, 400_000
_PRECISION, _MAX_BITS = 512, 100_000


class Model:
    """Raises RejectedError if the data are malformed, or too large to work with."""

    def __init__(self, data: Mapping[str, Any], catalog: Catalog) -> None:
        self._steps, data = 0, {**_PLAIN, **data}
        self._symbols: dict[Hashable, tuple[tuple[Any, ...], Rows, Term]] = {}
        for head, rows, body in data["symbols"]:
            table, is_truth = dict(rows), head.type == Type.BOOL
            require(all(_are_known(*key) for key in table), "a table has a row at no value")
            formulas = [_plain(term, head.children, is_truth) for term in (body, *table.values())]
            function = catalog.functions.get(head.name) if isinstance(head, Call) else None
            if function and not any(map(is_element, function.parameters)):
                require(not varies(*formulas), "a function of numbers varies with the level")
            self._symbols[symbol_of(head)] = head.children, table, body
        self._schedules = {
            n: _schedule(*data.get("schedules", {}).get(n, (False, ()))) for n in catalog.schedules
        }
        self._losses = [[[self.term(_plain(e)) for e in row] for row in rows] for rows in data["losses"]]
        self._tasks = [{(x, y): mass.value for x, y, mass in rows} for rows in data["tasks"]]
        self._points = [None if task is None else int(task) for task in data["point masses"]]
        self._sizes = {
            Type.HYPOTHESIS: len(self._losses),
            Type.INPUT: len(self._losses[0]),
            Type.LABEL: len(self._losses[0][0]),
            Type.TASK: len(self._tasks),
            Type.PRIOR: len(self._points),
        }
        self._check_world()
        self._world: dict[Hashable, Rows] = {}

    def _check_world(self) -> None:
        inputs, labels, tasks = (self._sizes[kind] for kind in (Type.INPUT, Type.LABEL, Type.TASK))
        self._spend(len(self._losses) * sum(map(len, self._tasks)))
        shapes = {(len(rows), len(row)) for rows in self._losses for row in rows or [[]]}
        require(shapes == {(inputs, labels)} and labels >= 2, "the losses are not a table")
        for masses in self._tasks:
            require(all(x in range(inputs) and y in range(labels) for x, y in masses), "no such example")
            require(min(masses.values()) > 0 and sum(masses.values()) == 1, "a task is no distribution")
        require(len({frozenset(masses.items()) for masses in self._tasks}) == tasks > 0, "a task is repeated")
        certain = sorted(task for task in self._points if task is not None)
        require(certain == list(range(tasks)), "each task needs one point mass")
        require(tasks > 1 or None not in self._points, "there is no task to mix with")

    @cached_property
    def losses_in_range(self) -> Term:
        losses = dict.fromkeys(loss for rows in self._losses for row in rows for loss in row)
        return conjunction(*(_op("<=", *pair) for loss in losses for pair in ((ZERO, loss), (loss, ONE))))

    def members(self, kind: Type) -> list[Term]:
        require(kind in _KINDS, "a model has no values of that type")
        return [TRUE, FALSE] if kind == Type.BOOL else list(map(as_term, range(self._sizes[kind])))

    def term(self, term: Term, values: Mapping[Var, Term] | None = None, free: Role | None = None) -> Term:
        """It has the term's value wherever that is defined. Names with the role `free` stay as they are."""
        return self._at(total(term), {**(values or {}), LEVEL: LEVEL}, free)

    def _spend(self, steps: int) -> None:
        self._steps += steps
        require(self._steps <= _MAX_STEPS, "the model is too large")

    def _at(self, term: Term, values: Mapping[Var, Term], free: Role | None = None) -> Term:
        self._spend(1)
        require(term.type in _KINDS, "a model has no values of that type")
        match term:
            case Number() | Truth() | Op("inf") | Op("neg", (Op("inf"),)):
                return term
            case Var() if term in values:
                return values[term]
            case Over():
                return self._over(term, values, free)
            case Op("ite", (condition, *branches)):
                test = self._at(condition, values, free)
                taken = [branches[not test.value]] * 2 if isinstance(test, Truth) else branches
                found = {branch: self._at(branch, values, free) for branch in dict.fromkeys(taken)}
                return _op("ite", test, *(found[branch] for branch in taken))
        args = tuple(self._at(child, values, free) for child in term.children)
        if free and getattr(term, "role", None) == free:
            return term.with_children(args)
        if isinstance(term, Op) and term.op not in WORLD_OPERATORS:
            return _op(term.op, *args)
        return self._applied(term, args)

    def _over(self, term: Over, values: Mapping[Var, Term], free: Role | None) -> Term:
        """A short range is written out, and one whose members are alike has a closed form."""
        low, high = (self._at(end, values, free) for end in (term.low, term.high))
        is_counted = term.var.type == Type.INT and term.op in ("all", "sum", "product", "mean")
        ends = [int(end.value) for end in (low, high) if isinstance(end, Number) and end.type.is_integer]
        count = max(0, ends[1] - ends[0] + 1) if is_counted and len(ends) == 2 else None
        if count is None or count > _SHORT_RANGE:
            var = Var(f"#{self._steps}", term.var.type, Role.BOUND)
            body = self._at(term.body, {**values, term.var: var}, free)
            if count and var not in body.free_variables:
                repeated = {"sum": "*", "product": "^"}.get(term.op)
                return _op(repeated, body, as_term(count)) if repeated else body
            if count is None or count > _LONG_RANGE:
                return TRUE if term.op == "all" and body == TRUE else Over(term.op, var, low, high, body)
        each = [self._at(term.body, {**values, term.var: as_term(ends[0] + n)}, free) for n in range(count)]
        if term.op == "all":
            return conjunction(*each)
        whole = _joined("*", each, ONE) if term.op == "product" else _joined("+", each, ZERO)
        return _op("/", whole, as_term(count)) if term.op == "mean" else whole

    def _applied(self, term: Term, args: tuple[Term, ...]) -> Term:
        symbol = symbol_of(term)
        if symbol not in self._world and (table := self._built_in(term)) is not None:
            self._world[symbol] = table
        if isinstance(term, Call) and term.name in self._schedules:
            definition = self._schedules[term.name]
        elif symbol in self._world:
            definition = (), self._world[symbol], FALSE if term.type == Type.BOOL else ZERO
        elif symbol in self._symbols:
            definition = self._symbols[symbol]
        else:
            return FALSE if term.type == Type.BOOL else ZERO
        variables, rows, body = definition
        values = {**dict(zip(variables, args, strict=False)), LEVEL: LEVEL}
        require(all((v.type == Type.BOOL) == (a.type == Type.BOOL) for v, a in values.items()), "wrong type")
        if _are_known(*args):
            return self._typed(self._at(rows.get(args, body), values), term.type)
        value = self._at(body, values)
        for key, entry in rows.items():
            test = conjunction(*(_op("==", *pair) for pair in zip(args, key, strict=True)))
            value = _op("ite", test, self._at(entry, values), value)
        return self._typed(value, term.type)

    def _typed(self, value: Term, kind: Type) -> Term:
        """Whatever a formula gives, the name has a value of its type."""
        if kind in (Type.BOOL, Type.REAL):
            return value
        value = value if value.type.is_integer else _op("floor", value)
        value = value if kind == Type.INT or value.type == Type.NAT else _op("max", ZERO, value)
        return _op("min", value, as_term(self._sizes[kind] - 1)) if kind in self._sizes else value

    def _built_in(self, term: Term) -> Rows | None:
        """Outside its table, it is 0 or false."""
        hypotheses, tasks = range(len(self._losses)), range(len(self._tasks))
        priors = {prior: task for prior, task in enumerate(self._points) if task is not None}
        table: dict[tuple[int, ...], Any]
        match term:
            case Op("risk", (_, _)):
                table = {(g, task): self._risk(g, task) for g, task in product(hypotheses, tasks)}
            case Op("risk"):
                seen = dict.fromkeys((task, x) for task in tasks for x, _ in self._tasks[task])
                table = {(g, task, x + 1): self._risk(g, task, x) for g in hypotheses for task, x in seen}
            case Op("best"):
                table = {(t,): _joined("min", [self._risk(g, t) for g in hypotheses], ONE) for t in tasks}
            case Op("dirac"):
                table = {(task,): prior for prior, task in priors.items()}
            case Op("flip"):
                table = {(0,): 1}
            case Op("binary"):
                table = {(): self._sizes[Type.LABEL] == 2}
            case Op("zero_one"):
                table = {(): conjunction(*(_is_zero_one(row) for rows in self._losses for row in rows))}
            case Call(args=(prior,)) if term in (is_point_mass(prior), point_of(prior)):
                table = {(prior,): term.type == Type.BOOL or task for prior, task in priors.items()}
            case _:
                return None
        return {tuple(map(as_term, key)): as_term(value) for key, value in table.items()}

    def _risk(self, hypothesis: int, task: int, given: int | None = None) -> Term:
        self._spend(len(self._tasks[task]))
        masses = {(x, y): mass for (x, y), mass in self._tasks[task].items() if given in (None, x)}
        whole, losses = sum(masses.values()), self._losses[hypothesis]
        return _joined(
            "+", [_op("*", as_term(m / whole), losses[x][y]) for (x, y), m in masses.items()], ZERO
        )


def is_element(term: Term) -> bool:
    return not (term.type.is_number or term.type == Type.BOOL)


def varies(*terms: Term) -> bool:
    return any(LEVEL in term.free_variables for term in terms)


def _are_known(*terms: Term) -> bool:
    return all(isinstance(term, Number | Truth) for term in terms)


def _plain(term: Term, variables: Sequence[Term] = (), is_truth: bool = False) -> Term:
    check_term(term)
    require((term.type == Type.BOOL) == is_truth, "a formula has the wrong type")
    is_arithmetic = not any(
        is_element(p) or (symbol_of(p) and not isinstance(p, Var)) for p in subterms(term)
    )
    require(is_arithmetic and {*term.free_variables} <= {*variables, LEVEL}, "a formula is not arithmetic")
    return term


def _schedule(is_even: bool, splits: Sequence[Sequence[int]]) -> tuple[tuple[Var, ...], Rows, Term]:
    """Each exception is a whole split, so the parts always add up."""
    j, parts, whole = (Var(name, Type.INT) for name in "jnm")
    share = Op("floor", (whole / Op("max", (parts, ONE)),))
    even = share + ite(at_most(j, whole - parts * share), 1, 0)
    require(
        all(type(part) is int and part >= 0 for split in splits for part in split), "a part is no natural"
    )
    rows = {(n, len(s), sum(s)): part for s in splits for n, part in enumerate(s, 1)}
    table = {tuple(map(as_term, key)): as_term(part) for key, part in rows.items()}
    return (j, parts, whole), table, even if is_even else ite(equal(j, 1), whole, 0)


def _is_zero_one(losses: list[Term]) -> Term:
    either = (disjunction(_op("==", loss, ZERO), _op("==", loss, ONE)) for loss in losses)
    return conjunction(*either, _op("==", _joined("+", losses, ZERO), as_term(len(losses) - 1)))


def _joined(op: str, terms: list[Term], empty: Term) -> Term:
    if len(terms) < 2:
        return terms[0] if terms else empty
    return _op(op, _joined(op, terms[: len(terms) // 2], empty), _joined(op, terms[len(terms) // 2 :], empty))


_CONNECTIVES: dict[str, Callable[..., Term]] = {
    "and": conjunction,
    "or": disjunction,
    "not": negation,
    "implies": implies,
    "ite": lambda test, then, otherwise: then if then == otherwise else ite(test, then, otherwise),
}


def _op(op: str, *args: Term) -> Term:
    """With arithmetic on numbers worked out: exactly, or for a comparison or a rounding, by intervals."""
    if op in _CONNECTIVES:
        return _CONNECTIVES[op](*args)
    term = Op(op, args)
    if op in COMPARISONS and args[0] == args[1]:
        return Truth(op in ("==", "<=", ">="))
    if op == "*" and (ZERO in args or ONE in args):
        return ZERO if ZERO in args else args[args[0] == ONE]
    if _are_known(*args) and op in ("+", "-", "*", "/", "neg", "min", "max", "abs", *COMPARISONS):
        return _evaluated(term)
    if (_are_known(*args) or op in (*COMPARISONS, "floor", "ceil")) and all(map(_is_plain, subterms(term))):
        from flint import ctx  # slow to load, and most models are rational

        with ctx.workprec(_PRECISION):
            return _evaluated(term)
    return term


def _is_plain(term: Term) -> bool:
    if not isinstance(term, Op) or term.op in WORLD_OPERATORS or term == INF:
        return _are_known(term)
    pairs = zip(term.args, OPERATORS[term.op].wants(len(term.args)) or (), strict=True)
    return all(kind is None or arg.type.within(kind) for arg, kind in pairs)


def _evaluated(term: Op) -> Term:
    check_term(term)
    with suppress(UndefinedError, UndecidedError):
        value = evaluate(term, {})
        if hasattr(value, "denominator") and (value.numerator * value.denominator).bit_length() < _MAX_BITS:
            return as_term(value)
    return term
