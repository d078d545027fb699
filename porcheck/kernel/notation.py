"""Reads the kernel's own tables, which are written in Python's syntax for expressions. Nothing is run.

`sum(f(j) for j in (m, n))` is the language's `sum(f(j) for j in m..n)`, and `**` is `^`. A variable's first
letter gives its type, and so does a function's: `f(j)` is any real term in j, and `P(j)` any condition on it.
`throughout(P(t) for t in (a, b))` is `all` on the open range. `expect`, `has_mean`, `random` and
`surely` (which is `all`) bind the outcome `o`.
"""

import ast
from functools import cache

from porcheck.kernel.formulas import conjunction, throughout
from porcheck.kernel.operators import BINDERS, OPERATORS, Type
from porcheck.kernel.terms import INF, Call, Op, Over, Role, Term, Var, as_term

_TYPES = {
    **dict.fromkeys("ijkmn", Type.INT),
    **dict.fromkeys("PQ", Type.BOOL),
    **dict.fromkeys("DE", Type.TASK),
    **dict.fromkeys("UVW", Type.VECTOR),
    "h": Type.HYPOTHESIS,
    "l": Type.LABEL,
    "o": Type.OUTCOME,
}
_SYMBOLS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "^",
    ast.USub: "neg",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Not: "not",
    ast.And: "and",
    ast.Or: "or",
}


@cache
def read(text: str) -> Term:
    return _term(ast.parse(text, mode="eval").body)


def _variable(name: str) -> Var:
    return Var(name, _TYPES.get(name[0], Type.REAL), Role.BOUND)


def _prefix(*parts: Term) -> str:
    return "vector " * any(part.type == Type.VECTOR for part in parts)


def _arithmetic(op: ast.AST, *args: Term) -> Term:
    return Op(_prefix(*args) + _SYMBOLS[type(op)], args)


def _term(node: ast.expr) -> Term:
    match node:
        case ast.Constant(int(value)):
            return as_term(value)
        case ast.Name(name):
            return Op(name) if name in OPERATORS else _variable(name)
        case ast.UnaryOp(op, operand):
            return _arithmetic(op, _term(operand))
        case ast.BinOp(left, op, right):
            return _arithmetic(op, _term(left), _term(right))
        case ast.BoolOp(op, values):
            return Op(_SYMBOLS[type(op)], tuple(map(_term, values)))
        case ast.Compare(first, ops, others):
            sides = list(map(_term, (first, *others)))
            return conjunction(
                *(Op(_SYMBOLS[type(op)], (sides[n], sides[n + 1])) for n, op in enumerate(ops))
            )
        case ast.Call(
            ast.Name(name),
            [ast.GeneratorExp(body, [ast.comprehension(ast.Name(var), ast.Tuple([low, high]))])],
        ) if name in BINDERS or name == "throughout":
            ranged = _variable(var), _term(low), _term(high), _term(body)
            return Over(_prefix(ranged[-1]) + name, *ranged) if name in BINDERS else throughout(*ranged)
        case ast.Call(ast.Name("expect" | "has_mean" | "random" | "surely" as name), [body]):
            return Over(name.replace("surely", "all"), _variable("o"), -INF, INF, _term(body))
        case ast.Call(ast.Name(name), args):
            parts = tuple(map(_term, args))
            return Op(name, parts) if name in OPERATORS else Call(name, _variable(name).type, parts)
    raise SyntaxError(f"a table of the kernel has {ast.unparse(node)}")
