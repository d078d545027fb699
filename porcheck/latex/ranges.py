"""The indices of a sum, a product, a least or a greatest member, and their ranges."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from porcheck.kernel.terms import ONE, ZERO, Item, Number, Op, Over, Term, Var, subterms
from porcheck.latex import vocabulary as v
from porcheck.latex.names import Names
from porcheck.latex.nodes import Node, Nodes, heads, split

INFINITY = Var("inf")
_RISING = (r"\le", "<")
_HINT = r"write _{t=1}^T, _{1 \le t \le T}, _{t \in [T]} or _{t \ge 1}"


@dataclass(frozen=True)
class Index:
    """A missing end is that of the sequences which it indexes. `after` puts it above the index before."""

    letter: Nodes
    low: Term | None = None
    high: Term | None = None
    after: Term | None = None
    may_be_real: bool = False


def indices(operator: Node, below: Nodes, above: Nodes, term: Callable[[Nodes], Term]) -> list[Index]:
    """`term` reads an end."""
    relations = [head for head in heads(below) if head in (*v.RELATIONS, r"\in")]
    sides = split(below, *relations)
    letters = split(sides[0], ",")
    if above and relations != ["="]:
        relations = ["?"]
    match relations:
        case ["="] if above:
            return [Index(letter, term(sides[1]), term(above)) for letter in letters]
        case ["="] if ends := _listed(sides[1], term):
            return [Index(letter, *ends) for letter in letters]
        case [r"\in"] if heads(sides[1]) == ["["] and "," not in heads(sides[1][0].parts[0]):
            return [Index(letter, ONE, term(sides[1][0].parts[0])) for letter in letters]
        case [r"\in"] if heads(sides[1]) == [r"\{"] and (ends := _listed(sides[1][0].parts[0], term)):
            return [Index(letter, *ends) for letter in letters]
        case [] if below:
            return [Index(letter) for letter in letters]
        case [r"\ge" | ">" as relation]:
            return [Index(sides[0], _moved(term(sides[1]), relation == ">"), INFINITY, may_be_real=True)]
        case [r"\le" | "<" as relation]:
            return [Index(sides[0], None, _moved(term(sides[1]), -(relation == "<")), may_be_real=True)]
        case [first, *between, last] if len(between) < 2 and set(relations) <= set(_RISING):
            low, high = _moved(term(sides[0]), first == "<"), _moved(term(sides[-1]), -(last == "<"))
            if not between:
                return [Index(letter, low, high, may_be_real=True) for letter in split(sides[1], ",")]
            step = between == ["<"]
            return [
                Index(sides[1], low, _moved(high, -step), may_be_real=True),
                Index(sides[2], None, high, ONE if step else ZERO, may_be_real=True),
            ]
    for node in below:
        if node.head == r"\substack":
            raise node.token.error(r"`\substack` is not read", v.REFUSED[node.head])
    raise operator.token.error(f"the range of this `{operator.head}` is not read", _HINT)


def _moved(end: Term, step: int) -> Term:
    if not step or end in (INFINITY, -INFINITY):
        return end
    return Number(end.value + step) if isinstance(end, Number) else end + 1 if step > 0 else end - 1


def _listed(nodes: Nodes, term: Callable[[Nodes], Term]) -> tuple[Term, Term] | None:
    """The ends of `1, \\dots, n` or `1, 2, \\dots, n`."""
    parts = split(nodes, ",")
    if len(parts) not in (3, 4) or heads(parts[-2]) != [r"\dots"]:
        return None
    first = term(parts[0])
    return (first, term(parts[-1])) if len(parts) == 3 or term(parts[1]) == _moved(first, 1) else None


def over(operator: Node, bound: Sequence[tuple[Index, Var]], body: Term, names: Names) -> Term:
    kind, whole = v.BINDERS[operator.head], body
    for place, (index, var) in reversed(list(enumerate(bound))):
        low, high = index.low, index.high
        if index.after is not None:
            low = _moved(bound[place - 1][1], index.after == ONE)
        if low is None or high is None:
            shared = _shared_range(operator, var, body, names)
            low, high = low or shared[0], high or shared[1]
        if kind in ("min", "max") and index.may_be_real and not _is_integer(operator, var, low, high, body):
            message = f"`{var.name}` could run over the integers or over the reals"
            raise operator.token.error(
                message, r"for the integers, write \in \{a, \dots, b\}; reals are not read"
            )
        whole = Over(kind, var, low, high, whole, span=operator.token.span)
    return whole


def _places(var: Var, body: Term) -> Iterator[tuple[Item, int]]:
    for item in subterms(body):
        if isinstance(item, Item):
            yield from ((item, place) for place, arg in enumerate(item.args) if var in arg.free_variables)


def _is_integer(operator: Node, var: Var, low: Term, high: Term, body: Term) -> bool:
    """By its use or by its letter. An end that has a name must be an integer anyway."""
    has_named_end = any(name != INFINITY for name in (*low.free_variables, *high.free_variables))
    letter = var.name.partition("_")[0]
    is_counter = letter in (*"ijklmn", "ell") or (letter in "st" and has_named_end)
    suggests_an_interval = operator.head in (r"\sup", r"\inf") or (low, high) == (ZERO, ONE)
    return any(_places(var, body)) or (is_counter and not suggests_an_interval)


def _shared_range(operator: Node, var: Var, body: Term, names: Names) -> tuple[Term, Term]:
    ranges = {
        names.declared[item.name].shape[place] if item.args[place] == var else None
        for item, place in _places(var, body)
        if item.name in names.declared and place < len(names.declared[item.name].shape)
    }
    if len(ranges) != 1 or not (shared := ranges.pop()):
        raise operator.token.error(f"the sequences that `{var.name}` indexes do not give it one range", _HINT)
    return shared


def dotted(dots: Node, before: list[Term], last: Term, var: Var) -> tuple[int, Term]:
    """`a_1 + a_2 + \\dots + a_n` as a sum, and how many of the summands `before` the dots it takes in."""
    ends: set[tuple[Term, Term]] = set()

    def general(first: Term, final: Term, is_index: bool = False) -> Term:
        if first == final:
            return first
        if is_index or (not isinstance(first, Item | Op | Over) and not first.children):
            ends.add((first, final) if is_index else (var, var))
            return var
        if len(first.children) != len(final.children) or first.with_children(final.children) != final:
            ends.add((var, var))
            return var
        pairs = zip(first.children, final.children, strict=True)
        return first.with_children(tuple(general(a, b, isinstance(first, Item)) for a, b in pairs))

    body = general(before[-1], last) if before else last
    low, high = ends.pop() if len(ends) == 1 else (var, var)
    if not isinstance(low, Number) or (isinstance(high, Number) and high.value <= low.value):
        raise dots.token.error(r"the terms that `\dots` stands for are not clear", v.REFUSED[dots.head])
    total, count = Over("sum", var, low, high, body, span=dots.token.span), 1
    for earlier in reversed(before[:-1]):
        ends.clear()
        if general(earlier, last) != body:
            break
        if earlier != total.at(low := Number(low.value - 1)):
            raise dots.token.error(r"the terms before `\dots` do not go up by one", v.REFUSED[dots.head])
        total, count = Over("sum", var, low, high, body, span=total.span), count + 1
    return count, total
