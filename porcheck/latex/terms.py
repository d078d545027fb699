"""Nodes to terms as written. A form that readers take two ways is an error that shows both."""

from __future__ import annotations

import re
from dataclasses import replace
from fractions import Fraction

from porcheck.kernel.terms import ONE, ZERO, Call, Item, Number, Op, Over, Term, Var, substitute
from porcheck.language.errors import InputError
from porcheck.language.limits import MAX_DEPTH, check_term
from porcheck.language.term_printer import term_text
from porcheck.latex import ranges
from porcheck.latex import vocabulary as v
from porcheck.latex.integrals import integrand
from porcheck.latex.names import Letter, Names, bound_among, index_name, is_letter, letter_of
from porcheck.latex.nodes import MINUS_COULD_START, MINUS_HINT, Node, Nodes, heads, split
from porcheck.latex.patterns import Match, starts_factor
from porcheck.latex.scope import READ_HINT, Scope

_FENCES = {r"\lvert": "abs", r"\lVert": "norm", r"\lceil": "ceil", r"\lfloor": "floor"}
_CLEAR_WITH_A_POWER = ("exp", "Gamma", "erf", "probability", "variance", "covariance", "indicator")
_OF_CHANCE = ("expect", "variance")
_STARS = {"*": "star", r"\prime": "prime"}


def _call(name: str, *args: Term) -> Term:
    return Call(name, args=args)


def _ambiguous(node: Node, first: Term | str, second: Term | str) -> InputError:
    for term in (first, second):
        if isinstance(term, Term):
            check_term(term)
    one, other = (term if isinstance(term, str) else term_text(term) for term in (first, second))
    return node.token.error(f"this could be `{one}` or `{other}`", r"use brackets, or \frac")


def links(nodes: Nodes, names: Names) -> list[Term]:
    """The relations of a chain, each at the place of its sign."""
    return _Reader(nodes, nodes[0], Scope(names)).chain(is_claimed=True)


class _Reader:
    """Reads one run of nodes. `near` is where an empty run is."""

    def __init__(self, nodes: Nodes, near: Node, scope: Scope, depth: int = 0) -> None:
        self._nodes, self._at, self._near = nodes, 0, near
        self._scope, self._names, self._depth = scope, scope.names, depth

    def _inner(self, nodes: Nodes, near: Node) -> _Reader:
        return _Reader(nodes, near, self._scope, self._depth + 1)

    @property
    def _head(self) -> str:
        return self._nodes[self._at].head if self._at < len(self._nodes) else ""

    @property
    def _node(self) -> Node:
        return self._nodes[min(self._at, len(self._nodes) - 1)] if self._nodes else self._near

    def _next(self) -> Node:
        self._at += 1
        return self._nodes[self._at - 1]

    def _script(self, head: str) -> Nodes:
        return self._next().parts[0] if self._head == head else ()

    def _unexpected(self) -> InputError:
        head, token = self._head, self._node.token
        if not head:
            return token.error("a term is missing here")
        if head in v.REFUSED:
            shown = ":=" if heads(self._nodes[self._at : self._at + 2]) == [":", "="] else token.text
            return token.error(f"`{shown}` is not read here", v.REFUSED[head])
        if head in (v.AND, v.OR):
            return token.error("`and` or `or` is not read here")
        if head[0] == "\\" and head[1:].isalpha() and head not in v.BUILT_IN:
            return token.error(f"`{head}` is neither built in nor defined in this paper", READ_HINT)
        hint = r"put \quad or \text{and} between two statements" if head == "," else ""
        return token.error(f"unexpected `{token.text}`", READ_HINT if head in v.SCRIPTS else hint)

    def _term(self, nodes: Nodes, near: Node) -> Term:
        reader = self._inner(nodes, near)
        term = reader._sum()
        if reader._head:
            raise reader._unexpected()
        return term

    def _end(self, nodes: Nodes, near: Node) -> Term:
        if (
            heads(nodes) in ([r"\infty"], ["+", r"\infty"], ["-", r"\infty"])
            and "inf" not in self._names.declared
        ):
            return -ranges.INFINITY if nodes[0].head == "-" else ranges.INFINITY
        return self._term(nodes, near)

    # Relations

    def chain(self, is_claimed: bool = False) -> list[Term]:
        found: list[Term] = []
        left, is_order = self._sum(), False
        while self._head in v.RELATIONS or (self._head == r"\in" and self._is_order(self._at + 1)):
            sign, was_order = self._next(), is_order
            is_order = is_claimed and sign.head in ("=", r"\le", r"\in") and self._is_order(self._at)
            if was_order and not is_order:
                raise sign.token.error("only another `= O(...)` can follow `O(...)`")
            if is_order:
                self._at += 2
            right = self._term(self._nodes[self._at - 1].parts[0], sign) if is_order else self._sum()
            sides = (right, left) if sign.head == r"\gtrsim" else (left, right)
            found.append(Op("<~" if is_order else v.RELATIONS[sign.head], sides, span=sign.token.span))
            left = right
        if self._head:
            raise self._unexpected()
        if not found:
            raise self._nodes[0].token.error("this holds no relation, such as = or \\le")
        return found

    def _is_order(self, at: int) -> bool:
        """Whether `O(...)` is the whole of the side that starts here."""
        ahead = self._nodes[at : at + 3]
        is_whole = len(ahead) == 2 or (len(ahead) == 3 and ahead[2].head in v.RELATIONS)
        return is_whole and ahead[1].head in v.GROUPS and self._scope.is_big_o(ahead[0])

    def _event(self, nodes: Nodes, near: Node) -> Term:
        """A comma means `and`."""
        if heads(nodes) in (["("], ["["], [r"\{"]):
            return self._event(nodes[0].parts[0], nodes[0])
        if len(nodes) == 1 and isinstance(nodes[0], Match):
            return self._term(nodes, near)
        alternatives, parts = split(nodes, v.OR, r"\cup"), split(nodes, v.AND, ",", r"\cap")
        if len(alternatives) > 1 and len(parts) > 1:
            raise near.token.error("this event mixes `and` with `or`", "use brackets")
        if len(alternatives) > 1 or len(parts) > 1:
            op, members = ("or", alternatives) if len(alternatives) > 1 else ("and", parts)
            return Op(op, tuple(self._event(member, near) for member in members), span=near.token.span)
        sides = split(nodes, *v.RELATIONS)[1:-1]
        for sign in (node for side in sides for node in side if node.head in v.LATTICE):
            raise sign.token.error(
                f"this could be `{v.LATTICE[sign.head]}`, or join two events", "use brackets"
            )
        found = self._inner(nodes, near).chain()
        return found[0] if len(found) == 1 else Op("and", tuple(found), span=found[0].span)

    # Sums and products

    def _sum(self) -> Term:
        summands: list[tuple[str, Term]] = []
        least: Node | None = None
        start = self._node
        while not summands or self._head in v.SIGNS:
            if summands and self._head == "-" and self._node.gap == v.WIDE:
                raise self._node.token.error(MINUS_COULD_START, MINUS_HINT)
            sign = self._next().head if self._head == "+" or summands else "+"
            if sign == "+" and heads(self._nodes[self._at : self._at + 2]) == [r"\dots", "+"]:
                self._dots(summands)
                continue
            term, operator = self._lattice()
            summands.append((sign, term))
            least = least or operator
            if least and (len(summands) > 1 or start.head == "-"):
                kind = v.LATTICE[least.head]
                raise _ambiguous(least, f"a + {kind}(b, c)", f"{kind}(a + b, c)")
            self._check_length(len(summands))
        total = summands[0][1]
        for sign, term in summands[1:]:
            total = Op(sign, (total, term), span=total.span)
        return total

    def _dots(self, summands: list[tuple[str, Term]]) -> None:
        dots, _ = self._next(), self._next()
        before = [term if sign == "+" else -term for sign, term in summands]
        count, total = ranges.dotted(dots, before, self._product(), self._scope.fresh("i"))
        summands[-count:] = [("+", total)]

    def _check_length(self, length: int) -> None:
        if length + self._depth > MAX_DEPTH:
            raise self._node.token.error(f"this term nests more than {MAX_DEPTH} levels deep")

    def _lattice(self) -> tuple[Term, Node | None]:
        members, operator = [self._product()], None
        while self._head in v.LATTICE:
            if operator and operator.head != self._head:
                raise _ambiguous(self._node, "max(min(a, b), c)", "min(a, max(b, c))")
            operator = self._next()
            members.append(self._product())
        if operator:
            return Call(v.LATTICE[operator.head], args=tuple(members), span=members[0].span), operator
        return members[0], None

    def _product(self) -> Term:
        term, count = self._signed(), 0
        while self._head in (*v.TIMES, "/") or self._starts_factor():
            self._check_length(count := count + 1)
            node = self._node
            if node.head == "/":
                self._next()
                divisor = self._signed()
                if self._starts_factor():
                    factor = self._factor()
                    check_term(term / divisor * factor)
                    raise _ambiguous(
                        node, term / (divisor * factor), f"({term_text(term / divisor)})*{_tight(factor)}"
                    )
                term = Op("/", (term, divisor), span=term.span)
            elif node.head in v.TIMES:
                self._next()
                factor = self._signed()
                is_inner = node.token.text == r"\cdot" and all(map(self._names.is_vector, (factor, term)))
                term = replace(_call("dot", term, factor) if is_inner else term * factor, span=term.span)
            else:
                self._check_side_by_side(term)
                term = Op("*", (term, self._factor()), span=term.span)
        return term

    def _check_side_by_side(self, term: Term) -> None:
        before, node = self._nodes[self._at - 1], self._node
        if node.gap == v.WIDE:
            hint = r"write \cdot for a product, a comma between statements, and \text before a remark"
            raise node.token.error("a wide space stands between two terms", hint)
        if before.is_number and node.is_number:
            raise _ambiguous(node, before.head + node.head, f"{before.head}*{node.head}")
        written = node.token.source.text[before.token.offset : node.token.offset + 3]
        if node.head.startswith(".") or (before.is_number and re.fullmatch(r"[\d.]+e[-+]\d", written)):
            raise node.token.error("this could be part of a number or a factor", r"write \cdot for a product")
        is_plain = node.head == r"\frac" and all(len(part) == 1 and part[0].is_number for part in node.parts)
        if before.head.isdigit() and is_plain:
            fraction = "/".join(part[0].head for part in node.parts)
            raise _ambiguous(node, f"{before.head} + {fraction}", f"{before.head}*({fraction})")
        # With no declaration to say that `f` is a number, `f(x)` may be a function's value.
        is_argument = node.head in ("(", "[") and not {*v.SIGNS, "/"} & set(heads(node.parts[0]))
        last = term.args[1] if isinstance(term, Op) and term.op == "*" else term
        if (
            self._names.is_open
            and is_argument
            and isinstance(last, Var | Item)
            and not self._scope.knows(last.name)
        ):
            raise node.token.error(
                f"`{last.name}` could be a function or a factor", r"write \cdot for a product"
            )

    def _starts_factor(self) -> bool:
        return bool(self._head) and starts_factor(self._node)

    def _signed(self) -> Term:
        return (
            _negated(self._factor(), sign) if self._head == "-" and (sign := self._next()) else self._factor()
        )

    def _factor(self) -> Term:
        if not self._starts_factor():
            raise self._unexpected()
        self._depth += 1
        self._check_length(0)
        node = self._next()
        term = self._bare_factor(node)
        self._depth -= 1
        return replace(term, span=node.token.span)

    def _bare_factor(self, node: Node) -> Term:
        if node.head in v.BINDERS:
            return self._binder(node)
        if node.head == r"\int":
            return self._integral(node)
        if function := self._scope.function_of(node, self._head in v.GROUPS):
            return self._applied(node, function)
        if letter := letter_of(node):
            return self._named(node, letter)
        term = self._atom(node)
        if node.head == r"\frac" and self._head == "^" and not self._names.is_vector(term):
            power = self._term(self._node.parts[0], node)
            raise _ambiguous(self._node, term**power, term.children[0] ** power / term.children[1])
        return self._with_powers(term, node)

    def _atom(self, node: Node) -> Term:
        if node.is_number:
            return Number(Fraction(node.head))
        if isinstance(node, Match):
            return self._matched(node)
        if node.head == r"\langle":
            return _call("dot", *self._arguments(node, 2))
        if node.head in v.ACCENTS or node.head in v.FONTS:
            raise node.token.error(f"`{node.token.text}` is read only on a letter", READ_HINT)
        if node.head == v.CASES:
            value, condition, rest = node.parts
            return _call("ite", self._event(condition, node), self._term(value, node), self._term(rest, node))
        first, *others = (self._term(part, node) for part in node.parts)
        if node.head == r"\frac":
            return first / others[0]
        if node.head == r"\binom":
            return _call("binomial", first, *others)
        if node.head == r"\sqrt":
            return first ** (ONE / others[0]) if others else _call("sqrt", first)
        if node.head == r"\lVert" and self._head == "_" and heads(self._next().parts[0]) != ["2"]:
            raise node.token.error("only the Euclidean norm is read", READ_HINT)
        if node.head in v.GROUPS and self._head in v.SCRIPTS and heads(self._node.parts[0]) == ["+"]:
            self._next()
            return _call("max", first, ZERO)
        return _call(_FENCES[node.head], first) if node.head in _FENCES else first

    def _arguments(self, node: Node, count: int | None = None) -> list[Term]:
        parts = split(node.parts[0], ",")
        if len(parts) != count if count else len(parts) < 2:
            raise node.token.error(f"this needs {count or 'two or more'} terms, with commas between them")
        return [self._term(part, node) for part in parts]

    def _matched(self, node: Match) -> Term:
        assert node.term
        spelled = bound_among(node.spelled, self._scope.bound)
        captured = (var.name for var in node.term.free_variables if var in self._scope.bound.values())
        if index := spelled or next(captured, None):
            hint = "put #1 in its place, and read it as a member of a sequence"
            raise node.token.error(f"the `read` for this spells out `{index}`, which the formula binds", hint)
        values = (
            self._event(part, node) if set(heads(part)) & set(v.RELATIONS) else self._term(part, node)
            for part in node.parts
        )
        term = substitute(node.term, dict(zip(map(Var, node.holes), values, strict=True)))
        check_term(term)
        return term

    def _with_powers(self, term: Term, node: Node, power: Nodes = ()) -> Term:
        """`power` is what is left of a superscript after a star."""
        term = replace(term, span=node.token.span)
        if not power and self._head == "!":
            term = Call("factorial", args=(term,), span=self._next().token.span)
        elif not power and not (power := self._script("^")):
            return term
        if power := power or self._script("^"):
            if heads(power) == [r"\top"] or (self._names.is_vector(term) and is_letter(power, "T")):
                return _call("dot", term, self._factor())
            if heads(power) == ["("] and len(power[0].parts[0]) == 1 and isinstance(term, Var | Item):
                raise power[0].token.error("this could be a power or an index", READ_HINT)
            term = term ** self._term(power, node)
        if self._head == "!":
            raise self._node.token.error("this `!` could apply to more than one term", "use brackets")
        return term

    # Names

    def _named(self, node: Node, letter: Letter) -> Term:
        below = self._script("_")
        power: Nodes = ()
        while (
            not power
            and self._head == "^"
            and self._node.parts[0][0].head in _STARS
            and len(letter.marks) < 3
        ):
            star, *rest = self._script("^")
            letter, power = replace(letter, marks=(*letter.marks, _STARS[star.head])), tuple(rest)
        declared = self._names.declared
        family = next((name for name in letter.names() if name in declared and declared[name].shape), None)
        is_new_family = self._names.is_open and bound_among(below, self._scope.bound)
        if below and (family or is_new_family):
            name, places = family or next(letter.names()), split(below, ",")
            if family and len(declared[family].shape) == len(below) == 2 and len(places) == 1:
                places = [below[:1], below[1:]]
            self._names.note_spelling(name, letter, node)
            return self._with_powers(Item(name, args=tuple(self._term(p, node) for p in places)), node, power)
        is_e = not below and not letter.marks and letter.stems == ("e",)
        if is_e and (letter.font == r"\mathrm" or not (letter.font or self._scope.knows("e"))):
            exponent = self._script("^")
            return _call("exp", self._term(exponent, node) if exponent else ONE)
        name = self._scope.name_of(node, letter, below, self._head in v.GROUPS)
        self._names.note_spelling(name, letter, node)
        return self._with_powers(self._scope.bound.get(name, Var(name)), node, power)

    # Functions

    def _applied(self, node: Node, function: str) -> Term:
        below, power = self._script("_"), self._script("^")
        if function == "indicator" and below and not power:
            return _call("ite", self._event(below, node), ONE, ZERO)
        if below and function != "log":
            hint = "only the whole expectation, probability or variance is; " + READ_HINT
            raise node.token.error(f"a subscript on `{function}` is not read", hint)
        if power and power[0].head in ("-", "(", *_STARS):
            raise power[0].token.error(
                "this could be a power, an inverse or an iterate", "put the power outside"
            )

        def value(argument: Term) -> Term:
            if heads(below) in ([], ["2"]):
                return _call("log2" if below else function, argument)
            return _call("log", argument) / _call("log", self._term(below, node))

        if self._head in v.GROUPS:
            bracket = self._next()
            is_plain = function not in ("probability", "indicator", "covariance", "expect")
            term = (
                value(argument := self._term(bracket.parts[0], bracket))
                if is_plain
                else self._of_chance(function, bracket)
            )
            argument = argument if is_plain else term.children[0]
            is_clear = function in _CLEAR_WITH_A_POWER or (function == "expect" and bracket.head != "(")
            if self._head == "^" and (power or not is_clear):
                exponent = self._term(self._node.parts[0], node)
                raise _ambiguous(self._node, term**exponent, value(argument**exponent))
            if self._head == "!" or (self._head == "(" and function == "expect" and not is_clear):
                raise self._node.token.error(
                    "this could be inside the function's argument or not", "use brackets"
                )
            return self._with_powers(term, node, power)
        if function in ("probability", "indicator", "covariance"):
            raise node.token.error("this needs brackets around what it applies to")
        argument = self._factor()
        term = value(argument) ** self._term(power, node) if power else value(argument)
        if self._head == "/":
            slash, divisor = self._next(), self._signed()
            raise _ambiguous(slash, term / divisor, value(argument / divisor))
        following = self._node
        is_set_off = following.gap and not isinstance(argument, Number) and function not in _OF_CHANCE
        is_operator: object = following.head in v.OPERATOR_NAMES or self._scope.function_of(following, False)
        if function in _OF_CHANCE:  # In `\E X \log X` the mean is usually of the product.
            is_operator = following.head == r"\Pr" or is_operator in (*_OF_CHANCE, "probability")
        if self._starts_factor() and not (is_set_off or is_operator):
            factor = self._factor()
            raise _ambiguous(following, value(argument * factor), term * factor)
        return term

    def _of_chance(self, function: str, bracket: Node) -> Term:
        if function == "covariance":
            x, y = self._arguments(bracket, 2)
            return _call("expect", (x - _call("expect", x)) * (y - _call("expect", y)))
        if function == "indicator":
            return _call("ite", self._event(bracket.parts[0], bracket), ONE, ZERO)
        inside, *rest = split(bracket.parts[0], r"\mid")
        subject = self._term(inside, bracket) if function == "expect" else self._event(inside, bracket)
        if not rest:
            return _call(function, subject)
        if len(rest) > 1 or not set(heads(rest[0])) & set(v.RELATIONS):
            raise bracket.token.error(r"only an event can follow `\mid`", READ_HINT)
        event = self._event(rest[0], bracket)
        joint = _call("ite", event, subject, ZERO) if function == "expect" else Op("and", (subject, event))
        return _call(function, joint) / _call("probability", event)

    # Binders

    def _binder(self, node: Node) -> Term:
        below, above, kind = self._script("_"), self._script("^"), v.BINDERS[node.head]
        if not below and not above and kind in ("min", "max") and self._head in v.GROUPS:
            return self._with_powers(_call(kind, *self._arguments(self._next())), node)
        outer, bound = self._scope, []
        for index in ranges.indices(node, below, above, lambda nodes: self._end(nodes, node)):
            name = index_name(index.letter, node)
            if self._scope.knows(name) and index.may_be_real and len(split(below, *v.RELATIONS)) == 2:
                raise node.token.error(f"`{name}` is already in use, so it is not clear what this runs over")
            self._scope = self._scope.binding(name)
            bound.append((index, self._scope.bound[name]))
        body, _ = self._lattice()
        self._scope = outer
        return ranges.over(node, bound, body, self._names)

    def _integral(self, node: Node) -> Term:
        below, above = self._script("_"), self._script("^")
        if not below or not above:
            raise node.token.error("this integral needs both of its ends")
        low, high = self._end(below, node), self._end(above, node)
        inside, name, length = integrand(node, self._nodes[self._at :], self._scope)
        self._at += length
        outer, self._scope = self._scope, self._scope.binding(name)
        var, body = self._scope.bound[name], self._term(inside, node)
        self._scope = outer
        return Over("integral", var, low, high, body)


def _negated(term: Term, sign: Node) -> Term:
    return Op("neg", (term,), span=sign.token.span)


def _tight(factor: Term) -> str:
    return term_text(ONE * factor).removeprefix("1*")
