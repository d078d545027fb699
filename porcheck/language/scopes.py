"""What the names mean at one place, and the typing of terms there."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from porcheck.kernel import terms
from porcheck.kernel.located import Span
from porcheck.kernel.operators import COMPARISONS, OPERATORS, SPECIAL, Type
from porcheck.kernel.terms import INF, MEMORY, Call, Item, Op, Over, Role, StepValue, Term, Var
from porcheck.language import examples, name_errors, randomness, vectors
from porcheck.language.errors import InputError, likely_spelling
from porcheck.language.limits import MAX_NAMES, check_term
from porcheck.language.loader import is_bundled
from porcheck.language.paradigms import Range, Use
from porcheck.language.theory import Catalog

_REAL, _NAT, _BOOL, _VECTOR = Type.REAL, Type.NAT, Type.BOOL, Type.VECTOR
_NUMERIC = ("log", "log2", "exp", "sqrt", "abs", "floor", "ceil", "factorial", "binomial", "min", "max")
_FUNCTIONS = (*_NUMERIC, "risk", "best", "dirac", "flip", "ite")
_RANGE_OPERATORS = ("sum", "product", "integral", "mean", "all")
_CONSTANTS = ("pi", "binary")
BUILT_IN = (*_FUNCTIONS, *_RANGE_OPERATORS, *_CONSTANTS, "inf", MEMORY.name)
# These and `FORMS` are built in unless the user declares the name, as a stored file may.
HIDEABLE = ("zero_one",)
FORMS: dict[str, tuple[tuple[Type, ...], Callable[..., Term]]] = {
    "ln": ((_REAL,), lambda x: Op("log", (x,))),
    **{name: ((_REAL,), lambda x, name=name: Op(name, (x,))) for name in SPECIAL},
    "sinh": ((_REAL,), lambda x: (Op("exp", (x,)) - Op("exp", (-x,))) / 2),
    "cosh": ((_REAL,), lambda x: (Op("exp", (x,)) + Op("exp", (-x,))) / 2),
    "tanh": ((_REAL,), lambda x: (Op("exp", (2 * x,)) - 1) / (Op("exp", (2 * x,)) + 1)),
    "predict": ((Type.HYPOTHESIS, Type.INPUT), lambda g, x: Op("predict", (g, x))),
    "loss": ((Type.HYPOTHESIS, Type.INPUT, Type.LABEL), examples.loss),
    "dot": ((_VECTOR, _VECTOR), lambda u, v: Op("dot", (u, v))),
    "norm": ((_VECTOR,), lambda u: Op("norm", (u,))),
    "expect": ((_REAL,), randomness.expect),
    "variance": ((_REAL,), randomness.variance),
    "probability": ((_BOOL,), randomness.probability),
}
BINDERS = (*_RANGE_OPERATORS, "any", "min", "max", "argmin", "argmax", "independent")
_FOR_CLAIMS = (_VECTOR, Type.RANDOM, Type.OUTCOME)
EULER = Var("e")  # Undeclared, it is read only in a power such as e^x.


@dataclass(frozen=True)
class Entry:
    """A local name: what it stands for, and how many indices it takes. `at` may build it from them."""

    term: Term
    role: Role
    arity: int = 0
    at: Callable[[tuple[Term, ...]], Term] | None = None


@dataclass(frozen=True)
class Scope:
    """`barred` roles are known here but may not be used, so that an error can say why."""

    catalog: Catalog
    names: Mapping[str, Entry] = field(default_factory=dict)
    place: str = "this term"
    barred: frozenset[Role] = frozenset()
    dotted: Callable[[StepValue | Call, Scope], Term] | None = None
    hideable: Mapping[str, Entry] = field(default_factory=dict)  # built in here, unless declared anywhere
    in_claim: bool = False  # or in a function or an assumption

    def define(self, name: str, entry: Entry, span: Span | None) -> Scope:
        if entry.term.type == Type.RANDOM or (entry.term.type == _VECTOR and not self.in_claim):
            raise InputError(f"only a claim's parameters can have the type {entry.term.type}", span)
        if name in self.names:
            raise InputError(f"there is already {self._describe(name)} here", span, "choose another name")
        if len(self.names) >= MAX_NAMES:
            raise InputError(f"more than {MAX_NAMES:,} names are in scope here", span)
        return replace(self, names={**self.names, name: entry})

    def declare(self, *variables: Var) -> Scope:
        for var in variables:
            self = self.define(var.name, Entry(var, var.role), var.span)
        return self

    def declare_array(self, name: str, sort: Type, role: Role, arity: int, span: Span | None) -> Scope:
        term = Item(name, sort, role=role) if arity else Var(name, sort, role)
        return self.define(name, Entry(term, role, arity), span)

    def behind(self, other: Scope) -> Scope:
        """This scope's names, wherever `other` does not have them."""
        return replace(other, names={**self.names, **other.names})

    def within(self, place: str, *allowed: Role) -> Scope:
        always = {Role.PARAMETER, Role.INDEX, Role.BOUND}
        return replace(self, place=place, barred=frozenset(Role) - always - set(allowed))

    def term(self, written: Term, wanted: Type | None = None) -> Term:
        resolved = self.typed(written, wanted)
        check_term(resolved)
        for part in () if self.in_claim else terms.subterms(resolved):
            if part.type in _FOR_CLAIMS or (isinstance(part, Over) and part.var.type in _FOR_CLAIMS):
                hint = "the mean over a task is expect(e for x, y from D), "
                hint += "and over a run `objective expected`"
                raise InputError("only a claim can use vectors and random variables", written.span, hint)
        return resolved

    def knows(self, name: str, span: Span | None) -> bool:
        return name in self.names or self._is_hidden(name, span)

    def check_fixed(self, *indices: Term) -> None:
        for index in filter(randomness.is_random, indices):
            raise InputError("an index cannot be random", index.span)

    def conditions(self, written: Iterable[Term]) -> tuple[Term, ...]:
        return tuple(self.term(condition, _BOOL) for condition in written)

    def conjunction(self, written: Iterable[Term]) -> tuple[Term, ...]:
        parts = self.conditions(written)
        return (Op("and", parts, span=parts[0].span),) if len(parts) > 1 else parts

    def range(self, written: Range) -> Range:
        low, high = self.term(written.low, Type.INT), self.term(written.high, Type.INT)
        return replace(written, var=replace(written.var, sort=low.type, role=Role.INDEX), low=low, high=high)

    def use(self, written: Use, parameters: tuple[Var, ...]) -> Use:
        args = self._arguments(written, [p.type for p in parameters])
        for arg in args:
            check_term(arg)
        return replace(written, args=args)

    def indices(
        self, name: str, written: tuple[Term, ...], arity: int, span: Span | None
    ) -> tuple[Term, ...]:
        if len(written) != arity:
            raise name_errors.wrong_indices(name, arity, len(written), span)
        return tuple(self.term(index, Type.INT) for index in written)

    def typed(self, written: Term, wanted: Type | None = None) -> Term:
        term = self._resolve(written)
        return coerced(term, wanted, written.span) if wanted else term

    def _resolve(self, term: Term) -> Term:
        match term:
            case Var():
                return self._name(term, ())
            case Item():
                return self._name(term, term.args)
            case Call(name) if not name.startswith("."):
                return self._call(term)
            case Op():
                return self._operator(term)
            case Over("examples", x, task, _, Over(var=y, body=body)):
                return replace(self._average(body, x, y, task), span=term.span)
            case Over():
                return self._over(term)
            case StepValue() | Call():
                if self.dotted is None:
                    raise InputError(f"{self.place} cannot use a value of a step", term.span)
                return self.dotted(term, self)
        return term

    def _name(self, written: Var | Item, indices: tuple[Term, ...]) -> Term:
        name, span = written.name, written.span
        entry = self.names.get(name) or self._top_level(name, span)
        if entry.role in self.barred:
            raise InputError(f"{self.place} cannot use {self._describe(name)}", span)
        args = self.indices(name, indices, entry.arity, span)
        self.check_fixed(*args)
        if entry.at:
            return replace(entry.at(args), span=span)
        term = entry.term.with_children((*args, *entry.term.children)) if args else entry.term
        return replace(term, span=span)

    def _top_level(self, name: str, span: Span | None) -> Entry:
        if name in HIDEABLE and not self._is_hidden(name, span):
            return Entry(Op(name), Role.PARAMETER)
        if name in self.hideable and not self._is_hidden(name, span):
            return self.hideable[name]
        attribute = MEMORY if name == MEMORY.name else self.catalog.attributes.get(name)
        if attribute:
            if Role.ATTRIBUTE in self.barred:
                raise InputError(f"only `learners` can use the attribute `{name}`", span)
            return Entry(Var(name, attribute.type, Role.ATTRIBUTE), Role.ATTRIBUTE)
        if name in _CONSTANTS:
            return Entry(Op(name), Role.PARAMETER)
        if name == "inf":
            raise InputError("`inf` can only end the range of a sum, a product or an integral", span)
        if name in (*BUILT_IN, *self._callable):
            return Entry(self._call(Call(name, span=span)), Role.PARAMETER)
        known = [*self.names, *self._callable, *self.catalog.attributes, *_CONSTANTS, *HIDEABLE, MEMORY.name]
        raise name_errors.unknown_name(name, span, known)

    def _is_hidden(self, name: str, span: Span | None) -> bool:
        """A bundled theory shares its importer's catalog, but must keep the built-in meaning."""
        return name in (*self._callable, *self.catalog.attributes) and not is_bundled(span)

    @property
    def _callable(self) -> tuple[str, ...]:
        catalog = self.catalog
        return (*catalog.functions, *catalog.definitions, *catalog.schedules, *catalog.tasks)

    def _describe(self, name: str) -> str:
        return name_errors.described(name, (self.names.get(name) or self.hideable[name]).role)

    def _call(self, call: Call) -> Term:
        name, span = call.name, call.span
        if name in self.names and name in self._callable:
            raise InputError(f"here `{name}` is {self._describe(name)}, which hides the function", span)
        if name in _FUNCTIONS:
            return self._built_in(call)
        if name in FORMS and name not in self.names and not self._is_hidden(name, span):
            signature, build = FORMS[name]
            return replace(build(*self._arguments(call, signature)), span=span)
        if name in self.hideable and name not in self.names and not self._is_hidden(name, span):
            return self._name(Var(name, span=span), call.args)
        if task := self.catalog.tasks.get(name):
            args = self._arguments(call, [p.type for p in task.parameters])
            return Call(name, Type.TASK, args, span=span)
        if name in self.catalog.schedules:
            args = self._arguments(call, (Type.INT, Type.INT, _NAT))
            return Call(name, _NAT, args, span=span)
        if function := self.catalog.functions.get(name) or self.catalog.definitions.get(name):
            args = self._arguments(call, [p.type for p in function.parameters])
            if function.body is None:
                return Call(name, function.type, args, span=span)
            values = dict(zip(function.parameters, args, strict=True))
            value = replace(terms.substitute(function.body, values), span=span)
            check_term(value)
            return value
        local = self.names.get(name)
        if name == "independent" and not local:
            args = self._arguments(call, [_REAL] * max(2, len(call.args)))
            return replace(randomness.independent(*args), span=span)
        known = [*BUILT_IN, *FORMS, *self._callable]
        raise name_errors.unknown_function(name, span, local.role if local else None, known)

    def _built_in(self, call: Call) -> Term:
        row = OPERATORS[call.name]
        most = max(len(row.takes), len(call.args) if row.variadic else 0)
        signatures = (row.wants(count) or () for count in range(len(row.takes) - row.optional, most + 1))
        args = self._arguments(call, *signatures)
        if call.name == "ite":
            args = args[0], *vectors.alike(args[1:])
            _check_alike(args[1], args[2], "the branches of `ite`")
        return Op(call.name, args, span=call.span)

    def _arguments(self, call: Call | Use, *signatures: Iterable[Type | None]) -> tuple[Term, ...]:
        by_length = {len(types): types for types in map(list, signatures)}
        if len(call.args) not in by_length:
            raise name_errors.wrong_arguments(call.name, by_length, len(call.args), call.span)
        return tuple(map(self.typed, call.args, by_length[len(call.args)]))

    def _operator(self, term: Op) -> Term:
        if term.op in ("==", "!="):
            left, right = vectors.alike(tuple(map(self.typed, term.args)))
            _check_alike(left, right, f"the sides of `{term.op}`")
            return term.with_children((left, right))
        if term.op == "^" and self._is_exponential(*term.args):
            return Op("exp", (self.typed(term.args[1], _REAL),), span=term.span)
        if term.op == "<~":
            raise InputError("`<~` can only be a claim's conclusion, a link of it, or a `have`", term.span)
        if term.op not in (*COMPARISONS, "+", "-", "*", "/", "^", "neg"):
            return term.with_children(tuple(self.typed(arg, _BOOL) for arg in term.args))
        args = tuple(map(self.typed, term.args))
        if vectors.has_vector(args):
            return vectors.operation(term, args)
        numbers = (coerced(arg, _REAL, written.span) for arg, written in zip(args, term.args, strict=True))
        return term.with_children(tuple(numbers))

    def _is_exponential(self, base: Term, exponent: Term) -> bool:
        if base != EULER or EULER.name in self.names or self._is_hidden(EULER.name, base.span):
            return False
        return any(isinstance(p, Var | Item | StepValue) and p != Var("pi") for p in terms.subterms(exponent))

    def _over(self, term: Over) -> Term:
        op, span = term.op, term.span
        if op not in BINDERS:
            raise name_errors.unknown_binder(op, span, BINDERS)
        sort = _REAL if op == "integral" else Type.INT
        low: Term
        high: Term
        if term.var.type == Type.HYPOTHESIS:
            if op not in ("all", "any") or self.place != "`require`":
                raise InputError("only `all` and `any` in `require` run over hypotheses", term.var.span)
            sort, low, high = Type.HYPOTHESIS, -INF, INF
        elif op in ("mean", "min", "max", "argmin", "argmax"):
            low, high = self.typed(term.low, sort), self.typed(term.high, sort)
        else:
            low, high = self.ends(term.low, term.high, sort)
        sort = low.type if low.type.is_integer and op != "integral" else sort
        var = replace(term.var, sort=sort, role=Role.BOUND)
        body = self.declare(var).typed(term.body)
        if body.type == _VECTOR and op in ("sum", "mean"):
            if low == -INF or high == INF:
                raise InputError("a sum of vectors must be finite", span)
            return Over(f"vector {op}", var, low, high, body, span=span)
        body = coerced(body, _BOOL if op in ("all", "any") else _REAL, term.body.span)
        if op == "any":
            return Op("not", (Over("all", var, low, high, Op("not", (body,)), span=span),), span=span)
        if op == "argmax":
            return Over("argmin", var, low, high, -body, span=span)
        body = randomness.over_outcomes("random", body) if op == "independent" else body
        return Over(op, var, low, high, body, span=span)

    def _average(self, written: Term, x: Var, y: Var, source: Term) -> Term:
        example = replace(x, sort=Type.INPUT, role=Role.BOUND), replace(y, sort=Type.LABEL, role=Role.BOUND)
        body, task = self.declare(*example).typed(written, _REAL), self.typed(source, Type.TASK)
        if randomness.is_random(body) or randomness.is_random(task):
            raise InputError("a mean over examples cannot hold a random variable", written.span)
        if set(example).isdisjoint(body.free_variables):
            return Op("provided", (Op("==", (task, task)), body))  # The task must still be defined.
        return examples.average(body, example, task)

    def ends(self, low: Term, high: Term, sort: Type) -> tuple[Term, Term]:
        """Of a range that may be endless."""
        infinity = None if "inf" in self.names else Var("inf")
        return (
            -INF if infinity and low == -infinity else self.typed(low, sort),
            INF if high == infinity else self.typed(high, sort),
        )


def coerced(term: Term, wanted: Type, span: Span | None) -> Term:
    term = vectors.as_vector(term) if wanted == _VECTOR else term
    if term.type.within(wanted):
        return term
    if (term.type, wanted) == (Type.INT, _NAT):
        return Op("nat", (term,), span=span)
    raise name_errors.wrong_type(term.type, wanted, span)


def _check_alike(left: Term, right: Term, what: str) -> None:
    if not (left.type.within(right.type) or right.type.within(left.type)):
        raise InputError(f"{what} have different types: {left.type} and {right.type}", right.span)


def parameters_of(written: tuple[Var, ...]) -> tuple[Var, ...]:
    return tuple(replace(var, role=Role.PARAMETER) for var in written)


def lookup(kind: str, name: str, known: Mapping[str, object], span: Span | None) -> None:
    if name not in known:
        raise InputError(f"unknown {kind} `{name}`", span, likely_spelling(name, known))
