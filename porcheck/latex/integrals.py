"""Where an integrand ends, and which letter its differential has."""

from dataclasses import replace

from porcheck.latex import vocabulary as v
from porcheck.latex.names import is_letter, letter_of
from porcheck.latex.nodes import Node, Nodes, heads
from porcheck.latex.patterns import starts_factor
from porcheck.latex.scope import Scope

_ENDS_A_PRODUCT = frozenset((*v.RELATIONS, *v.SIGNS, *v.LATTICE, ""))
_NOT_LAST = "the differential must come last in the integrand"


def integrand(sign: Node, nodes: Nodes, scope: Scope) -> tuple[Nodes, str, int]:
    """Of the `nodes` after an integral's ends: the integrand, the variable, and how many nodes they take."""
    inner, one = 0, (Node("1", sign.token),)
    for at, node in enumerate(nodes):
        if node.head in v.RELATIONS:
            break
        inner += node.head == r"\int"
        top = node.parts[0] if node.head == r"\frac" else ()
        may_have_ours = len(top) > 1 and r"\int" not in heads(top)
        in_numerator = _differential(top, len(top) - 2, scope) if may_have_ours else None
        if not (name := in_numerator or _differential(nodes, at, scope)):
            continue
        if inner:
            inner -= 1
        elif in_numerator:
            if any(starts_factor(after) and after.head != r"\int" for after in nodes[at + 1 : at + 2]):
                raise node.token.error(_NOT_LAST)
            return (*nodes[:at], replace(node, parts=(top[:-2] or one, node.parts[1]))), name, at + 1
        elif at:
            return nodes[:at], name, at + 2
        elif heads(nodes[2:3]) == ["/"]:
            end = next((n for n in range(2, len(nodes)) if nodes[n].head in _ENDS_A_PRODUCT), len(nodes))
            return (*one, *nodes[2:end]), name, end
        elif any(map(starts_factor, nodes[2:3])):
            raise node.token.error(_NOT_LAST)
        else:
            return one, name, 2
    raise sign.token.error("this integral has no differential", "end the integrand with dx")


def _differential(nodes: Nodes, at: int, scope: Scope) -> str | None:
    variable = letter_of(nodes[at + 1]) if at + 1 < len(nodes) else None
    after = nodes[at + 2].head if at + 2 < len(nodes) else ""
    if not variable or not is_letter(nodes[at : at + 1], "d") or after in v.SCRIPTS:
        return None
    name = next(variable.names())
    is_factor = nodes[at].head == "d" and scope.knows("d")
    goes_on = after not in (*_ENDS_A_PRODUCT, r"\cdot", r"\int")
    return None if is_factor and (goes_on or scope.knows(name)) else name
