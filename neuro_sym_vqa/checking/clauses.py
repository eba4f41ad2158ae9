"""Splitting a rule into the parts that must each hold, so that a failure can say which did not."""

import ast
from collections.abc import Iterator


def clauses_of(rule: ast.expr) -> Iterator[ast.expr]:
    """Yield programs that all hold just if the rule does. "Every x is a and b" is "every x is a" and "every x is b"."""
    match rule:
        case ast.BoolOp(op=ast.And(), values=parts):
            for part in parts:
                yield from clauses_of(part)
        case ast.UnaryOp(op=ast.Not(), operand=ast.BoolOp(op=ast.Or(), values=parts)):
            for part in parts:
                yield from clauses_of(ast.UnaryOp(ast.Not(), part))
        case ast.Call(func=ast.Name(id="all"), args=[ast.GeneratorExp(elt=claim, generators=loops)]):
            for part in clauses_of(claim):
                yield ast.Call(rule.func, [ast.GeneratorExp(part, loops)], [])
        case _:
            yield rule


def counted_in(clause: ast.expr) -> list[ast.expr]:
    """Return what a clause such as `count(objects("cup")) < 3` counts."""
    match clause:
        case ast.UnaryOp(op=ast.Not(), operand=inner):
            return counted_in(inner)
        case ast.Compare(left=left, comparators=others):
            calls = (side for side in (left, *others) if isinstance(side, ast.Call))
            return [call.args[0] for call in calls if ast.unparse(call.func) in ("count", "len")]
    return []
